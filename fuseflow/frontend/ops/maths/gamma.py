"""The logarithm of the gamma function, its derivatives, and the zeta function that gives the higher ones.

Each shifts its argument up by a recurrence, to where an asymptotic series has converged, and reflects a negative one.
They work in float64, since their terms cancel.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import FLOATS, convert_alike
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.maths.elementwise import binary_op, unary_op
from fuseflow.frontend.ops.maths.powers import known_number
from fuseflow.frontend.ops.maths.reductions import reduce_sum
from fuseflow.frontend.ops.maths.unary import Function
from fuseflow.ir import Value

__all__ = ["digamma", "lbeta", "lgamma", "polygamma", "zeta"]

SHIFT = 10  # from here up, the terms below take each series to the precision of float64
BERNOULLI = {2: 1 / 6, 4: -1 / 30, 6: 1 / 42, 8: -1 / 30, 10: 5 / 66, 12: -691 / 2730, 14: 7 / 6, 16: -3617 / 510}
NEAR_ROOT, ROOT_TERMS = 0.1, 13  # this close to a root of lgamma, its Taylor series has converged by this many terms


def in_float64(lower: Callable[..., Value]) -> Callable[..., Value]:
    return lambda b, *xs: b.cast(lower(b, *(b.cast(x, np.float64) for x in xs)), xs[0].dtype)


def polynomial(x: Value, coefficients: Sequence[float]) -> Any:
    """The coefficients start with the constant term."""
    total: Any = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _is_whole(b: Lowering, x: Value) -> Value:
    return b.equal(x, b.floor(x))


def positive_lgamma(b: Lowering, x: Value) -> Value:
    is_small = x < SHIFT
    z = b.select(is_small, x + SHIFT, x)
    skipped = b.select(is_small, reduce(lambda product, k: product * (x + k), range(1, SHIFT), x), 1)
    series = polynomial(1 / (z * z), [number / (n * (n - 1)) for n, number in BERNOULLI.items()]) / z
    return (z - 0.5) * (b.log(z) - 1) + (0.5 * math.log(2 * math.pi) - 0.5) + series - b.log(skipped)


def _lgamma_near_roots(b: Lowering, x: Value, elsewhere: Value) -> Value:
    from scipy.special import zetac

    is_first = x < 1.5
    offset = b.select(is_first, x - 1, x - 2)
    taylor = [0, 1 - np.euler_gamma, *((-1) ** k * zetac(k) / k for k in range(2, ROOT_TERMS + 1))]
    from_second = polynomial(offset, taylor)
    near = b.select(is_first, from_second - b.log1p(offset), from_second)
    return b.select(b.abs(offset) < NEAR_ROOT, near, elsewhere)


def _lower_lgamma(b: Lowering, given: Value) -> Value:
    x = b.cast(given, np.float64)
    upright = positive_lgamma(b, b.select(x < 0, 1 - x, x))
    reflected = math.log(math.pi) - b.log(b.abs(b.sin(math.pi * (x - b.rint(x))))) - upright
    result = b.select(x < 0, b.select(_is_whole(b, x), math.inf, reflected), upright)
    if given.dtype == np.float64:
        return _lgamma_near_roots(b, x, result)
    return b.cast(b.select(b.equal(x, 1) | b.equal(x, 2), 0, result), given.dtype)


def wide_digamma(b: Lowering, x: Value) -> Value:
    positive = b.select(x <= 0, 1 - x, x)
    z = positive + SHIFT
    series = polynomial(1 / (z * z), [0, *(number / n for n, number in BERNOULLI.items())])
    upright = reduce(lambda total, k: total - 1 / (positive + k), reversed(range(SHIFT)), b.log(z) - 0.5 / z - series)
    angle = math.pi * (x - b.rint(x))
    reflected = b.select(_is_whole(b, x), math.inf, upright - math.pi * b.cos(angle) / b.sin(angle))
    return b.select(x <= 0, reflected, upright)


def _positive_zeta(b: Lowering, s: Value, q: Value) -> Value:
    """The first terms, and the Euler-Maclaurin formula for the rest."""
    bases = b.expand_dims(q, -1) + b.iota([SHIFT], dtype=q.dtype)
    first = b.reduce("add", b.pow(bases, -b.expand_dims(s, -1)), [-1])
    z = q + SHIFT
    rising, tail = s / z, 0.5 + z / (s - 1)
    for n, number in BERNOULLI.items():
        tail += number / math.factorial(n) * rising
        rising *= (s + (n - 1)) * (s + n) / (z * z)
    return first + b.pow(z, 1 - s) * (tail / z)


def _zeta(b: Lowering, s: Value, q: Value) -> Value:
    # For a negative q, the terms with negative bases are the difference of two more series.
    q = b.broadcast(q, b.broadcast_shape(s.shape, q.shape))
    is_negative, fraction = q <= 0, q - b.floor(q)
    starts = b.stack([b.select(is_negative, fraction, q), b.ceil(q) - q, 1 - q])
    series = _positive_zeta(b, s, starts)
    upward, downward, beyond = (b.pick(series, 0, i) for i in range(3))
    reflected = b.select(_is_whole(b, q), math.inf, upward + b.pow(b.value(-1, s.dtype), s) * (downward - beyond))
    return b.select(
        s <= 1, b.select(b.equal(s, 1), math.inf, b.value(math.nan, s.dtype)), b.select(is_negative, reflected, upward)
    )


def _lower_polygamma(b: Lowering, n: Value, x: Value) -> Value:
    order, wide = b.cast(n, np.float64), b.cast(x, np.float64)
    signed_factorial = -b.pow(b.value(-1, np.float64), order) * b.exp(positive_lgamma(b, order + 1))
    result = signed_factorial * _zeta(b, order + 1, wide)
    if not known_number(b, n):
        result = b.select(b.equal(order, 0), wide_digamma(b, wide), result)
    return b.cast(result, x.dtype)


@export("polygamma", "math.polygamma")
def polygamma(a: Any, x: Any, name: str | None = None) -> Tensor:
    """The derivative of order `a` of digamma, at x."""
    return _polygamma(a, x, name)


@export("zeta", "math.zeta")
def zeta(x: Any, q: Any, name: str | None = None) -> Tensor:
    """The sum of (q + n) ** -x for n = 0, 1, 2..."""
    return _hurwitz_zeta(x, q, name)


lgamma = unary_op("Lgamma", FLOATS, _lower_lgamma, lambda g, x, y: g * digamma(x), "log(|gamma(x)|).")
digamma: Function = unary_op(
    "Digamma", FLOATS, in_float64(wide_digamma), lambda g, x, y: g * polygamma(1, x), "The derivative of lgamma."
)
_polygamma: Function = binary_op(
    "Polygamma", FLOATS, _lower_polygamma, (None, lambda g, n, x, z: g * polygamma(n + 1, x)), "See `polygamma`."
)
_hurwitz_zeta: Function = binary_op(
    "Zeta", FLOATS, in_float64(_zeta), (None, lambda g, s, q, z: g * -s * zeta(s + 1, q)), "See `zeta`."
)


@export("lbeta", "math.lbeta")
def lbeta(x: Any, name: str | None = None) -> Tensor:
    """log(|beta(x)|), for the arguments along the last axis."""
    with name_scope(name, "lbeta", [x]):
        [x] = convert_alike("lbeta", FLOATS, {"x": x})
        return reduce_sum(lgamma(x), -1) - lgamma(reduce_sum(x, -1))


export_names(__name__, "digamma lgamma", "", "math")
