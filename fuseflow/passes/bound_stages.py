"""Bound stages: stages together with the values that are their buffers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from fuseflow.ir import Instr, Kind, Origin, Value
from fuseflow.ir.plan import held_as
from fuseflow.ir.program import INT64
from fuseflow.ir.stages import LoopNest, RowRoutine, Stage, extent
from fuseflow.ir.target import Target
from fuseflow.passes.templates import Template, copy_template, fused_template, library_template


@dataclass(eq=False, slots=True)
class BoundStage:
    template: Template
    reads: tuple[Value, ...]  # the stage's first buffers
    writes: tuple[Value, ...]  # the others
    origin: Origin | None
    overwrites: dict[Value, Value] = field(default_factory=dict)  # for a written value, the one whose buffer it takes
    apart: str = ""  # why it joined no chain of the stages that it reads from, for reports

    @property
    def stage(self) -> Stage:
        return self.template.stage

    @property
    def buffers(self) -> tuple[Value, ...]:
        return self.reads + self.writes

    def numbers_of(self, value: Value) -> tuple[int, ...]:
        """Those of the buffers that hold `value`. A product may have it on both sides."""
        return tuple([number for number, held in enumerate(self.reads + self.writes) if held is value])

    def may_overwrite(self, old: Value, new: Value) -> bool:
        """Whether each element of `old` that it reads is read just where `new` is then written."""
        if old not in self.reads:
            return True
        if not isinstance(self.stage, LoopNest) or any(store.when is not None for store in self.stage.stores):
            return False
        offsets, buffers = self.template.offsets, self.buffers
        return len(offsets[buffers.index(old)] | offsets[buffers.index(new)]) == 1


def bound_stage_of(instr: Instr, source_of: Callable[[Value], Value], target: Target) -> BoundStage:
    """The stage of a `fused` or a library instruction. `source_of` gives the value whose buffer another shares."""
    operands = [*map(source_of, instr.operands)]
    if instr.kind is Kind.LIBRARY:
        template = library_template(instr)
    else:
        template = fused_template(instr.regions[0], operands, target)
    results, stage = instr.results, template.stage
    if isinstance(stage, RowRoutine):
        results += (Value(INT64, (extent(stage.row), stage.dims()[1])),)
    reads, writes = map(operands.__getitem__, template.reads), map(results.__getitem__, template.writes)
    return BoundStage(template, tuple(reads), tuple(writes), instr.origin)


def updated_operands(instr: Instr) -> dict[Value, Value]:
    """For each result of a `fused` instruction that is an update, the operand that it updates."""
    if instr.op != "fused" or (region := instr.regions[0]).ops.isdisjoint(("update", "scatter")):
        return {}
    outer = dict(zip(region.params + region.results, instr.operands + instr.results))
    return {outer[inner.result]: outer[inner.operands[0]] for inner in region.instrs if inner.kind is Kind.UPDATE}


def bound_copy(source: Value, copy: Value, origin: Origin | None) -> BoundStage:
    return BoundStage(copy_template(copy.size, held_as(copy.dtype)), (source,), (copy,), origin)
