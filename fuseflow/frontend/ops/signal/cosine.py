"""Discrete cosine transforms, and the mel scale with its cepstral coefficients."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor, is_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.maths.elementwise import select
from fuseflow.frontend.ops.signal.fourier import irfft, last_sizes, padded_to, rfft

MEL_BREAK_HERTZ = 700  # mels are in proportion to log(1 + hertz / this)


@export("signal.dct", "spectral.dct")
def dct(
    input: Any, type: int = 2, n: int | None = None, axis: int = -1, norm: str | None = None, name: str | None = None
) -> Tensor:
    """The cosine transform of type 1, 2 or 3 along the last axis, cropped or padded to `n`. It is scaled as SciPy's."""
    if axis != -1:
        raise NotImplementedError(f"dct works along the axis -1, not {axis}")
    if type not in (1, 2, 3) or norm not in (None, "ortho") or (type == 1 and norm):
        raise ValueError(f"There is no dct of type {type!r} with the norm {norm!r}")
    if n is not None and n < 1:
        raise ValueError(f"The length n of a dct must be positive, not {n}")
    with name_scope(name, "dct", [input]):
        x = convert_to_tensor(input, dtypes.float32)
        x = x if n is None else padded_to(x[..., :n], [n], 1)
        if type != 1:
            return _half_sample_dct(x, type == 3, bool(norm))
        if x.shape[-1].value in (0, 1):
            raise ValueError(f"A dct of type 1 needs at least two points, but the input has shape {x.shape}")
        return maths.real(rfft(arrays.concat([x, x[..., -2:0:-1]], -1)))


def _half_sample_dct(x: Tensor, is_inverse: bool, is_orthonormal: bool) -> Tensor:
    """Types 2 and 3 are Fourier transforms of twice the length, whose phases are turned by half a sample."""
    size = last_sizes(x, 1)[0]
    count, frequencies = maths.to_double(size), maths.to_double(arrays.range(size))
    scale = 2 * count if is_inverse else np.float64(2)
    if is_orthonormal:
        scale *= maths.rsqrt(select(frequencies > 0, 2 * count, count if is_inverse else 4 * count))
    angles = frequencies * (math.pi / 2) / count
    turns = maths.to_complex64(maths.complex(scale * maths.cos(angles), scale * maths.sin(angles)))
    if is_inverse:
        result = irfft(maths.to_complex64(x) * turns, [2 * size])[..., :size]
    else:
        result = maths.real(rfft(x, [2 * size])[..., :size] * maths.conj(turns))
    result.set_shape(x.shape)
    return result


@export("signal.idct", "spectral.idct")
def idct(
    input: Any, type: int = 2, n: int | None = None, axis: int = -1, norm: str | None = None, name: str | None = None
) -> Tensor:
    """The inverse of `dct`. Unless the norm is "ortho", it is too large by a factor, as in `scipy.fftpack`."""
    return dct(input, {2: 3, 3: 2}.get(type, type), n, axis, norm, name)


@export("signal.mfccs_from_log_mel_spectrograms", "contrib.signal.mfccs_from_log_mel_spectrograms")
def mfccs_from_log_mel_spectrograms(log_mel_spectrograms: Any, name: str | None = None) -> Tensor:
    """The cosine transform along the last axis, scaled as in HTK."""
    with name_scope(name, "mfccs_from_log_mel_spectrograms", [log_mel_spectrograms]):
        x = convert_to_tensor(log_mel_spectrograms, dtypes.float32)
        if x.shape[-1].value == 0:
            raise ValueError(f"MFCCs need at least one mel bin, but the input has shape {x.shape}")
        return dct(x) * maths.rsqrt(2 * maths.to_float(last_sizes(x, 1)[0]))


@export("signal.linear_to_mel_weight_matrix", "contrib.signal.linear_to_mel_weight_matrix")
def linear_to_mel_weight_matrix(
    num_mel_bins: int = 20,
    num_spectrogram_bins: Any = 129,
    sample_rate: Any = 8000,
    lower_edge_hertz: float = 125.0,
    upper_edge_hertz: float = 3800.0,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """Triangular filters, evenly spaced in mels, as a matrix of `[num_spectrogram_bins, num_mel_bins]`."""
    with name_scope(name, "linear_to_mel_weight_matrix", [num_spectrogram_bins]) as scope:
        rate = constant_value(sample_rate) if is_tensor(sample_rate) else sample_rate
        if rate is None:
            raise ValueError("The sample_rate of linear_to_mel_weight_matrix must be a constant")
        if not 0 <= lower_edge_hertz < upper_edge_hertz <= rate / 2:
            edges = f"{lower_edge_hertz} and {upper_edge_hertz}"
            raise ValueError(f"The edges {edges} must rise, and lie between 0 and half the sample_rate {rate}")
        bins = maths.to_int32(num_spectrogram_bins)
        if num_mel_bins <= 0 or ((known := constant_value(bins)) is not None and known <= 0):
            raise ValueError(f"The numbers of bins must be positive, not {num_mel_bins} and {num_spectrogram_bins}")
        if not dtypes.as_dtype(dtype).is_floating:
            raise ValueError(f"The dtype of mel weights must be floating, not {dtype}")
        first, last = (math.log1p(edge / MEL_BREAK_HERTZ) for edge in (lower_edge_hertz, upper_edge_hertz))
        hertz = maths.to_double(arrays.range(bins)) * float(rate / 2) / maths.to_double(maths.maximum(bins - 1, 1))
        places = (maths.log1p(hertz / MEL_BREAK_HERTZ) - first) * (int(num_mel_bins + 1) / (last - first))
        weights = maths.maximum(1 - abs(places[:, None] - np.arange(1.0, int(num_mel_bins) + 1)), 0)
        return maths.cast(weights, dtype, scope)
