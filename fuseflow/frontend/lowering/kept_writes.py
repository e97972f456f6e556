"""Lets a run that fails keep every write that it has made, within a branch or before another of the same variable.

Those values are not results of the step. So each check that follows one takes it as a further operand, and `keeps`
lists the results that such operands stand in for. They are read only if the check fails. An open step needs none of
this, since it stores its writes as it goes.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Module, Region, Value


def keeping_writes(module: Module, written: Sequence[Operation], step: LoweredStep) -> Module:
    """`module` is all of `step` or a part of it. Its last results are the values of `written`."""
    body = module.body
    positions = {owner: i for i, owner in enumerate(written, len(body.results) - len(written))}

    def note(values: Iterable[Value], current: dict[int, Value]) -> None:
        for value in values:
            for position in (positions[owner] for owner in step.holders.get(value, ()) if owner in positions):
                current[position] = value
                if value is body.results[position]:
                    del current[position]

    def keeping(region: Region, outer: dict[int, Value]) -> Region:
        current, instrs = dict(outer), []
        note(region.params if region is not body else (), current)
        for instr in region.instrs:
            if instr.op == "check" and current:
                operands = (*instr.operands, *current.values())
                instr = replace(instr, operands=operands, attrs={**instr.attrs, "keeps": tuple(current)})
            elif instr.has_effect and instr.regions:
                instr = replace(instr, regions=tuple(keeping(inner, current) for inner in instr.regions))
            instrs.append(instr)
            note(instr.results, current)
        return replace(region, instrs=tuple(instrs))

    return module.with_body(keeping(body, {})) if positions else module
