"""Stages: the loop nests, matrix products, row routines and transforms that kernels are made of, as plain data.

A stage reads and writes numbered buffers at offsets that are index expressions. Its work is divided into `rows`, and
any range of rows can be run alone.
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from fuseflow.ir import dims
from fuseflow.ir.dims import Atom, Compound, Dim, Expr, Symbol
from fuseflow.ir.primitives import PRIMITIVES
from fuseflow.ir.row_routines import ROW_PRIMITIVES

Guard: TypeAlias = "tuple[tuple[Dim, Dim], ...]"  # pairs (index, size): it holds where every 0 <= index < size
_Number = TypeVar("_Number")
TYPICAL_SIZE = 100  # what heuristics take an unknown size to be, unless it has been seen to be larger


def extent(axis: Symbol) -> Dim:
    assert axis.limit is not None
    return axis.limit


def _typical(symbol: Symbol) -> int:
    """Rounded to a power of two, so that like sizes share their code."""
    return int(min(symbol.high, max(TYPICAL_SIZE, 1 << symbol.seen.bit_length() >> 1)))


def estimate(dim: Dim) -> int:
    """A size for heuristics."""
    return max(0, dims.evaluate(dim, {s: _typical(s) for s in dims.symbols_of(dim)}) if isinstance(dim, Expr) else dim)


class Node(NamedTuple):
    """One scalar expression. `args` are positions of earlier nodes. Beside the elementwise primitives there are:

    constant: `data` is its bytes.                  index: the value of `offset`.
    load: from buffer `data` at `offset`, where `guard` holds, else zero.  inside: whether `guard` holds.
    lookup: gives the symbol `data` the value of its argument, for later offsets.
    reduce: its argument combined by the primitive `data` over the inner axes.     scan: the same, so far.
    """

    op: str
    dtype: np.dtype
    args: tuple[int, ...] = ()
    data: Any = None
    offset: Dim = 0
    guard: Guard = ()

    @property
    def cost(self) -> int:
        return PRIMITIVES[self.op].cost if self.op in PRIMITIVES and self.op != "reduce" else 1

    def dims(self) -> list[Dim]:
        return [self.offset, *(dim for pair in self.guard for dim in pair)] if self.guard else [self.offset]


class Store(NamedTuple):
    buffer: int
    offset: Dim
    value: int
    inner: bool = False  # made inside the inner loops
    combine: str = "set"
    when: int | None = None  # only a scatter's store has a condition, and rows may then collide


class _Identified:
    """What is worked out once for a stage, and is pickled with it."""

    @cached_property
    def sizes(self: Any) -> tuple[Symbol, ...]:
        """The symbols whose values it must be given."""
        own = self.own_symbols
        loops = own if not isinstance(self, LoopNest) else self.axes + self.inner_axes
        used = frozenset().union(*map(dims.symbols_of, [*self.dims(), *map(extent, loops)]))
        return tuple(sorted(used.difference(own), key=lambda symbol: symbol.key))

    @cached_property
    def digest(self) -> str:
        """The same for stages that compile to the same code, and only for those."""
        stage: Any = self
        names: dict[Atom, str] = {symbol: f"s{i}" for i, symbol in enumerate((*stage.sizes, *stage.own_symbols))}

        def name(atom: Atom) -> str:
            if atom not in names:
                assert isinstance(atom, Compound)
                names[atom] = f"{atom.op}{show(atom.left), show(atom.right)}"
            return names[atom]

        def show(dim: Dim) -> str:
            if not isinstance(dim, Expr):
                return str(dim)
            return "+".join(sorted([f"{c}*{'*'.join(sorted(map(name, term)))}" for term, c in dim.terms.items()]))

        sizes = [(symbol.low, symbol.high, _typical(symbol)) for symbol in self.sizes]
        return hashlib.sha256(repr((type(self).__name__, sizes, stage.parts(show))).encode()).hexdigest()[:40]


@dataclass(frozen=True)
class LoopNest(_Identified):
    """for each of `axes`: (for each of `inner_axes`: reduce and store), then store. All loads precede the stores."""

    axes: tuple[Symbol, ...]
    inner_axes: tuple[Symbol, ...]
    nodes: tuple[Node, ...]
    stores: tuple[Store, ...]
    row_rank: int = 0  # the rows are the points of this many leading axes

    @property
    def row_axes(self) -> tuple[Symbol, ...]:
        return self.axes[: self.row_rank]

    @property
    def own_symbols(self) -> tuple[Symbol, ...]:
        return (*self.axes, *self.inner_axes, *(node.data for node in self.nodes if node.op == "lookup"))

    @property
    def buffer_count(self) -> int:
        return 1 + max(buffer for buffer, _, _ in self.accesses())

    @property
    def reduction(self) -> int | None:
        """The position of its one reduce or scan."""
        return next((i for i, node in enumerate(self.nodes) if node.op in ("reduce", "scan")), None)

    @property
    def cost(self) -> int:
        """Rough vector instructions for each point."""
        return len(self.stores) + sum(node.cost for node in self.nodes)

    @cached_property
    def work(self) -> Dim:
        """Rough operations on elements. A node is done once for each point of the loops that it must be inside."""
        loops = self.axes + self.inner_axes
        depths, costs = {axis: depth for depth, axis in enumerate(loops, 1)}, [0] * (len(loops) + 1)
        levels: list[int] = []
        for node in self.nodes:
            used = (depths.get(symbol, 0) for dim in node.dims() for symbol in dims.symbols_of(dim))
            level = max([0, *used, *(levels[arg] for arg in node.args)])
            costs[len(loops) if node.op in ("reduce", "scan") else level] += node.cost
            levels.append(len(self.axes) if node.op == "reduce" else level)
            depths.update({node.data: level} if node.op == "lookup" else {})
        for store in self.stores:
            costs[len(loops) if store.inner else len(self.axes)] += 1
        return sum(cost * dims.product(map(extent, loops[:depth])) for depth, cost in enumerate(costs) if cost)

    def accesses(self) -> Iterator[tuple[int, Dim, Guard]]:
        yield from ((node.data, node.offset, node.guard) for node in self.nodes if node.op == "load")
        yield from ((store.buffer, store.offset, ()) for store in self.stores)

    def dims(self) -> list[Dim]:
        """Every index expression."""
        return [dim for node in self.nodes for dim in node.dims()] + [store.offset for store in self.stores]

    def shifted(self, bases: dict[int, Dim]) -> LoopNest:
        nodes = tuple(n._replace(offset=n.offset - bases[n.data]) if n.op == "load" else n for n in self.nodes)
        return replace(
            self, nodes=nodes, stores=tuple(s._replace(offset=s.offset - bases[s.buffer]) for s in self.stores)
        )

    def parts(self, show: Callable[[Dim], str]) -> list[Any]:
        """All that its code depends on, as plain data."""
        parts: list[Any] = [len(self.axes), self.row_rank, [show(extent(a)) for a in self.axes + self.inner_axes]]
        for op, dtype, args, data, offset, guard in self.nodes:
            data = (data.low, data.high) if op == "lookup" else data
            parts.append((op, dtype.str, args, data, show(offset), [(show(i), show(size)) for i, size in guard]))
        return parts + [(buffer, show(offset), *rest) for buffer, offset, *rest in self.stores]

    def lines(self, show: Callable[[Dim], str]) -> Iterator[str]:
        yield f"for {_ranges(self.axes, show)} (rows over {self.row_rank}), within {_ranges(self.inner_axes, show)}"
        for i, node in enumerate(self.nodes):
            words = [f"t{arg}" for arg in node.args]
            if node.op == "constant":
                words.append(f"{np.frombuffer(node.data, node.dtype)[0]} (0x{node.data.hex()})")
            elif node.op in ("load", "index"):
                words.append(f"b{node.data}[{show(node.offset)}]" if node.op == "load" else show(node.offset))
            elif node.data is not None:
                words.append(show(node.data.dim) if node.op == "lookup" else node.data)
            words += [f"if 0 <= {show(index)} < {show(size)}" for index, size in node.guard]
            yield f"  t{i}: {node.dtype.name} = {node.op} {' '.join(words)}"
        for store in self.stores:
            notes = " inside" * store.inner + ("" if store.when is None else f" if t{store.when}")
            yield f"  b{store.buffer}[{show(store.offset)}] {store.combine} t{store.value}{notes}"


@dataclass(frozen=True)
class Product(_Identified):
    """b2[batch, row, column] = the sum over depth of b0[left] * b1[right].

    On the CPU it must be separable, and have a depth stride.
    """

    dtype: np.dtype
    batch: Symbol
    row: Symbol
    depth: Symbol
    column: Symbol
    left: Dim
    right: Dim
    panel: int  # within each run of this many columns, `right` is contiguous
    panels: Symbol | None = None  # if given, the rows of work are these runs of columns

    @property
    def row_axes(self) -> tuple[Symbol, ...]:
        return (self.batch, self.row) if self.panels is None else (self.panels,)

    @property
    def own_symbols(self) -> tuple[Symbol, ...]:
        return (self.batch, self.row, self.depth, self.column, *([self.panels] if self.panels else []))

    @property
    def work(self) -> Dim:
        return dims.product(map(extent, (self.batch, self.row, self.depth, self.column)))

    @property
    def output(self) -> Dim:
        return (self.batch.dim * extent(self.row) + self.row.dim) * extent(self.column) + self.column.dim

    @property
    def is_separable(self) -> bool:
        """Whether no term of `left` has both the row and the depth."""
        terms = (Expr({term: 1}) for term in dims.terms_of(self.left) if term)
        return not any({self.row, self.depth} <= dims.symbols_of(term) for term in terms)

    @property
    def depth_stride(self) -> Dim | None:
        """The distance between the rows of `right`, if they are evenly spaced and contiguous within each panel."""
        panel, lane = Symbol("p", 0, dims.ceil_div(extent(self.column), self.panel)), Symbol("j", 0, self.panel)
        offset = dims.substitute(self.right, {self.column: panel.dim * self.panel + lane.dim})
        along, down = dims.linear_in(offset, lane), dims.linear_in(offset, self.depth)
        return down[0] if along and along[0] == 1 and down and not dims.symbols_of(down[0]) & {panel, lane} else None

    def accesses(self) -> Iterator[tuple[int, Dim, Guard]]:
        yield from ((0, self.left, ()), (1, self.right, ()), (2, self.output, ()))

    def dims(self) -> list[Dim]:
        return [self.left, self.right]

    def shifted(self, bases: dict[int, Dim]) -> Product:
        return replace(self, left=self.left - bases[0], right=self.right - bases[1])

    def parts(self, show: Callable[[Dim], str]) -> list[Any]:
        return [self.dtype.str, self.panel, *map(show, (self.left, self.right, *map(extent, self.own_symbols)))]

    def lines(self, show: Callable[[Dim], str]) -> Iterator[str]:
        yield f"product {self.dtype.name} {_ranges(self.own_symbols, show)} in panels of {self.panel}"
        yield f"  b2[{show(self.output)}] add b0[{show(self.left)}] * b1[{show(self.right)}]"


@dataclass(frozen=True)
class RowRoutine(_Identified):
    """One of `row_routines.py`. From each row of b0, of `length`, it makes a row of b2, of `count`. b1 is workspace."""

    op: str
    dtype: np.dtype
    row: Symbol
    length: Dim
    count: Dim

    @property
    def row_axes(self) -> tuple[Symbol, ...]:
        return (self.row,)

    own_symbols = row_axes

    @property
    def work(self) -> Dim:
        reading, writing = ROW_PRIMITIVES[self.op].costs
        return extent(self.row) * (reading * self.length + writing * self.count)

    def accesses(self) -> Iterator[tuple[int, Dim, Guard]]:
        for buffer, size in enumerate(self.dims()):
            yield buffer, self.row.dim * size + Symbol("j", 0, size).dim, ()

    def dims(self) -> list[Dim]:
        """The length of each buffer's rows."""
        return [self.length, ROW_PRIMITIVES[self.op].workspace(self.length), self.count]

    def shifted(self, bases: dict[int, Dim]) -> RowRoutine:
        return self

    def parts(self, show: Callable[[Dim], str]) -> list[Any]:
        return [self.op, self.dtype.str, *map(show, (extent(self.row), self.length, self.count))]

    def lines(self, show: Callable[[Dim], str]) -> Iterator[str]:
        yield f"{self.op} {self.dtype.name} {_ranges(self.row_axes, show)}: {show(self.count)} of {show(self.length)}"


