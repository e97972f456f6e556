"""Loads that cut across memory, done a tile at a time: read along memory, then transposed in registers."""

from __future__ import annotations

from typing import NamedTuple

from fuseflow.backends.code import Function, Vec, stored_as, type_text
from fuseflow.backends.scope import MAX_SHUFFLED_STRIDE, stride_along
from fuseflow.ir import Symbol, dims
from fuseflow.ir.stages import LoopNest, estimate, extent

MIN_HEIGHT = 4
MIN_POINTS = 2048  # a smaller nest takes longer to compile this way than it saves


class Tiling(NamedTuple):
    across: Symbol  # the axis along which the loads are contiguous
    height: int  # a power of two; a tile is so many points of that axis by a vector of the other
    loads: list[int]


def choose_tiling(nest: LoopNest, axis: Symbol | None, lanes: int) -> Tiling | None:
    if axis is None or lanes < MIN_HEIGHT or nest.inner_axes or any(node.op == "lookup" for node in nest.nodes):
        return None
    if estimate(dims.product(map(extent, nest.axes))) < MIN_POINTS:
        return None
    strides = {
        i: stride_along(node.offset, axis, frozenset([axis])) for i, node in enumerate(nest.nodes) if node.op == "load"
    }
    gathered = [i for i, stride in strides.items() if stride is None or abs(stride) > MAX_SHUFFLED_STRIDE]
    for across in nest.axes[nest.row_rank :] if nest.row_rank > 1 else nest.axes:
        loads = [i for i in gathered if stride_along(nest.nodes[i].offset, across, frozenset([across])) == 1]
        height = min(lanes, 1 << (estimate(extent(across)) - 1).bit_length())
        if loads and across is not axis and height >= MIN_HEIGHT:
            return Tiling(across, height, loads)
    return None


class Tile:
    """Room on the stack for the values of one load, written a line at a time and read a vector at a time."""

    def __init__(self, code: Function, like: Vec, height: int) -> None:
        self.code, self.dtype, self.lanes, self.height = code, like.dtype, like.lanes, height
        self.address = code.stack(f"[{height} x {type_text(stored_as(like.dtype), like.lanes)}]")
        with code.loop(0, height) as number:  # lanes beyond the end of an axis must not be undefined
            code.store(self._at(number), like)

    def _at(self, number: Vec | int) -> Vec:
        return self.address.at(number * self.lanes, self.dtype)

    def set_line(self, lane: Vec, line: Vec) -> None:
        self.code.store(self.address.at(lane * self.height, self.dtype), line)

    def transpose(self) -> None:
        """Each round parts the even elements from the odd, which rotates the bits of every position by one."""
        cells = [self.code.cell(self.vector(number)) for number in range(self.height)]
        with self.code.loop(0, self.height.bit_length() - 1):
            pairs = [(a.get(), b.get()) for a, b in zip(cells[::2], cells[1::2])]
            parted = (a.shuffle(range(first, 2 * self.lanes, 2), b) for first in (0, 1) for a, b in pairs)
            for cell, vector in zip(cells, parted):
                cell.set(vector)
        for number, cell in enumerate(cells):
            self.code.store(self._at(number), cell.get())

    def vector(self, number: Vec | int) -> Vec:
        return self.code.load(self._at(number), self.dtype, self.lanes)
