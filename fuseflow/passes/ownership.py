"""Turns fused regions into a schedule, and decides on donation: which results take over the buffer of an operand.

A region owns the buffers of what it computes, of a loop's carried values, and of what a branch is the last to use. An
update, a loop or a region's result takes over an owned buffer at its last use, and is otherwise given a copy.
A variable's buffer is never owned, but lent: each value on its line is the donor of the next, through loops and
branches too. What a `load` gives is an alias of that buffer, unless it is still needed when the variable may change.
"""

from __future__ import annotations

import bisect
import itertools
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from fuseflow.ir import Instr, Kind, Module, Origin, Region, Value
from fuseflow.ir.program import STRING
from fuseflow.ir.target import Target
from fuseflow.passes.bound_stages import BoundStage, bound_copy, bound_stage_of, updated_operands


@dataclass(frozen=True, eq=False)
class Body:
    items: list[ScheduleItem]
    results: list[Value]


@dataclass(frozen=True, eq=False)
class Control:
    """A cond or a loop. `taken` are the values whose buffers it takes over: for a loop, one for each carried value."""

    instr: Instr
    bodies: list[Body]
    taken: list[Value]
    lent: Mapping[int, Value]  # by the position of a result, the variable's value in whose buffer it stays


ScheduleItem: TypeAlias = BoundStage | Control | Instr


def _made_in(region: Region) -> set[Value]:
    return {result for instr in region.instrs for result in instr.results}


class Ownership:
    def __init__(self, module: Module, target: Target) -> None:
        self.target, self.variables = target, module.variables
        self.sources: dict[Value, Value] = {}
        self.bases: dict[Value, Value] = {}  # for a value that is another with some parts updated, that other
        self._survey(module.body)
        self.body = _Sequencer(self, module.body, (), self._donors(module)).run(donates=False)

    def source_of(self, value: Value) -> Value:
        """The value whose buffer `value` shares, if it is only a reshape."""
        return self.sources.get(value, value)

    def inputs_of(self, item: ScheduleItem) -> list[Value]:
        """The values whose buffers an item needs."""
        if isinstance(item, BoundStage):
            return [*item.reads, *item.overwrites.values()]
        if isinstance(item, Instr) and item.kind is not Kind.CONTROL:
            return [*map(self.sources.get, item.operands, item.operands)]
        uses = item.uses if isinstance(item, Instr) else [*item.taken, *self.captures_of(item.instr)]
        if isinstance(item, Control) and item.instr.op == "cond":
            uses = [*uses, *item.instr.operands]
        return [self.source_of(use) for use in uses if isinstance(use, Value)]

    def captures_of(self, instr: Instr) -> list[Value]:
        return [self.source_of(use) for region in instr.regions for use in region.captures if isinstance(use, Value)]

    def _survey(self, region: Region) -> None:
        for instr in region.instrs:
            if instr.op == "reshape":
                self.sources[instr.result] = self.source_of(instr.operands[0])
            elif instr.kind is Kind.CONTROL:
                for inner in instr.regions:
                    self._survey(inner)
                self.bases |= self._bases_of(instr)
            elif instr.op == "fused":
                for new, old in updated_operands(instr).items():
                    self.bases[new] = self.source_of(old)

    def line(self, value: Value, within: Container[Value]) -> tuple[dict[Value, Value], Value]:
        """The updates that lead to a value, each with its base, and the value that they start from."""
        value, line = self.source_of(value), {}
        while value in self.bases and value in within:
            line[value] = self.bases[value]
            value = line[value]
        return line, value

    def _bases_of(self, control: Instr) -> dict[Value, Value]:
        regions = control.regions[:1] if control.op == "loop" else control.regions
        made, bases = [_made_in(region) for region in regions], {}
        for i, result in enumerate(control.results):
            starts = {self.line(region.results[i], own)[1] for region, own in zip(regions, made)}
            if control.op == "loop" and starts == {regions[0].params[i]}:
                bases[result] = self.source_of(control.operands[i])
            elif control.op == "cond" and len(starts) == 1 and starts.isdisjoint(made[0]):
                bases[result] = starts.pop()
        return {result: base for result, base in bases.items() if result.size == base.size}

    def _donors(self, module: Module) -> dict[Value, Value]:
        """For each value on the way to a variable's next one, the value before it, which it may be written over."""
        body = module.body
        donors: dict[Value, Value] = {}
        counts = itertools.accumulate(instr.has_effect for instr in body.instrs)
        computed = ((instr, count) for instr, count in zip(body.instrs, counts) if instr.op == "fused")
        effects_before = {value: count for instr, count in computed for value in instr.results}  # never of a constant
        for position, param_position in module.updates.items():
            last, param = self.source_of(body.results[position]), body.params[param_position]
            if body.results[position].shape != param.shape or param.dtype == STRING:
                continue
            line, value = self.line(last, self.bases)
            if value is param:
                donors |= line
            elif value in effects_before and effects_before[value] == effects_before.get(last):
                # With an effect between the two, a failure would leave the variable holding a value it was never given.
                donors |= line | {value: param}
        return donors


