import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf

X, PICKS = normal(2, 4, 5), np.int32([[0, 3, 3], [2, 1, 0]])


def test_gather(check):
    def build(x, i):
        batched = [tf.batch_gather(x, i), tf.gather(x, i, axis=2, batch_dims=1)]
        return [tf.gather(x[0], i), tf.gather(x, i, axis=-1), tf.gather(x, 2, axis=1), tf.gather(x, i[0, :0]), *batched]

    batched = [np.stack([np.take(x, i, axis) for x, i in zip(X, PICKS)]) for axis in (0, 1)]
    check(build, [X[0][PICKS], X[..., PICKS], X[:, 2], X[:0], *batched], X, PICKS)


def test_gather_strings():
    assert fed(lambda i: tf.gather(["a", "b"], i), [1, 0, 1]).tolist() == [b"b", b"a", b"b"]


def test_gather_nd(check):
    def build(x):
        batched = tf.gather_nd(x, PICKS[..., None], batch_dims=1)
        return [tf.gather_nd(x, [[0, 1], [1, 3]]), tf.gather_nd(x, [1, 2, 3]), tf.gather_nd(x, PICKS[:, :0]), batched]

    check(build, [X[[0, 1], [1, 3]], X[1, 2, 3], np.stack([X, X]), X[[[0], [1]], PICKS]], X)


def test_scatters(check):
    def build(x, updates):
        at = [[1], [3], [1]]
        changed = [f(x, at, updates) for f in (tf.tensor_scatter_update, tf.tensor_scatter_add, tf.tensor_scatter_sub)]
        return [tf.scatter_nd(at, updates, tf.shape(x)), *changed]

    check(build, [[0, 40, 0, 20], [1, 30, 3, 20], [1, 42, 3, 24], [1, -38, 3, -16]], [1, 2, 3, 4], [10, 20, 30])


def test_invert_permutation(check):
    check(tf.invert_permutation, np.int32([1, 2, 0]), np.int32([2, 0, 1]))


def test_the_gradient_of_rows_is_sparse():
    x = tf.constant(X)
    assert isinstance(tf.gradients(tf.gather(x, [1]), x)[0], tf.IndexedSlices)


@pytest.mark.parametrize("index", [-1, 2])
@pytest.mark.parametrize(
    "build",
    [
        lambda i: tf.gather(X, i),
        lambda i: tf.gather(X, [0, i]),
        lambda i: tf.gather_nd(X, [[i, 0]]),
        lambda i: tf.scatter_nd([[i]], [1.0], [2]),
        lambda i: tf.dynamic_partition(X, [0, i], 2),
        lambda i: tf.invert_permutation([0, i]),
        lambda i: tf.reverse_sequence(X, [1, 3 * i], 1),
    ],
)
def test_an_index_out_of_range_fails(build, index):
    with pytest.raises(tf.errors.InvalidArgumentError, match="is not in"):
        fed(build, np.int32(index))


def test_strings_that_are_scattered_to_one_place_are_joined_in_order():
    joined = fed(lambda at: tf.scatter_nd(at, ["x", "y", "z", "w"], [3]), np.int32([[2], [0], [2], [2]]))
    assert joined.tolist() == [b"y", b"", b"xzw"]


def test_batched_indices_may_have_an_unknown_rank():
    indices = tf.placeholder(tf.int64)
    picked = tf.gather_nd([[1, 2, 3], [4, 5, 6]], indices, batch_dims=tf.constant([1]))
    assert tf.Session().run(picked, {indices: [[[2], [0]], [[1], [1]]]}).tolist() == [[3, 1], [5, 5]]
