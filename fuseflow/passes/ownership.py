"""Turns fused regions into steps, and decides which of them take over the buffer of an operand.

A region owns the buffers of what it computes, of a loop's carried values, and of what a branch is the last to use. An
update, a loop or a region's result takes over an owned buffer at its last use, and is otherwise given a copy.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from fuseflow.ir import Instr, Kind, Module, Origin, Region, Value
from fuseflow.ir.program import STRING
from fuseflow.ir.target import Target
from fuseflow.passes.tasks import Task, copy_task, task_of, updated_operands


@dataclass(frozen=True, eq=False)
class Body:
    steps: list[Step]
    results: list[Value]


@dataclass(frozen=True, eq=False)
class Control:
    """A cond or a loop. `taken` are the values whose buffers it takes over: for a loop, one for each carried value."""

    instr: Instr
    bodies: list[Body]
    taken: list[Value]


Step: TypeAlias = Task | Control | Instr


class Ownership:
    def __init__(self, module: Module, target: Target) -> None:
        self.target = target
        self.sources: dict[Value, Value] = {}
        self._find_sources(module.body)
        self.heirs = self._heirs(module)
        self.body = _Sequencer(self, module.body, ()).run(hands_over=False)

    def source_of(self, value: Value) -> Value:
        """The value whose buffer `value` shares, if it is only a reshape."""
        return self.sources.get(value, value)

    def inputs_of(self, step: Step) -> list[Value]:
        """The values whose buffers a step needs."""
        if isinstance(step, Task):
            return [*step.reads, *step.overwrites.values()]
        uses = step.uses if isinstance(step, Instr) else [*step.taken, *self.captures_of(step.instr)]
        if isinstance(step, Control) and step.instr.op == "cond":
            uses = [*uses, *step.instr.operands]
        return [self.source_of(use) for use in uses if isinstance(use, Value)]

    def captures_of(self, instr: Instr) -> list[Value]:
        return [self.source_of(use) for region in instr.regions for use in region.captures if isinstance(use, Value)]

    def _find_sources(self, region: Region) -> None:
        for instr in region.instrs:
            if instr.op == "reshape":
                self.sources[instr.result] = self.source_of(instr.operands[0])
            elif instr.kind is Kind.CONTROL:
                for inner in instr.regions:
                    self._find_sources(inner)

    def _heirs(self, module: Module) -> dict[Value, Value]:
        """For each value on the way to a variable's next one, the value before it, which it may be written over."""
        body = module.body
        heirs: dict[Value, Value] = {}
        updates = {new: old for instr in body.instrs for new, old in updated_operands(instr).items()}
        counts = itertools.accumulate(instr.has_effect for instr in body.instrs)
        computed = ((instr, count) for instr, count in zip(body.instrs, counts) if instr.op == "fused")
        effects_before = {value: count for instr, count in computed for value in instr.results}  # never of a constant
        for position, param_position in module.updates.items():
            value = last = self.source_of(body.results[position])
            param, line = body.params[param_position], {}
            if body.results[position].shape != param.shape or param.dtype == STRING:
                continue
            while value in updates:
                line[value] = self.source_of(updates[value])
                value = line[value]
            if value is param:
                heirs |= line
            elif value in effects_before and effects_before[value] == effects_before[last]:
                # With an effect between the two, a failure would leave the variable holding a value it was never given.
                heirs |= line | {value: param}
        return heirs


class _Sequencer:
    def __init__(self, whole: Ownership, region: Region, owned: Iterable[Value]) -> None:
        self.whole, self.region, self.owned = whole, region, set(owned)
        self.steps: list[Step] = []
        self.blank: dict[Value, Instr] = {}  # `empty` values that no step has needed yet
        self.last_use = {value: i for i, instr in enumerate(region.instrs) for value in whole.inputs_of(instr)}
        self.last_use.update(dict.fromkeys(map(whole.source_of, region.results), len(region.instrs)))
        self.position = 0

    def run(self, hands_over: bool) -> Body:
        for position, instr in enumerate(self.region.instrs):
            self.position = position
            if instr.op == "empty":
                self.blank[instr.result] = instr
                self.owned.add(instr.result)
            elif instr.kind in (Kind.FUSED, Kind.LIBRARY):
                self._add_task(instr)
            elif instr.kind is Kind.CONTROL:
                self._add(self._control(instr))
                self.owned.update(instr.results)
            elif instr.op != "reshape":
                self._add(instr)
                self.owned.update(instr.results if instr.op == "host" else ())
        self.position = len(self.region.instrs)
        results = [self._taken(result, None) if hands_over else result for result in self.region.results]
        self._make_blanks(map(self.whole.source_of, results))
        return Body(self.steps, results)

    def _make_blanks(self, values: Iterable[Value]) -> None:
        self.steps += [self.blank.pop(value) for value in values if value in self.blank]

    def _add(self, step: Step) -> None:
        self._make_blanks(self.whole.inputs_of(step))
        self.steps.append(step)

    def _ends_here(self, value: Value) -> bool:
        return self.last_use.get(value, -1) <= self.position

    def _copied(self, value: Value, origin: Origin | None) -> Value:
        copy = value.like()
        is_empty = copy.size == 0
        self._add(Instr("empty", (), (copy,)) if is_empty else copy_task(self.whole.source_of(value), copy, origin))
        return copy

    def _taken(self, value: Value, origin: Origin | None, unless: Iterable[Value] = ()) -> Value:
        """`value`, if its buffer can be taken over here, or else a copy."""
        source = self.whole.source_of(value)
        if source not in self.owned or not self._ends_here(source) or source in unless:
            return self._copied(value, origin)
        self.owned.remove(source)
        return value

    def _add_task(self, instr: Instr) -> None:
        task, heirs = task_of(instr, self.whole.source_of, self.whole.target), self.whole.heirs
        bases, taken = updated_operands(instr), set()
        for value in task.writes:
            old = self.whole.source_of(bases[value]) if value in bases else heirs.get(value)
            may_take = old not in taken and (old in self.owned or old is heirs.get(value))
            if old is not None and may_take and self._ends_here(old) and task.may_overwrite(old, value):
                taken.add(old)
                if old in task.reads or len(bases) > 1 or self.blank.pop(old, None) is None:
                    task.overwrites[value] = old
                self.owned.update([value] if old in self.owned else [])  # a variable's buffer is never owned
                continue
            if old is not None and value in bases:
                task.overwrites[value] = self._copied(old, instr.origin)
            self.owned.add(value)
        self._add(task)

    def _control(self, instr: Instr) -> Control:
        whole, captures = self.whole, dict.fromkeys(self.whole.captures_of(instr))
        if instr.op == "cond":
            taken = [value for value in captures if value in self.owned and self._ends_here(value)]
            return Control(instr, [_Sequencer(whole, region, taken).run(True) for region in instr.regions], taken)
        body, *tests = instr.regions
        bodies = [_Sequencer(whole, body, body.params).run(True), *(_Sequencer(whole, r, ()).run(False) for r in tests)]
        return Control(instr, bodies, [self._taken(value, instr.origin, captures) for value in instr.operands])
