"""Reads the values of Features straight from the wire format of protocol buffers.

Every read is checked against the end of the message that it is in. As in TensorFlow, what is not asked for is stepped
over without a look inside. A span is a start and an end in the bytes of a batch; one that starts at -1 is absent.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.native.loops import loop
from fuseflow.native.string_index import StringIndex, number_of
from fuseflow.native.strings import address, cut, memcpy

LIST_OF_TYPE = {dtypes.string: "bytes_list", dtypes.float32: "float_list", dtypes.int64: "int64_list"}
STRINGS, FLOATS, INTEGERS = 1, 2, 3  # the kinds of list, by the numbers of those fields of a Feature
VARINT, FIXED_64, SIZED, FIXED_32 = 0, 1, 2, 5  # a tag is eight times the number of a field, plus one of these
FIRST, SECOND = 8 + SIZED, 16 + SIZED
ABSENT, MALFORMED = -1, -5  # in place of a count. Between them, ABSENT - kind stands for a list of the wrong kind


def _varint(data: Any, at: int, end: int) -> tuple[Any, int]:
    """Its value, and where it ends or -1."""
    value, shift = np.int64(0), 0
    while at < end and shift < 64:
        byte = np.int64(data[np.uint64(at)])
        value |= (byte & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if byte < 0x80:
            return value, at
    return value, -1


def _field(data: Any, at: int, end: int) -> tuple[int, int, int]:
    """Its tag, or 0 if it is malformed, and the span of its contents."""
    tag, start = _varint(data, at, end)
    if start < 0 or not 8 <= tag < 2**32:
        return 0, end, end
    size = 4 if tag & 7 == FIXED_32 else 8 if tag & 7 == FIXED_64 else -1
    if tag & 7 == SIZED or tag & 7 == VARINT:
        size, after = _varint(data, start, end)
        if after < 0:
            return 0, end, end
        start, size = (after, size) if tag & 7 == SIZED else (start, after - start)
    return (tag, start, start + size) if 0 <= size <= end - start else (0, end, end)


def _entry(data: Any, at: int, end: int) -> tuple[int, int, int, int]:
    """The spans of the key and the value of a map's entry. The first starts at -1 if it is malformed."""
    key, key_end, value, value_end = at, at, at, at
    while at < end:
        tag, start, at = _field(data, at, end)
        if tag == FIRST:
            key, key_end = start, at
        elif tag == SECOND and value == value_end:
            value, value_end = start, at
        else:
            return -1, 0, 0, 0
    return key, key_end, value, value_end


@loop("u8[] i64[] i64 i64[] u8[] i64[] *i64[,] *i64[,] -> i64")
def _locate(data: Any, splits: Any, wanted: int, slots: Any, texts: Any, offsets: Any, starts: Any, ends: Any) -> int:
    """The span of each key's value in each example's map, which has the tag `wanted`. Gives a bad example, or -1."""
    for row in range(len(splits) - 1):
        for key in range(len(starts)):
            starts[key, row] = ends[key, row] = -1
        map_end = splits[row]
        while map_end < splits[row + 1]:
            tag, at, map_end = _field(data, map_end, splits[row + 1])
            if not tag:
                return row
            while tag == wanted and at < map_end:
                inner_tag, entry, at = _field(data, at, map_end)
                if not inner_tag:
                    return row
                if inner_tag == FIRST:
                    name, name_end, value, value_end = _entry(data, entry, at)
                    if name < 0:
                        return row
                    key = number_of(data, name, name_end, slots, texts, offsets)
                    if key >= 0:
                        starts[key, row], ends[key, row] = value, value_end
    return -1


