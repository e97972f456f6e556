"""Makes an open step load and store its variables, so that it sees what other runs write and undoes none of it.

Lowering threads each variable through a step as an SSA value. That is right only until the next *point*: a host call,
or the end of a loop's iteration, where other runs go on and where Ctrl-C or a timeout may end this one. So each write
is stored before the next point, and a use after a point loads the variable again:

    %1 = assign (add %v, 1)                %a = load %v;  %1 = assign (add %a, 1);  store %v, %1
    host dequeue                    ->     host dequeue
    %2 = assign (add %1, 1)                %b = load %v;  %2 = assign (add %b, 1);  store %v, %2

A `load` and a `store` cost nothing where the variable can be updated in place. Host calls do their job for a variable
that has no buffer of a fixed shape, and for one that a repeated run must see as it was (see rank_guesses.py).
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.blocking import orders_runs
from fuseflow.frontend.lowering.lowering import origin_of, variable_behind
from fuseflow.frontend.lowering.rank_guesses import current_journal, guessing_ops
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Instr, Module, Region, Value
from fuseflow.ir.executable import Uninterrupted
from fuseflow.ir.program import STRING
from fuseflow.passes.dead_code import without_dead_code


@dataclass
class _Scope:
    """Where the walk of one region has got to."""

    current: dict[Operation, Value]  # the value that stands for each variable in the lowered step
    loaded: dict[Value, Value]  # for such a value, its latest load
    fresh: set[Operation]  # the variables that have been loaded or written since the last point
    changing: Collection[Operation]  # those that a pause or a plain host call makes stale. Others can stay hoisted
    unstored: dict[Operation, Instr] = field(default_factory=dict)
    # The loads of a stretch go to its start, and its stores to its end, so that they keep no kernels apart.
    stretches: list[tuple[list[Instr], list[Instr]]] = field(default_factory=lambda: [([], [])])


def _may_wait(instr: Instr) -> bool:
    """Whether the program can use it to order its runs, or the run may be repeated after it."""
    return bool(instr.origin and orders_runs(instr.origin.operation)) or bool(guessing_ops(instr))


class _Opener:
    def __init__(self, step: LoweredStep, first: Mapping[Operation, Value], written: Collection[Operation]) -> None:
        self.first, self.written = first, written
        self.cells = {owner: Value(STRING, ()) for owner in (*first, *written)}  # until `_with_access` replaces them
        self.owners = {x: owner for x, owners in step.holders.items() for owner in owners if owner in self.cells}
        self.shapes = {owner: {first[owner].shape} if owner in first else set() for owner in self.cells}

    def _load(self, owner: Operation, scope: _Scope) -> None:
        if owner in scope.current and owner not in scope.fresh:
            value = scope.current[owner]
            scope.loaded[value] = value.like()
            scope.stretches[-1][0].append(Instr("load", (self.cells[owner],), (scope.loaded[value],)))
            self.shapes[owner].add(value.shape)
            scope.fresh.add(owner)

    def _use(self, value: object, scope: _Scope) -> None:
        if isinstance(value, Value) and (owner := self.owners.get(value)) and scope.current.get(owner) is value:
            self._load(owner, scope)

    def _store(self, scope: _Scope) -> None:
        scope.stretches[-1][1].extend(scope.unstored.values())
        scope.unstored.clear()

    def _held(self, values: Sequence[Value]) -> dict[Operation, Value]:
        return {self.owners[value]: value for value in values if value in self.owners}

    def _inner(self, control: Instr, region: Region, outer: _Scope) -> Region:
        carried = self._held(region.params)
        scope = _Scope(outer.current | carried, dict(outer.loaded), outer.fresh - carried.keys(), outer.changing)
        if control.op == "loop":
            scope.changing = carried
            scope.fresh = set() if _may_wait(control) else scope.fresh
        return self.region(region, scope, ())

    def _add(self, instr: Instr, scope: _Scope) -> None:
        written = {owner: x for owner, x in self._held(instr.results).items() if x is not self.first.get(owner)}
        for use in instr.uses:
            self._use(use, scope)
        for owner in written:
            self._load(owner, scope)  # for the reads that do not wait for this write
        if instr.has_effect or instr.regions:
            self._store(scope)
        if instr.op == "loop":  # one within an op, as in `scatter_div`, may carry a variable too
            body = instr.regions[0]
            for param, after, result in zip(body.params, body.results, instr.results):
                if result in self.owners and param not in self.owners:
                    self.owners[param] = self.owners[after] = self.owners[result]
        operands = tuple(scope.loaded.get(x, x) for x in instr.operands)
        regions = tuple(self._inner(instr, region, scope) for region in instr.regions)
        is_same = not regions and operands == instr.operands
        scope.stretches[-1][1].append(instr if is_same else replace(instr, operands=operands, regions=regions))
        scope.current |= written
        if instr.op == "host" or instr.regions:
            stale = scope.fresh if _may_wait(instr) else scope.changing
            scope.fresh = scope.fresh.difference(stale, written)
            scope.stretches.append(([], []))
            return
        for owner, value in written.items():
            scope.unstored[owner] = Instr("store", (self.cells[owner], value), (), origin=instr.origin)
            self.shapes[owner].add(value.shape)
            scope.loaded[value] = value
            scope.fresh.add(owner)

    def region(self, region: Region, scope: _Scope, latest: Collection[int]) -> Region:
        for instr in region.instrs:
            self._add(instr, scope)
        for position, result in enumerate(region.results):
            if position in latest or result not in scope.loaded:
                self._use(result, scope)
        self._store(scope)
        instrs = tuple(instr for stretch in scope.stretches for part in stretch for instr in part)
        return Region(region.params, instrs, tuple(scope.loaded.get(x, x) for x in region.results))


def _loader(owner: Operation, resources: Resources, is_replayed: bool) -> Uninterrupted:
    def load() -> list[np.ndarray]:
        if is_replayed and (journal := current_journal()):
            return [journal.variables[owner].load(lambda: resources.read(owner))]
        return [resources.read(owner)]

    return Uninterrupted(load)


def _storer(owner: Operation, resources: Resources, is_replayed: bool) -> Uninterrupted:
    def store(array: np.ndarray) -> list[np.ndarray]:
        journal = current_journal() if is_replayed else None
        if journal is None or journal.variables[owner].stores_anew(array):
            resources.assign([(owner, array)])
        return []

    return Uninterrupted(store)


def _with_access(
    region: Region, params: Mapping[Value, Value], hosted: Mapping[Value, Operation], step: LoweredStep
) -> Region:
    """Points each load and store at its variable's parameter, or else makes it a host call."""
    instrs = []
    for instr in region.instrs:
        if instr.op in ("load", "store"):
            cell, *stored = instr.operands
            if owner := hosted.get(cell):
                make = _loader if instr.op == "load" else _storer
                function = make(owner, step.inputs.resources, owner in step.replayed)
                instr = Instr("host", tuple(stored), instr.results, {"function": function}, origin=origin_of(owner))
            else:
                instr = replace(instr, operands=(params[cell], *stored))
        elif instr.regions:
            instr = replace(instr, regions=tuple(_with_access(inner, params, hosted, step) for inner in instr.regions))
        instrs.append(instr)
    return replace(region, instrs=tuple(instrs))


