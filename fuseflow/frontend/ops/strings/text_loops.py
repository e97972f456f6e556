"""Loops over strings that lie end to end in `data` and are cut at `offsets`: their parts, joins and code points."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow.native.loops import loop
from fuseflow.native.strings import address, memcpy

SURROGATE, REPLACEMENT = 0xD800, 0xFFFD
_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
BASE64_DIGITS, PADDING = np.array([_BASE64.find(byte) for byte in range(256)], np.int8), ord("=")


def _continues(byte: int) -> bool:
    """Whether it is not the first of a character in UTF-8."""
    return byte & 0xC0 == 0x80


def _stepped(data: Any, start: int, end: int, at: int, count: int, is_utf8: bool) -> int:
    """The place that is `count` units after `at`, or before it, or -1 if the string has none such."""
    if not is_utf8:
        return at + count if start - at <= count <= end - at else -1
    while count > 0 and at < end:
        at, count = at + 1, count - 1
        while at < end and _continues(data[at]):
            at += 1
    while count < 0 and at > start:
        at, count = at - 1, count + 1
        while at > start and _continues(data[at]):
            at -= 1
    return -1 if count else at


@loop("u8[] i64[] i64[] i64[] bool *i64[] *i64[] -> i64")
def find_substrings(data: Any, offsets: Any, places: Any, sizes: Any, is_utf8: bool, starts: Any, ends: Any) -> int:
    """There is one place and one size, or one for each string. Gives a string that lacks its place, or -1."""
    for i in range(len(starts)):
        start, end = offsets[i], offsets[i + 1]
        place, size = places[min(i, len(places) - 1)], sizes[min(i, len(sizes) - 1)]
        starts[i] = first = _stepped(data, start, end, start if place >= 0 else end, place, is_utf8)
        if first < 0:
            return i
        if size < 0:  # as in TensorFlow
            ends[i] = first if is_utf8 else end
        else:
            last = _stepped(data, start, end, first, size, is_utf8)
            ends[i] = end if last < 0 else last
    return -1


@loop("u8[] i64[] *i32[]")
def count_characters(data: Any, offsets: Any, counts: Any) -> None:
    for i in range(len(counts)):
        count = 0
        for at in range(offsets[i], offsets[i + 1]):
            count += not _continues(data[at])
        counts[i] = count


@loop("u8[] i64[] bool[] bool *i64[] *i64[] *i64[] -> i64")
def find_pieces(data: Any, offsets: Any, is_mark: Any, skips_empty: bool, counts: Any, starts: Any, ends: Any) -> int:
    """Notes as many of the pieces between marks as there is room for, and gives the number of all."""
    total = 0
    for i in range(len(counts)):
        at, end, first = offsets[i], offsets[i + 1], total
        while at <= end > offsets[i]:
            start = at
            while at < end and not is_mark[data[np.uint64(at)]]:
                at += 1
            if at > start or not skips_empty:
                if total < len(starts):
                    starts[total], ends[total] = start, at
                total += 1
            at += 1
        counts[i] = total - first
    return total


@loop("u8[] i64[] i64[] i64[] u8[] *u8[] *i64[] -> i64")
def join_chosen(data: Any, offsets: Any, chosen: Any, splits: Any, separator: Any, joined: Any, ends: Any) -> int:
    """Joins the strings of each row of `chosen`. Writes as much as there is room for, and gives the size of all."""
    size = ends[0] = 0
    for row in range(len(splits) - 1):
        for i in range(splits[row], splits[row + 1]):
            start, gap = offsets[chosen[i]], len(separator) if i > splits[row] else 0
            length = offsets[chosen[i] + 1] - start
            if size + gap + length <= len(joined):
                for j in range(gap):
                    joined[size + j] = separator[j]
                memcpy(address(joined, size + gap), address(data, start), length)
            size += gap + length
        ends[row + 1] = size
    return size


@loop("u8[] i64[] *i32[] *i64[] *i64[]")
def decode_utf8(data: Any, offsets: Any, points: Any, places: Any, splits: Any) -> None:
    """The longest start of a character that goes wrong becomes one surrogate. `places` may be empty."""
    count = splits[0] = 0
    for i in range(len(splits) - 1):
        at, end = offsets[i], offsets[i + 1]
        while at < end:
            if len(places):
                places[count] = at - offsets[i]
            point = np.int64(data[at])
            at += 1
            if point >= 0x80:
                more = 0 if not 0xC2 <= point <= 0xF4 else 1 if point < 0xE0 else 2 if point < 0xF0 else 3
                # The second byte's range rules out the surrogates, the too great and the needlessly long.
                least = 0xA0 if point == 0xE0 else 0x90 if point == 0xF0 else 0x80
                most = 0x9F if point == 0xED else 0x8F if point == 0xF4 else 0xBF
                point = point & 0x3F >> more if more else np.int64(SURROGATE)
                while more and at < end and least <= data[at] <= most:
                    point = point << 6 | data[at] & 0x3F
                    at, more, least, most = at + 1, more - 1, 0x80, 0xBF
                if more:
                    point = np.int64(SURROGATE)
            points[count] = point
            count += 1
        splits[i + 1] = count


def _put(data: Any, at: int, value: int, size: int) -> int:
    """Big-endian. Gives where it ends."""
    for i in range(size):
        data[at + i] = value >> 8 * (size - 1 - i)
    return at + size


@loop("i32[] i64[] i64 *u8[] *i64[]")
def encode_points(points: Any, splits: Any, unit: int, data: Any, offsets: Any) -> None:
    """As UTF-8, UTF-16-BE or UTF-32-BE, by the bytes of a `unit`. A surrogate stays as it is, except in UTF-8."""
    at = offsets[0] = 0
    for i in range(len(splits) - 1):
        for point in points[splits[i] : splits[i + 1]]:
            if unit == 1 and point >= 0x80:
                rest = REPLACEMENT if SURROGATE <= point < 0xE000 else point
                more = 1 if rest < 0x800 else 2 if rest < 0x10000 else 3
                data[at] = 0xFF80 >> more | rest >> 6 * more
                for j in range(1, more + 1):
                    data[at + j] = 0x80 | rest >> 6 * (more - j) & 0x3F
                at += more + 1
            elif unit == 2 and point >= 0x10000:
                at = _put(data, at, (SURROGATE + (point - 0x10000 >> 10)) << 16 | 0xDC00 | point & 0x3FF, 4)
            else:
                at = _put(data, at, point, unit)
        offsets[i + 1] = at


@loop("u8[] i64[] *u8[] *i64[] -> i64")
def read_base64(data: Any, offsets: Any, decoded: Any, ends: Any) -> int:
    """Gives the first string that is not base64 in the alphabet of URLs, with all its padding or none, or -1."""
    at = 0
    for i in range(len(offsets) - 1):
        start, end = offsets[i], offsets[i + 1]
        if end > start and (end - start) % 4 == 0 and data[end - 1] == PADDING:
            end -= 2 if data[end - 2] == PADDING else 1
        if (end - start) % 4 == 1:
            return i
        bits = count = 0
        for j in range(start, end):
            digit = BASE64_DIGITS[data[j]]
            if digit < 0:
                return i
            bits, count = bits << 6 | digit, count + 6
            if count >= 8:
                count -= 8
                decoded[at] = bits >> count & 0xFF
                at += 1
        ends[i + 1] = at
    return -1
