"""Discrete Fourier transforms over the last one, two or three axes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import COMPLEX, make_op, make_uniform_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import known_list, require
from fuseflow.frontend.ops.maths.elementwise import select
from fuseflow.ir import Dim, Value, dims

_SUFFIXES = {1: "", 2: "2D", 3: "3D"}


def _transformed(b: Lowering, name: str, x: Value, lengths: list[Dim], sizes: list[Dim]) -> Value:
    """SciPy's transform `name` of these `lengths`, whose result ends in these `sizes`. That of nothing is zeros."""
    import scipy.fft

    transform, dtype = getattr(scipy.fft, name), b.op.outputs[0].dtype.numpy
    count = len(lengths)

    def call(array: np.ndarray, lengths: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
        if not array.size or not lengths.all():
            return [np.zeros((*array.shape[:-count], *sizes), dtype)]
        return [transform(array, lengths.tolist(), range(-count, 0), overwrite_x=True)]

    return b.host(call, [x, b.sizes(lengths), b.sizes(sizes)], [(dtype, [*x.shape[:-count], *sizes])])[0]


def _last_sizes(b: Lowering, x: Value, count: int) -> list[Dim]:
    require(b, x.rank >= count, "needs at least {} axes, but the input has shape {}", count, x.shape)
    return list(x.shape[-count:])


def last_sizes(x: Tensor, count: int) -> Tensor:
    known = x.shape.with_rank_at_least(count)[-count:]
    return convert_to_tensor(known.as_list(), dtypes.int32) if known.is_fully_defined() else arrays.shape(x)[-count:]


def padded_to(x: Tensor, sizes: Any, count: int) -> Tensor:
    """`x` with zeros at the ends of its last `count` axes, where those are shorter than `sizes`."""
    missing = maths.maximum(sizes - last_sizes(x, count), 0)
    if (known := constant_value(missing)) is not None and x.shape.rank is not None:
        return arrays.pad(x, [[0, n] for n in [0] * (x.shape.rank - count) + known.tolist()]) if known.any() else x
    ends = arrays.concat([arrays.zeros([arrays.rank(x) - count], dtypes.int32), missing], 0)
    padded = arrays.pad(x, arrays.stack([arrays.zeros_like(ends), ends], 1))
    padded.set_shape(x.shape[:-count] + [None] * count)
    return padded


def _times(x: Tensor, factor: Tensor) -> Tensor:
    """A product with a real factor, of any dtype."""
    if not x.dtype.is_complex:
        return x * maths.cast(factor, x.dtype)
    return maths.complex(_times(maths.real(x), factor), _times(maths.imag(x), factor))


def _points(lengths: Tensor) -> Tensor:
    return maths.reduce_prod(maths.cast(lengths, dtypes.float64))


# Of complex numbers


def _complex_transform(count: int, is_inverse: bool) -> Callable[..., Tensor]:
    op_type, opposite = (f"{prefix}FFT{_SUFFIXES[count]}" for prefix in (("I", "") if is_inverse else ("", "I")))

    @op(op_type, signature="Tcomplex -> Tcomplex; Tcomplex:type='complex64'", shape=lambda op: _ranked(op, count))
    def lower(b: Lowering, x: Value) -> Value:
        sizes = _last_sizes(b, x, count)
        return _transformed(b, "ifftn" if is_inverse else "fftn", x, sizes, sizes)

    @gradient(op_type)
    def backward(op: Operation, grad: Tensor) -> Tensor:
        points = _points(last_sizes(grad, count))
        return _times(make_op(opposite, [grad]), 1 / points if is_inverse else points)

    def function(input: Any, name: str | None = None) -> Tensor:
        with name_scope(name, op_type, [input]) as scope:
            x = convert_to_tensor(input, name="input", preferred_dtype=_usual_dtype(input))
            return make_uniform_op(op_type, COMPLEX, {"input": x}, scope)

    function.__doc__ = f"The {'inverse ' * is_inverse}Fourier transform over the last {count} of the axes."
    return function


def _usual_dtype(value: Any) -> DType | None:
    return None if getattr(value, "dtype", None) == np.complex128 else dtypes.complex64


def _ranked(op: Operation, count: int) -> TensorShape:
    return op.inputs[0].shape.with_rank_at_least(count)


fft, fft2d, fft3d = (_complex_transform(count, False) for count in (1, 2, 3))
ifft, ifft2d, ifft3d = (_complex_transform(count, True) for count in (1, 2, 3))

# Of real numbers, whose spectrum is symmetric, so that only half of its last axis is kept


def _bins(length: Any) -> Any:
    return dims.minimum(length, length // 2 + 1)


def _spectrum_sizes(lengths: Tensor) -> Tensor:
    return arrays.concat([lengths[:-1], maths.minimum(lengths[-1:], lengths[-1:] // 2 + 1)], 0)


def _multiplicities(lengths: Tensor) -> Tensor:
    """For how many bins of the whole spectrum each one of the half stands."""
    bins = arrays.range(_spectrum_sizes(lengths)[-1])
    return select(maths.equal(bins, 0) | maths.equal(2 * bins, lengths[-1]), 1, convert_to_tensor(2, dtypes.float64))


def _real_transform(count: int, is_inverse: bool) -> Callable[..., Tensor]:
    op_type, opposite = (f"{prefix}RFFT{_SUFFIXES[count]}" for prefix in (("I", "") if is_inverse else ("", "I")))
    given, made = (dtypes.complex64, dtypes.float32) if is_inverse else (dtypes.float32, dtypes.complex64)

    def shape(op: Operation) -> TensorShape:
        op.inputs[1].shape.assert_is_compatible_with([count])
        *outer, last = known_list(op.inputs[1]) or [None] * count
        return _ranked(op, count)[:-count] + [*outer, last if is_inverse or last is None else _bins(last)]

    signature = f"{given.name} int32 -> {made.name}; Treal:type=='float32' Tcomplex:type=='complex64'"

    @op(op_type, signature=signature, shape=shape, dtype=always(made))
    def lower(b: Lowering, x: Value, fft_length: Value) -> Value:
        lengths = b.as_shape(b.conform(fft_length, [count], "fft_length has shape {} where {} is needed"))
        halved = [*lengths[:-1], _bins(lengths[-1])]
        for size, needed in zip(_last_sizes(b, x, count), halved if is_inverse else lengths):
            message = "the input of shape {} is too short for the fft_length {}"
            b.require_at_most(needed * dims.minimum(size, 1), size, message, x.shape, lengths)
        return _transformed(b, "irfftn" if is_inverse else "rfftn", x, lengths, lengths if is_inverse else halved)

    @gradient(op_type)
    def backward(op: Operation, grad: Tensor) -> list[Tensor | None]:
        x, lengths = op.inputs
        weights = _multiplicities(lengths) / _points(lengths)
        if is_inverse:
            used = _times(make_op(opposite, [grad, lengths]), weights)
        else:
            used = make_op(opposite, [_times(grad, 1 / weights), lengths])
        return [padded_to(used, last_sizes(x, count), count), None]

    def function(input_tensor: Any, fft_length: Any = None, name: str | None = None) -> Tensor:
        with name_scope(name, op_type.lower(), [input_tensor, fft_length]) as scope:
            x = convert_to_tensor(input_tensor, given)
            lengths = last_sizes(x, count)
            if fft_length is not None:
                lengths = convert_to_tensor(fft_length, dtypes.int32)
                lengths.shape.assert_is_compatible_with([count])
            elif is_inverse:
                lengths = arrays.concat([lengths[:-1], maths.maximum(2 * lengths[-1:] - 2, 0)], 0)
            if fft_length is not None:
                x = padded_to(x, _spectrum_sizes(lengths) if is_inverse else lengths, count)
            return make_op(op_type, [x, lengths], scope)

    function.__doc__ = (
        f"The {'inverse ' * is_inverse}Fourier transform of a real signal, over the last {count} of the axes.\n\n"
        "The input is cropped, or padded with zeros, to suit the signal's lengths `fft_length`."
    )
    return function


rfft, rfft2d, rfft3d = (_real_transform(count, False) for count in (1, 2, 3))
irfft, irfft2d, irfft3d = (_real_transform(count, True) for count in (1, 2, 3))


def _shifted(x: Any, axes: Any, sign: int, name: str | None, default_name: str) -> Tensor:
    with name_scope(name, default_name, [x]) as scope:
        x = convert_to_tensor(x)
        axes = arrays.range(arrays.rank(x)) if axes is None else arrays.reshape(axes, [-1]) % arrays.rank(x)
        return arrays.roll(x, sign * (arrays.gather(arrays.shape(x), axes) // 2), axes, scope)


@export("signal.fftshift")
def fftshift(x: Any, axes: Any = None, name: str | None = None) -> Tensor:
    """`x` with the zero frequency moved to the middle of these axes, or of all."""
    return _shifted(x, axes, 1, name, "fftshift")


@export("signal.ifftshift")
def ifftshift(x: Any, axes: Any = None, name: str | None = None) -> Tensor:
    """The inverse of `fftshift`."""
    return _shifted(x, axes, -1, name, "ifftshift")


export_names(__name__, "fft fft2d fft3d ifft ifft2d ifft3d", "", "signal", "spectral")
export_names(__name__, "irfft irfft2d irfft3d rfft rfft2d rfft3d", "signal", "spectral")
