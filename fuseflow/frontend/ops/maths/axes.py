"""The axes of reductions: their checks, and the ops with which gradients undo a reduction at any rank."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.frontend.graph.building import convert_index, make_op
from fuseflow.frontend.graph.registry import gradient, not_differentiable, on_export, op
from fuseflow.frontend.graph.shape_rules import dtype_attr, scalar
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.ops.maths.elementwise import shape_of
from fuseflow.ir import Value, dims


def convert_axes(op_type: str, x: Tensor, axis: Any) -> Tensor:
    """The axes of `x` to reduce; all of them for None."""
    if axis is not None:
        return convert_index(op_type, "reduction_indices", axis)
    if x.shape.rank is not None:
        return constant(np.arange(x.shape.rank, dtype=np.int32))
    return make_op("Range", {"start": 0, "limit": make_op("Rank", [x]), "delta": 1}, "range")


def _normalised(axes: np.ndarray, rank: int) -> list[int]:
    for axis in axes.flat:
        if not -rank <= axis < rank:
            raise ValueError(f"Invalid reduction dimension {axis} for input with {rank} dimensions.")
    return list(dict.fromkeys(axis % rank for axis in axes.ravel().tolist()))


def lowered_axes(b: Lowering, axes: Value, rank: int) -> list[int]:
    """The distinct axes that a value lists, in its order and none negative."""
    try:
        return _normalised(b.static(axes, "the axis"), rank)
    except ValueError as error:
        raise b.error(errors.InvalidArgumentError, str(error)) from None


def reduced_shape(op: Operation) -> TensorShape:
    """The shape rule of an op whose inputs are a tensor and the axes to reduce."""
    x, axes = op.inputs
    axes.shape.with_rank_at_most(1)
    sizes, keep = x.shape.sizes, op.attrs.get("keep_dims", False)
    if sizes is None:
        return TensorShape(None)
    if (value := constant_value(axes)) is not None:
        reduced = _normalised(value, len(sizes))
        return TensorShape([1 if i in reduced else size for i, size in enumerate(sizes) if keep or i not in reduced])
    if keep:
        return TensorShape([None] * len(sizes))
    return TensorShape([None] * (len(sizes) - 1) if axes.shape.rank == 0 and sizes else None)


def _shape_in_second_input(op: Operation) -> TensorShape:
    return constant_value_as_shape(op.inputs[1])


def unreduce(reduced: Tensor, reduction: Operation) -> Tensor:
    """A tensor in the shape of a reduction's output, repeated along the reduced axes to that of its input."""
    x, axes = reduction.inputs
    result = make_op("Unreduce", [reduced, shape_of(x), axes], keep_dims=reduction.attrs["keep_dims"])
    result.set_shape(x.shape)
    return result


@op("Unreduce", shape=_shape_in_second_input)
def lower_unreduce(b: Lowering, x: Value, shape: Value, axes: Value) -> Value:
    sizes = b.as_shape(shape)
    reduced = lowered_axes(b, axes, len(sizes))
    return b.broadcast(b.reshape(x, [1 if i in reduced else size for i, size in enumerate(sizes)]), sizes)


@gradient("Unreduce")
def unreduce_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [make_op("Sum", [grad, op.inputs[2]], keep_dims=op.attrs["keep_dims"]), None, None]


def reduced_count(reduction: Operation) -> Tensor:
    """How many elements a reduction combines into each result, in the dtype of its input."""
    x, axes = reduction.inputs
    return make_op("ReducedCount", [shape_of(x), axes], dtype=x.dtype.base_dtype)


@op("ReducedCount", shape=scalar, dtype=dtype_attr("dtype"))
def lower_reduced_count(b: Lowering, shape: Value, axes: Value, *, dtype: DType) -> Value:
    sizes = b.as_shape(shape)
    return b.sizes(dims.product(sizes[axis] for axis in lowered_axes(b, axes, len(sizes))), dtype.numpy)


not_differentiable("ReducedCount")