class _Accesses:
    """The loads and stores of one region, and the values that are in their variables' buffers."""

    def __init__(self, whole: Ownership, region: Region, last_use: Mapping[Value, int]) -> None:
        self.whole, self.instrs, self.last_use = whole, region.instrs, last_use
        self.shared: set[Value] = set()  # the results of the loads that need no copy
        self.donors: dict[Value, Value] = {}
        self._hosts = [i for i, instr in enumerate(region.instrs) if instr.calls_host]
        self._effects = [i for i, instr in enumerate(region.instrs) if instr.has_effect]
        self._stores: defaultdict[Value, list[int]] = defaultdict(list)
        for i, instr in enumerate(region.instrs):
            for inner in Region((), (instr,), ()).walk() if instr.has_effect else ():
                if inner.op == "store":
                    self._stores[inner.operands[0]].append(i)
        self._made_at = {x: i for i, instr in enumerate(region.instrs) if instr.op == "fused" for x in instr.results}
        # Before this, nothing may be written in place of a store: an effect might fail, or a load might see it.
        barrier, loaded_at = -1, dict[Value, int]()
        self._residents: defaultdict[Value, list[Value]] = defaultdict(list)
        for i, instr in enumerate(region.instrs):
            if instr.op == "load":
                loaded_at[variable := instr.operands[0]] = i
                if self._can_stay(instr.result, variable, i):
                    self.shared.add(instr.result)
                    self._residents[variable].append(instr.result)
            elif instr.op == "store":
                variable = instr.operands[0]
                self._lend(variable, instr.operands[1], i, max(barrier, loaded_at.get(variable, -1)))
                loaded_at[variable] = i
            elif instr.has_effect:
                barrier = i

    def _can_stay(self, value: Value, variable: Value, position: int) -> bool:
        """Whether a value that is in the variable's buffer at this position is dead when that may next change."""
        end = self.last_use.get(value, position)
        for changes in (self._hosts, self._stores[variable]):
            index = bisect.bisect_right(changes, position)
            following = changes[index] if index < len(changes) else end + 1
            if following < end or (following == end and self.instrs[end].regions):
                return False
        return True

    def _lend(self, variable: Value, stored: Value, position: int, barrier: int) -> None:
        """Lets the stored value be computed in the variable's buffer, if it can be."""
        residents, self._residents[variable] = self._residents[variable], []
        line, start = self.whole.line(stored, self._made_at)
        if start not in residents:
            line[start] = start = residents[-1] if residents else variable
        first = min(self._made_at.get(value, -1) for value in line) if line else -1
        if first <= barrier or not self.donors.keys().isdisjoint(line):
            return
        # Stages change places between two effects, and only those that touch one value keep their order.
        settled = self._effects[bisect.bisect_left(self._effects, first) - 1] if self._effects[0] < first else -1
        others_are_dead = all(self.last_use.get(x, -1) <= settled for x in residents if x is not start)
        stored = self.whole.source_of(stored)
        ends_here = all(self.last_use[x] <= position for x in line if x is not stored)
        if others_are_dead and ends_here and self._can_stay(stored, variable, position):
            self.donors |= line
            self._residents[variable].append(stored)