@loop("u8[] i64[] i64[] *i64[] *i64[] *i64[] -> i64")
def _find_steps(data: Any, starts: Any, ends: Any, counts: Any, step_starts: Any, step_ends: Any) -> int:
    """Counts the Features in each FeatureList, and notes the spans that there is room for. Gives a bad list, or -1."""
    total = 0
    for i in range(len(starts)):
        at, first = starts[i], total
        while at < ends[i]:
            tag, start, at = _field(data, at, ends[i])
            if not tag:
                return i
            if tag == FIRST:
                if total < len(step_starts):
                    step_starts[total], step_ends[total] = start, at
                total += 1
        counts[i] = total - first
    return -1


def _holds_values(tag: int, kind: int) -> bool:
    """Numbers may be packed together, or each have a field."""
    return tag == FIRST or (kind == FLOATS and tag == 8 + FIXED_32) or (kind == INTEGERS and tag == 8 + VARINT)


def _count_list(data: Any, at: int, end: int, kind: int) -> int:
    count = 0
    while at < end:
        tag, start, at = _field(data, at, end)
        if not tag:
            return MALFORMED
        if not _holds_values(tag, kind):
            continue
        if kind == STRINGS:
            count += 1
        elif kind == FLOATS:
            if (at - start) & 3:
                return MALFORMED
            count += (at - start) >> 2
        else:
            if at > start and data[at - 1] >= 0x80:
                return MALFORMED
            for i in range(start, at):
                count += data[np.uint64(i)] < 0x80
    return count


def _count_feature(data: Any, at: int, end: int, wanted: int) -> tuple[int, int]:
    """How many values it has, and where they start: a list extends one of its own kind, and replaces any other."""
    kind, count, first = 0, 0, at
    while at < end:
        before = at
        tag, start, at = _field(data, at, end)
        if not tag:
            return MALFORMED, end
        if tag & 7 == SIZED and tag >> 3 <= INTEGERS:
            if tag >> 3 != kind:
                kind, count, first = tag >> 3, 0, before
            more = _count_list(data, start, at, kind)
            if more == MALFORMED:
                return MALFORMED, end
            count += more
    return (count, first) if kind == wanted else (ABSENT - kind, end)


@loop("u8[] *i64[] i64[] i64[] i64[] *i64[] *i64[,] *i64[] -> i64")
def _count(data: Any, starts: Any, ends: Any, bounds: Any, kinds: Any, counts: Any, tallies: Any, totals: Any) -> int:
    """Gives the first bad span, or -1. `totals` counts by kind; a key's tally is as in `Values`."""
    for key in range(len(kinds)):
        first, least, most = totals[kinds[key]], 2**62, 0
        for i in range(bounds[key], bounds[key + 1]):
            counts[i], starts[i] = _count_feature(data, starts[i], ends[i], kinds[key])
            if counts[i] < ABSENT:
                return i
            least, most = min(least, counts[i]), max(most, counts[i])
            totals[kinds[key]] += max(counts[i], 0)
        tallies[key, 0], tallies[key, 1], tallies[key, 2], tallies[key, 3] = first, totals[kinds[key]], least, most
    return -1


@loop("u8[] i64[] i64[] i64[] i64[] i64[,] *i64[,] *f32[] *i64[] -> i64")
def _read(
    data: Any, starts: Any, ends: Any, bounds: Any, kinds: Any, tallies: Any, strings: Any, floats: Any, integers: Any
) -> int:
    """Reads what `_count` has counted and checked. Gives a span that has too long an integer, or -1."""
    for key in range(len(kinds)):
        kind, place = kinds[key], tallies[key, 0]
        for i in range(bounds[key], bounds[key + 1]):
            list_end = starts[i]
            while list_end < ends[i]:
                list_tag, at, list_end = _field(data, list_end, ends[i])
                while list_tag == 8 * kind + SIZED and at < list_end:
                    tag, start, at = _field(data, at, list_end)
                    if not _holds_values(tag, kind):
                        continue
                    if kind == STRINGS:
                        strings[0, place], strings[1, place] = start, at
                        place += 1
                    elif kind == FLOATS:
                        memcpy(address(floats, 4 * place), address(data, start), at - start)
                        place += (at - start) >> 2
                    else:
                        while start < at:
                            integers[np.uint64(place)], start = _varint(data, start, at)
                            if start < 0:
                                return i
                            place += 1
    return -1


