"""Keeps the values of a region for its gradient. What is cheap to work out again is replayed; the rest is stored."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.frontend.control import buffers
from fuseflow.frontend.control.records import Element, Item, Local, Part, Record, bound, items_of, parts_of, rebuilt
from fuseflow.ir import Dim, Expr, Instr, Kind, Symbol, Value
from fuseflow.ir.dims import substitute

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering


@dataclass(frozen=True, eq=False)
class History(Record):
    """What a tensor was in each iteration of a loop, or in a branch, as a closure over what lies outside that region.

    The parts are the closure's bindings, so a history is kept in the history of an outer loop like any other record.
    """

    element: Element | None = None  # in terms of the region's own items; None if the region cannot have finished
    counter: Symbol | None = None
    stored: tuple[tuple[Item, Value], ...] = ()  # each with its buffer; symbols come first, as shapes use them
    replayed: tuple[Instr, ...] = ()
    bindings: tuple[tuple[Item, Part], ...] = ()

    def parts(self) -> dict[Any, Part]:
        return dict(self.bindings)

    def with_parts(self, parts: Mapping[Any, Any]) -> History:
        return replace(self, bindings=tuple((self.parts() | dict(parts)).items()))

    def recall(self, b: Lowering, iteration: Dim) -> Element:
        assert self.element is not None
        now: dict[Any, Any] = self.parts()
        index: tuple[Dim, ...] = ()
        if self.counter is not None:
            now[self.counter], index = iteration, (iteration,)
        for item, buffer in self.stored:
            now[item] = b.once((item, now[buffer], index), partial(_load, b, item, now[buffer], index, now))
        for instr in self.replayed:
            now[instr.result] = _replay(b, instr, now)
        parts = parts_of(self.element).items()
        return rebuilt(self.element, {key: now[x] if isinstance(x, Value) else substitute(x, now) for key, x in parts})


def _load(b: Lowering, item: Item, buffer: Value, index: Sequence[Dim], now: Mapping[Any, Any]) -> Part:
    if isinstance(item, Symbol):
        return bound(b, buffers.row(b, buffer, index, []), item.low)
    return buffers.row(b, buffer, index, [substitute(size, now) for size in item.shape])


def _replay(b: Lowering, instr: Instr, now: Mapping[Any, Any]) -> Value:
    def renamed(attr: Any) -> Any:
        if isinstance(attr, tuple):
            return tuple(map(renamed, attr))
        return substitute(attr, now) if isinstance(attr, Expr) else attr

    attrs = {name: renamed(attr) for name, attr in instr.attrs.items()}
    dtype, shape = instr.result.dtype, renamed(instr.result.shape)
    if instr.op == "dims":
        return b.sizes(np.array(attrs["values"], object).reshape(shape), dtype)
    return b.emit(instr.op, [now[x] for x in instr.operands], dtype, shape, **attrs)


def is_plain(instr: Instr) -> bool:
    """Whether it only computes one value, so that it may be repeated anywhere."""
    return instr.kind not in (Kind.EFFECT, Kind.BIND, Kind.CONTROL) and instr.op != "assign"


class Tape:
    """Decides how one region keeps some elements. `stored` lists the items that it must put in buffers."""

    def __init__(
        self, elements: Iterable[Element], instrs: Sequence[Instr], local: Local, counter: Symbol | None = None
    ) -> None:
        self._local, self._counter = local, counter
        self._replayable = self._find_replayable(instrs)
        self._order = {value: position for position, value in enumerate(self._replayable)}
        self.stored = [item for item in self._reach(elements) if self._is_stored(item)]

    def _find_replayable(self, instrs: Sequence[Instr]) -> dict[Value, Instr]:
        replayable: dict[Value, Instr] = {}
        invariant: set[Item] = set()  # the same in each iteration, so the replay is hoisted out of the gradient's loop
        free: set[Value] = set()  # replayed without any stored value
        for instr in filter(is_plain, instrs):
            if self._counter is not None and all(use in invariant or use not in self._local for use in instr.uses):
                invariant.add(instr.result)
            is_cheap = instr.kind in (Kind.SOURCE, Kind.VIEW) or instr.op == "gather"
            is_cheap |= instr.result in invariant or (instr.kind is Kind.ELEMENTWISE and not instr.result.rank)
            if is_cheap and all(x in free or x not in self._local for x in instr.operands):
                free.add(instr.result)
            # The operand of any other view is no larger than the view, and may be stored already.
            if instr.result in free or (instr.kind is Kind.VIEW and instr.op != "slice"):
                replayable[instr.result] = instr
        return replayable

    def _is_stored(self, item: Item) -> bool:
        return item in self._local and item is not self._counter and item not in self._replayable

    def _reach(self, elements: Iterable[Element]) -> list[Item]:
        """The items that recalling `elements` takes."""
        reached: dict[Item, None] = {}
        pending = [item for element in elements for part in parts_of(element).values() for item in items_of(part)]
        while pending:
            item = pending.pop()
            if item in reached or item is self._counter:
                continue
            reached[item] = None
            if isinstance(item, Value) and item in self._replayable:
                pending += self._replayable[item].uses
            elif isinstance(item, Value) and item in self._local:
                pending += [symbol for size in item.shape for symbol in items_of(size)]
        return list(reached)

    def history(self, element: Element, kept: Mapping[Item, Value]) -> History:
        """The history of one of the elements, given the buffer in which each stored item was kept."""
        items = self._reach([element])
        stored = sorted(filter(self._is_stored, items), key=lambda item: isinstance(item, Value))
        replayed = sorted((x for x in items if isinstance(x, Value) and x in self._order), key=self._order.__getitem__)
        outer = [item for item in items if item not in self._local] + [kept[item] for item in stored]
        return History(
            element,
            self._counter,
            tuple((item, kept[item]) for item in stored),
            tuple(self._replayable[value] for value in replayed),
            tuple((item, as_part(item)) for item in outer),
        )


def as_part(item: Item) -> Part:
    return item if isinstance(item, Value) else item.dim
