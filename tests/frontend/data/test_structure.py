"""Elements that are TensorArrays or datasets."""

import numpy as np
import pytest

import fuseflow as tf

Dataset = tf.data.Dataset


def batch_of(dataset):
    return tf.Session().run(dataset.batch(99).make_one_shot_iterator().get_next()).tolist()


def test_a_tensor_array_is_written_across_functions():
    empty = Dataset.range(3).map(lambda x: (tf.TensorArray(tf.int64, 3), x))
    partly = empty.map(lambda array, x: (array.write(x, 7), x)).filter(lambda array, x: array.size() > 0)
    full = partly.map(lambda array, x: array.write((x + 1) % 3, x + 1))
    assert batch_of(full.map(lambda array: array.stack())) == [[7, 1, 0], [0, 7, 2], [3, 0, 7]]
    with pytest.raises(tf.errors.InvalidArgumentError, match="written twice"):
        batch_of(partly.map(lambda array, x: array.write(x, x).stack()))


def test_a_tensor_array_keeps_elements_of_different_shapes():
    array = tf.TensorArray(tf.int32, 2, infer_shape=False).write(0, [1, 2, 3]).write(1, [4])
    array, label = Dataset.from_tensors((array, 5)).make_one_shot_iterator().get_next()
    joined, last, label = tf.Session().run([array.concat(), array.read(1), label])
    assert (joined.tolist(), last.tolist(), label) == ([1, 2, 3, 4], [4], 5)


def test_a_tensor_array_grows_as_a_state():
    start = tf.TensorArray(tf.int64, 0, dynamic_size=True)
    squares = Dataset.range(5).reduce(start, lambda array, x: array.write(array.size(), x * x))
    assert tf.Session().run(squares.stack()).tolist() == [0, 1, 4, 9, 16]


def test_tensor_arrays_cannot_be_batched():
    with pytest.raises(TypeError, match="TensorArrays cannot be batched"):
        Dataset.from_tensors(tf.TensorArray(tf.int32, 1)).batch(2)


def test_a_list_of_datasets_is_sliced_beside_tensors():
    parts = Dataset.from_tensor_slices(([Dataset.range(2), Dataset.range(5, 8)], np.array([10, 100])))
    assert batch_of(parts.flat_map(lambda part, k: part.map(lambda x: x * k))) == [0, 10, 500, 600, 700]


def test_listed_datasets_must_agree():
    with pytest.raises(TypeError, match="from_tensor_slices"):
        Dataset.from_tensor_slices([Dataset.range(2), Dataset.from_tensors("x")])
    with pytest.raises(ValueError, match="compatible"):
        Dataset.from_tensor_slices(([Dataset.range(2)], [1, 2]))


def test_a_scan_carries_a_state_whose_shape_changes():
    def step(seen, x):
        return tf.concat([seen, [x]], 0), tf.reduce_sum(seen)

    assert batch_of(Dataset.range(1, 5).apply(tf.data.experimental.scan(np.zeros(0, np.int64), step))) == [0, 1, 3, 6]
