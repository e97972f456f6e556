"""Arrays as the histograms, images and sounds that a Summary holds."""

from __future__ import annotations

import functools
import io
import sys
import wave
from typing import Any

import numpy as np

from fuseflow.formats import messages

_NEARLY_ZERO = 1e-6  # an image with no larger magnitude is not scaled up


@functools.cache
def _bucket_limits() -> np.ndarray:
    """TensorFlow's buckets: each is 10% wider than the last, from 1e-12 to 1e20 on both sides of zero."""
    limits = [1e-12]
    while limits[-1] * 1.1 < 1e20:
        limits.append(limits[-1] * 1.1)
    positive = np.array([*limits, sys.float_info.max])
    return np.concatenate([-positive[::-1], [0.0], positive])


def histogram(array: np.ndarray) -> Any:
    """The HistogramProto of finite values. A run of empty buckets becomes one."""
    values, limits = np.sort(array, axis=None).astype(np.float64), _bucket_limits()
    counts = np.diff(np.searchsorted(values, limits[:-1]), prepend=0, append=values.size)
    kept = (counts > 0) | np.append(counts[1:] > 0, True)
    with np.errstate(over="ignore", invalid="ignore"):
        return messages.HistogramProto(
            min=values.min(initial=limits[-1]),
            max=values.max(initial=limits[0]),
            num=values.size,
            sum=values.sum(),
            sum_squares=np.square(values).sum(),
            bucket_limit=limits[kept].tolist(),
            bucket=counts[kept].tolist(),
        )


def image(pixels: np.ndarray, bad_color: np.ndarray) -> Any:
    """A Summary.Image of `[height, width, channels]`. A pixel that is not finite gets `bad_color`."""
    from PIL import Image

    height, width, channels = pixels.shape
    levels = pixels if pixels.dtype == np.uint8 else _levels(pixels, bad_color[:channels])
    png = io.BytesIO()
    Image.fromarray(levels[..., 0] if channels == 1 else levels).save(png, "PNG")
    return messages.Summary.Image(height=height, width=width, colorspace=channels, encoded_image_string=png.getvalue())


def _levels(pixels: np.ndarray, bad_color: np.ndarray) -> np.ndarray:
    """The largest magnitude goes to the end of the range. Zero is black, or grey if there are negative values."""
    finite = np.isfinite(pixels).all(-1, keepdims=True)
    pixels = np.where(finite, pixels, 0)
    reach, offset = (127, 128) if pixels.min() < 0 else (255, 0)
    largest = np.float32(np.abs(pixels).max())
    scale = pixels.dtype.type(0 if largest < _NEARLY_ZERO else reach / largest)
    return np.where(finite, pixels * scale + offset, bad_color).astype(np.uint8)


def audio(samples: np.ndarray, sample_rate: float) -> Any:
    """A Summary.Audio of `[frames, channels]` in the range -1 to 1, as 16-bit WAV."""
    frames, channels = samples.shape
    scaled = np.nan_to_num(samples).clip(-1, 1).astype(np.float64) * 2**15
    rounded = np.trunc(scaled + np.copysign(0.5, scaled)).clip(max=2**15 - 1)
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((channels, 2, max(round(sample_rate), 1), frames, "NONE", ""))
        file.writeframes(rounded.astype(np.int16).tobytes())
    return messages.Summary.Audio(
        sample_rate=sample_rate,
        num_channels=channels,
        length_frames=frames,
        encoded_audio_string=data.getvalue(),
        content_type="audio/wav",
    )
