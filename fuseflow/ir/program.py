"""The tensor IR as data: typed SSA values, instructions and regions. Nothing here changes once built."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.ir.dims import Dim, Expr, Symbol, product, symbols_of
from fuseflow.ir.primitives import PRIMITIVES, Kind

if TYPE_CHECKING:
    from fuseflow.ir.builder import Builder

BOOL, INT32, INT64, STRING = np.dtype(bool), np.dtype(np.int32), np.dtype(np.int64), np.dtype(object)
FLOAT16, FLOAT32, FLOAT64 = np.dtype(np.float16), np.dtype(np.float32), np.dtype(np.float64)


class _Active(threading.local):
    """The builder that operators on values emit into."""

    builder: Builder


active = _Active()


def _operator(name: str, reflected: bool = False) -> Callable[[Value, Any], Value]:
    if reflected:
        return lambda self, other: active.builder.elementwise(name, other, self)
    return lambda self, other: active.builder.elementwise(name, self, other)


class Value:
    """A tensor, defined once. Its rank is static and its sizes may be symbolic; `==` is identity."""

    __slots__ = ("dtype", "shape", "size")
    __array_ufunc__ = None

    def __init__(self, dtype: np.dtype, shape: Iterable[Dim]) -> None:
        self.dtype, self.shape = dtype, tuple(shape)
        self.size = product(self.shape)

    @property
    def rank(self) -> int:
        return len(self.shape)

    def like(self) -> Value:
        """A new value of the same type."""
        return Value(self.dtype, self.shape)

    def __repr__(self) -> str:
        return f"{self.dtype.name}{list(self.shape)}"

    def __bool__(self) -> bool:
        raise TypeError("an IR value has no truth until the step runs")

    def __neg__(self) -> Value:
        return active.builder.elementwise("neg", self)

    def __invert__(self) -> Value:
        return active.builder.elementwise("not", self)

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", True)
    __floordiv__, __rfloordiv__ = _operator("floordiv"), _operator("floordiv", True)
    __mod__, __rmod__ = _operator("mod"), _operator("mod", True)
    __and__, __rand__ = _operator("and"), _operator("and", True)
    __or__, __ror__ = _operator("or"), _operator("or", True)
    __xor__, __rxor__ = _operator("xor"), _operator("xor", True)
    __lshift__, __rshift__ = _operator("shl"), _operator("shr")
    __lt__, __gt__ = _operator("less"), _operator("less", True)
    __le__, __ge__ = _operator("less_equal"), _operator("less_equal", True)


@dataclass(frozen=True)
class Origin:
    """The graph op that an instruction came from, and the user's line that made that op."""

    type: str
    name: str
    file: str = ""
    line: int = 0
    operation: Any = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, eq=False)
class Instr:
    """One primitive applied to values. `defines` lists the symbols that get their value here."""

    op: str
    operands: tuple[Value, ...]
    results: tuple[Value, ...]
    attrs: Mapping[str, Any] = field(default_factory=dict)
    regions: tuple[Region, ...] = ()
    defines: tuple[Symbol, ...] = ()
    origin: Origin | None = None

    @property
    def kind(self) -> Kind:
        return PRIMITIVES[self.op].kind

    @property
    def result(self) -> Value:
        return self.results[0]

    @property
    def arguments(self) -> tuple[Value, ...]:
        """The operands, but for those that an effect keeps."""
        return self.operands[: len(self.operands) - len(self.attrs.get("keeps", ()))]

    @property
    def kept(self) -> dict[int, Value]:
        """If this check fails, the values that variables are left with, by their positions in the module's results."""
        return dict(zip(self.attrs.get("keeps", ()), self.operands[len(self.arguments) :]))

    @cached_property
    def has_effect(self) -> bool:
        """Whether it must run even if unused, and stay in order with others that must."""
        return self.kind is Kind.EFFECT or any(i.has_effect for region in self.regions for i in region.instrs)

    @cached_property
    def calls_host(self) -> bool:
        """Whether it, or one in its regions, runs Python. That may block, and other runs go on meanwhile."""
        return self.op == "host" or any(region.calls_host for region in self.regions)

    @cached_property
    def uses(self) -> tuple[Value | Symbol, ...]:
        """Every value and symbol that must be defined before it, those that its regions capture included."""
        dims = [size for result in self.results for size in result.shape]
        for attr in self.attrs.values():
            dims += attr if isinstance(attr, tuple) else [attr]
        found: dict[Value | Symbol, None] = dict.fromkeys(self.operands)
        for dim in dims:
            if isinstance(dim, Expr):
                found.update(dict.fromkeys(symbols_of(dim)))
        for region in self.regions:
            found.update(dict.fromkeys(region.captures))
        return tuple(use for use in found if use not in self.defines)

    def with_operands(self, renamed: Mapping[Value, Value]) -> Instr:
        """This instruction reading other values, inside its regions too."""
        if not any(use in renamed for use in self.uses):
            return self
        operands = tuple(renamed.get(operand, operand) for operand in self.operands)
        return replace(self, operands=operands, regions=tuple(r.with_operands(renamed) for r in self.regions))


@dataclass(frozen=True, eq=False)
class Region:
    """Instructions in the order they run. They may use the values of enclosing regions."""

    params: tuple[Value, ...]
    instrs: tuple[Instr, ...]
    results: tuple[Value, ...]

    @cached_property
    def captures(self) -> tuple[Value | Symbol, ...]:
        """What it uses and does not define."""
        defined = {*self.params, *(item for instr in self.instrs for item in instr.results + instr.defines)}
        used = [use for instr in self.instrs for use in instr.uses] + [*self.results]
        used += [symbol for result in self.results for size in result.shape for symbol in symbols_of(size)]
        return tuple(use for use in dict.fromkeys(used) if use not in defined)

    @property
    def calls_host(self) -> bool:
        return any(instr.calls_host for instr in self.instrs)

    def with_operands(self, renamed: Mapping[Value, Value]) -> Region:
        instrs = tuple(instr.with_operands(renamed) for instr in self.instrs)
        return Region(self.params, instrs, tuple(renamed.get(result, result) for result in self.results))

    def walk(self) -> Iterator[Instr]:
        """Every instruction, those of nested regions after the one that holds them."""
        for instr in self.instrs:
            yield instr
            for region in instr.regions:
                yield from region.walk()


@dataclass(frozen=True, eq=False)
class Module:
    """One step. `symbols` are sizes of the parameters; each is, on its own, a size of at least one.

    `updates` maps a result's position to that of the parameter whose next value it is: the step may write such a
    result over its parameter. No other parameter is ever written, but by a `store`.
    """

    body: Region
    symbols: tuple[Symbol, ...] = ()
    updates: Mapping[int, int] = field(default_factory=dict)

    @property
    def variables(self) -> set[Value]:
        """The parameters that it loads or stores."""
        return {instr.operands[0] for instr in self.body.walk() if instr.op in ("load", "store")}

    def with_body(self, body: Region) -> Module:
        return replace(self, body=body)
