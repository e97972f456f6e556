"""The pooling op types. Padding neither wins a maximum nor counts towards an average."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.gradients import needs_gradient, zero_gradient
from fuseflow.frontend.graph.registry import gradient, on_export, on_import, op
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.arrays.arguments import known_on_import
from fuseflow.frontend.ops.nn import wide_pools
from fuseflow.frontend.ops.nn.windows import Slide, Sliding, by_phase, counts, covering, interleave, is_dilated, windows
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.meaning import identity_of
from fuseflow.ir.program import BOOL, INT32

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node


class _Pool:
    """One pool's geometry. Channels that are pooled become one more spatial axis, of an image with one channel."""

    def __init__(self, b: Lowering, shape: Sequence[Dim]) -> None:
        """`shape` is that of the input, with channels last."""
        self.b = b
        self.sliding = sliding = Sliding.of(b.op)
        self.pools_channels = (sliding.ksize[-1], sliding.strides[-1]) != (1, 1)
        if self.pools_channels:
            lists: dict[str, Any] = {key: [*getattr(sliding, key), 1] for key in ("strides", "dilations", "ksize")}
            sliding = replace(sliding, margins=sliding.margins and [*sliding.margins, (0, 0)], **lists)
            shape = [*shape, 1]
        self.slides: list[Slide] = sliding.slides(b, shape, sliding.ksize[1:-1])
        self.input_shape, self.output_shape = shape, [shape[0], *counts(self.slides), shape[-1]]
        self.window = sliding.ksize[1:-1]
        self.window_axes = range(len(self.window) + 1, 2 * len(self.window) + 1)

    @staticmethod
    def over(b: Lowering, x: Value) -> tuple[_Pool, Value]:
        """The pool of the current op over `x`, and `x` in the form that it works on."""
        x = Sliding.of(b.op).channels_last(b, x)
        pool = _Pool(b, x.shape)
        return pool, b.reshape(x, pool.input_shape)

    def operand(self, x: Value, shape: Sequence[Dim]) -> Value:
        x = self.sliding.channels_last(self.b, x)
        return self.b.conform(self.b.expand_dims(x, -1) if self.pools_channels else x, shape)

    def result(self, x: Value) -> Value:
        return self.sliding.in_layout(self.b, self.b.pick(x, -1, 0) if self.pools_channels else x)

    def candidates(self, x: Value) -> Value:
        """The windows, padded with what cannot win."""
        return windows(self.b, x, self.slides, identity_of("maximum", x.dtype))

    def combined(self, combine: str, x: Value) -> Value:
        """The maximum or the sum of each window."""
        fill = identity_of(combine, x.dtype)
        if wide_pools.are_wide(self.slides):
            return wide_pools.pooled(self.b, combine, x, self.slides, fill)
        return self.b.reduce(combine, windows(self.b, x, self.slides, fill), self.window_axes)

    def positions(self) -> Value:
        """The offsets within a window, numbered in row-major order, as [*size, 1]."""
        return self.b.reshape(self.b.iota([math.prod(self.window)], 0, INT32), [*self.window, 1])

    def first_maximum(self, x: Value, labels: Value, unused: int) -> Value:
        """For each window, the least of the `labels` at which it has its maximum. `unused` exceeds all labels."""
        b, view = self.b, self.candidates(x)
        loses = view < b.reduce("maximum", view, self.window_axes, keepdims=True)
        if any(slide.before != 0 for slide in self.slides):  # or the padding would tie with a window of -inf
            loses |= windows(b, b.zeros([1, *x.shape[1:-1], 1], BOOL), self.slides, True)
        return b.reduce("minimum", b.select(loses, unused, labels), self.window_axes)

    def winners(self, x: Value) -> Value:
        """For each window, the position of its first maximum."""
        return self.first_maximum(x, self.positions(), math.prod(self.window))

    def population(self, dtype: np.dtype) -> Value:
        """How many pixels of the image each window holds, in a shape that broadcasts to that of the output."""
        b, total = self.b, self.b.constant(1, INT32)
        for axis, s in enumerate(self.slides, 1):
            if s.is_padded:
                starts = b.iota([s.count, *[1] * (len(self.slides) + 1 - axis)], 0, INT32) * s.stride - s.before
                total = total * (b.minimum(starts + s.size, s.extent) - b.maximum(starts, 0))
            else:
                total = total * s.size
        return b.cast(total, dtype)

    def covering(self, y: Value) -> Value:
        """`covering`, with unit axes for the phases."""
        view = covering(self.b, y, self.slides)
        return self.b.reshape(view, [*view.shape[:-1], *[1] * len(self.slides), view.shape[-1]])

    def collect(self, shares: Value) -> Value:
        """The image in which each pixel sums its shares, given as [batch, *blocks, *depth, *phases, channel]."""
        b, rank = self.b, len(self.slides)
        kept = [*shares.shape[: rank + 1], *shares.shape[2 * rank + 1 :]]
        overlaps = [axis for axis in self.window_axes if shares.shape[axis] != 1]
        blocks = b.reshape(b.reduce("add", shares, overlaps), kept)
        blocks = b.broadcast(blocks, [*kept[: rank + 1], *(s.phases for s in self.slides), kept[-1]])
        return self.result(interleave(b, blocks, self.slides))


