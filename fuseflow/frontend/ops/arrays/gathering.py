"""Ops that read or write at indices which come from data."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import ANY_NUMBERS, convert_alike, convert_index
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import gradient, not_differentiable, on_import, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays import shapes
from fuseflow.frontend.ops.arrays.arguments import (
    array_op,
    axis_in,
    known_int,
    known_sizes,
    of_rank,
    only_first,
    rearranged,
    require,
    static_axis,
    static_ints,
)
from fuseflow.ir import Shape, Value

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = [
    "batch_gather", "gather", "gather_nd", "invert_permutation", "scatter_nd", "tensor_scatter_add",
    "tensor_scatter_nd_add", "tensor_scatter_nd_sub", "tensor_scatter_nd_update", "tensor_scatter_sub",
    "tensor_scatter_update",
]  # fmt: skip


@export("gather")
@or_ragged("gather")
def gather(
    params: Any,
    indices: Any,
    validate_indices: Any = None,
    name: str | None = None,
    axis: Any = None,
    batch_dims: int | None = 0,
) -> Tensor:
    """The slices of `params` at `indices` along an axis. The first `batch_dims` axes of the two go together.

    Indices are always checked, whatever `validate_indices` says.
    """
    with name_scope(name, "GatherV2", [params, indices, axis]) as scope:
        params, indices = convert_to_tensor(params, name="params"), convert_index("GatherV2", "indices", indices)
        if (batch_dims := batch_dims or 0) < 0:
            batch_dims = axis_in(batch_dims, len(indices.shape))
        inputs = {"params": params, "indices": indices, "axis": batch_dims if axis is None else axis}
        return array_op("GatherV2", inputs, scope, batch_dims=batch_dims)


@export("batch_gather")
@or_ragged("batch_gather")
def batch_gather(params: Any, indices: Any, name: str | None = None) -> Tensor:
    """`gather`, with all axes of `indices` but the last as the batch."""
    with name_scope(name, "BatchGather", [params, indices]):
        indices = convert_index("GatherV2", "indices", indices)
        if indices.shape.rank is None:
            raise ValueError("batch_gather does not allow indices with unknown shape.")
        return gather(params, indices, batch_dims=indices.shape.rank - 1)


def _gathered(op: Operation) -> TensorShape:
    params, indices = op.inputs[0].shape.with_rank_at_least(1), op.inputs[1].shape
    axis, batch = known_int(op.inputs[2]), op.attrs["batch_dims"]
    if params.rank is None or indices.with_rank_at_least(batch).rank is None:
        return TensorShape(None)
    if axis is None:
        return of_rank(params.rank + len(indices) - 1 - batch)
    if (axis := axis_in(axis, params.rank)) < batch:
        raise ValueError(f"batch_dims = {batch} must be less than or equal to axis = {axis}")
    return params[:batch].merge_with(indices[:batch]) + params[batch:axis] + indices[batch:] + params[axis + 1 :]


def _gathered_value(op: Operation, x: np.ndarray, indices: np.ndarray, axis: np.ndarray) -> np.ndarray | None:
    if op.attrs["batch_dims"] or not np.all((indices >= 0) & (indices < x.shape[axis.item()])):
        return None
    return np.asarray(np.take(x, indices, axis.item()), x.dtype)


@op(
    "GatherV2",
    signature="Tparams Tindices Taxis -> Tparams; batch_dims=0",
    shape=_gathered,
    value=rearranged(_gathered_value),
)
def lower_gather(b: Lowering, x: Value, indices: Value, axis: Value, *, batch_dims: int) -> Value:
    along, message = static_axis(b, axis, x.rank), "index {} is not in [0, {})"
    require(b, batch_dims <= min(along, indices.rank), "batch_dims = {} is too many", batch_dims)
    size = x.shape[along]
    if not indices.rank and b.known(indices) is not None:
        [index] = b.as_dims(indices)
        b.require_at_most(0, index, message, index, size)
        b.require_at_most(index + 1, size, message, index, size)
        return b.pick(x, along, index)
    indices = b.conform(indices, x.shape[:batch_dims] + indices.shape[batch_dims:])
    b.check_indices(indices, size, message)
    batch = [b.iota(indices.shape, i, indices.dtype) for i in range(batch_dims)]
    found = b.gather(b.move_axis(x, along, batch_dims), *batch, indices)
    first, last = indices.rank, indices.rank + along - batch_dims
    return b.transpose(
        found, [*range(batch_dims), *range(first, last), *range(batch_dims, first), *range(last, found.rank)]
    )


@gradient("GatherV2")
def gather_gradient(op: Operation, grad: Tensor) -> list[Any]:
    params, indices, axis = op.inputs
    sizes, batch, along = shapes.shape(params), op.attrs["batch_dims"], known_int(axis)
    if along is not None and params.shape.rank is not None:
        along %= params.shape.rank
    if along == 0:
        count = shapes.expand_dims(shapes.size(indices), 0)
        rows = shapes.reshape(grad, arrays.concat([count, sizes[1:]], 0))
        return only_first(op, IndexedSlices(rows, shapes.reshape(indices, count), sizes))
    # Seen as [batches, outer, size, inner], this is a segment sum in which each batch has its own segments.
    at = maths.cast(axis, sizes.dtype) % shapes.rank(params) if along is None or along < 0 else along
    parts = sizes[:batch], sizes[batch:at], sizes[at + 1 :], shapes.shape(indices)[batch:]
    (batches, outer, inner, picks), size = map(maths.reduce_prod, parts), sizes[at]
    offsets = maths.cast(arrays.range(batches) * size, indices.dtype.base_dtype)
    ids = shapes.reshape(indices, [batches, picks]) + shapes.expand_dims(offsets, 1)
    terms = shapes.transpose(shapes.reshape(grad, [batches, outer, picks, inner]), [0, 2, 1, 3])
    sums = shapes.reshape(arrays.unsorted_segment_sum(terms, ids, batches * size), [batches, size, outer, inner])
    return only_first(op, shapes.reshape(shapes.transpose(sums, [0, 2, 1, 3]), sizes))


@export("invert_permutation", "math.invert_permutation")
def invert_permutation(x: Any, name: str | None = None) -> Tensor:
    """The vector `y` with `y[x[i]] = i`."""
    return array_op("InvertPermutation", {"perm": x}, name)


@op("InvertPermutation", signature="T -> y=T", shape=lambda op: op.inputs[0].shape.with_rank(1))
def lower_invert_permutation(b: Lowering, x: Value) -> Value:
    require(b, x.rank == 1, "a permutation must be a vector, but this has shape {}", x.shape)
    b.check_indices(x, x.size)
    inverse = b.scatter("set", b.full(x.shape, -1, x.dtype), b.iota(x.shape, 0, x.dtype), x)
    b.check(inverse >= 0, "an index is repeated in the permutation")
    return inverse


not_differentiable("InvertPermutation")


# Indices with several coordinates


def coordinates(b: Lowering, indices: Value, shape: Shape) -> list[Value]:
    """One tensor for each coordinate that the last axis of `indices` holds, checked against `shape`."""
    require(b, indices.rank >= 1, "the indices must be at least a vector")
    [depth] = static_ints(b, b.sizes(indices.shape[-1]), "the last size of the indices")
    require(b, depth <= len(shape), "indices of shape {} have too many coordinates for shape {}", indices.shape, shape)
    columns = [b.pick(indices, -1, axis) for axis in range(depth)]
    for axis, column in enumerate(columns):
        b.check_indices(column, shape[axis], f"index {{}} of axis {axis} is not in [0, {{}})")
    return columns


def _join_strings(x: np.ndarray, updates: np.ndarray, *columns: np.ndarray) -> list[np.ndarray]:
    joined = x.copy()
    np.add.at(joined, columns, updates)
    return [joined]


def _scatter(b: Lowering, combine: str, x: Value, updates: Value, *columns: Value) -> Value:
    if combine == "add" and x.dtype.kind == "O":  # compiled code can move strings, but only the host can make new ones
        return b.host(_join_strings, [x, updates, *columns], [(x.dtype, x.shape)])[0]
    return b.scatter(combine, x, updates, *columns)


def scatter_at(b: Lowering, combine: str, x: Value, indices: Value, updates: Value) -> Value:
    """`x` with `updates` set or combined in where `gather_nd(x, indices)` would read, all checked."""
    columns = coordinates(b, indices, x.shape)
    wanted = indices.shape[:-1] + x.shape[len(columns) :]
    updates = b.conform(updates, wanted, "the updates have shape {} where {} is needed")
    if columns:
        return _scatter(b, combine, x, updates, *columns)
    return b.pick(_scatter(b, combine, b.expand_dims(x, 0), updates, b.zeros(indices.shape[:-1], indices.dtype)), 0, 0)


@export("gather_nd")
@or_ragged("gather_nd")
def gather_nd(params: Any, indices: Any, name: str | None = None, batch_dims: Any = 0) -> Tensor:
    """The elements or slices of `params` whose leading coordinates the last axis of `indices` holds."""
    with name_scope(name, "GatherNd", [params, indices]) as scope:
        params, indices = convert_to_tensor(params, name="params"), convert_index("GatherNd", "indices", indices)
        if isinstance(batch_dims, Tensor) and (batch_dims := known_int(shapes.reshape(batch_dims, []))) is None:
            raise TypeError("The batch_dims of gather_nd must be known when the graph is built")
        if batch_dims:
            if not 0 < batch_dims < (indices.shape.rank or math.inf):
                raise ValueError(f"batch_dims = {batch_dims} must be less than the rank of the indices")
            sizes = shapes.shape(indices, out_type=indices.dtype.base_dtype)
            column = arrays.concat([sizes[:-1], [1]], 0)
            lines = (
                shapes.reshape(arrays.range(sizes[axis]), arrays.concat([[-1], arrays.ones_like(sizes[axis + 1 :])], 0))
                for axis in range(batch_dims)
            )
            indices = arrays.concat([*(shapes.broadcast_to(line, column) for line in lines), indices], -1)
        return array_op("GatherNd", {"params": params, "indices": indices}, scope)


def _slices_shape(whole: TensorShape, indices: TensorShape) -> TensorShape:
    if (depth := indices.with_rank_at_least(1)[-1].value) is None:
        return TensorShape(None)
    return indices[:-1] + whole.with_rank_at_least(depth)[depth:]


@op(
    "GatherNd",
    signature="Tparams Tindices -> Tparams; bad_indices_policy==''",
    shape=lambda op: _slices_shape(op.inputs[0].shape, op.inputs[1].shape),
)
def lower_gather_nd(b: Lowering, x: Value, indices: Value) -> Value:
    columns = coordinates(b, indices, x.shape)
    return b.gather(x, *columns) if columns else b.broadcast(x, indices.shape[:-1] + x.shape)


@gradient("GatherNd")
def gather_nd_gradient(op: Operation, grad: Tensor) -> list[Any]:
    params, indices = op.inputs
    sizes = shapes.shape(params, out_type=indices.dtype.base_dtype)
    if indices.shape.rank == 2 and indices.shape[1].value == 1:
        return [IndexedSlices(grad, shapes.squeeze(indices, 1), sizes), None]
    return [scatter_nd(indices, grad, sizes), None]


@export("scatter_nd")
def scatter_nd(indices: Any, updates: Any, shape: Any, name: str | None = None) -> Tensor:
    """Zeros of this shape, with `updates` added at `indices`. Strings that meet are joined."""
    return array_op("ScatterNd", {"indices": indices, "updates": updates, "shape": shape}, name)


def _scattered(whole: TensorShape, indices: Tensor, updates: Tensor) -> TensorShape:
    updates.shape.assert_is_compatible_with(_slices_shape(whole, indices.shape))
    return whole


@op(
    "ScatterNd",
    signature="Tindices T Tindices -> T; bad_indices_policy==''",
    shape=lambda op: _scattered(known_sizes(op.inputs[2]), *op.inputs[:2]),
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
)
def lower_scatter_nd(b: Lowering, indices: Value, updates: Value, shape: Value) -> Value:
    combine = "or" if updates.dtype.kind == "b" else "add"
    return scatter_at(b, combine, b.zeros(b.as_shape(shape), updates.dtype), indices, updates)


@gradient("ScatterNd")
def scatter_nd_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [None, gather_nd(grad, op.inputs[0]), None]


def _tensor_scatter(op_type: str, combine: str, negated: bool, doc: str) -> Any:
    def function(tensor: Any, indices: Any, updates: Any, name: str | None = None) -> Tensor:
        with name_scope(name, op_type, [tensor, indices, updates]) as scope:
            x, parts = convert_alike(
                op_type, None if combine == "set" else ANY_NUMBERS, {"tensor": tensor, "updates": updates}
            )
            return array_op(op_type, {"tensor": x, "indices": indices, "updates": parts}, scope)

    @op(
        op_type,
        signature="T Tindices T -> T; bad_indices_policy==''",
        shape=lambda op: _scattered(op.inputs[0].shape, *op.inputs[1:]),
    )
    def lower(b: Lowering, x: Value, indices: Value, updates: Value) -> Value:
        return scatter_at(b, combine, x, indices, -updates if negated else updates)

    @gradient(op_type)
    def differentiate(op: Operation, grad: Tensor) -> list[Tensor | None]:
        indices, picked = op.inputs[1], gather_nd(grad, op.inputs[1])
        kept = function(grad, indices, arrays.zeros_like(picked)) if combine == "set" else grad
        return [kept, None, -picked if negated else picked]

    function.__doc__ = doc
    return function


tensor_scatter_update = _tensor_scatter("TensorScatterUpdate", "set", False, "`tensor` with `updates` at `indices`.")
tensor_scatter_add = _tensor_scatter("TensorScatterAdd", "add", False, "`tensor` plus `updates` at `indices`.")
tensor_scatter_sub = _tensor_scatter("TensorScatterSub", "add", True, "`tensor` less `updates` at `indices`.")
tensor_scatter_nd_update = tensor_scatter_update
tensor_scatter_nd_add = tensor_scatter_add
tensor_scatter_nd_sub = tensor_scatter_sub


# GraphDefs


@on_import("Gather", signature="Tparams Tindices -> Tparams; validate_indices=True")
def import_old_gather(node: Node, params: Tensor, indices: Tensor) -> Operation:
    return node.as_op("GatherV2", [params, indices, 0])


@on_import("GatherV2")
def import_gather(node: Node, params: Tensor, indices: Tensor, axis: Tensor) -> Operation:
    batch = node.attrs["batch_dims"]
    return node.as_op(
        "GatherV2", [params, indices, axis], batch_dims=batch + len(indices.shape) if batch < 0 else batch
    )


export_names(
    __name__,
    "tensor_scatter_add tensor_scatter_nd_add tensor_scatter_nd_sub tensor_scatter_nd_update tensor_scatter_sub"
    " tensor_scatter_update",
    "",
)
