"""The walk that local rewrites share: each instruction, with its operands renamed, is offered to a rule."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, TypeAlias

from fuseflow.ir import PRIMITIVES, Builder, Dim, Instr, Module, Region, Value

# Gives the value that replaces the instruction's result, or None to keep it.
Rule: TypeAlias = Callable[["Rewriter", Instr], Value | None]


class Rewriter(Builder):
    """A builder for rules. Sizes were checked when the module was built, so it trusts them."""

    def __init__(self, rule: Rule, ops: Collection[str] = PRIMITIVES) -> None:
        super().__init__()
        self.rule, self.ops = rule, ops
        self.renamed: dict[Value, Value] = {}
        self.at_hand: dict[Hashable, Any] = {}  # what the rule has made and may use again, until its region ends
        self.enclosing_loop: Instr | None = None  # the one whose region is being rewritten, as it was

    def require_same(self, a: Dim, b: Dim, message: str, *details: Dim | Sequence[Dim]) -> Dim:
        return a

    def made_by(self, value: Value, op: str) -> Instr | None:
        producer = self.producers.get(value)
        return producer if producer is not None and producer.op == op else None

    def region(self, region: Region) -> Region:
        renamed, ops, append = self.renamed, self.ops, self.append
        is_untouched, outside = renamed.keys().isdisjoint, len(self.at_hand)
        with self.nested() as instrs:
            for instr in region.instrs:
                if renamed and not is_untouched(instr.operands):
                    instr = instr.reading(tuple(map(renamed.get, instr.operands, instr.operands)))
                if instr.regions:
                    outer, self.enclosing_loop = self.enclosing_loop, instr if instr.op == "loop" else None
                    instr, self.enclosing_loop = instr.holding(map(self.region, instr.regions)), outer
                self.origin = instr.origin
                if instr.op not in ops or (value := self.rule(self, instr)) is None:
                    append(instr)
                elif instr.results and value is not instr.result:
                    renamed[instr.result] = value
        while len(self.at_hand) > outside:
            self.at_hand.popitem()
        return region.holding(instrs, map(renamed.get, region.results, region.results))


def rewrite(module: Module, rule: Rule, ops: Collection[str] = PRIMITIVES) -> Module:
    """The rule is offered the instructions of these primitives."""
    if module.body.ops.isdisjoint(ops):
        return module
    with Rewriter(rule, ops) as rewriter:
        return module.with_body(rewriter.region(module.body))
