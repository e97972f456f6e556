"""Chooses a device for each part of a step, by simulating the step.

Colocations that would fuse form a group. A few assignments of groups to devices are proposed: all on one device, and
greedy ones that give each group the device where it would finish first. The best is improved by moving whole islands.
It replaces the default only for a clear gain. The number of simulations is bounded, and each is linear in the step.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fuseflow.ir import PRIMITIVES, Instr, Module, Symbol, Value
from fuseflow.passes.disjoint_sets import DisjointSets
from fuseflow.passes.fusion_cost import MAX_REPEATED_COST
from fuseflow.passes.partitioning import Colocation, free_values
from fuseflow.passes.placement_cost import FUSIBLE, HANDOFF_SECONDS, Speeds, seconds_for

MIN_GAIN = 0.2  # the share of the default's time that another placement must save, since the model is rough
MIN_SAVED_SECONDS = 2e-4  # and this much, so that small steps stay where their neighbours are
MAX_MOVES = 12  # of islands that are tried

Item = Value | Symbol
Assignment = dict[int, str]  # a device for each group, which is known by the number of one of its colocations


class Cost(NamedTuple):
    """Seconds for a group on one device, with all the others where they are."""

    compute: float
    transfer: float


@dataclass(frozen=True)
class Decision:
    instrs: tuple[Instr, ...]
    device: str
    costs: Mapping[str, Cost]  # for each feasible device


@dataclass(frozen=True)
class Placement:
    devices: list[str]  # for each colocation
    seconds: float
    default_seconds: float  # with each colocation on its first device
    decisions: list[Decision]


class _Stretch(NamedTuple):
    """Consecutive instructions of one group."""

    group: int
    instrs: list[Instr]
    needs: list[Item]
    makes: list[Item]
    seconds: dict[str, float]


class _Graph:
    """The colocations of a module as a graph."""

    def __init__(
        self, module: Module, colocations: Sequence[Colocation], speeds: Mapping[str, Speeds], fetches: int
    ) -> None:
        self.colocations, self.speeds, self.fetched = colocations, speeds, module.body.results[:fetches]
        self.free = set(free_values(module))
        self.instrs = [i for i in module.body.instrs if not i.results or not self.free.issuperset(i.results)]
        self.colocation_of = {instr: n for n, each in enumerate(colocations) for instr in each.instrs}
        self.variables = {param: n for n, each in enumerate(colocations) for param in each.params}
        self.sources: dict[Item, int] = {x: self.colocation_of[i] for i in self.instrs for x in i.results + i.defines}
        self.consumers: dict[int, set[int]] = defaultdict(set)
        self.producers: dict[int, set[int]] = defaultdict(set)
        for instr in self.instrs:
            user = self.colocation_of[instr]
            for source in {self.sources[x] for x in instr.uses if x in self.sources} - {user}:
                self.consumers[source].add(user)
                self.producers[user].add(source)

    def costs_at_most(self, colocation: int, limit: float) -> bool:
        """Whether it is a function of the index, with no primitive dearer than `limit`."""
        return all(i.kind in FUSIBLE and PRIMITIVES[i.op].cost <= limit for i in self.colocations[colocation].instrs)

    def is_trifle(self, colocation: int) -> bool:
        """Whether it is cheap, and takes only feeds, variables and constants."""
        return not self.producers[colocation] and self.costs_at_most(colocation, MAX_REPEATED_COST)

    def is_chain(self, producer: int, consumer: int) -> bool:
        """Not at a join, up to which the branches may run side by side."""
        branches = itertools.filterfalse(self.is_trifle, self.producers[consumer])
        return self.is_trifle(producer) or len(list(itertools.islice(branches, 2))) == 1

    def would_fuse(self, producer: int, consumer: int) -> bool:
        fuses = self.costs_at_most(producer, MAX_REPEATED_COST) or self.costs_at_most(consumer, math.inf)
        return fuses and self.is_chain(producer, consumer)

    def grouped(self, belong_together: Callable[[int, int], bool]) -> list[int]:
        """The group of each colocation. Only one with a single consumer joins another."""
        sets = DisjointSets[int]()
        for producer, (consumer, *others) in self.consumers.items():
            alike = self.colocations[producer].devices == self.colocations[consumer].devices
            if not others and alike and belong_together(producer, consumer):
                sets.join(consumer, [producer])
        return [*map(sets.find, range(len(self.colocations)))]


class _Model:
    """A step in groups. Each device does its stretches in the step's order, and values travel through the host."""

    def __init__(self, graph: _Graph, groups: list[int]) -> None:
        self.graph, self.groups, self.speeds = graph, groups, graph.speeds
        self.feasible = {group: graph.colocations[group].devices for group in groups}
        self.sources = {item: groups[n] for item, n in (*graph.sources.items(), *graph.variables.items())}
        self.fetched: dict[int, list[Value]] = defaultdict(list)
        for value in graph.fetched:
            if value in self.sources:
                self.fetched[self.sources[value]].append(value)
        runs = itertools.groupby(graph.instrs, lambda instr: groups[graph.colocation_of[instr]])
        self.stretches = [self._stretch(group, list(instrs)) for group, instrs in runs]
        self.compute = {group: dict.fromkeys(devices, 0.0) for group, devices in self.feasible.items()}
        for stretch in self.stretches:
            for device, seconds in stretch.seconds.items():
                self.compute[stretch.group][device] += seconds

    def _stretch(self, group: int, instrs: list[Instr]) -> _Stretch:
        used = dict.fromkeys(x for instr in instrs for x in instr.uses if x not in self.graph.free)
        needs = [x for x in used if self.sources.get(x) != group]
        times = {speeds: seconds_for(instrs, speeds) for speeds in {self.speeds[d] for d in self.feasible[group]}}
        seconds = {device: times[self.speeds[device]] for device in self.feasible[group]}
        return _Stretch(group, instrs, needs, [x for instr in instrs for x in instr.results + instr.defines], seconds)

    def nearest(self, group: int, device: str | None) -> str:
        """`device` if the group can have it, or else its default."""
        return device if device in self.feasible[group] else self.feasible[group][0]

    def preferring(self, device: str | None) -> Assignment:
        return {group: self.nearest(group, device) for group in self.feasible}

    def sending(self, item: Item, source: str | None, device: str) -> float:
        """The time until a value that `device` needs is on the host, and its thread knows."""
        return 0.0 if source is None or source == device else self.speeds[source].copying(item) + HANDOFF_SECONDS

    def simulate(self, assignment: Assignment) -> float:
        """The step's time. A group that has no device is given the one where it would finish first."""
        clocks: dict[str, float] = defaultdict(float)  # when each processor is next idle
        promised: dict[str, float] = defaultdict(float)  # its work for stretches to come
        ready: dict[Item, float] = {}
        copies: set[tuple[Item, str]] = set()

        def start(stretch: _Stretch, device: str) -> float:
            speeds = self.speeds[device]
            time, uploads = clocks[speeds.processor], 0.0
            for item in stretch.needs:
                group = self.sources.get(item)  # a variable that has no device yet will go with its reader
                source = None if group is None else assignment.get(group) or self.nearest(group, device)
                if source != device and (item, device) not in copies:
                    time = max(time, ready.get(item, 0.0) + self.sending(item, source, device))
                    uploads += speeds.copying(item)
            return time + uploads

        def finish(stretch: _Stretch, device: str) -> float:
            speeds = self.speeds[device]
            fetching = sum(map(speeds.copying, self.fetched.get(stretch.group, ())))
            return start(stretch, device) + promised[speeds.processor] + self.compute[stretch.group][device] + fetching

        def assign(group: int, device: str) -> None:
            assignment[group] = device
            promised[self.speeds[device].processor] += self.compute[group][device]

        for stretch in self.stretches:
            if stretch.group not in assignment:
                assign(stretch.group, min(self.feasible[stretch.group], key=functools.partial(finish, stretch)))
            device = assignment[stretch.group]
            processor = self.speeds[device].processor
            clocks[processor] = start(stretch, device) + stretch.seconds[device]
            promised[processor] -= stretch.seconds[device]
            ready.update(dict.fromkeys(stretch.makes, clocks[processor]))
            for item in stretch.needs:
                copies.add((item, device))
                if (group := self.sources.get(item)) is not None and group not in assignment:
                    assign(group, self.nearest(group, device))
        for group, devices in self.feasible.items():
            assignment.setdefault(group, devices[0])
        for group, values in self.fetched.items():
            speeds = self.speeds[assignment[group]]
            clocks[speeds.processor] += sum(map(speeds.copying, values))
        return max(clocks.values(), default=0.0)

    def edges(self) -> Iterator[tuple[Item, int | None, int]]:
        """Each value that a group takes, with the group that has it (None for a feed) and the one that takes it."""
        needs = ((item, stretch.group) for stretch in self.stretches for item in stretch.needs)
        return iter(dict.fromkeys((item, self.sources.get(item), group) for item, group in needs))

    def moves(self, assignment: Assignment) -> list[Assignment]:
        """For each island of connected groups on one device, that island on a neighbour's device. Lightest first."""
        if len({*assignment.values(), *(devices[0] for devices in self.feasible.values())}) == 1:
            return []  # so a step that stays on its default device never waits for the import
        import networkx as nx

        links = [(a, b) for _, a, b in self.edges() if a is not None]
        kinds = {group: (device, self.feasible[group]) for group, device in assignment.items()}
        alike = nx.empty_graph(assignment)
        alike.add_edges_from((a, b) for a, b in links if kinds[a] == kinds[b])
        islands = {min(groups): sorted(groups) for groups in nx.connected_components(alike)}
        island_of = {group: island for island, groups in islands.items() for group in groups}
        options = {(island, self.feasible[island][0]): None for island in islands}
        options |= {(island_of[a], assignment[b]): None for link in links for a, b in (link, link[::-1])}
        found = [(n, device) for n, device in options if device != assignment[n] and device in self.feasible[n]]
        found.sort(key=lambda move: sum(self.compute[group][move[1]] for group in islands[move[0]]))
        return [dict.fromkeys(islands[n], device) for n, device in found[:MAX_MOVES]]

    def decisions(self, assignment: Assignment) -> list[Decision]:
        transfers = {group: dict.fromkeys(devices, 0.0) for group, devices in self.feasible.items()}

        def charge(group: int, item: Item, other: str | None) -> None:
            for device in transfers[group]:
                if device != other:
                    transfers[group][device] += self.sending(item, other, device) + self.speeds[device].copying(item)

        for item, source, user in self.edges():
            charge(user, item, None if source is None else assignment[source])
        sent: dict[tuple[Item, str | None], None] = {(item, assignment[user]): None for item, _, user in self.edges()}
        for item, device in sent | {(value, None): None for value in self.graph.fetched}:
            if item in self.sources:
                charge(self.sources[item], item, device)
        members: dict[int, list[Instr]] = defaultdict(list)
        for stretch in self.stretches:
            members[stretch.group] += stretch.instrs
        return [
            Decision(
                tuple(instrs), assignment[n], {d: Cost(self.compute[n][d], transfers[n][d]) for d in self.feasible[n]}
            )
            for n, instrs in members.items()
        ]


