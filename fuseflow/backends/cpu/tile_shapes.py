"""Chooses the tiles of registers that a matrix product is computed in."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fuseflow.ir import Expr, dims
from fuseflow.ir.stages import Product, extent
from fuseflow.ir.target import Target

MAX_HEIGHT = 8  # each row of a tile takes an address register


class Tile(NamedTuple):
    dtype: np.dtype
    heights: tuple[int, ...]  # one, or a high and a low one
    width: int
    masked: bool  # if so, only the first `columns` are there

    @property
    def name(self) -> str:
        kind, dtype = "masked_tile" if self.masked else "tile", f"{self.dtype.kind}{8 * self.dtype.itemsize}"
        return "_".join(map(str, (kind, dtype, *self.heights, "by", self.width)))


def _tile(stage: Product, width: int, masked: bool, target: Target) -> Tile:
    vectors, rows = -(-width * stage.dtype.itemsize // target.vector_bytes), dims.bounds(extent(stage.row))[1]
    # In the highest tiles, LLVM loads all the rows' factors first, and would spill sums to make room for them.
    most = MAX_HEIGHT if (MAX_HEIGHT + 1) * vectors + MAX_HEIGHT <= target.registers else MAX_HEIGHT - 1
    height = int(min(rows, most, (target.registers - vectors - 1) // vectors))
    heights = (height, height - height // 4) if 4 <= height < rows else (height,)
    return Tile(stage.dtype, heights, width, masked)


def tiles_of(stage: Product, target: Target) -> tuple[Tile, Tile]:
    """That for whole panels, then that for the last one, which may be narrower."""
    whole, rest = _tile(stage, stage.panel, False, target), extent(stage.column) % stage.panel
    if isinstance(rest, Expr):
        return whole, whole._replace(masked=True)
    last = _tile(stage, rest, False, target) if rest else whole
    return last if extent(stage.column) == rest else whole, last
