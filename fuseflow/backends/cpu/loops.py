"""Generates the code of a loop nest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from fuseflow.backends.code import Vec
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.cpu.transposing import Tile, Tiling, choose_tiling
from fuseflow.backends.cpu.vectorising import choose_vector_axis, lanes_across, native_lanes
from fuseflow.backends.reducing import Accumulator
from fuseflow.backends.scope import Scope
from fuseflow.ir import Expr, Symbol, dims
from fuseflow.ir.program import INT32
from fuseflow.ir.stages import LoopNest, extent

MAX_SETTLED_RUN = 2048  # elements: the code holds as many zeros, for loads that fall in the padding
BYTES_AHEAD = 192  # are prefetched along each line of a transposed tile: the processor follows only a few streams

Body = Callable[[Scope], None]


class _Loops:
    def __init__(self, source: CpuSource, name: str, nest: LoopNest) -> None:
        self.nest, target = nest, source.target
        self.function = StageFunction(source, name, nest.sizes, nest.buffer_count)
        self.code = self.function.code
        for node in nest.nodes:
            source.provide_for(node.dtype)
        self.axis, self.lanes = choose_vector_axis(nest, target)
        self.native = native_lanes(nest, target)
        self.tiling = choose_tiling(nest, self.axis, self.lanes)

    def generate(self) -> None:
        nest, code, function = self.nest, self.code, self.function
        scope = Scope(code, nest, function.pointers, function.sizes)
        for axis in nest.axes:
            if dims.bounds(extent(axis))[0] <= 0:
                with code.when(scope.scalar(extent(axis)) <= 0):
                    code.finish()
        scope.emit_ready()
        tiled = (self.axis, tiling.across) if (tiling := self.tiling) else ()

        def row(scope: Scope) -> None:
            axes = nest.axes[nest.row_rank :]
            if tiling:
                self._loops(scope, [axis for axis in axes if axis not in tiled], partial(self._tiles, tiling))
            else:
                self._loops(scope, axes, self._point)

        if nest.row_rank == 0 or nest.axes[0] in tiled:
            row(scope)
        elif nest.row_rank == 1:
            self._range(scope, nest.axes[0], function.begin, function.end, row)
        else:
            flat = Symbol("row")
            index = dims.unflatten_index(flat.dim, [extent(axis) for axis in nest.row_axes])
            with code.loop(function.begin, function.end) as scope.atoms[flat]:
                row(scope.entered({axis: scope.scalar(i) for axis, i in zip(nest.row_axes, index)}))

    def _loops(self, scope: Scope, axes: Sequence[Symbol], body: Body) -> None:
        """Loops over whole axes, the vectorised one innermost."""
        if not axes:
            return body(scope)
        axis, *rest = sorted(axes, key=lambda axis: axis is self.axis)
        size = extent(axis)

        def inner(scope: Scope) -> None:
            self._loops(scope, rest, body)

        if axis is not self.axis or isinstance(size, Expr):
            return self._range(scope, axis, self.code.vec(0), scope.scalar(size), inner)
        if size <= MAX_SETTLED_RUN:
            scope = scope.with_guards_settled(axis, lambda dtype: self.code.zeros(size * dtype.itemsize))
        whole = size - size % self.lanes
        if whole:
            with self.code.loop(0, whole, self.lanes) as index:
                inner(scope.entered({axis: index}, self.lanes))
        extra, start = size - whole, {axis: self.code.vec(whole)}
        if extra > self.native and extra.bit_count() > 1 and self.nest.inner_axes and axis in self.nest.axes:
            # LLVM would take a running sum of so odd a width apart, lane by lane, at each turn of the inner loop.
            lanes = 1 << extra.bit_length()
            inner(scope.entered(start, lanes, self.code.vector(range(lanes), INT32) < extra))
        elif extra:
            inner(scope.entered(start, extra))

    def _range(self, scope: Scope, axis: Symbol, begin: Vec, end: Vec, body: Body) -> None:
        lanes = self.lanes if axis is self.axis else 1
        with self.code.loop(begin, end - (lanes - 1), lanes) as index:
            body(scope.entered({axis: index}, lanes))
        if lanes > 1:
            with self.code.loop(end - ((end - begin) & (lanes - 1)), end, self.native) as index:
                body(scope.entered({axis: index}, self.native, self.code.tail_mask(end - index, self.native)))

    def _bounds(self, scope: Scope, axis: Symbol) -> tuple[Vec, Vec]:
        if axis in self.nest.row_axes:
            return self.function.begin, self.function.end
        return self.code.vec(0), scope.scalar(extent(axis))

    def _tiles(self, tiling: Tiling, scope: Scope) -> None:
        """The loops over the vectorised axis and the one across it."""
        assert self.axis is not None
        code, axis, (across, height, loads) = self.code, self.axis, tiling
        tiles = {i: Tile(code, code.constant(0, self.nest.nodes[i].dtype, self.lanes), height) for i in loads}
        (top, bottom), (begin, end) = self._bounds(scope, across), self._bounds(scope, axis)

        def points(first: Vec, vector: Scope) -> None:
            with code.loop(0, code.minimum(bottom - first, height)) as number:
                vector.values.update((i, tile.vector(number)) for i, tile in tiles.items())
                self._point(vector.entered({across: first + number}))

        with code.loop(top, bottom, height) as first, code.loop(begin, end, self.lanes) as start:
            stop, mask = code.minimum(start + self.lanes, end), code.tail_mask(bottom - first, height)
            with code.loop(start, stop) as index:
                line = scope.entered({axis: index, across: first}, height, mask)
                for i, tile in tiles.items():
                    tile.set_line(index - start, line.values[i])
                    load = self.nest.nodes[i]
                    code.prefetch(line.pointers[load.data].at(line.scalar(load.offset), load.dtype).at(BYTES_AHEAD))
            for tile in tiles.values():
                tile.transpose()
            if axis not in self.nest.row_axes and extent(axis) % self.lanes == 0:
                points(first, scope.entered({axis: start}, self.lanes))
            else:
                self._range(scope, axis, start, stop, partial(points, first))

    def _point(self, scope: Scope) -> None:
        """All that is done for one point of the outer axes, or for one vector of them."""
        if (position := self.nest.reduction) is not None:
            scope.values[position] = self._reduce(scope, position)
            scope.emit_ready()
        scope.make_stores(inner=False)

    def _reduce(self, scope: Scope, position: int) -> Vec:
        nest, node = self.nest, self.nest.nodes[position]
        across, terms = self.axis in nest.inner_axes, dims.product(map(extent, nest.inner_axes))
        lanes = lanes_across(self.axis, self.lanes) if self.axis and across else scope.lanes
        total = Accumulator(self.code, node, lanes, terms // lanes if across else terms)

        def term(inner: Scope) -> None:
            total.add(inner.values[node.args[0]].splat(inner.lanes), inner.mask if across else None)
            if node.op == "scan":
                inner.values[position] = total.partial()
            inner.make_stores(inner=True)

        self._loops(scope, nest.inner_axes, term)
        return (total.across_lanes() if across else total.partial()).to(node.dtype)


def define_loops(source: CpuSource, name: str, nest: LoopNest) -> None:
    _Loops(source, name, nest).generate()
