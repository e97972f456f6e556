import numpy as np
import pytest
from helpers import fed, normal, run

import fuseflow as tf

X = normal(2, 3, 4)


def test_measures(check):
    check(lambda x: [tf.shape(x), tf.size(x), tf.rank(x), *tf.shape_n([x[0]])], [X.shape, 24, 3, (3, 4)], X)


def test_reshaping_and_transposing(check):
    def build(x, k):
        moved = [tf.transpose(x), tf.transpose(x, [1, 2, 0]), tf.matrix_transpose(x)]
        return [tf.reshape(x, [4, -1]), tf.reshape(x, [k, 6]), tf.squeeze(tf.expand_dims(x, -1)[:1], 0), *moved]

    want = [X.reshape(4, 6), X.reshape(4, 6), X[0, ..., None], X.T, X.transpose(1, 2, 0), X.swapaxes(1, 2)]
    check(build, want, X, np.int32(-1))


def test_broadcasting(check):
    def build(x):
        return [tf.broadcast_to(x[:, :1], [5, 2, 3, 4]), tf.broadcast_dynamic_shape(tf.shape(x), [5, 1, 1, 1])]

    check(build, [np.broadcast_to(X[:, :1], (5, 2, 3, 4)), [5, 2, 3, 4]], X)


def test_bitcast_splits_and_joins_bytes(check):
    def build(x):
        return [tf.bitcast(x, tf.int32), tf.bitcast(x, tf.uint8), tf.bitcast(x[..., :2], tf.int64)]

    check(build, [X.view(np.int32), X.view(np.uint8).reshape(2, 3, 4, 4), X.view(np.int64)[..., 0]], X)


def test_a_missing_size_beside_a_zero_leaves_zeros_out():
    assert fed(lambda x: tf.reshape(x, [0, -1]), np.zeros((0, 2, 3))).shape == (0, 6)


def test_partly_known_shapes_pass_through_shape_arithmetic():
    x = tf.placeholder(tf.float32, [None, 4, 6])
    sizes = tf.shape(x)
    n, rows, _ = tf.unstack(sizes)
    shapes = [[n, rows, 2], sizes[::-1], tf.concat([sizes[1:], [n]], 0), tf.gather(sizes, [2, 0]), tf.range(1, 3)]
    want = [[None, 4, 2], [6, 4, None], [4, 6, None], [6, None], [1, 2]]
    assert [tf.zeros(shape).shape.as_list() for shape in shapes] == want


def test_a_static_shape_needs_no_feed():
    x = tf.placeholder(tf.float32, [2, 3])
    assert run(tf.shape(tf.zeros_like(x))).tolist() == [2, 3]


@pytest.mark.parametrize(
    "build",
    [
        lambda x: tf.reshape(x, [5, -1]),
        lambda x: tf.squeeze(x, 1),
        lambda x: tf.expand_dims(x, 4),
        lambda x: tf.transpose(x, [0, 1]),
        lambda x: tf.broadcast_to(x, [2, 3, 5]),
        lambda x: tf.ensure_shape(x, [None, 2, 4]),
        lambda x: tf.concat([x, x[:, 1:]], 0),
        lambda x: tf.stack([x, x[0]]),
        lambda x: tf.unstack(x, 3),
        lambda x: tf.split(x, 2, 1),
        lambda x: tf.split(x, [1, 1], 1),
        lambda x: tf.tile(x, [2]),
        lambda x: x[2],
        lambda x: x[0, 0, 0, 0],
        lambda x: tf.pad(x, [[0, 0], [1, 0]]),
        lambda x: tf.reverse(x, [0, -3]),
        lambda x: tf.where([True, False, True], x, x),
        lambda x: tf.diag_part(x),
    ],
)
def test_a_bad_shape_fails_as_soon_as_it_is_known(build):
    with pytest.raises(ValueError):
        build(tf.constant(X))
    x = tf.placeholder(tf.float32)
    result = build(x)
    with pytest.raises(tf.errors.InvalidArgumentError):
        run(result, {x: X})


