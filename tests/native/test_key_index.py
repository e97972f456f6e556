import numpy as np
import pytest

from fuseflow.native.key_index import KeyIndex

IDS = np.arange(5000)
KEYS = {
    "a range": IDS,
    "ranges with the same low bits": np.concatenate([IDS, IDS + 2**40, IDS - 2**62]),
    "no low bits": IDS << 44,
    "negative": -IDS,
    "floats": IDS / 4,
    "pairs": np.stack([IDS // 70, IDS % 70], 1),
}


@pytest.mark.parametrize("keys", KEYS.values(), ids=KEYS)
def test_keys_with_a_pattern_are_numbered_as_a_dictionary_numbers_them(keys):
    rows, rng, numbers = keys.reshape(len(keys), -1), np.random.default_rng(0), {}
    index = KeyIndex(keys.dtype, rows.shape[1])
    for count in (1, 30, 900, 9000):
        added = rows[rng.integers(len(rows), size=count)]
        expected = [numbers.setdefault(tuple(row), len(numbers)) for row in added.tolist()]
        assert index.add(added.ravel()).tolist() == expected
        assert index.find(rows.ravel()).tolist() == [numbers.get(tuple(row), -1) for row in rows.tolist()]
