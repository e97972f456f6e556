"""Ops that extend a tensor at its edges, or turn it round along some axes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_alike, renamed_argument
from fuseflow.frontend.graph.gradients import needs_gradient
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays import shapes
from fuseflow.frontend.ops.arrays.arguments import (
    array_op,
    axis_in,
    known_list,
    of_rank,
    only_first,
    rearranged,
    require,
    single,
    static_axis,
    static_ints,
)
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = ["pad", "reverse", "reverse_sequence", "reverse_v2", "roll"]

_SKIPPED_AT_EDGE = {"REFLECT": 1, "SYMMETRIC": 0}


@export("pad")
def pad(
    tensor: Any, paddings: Any, mode: str = "CONSTANT", name: str | None = None, constant_values: Any = 0
) -> Tensor:
    """`tensor` with `paddings[i]` more elements before and after each axis i: a constant, or its mirror image."""
    if (mode := mode.upper()) in _SKIPPED_AT_EDGE:
        return array_op("MirrorPad", {"input": tensor, "paddings": paddings}, name, mode=mode)
    if mode != "CONSTANT":
        raise ValueError(f"Unknown padding mode: {mode}")
    if isinstance(constant_values, int | float) and constant_values == 0:
        return array_op("Pad", {"input": tensor, "paddings": paddings}, name)
    with name_scope(name, "PadV2", [tensor, paddings, constant_values]) as scope:
        x, fill = convert_alike("PadV2", None, {"input": tensor, "constant_values": constant_values})
        return array_op("PadV2", {"input": x, "paddings": paddings, "constant_values": fill}, scope)


def known_margins(paddings: Tensor, rank: int | None) -> list[int | None] | None:
    """For each axis, the sum of the padding on its two sides."""
    paddings.shape.assert_is_compatible_with([rank, 2])
    if (flat := known_list(paddings)) is None:
        return None if rank is None else [None] * rank
    if any(amount is not None and amount < 0 for amount in flat):
        raise ValueError(f"Paddings must be non-negative, but are {flat}")
    return [None if None in pair else sum(pair) for pair in zip(flat[::2], flat[1::2])]


def margins(b: Lowering, paddings: Value, rank: int) -> list[tuple[Dim, Dim]]:
    """The padding before and after each axis."""
    flat = b.as_shape(b.conform(paddings, [rank, 2], "the paddings have shape {} where {} is needed"))
    return list(zip(flat[::2], flat[1::2]))


def _resized(sign: int) -> Callable[[Operation], TensorShape]:
    def rule(op: Operation) -> TensorShape:
        shape = op.inputs[0].shape
        if (amounts := known_margins(op.inputs[1], shape.rank)) is None:
            return of_rank(shape.rank)
        pairs = zip(shape.with_rank(len(amounts)).as_list(), amounts)
        return TensorShape([None if size is None or more is None else size + sign * more for size, more in pairs])

    return rule


@op("Pad", signature="T Tpaddings -> T", shape=_resized(1))
@op("PadV2", signature="T Tpaddings T -> T", shape=_resized(1))
def lower_pad(b: Lowering, x: Value, paddings: Value, fill: Value | None = None) -> Value:
    sides = margins(b, paddings, x.rank)
    shape = [before + size + after for size, (before, after) in zip(x.shape, sides)]
    fill = None if fill is None else single(b, fill, "constant_values")
    return b.pad(x, [before for before, _ in sides], shape, fill)


@gradient("Pad", "PadV2")
def pad_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    x, paddings, *fill = op.inputs
    sizes = shapes.shape(x, out_type=paddings.dtype.base_dtype)
    grads = only_first(op, arrays.slice(grad, paddings[:, 0], sizes))
    if fill and needs_gradient(fill[0]):
        grads[2] = maths.reduce_sum(grad * pad(arrays.zeros_like(x), paddings, constant_values=1))
    return grads


def _mirrored_parts(b: Lowering, size: Dim, sides: tuple[Dim, Dim], mode: str) -> Iterator[tuple[Dim, Dim]]:
    """The start and length of the two stretches of an axis that its margins mirror."""
    skipped = _SKIPPED_AT_EDGE[mode]
    for amount, start in zip(sides, (skipped, size - skipped - sides[1])):
        if amount != 0:
            b.require_at_most(amount, size - skipped, f"cannot pad a size of {{}} by {{}} in {mode} mode", size, sides)
        yield 0 if amount == 0 else start, amount


@op("MirrorPad", signature="T Tpaddings -> T; mode:str", shape=_resized(1))
def lower_mirror_pad(b: Lowering, x: Value, paddings: Value, *, mode: str) -> Value:
    for axis, sides in enumerate(margins(b, paddings, x.rank)):
        parts = _mirrored_parts(b, x.shape[axis], sides, mode)
        before, after = (b.reverse(b.narrow(x, axis, start, length), [axis]) for start, length in parts)
        x = b.concat([before, x, after], axis)
    return x


@op("MirrorPadGrad", signature="T Tpaddings -> T; mode:str", shape=_resized(-1))
def lower_mirror_pad_grad(b: Lowering, x: Value, paddings: Value, *, mode: str) -> Value:
    for axis, sides in enumerate(margins(b, paddings, x.rank)):
        size = x.shape[axis] - sum(sides)
        b.require_at_most(0, size, "cannot take paddings {} from shape {}", sides, x.shape)
        inner = b.narrow(x, axis, sides[0], size)
        for source, (start, length) in zip((0, sides[0] + size), _mirrored_parts(b, size, sides, mode)):
            if length != 0:
                margin = b.reverse(b.narrow(x, axis, source, length), [axis])
                inner = inner + b.pad(margin, [start if i == axis else 0 for i in range(x.rank)], inner.shape)
        x = inner
    return x


@gradient("MirrorPad", "MirrorPadGrad")
def mirror_pad_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    adjoint = "MirrorPadGrad" if op.type == "MirrorPad" else "MirrorPad"
    return [array_op(adjoint, {"input": grad, "paddings": op.inputs[1]}, mode=op.attrs["mode"]), None]


@export("reverse", "reverse_v2")
def reverse(tensor: Any, axis: Any, name: str | None = None) -> Tensor:
    """`tensor` backwards along these axes. Before TensorFlow 1.0 they were given as one bool for each."""
    if isinstance(axis, list | tuple) and axis and all(isinstance(flag, bool) for flag in axis):
        axis = [i for i, flag in enumerate(axis) if flag]
    return array_op("ReverseV2", {"tensor": tensor, "axis": axis}, name)


reverse_v2 = reverse


def _reversed(op: Operation) -> TensorShape:
    shape = op.inputs[0].shape
    op.inputs[1].shape.assert_has_rank(1)
    if shape.rank is not None:
        axes = [axis_in(axis, shape.rank) for axis in known_list(op.inputs[1]) or () if axis is not None]
        if len(set(axes)) < len(axes):
            raise ValueError(f"An axis is specified more than once in {axes}")
    return shape


@op(
    "ReverseV2",
    signature="T Tidx -> T",
    shape=_reversed,
    value=rearranged(lambda op, x, axes: np.flip(x, axes.tolist())),
)
def lower_reverse(b: Lowering, x: Value, axis: Value) -> Value:
    axes = [static_axis(b, each, x.rank) for each in static_ints(b, axis, "the axes")]
    require(b, len(set(axes)) == len(axes), "an axis is specified more than once in {}", axes)
    return b.reverse(x, axes)


@gradient("ReverseV2")
def reverse_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [reverse(grad, op.inputs[1]), None]


@export("reverse_sequence")
def reverse_sequence(
    input: Any,
    seq_lengths: Any,
    seq_axis: int | None = None,
    batch_axis: int | None = None,
    name: str | None = None,
    seq_dim: int | None = None,
    batch_dim: int | None = None,
) -> Tensor:
    """For each i along `batch_axis`, reverses the first `seq_lengths[i]` elements along `seq_axis`."""
    if (seq_dim := renamed_argument("seq_axis", seq_axis, "seq_dim", seq_dim)) is None:
        raise TypeError("reverse_sequence needs a seq_axis")
    batch_dim = renamed_argument("batch_axis", batch_axis, "batch_dim", batch_dim) or 0
    inputs = {"input": input, "seq_lengths": seq_lengths}
    return array_op("ReverseSequence", inputs, name, seq_dim=int(seq_dim), batch_dim=int(batch_dim))


def _sequences_shape(op: Operation) -> TensorShape:
    shape, lengths = op.inputs[0].shape, op.inputs[1].shape.with_rank(1)
    if shape.rank is None:
        return shape
    axis_in(op.attrs["seq_dim"], shape.rank)
    batch = axis_in(op.attrs["batch_dim"], shape.rank)
    return shape.merge_with(shape[:batch] + lengths + shape[batch + 1 :])


@op("ReverseSequence", signature="T Tlen -> T; seq_dim:int batch_dim=0", shape=_sequences_shape)
def lower_reverse_sequence(b: Lowering, x: Value, lengths: Value, *, seq_dim: int, batch_dim: int) -> Value:
    axes = [static_axis(b, axis, x.rank) for axis in (batch_dim, seq_dim)]
    require(b, axes[0] != axes[1], "the batch and the sequence are both axis {}", seq_dim)
    order = axes + [axis for axis in range(x.rank) if axis not in axes]
    x = b.transpose(x, order)
    lengths = b.conform(lengths, x.shape[:1], "seq_lengths has shape {} where {} is needed")
    b.check_indices(lengths, x.shape[1] + 1, "the length {} is not in [0, {})")
    ends, steps = b.expand_dims(b.cast(lengths, INT64), 1), b.iota(x.shape[:2], 1)
    turned = b.gather(x, b.iota(x.shape[:2], 0), b.select(steps < ends, ends - 1 - steps, steps))
    return b.transpose(turned, [order.index(axis) for axis in range(x.rank)])


@gradient("ReverseSequence")
def reverse_sequence_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [reverse_sequence(grad, op.inputs[1], op.attrs["seq_dim"], op.attrs["batch_dim"]), None]


@export("roll")
def roll(input: Any, shift: Any, axis: Any, name: str | None = None) -> Tensor:
    """`input` moved on by `shift` places along each `axis`. What falls off one end comes in at the other."""
    return array_op("Roll", {"input": input, "shift": shift, "axis": axis}, name)


@op("Roll", signature="T Tshift Taxis -> T", shape=same_as_input)
def lower_roll(b: Lowering, x: Value, shift: Value, axis: Value) -> Value:
    shifts = b.as_dims(b.conform(shift, axis.shape, "shift and axis must have one shape, but have {} and {}"))
    for amount, each in zip(shifts, static_ints(b, axis, "the axes")):
        along = static_axis(b, each, x.rank)
        size = x.shape[along]
        moved = amount % dims.maximum(size, 1)
        x = b.concat([b.narrow(x, along, size - moved, moved), b.narrow(x, along, 0, size - moved)], along)
    return x


@gradient("Roll")
def roll_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return only_first(op, roll(grad, -op.inputs[1], op.inputs[2]))
