"""Flipping, cropping, padding and resizing an image, or a batch of them, with channels last."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control import cond
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import identity
from fuseflow.frontend.ops.images.checks import provided, with_pixels
from fuseflow.frontend.ops.images.resizing import resize_bilinear, resize_nearest_neighbor
from fuseflow.frontend.ops.images.smooth_resizing import resize_area, resize_bicubic
from fuseflow.frontend.ops.random import random_uniform


@export("image.ResizeMethod")
class ResizeMethod:
    """The methods of `resize_images`."""

    BILINEAR, NEAREST_NEIGHBOR, BICUBIC, AREA = range(4)


_RESIZERS: dict[int, Callable[..., Tensor]] = dict(
    enumerate([resize_bilinear, resize_nearest_neighbor, resize_bicubic, resize_area])
)


def _image_or_batch(image: Any) -> Tensor:
    """An image or a batch. A tensor of unknown rank is taken for one image."""
    x = convert_to_tensor(image, name="image")
    if x.shape.rank is None:
        x = arrays.ensure_shape(x, [None] * 3)
    if x.shape.rank not in (3, 4):
        raise ValueError(f"'image' must have either 3 or 4 dimensions, but has shape {x.shape}")
    return x


def _as_image(image: Any) -> Tensor:
    return with_pixels(_image_or_batch(image))


def _known(x: Any) -> Any:
    """`x` as a number if it is known, so that the shapes which follow from it are."""
    value = constant_value(convert_to_tensor(x))
    return x if value is None else int(value)


def _extent(x: Tensor) -> list[Any]:
    return [_known(arrays.shape(x)[axis]) for axis in (-3, -2)]


def _spatial(x: Tensor, pair: Sequence[Any], other: Any) -> list[Any]:
    """An item for each axis: `pair` for the height and the width, and `other` for the rest."""
    return [other] * (len(x.shape) - 3) + [*pair, other]


def _sized(x: Tensor, sizes: Sequence[Any], like: Tensor) -> Tensor:
    x.set_shape(like.shape[:-3] + [None if isinstance(size, Tensor) else size for size in sizes] + like.shape[-1:])
    return x


@export("image.flip_left_right")
def flip_left_right(image: Any) -> Tensor:
    """The mirror image along the width."""
    return arrays.reverse(_as_image(image), [-2], "flip_left_right")


@export("image.flip_up_down")
def flip_up_down(image: Any) -> Tensor:
    """The mirror image along the height."""
    return arrays.reverse(_as_image(image), [-3], "flip_up_down")


def _randomly(flip: Callable[[Any], Tensor], image: Any, seed: int | None) -> Tensor:
    with name_scope(f"random_{flip.__name__}", values=[image]):
        x = _as_image(image)
        if x.shape.rank == 3:
            return arrays.where(random_uniform([], seed=seed) < 0.5, flip(x), x)
        return arrays.where(random_uniform(arrays.shape(x)[:1], seed=seed) > 0.5, flip(x), x)


@export("image.random_flip_left_right")
def random_flip_left_right(image: Any, seed: int | None = None) -> Tensor:
    """Mirrors each image along its width, with a chance of one half."""
    return _randomly(flip_left_right, image, seed)


@export("image.random_flip_up_down")
def random_flip_up_down(image: Any, seed: int | None = None) -> Tensor:
    """Mirrors each image along its height, with a chance of one half."""
    return _randomly(flip_up_down, image, seed)


@export("image.transpose", "image.transpose_image")
def transpose(image: Any, name: str | None = None) -> Tensor:
    """Swaps the height and the width."""
    x = _as_image(image)
    return arrays.transpose(x, [1, 0, 2] if x.shape.rank == 3 else [0, 2, 1, 3], name or "transpose")


@export("image.rot90")
def rot90(image: Any, k: Any = 1, name: str | None = None) -> Tensor:
    """Turns images counter-clockwise, `k` times by 90 degrees."""
    with name_scope(name, "rot90", [image, k]):
        x, k = _as_image(image), _known(k) % 4

        def choose(flag: Any, change: Callable[[Tensor], Tensor], y: Tensor) -> Tensor:
            return cond(flag, lambda: change(y), lambda: y) if isinstance(flag, Tensor) else change(y) if flag else y

        x = choose(k % 2 > 0, lambda y: transpose(flip_left_right(y)), x)
        return identity(choose(k > 1, lambda y: arrays.reverse(y, [-3, -2]), x))


@export("image.crop_to_bounding_box")
def crop_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Tensor:
    """The part of this size whose top left corner is at these offsets."""
    with name_scope("crop_to_bounding_box", values=[image]):
        x = _as_image(image)
        starts, sizes = [_known(offset_height), _known(offset_width)], [_known(target_height), _known(target_width)]
        fits = [
            test
            for at, size, whole in zip(starts, sizes, _extent(x))
            for test in (at >= 0, size > 0, at + size <= whole)
        ]
        x = provided(x, fits, "The box must have a positive size, and lie inside the image.")
        return _sized(arrays.slice(x, _spatial(x, starts, 0), _spatial(x, sizes, -1)), sizes, x)


@export("image.pad_to_bounding_box")
def pad_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Tensor:
    """Zeros of this size, with the image's top left corner at these offsets."""
    with name_scope("pad_to_bounding_box", values=[image]):
        x = _as_image(image)
        starts, sizes = [_known(offset_height), _known(offset_width)], [_known(target_height), _known(target_width)]
        margins = [[at, size - at - own] for at, size, own in zip(starts, sizes, _extent(x))]
        x = provided(x, [margin >= 0 for pair in margins for margin in pair], "The image must lie inside the target.")
        return _sized(arrays.pad(x, _spatial(x, margins, [0, 0])), sizes, x)


