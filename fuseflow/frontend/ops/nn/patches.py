"""Copying every window of an image into the channels."""

from __future__ import annotations

import functools
import operator
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import NUMBERS, make_op, make_uniform_op, renamed_argument
from fuseflow.frontend.graph.registry import gradient, on_export, op
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.windows import Slide, Sliding, counts, padding_attr, per_axis, shifted, windows
from fuseflow.ir import Dim, Value, dims


@export("extract_image_patches", "image.extract_image_patches", "image.extract_patches")
def extract_image_patches(
    images: Any,
    ksizes: Any = None,
    strides: Any = None,
    rates: Any = None,
    padding: Any = None,
    name: str | None = None,
    sizes: Any = None,
) -> Tensor:
    """Each window of NHWC images, flattened in the order row, column, channel."""
    settings = {"ksizes": renamed_argument("sizes", sizes, "ksizes", ksizes), "strides": strides, "rates": rates}
    attrs: dict[str, Any] = {what: per_axis(what, value, "NHWC") for what, value in settings.items()}
    attrs["padding"] = padding_attr(padding)
    return make_uniform_op("ExtractImagePatches", NUMBERS, {"images": images}, name, **attrs)


def _patches_shape(op: Operation) -> TensorShape:
    sliding, image = Sliding.of(op), op.inputs[0].shape.with_rank(4)
    rows, columns = (sliding.static_count(axis, image[axis].value, sliding.ksize[axis]) for axis in (1, 2))
    return TensorShape([image[0], rows, columns, image[3] * sliding.ksize[1] * sliding.ksize[2]])


@op(
    "ExtractImagePatches",
    signature="T -> patches=T; ksizes:ints strides:ints rates:ints padding:str",
    shape=_patches_shape,
)
def lower_extract_image_patches(b: Lowering, x: Value) -> Value:
    sliding = Sliding.of(b.op)
    x = sliding.channels_last(b, x)
    view = windows(b, x, sliding.slides(b, x.shape, sliding.ksize[1:3]))
    return b.reshape(view, [*view.shape[:3], dims.product(view.shape[3:])])


@gradient("ExtractImagePatches")
def extract_image_patches_gradient(op: Operation, grad: Tensor) -> Tensor:
    return make_op("ExtractImagePatchesGrad", [grad, arrays.shape(op.inputs[0])], **op.attrs)


def _overlap_add(b: Lowering, patches: Value, axis: int, slide: Slide, size: int) -> Value:
    """Turns `axis`, which counts windows, into pixels, by adding up axis 3, which runs within a window."""

    def placed(offset: int) -> Value:
        part = b.pick(patches, 3, offset)

        def along(here: Dim, elsewhere: Any) -> list[Any]:
            return [here if i == axis else other for i, other in enumerate(elsewhere)]

        zeros, ones = [0] * part.rank, [1] * part.rank
        spaced = b.pad(part, zeros, along(slide.count * slide.stride, part.shape), steps=along(slide.stride, ones))
        return shifted(b, spaced, along(offset * slide.dilation - slide.before, zeros), along(slide.extent, part.shape))

    return functools.reduce(operator.add, map(placed, range(size)))


@op("ExtractImagePatchesGrad", shape=lambda op: constant_value_as_shape(op.inputs[1]).with_rank(4))
def lower_extract_image_patches_grad(b: Lowering, grad: Value, sizes: Value) -> Value:
    sliding = Sliding.of(b.op)
    shape, window = sliding.shape_channels_last(b, sizes), sliding.ksize[1:3]
    slides = sliding.slides(b, shape, window)
    grad = b.reshape(grad, [shape[0], *counts(slides), *window, shape[3]])
    for axis, (slide, size) in enumerate(zip(slides, window), 1):
        grad = _overlap_add(b, grad, axis, slide, size)
    return grad


@gradient("ExtractImagePatchesGrad")
def extract_image_patches_grad_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [make_op("ExtractImagePatches", [grad], **op.attrs), None]


@on_export("ExtractImagePatchesGrad")
def export_patches_gradient(op: Operation, grad: Tensor, sizes: Tensor) -> Tensor:
    """Patches of the pixels' numbers, from 1, tell where each element of the gradient belongs. Padding goes to 0."""
    pixels = sizes[1] * sizes[2]
    numbers = arrays.reshape(maths.cast(arrays.range(1, pixels + 1), dtypes.float64), [1, sizes[1], sizes[2], 1])
    places = arrays.reshape(maths.cast(make_op("ExtractImagePatches", [numbers], **op.attrs), dtypes.int32), [-1])
    terms = arrays.transpose(arrays.reshape(grad, [sizes[0], arrays.size(places), sizes[3]]), [1, 0, 2])
    return arrays.reshape(
        arrays.transpose(arrays.unsorted_segment_sum(terms, places, pixels + 1)[1:], [1, 0, 2]), sizes
    )