def _pooled_shape(op: Operation) -> TensorShape:
    sliding = Sliding.of(op)
    pairs = enumerate(zip(sliding.static_sizes(op.inputs[0].shape), sliding.ksize))
    return sliding.static_shape([sliding.static_count(axis, extent, size) for axis, (extent, size) in pairs])


@op(
    "MaxPool",
    signature="T -> T; ksize:ints strides:ints padding:str +explicit_paddings:ints=[] data_format='NHWC'",
    shape=_pooled_shape,
)
@op("MaxPool3D", signature="T -> T; ksize:ints strides:ints padding:str data_format='NDHWC'", shape=_pooled_shape)
def lower_max_pool(b: Lowering, x: Value) -> Value:
    pool, x = _Pool.over(b, x)
    return pool.result(pool.combined("maximum", x))


@op(
    "MaxPoolGrad",
    signature="T T T -> T; ksize:ints strides:ints padding:str +explicit_paddings:ints=[] data_format='NHWC'",
    shape=same_as_input,
)
@op(
    "MaxPool3DGrad",
    signature="TInput TInput T -> T; ksize:ints strides:ints padding:str data_format='NDHWC'",
    shape=same_as_input,
)
def lower_max_pool_grad(b: Lowering, x: Value, y: Value, grad: Value) -> Value:
    pool, x = _Pool.over(b, x)
    is_winner = b.equal(pool.covering(pool.winners(x)), by_phase(b, pool.positions(), pool.slides, -1))
    return pool.collect(b.select(is_winner, pool.covering(pool.operand(grad, pool.output_shape)), 0))


@op(
    "MaxPoolGradGrad",
    signature="T T T -> T; ksize:ints strides:ints padding:str data_format='NHWC'",
    shape=_pooled_shape,
)
@op(
    "MaxPool3DGradGrad",
    signature="T T T -> T; ksize:ints strides:ints padding:str data_format='NDHWC'",
    shape=_pooled_shape,
)
def lower_max_pool_grad_grad(b: Lowering, x: Value, y: Value, grad: Value) -> Value:
    pool, x = _Pool.over(b, x)
    view = windows(b, pool.operand(grad, x.shape), pool.slides)
    winners = b.reshape(pool.winners(x), [*pool.output_shape[:-1], *[1] * len(pool.window), x.shape[-1]])
    return pool.result(b.reduce("add", b.select(b.equal(winners, pool.positions()), view, 0), pool.window_axes))


@gradient("MaxPool", "MaxPool3D")
def max_pool_gradient(op: Operation, grad: Tensor) -> Tensor:
    return make_op(f"{op.type}Grad", [op.inputs[0], op.outputs[0], grad], **op.attrs)


@gradient("MaxPoolGrad", "MaxPool3DGrad", "MaxPoolGradGrad", "MaxPool3DGradGrad")
def max_pool_grad_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """Sending a value to each window's winner and fetching one from it are each other's transpose."""
    x, y, _ = op.inputs
    transpose = op.type.removesuffix("Grad") if op.type.endswith("GradGrad") else f"{op.type}Grad"
    return [zero_gradient(x) if needs_gradient(x) else None, None, make_op(transpose, [x, y, grad], **op.attrs)]


@op(
    "MaxPoolWithArgmax",
    signature="T -> output=T argmax=Targmax; ksize:ints strides:ints padding:str Targmax:type='int64'"
    " include_batch_in_index=False",
    shape=_pooled_shape,
    dtype=lambda op: [op.inputs[0].dtype.base_dtype, op.attrs["Targmax"]],
)
def lower_max_pool_with_argmax(b: Lowering, x: Value, *, Targmax: Any, include_batch_in_index: bool) -> list[Value]:
    pool, x = _Pool.over(b, x)
    shape = x.shape if include_batch_in_index else (1, *x.shape[1:])
    indices, unused = b.reshape(b.iota([dims.product(shape)], 0, Targmax.numpy), shape), int(Targmax.max)
    largest = pool.combined("maximum", x)
    return [pool.result(largest), pool.result(pool.first_maximum(x, windows(b, indices, pool.slides, unused), unused))]


@gradient("MaxPoolWithArgmax")
def max_pool_with_argmax_gradient(op: Operation, grad: Tensor, _: None) -> Tensor:
    attrs = {key: op.attrs[key] for key in ("ksize", "strides", "padding")}
    return make_op("MaxPoolGrad", [op.inputs[0], op.outputs[0], grad], data_format="NHWC", **attrs)


