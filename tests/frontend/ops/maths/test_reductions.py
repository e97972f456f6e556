"""Reductions, positions of extremes and running results."""

import itertools

import numpy as np
import pytest
from helpers import assert_gradients_match_differences, fed, normal, run
from scipy import special

import fuseflow as tf

INF, NAN = np.inf, np.nan
REDUCTIONS = {
    tf.reduce_sum: np.sum,
    tf.reduce_mean: np.mean,
    tf.reduce_prod: np.prod,
    tf.reduce_max: np.max,
    tf.reduce_min: np.min,
    tf.reduce_logsumexp: special.logsumexp,
    tf.math.reduce_std: np.std,
    tf.math.reduce_variance: np.var,
    tf.math.reduce_euclidean_norm: lambda x, axis, keepdims: np.sqrt(np.sum(x * x, axis, keepdims=keepdims)),
}


@pytest.mark.parametrize("axis", [None, -2, (2, 0), ()])
def test_values_and_static_shapes(axis):
    x, cases = normal(2, 3, 4), list(itertools.product(REDUCTIONS, [False, True]))
    given = tf.placeholder(tf.float32, x.shape)
    ys = [f(given, axis, keepdims) for f, keepdims in cases]
    for (f, keepdims), y, got in zip(cases, ys, run(ys, {given: x})):
        np.testing.assert_allclose(got, REDUCTIONS[f](x, axis, keepdims=keepdims), 1e-5, 1e-6)
        assert y.shape == got.shape


@pytest.mark.parametrize(
    ("axis", "keepdims", "shape"), [(None, False, None), ((2, 0), True, None), (1, False, [None] * 3)]
)
@pytest.mark.parametrize("order", [1, 2])
def test_gradients(axis, keepdims, shape, order):
    def build(given):
        x = tf.placeholder_with_default(given, shape)
        y = tf.stack([f(x, axis, keepdims) for f in REDUCTIONS])
        return y if order == 1 else tf.gradients(y * y, given)[0]

    assert_gradients_match_differences(build, normal(2, 3, 2), tolerance=1e-5)


def test_gradients_of_products_with_zeros():
    def build(x):
        scans = [tf.cumprod(x, 1, *flags) for flags in itertools.product([False, True], repeat=2)]
        return tf.stack(scans) + tf.reduce_prod(x, 1, keep_dims=True)

    assert_gradients_match_differences(build, [[2, 3, 4, 5], [2, 0, 3, 4], [2, 0, 3, 0]])


def test_axes_may_be_fed():
    x, axis = tf.constant(normal(2, 3)), tf.placeholder(tf.int32, [])
    y = tf.reduce_mean(x, reduction_indices=axis)
    with tf.Session() as session:
        for value in (0, 1):
            got, [grad] = session.run([y, tf.gradients(y, x)], {axis: value})
            np.testing.assert_allclose(got, normal(2, 3).mean(value), 1e-6)
            np.testing.assert_allclose(grad, np.full((2, 3), 1 / (2 + value)), 1e-6)
        with pytest.raises(tf.errors.InvalidArgumentError, match="Invalid reduction dimension 2"):
            session.run(y, {axis: 2})


def test_bad_axes_are_refused():
    x = tf.constant([1.0])
    with pytest.raises(ValueError, match="Invalid reduction dimension -2"):
        tf.reduce_sum(x, -2)
    with pytest.raises(ValueError, match="Cannot specify both"):
        tf.reduce_sum(x, 0, reduction_indices=0)
    with pytest.raises(TypeError, match="float32"):
        tf.reduce_sum(x, 0.0)


def test_reducing_nothing():
    functions = [tf.reduce_sum, tf.reduce_mean, tf.reduce_prod, tf.reduce_max, tf.reduce_min, tf.reduce_logsumexp]
    np.testing.assert_array_equal(fed(lambda x: [f(x) for f in functions], np.zeros(0)), [0, NAN, 1, -INF, INF, -INF])
    with pytest.raises(tf.errors.InvalidArgumentError, match="is empty"):
        fed(tf.argmax, np.zeros(0))


