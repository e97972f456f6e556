"""Ops that choose elements by a condition. Where they drop the rest, the result's size depends on the data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import (
    ANY_NUMBERS,
    BOOLS,
    check_dtype,
    convert_alike,
    convert_index,
    make_op,
    make_uniform_op,
)
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.gradients import needs_gradient
from fuseflow.frontend.graph.registry import gradient, not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always, broadcast
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays import shapes
from fuseflow.frontend.ops.arrays.arguments import array_op, axis_in, counted_size, leading
from fuseflow.frontend.ops.maths.elementwise import sum_to_shape_of
from fuseflow.ir import Builder, Dim, Value, dims
from fuseflow.ir.program import INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = ["boolean_mask", "dynamic_partition", "dynamic_stitch", "select", "where", "where_v2"]

MAX_MASKED_PARTITIONS = 4  # for more, one sort is quicker than a pass for each


def _where(op_type: str, condition: Any, x: Any, y: Any, name: str | None) -> Tensor:
    if x is None and y is None:
        return make_uniform_op("Where", ANY_NUMBERS | BOOLS, {"condition": condition}, name)
    if x is None or y is None:
        raise ValueError("x and y must both be non-None or both be None.")
    with name_scope(name, op_type, [condition, x, y]) as scope:
        mask = check_dtype(op_type, "condition", convert_to_tensor(condition, None, "condition", dtypes.bool), BOOLS)
        return make_op(op_type, [mask, *convert_alike(op_type, None, {"t": x, "e": y})], scope)


@export("where")
@or_ragged("where")
def where(condition: Any, x: Any = None, y: Any = None, name: str | None = None) -> Tensor:
    """`x` where `condition` is true and `y` elsewhere; a vector picks rows. Alone, the coordinates where it is true."""
    return _where("Select", condition, x, y, name)


@export("where_v2")
def where_v2(condition: Any, x: Any = None, y: Any = None, name: str | None = None) -> Tensor:
    """Like `where`, but the three broadcast as in NumPy."""
    return _where("SelectV2", condition, x, y, name)


@export("select")
def select(condition: Any, t: Any, e: Any, name: str | None = None) -> Tensor:
    """`where`, as it was called before TensorFlow 1.0."""
    return where(condition, t, e, name)


def _second_dtype(op: Operation) -> dtypes.DType:
    return op.inputs[1].dtype.base_dtype


def _select_shape(op: Operation) -> TensorShape:
    condition, shape = op.inputs[0].shape, op.inputs[1].shape.merge_with(op.inputs[2].shape)
    if condition.rank == 1 and shape.rank is not None:
        shape.assert_is_compatible_with(condition + shape[1:])
        return shape  # as in TensorFlow, the condition tells nothing of the number of rows
    return shape if condition.rank in (None, 0, 1) else shape.merge_with(condition)


@op("Select", signature="bool T T -> T", shape=_select_shape, dtype=_second_dtype)
def lower_select(b: Lowering, condition: Value, x: Value, y: Value) -> Value:
    y = b.conform(y, x.shape, "the two choices must have one shape, but have {} and {}")
    if condition.rank:
        shape = x.shape[:1] if condition.rank == 1 else x.shape
        condition = leading(b, b.conform(condition, shape, "the condition has shape {} where {} is needed"), x.rank)
    return b.select(condition, x, y)


@op("SelectV2", signature="bool T T -> T", shape=broadcast, dtype=_second_dtype)
def lower_select_v2(b: Lowering, condition: Value, x: Value, y: Value) -> Value:
    return b.select(condition, x, y)


@gradient("Select")
def select_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    condition, zeros = op.inputs[0], arrays.zeros_like(grad)
    return [None, where(condition, grad, zeros), where(condition, zeros, grad)]


@gradient("SelectV2")
def select_v2_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    (condition, x, y), zero = op.inputs, arrays.zeros([], grad.dtype)
    return [
        None,
        sum_to_shape_of(where_v2(condition, grad, zero), x) if needs_gradient(x) else None,
        sum_to_shape_of(where_v2(condition, zero, grad), y) if needs_gradient(y) else None,
    ]


def true_positions(b: Lowering, mask: Value) -> Value:
    """The int64 positions at which the vector `mask` is true, in order."""
    count = counted_size(b, b.reduce("add", b.cast(mask, INT64), [0]))
    return b.emit("true_positions", [mask], INT64, [count])


@op(
    "Where",
    signature="T -> index=int64",
    shape=lambda op: TensorShape([None, op.inputs[0].shape.rank]),
    dtype=always(dtypes.int64),
)
def lower_where(b: Lowering, x: Value) -> Value:
    flat = b.reshape(x, [x.size])
    rest = true_positions(b, flat if x.dtype.kind == "b" else b.not_equal(flat, 0))
    if not x.rank:
        return b.zeros([rest.size, 0], INT64)
    if dims.proves_le(x.size, 2**32 - 1):
        rest = b.cast(rest, np.uint32)  # vectors of these can be divided
    coordinates = []
    for size in reversed(x.shape[1:]):
        coordinates.append(rest % size)
        rest = rest // size
    return b.stack([b.cast(each, INT64) for each in (rest, *reversed(coordinates))], 1)


not_differentiable("Where")


@export("boolean_mask")
def boolean_mask(tensor: Any, mask: Any, name: str | None = "boolean_mask", axis: int | None = None) -> Tensor:
    """The parts of `tensor` where `mask` is true. The mask's axes, which start at `axis`, become one."""
    with name_scope(name, "boolean_mask", [tensor, mask]):
        x, mask = convert_to_tensor(tensor, name="tensor"), convert_to_tensor(mask, name="mask")
        if not (count := mask.shape.rank):
            raise ValueError("mask cannot be scalar." if count == 0 else "The rank of the mask must be known.")
        first = 0 if axis is None else int(constant_value(axis))
        if x.shape.rank is not None:
            first = axis_in(first, x.shape.rank)
        x.shape[first : first + count].assert_is_compatible_with(mask.shape)
        if count > 1:
            sizes, last = shapes.shape(x), first + count
            merged = maths.reduce_prod(sizes[first:last], keepdims=True)
            x = shapes.reshape(x, arrays.concat([sizes[:first], merged, sizes[last:]], 0))
            mask = shapes.reshape(mask, [-1])
        return arrays.gather(x, shapes.squeeze(where(mask), 1), axis=first)


