"""Measure the error of each maths function as compiled, in units in the last place (ULP). Needs mpmath.

float32 is swept by bit pattern and compared with float64. float64 is sampled and compared with mpmath. Both also take
the special values, and pairs of them. Denormals count as zero, as they do in a step. It exits with 1 past MAX_ULP.

    python tools/measure_accuracy.py [--stride N] [--between LOW HIGH] [--samples N] [FUNCTION ...]
"""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import mpmath as mp
import numpy as np
import scipy.special

import fuseflow as tf

MAX_ULP = 4
CHUNK = 2**18
Operands = list[np.ndarray]
mp.mp.prec = 100

COMPOSED = ("tan", "asin", "acos", "atan", "sinh", "cosh", "asinh", "acosh", "atanh")
EXPONENTS = (2, 3, 4, -1, -2, -3, -4, 0.5, -0.5, 1.5, -1.5)  # the constant ones that need no logarithm

# Each function in float64, and in any precision.
FUNCTIONS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    **{name: (getattr(np, name), getattr(mp, name)) for name in ("exp", "expm1", "log", "log1p", "sin", "cos", "tanh")},
    "erf": (scipy.special.erf, mp.erf),
    "erfc": (scipy.special.erfc, lambda x: mp.erfc(max(-50, min(x, 50)))),
    "sqrt": (np.sqrt, mp.sqrt),
    "rsqrt": (lambda x: 1 / np.sqrt(x), lambda x: 1 / mp.sqrt(x)),
    "sigmoid": (scipy.special.expit, mp.sigmoid),
    "pow": (np.power, mp.power),
    "atan2": (np.arctan2, mp.atan2),
    **{name: (getattr(np, re.sub("^a", "arc", name)), getattr(mp, name)) for name in COMPOSED},
    "softplus": (lambda x: np.logaddexp(0, x), lambda x: mp.log1p(mp.exp(x)) if x < 100 else x),
    **{f"x**{n}": (lambda x, n=n: np.power(x, np.full_like(x, n)), lambda x, n=n: x**n) for n in EXPONENTS},
}


def op_of(name: str) -> Callable[..., tf.Tensor]:
    return (lambda x: x ** float(name[3:])) if name.startswith("x**") else getattr(tf.math, name)


def flushed(x: np.ndarray) -> np.ndarray:
    return np.where(np.abs(x) < np.finfo(x.dtype).tiny, np.copysign(0, x), x)


def with_partner(name: str, x: np.ndarray, rng: np.random.Generator) -> Operands:
    """`x`, and for a function of two a second operand that spreads the results over their range."""
    if name == "pow":
        largest = np.log(np.finfo(x.dtype).max)
        y = rng.uniform(-largest, largest, x.size) / np.log(np.abs(x))
        return [x, flushed(np.where(x < 0, np.rint(y), y).astype(x.dtype))]
    return [x, flushed((x * rng.standard_cauchy(x.size)).astype(x.dtype))] if name == "atan2" else [x]


def special_values(name: str, dtype: type) -> Operands:
    info = np.finfo(dtype)
    sizes = np.array([0, info.tiny, info.eps, 0.5, 1, 2, 3, np.pi / 2, np.pi, info.max, np.inf, np.nan], dtype)
    values = np.concatenate([sizes, -sizes])
    return [grid.ravel() for grid in np.meshgrid(values, values)] if name in ("pow", "atan2") else [values]


def swept(stride: int, between: list[float]) -> Iterator[np.ndarray]:
    """Every `stride`th float32 whose size is in this range, with both signs."""
    low, high = np.array(between, np.float32).view(np.uint32).tolist()
    for start in range(low, high, stride * CHUNK):
        x = flushed(np.arange(start, min(start + stride * CHUNK, high), stride, np.uint32).view(np.float32))
        yield np.concatenate([x, -x])


