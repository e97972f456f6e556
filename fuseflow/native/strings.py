"""Strings as loops see them: their bytes end to end, and the offset at which each starts and the last ends.

Between ops, a tensor of strings is an array of `bytes` objects, as it is fed and fetched.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow.native.loops import External, loop

memcpy = External("memcpy", "i64 i64 i64 -> i64")
_size_of = External("PyBytes_Size", "i64 -> i64")  # it raises TypeError for any other object
_bytes_of = External("PyBytes_AsString", "i64 -> i64")
_new_bytes = External("PyBytes_FromStringAndSize", "i64 i64 -> i64")
_type_of = External("PyObject_Type", "i64 -> i64")
_release = External("Py_DecRef", "i64")


def address(array: Any, index: int) -> Any:
    """For loops: that of a byte of an array."""
    return np.int64(array.ctypes.data) + index


def is_space(byte: int) -> bool:
    return byte == 32 or 9 <= byte <= 13


def is_at(data: Any, start: int, text: Any) -> bool:
    """For loops: whether `text` stands there. The caller knows that it would fit."""
    same = 0
    while same < len(text) and data[start + same] == text[same]:
        same += 1
    return same == len(text)


@loop("str[] i64 -> bool", gil=True)
def _all_of_type(objects: Any, wanted: int) -> bool:
    for each in objects:
        found = _type_of(each)
        _release(found)
        if found != wanted:
            return False
    return True


@loop("str[] *i64[]", gil=True)
def _measure(strings: Any, offsets: Any) -> None:
    offsets[0] = 0
    for i in range(len(strings)):
        size = _size_of(strings[i])
        if size < 0:
            return
        offsets[i + 1] = offsets[i] + size


@loop("str[] i64[] *u8[]", gil=True)
def _copy(strings: Any, offsets: Any, data: Any) -> None:
    for i in range(len(strings)):
        size = min(_size_of(strings[i]), offsets[i + 1] - offsets[i])  # another thread may have changed the array
        if size < 0:
            return
        memcpy(address(data, offsets[i]), _bytes_of(strings[i]), size)


@loop("u8[] i64[] i64[] *str[] -> bool", gil=True)
def _cut(data: Any, starts: Any, ends: Any, strings: Any) -> bool:
    for i in range(len(strings)):
        if not 0 <= starts[i] <= ends[i] <= len(data):
            return False
        made = _new_bytes(address(data, starts[i]), ends[i] - starts[i])
        if not made:
            return False
        _release(strings[i])
        strings[i] = made
    return True


def are_bytes(objects: np.ndarray) -> bool:
    return _all_of_type(objects.ravel(), id(bytes))


def offsets_of(strings: np.ndarray) -> np.ndarray:
    """Where each string would start if they lay end to end, and where the last would end."""
    _measure(strings.ravel(), offsets := np.empty(strings.size + 1, np.int64))
    return offsets


def pack(strings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bytes and offsets of an array of any shape. The bytes must not be written to."""
    if strings.size == 1:
        data = np.frombuffer(strings.item(), np.uint8)
        return data, np.array((0, len(data)), np.int64)
    offsets = offsets_of(flat := strings.ravel())
    _copy(flat, offsets, data := np.empty(offsets[-1], np.uint8))
    return data, offsets


def cut(data: np.ndarray | bytes, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """A vector of the strings `data[start:end]`."""
    if len(starts) != len(ends) or not _cut(data, starts, ends, strings := np.empty(len(starts), object)):
        raise IndexError("a string must lie within the bytes that it is cut from")
    return strings


def unpack(data: np.ndarray | bytes, offsets: np.ndarray) -> np.ndarray:
    return cut(data, offsets[:-1], offsets[1:])


@loop("i64[] *i64[,]")
def _count_off(lengths: Any, indices: Any) -> None:
    at = 0
    for row in range(len(lengths)):
        for column in range(lengths[row]):
            indices[at, 0], indices[at, 1] = row, column
            at += 1


def sparse_indices(lengths: np.ndarray, total: int) -> np.ndarray:
    """The row and column of each element of rows of these lengths, which add up to `total`. Below 0 counts as 0."""
    _count_off(lengths, indices := np.empty((total, 2), np.int64))
    return indices
