"""Where a device's work is cut for a send or a recv.

Few cuts mean few messages and good fusion, but a segment sends only at its end. So one is cut where it would otherwise
keep another device waiting for longer than a message takes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from fuseflow.ir import Instr, Kind, Region
from fuseflow.ir.dims import product
from fuseflow.ir.stages import estimate

HOP = 50_000_000  # the multiply-adds that a core does while a message goes from one task to another
ELEMENT_COST = 8  # in multiply-adds: other work is bound by memory


@dataclass(eq=False)
class Node:
    """Instructions that stay together."""

    instrs: tuple[Instr, ...]
    device: str
    index: int = 0  # its place in the step. It follows only earlier nodes
    follows: set[Node] = field(default_factory=set)
    writes: bool = False  # a variable
    reads: bool = False  # a variable, at a time that other runs may be told of
    is_alone: bool = False  # in its segment

    @property
    def has_effect(self) -> bool:
        return self.writes or self.reads or any(instr.has_effect for instr in self.instrs)

    @property
    def calls_host(self) -> bool:
        return any(instr.calls_host for instr in self.instrs)


def _cost(instr: Instr) -> int:
    if instr.op in ("host", "loop"):
        return HOP + 1  # there is no telling
    if instr.op == "contract":
        right, batch = instr.operands[1], instr.attrs["batch"]
        return estimate(instr.result.size) * estimate(product(right.shape[batch : batch + instr.attrs["depth"]]))
    if instr.kind in (Kind.SOURCE, Kind.VIEW, Kind.CONTROL):
        return 0
    touched = instr.operands[1:] if instr.kind is Kind.UPDATE else instr.results
    touched = instr.operands if instr.kind is Kind.REDUCTION else touched
    return ELEMENT_COST * sum(estimate(value.size) for value in touched)


@dataclass(eq=False)
class _Open:
    """A segment that may still grow."""

    nodes: list[Node] = field(default_factory=list)
    work: int = 0
    is_awaited: bool = False  # by another device
    has_effect: bool = False
    held: int | None = None  # the work done since it first had something to send, or took the variables' lock

    def admits(self, node: Node, cost: int, waits: bool, may_block: bool) -> bool:
        if waits and may_block and self.has_effect:  # a segment waits before it does anything
            return False
        if node.is_alone or self.nodes[0].is_alone or (self.held is not None and self.held + cost > HOP):
            return False
        return not (waits or node.writes) if self.work > HOP else not (waits and self.is_awaited)


def cut_into_segments(nodes: Sequence[Node]) -> list[list[Node]]:
    """Groups of nodes of one device. A group follows only those that were complete before it began to need them."""
    import networkx as nx

    order = nx.empty_graph(nodes, nx.DiGraph)
    order.add_edges_from((before, node) for node in nodes for before in node.follows if before is not node)
    blocking = set[Node]().union(*nx.bfs_layers(order, [node for node in nodes if node.calls_host]))
    awaited = {before for before, node in order.edges if before.device != node.device}
    costs = {node: sum(map(_cost, Region((), node.instrs, ()).walk())) for node in nodes}
    starts: dict[Node, int] = {}
    for node in nodes:
        ends = (starts[x] + costs[x] + HOP * (x.device != node.device) for x in order.predecessors(node))
        starts[node] = max(ends, default=0)
    growing: dict[str, _Open] = {}
    segments: dict[Node, _Open] = {}
    complete: list[_Open] = []
    received: defaultdict[str, set[_Open]] = defaultdict(set)
    for node in sorted(nodes, key=lambda node: (starts[node], node.index)):
        device, cost = node.device, costs[node]
        sources = {segments[x]: x.device for x in sorted(node.follows, key=lambda x: x.index) if x.device != device}
        complete += [growing.pop(other) for source, other in sources.items() if growing.get(other) is source]
        waits = not received[device].issuperset(sources)
        if device in growing and not growing[device].admits(node, cost, waits, node in blocking):
            complete.append(growing.pop(device))
        segment = segments[node] = growing.setdefault(device, _Open())
        received[device].update(sources)
        segment.nodes.append(node)
        segment.work += cost
        segment.is_awaited |= node in awaited
        segment.has_effect |= node.has_effect
        if segment.held is not None:
            segment.held += cost
        elif segment.is_awaited or node.writes:
            segment.held = 0
    return [sorted(segment.nodes, key=lambda node: node.index) for segment in (*complete, *growing.values())]