def opened(
    module: Module,
    first: Mapping[Operation, Value],
    written: Sequence[Operation],
    step: LoweredStep,
    latest: Collection[int] = (),
) -> Module:
    """`module`, which is all of `step` or a part of it, without its last results, the values of `written`.

    `first` has the values that its variables start with. The results at the positions `latest` are variables that are
    read as the module ends.
    """
    opener, body = _Opener(step, first, written), module.body
    body = replace(body, results=body.results[: len(body.results) - len(written)])
    body = opener.region(body, _Scope(dict(first), {}, set(), written), latest)
    body, params = without_dead_code(body), set(body.params)  # loops now carry their variables for nothing

    def has_buffer(owner: Operation) -> bool:
        if owner not in first or first[owner] not in params or first[owner].dtype == STRING or owner in step.replayed:
            return False
        return len(opener.shapes[owner]) == 1 and (
            owner in step.inputs.hidden or owner.outputs[0].shape.is_fully_defined()
        )

    direct = {cell: first[owner] for owner, cell in opener.cells.items() if has_buffer(owner)}
    hosted = {cell: owner for owner, cell in opener.cells.items() if cell not in direct}
    return Module(_with_access(body, direct, hosted, step), module.symbols)


def opened_step(step: LoweredStep) -> Module:
    """For one that runs whole. A variable that is fetched gives its value after the step."""
    first = {source: value for source, value in step.inputs.params.items() if isinstance(source, Operation)}
    latest = {i for i, tensor in enumerate(step.fetched) if variable_behind(tensor)}
    return opened(step.module, first, step.written, step, latest)