def to_rows(x: Tensor, axes: Tensor, distinct: bool = False) -> Tensor:
    """`x` as a matrix, with a row for each result of a reduction along `axes`. `distinct` refuses a repeated axis."""
    return make_op("ToRows", [x, axes], distinct=distinct)


def from_rows(rows: Tensor, x: Tensor, axes: Tensor) -> Tensor:
    """The inverse of `to_rows(x, axes)`."""
    result = make_op("FromRows", [rows, shape_of(x), axes])
    result.set_shape(x.shape)
    return result


def _others(axes: Sequence[int], rank: int) -> list[int]:
    return [axis for axis in range(rank) if axis not in axes]


@op("ToRows", shape=lambda op: TensorShape([None, None]))
def lower_to_rows(b: Lowering, x: Value, axes: Value, *, distinct: bool = False) -> Value:
    reduced = lowered_axes(b, axes, x.rank)
    if distinct and len(reduced) != axes.size:
        raise b.error(errors.InvalidArgumentError, f"the axes {b.static(axes, 'the axis').tolist()} are not distinct")
    kept = _others(reduced, x.rank)
    shape = [dims.product(x.shape[axis] for axis in group) for group in (kept, reduced)]
    return b.reshape(b.transpose(x, kept + reduced), shape)


@op("FromRows", shape=_shape_in_second_input)
def lower_from_rows(b: Lowering, rows: Value, shape: Value, axes: Value) -> Value:
    sizes = b.as_shape(shape)
    reduced = lowered_axes(b, axes, len(sizes))
    order = _others(reduced, len(sizes)) + reduced
    return b.transpose(b.reshape(rows, [sizes[axis] for axis in order]), [order.index(i) for i in range(len(order))])


@gradient("ToRows")
def to_rows_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [from_rows(grad, *op.inputs), None]


@gradient("FromRows")
def from_rows_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [to_rows(grad, op.inputs[2]), None, None]


# Export


def _is_reduced(axes: Tensor, rank: Tensor) -> Tensor:
    axes = arrays.reshape(maths.cast(axes, dtypes.int32), [-1, 1])
    return maths.reduce_any(maths.equal(arrays.range(rank), axes % maths.maximum(rank, 1)), 0)


def _reduced_axes_last(axes: Tensor, rank: Tensor) -> tuple[Tensor, Tensor]:
    reduced = arrays.unique(arrays.reshape(maths.cast(axes, dtypes.int32), [-1]) % maths.maximum(rank, 1))[0]
    return arrays.setdiff1d(arrays.range(rank), reduced)[0], reduced


@on_export("Unreduce")
def export_unreduce(op: Operation, x: Tensor, sizes: Tensor, axes: Tensor) -> Tensor:
    ones = arrays.ones_like(sizes)
    kept = arrays.where(_is_reduced(axes, arrays.size(sizes)), ones, sizes)
    return arrays.tile(arrays.reshape(x, kept), arrays.where(_is_reduced(axes, arrays.size(sizes)), sizes, ones))


@on_export("ReducedCount")
def export_reduced_count(op: Operation, sizes: Tensor, axes: Tensor) -> Tensor:
    factors = arrays.where(_is_reduced(axes, arrays.size(sizes)), sizes, arrays.ones_like(sizes))
    return maths.cast(maths.reduce_prod(factors, 0), op.attrs["dtype"])


@on_export("ToRows")
def export_to_rows(op: Operation, x: Tensor, axes: Tensor) -> Tensor:
    groups = _reduced_axes_last(axes, arrays.rank(x))
    sizes = [maths.reduce_prod(arrays.gather(arrays.shape(x), group), 0) for group in groups]
    return arrays.reshape(arrays.transpose(x, arrays.concat(groups, 0)), sizes)


@on_export("FromRows")
def export_from_rows(op: Operation, rows: Tensor, sizes: Tensor, axes: Tensor) -> Tensor:
    order = arrays.concat(_reduced_axes_last(axes, arrays.size(sizes)), 0)
    return arrays.transpose(arrays.reshape(rows, arrays.gather(sizes, order)), arrays.invert_permutation(order))
