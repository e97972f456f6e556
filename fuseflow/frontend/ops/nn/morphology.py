"""Greyscale dilation and erosion: convolutions with a maximum for the sum, and a sum for the product."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.building import NUMBERS, convert_alike, make_op, make_uniform_op, renamed_argument
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.arrays.arguments import require
from fuseflow.frontend.ops.nn.windows import Slide, Sliding, counts, overlap_add, padding_attr, per_axis, windows
from fuseflow.ir import Value
from fuseflow.ir.meaning import identity_of
from fuseflow.ir.program import BOOL, INT32

_ATTRS = "strides:ints rates:ints padding:str"
_WINDOW_AXES = 3, 4


@export("nn.dilation2d")
def dilation2d(
    input: Any,
    filter: Any = None,
    strides: Any = None,
    rates: Any = None,
    padding: Any = None,
    name: str | None = None,
    filters: Any = None,
    dilations: Any = None,
) -> Tensor:
    """For each window and channel of NHWC images, the largest sum of a pixel and its place in the filter."""
    settings = {"strides": strides, "rates": renamed_argument("dilations", dilations, "rates", rates)}
    attrs: dict[str, Any] = {what: per_axis(what, value, "NHWC") for what, value in settings.items()}
    inputs = {"input": input, "filter": renamed_argument("filters", filters, "filter", filter)}
    return make_uniform_op("Dilation2D", NUMBERS, inputs, name, padding=padding_attr(padding), **attrs)


@export("nn.erosion2d")
def erosion2d(value: Any, kernel: Any, strides: Any, rates: Any, padding: Any, name: str | None = None) -> Tensor:
    """The dual of `dilation2d`: the least difference of a pixel and its place in the reflected kernel."""
    with name_scope(name, "erosion2d", [value, kernel]) as scope:
        value, kernel = convert_alike("Dilation2D", NUMBERS, {"value": value, "kernel": kernel})
        return -dilation2d(-value, arrays.reverse(kernel, [0, 1]), strides, rates, padding, scope)


def _dilated_shape(op: Operation) -> TensorShape:
    sliding, image, taps = Sliding.of(op), op.inputs[0].shape.with_rank(4), op.inputs[1].shape.with_rank(3)
    rows, columns = (sliding.static_count(axis, image[axis].value, taps[axis - 1].value) for axis in (1, 2))
    return TensorShape([image[0], rows, columns, image[3].merge_with(taps[2])])


def _sums(b: Lowering, x: Value, taps: Value) -> tuple[Value, Value, list[Slide]]:
    """Each window plus the filter, as [batch, *count, *size, channel], and which of those places are padding."""
    sliding = Sliding.of(b.op)
    x = sliding.channels_last(b, x)
    require(b, taps.rank == 3, "needs a filter of rank 3, not of shape {}", taps.shape)
    taps = b.conform(taps, [*taps.shape[:2], x.shape[3]], "the filter has shape {} where {} is needed")
    slides = sliding.slides(b, x.shape, taps.shape[:2])
    is_outside = windows(b, b.zeros([1, *x.shape[1:3], 1], BOOL), slides, True)
    return b.select(is_outside, identity_of("maximum", x.dtype), windows(b, x, slides) + taps), is_outside, slides


@op("Dilation2D", signature=f"T T -> T; {_ATTRS}", shape=_dilated_shape)
def lower_dilation(b: Lowering, x: Value, taps: Value) -> Value:
    largest = b.reduce("maximum", _sums(b, x, taps)[0], _WINDOW_AXES)
    return b.maximum(largest, float(np.finfo(x.dtype).min)) if x.dtype.kind == "f" else largest


@gradient("Dilation2D")
def dilation_gradient(op: Operation, grad: Tensor) -> list[Tensor]:
    return [make_op(f"Dilation2DBackprop{side}", [*op.inputs, grad], **op.attrs) for side in ("Input", "Filter")]


@op("Dilation2DBackpropInput", signature=f"T T T -> in_backprop=T; {_ATTRS}", shape=same_as_input)
@op("Dilation2DBackpropFilter", signature=f"T T T -> filter_backprop=T; {_ATTRS}", shape=lambda op: op.inputs[1].shape)
def lower_dilation_gradient(b: Lowering, x: Value, taps: Value, grad: Value) -> Value:
    """Each window's gradient goes to the first place that has its maximum."""
    sums, is_outside, slides = _sums(b, x, taps)
    grad = b.conform(grad, [x.shape[0], *counts(slides), x.shape[3]], "the gradient has shape {} where {} is needed")
    size = taps.shape[0] * taps.shape[1]
    places = b.reshape(b.iota([size], 0, INT32), [*taps.shape[:2], 1])
    loses = is_outside | (sums < b.reduce("maximum", sums, _WINDOW_AXES, keepdims=True))
    winners = b.reduce("minimum", b.select(loses, size, places), _WINDOW_AXES, keepdims=True)
    shares = b.select(b.equal(winners, places), b.reshape(grad, winners.shape), 0)
    return overlap_add(b, shares, slides) if b.op.type.endswith("Input") else b.reduce("add", shares, [0, 1, 2])
