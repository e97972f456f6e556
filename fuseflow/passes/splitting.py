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
# A GPU takes many more parts, but a group of its threads also shares one sum among them.
MAX_GPU_PARTS = 512
MIN_GPU_SPLIT_TERMS = 2048
ENOUGH_GPU_SUMS = 2**12
ENOUGH_GPU_PRODUCTS = 2**20  # results of a matrix product

# Takes the start, the number and the length of some parts, and gives their combined result.
Parts = Callable[[Dim, Dim, Dim], Value]


def _in_parts(b: Rewriter, size: Dim, most: int, combine: str, parts: Parts, target: Target) -> Value | None:
    """Covers an axis with about `most` equal parts, and one more for any rest."""
    most = min(most, estimate(size))
    if most < MIN_PARTS and (most < 2 or most != size):
        return None
    count: Dim = 1 << (most.bit_length() - 1)  # a power of two, so that sums over one batch have their parts in common
    if not isinstance(size, Expr):
        divisors = [n for n in range(most, 1, -1) if size % n == 0 and (n >= MIN_PARTS or n == size)]
        count = max((n for n in divisors if 4 * n > divisors[0]), key=lambda n: (n & -n, n), default=count)
    length, rest = size // count, size % count
    # Parts of a fixed length end where blocks of rows can, so they are summed while those rows are in cache.
    if by_length := isinstance(size, Expr) and not target.is_gpu:
        length = 1 << (estimate(length) - 1).bit_length()
        count, rest = size // length, size % length
    result = parts(0, count, length)
    if rest == 0:
        return result
    last = parts(count * length, 1, rest)
    # The copy keeps the last part from being fused with the total, which has to wait for all the blocks.
    return b.elementwise(combine, result, b.emit("copy", [last], last.dtype, last.shape) if by_length else last)


def _divided(b: Rewriter, x: Value, axis: int, start: Dim, count: Dim, length: Dim) -> Value:
    x = b.narrow(x, axis, start, count * length)
    return b.reshape(x, (*x.shape[:axis], count, length, *x.shape[axis + 1 :]))


def _first_long(shape: Sequence[Dim], axes: Sequence[int]) -> int:
    return next((axis for axis in axes if shape[axis] != 1), axes[0])


def _split_reduction(target: Target, b: Rewriter, instr: Instr) -> Value | None:
    (x,), axes, combine = instr.operands, instr.attrs["axes"], instr.attrs["combine"]
    axis, terms = _first_long(x.shape, axes), estimate(dims.product(x.shape[i] for i in axes))
    if target.is_gpu:
        is_narrow = terms >= MIN_GPU_SPLIT_TERMS and estimate(instr.result.size) < ENOUGH_GPU_SUMS
        most = MAX_GPU_PARTS * (is_narrow and estimate(x.size) > MIN_PARTS * MIN_PART_ELEMENTS)
    else:
        most = MAX_PARTS * (estimate(dims.product(x.shape[:axis])) < MAX_PARTS)

    def parts(start: Dim, count: Dim, length: Dim) -> Value:
        partial = b.reduce(combine, _divided(b, x, axis, start, count, length), [i + (i >= axis) for i in axes])
        return b.reduce(combine, partial, [axis - axes.index(axis)])

    most = min(most, estimate(x.size) // MIN_PART_ELEMENTS, terms // MIN_PART_TERMS)
    return _in_parts(b, x.shape[axis], most, combine, parts, target)


def _split_contraction(target: Target, b: Rewriter, instr: Instr) -> Value | None:
    (batch, row, summed, column), (left, right) = axis_groups(instr), instr.operands
    batches, rows, depth, columns = (estimate(dims.product(group)) for group in (batch, row, summed, column))
    if target.is_gpu:
        most = min(MAX_GPU_PARTS, ENOUGH_GPU_PRODUCTS // (batches * rows * columns))
        summed = (dims.product(summed),)
        left, right = b.reshape(left, batch + row + summed), b.reshape(right, batch + summed + column)
    elif batches == 1 and depth >= max(MIN_SPLIT_DEPTH, 4 * rows, 4 * columns):
        most = min(MAX_PARTS, depth * (rows + columns) // (8 * rows * columns))  # far smaller than the operands
    else:
        return None
    axis = _first_long(summed, range(len(summed)))

    def parts(start: Dim, count: Dim, length: Dim) -> Value:
        pairs = ((left, len(batch + row) + axis), (right, len(batch) + axis))
        operands = [b.move_axis(_divided(b, x, i, start, count, length), i, 0) for x, i in pairs]
        shape = (count, *instr.result.shape)
        return b.reduce(
            "add", b.emit("contract", operands, left.dtype, shape, batch=len(batch) + 1, depth=len(summed)), [0]
        )

    return _in_parts(b, summed[axis], min(most, depth // MIN_PART_DEPTH), "add", parts, target)


def _split(target: Target, b: Rewriter, instr: Instr) -> Value | None:
    return (_split_reduction if instr.op == "reduce" else _split_contraction)(target, b, instr)


def split_sums(module: Module, target: Target) -> Module:
    return rewrite(module, functools.partial(_split, target), {"reduce", "contract"})
