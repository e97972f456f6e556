"""The nodes of a loop nest as generated code. A back end opens the loops; nodes come as early as they can."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext

import numpy as np

from fuseflow.backends.code import Function, Vec
from fuseflow.backends.elementwise import apply
from fuseflow.backends.indexing import evaluate, index_type, unsigned
from fuseflow.ir import Dim, Expr, Symbol, dims
from fuseflow.ir.dims import Atom
from fuseflow.ir.program import BOOL, symbols_in
from fuseflow.ir.stages import Guard, LoopNest, Node, Store

MAX_SHUFFLED_STRIDE = 4  # elements this close are loaded with those between them


def stride_along(offset: Dim, axis: Symbol, varying: frozenset[Symbol]) -> int | None:
    """The fixed step of an offset from one lane to the next. `varying` are the symbols that differ between lanes."""
    if not isinstance(offset, Expr):
        return 0
    stride = 0
    for monomial, coefficient in offset.terms.items():
        if len(monomial) == 1 and monomial[0] is axis:
            stride = coefficient
        else:
            for atom in monomial:
                if axis in atom.symbols or not varying.isdisjoint(atom.symbols):
                    return None
    return stride


class Scope:
    """What is known at one place in the loops. What depends on a vectorised axis has `lanes` lanes."""

    def __init__(self, code: Function, nest: LoopNest, pointers: Sequence[Vec], sizes: dict[Atom, Vec]) -> None:
        self.code, self.nest, self.pointers = code, nest, pointers
        self.atoms = dict(sizes)  # for the vectorised axis, its first lane
        self.values: dict[int, Vec] = {}
        self.axis: Symbol | None = None
        self.varying: frozenset[Symbol] = frozenset()
        self.lanes = 1
        self.mask: Vec | None = None  # the lanes that are inside the axis
        self.runs: dict[Node, Vec] = {}  # for loads whose guard was settled before the vectorised loop: their start
        self._conditions: dict[tuple[Dim, Dim], Vec] = {}
        self._compounds = list(dict.fromkeys(atom for dim in nest.dims() for atom in dims.compounds_of(dim)))[::-1]
        self._needs = [frozenset().union(*map(dims.symbols_of, node.dims())) for node in nest.nodes]

    def entered(self, indices: Mapping[Symbol, Vec], lanes: int = 1, mask: Vec | None = None) -> Scope:
        """The scope inside a loop. With several lanes, the last of `indices` is the vectorised axis."""
        inner = object.__new__(type(self))
        inner.__dict__.update(self.__dict__)
        inner.atoms, inner.values, inner._conditions = dict(self.atoms), dict(self.values), dict(self._conditions)
        inner.atoms.update(indices.items())
        if lanes > 1:
            inner.axis, inner.lanes, inner.mask = list(indices)[-1], lanes, mask
            inner.varying = frozenset([inner.axis])
        inner.emit_ready()
        return inner

    def scalar(self, dim: Dim) -> Vec:
        """The value in the first lane."""
        return evaluate(self.code, dim, self.atoms)

    def emit_ready(self) -> None:
        for atom in self._compounds:
            if atom not in self.atoms and self._is_bound(atom.symbols) and not atom.symbols & self.varying:
                self.atoms[atom] = self.scalar(atom.dim)
        for i, node in enumerate(self.nest.nodes):
            if i in self.values or node.op in ("reduce", "scan"):
                continue
            if all(map(self.values.__contains__, node.args)) and self._is_bound(self._needs[i]):
                self.values[i] = self._node(node)

    def _is_bound(self, symbols: frozenset[Symbol]) -> bool:
        return self.atoms.keys() >= symbols

    def _node(self, node: Node) -> Vec:
        args = [self.values[arg] for arg in node.args]
        match node.op:
            case "constant":
                return self.code.constant(np.frombuffer(node.data, node.dtype)[0], node.dtype)
            case "index":
                return self._index(node.offset, index_type(node.offset)).to(node.dtype)
            case "inside":
                return self.code.vec(True if (holds := self._holds(node.guard)) is None else holds, BOOL)
            case "load" if node in self.runs and self.axis is not None:
                address = self.runs[node].at(self.atoms[self.axis], node.dtype)
                return self.code.load(address, node.dtype, self.lanes, self.mask)
            case "load":
                return self._load(self.pointers[node.data], node.offset, node.dtype, self._holds(node.guard))
            case "lookup":
                self.atoms[node.data] = args[0]
                self.varying |= {node.data} if args[0].lanes > 1 else set()
                return args[0]
        return apply(node.op, args, node.dtype)

    def with_guards_settled(self, axis: Symbol, zeros: Callable[[np.dtype], Vec]) -> Scope:
        """For a vectorised loop over a whole axis. A run that is all outside its guard is read from as many zeros."""
        inner = self.entered({})
        inner.runs, along = {}, frozenset([axis])
        for node, needs in zip(self.nest.nodes, self._needs):
            is_run = node.op == "load" and node.guard and stride_along(node.offset, axis, along) == 1
            is_settled = is_run and self._is_bound(needs - along) and axis not in symbols_in(tuple(node.dims()[1:]))
            if is_settled and (holds := inner._holds(node.guard)) is not None:
                start = self.pointers[node.data].at(inner.scalar(node.offset - axis.dim), node.dtype)
                inner.runs[node] = self.code.select(holds, start, zeros(node.dtype))
        return inner

    def _index(self, dim: Dim, dtype: np.dtype) -> Vec:
        """The value in every lane."""
        atoms = self.atoms
        if self.axis is not None and self.axis in dims.symbols_of(dim):
            atoms = atoms | {self.axis: atoms[self.axis].to(dtype) + self.code.vector(range(self.lanes), dtype)}
        return evaluate(self.code, dim, atoms, dtype)

    def _holds(self, guard: Guard) -> Vec | None:
        for pair in guard:
            if pair not in self._conditions:
                index, size = (unsigned(self._index(dim, index_type(*pair))) for dim in pair)
                self._conditions[pair] = index < size
        return _all([self._conditions[pair] for pair in guard])

    def _stride(self, offset: Dim) -> int | None:
        return 0 if self.axis is None else stride_along(offset, self.axis, self.varying)

    def _addresses(self, base: Vec, offset: Dim, dtype: np.dtype) -> Vec:
        varying = dims.terms_with(offset, self.varying)
        return base.at(self.scalar(offset - varying), dtype).at(self._index(varying, index_type(varying)), dtype)

    def alignment(self, buffer: Vec, offset: Dim, dtype: np.dtype) -> int:
        """What the address of a whole vector is known to be a multiple of."""
        return dtype.itemsize

    def _load(self, base: Vec, offset: Dim, dtype: np.dtype, guard: Vec | None) -> Vec:
        code, lanes, stride = self.code, self.lanes, self._stride(offset)
        mask = _all([guard, self.mask])
        if stride == 0:
            address = base.at(self.scalar(offset), dtype)
            if guard is None or mask is None or guard.lanes == 1:
                return code.load(address, dtype, mask=guard)
            return code.select(guard, code.load(address, dtype, mask=code.any(mask)), code.constant(0, dtype))
        if stride == 1:
            return code.load(
                base.at(self.scalar(offset), dtype), dtype, lanes, mask, self.alignment(base, offset, dtype)
            )
        if stride is None or mask is not None or abs(stride) > MAX_SHUFFLED_STRIDE:
            return code.load(self._addresses(base, offset, dtype), dtype, mask=mask)
        span = abs(stride) * (lanes - 1)
        lowest = -span if stride < 0 else 0
        run = code.load(base.at(self.scalar(offset + lowest), dtype), dtype, span + 1)
        return run.shuffle([stride * lane - lowest for lane in range(lanes)])

    def make_stores(self, inner: bool) -> None:
        for store in self.nest.stores:
            if store.inner == inner:
                self.store(store)

    def store(self, store: Store) -> None:
        with nullcontext() if store.when is None else self.code.when(self.values[store.when]):
            (self._store if store.combine == "set" else self.combine)(store, self.values[store.value])

    def combine(self, store: Store, value: Vec) -> None:
        old = self._load(self.pointers[store.buffer], store.offset, value.dtype, None)
        self._store(store, apply(store.combine, [old, value], value.dtype))

    def _store(self, store: Store, value: Vec) -> None:
        base, offset, dtype = self.pointers[store.buffer], store.offset, value.dtype
        if self.axis is None or self._stride(offset) == 1:
            address = base.at(self.scalar(offset), dtype)
            self.code.store(address, value.splat(self.lanes), self.mask, self.alignment(base, offset, dtype))
        else:
            self.code.store(self._addresses(base, offset, dtype), value, self.mask)


def _all(conditions: Sequence[Vec | None]) -> Vec | None:
    given = sorted((condition for condition in conditions if condition is not None), key=lambda vec: vec.lanes)
    return functools.reduce(operator.and_, given) if given else None
