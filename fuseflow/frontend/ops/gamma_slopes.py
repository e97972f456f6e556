"""How a quantile of the gamma distribution moves with its shape `a`. That is -(d cdf / da) / density.

The cdf is a factor with a plain derivative, times a series or a continued fraction. Those are differentiated by a
complex step: for a tiny h, f(a + ih) is f(a) + ih f'(a), with no cancellation.
"""

from __future__ import annotations

import math

import numba
import numpy as np
from scipy.special import digamma

STEP = 1e-100
PRECISION = 3e-16
MAX_TERMS = 100_000  # they need about 9 * sqrt(a)
ASYMPTOTIC_SHAPE = 1e7  # from here, two terms of the expansion in 1 / a are good to 1e-11


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _series(a: complex, x: float) -> complex:
    term = total = 1 / a
    for n in range(1, MAX_TERMS):
        term *= x / (a + n)
        total += term
        if term.real < PRECISION * total.real:
            break
    return total


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _fraction(a: complex, x: float) -> complex:
    """Legendre's, by Lentz's method."""
    value = upper = x + 1 - a
    lower = 0j
    for n in range(1, MAX_TERMS):
        numerator, denominator = n * (a - n), x + 1 + 2 * n - a
        upper, lower = denominator + numerator / upper, 1 / (denominator + numerator * lower)
        change = upper * lower
        value *= change
        if abs(change.real - 1) < 2 * PRECISION and abs(change.imag) < PRECISION * STEP:
            break
    return 1 / value


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _fill(shapes: np.ndarray, points: np.ndarray, digammas: np.ndarray, slopes: np.ndarray) -> None:
    for i, (a, x) in enumerate(zip(shapes, points)):
        if not (0 < a < math.inf and 0 < x < math.inf):
            slopes[i] = 0 if x == 0 else math.nan
        elif a > ASYMPTOTIC_SHAPE:
            slopes[i] = (1 if x == a else math.log1p((x - a) / a) * x / (x - a)) + 1 / (6 * a)
        else:
            rest = -_series(complex(a, STEP), x) if x < a + 1 else _fraction(complex(a, STEP), x)
            slopes[i] = x * (rest.real * (math.log(x) - digammas[i]) + rest.imag / STEP)


def quantile_slope(a: np.ndarray, x: np.ndarray) -> np.ndarray:
    shapes, points, digammas = (np.array(each).ravel() for each in np.broadcast_arrays(a, x, digamma(a)))
    _fill(shapes, points, digammas, slopes := np.empty(shapes.size))
    return slopes.reshape(np.broadcast_shapes(a.shape, x.shape))
