"""What fetching a ragged tensor gives, and how nested lists become one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.composites import CompositeValue
from fuseflow.frontend.ops.array_functions import splits_of


@export("ragged.RaggedTensorValue")
class RaggedTensorValue(CompositeValue):
    """Its row i is `values[row_splits[i]:row_splits[i + 1]]`. `values` is an array, or another of these."""

    _is_ragged = True

    def __init__(self, values: Any, row_splits: np.ndarray) -> None:
        if not (isinstance(row_splits, np.ndarray) and row_splits.dtype in ("int32", "int64") and row_splits.ndim == 1):
            raise TypeError("row_splits must be a 1D int32 or int64 numpy array")
        if not isinstance(values, np.ndarray | np.generic | RaggedTensorValue):
            raise TypeError("values must be a numpy array or a RaggedTensorValue")
        if isinstance(values, RaggedTensorValue) and values.row_splits.dtype != row_splits.dtype:
            raise ValueError("row_splits and values.row_splits must have the same dtype")
        self.values: Any = values
        self.row_splits: np.ndarray = row_splits

    @property
    def dtype(self) -> np.dtype:
        return self.values.dtype

    @property
    def _parts(self) -> list[np.ndarray]:
        flat, *inner = self.values._parts if isinstance(self.values, RaggedTensorValue) else [self.values]
        return [flat, self.row_splits, *inner]

    @property
    def flat_values(self) -> np.ndarray:
        return self._parts[0]

    @property
    def nested_row_splits(self) -> tuple[np.ndarray, ...]:
        return tuple(self._parts[1:])

    @property
    def ragged_rank(self) -> int:
        return len(self._parts) - 1

    @property
    def shape(self) -> tuple[int | None, ...]:
        return len(self.row_splits) - 1, None, *self.values.shape[1:]

    def to_list(self) -> list[Any]:
        items = self.values.to_list() if isinstance(self.values, RaggedTensorValue) else self.values.tolist()
        return [items[start:end] for start, end in zip(self.row_splits, self.row_splits[1:])]

    def __str__(self) -> str:
        return f"<tf.RaggedTensorValue {self.to_list()}>"

    def __repr__(self) -> str:
        return f"tf.RaggedTensorValue(values={self.values!r}, row_splits={self.row_splits!r})"

    def _as_constant(self) -> Any:
        from fuseflow.frontend.ragged.tensor import RaggedTensor

        return RaggedTensor.from_nested_row_splits(self.flat_values, self.nested_row_splits, validate=False)


def value_from(flat: Any, nested_splits: Sequence[np.ndarray]) -> Any:
    """With no splits, it is `flat` itself."""
    for splits in reversed(nested_splits):
        flat = RaggedTensorValue(flat, splits)
    return flat


def rows_of(value: Any, start: int, end: int) -> Any:
    if not isinstance(value, RaggedTensorValue):
        return value[start:end]
    splits = value.row_splits[start : end + 1]
    return RaggedTensorValue(rows_of(value.values, splits[0], splits[-1]), splits - splits[0])


def stacked(values: Sequence[Any], splits_dtype: np.dtype) -> RaggedTensorValue:
    """Arrays or ragged values, as the rows of one."""
    splits = splits_of([x.shape[0] for x in values]).astype(splits_dtype)
    if not isinstance(values[0], RaggedTensorValue):
        return RaggedTensorValue(np.concatenate(values), splits)
    inner = stacked([x.values for x in values], splits_dtype).values
    inner_splits = splits_of(np.concatenate([np.diff(x.row_splits) for x in values])).astype(splits_dtype)
    return RaggedTensorValue(RaggedTensorValue(inner, inner_splits), splits)


def _is_row(item: Any) -> bool:
    return isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim > 0)


def taken_apart(pylist: Any, ragged_rank: int | None, inner_shape: Any) -> tuple[Any, list[int], list[np.ndarray]]:
    """The scalars of nested lists, the shape of the flat values that they form, and the splits of each ragged axis."""
    if getattr(type(pylist), "_is_ragged", False):
        raise TypeError("pylist may not be a RaggedTensor or RaggedTensorValue.")
    items, lengths = [pylist], []  # those of all the lists at each depth
    while any(map(_is_row, items)):
        if not all(map(_is_row, items)):
            raise ValueError("all scalar values must have the same nesting depth")
        lengths.append(list(map(len, items)))
        items = [item for row in items for item in row]
    depth, inner_rank = len(lengths), 0 if inner_shape is None else len(inner_shape)
    if not depth:
        if ragged_rank or inner_rank:
            raise ValueError(f"Invalid pylist={pylist!r}: incompatible with the ragged_rank or the inner_shape")
        return pylist, [], []
    if ragged_rank is None:
        ragged_rank = max(0, depth - 1 - inner_rank)
    if ragged_rank == 0 and inner_shape is not None:  # then it is the shape of the whole
        if math.prod(inner_shape) != len(items):
            raise ValueError(f"Invalid pylist: its {len(items)} values do not form the inner_shape {inner_shape}")
        return items, list(inner_shape), []
    wanted = ragged_rank + 1 + inner_rank
    if ragged_rank < 0 or (items and wanted > depth) or (inner_shape is not None and depth > wanted):
        raise ValueError(f"Invalid pylist: its depth is {depth}, with ragged_rank={ragged_rank} and {inner_shape=}")
    lengths += [[]] * (wanted - depth)
    inner = lengths[ragged_rank + 1 :]
    sizes = [level[0] for level in inner] if inner_shape is None else list(inner_shape)
    if any(set(level) - {size} for level, size in zip(inner, sizes)):
        raise ValueError("inner values have inconsistent shape")
    return items, [sum(lengths[ragged_rank]), *sizes], list(map(splits_of, lengths[1 : ragged_rank + 1]))


@export("ragged.constant_value")
def constant_value(
    pylist: Any,
    dtype: Any = None,
    ragged_rank: int | None = None,
    inner_shape: Any = None,
    row_splits_dtype: Any = "int64",
) -> Any:
    """What `ragged.constant` of the same arguments evaluates to, but with NumPy's default types."""
    items, shape, nested_splits = taken_apart(pylist, ragged_rank, inner_shape)
    flat = np.array(items, dtype.as_numpy_dtype if isinstance(dtype, dtypes.DType) else dtype).reshape(shape)
    return value_from(flat, [splits.astype(dtypes.as_dtype(row_splits_dtype).numpy) for splits in nested_splits])
