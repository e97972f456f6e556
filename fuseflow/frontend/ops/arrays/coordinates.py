"""Ops between flat positions, coordinates and dense tensors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fuseflow.exports import export
from fuseflow.frontend.graph.building import INDICES, convert_alike, make_op, make_uniform_op
from fuseflow.frontend.graph.registry import gradient, not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import known_sizes, require, single
from fuseflow.frontend.ops.maths.elementwise import sum_to_shape_of
from fuseflow.ir import Value
from fuseflow.ir.program import INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = ["sparse_to_dense", "unravel_index"]


@export("unravel_index")
def unravel_index(indices: Any, dims: Any, name: str | None = None) -> Tensor:
    """The coordinates of flat positions in a tensor of shape `dims`, with one row for each axis."""
    return make_uniform_op("UnravelIndex", INDICES, {"indices": indices, "dims": dims}, name)


@op(
    "UnravelIndex",
    signature="Tidx Tidx -> Tidx",
    shape=lambda op: op.inputs[1].shape.with_rank(1) + op.inputs[0].shape.with_rank_at_most(1),
)
def lower_unravel_index(b: Lowering, positions: Value, sizes: Value) -> Value:
    require(b, sizes.rank == 1, "dims must be a vector, but has shape {}", sizes.shape)
    b.check(sizes > 0, "dims must be positive")
    sizes, rest = b.cast(sizes, INT64), b.cast(positions, INT64)
    b.check((rest >= 0) & (rest < b.reduce("mul", sizes, [0])), "an index is out of range for these dims")
    spans = b.reverse(b.cumulative("mul", b.reverse(sizes, [0]), 0), [0])
    spans, sizes = (b.reshape(x, x.shape + (1,) * positions.rank) for x in (spans, sizes))
    return b.cast(rest % spans // (spans // sizes), positions.dtype)


not_differentiable("UnravelIndex")


@export("sparse_to_dense")
def sparse_to_dense(
    sparse_indices: Any,
    output_shape: Any,
    sparse_values: Any,
    default_value: Any = 0,
    validate_indices: bool = True,
    name: str | None = None,
) -> Tensor:
    """A tensor of `default_value`, with `sparse_values` at the coordinates in the rows of `sparse_indices`.

    With `validate_indices`, the rows must be in increasing order, without repeats.
    """
    op_type = "SparseToDense"
    with name_scope(name, op_type, [sparse_indices, output_shape, sparse_values, default_value]) as scope:
        places = convert_alike(op_type, INDICES, {"sparse_indices": sparse_indices, "output_shape": output_shape})
        values = convert_alike(op_type, None, {"sparse_values": sparse_values, "default_value": default_value})
        return make_op(
            op_type, [*places, *values], scope, validate_indices=validate_indices is None or bool(validate_indices)
        )


def _dense_shape(op: Operation) -> TensorShape:
    op.inputs[1].shape.assert_has_rank(1)
    return known_sizes(op.inputs[1])


@op(
    "SparseToDense",
    signature="Tindices Tindices T T -> dense=T; validate_indices=True",
    shape=_dense_shape,
    dtype=lambda op: op.inputs[2].dtype.base_dtype,
)
def lower_sparse_to_dense(
    b: Lowering, indices: Value, shape: Value, values: Value, default: Value, *, validate_indices: bool
) -> Value:
    require(b, indices.rank <= 2, "sparse_indices must be at most a matrix, but has shape {}", indices.shape)
    sizes, rows = b.as_shape(shape), b.reshape(indices, (*indices.shape, 1, 1)[:2])
    count = rows.shape[0]
    b.require_same(rows.shape[1], len(sizes), "indices of shape {} do not fit the shape {}", indices.shape, sizes)
    if values.rank:
        values = b.conform(values, [count], "sparse_values has shape {} where {} is needed")
    positions = b.zeros([count], INT64)
    for axis, size in enumerate(sizes):
        b.check_indices(coordinate := b.pick(rows, 1, axis), size)
        positions = positions * size + b.cast(coordinate, INT64)
    if validate_indices:
        previous = b.narrow(b.pad(positions, [1], [count + 1], -1), 0, 0, count)
        b.check(previous < positions, "sparse_indices are out of order or repeated")
    dense = b.full(sizes, single(b, default, "default_value"))
    return b.reshape(b.scatter("set", b.reshape(dense, [dense.size]), values, positions), sizes)


@gradient("SparseToDense")
def sparse_to_dense_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    indices, shape, values, _ = op.inputs
    placed = arrays.gather_nd(grad, arrays.reshape(indices, [-1, arrays.size(shape)]))
    return [None, None, sum_to_shape_of(placed, values), maths.reduce_sum(grad) - maths.reduce_sum(placed)]
