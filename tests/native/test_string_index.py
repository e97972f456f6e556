import pickle

import numpy as np

from fuseflow.native.string_index import StringIndex


def test_strings_are_numbered_as_a_dictionary_numbers_them():
    random, index, numbers = np.random.default_rng(0), StringIndex(), {}
    pool = np.array([bytes(random.integers(3, size=size, dtype="B")) for size in random.integers(20, size=999)], object)
    for shape in [(0,), (), (1,), (5, 2), (1000,), (3,), (4000,)]:
        asked, added = (np.asarray(pool[random.integers(len(pool), size=shape)], object) for _ in range(2))
        assert index.find(asked).ravel().tolist() == [numbers.get(each, -1) for each in asked.flat]
        given = index.add(added)
        assert given.shape == shape
        assert given.ravel().tolist() == [numbers.setdefault(each, len(numbers)) for each in added.flat]
        index = pickle.loads(pickle.dumps(index))
    assert len(index) == len(numbers) and index.strings().tolist() == list(numbers)
