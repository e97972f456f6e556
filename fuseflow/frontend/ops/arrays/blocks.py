"""Ops that move blocks of an image into its channels or its batch, and back."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op, renamed_argument
from fuseflow.frontend.graph.registry import gradient, on_import, op
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import Dimension, TensorShape
from fuseflow.frontend.ops.arrays.arguments import array_op, known_list, of_rank, only_first, require, static_ints
from fuseflow.frontend.ops.arrays.padding import known_margins, margins
from fuseflow.ir import Dim, Value

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = [
    "batch_to_space", "batch_to_space_nd", "depth_to_space", "space_to_batch", "space_to_batch_nd", "space_to_depth",
]  # fmt: skip


def _known_quotient(size: Dimension, divisor: int) -> Dimension:
    if size.value is not None and size.value % divisor:
        raise ValueError(f"Dimension size must be evenly divisible by {divisor} but is {size}")
    return size // divisor


def _quotient(b: Lowering, size: Dim, divisor: int) -> Dim:
    b.require_same(size % divisor, 0, "the size {} is not divisible by {}", size, divisor)
    return size // divisor


def _reordered(b: Lowering, x: Value, source: Sequence[Any], target: Sequence[Any]) -> Value:
    """`x`, whose axes have the labels `source`, with them in the order of `target`."""
    return b.transpose(x, [source.index(label) for label in target])


# Between space and depth


def _depth_op(op_type: str, x: Any, block_size: int, name: str | None, data_format: str) -> Tensor:
    if (data_format := data_format or "NHWC") not in ("NHWC", "NCHW"):
        raise ValueError(f"{op_type} supports the data formats NHWC and NCHW, not {data_format!r}")
    if block_size < 2:
        raise ValueError(f"The block_size of {op_type} must be at least 2, but is {block_size}")
    return make_op(op_type, {"input": x}, name, block_size=int(block_size), data_format=data_format)


@export("space_to_depth", "nn.space_to_depth")
def space_to_depth(input: Any, block_size: int, name: str | None = None, data_format: str = "NHWC") -> Tensor:
    """Images in which each square block of pixels has become one pixel with more channels."""
    return _depth_op("SpaceToDepth", input, block_size, name, data_format)


@export("depth_to_space", "nn.depth_to_space")
def depth_to_space(input: Any, block_size: int, name: str | None = None, data_format: str = "NHWC") -> Tensor:
    """The inverse of `space_to_depth`."""
    return _depth_op("DepthToSpace", input, block_size, name, data_format)


def _depth_shape(op: Operation) -> TensorShape:
    block, layout = op.attrs["block_size"], op.attrs["data_format"]
    sizes = dict(zip(layout, op.inputs[0].shape.with_rank(4)))
    for label, factor in (("H", block), ("W", block), ("C", block * block)):
        grows = (label == "C") == (op.type == "SpaceToDepth")
        sizes[label] = sizes[label] * factor if grows else _known_quotient(sizes[label], factor)
    return TensorShape(sizes.values())


def _channels_last(b: Lowering, x: Value, data_format: str) -> Value:
    require(b, x.rank == 4, "the input must have rank 4, but has shape {}", x.shape)
    return _reordered(b, x, data_format, "NHWC")


@op("SpaceToDepth", signature="T -> T; block_size:int data_format='NHWC'", shape=_depth_shape)
def lower_space_to_depth(b: Lowering, x: Value, *, block_size: int, data_format: str) -> Value:
    x = _channels_last(b, x, data_format)
    batch, channels = x.shape[0], x.shape[3]
    height, width = (_quotient(b, size, block_size) for size in x.shape[1:3])
    x = _reordered(b, b.reshape(x, [batch, height, block_size, width, block_size, channels]), "NHhWwC", "NHWhwC")
    return _reordered(b, b.reshape(x, [batch, height, width, block_size**2 * channels]), "NHWC", data_format)


@op("DepthToSpace", signature="T -> T; block_size:int data_format='NHWC'", shape=_depth_shape)
def lower_depth_to_space(b: Lowering, x: Value, *, block_size: int, data_format: str) -> Value:
    x = _channels_last(b, x, data_format)
    (batch, height, width), channels = x.shape[:3], _quotient(b, x.shape[3], block_size**2)
    x = _reordered(b, b.reshape(x, [batch, height, width, block_size, block_size, channels]), "NHWhwC", "NHhWwC")
    return _reordered(b, b.reshape(x, [batch, height * block_size, width * block_size, channels]), "NHWC", data_format)


@gradient("SpaceToDepth", "DepthToSpace")
def depth_gradient(op: Operation, grad: Tensor) -> Tensor:
    inverse = depth_to_space if op.type == "SpaceToDepth" else space_to_depth
    return inverse(grad, op.attrs["block_size"], data_format=op.attrs["data_format"])


# Between space and the batch


@export("space_to_batch_nd")
def space_to_batch_nd(input: Any, block_shape: Any, paddings: Any, name: str | None = None) -> Tensor:
    """Pads the axes after the first, then makes each position within a block a batch of its own."""
    return array_op("SpaceToBatchND", {"input": input, "block_shape": block_shape, "paddings": paddings}, name)


@export("batch_to_space_nd")
def batch_to_space_nd(input: Any, block_shape: Any, crops: Any, name: str | None = None) -> Tensor:
    """The inverse of `space_to_batch_nd`."""
    return array_op("BatchToSpaceND", {"input": input, "block_shape": block_shape, "crops": crops}, name)


def _images(x: Tensor) -> Tensor:
    x.set_shape(x.shape.with_rank(4))
    return x


@export("space_to_batch", "nn.space_to_batch")
def space_to_batch(
    input: Any, paddings: Any, block_size: Any = None, name: str | None = None, block_shape: Any = None
) -> Tensor:
    """`space_to_batch_nd` for images and square blocks."""
    size = renamed_argument("block_shape", block_shape, "block_size", block_size)
    return _images(space_to_batch_nd(input, [size, size], paddings, name))


@export("batch_to_space")
def batch_to_space(input: Any, crops: Any, block_size: Any, name: str | None = None, block_shape: Any = None) -> Tensor:
    """The inverse of `space_to_batch`."""
    size = renamed_argument("block_shape", block_shape, "block_size", block_size)
    return _images(batch_to_space_nd(input, [size, size], crops, name))


def _batch_shape(op: Operation) -> TensorShape:
    op.inputs[1].shape.assert_has_rank(1)
    shape, block = op.inputs[0].shape, known_list(op.inputs[1])
    if block is None:
        return of_rank(shape.rank)
    if any(size is not None and size < 1 for size in block):
        raise ValueError(f"block_shape must be positive, but is {block}")
    amounts = known_margins(op.inputs[2], len(block)) or ()
    if shape.rank is None:
        return shape
    batch, rest = shape.with_rank_at_least(len(block) + 1)[0], shape[len(block) + 1 :]
    if None in block:
        return of_rank(len(block) + 1) + rest
    axes = zip(shape[1:], block, amounts)
    if op.type == "SpaceToBatchND":
        return [batch * math.prod(block), *(_known_quotient(size + more, step) for size, step, more in axes)] + rest
    return [_known_quotient(batch, math.prod(block)), *(size * step - less for size, step, less in axes)] + rest


def _block_sizes(b: Lowering, x: Value, block_shape: Value) -> list[int]:
    block = static_ints(b, block_shape, "block_shape")
    require(
        b, len(block) < x.rank and all(size > 0 for size in block), "blocks of {} do not fit shape {}", block, x.shape
    )
    return block


def _block_orders(count: int, rest: int) -> tuple[list[str], list[str]]:
    """The labels of the split axes: with the positions within a block in space, and with them in the batch."""
    outer, inner, others = ([f"{kind}{i}" for i in range(n)] for kind, n in (("o", count), ("i", count), ("r", rest)))
    return ["batch", *(label for pair in zip(outer, inner) for label in pair), *others], [
        *inner,
        "batch",
        *outer,
        *others,
    ]


@op("SpaceToBatchND", signature="T Tblock_shape Tpaddings -> T", shape=_batch_shape)
def lower_space_to_batch(b: Lowering, x: Value, block_shape: Value, paddings: Value) -> Value:
    block = _block_sizes(b, x, block_shape)
    batch, rest, sides = x.shape[0], x.shape[len(block) + 1 :], margins(b, paddings, len(block))
    padded = [size + sum(pair) for size, pair in zip(x.shape[1:], sides)]
    x = b.pad(x, [0, *(before for before, _ in sides), *[0] * len(rest)], [batch, *padded, *rest])
    counts = [_quotient(b, size, step) for size, step in zip(padded, block)]
    x = b.reshape(x, [batch, *(size for pair in zip(counts, block) for size in pair), *rest])
    x = _reordered(b, x, *_block_orders(len(block), len(rest)))
    return b.reshape(x, [batch * math.prod(block), *counts, *rest])


@op("BatchToSpaceND", signature="T Tblock_shape Tcrops -> T", shape=_batch_shape)
def lower_batch_to_space(b: Lowering, x: Value, block_shape: Value, crops: Value) -> Value:
    block = _block_sizes(b, x, block_shape)
    batch, rest = _quotient(b, x.shape[0], math.prod(block)), x.shape[len(block) + 1 :]
    whole = [size * step for size, step in zip(x.shape[1:], block)]
    x = _reordered(b, b.reshape(x, [*block, batch, *x.shape[1:]]), *_block_orders(len(block), len(rest))[::-1])
    x = b.reshape(x, [batch, *whole, *rest])
    for axis, (size, sides) in enumerate(zip(whole, margins(b, crops, len(block))), 1):
        b.require_at_most(sum(sides), size, "cannot crop {} from a size of {}", sides, size)
        x = b.narrow(x, axis, sides[0], size - sum(sides))
    return x


@gradient("SpaceToBatchND", "BatchToSpaceND")
def batch_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    inverse = batch_to_space_nd if op.type == "SpaceToBatchND" else space_to_batch_nd
    return only_first(op, inverse(grad, op.inputs[1], op.inputs[2]))


@on_import("SpaceToBatch", signature="T Tpaddings -> T; block_size:int")
@on_import("BatchToSpace", signature="T Tidx -> T; block_size:int")
def import_square_blocks(node: Node, x: Tensor, margins: Tensor) -> Operation:
    return node.as_op(f"{node.type}ND", [x, [node.attrs["block_size"]] * 2, margins])
