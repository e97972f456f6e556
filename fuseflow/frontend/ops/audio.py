"""The front of a speech model: WAV files to samples, to spectrograms, to mel-frequency cepstral coefficients."""

from __future__ import annotations

import io
import math
import wave
from collections import namedtuple
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.array_functions import host_op
from fuseflow.frontend.ops.arrays.arguments import require, single
from fuseflow.ir import Value
from fuseflow.ir.program import FLOAT32, FLOAT64, INT32

DecodeWav = namedtuple("DecodeWav", "audio sample_rate")

MIN_BAND_ENERGY = 1e-12  # keeps the logarithm of silence finite

not_differentiable("DecodeWav", "EncodeWav", "AudioSpectrogram", "Mfcc")


@export("audio.encode_wav")
def encode_wav(audio: Any, sample_rate: Any, name: str | None = None) -> Tensor:
    """A 16-bit PCM WAV file, from floats of shape [samples, channels]. Those beyond [-1, 1] are clipped."""
    with name_scope(name, "EncodeWav", [audio, sample_rate]) as scope:
        inputs = [convert_to_tensor(audio, dtypes.float32), convert_to_tensor(sample_rate, dtypes.int32)]
        return make_op("EncodeWav", inputs, scope)


@host_op(
    "EncodeWav", signature="float32 int32 -> contents=string", shape=scalar, dtype=always(dtypes.string), ranks=[2, 0]
)
def write_wav(audio: np.ndarray, rate: np.ndarray) -> np.ndarray:
    if not (0 < audio.shape[1] < 2**15 and 0 < int(rate) * audio.shape[1] < 2**31):
        raise ValueError(f"a WAV file cannot have {audio.shape[1]} channels at a sample rate of {rate}")
    scaled = np.nan_to_num(audio.astype(FLOAT64) * 2**15)
    samples = np.clip(np.copysign(np.floor(np.abs(scaled) + 0.5), scaled), -(2**15), 2**15 - 1)
    with wave.open(contents := io.BytesIO(), "wb") as file:
        file.setparams((audio.shape[1], 2, int(rate), len(audio), "NONE", ""))
        file.writeframes(samples.astype(np.int16).tobytes())
    return np.array(contents.getvalue(), object)


@export("audio.decode_wav")
def decode_wav(contents: Any, desired_channels: int = -1, desired_samples: int = -1, name: Any = None) -> DecodeWav:
    """The samples of a 16-bit PCM WAV file, as floats in [-1, 1) of shape [samples, channels], and its sample rate.

    Samples that are desired but missing are zeros, and channels are copies of the last.
    """
    with name_scope(name, "DecodeWav", [contents]) as scope:
        attrs: dict[str, Any] = {"desired_channels": int(desired_channels), "desired_samples": int(desired_samples)}
        return DecodeWav(
            *make_op("DecodeWav", [convert_to_tensor(contents, dtypes.string, "contents")], scope, **attrs)
        )


def _desired_sizes(op: Operation) -> list[int | None]:
    return [None if op.attrs[key] == -1 else op.attrs[key] for key in ("desired_samples", "desired_channels")]


@op(
    "DecodeWav",
    signature="string -> audio=float32 sample_rate=int32; desired_channels=-1 desired_samples=-1",
    shape=lambda op: [TensorShape(_desired_sizes(op)), op.inputs[0].shape.with_rank(0)],
    dtype=always(dtypes.float32, dtypes.int32),
)
def lower_decode_wav(b: Lowering, contents: Value) -> tuple[Value, ...]:
    length, channels = _desired_sizes(b.op)

    def decode(data: np.ndarray) -> list[np.ndarray]:
        samples, rate = _read_wav(data.item())
        if channels is not None:
            samples = samples[:, np.minimum(np.arange(channels), samples.shape[1] - 1)]
        if length is not None:
            samples = np.pad(samples[:length], [(0, max(0, length - len(samples))), (0, 0)])
        return [samples / np.float32(2**15), np.array(rate, INT32)]

    return b.host(decode, [single(b, contents, "the contents")], [(FLOAT32, [length, channels]), (INT32, [])])


def _read_wav(data: bytes) -> tuple[np.ndarray, int]:
    try:
        with wave.open(io.BytesIO(data)) as file:
            if file.getsampwidth() != 2:
                raise wave.Error(f"its samples have {8 * file.getsampwidth()} bits")
            frames = file.readframes(file.getnframes())
            if len(frames) != 2 * file.getnframes() * file.getnchannels():
                raise EOFError
            return np.frombuffer(frames, np.int16).reshape(-1, file.getnchannels()), file.getframerate()
    except (EOFError, RuntimeError, wave.Error) as error:
        message = f"the contents are not a 16-bit PCM WAV file: {str(error) or 'it is truncated'}"
        raise errors.InvalidArgumentError(None, None, message) from None


def audio_spectrogram(
    input: Any, window_size: int, stride: int, magnitude_squared: bool = False, name: str | None = None
) -> Tensor:
    """The magnitudes of the Fourier transform of each Hann window of [samples, channels]: [channels, windows, bins]."""
    with name_scope(name, "AudioSpectrogram", [input]) as scope:
        attrs: dict[str, Any] = {"window_size": int(window_size), "stride": int(stride)}
        attrs["magnitude_squared"] = bool(magnitude_squared)
        return make_op("AudioSpectrogram", [convert_to_tensor(input, dtypes.float32, "input")], scope, **attrs)


