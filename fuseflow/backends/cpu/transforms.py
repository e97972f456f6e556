"""Generates the three transforms of Winograd's convolution. Vectors run along the channels.

A routine serves every layer with its tile and window, and learns the sizes from its parameters.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from fuseflow.backends.code import Function, Vec
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir.program import FLOAT32, INT32
from fuseflow.ir.stages import TransformKind, TransformSizes
from fuseflow.ir.winograd import matrices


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


class _Transform:
    def __init__(self, source: CpuSource, name: str, kind: TransformKind) -> None:
        self.function = function = StageFunction(source, name, (), pointers=4 if kind.part == "output" else 2)
        self.code, self.kind = function.code, kind
        self.sizes = TransformSizes(*map(function.parameter, range(len(TransformSizes._fields))))
        self.lanes = source.target.vector_bytes // FLOAT32.itemsize
        self.sides = [tile + window - 1 for tile, window in zip(kind.tile, kind.window)]
        self.zeros = self.code.table("zero_vector", [0] * self.lanes, FLOAT32)

    def _transformed(self, columns: Iterator[Sequence[Vec]]) -> Iterator[Sequence[Vec]]:
        """From a grid's columns to its transform's rows. Each is made only when it is needed, to spare registers."""
        down, across = (getattr(matrices(*sizes), self.kind.part) for sizes in zip(self.kind.tile, self.kind.window))
        apply = _from_points if self.kind.part == "output" else _at_points
        halfway = [column if down.size == 1 else apply(self.code, down, column) for column in columns]
        return (row if across.size == 1 else apply(self.code, across, row) for row in zip(*halfway))

    @contextmanager
    def _vectors(self, channels: Vec) -> Iterator[Vec]:
        """The last vector overlaps the one before, which spares a mask: there are enough channels to fill one."""
        with self.code.loop(0, channels, self.lanes) as channel:
            yield self.code.minimum(channel, channels - self.lanes)

    def _points_of(self, base: Vec, band: Vec, channels: Vec) -> tuple[Vec, Vec]:
        """Where a band starts in a value of [block, point, band, tile, channel], and the distance between points."""
        sizes, points = self.sizes, self.sides[0] * self.sides[1]
        length = sizes.columns * channels
        stride = sizes.bands * length
        return base.at(band // sizes.bands * points * stride + band % sizes.bands * length, FLOAT32), stride

    def _corner(self, band: Vec) -> tuple[Vec, Vec]:
        """The band's image, and the first row that it reads there."""
        return band // self.sizes.count, band % self.sizes.count * self.kind.tile[0] - self.sizes.top

    def _row(self, x: Vec, image: Vec, row: Vec) -> tuple[Vec, Vec]:
        """Its address, and whether there is such a row."""
        sizes = self.sizes
        address = x.at((image * sizes.height + row) * sizes.width * sizes.inputs, FLOAT32)
        return address, (image < sizes.images) & (row >= 0) & (row < sizes.height)

    def _pixel(self, row: tuple[Vec, Vec], column: Vec, channel: Vec, lanes: int) -> Vec:
        (start, is_inside), sizes = row, self.sizes
        is_inside = is_inside & ((column >= 0) & (column < sizes.width))
        address = start.at(column * sizes.inputs + channel, FLOAT32)
        return self.code.load(self.code.select(is_inside, address, self.zeros), FLOAT32, lanes)

    def input(self) -> None:
        code, sizes, (x, result) = self.code, self.sizes, self.function.pointers
        with code.loop(self.function.begin, self.function.end) as band:
            (image, top), (start, stride) = self._corner(band), self._points_of(result, band, sizes.inputs)
            rows = [self._row(x, image, top + i) for i in range(self.sides[0])]
            with code.loop(0, sizes.columns) as tile, self._vectors(sizes.inputs) as channel:
                left, place = tile * self.kind.tile[1] - sizes.left, start.at(tile * sizes.inputs + channel, FLOAT32)
                columns = (
                    [self._pixel(row, left + j, channel, self.lanes) for row in rows] for j in range(self.sides[1])
                )
                for value in itertools.chain.from_iterable(self._transformed(columns)):
                    code.store(place, value)
                    place = place.at(stride, FLOAT32)

    def filter(self) -> None:
        code, sizes, (filter, result) = self.code, self.sizes, self.function.pointers
        (height, width), panel_size = self.kind.window, sizes.inputs * sizes.panel
        tap_size, stride = sizes.inputs * sizes.outputs, (sizes.outputs + sizes.panel - 1) // sizes.panel * panel_size
        with code.loop(self.function.begin, self.function.end) as row, code.loop(0, sizes.outputs, self.lanes) as first:
            mask = code.vector(range(self.lanes), INT32) < code.minimum(sizes.outputs - first, self.lanes).to(INT32)
            taps = filter.at(row * sizes.outputs + first, FLOAT32)
            place = result.at(first // sizes.panel * panel_size + row * sizes.panel + first % sizes.panel, FLOAT32)
            columns = (
                [
                    code.load(taps.at(tap_size * (i * width + j), FLOAT32), FLOAT32, self.lanes, mask)
                    for i in range(height)
                ]
                for j in range(width)
            )
            for value in itertools.chain.from_iterable(self._transformed(columns)):
                code.store(place, value, mask)
                place = place.at(stride, FLOAT32)

    def output(self) -> None:
        code, sizes, (products, _, _, result) = self.code, self.sizes, self.function.pointers
        (height, width), (down, across) = self.kind.tile, self.sides
        row_size = sizes.columns * width * sizes.outputs
        with code.loop(self.function.begin, self.function.end) as band:
            start, stride = self._points_of(products, band, sizes.outputs)
            with code.loop(0, sizes.columns) as tile, self._vectors(sizes.outputs) as channel:
                points = start.at(tile * sizes.outputs + channel, FLOAT32)
                corner = result.at(band * height * row_size + tile * width * sizes.outputs + channel, FLOAT32)
                columns = (
                    [code.load(points.at(stride * (i * across + j), FLOAT32), FLOAT32, self.lanes) for i in range(down)]
                    for j in range(across)
                )
                totals = []
                for i, row in enumerate(self._transformed(columns)):
                    for j, value in enumerate(row):
                        code.store(corner.at(row_size * i + sizes.outputs * j, FLOAT32), value)
                    totals.append(_weighted_sum(code, [1] * width, row))
                total = _weighted_sum(code, [1] * height, totals)
                with code.when(code.any(~(abs(total) < np.inf))):
                    self._sum_directly(band, tile, channel, corner, row_size)

    def _sum_directly(self, band: Vec, tile: Vec, channel: Vec, corner: Vec, row_size: Vec) -> None:
        """One vector of a tile that has met a NaN or an infinity, which must reach only the outputs that read it."""
        code, sizes, (_, x, filter, _) = self.code, self.sizes, self.function.pointers
        (image, top), (height, width), window = self._corner(band), self.kind.tile, self.kind.window
        with code.loop(0, height) as i, code.loop(0, width) as j:
            total = code.cell(code.constant(0, FLOAT32, self.lanes))
            with code.loop(0, window[0] * window[1]) as tap:
                row, column = self._row(x, image, top + i + tap // window[1]), tile * width + j + tap % window[1]
                partial = code.cell(code.constant(0, FLOAT32, self.lanes))
                with code.loop(0, sizes.inputs) as k:
                    weights = filter.at((tap * sizes.inputs + k) * sizes.outputs + channel, FLOAT32)
                    factors = self._pixel(row, column - sizes.left, k, 1), code.load(weights, FLOAT32, self.lanes)
                    partial.set(code.intrinsic("fmuladd", *factors, partial.get()))
                total.set(total.get() + partial.get())
            code.store(corner.at(row_size * i + sizes.outputs * j, FLOAT32), total.get())


def define_transform(source: CpuSource, name: str, kind: TransformKind) -> None:
    getattr(_Transform(source, name, kind), kind.part)()
