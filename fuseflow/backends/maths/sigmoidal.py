"""The functions that level off: tanh, erf and erfc."""

from collections.abc import Sequence

from fuseflow.backends.code import Vec
from fuseflow.backends.maths.coefficients import ERF, ERF_RATIONAL, ERFC, TANH_RATIONAL
from fuseflow.backends.maths.exponential import exp, expm1
from fuseflow.backends.maths.floats import clamp, copysign, exact_product, horner

_ERFC_LIMIT = {4: 10.0, 8: 27.0}  # past it, erfc is zero


def _odd_rational(x: Vec, above: Sequence[float], below: Sequence[float], slope: float, limit: float) -> Vec:
    """`limit` is the first argument at which the result comes out as exactly 1.

    `slope` is a power of two near 1 / `limit`. Toward there the exact `slope * x` is most of the result, and the
    quotient's rounding errors count for little.
    """
    x = clamp(x, limit)
    square = x * x
    return x.code.fma(x, horner(square, above) / horner(square, below), x) * slope


def tanh(x: Vec) -> Vec:
    """The hyperbolic tangent, never above 1 in size."""
    if x.dtype.itemsize == 4:
        return _odd_rational(x, *TANH_RATIONAL)
    size = abs(x)
    grown = expm1(x.code.minimum(20, size) * 2)
    return x.code.select(size < 2.0**-27, x, copysign(grown / (grown + 2), x))


def _positive_erfc(a: Vec) -> Vec:
    """exp(-a a) (1 + t P(t - 1/2)) / (1 + 2a), where t = a / (a + 3)."""
    code = a.code
    a = code.minimum(_ERFC_LIMIT[a.dtype.itemsize], a)
    t = a / (a + 3)
    excess = t * horner(t - 0.5, ERFC[a.dtype.itemsize])
    square, lost = exact_product(a, a)
    excess = excess - code.fma(lost, excess, lost)  # exp(-lost) is 1 - lost
    bell = exp(-square)
    return code.fma(bell, excess, bell) / code.fma(a, 2, 1)


def erf(x: Vec) -> Vec:
    """The error function, never above 1 in size."""
    if x.dtype.itemsize == 4:
        return _odd_rational(x, *ERF_RATIONAL)
    size = abs(x)
    return x.code.select(size < 1, x.code.fma(x, horner(x * x, ERF), x), copysign(1 - _positive_erfc(size), x))


def erfc(x: Vec) -> Vec:
    """1 - erf(x), accurate for large `x`."""
    tail = _positive_erfc(abs(x))
    return x.code.select(x < 0, 2 - tail, tail)
