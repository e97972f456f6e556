"""Axes, sizes and indices as the array ops take them: while the graph is built, and while it is lowered."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.errors import InvalidArgumentError
from fuseflow.frontend.graph.building import convert_index, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value, partial_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.ir import Builder, Dim, Value, dims
from fuseflow.ir.known import MAX_KNOWN_SIZE

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

# The inputs of array ops that must be int32 or int64, by their names.
_INDEX_INPUTS = frozenset({
    "axis", "begin", "block_shape", "crops", "depth", "dim", "dims", "end", "indices", "k", "multiples", "num",
    "num_lower", "num_segments", "num_upper", "paddings", "partitions", "perm", "s0", "s1", "segment_ids",
    "seq_lengths", "shape", "shift", "size", "size_splits", "split_dim", "strides",
})  # fmt: skip


def array_op(
    op_type: str, inputs: Mapping[str, Any], /, name: str | None = None, default_name: str | None = None, **attrs: Any
) -> Any:
    """`make_op`, which also checks that axes, sizes and indices are integers."""
    with name_scope(name or default_name or op_type, values=inputs.values()) as scope:
        tensors = [
            convert_index(op_type, key, x) if key in _INDEX_INPUTS else convert_to_tensor(x, name=key)
            for key, x in inputs.items()
        ]
        return make_op(op_type, tensors, scope, **attrs)


def only_first(op: Operation, grad: Any) -> list[Any]:
    """The gradients of an op that is differentiable in its first input alone."""
    return [grad] + [None] * (len(op.inputs) - 1)


# While the graph is built


def axis_in(axis: int, rank: int) -> int:
    """`axis` counted from the front."""
    if not -rank <= axis < rank:
        raise ValueError(f"Axis {axis} is not in the range [{-rank}, {rank})")
    return axis % rank


def of_rank(rank: int | None) -> TensorShape:
    return TensorShape(None if rank is None else [None] * rank)


def with_size(shape: TensorShape, axis: int, size: int | None) -> TensorShape:
    sizes = shape.as_list()
    sizes[axis] = size
    return TensorShape(sizes)


def known_elements(x: Tensor, shape: TensorShape | None = None) -> np.ndarray | None:
    """Like `partial_value`, but a small tensor of which only the shape is known gives an array of None.

    The op that takes `x` may know more of that `shape` than `x` does.
    """
    value, shape = partial_value(x), x.shape if shape is None else shape
    if value is None and (count := shape.num_elements()) is not None and count <= MAX_KNOWN_SIZE:
        return np.full(shape.as_list(), None, object)
    return value


def known_list(x: Tensor) -> list[Any] | None:
    """The elements of `x`, flat, with None for each that is unknown."""
    value = known_elements(x)
    return None if value is None else value.ravel().tolist()


def known_int(x: Tensor) -> int | None:
    """The value of the scalar `x`, if it is known."""
    if x.shape.rank not in (None, 0):
        raise ValueError(f"'{x.name}' must be a scalar, but has shape {x.shape}")
    value = constant_value(x)
    return None if value is None else int(value.item())


def known_vector(x: Tensor) -> list[Any] | None:
    """`known_list` for an input that must be a vector. So a stack has one element for each part, whatever is known."""
    if x.shape.with_rank_at_most(1).rank is None and x.op.type == "Pack":
        return [None] * len(x.op.inputs)
    return known_list(x)


def known_sizes(x: Tensor) -> TensorShape:
    """The shape that the vector `x` holds, in which no size may be negative."""
    return TensorShape(known_vector(x))


def rearranged(function: Callable[..., Any]) -> Callable[[Operation], Any]:
    """The value rule of an op that moves its first input's elements: `function(op, elements, *other_inputs)`."""

    def rule(op: Operation) -> Any:
        if (elements := partial_value(op.inputs[0])) is None:
            return None
        others = [constant_value(x) for x in op.inputs[1:]]
        return None if any(x is None for x in others) else function(op, elements, *others)

    return rule


# While it is lowered


def require(b: Lowering, holds: bool, message: str, *details: Dim | Sequence[Dim]) -> None:
    if not holds:
        raise b.error(InvalidArgumentError, message, *details)


def single(b: Lowering, x: Value, what: str) -> Value:
    """`x`, which must be a scalar."""
    require(b, x.rank == 0, what + " must be a scalar, but has shape {}", x.shape)
    return x


def static_ints(b: Lowering, x: Value, what: str) -> list[int]:
    return b.static(x, what).ravel().tolist()


def static_axis(b: Lowering, axis: Value | int, rank: int) -> int:
    """`axis` counted from the front."""
    if isinstance(axis, Value):
        [axis] = static_ints(b, single(b, axis, "the axis"), "the axis")
    require(b, -rank <= axis < rank, "axis {} is not in the range [{}, {})", axis, -rank, rank)
    return axis % rank


def one_per_axis(b: Lowering, x: Value, rank: int, what: str) -> Value:
    """`x`, which must be a vector of `rank` elements."""
    return b.conform(x, [rank], what + " has shape {} where {} is needed")


def counted_size(b: Lowering, count: Value) -> Dim:
    """A count of elements as a size. It changes with the data, so no feed is compiled in for its sake."""
    return Builder.as_dims(b, count, 0)[0]


def smaller(b: Lowering, x: Dim, y: Dim) -> Dim:
    """The minimum, as a plain size wherever the feeds decide it."""
    return dims.minimum(x, y) if (holds := b.at_most(x, y)) is None else x if holds else y


def larger(b: Lowering, x: Dim, y: Dim) -> Dim:
    return dims.maximum(x, y) if (holds := b.at_most(y, x)) is None else x if holds else y


def leading(b: Lowering, x: Value, rank: int) -> Value:
    """`x` with axes of size 1 after its own, up to `rank`, so that it broadcasts along the leading axes."""
    return b.reshape(x, x.shape + (1,) * (rank - x.rank))


def is_negative(b: Lowering, x: Dim) -> Dim:
    """1 if `x` is negative, or else 0."""
    return dims.minimum(1, dims.maximum(0, -x)) if (holds := b.at_most(0, x)) is None else int(not holds)


def or_rest(b: Lowering, size: Dim, rest: Dim) -> Dim:
    """`size`, or `rest` if it is -1."""
    b.require_at_most(-1, size, "a size must be -1 or more, but is {}", size)
    return size + is_negative(b, size) * (rest + 1)


def known_on_import(x: Tensor, what: str) -> np.ndarray:
    """The value of a node's input that fuseflow supports only as a constant."""
    if (value := constant_value(x)) is None:
        raise NotImplementedError(f"{what} must be a constant")
    return value