@export("image.resize_image_with_crop_or_pad", "image.resize_with_crop_or_pad")
def resize_image_with_crop_or_pad(image: Any, target_height: Any, target_width: Any) -> Tensor:
    """Brings images to a size by cropping them, or by padding them with zeros, evenly on both sides."""
    with name_scope("resize_image_with_crop_or_pad", values=[image]):
        x, sizes = _as_image(image), [target_height, target_width]
        extent = _extent(x)
        kept = [
            maths.minimum(*pair) if any(isinstance(n, Tensor) for n in pair) else min(pair)
            for pair in zip(sizes, extent)
        ]
        x = crop_to_bounding_box(x, *((whole - part) // 2 for whole, part in zip(extent, kept)), *kept)
        return pad_to_bounding_box(x, *((whole - part) // 2 for whole, part in zip(sizes, kept)), *sizes)


@export("image.central_crop")
def central_crop(image: Any, central_fraction: float) -> Tensor:
    """The middle of images: this fraction of their height and of their width."""
    if not 0 < central_fraction <= 1:
        raise ValueError("central_fraction must be within (0, 1]")
    with name_scope("central_crop", values=[image]):
        if central_fraction == 1:
            return convert_to_tensor(image, name="image")
        x = _as_image(image)

        def margin(size: Any) -> Any:
            if not isinstance(size, Tensor):
                return int((size - size * central_fraction) / 2)
            size = maths.cast(size, dtypes.float64)
            return maths.cast((size - size * central_fraction) / 2, dtypes.int32)

        (height, width), (top, left) = _extent(x), map(margin, _extent(x))
        return crop_to_bounding_box(x, top, left, height - 2 * top, width - 2 * left)


def _size_within(limits: Tensor, x: Tensor) -> Tensor:
    """The largest size that has the proportions of `x`."""
    extent, room = maths.cast(_extent(x), dtypes.float32), maths.cast(limits, dtypes.float32)
    if (old := constant_value(extent)) is not None and (new := constant_value(room)) is not None:
        return convert_to_tensor(((new / old).min() * old).round().astype("int32"))
    return maths.cast(maths.round(maths.reduce_min(room / extent) * extent), dtypes.int32)


@export("image.resize", "image.resize_images")
def resize_images(
    images: Any,
    size: Any,
    method: int = ResizeMethod.BILINEAR,
    align_corners: bool = False,
    preserve_aspect_ratio: bool = False,
    name: str | None = None,
) -> Tensor:
    """Images at the height and width `size`, or within it. Those known to have that size are given back as they are."""
    if method not in _RESIZERS:
        raise ValueError(f"Resize method is not implemented: {method!r}")
    with name_scope(name, "resize", [images, size]):
        x = _image_or_batch(images)
        try:
            size = convert_to_tensor(size, dtypes.int32, "size")
            size.shape.assert_is_compatible_with([2])
        except (TypeError, ValueError):
            raise ValueError(f"'size' must be two int32 numbers, the new height and width, not {size!r}") from None
        if preserve_aspect_ratio:
            size = _size_within(size, x)
        wanted = constant_value_as_shape(size)
        if wanted.is_fully_defined() and wanted.sizes == x.shape[-3:-1].sizes:
            return x
        if x.shape.rank == 4:
            return _RESIZERS[method](x, size, align_corners)
        return arrays.squeeze(_RESIZERS[method](arrays.expand_dims(x, 0), size, align_corners), [0])


@export("image.resize_image_with_pad")
def resize_image_with_pad(
    image: Any, target_height: Any, target_width: Any, method: int = ResizeMethod.BILINEAR, align_corners: bool = False
) -> Tensor:
    """Resizes images to fit within a size without distortion, and pads them to it with zeros."""
    with name_scope("resize_image_with_pad", values=[image]):
        x = _as_image(image)
        extent, target = (maths.cast(pair, dtypes.float32) for pair in (_extent(x), [target_height, target_width]))
        fitted = extent / maths.reduce_max(extent / target)
        margins = maths.maximum(maths.cast((target - fitted) / 2, dtypes.int32), 0)
        x = resize_images(x, maths.cast(fitted, dtypes.int32), method, align_corners)
        return pad_to_bounding_box(x, margins[0], margins[1], target_height, target_width)
