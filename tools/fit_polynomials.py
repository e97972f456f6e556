"""Fit the polynomials of `fuseflow/backends/maths` by Remez exchange, and write `coefficients.py` there.

Needs mpmath and NumPy. Run `python tools/fit_polynomials.py`, then `ruff format`. It prints the error of each fit.
"""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import mpmath as mp
import numpy as np

OUTPUT = Path(__file__).parent.parent / "fuseflow" / "backends" / "maths" / "coefficients.py"
HEADER = '''"""Written by tools/fit_polynomials.py, which says what each one approximates. Do not edit.

Coefficients start with the constant term. Tables are keyed by the bytes in a float.
"""
'''
GRID = 1200
TWO_OVER_PI_BITS = 1168
Function = Callable[[Any], Any]
mp.mp.dps = 60


def evaluate(coefficients: Sequence[Any], x: Any) -> Any:
    total = 0
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def alternating_peaks(errors: Sequence[Any], count: int) -> list[int]:
    runs = itertools.groupby(range(len(errors)), lambda i: errors[i] > 0)
    peaks = [max(run, key=lambda i: abs(errors[i])) for _, run in runs]
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def remez(
    target: Function, weight: Function, low: Any, high: Any, above: int, below: int = 0, first: Any = None
) -> tuple[list[Any], list[Any]]:
    """P and Q, of degrees `above` and `below`, that minimise max |weight (P/Q - target)|. Q(0) = 1, P(0) = `first`."""
    xs = [low + (high - low) * (1 - mp.cospi((i + mp.mpf(0.5)) / GRID)) / 2 for i in range(GRID)]
    ys, weights = [target(x) for x in xs], [abs(weight(x)) for x in xs]
    fixed = [] if first is None else [first]
    powers = range(len(fixed), above + 1)
    count = len(powers) + below + 1
    peaks, q = [int((k + 0.5) * GRID / count) for k in range(count)], [1]
    for _ in range(40):
        for _ in range(6 if below else 1):  # the error term holds Q, so a rational fit is solved by iteration
            rows = [
                [xs[i] ** j for j in powers]
                + [-ys[i] * xs[i] ** j for j in range(1, below + 1)]
                + [(-1) ** k * evaluate(q, xs[i]) / weights[i]]
                for k, i in enumerate(peaks)
            ]
            *solution, level = mp.lu_solve(mp.matrix(rows), mp.matrix([ys[i] - sum(fixed) for i in peaks]))
            p, q = fixed + solution[: len(powers)], [1, *solution[len(powers) :]]
        errors = [w * (evaluate(p, x) / evaluate(q, x) - y) for x, y, w in zip(xs, ys, weights)]
        worst = max(map(abs, errors))
        if worst < 1.01 * abs(level):
            print(f"degree {above}/{below}: 2**{float(mp.log(worst, 2)):.1f}")
            return p, q
        peaks = alternating_peaks(errors, count)
    raise ArithmeticError("the exchange did not converge")


def rounded(values: Sequence[Any], size: int) -> tuple[float, ...]:
    return tuple(float(np.dtype(f"f{size}").type(float(value))) for value in values)


def pieces(value: Any, size: int, count: int, leading_bits: int | None = None) -> tuple[float, ...]:
    """Floats that add up to `value`. A short first one has exact products with small integers."""
    parts = [] if leading_bits is None else [float(mp.nint(value * 2**leading_bits) / 2**leading_bits)]
    while len(parts) < count:
        parts += rounded([value - mp.fsum(parts)], size)
    return tuple(parts)


def series(
    name: str, whole: Function, head: Function, factor: Function, low: Any, high: Any, degrees: dict[int, int]
) -> str:
    """The table of P in `whole = head + factor * P`, fitted for the relative error of the whole."""
    print(name)
    table = {}
    for size, degree in degrees.items():
        ends = [end[size] if isinstance(end, dict) else end for end in (low, high)]
        p, _ = remez(lambda x: (whole(x) - head(x)) / factor(x), lambda x: factor(x) / whole(x), *ends, degree)
        table[size] = rounded(p, size)
    return f"{name} = {table if len(table) > 1 else table[size]}"


def of_square(name: str, whole: Function, head: Function, power: int, high: Any, degrees: dict[int, int]) -> str:
    """The table of P in `whole(x) = head(x) + x**power * P(x * x)`."""
    parts = [lambda z, part=part: part(mp.sqrt(z)) for part in (whole, head, lambda x: x**power)]
    return series(name, *parts, 0, high**2, degrees)


