"""x to the y, as exp(y log x) in extra precision: a result that the type can hold comes out exact."""

import math

import numpy as np

from fuseflow.backends.code import Vec
from fuseflow.backends.maths.coefficients import EXP_ROUGH, EXPM1, LN2, LOG_RATIO_FINE, LOG_RATIO_ROUGH, TWO_THIRDS
from fuseflow.backends.maths.exponential import exp, log, split_log, with_log_limits
from fuseflow.backends.maths.floats import (
    clamp,
    copysign,
    exact_product,
    exact_sum,
    exponent_bias,
    fraction_bits,
    horner,
    rounder,
    unsigned,
)

_EXP_LIMIT = 750.0  # past it, exp is zero or infinite in float64


def _long_log(x: Vec) -> tuple[Vec, Vec]:
    """Two float64s whose sum is log(x) to about 65 bits: n ln 2 + 2s + 2/3 s**3 + s**5 P(s * s)."""
    fma = x.code.fma
    n, f = split_log(x)
    divisor, divisor_low = exact_sum(2, f)
    s = f / divisor
    s_low = fma(-s, divisor_low, fma(-s, divisor, f)) / divisor
    square, square_low = exact_product(s, s)
    cube, cube_low = exact_product(square, s)
    term, low = exact_product(cube, TWO_THIRDS[0])
    low = fma(fma(square_low, s, cube_low), TWO_THIRDS[0], fma(cube, TWO_THIRDS[1], low))
    low = fma(s_low, horner(square, (2, 2, 2)), low)  # s_low times the derivative of the series
    low = fma(cube * square, horner(square, LOG_RATIO_FINE), low)
    reduced, lost_first = exact_sum(s + s, term)
    total, lost_second = exact_sum(n * LN2[8][0], reduced)
    return exact_sum(total, fma(n, LN2[8][1], low + (lost_first + lost_second)))


def _long_exp(x: Vec, low: Vec) -> Vec:
    """exp(x + low), with an error well under half a unit before its last rounding."""
    code = x.code
    low, x = code.select(abs(x) < _EXP_LIMIT, low, 0), clamp(x, _EXP_LIMIT)
    bias = exponent_bias(x)
    offset = rounder(x) + 2 * bias
    biased = code.fma(x, 1 / math.log(2), offset)
    n = biased - offset
    r, r_low = exact_sum(code.fma(n, -LN2[8][0], x), code.fma(n, -LN2[8][1], low))
    head, lost = exact_sum(1, r)
    value = head + code.fma(r * r, horner(r, EXPM1[8]), code.fma(r_low, head, lost))
    # 2**n may be out of range while the result is not, so it is applied in halves.
    half = unsigned(biased) >> 1
    first, second = ((part << fraction_bits(x)).bits(x.dtype) for part in (half, unsigned(biased) - half))
    return value * first * second


def _positive_power(x: Vec, y: Vec) -> Vec:
    if x.dtype.itemsize == 4:
        return exp(log(x.to(np.float64), LOG_RATIO_ROUGH) * y.to(np.float64), EXP_ROUGH).to(x.dtype)
    high, low = _long_log(x)
    product, lost = exact_product(y, with_log_limits(x, high))
    return _long_exp(product, x.code.fma(y, low, lost))


def power(x: Vec, y: Vec) -> Vec:
    """`x` to the `y`, with the special cases of IEEE 754."""
    code, size = x.code, abs(x)
    value = _positive_power(size, y)
    whole, even = (code.intrinsic("trunc", part).eq(part) for part in (y, y * 0.5))
    value = code.select(whole & ~even, copysign(value, x), value)
    value = code.select((x < 0) & (size < math.inf) & ~whole, math.nan, value)
    return code.select(x.eq(1) | y.eq(0) | (size.eq(1) & whole & even), 1, value)
