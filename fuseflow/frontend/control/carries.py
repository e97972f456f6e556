"""How a loop variable gets from one iteration to the next: its type, which trials revise up to a fixed point."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.control.records import (
    Element,
    Local,
    Record,
    as_value,
    bound,
    parts_of,
    rebuilt,
    with_fixed_parts,
)
from fuseflow.ir import Dim, Symbol, Value
from fuseflow.ir.program import INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering


@dataclass
class Invariant:
    """A variable that the body passes on as it is."""

    element: Element

    def at(self, b: Lowering, iteration: Dim, values: Mapping[Value, Value]) -> Element:
        return self.element


@dataclass
class InductionVariable:
    """An integer that follows from the iteration's number."""

    start: Dim
    step: int
    dtype: np.dtype

    def at(self, b: Lowering, iteration: Dim, values: Mapping[Value, Value]) -> Element:
        return b.sizes(self.start + self.step * iteration, self.dtype)


class Carried:
    """A variable whose parts are parameters of the loop, but for those of a record that are invariant or inductive."""

    def __init__(self, b: Lowering, name: str, initial: Element) -> None:
        self.name, self.initial = name, with_fixed_parts(b, initial)
        self.params: dict[Any, Value] = {} if isinstance(initial, Record) else {"value": initial.like()}
        self._steps: dict[Any, int] = {}
        self._has_guessed = False

    def at(self, b: Lowering, iteration: Dim, values: Mapping[Value, Value]) -> Element:
        """The variable after this many iterations. `values` stand for the parameters; by default, they do."""
        parts = parts_of(self.initial)
        for key, part in parts.items():
            if (param := self.params.get(key)) is not None:
                value = values.get(param, param)
                parts[key] = value if isinstance(part, Value) else bound(b, value)
            elif not isinstance(part, Value):
                parts[key] = part + self._steps.get(key, 0) * iteration
        return rebuilt(self.initial, parts)

    def values_of(self, b: Lowering, element: Element) -> list[Value]:
        """What `element` gives the parameters."""
        parts = parts_of(element)
        return [as_value(b, parts[key]) for key in self.params]

    def revise(
        self, b: Lowering, before: Element, after: Element, counter: Symbol, count: Dim | None, local: Local
    ) -> bool:
        """Learns from a trial of the body, outside it. It gives whether anything changed; sizes are left for later."""
        if isinstance(initial := self.initial, Record):
            guess = None if self._has_guessed else initial.guess_fixed_point(b, after, counter, count, local)
            self._has_guessed |= guess is not None
            self.initial, self._steps = guess or (initial.covering(b, after, local), self._steps)
            if self.initial is not initial:
                parts = parts_of(self.initial).items()
                self.params = {key: x.like() for key, x in parts if isinstance(x, Value)} | {
                    key: self.params[key] for key, x in parts if key in self.params and not isinstance(x, Value)
                }
                return True
        known, results = len(self.params), parts_of(after)
        for key, part in parts_of(before).items():
            if isinstance(part, Value):
                if key not in self.params and results[key] is not part:
                    self.params[key] = part.like()
            elif key not in self.params and results[key] != part + self._steps.get(key, 0):
                self.params[key] = Value(INT64, [])
        return len(self.params) > known


def revise_sizes(b: Lowering, outcomes: Iterable[tuple[Carried, Element]], varying: dict[Dim, Symbol]) -> bool:
    """Makes a symbol of each size that the body changes. Sizes that have always changed alike share one."""
    symbols: dict[tuple[Dim, Dim], Dim] = {}
    followed: dict[Dim, Dim] = {}
    changed = False
    for carry, after in outcomes:
        for key, result in parts_of(after).items():
            if not isinstance(result, Value) or (param := carry.params.get(key)) is None:
                continue
            if param.rank != result.rank:
                message = f"a loop cannot change the rank of {carry.name}, here from shape {{}} to {{}}"
                raise b.error(errors.UnimplementedError, message, param.shape, result.shape)
            shape = []
            for old, new in zip(param.shape, result.shape):
                holds = followed.setdefault(old, new) == new if old in varying else b.same_size(old, new)
                if not holds and (old, new) not in symbols:
                    symbol = Symbol("s")
                    symbols[old, new], varying[symbol.dim] = symbol.dim, symbol
                shape.append(old if holds else symbols[old, new])
            if tuple(shape) != param.shape:
                carry.params[key], changed = Value(param.dtype, shape), True
    return changed
