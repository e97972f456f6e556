"""Generates the outer loops of a matrix product, which fill tables of offsets and call the routines of `tiles.py`."""

from __future__ import annotations

from fuseflow import errors
from fuseflow.backends.code import Vec
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.cpu.tiles import Panel, Tile, tile_heights
from fuseflow.backends.indexing import evaluate
from fuseflow.ir import Dim, Expr, Symbol, dims
from fuseflow.ir.program import INT64
from fuseflow.ir.stages import Product, estimate, extent
from fuseflow.ir.target import Target

MAX_DEPTH = 256  # of one pass, so that a panel stays in cache and long sums are added in blocks
STREAMED_DEPTH = 8  # where the right operand is not packed: so few of its rows are prefetched as streams
MIN_STREAMED_STRIDE = 2048  # bytes between those rows
MAX_ROWS = 240  # of one pass, so that their part of the left operand stays in cache; a multiple of the tiles' heights


def tiles_of(stage: Product, target: Target) -> list[Tile]:
    """The routine for whole panels, then that for a narrower last one, if there can be one."""
    rest, rows = extent(stage.column) % stage.panel, dims.bounds(extent(stage.row))[1]
    shapes = [(stage.panel, False)] + [(stage.panel, True) if isinstance(rest, Expr) else (rest, False)] * (rest != 0)
    return [
        Tile(stage.dtype, tile_heights(stage.dtype, width, rows, target), width, masked) for width, masked in shapes
    ]


def define_product(source: CpuSource, name: str, stage: Product) -> None:
    if (stride := stage.depth_stride) is None or not stage.is_separable:
        raise errors.InternalError(None, None, f"The operands of a product are not laid out for its tiles: {stage}")
    function = StageFunction(source, name, stage, routines=len(tiles_of(stage, source.target)))
    code, atoms, dtype = function.code, function.sizes, stage.dtype
    left, right, result, *routines = function.pointers

    def value(dim: Dim) -> Vec:
        return evaluate(code, dim, atoms)

    def fill(table: Vec, axis: Symbol, offset: Dim, first: Vec, count: Vec) -> None:
        with code.loop(0, count) as i:
            code.store(table.at(i, INT64), evaluate(code, offset, atoms | {axis: first + i}))

    along_depth = dims.terms_with(stage.left, [stage.depth])
    panel = Symbol("p", 0, dims.ceil_div(extent(stage.column), stage.panel))
    panel_start = dims.substitute(stage.right, {stage.column: panel.dim * stage.panel})
    # Passes of equal depth leave no short last one.
    most = STREAMED_DEPTH if estimate(stride) * dtype.itemsize >= MIN_STREAMED_STRIDE else MAX_DEPTH
    step = dims.ceil_div(extent(stage.depth), dims.maximum(1, dims.ceil_div(extent(stage.depth), most)))
    height, depth, width = (value(extent(axis)) for axis in (stage.row, stage.depth, stage.column))
    begin, end, panels = function.begin, function.end, (code.vec(0), value(extent(panel)))
    if stage.panels is not None:
        begin, end, panels = code.vec(0), value(extent(stage.batch)) * height, (begin, end)
    row_offsets, depth_offsets = code.array(MAX_ROWS, INT64), code.array(MAX_DEPTH, INT64)

    with code.loop(begin // height, (end + height - 1) // height) as batch:
        atoms[stage.batch] = batch
        top, bottom = code.maximum(begin - batch * height, 0), code.minimum(end - batch * height, height)
        with code.loop(top, bottom, MAX_ROWS) as row:
            rows = code.minimum(bottom - row, MAX_ROWS)
            fill(row_offsets, stage.row, stage.left - along_depth, row, rows)
            with code.loop(0, code.maximum(depth, 1), value(dims.maximum(step, 1))) as k:
                atoms[stage.depth], count = k, code.minimum(depth - k, value(step))
                fill(depth_offsets, stage.depth, along_depth, k, count)
                with code.loop(*panels) as atoms[panel]:
                    column = atoms[panel] * stage.panel
                    tables = left, row_offsets, depth_offsets
                    starts = (
                        right.at(value(panel_start), dtype),
                        result.at((batch * height + row) * width + column, dtype),
                    )
                    arguments = Panel(*tables, *starts, rows, count, width - column, value(stride), width, k)
                    code.call(code.select(width - column < stage.panel, routines[-1], routines[0]), arguments)
