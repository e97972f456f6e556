"""Knows a product for a convolution by the places that it reads, once its sizes are numbers.

A product's image has been padded already, and its filter may be any view. So the gradient by the image is one too.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir.dims import Atom, Compound
from fuseflow.ir.stages import LoopNest, Node, Product, Store, extent

_OPERATIONS: dict[str, Any] = {"//": operator.floordiv, "%": operator.mod, "min": np.minimum, "max": np.maximum}


class Axis(NamedTuple):
    """Places that are evenly spaced."""

    length: int = 1
    step: int = 1


class Direction(NamedTuple):
    """Down an image, or across it. Steps are in its rows, or in its pixels."""

    windows: Axis
    taps: Axis

    @property
    def reach(self) -> int:
        return 1 + sum((axis.length - 1) * axis.step for axis in self)


class Convolution(NamedTuple):
    """Of images whose channels come last, with no padding."""

    images: Axis  # its step is in rows
    down: Direction
    across: Direction
    pitch: int  # pixels from one row to the next
    inputs: int  # channels
    outputs: int

    @property
    def image_size(self) -> int:
        """Up to the last element that is read."""
        rows = (self.images.length - 1) * self.images.step + self.down.reach
        return ((rows - 1) * self.pitch + self.across.reach) * self.inputs

    @property
    def filter_shape(self) -> tuple[int, int, int, int]:
        return self.outputs, self.down.taps.length, self.across.taps.length, self.inputs

    @property
    def result_shape(self) -> tuple[int, int, int, int]:
        return self.images.length, self.down.windows.length, self.across.windows.length, self.outputs


def offsets(dim: Dim, values: Mapping[Any, Any]) -> np.ndarray:
    """An index expression, where symbols may stand for arrays."""

    def value_of(atom: Atom) -> Any:
        if isinstance(atom, Compound):
            return _OPERATIONS[atom.op](offsets(atom.left, values), offsets(atom.right, values))
        return values[atom]

    terms = dims.terms_of(dim).items()
    return np.asarray(sum(functools.reduce(operator.mul, map(value_of, atoms), factor) for atoms, factor in terms))


def _axes_of(places: np.ndarray) -> list[Axis] | None:
    """The nested loops that go through these places, the innermost first."""
    axes = []
    while len(places) > 1:
        even = places[1] * np.arange(len(places))
        length = int(np.argmin(np.append(places == even, False)))
        if places[0] or places[1] <= 0 or len(places) % length:
            return None
        if (places.reshape(-1, length) != places[::length, None] + even[:length]).any():
            return None
        axes.append(Axis(length, int(places[1])))
        places = places[::length]
    return axes


def _by_rows(axes: list[Axis], pitch: int) -> list[Axis] | None:
    """The same places as one axis across a row, and then those down the rows."""
    across, others = Axis(), axes
    if axes and axes[0].step % pitch:
        across, *others = axes
        if (across.length - 1) * across.step >= pitch:  # it runs on from the end of one row into the next
            length = pitch // across.step
            if pitch % across.step or across.length % length:
                return None
            across, others = Axis(length, across.step), [Axis(across.length // length, pitch), *others]
    if any(axis.step % pitch for axis in others):
        return None
    return [across, *(Axis(axis.length, axis.step // pitch) for axis in others)]


def _with_pitch(windows: list[Axis], taps: list[Axis], pitch: int, inputs: int, outputs: int) -> Convolution | None:
    rows, filter = _by_rows(windows, pitch), _by_rows(taps, pitch)
    if rows is None or filter is None or len(rows) > 3 or len(filter) > 2:
        return None
    across, down = (Direction((*rows, Axis())[i], (*filter, Axis())[i]) for i in range(2))
    images = rows[2] if len(rows) == 3 else Axis(1, down.reach)
    fits = across.reach <= pitch and down.reach <= images.step
    return Convolution(images, down, across, pitch, inputs, outputs) if fits else None


def _strangeness(conv: Convolution) -> tuple[int, int, int]:
    """Several forms may read the same places. A library is quickest with no dilation, and with few large images."""
    down, across = conv.down, conv.across
    return down.taps.step + across.taps.step, conv.images.length, down.windows.step + across.windows.step


def convolution_of(stage: Product, sizes: Mapping[Symbol, int]) -> Convolution | None:
    """For a separable product of one matrix."""
    rows, depth, columns = (dims.evaluate(extent(axis), sizes) for axis in (stage.row, stage.depth, stage.column))
    if 0 in (rows, depth, columns):
        return None
    origin = {**sizes, **dict.fromkeys(stage.own_symbols, 0)}
    windows, taps = (
        _axes_of(np.broadcast_to(offsets(stage.left, origin | {axis: np.arange(count)}), count))
        for axis, count in ((stage.row, rows), (stage.depth, depth))
    )
    if windows is None or taps is None:
        return None
    # The channels of a pixel and the next pixels of a window lie side by side, and so look like one axis.
    run = taps.pop(0).length if taps and taps[0].step == 1 else 1
    inputs = math.gcd(run, *(axis.step for axis in windows + taps))
    if run > inputs:
        taps.insert(0, Axis(run // inputs, inputs))
    windows, taps = ([Axis(axis.length, axis.step // inputs) for axis in axes] for axes in (windows, taps))
    steps = [axis.step for axis in windows + taps]
    pitches = sorted({math.gcd(a, b) for a in steps for b in steps}, reverse=True)
    found = filter(None, (_with_pitch(windows, taps, pitch, inputs, columns) for pitch in pitches))
    return min(found, key=_strangeness, default=None)


def filter_by_outputs(stage: Product) -> LoopNest:
    """The stage that copies the right operand, with the weights of each output channel side by side."""
    output, term = dims.axis(0, extent(stage.column)), dims.axis(1, extent(stage.depth))
    offset = dims.substitute(stage.right, {stage.batch: 0, stage.column: output.dim, stage.depth: term.dim})
    load, place = Node("load", stage.dtype, data=0, offset=offset), output.dim * extent(term) + term.dim
    return LoopNest((output, term), (), (load,), (Store(1, place, 0),))
