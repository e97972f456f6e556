"""Ragged constants, placeholders and ranges."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import check_dtype, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import basic, maths
from fuseflow.frontend.ops.array_functions import host_op, splits_of
from fuseflow.frontend.ragged.tensor import RaggedTensor, assembled, cut
from fuseflow.frontend.ragged.value import taken_apart
from fuseflow.native.loops import loop

_WIDENING = [dtypes.int32, dtypes.int64, dtypes.float32, dtypes.float64]
MAX_RANGE = 2**40  # no memory holds more elements, and below this their count cannot overflow


@export("ragged.constant")
def constant(
    pylist: Any,
    dtype: Any = None,
    ragged_rank: int | None = None,
    inner_shape: Any = None,
    name: str | None = None,
    row_splits_dtype: Any = dtypes.int64,
) -> Any:
    """Nested lists as a tensor. By default, every axis is ragged but the first and those of `inner_shape`."""
    with name_scope(name, "RaggedConstant"):
        items, shape, nested_splits = taken_apart(pylist, ragged_rank, inner_shape)
        if shape:
            items = [item[()] if isinstance(item, np.ndarray) else item for item in items]
        flat = basic.constant(items, dtype, shape, "values")
        return assembled(flat, [basic.constant(splits, row_splits_dtype) for splits in nested_splits])


@export("ragged.placeholder")
def placeholder(dtype: Any, ragged_rank: int, value_shape: Any = None, name: str | None = None) -> Any:
    """One that each run must feed with a RaggedTensorValue. `value_shape` is that of one of its flat values."""
    if not ragged_rank:
        return basic.placeholder(dtype, value_shape, name)
    with name_scope(name, "RaggedPlaceholder"):
        result: Any = basic.placeholder(dtype, TensorShape([None]).concatenate(value_shape), "flat_values")
        for i in reversed(range(ragged_rank)):
            result = cut(result, basic.placeholder(dtypes.int64, [None], f"row_splits_{i}"))
        return result


@export("ragged.range")
def ragged_range(
    starts: Any,
    limits: Any = None,
    deltas: Any = 1,
    dtype: Any = None,
    name: str | None = None,
    row_splits_dtype: Any = dtypes.int64,
) -> RaggedTensor:
    """A row for each range. The arguments are vectors of one length, or scalars."""
    given = {
        "starts": 0 if limits is None else starts,
        "limits": starts if limits is None else limits,
        "deltas": deltas,
    }
    with name_scope(name, "RaggedRange", given.values()) as scope:
        bounds = [check_dtype("RaggedRange", k, convert_to_tensor(x, dtype, k), _WIDENING) for k, x in given.items()]
        widest = max((x.dtype.base_dtype for x in bounds), key=_WIDENING.index)
        inputs = [maths.cast(x, widest) for x in bounds]
        splits, values = make_op("RaggedRange", inputs, scope, Tsplits=as_dtype(row_splits_dtype))
        return cut(values, splits)


def _range_shapes(op: Operation) -> list[TensorShape]:
    ranks = [x.shape.with_rank_at_most(1).rank for x in op.inputs]
    count = TensorShape([None if any(rank != 0 for rank in ranks) else 1])
    for x in op.inputs:
        count = count.merge_with(x.shape) if x.shape.rank else count
    return [TensorShape([count[0] + 1]), TensorShape([None])]


@loop("T[] T[] i64[] *T[]", T="i32 i64 f32 f64")
def _fill_ranges(starts: Any, deltas: Any, splits: Any, out: Any) -> None:
    """As TensorFlow does, it adds the delta again and again, and so rounds at each step."""
    for row in range(len(starts)):
        value, delta = starts[row], deltas[row]
        for i in range(splits[row], splits[row + 1]):
            out[i] = value
            value += delta


@host_op(
    "RaggedRange",
    signature="T T T -> rt_nested_splits=Tsplits rt_dense_values=T; Tsplits:type='int64'",
    shape=_range_shapes,
    dtype=lambda op: [op.attrs["Tsplits"], op.inputs[0].dtype.base_dtype],
)
def _ranges(*bounds: np.ndarray, Tsplits: DType) -> list[np.ndarray]:
    if any(x.ndim > 1 for x in bounds) or len({len(x) for x in bounds if x.ndim}) > 1:
        raise ValueError("starts, limits, and deltas must have the same shape, or be scalars")
    starts, limits, deltas = np.broadcast_arrays(*map(np.atleast_1d, bounds))
    if not deltas.all():
        raise ValueError("Requires delta != 0")
    is_float = starts.dtype.kind == "f"
    counts = np.ceil((limits - starts) / deltas) if is_float else -((starts.astype(np.int64) - limits) // deltas)
    counts = np.maximum(counts, 0)
    if not counts.sum(dtype=np.float64) <= min(MAX_RANGE, Tsplits.max):
        raise ValueError(f"the ranges would have {counts.sum(dtype=np.float64):.3g} elements")
    splits = splits_of(counts.astype(np.int64))
    _fill_ranges(starts, deltas, splits, values := np.empty(splits[-1], starts.dtype))
    return [splits, values]


not_differentiable("RaggedRange")
