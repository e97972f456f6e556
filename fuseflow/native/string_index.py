"""A hash table that numbers strings in the order of their first appearance."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from fuseflow.native.loops import External, loop
from fuseflow.native.strings import address, memcpy, pack, unpack

MAX_STRINGS = 2**31  # a slot has 32 bits of its string's hash, then 32 for one more than the string's number

_memcmp = External("memcmp", "i64 i64 i64 -> i32")


def word_at(data: Any, start: int, end: int) -> Any:
    """Up to eight bytes, as a little-endian number."""
    word = np.uint64(0)
    for i in range(end - start):
        word |= np.uint64(data[np.uint64(start + i)]) << np.uint64(8 * i)
    return word


def murmur(data: Any, start: int, end: int, seed: Any) -> Any:
    """MurmurHash64A."""
    factor, shift = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)
    state = seed ^ np.uint64(end - start) * factor
    while start + 8 <= end:
        word = word_at(data, start, start + 8) * factor
        state = (state ^ (word ^ word >> shift) * factor) * factor
        start += 8
    if start < end:
        state = (state ^ word_at(data, start, end)) * factor
    state = (state ^ state >> shift) * factor
    return state ^ state >> shift


def _probe(data: Any, start: int, end: int, slots: Any, texts: Any, offsets: Any) -> Any:
    """A string's number or -1, the slot that it has or would have, and its hash."""
    hashed = np.int64(murmur(data, start, end, np.uint64(0)) >> np.uint64(32))
    slot = hashed & len(slots) - 1
    while slots[slot]:
        held = slots[slot]
        number = (held & 0xFFFFFFFF) - 1
        is_alike = held >> 32 & 0xFFFFFFFF == hashed and offsets[number + 1] - offsets[number] == end - start
        if is_alike and _memcmp(address(data, start), address(texts, offsets[number]), end - start) == 0:
            return number, slot, hashed
        slot = slot + 1 & len(slots) - 1
    return -1, slot, hashed


def number_of(data: Any, start: int, end: int, slots: Any, texts: Any, offsets: Any) -> int:
    """For loops that are given a StringIndex's `arrays`: the number of `data[start:end]`, or -1."""
    return _probe(data, start, end, slots, texts, offsets)[0]


@loop("u8[] i64[] i64[] u8[] i64[] *i64[]")
def _find(data: Any, splits: Any, slots: Any, texts: Any, offsets: Any, numbers: Any) -> None:
    for i in range(len(numbers)):
        numbers[i] = number_of(data, splits[i], splits[i + 1], slots, texts, offsets)


@loop("u8[] i64[] *i64[] *u8[] *i64[] i64 *i64[] -> i64")
def _add(data: Any, splits: Any, slots: Any, texts: Any, offsets: Any, count: int, numbers: Any) -> int:
    for i in range(len(numbers)):
        start, end = splits[i], splits[i + 1]
        number, slot, hashed = _probe(data, start, end, slots, texts, offsets)
        if number < 0:
            memcpy(address(texts, offsets[count]), address(data, start), end - start)
            offsets[count + 1] = offsets[count] + end - start
            number, count = count, count + 1
            slots[slot] = hashed << 32 | count
        numbers[i] = number
    return count


@loop("i64[] *i64[]")
def _move(old: Any, slots: Any) -> None:
    for held in old:
        if held:
            slot = held >> 32 & len(slots) - 1
            while slots[slot]:
                slot = slot + 1 & len(slots) - 1
            slots[slot] = held


class Arrays(NamedTuple):
    slots: np.ndarray  # a power of two of them, of which at most half are used
    texts: np.ndarray  # the distinct strings, end to end
    offsets: np.ndarray


def with_room(array: np.ndarray, used: int, more: int) -> np.ndarray:
    if used + more <= len(array):
        return array
    larger = np.zeros(2 * used + more, array.dtype)
    larger[:used] = array[:used]
    return larger


class StringIndex:
    """Any number of threads may `find`, but only one at a time may `add`."""

    def __init__(self) -> None:
        self.arrays, self._count = Arrays(np.zeros(1, np.int64), np.zeros(0, np.uint8), np.zeros(1, np.int64)), 0

    def __len__(self) -> int:
        return self._count

    def find(self, strings: np.ndarray) -> np.ndarray:
        """The number of each string, or -1."""
        _find(*pack(strings), *self.arrays, numbers := np.empty(strings.size, np.int64))
        return numbers.reshape(strings.shape)

    def add(self, strings: np.ndarray) -> np.ndarray:
        """The number of each string. Those that are new get the next numbers."""
        (data, splits), (slots, texts, offsets), count = pack(strings), self.arrays, self._count
        if (most := count + strings.size) > MAX_STRINGS:
            raise MemoryError(f"a table holds at most {MAX_STRINGS} strings")
        if 2 * most > len(slots):
            old, slots = slots, np.zeros(1 << (2 * most - 1).bit_length(), np.int64)
            if count:
                _move(old, slots)
        texts, offsets = with_room(texts, offsets[count], len(data)), with_room(offsets, count + 1, strings.size)
        self.arrays, numbers = Arrays(slots, texts, offsets), np.empty(strings.size, np.int64)
        try:
            self._count = _add(data, splits, *self.arrays, count, numbers)
        except KeyboardInterrupt:  # it may come between the loop's end and the assignment
            self._count = int(np.count_nonzero(slots))
            raise
        return numbers.reshape(strings.shape)

    def strings(self) -> np.ndarray:
        """The distinct strings, in the order of their numbers."""
        return unpack(self.arrays.texts, self.arrays.offsets[: self._count + 1])