class _Sequencer:
    def __init__(self, whole: Ownership, region: Region, owned: Iterable[Value], donors: Mapping[Value, Value]) -> None:
        self.whole, self.region, self.owned, self.donors = whole, region, set(owned), donors
        self.params = set(region.params)
        self.items: list[ScheduleItem] = []
        self.blank: dict[Value, Instr] = {}  # `empty` values that no item has needed yet
        self.last_use = {value: i for i, instr in enumerate(region.instrs) for value in whole.inputs_of(instr)}
        self.last_use.update(dict.fromkeys(map(whole.source_of, region.results), len(region.instrs)))
        self.position = 0
        self.accesses = _Accesses(whole, region, self.last_use) if whole.variables else None
        self.aliases: dict[Value, Value] = {}  # for a value in the buffer of a variable that is loaded, that variable
        if self.accesses:
            self.donors = {**donors, **self.accesses.donors}
            self.last_use.update(dict.fromkeys(whole.variables, -1))
            self.aliases.update(zip(whole.variables, whole.variables))

    def run(self, donates: bool, aliases: Mapping[int, Value] | None = None) -> Body:
        for position, instr in enumerate(self.region.instrs):
            self.position = position
            if instr.op == "empty":
                self.blank[instr.result] = instr
                self.owned.add(instr.result)
            elif instr.kind in (Kind.FUSED, Kind.LIBRARY):
                self._add_stage(instr)
            elif instr.kind is Kind.CONTROL:
                self._add(control := self._control(instr))
                self.owned.update(result for i, result in enumerate(instr.results) if i not in control.lent)
            elif instr.op in ("load", "store"):
                self._add_access(instr)
            elif instr.op != "reshape":
                self._add(instr)
                self.owned.update(instr.results if instr.op == "host" else ())
        self.position = len(self.region.instrs)
        aliases, given = aliases or {}, enumerate(self.region.results)
        away = {i for i in aliases if self.whole.source_of(self.region.results[i]) in self.owned}
        spared = {self.whole.source_of(self.region.results[i]) for i in away}
        results = [self._taken(x, None, spared) if donates and i not in aliases else x for i, x in given]
        for i in sorted(away):  # an update could not be made in place, since the old value was still needed
            source, results[i] = self.whole.source_of(results[i]), results[i].like()
            self._add(replace(bound_copy(source, results[i], None), overwrites={results[i]: aliases[i]}))
        self._make_blanks(map(self.whole.source_of, results))
        return Body(self.items, results)

    def _make_blanks(self, values: Iterable[Value]) -> None:
        self.items += [self.blank.pop(value) for value in values if value in self.blank]

    def _add(self, item: ScheduleItem) -> None:
        if self.blank:
            self._make_blanks(self.whole.inputs_of(item))
        self.items.append(item)

    def _ends_here(self, value: Value) -> bool:
        return self.last_use.get(value, -1) <= self.position

    def _copied(self, value: Value, origin: Origin | None) -> Value:
        copy = value.like()
        is_empty = copy.size == 0
        self._add(Instr("empty", (), (copy,)) if is_empty else bound_copy(self.whole.source_of(value), copy, origin))
        return copy

    def _taken(self, value: Value, origin: Origin | None, unless: Iterable[Value] = ()) -> Value:
        """`value`, if its buffer can be taken over here, or else a copy."""
        source = self.whole.source_of(value)
        if source not in self.owned or not self._ends_here(source) or source in unless:
            return self._copied(value, origin)
        self.owned.remove(source)
        return value

    def _unread_donor(self, value: Value) -> Value | None:
        """The donor of a value that updates nothing, if it is indeed in the variable's buffer.

        One that could not be computed there has a buffer of its own, which something else may have taken since.
        """
        donor = self.donors.get(value)
        return donor if donor in self.aliases or donor in self.params else None

    def _add_stage(self, instr: Instr) -> None:
        bound, donors = bound_stage_of(instr, self.whole.source_of, self.whole.target), self.donors
        bases, taken = updated_operands(instr), set()
        for value in bound.writes:
            old = self.whole.source_of(bases[value]) if value in bases else self._unread_donor(value)
            may_take = old not in taken and (old in self.owned or old is donors.get(value))
            if old is not None and may_take and self._ends_here(old) and bound.may_overwrite(old, value):
                taken.add(old)
                if old in bound.reads or len(bases) > 1 or self.blank.pop(old, None) is None:
                    bound.overwrites[value] = old
                    self.aliases.update({value: self.aliases[old]} if old in self.aliases else {})
                self.owned.update([value] if old in self.owned else [])  # a variable's buffer is never owned
                continue
            if old is not None and value in bases:
                bound.overwrites[value] = self._copied(old, instr.origin)
            self.owned.add(value)
        self._add(bound)

    def _add_access(self, instr: Instr) -> None:
        """The instruction stays as an item that does nothing, on each side of a copy, since no stage moves past one."""
        assert self.accesses
        variable, *operands = instr.operands
        if instr.op == "load" and instr.result in self.accesses.shared:
            self.aliases[instr.result] = variable
            self._add(instr)
        elif instr.op == "load":
            self._add(replace(instr, results=(variable.like(),)))
            self.owned.add(instr.result)
            is_empty = variable.size == 0
            self._add(Instr("empty", (), instr.results) if is_empty else bound_copy(variable, instr.result, None))
            self._add(replace(instr, results=(variable.like(),)))
        else:
            self._add(instr)
            if self.aliases.get(source := self.whole.source_of(operands[0])) is not variable and variable.size != 0:
                copy = variable.like()
                self._add(replace(bound_copy(source, copy, instr.origin), overwrites={copy: variable}))
                self._add(instr)

    def _lent_to(self, instr: Instr, needed: Container[Value]) -> dict[int, Value]:
        """The results that stay in a variable's buffer, each with the value that is there now."""
        bases = {i: self.donors[result] for i, result in enumerate(instr.results) if result in self.donors}
        return {i: x for i, x in bases.items() if x not in self.owned and x not in needed and self._ends_here(x)}

    def _inner(self, region: Region, owned: Iterable[Value], aliases: Mapping[int, Value]) -> Body:
        """A region that leaves some results in the buffers that `aliases` names, and donates the others."""
        made = _made_in(region)
        donors = {new: old for i in aliases for new, old in self.whole.line(region.results[i], made)[0].items()}
        return _Sequencer(self.whole, region, owned, donors).run(True, aliases)

    def _control(self, instr: Instr) -> Control:
        whole, captures = self.whole, dict.fromkeys(self.whole.captures_of(instr))
        if instr.op == "cond":
            taken = [value for value in captures if value in self.owned and self._ends_here(value)]
            lent = self._lent_to(instr, ())
            return Control(instr, [self._inner(region, taken, lent) for region in instr.regions], taken, lent)
        (body, *tests), lent = instr.regions, self._lent_to(instr, captures)
        aliases = {i: body.params[i] for i in lent}
        bodies = [self._inner(body, set(body.params).difference(aliases.values()), aliases)]
        bodies += [_Sequencer(whole, test, (), {}).run(False) for test in tests]
        taken = [x if i in lent else self._taken(x, instr.origin, captures) for i, x in enumerate(instr.operands)]
        return Control(instr, bodies, taken, lent)
