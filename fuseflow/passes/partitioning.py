"""Cuts a step into one partition for each device. A partition is a list of segments, with sends and recvs between them.

A segment is a plain module, so a back end knows nothing of other devices. It takes its variables as they are when it
starts, which is why an update that waits for a gradient loses none that another client has made meanwhile.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from fuseflow.ir import Instr, Kind, Module, Region, Symbol, Value
from fuseflow.ir.dims import Expr, as_atom, symbols_of
from fuseflow.ir.program import INT64
from fuseflow.passes.dead_code import without_dead_code
from fuseflow.passes.segmenting import Node, cut_into_segments


@dataclass(frozen=True)
class Colocation:
    """Top-level instructions, and parameters that are variables, that must be on one of `devices` together."""

    instrs: tuple[Instr, ...]
    params: tuple[Value, ...]
    devices: tuple[str, ...]  # the default comes first


@dataclass(frozen=True, eq=False)
class Unit:
    """The instructions of one op. They run after the effects of the earlier units in `after`, and of theirs."""

    instrs: tuple[Instr, ...]
    device: str
    after: tuple[Unit, ...] = ()


@dataclass(frozen=True, eq=False)
class Variable:
    device: str
    param: Value | None  # its value from before the step, if that is used
    versions: tuple[Value, ...]  # the values that it is given, in order


@dataclass(frozen=True)
class Segment:
    """Values go from segment to segment in numbered slots. The first hold the feeds, and then the step's sizes."""

    number: int
    device: str
    module: Module  # from `inputs` and `read` to `outputs` and `written`
    inputs: tuple[int, ...]  # slots
    read: tuple[int, ...]  # variables
    outputs: tuple[int, ...]
    written: tuple[int, ...]
    guards: tuple[Value, ...]  # the types that the variables in `read` must have
    recvs: tuple[int, ...]  # the segments of other devices that it waits for
    sends: Mapping[str, tuple[int, ...]]  # the slots for each device that waits for it. A control edge has none
    is_open: bool = False  # whether the module stores what it has `written` itself, and so has no results for that


@dataclass(frozen=True)
class Partitioning:
    segments: tuple[Segment, ...]  # in an order that one device could run them in
    fetches: tuple[int, ...]  # slots


def free_values(module: Module) -> dict[Value, Instr]:
    """Constants and their views. They are not sent: each device that uses one makes its own."""
    free: dict[Value, Instr] = {}
    for instr in module.body.instrs:
        if instr.kind is Kind.SOURCE or (instr.kind is Kind.VIEW and instr.operands[0] in free):
            free[instr.result] = instr
    return free


def _symbols_in(value: Value) -> set[Symbol]:
    return {symbol for size in value.shape for symbol in symbols_of(size)}


def _needs(region: Region) -> list[Value | Symbol]:
    """What it captures, with the sizes of that."""
    defined = {symbol for instr in region.instrs for symbol in instr.defines}
    sizes = (symbol for use in region.captures if isinstance(use, Value) for symbol in _symbols_in(use) - defined)
    return list(dict.fromkeys([*region.captures, *sorted(sizes, key=lambda symbol: symbol.key)]))


@dataclass
class _Draft:
    nodes: list[Node]
    inputs: list[Value] = field(default_factory=list)
    read: dict[Value, int] = field(default_factory=dict)
    symbols: list[Symbol] = field(default_factory=list)
    outputs: dict[Value, None] = field(default_factory=dict)
    recvs: set[int] = field(default_factory=set)
    sends: defaultdict[str, dict[Value, None]] = field(default_factory=lambda: defaultdict(dict))

    @property
    def device(self) -> str:
        return self.nodes[0].device

    @property
    def instrs(self) -> tuple[Instr, ...]:
        return tuple(dict.fromkeys(instr for node in self.nodes for instr in node.instrs))


