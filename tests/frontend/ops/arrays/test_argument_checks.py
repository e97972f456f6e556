"""What TensorFlow 1.15 takes, and what it refuses, for the arguments of array ops."""

import numpy as np
import pytest
from helpers import fed, run

import fuseflow as tf

SCALAR_INPUTS = {
    "default_value": lambda x: tf.sparse_to_dense([0], [2], [5], x),
    "fill": lambda x: tf.fill([2], x),
    "on_value": lambda x: tf.one_hot([0], 2, x, 0),
    "depth": lambda x: tf.one_hot([0], x),
    "constant_values": lambda x: tf.pad([1], [[1, 1]], constant_values=x),
    "range": tf.range,
    "axis": lambda x: tf.concat([[[1]], [[2]]], x),
    "k": lambda x: tf.nn.top_k([1.0, 2.0], x),
    "num_segments": lambda x: tf.unsorted_segment_sum([1.0], [0], x),
}


@pytest.mark.parametrize("build", SCALAR_INPUTS.values(), ids=SCALAR_INPUTS)
def test_a_vector_of_one_is_no_scalar(build):
    x = tf.placeholder(tf.int32)
    y = build(x)
    run(y, {x: 1})
    with pytest.raises(tf.errors.InvalidArgumentError, match="must be a scalar"):
        run(y, {x: [1]})


def test_none_stands_for_the_default_of_an_attribute():
    x = np.float32([[3, 1], [2, 4]])
    assert run(tf.gather(x, [0], axis=1, batch_dims=None)).tolist() == [[3], [2]]
    assert run(tf.unstack(x, axis=None)[1]).tolist() == [2, 4]
    assert run(tf.strided_slice(x, [1], [2], begin_mask=None)).tolist() == [[2, 4]]
    assert tf.argmax(x, output_type=None).dtype == tf.int64
    assert tf.shape(x, out_type=None).dtype == tf.unique(x[0], out_idx=None).idx.dtype == tf.int32
    with pytest.raises(tf.errors.InvalidArgumentError, match="out of order"):
        run(tf.sparse_to_dense([1, 0], [2], 1, validate_indices=None))


def test_gather_nd_takes_a_constant_for_batch_dims():
    assert run(tf.gather_nd([[3, 1], [2, 4]], [[1], [0]], batch_dims=tf.constant(1))).tolist() == [1, 2]
    with pytest.raises(TypeError, match="batch_dims"):
        tf.gather_nd([[3]], [[0]], batch_dims=tf.placeholder(tf.int32, []))


def test_constants_take_the_type_that_the_op_needs():
    assert run([tf.reduce_all([]), tf.reduce_any([[]]), tf.reduce_all(np.array([2, 0]))]) == [True, False, False]
    assert run(tf.logical_not([])).dtype == bool
    assert run(tf.one_hot([], 3)).shape == (0, 3)


def test_a_list_of_tensors_takes_the_type_of_the_tensor_beside_it():
    wide, narrow = tf.constant([2**40], tf.int64), [tf.constant(3)]
    results = [tf.concat([narrow, wide], 0), tf.stack([narrow, wide]), tf.stack([narrow, wide], 1)]
    assert [result.ravel().tolist() for result in run(results)] == [[3, 2**40]] * 3
    assert run(tf.add(wide, narrow)).tolist() == [2**40 + 3]


@pytest.mark.parametrize(
    "build",
    [
        lambda: tf.stack([[tf.constant(1)], [tf.constant(2.5)]]),
        lambda: tf.stack([tf.constant(1), tf.constant(2.5)]),
        lambda: tf.add([tf.constant(2.5)], tf.constant([1])),
        lambda: tf.add_n([tf.constant([1]), [tf.constant(2.5)]]),
        lambda: tf.one_hot([0], 2, np.float64(2.5), dtype=tf.int64),
        lambda: tf.one_hot([0], 2, off_value=300, dtype=tf.uint8),
        lambda: tf.concat(0, 2.5),
    ],
)
def test_values_are_not_cut_to_fit_another_type(build):
    with pytest.raises(TypeError):
        build()


def test_a_range_of_integers_refuses_a_float_tensor():
    with pytest.raises(ValueError, match="floats"):
        tf.range(tf.constant(2.5), dtype=tf.int32)


def test_concat_checks_ranks_whatever_is_known_of_the_axis():
    with pytest.raises(ValueError, match="rank"):
        tf.concat([tf.placeholder(tf.float32), [1.0], [[1.0]]], tf.placeholder(tf.int32))
    with pytest.raises(ValueError, match="scalar"):
        tf.concat([tf.placeholder(tf.float32)] * 2, [0])


def test_a_confusion_matrix_takes_vectors_or_one_column():
    labels, predictions = tf.placeholder(tf.int32), tf.placeholder(tf.int32)
    matrix = tf.confusion_matrix(labels, predictions)
    assert run(matrix, {labels: [[1], [1]], predictions: [0, 1]}).tolist() == [[0, 0], [1, 1]]
    assert fed(tf.confusion_matrix, [1, 1], [[0], [1]]).tolist() == [[0, 0], [1, 1]]
    with pytest.raises(tf.errors.InvalidArgumentError):
        run(matrix, {labels: [[1, 1]], predictions: [0, 1]})
    for wrong in ([0, 1], [[0, 1, 1]]), ([[0], [1]], [[0], [1]]), (0, 1):
        with pytest.raises(ValueError):
            tf.confusion_matrix(*wrong)
