"""Sine, cosine and the arc tangent."""

import math

import numpy as np

from fuseflow.backends.code import BYTE, POINTER, Function, Source, Vec
from fuseflow.backends.maths.coefficients import ATAN, COS, HALF_PI, SIN, TWO_OVER_PI, TWO_OVER_PI_BITS
from fuseflow.backends.maths.floats import copysign, horner, rounder, signed, unsigned

_HUGE = {4: 2.0**17, 8: 2.0**40}  # past it, three floats are too few digits of pi
_WORD, _INDEX, _DOUBLE = np.dtype(np.uint64), np.dtype(np.int64), np.dtype(np.float64)


def _sine_in_quadrant(r: Vec, quadrant: Vec) -> Vec:
    """sin(r + quadrant * pi/2), for `r` within pi/4 of zero."""
    code, size = r.code, r.dtype.itemsize
    square = r * r
    sine, cosine = code.fma(r * square, horner(square, SIN[size]), r), horner(square, (1, *COS[size]))
    value = code.select((quadrant & 1).eq(0), sine, cosine)
    return (unsigned(value) ^ ((quadrant >> 1) << (8 * size - 1))).bits(r.dtype)


def _high_product(a: Vec, b: Vec) -> Vec:
    """The upper word of the product of two words."""
    emit = a.code.emit
    left, right = (emit(f"zext {x.typed} to i128", _WORD).ref for x in (a, b))
    product = emit(f"mul i128 {left}, {right}", _WORD).ref
    return emit(f"trunc i128 {emit(f'lshr i128 {product}, 64', _WORD).ref} to i64", _WORD)


def _reduce_huge(code: Function, x: Vec) -> tuple[Vec, Vec]:
    """The rest and quadrant of one huge float64, by Payne and Hanek's method.

    Of 2/pi, only a window of 192 bits matters: those above it add whole turns, and those below it next to nothing.
    Its product with the digits of `x`, modulo 2**192, counts quadrants in its top two bits.
    """
    table = code.table("two_over_pi", list(TWO_OVER_PI.to_bytes(160, "little")), BYTE)
    exponent = (unsigned(x) >> 52) - 1075
    dropped = (TWO_OVER_PI_BITS - 190) - exponent
    digits = ((unsigned(x) & (2**52 - 1)) | 2**52) << (-dropped & 7)
    window = table.at((dropped + 7) >> 3)
    low, middle, high = (code.load(window.at(word, _WORD), _WORD, align=1) for word in range(3))
    partial = digits * middle
    second = partial + _high_product(digits, low)
    first = digits * high + _high_product(digits, middle) + (second < partial).to(_WORD)
    rest = signed(first << 2) >> 2
    head = rest.to(_DOUBLE)
    tail = code.fma(second.to(_DOUBLE), 2.0**-64, (rest - head.to(_INDEX)).to(_DOUBLE))
    unit, unit_low, _ = (piece * 2.0**-62 for piece in HALF_PI[8])
    return code.fma(head, unit, code.fma(tail, unit, head * unit_low)), (first + 2**61) >> 62


def _huge_sine_routine(source: Source, dtype: np.dtype) -> str:
    """The name of a function of (angles, values, count, quadrants) that corrects the values at huge angles."""
    name = f"huge_sine_{dtype.name}"
    if all(function.name != name for function in source.functions):
        code = source.function(name, [POINTER, POINTER, _INDEX, _INDEX], prefix="internal")
        code.attributes = f"cold noinline {code.attributes}"
        angles, values, count, quadrants = code.params
        with code.loop(0, count) as lane:
            angle = code.load(angles.at(lane, dtype), dtype).to(_DOUBLE)
            with code.when((angle > _HUGE[dtype.itemsize]) & (angle < math.inf)):
                r, quadrant = _reduce_huge(code, angle)
                code.store(values.at(lane, dtype), _sine_in_quadrant(r, quadrant + unsigned(quadrants)).to(dtype))
    return name


def _shifted_sine(angle: Vec, quadrants: int) -> Vec:
    """sin(angle + quadrants * pi/2), for an angle that is not negative."""
    code, dtype, lanes = angle.code, angle.dtype, angle.lanes
    offset = rounder(angle) + quadrants
    counted = code.fma(angle, 2 / math.pi, offset)
    n, r = counted - offset, angle
    for piece in HALF_PI[dtype.itemsize]:
        r = code.fma(n, -piece, r)
    value = code.cell(_sine_in_quadrant(r, unsigned(counted)))
    with code.when(code.any(angle > _HUGE[dtype.itemsize])):
        angles, values = code.array(lanes, dtype), code.array(lanes, dtype)
        code.store(angles, angle)
        code.store(values, value.get())
        code.call(_huge_sine_routine(code.source, dtype), [angles, values, lanes, quadrants])
        value.set(code.load(values, dtype, lanes))
    return value.get()


def sin(x: Vec) -> Vec:
    """The sine of any angle, however large."""
    sign = unsigned(x) & (1 << (8 * x.dtype.itemsize - 1))
    return (unsigned(_shifted_sine(abs(x), 0)) ^ sign).bits(x.dtype)


def cos(x: Vec) -> Vec:
    """The cosine of any angle, however large."""
    return _shifted_sine(abs(x), 1)


def atan2(y: Vec, x: Vec) -> Vec:
    """The angle of the point (x, y), with the special cases of IEEE 754."""
    code = x.code
    rise, run = abs(y), abs(x)
    steep = rise > run
    slope = code.select(steep, run, rise) / code.select(steep, rise, run)
    slope = code.select(rise.eq(run), code.select(run > 0, code.vec(1, x.dtype), 0), slope)  # 0/0 and inf/inf
    square = slope * slope
    angle = code.fma(slope * square, horner(square, ATAN[x.dtype.itemsize]), slope)
    angle = code.select(steep, math.pi / 2 - angle, angle)
    return copysign(code.select(signed(x) < 0, math.pi - angle, angle), y)
