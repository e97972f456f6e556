"""Numbers that are spelt as text. A float is the nearest one of its own type, so it is rounded only once.

White space may surround a number. A float may also be `inf`, `nan`, a hexadecimal integer, or only white space, which
is zero: in TensorFlow "1, ,3" is a row of three floats. An integer has no plus sign.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from fuseflow.native.loops import External, loop
from fuseflow.native.string_index import word_at
from fuseflow.native.strings import address, is_space, pack

ZERO, POINT, PLUS, MINUS, LETTER_A, LETTER_E, LETTER_X = b"0.+-aex"
LOWER_CASE = 0x20  # the bit that makes a letter so
INF, NAN = (int.from_bytes(word, "little") for word in (b"inf", b"nan"))
POWERS_OF_TEN = np.array([float(10**power) for power in range(64)])
MAX_EXACT_POWER, MAX_EXACT_INTEGER = 22, 2**53  # in float64
MARGIN = 2.0**-49  # more than the relative error of 17 digits times a power of ten, in float64
MAX_DIGITS = 800  # a number halfway between two float64s has at most 767

_strtod, _strtof = External("strtod", "i64 i64 -> f64"), External("strtof", "i64 i64 -> f32")


def _trimmed(data: Any, start: int, end: int) -> tuple[int, int]:
    while start < end and is_space(data[start]):
        start += 1
    while start < end and is_space(data[end - 1]):
        end -= 1
    return start, end


def _by_c(text: Any, is_single: bool) -> Any:
    return np.float64(_strtof(address(text, 0), 0)) if is_single else _strtod(address(text, 0), 0)


def _hexadecimal(data: Any, start: int, end: int, is_single: bool, text: Any) -> tuple[bool, float]:
    if end - start > MAX_DIGITS:
        return False, 0.0
    for i in range(end - start):
        text[i] = byte = data[start + i]
        if i > 1 and not (ZERO <= byte <= ZERO + 9 or LETTER_A <= byte | LOWER_CASE <= LETTER_A + 5):
            return False, 0.0
    text[end - start] = 0
    return True, _by_c(text, is_single)


def _rounded_by_c(data: Any, start: int, end: int, exponent: int, is_single: bool, text: Any) -> float:
    """Digits, perhaps with a point, times a power of ten. C is given no point, since its own depends on the locale."""
    count, has_point, has_more = 0, False, False
    for i in range(start, end):
        if data[i] == POINT:
            has_point = True
            continue
        exponent -= has_point
        if count == MAX_DIGITS:
            exponent += 1
            has_more |= data[i] != ZERO
        elif count or data[i] != ZERO:
            text[count] = data[i]
            count += 1
    text[count], text[count + 1], text[count + 2] = ZERO + has_more, LETTER_E, MINUS if exponent < 1 else PLUS
    power = min(abs(exponent - 1), 9999)
    for place in range(4):
        text[count + 6 - place] = ZERO + power % 10
        power //= 10
    text[count + 7] = 0
    return _by_c(text, is_single)


def _exponent(data: Any, at: int, end: int) -> tuple[bool, int]:
    """What follows the `e`."""
    sign = -1 if at < end and data[at] == MINUS else 1
    if at < end and (data[at] == MINUS or data[at] == PLUS):
        at += 1
    power = 0
    for i in range(at, end):
        if not ZERO <= data[i] <= ZERO + 9:
            return False, 0
        power = min(10 * power + data[i] - ZERO, 10**15)
    return at < end, sign * power


def _unsigned_float(data: Any, start: int, end: int, is_single: bool, text: Any) -> tuple[bool, float]:
    at, digits, scale, point = start, 0, 0, 0
    while at < end:
        digit = np.int64(data[at]) - ZERO
        if 0 <= digit <= 9:
            if digits < 10**17:
                digits, scale = 10 * digits + digit, scale - point  # type: ignore[assignment]
            else:
                scale += 1 - point
        elif data[at] == POINT and not point:
            point = 1
        else:
            break
        at += 1
    if at - start == point:
        word = np.int64(word_at(data, start, end)) | 0x202020 if end - start == 3 else 0
        return word in (INF, NAN), math.inf if word == INF else math.nan
    exponent = 0
    if at < end:
        if at == start + 1 < end - 1 and data[start] == ZERO and data[at] | LOWER_CASE == LETTER_X:
            return _hexadecimal(data, start, end, is_single, text)
        is_valid, exponent = _exponent(data, at + 1, end)
        if not is_valid or data[at] | LOWER_CASE != LETTER_E:
            return False, 0.0
    scale += exponent
    if abs(scale) < len(POWERS_OF_TEN):
        near = digits * POWERS_OF_TEN[scale] if scale > 0 else digits / POWERS_OF_TEN[-scale]
        if is_single:
            if np.float32(near * (1 - MARGIN)) == np.float32(near * (1 + MARGIN)):
                return True, near
        elif digits <= MAX_EXACT_INTEGER and abs(scale) <= MAX_EXACT_POWER:
            return True, near
    return True, _rounded_by_c(data, start, at, exponent, is_single, text)


@loop("u8[] i64[] i64[] bool *T[] *u8[] -> i64", T="f32 f64")
def _read_floats(data: Any, starts: Any, ends: Any, skips_empty: bool, numbers: Any, text: Any) -> int:
    for i in range(len(numbers)):
        if starts[i] == ends[i]:
            if skips_empty:
                continue
            return i
        start, end = _trimmed(data, starts[i], ends[i])
        if start == end:
            numbers[i] = 0
            continue
        is_negative = data[start] == MINUS
        if is_negative or data[start] == PLUS:
            start += 1
        is_valid, size = _unsigned_float(data, start, end, numbers.itemsize == 4, text)
        if not is_valid:
            return i
        numbers[i] = -size if is_negative else size
    return -1


@loop("u8[] i64[] i64[] bool *T[] -> i64", T="i32 i64")
def _read_integers(data: Any, starts: Any, ends: Any, skips_empty: bool, numbers: Any) -> int:
    for i in range(len(numbers)):
        if skips_empty and starts[i] == ends[i]:
            continue
        start, end = _trimmed(data, starts[i], ends[i])
        is_negative = start < end and data[start] == MINUS
        start += is_negative
        most = (np.uint64(1) << np.uint64(8 * numbers.itemsize - 1)) - np.uint64(not is_negative)
        size = np.uint64(0)
        for at in range(start, end):
            if not ZERO <= data[at] <= ZERO + 9 or size > np.uint64(2**63 // 10):
                return i
            size = np.uint64(10) * size + np.uint64(data[at] - ZERO)
        if start == end or size > most:
            return i
        numbers[i] = np.uint64(0) - size if is_negative else size
    return -1


def read_numbers(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, skips_empty: bool, numbers: np.ndarray) -> int:
    """Fills a vector of float32, float64, int32 or int64. Gives the position of the first bad text, or -1."""
    if numbers.dtype.kind == "f":
        return _read_floats(data, starts, ends, skips_empty, numbers, np.empty(MAX_DIGITS + 8, np.uint8))
    return _read_integers(data, starts, ends, skips_empty, numbers)


def parse_numbers(strings: np.ndarray, dtype: np.dtype) -> tuple[np.ndarray, int]:
    """The number that each string spells, and the flat position of the first that spells none, or -1."""
    (data, offsets), numbers = pack(strings), np.empty(strings.size, dtype)
    bad = read_numbers(data, offsets[:-1], offsets[1:], False, numbers)
    return numbers.reshape(strings.shape), bad


def parse_number(text: bytes, dtype: np.dtype) -> int | float:
    """One number of this type. It raises ValueError if the text is anything else."""
    number, bad = parse_numbers(np.array(text, object), dtype)
    if bad >= 0:
        raise ValueError(text)
    return number.item()
