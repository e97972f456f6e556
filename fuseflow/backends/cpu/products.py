"""Generates the outer loops of a matrix product, which fill tables of offsets and call the routines of `tiles.py`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from fuseflow.backends.code import Function, Vec
from fuseflow.backends.cpu.product_layouts import MAX_DEPTH, Layout, Sizes, panel_start, sizes_of
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.cpu.tiles import Panel
from fuseflow.backends.indexing import evaluate, unsigned
from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir.alignment import ALIGNMENT
from fuseflow.ir.program import INT64
from fuseflow.ir.stages import Product
from fuseflow.ir.target import MAX_PANEL_VECTORS, MIN_PACKED_ROWS

MAX_ROWS = 256  # of one pass, so that their part of the left operand stays in cache


class _Offsets(Protocol):
    """Where the operands' elements are. The left operand's offset is its batch's, plus one from each table."""

    varies_by_batch: bool  # or else one batch's tables serve the next

    def start_batch(self, batch: Vec) -> Vec: ...

    def fill_rows(self, table: Vec, first: Vec, count: Vec) -> None: ...

    def fill_depths(self, table: Vec, first: Vec, count: Vec) -> None: ...

    def right(self, depth: Vec, panel: Vec) -> Vec: ...


class _Expressions:
    """The offsets of one stage, whatever their form."""

    varies_by_batch = True

    def __init__(self, function: StageFunction, stage: Product) -> None:
        self.code, self.atoms, self.stage = function.code, dict(function.sizes), stage
        self.along_depth = dims.terms_with(stage.left, [stage.depth])

    def start_batch(self, batch: Vec) -> Vec:
        self.atoms[self.stage.batch] = batch
        return self.code.vec(0)

    def _fill(self, table: Vec, axis: Symbol, offset: Dim, first: Vec, count: Vec) -> None:
        with self.code.loop(0, count) as i:
            self.code.store(table.at(i, INT64), evaluate(self.code, offset, self.atoms | {axis: first + i}))

    def fill_rows(self, table: Vec, first: Vec, count: Vec) -> None:
        self._fill(table, self.stage.row, self.stage.left - self.along_depth, first, count)

    def fill_depths(self, table: Vec, first: Vec, count: Vec) -> None:
        self._fill(table, self.stage.depth, self.along_depth, first, count)

    def right(self, depth: Vec, panel: Vec) -> Vec:
        symbol, start = panel_start(self.stage)
        return evaluate(self.code, start, self.atoms | {self.stage.depth: depth, symbol: panel})