def sampled(count: int, rng: np.random.Generator) -> np.ndarray:
    """float64s of any exponent, at the scales where the functions bend, and next to 1 and to multiples of pi/2."""
    each = count // 10
    parts = [rng.uniform(-scale, scale, each) for scale in (0.01, 0.5, 1, 3, 7, 28, 710)]
    parts += [rng.integers(0, 2**64, each, np.uint64).view(np.float64), 1 + rng.normal(0, 1e-6, each)]
    return flushed(np.concatenate([*parts, np.rint(2 ** rng.uniform(0, 45, each)) * (np.pi / 2)]))


def errors_of(name: str, operands: Operands, actual: np.ndarray) -> np.ndarray:
    """Infinite where a NaN, an infinity or the sign of a zero is not that of IEEE 754."""
    rough, precise = FUNCTIONS[name]
    info, wide = np.finfo(actual.dtype), [x.astype(np.float64) for x in operands]
    exact = rough(*wide)
    nearest = exact.astype(actual.dtype)
    is_normal = np.isfinite(nearest) & (np.abs(nearest) >= info.tiny)
    units = np.ldexp(float(info.eps), np.frexp(exact)[1] - 1)
    errors = np.abs(actual - exact) / units
    if actual.dtype == np.float64:
        is_regular = is_normal & np.all([np.isfinite(x) & (x != 0) for x in wide], 0)
        for i in np.flatnonzero(is_regular):
            errors[i] = abs(mp.mpf(actual[i]) - precise(*(mp.mpf(x[i]) for x in wide))) / mp.mpf(units[i])
    is_same = (flushed(actual) == flushed(nearest)) & (np.signbit(actual) == np.signbit(nearest))
    is_same |= np.isnan(actual) & np.isnan(nearest)
    errors = np.where(is_normal, np.nan_to_num(errors, nan=np.inf), np.where(is_same, 0, np.inf))
    # Within rounding of the least normal number, a result may fall on either side of it.
    edge = info.tiny * (1 + MAX_ULP * info.eps)
    return np.where((np.abs(exact) <= edge) & (np.abs(actual) <= edge) & (exact != 0), 0, errors)


def worst(name: str, dtype: type, inputs: Iterable[np.ndarray]) -> tuple[float, list[float]]:
    """The greatest error, and the operands that have it."""
    rng, specials = np.random.default_rng(0), special_values(name, dtype)
    with tf.Graph().as_default(), tf.Session() as session:
        placeholders = [tf.placeholder(dtype, [None]) for _ in specials]
        result = op_of(name)(*placeholders)

        def measure(operands: Operands) -> tuple[float, list[float]]:
            errors = errors_of(name, operands, session.run(result, dict(zip(placeholders, operands))))
            return float(errors.max()), [float(x[errors.argmax()]) for x in operands]

        return max([measure(specials), *(measure(with_partner(name, x, rng)) for x in inputs)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("functions", nargs="*", metavar="FUNCTION", default=list(FUNCTIONS), help=" ".join(FUNCTIONS))
    parser.add_argument("--stride", type=int, default=251, help="1 takes every float32")
    parser.add_argument("--between", type=float, nargs=2, default=[0, np.inf], help="the sizes of float32 to sweep")
    parser.add_argument("--samples", type=int, default=20_000, help="of float64")
    options, greatest = parser.parse_args(), 0.0
    print("| function | float32 | at | float64 | at |\n|---|--:|---|--:|---|")
    for name in options.functions:
        with np.errstate(all="ignore"):
            single = worst(name, np.float32, swept(options.stride, options.between))
            double = worst(name, np.float64, [sampled(options.samples, np.random.default_rng(1))])
        print(f"| {name} | {single[0]:.2f} | {single[1]} | {double[0]:.2f} | {double[1]} |", flush=True)
        greatest = max(greatest, single[0], double[0])
    return int(greatest > MAX_ULP)


if __name__ == "__main__":
    sys.exit(main())
