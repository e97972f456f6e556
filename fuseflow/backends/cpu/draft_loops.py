"""Generates the code of a draft (see `drafts.py`)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import numpy as np

from fuseflow.backends.code import Vec
from fuseflow.backends.cpu.drafts import Draft
from fuseflow.backends.cpu.pools import Header
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.elementwise import apply
from fuseflow.backends.maths.floats import fraction_bits, unsigned
from fuseflow.backends.scope import Scope
from fuseflow.ir import Dim, Symbol
from fuseflow.ir.dims import Atom
from fuseflow.ir.meaning import identity_of
from fuseflow.ir.program import BOOL, INT64
from fuseflow.ir.stages import LoopNest, Node, Store, extent

MAX_LANES = 64  # four of the widest registers
_MAKES_BITS = ("constant", "bitcast", "rem")  # any other result is flushed, or has the magnitude of an operand


class _WatchfulScope(Scope):
    """Notes a denormal that comes in, and a NaN whose bits could be seen."""

    def __init__(self, function: StageFunction, nest: LoopNest, sizes: dict[Atom, Vec]) -> None:
        super().__init__(function.code, nest, function.pointers, sizes)
        self.gave_up = function.code.cell(False, BOOL)

    def _watch_denormal(self, value: Vec) -> Vec:
        if value.dtype.kind == "f":
            is_denormal = (unsigned(value) << 1) - 1 < (2 << fraction_bits(value)) - 1
            self.gave_up.set(self.gave_up.get() | is_denormal)
        return value

    def _watch_nan(self, value: Vec) -> None:
        if value.dtype.kind == "f":
            self.gave_up.set(self.gave_up.get() | value.ne(value))

    def _node(self, node: Node) -> Vec:
        if node.op == "bitcast":
            self._watch_nan(self.values[node.args[0]])
        return self._watch_denormal(super()._node(node)) if node.op in _MAKES_BITS else super()._node(node)

    def _load(self, base: Vec, offset: Dim, dtype: np.dtype, guard: Vec | None) -> Vec:
        return self._watch_denormal(super()._load(base, offset, dtype, guard))

    def _store(self, store: Store, value: Vec) -> None:
        self._watch_nan(value)
        super()._store(store, value)


@contextmanager
def _loops(scope: Scope, axes: Sequence[Symbol]) -> Iterator[Scope]:
    with ExitStack() as loops:
        for axis in axes:
            scope = scope.entered({axis: loops.enter_context(scope.code.loop(0, scope.scalar(extent(axis))))})
        yield scope


def _reduce(scope: Scope, position: int, lanes: Vec) -> Vec:
    """As `Accumulator` does with a vector along the last inner axis, but one lane at a time."""
    code, nest, node = scope.code, scope.nest, scope.nest.nodes[position]
    identity, totals = code.constant(identity_of(node.data, node.dtype), node.dtype), code.array(MAX_LANES, node.dtype)

    def total(lane: Vec | int) -> Vec:
        return code.load(totals.at(lane, node.dtype), node.dtype)

    def add(lane: Vec, value: Vec) -> Vec:
        code.store(totals.at(lane, node.dtype), value := apply(node.data, [total(lane), value], node.dtype))
        return value

    with code.loop(0, lanes) as lane:
        code.store(totals.at(lane, node.dtype), identity)
    with _loops(scope, nest.inner_axes[:-1]) as outer:
        with _loops(outer, last := nest.inner_axes[-1:]) as inner:
            lane = inner.atoms[last[0]] & (lanes - 1) if last else code.vec(0)
            so_far = add(lane, inner.values[node.args[0]])
            if node.op == "scan":
                inner.values[position] = so_far
            inner.make_stores(inner=True)
        if last and node.op == "reduce" and node.data == "add":  # adding the 0 that fills a vector turns -0 into 0
            size = outer.scalar(extent(last[0]))
            with code.loop(size, (size + lanes - 1) & -lanes) as beyond:
                add(beyond & (lanes - 1), identity)
    half = code.cell(lanes >> 1)
    with code.forever() as combined:
        code.jump(combined, half.get().eq(0))
        with code.loop(0, half.get()) as lane:
            add(lane, total(lane + half.get()))
        half.set(half.get() >> 1)
    return total(0)


def define_draft(source: CpuSource, name: str, draft: Draft) -> None:
    nest, function = draft.nest, StageFunction(source, name, (), draft.nest.buffer_count)
    code, sizes = function.code, {symbol: function.parameter(i) for i, symbol in enumerate(nest.sizes)}
    scope = _WatchfulScope(function, nest, dict(sizes.items()))
    for axis in nest.axes:
        with code.when(scope.scalar(extent(axis)) <= 0):
            code.finish()
    scope.emit_ready()
    with code.loop(*((function.begin, function.end) if nest.row_rank else (0, 1))) as row:
        index = {}
        for axis in reversed(nest.row_axes[1:]):
            size = scope.scalar(extent(axis))
            row, index[axis] = row // size, row % size
        index.update((axis, row) for axis in nest.row_axes[:1])
        with _loops(scope.entered(index), nest.axes[nest.row_rank :]) as point:
            if (position := nest.reduction) is not None:
                point.values[position] = _reduce(point, position, function.parameter(len(sizes)))
                point.emit_ready()
            point.make_stores(inner=False)
    with code.when(scope.gave_up.get()):
        code.store(function.registers.at(Header.GAVE_UP - Header.SIZE, INT64), code.vec(1))
