"""Hash tables that number keys in the order of their first appearance, as `string_index.py` does for single strings."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow.native.loops import loop
from fuseflow.native.string_index import StringIndex, with_room

MAX_KEYS = 2**31 - 1  # a slot holds one more than a key's number, or 0
FOUND_AT_ONCE = 512
MAX_SPARSE_SLOTS = 2**20  # up to here a table is kept nearly empty, as each collision is a mispredicted branch


def _mixed(earlier: Any, word: Any) -> Any:
    product = (earlier ^ word) * np.uint64(0x9E3779B97F4A7C15)
    return product ^ product >> np.uint64(32)


def _home(keys: Any, start: int, width: int, slots: Any) -> Any:
    """The first slot to try for the key at `start`, before it is cut to the table's size.

    The key's lowest bits are added as they are, so that a range of ids has no collisions, and lies close together.
    """
    mixed, end = np.uint64(0), np.uint64(keys[np.uint64(start + width - 1)])
    for j in range(width - 1):
        mixed = _mixed(mixed, np.uint64(keys[np.uint64(start + j)]))
    return _mixed(np.uint64(0), _mixed(mixed, end & ~np.uint64(len(slots) - 1))) + end


def _probe(keys: Any, start: int, width: int, slots: Any, held: Any) -> Any:
    """The number of the key at `start` or -1, and the slot that it has or would have.

    Each key has an odd stride of its own, or one that fell in a range of ids would walk the whole range.
    """
    home, last = _home(keys, start, width, slots), np.uint64(len(slots) - 1)
    slot, stride = home & last, _mixed(np.uint64(0), home) | np.uint64(1)
    while slots[slot]:
        number, j = slots[slot] - 1, 0
        while j < width and held[np.uint64(number * width + j)] == keys[np.uint64(start + j)]:
            j += 1
        if j == width:
            return number, slot
        slot = slot + stride & last
    return -1, slot


def _find_each(keys: Any, width: int, slots: Any, held: Any, numbers: Any, doubtful: Any) -> None:
    """The first two passes have no branch, so they wait for many slots at once. They settle all but the collisions."""
    for first in range(0, len(numbers), len(doubtful)):
        last, count = min(first + len(doubtful), len(numbers)), 0
        for i in range(first, last):
            numbers[i] = slots[_home(keys, i * width, width, slots) & np.uint64(len(slots) - 1)] - 1
        for i in range(first, last):
            differs, start = False, max(numbers[i], 0) * width
            for j in range(width):
                differs |= held[np.uint64(start + j)] != keys[np.uint64(i * width + j)]
            doubtful[count] = i
            count += differs & (numbers[i] >= 0)
        for i in doubtful[:count]:
            numbers[i] = _probe(keys, i * width, width, slots, held)[0]


@loop("i64[] i64 i32[] i64[] *i64[] *i64[]")
def _find(keys: Any, width: int, slots: Any, held: Any, numbers: Any, scratch: Any) -> None:
    if width == 1:  # as a constant, it leaves no inner loops
        _find_each(keys, 1, slots, held, numbers, scratch)
    else:
        _find_each(keys, width, slots, held, numbers, scratch)


@loop("i64[] i64 *i32[] *i64[] *i64[] *i64[]")
def _add(keys: Any, width: int, slots: Any, held: Any, count: Any, numbers: Any) -> None:
    for i in range(len(numbers)):
        numbers[i], slot = _probe(keys, i * width, width, slots, held)
        if numbers[i] < 0:
            for j in range(width):
                held[count[0] * width + j] = keys[i * width + j]
            numbers[i] = count[0]
            count[0] += 1
            slots[slot] = count[0]


class KeyIndex:
    """Its keys are rows of `width` numbers or strings, and come as vectors that have them end to end.

    Any number of threads may `find`, but none while another does `add`.
    """

    def __init__(self, dtype: np.dtype, width: int = 1) -> None:
        self.dtype, self.width = dtype, width
        self._strings = StringIndex() if dtype.kind == "O" else None  # a row then holds its strings' numbers
        self._single_strings = self._strings if width == 1 else None
        self._slots, self._held, self._count = np.zeros(1, np.int32), np.zeros(width, np.int64), np.zeros(1, np.int64)

    def __len__(self) -> int:
        return int(self._count[0]) if self._single_strings is None else len(self._single_strings)

    def _words(self, keys: np.ndarray) -> np.ndarray:
        if keys.dtype.kind == "f":
            return np.add(keys, 0, dtype=np.float64).view(np.int64)  # adding makes 0 of -0
        return keys.astype(np.int64, copy=False)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The number of each key, or -1."""
        words = self._words(keys) if self._strings is None else self._strings.find(keys)
        if self._single_strings is not None:
            return words
        numbers = np.empty(len(keys) // self.width, np.int64)
        _find(words, self.width, self._slots, self._held, numbers, np.empty(FOUND_AT_ONCE, np.int64))
        return numbers

    def add(self, keys: np.ndarray) -> np.ndarray:
        """The number of each key. Those that are new get the next numbers."""
        words = self._words(keys) if self._strings is None else self._strings.add(keys)
        if self._single_strings is not None:
            return words
        count, width, numbers = len(self), self.width, np.empty(len(keys) // self.width, np.int64)
        if (most := count + len(numbers)) > MAX_KEYS:
            raise MemoryError(f"a table holds at most {MAX_KEYS} keys")
        self._held = held = with_room(self._held, count * width, len(words))
        if (wanted := max(2 * most, min(8 * most, MAX_SPARSE_SLOTS))) > len(self._slots):
            slots = np.zeros(1 << (wanted - 1).bit_length(), np.int32)
            _add(held, width, slots, held, np.zeros(1, np.int64), np.empty(count, np.int64))
            self._slots = slots
        _add(words, width, self._slots, held, self._count, numbers)
        return numbers

    def keys(self) -> np.ndarray:
        """The distinct keys, as rows in the order of their numbers."""
        if self._single_strings is not None:
            return self._single_strings.strings().reshape(-1, 1)
        words = self._held[: len(self) * self.width].reshape(-1, self.width)
        if self._strings is not None:
            return self._strings.strings()[words]
        return (words.view(np.float64) if self.dtype.kind == "f" else words).astype(self.dtype)
