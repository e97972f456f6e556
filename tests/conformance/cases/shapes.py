"""Shapes, broadcasting, slicing and indexing."""

import numpy as np
from _helpers import both, both_raised, f32, fed_dynamic, i32, raised, ramp, run, started, static_shape


def reductions_of_empty_tensors(tf):
    """Reducing no elements gives the identity of the reduction, and NaN for the mean."""

    def build(x):
        return [
            tf.reduce_sum(x),
            tf.reduce_prod(x, 0),
            tf.reduce_mean(x, 0),
            tf.reduce_max(x, 0),
            tf.reduce_min(x),
            tf.reduce_sum(x, 1),
            tf.reduce_all(x > 0),
            tf.reduce_any(x > 0),
            tf.reduce_max(tf.cast(x, tf.int32)),
        ]

    return both(tf, build, ramp(0, 3))


def broadcasting_is_decided_per_run(tf):
    """One graph and its gradient serve feeds of different ranks and broadcast patterns."""
    a, b = tf.placeholder(tf.float32), tf.placeholder(tf.float32)
    y = a * b + a
    fetches = [y] + tf.gradients(y, [a, b])
    shapes = [
        ((3,), (3,)),
        ((1,), (3,)),
        ((3, 1), (1, 3)),
        ((), (2, 2)),
        ((2, 1, 2), (3, 1)),
        ((0,), (1,)),
        ((3,), (3,)),
    ]
    with started(tf) as sess:
        good = [sess.run(fetches, {a: ramp(*p) + 1, b: ramp(*q) - 2}) for p, q in shapes]
        return [good, raised(lambda: sess.run(y, {a: ramp(2), b: ramp(3)}))]


def negative_strides_and_clamped_bounds(tf):
    """Slices follow Python rules for negative steps, overlong bounds, ellipsis and new axes."""

    def build(x):
        return [
            x[::-1],
            x[:, 4:0:-2],
            x[:, -1:-100:-3],
            x[5:],
            x[:, 1:3:-1],
            x[..., -1],
            x[None, 1, ..., None],
            x[:, ::-1][:, 1::2][:, ::-1],
            x[-100:100, 2],
            x[::-2, ::-2] * 2,
            x[0:-4:-1],
        ]

    return [both(tf, build, ramp(3, 5)), fed_dynamic(tf, build, ramp(3, 5))]


def slice_bounds_computed_at_run_time(tf):
    """Slice bounds may be tensors; an out-of-range single index or tf.slice size is an error."""
    x, i = tf.constant(ramp(6)), tf.placeholder(tf.int32, [])
    fetches = [x[i], x[i:], x[:i], x[i::-1]]
    with started(tf) as sess:
        return [
            [sess.run(fetches, {i: n}) for n in (0, 4, -2)],
            raised(lambda: sess.run(x[i], {i: 6})),
            raised(lambda: sess.run(tf.slice(x, [i], [3]), {i: 4})),
            sess.run(tf.slice(x, [i], [-1]), {i: 4}),
        ]


def gather_out_of_range_raises(tf):
    """gather rejects indices past the end and negative indices rather than clamp or wrap."""

    def build(x, i):
        return tf.gather(x * 2, i) + 1

    return [
        both_raised(tf, build, ramp(4), i32([0, 4])),
        both_raised(tf, build, ramp(4), i32([-1])),
        both_raised(tf, tf.gather_nd, ramp(2, 2), i32([[0, 2]])),
    ]


def lenient_index_ops(tf):
    """one_hot zeroes bad indices, segment sums drop negative ids, scatter_nd adds duplicates."""

    def build(x, ids):
        return [
            tf.one_hot(ids, 2),
            tf.one_hot(ids, 3, on_value=5, off_value=-1, axis=0),
            tf.unsorted_segment_sum(x, ids, 4),
            tf.scatter_nd(tf.abs(ids)[:, None], x, [4]),
            tf.segment_sum(x, [0, 0, 3, 3]),
        ]

    return both(tf, build, f32([1, 2, 4, 8]), i32([2, -1, 2, 0]))


