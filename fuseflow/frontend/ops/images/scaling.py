"""ScaleAndTranslate, the op by which TensorFlow 2 resizes with antialiasing or with a wide kernel."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from fuseflow import dtypes
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.arrays.arguments import counted_size, leading, require
from fuseflow.frontend.ops.images.resizing import height_and_width, resized_shape
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import FLOAT32, INT32

LEAST_TOTAL_WEIGHT = 1000 * float(np.finfo(np.float32).tiny)  # below this, a pixel is left black
_ATTRS = "kernel_type='lanczos3' antialias=True"

Kernel = Callable[[Lowering, Value], Value]  # from a distance within the kernel's radius to a weight


def _lanczos(radius: int) -> Kernel:
    return lambda b, x: b.select(
        x <= 1e-3, 1, radius * b.sin(math.pi * x) * b.sin(math.pi * x / radius) / (math.pi**2 * x * x)
    )


def _cubic(near: list[float], far: list[float]) -> Kernel:
    def at(x: Value, c: list[float]) -> Value:
        return ((c[0] * x + c[1]) * x + c[2]) * x + c[3]

    return lambda b, x: b.select(x < 1, at(x, near), at(x, far))


_KERNELS: dict[str, tuple[float, Kernel]] = {
    **{f"lanczos{radius}": (radius, _lanczos(radius)) for radius in (1, 3, 5)},
    "gaussian": (1.5, lambda b, x: b.exp(-2 * x * x)),
    "box": (1, lambda b, x: b.cast(x < 0.5, FLOAT32) + 0.5 * b.cast(b.equal(x, 0.5), FLOAT32)),
    "triangle": (1, lambda b, x: 1 - x),
    "keyscubic": (2, _cubic([1.5, -2.5, 0, 1], [-0.5, 2.5, -4, 2])),
    "mitchellcubic": (2, _cubic([7 / 6, -2, 0, 8 / 9], [-7 / 18, 2, -10 / 3, 16 / 9])),
}


def _taps(b: Lowering, old: Dim, new: Dim, scales: Value, shifts: Value, axis: int) -> tuple[Value, Value]:
    """For each new pixel along an axis, old ones and their weights. One that it does not need is -1, and reads zero."""
    kind = b.op.attrs["kernel_type"].lower()
    require(b, kind in _KERNELS, f"kernel_type must be one of {', '.join(_KERNELS)}")
    radius, kernel = _KERNELS[kind]
    message = "the scale or the translation has shape {} where {} is needed"
    scale, shift = (b.pick(b.conform(x, [2], message), 0, axis - 1) for x in (scales, shifts))
    b.check(scale > 0, "the scale must be positive, but is {}", scale)
    spacing = 1 / scale
    width = b.maximum(spacing, 1) if b.op.attrs["antialias"] else b.constant(1, FLOAT32)
    reach = radius * width
    most = dims.minimum(counted_size(b, b.cast(b.minimum(2 * b.ceil(reach) + 1, old), INT32)), old)

    centres = (b.iota([new, 1], 0, FLOAT32) + 0.5) * spacing - spacing * shift
    pixels = b.maximum(b.ceil(centres - reach - 0.5), 0) + b.iota([most], 0, FLOAT32)
    distances = b.abs((pixels + 0.5 - centres) * (1 / width))
    is_used = (distances < radius) & (pixels < old) & (centres >= 0) & (centres <= old)
    weights = b.select(is_used, kernel(b, distances), 0)
    total = b.reduce("add", weights, [1], keepdims=True)
    weights = b.select(b.abs(total) >= LEAST_TOTAL_WEIGHT, weights * (1 / total), 0)
    return b.select(is_used, b.cast(pixels, INT32), -1), leading(b, weights, 5)


@op(
    "ScaleAndTranslate",
    signature=f"T int32 float32 float32 -> resized_images=float32; {_ATTRS}",
    shape=resized_shape,
    dtype=always(dtypes.float32),
)
def lower_scale_and_translate(b: Lowering, images: Value, size: Value, scales: Value, shifts: Value) -> Value:
    x = b.cast(images, FLOAT32)
    for axis, new in enumerate(height_and_width(b, images, size), 1):
        pixels, weights = _taps(b, images.shape[axis], new, scales, shifts, axis)
        x = b.move_axis(b.reduce("add", b.gather(b.move_axis(x, axis, 0), pixels) * weights, [1]), 0, axis)
    return x


@gradient("ScaleAndTranslate")
def scale_and_translate_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    images, _, *placing = op.inputs
    attrs = {key: op.attrs[key] for key in ("kernel_type", "antialias")}
    return [make_op("ScaleAndTranslateGrad", [grad, images, *placing], **attrs), None, None, None]


@op("ScaleAndTranslateGrad", signature=f"T T float32 float32 -> T; {_ATTRS}", shape=lambda op: op.inputs[1].shape)
def lower_scale_and_translate_grad(b: Lowering, grad: Value, images: Value, scales: Value, shifts: Value) -> Value:
    require(b, grad.rank == images.rank == 4, "needs images of rank 4, not of shape {}", images.shape)
    for axis in (1, 2):
        pixels, weights = _taps(b, images.shape[axis], grad.shape[axis], scales, shifts, axis)
        rows = b.move_axis(grad, axis, 0)
        zeros = b.zeros([images.shape[axis], *rows.shape[1:]], FLOAT32)
        grad = b.move_axis(b.scatter("add", zeros, b.expand_dims(rows, 1) * weights, pixels), 0, axis)
    return grad