@op("AvgPool", signature="T -> T; ksize:ints strides:ints padding:str data_format='NHWC'", shape=_pooled_shape)
@op("AvgPool3D", signature="T -> T; ksize:ints strides:ints padding:str data_format='NDHWC'", shape=_pooled_shape)
def lower_avg_pool(b: Lowering, x: Value) -> Value:
    pool, wide = _Pool.over(b, b.widened(x))
    total = pool.combined("add", wide)
    return pool.result(b.cast(total / pool.population(total.dtype), x.dtype))


def _unpooled_shape(op: Operation) -> TensorShape:
    return constant_value_as_shape(op.inputs[0]).with_rank(Sliding.of(op).rank)


@op(
    "AvgPoolGrad",
    signature="int32 T -> T; ksize:ints strides:ints padding:str data_format='NHWC'",
    shape=_unpooled_shape,
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
)
@op(
    "AvgPool3DGrad",
    signature="int32 T -> T; ksize:ints strides:ints padding:str data_format='NDHWC'",
    shape=_unpooled_shape,
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
)
def lower_avg_pool_grad(b: Lowering, sizes: Value, grad: Value) -> Value:
    pool = _Pool(b, Sliding.of(b.op).shape_channels_last(b, sizes))
    wide = pool.operand(b.widened(grad), pool.output_shape)
    wide /= pool.population(wide.dtype)
    if wide_pools.are_wide(pool.slides):
        return b.cast(pool.result(wide_pools.unpooled(b, wide, pool.slides)), grad.dtype)
    shares = pool.covering(wide)
    if any(s.depth * s.phases != s.size for s in pool.slides):
        shares = b.select(by_phase(b, pool.positions(), pool.slides, -1) >= 0, shares, 0)
    return b.cast(pool.collect(shares), grad.dtype)


@gradient("AvgPool", "AvgPool3D")
def avg_pool_gradient(op: Operation, grad: Tensor) -> Tensor:
    return make_op(f"{op.type}Grad", [arrays.shape(op.inputs[0]), grad], **op.attrs)


@gradient("AvgPoolGrad", "AvgPool3DGrad")
def avg_pool_grad_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [None, make_op(op.type.removesuffix("Grad"), [grad], **op.attrs)]


# GraphDefs


@on_export(
    *(f"{kind}{rank}{suffix}" for kind in ("AvgPool", "MaxPool") for rank in ("", "3D") for suffix in ("", "Grad")),
    "MaxPoolGradGrad",
    "MaxPool3DGradGrad",
    when=is_dilated,
)
def export_undilated_pool(op: Operation, *inputs: Tensor) -> Tensor:
    """TensorFlow's pools have no dilations, so the pixels of each phase become an image of their own."""
    attrs, rates = {key: x for key, x in op.attrs.items() if key != "dilations"}, op.attrs["dilations"][1:]
    extra = -arrays.shape(inputs[-1])[1:] % rates
    margins = arrays.stack([arrays.zeros_like(extra), extra], 1)

    def by_phase(x: Tensor) -> Tensor:
        if x.dtype.is_floating or op.type.startswith("Max"):
            return arrays.space_to_batch_nd(x, rates, margins)
        return arrays.concat([x[:1] * int(np.prod(rates)), (x[1:] + extra) // rates], 0)  # the shape of the image

    return arrays.batch_to_space_nd(make_op(op.type, list(map(by_phase, inputs)), **attrs), rates, margins)


@on_import("MaxPoolV2", signature="T int32 int32 -> T; padding:str data_format='NHWC'")
@on_import("MaxPoolGradV2", signature="T T T int32 int32 -> T; padding:str data_format='NHWC'")
@on_import("MaxPoolGradGradV2", signature="T T T int32 int32 -> T; padding:str data_format='NHWC'")
def import_window_as_inputs(node: Node, *inputs: Tensor) -> Operation:
    ksize, strides = (known_on_import(x, "the window").tolist() for x in inputs[-2:])
    return node.as_op(node.type.removesuffix("V2"), inputs[:-2], ksize=ksize, strides=strides)


@on_import(
    "MaxPoolGradWithArgmax",
    signature="T T Targmax -> T; ksize:ints strides:ints padding:str include_batch_in_index=False",
)
@on_import(
    "MaxPoolGradGradWithArgmax",
    signature="T T Targmax -> T; ksize:ints strides:ints padding:str include_batch_in_index=False",
)
def import_gradient_with_argmax(node: Node, x: Tensor, grad: Tensor, positions: Tensor) -> Operation:
    window = {name: node.attrs[name] for name in ("ksize", "strides", "padding")}
    pooled = make_op("MaxPool", [x], data_format="NHWC", **window)
    return node.as_op(node.type.removesuffix("WithArgmax"), [x, pooled, grad])
