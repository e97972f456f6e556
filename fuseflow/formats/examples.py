"""The features of serialized Examples, as arrays with one row for each example."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.formats import messages

LIST_OF_TYPE = {dtypes.float32: "float_list", dtypes.int64: "int64_list", dtypes.string: "bytes_list"}


class Batch:
    """`names`, if there are any, stand for the examples in errors."""

    def __init__(self, serialized: Sequence[bytes], names: Sequence[bytes] = ()) -> None:
        from google.protobuf.message import DecodeError

        if names and len(names) != len(serialized):
            raise _invalid(f"there are {len(serialized)} examples, but {len(names)} names")
        self._names, self._features = names, []
        for index, data in enumerate(serialized):
            try:
                self._features.append(messages.Example.FromString(data).features.feature)
            except DecodeError:
                raise _invalid(f"Could not parse example input {self._label(index)}: {reprlib.repr(data)}") from None

    def _label(self, index: int) -> str:
        return self._names[index].decode(errors="replace") if self._names else str(index)

    def _error(self, key: str, index: int, problem: str) -> errors.InvalidArgumentError:
        return _invalid(f"Feature: {key}, of example {self._label(index)}, {problem}")

    def _lists(self, key: str, dtype: DType) -> list[Any]:
        """Each example's values, or None where it lacks the feature."""
        wanted, lists = LIST_OF_TYPE[dtype], []
        for index, features in enumerate(self._features):
            feature = features.get(key)
            kind = None if feature is None else feature.WhichOneof("kind")
            if kind not in (None, wanted):
                raise self._error(key, index, f"is a {kind}. Data types don't match: {dtype.name} was asked for")
            lists.append(kind and getattr(feature, kind).value)
        return lists

    def _sequences(self, key: str, dtype: DType) -> list[list[Any]]:
        return [[] if values is None else values[:] for values in self._lists(key, dtype)]

    def fixed(self, key: str, dtype: DType, shape: Sequence[int], default: np.ndarray) -> np.ndarray:
        """A feature that has `shape` in every example. With an empty `default`, none may lack it."""
        size = math.prod(shape)
        if default.size not in (0, size):
            raise _invalid(f"the default of {key} has shape {list(default.shape)}, but the feature {list(shape)}")
        rows = self._lists(key, dtype)
        for index, values in enumerate(rows):
            if values is None and default.size == 0:
                raise self._error(key, index, "is required but could not be found")
            if values is not None and len(values) != size:
                raise self._error(key, index, f"has {len(values)} values, but its shape is {list(shape)}")
        result = np.empty((len(rows), size), dtype.numpy)
        for row, values in zip(result, rows):
            row[:] = default.ravel() if values is None else values[:] if dtype is dtypes.string else values
        return result.reshape(len(rows), *shape)

    def padded(self, key: str, dtype: DType, shape: Sequence[int], padding: np.ndarray) -> np.ndarray:
        """A feature that is a sequence of elements of `shape`, padded to the longest."""
        if padding.size != 1:
            raise _invalid(f"the padding of {key} must be one value, but it has shape {list(padding.shape)}")
        rows, size = self._sequences(key, dtype), math.prod(shape)
        for index, values in enumerate(rows):
            if len(values) % size if size else values:
                raise self._error(key, index, f"has {len(values)} values, but its elements have shape {list(shape)}")
        longest = max(map(len, rows), default=0)
        result = np.full((len(rows), longest), padding.reshape(()), dtype.numpy)
        for row, values in zip(result, rows):
            row[: len(values)] = values
        return result.reshape(len(rows), longest // (size or 1), *shape)

    def ragged(self, key: str, dtype: DType) -> tuple[np.ndarray, np.ndarray]:
        """All the values of a feature, and where those of each example start and the last end."""
        rows = self._sequences(key, dtype)
        splits = np.cumsum([0, *map(len, rows)], dtype=np.int64)
        return np.array([value for values in rows for value in values], dtype.numpy), splits

    def sparse(self, key: str, dtype: DType) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The indices, values and shape of a feature as a sparse matrix."""
        values, splits = self.ragged(key, dtype)
        lengths = np.diff(splits)
        rows = np.repeat(np.arange(len(lengths), dtype=np.int64), lengths)
        indices = np.stack([rows, np.arange(len(values)) - splits[rows]], 1)
        return indices, values, np.array([len(lengths), lengths.max(initial=0)], np.int64)


def _invalid(message: str) -> errors.InvalidArgumentError:
    return errors.InvalidArgumentError(None, None, message)
