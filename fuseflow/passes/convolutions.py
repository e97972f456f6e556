"""Gives a convolution a form that takes less time than the direct one: mostly Winograd's, of `ir/winograd.py`.

A convolution is known by its indices, so it is found whichever op made it: the gradient by the image is one too.
That by the filter multiplies the same windows, transposed.
"""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Collection, Iterable
from typing import NamedTuple

from fuseflow.ir import Dim, Expr, Instr, Kind, Module, Shape, Value, dims
from fuseflow.ir.forms import origin_and_recipe
from fuseflow.ir.program import FLOAT32
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.ir.winograd import MIN_CHANNELS, is_too_small
from fuseflow.passes.accesses import view_index
from fuseflow.passes.rewriting import Rewriter, rewrite

# The numbers of points, down and across, whose error is under 5e-6 of the largest output. It grows with their product.
SUMMED_POINT_COUNTS = tuple(itertools.product((1, 4, 6), repeat=2))  # for a filter's gradient, whose sums are longer
POINT_COUNTS = (*SUMMED_POINT_COUNTS, (1, 8), (8, 1))
MAX_TILE_OUTPUTS = 16  # with more, as a filter of 2 by 2 would get, the error exceeds that bound
MAX_TAPS_OF_LONG_SUMS = 9  # a larger filter's gradient stays under it only if its sums are short
SHORT_SUM = 128  # tiles

# Costs, in multiplications of a matrix product.
TRANSFORM_COST = 10  # for each value that a transform of the image makes or reads
WEIGHT_COST = 12  # of fetching a weight, which no near cache holds from one run to the next
FILTER_COST = 40  # more, if the weight is neither constant nor steady, and so must be transformed in each run
MIN_SAVING = 2_000_000  # about what starting two more stages and compiling them is worth
MIN_SPEED_UP = 1.2

MIN_BLOCK_TILES = 24  # rows of each product, which reads all its weights
MIN_BLOCKS = 8  # with fewer, threads do better to share out the points
MIN_SUMMED_TILES = 64  # in a block of a filter's gradient, which stores a part of each sum
SUMMED_TILES_BY_CHANNEL = 2  # so that those parts take less memory than the transformed tiles would
MAX_SUMMED_BLOCKS = 128

FEW_OUTPUTS = range(3, 9)  # channels that leave a tile's lanes idle. Fewer are plain sums along the input channels
MAX_COLUMNS = 11  # of such a filter, each of which is a term of one loop body


class Convolution(NamedTuple):
    image: Value  # [batch, height, width, channel]
    starts: Shape  # the zeros above it and to its left
    padded: Value  # with those zeros and the others
    filter_shape: tuple[int, ...]  # [height, width, input channel, output channel]
    counts: Shape  # the batch, height and width of its outputs


def convolution_of(b: Rewriter, instr: Instr, by_filter: bool = False) -> Convolution | None:
    """If the left operand is the windows of an image, with no stride or dilation, and its channels are enough.

    The right operand is the filter; or with `by_filter` it is the outputs' gradient, and the result is the filter's.
    """
    left, right = instr.operands
    if (instr.attrs["batch"], instr.attrs["depth"], left.rank, right.rank) != (0, 3, 6, 4) or left.dtype != FLOAT32:
        return None
    filter_shape, counts = (instr.result.shape, left.shape[3:]) if by_filter else (right.shape, left.shape[:3])
    if any(isinstance(size, Expr) for size in filter_shape) or estimate(filter_shape[2]) < MIN_CHANNELS:
        return None
    image = left
    index = tuple(0 if size == 1 else dims.axis(position, size).dim for position, size in enumerate(left.shape))
    n, y, x, down, across, channel = index[3:] + index[:3] if by_filter else index
    while (view := b.producers.get(image)) is not None and view.kind is Kind.VIEW:
        image, index = view.operands[0], view_index(view, index)
        if view.op == "windows":
            break
    if index != (n, y + down, x + across, channel) or image.shape[::3] != (counts[0], filter_shape[2]):
        return None
    starts: Shape = (0, 0)
    padded = image
    if (pad := b.made_by(image, "pad")) and set(pad.attrs["steps"]) == {1}:
        inner, fill = pad.operands[0], b.made_by(pad.operands[1], "constant")
        if fill and fill.attrs["value"] == 0 and inner.shape[::3] == image.shape[::3]:
            image, starts = inner, pad.attrs["starts"][1:3]
    return Convolution(image, tuple(starts), padded, tuple(map(estimate, filter_shape)), counts)


