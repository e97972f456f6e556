"""The inner routine of matrix products: one panel of columns, a tile of registers at a time.

It finds the left operand's elements through a table of row offsets and one of depth offsets, so the same few routines
serve plain, transposed and convolution products.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from fuseflow.backends.code import POINTER, Vec
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.cpu.tile_shapes import Tile
from fuseflow.ir.program import INT32, INT64

LINE_BYTES = 64
PREFETCHED_LINES = 4  # at a time, or else two rows
MIN_PREFETCHING_HEIGHT = 4  # a lower tile waits for memory in any case


class Panel(NamedTuple):
    """The routine's arguments. Offsets and strides count elements."""

    left: Vec
    row_offsets: Vec
    depth_offsets: Vec
    right: Vec
    following: Vec  # the part of the right operand that the next call will need
    result: Vec
    rows: Vec
    depth: Vec
    columns: Vec
    right_stride: Vec
    following_stride: Vec
    result_stride: Vec
    accumulate: Vec  # if not 0, add to the result


def define_tile(source: CpuSource, name: str, tile: Tile) -> None:
    code, target = source.function(name, [POINTER] * 6 + [INT64] * 7), source.target
    source.provide_for(tile.dtype)
    panel, dtype, native = Panel(*code.params), tile.dtype, target.vector_bytes // tile.dtype.itemsize
    spans = [(start, min(native, tile.width - start)) for start in range(0, tile.width, native)]
    lines = -(-tile.width * dtype.itemsize // LINE_BYTES)
    masks = [
        code.vector(range(start, start + lanes), INT32) < panel.columns.to(INT32) if tile.masked else None
        for start, lanes in spans
    ]

    # The tiles fetch the next panel a few rows at a time, so that weights arrive evenly during the work. They do so
    # between runs of the inner loop: a prefetch in that loop slows it by a twentieth.
    high, low = tile.heights[0], tile.heights[-1]
    tiles, fetched = code.maximum((panel.rows + (high - 1)) // high, 1), code.cell(0)
    burst = max(PREFETCHED_LINES // lines, 2)

    def prefetch_rows() -> None:
        with code.when((first := fetched.get()) < panel.depth):
            for row, line in itertools.product(range(burst), range(lines)):
                start = panel.following.at((first + row) * panel.following_stride, dtype)
                code.prefetch(start.at(line * LINE_BYTES))
            fetched.set(first + burst)

    @contextmanager
    def each_depth(height: int) -> Iterator[Vec]:
        if height < MIN_PREFETCHING_HEIGHT:
            with code.loop(0, panel.depth) as k:
                yield k
        else:
            with code.loop(0, panel.depth, run := tiles * burst) as first:
                prefetch_rows()
                with code.loop(first, code.minimum(first + run, panel.depth)) as k:
                    yield k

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
        with each_depth(height) as k:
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

    # As few tiles as will do, of which as many as possible are of the lower kind: 25 rows are 5 of 5, and 26 are
    # one of 6 and four of 5.
    ends = [code.vec(0), panel.rows]
    if low < high:
        lacking = code.maximum(panel.rows - tiles * low, 0)
        ends.insert(1, (lacking + (high - low - 1)) // (high - low) * high)
    for height, begin, end in zip(tile.heights, ends, ends[1:]):
        with code.loop(begin, end, height) as first:
            multiply(first, height)
