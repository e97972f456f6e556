from collections import OrderedDict, namedtuple

import pytest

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
