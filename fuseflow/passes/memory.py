"""Gives every value a buffer, and writes the Plan. A slot is used again as soon as its value is dead."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from fuseflow.ir import Dim, Instr, Module, Symbol, Value, dims
from fuseflow.ir import plan as p
from fuseflow.ir.alignment import ALIGNMENT
from fuseflow.ir.plan import Buffer, Space, bytes_of, held_as
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.passes.bound_stages import BoundStage
from fuseflow.passes.form_params import forms_as_params
from fuseflow.passes.ownership import Body, Control, Ownership
from fuseflow.passes.row_blocking import Chain, block_size, chain_stages


class _Slots:
    """The slots, by the power of two that their size is near, so that a small value never holds a large one."""

    def __init__(self) -> None:
        self.slots: list[Buffer] = []
        self.classes: list[int] = []
        self.free: dict[int, list[Buffer]] = defaultdict(list)

    def take(self, size: Dim) -> Buffer:
        size_class = max(estimate(size), ALIGNMENT).bit_length()
        for near in (size_class, size_class + 1):
            if self.free[near]:
                return self.free[near].pop()
        self.classes.append(size_class)
        self.slots.append(Buffer(Space.SLOT, len(self.slots)))
        return self.slots[-1]

    def release(self, slot: Buffer) -> None:
        self.free[self.classes[slot.number]].append(slot)

    def mark(self) -> tuple[list[int], int]:
        """Which slots are free now, and how many there are."""
        return [slot.number for slots in self.free.values() for slot in slots], len(self.classes)

    def restore(self, mark: tuple[list[int], int], also_free: Iterable[Buffer] = ()) -> None:
        """Leaves only those slots held that were at the mark."""
        free, count = mark
        self.free.clear()
        others = (buffer.number for buffer in also_free if buffer.space is Space.SLOT)
        for number in sorted({*free, *range(count, len(self.classes)), *others}):
            self.free[self.classes[number]].append(self.slots[number])


def _swaps(sources: Sequence[Buffer], targets: Sequence[Buffer]) -> list[p.Command]:
    """Commands after which each target holds what its source held."""
    current, commands = list(sources), list[p.Command]()
    holders: dict[Buffer, list[int]] = defaultdict(list)  # the positions in `current` that have each buffer
    for i, source in enumerate(sources):
        holders[source].append(i)
    for i, target in enumerate(targets):
        if (source := current[i]) != target:
            commands.append(p.Swap(source, target))
            for position in holders.pop(target, ()):
                current[position] = source
                holders[source].append(position)
    return commands


def _sizes_from(symbols: Sequence[Symbol], declared: Sequence[Value], actual: Sequence[Value]) -> list[p.Command]:
    pairs = (pair for a, b in zip(declared, actual) for pair in zip(a.shape, b.shape))
    found = {dims.as_atom(dim): size for dim, size in pairs}
    return [p.SetSizes(tuple((symbol, found[symbol]) for symbol in symbols))] if symbols else []


class _Planner:
    def __init__(self, module: Module, target: Target) -> None:
        self.module, self.target = module, target
        self.ownership = Ownership(module, target)
        self.source_of = self.ownership.source_of
        self.buffers = {param: Buffer(Space.ARGUMENT, i) for i, param in enumerate(module.body.params)}
        self.slots = _Slots()
        self.constants: dict[int, tuple[int, np.ndarray]] = {}
        self.described: dict[Value, Instr] = {}
        self.outputs: list[Value] = []
        self.order: list[int] = []
        self.positions: dict[Value, list[int]] = defaultdict(list)
        for position, result in enumerate(module.body.results):
            self.positions[self.source_of(result)].append(position)

    def plan(self) -> p.Plan:
        body = self.ownership.body
        self._choose_outputs(body)
        commands = tuple(self._body(body, ()))
        constants = tuple(array for _, array in self.constants.values())
        results = tuple(map(self._placed, body.results))
        sizes = self.module.symbols, self.module.body.params, tuple(self.outputs)
        variables = tuple(sorted(self.buffers[param].number for param in self.ownership.variables))
        return p.Plan(*sizes, constants, len(self.slots.classes), commands, results, tuple(self.order), variables)

    def _choose_outputs(self, body: Body) -> None:
        """Results are computed straight into the caller's arrays, if their sizes are known before the run."""
        writers = {value: item for item in body.items if isinstance(item, BoundStage) for value in item.writes}
        for result in body.results:
            value = self.source_of(result)
            while value in writers and value in writers[value].overwrites:
                value = writers[value].overwrites[value]
            is_known = all(dims.symbols_of(size) <= set(self.module.symbols) for size in result.shape)
            if value in writers and value not in self.buffers and is_known:
                self.buffers[value] = Buffer(Space.OUTPUT, len(self.outputs))
                self.outputs.append(result)

    def _buffer(self, value: Value) -> Buffer:
        return self.buffers[self.source_of(value)]

    def _placed(self, value: Value) -> p.Placed:
        return p.Placed(self._buffer(value), value)

    def _reserved(self, size: Dim, commands: list[p.Command]) -> Buffer:
        slot = self.slots.take(size)
        commands.append(p.Reserve(slot, size))
        return slot

    def _body(self, body: Body, owned: Iterable[Value]) -> list[p.Command]:
        items = list(chain_stages(body.items, self.target))
        inputs_of, buffers = self.ownership.inputs_of, self.buffers
        inputs = [
            [value for bound in item.members for value in inputs_of(bound)]
            if isinstance(item, Chain)
            else inputs_of(item)
            for item in items
        ]
        last_use = {value: i for i, values in enumerate(inputs) for value in values}
        last_use.update(dict.fromkeys(map(self.source_of, body.results), len(items)))
        if self.target.is_gpu:  # a GPU runs ahead of a check, and must not write over what its message needs
            checks = (item for item in items if isinstance(item, Instr) and item.op == "check")
            last_use.update((self.source_of(value), len(items)) for check in checks for value in check.operands)
        live = {x for x in owned if self._buffer(x).space is Space.SLOT}  # those whose slots this body must release
        dead: list[Buffer] = []
        commands: list[p.Command] = []
        for i, item in enumerate(items):
            if isinstance(item, Chain):
                made = [value for bound in item.members for value in bound.writes]
                dead += self._chain(item, {value for value in made if last_use.get(value, i) > i}, commands)
                taken = [old for bound in item.members for old in bound.overwrites.values()]
            elif isinstance(item, Control):
                commands += self._cond(item) if item.instr.op == "cond" else self._loop(item)
                made, taken = list(item.instr.results), list(map(self.source_of, item.taken))
            else:
                self._instr(item, commands)
                made, taken = list(item.results), []
            for value in made:
                if value in buffers and buffers[value].space is Space.SLOT:
                    live.add(value)
                if value in self.positions:
                    self.order += self.positions[value]
            live.difference_update(taken)
            for value in inputs[i] + made:
                if value in live and last_use.get(value, i) <= i:
                    live.remove(value)
                    dead.append(buffers[value])
            if dead and not self._runs_beside(item, items[i + 1] if i + 1 < len(items) else None, commands):
                for slot in dead:
                    self.slots.release(slot)
                dead.clear()
        return commands

    def _runs_beside(self, item: object, following: object, commands: list[p.Command]) -> bool:
        """Whether the next item can run at the same time, provided that they share no slot."""
        if not isinstance(item, Chain) or not isinstance(following, Chain) or following.level != item.level:
            return False
        kernel = commands[-1]
        assert isinstance(kernel, p.Kernel)
        return self.target.is_gpu or (self.target.threads > 1 and kernel.is_whole)

    def _instr(self, instr: Instr, commands: list[p.Command]) -> None:
        match instr.op:
            case "constant":
                array = instr.attrs["value"]
                number, _ = self.constants.setdefault(id(array), (len(self.constants), array))
                self.buffers[instr.result] = Buffer(Space.CONSTANT, number)
            case "dims":
                self.described[instr.result] = instr
            case "empty":
                self.buffers[instr.result] = self._reserved(bytes_of(instr.result), commands)
            case "bind":
                commands.append(p.Bind(instr.defines[0], self._buffer(instr.operands[0])))
            case "load":
                self.buffers[instr.result] = self.buffers[instr.operands[0]]
            case "check":
                kept = tuple((position, self._placed(value)) for position, value in instr.kept.items())
                details = tuple(self.described.get(x) or self._placed(x) for x in instr.arguments[1:])
                commands.append(p.Check(instr, self._buffer(instr.operands[0]), details, len(self.order), kept))
            case "host":
                self.buffers.update((result, self.slots.take(bytes_of(result))) for result in instr.results)
                operands, results = tuple(map(self._placed, instr.arguments)), tuple(map(self._buffer, instr.results))
                commands.append(p.Host(instr, operands, results))

    def _chain(self, chain: Chain, kept: set[Value], commands: list[p.Command]) -> list[Buffer]:
        """Adds the kernel. It gives the slot of its scratch, if it has any."""
        first: dict[Value, Value] = {}  # for each written value, the first in its buffer
        for bound in chain.members:
            for value in bound.writes:
                old = bound.overwrites.get(value, value)
                first[value] = first.get(old, old)
        whole = {first[value] for value in kept} | {value for value in first.values() if value in self.buffers}
        for value, origin in first.items():
            if origin in whole or len(chain.members) == 1 or self.target.is_gpu:
                if origin not in self.buffers:
                    self.buffers[origin] = self._reserved(bytes_of(origin), commands)
                self.buffers[value] = self.buffers[origin]
        places, widths = _scratch_places(chain, {v: origin for v, origin in first.items() if v not in self.buffers})
        streamed = {value for bound in chain.members for value in bound.writes if value in self.buffers}
        shares = [bytes_of(value) // chain.rows for value in streamed if value.size % chain.rows == 0]
        row_bytes = dims.total(widths + shares)
        block = block_size(chain, row_bytes, self.target)
        starts: list[Dim] = [0]
        for width in widths:
            starts.append(starts[-1] + dims.coarse("//", width * block + ALIGNMENT - 1, ALIGNMENT) * ALIGNMENT)
        is_whole = dims.proves_le(chain.rows, block)
        scratch = self._reserved(starts[-1] * (1 if is_whole else self.target.threads), commands) if widths else None
        calls = []
        for bound in chain.members:
            template, pointers = bound.template, []
            bases = template.bases
            for number, value in enumerate(bound.buffers):
                offset = bases[number] * held_as(value.dtype).itemsize
                if scratch and value in places:
                    pointers.append(p.Pointer(scratch, offset + starts[places[value]], widths[places[value]]))
                else:
                    pointers.append(p.Pointer(self.buffers[value], offset))
            span = chain.spans.get(bound, 1)
            scale = 1 if len(chain.members) == 1 else template.rows // (chain.rows // span)
            stage = template.whole if is_whole else template.rebased
            calls.append(p.StageCall(stage, tuple(pointers), scale, bound.origin, bound.apart, span))
        commands.append(p.Kernel(tuple(calls), chain.rows, block, starts[-1]))
        return [scratch] if scratch else []

    def _cond(self, item: Control) -> list[p.Command]:
        instr, branches = item.instr, []
        slots = [
            self._buffer(item.lent[i]) if i in item.lent else self.slots.take(bytes_of(result))
            for i, result in enumerate(instr.results)
        ]
        mark = self.slots.mark()
        for body in item.bodies:
            self.slots.restore(mark)
            commands = self._body(body, item.taken) + _swaps([self._buffer(x) for x in body.results], slots)
            branches.append(tuple(commands + _sizes_from(instr.defines, instr.results, body.results)))
        self.slots.restore(mark, map(self._buffer, item.taken))
        self.buffers.update(zip(instr.results, slots))
        return [p.Branch(self._buffer(instr.operands[0]), *branches)]

    def _loop(self, item: Control) -> list[p.Command]:
        instr, (body, *tests) = item.instr, item.bodies
        slots, (counter, *varying) = [self._buffer(value) for value in item.taken], instr.defines
        for values in (instr.results, *(region.params for region in instr.regions)):
            self.buffers.update(zip(values, slots))
        mark = self.slots.mark()
        test = tuple(self._body(tests[0], ())) if tests else ()
        condition = self._buffer(tests[0].results[0]) if tests else None
        self.slots.restore(mark)
        commands = self._body(body, instr.regions[0].params) + _swaps([self._buffer(x) for x in body.results], slots)
        commands += _sizes_from(varying, instr.results, body.results)
        self.slots.restore(mark)
        loop = p.Loop(counter, instr.attrs["count"], test, condition, tuple(commands))
        return [*_sizes_from(varying, instr.results, item.taken), loop]


def _scratch_places(chain: Chain, first: dict[Value, Value]) -> tuple[dict[Value, int], list[Dim]]:
    """A place for each value that lives only within a block, and the bytes for each row of each place."""
    if not first:
        return {}, []
    last_use = {first[value]: bound for bound in chain.members for value in bound.buffers if value in first}
    places: dict[Value, int] = {}
    widths: list[Dim] = []
    free: dict[Dim, list[int]] = defaultdict(list)
    for bound in chain.members:
        used = dict.fromkeys(first[value] for value in bound.buffers if value in first)
        for value in used:
            if value not in places:
                width = bytes_of(value) // chain.rows
                places[value] = free[width].pop() if free[width] else len(widths)
                if places[value] == len(widths):
                    widths.append(width)
        for value in used:
            if last_use[value] is bound:
                free[widths[places[value]]].append(places[value])
    return {value: places[origin] for value, origin in first.items()}, widths


def plan_memory(module: Module, target: Target) -> p.Plan:
    module, forms = forms_as_params(module)
    return replace(_Planner(module, target).plan(), forms=forms)
