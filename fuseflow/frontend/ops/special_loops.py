"""The series and continued fractions of the incomplete gamma and beta functions.

Each function is a factor in closed form, which generated code computes, times one of these. The fractions are evaluated
by Lentz's method. A loop stops once a term changes its result by less than `precision`.
"""

from __future__ import annotations

import math
from typing import Any

from fuseflow.native.loops import loop

MAX_TERMS = 100_000  # they need about 9 * sqrt(a)
ASYMPTOTIC_SHAPE = 1e7  # from here, two terms of a slope's expansion in 1 / a are good to 1e-11
MIN_SHAPE = 0.01  # below this, taking the other tail from 1 would cancel


def _gamma_series(a: float, x: float, precision: float) -> tuple[float, float]:
    """The lower tail over its factor, and the derivative of that by `a`."""
    term = total = harmonic = 1 / a
    slope = -term * harmonic
    for n in range(1, MAX_TERMS):
        inverse = 1 / (a + n)
        term *= x * inverse
        harmonic += inverse
        total += term
        slope -= term * harmonic
        if term < precision * total:
            break
    return total, slope


def _gamma_fraction(a: float, x: float, precision: float, needs_slope: bool) -> tuple[float, float]:
    """The same for the upper tail, by Legendre's fraction. The slopes in the loop are those of logarithms."""
    value = upper = x + 1 - a
    slope = upper_slope = -1 / upper
    lower = lower_slope = move = 0.0
    for n in range(1, MAX_TERMS):
        numerator, denominator, last_inverse, last_lower = n * (a - n), x + 1 + 2 * n - a, 1 / upper, lower
        upper, lower = denominator + numerator * last_inverse, 1 / (denominator + numerator * lower)
        value *= upper * lower
        if needs_slope:
            upper_slope = ((n - numerator * upper_slope) * last_inverse - 1) / upper
            lower_slope = (1 - (n + numerator * lower_slope) * last_lower) * lower
            move = upper_slope + lower_slope
            slope += move
        if abs(upper * lower - 1) < 2 * precision and abs(move) < precision:
            break
    return 1 / value, -slope / value


@loop("f64[] f64[] f64[] f64 f64 bool *f64[]")
def gamma_tails(shapes: Any, points: Any, factors: Any, precision: float, most: float, upper: bool, out: Any) -> None:
    """A factor is x ** a * exp(-x) / gamma(a). It gives NaN where it would be inaccurate, as for shapes over `most`."""
    for i in range(len(out)):
        a, x = shapes[i], points[i]
        if not (MIN_SHAPE <= a <= most and 0 < x < math.inf):
            out[i] = math.nan
        elif x < a + 1:
            tail = factors[i] * _gamma_series(a, x, precision)[0]
            out[i] = 1 - tail if upper else tail
        else:
            tail = factors[i] * _gamma_fraction(a, x, precision, False)[0]
            out[i] = tail if upper else 1 - tail


@loop("f64[] f64[] f64[] f64 *f64[]")
def quantile_slopes(shapes: Any, points: Any, factor_slopes: Any, precision: float, out: Any) -> None:
    """How a quantile of the gamma distribution moves with its shape: -(d cdf / da) / density.

    The slope of a factor's logarithm is log(x) - digamma(a).
    """
    for i in range(len(out)):
        a, x = shapes[i], points[i]
        if not (0 < a < math.inf and 0 < x < math.inf):
            out[i] = 0 if x == 0 else math.nan
        elif a > ASYMPTOTIC_SHAPE:
            out[i] = (1 if x == a else math.log1p((x - a) / a) * x / (x - a)) + 1 / (6 * a)
        elif x < a + 1:
            rest, slope = _gamma_series(a, x, precision)
            out[i] = -x * (rest * factor_slopes[i] + slope)
        else:
            rest, slope = _gamma_fraction(a, x, precision, True)
            out[i] = x * (rest * factor_slopes[i] + slope)


def _beta_fraction(p: float, q: float, x: float, precision: float) -> float:
    """The lower tail over its factor. Each turn takes an odd and an even term."""
    value, upper, lower = p, 1.0, 0.0
    for m in range(MAX_TERMS):
        base = p + 2 * m
        odd = -(p + m) * (p + q + m) * x / (base * (base + 1))
        even = (m + 1) * (q - m - 1) * x / ((base + 1) * (base + 2))
        upper, lower = 1 + odd / upper, 1 / (1 + odd * lower)
        change = upper * lower
        upper, lower = 1 + even / upper, 1 / (1 + even * lower)
        value *= change * upper * lower
        if not abs(change - 1) + abs(upper * lower - 1) > 4 * precision:
            break
    return 1 / value


@loop("f64[] f64[] f64[] f64[] f64 f64 *f64[]")
def beta_tails(firsts: Any, seconds: Any, points: Any, factors: Any, precision: float, most: float, out: Any) -> None:
    """As `gamma_tails`. A factor is x ** p * (1 - x) ** q / beta(p, q)."""
    for i in range(len(out)):
        p, q, x = firsts[i], seconds[i], points[i]
        if not (MIN_SHAPE <= p <= most and MIN_SHAPE <= q <= most and 0 < x < 1):
            out[i] = math.nan
        elif x * (p + q + 2) < p + 1:
            out[i] = factors[i] * _beta_fraction(p, q, x, precision)
        else:
            out[i] = 1 - factors[i] * _beta_fraction(q, p, 1 - x, precision)