def test_squeezing_all_axes_refuses_to_guess_a_rank_from_data():
    def positions(x):
        return tf.squeeze(tf.where(x > 0))

    assert fed(positions, [1.0, 0.0, 1.0]).tolist() == [0, 2]
    with pytest.raises(tf.errors.UnimplementedError, match="name the axes"):
        fed(positions, [1.0, 0.0, 0.0])


def test_a_reshape_that_no_batch_size_allows_fails_at_once():
    x = tf.placeholder(tf.float32, [None, 3])
    assert [tf.reshape(x, sizes).shape.rank for sizes in ([6], [0], [-1, 2])] == [1, 1, 2]
    with pytest.raises(ValueError, match="divisible by 3"):
        tf.reshape(x, [4])


def test_an_empty_array_of_floats_is_the_shape_of_a_scalar():
    assert tf.reshape([3], np.array([])).shape == []


def test_sizes_that_are_known_survive_beside_a_tensor_of_unknown_rank():
    n, x = tf.placeholder(tf.int32), tf.placeholder(tf.float32, [4, 5])
    results = [tf.fill([n, 7], 1.0), tf.tile(x, [2, n]), tf.pad(x, [n, [0, 3]]), tf.slice(x, [0, 0], [n, 2])]
    assert [y.shape.as_list() for y in results] == [[None, 7], [8, None], [None, 8], [None, 2]]
    assert tf.reshape(tf.placeholder(tf.float32), [n, n, n]).shape.as_list() == [None] * 3


def test_the_only_unknown_size_of_a_reshape_is_what_the_others_leave():
    n, x = tf.placeholder(tf.int32), tf.ones([4, 5])
    y = tf.reshape(x, [2, n])
    assert y.shape.as_list() == [2, 10] and run(y, {n: -1}).shape == (2, 10)
    assert tf.reshape(x, [-1, n]).shape.as_list() == [None, None]
    with pytest.raises(tf.errors.InvalidArgumentError):
        run(y, {n: 5})
    with pytest.raises(ValueError, match="20 elements"):
        tf.reshape(x, [3, n])


@pytest.mark.parametrize("declared", [None, [None, None], [0, 2**33]])
def test_a_size_past_int32_is_refused_and_does_not_wrap(declared):
    x = tf.placeholder(tf.float32, declared)
    narrow, wide = tf.shape(x), tf.shape(x, out_type=tf.int64)
    with tf.Session() as session:
        for size in (2, 3) if declared != [0, 2**33] else ():  # so that the size becomes a symbol
            assert session.run(narrow, {x: np.zeros([0, size])}).tolist() == [0, size]
        assert session.run(wide, {x: np.zeros([0, 2**33])}).tolist() == [0, 2**33]
        with pytest.raises(tf.errors.InvalidArgumentError, match="too large for int32"):
            session.run(narrow, {x: np.zeros([0, 2**33])})


@pytest.mark.parametrize("measure", [tf.size, lambda x: tf.shape(x)[0], lambda x: tf.shape_n([x, x])[1][0]])
def test_a_size_that_the_data_decide_is_refused_past_int32(measure):
    length = tf.placeholder(tf.float64, [])
    size = measure(tf.broadcast_to(1.0, [tf.cast(length, tf.int64)]))
    with tf.Session() as session:
        assert session.run(size, {length: 2**31 - 1}) == 2**31 - 1
        with pytest.raises(tf.errors.InvalidArgumentError, match=f"{2**32 + 3} is too large for int32"):
            session.run(size, {length: 2**32 + 3})


def test_a_count_past_int32_is_refused():
    with pytest.raises(tf.errors.InvalidArgumentError, match="too large for int32"):
        run(tf.size(tf.broadcast_to(1.0, [2**16, 2**16])))


def test_expand_dims_takes_its_axis_in_a_list():
    assert run(tf.expand_dims([1, 2], [1])).shape == fed(tf.expand_dims, [1, 2], [1]).shape == (2, 1)


def test_a_sparse_value_has_its_dense_shape():
    value = tf.SparseTensorValue([(0, 1)], [4], (2, 3))
    shape, size, rank = tf.Session().run([tf.shape(value), tf.size(value), tf.rank(value)])
    assert (shape.tolist(), size, rank) == ([2, 3], 6, 2)
