"""Rotating, moving and otherwise projecting images.

A flat transform `[a, b, c, d, e, f, g, h]` says where the output's pixel (x, y) is read from in the input: at
`(a*x + b*y + c, d*x + e*y + f) / (g*x + h*y + 1)`.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INDICES, check_dtype, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient, on_import, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import known_sizes, require
from fuseflow.frontend.ops.linalg.solvers import matrix_inverse
from fuseflow.ir import Value
from fuseflow.ir.program import FLOAT32, INT32

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node
    from fuseflow.frontend.lowering.lowering import Lowering

_TYPE = "ImageProjectiveTransformV2"
_DTYPES = FLOATS | INDICES | {dtypes.uint8}
_INTERPOLATIONS = "NEAREST", "BILINEAR"
# By the rank of an image or a batch, the index that makes it NHWC, and the one that undoes that.
_AS_NHWC: dict[int | None, tuple[Any, Any]] = {2: ((None, ..., None), (0, ..., 0)), 3: (None, 0), 4: (..., ...)}


def _batched(value: Any, rank: int, what: str) -> Tensor:
    """Float32 things of this rank, or one such thing as a batch of one."""
    x = convert_to_tensor(value, dtypes.float32, what)
    if x.shape.rank not in (rank, rank + 1):
        raise TypeError(f"{what} must have the rank {rank} or {rank + 1}, but has shape {x.shape}")
    return x[None] if x.shape.rank == rank else x


def _as_nhwc(images: Tensor) -> Tensor:
    if images.shape.rank not in _AS_NHWC:
        raise TypeError(f"Images must be known to have 2, 3 or 4 axes, but have shape {images.shape}")
    return images if images.shape.rank == 4 else images[_AS_NHWC[images.shape.rank][0]]


@export("contrib.image.transform")
def transform(
    images: Any, transforms: Any, interpolation: str = "NEAREST", output_shape: Any = None, name: str | None = None
) -> Tensor:
    """HW, HWC or NHWC images under one flat transform, or one for each. Zeros lie outside them."""
    if (interpolation := interpolation.upper()) not in _INTERPOLATIONS:
        raise ValueError(f"interpolation must be one of {_INTERPOLATIONS}, not {interpolation!r}")
    with name_scope(name, "transform", [images, transforms]):
        given = check_dtype(_TYPE, "images", convert_to_tensor(images, name="images"), _DTYPES)
        x = _as_nhwc(given)
        size = arrays.shape(x)[1:3] if output_shape is None else output_shape
        inputs = [x, _batched(transforms, 1, "transforms"), convert_to_tensor(size, dtypes.int32, "output_shape")]
        y = make_op(_TYPE, inputs, interpolation=interpolation)
        return y if given.shape.rank == 4 else y[_AS_NHWC[given.shape.rank][1]]


@export("contrib.image.rotate")
def rotate(images: Any, angles: Any, interpolation: str = "NEAREST", name: str | None = None) -> Tensor:
    """Images turned counter-clockwise about their middles, by one angle in radians or one for each."""
    with name_scope(name, "rotate", [images, angles]):
        images = convert_to_tensor(images, name="images")
        sizes = maths.to_float(arrays.shape(_as_nhwc(images)))
        return transform(images, angles_to_projective_transforms(angles, sizes[1], sizes[2]), interpolation)


@export("contrib.image.translate")
def translate(images: Any, translations: Any, interpolation: str = "NEAREST", name: str | None = None) -> Tensor:
    """Images moved by one pair `[dx, dy]`, or one for each."""
    with name_scope(name, "translate", [images, translations]):
        return transform(images, translations_to_projective_transforms(translations), interpolation)


@export("contrib.image.angles_to_projective_transforms")
def angles_to_projective_transforms(
    angles: Any, image_height: Any, image_width: Any, name: str | None = None
) -> Tensor:
    with name_scope(name, "angles_to_projective_transforms", [angles]):
        angles = _batched(angles, 0, "angles")
        cos, sin, zero = maths.cos(angles), maths.sin(angles), arrays.zeros_like(angles)
        bottom, right = image_height - 1, image_width - 1
        dx, dy = (right - (cos * right - sin * bottom)) / 2, (bottom - (sin * right + cos * bottom)) / 2
        return arrays.stack([cos, -sin, dx, sin, cos, dy, zero, zero], 1)


@export("contrib.image.translations_to_projective_transforms")
def translations_to_projective_transforms(translations: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "translations_to_projective_transforms", [translations]):
        shifts = _batched(translations, 1, "translations")
        zero = arrays.zeros_like(shifts[:, 0])
        return arrays.stack([zero + 1, zero, -shifts[:, 0], zero, zero + 1, -shifts[:, 1], zero, zero], 1)


def _rows(value: Any, rank: int, size: int) -> Tensor:
    x = convert_to_tensor(value, name="transforms", preferred_dtype=dtypes.float32)
    if x.shape.rank not in (rank, rank + 1):
        raise ValueError(f"The transforms must have the rank {rank} or {rank + 1}, but have shape {x.shape}")
    return arrays.reshape(x, [-1, size])


@export("contrib.image.flat_transforms_to_matrices")
def flat_transforms_to_matrices(transforms: Any) -> Tensor:
    with name_scope("flat_transforms_to_matrices", values=[transforms]):
        return arrays.reshape(arrays.pad(_rows(transforms, 1, 8), [[0, 0], [0, 1]], constant_values=1), [-1, 3, 3])


@export("contrib.image.matrices_to_flat_transforms")
def matrices_to_flat_transforms(transform_matrices: Any) -> Tensor:
    with name_scope("matrices_to_flat_transforms", values=[transform_matrices]):
        rows = _rows(transform_matrices, 2, 9)
        return rows[:, :8] / rows[:, 8:]


@export("contrib.image.compose_transforms")
def compose_transforms(*transforms: Any) -> Tensor:
    """The flat transforms that do what applying these to an image one after another does."""
    if not transforms:
        raise ValueError("compose_transforms needs at least one transform")
    with name_scope("compose_transforms", values=transforms):
        return matrices_to_flat_transforms(functools.reduce(maths.matmul, map(flat_transforms_to_matrices, transforms)))


def _projected_shape(op: Operation) -> TensorShape:
    images, transforms, size = op.inputs
    transforms.shape.assert_is_compatible_with([None, 8])
    size.shape.assert_is_compatible_with([2])
    shape = images.shape.with_rank(4)
    return TensorShape([shape[0], *known_sizes(size).with_rank(2), shape[3]])


@op(
    _TYPE,
    signature="dtype float32 int32 -> transformed_images=dtype; interpolation:str fill_mode=='CONSTANT'",
    shape=_projected_shape,
)
def lower_projective_transform(
    b: Lowering, images: Value, transforms: Value, size: Value, *, interpolation: str
) -> Value:
    message = "needs images of rank 4 and transforms of rank 2, not of shapes {} and {}"
    require(b, images.rank == 4 and transforms.rank == 2, message, images.shape, transforms.shape)
    require(b, interpolation in _INTERPOLATIONS, f"interpolation must be one of {_INTERPOLATIONS}")
    height, width = b.as_shape(b.conform(size, [2], "output_shape has shape {} where {} is needed"))
    batch, count = images.shape[0], transforms.shape[0]
    transforms = b.conform(transforms, [count, 8], "the transforms have shape {} where {} is needed")
    b.broadcast(transforms, [batch, 8])  # fails unless there is one, or one for each image
    t = [b.reshape(b.pick(transforms, 1, i), [count, 1, 1]) for i in range(8)]
    y, x, image = b.iota([height, 1], 0, FLOAT32), b.iota([width], 0, FLOAT32), b.iota([batch, 1, 1], 0, INT32)
    depth = t[6] * x + t[7] * y + 1

    def within_reach(position: Value, extent: Any) -> Value:
        """Any position that reads only zeros, infinite ones included, becomes the same one."""
        return b.select((position > -2) & (position < extent + 1), position, -2)

    row = within_reach((t[3] * x + t[4] * y + t[5]) / depth, images.shape[1])
    column = within_reach((t[0] * x + t[1] * y + t[2]) / depth, images.shape[2])

    def pixels(rows: Value, columns: Value) -> Value:
        return b.gather(images, image, b.cast(rows, INT32), b.cast(columns, INT32))

    def nearest(position: Value) -> Value:
        """Halves go away from zero."""
        below = b.floor(position)
        return below + b.cast(b.select(position < 0, position - below > 0.5, position - below >= 0.5), FLOAT32)

    if interpolation == "NEAREST":
        return pixels(nearest(row), nearest(column))

    def between(position: Value, read: Any) -> Value:
        below = b.floor(position)
        shares = b.expand_dims(below + 1 - position, 3), b.expand_dims(position - below, 3)
        return shares[0] * read(below) + shares[1] * read(below + 1)

    return b.cast(between(row, lambda y: between(column, lambda x: b.cast(pixels(y, x), FLOAT32))), images.dtype)


@gradient(_TYPE)
def projective_transform_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """As in TensorFlow, the gradient is carried back by the inverse transform, which only approximates the true one."""
    images, transforms, _ = op.inputs
    matrices = flat_transforms_to_matrices(arrays.ensure_shape(transforms, [None, 8]))
    inputs = [grad, matrices_to_flat_transforms(matrix_inverse(matrices)), arrays.shape(images)[1:3]]
    return [make_op(_TYPE, inputs, interpolation=op.attrs["interpolation"]), None, None]


@on_import("ImageProjectiveTransform", signature="dtype float32 -> transformed_images=dtype; interpolation:str")
def import_without_size(node: Node, images: Tensor, transforms: Tensor) -> Operation:
    return node.as_op(_TYPE, [images, transforms, arrays.shape(images)[1:3]])
