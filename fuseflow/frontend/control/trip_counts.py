"""Recognises counted loops: the induction variables, and the conditions that bound them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING

from fuseflow.frontend.control.histories import is_plain
from fuseflow.frontend.control.records import Item, defined_by, is_local
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.ir import Dim, Instr, Symbol, Value, dims

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering


def without_identities(x: Tensor, stop: Tensor) -> Tensor:
    while x.op.type == "Identity" and x.op.block is stop.op.block:
        x = x.op.inputs[0]
    return x


def step_of(b: Lowering, variable: Tensor, result: Tensor) -> int | None:
    """`result - variable`, if the body adds a constant to this integer scalar."""

    def constant(x: Tensor) -> int | None:
        x = without_identities(x, variable)
        if x.op.block is variable.op.block:
            array = x.op.attrs["value"] if x.op.type == "Const" else None
        else:
            array = b.known(value) if isinstance(value := b.lookup(x), Value) else None
        return None if array is None or array.ndim or array.dtype.kind != "i" else int(array)

    step = 0
    while (result := without_identities(result, variable)) is not variable:
        op = result.op
        if op.type not in ("Add", "AddV2", "Sub") or op.block is not variable.op.block:
            return None
        result, other = op.inputs
        if op.type != "Sub" and constant(other) is None:
            result, other = other, result
        if (amount := constant(other)) is None:
            return None
        step += -amount if op.type == "Sub" else amount
    return step


@dataclass(frozen=True)
class TripCount:
    count: Dim | None  # the most iterations that there can be
    is_exact: bool  # whether that is all that the condition says


def trip_count(b: Lowering, predicate: Value, instrs: Sequence[Instr], counter: Symbol, params: set[Item]) -> TripCount:
    """What a trial lowering of the condition says of the count. Its invariant part is emitted, before the loop."""
    local = params | {counter} | defined_by(instrs)
    invariant = []
    for instr in instrs:
        if (is_plain(instr) or instr.op in ("check", "bind")) and local.isdisjoint(instr.uses):
            invariant.append(instr)
            local -= defined_by([instr])
        elif instr.has_effect:
            return TripCount(None, False)
    # The condition is tested at least once, so its checks can run before the loop.
    for instr in invariant:
        b.append(instr)

    def is_dim(x: Value) -> bool:
        if x.dtype.kind != "i" or (known := b.known(x)) is None:
            return x.dtype.kind == "i" and x not in local
        return not is_local(known.item(), local - {counter})

    limits: list[Dim] = []
    is_exact, conjuncts = True, [predicate]
    while conjuncts:
        test = conjuncts.pop()
        producer = b.producers.get(test)
        if (known := b.known(test)) is not None:
            limits += [] if known else [0]
        elif producer is not None and producer.op == "and":
            conjuncts += producer.operands
        elif producer is not None and producer.op in ("less", "less_equal") and all(map(is_dim, producer.operands)):
            [small], [large] = (b.as_dims(x) for x in producer.operands)
            slope, margin = dims.linear_in(large - small - (producer.op == "less"), counter) or (0, 0)
            if isinstance(slope, int) and slope < 0:
                limits.append(dims.maximum(0, margin // -slope + 1))
            else:
                is_exact = False
        else:
            is_exact = False
    return TripCount(reduce(dims.minimum, limits), is_exact) if limits else TripCount(None, False)