def _points(tile: tuple[int, ...], conv: Convolution) -> int:
    return math.prod(size + taps - 1 for size, taps in zip(tile, conv.filter_shape))


def _best_tile(conv: Convolution, point_counts: Iterable[tuple[int, ...]], is_kept: bool) -> tuple[int, int] | None:
    """It depends on shapes alone, and not on the machine."""
    (batch, *counts), (*window, inputs, outputs) = map(estimate, conv.counts), conv.filter_shape
    if is_too_small([*map(estimate, conv.image.shape[1:3])], window, [*map(estimate, conv.starts)]):
        return None
    weights, each_weight = inputs * outputs, WEIGHT_COST if is_kept else WEIGHT_COST + FILTER_COST

    def cost(tile: tuple[int, ...]) -> int:
        tiles = batch * math.prod(-(-count // size) for count, size in zip(counts, tile))
        return _points(tile, conv) * (tiles * (weights + TRANSFORM_COST * (inputs + outputs)) + each_weight * weights)

    tiles = [(down - window[0] + 1, across - window[1] + 1) for down, across in point_counts]
    # Along an axis with one tap there is nothing to save.
    tiles = [tile for tile in tiles if all(size == 1 if taps == 1 else size > 1 for size, taps in zip(tile, window))]
    tiles = [tile for tile in tiles if math.prod(tile) <= MAX_TILE_OUTPUTS]
    direct = math.prod(window) * weights * (batch * math.prod(counts) + WEIGHT_COST)
    best = min(tiles, key=cost, default=None)
    return best if best and cost(best) < min(direct - MIN_SAVING, direct / MIN_SPEED_UP) else None


class _Tiling:
    """How the outputs are cut into tiles, bands and blocks. A block goes through all stages while it is in cache."""

    def __init__(self, conv: Convolution, tile: tuple[int, int], fewest: int, wanted: int) -> None:
        """A block has at least the `fewest` tiles, and the `wanted` number if that leaves enough blocks."""
        self.count, self.columns = (dims.ceil_div(size, side) for size, side in zip(conv.counts[1:], tile))
        total, width = conv.counts[0] * self.count, max(estimate(self.columns), 1)
        least = max(-(-fewest // width), min(wanted // width, estimate(total) // (2 * MIN_BLOCKS)))
        self.blocks: Dim = 1
        self.bands = total
        if estimate(total) >= MIN_BLOCKS * least:
            self.bands = next((size for size in range(least, 2 * least) if total % size == 0), least)
            self.blocks = dims.ceil_div(total, self.bands)
        self.shape = self.blocks, _points(tile, conv), self.bands, self.columns
        self.attrs = {"tile": tile, "count": self.count}


def _transformed_input(b: Rewriter, conv: Convolution, tiling: _Tiling, again: int) -> Value:
    shape, window = (*tiling.shape, conv.filter_shape[2]), conv.filter_shape[:2]
    attrs = tiling.attrs | {"window": window, "starts": conv.starts, "again": again}
    return b.emit("winograd_input", [conv.image], FLOAT32, shape, **attrs)


def _outputs(b: Rewriter, conv: Convolution, filter: Value, target: Target, is_kept: bool) -> Value | None:
    if (tile := _best_tile(conv, POINT_COUNTS, is_kept)) is None:
        return None
    (inputs, outputs), points = conv.filter_shape[2:], _points(tile, conv)
    # Weights that stay in the cache too cost little to read again.
    stay = points * inputs * outputs * FLOAT32.itemsize <= 4 * target.cache_bytes
    fitting = target.cache_bytes // (points * (inputs + outputs) * FLOAT32.itemsize)
    tiling = _Tiling(conv, tile, MIN_BLOCK_TILES // 2 if stay else MIN_BLOCK_TILES, fitting)
    (blocks, _, bands, columns), left = tiling.shape, _transformed_input(b, conv, tiling, again=0)

    panel = target.panel_width(FLOAT32.itemsize, bands * columns, outputs)
    panels = -(-outputs // panel)
    right = b.emit("winograd_filter", [filter], FLOAT32, (points, panels, inputs, panel), tile=tile)
    right = b.narrow(b.reshape(b.move_axis(right, 1, 2), (points, inputs, panels * panel)), -1, 0, outputs)
    right = b.emit("broadcast", [right], FLOAT32, (blocks, points, inputs, outputs))
    products = b.emit("contract", [left, right], FLOAT32, (*tiling.shape, outputs), batch=2, depth=1)

    whole, (batch, *sides) = (blocks * bands * tile[0], columns * tile[1], outputs), conv.counts
    rows = b.emit("winograd_output", [products, conv.image, filter], FLOAT32, whole, starts=conv.starts, **tiling.attrs)
    height = tiling.count * tile[0]
    images = b.reshape(b.narrow(rows, 0, 0, batch * height), (batch, height, *whole[1:]))
    return b.slice(images, [0] * 4, (batch, *sides, outputs))


def _filter_gradient(b: Rewriter, conv: Convolution, gradient: Value) -> Value | None:
    if (tile := _best_tile(conv, SUMMED_POINT_COUNTS, False)) is None:
        return None
    *window, inputs, outputs = conv.filter_shape
    tiles = estimate(dims.product(conv.counts)) // math.prod(tile)
    fewest = max(MIN_SUMMED_TILES, SUMMED_TILES_BY_CHANNEL * min(inputs, outputs), tiles // MAX_SUMMED_BLOCKS)
    tiling = _Tiling(conv, tile, fewest, 0)
    if math.prod(window) > MAX_TAPS_OF_LONG_SUMS and not dims.proves_le(tiling.bands * tiling.columns, SHORT_SUM):
        return None
    left = b.move_axis(_transformed_input(b, conv, tiling, again=1), 4, 2)
    shape = *tiling.shape, outputs
    right = b.emit("winograd_gradient", [gradient], FLOAT32, shape, window=tuple(window), **tiling.attrs)
    parts = b.emit("contract", [left, right], FLOAT32, (*shape[:2], inputs, outputs), batch=2, depth=2)
    operands = [b.reduce("add", parts, [0]), conv.image, gradient]
    return b.emit("winograd_taps", operands, FLOAT32, conv.filter_shape, tile=tile, starts=conv.starts)


def _column_by_column(b: Rewriter, conv: Convolution, filter: Value) -> Value:
    """Each column of the filter is applied to each column of the image, and the results are added up with a shift.

    So the product is as many times wider as the filter is, and does the same multiplications.
    """
    (down, across, inputs, outputs), (batch, height, width) = conv.filter_shape, conv.counts
    rows = b.slice(
        b.windows(conv.padded, [1], [down], [1], [1]), [0] * 5, (batch, height, width + across - 1, inputs, down)
    )
    shares = b.contract(b.move_axis(rows, 4, 3), "nyxdc", filter, "dacf", "nyxaf")
    shape = batch, height, width, 1, outputs
    shifted = (b.slice(shares, [0, 0, column, column, 0], shape) for column in range(across))
    return b.reshape(functools.reduce(operator.add, shifted), (*conv.counts, outputs))


def _in_a_faster_form(target: Target, steady: Collection[Value], b: Rewriter, instr: Instr) -> Value | None:
    right = instr.operands[1]
    if conv := convolution_of(b, instr):
        _, across, _, outputs = conv.filter_shape
        if outputs in FEW_OUTPUTS and 1 < across <= MAX_COLUMNS and estimate(instr.operands[0].size) >= MIN_SAVING:
            return _column_by_column(b, conv, right)
        is_kept = b.made_by(right, "constant") is not None or origin_and_recipe(right, b.producers)[0] in steady
        return _outputs(b, conv, right, target, is_kept) if outputs >= MIN_CHANNELS else None
    conv = convolution_of(b, instr, by_filter=True)
    return _filter_gradient(b, conv, right) if conv and conv.filter_shape[3] >= MIN_CHANNELS else None


def choose_convolutions(module: Module, target: Target) -> Module:
    if not target.uses_winograd or "windows" not in module.body.ops:
        return module
    return rewrite(module, functools.partial(_in_a_faster_form, target, module.steady_values), {"contract"})