class Keys:
    """The features that are asked for, each by its key and type."""

    def __init__(self, features: tuple[tuple[bytes, DType], ...]) -> None:
        self.names = [key.decode(errors="replace") for key, _ in features]
        self.dtypes = [dtype for _, dtype in features]
        self.kinds = np.array([list(LIST_OF_TYPE).index(dtype) + 1 for dtype in self.dtypes], np.int64)
        self._index = StringIndex()
        self._numbers = self._index.add(np.array([key for key, _ in features], object))

    def locate(self, data: np.ndarray, offsets: np.ndarray, tag: int) -> tuple[np.ndarray, np.ndarray, int]:
        """Spans of the shape [key, example], and the first example that is malformed or -1."""
        shape = len(self._index), len(offsets) - 1
        starts, ends = np.empty(shape, np.int64), np.empty(shape, np.int64)
        bad = _locate(data, offsets, tag, *self._index.arrays, starts, ends)
        if len(self._index) < len(self._numbers):  # a key is asked for twice
            return starts[self._numbers], ends[self._numbers], bad
        return starts, ends, bad


@functools.lru_cache(256)
def keys_of(features: tuple[tuple[bytes, DType], ...]) -> Keys:
    return Keys(features)


def steps_of(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """How many steps each FeatureList has, the starts and ends of them all, and the first bad list or -1."""
    counts, spans = np.zeros(len(starts), np.int64), np.empty((2, 0), np.int64)
    if (bad := _find_steps(data, starts, ends, counts, spans[0], spans[1])) < 0:
        spans = np.empty((2, counts.sum()), np.int64)
        _find_steps(data, starts, ends, counts, spans[0], spans[1])
    return counts, spans, bad


class Values:
    """Those of some Features, of which each key's lie between two `bounds`. If one is `bad`, none was read.

    `counts` has one for each Feature. A key's tally is where its values start and end, and its least and most count.
    """

    def __init__(self, data: np.ndarray, starts: np.ndarray, ends: np.ndarray, bounds: np.ndarray, keys: Keys) -> None:
        self.counts, self._keys, self._bounds = np.empty(len(starts), np.int64), keys, bounds
        tallies, totals = np.empty((len(keys.kinds), 4), np.int64), np.zeros(4, np.int64)
        self.bad = _count(data, starts, ends, bounds, keys.kinds, self.counts, tallies, totals)
        if self.bad >= 0:
            return
        _, *sizes = totals.tolist()
        spans, floats = np.empty((2, sizes[0]), np.int64), np.empty(sizes[1], np.float32)
        integers = np.empty(sizes[2], np.int64)
        self.bad = _read(data, starts, ends, bounds, keys.kinds, tallies, spans, floats, integers)
        strings = cut(data, spans[0], spans[1]) if sizes[0] and self.bad < 0 else np.empty(0, object)
        self._of_type = {dtypes.string: strings, dtypes.float32: floats, dtypes.int64: integers}
        self.tallies: list[list[int]] = tallies.tolist()

    def of(self, key: int) -> np.ndarray:
        start, end, _, _ = self.tallies[key]
        return self._of_type[self._keys.dtypes[key]][start:end]

    def counts_of(self, key: int) -> np.ndarray:
        return self.counts[self._bounds[key] : self._bounds[key + 1]]

    def fault(self) -> tuple[int, str]:
        """The key of the bad Feature, and what is wrong with it."""
        key, count = int(self._bounds.searchsorted(self.bad, "right")) - 1, self.counts[self.bad]
        if not MALFORMED < count < ABSENT:
            return key, "could not be parsed"
        kind = list(LIST_OF_TYPE.values())[ABSENT - count - 1]
        return key, f"is a {kind}. Data types don't match: {self._keys.dtypes[key].name} was asked for"
