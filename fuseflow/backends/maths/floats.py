"""Polynomials, and access to the fields of a float."""

from collections.abc import Sequence

import numpy as np

from fuseflow.backends.code import Number, Vec


def horner(x: Vec, coefficients: Sequence[float]) -> Vec:
    """The polynomial with these coefficients, the constant term first."""
    total = x.code.constant(coefficients[-1], x.dtype, x.lanes)
    for coefficient in reversed(coefficients[:-1]):
        total = x.code.fma(total, x, coefficient)
    return total


def fraction_bits(x: Vec) -> int:
    return np.finfo(x.dtype).nmant


def exponent_bias(x: Vec) -> int:
    return np.finfo(x.dtype).maxexp - 1


def unsigned(x: Vec) -> Vec:
    return x.bits(f"u{x.dtype.itemsize}")


def signed(x: Vec) -> Vec:
    return x.bits(f"i{x.dtype.itemsize}")


def rounder(x: Vec) -> float:
    """Adding this rounds a small float to an integer, which is then the low bits of the sum."""
    return 1.5 * 2.0 ** fraction_bits(x)


def copysign(magnitude: Number, sign: Vec) -> Vec:
    return sign.code.intrinsic("copysign", magnitude, sign)


def clamp(x: Vec, limit: float) -> Vec:
    """`x`, brought within `limit` of zero. NaN stays."""
    return x.code.maximum(-limit, x.code.minimum(limit, x))


def exact_sum(large: Number, small: Vec) -> tuple[Vec, Vec]:
    """The rounded sum and what rounding lost. `large` is zero, or has an exponent no less than that of `small`."""
    total = small + large
    return total, small - (total - large)


def exact_product(a: Vec, b: Number) -> tuple[Vec, Vec]:
    """The rounded product and what rounding lost."""
    product = a * b
    return product, a.code.fma(a, b, -product)