class TransformKind(NamedTuple):
    part: str  # "input", "filter" or "output"; and for the gradient by the filter, "gradient" or "taps"
    tile: tuple[int, ...]
    window: tuple[int, ...]


class TransformSizes(NamedTuple, Generic[_Number]):
    images: _Number
    height: _Number
    width: _Number
    inputs: _Number  # channels
    outputs: _Number
    top: _Number  # zeros before the image
    left: _Number
    count: _Number  # type: ignore[assignment]  # bands of an image; for taps, the height of the outputs
    bands: _Number  # of a block
    columns: _Number  # tiles of a band; for taps, the width of the outputs
    panel: _Number


@dataclass(frozen=True)
class Transform(_Identified):
    """One of Winograd's: see `winograd.py`. Its rows are the bands, or the input channels of a filter."""

    kind: TransformKind
    row: Symbol
    numbers: TransformSizes[Dim]
    spans: tuple[tuple[Dim, Dim], ...]  # for each buffer, the start and the length of what a row may touch

    @property
    def row_axes(self) -> tuple[Symbol, ...]:
        return (self.row,)

    own_symbols = row_axes

    @property
    def work(self) -> Dim:
        (part, tile, window), sizes = self.kind, self.numbers
        length = sizes.outputs * (1 if part in ("filter", "taps") else sizes.columns)
        # A load, a store, and about three operations along each axis, for every point.
        return 8 * extent(self.row) * length * math.prod(size + taps - 1 for size, taps in zip(tile, window))

    def accesses(self) -> Iterator[tuple[int, Dim, Guard]]:
        for buffer, (start, length) in enumerate(self.spans):
            yield buffer, start + Symbol("j", 0, length).dim, ()

    def dims(self) -> list[Dim]:
        return list(self.numbers)

    def shifted(self, bases: dict[int, Dim]) -> Transform:
        return self

    def parts(self, show: Callable[[Dim], str]) -> list[Any]:
        return [*self.kind, *map(show, (extent(self.row), *self.numbers))]

    def lines(self, show: Callable[[Dim], str]) -> Iterator[str]:
        part, tile, window = self.kind
        yield f"Winograd's {part} transform {_ranges(self.row_axes, show)}, tile {list(tile)}, window {list(window)}"


Stage: TypeAlias = LoopNest | Product | RowRoutine | Transform


def copying(size: Dim, dtype: np.dtype) -> LoopNest:
    """The stage that copies b0 to b1."""
    axis = Symbol("i", 0, size)
    return LoopNest((axis,), (), (Node("load", dtype, data=0, offset=axis.dim),), (Store(1, axis.dim, 0),), 1)


def _ranges(axes: tuple[Symbol, ...], show: Callable[[Dim], str]) -> str:
    return "[" + ", ".join(f"{show(axis.dim)} < {show(extent(axis))}" for axis in axes) + "]"


def rows_of(stage: Stage) -> Dim:
    return dims.product(map(extent, stage.row_axes))


def format_stage(stage: Stage) -> str:
    sizes = stage.sizes
    names = {s: f"n{i}" for i, s in enumerate(sizes)} | {s: f"i{i}" for i, s in enumerate(stage.own_symbols)}
    lines = list(stage.lines(lambda dim: dims.format_dim(dim, names.__getitem__)))
    if sizes:
        lines[0] += " given " + ", ".join(f"{s.low} <= {names[s]} <= {s.high} (about {_typical(s)})" for s in sizes)
    return "\n".join(lines)
