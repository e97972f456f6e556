"""How a loop variable gets from one iteration to the next: its type, which trials revise up to a fixed point."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuseflow import errors
from fuseflow.frontend.control.records import (
    Element,
    Local,
    Record,
    as_value,
    bound,
    is_local,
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


class Revision(NamedTuple):
    """What a trial gave for a record, from which it took a more general type."""

    after: Element
    counter: Symbol
    local: Local


class FixedPoint(NamedTuple):
    """The type at which a variable arrived, in terms that another lowering of the same loop can follow."""

    revisions: list[Revision]
    varying: dict[Any, list[Dim | None]]  # for each parameter, the symbol of each size that varies


class Carried:
    """A variable whose parts are parameters of the loop, but for those of a record that are invariant or inductive."""

    def __init__(self, b: Lowering, name: str, initial: Element) -> None:
        self.name, self.initial = name, with_fixed_parts(b, initial)
        self.params: dict[Any, Value] = {} if isinstance(initial, Record) else {"value": initial.like()}
        self._steps: dict[Any, int] = {}
        self._has_guessed = False
        self._revisions: list[Revision] = []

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
        if self._generalise(b, Revision(after, counter, local), count):
            return True
        known, results = len(self.params), parts_of(after)
        for key, part in parts_of(before).items():
            if isinstance(part, Value):
                if key not in self.params and results[key] is not part:
                    self.params[key] = part.like()
            elif key not in self.params and results[key] != part + self._steps.get(key, 0):
                self.params[key] = Value(INT64, [])
        return len(self.params) > known

    def _generalise(self, b: Lowering, revision: Revision, count: Dim | None) -> bool:
        if not isinstance(initial := self.initial, Record):
            return False
        after, counter, local = revision
        guess = None if self._has_guessed else initial.guess_fixed_point(b, after, counter, count, local)
        self._has_guessed |= guess is not None
        self.initial, self._steps = guess or (initial.covering(b, after, local), self._steps)
        if self.initial is initial:
            return False
        parts = parts_of(self.initial).items()
        self.params = {key: x.like() for key, x in parts if isinstance(x, Value)} | {
            key: self.params[key] for key, x in parts if key in self.params and not isinstance(x, Value)
        }
        self._revisions.append(revision)
        return True

    def fixed_point(self, b: Lowering, varying: Container[Dim]) -> FixedPoint | None:
        """None if it rests on a size that may mean nothing in another trial of an enclosing loop."""
        for after, counter, local in self._revisions:
            sizes = after.guiding_sizes(counter) if isinstance(after, Record) else None
            if sizes is None or not all(is_local(size, local) or b.assumptions.has_example(size) for size in sizes):
                return None
        shapes = {key: [size if size in varying else None for size in x.shape] for key, x in self.params.items()}
        return FixedPoint(self._revisions, shapes)

    def start_from(
        self, b: Lowering, found: FixedPoint, count: Dim | None, symbols: dict[tuple[Dim, Dim], Symbol]
    ) -> bool:
        """Takes that type, if it fits. Sizes share a symbol if they did there, and have the same initial value here."""
        for revision in found.revisions:
            self._generalise(b, revision, count)
        parts, params = parts_of(self.initial), {}
        for key, varying in found.varying.items():
            if key not in parts:
                return False
            like = part if isinstance(part := parts[key], Value) else Value(INT64, [])
            if like.rank != len(varying):
                return False
            pairs = zip(varying, like.shape)
            shape = [own if old is None else symbols.setdefault((old, own), Symbol("s")).dim for old, own in pairs]
            params[key] = Value(like.dtype, shape)
        is_whole, self.params = self.params.keys() <= params.keys(), params
        return is_whole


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
