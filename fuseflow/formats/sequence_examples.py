"""The feature lists of serialized SequenceExamples, as arrays. Their contexts read as Examples do."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.formats import messages
from fuseflow.formats.examples import LIST_OF_TYPE


class FeatureLists:
    """Those of a batch. `names`, if there are any, stand for the examples in errors."""

    def __init__(self, serialized: Sequence[bytes], names: Sequence[bytes] = ()) -> None:
        from google.protobuf.message import DecodeError

        self._names, self._lists = names, []
        for index, data in enumerate(serialized):
            try:
                self._lists.append(messages.SequenceExample.FromString(data).feature_lists.feature_list)
            except DecodeError:
                raise self._error(index, f"could not be parsed: {reprlib.repr(data)}") from None

    def _error(self, index: int, problem: str) -> errors.InvalidArgumentError:
        label = self._names[index].decode(errors="replace") if index < len(self._names) else index
        return errors.InvalidArgumentError(None, None, f"The SequenceExample {label} {problem}")

    def _steps(self, key: str, dtype: DType) -> list[list[Any]]:
        """For each example, the values of each step."""
        wanted, examples = LIST_OF_TYPE[dtype], []
        for index, lists in enumerate(self._lists):
            steps = lists[key].feature if key in lists else []
            if others := {step.WhichOneof("kind") for step in steps} - {None, wanted}:
                raise self._error(
                    index, f"has a {min(others)} in {key}. Data types don't match: {dtype.name} is wanted"
                )
            examples.append([getattr(step, wanted).value[:] for step in steps])
        return examples

    def dense(self, key: str, dtype: DType, shape: Sequence[int], may_lack: bool) -> tuple[np.ndarray, np.ndarray]:
        """A list whose steps all have `shape`, padded to the longest; and the numbers of steps."""
        examples, size = self._steps(key, dtype), math.prod(shape)
        lengths = np.array([len(steps) for steps in examples], np.int64)
        for index, steps in enumerate(examples):
            if not may_lack and key not in self._lists[index]:
                raise self._error(index, f"lacks the feature list {key}, which is required but for allow_missing")
            if others := set(map(len, steps)) - {size}:
                raise self._error(index, f"has a step of {min(others)} values in {key}, whose shape is {list(shape)}")
        longest = int(lengths.max(initial=0))
        result = np.full((len(examples), longest, size), b"" if dtype is dtypes.string else 0, dtype.numpy)
        for row, steps in zip(result, examples):
            if steps:
                row[: len(steps)] = np.array(steps, dtype.numpy)
        return result.reshape(len(examples), longest, *shape), lengths

    def sparse(self, key: str, dtype: DType) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The indices, values and shape of a list as a sparse [example, step, value]."""
        examples = self._steps(key, dtype)
        steps = [step for each in examples for step in each]
        lengths, counts = (np.array([*map(len, lists)], np.int64) for lists in (examples, steps))
        places = np.repeat(_positions(lengths), counts, 0)
        indices = np.concatenate([places, _positions(counts)[:, 1:]], 1)
        shape = np.array([len(examples), lengths.max(initial=0), counts.max(initial=0)], np.int64)
        return indices, np.array([value for step in steps for value in step], dtype.numpy), shape


def _positions(lengths: np.ndarray) -> Any:
    """The row and column of each element of rows of these lengths."""
    rows = np.repeat(np.arange(len(lengths), dtype=np.int64), lengths)
    return np.stack([rows, np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows]], 1)
