"""The values that feeds give are those of TensorFlow 1.15 with NumPy 1.18."""

import numpy as np
import pytest
from helpers import run

import fuseflow as tf


@pytest.mark.parametrize("dtype", [tf.float32, tf.int64])
@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ([4, np.array([5]), np.array([[6]])], [4, 5, 6]),
        ([[np.array([1]), np.array([2])], np.array([3, 4])], [[1, 2], [3, 4]]),
        ((np.array([[1]]), np.array([2])), [[1], [2]]),
    ],
)
def test_an_array_of_one_element_is_fed_as_its_neighbours_are(value, expected, dtype):
    x = tf.placeholder(dtype)
    assert run(tf.identity(x), {x: value}).tolist() == expected


@pytest.mark.parametrize("value", [[1, [2]], [1, np.array([2, 3])], [np.array([1, 2]), np.array([3])]])
def test_other_ragged_lists_are_refused(value):
    x = tf.placeholder(tf.float32)
    with pytest.raises(ValueError, match="Cannot convert the value fed"):
        run(tf.identity(x), {x: value})


def test_text_and_bytes_are_fed_together():
    x = tf.placeholder(tf.string)
    assert run(tf.identity(x), {x: ["é", b"\x80"]}).tolist() == [b"\xc3\xa9", b"\x80"]


def test_a_sparse_feed_may_leave_out_a_dense_shape_that_is_known():
    known, unknown = tf.sparse_placeholder(tf.int32, [3]), tf.sparse_placeholder(tf.int32, [-1])
    assert run(tf.sparse_tensor_to_dense(known), {known: ([[1]], [7])}).tolist() == [0, 7, 0]
    assert run(tf.sparse_tensor_to_dense(unknown), {unknown: ([[1]], [7], [2])}).tolist() == [0, 7]
    with pytest.raises(tf.errors.InvalidArgumentError, match="You must feed"):
        run(unknown, {unknown: ([[1]], [7])})
    with pytest.raises(TypeError, match="A SparseTensor is fed"):
        run(known, {known: np.array([0, 7, 0])})