def _proposals(graph: _Graph, model: _Model) -> Iterator[Assignment]:
    """Greedy choices for whole chains see that a transfer pays off later. Those for groups can split a chain."""
    yield from map(model.preferring, graph.speeds)
    chains, by_chain = graph.grouped(graph.is_chain), Assignment()
    _Model(graph, chains).simulate(by_chain)
    yield {group: by_chain[chains[group]] for group in model.feasible}
    yield {}


def place(module: Module, colocations: Sequence[Colocation], speeds: Mapping[str, Speeds], fetches: int) -> Placement:
    """The first `fetches` results of the module are wanted on the host."""
    graph = _Graph(module, colocations, speeds, fetches)
    model = _Model(graph, graph.grouped(graph.would_fuse))
    best = default = model.preferring(None)
    seconds = default_seconds = model.simulate(default)
    goal = default_seconds - max(MIN_GAIN * default_seconds, MIN_SAVED_SECONDS)
    if goal > 0:
        for proposal in _proposals(graph, model):
            if (time := model.simulate(proposal)) < seconds:
                best, seconds = proposal, time
        for move in model.moves(best):
            # A device fewer to wait for is worth what the model cannot resolve.
            if (time := model.simulate(moved := best | move)) < seconds + HANDOFF_SECONDS:
                best, seconds = moved, time
    if seconds > goal:
        best, seconds = default, default_seconds
    return Placement([best[group] for group in model.groups], seconds, default_seconds, model.decisions(best))


def _names(instrs: Iterable[Instr]) -> str:
    return ", ".join(dict.fromkeys(instr.origin.name if instr.origin else instr.op for instr in instrs))


def format_placement(placement: Placement) -> str:
    """Each group with its device, and its cost on every device that it could have had."""

    def ms(seconds: float) -> str:
        return f"{seconds * 1e3:.3f} ms"

    lines = [f"predicted {ms(placement.seconds)}, against {ms(placement.default_seconds)} on the default devices"]
    for decision in placement.decisions:
        lines.append(f"{decision.device}: {_names(decision.instrs)}")
        for device, cost in decision.costs.items():
            mark = "*" if device == decision.device else " "
            lines.append(f"  {mark} {device}  compute {ms(cost.compute)}, transfer {ms(cost.transfer)}")
    return "\n".join(lines) + "\n"
