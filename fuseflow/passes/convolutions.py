"""Gives a convolution Winograd's form, where that takes less time than the direct one. See `ir/winograd.py`.

A convolution is known by its indices, so it is found whichever op made it: the gradient by the image is one too.
"""

from __future__ import annotations

import functools
import itertools
import math
from typing import NamedTuple

from fuseflow.ir import Dim, Expr, Instr, Kind, Module, Shape, Value, dims
from fuseflow.ir.program import FLOAT32
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.ir.winograd import MIN_CHANNELS
from fuseflow.passes.accesses import view_index
from fuseflow.passes.rewriting import Rewriter, rewrite

# The numbers of points, down and across, whose error is under 5e-6 of the largest output. It grows with their product.
POINT_COUNTS = (*itertools.product((1, 4, 6), repeat=2), (1, 8), (8, 1))

# Costs, in multiplications of a matrix product.
TRANSFORM_COST = 10  # for each value that a transform of the image makes or reads
WEIGHT_COST = 12  # of fetching a weight, which no near cache holds from one run to the next
FILTER_COST = 40  # more, if the weight is no constant and so must be transformed in each run
MIN_SAVING = 2_000_000  # about what starting two more stages and compiling them is worth
MIN_SPEED_UP = 1.2

MIN_BLOCK_TILES = 24  # rows of each product, which reads all its weights
MIN_BLOCKS = 8  # with fewer, threads do better to share out the points
# Stores this far apart compete for a few sets of the nearest cache, and take three times as long. One more tile in each
# band, which nothing reads, moves them apart.
ALIASED_BYTES = 2048
MIN_SPACED_TILES = 8


class Convolution(NamedTuple):
    image: Value  # [batch, height, width, channel]
    starts: Shape  # the zeros above it and to its left
    filter: Value  # [height, width, input channel, output channel]
    counts: Shape  # the result's batch, height and width


def _convolution_of(b: Rewriter, instr: Instr) -> Convolution | None:
    """If the left operand is the windows of an image, with no stride or dilation, and a filter is what suits it."""
    left, filter = instr.operands
    if (instr.attrs["batch"], instr.attrs["depth"], left.rank, filter.rank) != (0, 3, 6, 4) or left.dtype != FLOAT32:
        return None
    if any(isinstance(size, Expr) for size in filter.shape) or min(map(estimate, filter.shape[2:])) < MIN_CHANNELS:
        return None
    image = left
    index = n, y, x, down, across, channel = tuple(
        0 if size == 1 else dims.axis(position, size).dim for position, size in enumerate(left.shape)
    )
    while (view := b.producers.get(image)) is not None and view.kind is Kind.VIEW:
        image, index = view.operands[0], view_index(view, index)
        if view.op == "windows":
            break
    if index != (n, y + down, x + across, channel) or (image.shape[0], image.shape[3]) != (
        left.shape[0],
        left.shape[5],
    ):
        return None
    starts: Shape = (0, 0)
    if (pad := b.made_by(image, "pad")) and set(pad.attrs["steps"]) == {1}:
        inner, fill = pad.operands[0], b.made_by(pad.operands[1], "constant")
        if fill and fill.attrs["value"] == 0 and inner.shape[::3] == image.shape[::3]:
            image, starts = inner, pad.attrs["starts"][1:3]
    return Convolution(image, starts, filter, left.shape[:3])


def _best_tile(b: Rewriter, conv: Convolution) -> tuple[int, int] | None:
    """It depends on shapes alone, and not on the machine."""
    batch, *counts = map(estimate, conv.counts)
    *window, inputs, outputs = map(estimate, conv.filter.shape)
    weights, is_constant = inputs * outputs, b.made_by(conv.filter, "constant") is not None

    def cost(tile: tuple[int, ...]) -> int:
        tiles = batch * math.prod(-(-count // size) for count, size in zip(counts, tile))
        points = math.prod(size + taps - 1 for size, taps in zip(tile, window))
        each_weight = WEIGHT_COST if is_constant else WEIGHT_COST + FILTER_COST
        return points * (tiles * (weights + TRANSFORM_COST * (inputs + outputs)) + each_weight * weights)

    tiles = [(down - window[0] + 1, across - window[1] + 1) for down, across in POINT_COUNTS]
    # Along an axis with one tap there is nothing to save.
    tiles = [tile for tile in tiles if all(size == 1 if taps == 1 else size > 1 for size, taps in zip(tile, window))]
    direct = math.prod(window) * weights * (batch * math.prod(counts) + WEIGHT_COST)
    best = min(tiles, key=cost, default=None)
    return best if best and cost(best) < min(direct - MIN_SAVING, direct / MIN_SPEED_UP) else None


def _blocks(bands: Dim, columns: Dim, weight_bytes: int, target: Target) -> tuple[Dim, Dim]:
    """How many there are, and the bands of each. A block goes through all three stages while it is in cache."""
    least = -(-MIN_BLOCK_TILES // max(estimate(columns), 1))
    if weight_bytes <= 4 * target.cache_bytes:  # they stay in the cache too, so reading them again costs little
        least = -(-least // 2)
    if estimate(bands) < MIN_BLOCKS * least:
        return 1, bands
    size = next((size for size in range(least, 2 * least) if bands % size == 0), least)
    return dims.ceil_div(bands, size), size


def _in_winograds_form(target: Target, b: Rewriter, instr: Instr) -> Value | None:
    if (conv := _convolution_of(b, instr)) is None or (tile := _best_tile(b, conv)) is None:
        return None
    (batch, height, width), (*window, inputs, outputs) = conv.counts, map(estimate, conv.filter.shape)
    count, columns = dims.ceil_div(height, tile[0]), dims.ceil_div(width, tile[1])
    points = math.prod(size + taps - 1 for size, taps in zip(tile, window))
    blocks, bands = _blocks(batch * count, columns, points * inputs * outputs * FLOAT32.itemsize, target)
    attrs = {"tile": tile, "starts": tuple(conv.starts), "count": count}
    shape = blocks, points, bands, columns
    is_aliased = not isinstance(columns, Expr) and (bands * columns * inputs * FLOAT32.itemsize) % ALIASED_BYTES == 0
    spaced = blocks, points, bands, columns + int(is_aliased and estimate(columns) >= MIN_SPACED_TILES), inputs
    left = b.emit("winograd_input", [conv.image], FLOAT32, spaced, window=tuple(window), **attrs)
    left = b.narrow(left, 3, 0, columns)

    panel = target.panel_width(FLOAT32.itemsize, bands * columns, outputs)
    panels = -(-outputs // panel)
    right = b.emit("winograd_filter", [conv.filter], FLOAT32, (points, panels, inputs, panel), tile=tile)
    right = b.narrow(b.reshape(b.move_axis(right, 1, 2), (points, inputs, panels * panel)), -1, 0, outputs)
    right = b.emit("broadcast", [right], FLOAT32, (blocks, points, inputs, outputs))
    products = b.emit("contract", [left, right], FLOAT32, (*shape, outputs), batch=2, depth=1)

    whole = blocks * bands * tile[0], columns * tile[1], outputs
    rows = b.emit("winograd_output", [products, conv.image, conv.filter], FLOAT32, whole, **attrs)
    images = b.reshape(b.narrow(rows, 0, 0, batch * count * tile[0]), (batch, count * tile[0], *whole[1:]))
    return b.slice(images, [0] * 4, instr.result.shape)


def choose_convolutions(module: Module, target: Target) -> Module:
    if not target.uses_winograd or "windows" not in module.body.ops:
        return module
    return rewrite(module, functools.partial(_in_winograds_form, target), {"contract"})
