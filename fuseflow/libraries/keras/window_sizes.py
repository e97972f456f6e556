"""The arithmetic of sliding windows, which programs import as `tensorflow.python.keras.utils.conv_utils`."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from fuseflow.exports import export_names
from fuseflow.libraries.keras.backend.settings import checked_format
from fuseflow.libraries.keras.backend.shaping import in_layout
from fuseflow.libraries.keras.layers.builtin import per_axis

export_names(
    __name__,
    "convert_data_format normalize_tuple normalize_data_format normalize_padding convert_kernel conv_output_length"
    " conv_input_length deconv_output_length conv_output_shape conv_connected_inputs conv_kernel_mask conv_kernel_idxs",
    "python.keras.utils.conv_utils",
)


def convert_data_format(data_format: str, ndim: int) -> str:
    """As `tf.nn` writes it, such as "NHWC"."""
    if ndim not in (3, 4, 5):
        raise ValueError(f"A data format is for tensors of 3 to 5 axes, not {ndim}")
    return "".join(in_layout(data_format, "N", "DHW"[5 - ndim :], "C"))


def normalize_tuple(value: Any, n: int, name: str) -> tuple[int, ...]:
    return per_axis(value, n, name)


def normalize_data_format(value: str | None) -> str:
    return checked_format(value)


def normalize_padding(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return value
    if value.lower() not in ("valid", "same", "causal"):
        raise ValueError(f'The padding must be "valid", "same" or "causal", not {value!r}')
    return value.lower()


def convert_kernel(kernel: Any) -> np.ndarray:
    """Turns a kernel around along its spatial axes, between Theano's convolution and TensorFlow's."""
    if not 3 <= np.ndim(kernel) <= 5:
        raise ValueError(f"A convolution's kernel has 3 to 5 axes, but this has the shape {np.shape(kernel)}")
    return np.flip(kernel, tuple(range(np.ndim(kernel) - 2))).copy()


def _by_padding(padding: str, **choices: int) -> int:
    if padding not in choices:
        raise ValueError(f"The padding must be one of {list(choices)}, not {padding!r}")
    return choices[padding]


def conv_output_length(input_length: Any, filter_size: int, padding: str, stride: int, dilation: int = 1) -> Any:
    reach = (filter_size - 1) * dilation
    gained = _by_padding(padding, same=0, causal=0, valid=-reach, full=reach)
    return None if input_length is None else (input_length + gained + stride - 1) // stride


def _margins(size: int, padding: str) -> int:
    return 2 * _by_padding(padding, same=size // 2, valid=0, full=size - 1)


def conv_input_length(output_length: Any, filter_size: int, padding: str, stride: int) -> Any:
    return (
        None if output_length is None else (output_length - 1) * stride + filter_size - _margins(filter_size, padding)
    )


def deconv_output_length(
    input_length: Any, filter_size: int, padding: str, output_padding: Any = None, stride: int = 0, dilation: int = 1
) -> Any:
    if input_length is None:
        return None
    size = (filter_size - 1) * dilation + 1
    if output_padding is not None:
        return conv_input_length(input_length, size, padding, stride) + output_padding
    return input_length * stride + _by_padding(padding, same=0, valid=max(size - stride, 0), full=2 - stride - size)


def conv_output_shape(input_shape: Any, kernel_shape: Any, strides: Any, padding: str) -> tuple[int, ...]:
    axes = zip(input_shape, kernel_shape, strides)
    return tuple(length and conv_output_length(length, size, padding, stride) for length, size, stride in axes)


def conv_connected_inputs(
    input_shape: Any, kernel_shape: Any, output_position: Any, strides: Any, padding: str
) -> list[range]:
    """Along each axis, the inputs in the window of one output. With "same", it is centred on `position * stride`."""
    ranges = []
    for length, size, position, stride in zip(input_shape, kernel_shape, output_position, strides):
        start = position * stride - (0 if padding == "valid" else size // 2)
        ranges.append(range(max(start, 0), min(start + size, length)))
    return ranges


def _windows(input_shape: Any, kernel_shape: Any, strides: Any, padding: str) -> tuple[Any, Any, Any]:
    """The shape of the output, and for each pair of an input and an output that it reaches, their flat positions."""
    if padding not in ("valid", "same"):
        raise NotImplementedError(f'Only the paddings "valid" and "same" have windows here, not {padding!r}')
    rank = len(input_shape)
    kernel_shape, strides = per_axis(kernel_shape, rank, "kernel_shape"), per_axis(strides, rank, "strides")
    output_shape = conv_output_shape(input_shape, kernel_shape, strides, padding)
    sources = targets = np.zeros(1, np.int64)
    for length, size, stride, count in zip(input_shape, kernel_shape, strides, output_shape):
        windows = (conv_connected_inputs([length], [size], [place], [stride], padding)[0] for place in range(count))
        pairs = [pair for place, window in enumerate(windows) for pair in itertools.product(window, [place])]
        seen, seeing = np.array(pairs, np.int64).reshape(-1, 2).T
        sources, targets = np.add.outer(sources * length, seen).ravel(), np.add.outer(targets * count, seeing).ravel()
    return output_shape, sources, targets


def conv_kernel_mask(input_shape: Any, kernel_shape: Any, strides: Any, padding: str) -> np.ndarray:
    """Whether each position of the input is in the window of each of the output, in an array with the axes of both."""
    output_shape, sources, targets = _windows(input_shape, kernel_shape, strides, padding)
    mask = np.zeros([math.prod(input_shape), math.prod(output_shape)], bool)
    mask[sources, targets] = True
    return mask.reshape(*input_shape, *output_shape)


def connections(
    input_shape: Any, kernel_shape: Any, strides: Any, padding: str, filters_in: int, filters_out: int, data_format: str
) -> np.ndarray:
    """The sorted pairs of flat indices, of an element of the output and of an element of the input that it sums."""
    output_shape, sources, targets = _windows(input_shape, kernel_shape, strides, padding)

    def flat(positions: np.ndarray, shape: Any, depth: int) -> np.ndarray:
        if checked_format(data_format) == "channels_first":
            return np.add.outer(positions, np.arange(depth) * math.prod(shape))
        return np.add.outer(positions * depth, np.arange(depth))

    sides = flat(targets, output_shape, filters_out)[:, :, None], flat(sources, input_shape, filters_in)[:, None]
    pairs = np.stack(np.broadcast_arrays(*sides), -1).reshape(-1, 2)
    return pairs[np.lexsort(pairs.T[::-1])]


def conv_kernel_idxs(
    input_shape: Any, kernel_shape: Any, strides: Any, padding: str, filters_in: int, filters_out: int, data_format: str
) -> Iterator[tuple[int, ...]]:
    pairs = connections(input_shape, kernel_shape, strides, padding, filters_in, filters_out, data_format)
    return map(tuple, pairs.tolist())
