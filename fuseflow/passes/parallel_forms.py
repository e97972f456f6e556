"""Rewrites what is defined one element after another into forms that the many threads of a GPU can share."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from fuseflow.ir import Instr, Module, Value, dims
from fuseflow.ir.meaning import identity_of
from fuseflow.ir.program import INT32, INT64
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.passes.rewriting import Rewriter, rewrite
from fuseflow.passes.spelled_routines import spell_routines

MAX_SERIAL_SCAN = 256
ENOUGH_SCANS = 2**14  # so many side by side keep the device busy, however long each is
MAX_RANKED_LENGTH = 4096  # ranking takes the square of it; longer rows are sorted by the host


def _last_write_wins(b: Rewriter, instr: Instr) -> Value | None:
    """Of the updates that set one place, all but the last are dropped first."""
    x, updates, first, *others = instr.operands
    if instr.attrs["combine"] != "set" or first.size == 1:
        return None
    turn = b.reshape(b.iota([first.size]), first.shape)
    last = b.scatter("maximum", b.full(x.shape[: 1 + len(others)], -1, INT64), turn, first, *others)
    return b.scatter("set", x, updates, b.select(b.equal(b.gather(last, first, *others), turn), first, -1), *others)


def _scan_in_runs(b: Rewriter, instr: Instr) -> Value | None:
    """Each run is scanned alone, then combined with the totals of the runs before it."""
    combine, axis = instr.attrs["combine"], instr.attrs["axis"]
    x = b.move_axis(instr.operands[0], axis, 0)
    size, rest = x.shape[0], x.shape[1:]
    if dims.proves_le(size, MAX_SERIAL_SCAN) or estimate(dims.product(rest)) >= ENOUGH_SCANS:
        return None
    length, nothing = max(MAX_SERIAL_SCAN // 2, math.isqrt(estimate(size))), identity_of(combine, x.dtype)
    runs, corner = dims.ceil_div(size, length), [0] * len(rest)
    padded = b.pad(x, [0, *corner], (runs * length, *rest), nothing)
    within = b.cumulative(combine, b.reshape(padded, (runs, length, *rest)), 1)
    totals = b.cumulative(combine, b.narrow(within, 1, length - 1, 1), 0)
    before = b.narrow(b.pad(totals, [1, 0, *corner], (runs + 1, 1, *rest), nothing), 0, 0, runs)
    whole = b.elementwise(combine, b.emit("broadcast", [before], x.dtype, within.shape), within)
    return b.move_axis(b.narrow(b.reshape(whole, padded.shape), 0, 0, size), 0, axis)


def _sorted_by_host(keys: np.ndarray) -> list[np.ndarray]:
    return [np.argsort(keys, -1, kind="stable").astype(INT64)]


def _sort_by_rank(b: Rewriter, instr: Instr) -> Value:
    """Each key's place is the number of keys that precede it."""
    (keys,), shape = instr.operands, instr.result.shape
    rows, length = dims.product(keys.shape[:-1]), keys.shape[-1]
    if not dims.proves_le(length, MAX_RANKED_LENGTH):
        return b.narrow(b.host(_sorted_by_host, [keys], [(INT64, keys.shape)])[0], -1, 0, shape[-1])
    pairs = (rows, length, length)
    own, other = (
        b.emit("broadcast", [b.reshape(keys, s)], keys.dtype, pairs) for s in ((rows, length, 1), (rows, 1, length))
    )
    precedes = (other < own) | (b.equal(other, own) & (b.iota(pairs, 2, INT32) < b.iota(pairs, 1, INT32)))
    rank = b.reduce("add", b.cast(precedes, INT32), [2])
    order = b.scatter("set", b.empty((rows, shape[-1]), INT64), b.iota(rank.shape, 1), b.iota(rank.shape, 0), rank)
    return b.reshape(order, shape)


_RULES: dict[str, Callable[[Rewriter, Instr], Value | None]] = {
    "scatter": _last_write_wins,
    "cumulative": _scan_in_runs,
    "argsort": _sort_by_rank,
}


def use_parallel_forms(module: Module, target: Target) -> Module:
    if not target.is_gpu:
        return module
    return rewrite(spell_routines(module), lambda b, instr: _RULES[instr.op](b, instr), _RULES)