class _Partitioner:
    def __init__(self, module: Module, variables: Sequence[Variable]) -> None:
        self.module, self.variables, self.free = module, variables, free_values(module)
        self.positions = {instr: i for i, instr in enumerate(module.body.instrs)}
        self.numbers = {x: n for n, v in enumerate(variables) for x in (v.param, *v.versions) if x is not None}
        self.scalars = {symbol: Value(INT64, ()) for symbol in module.symbols}  # what carries a size between segments
        given = [*(x for x in module.body.params if x not in self.numbers), *self.scalars.values()]
        self.slots = {value: slot for slot, value in enumerate(given)}
        self.owners: dict[Value, Node] = {}

    def carrier(self, use: Value | Symbol) -> Value:
        return self.scalars[use] if isinstance(use, Symbol) else use

    # From units to nodes

    def _self_contained(self, unit: Unit) -> tuple[Instr, ...]:
        """Its instructions with the free values that they use, and then the sizes that they define, as scalars."""
        instrs = set(pending := list(unit.instrs))
        while pending:
            fresh = {self.free[use] for use in pending.pop().uses if isinstance(use, Value) and use in self.free}
            pending += fresh - instrs
            instrs |= fresh
        ordered = sorted(instrs, key=lambda instr: self.positions.get(instr, len(self.positions)))
        for instr in unit.instrs:
            for symbol in instr.defines[instr.op == "loop" :]:
                self.scalars[symbol] = Value(INT64, ())
                ordered.append(Instr("dims", (), (self.scalars[symbol],), {"values": (symbol.dim,)}))
        return tuple(ordered)

    def nodes_of(self, unit: Unit) -> list[Node]:
        """One, unless it writes variables of other devices, as a loop may. Each of those repeats the part it needs."""
        instrs, devices = self._self_contained(unit), {}
        for value in (value for instr in instrs for value in instr.results if value not in self.free):
            devices[value] = self.variables[self.numbers[value]].device if value in self.numbers else unit.device
        nodes = {device: Node(instrs, device) for device in (unit.device, *devices.values())}
        for value, device in devices.items():
            self.owners[value] = nodes[device]
            nodes[device].writes |= value in self.numbers
        for node in nodes.values():
            node.is_alone = len(nodes) > 1
        return list(nodes.values())

    def prune(self, nodes: list[Node], results: Iterable[Value]) -> dict[Node, list[Value]]:
        """Drops what nothing needs, and gives the values that each node uses."""
        wanted: defaultdict[Node | None, dict[Value, None]] = defaultdict(dict)
        for value in results:
            wanted[self.owners[value]][value] = None
        uses = {}
        for node in reversed(nodes):
            body = Region((), node.instrs, tuple(wanted[node]))
            # Other runs can see a write before a host call, even if this one overwrites it unread.
            body = body if node.writes and node.calls_host else without_dead_code(body)
            node.instrs, uses[node] = body.instrs, [*map(self.carrier, _needs(body))]
            for value in uses[node]:
                wanted[self.owners.get(value)][value] = None
        return uses

    def link(self, made: Mapping[Unit, list[Node]], uses: Mapping[Node, list[Value]], is_open: bool) -> None:
        """Gives each node those that it must follow. All are earlier, so the step cannot wait for itself."""
        effects: dict[Unit, dict[str, Node]] = {}  # on each device, the last effect that is not after the unit
        last_effect: dict[str, Node] = {}
        since_host: defaultdict[str, list[Node]] = defaultdict(list)
        users = {n: [self.owners[v.param]] if v.param is not None else [] for n, v in enumerate(self.variables)}
        for unit, nodes in made.items():
            before = sorted((node for other in unit.after for node in effects[other].values()), key=lambda n: n.index)
            effects[unit] = {node.device: node for node in before}
            before = list(effects[unit].values())
            for node in (node for node in nodes if node.instrs):
                node.follows.update(before, (self.owners[x] for x in uses[node] if x in self.owners))
                node.reads = is_open and any(x in self.numbers for x in uses[node])
                if node.has_effect:
                    node.follows.update([last_effect[node.device]] if node.device in last_effect else [])
                    effects[unit][node.device] = last_effect[node.device] = node
                if node.calls_host:  # it may block until something that came before it has been done
                    node.follows.update(since_host.pop(node.device, ()))
                since_host[node.device].append(node)
                # A write waits for the readers beside it, so that they need no copy of the old value.
                for number in self._written_by([node]):
                    node.follows.update(users[number])
                    users[number] = [node]
                for number in {self.numbers[x] for x in uses[node] if x in self.numbers}:
                    users[number] += [node] if self.variables[number].device == node.device else []

    def _written_by(self, nodes: Iterable[Node]) -> dict[int, Value]:
        """The last value that they give each variable."""
        results = ((node, x) for node in nodes if node.writes for instr in node.instrs for x in instr.results)
        return {self.numbers[x]: x for node, x in results if x in self.numbers and self.owners[x] is node}

    # From groups of nodes to segments

    def connect(self, drafts: list[_Draft], fetches: Sequence[Value]) -> None:
        """Finds what each segment takes from its variables, from earlier segments, and by a recv."""
        numbers = {node: number for number, draft in enumerate(drafts) for node in draft.nodes}
        for value in fetches:
            drafts[numbers[self.owners[value]]].outputs[value] = None
        current = {n: variable.param for n, variable in enumerate(self.variables)}
        held: list[dict[int, Value | None]] = []  # what the variables that each segment writes held before it
        for draft in drafts:
            for other in {numbers[before] for node in draft.nodes for before in node.follows}:
                if drafts[other].device != draft.device:
                    draft.recvs.add(other)
                    drafts[other].sends.setdefault(draft.device, {})
            written = self._written_by(draft.nodes)
            held.append({n: current[n] for n in written})
            current |= written
        # Backwards, so that a segment's outputs are known by its turn.
        for number, draft in reversed(list(enumerate(drafts))):
            current |= held[number]
            results = (*draft.outputs, *self._written_by(draft.nodes).values())
            for use in _needs(Region((), draft.instrs, results)):
                value = self.carrier(use)
                if isinstance(use, Symbol):
                    draft.symbols.append(use)
                if self._is_at_hand(value, draft.device, current):
                    draft.read[value] = self.numbers[value]
                    continue
                draft.inputs.append(value)
                if value in self.owners:
                    source = drafts[numbers[self.owners[value]]]
                    source.outputs[value] = None
                    if source.device != draft.device:
                        source.sends[draft.device][value] = None
                        draft.recvs.add(numbers[self.owners[value]])

    def _is_at_hand(self, value: Value, device: str, current: Mapping[int, Value | None]) -> bool:
        """Whether a variable of this device holds it, and the shape to expect there is known before the run."""
        number = self.numbers.get(value)
        is_held = number is not None and current[number] is value and self.variables[number].device == device
        return is_held and _symbols_in(value).issubset(self.module.symbols)

    def slots_of(self, values: Iterable[Value]) -> tuple[int, ...]:
        return tuple(self.slots.setdefault(value, len(self.slots)) for value in values)

    def segment(self, number: int, draft: _Draft) -> Segment:
        """A size that is not a parameter's own is bound from its scalar, and a shape that has one is written anew."""
        taken, written = [*draft.inputs, *draft.read], self._written_by(draft.nodes)
        fed = set(self.module.symbols)
        while (own := fed.intersection(as_atom(n) for x in taken if _symbols_in(x) <= fed for n in x.shape)) != fed:
            fed = own
        symbols = [symbol for symbol in self.module.symbols if symbol in fed]
        entry = [Instr("bind", (self.scalars[s],), (), defines=(s,)) for s in draft.symbols if s not in fed]
        params = []
        for value in taken:
            params.append(value)
            if not _symbols_in(value) <= fed:
                fresh = {axis: Symbol("m") for axis, size in enumerate(value.shape) if isinstance(size, Expr)}
                symbols += fresh.values()
                params[-1] = Value(value.dtype, (fresh[i].dim if i in fresh else n for i, n in enumerate(value.shape)))
                box = {"starts": (0,) * value.rank, "steps": (1,) * value.rank}
                entry.append(Instr("slice", (params[-1],), (value,), box))
        params_at = {variable: i for i, variable in enumerate(draft.read.values(), len(draft.inputs))}
        updates = {i: params_at[n] for i, n in enumerate(written, len(draft.outputs)) if n in params_at}
        body = Region(tuple(params), (*entry, *draft.instrs), (*draft.outputs, *written.values()))
        return Segment(
            number,
            draft.device,
            Module(body, tuple(symbols), updates),
            self.slots_of(draft.inputs),
            tuple(draft.read.values()),
            self.slots_of(draft.outputs),
            tuple(written),
            tuple(draft.read),
            tuple(sorted(draft.recvs)),
            {device: self.slots_of(values) for device, values in draft.sends.items()},
        )


