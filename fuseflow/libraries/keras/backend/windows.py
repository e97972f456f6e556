"""Convolutions, pools, biases and batch normalization."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import checked_format
from fuseflow.libraries.keras.backend.shaping import in_layout, padded, sizes_of, spatial_axes


def _layout(data_format: str | None, rank: int) -> str:
    return "".join(in_layout(data_format, "N", "DHW"[-rank:], "C"))


def _padding(padding: str) -> str:
    if padding not in ("valid", "same"):
        raise ValueError(f'The padding must be "valid" or "same", not {padding!r}')
    return padding.upper()


def _each(value: Any, rank: int) -> tuple[Any, ...]:
    return tuple(value) if np.ndim(value) else (value,) * rank


def _convolved(rank: int, x: Any, kernel: Any, strides: Any, padding: str, data_format: Any, rate: Any) -> tf.Tensor:
    layout = _layout(data_format, rank)
    return tf.nn.convolution(x, kernel, _padding(padding), _each(strides, rank), _each(rate, rank), None, layout)


@export("keras.backend.conv1d")
def conv1d(
    x: Any, kernel: Any, strides: Any = 1, padding: str = "valid", data_format: Any = None, dilation_rate: Any = 1
) -> tf.Tensor:
    """A convolution of sequences. With the padding "causal", no output depends on a later input."""
    if padding == "causal":
        reach = _each(dilation_rate, 1)[0] * (int(kernel.shape[0]) - 1)
        x, padding = padded(x, [(reach, 0)], data_format), "valid"
    return _convolved(1, x, kernel, strides, padding, data_format, dilation_rate)


@export("keras.backend.conv2d")
def conv2d(
    x: Any,
    kernel: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = (1, 1),
) -> tf.Tensor:
    """A convolution of images."""
    return _convolved(2, x, kernel, strides, padding, data_format, dilation_rate)


@export("keras.backend.conv3d")
def conv3d(
    x: Any,
    kernel: Any,
    strides: Any = (1, 1, 1),
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = (1, 1, 1),
) -> tf.Tensor:
    """A convolution of volumes."""
    return _convolved(3, x, kernel, strides, padding, data_format, dilation_rate)


def _transposed(rank: int, x: Any, kernel: Any, shape: Any, strides: Any, padding: str, form: Any, rate: Any) -> Any:
    if isinstance(shape, list | tuple):
        shape = tf.stack([tf.shape(x)[0] if shape[0] is None else shape[0], *shape[1:]])
    function: Any = tf.nn.conv2d_transpose if rank == 2 else tf.nn.conv3d_transpose
    return function(x, kernel, shape, strides, _padding(padding), _layout(form, rank), dilations=rate)


@export("keras.backend.conv2d_transpose")
def conv2d_transpose(
    x: Any,
    kernel: Any,
    output_shape: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = (1, 1),
) -> tf.Tensor:
    """The transpose of `conv2d`. The batch size in `output_shape` may be None."""
    return _transposed(2, x, kernel, output_shape, strides, padding, data_format, dilation_rate)


@export("python.keras.backend.conv3d_transpose")
def conv3d_transpose(
    x: Any, kernel: Any, output_shape: Any, strides: Any = (1, 1, 1), padding: str = "valid", data_format: Any = None
) -> tf.Tensor:
    return _transposed(3, x, kernel, output_shape, strides, padding, data_format, 1)


@export("python.keras.backend.depthwise_conv2d")
def depthwise_conv2d(
    x: Any,
    depthwise_kernel: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = (1, 1),
) -> tf.Tensor:
    steps, layout = in_layout(data_format, 1, strides, 1), _layout(data_format, 2)
    return tf.nn.depthwise_conv2d(x, depthwise_kernel, steps, _padding(padding), dilation_rate, None, layout)


@export("keras.backend.separable_conv2d")
def separable_conv2d(
    x: Any,
    depthwise_kernel: Any,
    pointwise_kernel: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = (1, 1),
) -> tf.Tensor:
    """A convolution of each channel by itself, then one of a single pixel that mixes the channels."""
    apart = depthwise_conv2d(x, depthwise_kernel, strides, padding, data_format, dilation_rate)
    return conv2d(apart, pointwise_kernel, data_format=data_format)


@export("python.keras.backend.separable_conv1d")
def separable_conv1d(
    x: Any,
    depthwise_kernel: Any,
    pointwise_kernel: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = 1,
) -> tf.Tensor:
    [axis] = spatial_axes(data_format, 1)
    planar = tf.expand_dims(x, axis), tf.expand_dims(depthwise_kernel, 0), tf.expand_dims(pointwise_kernel, 0)
    images = separable_conv2d(*planar, _each(strides, 1) * 2, padding, data_format, (1, *_each(dilation_rate, 1)))
    return tf.squeeze(images, [axis])


def _pooled(rank: int, x: Any, size: Any, strides: Any, padding: str, data_format: Any, mode: str) -> tf.Tensor:
    if mode not in ("max", "avg"):
        raise ValueError(f'pool_mode must be "max" or "avg", not {mode!r}')
    if len(size) != rank or len(strides) != rank:
        raise ValueError(f"pool_size and strides must be tuples of {rank} integers, not {size} and {strides}")
    pool = getattr(tf.nn, f"{mode}_pool{rank}d")
    return pool(x, list(size), list(strides), _padding(padding), _layout(data_format, rank))


@export("keras.backend.pool2d")
def pool2d(
    x: Any,
    pool_size: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: Any = None,
    pool_mode: str = "max",
) -> tf.Tensor:
    """The "max" or the "avg" of each window of images."""
    return _pooled(2, x, pool_size, strides, padding, data_format, pool_mode)


@export("keras.backend.pool3d")
def pool3d(
    x: Any,
    pool_size: Any,
    strides: Any = (1, 1, 1),
    padding: str = "valid",
    data_format: Any = None,
    pool_mode: str = "max",
) -> tf.Tensor:
    """The "max" or the "avg" of each window of volumes."""
    return _pooled(3, x, pool_size, strides, padding, data_format, pool_mode)


@export("python.keras.backend.local_conv")
def local_conv(
    inputs: Any, kernel: Any, kernel_size: Any, strides: Any, output_shape: Any, data_format: Any = None
) -> tf.Tensor:
    """A convolution with a matrix of its own for each position: `kernel` is [positions, window, filters]."""
    inputs, rank = tf.convert_to_tensor(inputs), len(output_shape)
    is_first = checked_format(data_format) == "channels_first"
    for axis, size, stride, count in reversed(
        [*zip(spatial_axes(data_format, rank), kernel_size, strides, output_shape)]
    ):
        inputs = tf.gather(inputs, np.add.outer(np.arange(count) * stride, np.arange(size)), axis=axis)
    # Each spatial axis is now two: the position, and the place in the window.
    places = range(1 + is_first, 1 + is_first + 2 * rank)
    window = [1, *places[1::2]] if is_first else [*places[1::2], 2 * rank + 1]
    patches = tf.transpose(inputs, [*places[::2], 0, *window])
    _, depth, filters = sizes_of(kernel)
    product = tf.matmul(tf.reshape(patches, [math.prod(output_shape), -1, depth]), kernel)
    return tf.transpose(
        tf.reshape(product, [*output_shape, -1, filters]), in_layout(data_format, rank, range(rank), rank + 1)
    )


@export("keras.backend.local_conv1d")
def local_conv1d(inputs: Any, kernel: Any, kernel_size: Any, strides: Any, data_format: Any = None) -> tf.Tensor:
    """A convolution of sequences with a matrix of its own for each position."""
    return local_conv(inputs, kernel, kernel_size, strides, [int(kernel.shape[0])], data_format)


@export("keras.backend.local_conv2d")
def local_conv2d(
    inputs: Any, kernel: Any, kernel_size: Any, strides: Any, output_shape: Any, data_format: Any = None
) -> tf.Tensor:
    """A convolution of images with a matrix of its own for each position."""
    return local_conv(inputs, kernel, kernel_size, strides, output_shape, data_format)


@export("keras.backend.bias_add")
def bias_add(x: Any, bias: Any, data_format: Any = None) -> tf.Tensor:
    """Adds a number for each channel, or for each element of an example.

    The channels are the last axis of `bias`. For "channels_first" it is reshaped, not transposed, as in TensorFlow.
    """
    x, bias = tf.convert_to_tensor(x), tf.convert_to_tensor(bias)
    rank, is_first = x.shape.rank, checked_format(data_format) == "channels_first"
    if bias.shape.rank not in (1, rank and rank - 1):
        raise ValueError(f"A bias for a tensor of shape {x.shape} must have one axis or all but one, not {bias.shape}")
    if is_first and rank in (3, 4, 5):
        *spatial, channels = sizes_of(bias)
        return x + tf.reshape(bias, [channels, *(spatial or [1] * (rank - 2))])
    return tf.nn.bias_add(x, bias) if bias.shape.rank == 1 else x + bias


# TensorFlow normalizes images with its fused op, which has no smaller epsilon.
_FUSED_EPSILON = 1.001e-5


@export("keras.backend.batch_normalization")
def batch_normalization(
    x: Any, mean: Any, var: Any, beta: Any, gamma: Any, axis: int = -1, epsilon: float = 1e-3
) -> tf.Tensor:
    """`(x - mean) / sqrt(var + epsilon) * gamma + beta`. `beta` and `gamma` may be None."""
    x = tf.convert_to_tensor(x)
    if x.shape.rank == 4 and axis in (1, -3, 3, -1):
        shape = [-1, 1, 1] if axis in (1, -3) else [-1]
        mean, var, beta, gamma = (y if y is None else tf.reshape(y, shape) for y in (mean, var, beta, gamma))
        epsilon = max(epsilon, _FUSED_EPSILON)
    return tf.nn.batch_normalization(x, mean, var, beta, gamma, epsilon)


@export("keras.backend.normalize_batch_in_training")
def normalize_batch_in_training(
    x: Any, gamma: Any, beta: Any, reduction_axes: Sequence[int], epsilon: float = 1e-3
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """`x` normalized by its own mean and variance along these axes, and those two.

    For images with their channels last, the variance that is given back is the unbiased one.
    """
    x, axes = tf.convert_to_tensor(x), list(reduction_axes)
    if x.shape.rank == 4 and axes == [0, 1, 2]:
        ones = tf.ones(sizes_of(x)[3:], x.dtype)
        return tf.nn.fused_batch_norm(
            x, ones if gamma is None else gamma, 0 * ones if beta is None else beta, epsilon=epsilon
        )
    mean, variance = tf.nn.moments(x, axes)
    reduced = {axis % x.shape.rank for axis in axes}
    shape = [1 if axis in reduced else size for axis, size in enumerate(sizes_of(x))]
    centre, spread, beta, gamma = (y if y is None else tf.reshape(y, shape) for y in (mean, variance, beta, gamma))
    return tf.nn.batch_normalization(x, centre, spread, beta, gamma, epsilon), mean, variance
