"""Generates a matrix product whose operands are any views, convolution windows included.

A block makes one tile of the result. It brings a slab of each operand into shared memory while it multiplies the last.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from fuseflow.backends.code import Vec
from fuseflow.backends.cuda.kernel import THREADS, VECTOR_BYTES, Kernel
from fuseflow.backends.indexing import evaluate, index_type
from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.dims import Atom
from fuseflow.ir.program import INT32
from fuseflow.ir.stages import Product, estimate, extent
from fuseflow.ir.target import Target

SLAB = 16  # of the depth
PADDING = 4  # of a slab's rows in shared memory, so that a column lies in many banks
MAX_DOUBLE_SUMS = 16  # in one thread; a larger tile of doubles would not fit in shared memory
LATENCY = 40  # cycles for each step of the depth that a block waits for memory, if it is alone


class Tile(NamedTuple):
    height: int
    width: int
    rows: int  # that one thread computes
    columns: int

    def cycles(self, batches: int, rows: int, columns: int, multiprocessors: int) -> float:
        """A rough time for each step of the depth."""
        blocks = batches * math.ceil(rows / self.height) * math.ceil(columns / self.width)
        issued = 2 * self.rows * self.columns + 3 * (self.rows + self.columns)
        return LATENCY + math.ceil(blocks / multiprocessors) * issued


TILES = [
    Tile(128, 128, 8, 8),
    Tile(128, 64, 8, 4),
    Tile(64, 64, 4, 4),
    Tile(128, 32, 4, 4),
    Tile(32, 128, 4, 4),
    Tile(64, 32, 4, 2),
    Tile(32, 32, 2, 2),
]


class _Operand:
    """The part of an operand's slabs that one thread fetches, and the parts that it multiplies."""

    def __init__(
        self, kernel: Kernel, stage: Product, offset: Dim, axis: Symbol, size: int, atoms: dict[Atom, Vec]
    ) -> None:
        self.code, self.stage, self.size = kernel.code, stage, size
        thread, count = kernel.thread, size * SLAB // THREADS
        if dims.substitute(offset, {stage.depth: 1}) - dims.substitute(offset, {stage.depth: 0}) == 1:
            depth, place = thread & (SLAB - 1), thread >> (SLAB.bit_length() - 1)
            self.spots = [(depth, place + i * (THREADS // SLAB)) for i in range(count)]
        else:
            depth, place = thread >> (size.bit_length() - 1), thread & (size - 1)
            self.spots = [(depth + i * (THREADS // size), place) for i in range(count)]
        self.moving = dims.terms_with(offset, [stage.depth])
        self.dtype = index_type(
            offset, self.moving, offset - self.moving, extent(axis) + size, extent(stage.depth) + SLAB
        )
        # Places beyond the edge repeat the last one, and their sums are never stored.
        first, last = atoms[axis].to(self.dtype), evaluate(self.code, extent(axis) - 1, atoms, self.dtype)
        self.atoms = [atoms | {axis: self.code.minimum(first + place.to(self.dtype), last)} for _, place in self.spots]
        self.starts = [evaluate(self.code, offset - self.moving, own, self.dtype) for own in self.atoms]
        self.held = [self.code.cell(0, stage.dtype) for _ in self.spots]

    def fetch(self, buffer: Vec, first: Vec) -> None:
        code, stage = self.code, self.stage
        for (depth, _), atoms, start, cell in zip(self.spots, self.atoms, self.starts, self.held):
            k, end = first.to(self.dtype) + depth.to(self.dtype), evaluate(code, extent(stage.depth), atoms, self.dtype)
            is_whole = extent(stage.depth) % SLAB == 0
            offset = evaluate(
                code, self.moving, atoms | {stage.depth: k if is_whole else code.minimum(k, end - 1)}, self.dtype
            )
            value = code.load(buffer.at(start + offset, stage.dtype), stage.dtype)
            cell.set(value if is_whole else code.select(k < end, value, 0))

    def stash(self, slab: Vec) -> None:
        for (depth, place), cell in zip(self.spots, self.held):
            self.code.store(slab.at(depth * (self.size + PADDING) + place, self.stage.dtype), cell.get())


def _runs(size: int, own: int, position: Vec, lanes: int) -> list[Vec]:
    """Where a thread's `own` places start, in runs of `lanes` that its neighbours' runs follow."""
    return [position * lanes + run * lanes * (size // own) for run in range(own // lanes)]


class TiledProduct:
    def __init__(self, call: p.StageCall, stage: Product, target: Target) -> None:
        self.calls, self.stage = [call], stage
        batches, rows, columns = (max(1, estimate(extent(axis))) for axis in (stage.batch, stage.row, stage.column))
        tiles = [tile for tile in TILES if stage.dtype.itemsize == 4 or tile.rows * tile.columns <= MAX_DOUBLE_SUMS]
        self.tile = tile = min(tiles, key=lambda tile: tile.cycles(batches, rows, columns, target.threads))
        down, across = dims.ceil_div(extent(stage.row), tile.height), dims.ceil_div(extent(stage.column), tile.width)
        self.grid = extent(stage.batch), down, across
        self.blocks = dims.product(self.grid)

    def outline(self, show: Callable[[Dim], str]) -> list[Any]:
        """What its code depends on, beside its stage."""
        return list(self.tile)

    def emit(self, kernel: Kernel, block: Vec) -> None:
        code, stage, tile, dtype = kernel.code, self.stage, self.tile, self.stage.dtype
        atoms, number = kernel.sizes(frozenset(stage.sizes)), Symbol("block", 0, self.blocks)
        corner = [
            i * size for i, size in zip(dims.unflatten_index(number.dim, self.grid), (1, tile.height, tile.width))
        ]
        for axis, start in zip((stage.batch, stage.row, stage.column), corner):
            atoms[axis] = evaluate(code, start, atoms | {number: block}, index_type(start))
        *buffers, result = kernel.pointers(self.calls[0])
        operands = [
            _Operand(kernel, stage, stage.left, stage.row, tile.height, atoms),
            _Operand(kernel, stage, stage.right, stage.column, tile.width, atoms),
        ]
        left_size, both_size = SLAB * (tile.height + PADDING), SLAB * (tile.height + tile.width + 2 * PADDING)
        shared = kernel.shared(2 * both_size, dtype)
        across, most = tile.width // tile.columns, VECTOR_BYTES // dtype.itemsize
        down_lanes, lanes = min(tile.rows, most), min(tile.columns, most)
        rows = _runs(tile.height, tile.rows, kernel.thread >> (across.bit_length() - 1), down_lanes)
        columns = _runs(tile.width, tile.columns, kernel.thread & (across - 1), lanes)
        sums = [[code.cell(code.constant(0, dtype, lanes)) for _ in columns] for _ in range(tile.rows)]

        def read(slab: Vec, places: list[Vec], count: int) -> list[Vec]:
            return [code.load(slab.at(place, dtype), dtype, count, align=count * dtype.itemsize) for place in places]

        depth = evaluate(code, extent(stage.depth), atoms, index_type(extent(stage.depth) + SLAB))
        with code.when(depth > 0):
            for operand, buffer in zip(operands, buffers):
                operand.fetch(buffer, code.constant(0, INT32))
        with code.loop(0, depth, SLAB) as k:
            left = shared.at(((k >> (SLAB.bit_length() - 1)) & 1).to(INT32) * both_size, dtype)
            right = left.at(left_size, dtype)
            for operand, slab in zip(operands, (left, right)):
                operand.stash(slab)
            kernel.barrier()
            with code.when(k + SLAB < depth):
                for operand, buffer in zip(operands, buffers):
                    operand.fetch(buffer, k + SLAB)
            for step in range(SLAB):
                lefts = read(left.at(step * (tile.height + PADDING), dtype), rows, down_lanes)
                rights = read(right.at(step * (tile.width + PADDING), dtype), columns, lanes)
                for factor, cells in zip((run.lane(i) for run in lefts for i in range(down_lanes)), sums):
                    for cell, run in zip(cells, rights):
                        cell.set(code.fma(factor, run, cell.get()))
        places = [row + i for row in rows for i in range(down_lanes)]
        for row, cells in zip(places, sums):
            for column, cell in zip(columns, cells):
                self._store(kernel, result, atoms, row, column, cell.get())

    def _store(self, kernel: Kernel, result: Vec, atoms: dict[Atom, Vec], row: Vec, column: Vec, value: Vec) -> None:
        code, stage = kernel.code, self.stage
        if extent(stage.column) % value.lanes != 0:
            for lane in range(value.lanes):
                self._store(kernel, result, atoms, row, column + lane, value.lane(lane))
            return
        dtype = index_type(stage.output + self.tile.height + self.tile.width)
        at = atoms | {
            axis: atoms[axis].to(dtype) + i.to(dtype) for axis, i in ((stage.row, row), (stage.column, column))
        }
        below, beside = (at[axis] < evaluate(code, extent(axis), atoms, dtype) for axis in (stage.row, stage.column))
        with code.when(below & beside):
            address = result.at(evaluate(code, stage.output, at, dtype), stage.dtype)
            code.store(address, value, align=value.lanes * stage.dtype.itemsize)
