"""Says which routines of machine code a stage needs, and what they are told. Equal stages share their routines."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fuseflow.backends.cpu.product_layouts import SharedProduct, layout_of
from fuseflow.ir import Dim, Expr, dims
from fuseflow.ir.stages import Product, RowRoutine, Stage, Transform, extent
from fuseflow.ir.target import Target

MAX_TILE_HEIGHT = 8  # each row of a tile takes an address register
LOW_TILE_HEIGHT = 4  # of a second tile, for the last rows
MAX_KNOWN_PRODUCTS = 1024  # whose invocations are remembered, since a program's steps have many in common


class Routine(NamedTuple):
    name: str  # its symbol, which determines its code on a given machine
    subject: object  # what `generating.py` makes it from
    is_optimised: bool = True


SHARED_PRODUCT = Routine("product", SharedProduct())


class Invocation(NamedTuple):
    """How a stage is run. See `signature.py`."""

    routines: tuple[Routine, ...]  # its own, then those that that calls
    sizes: tuple[Dim, ...] = ()
    parameters: tuple[Dim, ...] = ()


class RowKind(NamedTuple):
    op: str
    dtype: np.dtype


class Tile(NamedTuple):
    dtype: np.dtype
    heights: tuple[int, ...]
    width: int
    masked: bool  # if so, only the first `columns` are there


def _tile(dtype: np.dtype, width: int, masked: bool, rows: float, target: Target) -> Routine:
    vectors = -(-width * dtype.itemsize // target.vector_bytes)
    height = int(min(rows, MAX_TILE_HEIGHT, (target.registers - vectors - 1) // vectors))
    heights = (height, LOW_TILE_HEIGHT) if LOW_TILE_HEIGHT < height < rows else (height,)
    words = "masked_tile" if masked else "tile", f"{dtype.kind}{8 * dtype.itemsize}", *heights, "by", width
    return Routine("_".join(map(str, words)), Tile(dtype, heights, width, masked))


def _tiles(stage: Product, target: Target) -> tuple[Routine, Routine]:
    """The routine for whole panels, then that for the last one, which may be narrower."""
    width, rows = extent(stage.column), dims.bounds(extent(stage.row))[1]
    rest = width % stage.panel
    if isinstance(rest, Expr):
        return _tile(stage.dtype, stage.panel, False, rows, target), _tile(stage.dtype, stage.panel, True, rows, target)
    last = _tile(stage.dtype, rest or stage.panel, False, rows, target)
    return last if width == rest else _tile(stage.dtype, stage.panel, False, rows, target), last


def own_routine(stage: Stage) -> Routine:
    return Routine(f"stage_{stage.digest}", stage)


def _invocation(stage: Stage, target: Target) -> Invocation:
    sizes = tuple(symbol.dim for symbol in stage.sizes)
    if isinstance(stage, Transform):
        name = "_".join(map(str, ("winograd", stage.kind.part, *stage.kind.tile, *stage.kind.window)))
        return Invocation((Routine(name, stage.kind),), (), tuple(stage.numbers))
    if isinstance(stage, RowRoutine):
        return Invocation((Routine(f"{stage.op}_{stage.dtype}", RowKind(stage.op, stage.dtype)),), tuple(stage.dims()))
    if not isinstance(stage, Product):
        return Invocation((own_routine(stage),), sizes)
    if (parameters := layout_of(stage)) is None:
        return Invocation((own_routine(stage), *_tiles(stage, target)), sizes)
    return Invocation((SHARED_PRODUCT, *_tiles(stage, target)), (), parameters)


_known: dict[tuple[str, Target], Invocation] = {}


def invocation_of(stage: Stage, target: Target) -> Invocation:
    if stage.sizes or not isinstance(stage, Product):
        return _invocation(stage, target)
    if (invocation := _known.get(key := (stage.digest, target))) is None:
        if len(_known) >= MAX_KNOWN_PRODUCTS:
            _known.clear()
        invocation = _known[key] = _invocation(stage, target)
    return invocation
