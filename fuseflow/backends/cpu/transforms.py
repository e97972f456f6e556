"""Generates the transforms of Winograd's convolution. Vectors run along the channels.

A routine serves every layer with its tile and window, and learns the sizes from its parameters. It takes a few tiles
and channels at a time through two short loops, one for each axis, which meet in a buffer on the stack. That needs few
registers, compiles quickly, and transforms a column that two tiles share only once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from fuseflow.backends.code import Cell, Function, Vec
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir.alignment import ALIGNMENT
from fuseflow.ir.program import FLOAT32, FLOAT64
from fuseflow.ir.stages import TransformKind, TransformSizes
from fuseflow.ir.winograd import matrices

MAX_VECTORS = 4  # of the channels that are taken at a time
BUFFERED_COLUMNS = 18  # with so many channels. It is four tiles, and about half of the nearest cache
DOWN, ACROSS = 0, 1


def _weighted_sum(code: Function, weights: Sequence[float], values: Sequence[Vec]) -> Vec:
    terms = sorted(((float(w), x) for w, x in zip(weights, values) if w), key=lambda term: term[0] != 1)
    total = terms[0][1] if terms[0][0] == 1 else terms[0][1] * terms[0][0]
    for weight, x in terms[1:]:
        total = total + x if weight == 1 else total - x if weight == -1 else code.intrinsic("fmuladd", x, weight, total)
    return total


def _at_points(code: Function, matrix: np.ndarray, values: Sequence[Vec]) -> list[Vec]:
    """Rows 1 and 2, 3 and 4... are those of opposite points, which share their even terms and their odd ones."""
    results = [_weighted_sum(code, matrix[0], values)]
    for plus, minus in zip(matrix[1:-1:2], matrix[2:-1:2]):
        even, odd = (_weighted_sum(code, half / 2, values) for half in (plus + minus, plus - minus))
        results += [even + odd, even - odd]
    return [*results, _weighted_sum(code, matrix[-1], values)]


def _from_points(code: Function, matrix: np.ndarray, values: Sequence[Vec]) -> list[Vec]:
    """The same for columns: an even row takes the sums of opposite points, and an odd row their differences."""
    pairs = list(zip(values[1:-1:2], values[2:-1:2]))
    halves = [plus + minus for plus, minus in pairs], [plus - minus for plus, minus in pairs]
    return [
        _weighted_sum(code, [row[0], *row[1:-1:2], row[-1]], [values[0], *halves[i % 2], values[-1]])
        for i, row in enumerate(matrix)
    ]


def _spaced(start: Vec, stride: Vec | int, count: int) -> list[Vec]:
    return [start.at(stride * i, FLOAT32) for i in range(count)]


class _Transform:
    def __init__(self, source: CpuSource, name: str, kind: TransformKind) -> None:
        self.function = function = StageFunction(source, name, (), pointers=4 if kind.part in ("output", "taps") else 2)
        self.code, self.kind = function.code, kind
        self.sizes = TransformSizes(*map(function.parameter, range(len(TransformSizes._fields))))
        self.lanes = source.target.vector_bytes // FLOAT32.itemsize
        self.sides = [tile + window - 1 for tile, window in zip(kind.tile, kind.window)]
        self.zeros = self.code.zeros(MAX_VECTORS * source.target.vector_bytes)
        self.buffer_row = BUFFERED_COLUMNS * MAX_VECTORS * self.lanes
        self.buffer = self.code.stack(f"[{self.sides[DOWN] * self.buffer_row} x float], align {ALIGNMENT}")

    def _line(self, axis: int, sources: Sequence[Vec], targets: Sequence[Vec], mask: Vec | None = None) -> list[Vec]:
        """Transforms one row or column of vectors, from some addresses to others. It gives the results."""
        code, part = self.code, self.kind.part
        matrix = getattr(matrices(self.kind.tile[axis], self.kind.window[axis]), part)
        values = [code.load(address, FLOAT32, self.lanes, mask) for address in sources]
        if matrix.size > 1:
            values = (_from_points if part in ("output", "taps") else _at_points)(code, matrix, values)
        for address, value in zip(targets, values, strict=True):
            code.store(address, value, mask)
        return values

    def _buffered(self, row: Vec | int, offset: Vec) -> Vec:
        return self.buffer.at(offset + row * self.buffer_row, FLOAT32)

    @contextmanager
    def _channel_runs(self, channels: Vec) -> Iterator[tuple[Vec, Vec, Vec]]:
        """The first of some channels, their number, and the room that they take in the buffer.

        The last vector overlaps the one before, which spares a mask: there are enough channels to fill one.
        """
        code, lanes = self.code, self.lanes
        with code.loop(0, channels, MAX_VECTORS * lanes) as first:
            first = code.minimum(first, channels - lanes)
            count = code.minimum(channels - first, MAX_VECTORS * lanes)
            yield first, count, (count + (lanes - 1)) & -lanes

    @contextmanager
    def _vectors(self, count: Vec) -> Iterator[tuple[Vec, Vec]]:
        """The place of each vector of a run in the buffer, and among the run's channels."""
        with self.code.loop(0, count, self.lanes) as place:
            yield place, self.code.minimum(place, count - self.lanes)

    @contextmanager
    def _tile_runs(self, room: Vec, overlap: int) -> Iterator[tuple[Vec, Vec]]:
        """The first of as many tiles of a band as the buffer holds, and their number."""
        most = (self.code.vec(self.buffer_row) // room - overlap) // self.kind.tile[ACROSS]
        with self.code.loop(0, self.sizes.columns, most) as first:
            yield first, self.code.minimum(self.sizes.columns - first, most)

    def _points_of(self, base: Vec, band: Vec, channels: Vec) -> tuple[Vec, Vec]:
        """Where a band starts in a value of [block, point, band, tile, channel], and the distance between points."""
        sizes, points = self.sizes, self.sides[DOWN] * self.sides[ACROSS]
        length = sizes.columns * channels
        stride = sizes.bands * length
        return base.at(band // sizes.bands * points * stride + band % sizes.bands * length, FLOAT32), stride

    def _corner(self, band: Vec) -> tuple[Vec, Vec]:
        """The band's image, and the first row that it reads there."""
        return band // self.sizes.count, band % self.sizes.count * self.kind.tile[DOWN] - self.sizes.top

    def _row(self, x: Vec, image: Vec, row: Vec) -> tuple[Vec, Vec]:
        """Its address, and whether there is such a row."""
        sizes = self.sizes
        address = x.at((image * sizes.height + row) * sizes.width * sizes.inputs, FLOAT32)
        return address, (image < sizes.images) & (row >= 0) & (row < sizes.height)

    def _element(self, row: tuple[Vec, Vec], column: Vec, channel: Vec) -> Vec:
        (start, is_inside), sizes = row, self.sizes
        is_inside = is_inside & ((column >= 0) & (column < sizes.width))
        address = start.at(column * sizes.inputs + channel, FLOAT32)
        return self.code.load(self.code.select(is_inside, address, self.zeros), FLOAT32)

    # To the points

    def _patches(self, height: int, width: int) -> None:
        """Each tile reads a patch of the image."""
        code, sizes, (x, result) = self.code, self.sizes, self.function.pointers
        (down, across), step, channels = self.sides, self.kind.tile[ACROSS], sizes.inputs
        with code.loop(self.function.begin, self.function.end) as band:
            (image, top), (start, stride) = self._corner(band), self._points_of(result, band, channels)
            rows = [self._row(x, image, top + i) for i in range(height)]
            with self._channel_runs(channels) as (first, count, room), self._tile_runs(room, width - step) as run:
                left, columns = run[0] * step - sizes.left, run[1] * step + (width - step)
                with code.loop(0, columns) as column:
                    is_inside = (left + column >= 0) & (left + column < sizes.width)
                    offset = (left + column) * channels + first
                    pixels = [
                        code.select(is_inside & exists, row.at(offset, FLOAT32), self.zeros) for row, exists in rows
                    ]
                    with self._vectors(count) as (place, channel):
                        targets = _spaced(self._buffered(0, column * room + place), self.buffer_row, down)
                        self._line(DOWN, [pixel.at(channel, FLOAT32) for pixel in pixels], targets)
                with code.loop(0, down) as i, code.loop(0, run[1]) as tile, self._vectors(count) as (place, channel):
                    sources = _spaced(self._buffered(i, tile * step * room + place), room, width)
                    points = start.at(i * across * stride + (run[0] + tile) * channels + first + channel, FLOAT32)
                    self._line(ACROSS, sources, _spaced(points, stride, across))

    def input(self) -> None:
        self._patches(*self.sides)

    def gradient(self) -> None:
        self._patches(*self.kind.tile)

    def filter(self) -> None:
        code, sizes, lanes, (filter, result) = self.code, self.sizes, self.lanes, self.function.pointers
        (height, width), (down, across), panel_size = self.kind.window, self.sides, sizes.inputs * sizes.panel
        tap_size, stride = sizes.inputs * sizes.outputs, (sizes.outputs + sizes.panel - 1) // sizes.panel * panel_size
        room = MAX_VECTORS * lanes
        with (
            code.loop(self.function.begin, self.function.end) as row,
            code.loop(0, sizes.outputs, sizes.panel) as first,
        ):
            count = code.minimum(sizes.outputs - first, sizes.panel)
            taps = filter.at(row * sizes.outputs + first, FLOAT32)
            points = result.at(first * sizes.inputs + row * sizes.panel, FLOAT32)
            with code.loop(0, count, room) as start:
                stop = code.minimum(count - start, room)
                with code.loop(0, width) as j, code.loop(0, stop, lanes) as place:
                    sources = _spaced(taps.at(j * tap_size + start + place, FLOAT32), width * tap_size, height)
                    targets = _spaced(self._buffered(0, j * room + place), self.buffer_row, down)
                    self._line(DOWN, sources, targets, code.tail_mask(stop - place, lanes))
                with code.loop(0, down) as i, code.loop(0, stop, lanes) as place:
                    targets = _spaced(points.at(i * across * stride + start + place, FLOAT32), stride, across)
                    sources = _spaced(self._buffered(i, place), room, width)
                    self._line(ACROSS, sources, targets, code.tail_mask(stop - place, lanes))

    # Back from them

    def _note(self, total: Cell, values: Sequence[Vec]) -> None:
        total.set(total.get() + _weighted_sum(self.code, [1] * len(values), values))

    def _is_spoilt(self, total: Cell) -> Vec:
        """Whether the noted values have met a NaN or an infinity, which must reach only the results that read it.

        Or the image, whose size was not known before the run, is one that `winograd.is_too_small` describes.
        """
        sizes, spoilt = self.sizes, self.code.any(~(abs(total.get()) < np.inf))
        for side, taps, start in zip((sizes.height, sizes.width), self.kind.window, (sizes.top, sizes.left)):
            spoilt = spoilt | (side <= start) | (side + start < taps)
        return spoilt

    def output(self) -> None:
        code, sizes, (products, _, _, result) = self.code, self.sizes, self.function.pointers
        (height, width), (down, across), channels = self.kind.tile, self.sides, sizes.outputs
        row_size = sizes.columns * width * channels
        with code.loop(self.function.begin, self.function.end) as band:
            start, stride = self._points_of(products, band, channels)
            with self._channel_runs(channels) as (first, count, room), self._tile_runs(room, 0) as run:
                with code.loop(0, down) as i, code.loop(0, run[1]) as tile, self._vectors(count) as (place, channel):
                    points = start.at(i * across * stride + (run[0] + tile) * channels + first + channel, FLOAT32)
                    targets = _spaced(self._buffered(i, tile * width * room + place), room, width)
                    self._line(ACROSS, _spaced(points, stride, across), targets)
                corner = result.at(band * height * row_size + run[0] * width * channels + first, FLOAT32)
                total = code.cell(code.constant(0, FLOAT32, self.lanes))
                with code.loop(0, run[1] * width) as column, self._vectors(count) as (place, channel):
                    sources = _spaced(self._buffered(0, column * room + place), self.buffer_row, down)
                    targets = _spaced(corner.at(column * channels + channel, FLOAT32), row_size, height)
                    self._note(total, self._line(DOWN, sources, targets))
                with (
                    code.when(self._is_spoilt(total)),
                    code.loop(0, height) as i,
                    code.loop(0, run[1] * width) as column,
                    self._vectors(count) as (_, channel),
                ):
                    value = self._output_directly(band, i, run[0] * width + column, first + channel)
                    code.store(corner.at(i * row_size + column * channels + channel, FLOAT32), value)

    def taps(self) -> None:
        code, sizes, (sums, _, _, result) = self.code, self.sizes, self.function.pointers
        (height, width), (down, across), stride = self.kind.window, self.sides, sizes.inputs * sizes.outputs
        with (
            code.loop(self.function.begin, self.function.end) as row,
            self._channel_runs(sizes.outputs) as (first, count, room),
        ):
            points, taps = (base.at(row * sizes.outputs + first, FLOAT32) for base in (sums, result))
            with code.loop(0, down) as i, self._vectors(count) as (place, channel):
                sources = _spaced(points.at(i * across * stride + channel, FLOAT32), stride, across)
                self._line(ACROSS, sources, _spaced(self._buffered(i, place), room, width))
            total = code.cell(code.constant(0, FLOAT32, self.lanes))
            with code.loop(0, width) as j, self._vectors(count) as (place, channel):
                sources = _spaced(self._buffered(0, j * room + place), self.buffer_row, down)
                targets = _spaced(taps.at(j * stride + channel, FLOAT32), width * stride, height)
                self._note(total, self._line(DOWN, sources, targets))
            with (
                code.when(self._is_spoilt(total)),
                code.loop(0, height * width) as tap,
                self._vectors(count) as (_, channel),
            ):
                value = self._tap_directly(tap // width, tap % width, row, first + channel)
                code.store(taps.at(tap * stride + channel, FLOAT32), value)

    def _direct_sum(self, runs: Vec | int, length: Vec, factors: Callable[[Vec, Vec], tuple[Vec, Vec]]) -> Vec:
        """Of some runs of products of a scalar and the vector at an address. It stops once all the lanes are NaN."""
        code, done = self.code, self.code.fresh("done")
        total = code.cell(code.constant(0, FLOAT64, self.lanes))
        with code.loop(0, runs) as run:
            partial = code.cell(code.constant(0, FLOAT32, self.lanes))
            with code.loop(0, length) as i:
                scalar, address = factors(run, i)
                partial.set(code.intrinsic("fmuladd", scalar, code.load(address, FLOAT32, self.lanes), partial.get()))
            total.set(total.get() + partial.get().to(FLOAT64))
            code.jump(done, ~code.any(total.get().eq(total.get())))
        code.place(done)
        return total.get().to(FLOAT32)

    def _output_directly(self, band: Vec, row: Vec, column: Vec, channel: Vec) -> Vec:
        sizes, (_, x, filter, _), (image, top) = self.sizes, self.function.pointers, self._corner(band)
        height, width = self.kind.window

        def factors(tap: Vec, k: Vec) -> tuple[Vec, Vec]:
            pixel = self._element(self._row(x, image, top + row + tap // width), column + tap % width - sizes.left, k)
            return pixel, filter.at((tap * sizes.inputs + k) * sizes.outputs + channel, FLOAT32)

        return self._direct_sum(height * width, sizes.inputs, factors)

    def _tap_directly(self, down: Vec, across: Vec, k: Vec, channel: Vec) -> Vec:
        sizes, (_, x, gradient, _) = self.sizes, self.function.pointers

        def factors(row: Vec, column: Vec) -> tuple[Vec, Vec]:
            source = self._row(x, row // sizes.count, row % sizes.count + down - sizes.top)
            address = gradient.at((row * sizes.columns + column) * sizes.outputs + channel, FLOAT32)
            return self._element(source, column + across - sizes.left, k), address

        return self._direct_sum(sizes.images * sizes.count, sizes.columns, factors)


def define_transform(source: CpuSource, name: str, kind: TransformKind) -> None:
    getattr(_Transform(source, name, kind), kind.part)()
