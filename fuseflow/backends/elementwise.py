"""Each elementwise primitive as LLVM IR, with the meaning that `ir/meaning.py` gives it, for every device.

No lane traps or is poison, whatever it holds, so callers may compute on lanes that they then discard.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from fuseflow.backends import maths
from fuseflow.backends.code import Vec

_HALF, _SINGLE, _HALF_BITS = np.dtype(np.float16), np.dtype(np.float32), np.dtype(np.uint16)


def _known(x: Vec) -> Any:
    """The Python number in every lane of a constant, or None."""
    if x.literal is None:
        return None
    if x.dtype.kind in "iu":
        return np.array(int(x.literal) % 2**64, np.uint64).astype(x.dtype).item()
    with np.errstate(over="ignore"):
        return x.dtype.type(x.literal).item()


def _widened(x: Vec) -> Vec:
    if x.dtype != _HALF:
        return x
    return x.to(_SINGLE) if x.literal is None else x.code.constant(_known(x), _SINGLE, x.lanes)


def _extreme(beats: Callable[[Vec, Vec], Vec], a: Vec, b: Vec) -> Vec:
    """`a` if it beats `b` or is NaN. A select on its own comparison is one instruction, so that form is preferred."""
    select, first, second = a.code.select, _known(a), _known(b)
    if a.dtype.kind != "f" or (first is not None and not np.isnan(first)):
        return select(beats(a, b), a, b)
    if second is None or np.isnan(second):
        return select(a.ne(a), a, select(beats(a, b), a, b))
    if second != 0:
        return select(beats(b, a), b, a)
    return select(a <= b if beats is operator.gt else a >= b, b, a)  # a tie of zeros shows in the sign


def _quotient(a: Vec, b: Vec) -> Vec:
    """The quotient toward zero, where it exists and fits."""
    if b.literal is not None or a.dtype.itemsize == 8 or max(a.lanes, b.lanes) == 1:
        return a // b
    # Processors divide vectors only of floats, which are exact enough at twice the width.
    wide = np.float64 if a.dtype.itemsize == 4 else np.float32
    return (a.to(wide) / b.to(wide)).to(a.dtype)


def _divide_integers(op: str, a: Vec, b: Vec) -> Vec:
    code, divisor, is_signed = a.code, _known(b), a.dtype.kind == "i"
    floors, wants_rest = op in ("floordiv", "mod"), op in ("rem", "mod")
    if floors and divisor is not None and divisor > 0 and divisor.bit_count() == 1:
        return a & (b - 1) if wants_rest else a >> code.constant(divisor.bit_length() - 1, b.dtype, b.lanes)
    if divisor in (None, 0, -1):
        # For the divisors that may trap, 0 and -1, the quotient is the product and nothing remains.
        traps = b.eq(0) | b.eq(-1) if is_signed else b.eq(0)
        a, b = code.select(traps, a * b, a), code.select(traps, 1, b)
    quotient = _quotient(a, b)
    rest = a - quotient * b
    if floors and is_signed:
        rounded_up = rest.ne(0) & ((rest ^ b) < 0)
        return code.select(rounded_up, rest + b, rest) if wants_rest else quotient - rounded_up.to(a.dtype)
    return rest if wants_rest else quotient


def _shift(shift: Callable[[Vec, Vec], Vec], a: Vec, count: Vec) -> Vec:
    code, most, known = a.code, 8 * a.dtype.itemsize - 1, _known(count)
    if known is not None:
        return shift(a, code.constant(min(max(known, 0), most), count.dtype, count.lanes))
    return shift(a, code.minimum(code.maximum(count, 0) if count.dtype.kind == "i" else count, most))


def _power(x: Vec, y: Vec) -> Vec:
    exponent = _known(y)
    if exponent not in (-1, 1, 2, 3, 4):
        return maths.power(x, y)
    x = x.splat(max(x.lanes, y.lanes))
    if exponent < 2:
        return x if exponent == 1 else 1 / x
    square = x * x
    return square if exponent == 2 else square * (x if exponent == 3 else square)


def _cast(x: Vec, dtype: np.dtype) -> Vec:
    if dtype == _HALF:
        return x.to(_SINGLE).to(_HALF)
    if x.dtype.kind != "f" or dtype.kind not in "iu":
        return x.to(dtype)
    through = np.dtype(np.int64 if dtype.itemsize == 8 or dtype == np.uint32 else np.int32)
    limit = 2.0 ** (8 * through.itemsize - 1)
    if dtype == np.uint64:
        x = x.code.select(x >= limit, x - 2 * limit, x)
    return x.code.select(abs(x) < limit, x, -limit).to(through).to(dtype)


def _intrinsic(name: str) -> Callable[[Vec], Vec]:
    return lambda x: x.code.intrinsic(name, x)


_ANY: dict[str, Callable[..., Vec]] = {
    **{name: getattr(operator, name) for name in ("neg", "abs", "add", "sub", "mul", "xor")},
    "not": operator.invert,
    "and": operator.and_,
    "or": operator.or_,
    "maximum": partial(_extreme, operator.gt),
    "minimum": partial(_extreme, operator.lt),
    "equal": Vec.eq,
    "not_equal": Vec.ne,
    "less": operator.lt,
    "less_equal": operator.le,
}
_INTEGER: dict[str, Callable[..., Vec]] = {
    **_ANY,
    **{name: partial(_divide_integers, name) for name in ("div", "rem", "floordiv", "mod")},
    "shl": partial(_shift, operator.lshift),
    "shr": partial(_shift, operator.rshift),
}
_FLOAT: dict[str, Callable[..., Vec]] = {
    **_ANY,
    **{name: _intrinsic(name) for name in ("floor", "ceil", "rint", "sqrt")},
    **{name: getattr(maths, name) for name in ("exp", "expm1", "log", "log1p", "tanh", "erf", "erfc")},
    **{name: getattr(maths, name) for name in ("sin", "cos", "atan2")},
    "div": operator.truediv,
    "rem": maths.fmod,
    "pow": _power,
}


def apply(op: str, operands: Sequence[Vec], dtype: np.dtype) -> Vec:
    """Emit the primitive `op`, whose result has `dtype` and as many lanes as its widest operand."""
    x = operands[0]
    if op in ("assign", "copy"):
        return x
    if op == "bitcast":
        return x.bits(dtype)
    if op == "select":
        if dtype == _HALF:  # as integers, which every processor can blend
            return x.code.select(x, *(branch.bits(_HALF_BITS) for branch in operands[1:])).bits(_HALF)
        return x.code.select(*operands)
    if dtype == _HALF and op in ("neg", "abs"):
        return (x.bits(_HALF_BITS) ^ 0x8000 if op == "neg" else x.bits(_HALF_BITS) & 0x7FFF).bits(_HALF)
    if op == "cast":
        return _cast(_widened(x), dtype)
    return (_FLOAT if x.dtype.kind == "f" else _INTEGER)[op](*map(_widened, operands)).to(dtype)
