"""Gives a loop nest its simplest loops: none that its indices divide, and no two that could be one."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

from fuseflow.ir import Dim, Expr, Symbol, dims
from fuseflow.ir.memos import memoised
from fuseflow.ir.stages import LoopNest, Node, estimate, extent

ENOUGH_ROWS = 64  # to share among threads
MIN_ROW_SIZE = 16  # a shorter row would spend its time on working out where it is


@dataclass
class _Loops:
    """A nest's axes, and what each of its index expressions has become over them."""

    axes: tuple[Symbol, ...]
    inner_axes: tuple[Symbol, ...]
    indices: dict[Dim, Dim]
    position: int  # for the next new axis

    def new_axis(self, size: Dim) -> Symbol:
        self.position += 1
        return dims.axis(self.position - 1, size)

    def exchange(self, old: tuple[Symbol, ...], new: tuple[Symbol, ...], values: dict[Symbol, Dim]) -> None:
        def changed(axes: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
            if old[0] not in axes:
                return axes
            at = axes.index(old[0])
            return axes[:at] + new + axes[at + len(old) :]

        self.axes, self.inner_axes = changed(self.axes), changed(self.inner_axes)
        self.indices = {first: dims.recombine(dims.substitute(dim, values)) for first, dim in self.indices.items()}

    def split_once(self) -> bool:
        for compound in (c for dim in self.indices.values() for c in dims.compounds_of(dim) if c.op in ("//", "%")):
            for axis in filter(compound.symbols.__contains__, self.axes + self.inner_axes):
                slope = (dims.linear_in(compound.left, axis) or (0, 0))[0]
                if isinstance(slope, Expr) or slope == 0 or compound.right % abs(slope) != 0:
                    continue
                length = compound.right // abs(slope)
                if length not in (1, extent(axis)) and extent(axis) % length == 0:
                    high, low = self.new_axis(extent(axis) // length), self.new_axis(length)
                    self.exchange((axis,), (high, low), {axis: high.dim * length + low.dim})
                    return True
        return False

    def merge_once(self) -> bool:
        for axes in (self.axes, self.inner_axes):
            for high, low in zip(axes, axes[1:]):
                if all(_runs_on(dim, high, low) for dim in self.indices.values()):
                    both = self.new_axis(extent(high) * extent(low))
                    self.exchange((high, low), (both,), {high: 0, low: both.dim})
                    return True
        return False


def _runs_on(dim: Dim, high: Symbol, low: Symbol) -> bool:
    outer, inner = dims.linear_in(dim, high), dims.linear_in(dim, low)
    return outer is not None and inner is not None and outer[0] == inner[0] * extent(low)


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


@memoised
def _simplest(
    axes: tuple[Symbol, ...], inner_axes: tuple[Symbol, ...], indices: tuple[Dim, ...], position: int
) -> _Loops:
    """Nests that compute different things often index alike."""
    loops = _Loops(axes, inner_axes, dict(zip(indices, indices)), position)
    while loops.split_once():
        pass
    while loops.merge_once():
        pass
    return loops


def normalise_axes(nest: LoopNest) -> LoopNest:
    indices = tuple(dim for dim in dict.fromkeys(nest.dims()) if isinstance(dim, Expr))
    loops = _simplest(nest.axes, nest.inner_axes, indices, dims.position_after(nest.own_symbols))
    nodes, stores = nest.nodes, nest.stores
    if (loops.axes, loops.inner_axes) != (nest.axes, nest.inner_axes):
        new = loops.indices.get
        nodes = tuple(
            node if node.offset == 0 and not node.guard else _reindexed(node, loops.indices) for node in nodes
        )
        stores = tuple(store._replace(offset=new(store.offset, store.offset)) for store in stores)
    nest = LoopNest(loops.axes, loops.inner_axes, nodes, stores)
    return LoopNest(nest.axes, nest.inner_axes, nodes, stores, _row_rank(nest))


def _reindexed(node: Node, indices: Mapping[Dim, Dim]) -> Node:
    guard = tuple([(indices.get(index, index), size) for index, size in node.guard])
    return Node(node.op, node.dtype, node.args, node.data, indices.get(node.offset, node.offset), guard)
