"""Gives a loop nest its simplest loops: none that its indices divide, and no two that could be one."""

from __future__ import annotations

import math
from dataclasses import replace

from fuseflow.ir import Dim, Expr, Symbol, dims
from fuseflow.ir.stages import LoopNest, estimate, extent

ENOUGH_ROWS = 64  # to share among threads
MIN_ROW_SIZE = 16  # a shorter row would spend its time on working out where it is


def _with_axes(nest: LoopNest, old: tuple[Symbol, ...], new: tuple[Symbol, ...], values: dict[Symbol, Dim]) -> LoopNest:
    def changed(axes: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        if old[0] not in axes:
            return axes
        at = axes.index(old[0])
        return axes[:at] + new + axes[at + len(old) :]

    nest = nest.map_dims(lambda dim: dims.recombine(dims.substitute(dim, values)))
    return replace(nest, axes=changed(nest.axes), inner_axes=changed(nest.inner_axes))


def _split_once(nest: LoopNest) -> LoopNest | None:
    for compound in (c for dim in nest.dims() for c in dims.compounds_of(dim) if c.op in ("//", "%")):
        for axis in nest.axes + nest.inner_axes:
            slope = (dims.linear_in(compound.left, axis) or (0, 0))[0]
            if isinstance(slope, Expr) or slope == 0 or compound.right % abs(slope) != 0:
                continue
            length = compound.right // abs(slope)
            if length not in (1, extent(axis)) and extent(axis) % length == 0:
                position = dims.position_after(nest.own_symbols)
                high, low = dims.axis(position, extent(axis) // length), dims.axis(position + 1, length)
                return _with_axes(nest, (axis,), (high, low), {axis: high.dim * length + low.dim})
    return None


def _runs_on(dim: Dim, high: Symbol, low: Symbol) -> bool:
    outer, inner = dims.linear_in(dim, high), dims.linear_in(dim, low)
    return outer is not None and inner is not None and outer[0] == inner[0] * extent(low)


def _merge_once(nest: LoopNest) -> LoopNest | None:
    indices = set(nest.dims())
    for axes in (nest.axes, nest.inner_axes):
        for high, low in zip(axes, axes[1:]):
            if all(_runs_on(dim, high, low) for dim in indices):
                both = dims.axis(dims.position_after(nest.own_symbols), extent(high) * extent(low))
                return _with_axes(nest, (high, low), (both,), {high: 0, low: both.dim})
    return None


def _row_rank(nest: LoopNest) -> int:
    """How many leading axes number the rows. An axis that runs along memory is left for the vector lanes."""
    if not nest.axes or any(store.when is not None for store in nest.stores):
        return 0
    sizes, row_rank = [estimate(extent(axis)) for axis in nest.axes + nest.inner_axes], 1
    offsets = [offset for _, offset, _ in nest.accesses()]
    while row_rank < len(nest.axes) - 1 and math.prod(sizes[:row_rank]) < ENOUGH_ROWS:
        is_contiguous = any((dims.linear_in(offset, nest.axes[row_rank]) or (0,))[0] == 1 for offset in offsets)
        if is_contiguous or math.prod(sizes[row_rank + 1 :]) < MIN_ROW_SIZE:
            break
        row_rank += 1
    return row_rank


def normalise_axes(nest: LoopNest) -> LoopNest:
    for change in (_split_once, _merge_once):
        while changed := change(nest):
            nest = changed
    return replace(nest, row_rank=_row_rank(nest))
