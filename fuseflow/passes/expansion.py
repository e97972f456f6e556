"""Rewrites reductions and concatenations into the forms that loop nests do best."""

from __future__ import annotations

import functools
import itertools

from fuseflow.ir import Dim, Expr, Instr, Module, Value, dims
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.passes.rewriting import Rewriter, rewrite

MAX_UNROLLED = 9  # a 3 x 3 window
MAX_JOINED_PARTS = 8  # parts of one shape that one loop computes together, sharing what they have in common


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


def _part_by_part(b: Rewriter, instr: Instr) -> Value | None:
    parts, result, axis = instr.operands, instr.result, instr.attrs["axis"]
    if len(parts) <= MAX_JOINED_PARTS and len({part.shape for part in parts}) == 1:
        return None
    whole = b.emit("empty", [], result.dtype, result.shape)
    starts: list[Dim] = [0] * result.rank
    for part in parts:
        whole = b.update(whole, part, starts)
        starts[axis] += part.shape[axis]
    return whole


def _expand(b: Rewriter, instr: Instr) -> Value | None:
    return _unrolled(b, instr) if instr.op == "reduce" else _part_by_part(b, instr)


def expand(module: Module, target: Target) -> Module:
    return rewrite(module, _expand, {"reduce", "concat"})
