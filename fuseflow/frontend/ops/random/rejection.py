"""Rejection sampling in IR: a loop that works only on the draws that are not finished."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from fuseflow.frontend.ops.arrays.selection import true_positions
from fuseflow.ir import Dim, Region, Symbol, Value

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

# Given the result so far, the state of the unfinished draws and the number of the attempt, it gives the new result,
# the new state, and which of those draws are still unfinished.
Attempt = Callable[[Value, list[Value], Dim], tuple[Value, list[Value], Value]]


def retry(b: Lowering, result: Value, state: Sequence[Value], attempt: Attempt) -> Value:
    """Repeats `attempt` until no draw is left. `state` is vectors with an element for each unfinished draw."""
    left, turn = Symbol("left", 0), Symbol("i", 0)

    def parameters() -> tuple[Value, ...]:
        return result.like(), *(Value(x.dtype, [left.dim]) for x in state)

    params = parameters()
    with b.nested() as body:
        next_result, next_state, unfinished = attempt(params[0], list(params[1:]), turn.dim)
        kept = true_positions(b, unfinished)
        results = next_result, *(b.gather(x, kept) for x in next_state)
    with b.nested() as test:
        any_left = b.sizes(left.dim) > 0
    condition = Region(parameters(), tuple(test), (any_left,))
    return b.loop([result, *state], Region(params, tuple(body), results), turn, None, condition, [left])[0]
