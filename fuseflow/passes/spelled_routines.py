"""Spells the row routines that go element by element in sorts, scans and scatters, which a GPU's threads can share."""

from __future__ import annotations

from fuseflow.ir import Instr, Module, Region, Symbol, Value
from fuseflow.ir.program import INT64
from fuseflow.passes.rewriting import Rewriter, rewrite


def _equal_to_previous(b: Rewriter, ordered: Value) -> Value:
    steps = b.iota(ordered.shape)
    return (steps > 0) & b.equal(b.gather(ordered, steps - 1), ordered)


def _number_keys(b: Rewriter, instr: Instr) -> Value:
    (keys,), steps = instr.operands, b.iota(instr.result.shape)
    order = b.argsort(keys)
    run_starts = b.cumulative("maximum", b.select(_equal_to_previous(b, b.gather(keys, order)), 0, steps), 0)
    firsts = b.scatter("set", b.empty(steps.shape, INT64), b.gather(order, run_starts), order)
    return b.gather(b.cumulative("add", b.cast(b.equal(firsts, steps), INT64), 0) - 1, firsts)


def _true_positions(b: Rewriter, instr: Instr) -> Value:
    (mask,) = instr.operands
    places = b.select(mask, b.cumulative("add", b.cast(mask, INT64), 0) - 1, -1)
    return b.scatter("set", b.zeros(instr.result.shape, INT64), b.iota(mask.shape), places)


def _ends_of_chains(b: Rewriter, links: Value) -> Value:
    """Where following the links from each place leads. Each turn doubles the distance."""
    param, tested = links.like(), links.like()
    with b.nested() as body:
        further = b.gather(param, param)
    with b.nested() as test:
        goes_on = b.reduce("or", b.not_equal(b.gather(tested, tested), tested), [0])
    condition = Region((tested,), tuple(test), (goes_on,))
    return b.loop([links], Region((param,), tuple(body), (further,)), Symbol("i", 0), None, condition)[0]


def _swapped_order(b: Rewriter, instr: Instr) -> Value:
    """Place i ends with what its partner's place held at its turn.

    That is the number which began there, unless an earlier swap had the same partner, and then what that swap sent. A
    swap sends the number that began in its own place, unless an earlier swap had that place as its partner, and so on.
    These chains are short, and are all followed at once.
    """
    (given,), steps = instr.operands, b.iota(instr.result.shape)
    partners, none = b.select((steps < given) & (given < steps.size), given, steps), b.full(steps.shape, -1, INT64)
    last_sender = b.scatter("maximum", none, steps, partners)
    sent = _ends_of_chains(b, b.select(last_sender < 0, steps, last_sender))
    by_partner = b.argsort(partners)
    before, partner = b.gather(by_partner, steps - 1), b.gather(partners, by_partner)
    return b.scatter("set", none, b.select(_equal_to_previous(b, partner), b.gather(sent, before), partner), by_partner)


_RULES = {"number_keys": _number_keys, "true_positions": _true_positions, "swapped_order": _swapped_order}


def spell_routines(module: Module) -> Module:
    return rewrite(module, lambda b, instr: _RULES[instr.op](b, instr), _RULES)
