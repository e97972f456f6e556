"""The values of pixels: their types, colour spaces and adjustments."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, NUMBERS, check_dtype
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import composition
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import identity
from fuseflow.frontend.ops.images.checks import one_number, provided, with_pixels
from fuseflow.frontend.ops.maths.reductions import reduce_std
from fuseflow.frontend.ops.random import random_uniform

GREY_WEIGHTS = [0.2989, 0.5870, 0.1140]
# The rows give Y, U and V from red, green and blue.
_YUV = np.array([[0.299, 0.587, 0.114], [-0.14714119, -0.28886916, 0.43601035], [0.61497538, -0.51496512, -0.10001026]])
_RGB = np.array([[1, 0, 1.13988303], [1, -0.394642334, -0.58062185], [1, 2.03206185, 0]])  # the inverse

_YIQ = np.array([[0.299, 0.587, 0.114], [0.59590059, -0.27455667, -0.32134392], [0.2115, -0.52273617, 0.31119955]])
_ROUGH_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])  # contrib.image's
_RGB_OF_YIQ = np.array([[1, 0.95598634, 0.6208248], [1, -0.27201283, -0.64720424], [1, -1.10674021, 1.70423049]])


@export("image.convert_image_dtype")
def convert_image_dtype(image: Any, dtype: Any, saturate: bool = False, name: str | None = None) -> Tensor:
    """`image` in another type. Floats run from 0 to 1, and integers from 0 to their largest."""
    with name_scope(name, "convert_image", [image]) as scope:
        x = check_dtype("convert_image_dtype", "image", convert_to_tensor(image, name="image"), NUMBERS)
        old, new = x.dtype.base_dtype, dtypes.as_dtype(dtype).base_dtype
        cast: Any = maths.saturate_cast if saturate and new.is_integer else maths.cast
        if old is new:
            return identity(x, scope)
        if old.is_integer and new.is_integer and old.max > new.max:
            x = cast(x // ((int(old.max) + 1) // (int(new.max) + 1)), new)
        elif old.is_integer:
            x = cast(x, new) * ((int(new.max) + 1) // (int(old.max) + 1) if new.is_integer else 1 / old.max)
        else:
            x = cast(x * (new.max + 0.5) if new.is_integer else x, new)
        return identity(x, scope)


def _adjusted(name: str, image: Any, adjust: Callable[[Tensor], Tensor], saturate: bool = True) -> Tensor:
    """`adjust` of the image as floats, in the image's own type."""
    with name_scope(name, values=[image]) as scope:
        x = convert_to_tensor(image, name="image")
        floats = x if x.dtype.base_dtype is dtypes.float16 else convert_image_dtype(x, dtypes.float32)
        return convert_image_dtype(adjust(floats), x.dtype, saturate, scope)


@export("image.per_image_standardization")
def per_image_standardization(image: Any) -> Tensor:
    """Each image with mean 0 and variance 1. The result has the image's type, so cast integers first."""

    def standardise(x: Tensor) -> Tensor:
        x = with_pixels(x)
        axes, floor = [-3, -2, -1], maths.rsqrt(maths.cast(maths.reduce_prod(arrays.shape(x)[-3:]), x.dtype))
        return (x - maths.reduce_mean(x, axes, True)) / maths.maximum(reduce_std(x, axes, True), floor)

    return _adjusted("per_image_standardization", image, standardise)


@export("image.adjust_brightness")
def adjust_brightness(image: Any, delta: Any) -> Tensor:
    """Adds `delta`, on the scale of floats."""
    return _adjusted("adjust_brightness", image, lambda x: x + maths.cast(delta, x.dtype))


@export("image.adjust_contrast")
@composition("AdjustContrastv2", signature="T float32 -> T")
def adjust_contrast(images: Any, contrast_factor: Any) -> Tensor:
    """Scales each channel of each image about its mean."""

    def stretch(x: Tensor) -> Tensor:
        mean = maths.reduce_mean(x, [-3, -2], keepdims=True)
        factor = maths.cast(contrast_factor, x.dtype)
        if factor.shape.rank:
            raise ValueError(f"contrast_factor must be a scalar, but has shape {factor.shape}")
        return (x - mean) * one_number(factor, x.dtype, "contrast_factor") + mean

    return _adjusted("adjust_contrast", images, stretch)


