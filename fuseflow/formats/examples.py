"""The features of serialized Examples, as arrays with one row for each example."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.formats.example_wire import ABSENT, FIRST, Keys, Values
from fuseflow.native.strings import pack, sparse_indices
from fuseflow.refusals import invalid


def padded_rows(values: np.ndarray, lengths: np.ndarray, longest: int, padding: Any) -> np.ndarray:
    """Consecutive rows of these lengths, as a matrix."""
    if len(values) == len(lengths) * longest:
        return values.reshape(len(lengths), longest)
    rows = np.full((len(lengths), longest), padding, values.dtype)
    rows[np.arange(longest) < lengths[:, None]] = values
    return rows


class Batch:
    """A feature is asked for by its position among the `keys`. `names`, if any, stand for the examples in errors."""

    def __init__(self, serialized: np.ndarray, keys: Keys, names: Sequence[bytes] = ()) -> None:
        self._size, self._keys, self._names = serialized.size, keys, names
        if names and len(names) != self._size:
            raise invalid(f"there are {self._size} examples, but {len(names)} names")
        data, offsets = pack(serialized)
        starts, ends, bad = keys.locate(data, offsets, FIRST)
        if bad >= 0:
            raise invalid(f"Could not parse example input {self._label(bad)}: {reprlib.repr(serialized.item(bad))}")
        self._values = Values(data, starts.ravel(), ends.ravel(), np.arange(len(starts) + 1) * self._size, keys)
        if self._values.bad >= 0:
            key, problem = self._values.fault()
            raise self._error(key, self._values.bad % self._size, problem)

    def _label(self, index: int) -> str:
        return self._names[index].decode(errors="replace") if self._names else str(index)

    def _error(self, key: int, index: Any, problem: str) -> errors.InvalidArgumentError:
        return invalid(f"Feature: {self._keys.names[key]}, of example {self._label(index)}, {problem}")

    def fixed(self, key: int, shape: Sequence[int], default: np.ndarray) -> np.ndarray:
        """A feature that has `shape` in every example. With an empty `default`, none may lack it."""
        size, values, (_, _, least, most) = math.prod(shape), self._values.of(key), self._values.tallies[key]
        if default.size not in (0, size):
            name = self._keys.names[key]
            raise invalid(f"the default of {name} has shape {list(default.shape)}, but the feature {list(shape)}")
        if least == most == size or not self._size:
            return values.reshape(self._size, *shape)
        counts = self._values.counts_of(key)
        is_absent = counts == ABSENT
        if (is_bad := (counts != size) & ~(is_absent & (default.size > 0))).any():
            if is_absent[index := is_bad.argmax()]:
                raise self._error(key, index, "is required but could not be found")
            raise self._error(key, index, f"has {counts[index]} values, but its shape is {list(shape)}")
        rows = np.empty((self._size, size), values.dtype)
        rows[is_absent], rows[~is_absent] = default.ravel(), values.reshape(-1, size)
        return rows.reshape(self._size, *shape)

    def padded(self, key: int, shape: Sequence[int], padding: np.ndarray) -> np.ndarray:
        """A feature that is a sequence of elements of `shape`, padded to the longest."""
        if padding.size != 1:
            name = self._keys.names[key]
            raise invalid(f"the padding of {name} must be one value, but it has shape {list(padding.shape)}")
        size, counts, longest = math.prod(shape), self._values.counts_of(key), self._values.tallies[key][3]
        if size != 1 and (is_bad := (counts > 0) & (counts % size > 0 if size else True)).any():
            index = is_bad.argmax()
            raise self._error(key, index, f"has {counts[index]} values, but its elements have shape {list(shape)}")
        rows = padded_rows(self._values.of(key), counts, longest, padding.reshape(()))
        return rows.reshape(self._size, longest // (size or 1), *shape)

    def ragged(self, key: int) -> tuple[np.ndarray, np.ndarray]:
        """All the values of a feature, and where those of each example start and the last end."""
        splits = np.zeros(self._size + 1, np.int64)
        np.maximum(self._values.counts_of(key), 0).cumsum(out=splits[1:])
        return self._values.of(key), splits

    def sparse(self, key: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The indices, values and shape of a feature as a sparse matrix."""
        values, shape = self._values.of(key), np.array((self._size, self._values.tallies[key][3]), np.int64)
        return sparse_indices(self._values.counts_of(key), len(values)), values, shape
