"""Describes a matrix product by numbers alone, so that one routine can run nearly all of them.

Along each axis, an operand's offset is a staircase: `slope * i` plus some steps `rise * (i // run)`. The rows of a
convolution over 5 columns in images 7 wide are `i % 5 + 7 * (i // 5)`, which is `i + 2 * (i // 5)`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from fuseflow import errors
from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir.dims import Atom, Compound
from fuseflow.ir.stages import Product, estimate, extent
from fuseflow.ir.target import MAX_UNPACKED_STRIDE, MIN_PACKED_ROWS

MAX_DEPTH = 256  # of one pass, so that a panel stays in cache and long sums are added in blocks
STREAMED_DEPTH = 8  # where the right operand is not packed: so few of its rows are prefetched as streams
MIN_STREAMED_STRIDE = 2048  # bytes between those rows

_Number = TypeVar("_Number")


@dataclass(frozen=True)
class SharedProduct:
    """The routine whose parameters are `Sizes`, `Layout`, then four staircases: those of the left operand along the
    batch, the rows and the depth, and that of the right one along the batch.

    A staircase is its slope and number of steps, then the run and the rise of each.
    """


class Sizes(NamedTuple, Generic[_Number]):
    batches: _Number
    height: _Number
    depth: _Number
    width: _Number
    panel_width: _Number
    panels: _Number
    pass_depth: _Number
    right_stride: _Number  # from one depth to the next
    item_bytes: _Number
    rows_are_panels: _Number  # 1 if the stage's rows of work are its panels, else 0
    copies_panels: _Number  # 1 if the rows of the right operand are so far apart that a copy is quicker to read


class Layout(NamedTuple, Generic[_Number]):
    left_start: _Number
    right_start: _Number
    panel_stride: _Number


def sizes_of(stage: Product) -> Sizes[Dim]:
    if (stride := stage.depth_stride) is None or not stage.is_separable:
        raise errors.InternalError(None, None, f"The operands of a product are not laid out for its tiles: {stage}")
    batches, height, depth, width = map(extent, (stage.batch, stage.row, stage.depth, stage.column))
    apart, has_few_rows = estimate(stride) * stage.dtype.itemsize, estimate(height) < MIN_PACKED_ROWS
    most = STREAMED_DEPTH if has_few_rows and apart >= MIN_STREAMED_STRIDE else MAX_DEPTH
    # Passes of equal depth leave no short last one.
    step = dims.maximum(dims.ceil_div(depth, dims.maximum(1, dims.ceil_div(depth, most))), 1)
    panels = stage.panel, dims.ceil_div(width, stage.panel)
    flags = int(bool(stage.panels)), int(apart > MAX_UNPACKED_STRIDE)
    return Sizes(batches, height, depth, width, *panels, step, stride, stage.dtype.itemsize, *flags)


def panel_start(stage: Product) -> tuple[Symbol, Dim]:
    """The number of a panel, and the right operand's offset in that panel's first column."""
    panel = Symbol("p", 0, dims.ceil_div(extent(stage.column), stage.panel))
    return panel, dims.substitute(stage.right, {stage.column: panel.dim * stage.panel})


def _steps(atom: Atom | None, axis: Symbol) -> list[tuple[Dim, Dim]] | None:
    """An atom as pairs (run, rise), in which a run of 1 is the slope."""
    if atom is axis:
        return [(1, 1)]
    if not isinstance(atom, Compound) or atom.op not in ("//", "%") or axis in dims.symbols_of(atom.right):
        return None
    if (inner := _steps(dims.as_atom(atom.left), axis)) is None or len(inner) > 1:
        return None
    run = inner[0][0]
    return [(run * atom.right, 1)] if atom.op == "//" else [(run, 1), (run * atom.right, -atom.right)]


def _staircases(offset: Dim, axes: tuple[Symbol, ...]) -> tuple[Dim, list[dict[Dim, Dim]]] | None:
    """The offset where all the axes are 0, and for each axis the rises by their runs."""
    start: Dim = 0
    staircases: dict[Symbol, dict[Dim, Dim]] = {axis: {1: 0} for axis in axes}
    for monomial, coefficient in dims.terms_of(offset).items():
        moving = [(atom, axis) for atom in monomial for axis in axes if axis in atom.symbols]
        factor = dims.from_terms({tuple(atom for atom in monomial if atom.symbols.isdisjoint(axes)): coefficient})
        if not moving:
            start += factor
        elif len(moving) > 1 or (steps := _steps(*moving[0])) is None:
            return None
        else:
            rises = staircases[moving[0][1]]
            for run, rise in steps:
                rises[run] = rises.get(run, 0) + factor * rise
    return start, list(staircases.values())


def layout_of(stage: Product) -> tuple[Dim, ...] | None:
    """The parameters of `SharedProduct`, unless an offset is no sum of staircases, as when a window is reversed."""
    sizes, (panel, start) = sizes_of(stage), panel_start(stage)
    left = _staircases(stage.left, (stage.batch, stage.row, stage.depth))
    right = _staircases(start, (stage.batch, panel, stage.depth))
    if left is None or right is None or len(right[1][1]) > 1:
        return None
    parameters = [*sizes, *Layout(left[0], right[0], right[1][1][1])]
    for rises in (*left[1], right[1][0]):
        slope = rises.pop(1)
        steps = [(dims.maximum(run, 1), rise) for run, rise in rises.items() if rise != 0]
        parameters += [slope, len(steps), *(number for step in steps for number in step)]
    return tuple(parameters)