def test_narrow_means_do_not_overflow():
    got = fed(
        lambda *xs: [tf.reduce_mean(x) for x in xs], np.int32([2**31 - 1] * 2), np.int8([-3, 0]), np.float16([6e4] * 4)
    )
    assert got == [2**31 - 1, -1, 6e4]


def test_logsumexp_at_extremes():
    got = fed(lambda x: tf.reduce_logsumexp(x, 1), [[-INF, -INF], [INF, 1], [1000, 1000]])
    np.testing.assert_allclose(got, [-INF, INF, 1000 + np.log(2)])


def test_counting():
    got = fed(lambda x: [tf.count_nonzero(x, 1), tf.reduce_all(x > 0, 1), tf.reduce_any(x > 1, 1)], [[0, 2.0], [1, 1]])
    np.testing.assert_array_equal(got, [[1, 2], [0, 1], [1, 0]])
    assert run(tf.count_nonzero(["", "a", " "])) == 2


def test_positions_of_extremes_prefer_the_first_and_pass_over_nan():
    x = np.float32([[1, 3, 3], [1, NAN, 3], [NAN, 3, 1], [NAN, NAN, NAN], [-INF, -INF, -INF]])
    greatest, least = fed(lambda x: [tf.argmax(x, 1), tf.arg_min(x, -1, tf.int32)], x)
    assert (greatest.tolist(), greatest.dtype) == ([1, 2, 1, 0, 0], np.int64)
    assert (least.tolist(), least.dtype) == ([0, 0, 2, 0, 0], np.int32)


def test_running_sums_and_products():
    flags = list(itertools.product([False, True], repeat=2))
    got = fed(lambda x: [f(x, -1, *pair)[0] for f in (tf.cumsum, tf.cumprod) for pair in flags], [[2, 3, 4]])
    sums, products = [[2, 5, 9], [9, 7, 4], [0, 2, 5], [7, 4, 0]], [[2, 6, 24], [24, 12, 4], [1, 2, 6], [12, 4, 1]]
    np.testing.assert_array_equal(got, sums + products)
    assert fed(lambda x: tf.cumsum(x, exclusive=True), np.zeros((0, 2))).shape == (0, 2)
    assert_gradients_match_differences(lambda x: tf.stack([tf.cumsum(x, 0, *pair) for pair in flags]), normal(3, 2))


def test_sizes_that_depend_on_data():
    def build(x):
        kept = tf.boolean_mask(x, x > 0)
        y = tf.reduce_mean(kept * kept) + tf.reduce_prod(kept)
        return [y, tf.convert_to_tensor(tf.gradients(y, x)[0]), tf.argmax(kept), tf.einsum("i,i", kept, kept)]

    y, grad, position, dot = fed(build, [2.0, -1, 3])
    assert (y, grad.tolist(), position, dot) == (12.5, [5, 0, 5], 1, 13)


def test_one_graph_serves_many_batch_sizes():
    x, w = tf.placeholder(tf.float64, [None, None, 3]), tf.constant(normal(3, 2, dtype=np.float64))
    y = tf.cumsum(tf.einsum("bti,bsi->bts", x, x), 1, exclusive=True, reverse=True) @ (x @ w)
    loss = tf.reduce_mean(y / tf.reduce_logsumexp(x, [0, 2], True)) + tf.reduce_sum(tf.reduce_prod(x, 1))
    fetches = [loss, tf.argmin(x), *tf.gradients(loss, [x, w])]
    with tf.Session() as session:
        for batch, steps in [(2, 3), (4, 5), (5, 2), (1, 4), (3, 1)]:
            feeds = {x: normal(batch, steps, 3, dtype=np.float64)}
            for got, with_exact_sizes in zip(session.run(fetches, feeds), run(fetches, feeds)):
                np.testing.assert_allclose(got, with_exact_sizes, 1e-10)
