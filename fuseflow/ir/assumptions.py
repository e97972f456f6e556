"""Deciding questions about sizes while a step is built.

A question that the symbols' ranges do not settle is answered for the sizes being fed now, and the answer is kept as a
guard: the step serves only feeds that give the same answers. A question about a size that depends on data stays open.
"""

from __future__ import annotations

from collections.abc import Mapping

from fuseflow.ir.dims import Dim, Symbol, evaluate, proves_le, symbols_of


class Assumptions:
    def __init__(self) -> None:
        self.examples: dict[Symbol, int] = {}
        self.guards: dict[tuple[Dim, bool], bool] = {}  # (d, exact): whether d == 0 if exact, else whether d >= 0

    def has_example(self, dim: Dim) -> bool:
        return self.examples.keys() >= symbols_of(dim)

    def _guard(self, dim: Dim, exact: bool) -> bool | None:
        if not self.has_example(dim):
            return None
        answer = self.guards[dim, exact] = _test(evaluate(dim, self.examples), exact)
        return answer

    def at_most(self, a: Dim, b: Dim) -> bool | None:
        if proves_le(a, b):
            return True
        return False if proves_le(b + 1, a) else self._guard(b - a, False)

    def equal(self, a: Dim, b: Dim) -> bool | None:
        if a == b:
            return True
        return False if proves_le(a + 1, b) or proves_le(b + 1, a) else self._guard(a - b, True)

    def fix(self, dim: Dim) -> int:
        """The value that `dim` has now, which becomes a guard."""
        value = evaluate(dim, self.examples)
        self.equal(dim, value)
        return value

    def hold_for(self, sizes: Mapping[Symbol, int]) -> bool:
        return all(_test(evaluate(dim, sizes), exact) == answer for (dim, exact), answer in self.guards.items())


def _test(value: int, exact: bool) -> bool:
    return value == 0 if exact else value >= 0
