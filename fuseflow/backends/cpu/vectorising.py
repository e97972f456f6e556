"""Chooses the axis of a loop nest that runs across vector lanes, and how many lanes there are."""

from __future__ import annotations

import math
from collections.abc import Iterable

from fuseflow.backends.cpu.transposing import choose_tiling
from fuseflow.backends.scope import MAX_SHUFFLED_STRIDE, stride_along
from fuseflow.ir import Symbol, dims
from fuseflow.ir.stages import LoopNest, estimate, extent
from fuseflow.ir.target import Target

HORIZONTAL_COST = 12  # instructions that combine the lanes of a reduction
TILED_COST = 6  # for each vector of a tile that is transposed
MAX_DOUBLED_COST = 60  # a cheaper body takes two registers a value, to hide the latency of its chains
MAX_QUADRUPLED_COST = 8  # and a cheaper reduction four
MIN_QUADRUPLED_VECTORS = 16  # unless it is so short that combining them would cost more


def _varying(nest: LoopNest, axes: Iterable[Symbol]) -> tuple[frozenset[Symbol], set[int]]:
    """The symbols and the nodes that depend on any of some axes."""
    symbols = set(axes)
    is_inner = symbols <= set(nest.inner_axes)
    nodes: set[int] = set()
    for i, node in enumerate(nest.nodes):
        if node.op == "reduce" and is_inner:
            continue
        if nodes.intersection(node.args) or any(symbols & dims.symbols_of(dim) for dim in node.dims()):
            nodes.add(i)
            symbols.update([node.data] if node.op == "lookup" else [])
    return frozenset(symbols), nodes


def _cost(nest: LoopNest, axis: Symbol | None, lanes: int) -> float:
    """Rough instructions for each point of the outer axes."""
    inside = _varying(nest, nest.inner_axes)[1] | {nest.reduction}
    costs = [0.0, 0.0]  # outside the inner loops, and inside
    for i, node in enumerate(nest.nodes):
        costs[i in inside] += node.cost
    for store in nest.stores:
        costs[store.inner] += 1
    terms = estimate(dims.product(map(extent, nest.inner_axes)))
    if axis is None:
        return costs[0] + terms * costs[1]
    size, (symbols, nodes) = max(1, estimate(extent(axis))), _varying(nest, [axis])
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
    axis = min([None, *reversed(candidates)], key=lambda axis: _cost(nest, axis, lanes))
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
