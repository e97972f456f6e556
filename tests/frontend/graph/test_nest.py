from collections import OrderedDict, namedtuple

import pytest

import fuseflow as tf
from fuseflow import nest

Pair = namedtuple("Pair", "left right")


def test_dictionaries_flatten_by_key_and_keep_their_order():
    structure = OrderedDict(b=Pair(1, [2, "three"]), a=(4,))
    assert nest.flatten(structure) == [4, 1, 2, "three"]
    packed = nest.pack_sequence_as(structure, ["w", "x", "y", "z"])
    assert packed == OrderedDict(b=Pair("x", ["y", "z"]), a=("w",))
    assert packed["b"].left == "x"


def test_map_structure():
    assert nest.map_structure(lambda a, b: a + b, [1, (2, 3)], [10, (20, 30)]) == [11, (22, 33)]


@pytest.mark.parametrize(
    "a, b, error",
    [([1], [1, 2], ValueError), ([1], [[1]], ValueError), ([1], (1,), TypeError), ({"a": 1}, {"b": 1}, ValueError)],
)
def test_different_structures(a, b, error):
    with pytest.raises(error):
        nest.assert_same_structure(a, b)


def test_the_values_of_a_dictionary_are_a_list():
    values = {"b": 1, "a": [2, 3]}.values()
    assert nest.flatten(values) == [1, 2, 3]
    assert nest.map_structure(lambda x: -x, values) == [-1, [-2, -3]]


def test_composites_expand_in_tensorflows_order():
    sparse, values, rows = tf.SparseTensor([[0, 1]], [1.0], [2, 3]), tf.ones([1, 2]), tf.constant([0])
    structure = {"b": sparse, "a": [tf.IndexedSlices(values, rows), 1]}
    assert nest.flatten(structure) == [structure["a"][0], 1, sparse]
    flat = nest.flatten(structure, expand_composites=True)
    assert flat == [values, rows, 1, sparse.indices, sparse.values, sparse.dense_shape]
    packed = nest.pack_sequence_as(structure, flat, expand_composites=True)
    assert (packed["b"].values, packed["a"][0].indices, packed["a"][0].dense_shape) == (sparse.values, rows, None)
    arrays = nest.map_structure(tf.Session().run, sparse, expand_composites=True)
    assert isinstance(arrays, tf.SparseTensorValue) and arrays.dense_shape.tolist() == [2, 3]
    paths = tf.contrib.framework.nest.yield_flat_paths(structure["a"], expand_composites=True)
    assert list(paths) == [(0, "IndexedSlices", 0), (0, "IndexedSlices", 1), (1,)]


def test_expanded_composites_must_agree_in_all_but_shape():
    sparse = tf.SparseTensor([[0, 1]], [1.0], [2, 3])
    spec = tf.data.Dataset.from_tensors(sparse).element_spec
    assert [part.shape.as_list() for part in nest.flatten(spec, expand_composites=True)] == [[None, 2], [None], [2]]
    for same in (spec, tf.SparseTensor([[0]], [1.0], [2])):
        nest.assert_same_structure(sparse, same, expand_composites=True)
    slices = tf.IndexedSlices(sparse.values, [0], [2])
    for other, error in (tf.cast(sparse, tf.int32), ValueError), (sparse.values, ValueError), (slices, TypeError):
        nest.assert_same_structure(sparse, other)
        with pytest.raises(error, match="same nested structure"):
            nest.assert_same_structure(sparse, other, expand_composites=True)