def _transform_length(window_size: int) -> int:
    return 1 << (window_size - 1).bit_length()


def _spectrogram_shape(op: Operation) -> TensorShape:
    length, channels = op.inputs[0].shape.with_rank(2).as_list()
    window, stride = op.attrs["window_size"], op.attrs["stride"]
    if window < 2 or stride < 1:
        raise ValueError(f"The window_size must be at least 2 and the stride at least 1, not {window} and {stride}")
    count = None if length is None else max(0, (length - window) // stride + 1)
    return TensorShape([channels, count, _transform_length(window) // 2 + 1])


@op(
    "AudioSpectrogram",
    signature="float32 -> spectrogram=float32; window_size:int stride:int magnitude_squared=False",
    shape=_spectrogram_shape,
)
def lower_spectrogram(b: Lowering, x: Value, *, window_size: int, stride: int, magnitude_squared: bool) -> Value:
    require(b, x.rank == 2, "needs samples of rank 2, not of shape {}", x.shape)
    hann = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(window_size) / window_size)
    basis = np.fft.rfft(np.diag(hann), _transform_length(window_size))
    frames = b.windows(b.cast(x, FLOAT64), [0], [window_size], [stride], [1])
    real, imaginary = (b.contract(frames, "tcw", b.constant(part), "wk", "ctk") for part in (basis.real, basis.imag))
    power = b.cast(real * real + imaginary * imaginary, FLOAT32)
    return power if magnitude_squared else b.sqrt(power)


def mfcc(
    spectrogram: Any,
    sample_rate: Any,
    upper_frequency_limit: float = 4000,
    lower_frequency_limit: float = 20,
    filterbank_channel_count: int = 40,
    dct_coefficient_count: int = 13,
    name: str | None = None,
) -> Tensor:
    """The mel-frequency cepstral coefficients of a spectrogram of squared magnitudes."""
    with name_scope(name, "Mfcc", [spectrogram, sample_rate]) as scope:
        inputs = [
            convert_to_tensor(spectrogram, dtypes.float32, "spectrogram"),
            convert_to_tensor(sample_rate, dtypes.int32, "sample_rate"),
        ]
        return make_op(
            "Mfcc",
            inputs,
            scope,
            upper_frequency_limit=float(upper_frequency_limit),
            lower_frequency_limit=float(lower_frequency_limit),
            filterbank_channel_count=int(filterbank_channel_count),
            dct_coefficient_count=int(dct_coefficient_count),
        )


@op(
    "Mfcc",
    signature="float32 int32 -> float32; upper_frequency_limit=4000.0 lower_frequency_limit=20.0"
    " filterbank_channel_count=40 dct_coefficient_count=13",
    shape=lambda op: op.inputs[0].shape.with_rank(3)[:2] + [op.attrs["dct_coefficient_count"]],
)
def lower_mfcc(
    b: Lowering,
    power: Value,
    sample_rate: Value,
    *,
    upper_frequency_limit: float,
    lower_frequency_limit: float,
    filterbank_channel_count: int,
    dct_coefficient_count: int,
) -> Value:
    low, high, bands = lower_frequency_limit, upper_frequency_limit, filterbank_channel_count
    require(b, power.rank == 3, "needs a spectrogram of rank 3, not of shape {}", power.shape)
    require(b, 0 <= low < high, f"the frequency limits {low} and {high} are not a range")
    require(
        b, 0 < dct_coefficient_count <= bands, "cannot take {} coefficients of {} bands", dct_coefficient_count, bands
    )
    b.check(sample_rate > 0, "the sample rate must be positive, but is {}", sample_rate)
    bins = b.iota([power.shape[2], 1], 0, FLOAT64)
    hertz_per_bin = b.cast(single(b, sample_rate, "the sample rate"), FLOAT64) * 0.5 / (power.shape[2] - 1)

    # Triangular filters, evenly spaced on the mel scale, which is proportional to log(1 + hertz / 700).
    first, last = math.log1p(low / 700), math.log1p(high / 700)
    place = (b.log1p(bins * hertz_per_bin / 700) - first) * ((bands + 1) / (last - first))
    filters = b.maximum(1 - b.abs(place - 1 - b.iota([bands], 0, FLOAT64)), 0)
    is_used = (bins >= b.floor(1.5 + low / hertz_per_bin)) & (bins <= high / hertz_per_bin)
    energies = b.contract(b.sqrt(b.cast(power, FLOAT64)), "ctk", b.select(is_used, filters, 0), "km", "ctm")

    angles = np.outer(np.arange(bands) + 0.5, np.arange(dct_coefficient_count)) * np.pi / bands
    cosines = b.constant(np.cos(angles) * math.sqrt(2 / bands))
    return b.cast(b.contract(b.log(b.maximum(energies, MIN_BAND_ENERGY)), "ctm", cosines, "md", "ctd"), FLOAT32)
