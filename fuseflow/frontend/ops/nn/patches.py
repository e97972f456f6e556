"""Copying every window of an image into the channels."""

from __future__ import annotations

import functools
import math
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


@export("extract_volume_patches")
def extract_volume_patches(input: Any, ksizes: Any, strides: Any, padding: Any, name: str | None = None) -> Tensor:
    """Each window of NDHWC volumes, flattened in the order plane, row, column, channel."""
    settings = {"ksizes": ksizes, "strides": strides}
    attrs: dict[str, Any] = {what: per_axis(what, value, "NDHWC") for what, value in settings.items()}
    attrs["padding"] = padding_attr(padding)
    return make_uniform_op("ExtractVolumePatches", NUMBERS, {"input": input}, name, **attrs)


def _patches_shape(op: Operation) -> TensorShape:
    sliding = Sliding.of(op)
    image, axes = op.inputs[0].shape.with_rank(sliding.rank), range(1, sliding.rank - 1)
    space = (sliding.static_count(axis, image[axis].value, sliding.ksize[axis]) for axis in axes)
    return TensorShape([image[0], *space, image[-1] * math.prod(sliding.ksize[1:-1])])


@op(
    "ExtractImagePatches",
    signature="T -> patches=T; ksizes:ints strides:ints rates:ints padding:str",
    shape=_patches_shape,
)
@op("ExtractVolumePatches", signature="T -> patches=T; ksizes:ints strides:ints padding:str", shape=_patches_shape)
def lower_extract_patches(b: Lowering, x: Value) -> Value:
    sliding = Sliding.of(b.op)
    x = sliding.channels_last(b, x)
    view = windows(b, x, sliding.slides(b, x.shape, sliding.ksize[1:-1]))
    return b.reshape(view, [*view.shape[: x.rank - 1], dims.product(view.shape[x.rank - 1 :])])


@gradient("ExtractImagePatches", "ExtractVolumePatches")
def extract_patches_gradient(op: Operation, grad: Tensor) -> Tensor:
    return make_op(f"{op.type}Grad", [grad, arrays.shape(op.inputs[0])], **op.attrs)


def _overlap_add(b: Lowering, patches: Value, axis: int, slide: Slide, size: int, inner: int) -> Value:
    """Turns `axis`, which counts windows, into pixels, by adding up `inner`, which runs within a window."""

    def placed(offset: int) -> Value:
        part = b.pick(patches, inner, offset)

        def along(here: Dim, elsewhere: Any) -> list[Any]:
            return [here if i == axis else other for i, other in enumerate(elsewhere)]

        zeros, ones = [0] * part.rank, [1] * part.rank
        spaced = b.pad(part, zeros, along(slide.count * slide.stride, part.shape), steps=along(slide.stride, ones))
        return shifted(b, spaced, along(offset * slide.dilation - slide.before, zeros), along(slide.extent, part.shape))

    return functools.reduce(operator.add, map(placed, range(size)))


@op("ExtractImagePatchesGrad", shape=lambda op: constant_value_as_shape(op.inputs[1]).with_rank(4))
@op("ExtractVolumePatchesGrad", shape=lambda op: constant_value_as_shape(op.inputs[1]).with_rank(5))
def lower_extract_patches_grad(b: Lowering, grad: Value, sizes: Value) -> Value:
    sliding = Sliding.of(b.op)
    shape, window = sliding.shape_channels_last(b, sizes), sliding.ksize[1:-1]
    slides = sliding.slides(b, shape, window)
    grad = b.reshape(grad, [shape[0], *counts(slides), *window, shape[-1]])
    for axis, (slide, size) in enumerate(zip(slides, window), 1):
        grad = _overlap_add(b, grad, axis, slide, size, len(slides) + 1)
    return grad


@gradient("ExtractImagePatchesGrad", "ExtractVolumePatchesGrad")
def extract_patches_grad_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [make_op(op.type.removesuffix("Grad"), [grad], **op.attrs), None]


@on_export("ExtractImagePatchesGrad", "ExtractVolumePatchesGrad")
def export_patches_gradient(op: Operation, grad: Tensor, sizes: Tensor) -> Tensor:
    """Patches of the pixels' numbers, from 1, tell where each element of the gradient belongs. Padding goes to 0."""
    pixels, forward = maths.reduce_prod(sizes[1:-1]), op.type.removesuffix("Grad")
    shape = arrays.concat([[1], sizes[1:-1], [1]], 0)
    numbers = arrays.reshape(maths.cast(arrays.range(1, pixels + 1), dtypes.float64), shape)
    places = arrays.reshape(maths.cast(make_op(forward, [numbers], **op.attrs), dtypes.int32), [-1])
    terms = arrays.transpose(arrays.reshape(grad, [sizes[0], arrays.size(places), sizes[-1]]), [1, 0, 2])
    return arrays.reshape(
        arrays.transpose(arrays.unsorted_segment_sum(terms, places, pixels + 1)[1:], [1, 0, 2]), sizes
    )
