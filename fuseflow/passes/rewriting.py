"""The walk that local rewrites share: each instruction, with its operands renamed, is offered to a rule."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from fuseflow.ir import Builder, Dim, Instr, Module, Region, Value

# Gives the value that replaces the instruction's result, or None to keep it.
Rule: TypeAlias = Callable[["Rewriter", Instr], Value | None]


class Rewriter(Builder):
    """A builder for rules. Sizes were checked when the module was built, so it trusts them."""

    def __init__(self, rule: Rule) -> None:
        super().__init__()
        self.rule = rule
        self.renamed: dict[Value, Value] = {}

    def require_same(self, a: Dim, b: Dim, message: str, *details: Dim | Sequence[Dim]) -> Dim:
        return a

    def made_by(self, value: Value, op: str) -> Instr | None:
        producer = self.producers.get(value)
        return producer if producer is not None and producer.op == op else None

    def region(self, region: Region) -> Region:
        renamed = self.renamed
        with self.nested() as instrs:
            for instr in region.instrs:
                self.origin = instr.origin
                operands = tuple(renamed.get(operand, operand) for operand in instr.operands)
                if instr.regions or operands != instr.operands:
                    instr = replace(instr, operands=operands, regions=tuple(map(self.region, instr.regions)))
                if (value := self.rule(self, instr)) is None:
                    self.append(instr)
                elif instr.results:
                    renamed[instr.result] = value
        return Region(region.params, tuple(instrs), tuple(renamed.get(result, result) for result in region.results))


def rewrite(module: Module, rule: Rule) -> Module:
    with Rewriter(rule) as rewriter:
        return module.with_body(rewriter.region(module.body))
