"""Rewrites reductions, concatenations and pads into the forms that loop nests do best."""

from __future__ import annotations

import functools
import itertools

from fuseflow.ir import Dim, Expr, Instr, Module, Symbol, Value, dims
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.passes.rewriting import Rewriter, rewrite

MAX_UNROLLED = 9  # a 3 x 3 window
MAX_COLOURS = 4
MAX_JOINED_PARTS = 8  # parts of one shape that one loop computes together, sharing what they have in common
MAX_SUMMED_SYMBOLS = 8  # a longer sum of sizes gets a symbol of its own, or each part's stage would grow with it


def _unrolled(b: Rewriter, instr: Instr) -> Value | None:
    """A short reduction as elementwise work, which leaves the vector lanes to a longer axis."""
    (x,), axes = instr.operands, instr.attrs["axes"]
    sizes: list[int] = [x.shape[axis] for axis in axes]
    count = dims.product(sizes)
    if isinstance(count, Expr) or not 0 < count <= MAX_UNROLLED or estimate(instr.result.size) < count:
        return None
    shape = [1 if axis in axes else size for axis, size in enumerate(x.shape)]
    terms = []
    for position in itertools.product(*map(range, sizes)):
        starts = dict(zip(axes, position))
        terms.append(b.reshape(b.slice(x, [starts.get(axis, 0) for axis in range(x.rank)], shape), instr.result.shape))
    return functools.reduce(functools.partial(b.elementwise, instr.attrs["combine"]), terms)


def _named(b: Rewriter, size: Dim) -> Dim:
    symbol = Symbol("d", seen=estimate(size))
    b.append(Instr("bind", (b.sizes(size),), (), defines=(symbol,), origin=b.origin))
    return symbol.dim


def _part_by_part(b: Rewriter, instr: Instr) -> Value | None:
    parts, result, axis = instr.operands, instr.result, instr.attrs["axis"]
    if len(parts) <= MAX_JOINED_PARTS and len({part.shape for part in parts}) == 1:
        return None
    starts: list[Dim] = [0]
    for part in parts:
        end = starts[-1] + part.shape[axis]
        starts.append(end if len(dims.symbols_of(end)) <= MAX_SUMMED_SYMBOLS else _named(b, end))
    total = starts[-1] if starts[-1] == result.shape[axis] else _named(b, starts[-1])
    whole = b.emit("empty", [], result.dtype, [total if i == axis else size for i, size in enumerate(result.shape)])
    for part, start in zip(parts, starts):
        whole = b.update(whole, part, [start if i == axis else 0 for i in range(result.rank)])
    return b.reshape(whole, result.shape)


def _pad_of_rows(b: Rewriter, instr: Instr) -> Value | None:
    """A picture's few colours would leave the lanes idle, so its rows are padded as flat runs."""
    (x, fill), shape, starts, steps = instr.operands, instr.result.shape, instr.attrs["starts"], instr.attrs["steps"]
    if x.rank < 2 or steps[-2:] != (1, 1) or x.shape[-1] != shape[-1] or x.shape[-2] == shape[-2]:
        return None
    if isinstance(colours := shape[-1], Expr) or not 1 < colours <= MAX_COLOURS:
        return None
    rows = b.reshape(x, (*x.shape[:-2], x.shape[-2] * colours))
    padded = b.pad(rows, (*starts[:-2], starts[-2] * colours), (*shape[:-2], shape[-2] * colours), fill, steps[:-1])
    return b.reshape(padded, shape)


_RULES = {"reduce": _unrolled, "concat": _part_by_part, "pad": _pad_of_rows}


def expand(module: Module, target: Target) -> Module:
    return rewrite(module, lambda b, instr: _RULES[instr.op](b, instr), _RULES)
