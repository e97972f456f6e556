"""The tensor IR as data: typed SSA values, instructions and regions. Nothing here changes once built."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.ir.dims import Dim, Expr, Shape, Symbol, sorted_symbols
from fuseflow.ir.memos import lazy, memoised
from fuseflow.ir.primitives import PRIMITIVES, Kind

if TYPE_CHECKING:
    from fuseflow.ir.builder import Builder

BOOL, INT32, INT64, STRING = np.dtype(bool), np.dtype(np.int32), np.dtype(np.int64), np.dtype(object)
FLOAT16, FLOAT32, FLOAT64 = np.dtype(np.float16), np.dtype(np.float32), np.dtype(np.float64)
COMPLEX64, COMPLEX128 = np.dtype(np.complex64), np.dtype(np.complex128)

_KINDS, _EFFECT = {op: primitive.kind for op, primitive in PRIMITIVES.items()}, Kind.EFFECT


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

    __slots__ = ("dtype", "shape", "size", "rank")
    __array_ufunc__ = None

    def __init__(self, dtype: np.dtype, shape: Iterable[Dim]) -> None:
        self.dtype = dtype
        self.shape = shape = tuple(shape)
        self.size: Dim = math.prod(shape)
        self.rank = len(shape)

    def like(self) -> Value:
        """A new value of the same type."""
        new = object.__new__(Value)
        new.dtype, new.shape, new.size, new.rank = self.dtype, self.shape, self.size, self.rank
        return new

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


def part_dtype(dtype: np.dtype) -> np.dtype:
    """That of the real and imaginary parts of a complex dtype. Any other is its own."""
    return np.dtype(f"f{dtype.itemsize // 2}") if dtype.kind == "c" else dtype


@memoised
def symbols_in(shape: Shape) -> tuple[Symbol, ...]:
    return tuple(dict.fromkeys(symbol for size in shape for symbol in sorted_symbols(size)))


@dataclass(frozen=True)
class Origin:
    """The graph op that an instruction came from, and the user's line that made that op."""

    type: str
    name: str
    file: str = ""
    line: int = 0
    operation: Any = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, eq=False, init=False)
class Instr:
    """One primitive applied to values. `defines` lists the symbols that get their value here."""

    op: str
    operands: tuple[Value, ...]
    results: tuple[Value, ...]
    attrs: Mapping[str, Any]
    regions: tuple[Region, ...]
    defines: tuple[Symbol, ...]
    origin: Origin | None
    kind: Kind = field(init=False, repr=False)
    result: Value = field(init=False, repr=False)  # the first, if it has any
    has_effect: bool = field(init=False, repr=False)  # it must run even if unused, and in order with others that must
    calls_host: bool = field(init=False, repr=False)  # Python, here or in its regions. Other runs go on meanwhile

    def __init__(
        self,
        op: str,
        operands: tuple[Value, ...],
        results: tuple[Value, ...],
        attrs: Mapping[str, Any] | None = None,
        regions: tuple[Region, ...] = (),
        defines: tuple[Symbol, ...] = (),
        origin: Origin | None = None,
    ) -> None:
        # A frozen dataclass would set these one call at a time, and no object is made more often.
        own = self.__dict__
        own["op"], own["operands"], own["results"] = op, operands, results
        own["attrs"] = {} if attrs is None else attrs
        own["regions"], own["defines"], own["origin"] = regions, defines, origin
        own["kind"] = kind = _KINDS.get(op)
        own["has_effect"], own["calls_host"] = kind is _EFFECT, op == "host"
        if results:
            own["result"] = results[0]
        if regions and op != "fused":
            own["has_effect"] = any(instr.has_effect for region in regions for instr in region.instrs)
            own["calls_host"] = any(region.calls_host for region in regions)

    @property
    def arguments(self) -> tuple[Value, ...]:
        """The operands, but for those that an effect keeps."""
        return self.operands[: len(self.operands) - len(self.attrs.get("keeps", ()))]

    @property
    def kept(self) -> dict[int, Value]:
        """If this check fails, the values that variables are left with, by their positions in the module's results."""
        return dict(zip(self.attrs.get("keeps", ()), self.operands[len(self.arguments) :]))

    @lazy
    def uses(self) -> tuple[Value | Symbol, ...]:
        """Every value and symbol that must be defined before it, those that its regions capture included."""
        found: list[Value | Symbol] = [*self.operands]
        for result in self.results:
            if type(result.size) is Expr or not result.size:
                found += symbols_in(result.shape)
        if self.op != "constant":
            for attr in self.attrs.values():
                for dim in attr if isinstance(attr, tuple) else (attr,):
                    if type(dim) is Expr:
                        found += sorted_symbols(dim)
        for region in self.regions:
            found += region.captures
        if self.defines:
            found = [use for use in found if use not in self.defines]
        return tuple(dict.fromkeys(found) if len(found) > 1 else found)

    def reading(self, operands: tuple[Value, ...]) -> Instr:
        """This instruction with other operands."""
        return Instr(self.op, operands, self.results, self.attrs, self.regions, self.defines, self.origin)

    def holding(self, regions: Iterable[Region]) -> Instr:
        """This instruction with other regions."""
        if (regions := tuple(regions)) == self.regions:
            return self
        return Instr(self.op, self.operands, self.results, self.attrs, regions, self.defines, self.origin)

    def with_operands(self, renamed: Mapping[Value, Value]) -> Instr:
        """This instruction reading other values, inside its regions too."""
        if renamed.keys().isdisjoint(self.uses if self.regions else self.operands):
            return self
        instr = self.reading(tuple(map(renamed.get, self.operands, self.operands)))
        return instr.holding(region.with_operands(renamed) for region in self.regions) if self.regions else instr


