"""The lowering of Pow: multiplications for integers, and for the float exponents that allow them."""

from __future__ import annotations

import math

import numpy as np

from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Value

MAX_MULTIPLIED_EXPONENT = 4  # each multiplication adds half a unit of rounding error


def known_number(b: Lowering, x: Value) -> float | None:
    """The number that all elements of `x` are known to equal, if there is one."""
    array = b.known(x)
    if array is None or array.dtype != x.dtype or not array.size:
        return None
    first = array.flat[0]
    return first.item() if not any(array.strides) or np.all(array == first) else None


def lower_pow(b: Lowering, x: Value, y: Value) -> Value:
    if x.dtype.kind == "c":
        return _complex_power(b, x, y)
    exponent, shape = known_number(b, y), b.broadcast_shape(x.shape, y.shape)
    if x.dtype.kind == "f":
        result = None if exponent is None else _power_without_logarithm(b, b.widened(x), exponent)
        return b.pow(x, y) if result is None else b.broadcast(b.cast(result, x.dtype), shape)
    if exponent is not None and exponent >= 0:
        return b.broadcast(_by_squaring(b, x, int(exponent)), shape)
    check_elements(b, y >= 0, shape, "Integers to negative integer powers are not allowed")
    result = b.full(shape, 1, x.dtype)
    for bit in range(int(np.iinfo(y.dtype).max).bit_length()):
        result, x = b.select(b.equal((y >> bit) & 1, 1), result * x, result), x * x
    return result


def _complex_power(b: Lowering, x: Value, y: Value) -> Value:
    exponent = known_number(b, y)
    if exponent is None or exponent not in range(-MAX_MULTIPLIED_EXPONENT, MAX_MULTIPLIED_EXPONENT + 1):
        return b.pow(x, y)
    power = _by_squaring(b, 1 / x if exponent.real < 0 else x, int(abs(exponent)))
    return b.broadcast(power, b.broadcast_shape(x.shape, y.shape))


def check_elements(b: Lowering, holds: Value, shape: tuple, message: str) -> None:
    """Fail unless a condition on an operand holds throughout, or the result, of this shape, is empty."""
    b.check(b.reduce("and", holds, range(holds.rank)) | b.equal(b.sizes(math.prod(shape)), 0), message)


def _by_squaring(b: Lowering, x: Value, exponent: int) -> Value:
    result = x if exponent else b.full(x.shape, 1, x.dtype)
    for bit in f"{exponent:b}"[1:]:
        result = result * result * x if bit == "1" else result * result
    return result


def _power_without_logarithm(b: Lowering, x: Value, exponent: float) -> Value | None:
    if exponent == -4:  # squaring twice would quadruple the error of 1 / x
        return _by_squaring(b, 1 / (x * x), 2)
    if abs(exponent) <= MAX_MULTIPLIED_EXPONENT and exponent == int(exponent):
        return _by_squaring(b, 1 / x if exponent < 0 else x, abs(int(exponent)))
    if abs(exponent) not in (0.5, 1.5):
        return None
    # Unlike a square root, a power takes -0 to +0 and -inf to +inf.
    root = b.select(b.equal(x, -math.inf), math.inf, b.abs(b.sqrt(x)))
    if abs(exponent) == 0.5:
        return root if exponent > 0 else 1 / root
    return root * b.abs(x) if exponent > 0 else 1 / root / b.abs(x)
