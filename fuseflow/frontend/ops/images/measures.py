"""Edges of images, and how much two images differ."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.images.checks import provided
from fuseflow.frontend.ops.images.colours import convert_image_dtype
from fuseflow.frontend.ops.nn.activations import relu
from fuseflow.frontend.ops.nn.convolution import depthwise_conv2d
from fuseflow.frontend.ops.nn.pooling import avg_pool

_IMAGE_AXES = [-3, -2, -1]


def _differences(x: Tensor) -> tuple[Tensor, Tensor]:
    return x[..., 1:, :, :] - x[..., :-1, :, :], x[..., 1:, :] - x[..., :-1, :]


@export("image.total_variation")
def total_variation(images: Any, name: str | None = None) -> Tensor:
    """For each image, the sum of the absolute differences between neighbouring pixels."""
    with name_scope(name, "total_variation", [images]):
        down, across = (maths.reduce_sum(maths.abs(x), _IMAGE_AXES) for x in _differences(convert_to_tensor(images)))
        return down + across


@export("image.image_gradients")
def image_gradients(image: Any) -> tuple[Tensor, Tensor]:
    """The steps to the next row and to the next column of NHWC images, with zeros in the last."""
    down, across = _differences(arrays.ensure_shape(image, [None] * 4))
    return arrays.pad(down, [[0, 0], [0, 1], [0, 0], [0, 0]]), arrays.pad(across, [[0, 0], [0, 0], [0, 1], [0, 0]])


def _filtered(x: Tensor, kernel: np.ndarray) -> Tensor:
    """Each channel of NHWC images, correlated with the kernel wherever that fits."""
    weights = convert_to_tensor(kernel[:, :, None, None].tolist(), x.dtype.base_dtype)
    return depthwise_conv2d(x, arrays.tile(weights, [1, 1, arrays.shape(x)[3], 1]), [1] * 4, "VALID")


@export("image.sobel_edges")
def sobel_edges(image: Any) -> Tensor:
    """The vertical and the horizontal Sobel filter of NHWC images, along a new last axis."""
    padded, kernel = arrays.pad(image, [[0, 0], [1, 1], [1, 1], [0, 0]], "REFLECT"), np.outer([-1, 0, 1], [1, 2, 1])
    return arrays.stack([_filtered(padded, kernel), _filtered(padded, kernel.T)], -1)


def _on_float_scale(a: Any, b: Any, max_val: Any) -> list[Tensor]:
    a, b = convert_to_tensor(a), convert_to_tensor(b)
    a.shape.with_rank_at_least(3)[-3:].assert_is_compatible_with(b.shape[-3:])
    return [convert_image_dtype(x, dtypes.float32) for x in (a, b, maths.cast(max_val, a.dtype))]


@export("image.psnr")
def psnr(a: Any, b: Any, max_val: Any, name: str | None = None) -> Tensor:
    """The peak signal-to-noise ratio of each pair of images, in decibels."""
    with name_scope(name, "PSNR", [a, b]):
        a, b, peak = _on_float_scale(a, b, max_val)
        error = maths.reduce_mean(maths.squared_difference(a, b), _IMAGE_AXES)
        return (20 * maths.log(peak) - 10 * maths.log(error)) / np.log(10)


@export("image.ssim")
def ssim(
    img1: Any,
    img2: Any,
    max_val: Any,
    filter_size: int = 11,
    filter_sigma: float = 1.5,
    k1: float = 0.01,
    k2: float = 0.03,
) -> Tensor:
    """The structural similarity (Wang et al., 2004) of each pair of images, averaged over their channels."""
    with name_scope("SSIM", values=[img1, img2]):
        a, b, peak = _on_float_scale(img1, img2, max_val)
        luminance, structure = _similarities(a, b, peak, filter_size, filter_sigma, k1, k2)
        return maths.reduce_mean(luminance * structure, _IMAGE_AXES)


def _as_batch(function: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """A function of NHWC images, for images with any leading axes."""
    sizes = arrays.shape(x)
    y = function(arrays.reshape(x, arrays.concat([[-1], sizes[-3:]], 0)))
    return arrays.reshape(y, arrays.concat([sizes[:-3], arrays.shape(y)[1:]], 0))


def _similarities(
    a: Tensor, b: Tensor, peak: Tensor, size: int, sigma: float, k1: float, k2: float
) -> tuple[Tensor, Tensor]:
    """For each window, how alike its luminance is, and how alike its contrast and structure."""
    bell = np.exp(-0.5 * ((np.arange(size) - (size - 1) / 2) / sigma) ** 2)
    window = np.outer(bell, bell) / bell.sum() ** 2
    fits = maths.reduce_min(arrays.shape(a)[-3:-1]) >= size
    a = provided(a, [fits], f"The images must have at least {size} pixels a side at each scale.")

    def local_mean(x: Tensor) -> Tensor:
        return _as_batch(lambda images: _filtered(images, window), x)

    mean_a, mean_b, c1, c2 = local_mean(a), local_mean(b), (k1 * peak) ** 2, (k2 * peak) ** 2
    cross, squares = 2 * mean_a * mean_b, mean_a * mean_a + mean_b * mean_b
    structure = (2 * local_mean(a * b) - cross + c2) / (local_mean(a * a + b * b) - squares + c2)
    return (cross + c1) / (squares + c1), structure


@export("image.ssim_multiscale")
def ssim_multiscale(
    img1: Any,
    img2: Any,
    max_val: Any,
    power_factors: Sequence[float] = (0.0448, 0.2856, 0.3001, 0.2363, 0.1333),
    filter_size: int = 11,
    filter_sigma: float = 1.5,
    k1: float = 0.01,
    k2: float = 0.03,
) -> Tensor:
    """`ssim` at a scale for each of the powers, each half as large as the last (Wang et al., 2003)."""

    def halved(images: Tensor) -> Tensor:
        return avg_pool(images, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")

    with name_scope("MS-SSIM", values=[img1, img2]):
        (a, b, peak), factors = _on_float_scale(img1, img2, max_val), []
        for scale in range(len(power_factors)):
            a, b = (_as_batch(halved, x) if scale else x for x in (a, b))
            luminance, structure = _similarities(a, b, peak, filter_size, filter_sigma, k1, k2)
            is_last = scale == len(power_factors) - 1
            factors.append(relu(maths.reduce_mean(luminance * structure if is_last else structure, [-3, -2])))
        return maths.reduce_mean(maths.reduce_prod(arrays.stack(factors, -1) ** list(power_factors), -1), -1)