@dataclass(frozen=True, eq=False)
class Region:
    """Instructions in the order they run. They may use the values of enclosing regions."""

    params: tuple[Value, ...]
    instrs: tuple[Instr, ...]
    results: tuple[Value, ...]

    @lazy
    def captures(self) -> tuple[Value | Symbol, ...]:
        """What it uses and does not define."""
        defined = {*self.params, *(item for instr in self.instrs for item in instr.results + instr.defines)}
        used = [use for instr in self.instrs for use in instr.uses] + [*self.results]
        used += [symbol for result in self.results for symbol in symbols_in(result.shape)]
        return tuple(use for use in dict.fromkeys(used) if use not in defined)

    @lazy
    def ops(self) -> frozenset[str]:
        """The primitives in it and in its regions, by which a pass can tell that it has nothing to do here."""
        ops = frozenset([instr.op for instr in self.instrs])
        if ops.isdisjoint(("cond", "loop", "fused")):
            return ops
        return ops.union(*[region.ops for instr in self.instrs for region in instr.regions])

    @lazy
    def last_uses(self) -> tuple[list[Value], ...]:
        """For each instruction, the values made here that nothing needs after it."""
        own = {result for instr in self.instrs for result in instr.results}.difference(self.results)
        last = {use: i for i, instr in enumerate(self.instrs) for use in instr.uses if isinstance(use, Value)}
        dead: tuple[list[Value], ...] = tuple([] for _ in self.instrs)
        for value in own.intersection(last):
            dead[last[value]].append(value)
        return dead

    @property
    def calls_host(self) -> bool:
        return "host" in self.ops

    def holding(self, instrs: Iterable[Instr], results: Iterable[Value] | None = None) -> Region:
        """This region with other instructions. If nothing changes it is the same object, and keeps what it knows."""
        instrs, results = tuple(instrs), self.results if results is None else tuple(results)
        return self if instrs == self.instrs and results == self.results else Region(self.params, instrs, results)

    def with_operands(self, renamed: Mapping[Value, Value]) -> Region:
        instrs = [instr.with_operands(renamed) for instr in self.instrs]
        return self.holding(instrs, map(renamed.get, self.results, self.results))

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
    `steady` has the positions of variables that it never writes, and whose forms are worth keeping: see `forms.py`.
    """

    body: Region
    symbols: tuple[Symbol, ...] = ()
    updates: Mapping[int, int] = field(default_factory=dict)
    steady: tuple[int, ...] = ()

    @property
    def steady_values(self) -> set[Value]:
        return {self.body.params[position] for position in self.steady}

    @property
    def variables(self) -> set[Value]:
        """The parameters that it loads or stores."""
        regions, found = [self.body], set[Value]()
        for region in regions:
            found.update(instr.operands[0] for instr in region.instrs if instr.op in ("load", "store"))
            regions += [inner for instr in region.instrs if instr.has_effect for inner in instr.regions]
        return found

    @property
    def has_complex(self) -> bool:
        values = [x for instr in self.body.walk() for x in instr.results]
        return not {x.dtype for x in (*self.body.params, *values)}.isdisjoint((COMPLEX64, COMPLEX128))

    def with_body(self, body: Region) -> Module:
        return self if body is self.body else Module(body, self.symbols, self.updates, self.steady)