# Partitions


def trailing_shape(data: TensorShape, indices: TensorShape) -> TensorShape:
    """The rest of the shape of `data`, which starts with that of `indices`."""
    if indices.rank is None:
        return TensorShape(None)
    data.with_rank_at_least(indices.rank)[: indices.rank].assert_is_compatible_with(indices)
    return data[indices.rank :]


def aligned_with(b: Lowering, data: Value, indices: Value) -> Value:
    """`data`, whose shape must start with that of `indices`."""
    message = "the shape of the data, {}, must start with that of the indices, as {} does"
    return b.conform(data, indices.shape + data.shape[indices.rank :], message)


def size_past_largest(b: Lowering, indices: Sequence[Value]) -> Dim:
    """The least size that has room for all these indices."""
    size = b.sizes(0)
    for each in indices:
        size = b.maximum(size, b.cast(b.reduce("maximum", each, range(each.rank)), INT64) + 1)
    return counted_size(b, size)


@export("dynamic_partition")
@or_ragged("dynamic_partition")
def dynamic_partition(data: Any, partitions: Any, num_partitions: int, name: str | None = None) -> list[Tensor]:
    """For each number below `num_partitions`, the parts of `data` at which `partitions` has it."""
    if num_partitions < 1:
        raise ValueError(f"num_partitions must be at least 1, but is {num_partitions}")
    inputs = {"data": data, "partitions": partitions}
    return nest.flatten(array_op("DynamicPartition", inputs, name, num_partitions=int(num_partitions)))