def partition(
    module: Module,
    units: Sequence[Unit],
    variables: Sequence[Variable],
    fetches: Sequence[Value],
    default: str,
    is_open: bool,
) -> Partitioning:
    """`units` hold the module's instructions, in order. A fetch that no device computes is copied by `default`.

    If the step `is_open` to other runs, its reads of variables keep their order too, as its effects do.
    """
    state = _Partitioner(module, variables)
    given = [x for x in dict.fromkeys(fetches) if x in state.free or x in state.slots]
    copies = {x: Instr("assign", (x,), (x.like(),)) for x in given}
    units = [*units, *(Unit((copy,), default, tuple(units)) for copy in copies.values())]
    fetches = [copies[x].result if x in copies else x for x in fetches]
    state.owners = {v.param: Node((), v.device) for v in variables if v.param is not None}
    reads = list(state.owners.values())
    made = {unit: state.nodes_of(unit) for unit in units}
    nodes = [node for group in made.values() for node in group]
    for index, node in enumerate(reads + nodes):
        node.index = index
    state.link(made, state.prune(nodes, [*fetches, *(x for variable in variables for x in variable.versions)]), is_open)
    drafts = [*map(_Draft, cut_into_segments(reads + [node for node in nodes if node.instrs]))]
    state.connect(drafts, fetches)
    useful = ((number, draft) for number, draft in enumerate(drafts) if draft.instrs or draft.outputs or draft.sends)
    return Partitioning(tuple(state.segment(*pair) for pair in useful), state.slots_of(fetches))