@export("image.adjust_gamma")
def adjust_gamma(image: Any, gamma: Any = 1, gain: Any = 1) -> Tensor:
    """`gain * image ** gamma`, on the scale of floats."""

    def correct(x: Tensor) -> Tensor:
        power: Any = gamma if isinstance(gamma, numbers.Real) else one_number(gamma, x.dtype, "gamma")
        return gain * provided(x, [power >= 0], "Gamma should be a non-negative real number.") ** power

    return _adjusted("adjust_gamma", image, correct)


def _channels(op_type: str, images: Any) -> list[Tensor]:
    return arrays.unstack(check_dtype(op_type, "images", convert_to_tensor(images, name="images"), FLOATS), 3, -1)


@export("image.rgb_to_hsv")
@composition("RGBToHSV", signature="T -> T")
def rgb_to_hsv(images: Any, name: str | None = None) -> Tensor:
    """The hue, saturation and value of each pixel, from 0 to 1."""
    with name_scope(name, "RGBToHSV", [images]) as scope:
        red, green, blue = _channels("RGBToHSV", images)
        value = maths.maximum(maths.maximum(red, green), blue)
        spread, zero = value - maths.minimum(maths.minimum(red, green), blue), arrays.zeros_like(red)
        if_not_red = arrays.where(maths.equal(green, value), blue - red + 2 * spread, red - green + 4 * spread)
        hue = maths.div_no_nan(arrays.where(maths.equal(red, value), green - blue, if_not_red), 6 * spread)
        saturation = arrays.where(value > 0, maths.div_no_nan(spread, value), zero)
        return arrays.stack([arrays.where(hue < 0, hue + 1, hue), saturation, value], -1, scope)


@export("image.hsv_to_rgb")
@composition("HSVToRGB", signature="T -> T")
def hsv_to_rgb(images: Any, name: str | None = None) -> Tensor:
    """The inverse of `rgb_to_hsv`."""
    with name_scope(name, "HSVToRGB", [images]) as scope:
        hue, saturation, value = _channels("HSVToRGB", images)
        pure = [maths.abs(6 * hue - 3) - 1, 2 - maths.abs(6 * hue - 2), 2 - maths.abs(6 * hue - 4)]
        channels = [(1 - saturation + saturation * maths.clip_by_value(x, 0, 1)) * value for x in pure]
        return arrays.stack(channels, -1, scope)


@export("image.adjust_hue")
@composition("AdjustHue", signature="T float32 -> T")
def adjust_hue(image: Any, delta: Any, name: str | None = None) -> Tensor:
    """Turns the hue of RGB images by this fraction of a circle."""

    def turn(x: Tensor) -> Tensor:
        # A pixel with no positive channel has no hue in HSV, so it is lifted for the turn.
        low = maths.minimum(maths.reduce_min(x, -1, keepdims=True), 0)
        hue, *rest = arrays.unstack(rgb_to_hsv(x - low), 3, -1)
        return hsv_to_rgb(arrays.stack([(hue + one_number(delta, x.dtype, "delta")) % 1, *rest], -1)) + low

    return _adjusted(name or "adjust_hue", image, turn, saturate=False)


@export("image.adjust_saturation")
@composition("AdjustSaturation", signature="T float32 -> T")
def adjust_saturation(image: Any, saturation_factor: Any, name: str | None = None) -> Tensor:
    """Scales the saturation of RGB images."""

    def scale(x: Tensor) -> Tensor:
        hue, saturation, value = arrays.unstack(rgb_to_hsv(x), 3, -1)
        saturation = maths.clip_by_value(saturation * one_number(saturation_factor, x.dtype, "saturation_factor"), 0, 1)
        return hsv_to_rgb(arrays.stack([hue, saturation, value], -1))

    return _adjusted(name or "adjust_saturation", image, scale, saturate=False)


def _shift(max_delta: float, limit: float, seed: int | None) -> Tensor:
    if not 0 <= max_delta <= limit:
        raise ValueError(f"max_delta must be between 0 and {limit}, not {max_delta}")
    return random_uniform([], -max_delta, max_delta, seed=seed)


def _factor(lower: float, upper: float, seed: int | None) -> Tensor:
    if not 0 <= lower < upper:
        raise ValueError(f"Need 0 <= lower < upper, but they are {lower} and {upper}")
    return random_uniform([], lower, upper, seed=seed)


@export("image.random_brightness")
def random_brightness(image: Any, max_delta: float, seed: int | None = None) -> Tensor:
    """`adjust_brightness` by one random amount."""
    return adjust_brightness(image, _shift(max_delta, np.inf, seed))


