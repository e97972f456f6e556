"""Algebraic simplification. Every rule keeps every bit of the result: `x + 0` stays, since `-0.0 + 0` is `0.0`."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Callable
from typing import Any

from fuseflow.ir import PRIMITIVES, Expr, Instr, Kind, Module, Value, dims
from fuseflow.ir.meaning import identity_of
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.passes.folding import fold
from fuseflow.passes.rewriting import Rewriter, rewrite


def _repeated(b: Rewriter, x: Value) -> Value | None:
    """The scalar that every element of `x` is."""
    if x.rank == 0:
        return x
    if (source := b.made_by(x, "broadcast")) and source.operands[0].size == 1:
        return b.reshape(source.operands[0], ())
    if (source := b.made_by(x, "constant")) and x.size == 1:
        return b.reshape(x, ())
    return None


def _number(b: Rewriter, x: Value) -> Any:
    """The constant that every element of `x` is."""
    if (source := b.producers.get(x)) is not None and source.op == "broadcast":
        x = source.operands[0]
    array = b.known(x) if x.size == 1 else None
    return array.item() if array is not None and array.dtype != object else None


def _broadcast_like(b: Rewriter, x: Value, like: Value) -> Value:
    return x if x.shape == like.shape else b.emit("broadcast", [x], x.dtype, like.shape)


def _empty(b: Rewriter, instr: Instr) -> Value | None:
    """Later passes rely on this: no loop has an extent that is known to be 0."""
    result, operands = instr.result, instr.operands
    if 0 in result.shape:
        return None if instr.op in ("empty", "constant") else b.emit("empty", [], result.dtype, result.shape)
    if not any(0 in operand.shape for operand in operands):
        return None
    if instr.kind is Kind.UPDATE:
        return operands[0]
    if instr.op == "concat":
        return b.concat(operands, instr.attrs["axis"])
    if instr.op == "pad":
        return _broadcast_like(b, operands[1], result)
    if instr.op == "reduce":
        return _broadcast_like(b, b.constant(identity_of(instr.attrs["combine"], result.dtype)), result)
    return b.zeros(result.shape, result.dtype)


def _neutral(op: str, number: Any, position: int, is_float: bool) -> bool:
    if position == 0 and op not in ("add", "mul", "and", "or"):
        return False
    if op in ("add", "sub"):
        return number == 0 and (not is_float or (math.copysign(1, number) < 0) == (op == "add"))
    if op in ("and", "or"):
        return number is (op == "and")
    return op in ("mul", "div", "floordiv", "pow") and number == 1


def _elementwise(b: Rewriter, instr: Instr) -> Value | None:
    op, operands, result = instr.op, instr.operands, instr.result
    if op in ("assign", "copy"):
        return None
    if op == "select" and (number := _number(b, operands[0])) is not None:
        return _broadcast_like(b, operands[1 if number else 2], result)
    if op in ("neg", "not") and (inner := b.made_by(operands[0], op)):
        return inner.operands[0]
    if len(operands) == 2:
        number = _number(b, operands[1])
        for position, given in enumerate((_number(b, operands[0]), number)):
            if given is not None and _neutral(op, given, position, result.dtype.kind == "f"):
                return _broadcast_like(b, operands[1 - position], result)
        if (
            op == "div"
            and isinstance(number, float)
            and math.frexp(abs(number))[0] == 0.5
            and 2**-14 <= abs(number) <= 2**14
        ):
            return _broadcast_like(b, operands[0] * (1 / number), result)
    # Work on what is broadcast, before it is.
    sources = [b.made_by(x, "broadcast") if x.rank else None for x in operands]
    if not any(sources):
        return None
    scalars = [_repeated(b, x) if source else None for x, source in zip(operands, sources)]
    narrow = [small if small is not None else x for small, x in zip(scalars, operands)]
    inner_values = [s.operands[0] if s and x.rank else x for s, x in zip(sources, narrow)]
    shapes = {x.shape for x in inner_values if x.rank}
    if len(shapes) <= 1:
        return _broadcast_like(b, b.emit(op, inner_values, result.dtype, shapes.pop() if shapes else ()), result)
    return None if tuple(narrow) == operands else b.emit(op, narrow, result.dtype, result.shape)


def _view(b: Rewriter, instr: Instr) -> Value | None:
    (x,), result = instr.operands, instr.result
    if instr.op in ("reshape", "broadcast") and x.shape == result.shape:
        return x
    if b.made_by(x, "broadcast") and (scalar := _repeated(b, x)) is not None:
        return _broadcast_like(b, scalar, result)
    inner = b.made_by(x, instr.op)
    if inner and instr.op == "reshape":
        return b.reshape(inner.operands[0], result.shape)
    if inner and instr.op == "broadcast":
        return _broadcast_like(b, inner.operands[0], result)
    if inner and instr.op == "transpose":
        return b.transpose(inner.operands[0], [inner.attrs["perm"][axis] for axis in instr.attrs["perm"]])
    if instr.op == "transpose" and (moved := [a for a in instr.attrs["perm"] if x.shape[a] != 1]) == sorted(moved):
        return b.reshape(x, result.shape)
    if instr.op == "broadcast" and x.size == result.size and not isinstance(x.size, Expr):
        return b.reshape(x, result.shape)
    return _slice(b, instr) if instr.op == "slice" else None


def _slice(b: Rewriter, instr: Instr) -> Value | None:
    """A slice of what was just put there."""
    (x,), result, starts, steps = instr.operands, instr.result, instr.attrs["starts"], instr.attrs["steps"]
    for op, position in (("update", 1), ("pad", 0)):
        if (
            (source := b.made_by(x, op))
            and source.attrs == instr.attrs
            and source.operands[position].shape == result.shape
        ):
            return source.operands[position]
    if (source := b.made_by(x, "concat")) and steps[axis := source.attrs["axis"]] == 1:
        if (key := ("offsets", x)) not in b.at_hand:
            offsets = [0, *itertools.accumulate(part.shape[axis] for part in source.operands[:-1])]
            b.at_hand[key] = offsets, [*map(estimate, offsets)]
        offsets, estimates = b.at_hand[key]
        i = bisect.bisect_right(estimates, estimate(starts[axis])) - 1  # the only part that might hold it
        part, start = source.operands[i], starts[axis] - offsets[i]
        if dims.proves_le(0, start) and dims.proves_le(start + result.shape[axis], part.shape[axis]):
            return b.slice(part, (*starts[:axis], start, *starts[axis + 1 :]), result.shape, steps)
    return None


def _reduce(b: Rewriter, instr: Instr) -> Value | None:
    (x,) = instr.operands
    if instr.op == "reduce" and all(x.shape[axis] == 1 for axis in instr.attrs["axes"]):
        return b.reshape(x, instr.result.shape)
    return None


_RULES: dict[Kind, Callable[[Rewriter, Instr], Value | None]] = {
    Kind.ELEMENTWISE: _elementwise,
    Kind.VIEW: _view,
    Kind.REDUCTION: _reduce,
}


_NOT_REWRITTEN = (Kind.BIND, Kind.EFFECT, Kind.CONTROL, Kind.FUSED)
_OFFERED = {op for op, primitive in PRIMITIVES.items() if primitive.kind not in _NOT_REWRITTEN} - {"constant", "empty"}
_LOOKED_THROUGH = {"constant", "broadcast", "neg", "not"}  # by the rules for elementwise instructions


def _simplify(b: Rewriter, instr: Instr) -> Value | None:
    if instr.op == "check":
        return instr.operands[0] if _number(b, instr.operands[0]) else None
    is_empty, constants, has_clue = instr.result.size == 0, 0, False
    for operand in instr.operands:
        is_empty |= operand.size == 0
        if (producer := b.producers.get(operand)) is not None and producer.op in _LOOKED_THROUGH:
            has_clue, constants = True, constants + (producer.op == "constant")
    if is_empty and (value := _empty(b, instr)) is not None:
        return value
    if constants == len(instr.operands) and (value := fold(b, instr)) is not None:
        return value
    rule = _RULES.get(instr.kind)
    return rule(b, instr) if rule and (has_clue or rule is not _elementwise) else None


def simplify(module: Module, target: Target) -> Module:
    """Folds constants and applies the rules, in one walk."""
    return rewrite(module, _simplify, _OFFERED | {"check"})
