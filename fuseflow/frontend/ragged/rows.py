"""The ways to say how a vector is cut into rows, and how to get one from another. All vectors are of one dtype."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import INDICES
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.sparse.layout import checked


def as_partition(value: Any, name: str, dtype: DType | None = None) -> Tensor:
    """Row splits, lengths or ids as a vector: of int64, unless they are int32 tensors or arrays."""
    is_narrow = getattr(value, "dtype", None) == "int32"
    tensor = convert_to_tensor(value, name=name, preferred_dtype=dtypes.int32 if is_narrow else dtypes.int64)
    if tensor.dtype.base_dtype not in INDICES:
        raise ValueError(f"{name} must have dtype int32 or int64, not {tensor.dtype.name}")
    tensor.shape.assert_has_rank(1)
    return tensor if dtype is None else maths.cast(tensor, dtype)


def size_of(x: Tensor, dtype: DType, axis: int = 0) -> Tensor:
    """That of one axis, as a constant if it is known."""
    size = x.shape[axis].value
    return arrays.shape(x, out_type=dtype)[axis] if size is None else convert_to_tensor(size, dtype)


def prepend(first: Any, vector: Tensor) -> Tensor:
    return arrays.concat([arrays.reshape(convert_to_tensor(first, vector.dtype.base_dtype), [1]), vector], 0)


def splits_from(lengths: Tensor) -> Tensor:
    return prepend(0, maths.cumsum(lengths))


def lengths_from(splits: Tensor) -> Tensor:
    return splits[1:] - splits[:-1]


def longest(lengths: Tensor) -> Tensor:
    return maths.maximum(maths.reduce_max(lengths), 0)


def rows_from(splits: Tensor) -> Tensor:
    """The row of each element: how many rows end at or before it."""
    ends = splits[1:]
    return maths.cumsum(arrays.unsorted_segment_sum(arrays.ones_like(ends), ends, splits[-1] + 1))[:-1]


def places_from(splits: Tensor) -> tuple[Tensor, Tensor]:
    """The row of each element, and its place in that."""
    rows = rows_from(splits)
    return rows, arrays.range(size_of(rows, splits.dtype.base_dtype)) - arrays.gather(splits, rows)


def same_splits(a: Tensor, b: Tensor) -> Tensor:
    """`a`, once the run has found it equal to `b`."""
    if a is b:
        return a
    b, message = maths.cast(b, a.dtype.base_dtype), "Inputs must have identical ragged splits"
    if not a.shape.is_compatible_with(b.shape):
        raise ValueError(f"{message}, but theirs have the shapes {a.shape} and {b.shape}")
    b = checked(b, maths.equal(arrays.size(a), arrays.size(b)), message, a, b)
    return checked(a, maths.equal(a, b), message, a, b)


def _out_type(x: Tensor, out_type: Any) -> DType:
    return x.dtype.base_dtype if out_type is None else as_dtype(out_type)


@export("ragged.row_splits_to_segment_ids")
def row_splits_to_segment_ids(splits: Any, name: str | None = None, out_type: Any = None) -> Tensor:
    """The row of each element, where row i goes from `splits[i]` to `splits[i + 1]`."""
    with name_scope(name, "RaggedSplitsToSegmentIds", [splits]):
        splits = as_partition(splits, "splits")
        if splits.shape[0].value == 0:
            raise ValueError("Invalid row_splits: []")
        return maths.cast(rows_from(splits - splits[0]), _out_type(splits, out_type))


@export("ragged.segment_ids_to_row_splits")
def segment_ids_to_row_splits(
    segment_ids: Any, num_segments: Any = None, out_type: Any = None, name: str | None = None
) -> Tensor:
    """The inverse of `row_splits_to_segment_ids`. By default the last row is that of the largest id."""
    with name_scope(name, "SegmentIdsToRaggedSplits", [segment_ids, num_segments]):
        ids = as_partition(segment_ids, "segment_ids")
        ids = maths.cast(ids, _out_type(ids, out_type))
        count = longest(ids + 1) if num_segments is None else maths.cast(num_segments, ids.dtype)
        count.shape.assert_has_rank(0)
        splits = splits_from(
            arrays.unsorted_segment_sum(arrays.ones_like(ids), arrays.where_v2(ids < count, ids, -1), count)
        )
        if (known := constant_value(count)) is not None:
            splits.set_shape([known + 1])
        return splits
