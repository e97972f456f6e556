"""The inner routine of matrix products: one panel of columns, a tile of registers at a time.

It finds the left operand's elements through a table of row offsets and one of depth offsets, so the same few routines
serve plain, transposed and convolution products.
"""

from __future__ import annotations

import itertools
from typing import NamedTuple

from fuseflow.backends.code import POINTER, Vec
from fuseflow.backends.cpu.routines import Tile
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir.program import INT32, INT64

LINE_BYTES = 64
MIN_PREFETCHING_HEIGHT = 4  # a lower tile waits for memory in any case


class Panel(NamedTuple):
    """The routine's arguments. Offsets and strides count elements."""

    left: Vec
    row_offsets: Vec
    depth_offsets: Vec
    right: Vec
    following: Vec  # the part of the right operand that the next call will read
    result: Vec
    rows: Vec
    depth: Vec
    columns: Vec
    right_stride: Vec
    result_stride: Vec
    accumulate: Vec  # if not 0, add to the result


def define_tile(source: CpuSource, name: str, tile: Tile) -> None:
    code, target = source.function(name, [POINTER] * 6 + [INT64] * 6), source.target
    source.provide_for(tile.dtype)
    panel, dtype, native = Panel(*code.params), tile.dtype, target.vector_bytes // tile.dtype.itemsize
    spans = [(start, min(native, tile.width - start)) for start in range(0, tile.width, native)]
    lines = -(-tile.width * dtype.itemsize // LINE_BYTES)
    masks = [
        code.vector(range(start, start + lanes), INT32) < panel.columns.to(INT32) if tile.masked else None
        for start, lanes in spans
    ]

    def load_row(address: Vec) -> list[Vec]:
        return [code.load(address.at(start, dtype), dtype, lanes, mask) for (start, lanes), mask in zip(spans, masks)]

    def multiply(first: Vec, height: int) -> None:
        # Rows beyond the end repeat the last one, and store the same sums in the same place.
        rows = [code.minimum(first + i, panel.rows - 1) for i in range(height)]
        lefts = [panel.left.at(code.load(panel.row_offsets.at(row, INT64), INT64), dtype) for row in rows]
        sums = [[code.cell(code.constant(0, dtype, lanes)) for _, lanes in spans] for _ in rows]
        results = [panel.result.at(row * panel.result_stride, dtype) for row in rows]
        for result, line in itertools.product(results, range(lines)):
            code.prefetch(result.at(line * LINE_BYTES))
        # The first tiles each fetch a line of the next panel for every depth, so that weights arrive during the work.
        ahead = panel.following.at(code.minimum(first // height, lines - 1) * panel.depth * LINE_BYTES)
        with code.loop(0, panel.depth) as k:
            if height >= MIN_PREFETCHING_HEIGHT:
                code.prefetch(ahead.at(k * LINE_BYTES))
            offset = code.load(panel.depth_offsets.at(k, INT64), INT64)
            rights = load_row(panel.right.at(k * panel.right_stride, dtype))
            for left, cells in zip(lefts, sums):
                factor = code.load(left.at(offset, dtype), dtype)
                for cell, right in zip(cells, rights):
                    cell.set(code.intrinsic("fmuladd", factor, right, cell.get()))
        with code.when(panel.accumulate.ne(0)):
            for result, cells in zip(results, sums):
                for cell, old in zip(cells, load_row(result)):
                    cell.set(cell.get() + old)
        for result, cells in zip(results, sums):
            for cell, (start, _), mask in zip(cells, spans, masks):
                code.store(result.at(start, dtype), cell.get(), mask)

    done = code.cell(0)
    for height, lower in zip(tile.heights, (*tile.heights[1:], 0)):
        with code.loop(done.get(), panel.rows - lower, height) as first:
            multiply(first, height)
            done.set(first + height)
