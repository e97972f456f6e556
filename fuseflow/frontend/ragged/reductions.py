"""Reductions of ragged tensors, along axes and over segments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.graph.building import convert_index, renamed_argument
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import with_dependencies
from fuseflow.frontend.ragged import rows
from fuseflow.frontend.ragged.gathering import aligned
from fuseflow.frontend.ragged.joining import known_axes
from fuseflow.frontend.ragged.tensor import RaggedTensor, as_dense_or_ragged, cut, is_ragged

Function = Callable[..., Any]


def over_segments(combine: Function, data: Any, segment_ids: Any, num_segments: Any) -> Any:
    """`combine` is the dense op. A row of the result is as long as the longest that goes into it."""
    data = as_dense_or_ragged(data)
    ids = as_dense_or_ragged(segment_ids) if is_ragged(segment_ids) else convert_index("Segment", "ids", segment_ids)
    if is_ragged(ids) or (is_ragged(data) and (ids.shape.rank or 0) > 1):
        if not is_ragged(data):
            raise ValueError("segment_ids.shape must be a prefix of data.shape, but only segment_ids is ragged")
        splits, (data, ids) = aligned(data, ids)
        count = with_dependencies([splits], convert_index("Segment", "num_segments", num_segments))
        return over_segments(combine, data, ids, count)
    if not is_ragged(data):
        return combine(data, ids, num_segments)
    data.shape[:1].assert_is_compatible_with(ids.shape)
    splits = rows.splits_from(maths.maximum(arrays.unsorted_segment_max(data.row_lengths(), ids, num_segments), 0))
    row, column = rows.places_from(data.row_splits)
    ids = arrays.gather(ids, row)
    inner_ids = arrays.where_v2(
        ids < 0, -arrays.ones_like(column), arrays.gather(splits, maths.maximum(ids, 0)) + column
    )
    return cut(over_segments(combine, data.values, inner_ids, splits[-1]), splits)


def segment_average(scale: Function, data: Any, segment_ids: Any, num_segments: Any) -> Any:
    data, add = as_dense_or_ragged(data), arrays.unsorted_segment_sum
    total, count = (over_segments(add, x, segment_ids, num_segments) for x in (data, arrays.ones_like(data)))
    if not is_ragged(total):
        return total / scale(count)
    return total.with_flat_values(total.flat_values / scale(count.flat_values))


def _along(dense: Function, combine: Function, x: Any, axis: int) -> Any:
    if not isinstance(x, RaggedTensor):
        return dense(x, axis)
    if axis > 1:
        return x.with_values(_along(dense, combine, x.values, axis - 1))
    row, column = rows.places_from(x.row_splits)
    ids, count = (row, x.nrows()) if axis else (column, rows.longest(x.row_lengths()))
    return over_segments(combine, x.values, ids, count)


def reduce(dense: Function, combine: Function, x: Any, axis: Any) -> Any:
    """`dense(x, axis)` is the reduction of a dense tensor, and `combine` that of segments."""
    x = as_dense_or_ragged(x)
    if axis is None:
        return dense(x.flat_values, None)
    for each in known_axes(axis, x.shape.rank):
        x = _along(dense, combine, x, each)
    return x


def _sum(x: Any, axis: Any) -> Any:
    return reduce(maths.reduce_sum, arrays.unsorted_segment_sum, x, axis)


def _mean(x: Any, axis: Any) -> Any:
    total, count = _sum(x, axis), _sum(arrays.ones_like(x), axis)
    return total.with_flat_values(total.flat_values / count.flat_values) if is_ragged(total) else total / count


def _any(x: Any, axis: Any) -> Any:
    flags = as_dense_or_ragged(x, dtypes.bool)
    return _sum(flags.with_flat_values(maths.cast(flags.flat_values, dtypes.int64)), axis) > 0


REDUCTIONS: dict[str, Function] = {
    "Sum": _sum,
    "Prod": lambda x, axis: reduce(maths.reduce_prod, arrays.unsorted_segment_prod, x, axis),
    "Max": lambda x, axis: reduce(maths.reduce_max, arrays.unsorted_segment_max, x, axis),
    "Min": lambda x, axis: reduce(maths.reduce_min, arrays.unsorted_segment_min, x, axis),
    "Mean": _mean,
    "Any": _any,
    "All": lambda x, axis: ~_any(maths.logical_not(x), axis),
}


def _axis(axis: Any, reduction_indices: Any, *keepdims: Any) -> Any:
    if any(keepdims):
        raise ValueError("keepdims=True is not supported for RaggedTensors.")
    return renamed_argument("axis", axis, "reduction_indices", reduction_indices)


def reduction(
    kind: str,
    input_tensor: Any,
    axis: Any = None,
    keepdims: Any = None,
    reduction_indices: Any = None,
    keep_dims: Any = None,
) -> Any:
    return REDUCTIONS[kind](input_tensor, _axis(axis, reduction_indices, keepdims, keep_dims))


def reduce_join(
    inputs: Any,
    axis: Any = None,
    keep_dims: Any = None,
    separator: str = "",
    reduction_indices: Any = None,
    keepdims: Any = None,
) -> Any:
    from fuseflow.frontend.ops.strings import pieces, text

    if (axis := _axis(axis, reduction_indices, keepdims, keep_dims)) is None:
        separator = ""  # as in TensorFlow 1.15
    return reduce(
        lambda x, axis: text.reduce_join(x, axis, separator=separator),
        lambda *operands: pieces.unsorted_segment_join(*operands, separator=separator),  # type: ignore[misc]
        inputs,
        axis,
    )
