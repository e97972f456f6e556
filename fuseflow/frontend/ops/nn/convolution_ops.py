"""The convolution op types: each is a product of views, and the gradients of each are the other two."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.dtypes import DType
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.gradients import needs_gradient
from fuseflow.frontend.graph.registry import gradient, on_export, op
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.windows import Sliding, counts, covering, is_dilated, overlap_add, windows
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.stages import estimate


@dataclass(frozen=True)
class Family:
    """The op types of one kind of convolution."""

    forward: str  # (input, filter)
    backprop_input: str  # (input_sizes, filter, out_backprop)
    backprop_filter: str  # (input, filter_sizes, out_backprop)
    attrs: str  # those of the three, as a signature states them
    sizes_type: str = "int32"  # that of `input_sizes`


CONV_2D = Family(
    "Conv2D",
    "Conv2DBackpropInput",
    "Conv2DBackpropFilter",
    "strides:ints padding:str explicit_paddings:ints=[] data_format='NHWC' dilations=[1,1,1,1] use_cudnn_on_gpu=True",
)
CONV_3D = Family(
    "Conv3D",
    "Conv3DBackpropInputV2",
    "Conv3DBackpropFilterV2",
    "strides:ints padding:str data_format='NDHWC' dilations=[1,1,1,1,1]",
    "Tshape",
)
DEPTHWISE = Family(
    "DepthwiseConv2dNative",
    "DepthwiseConv2dNativeBackpropInput",
    "DepthwiseConv2dNativeBackpropFilter",
    "strides:ints padding:str +explicit_paddings:ints=[] data_format='NHWC' dilations=[1,1,1,1]",
)
_FAMILIES = {
    op_type: family
    for family in (CONV_2D, CONV_3D, DEPTHWISE)
    for op_type in (family.forward, family.backprop_input, family.backprop_filter)
}


class _Convolution:
    """One convolution's sizes, and products of tensors whose axes are labelled with letters.

    `n` is the batch, `g` the group, and `c` and `f` are the input and output channels within a group. A capital stands
    for one axis per spatial axis: `O` counts windows, `K` runs within one, and `I` counts the image's pixels. A
    depthwise convolution has one group for each input channel.
    """

    def __init__(self, b: Lowering, image: Sequence[Dim], filter: Sequence[Dim]) -> None:
        self.b, sliding = b, Sliding.of(b.op)
        message = "cannot convolve an image of shape {} (channels last) with a filter of shape {}"
        if len(filter) != len(image):
            raise b.error(errors.InvalidArgumentError, message, image, filter)
        *window, inputs, outputs = filter
        groups: Dim = 1
        if _FAMILIES[b.op.type] is DEPTHWISE:
            groups, inputs = b.require_same(image[-1], inputs, message, image, filter), 1
        elif not b.same_size(image[-1], inputs):
            groups = dims.maximum(1, image[-1] // dims.maximum(1, inputs))
            b.require_same(image[-1], groups * inputs, message, image, filter)
            b.require_same(outputs % groups, 0, message, image, filter)
            outputs //= groups
        self.slides = slides = sliding.slides(b, image, window)
        self.output_shape = [image[0], *counts(slides), groups * outputs]
        self.is_depthwise = inputs == 1 and groups != 1
        self.sizes: dict[str, list[Dim]] = {
            "n": [image[0]],
            "g": [] if groups == 1 else [groups],
            "c": [] if self.is_depthwise else [inputs],
            "f": [] if self.is_depthwise and outputs == 1 else [outputs],
            "O": counts(slides),
            "K": window,
            "I": list(image[1:-1]),
        }

    def shape(self, letters: str) -> list[Dim]:
        return [size for letter in letters for size in self.sizes[letter]]

    def _axes(self, letters: str) -> list[tuple[str, int]]:
        return [(letter, i) for letter in letters for i in range(len(self.sizes[letter]))]

    def checked_gradient(self, grad: Value) -> Value:
        message = "has an out_backprop of shape {} (channels last), but the convolution gives {}"
        return self.b.conform(grad, self.output_shape, message)

    def product(self, x: Value, x_letters: str, y: Value, y_letters: str, letters: str) -> Value:
        """The sum of products, as in einsum. Each operand is first reshaped to the sizes of its letters."""
        b = self.b
        x, y = b.reshape(x, self.shape(x_letters)), b.reshape(y, self.shape(y_letters))
        if not self.is_depthwise:
            return b.contract(x, self._axes(x_letters), y, self._axes(y_letters), self._axes(letters))
        # No channel is shared, so there is no matrix product here; a loop across the channels vectorises best.
        kept = [axis for axis in self._axes(letters) if axis[0] not in "gf"]
        summed = [axis for axis in self._axes(y_letters) if axis[0] not in letters]
        channels = [axis for axis in self._axes(letters) if axis not in kept]
        # A filter's gradient is first summed over each image, or each long row, which all the taps then find in cache.
        late = []
        if "n" not in letters:
            is_long = estimate(self.sizes["O"][-1]) >= estimate(dims.product(self.sizes["K"]))
            late = summed[:-1] if is_long else summed[:1]
        summed = summed[len(late) :]
        order = late + kept + summed + channels

        def aligned(operand: Value, axes: list[tuple[str, int]]) -> Value:
            operand = b.transpose(b.widened(operand), [axes.index(axis) for axis in order if axis in axes])
            return b.reshape(operand, [self.sizes[letter][i] if (letter, i) in axes else 1 for letter, i in order])

        terms = aligned(x, self._axes(x_letters)) * aligned(y, self._axes(y_letters))
        total = b.reduce("add", terms, [order.index(axis) for axis in summed])
        return b.cast(b.reduce("add", total, range(len(late))) if late else total, x.dtype)


def _output_shape(op: Operation) -> TensorShape:
    sliding = Sliding.of(op)
    batch, *extents, channels = sliding.static_sizes(op.inputs[0].shape)
    *window, inputs, outputs = op.inputs[1].shape.with_rank(sliding.rank)
    if op.type == DEPTHWISE.forward:
        outputs *= inputs.merge_with(channels)
    elif channels and inputs.value:
        if channels % inputs.value:
            raise ValueError(f"Depth of input ({channels}) is not a multiple of input depth of filter ({inputs})")
        if (outputs.value or 0) % (groups := channels // inputs.value):
            raise ValueError(f"Depth of output ({outputs}) is not a multiple of the number of groups ({groups})")
    lengths = [sliding.static_count(i + 1, extents[i], size.value) for i, size in enumerate(window)]
    return sliding.static_shape([batch, *lengths, outputs.value])


def _given_shape(op: Operation) -> TensorShape:
    """A backprop op is told the shape of its result, in the place of the input that it differentiates."""
    sizes = op.inputs[0 if op.type == _FAMILIES[op.type].backprop_input else 1]
    return constant_value_as_shape(sizes).with_rank(Sliding.of(op).rank)


def lower_forward(b: Lowering, x: Value, filter: Value) -> Value:
    sliding = Sliding.of(b.op)
    x = sliding.channels_last(b, x)
    conv = _Convolution(b, x.shape, filter.shape)
    y = conv.product(windows(b, x, conv.slides), "nOKgc", filter, "Kcgf", "nOgf")
    return sliding.in_layout(b, b.reshape(y, conv.output_shape))


def lower_backprop_input(b: Lowering, sizes: Value, filter: Value, grad: Value) -> Value:
    sliding = Sliding.of(b.op)
    shape = sliding.shape_channels_last(b, sizes)
    conv = _Convolution(b, shape, filter.shape)
    grad = conv.checked_gradient(sliding.channels_last(b, grad))
    if any(s.stride != 1 for s in conv.slides):
        # With a stride, pixels lie in different numbers of windows. One product for all pixels would need a filter
        # padded with zeros, which wastes work and carries a NaN in `grad` to pixels outside its window.
        patches = conv.product(b.widened(grad), "nOgf", b.widened(filter), "Kcgf", "nOKgc")
        image = overlap_add(b, b.reshape(patches, [*conv.shape("nOK"), shape[-1]]), conv.slides)
    else:
        flipped = b.reverse(filter, [axis for axis, s in enumerate(conv.slides) if s.size != 1])
        image = conv.product(covering(b, grad, conv.slides), "nIKgf", flipped, "Kcgf", "nIgc")
    return sliding.in_layout(b, b.cast(b.reshape(image, shape), grad.dtype))


def lower_backprop_filter(b: Lowering, x: Value, sizes: Value, grad: Value) -> Value:
    sliding, shape = Sliding.of(b.op), b.as_shape(sizes)
    x = sliding.channels_last(b, x)
    conv = _Convolution(b, x.shape, shape)
    grad = conv.checked_gradient(sliding.channels_last(b, grad))
    return b.reshape(conv.product(windows(b, x, conv.slides), "nOKgc", grad, "nOgf", "Kcgf"), shape)


def convolution_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """The three ops are the partial derivatives of one form that is linear in the image, the filter and the output.

    So the gradient of any of their inputs is the op that gives that input, with `grad` in the place of the result.
    """
    family = _FAMILIES[op.type]
    image, filter, output = (
        grad if op.type == op_type else op.inputs[i]
        for i, op_type in enumerate([family.backprop_input, family.backprop_filter, family.forward])
    )
    makers = [
        lambda: make_op(family.backprop_input, [arrays.shape(image), filter, output], **op.attrs),
        lambda: make_op(family.backprop_filter, [image, arrays.shape(filter), output], **op.attrs),
        lambda: make_op(family.forward, [image, filter], **op.attrs),
    ]
    return [make() if needs_gradient(x) else None for x, make in zip(op.inputs, makers)]


def _last_input_dtype(op: Operation) -> DType:
    return op.inputs[-1].dtype.base_dtype


for _family in (CONV_2D, CONV_3D, DEPTHWISE):
    op(_family.forward, signature=f"T T -> T; {_family.attrs}", shape=_output_shape)(lower_forward)
    op(
        _family.backprop_input,
        signature=f"{_family.sizes_type} T T -> T; {_family.attrs}",
        shape=_given_shape,
        dtype=_last_input_dtype,
    )(lower_backprop_input)
    op(_family.backprop_filter, signature=f"T int32 T -> T; {_family.attrs}", shape=_given_shape)(lower_backprop_filter)
gradient(*_FAMILIES)(convolution_gradient)


@on_export(*_FAMILIES.keys() - {"Conv2D"}, when=is_dilated)
def export_undilated_convolution(op: Operation, x: Tensor, kernel: Tensor, *grad: Tensor) -> Tensor:
    """On a CPU, TensorFlow dilates only in Conv2D itself. Zeros between the elements of the kernel do the same."""
    attrs: dict[str, Any] = op.attrs | {"dilations": [1] * len(op.attrs["dilations"])}
    rates = [rate for rate, axis in zip(op.attrs["dilations"], op.attrs["data_format"]) if axis not in "NC"]
    steps = np.array([*rates, 1, 1], np.int32)
    if "BackpropFilter" in op.type:
        return make_op(op.type, [x, (kernel - 1) * steps + 1, *grad], **attrs)[tuple(np.s_[::rate] for rate in rates)]
    for axis, rate in enumerate(rates):
        places = arrays.range((arrays.shape(kernel)[axis] - 1) * rate + 1)
        with_zeros = arrays.concat([kernel, arrays.zeros_like(kernel)], axis)
        rows = arrays.where(
            maths.equal(places % rate, 0), places // rate, arrays.fill(arrays.shape(places), arrays.shape(kernel)[axis])
        )
        kernel = arrays.gather(with_zeros, rows, axis=axis)
    return make_op(op.type, [x, kernel, *grad], **attrs)
