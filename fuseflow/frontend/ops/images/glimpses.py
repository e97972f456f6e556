"""Windows of images round given points, with noise where they reach outside."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.arrays.arguments import require
from fuseflow.frontend.ops.images.resizing import resized_shape
from fuseflow.frontend.ops.random import philox
from fuseflow.frontend.ops.random.distributions import draw_normal, draw_uniform
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import FLOAT32, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

not_differentiable("ExtractGlimpse")


@export("image.extract_glimpse")
def extract_glimpse(
    input: Any,
    size: Any,
    offsets: Any,
    centered: bool = True,
    normalized: bool = True,
    uniform_noise: bool = True,
    name: str | None = None,
) -> Tensor:
    """From each NHWC image, a window of `size` whose middle is at its offset `[y, x]`.

    A normalized offset is a fraction of the image. A centered one is halved, and counts from the image's middle.
    As in 1.15, the noise is uniform whatever `uniform_noise` says.
    """
    flags: dict[str, Any] = {"centered": centered, "normalized": normalized, "uniform_noise": uniform_noise}
    with name_scope(name, "ExtractGlimpse", [input, size, offsets]) as scope:
        inputs = [
            convert_to_tensor(input, dtypes.float32, "input"),
            convert_to_tensor(size, dtypes.int32, "size"),
            convert_to_tensor(offsets, dtypes.float32, "offsets"),
        ]
        attrs: dict[str, Any] = {key: bool(flag) for key, flag in flags.items()}
        return make_op("ExtractGlimpse", inputs, scope, noise="uniform", **attrs)


def _glimpses_shape(op: Operation) -> TensorShape:
    shape = resized_shape(op)
    return op.inputs[2].shape.merge_with([shape[0], 2])[:1].concatenate(shape[1:])


def _noise(b: Lowering, images: Value, shape: list[Dim], kind: str) -> Value:
    """Within the range of each image, or normal like each of its channels and within the range of that."""
    require(b, kind in ("uniform", "gaussian", "zero"), f"noise must be uniform, gaussian or zero, not {kind!r}")
    if kind == "zero":
        return b.zeros([], FLOAT32)
    stream, axes = philox.reserve(b, 0, 0, dims.product(shape)), [1, 2, 3] if kind == "uniform" else [1, 2]
    low, high = (b.reduce(combine, images, axes, keepdims=True) for combine in ("minimum", "maximum"))
    if kind == "uniform":
        return low + (high - low) * draw_uniform(b, shape, stream, dtypes.float32)
    pixels = images.shape[1] * images.shape[2]
    mean = b.reduce("add", images, axes, keepdims=True) / pixels
    deviation = b.sqrt(b.reduce("add", (images - mean) * (images - mean), axes, keepdims=True) / pixels)
    return b.minimum(b.maximum(mean + deviation * draw_normal(b, shape, stream, dtypes.float32), low), high)


@op(
    "ExtractGlimpse",
    signature="float32 int32 float32 -> glimpse=float32; centered=True normalized=True uniform_noise=True"
    " noise='uniform'",
    shape=_glimpses_shape,
    stateful=True,
)
def lower_extract_glimpse(
    b: Lowering,
    images: Value,
    size: Value,
    offsets: Value,
    *,
    centered: bool,
    normalized: bool,
    uniform_noise: bool,
    noise: str,
) -> Value:
    require(b, images.rank == 4, "needs images of rank 4, not of shape {}", images.shape)
    batch, sizes = images.shape[0], b.as_shape(b.conform(size, [2], "the size has shape {} where {} is needed"))
    offsets = b.conform(offsets, [batch, 2], "the offsets have shape {} where {} is needed")

    def along(axis: int) -> tuple[Value, Value]:
        middle, extent = b.narrow(offsets, 1, axis, 1), b.sizes(images.shape[axis + 1], FLOAT32)
        middle = middle * extent if normalized else middle
        middle = middle / 2 + extent / 2 if centered else middle
        start = b.cast(middle - b.sizes(sizes[axis], FLOAT32) / 2, INT64)
        pixels = b.expand_dims(start + b.iota([sizes[axis]]), 2 - axis)
        return pixels, (pixels >= 0) & (pixels < images.shape[axis + 1])

    (rows, has_row), (columns, has_column) = along(0), along(1)
    seen = b.gather(images, b.iota([batch, 1, 1]), rows, columns)
    filling = _noise(b, images, list(seen.shape), noise or ("uniform" if uniform_noise else "gaussian"))
    return b.select(b.expand_dims(has_row & has_column, 3), seen, filling)
