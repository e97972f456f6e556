"""Edges of images, and how much two images differ."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.images.colours import convert_image_dtype
from fuseflow.frontend.ops.nn.convolution import depthwise_conv2d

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
    bell = np.exp(-0.5 * ((np.arange(filter_size) - (filter_size - 1) / 2) / filter_sigma) ** 2)
    window = np.outer(bell, bell) / bell.sum() ** 2

    def local_mean(x: Tensor) -> Tensor:
        sizes = arrays.shape(x)
        means = _filtered(arrays.reshape(x, arrays.concat([[-1], sizes[-3:]], 0)), window)
        return arrays.reshape(means, arrays.concat([sizes[:-3], arrays.shape(means)[1:]], 0))

    with name_scope("SSIM", values=[img1, img2]):
        a, b, peak = _on_float_scale(img1, img2, max_val)
        mean_a, mean_b, c1, c2 = local_mean(a), local_mean(b), (k1 * peak) ** 2, (k2 * peak) ** 2
        cross, squares = 2 * mean_a * mean_b, mean_a * mean_a + mean_b * mean_b
        structure = (2 * local_mean(a * b) - cross + c2) / (local_mean(a * a + b * b) - squares + c2)
        return maths.reduce_mean((cross + c1) / (squares + c1) * structure, _IMAGE_AXES)
