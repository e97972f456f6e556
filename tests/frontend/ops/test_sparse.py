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


def test_a_dense_factor_may_stand_on_the_left():
    sparse = tf.SparseTensor([[0, 2], [1, 0]], [2.0, 3.0], [2, 3])
    assert run((tf.Variable([10.0, 20.0, 30.0]) * sparse).values).tolist() == [60, 30]
    with pytest.raises(TypeError, match="does not match"):
        tf.constant(2) * sparse


@pytest.mark.parametrize(("combiner", "divisor"), [("sum", 1), ("mean", 4), ("sqrtn", 2)])
def test_embeddings_of_float16_are_combined_in_float32(combiner, divisor):
    ids = tf.SparseTensor([[0, i] for i in range(4)], np.int64([0, 0, 0, 1]), [1, 4])
    found = run(tf.nn.embedding_lookup_sparse(np.float16([[32768], [1]]), ids, None, combiner=combiner))
    assert found.dtype == np.float32 and found.tolist() == [[98305 / divisor]]


def test_a_sparse_reshape_runs_what_its_shape_waits_for():
    with tf.control_dependencies([tf.Assert(tf.placeholder_with_default(False, []), ["reached"])]):
        shape = tf.identity(np.int64([2, -1]))
    reshaped = tf.sparse_reshape(tf.SparseTensor([[3]], [1.0], [4]), shape)
    assert reshaped.shape.as_list() == [2, 2]
    with pytest.raises(tf.errors.InvalidArgumentError, match="reached"):
        run(reshaped)
