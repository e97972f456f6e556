"""The exact remainder of floats."""

import math

import numpy as np

from fuseflow.backends.code import Vec
from fuseflow.backends.maths.floats import copysign, fraction_bits, signed


def _reduce(a: Vec, b: Vec) -> Vec:
    """`a` modulo `b`, for positive numbers whose quotient fits in the fraction of a float."""
    code = a.code
    quotient = code.intrinsic("trunc", a / b)
    rest = code.fma(-quotient, b, a)
    # The division may have rounded up to an integer. The sign bit tells, even if `rest` was flushed to zero.
    return code.select(signed(rest) < 0, code.fma(1 - quotient, b, a), rest)


def fmod(x: Vec, y: Vec) -> Vec:
    """The remainder with the sign of `x`: long division, with one round unless the exponents are far apart."""
    code, width = x.code, fraction_bits(x)
    fraction = (1 << width) - 1
    a, b = code.aligned(abs(x), abs(y))
    defined = (a < math.inf) & (b >= np.finfo(x.dtype).tiny)
    divides = defined & (b < math.inf)
    rest, least = code.cell(code.select(divides, a, 0)), signed(code.select(divides, b, 1))
    with code.forever() as done:
        current = rest.get()
        scaled = ((signed(current) & ~fraction) - ((width - 1) << width)) | (least & fraction)
        rest.set(_reduce(current, code.maximum(scaled, least).bits(x.dtype)))
        code.jump(done, ~code.any(scaled > least))
    return code.select(divides, copysign(rest.get(), x), code.select(defined, x, math.nan))
