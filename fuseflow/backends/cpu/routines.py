"""Says which routines of machine code a stage needs, and what they are told. Equal stages share their routines."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fuseflow.backends.cpu.product_layouts import SharedProduct, layout_of
from fuseflow.backends.cpu.tile_shapes import tiles_of
from fuseflow.ir import Dim
from fuseflow.ir.stages import Product, RowRoutine, Stage, Transform
from fuseflow.ir.target import Target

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
    tiles = (Routine(tile.name, tile) for tile in tiles_of(stage, target))
    if (parameters := layout_of(stage)) is None:
        return Invocation((own_routine(stage), *tiles), sizes)
    return Invocation((SHARED_PRODUCT, *tiles), (), parameters)


_known: dict[tuple[str, Target], Invocation] = {}


def invocation_of(stage: Stage, target: Target) -> Invocation:
    if stage.sizes or not isinstance(stage, Product):
        return _invocation(stage, target)
    if (invocation := _known.get(key := (stage.digest, target))) is None:
        if len(_known) >= MAX_KNOWN_PRODUCTS:
            _known.clear()
        invocation = _known[key] = _invocation(stage, target)
    return invocation
