"""Chooses the axis of a loop nest that runs across vector lanes, and how many lanes there are."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from fuseflow.backends.cpu.transposing import choose_tiling
from fuseflow.backends.scope import MAX_SHUFFLED_STRIDE, stride_along
from fuseflow.ir import Expr, Symbol, dims
from fuseflow.ir.stages import LoopNest, estimate, extent
from fuseflow.ir.target import Target

HORIZONTAL_COST = 12  # instructions that combine the lanes of a reduction
TILED_COST = 6  # for each vector of a tile that is transposed
MAX_DOUBLED_COST = 60  # a cheaper body takes two registers a value, to hide the latency of its chains
MAX_QUADRUPLED_COST = 8  # and a cheaper reduction four
MIN_QUADRUPLED_VECTORS = 16  # unless it is so short that combining them would cost more


def _varying(
    nest: LoopNest, uses: Sequence[frozenset[Symbol]], axes: Iterable[Symbol]
) -> tuple[frozenset[Symbol], set[int]]:
    """The symbols and the nodes that depend on any of some axes. `uses` has the symbols in each node's indices."""
    symbols = set(axes)
    is_inner = symbols <= set(nest.inner_axes)
    nodes: set[int] = set()
    for i, node in enumerate(nest.nodes):
        if node.op == "reduce" and is_inner:
            continue
        if not nodes.isdisjoint(node.args) or not symbols.isdisjoint(uses[i]):
            nodes.add(i)
            if node.op == "lookup":
                symbols.add(node.data)
    return frozenset(symbols), nodes


class _Costs:
    def __init__(self, nest: LoopNest, lanes: int) -> None:
        self.nest, self.lanes = nest, lanes
        self.uses = [frozenset().union(*map(dims.symbols_of, node.dims())) for node in nest.nodes]
        self.inside = _varying(nest, self.uses, nest.inner_axes)[1] | {nest.reduction}
        self.scalar = [0.0, 0.0]  # outside the inner loops, and inside
        for i, node in enumerate(nest.nodes):
            self.scalar[i in self.inside] += node.cost
        for store in nest.stores:
            self.scalar[store.inner] += 1
        self.terms = estimate(dims.product(map(extent, nest.inner_axes)))

    def along(self, axis: Symbol | None) -> float:
        """Rough instructions for each point of the outer axes."""
        nest, lanes, inside, terms, costs = self.nest, self.lanes, self.inside, self.terms, self.scalar.copy()
        if axis is None:
            return costs[0] + terms * costs[1]
        size, (symbols, nodes) = max(1, estimate(extent(axis))), _varying(nest, self.uses, [axis])
        scatters = (store for store in nest.stores if store.when is not None)
        if any(store.when in nodes or axis not in dims.symbols_of(store.offset) for store in scatters):
            return math.inf  # its lanes might collide
        apart, share = min(size, lanes), math.ceil(size / lanes) / size
        tiled = tiling.loads if (tiling := choose_tiling(nest, axis, lanes)) else []
        for i, node in enumerate(nest.nodes):
            if i in tiled:
                costs[0] += TILED_COST
            elif node.op == "load" and (stride := stride_along(node.offset, axis, symbols)) not in (0, 1):
                is_near = stride and abs(stride) <= MAX_SHUFFLED_STRIDE and not node.guard
                costs[i in inside] += 2 * (abs(stride) if stride and is_near else apart)
        for store in nest.stores:
            costs[store.inner] += 3 * apart * (stride_along(store.offset, axis, symbols) not in (0, 1))
        if axis in nest.inner_axes:
            return costs[0] + HORIZONTAL_COST + terms * costs[1] * share
        return (costs[0] + terms * costs[1]) * share


def native_lanes(nest: LoopNest, target: Target) -> int:
    """As many as one register holds of the widest values. Integers beside floats are mostly indices."""
    floats = [node.dtype.itemsize for node in nest.nodes if node.dtype.kind == "f"]
    return target.vector_bytes // max(4, *(floats or [node.dtype.itemsize for node in nest.nodes]))


def choose_vector_axis(nest: LoopNest, target: Target) -> tuple[Symbol | None, int]:
    lanes = native_lanes(nest, target)
    candidates = list(nest.axes[nest.row_rank :] if nest.row_rank > 1 else nest.axes)
    if not any(node.op == "scan" for node in nest.nodes):
        candidates += nest.inner_axes
    axis = min([None, *reversed(candidates)], key=_Costs(nest, lanes).along)
    if axis is None:
        return None, 1
    if any(
        node.op == "load" and stride_along(node.offset, axis, frozenset([axis])) not in (0, 1) for node in nest.nodes
    ):
        return axis, lanes
    is_short = axis in nest.inner_axes and estimate(extent(axis)) < MIN_QUADRUPLED_VECTORS * lanes
    if nest.inner_axes and nest.cost <= MAX_QUADRUPLED_COST and not is_short:
        return axis, 4 * lanes
    return axis, 2 * lanes if nest.cost <= MAX_DOUBLED_COST else lanes


def lanes_across(axis: Symbol, lanes: int) -> int:
    """How many partial results a reduction keeps, when its vectors run along one of the axes that it reduces."""
    size = extent(axis)
    return lanes if isinstance(size, Expr) else min(lanes, 1 << (size - 1).bit_length())
