"""What each primitive without regions or effects computes, in NumPy: the reference for folding and for tests."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow.ir import winograd
from fuseflow.ir.forms import spelled_out
from fuseflow.ir.primitives import PRIMITIVES, Kind
from fuseflow.ir.program import Value
from fuseflow.ir.row_routines import ROW_PRIMITIVES

Array = np.ndarray
_COMBINE: dict[str, np.ufunc] = {
    "add": np.add,
    "mul": np.multiply,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
}
_KEEPS_BITS = {"select", "bitcast", "assign", "copy", "neg", "abs", "real", "imag", "complex"}  # even a denormal's


def identity_of(combine: str, dtype: np.dtype) -> Any:
    """The result of reducing nothing."""
    if combine in ("maximum", "minimum"):
        ends = (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        return dtype.type(ends[combine == "minimum"])
    return ~dtype.type(0) if combine == "and" else dtype.type(combine == "mul")


def in_range(number: float, dtype: np.dtype) -> bool:
    """Whether an integer type can hold `number`. Where it cannot, NumPy 2 raises and NumPy 1 wraps."""
    limits = np.iinfo(dtype)
    return limits.min <= number <= limits.max


def _complex(real: Array, imag: Array) -> Array:
    """Not `real + 1j * imag`, which makes a NaN of an infinite part."""
    return np.stack(np.broadcast_arrays(real, imag), -1).view(f"c{2 * real.dtype.itemsize}")[..., 0]


def flush(x: Array) -> Array:
    """Denormals become zero. Float16 is computed in float32, where its own are normal."""
    if x.dtype.kind == "c":
        return _complex(flush(x.real), flush(x.imag))
    if x.dtype.kind != "f" or x.dtype.itemsize == 2:
        return x
    return np.where(np.abs(x) < np.finfo(x.dtype).tiny, np.copysign(x.dtype.type(0), x), x)


def _cast(x: Array, dtype: np.dtype) -> Array:
    if x.dtype.kind != "f" or dtype.kind not in "iu":
        return x.astype(dtype)
    # As on x86: through int32 or int64, whose least value stands for NaN and for all that is out of range.
    through: np.dtype = np.dtype(np.int64 if dtype.itemsize == 8 or dtype == np.uint32 else np.int32)
    least, wide = np.iinfo(through).min, x.astype(np.float64)
    if dtype == np.uint64:
        wide = np.where(wide >= 2.0**63, wide - 2.0**64, wide)
    return np.where(np.abs(wide) < -float(least), wide, float(least)).astype(through).astype(dtype)


def _divide(a: Array, b: Array) -> Array:
    return a / b if a.dtype.kind in "fc" else (a - np.fmod(a, b)) // b


def _shift_count(count: Array) -> Array:
    return np.clip(count, *np.array([0, count.dtype.itemsize * 8 - 1], count.dtype))


def _special(name: str) -> Callable[[Array], Array]:
    def function(x: Array) -> Array:
        import scipy.special

        return getattr(scipy.special, name)(x)

    return function


_ELEMENTWISE: dict[str, Callable[..., Any]] = {
    **_COMBINE,
    **{
        name: getattr(np, name)
        for name in ("abs", "floor", "ceil", "rint", "sqrt", "exp", "expm1", "log", "real", "imag")
    },
    **{name: getattr(np, name) for name in ("tanh", "sin", "cos", "equal", "not_equal", "less", "less_equal")},
    "neg": np.negative,
    "real": np.real,
    "imag": np.imag,
    "complex": _complex,
    "log1p": lambda x: _special("log1p")(x) if x.dtype.kind == "c" else np.log1p(x),  # NumPy's adds 1 to a complex x
    "erf": _special("erf"),
    "erfc": _special("erfc"),
    "not": np.invert,
    "sub": np.subtract,
    "maximum": lambda a, b: np.where((a > b) | (a != a), a, b),
    "minimum": lambda a, b: np.where((a < b) | (a != a), a, b),
    "div": _divide,
    "rem": np.fmod,
    "floordiv": np.floor_divide,
    "mod": np.mod,
    "pow": lambda a, b: np.power(*(np.array(x, ndmin=1) for x in np.broadcast_arrays(a, b))),  # no scalar shortcuts
    "atan2": np.arctan2,
    "xor": np.bitwise_xor,
    "shl": lambda a, b: a << _shift_count(b),
    "shr": lambda a, b: a >> _shift_count(b),
    "select": np.where,
    "assign": lambda x: x,
    "copy": lambda x: x,
}


def _elementwise(op: str, dtype: np.dtype, operands: Sequence[Array]) -> Array:
    if op == "bitcast":
        return operands[0].view(dtype)
    if op in _KEEPS_BITS:
        return np.asarray(_ELEMENTWISE[op](*operands), dtype)
    operands = [x.astype(np.float32) if x.dtype == np.float16 else flush(x) for x in operands]
    if op == "cast":
        source = operands[0].astype(np.float32) if dtype == np.float16 else operands[0]
        return flush(_cast(source, dtype))
    return flush(np.asarray(_ELEMENTWISE[op](*operands)).astype(dtype, copy=False))


def _box(starts: Sequence[int], steps: Sequence[int], shape: Sequence[int]) -> tuple[Any, ...]:
    ends = [start + step * size for start, step, size in zip(starts, steps, shape)]
    ranges = zip(starts, ends, steps, shape)
    return (*(slice(a, b if b >= 0 else None, step) if size else slice(0) for a, b, step, size in ranges), ...)


def _windows(x: Array, shape: Sequence[int], axes: Sequence[int], steps: Sequence[int], dilations: Any) -> Array:
    strides = list(x.strides) + [x.strides[axis] * dilation for axis, dilation in zip(axes, dilations)]
    for axis, step in zip(axes, steps):
        strides[axis] *= step
    return np.lib.stride_tricks.as_strided(x, shape, strides, writeable=False)


def _pad(x: Array, fill: Array, shape: Sequence[int], starts: Sequence[int], steps: Sequence[int]) -> Array:
    result = np.full(shape, fill, x.dtype)
    result[_box(starts, steps, x.shape)] = x
    return result


def _in_range(indices: Sequence[Array], shape: Sequence[int]) -> Array:
    return np.asarray(np.all([(index >= 0) & (index < size) for index, size in zip(indices, shape)], axis=0))


def zeros(shape: Sequence[int], dtype: np.dtype) -> Array:
    return np.full(shape, b"", dtype) if dtype.kind == "O" else np.zeros(shape, dtype)


def _gather(x: Array, indices: Sequence[Array], shape: Sequence[int]) -> Array:
    result, valid = zeros(shape, x.dtype), _in_range(indices, x.shape)
    result[valid] = x[tuple(index[valid] for index in indices)]
    return result


def _scatter(x: Array, updates: Array, indices: Sequence[Array], combine: str) -> Array:
    result, valid = x.copy(), _in_range(indices, x.shape)
    where = tuple(index[valid].astype(np.intp) for index in indices)
    if combine == "set":
        result[where] = updates[valid]
    else:
        _COMBINE[combine].at(result, where, updates[valid])
    return result


def _accumulator(x: Array, combine: str) -> np.dtype:
    return np.promote_types(x.dtype, np.float64) if x.dtype.kind in "fc" and combine == "add" else x.dtype


def _contract(a: Array, b: Array, batch: int, depth: int) -> Array:
    batches, inner = math.prod(a.shape[:batch]), math.prod(b.shape[batch : batch + depth])
    rows, columns = math.prod(a.shape[batch : a.ndim - depth]), math.prod(b.shape[batch + depth :])
    wide = _accumulator(a, "add")
    return a.astype(wide).reshape(batches, rows, inner) @ b.astype(wide).reshape(batches, inner, columns)


def _form(x: Array, recipe: Any) -> Array:
    arrays = {(first := Value(x.dtype, x.shape)): x}
    for instr in spelled_out(first, recipe):
        shape: Any = instr.result.shape
        arrays[instr.result] = x = compute(instr.op, [arrays[y] for y in instr.operands], x.dtype, shape, instr.attrs)
    return x


def _compute(op: str, operands: Sequence[Array], dtype: np.dtype, shape: Sequence[int], attrs: Any) -> Any:
    x = operands[0] if operands else np.empty(0)
    match op:
        case "constant":
            return attrs["value"]
        case "dims":
            return np.array([value % 2**64 for value in attrs["values"]], np.uint64).astype(dtype)
        case "iota":
            return np.arange(shape[0]).astype(dtype)
        case "empty":
            return zeros(shape, dtype)
        case "reshape":
            return x
        case "transpose":
            return x.transpose(attrs["perm"])
        case "broadcast":
            return np.broadcast_to(x, shape)
        case "slice":
            return x[_box(attrs["starts"], attrs["steps"], shape)]
        case "windows":
            return _windows(x, shape, **attrs)
        case "pad":
            return _pad(x, operands[1], shape, **attrs)
        case "gather":
            return _gather(x, operands[1:], shape)
        case "concat":
            return np.concatenate(operands, attrs["axis"])
        case "reduce":
            combine = attrs["combine"]
            start = identity_of(combine, dtype)
            return _COMBINE[combine].reduce(flush(x), attrs["axes"], _accumulator(x, combine), initial=start)
        case "cumulative":
            return _COMBINE[attrs["combine"]].accumulate(flush(x), attrs["axis"], dtype)
        case "contract":
            return _contract(flush(x), flush(operands[1]), **attrs)
        case "update":
            result = x.copy()
            result[_box(attrs["starts"], attrs["steps"], operands[1].shape)] = operands[1]
            return result
        case "scatter":
            return _scatter(x, operands[1], operands[2:], **attrs)
        case _ if op in ROW_PRIMITIVES:
            return ROW_PRIMITIVES[op].meaning(x, shape[-1])
        case "form":
            return _form(x, **attrs)
        case "winograd_input":
            return winograd.transformed_input(x, shape, attrs["tile"], attrs["window"], attrs["starts"], attrs["count"])
        case "winograd_gradient":
            return winograd.transformed_gradient(x, shape, **attrs)
        case "winograd_taps":
            return winograd.transformed_taps(x, operands[1], operands[2], shape, **attrs)
        case "winograd_filter":
            return winograd.transformed_filter(x, shape, **attrs)
        case "winograd_output":
            return winograd.transformed_output(x, operands[1], operands[2], **attrs)
    raise NotImplementedError(f"the primitive {op} has no meaning of its own")


def compute(
    op: str, operands: Sequence[Array], dtype: np.dtype, shape: Sequence[int], attrs: Mapping[str, Any]
) -> Array:
    """The result of one primitive, given its type and with no symbols left in `shape` or `attrs`."""
    kind = PRIMITIVES[op].kind
    with np.errstate(all="ignore"):
        if kind is Kind.ELEMENTWISE:
            return np.asarray(_elementwise(op, dtype, operands)).reshape(shape)
        result = np.asarray(_compute(op, operands, dtype, shape, attrs)).astype(dtype, copy=False).reshape(shape)
        return flush(result) if kind in (Kind.REDUCTION, Kind.CONTRACTION) else result