def _quotient(a: Vec, b: Vec) -> Vec:
    return (unsigned(a) // unsigned(b)).bits(INT64)


class _Staircase:
    """One that is read from the parameters, from `position` on."""

    def __init__(self, function: StageFunction, position: Vec) -> None:
        self.code, self.parameter = function.code, function.parameter
        self.slope, self.start = self.parameter(position), position + 2
        self.end = self.start + 2 * self.parameter(position + 1)

    def at(self, index: Vec) -> Vec:
        total = self.code.cell(self.slope * index)
        with self.code.loop(self.start, self.end, 2) as step:
            total.set(total.get() + _quotient(index, self.parameter(step)) * self.parameter(step + 1))
        return total.get()

    def fill(self, table: Vec, first: Vec, count: Vec) -> None:
        """Divides once for each step, and not for each entry: it marks the rises in the table, and sums them up."""
        code, filled = self.code, self.code.fresh("filled")
        total = code.cell(self.slope * first)
        with code.when(self.start.eq(self.end)):
            with code.loop(0, count) as i:
                code.store(table.at(i, INT64), total.get() + self.slope * i)
            code.jump(filled)
        with code.loop(0, count, 4) as i:  # the tables' lengths are multiples of this
            code.store(table.at(i, INT64), code.constant(0, INT64, 4))
        with code.loop(self.start, self.end, 2) as step:
            run, rise = self.parameter(step), self.parameter(step + 1)
            climbed = _quotient(first, run)
            total.set(total.get() + climbed * rise)
            with code.loop((climbed + 1) * run - first, count, run) as i:
                code.store(table.at(i, INT64), code.load(table.at(i, INT64), INT64) + rise)
        with code.loop(0, count) as i:
            total.set(total.get() + code.load(table.at(i, INT64), INT64))
            code.store(table.at(i, INT64), total.get() + self.slope * i)
        code.place(filled)


class _Staircases:
    """The offsets that the parameters describe."""

    varies_by_batch = False

    def __init__(self, function: StageFunction, sizes: Sizes[Vec]) -> None:
        self.right_stride, end = sizes.right_stride, len(sizes) + len(Layout._fields)
        self.layout = Layout(*map(function.parameter, range(len(sizes), end)))
        self.left_batches = _Staircase(function, function.code.vec(end))
        self.rows = _Staircase(function, self.left_batches.end)
        self.depths = _Staircase(function, self.rows.end)
        self.right_batches = _Staircase(function, self.depths.end)

    def start_batch(self, batch: Vec) -> Vec:
        self.right_base = self.layout.right_start + self.right_batches.at(batch)
        return self.layout.left_start + self.left_batches.at(batch)

    def fill_rows(self, table: Vec, first: Vec, count: Vec) -> None:
        self.rows.fill(table, first, count)

    def fill_depths(self, table: Vec, first: Vec, count: Vec) -> None:
        self.depths.fill(table, first, count)

    def right(self, depth: Vec, panel: Vec) -> Vec:
        return self.right_base + depth * self.right_stride + panel * self.layout.panel_stride


def _remembering(code: Function, forgets: bool) -> Callable[[Vec, Vec], Vec]:
    """Tells whether a table still holds the entries from `first` on, and takes it that it will from now on."""
    cells = code.cell(-1), code.cell(-1)

    def holds(first: Vec, count: Vec) -> Vec:
        is_same = cells[0].get().eq(first) & cells[1].get().eq(count) & (not forgets)
        cells[0].set(first)
        cells[1].set(count)
        return is_same

    return holds


def _nearby(function: StageFunction, sizes: Sizes[Vec], panel: Vec, depth: Vec, may_copy: Vec) -> tuple[Vec, Vec]:
    """Where the tiles are to read one pass of a panel, and its stride there. That may be a copy on the stack."""
    code, vector_bytes, length = function.code, function.target.vector_bytes, sizes.panel_width * sizes.item_bytes
    copy = code.stack(f"[{MAX_DEPTH * MAX_PANEL_VECTORS * vector_bytes} x i8], align {ALIGNMENT}")
    copies = may_copy & sizes.copies_panels.ne(0) & (length % vector_bytes).eq(0)
    with code.when(copies), code.loop(0, depth) as k, code.loop(0, length, vector_bytes) as i:
        vector = code.load(panel.at(k * sizes.right_stride * sizes.item_bytes + i), INT64, vector_bytes // 8, align=1)
        code.store(copy.at(k * length + i), vector)
    return code.select(copies, copy, panel), code.select(copies, sizes.panel_width, sizes.right_stride)


def _write_loops(function: StageFunction, sizes: Sizes[Vec], offsets: _Offsets) -> None:
    code, (left, right, result, whole_tile, last_tile) = function.code, function.pointers
    height, depth, width, by_panels = sizes.height, sizes.depth, sizes.width, sizes.rows_are_panels.ne(0)
    begin, end = code.select(by_panels, 0, function.begin), code.select(by_panels, sizes.batches * height, function.end)
    panels = code.select(by_panels, function.begin, 0), code.select(by_panels, function.end, sizes.panels)
    row_offsets, depth_offsets = code.array(MAX_ROWS, INT64), code.array(MAX_DEPTH, INT64)
    with code.when(end <= begin):
        code.finish()
    batch = code.cell(0)
    with code.when(begin >= height):
        batch.set(_quotient(begin, height))
    has_rows, has_depths = (_remembering(code, offsets.varies_by_batch) for _ in range(2))
    with code.loop(batch.get() * height, end, height) as before:
        matrix = left.at(offsets.start_batch(batch.get()) * sizes.item_bytes)
        batch.set(batch.get() + 1)
        top, bottom = code.maximum(begin - before, 0), code.minimum(end - before, height)
        with code.loop(top, bottom, MAX_ROWS) as row:
            with code.when(~has_rows(row, rows := code.minimum(bottom - row, MAX_ROWS))):
                offsets.fill_rows(row_offsets, row, rows)
            with code.loop(0, code.maximum(depth, 1), sizes.pass_depth) as k:
                with code.when(~has_depths(k, count := code.minimum(depth - k, sizes.pass_depth))):
                    offsets.fill_depths(depth_offsets, k, count)
                with code.loop(*panels) as panel:
                    column, is_last = panel * sizes.panel_width, (panel + 1).eq(panels[1])
                    # After the last pass comes whatever follows in memory, which may be the next batch's.
                    back = code.select(k + count < depth, panels[0], panel)
                    following = code.select(is_last, k + count, k), code.select(is_last, back, panel + 1)
                    is_whole, start = width - column >= sizes.panel_width, offsets.right(k, panel) * sizes.item_bytes
                    source, stride = _nearby(
                        function, sizes, right.at(start), count, is_whole & (rows >= MIN_PACKED_ROWS)
                    )
                    starts = (
                        source,
                        right.at(offsets.right(*following) * sizes.item_bytes),
                        result.at(((before + row) * width + column) * sizes.item_bytes),
                    )
                    tables, strides = (matrix, row_offsets, depth_offsets), (stride, sizes.right_stride, width)
                    arguments = Panel(*tables, *starts, rows, count, width - column, *strides, k)
                    code.call(code.select(is_whole, whole_tile, last_tile), arguments)


def define_product(source: CpuSource, name: str, stage: Product) -> None:
    function = StageFunction(source, name, stage.sizes, pointers=5)
    sizes = Sizes(*(evaluate(function.code, size, function.sizes) for size in sizes_of(stage)))
    _write_loops(function, sizes, _Expressions(function, stage))


def define_shared_product(source: CpuSource, name: str) -> None:
    function = StageFunction(source, name, (), pointers=5)
    sizes = Sizes(*map(function.parameter, range(len(Sizes._fields))))
    _write_loops(function, sizes, _Staircases(function, sizes))
