"""Resizing that weighs more than two pixels along each axis: bicubic, and by area."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.arrays.arguments import leading, require
from fuseflow.frontend.ops.images.resizing import height_and_width, pixel_positions, resize_op, resized_shape, spacing
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import FLOAT32, INT32

CUBIC_STEPS = 1024  # TensorFlow rounds a position between two pixels to this many steps

Taps = tuple[Value, Value]  # for each new pixel along an axis, some old ones and their weights


@export("image.resize_bicubic")
def resize_bicubic(
    images: Any, size: Any, align_corners: bool = False, name: str | None = None, half_pixel_centers: bool = False
) -> Tensor:
    """NHWC images at the height and width `size`, as float32, interpolated between the sixteen nearest pixels."""
    return resize_op(
        "ResizeBicubic", images, size, name, align_corners=align_corners, half_pixel_centers=half_pixel_centers
    )


def _cubic_taps(b: Lowering, old: Dim, new: Dim) -> Taps:
    """For each new pixel, four old ones and their weights, by the cubic kernel of Keys (1981)."""
    half_pixel = b.op.attrs["half_pixel_centers"]
    positions = b.expand_dims(pixel_positions(b, old, new) - (0.5 if half_pixel else 0), 1)
    below, offsets = b.floor(positions), b.iota([4], 0, FLOAT32) - 1
    x, a = b.abs(b.rint((positions - below) * CUBIC_STEPS) / CUBIC_STEPS - offsets), -0.5 if half_pixel else -0.75
    weights = b.select(x <= 1, ((a + 2) * x - (a + 3)) * x * x + 1, ((a * x - 5 * a) * x + 8 * a) * x - 4 * a)
    wanted = b.cast(below + offsets, INT32)
    pixels = b.minimum(b.maximum(wanted, 0), b.sizes(old - 1, INT32))
    if half_pixel:  # pixels outside the image count for nothing, instead of repeating its edge
        weights = b.select(b.equal(pixels, wanted), weights, 0)
        weights /= b.reduce("add", weights, [1], keepdims=True)
    return pixels, leading(b, weights, 5)


def _resampled(b: Lowering, images: Value, size: Value, taps: Callable[[Lowering, Dim, Dim], Taps]) -> Value:
    """Along each axis in turn, each new pixel as the weighted sum of its taps."""
    x = b.cast(images, FLOAT32)
    for axis, new in enumerate(height_and_width(b, images, size), 1):
        pixels, weights = taps(b, images.shape[axis], new)
        x = b.move_axis(b.reduce("add", b.gather(b.move_axis(x, axis, 0), pixels) * weights, [1]), 0, axis)
    return x


@op(
    "ResizeBicubic",
    signature="T int32 -> resized_images=float32; align_corners=False half_pixel_centers=False",
    shape=resized_shape,
    dtype=always(dtypes.float32),
)
def lower_resize_bicubic(b: Lowering, images: Value, size: Value) -> Value:
    return _resampled(b, images, size, _cubic_taps)


@gradient("ResizeBicubic")
def resize_bicubic_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [make_op("ResizeBicubicGrad", [grad, op.inputs[0]], **op.attrs), None]


@op(
    "ResizeBicubicGrad",
    signature="float32 T -> T; align_corners=False half_pixel_centers=False",
    shape=lambda op: op.inputs[1].shape,
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
)
def lower_resize_bicubic_grad(b: Lowering, grad: Value, images: Value) -> Value:
    require(b, grad.rank == images.rank == 4, "needs images of rank 4, not of shape {}", images.shape)
    for axis in (2, 1):  # the last scatter fills the whole gradient, and should move whole rows
        (pixels, weights), rows = _cubic_taps(b, images.shape[axis], grad.shape[axis]), b.move_axis(grad, axis, 0)
        zeros = b.zeros([images.shape[axis], *rows.shape[1:]], FLOAT32)
        grad = b.move_axis(b.scatter("add", zeros, b.expand_dims(rows, 1) * weights, pixels), 0, axis)
    return b.cast(grad, images.dtype)


@export("image.resize_area")
def resize_area(images: Any, size: Any, align_corners: bool = False, name: str | None = None) -> Tensor:
    """NHWC images at the height and width `size`, as float32, in which each pixel is the mean of what it covers."""
    return resize_op("ResizeArea", images, size, name, align_corners=align_corners)


def _area_taps(b: Lowering, old: Dim, new: Dim) -> Taps:
    """The old pixels that each new one covers, and how much of it each makes up. The last reaches as far as is needed.

    A tap that a new pixel does not need is -1, which reads zero. A weight of zero would let a NaN through.
    """
    trimmed = dims.minimum(1, new - 1) if b.op.attrs["align_corners"] else 0
    length, count = old - trimmed, new - trimmed
    most = length // count + 2 * dims.minimum(1, length % count)
    scale, index = spacing(b, old, new), b.iota([new, 1], 0, FLOAT32)
    start, end = index * scale, (index + 1) * scale
    edges = b.floor(start) + b.iota([dims.maximum(1, most)], 0, FLOAT32)
    pixels = b.select(edges < end, b.minimum(b.cast(edges, INT32), b.sizes(old - 1, INT32)), -1)
    return pixels, leading(b, b.maximum(b.minimum(end, edges + 1) - b.maximum(start, edges), 0) / scale, 5)


@op(
    "ResizeArea",
    signature="T int32 -> resized_images=float32; align_corners=False",
    shape=resized_shape,
    dtype=always(dtypes.float32),
)
def lower_resize_area(b: Lowering, images: Value, size: Value) -> Value:
    return _resampled(b, images, size, _area_taps)
