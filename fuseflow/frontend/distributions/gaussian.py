"""The standard normal distribution function, its logarithm and its inverse."""

from __future__ import annotations

import math

import numpy as np

from fuseflow import dtypes
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import stop_gradient

LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
FAR_TAIL = -20.0  # below this, five terms of the asymptotic series are accurate to float64
NEWTON_STEPS = 3  # each doubles the three digits of the first guess


def ndtr(x: Tensor) -> Tensor:
    return 0.5 * maths.erfc(-math.sqrt(0.5) * x)


def log_ndtr(x: Tensor) -> Tensor:
    # Each form sees only its own range, so that the gradients of the others stay finite.
    z = maths.cast(x, dtypes.float64)
    far, low, high = maths.minimum(z, FAR_TAIL), maths.clip_by_value(z, FAR_TAIL, 0.0), maths.maximum(z, 0.0)
    r = 1 / (far * far)
    series = maths.log1p(r * (-1 + r * (3 + r * (-15 + r * (105 - 945 * r)))))
    tail = -0.5 * far * far - maths.log(-far) - LOG_ROOT_TWO_PI + series
    near = arrays.where_v2(z > 0, maths.log1p(-ndtr(-high)), maths.log(ndtr(low)))
    return maths.cast(arrays.where_v2(z < FAR_TAIL, tail, near), x.dtype)


def ndtri(p: Tensor) -> Tensor:
    """Newton's method in the lower tail, from formula 26.2.23 of Abramowitz and Stegun."""
    wide = maths.cast(p, dtypes.float64)
    lower = arrays.where_v2(wide > 0.5, 1 - wide, wide)
    t = maths.sqrt(-2 * maths.log(lower))
    x = (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) - t
    for _ in range(NEWTON_STEPS):
        x = stop_gradient(x)
        x -= (ndtr(x) / lower - 1) * (lower * maths.exp(0.5 * x * x + LOG_ROOT_TWO_PI))
    x = arrays.where_v2(maths.equal(lower, 0), np.float64(-np.inf), x)
    return maths.cast(arrays.where_v2(wide > 0.5, -x, x), p.dtype)
