"""Exponentials and logarithms."""

import math
from collections.abc import Sequence

import numpy as np

from fuseflow.backends.code import Vec
from fuseflow.backends.maths.coefficients import EXP, EXPM1, LN2, LOG1P, LOG_RATIO
from fuseflow.backends.maths.floats import copysign, exponent_bias, fraction_bits, horner, rounder, unsigned


def _split_exp(x: Vec) -> tuple[Vec, Vec]:
    """`scale`, a power of two or zero, and `r`, such that exp(x) = scale * exp(r).

    The scale stops at the greatest finite power. So the polynomials are fitted up to ln 2 and not half of it, and
    past that their product with the scale overflows by itself.
    """
    code, bias = x.code, exponent_bias(x)
    high, low = LN2[x.dtype.itemsize]
    x = code.maximum(-bias * math.log(2), x)
    offset = rounder(x) + bias
    biased = code.minimum(code.fma(x, 1 / math.log(2), offset), offset + bias)
    n = biased - offset
    return (unsigned(biased) << fraction_bits(x)).bits(x.dtype), code.fma(n, -low, code.fma(n, -high, x))


def exp(x: Vec, coefficients: Sequence[float] = ()) -> Vec:
    """e to the `x`. Shorter `coefficients` trade accuracy for speed."""
    scale, r = _split_exp(x)
    return horner(r, (1, *(coefficients or EXP[x.dtype.itemsize]))) * scale


def expm1(x: Vec) -> Vec:
    """exp(x) - 1, accurate near zero."""
    scale, r = _split_exp(x)
    small = x.code.fma(r * r, horner(r, EXPM1[x.dtype.itemsize]), r)
    return copysign(x.code.fma(small, scale, scale - 1), x)


def split_log(x: Vec) -> tuple[Vec, Vec]:
    """An integer `n` and `f`, such that x = 2**n * (1 + f) and 1 + f is within a factor of sqrt 2 of one."""
    width = fraction_bits(x)
    one, root, whole = np.array([1, math.sqrt(0.5), 2.0**width], x.dtype).view(f"u{x.dtype.itemsize}").tolist()
    moved = unsigned(x) + (one - root)
    n = ((moved >> width) | whole).bits(x.dtype) - (2.0**width + exponent_bias(x))
    return n, ((moved & ((1 << width) - 1)) + root).bits(x.dtype) - 1


def with_log_limits(x: Vec, value: Vec) -> Vec:
    """`value` where `x` is positive and finite, and log(x) elsewhere."""
    select = x.code.select
    return select(x > 0, select(x < math.inf, value, x), select(x.eq(0), x.code.vec(-math.inf, x.dtype), math.nan))


def _finite_log(x: Vec, coefficients: Sequence[float] = LOG_RATIO) -> Vec:
    code = x.code
    n, f = split_log(x)
    high, low = LN2[x.dtype.itemsize]
    if x.dtype.itemsize == 4:
        return code.fma(n, high + low, code.fma(f * f, horner(f, LOG1P), f))
    s = f / (f + 2)  # 1 + f = (1 + s) / (1 - s), and 2s = f - sf
    square = s * s
    reduced = code.fma(s, code.fma(square, horner(square, coefficients), -f), f)
    return code.fma(n, high, code.fma(n, low, reduced))


def log(x: Vec, coefficients: Sequence[float] = LOG_RATIO) -> Vec:
    """The natural logarithm. In float64, shorter `coefficients` trade accuracy for speed."""
    return with_log_limits(x, _finite_log(x, coefficients))


def log1p(x: Vec) -> Vec:
    """log(1 + x), accurate near zero."""
    total = x + 1
    lost = x - (total - 1)
    return with_log_limits(total, copysign(_finite_log(total) + lost / total, x))
