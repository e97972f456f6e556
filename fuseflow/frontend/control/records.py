"""What variant tensors lower to. A region takes a record apart into values and sizes, and rebuilds it outside.

A record's type is the set of parts that it has. Both sides of a branch must give one type, and a loop needs a fixed
point: a type that the body maps to itself. `covering` is the join of two types, by which both are found.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from fuseflow.ir import Dim, Instr, Symbol, Value
from fuseflow.ir.dims import symbols_of

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

Part: TypeAlias = "Value | Dim"
Element: TypeAlias = "Value | Record"  # what any tensor lowers to
Item: TypeAlias = Value | Symbol  # what an instruction defines
Local: TypeAlias = Container[Item]  # the items that exist only inside some region


@dataclass(frozen=True, eq=False)
class Record:
    PARTS: ClassVar[tuple[str, ...]] = ()  # the fields that hold a Part, or None

    def parts(self) -> dict[Any, Part]:
        return {name: part for name in self.PARTS if (part := getattr(self, name)) is not None}

    def with_parts(self, parts: Mapping[Any, Any]) -> Self:
        return replace(self, **parts)

    def with_fixed_parts(self, b: Lowering) -> Self:
        """The same contents, in a type whose number of parts does not grow with each iteration."""
        return self

    def packed(self, b: Lowering) -> Self:
        """`with_fixed_parts`, for a branch: the number of its parts need not be fixed, as it must be in a loop."""
        return self.with_fixed_parts(b)

    def covering(self, b: Lowering, other: Any, local: Local) -> Self:
        """The same contents, in a type that has all the parts of `other` too; itself, if it has them already."""
        return self

    def guess_fixed_point(
        self, b: Lowering, after: Any, counter: Symbol, count: Dim | None, local: Local
    ) -> tuple[Self, dict[Any, int]] | None:
        """For a body that turns this into `after`: a type that it may keep, and the step of each size in that."""
        return None

    def guiding_sizes(self, counter: Symbol) -> list[Dim] | None:
        """Those of its sizes that `covering` and `guess_fixed_point` take over from it; None if they take more."""
        return None


def parts_of(element: Element) -> dict[Any, Part]:
    return element.parts() if isinstance(element, Record) else {"value": element}


def rebuilt(element: Element, parts: Mapping[Any, Any]) -> Element:
    """An element in the form of `element`, with these parts in place of its own."""
    return element.with_parts(parts) if isinstance(element, Record) else parts.get("value", element)


def with_fixed_parts(b: Lowering, element: Element) -> Element:
    return element.with_fixed_parts(b) if isinstance(element, Record) else element


def packed(b: Lowering, element: Element) -> Element:
    return element.packed(b) if isinstance(element, Record) else element


def covering(b: Lowering, element: Element, other: Element, local: Local) -> Element:
    return element.covering(b, other, local) if isinstance(element, Record) else element


def items_of(part: Part) -> list[Item]:
    """The value, or the symbols of the size in a fixed order."""
    return [part] if isinstance(part, Value) else [*sorted(symbols_of(part), key=lambda symbol: symbol.key)]


def defined_by(instrs: Iterable[Instr]) -> set[Item]:
    return {item for instr in instrs for item in instr.results + instr.defines}


def is_local(part: Part, local: Local) -> bool:
    return any(item in local for item in items_of(part))


def outer_shape(shape: Iterable[Dim], local: Local) -> list[Dim]:
    """`shape`, with 0 for each size that means nothing outside the region."""
    return [0 if is_local(size, local) else size for size in shape]


def as_value(b: Lowering, part: Part) -> Value:
    return part if isinstance(part, Value) else b.sizes(part)


def bound(b: Lowering, x: Value, low: float = 0, limit: Dim | None = None) -> Dim:
    """A new symbol for an int64 scalar, which is known to lie in this range."""
    symbol = Symbol("d", low, limit)
    b.append(Instr("bind", (x,), (), defines=(symbol,), origin=b.origin))
    return symbol.dim
