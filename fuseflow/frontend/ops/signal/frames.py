"""Cutting signals into frames and joining them again, windows, and the short-time Fourier transform."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export_names
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import axis_in, known_int
from fuseflow.frontend.ops.maths.elementwise import select
from fuseflow.frontend.ops.signal.fourier import irfft, last_sizes, padded_to, rfft

Window = Callable[..., Tensor]  # of a length and the keyword `dtype`


def _count(value: Any, name: str) -> Tensor:
    """A scalar of int32."""
    tensor = convert_to_tensor(value, name=name, preferred_dtype=dtypes.int32)
    if not tensor.dtype.is_integer or tensor.shape.rank not in (0, None):
        raise ValueError(f"{name} must be an integer scalar, not {tensor!r}")
    return maths.cast(tensor, dtypes.int32)


def _positions(frames: Any, length: Any, step: Tensor) -> Tensor:
    """Where each element of each frame is in the signal."""
    return arrays.range(frames)[:, None] * step + arrays.range(length)


def frame(
    signal: Any,
    frame_length: Any,
    frame_step: Any,
    pad_end: bool = False,
    pad_value: Any = 0,
    axis: Any = -1,
    name: str | None = None,
) -> Tensor:
    """`signal` with `[frames, frame_length]` in place of `axis`. With `pad_end`, frames may run past its end."""
    with name_scope(name, "frame", [signal, frame_length, frame_step, pad_value]):
        x = convert_to_tensor(signal, name="signal")
        length, step = _count(frame_length, "frame_length"), _count(frame_step, "frame_step")
        shape, axis = x.shape.with_rank_at_least(1), _count(axis, "axis")
        along = None if shape.rank is None or known_int(axis) is None else axis_in(known_int(axis) or 0, shape.rank)
        axis = axis % arrays.rank(x)
        size = arrays.shape(x)[axis] if along is None or shape[along].value is None else shape[along].value
        frames = (size + step - 1) // step if pad_end else maths.maximum(0, (size - length) // step + 1)
        if pad_end:
            pad_value = convert_to_tensor(pad_value, x.dtype.base_dtype, "pad_value")
            pad_value.shape.assert_has_rank(0)
            missing = maths.maximum(0, (frames - 1) * step + length - size)
            ends = select(maths.equal(arrays.range(arrays.rank(x)), axis), missing, 0)
            x = arrays.pad(x, arrays.stack([arrays.zeros_like(ends), ends], 1), constant_values=pad_value)
        else:
            x = arrays.reshape(x, arrays.shape(x))  # so that its gradient is dense, not that of a gather
        result = arrays.gather(x, _positions(frames, length, step), axis=axis if along is None else along)
        if along is not None:
            result.set_shape(shape[:along] + [known_int(frames), known_int(length)] + shape[along + 1 :])
        return result


def overlap_and_add(signal: Any, frame_step: Any, name: str | None = None) -> Tensor:
    """The sum of the frames in the last two axes, each `frame_step` later than the one before."""
    with name_scope(name, "overlap_and_add", [signal, frame_step]):
        x, step = convert_to_tensor(signal, name="signal"), _count(frame_step, "frame_step")
        frames, length = arrays.unstack(last_sizes(x, 2), 2)
        batch, size = arrays.shape(x)[:-2], maths.maximum(0, (frames - 1) * step + length)
        columns = arrays.transpose(arrays.reshape(x, [maths.reduce_prod(batch), frames, length]), [1, 2, 0])
        sums = arrays.unsorted_segment_sum(columns, _positions(frames, length, step), size)
        result = arrays.reshape(arrays.transpose(sums, [1, 0]), arrays.concat([batch, [size]], 0))
        result.set_shape(x.shape[:-2] + [known_int(size)])
        return result


def _raised_cosine(default_name: str, level: float) -> Window:
    def window(window_length: Any, periodic: Any = True, dtype: Any = dtypes.float32, name: Any = None) -> Tensor:
        if not dtypes.as_dtype(dtype).is_floating:
            raise ValueError(f"The dtype of {default_name} must be floating, not {dtype}")
        with name_scope(name, default_name, [window_length, periodic]):
            length = _count(window_length, "window_length")
            period = length - 1 + maths.to_int32(convert_to_tensor(periodic, dtypes.bool)) * (1 - length % 2)
            angles = 2 * math.pi * maths.to_double(arrays.range(length)) / maths.to_double(period)
            return maths.cast(select(length > 1, level - (1 - level) * maths.cos(angles), 1), dtype)

    window.__name__ = window.__qualname__ = default_name
    window.__doc__ = f"{level} - {1 - level:.2} * cos. One of odd length is symmetric even if `periodic`."
    return window


hann_window, hamming_window = _raised_cosine("hann_window", 0.5), _raised_cosine("hamming_window", 0.54)


def _transform_length(fft_length: Any, frame_length: Tensor) -> Tensor:
    """By default, the least power of two that holds a frame."""
    if fft_length is not None:
        return _count(fft_length, "fft_length")
    if (known := constant_value(frame_length)) is not None:
        return convert_to_tensor(1 << (int(known) - 1).bit_length())
    powers = convert_to_tensor([1 << bit for bit in range(31)])
    return maths.reduce_min(select(powers >= frame_length, powers, 1 << 30))


def stft(
    signals: Any,
    frame_length: Any,
    frame_step: Any,
    fft_length: Any = None,
    window_fn: Window | None = hann_window,
    pad_end: bool = False,
    name: str | None = None,
) -> Tensor:
    """The spectrum of each windowed frame of the last axis: `[..., frames, fft_length // 2 + 1]`."""
    with name_scope(name, "stft", [signals, frame_length, frame_step]):
        length = _count(frame_length, "frame_length")
        frames = frame(signals, length, frame_step, pad_end)
        if window_fn is not None:
            frames *= window_fn(length, dtype=frames.dtype)
        return rfft(frames, [_transform_length(fft_length, length)])


def inverse_stft(
    stfts: Any,
    frame_length: Any,
    frame_step: Any,
    fft_length: Any = None,
    window_fn: Window | None = hann_window,
    name: str | None = None,
) -> Tensor:
    """The sum of the windowed frames that have these spectra. With `inverse_stft_window_fn`, it undoes `stft`."""
    with name_scope(name, "inverse_stft", [stfts]):
        spectra, length = convert_to_tensor(stfts, name="stfts"), _count(frame_length, "frame_length")
        spectra.shape.with_rank_at_least(2)
        frames = padded_to(irfft(spectra, [_transform_length(fft_length, length)])[..., :length], [length], 1)
        frames.set_shape(spectra.shape[:-1] + [known_int(length)])
        if window_fn is not None:
            frames *= window_fn(length, dtype=frames.dtype)
        return overlap_and_add(frames, frame_step)


def inverse_stft_window_fn(frame_step: Any, forward_window_fn: Window = hann_window, name: str | None = None) -> Window:
    """The `window_fn` with which `inverse_stft` restores a signal, wherever all the frames that overlap are there."""

    def window(frame_length: Any, dtype: Any) -> Tensor:
        with name_scope(name, "inverse_stft_window_fn", [frame_length, frame_step]):
            length, step = _count(frame_length, "frame_length"), _count(frame_step, "frame_step")
            forward, phases = forward_window_fn(length, dtype=dtype), arrays.range(length) % step
            return forward / arrays.gather(arrays.unsorted_segment_sum(maths.square(forward), phases, step), phases)

    return window


export_names(
    __name__,
    "frame hamming_window hann_window inverse_stft inverse_stft_window_fn overlap_and_add stft",
    "signal",
    "contrib.signal",
)