def reshape_after_transpose_reorders(tf):
    """Chains of transposes, reshapes and tiles compose in row-major order."""

    def build(x):
        t = tf.transpose(x, [2, 0, 1])
        return [
            tf.reshape(t, [-1]),
            tf.transpose(t, [2, 0, 1]),
            tf.reshape(t + 1, [2, 3, 4]) - x,
            tf.tile(x[0, :2, :2], [2, 2]),
            tf.reduce_sum(t, [0, -1]),
        ]

    return both(tf, build, ramp(2, 3, 4))


def value_dependent_shapes(tf):
    """Outputs whose size depends on values change size between runs with equal feed shapes."""
    x = tf.placeholder(tf.int32, [5])
    kept = tf.boolean_mask(x, x > 2)
    fetches = [
        kept * 2,
        tf.size(kept),
        tuple(tf.unique(x)),
        tf.range(x[0]),
        tf.dynamic_partition(x, x % 2, 2),
        tf.sequence_mask(x),
    ]
    with started(tf) as sess:
        return [sess.run(fetches, {x: v}) for v in ([3, 1, 3, 5, 2], [0, 1, 0, 1, 2], [4] * 5)]


def where_with_vector_condition_picks_rows(tf):
    """tf.where applies a vector condition to rows, whereas where_v2 broadcasts it over columns."""
    return both(
        tf,
        lambda c, x: [tf.where(c, x, -x), tf.where_v2(c, x, -x), tf.where(x > 6)],
        np.array([True, False, True]),
        ramp(3, 3),
    )


def static_shapes_are_inferred(tf):
    """Partly known shapes propagate, including through shapes assembled from tf.shape."""
    x = tf.placeholder(tf.float32, [None, 4, 6])
    n = tf.shape(x)[0]
    tensors = [
        tf.reshape(x, [-1, 24]),
        tf.reshape(x, [n, 2, 12]),
        tf.zeros([n, 5]),
        tf.concat([x, x], -1),
        x[:, 1:, ::4],
        tf.reduce_sum(x, 1, keepdims=True),
        x + tf.ones([3, 1, 1]),
        tf.squeeze(x),
        tf.stack([x, x], 1),
        tf.tile(x, [1, 2, 1]),
        tf.pad(x, [[0, 0], [1, 2], [0, 0]]),
        tf.split(x, [1, -1], 2)[1],
        tf.fill(tf.shape(x), 1),
    ]
    return [static_shape(t) for t in tensors]


def bad_shapes_and_dtypes_fail_at_build_time(tf):
    """Known mismatches raise ValueError or TypeError as the op is created."""
    x, n = tf.ones([2, 3]), tf.constant([1, 2, 3])
    attempts = [
        lambda: x + tf.ones([2]),
        lambda: tf.matmul(x, x),
        lambda: tf.reshape(x, [4, -1]),
        lambda: tf.add(x, n),
        lambda: n * 0.5,
        lambda: x[2],
        lambda: tf.reduce_sum(x, 2),
        lambda: x.set_shape([3, 2]),
        lambda: bool(x > 0),
        lambda: tf.sqrt(n),
    ]
    return [raised(a) for a in attempts]


def constants_and_padding_fill_rules(tf):
    """A short constant repeats its last value; pad modes, range and default dtypes are fixed."""
    x = tf.constant([1, 2, 3])
    return run(
        tf,
        [
            tf.constant([1, 2, 3], shape=[2, 3]),
            tf.constant(2**40),
            tf.constant([1, 2.5]),
            tf.constant(np.float64(1)),
            tf.range(5, 0, -2),
            tf.range(0, 1, 0.3),
            tf.linspace(0.0, 1.0, 5),
            tf.pad(x, [[2, 1]], "REFLECT"),
            tf.pad(x, [[2, 1]], "SYMMETRIC"),
            tf.pad(x, [[1, 1]], constant_values=-1),
        ],
    )
