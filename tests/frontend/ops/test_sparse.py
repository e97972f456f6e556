import numpy as np
import pytest
from helpers import run
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


def test_a_constant_dense_shape_is_fed_only_its_own_value():
    x = tf.sparse_placeholder(tf.float32, tf.constant([2, 3], tf.int64))
    y = tf.sparse_tensor_dense_matmul(x, tf.ones([3, 1]))
    assert y.shape == [2, 1]
    np.testing.assert_array_equal(run(y, {x: ([[1, 2]], [5], (2, 3))}), [[0], [5]])
    with pytest.raises(ValueError, match="dense shape"):
        run(y, {x: ([[1, 2]], [5], (4, 3))})


def test_an_index_out_of_range_is_an_error():
    x = tf.sparse_placeholder(tf.float32)
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"index 3 is not in \[0, 3\)"):
        run(tf.sparse_tensor_dense_matmul(x, tf.ones([3, 1])), {x: ([[1, 3]], [5], (2, 3))})


def test_entries_are_ordered_in_a_shape_too_large_for_flat_positions():
    x = tf.SparseTensor([[2**61, 0], [5, 2**61], [5, 1]], [0, 1, 2], [2**62, 2**62])
    assert run(tf.sparse_reorder(x)).values.tolist() == [2, 1, 0]


def test_shapes_are_known_where_they_can_be():
    x = tf.SparseTensor([[0, 1]], [1.0], [4, 6])
    assert tf.sparse_reshape(x, [-1, 3]).shape == [8, 3]
    assert tf.sparse_transpose(x).shape == [6, 4]
    assert tf.sparse_reduce_sum(x, 0).shape == [6]
    assert tf.sparse.expand_dims(x, 1).shape == [4, 1, 6]