@op(
    "DynamicPartition",
    signature="T int32 -> outputs=num_partitions*T; num_partitions:int",
    shape=lambda op: [None] + trailing_shape(op.inputs[0].shape, op.inputs[1].shape),
    dtype=lambda op: [op.inputs[0].dtype.base_dtype] * op.attrs["num_partitions"],
)
def lower_dynamic_partition(b: Lowering, data: Value, partitions: Value, *, num_partitions: int) -> list[Value]:
    rows = b.reshape(aligned_with(b, data, partitions), [partitions.size, *data.shape[partitions.rank :]])
    b.check_indices(partitions, num_partitions, "partition {} is not in [0, {})")
    flat = b.reshape(partitions, [partitions.size])
    if num_partitions <= MAX_MASKED_PARTITIONS:
        return [b.gather(rows, true_positions(b, b.equal(flat, i))) for i in range(num_partitions)]
    order, counts = b.argsort(flat), b.scatter("add", b.zeros([num_partitions], INT64), b.constant(1, INT64), flat)
    starts, sizes = (Builder.as_dims(b, x, 0) for x in (b.cumulative("add", counts, 0) - counts, counts))
    return [b.gather(rows, b.narrow(order, 0, start, size)) for start, size in zip(starts, sizes)]


def _positions_like(x: Tensor, first: Any = 0) -> Tensor:
    return shapes.reshape(arrays.range(first, first + shapes.size(x)), shapes.shape(x))


@gradient("DynamicPartition")
def dynamic_partition_gradient(op: Operation, *grads: Tensor) -> list[Tensor | None]:
    data, partitions = op.inputs
    sources = dynamic_partition(_positions_like(partitions), partitions, len(grads))
    return [shapes.reshape(dynamic_stitch(sources, grads), shapes.shape(data)), None]


@export("dynamic_stitch")
def dynamic_stitch(indices: Sequence[Any], data: Sequence[Any], name: str | None = None) -> Tensor:
    """One tensor with `data[m][i]` as its row `indices[m][i]`. Of rows with the same index, the last wins."""
    if len(indices) != len(data) or not data:
        raise ValueError(
            f"dynamic_stitch needs as many indices as data, and some, but has {len(indices)} and {len(data)}"
        )
    with name_scope(name, "DynamicStitch", [indices, data]) as scope:
        places = [convert_index("DynamicStitch", f"indices_{i}", x) for i, x in enumerate(indices)]
        parts = convert_alike("DynamicStitch", None, {f"data_{i}": x for i, x in enumerate(data)})
        return make_op("DynamicStitch", places + parts, scope, N=len(parts))


def _stitched(op: Operation) -> TensorShape:
    indices, data = op.inputs[: op.attrs["N"]], op.inputs[op.attrs["N"] :]
    rest = TensorShape(None)
    for places, part in zip(indices, data):
        rest = rest.merge_with(trailing_shape(part.shape, places.shape))
    values = [constant_value(places) for places in indices]
    return [None if any(x is None for x in values) else max(x.max(initial=-1) for x in values) + 1] + rest


@op(
    "DynamicStitch",
    signature="N*int32 N*T -> merged=T",
    older=["ParallelDynamicStitch"],
    shape=_stitched,
    dtype=lambda op: op.inputs[-1].dtype.base_dtype,
)
def lower_dynamic_stitch(b: Lowering, *inputs: Value, N: int) -> Value:
    indices, data = inputs[:N], inputs[N:]
    size, rest = size_past_largest(b, indices), data[0].shape[indices[0].rank :]
    result = b.zeros([size, *rest], data[0].dtype)
    for places, part in zip(indices, data):
        b.check_indices(places, size)
        result = b.scatter("set", result, b.conform(part, places.shape + rest), places)
    return result


@gradient("DynamicStitch")
def dynamic_stitch_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    indices = op.inputs[: op.attrs["N"]]
    return [*[None] * len(indices), *(arrays.gather(grad, places) for places in indices)]
