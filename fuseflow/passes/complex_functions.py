"""Complex arithmetic and elementary functions, in real primitives. Branch cuts and their signed zeros are C99's."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from fuseflow.ir import Builder, Value


class Parts(NamedTuple):
    real: Value
    imag: Value


def _mul(b: Builder, x: Parts, y: Parts) -> Parts:
    return Parts(x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real)


def _div(b: Builder, x: Parts, y: Parts) -> Parts:
    """Smith's method, which divides through by the larger part of `y` and so squares nothing."""
    swaps = b.abs(y.imag) > b.abs(y.real)
    large, small = b.select(swaps, y.imag, y.real), b.select(swaps, y.real, y.imag)
    first, second = b.select(swaps, x.imag, x.real), b.select(swaps, x.real, x.imag)
    ratio = b.select(b.equal(small, 0), 0, small / large)
    divisor = large + small * ratio
    difference = b.select(swaps, first * ratio - second, second - first * ratio)
    return Parts((first + second * ratio) / divisor, difference / divisor)


def _scaled_sine(b: Builder, scale: Value, angle: Value) -> Value:
    """It is zero on the real axis even if the scale has overflowed."""
    return b.select(b.equal(angle, 0), angle, scale * b.sin(angle))


def _exp(b: Builder, x: Parts) -> Parts:
    size = b.exp(x.real)
    return Parts(size * b.cos(x.imag), _scaled_sine(b, size, x.imag))


def _expm1(b: Builder, x: Parts) -> Parts:
    half = b.sin(0.5 * x.imag)
    return Parts(b.expm1(x.real) * b.cos(x.imag) - 2 * half * half, _scaled_sine(b, b.exp(x.real), x.imag))


def _log(b: Builder, x: Parts) -> Parts:
    return Parts(b.log(b.hypot(*x)), b.atan2(x.imag, x.real))


def _log1p(b: Builder, x: Parts) -> Parts:
    far = _log(b, Parts(x.real + 1, x.imag))
    near = 0.5 * b.log1p(x.real * (2 + x.real) + x.imag * x.imag)
    return Parts(b.select(b.abs(x.real) + b.abs(x.imag) < 0.5, near, far.real), far.imag)


def _sqrt(b: Builder, x: Parts) -> Parts:
    large = b.sqrt(0.5 * b.abs(x.real) + 0.5 * b.hypot(*x))
    small = b.select(b.equal(large, 0), 0, 0.5 * b.abs(x.imag) / large)
    small = b.select(b.equal(b.abs(x.imag), math.inf), math.inf, small)
    is_left = x.real < 0
    return Parts(b.select(is_left, small, large), b.copysign(b.select(is_left, large, small), x.imag))


def _sinh_and_cosh(b: Builder, x: Value) -> tuple[Value, Value]:
    rising, falling = b.expm1(x), b.expm1(-x)
    return 0.5 * (rising - falling), 1 + 0.5 * (rising + falling)


def _sin(b: Builder, x: Parts) -> Parts:
    sinh, cosh = _sinh_and_cosh(b, x.imag)
    return Parts(_scaled_sine(b, cosh, x.real), b.cos(x.real) * sinh)


def _cos(b: Builder, x: Parts) -> Parts:
    sinh, cosh = _sinh_and_cosh(b, x.imag)
    return Parts(b.cos(x.real) * cosh, b.select(b.equal(x.real, 0), 0, -(b.sin(x.real) * sinh)))


def _tanh(b: Builder, x: Parts) -> Parts:
    limit = 43 if x.real.dtype.itemsize == 4 else 350  # the square of sinh is still finite, and tanh has long been 1
    sinh, cosh = _sinh_and_cosh(b, b.maximum(b.minimum(x.real, limit), -limit))
    cosine = b.cos(x.imag)
    divisor = sinh * sinh + cosine * cosine
    return Parts(sinh * cosh / divisor, b.sin(x.imag) * cosine / divisor)


def _pow(b: Builder, x: Parts, y: Parts) -> Parts:
    usual = _exp(b, _mul(b, y, _log(b, x)))
    is_one = b.equal(y.real, 0) & b.equal(y.imag, 0)
    is_zero = b.equal(x.real, 0) & b.equal(x.imag, 0) & (y.real > 0)
    return Parts(b.select(is_one, 1, b.select(is_zero, 0, usual.real)), b.select(is_one | is_zero, 0, usual.imag))


# The elementwise primitives that mix the two parts. The others treat each part alone.
FUNCTIONS: dict[str, Callable[..., Parts | Value]] = {
    "real": lambda b, x: x.real,
    "imag": lambda b, x: x.imag,
    "complex": lambda b, real, imag: Parts(real, imag),
    "equal": lambda b, x, y: b.equal(x.real, y.real) & b.equal(x.imag, y.imag),
    "not_equal": lambda b, x, y: b.not_equal(x.real, y.real) | b.not_equal(x.imag, y.imag),
    "mul": _mul,
    "div": _div,
    "exp": _exp,
    "expm1": _expm1,
    "log": _log,
    "log1p": _log1p,
    "sqrt": _sqrt,
    "sin": _sin,
    "cos": _cos,
    "tanh": _tanh,
    "pow": _pow,
}
