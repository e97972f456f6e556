"""Splits long sums that have few results into parts, which threads can take, and a short sum of those parts.

The parts depend on shapes alone, so the bits of a result do not depend on the number of threads.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from fuseflow.ir import Dim, Expr, Instr, Module, Value, dims
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.passes.contractions import axis_groups
from fuseflow.passes.rewriting import Rewriter, rewrite

MIN_PARTS, MAX_PARTS = 4, 32
MIN_PART_ELEMENTS = 4096  # read by one part of a reduction
MIN_PART_TERMS = 64  # summed into each result of a part; with fewer, the partial results are a large tensor themselves
MIN_SPLIT_DEPTH = 1024
MIN_PART_DEPTH = 128

# Takes the start, the number and the length of some parts, and gives their combined result.
Parts = Callable[[Dim, Dim, Dim], Value]


def _in_parts(b: Rewriter, size: Dim, most: int, combine: str, parts: Parts) -> Value | None:
    """Covers an axis with up to `most` equal parts, and one more for any rest."""
    most = min(most, MAX_PARTS, estimate(size))
    if most < MIN_PARTS and (most < 2 or most != size):
        return None
    count: Dim = 1 << (most.bit_length() - 1)  # a power of two, so that sums over one batch have their parts in common
    if not isinstance(size, Expr):
        divisors = [n for n in range(most, 1, -1) if size % n == 0 and (n >= MIN_PARTS or n == size)]
        count = max(divisors, key=lambda n: (n & -n, n), default=count)
    length = size // count
    result = parts(0, count, length)
    rest = size % count
    return result if rest == 0 else b.elementwise(combine, result, parts(count * length, 1, rest))


def _divided(b: Rewriter, x: Value, axis: int, start: Dim, count: Dim, length: Dim) -> Value:
    x = b.narrow(x, axis, start, count * length)
    return b.reshape(x, (*x.shape[:axis], count, length, *x.shape[axis + 1 :]))


def _first_long(shape: Sequence[Dim], axes: Sequence[int]) -> int:
    return next((axis for axis in axes if shape[axis] != 1), axes[0])


def _split_reduction(target: Target, b: Rewriter, instr: Instr) -> Value | None:
    (x,), axes, combine = instr.operands, instr.attrs["axes"], instr.attrs["combine"]
    axis = _first_long(x.shape, axes)
    if estimate(dims.product(x.shape[:axis])) >= MAX_PARTS:
        return None
    terms = estimate(dims.product(x.shape[i] for i in axes))

    def parts(start: Dim, count: Dim, length: Dim) -> Value:
        partial = b.reduce(combine, _divided(b, x, axis, start, count, length), [i + (i >= axis) for i in axes])
        return b.reduce(combine, partial, [axis - axes.index(axis)])

    return _in_parts(
        b, x.shape[axis], min(estimate(x.size) // MIN_PART_ELEMENTS, terms // MIN_PART_TERMS), combine, parts
    )


def _split_contraction(target: Target, b: Rewriter, instr: Instr) -> Value | None:
    groups, (left, right) = axis_groups(instr), instr.operands
    batches, rows, depth, columns = (estimate(dims.product(group)) for group in groups)
    if batches > 1 or depth < max(MIN_SPLIT_DEPTH, 4 * rows, 4 * columns):
        return None
    axis = _first_long(groups[2], range(len(groups[2])))
    left_axis, right_axis = len(groups[0] + groups[1]) + axis, len(groups[0]) + axis

    def parts(start: Dim, count: Dim, length: Dim) -> Value:
        pairs = ((left, left_axis), (right, right_axis))
        operands = [b.move_axis(_divided(b, x, i, start, count, length), i, 0) for x, i in pairs]
        attrs = {"batch": instr.attrs["batch"] + 1, "depth": instr.attrs["depth"]}
        return b.reduce("add", b.emit("contract", operands, left.dtype, (count, *instr.result.shape), **attrs), [0])

    # The partial results stay far smaller than the operands.
    most = min(depth // MIN_PART_DEPTH, depth * (rows + columns) // (8 * rows * columns))
    return _in_parts(b, groups[2][axis], most, "add", parts)


def _split(target: Target, b: Rewriter, instr: Instr) -> Value | None:
    rule = {"reduce": _split_reduction, "contract": _split_contraction}.get(instr.op)
    return rule(target, b, instr) if rule else None


def split_sums(module: Module, target: Target) -> Module:
    return rewrite(module, functools.partial(_split, target))
