"""The feature lists of serialized SequenceExamples, as arrays. Their contexts read as Examples do."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.formats.example_wire import SECOND, Keys, Values, steps_of
from fuseflow.formats.examples import padded_rows
from fuseflow.native.strings import pack, sparse_indices
from fuseflow.refusals import invalid


class FeatureLists:
    """Those of a batch, each asked for by its position among the `keys`. `names` stand for the examples in errors."""

    def __init__(self, serialized: np.ndarray, keys: Keys, names: Sequence[bytes] = ()) -> None:
        self._keys, self._names, (data, offsets) = keys, names, pack(serialized)
        self._starts, ends, bad = keys.locate(data, offsets, SECOND)
        if bad < 0:
            lengths, steps, bad = steps_of(data, self._starts.ravel(), ends.ravel())
        if bad >= 0:
            index = bad % serialized.size
            raise self._error(index, f"could not be parsed: {reprlib.repr(serialized.item(index))}")
        self._lengths, bounds = lengths.reshape(ends.shape), np.zeros(len(ends) + 1, np.int64)
        self._lengths.sum(1).cumsum(out=bounds[1:])
        self._values = Values(data, steps[0], steps[1], bounds, keys)
        if self._values.bad >= 0:
            key, problem = self._values.fault()
            index = self._example_of(key, self._values.bad - bounds[key])
            raise self._error(index, f"has a step in {keys.names[key]} that {problem}")

    def _example_of(self, key: int, step: Any) -> int:
        return int(self._lengths[key].cumsum().searchsorted(step, "right"))

    def _error(self, index: Any, problem: str) -> errors.InvalidArgumentError:
        label = self._names[index].decode(errors="replace") if index < len(self._names) else index
        return invalid(f"The SequenceExample {label} {problem}")

    def dense(self, key: int, shape: Sequence[int], may_lack: bool) -> tuple[np.ndarray, np.ndarray]:
        """A list whose steps all have `shape`, padded to the longest; and the numbers of steps."""
        name, size, lengths = self._keys.names[key], math.prod(shape), self._lengths[key]
        if not may_lack and (is_absent := self._starts[key] < 0).any():
            problem = f"lacks the feature list {name}, which is required but for allow_missing"
            raise self._error(is_absent.argmax(), problem)
        if (is_bad := (counts := np.maximum(self._values.counts_of(key), 0)) != size).any():
            problem = f"has a step of {counts[is_bad][0]} values in {name}, whose shape is {list(shape)}"
            raise self._error(self._example_of(key, is_bad.argmax()), problem)
        values, longest = self._values.of(key), int(lengths.max(initial=0))
        rows = padded_rows(values, lengths * size, longest * size, b"" if values.dtype == object else 0)
        return rows.reshape(len(lengths), longest, *shape), lengths

    def sparse(self, key: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The indices, values and shape of a list as a sparse [example, step, value]."""
        lengths, counts, values = self._lengths[key], self._values.counts_of(key), self._values.of(key)
        steps, places = sparse_indices(lengths, len(counts)), sparse_indices(counts, len(values))
        shape = np.array([len(lengths), lengths.max(initial=0), self._values.tallies[key][3]], np.int64)
        return np.concatenate([steps[places[:, 0]], places[:, 1:]], 1), values, shape