@export("image.random_hue")
def random_hue(image: Any, max_delta: float, seed: int | None = None) -> Tensor:
    """`adjust_hue` by one random amount."""
    return adjust_hue(image, _shift(max_delta, 0.5, seed))


@export("image.random_contrast")
def random_contrast(image: Any, lower: float, upper: float, seed: int | None = None) -> Tensor:
    """`adjust_contrast` by one random factor."""
    return adjust_contrast(image, _factor(lower, upper, seed))


@export("image.random_saturation")
def random_saturation(image: Any, lower: float, upper: float, seed: int | None = None) -> Tensor:
    """`adjust_saturation` by one random factor."""
    return adjust_saturation(image, _factor(lower, upper, seed))


def _mixed(images: Any, rows: Any) -> Tensor:
    x = convert_to_tensor(images, name="images")
    x.shape[-1].assert_is_compatible_with(3)
    return maths.reduce_sum(x[..., None, :] * convert_to_tensor(np.asarray(rows).tolist(), x.dtype), -1)


@export("image.rgb_to_grayscale")
def rgb_to_grayscale(images: Any, name: str | None = None) -> Tensor:
    """The brightness of RGB images, as one channel."""
    return _adjusted(name or "rgb_to_grayscale", images, lambda x: _mixed(x, [GREY_WEIGHTS]), saturate=False)


@export("image.grayscale_to_rgb")
def grayscale_to_rgb(images: Any, name: str | None = None) -> Tensor:
    """Three copies of the one channel."""
    with name_scope(name, "grayscale_to_rgb", [images]) as scope:
        return arrays.stack([arrays.squeeze(images, [-1])] * 3, -1, scope)


@export("image.rgb_to_yuv")
def rgb_to_yuv(images: Any) -> Tensor:
    return _mixed(images, _YUV)


@export("image.yuv_to_rgb")
def yuv_to_rgb(images: Any) -> Tensor:
    return _mixed(images, _RGB)


@export("image.rgb_to_yiq")
def rgb_to_yiq(images: Any) -> Tensor:
    return _mixed(images, _YIQ)


@export("image.yiq_to_rgb")
def yiq_to_rgb(images: Any) -> Tensor:
    return _mixed(images, _RGB_OF_YIQ)


@composition("AdjustContrast", signature="T float32 float32 float32 -> float32")
def clipped_contrast(images: Tensor, factor: Tensor, low: Tensor, high: Tensor) -> Tensor:
    return maths.clip_by_value(adjust_contrast(maths.to_float(images), factor), low, high)


@export("contrib.image.python.ops.distort_image_ops.adjust_hsv_in_yiq")
@composition("AdjustHsvInYiq", signature="T float32 float32 float32 -> T")
def adjust_hsv_in_yiq(
    image: Any, delta_hue: Any = 0, scale_saturation: Any = 1, scale_value: Any = 1, name: str | None = None
) -> Tensor:
    """Turns the hue of RGB images by an angle in radians, and scales their saturation and value, all linearly."""

    def adjust(x: Tensor) -> Tensor:
        given = {"delta_hue": delta_hue, "scale_saturation": scale_saturation, "scale_value": scale_value}
        angle, saturation, value = (one_number(number, x.dtype, what) for what, number in given.items())
        cos, sin = saturation * maths.cos(angle), saturation * maths.sin(angle)
        y, i, q = arrays.unstack(_mixed(x, _ROUGH_YIQ), 3, -1)
        return _mixed(value * arrays.stack([y, cos * i - sin * q, sin * i + cos * q], -1), np.linalg.inv(_ROUGH_YIQ))

    return _adjusted(name or "adjust_hsv_in_yiq", image, adjust, saturate=False)


@export("contrib.image.python.ops.distort_image_ops.random_hsv_in_yiq")
def random_hsv_in_yiq(
    image: Any,
    max_delta_hue: float = 0,
    lower_saturation: float = 1,
    upper_saturation: float = 1,
    lower_value: float = 1,
    upper_value: float = 1,
    seed: int | None = None,
) -> Tensor:
    """`adjust_hsv_in_yiq` by random amounts."""
    angle = _shift(max_delta_hue, np.inf, seed) if max_delta_hue else 0
    ranges = (lower_saturation, upper_saturation), (lower_value, upper_value)
    saturation, value = (low if 0 <= low == high else _factor(low, high, seed) for low, high in ranges)
    return adjust_hsv_in_yiq(image, angle, saturation, value)
