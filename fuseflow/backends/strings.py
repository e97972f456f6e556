"""Strings as kernels see them: numbers, each of which stands for a place in an array of strings.

Kernels only move them, so an array is numbered without a look at its elements. Equal strings may differ in number.
"""

from __future__ import annotations

import bisect

import numpy as np

from fuseflow.ir.program import INT64, STRING

MAX_REPEATED = 2**20  # after so many copies, as in a long loop, each distinct string is kept only once
POOL = 2**48  # the number of the first string that is copied

_counting = np.arange(0)


def _numbers(start: int, count: int) -> np.ndarray:
    """`np.arange`, in no time. Nothing writes into a step's constants or feeds."""
    global _counting
    if len(counting := _counting) < start + count:
        counting = _counting = np.arange(start + count + count // 4, dtype=INT64)
    return counting[start : start + count]


class Strings:
    """The strings of a step's constants, or of one run, which follow those. Number 0 is the empty string."""

    def __init__(self, constants: Strings | None = None) -> None:
        self._arrays: list[np.ndarray] = constants._arrays.copy() if constants else [np.array([b""], STRING)]
        self._starts: list[int] = constants._starts.copy() if constants else [0, 1]
        self._pool, self._pooled = np.empty(0, STRING), 0
        self._distinct: dict[bytes, int] = {}

    def encode(self, array: np.ndarray) -> np.ndarray:
        """A constant or an argument, as a buffer holds it."""
        if array.dtype != STRING:
            return array
        self._arrays.append(array.reshape(-1))
        self._starts.append((start := self._starts[-1]) + array.size)
        return _numbers(start, array.size).reshape(array.shape)

    def encode_copy(self, array: np.ndarray) -> np.ndarray:
        """The same for the result of a host call, which its maker may go on to change."""
        if array.dtype != STRING:
            return array
        if (first := self._pooled) < MAX_REPEATED:
            self._add(array.reshape(-1))
            return np.arange(POOL + first, POOL + self._pooled).reshape(array.shape)
        items, distinct = array.ravel().tolist(), self._distinct
        new = [item for item in dict.fromkeys(items) if item not in distinct]
        self._add(np.fromiter(new, STRING))
        distinct.update(zip(new, range(POOL + first, POOL + self._pooled)))
        return np.fromiter(map(distinct.__getitem__, items), INT64).reshape(array.shape)

    def _add(self, strings: np.ndarray) -> None:
        first, end = self._pooled, self._pooled + len(strings)
        if end > len(self._pool):
            pool = np.empty(max(end, 2 * first, 16), STRING)
            pool[:first] = self._pool[:first]
            self._pool = pool
        self._pool[first:end] = strings
        self._pooled = end

    def _source(self, number: int) -> tuple[np.ndarray, int]:
        """The array that has a string, and the number of its first."""
        if POOL <= number < POOL + self._pooled:
            return self._pool[: self._pooled], POOL
        if not 0 <= number < self._starts[-1]:  # from a part of a buffer that nothing has written
            return self._arrays[0], number
        position = bisect.bisect(self._starts, number) - 1
        return self._arrays[position], self._starts[position]

    def decode(self, numbers: np.ndarray) -> np.ndarray:
        flat = numbers.reshape(-1)
        source, start = self._source(flat.item(0) if len(flat) else 0)
        if len(flat) == 1:
            return source[(at := flat.item() - start) : at + 1].reshape(numbers.shape).copy()
        if ((places := flat - start).view(np.uint64) < len(source)).all():
            return source.take(places).reshape(numbers.shape)
        strings, order = np.empty(len(flat), STRING), np.argsort(flat, kind="stable")
        rising, done = flat[order], 0
        while done < len(flat):
            source, start = self._source(rising.item(done))
            end = int(rising.searchsorted(start + len(source) - 1, "right"))
            strings[order[done:end]] = source.take(rising[done:end] - start)
            done = end
        return strings.reshape(numbers.shape)