def saturating(name: str, function: Function, high: float, degree: int, slope: float, first: Any = None) -> str:
    """P, Q, `slope` and the least float32 x at which `slope * (x + x * P(x * x) / Q(x * x))` comes out as 1."""
    print(name)

    def target(z: Any) -> Any:
        return function(mp.sqrt(z)) / mp.sqrt(z)

    whole, below = remez(target, lambda z: 1 / target(z), 0, high**2, degree, degree, first)
    p, q = rounded([a / slope - b for a, b in zip(whole, below)], 4), rounded(below, 4)
    x = np.arange(*np.array([2, 16], np.float32).view(np.int32), dtype=np.int32).view(np.float32)
    square = (x * x).astype(np.float64)

    def with_fma(coefficients: Sequence[float]) -> np.ndarray:
        total = np.zeros_like(x)
        for coefficient in reversed(coefficients):
            total = (total * square + coefficient).astype(np.float32)
        return total

    values = slope * (x.astype(np.float64) * (with_fma(p) / with_fma(q)) + x).astype(np.float32)
    limit = np.argmax(values >= 1)
    assert values[limit] == 1
    return f"{name} = {(p, q, slope, float(x[limit]))}"


def scaled_erfc(q: Any) -> Any:
    """(1 + 2a) exp(a a) erfc(a), where q + 1/2 = a / (a + 3). It stays between 1 and 1.3."""
    a = 3 * (q + 0.5) / (0.5 - q)
    return (1 + 2 * a) * mp.exp(a * a) * mp.erfc(a)


def main() -> None:
    ln2, half, octant = mp.log(2), mp.log(2) * 0.501, mp.pi / 4 * 1.01
    ratio = (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)

    def one(x: Any) -> Any:
        return 1

    def same(x: Any) -> Any:
        return x

    def square(x: Any) -> Any:
        return x * x

    def log_ratio(s: Any) -> Any:
        return mp.log((1 + s) / (1 - s))

    lines = [
        f"LN2 = { {4: pieces(ln2, 4, 2, 16), 8: pieces(ln2, 8, 2, 42)} }",
        f"HALF_PI = { {size: pieces(mp.pi / 2, size, 3) for size in (4, 8)} }",
        f"TWO_THIRDS = {pieces(mp.mpf(2) / 3, 8, 2)}",
        series("EXP", mp.exp, one, same, -half, ln2, {4: 5, 8: 11}),
        series("EXP_ROUGH", mp.exp, one, same, -half, ln2, {8: 7}),
        series("EXPM1", mp.expm1, same, square, -half, ln2, {4: 5, 8: 11}),
        series("LOG1P", mp.log1p, same, square, mp.sqrt(0.5) - 1, mp.sqrt(2) - 1, {4: 7}),
        of_square("LOG_RATIO", log_ratio, lambda s: 2 * s, 3, ratio, {8: 6}),
        of_square("LOG_RATIO_ROUGH", log_ratio, lambda s: 2 * s, 3, ratio, {8: 3}),
        of_square("LOG_RATIO_FINE", log_ratio, lambda s: 2 * s + 2 * s**3 / 3, 5, ratio, {8: 7}),
        of_square("SIN", mp.sin, same, 3, octant, {4: 2, 8: 5}),
        of_square("COS", mp.cos, one, 2, octant, {4: 3, 8: 6}),
        of_square("ATAN", mp.atan, same, 3, mp.mpf(1), {4: 7, 8: 18}),
        of_square("ERF", mp.erf, same, 1, mp.mpf(1), {8: 11}),
        series("ERFC", scaled_erfc, one, lambda q: q + 0.5, mp.mpf(-0.5), {4: 0.272, 8: 0.402}, {4: 9, 8: 22}),
        saturating("TANH_RATIONAL", mp.tanh, 8.2, 4, 1 / 8, first=1),
        saturating("ERF_RATIONAL", mp.erf, 3.8, 5, 1 / 4),
        f"TWO_OVER_PI_BITS = {TWO_OVER_PI_BITS}",
    ]
    with mp.workprec(2 * TWO_OVER_PI_BITS):
        digits = f"{int(mp.ldexp(2 / mp.pi, TWO_OVER_PI_BITS)):x}"
    rows = "\n".join(f'"{digits[i : i + 100]}"' for i in range(0, len(digits), 100))
    OUTPUT.write_text("\n".join([HEADER, *lines, f"TWO_OVER_PI = int({rows}, 16)", ""]))


if __name__ == "__main__":
    main()
