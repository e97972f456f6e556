"""A layered layout, after Sugiyama: boxes go in rows so that edges point down, and long edges get lanes between them.

Graphviz draws better, but needs tens of seconds for a thousand ops.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

Edge = tuple[int, int]

BOX_GAP, ROW_GAP = 16, 26
MAX_ROW = 6  # boxes side by side, about as wide as a screen
MAX_SLOPE = 12  # pixels across for each pixel down, beyond which the gap between two rows grows
MAX_ROW_GAP = 70
SWEEPS = 3
LANE_WEIGHT, SOURCE_WEIGHT = 4, 1e-4  # against a box's 1: lanes stay straight, and a box with no inputs gives way


class Stop(NamedTuple):
    """Where an edge passes through a row."""

    x: int
    top: int
    bottom: int


class Layout(NamedTuple):
    width: int
    height: int
    places: list[Stop]  # each box's centre, and its row
    routes: list[list[Stop]]  # from each edge's upper box to its lower one, whichever way it points


@dataclass(eq=False)
class _Cell:
    """A box, or a lane's part of one row."""

    row: int
    width: int = 0
    height: int = 0
    x: float = 0
    above: list[_Cell] = field(default_factory=list)
    below: list[_Cell] = field(default_factory=list)


def arrange(sizes: Sequence[tuple[int, int]], edges: Sequence[Edge]) -> Layout:
    """Places boxes of these widths and heights. A cycle is broken at the box that is listed first."""
    order = _flow_order(len(sizes), edges)
    position = {box: i for i, box in enumerate(order)}
    downward = [(a, b) if position[a] < position[b] else (b, a) for a, b in edges]
    boxes = [_Cell(row, *size) for row, size in zip(_rows(order, downward), sizes)]
    chains = _chains(boxes, downward)
    rows: list[list[_Cell]] = [[] for _ in range(max((box.row + 1 for box in boxes), default=0))]
    for cell in dict.fromkeys([*boxes, *(cell for chain in chains for cell in chain)]):
        rows[cell.row].append(cell)
    rows = [row for row in rows if row]
    _untangle(rows)
    _straighten(rows)

    left = min((cell.x - cell.width / 2 for row in rows for cell in row), default=0)
    stops: dict[_Cell, Stop] = {}
    bottom = 0
    for row in rows:
        slant = max((abs(cell.x - other.x) for cell in row for other in cell.above), default=0)
        top = bottom and bottom + min(MAX_ROW_GAP, max(ROW_GAP, round(slant / MAX_SLOPE)))
        bottom = top + max(cell.height for cell in row)
        stops |= {cell: Stop(round(cell.x - left), top, bottom) for cell in row}
    width = max((stop.x + (cell.width + 1) // 2 for cell, stop in stops.items()), default=0)
    return Layout(width, bottom, [stops[box] for box in boxes], [[stops[cell] for cell in chain] for chain in chains])


def _successors(count: int, edges: Sequence[Edge]) -> list[list[int]]:
    after: list[list[int]] = [[] for _ in range(count)]
    for a, b in edges:
        after[a].append(b)
    return after


def _flow_order(count: int, edges: Sequence[Edge]) -> list[int]:
    """A topological order, as far as there is one. Folding an acyclic graph's scopes can make cycles."""
    import networkx as nx

    graph = nx.DiGraph(list(edges))
    graph.add_nodes_from(range(count))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    tangles = [graph]
    while tangles:
        for boxes in list(nx.strongly_connected_components(tangles.pop())):
            if len(boxes) > 1:
                first = min(boxes)
                graph.remove_edges_from([(box, first) for box in boxes])
                tangles.append(graph.subgraph(boxes - {first}))
    return list(nx.lexicographical_topological_sort(graph))


def _rows(order: Sequence[int], edges: Sequence[Edge]) -> list[int]:
    """Each box goes as high as it can. Then those with no more inputs than users sink, which shortens the edges."""
    after, inputs = _successors(len(order), edges), Counter(b for _, b in edges)
    rows, filled = [0] * len(order), Counter[int]()
    for box in order:
        if inputs[box] or not after[box]:  # the others are sure to sink
            while filled[rows[box]] >= MAX_ROW:
                rows[box] += 1
            filled[rows[box]] += 1
        for other in after[box]:
            rows[other] = max(rows[other], rows[box] + 1)
    for box in reversed(order):
        if after[box] and inputs[box] <= len(after[box]):
            lowest = min(rows[other] for other in after[box]) - 1
            filled[rows[box]] -= bool(inputs[box])
            highest = rows[box] if inputs[box] else -len(order)
            rows[box] = next((row for row in range(lowest, highest, -1) if filled[row] < MAX_ROW), highest)
            filled[rows[box]] += 1
    first = min(rows, default=0)
    return [row - first for row in rows]


def _chains(boxes: Sequence[_Cell], edges: Sequence[Edge]) -> list[list[_Cell]]:
    """The cells of each edge. Long edges share the lane of the end that has more of them."""
    long = [(a, b) for a, b in edges if boxes[b].row - boxes[a].row > 1]
    leaving, arriving = Counter(a for a, _ in long), Counter(b for _, b in long)
    lanes: dict[tuple[str, int], dict[int, _Cell]] = {}
    chains = []
    for a, b in edges:
        lane = lanes.setdefault(("from", a) if leaving[a] >= arriving[b] else ("to", b), {})
        between = [lane.setdefault(row, _Cell(row)) for row in range(boxes[a].row + 1, boxes[b].row)]
        chains.append([boxes[a], *between, boxes[b]])
    for upper, lower in dict.fromkeys(pair for chain in chains for pair in pairwise(chain)):
        upper.below.append(lower)
        lower.above.append(upper)
    return chains


def _untangle(rows: Sequence[list[_Cell]]) -> None:
    """Sorts each row by where its cells' neighbours are in the row before, going down and then up."""
    for row in rows:
        _number(row)
    for _ in range(SWEEPS):
        for side, sweep in ("above", rows), ("below", rows[::-1]):
            for row in sweep:
                means = {c: sum(n.x for n in near) / len(near) for c in row if (near := getattr(c, side))}
                moved = iter(sorted(means, key=means.__getitem__))
                row[:] = [next(moved) if cell in means else cell for cell in row]
                _number(row)


def _number(row: Sequence[_Cell]) -> None:
    for i, cell in enumerate(row):
        cell.x = i


def _straighten(rows: Sequence[list[_Cell]]) -> None:
    """Moves each cell toward its neighbours, going up and then down."""
    for row in rows:
        _spread(row, [0] * len(row))
    for _ in range(SWEEPS):
        for row in rows[::-1]:
            _spread(row, [_aim(cell, cell.below or cell.above) for cell in row])
        for row in rows:
            _spread(row, [_aim(cell, cell.above or cell.below) for cell in row])
    for row in rows[::-1]:
        _spread(row, [cell.x if cell.above else _aim(cell, cell.below) for cell in row])


def _aim(cell: _Cell, neighbours: Sequence[_Cell]) -> float:
    """A lane follows itself. A box follows the boxes that have inputs, since the others can follow it."""
    leading = [n.x for n in neighbours if bool(n.height) == bool(cell.height) and (n.above or n.row > cell.row)]
    return median(leading or [n.x for n in neighbours] or [cell.x])


def _spread(row: Sequence[_Cell], aims: Sequence[float]) -> None:
    """The places nearest to `aims` that keep the row's order and gaps: isotonic regression, by pooling neighbours."""
    offsets = [0, *accumulate((a.width + b.width) / 2 + BOX_GAP for a, b in pairwise(row))]
    pools: list[tuple[float, float, int]] = []  # the mean, weight and count of cells that touch
    for cell, aim, offset in zip(row, aims, offsets):
        mean, weight, count = aim - offset, LANE_WEIGHT if not cell.height else 1 if cell.above else SOURCE_WEIGHT, 1
        while pools and pools[-1][0] > mean:
            other_mean, other_weight, other_count = pools.pop()
            mean = (mean * weight + other_mean * other_weight) / (weight + other_weight)
            weight, count = weight + other_weight, count + other_count
        pools.append((mean, weight, count))
    for cell, offset, start in zip(row, offsets, (mean for mean, _, count in pools for _ in range(count))):
        cell.x = start + offset
