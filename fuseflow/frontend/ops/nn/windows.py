"""The geometry of sliding windows, which convolutions, pools and patches share, for any number of spatial axes.

Lowerings work on images laid out as [batch, *space, channel]. Going forward, `windows` is a view of every window.
Going back without a scatter, the padded image is cut into blocks of one stride. The pixel at `phase` within block `q`
lies in the windows `q - j`, at the offsets `j * stride + phase`, for the few `j` that keep that offset inside a window.
`covering` gives those windows, `by_phase` arranges what belongs to those offsets, and `interleave` joins the blocks.
`overlap_add` is the other way back, for when each window's share of each of its pixels is at hand.
"""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import INT32

# For each number of spatial axes, the names of the layouts with channels last and first.
FORMATS = {1: ("NWC", "NCW"), 2: ("NHWC", "NCHW"), 3: ("NDHWC", "NCDHW")}

MAX_SHIFTED_TERMS = 16  # of a pixel's sum. More are found by a loop, which works out where each one is

Size = int | None


def layout(rank: int, data_format: str | None) -> str:
    """The checked name of a layout with `rank` spatial axes. By default channels are last."""
    if rank not in FORMATS:
        raise ValueError(f"Windows slide along 1, 2 or 3 spatial axes, not {rank}")
    if data_format is None:
        return FORMATS[rank][0]
    if rank == 1 and data_format in FORMATS[2]:
        return data_format.replace("H", "")
    if data_format not in FORMATS[rank]:
        raise ValueError(f"data_format must be one of {FORMATS[rank]}, not {data_format!r}")
    return data_format


def per_axis(what: str, value: Any, data_format: str) -> list[int]:
    """A number for each axis of the layout, from that, or from one for each spatial axis, or from one for them all."""
    rank = len(data_format) - 2
    try:
        items = [1] if value is None else list(map(int_attr, value if _is_sequence(value) else [value]))
    except TypeError:
        raise TypeError(f"{what} must be an integer or a list of integers, not {value!r}") from None
    if len(items) not in (1, rank, rank + 2):
        raise ValueError(f"{what} should be of length 1, {rank} or {rank + 2} but was {len(items)}")
    if min(items) < 1:
        raise ValueError(f"{what} must be positive, not {items}")
    if len(items) == rank + 2:
        return items
    items *= rank // len(items)
    return [1, 1, *items] if data_format.startswith("NC") else [1, *items, 1]


def int_attr(value: Any) -> int:
    """A number as an attr holds it. A float is truncated, since programs for Python 2 write `size / 2`."""
    return int(value) if isinstance(value, float | np.floating) else operator.index(value)


def _is_sequence(value: Any) -> bool:
    return hasattr(value, "__len__") and getattr(value, "ndim", 1) != 0


def with_unit_height(data_format: str | None, **settings: Any) -> tuple[Any, ...]:
    """For sequences that are treated as images one pixel high: the new axis, the layout, and each setting per axis."""
    data_format = layout(1, data_format)
    axis = data_format.index("W")
    lists = [per_axis(what, value, data_format) for what, value in settings.items()]
    return axis, data_format.replace("W", "HW"), *([*items[:axis], 1, *items[axis:]] for items in lists)


def padding_attr(padding: Any) -> str:
    padding = padding.decode() if isinstance(padding, bytes) else padding
    if not isinstance(padding, str):
        raise TypeError(f'padding must be "SAME" or "VALID", not {padding!r}')
    if padding not in ("SAME", "VALID"):
        raise ValueError(f'padding must be "SAME" or "VALID", not {padding!r}')
    return padding


@dataclass(frozen=True)
class Slide:
    """How a window moves along one axis of an image."""

    extent: Dim  # of the image, without padding
    size: Dim
    stride: int
    dilation: int
    before: Dim
    after: Dim
    count: Dim  # of windows

    @property
    def span(self) -> Dim:
        return (self.size - 1) * self.dilation + 1

    @property
    def is_padded(self) -> bool:
        return self.before != 0 or self.after != 0

    @property
    def blocks(self) -> Dim:
        """How many blocks hold a pixel of the image."""
        return dims.ceil_div(self.before % self.stride + self.extent, self.stride)

    @property
    def depth(self) -> Dim:
        """How many windows may cover a pixel."""
        return self.size if self.stride == 1 else dims.ceil_div(self.span, self.stride)

    @property
    def phases(self) -> Dim:
        """How many pixels of a block are in any window."""
        return dims.minimum(self.span, self.stride)


@dataclass(frozen=True)
class Sliding:
    """An op's attrs, for each axis in the order [batch, *space, channel]."""

    channels_first: bool
    strides: list[int]
    dilations: list[int]
    margins: list[tuple[int, int]] | None  # None stands for "SAME"
    ksize: list[int]  # of a pool or of patches

    @staticmethod
    def of(op: Operation) -> Sliding:
        attrs, ones = op.attrs, [1] * len(op.attrs["strides"])
        channels_first = attrs.get("data_format", "NHWC").startswith("NC")

        def ordered(items: Sequence[Any]) -> list[Any]:
            return [items[0], *items[2:], items[1]] if channels_first else list(items)

        flat = attrs.get("explicit_paddings") or [0, 0] * len(ones)
        return Sliding(
            channels_first,
            ordered(attrs["strides"]),
            ordered(attrs.get("dilations", attrs.get("rates", ones))),
            None if attrs["padding"] == "SAME" else ordered(list(zip(flat[::2], flat[1::2]))),
            ordered(attrs.get("ksize", attrs.get("ksizes", ones))),
        )

    @property
    def rank(self) -> int:
        """That of the image, batch and channel included."""
        return len(self.strides)

    # While the graph is built

    def static_sizes(self, shape: TensorShape) -> list[Size]:
        """The sizes of an image in the op's layout, with channels last."""
        sizes = shape.with_rank(self.rank).as_list()
        return [sizes[0], *sizes[2:], sizes[1]] if self.channels_first else sizes

    def static_shape(self, sizes: Sequence[Size]) -> TensorShape:
        """The inverse of `static_sizes`."""
        return TensorShape([sizes[0], sizes[-1], *sizes[1:-1]] if self.channels_first else sizes)

    def static_count(self, axis: int, extent: Size, size: Size) -> Size:
        """The number of windows along an axis."""
        if self.margins is None:
            return None if extent is None else -(-extent // self.strides[axis])
        if extent is None or size is None:
            return None
        extent, span = extent + sum(self.margins[axis]), (size - 1) * self.dilations[axis] + 1
        if span > extent:
            raise ValueError(f"Negative dimension size caused by subtracting {span} from {extent}")
        return (extent - span) // self.strides[axis] + 1

    # While it is lowered

    def channels_last(self, b: Lowering, x: Value) -> Value:
        self._check_rank(b, x.shape)
        return b.move_axis(x, 1, -1) if self.channels_first else x

    def shape_channels_last(self, b: Lowering, sizes: Value) -> list[Dim]:
        shape = b.as_shape(sizes)
        self._check_rank(b, shape)
        return [shape[0], *shape[2:], shape[1]] if self.channels_first else shape

    def in_layout(self, b: Lowering, x: Value) -> Value:
        """The inverse of `channels_last`."""
        return b.move_axis(x, -1, 1) if self.channels_first else x

    def _check_rank(self, b: Lowering, shape: Sequence[Dim]) -> None:
        if len(shape) != self.rank:
            raise b.error(errors.InvalidArgumentError, "needs an image of rank {}, not of shape {}", self.rank, shape)

    def slides(self, b: Lowering, shape: Sequence[Dim], sizes: Sequence[Dim]) -> list[Slide]:
        """How a window with these `sizes` moves along the spatial axes of an image with its channels last."""
        for axis in (0, -1):
            margin = sum(self.margins[axis]) if self.margins else 0
            if margin or (self.strides[axis], self.dilations[axis], self.ksize[axis]) != (1, 1, 1):
                raise b.error(errors.InvalidArgumentError, "windows cannot slide along the batch or the channels")
        return [self._slide(b, axis, shape[axis], size) for axis, size in enumerate(sizes, 1)]

    def _slide(self, b: Lowering, axis: int, extent: Dim, size: Dim) -> Slide:
        stride, dilation = self.strides[axis], self.dilations[axis]
        b.require_at_most(1, size, "a window's size must be positive")
        span = (size - 1) * dilation + 1
        if self.margins is None:
            margin = dims.maximum(0, span - 1 - (extent - 1) % stride)
            before, after, count = margin // 2, margin - margin // 2, dims.ceil_div(extent, stride)
        else:
            before, after = self.margins[axis]
            slack = before + extent + after - span
            # TensorFlow rounds the count toward zero, so a window that is only a little too large gives no output.
            b.require_at_most(1 - 2 * stride, slack, "a window of {} does not fit in {}", span, slack + span)
            count = slack // stride + 1 if b.at_most(0, slack) else dims.maximum(0, slack // stride + 1)
        if count == 1 and dilation == 1 and isinstance(size, int):
            stride = max(stride, size)  # a lone window overlaps no other, which makes the way back cheap
        return Slide(extent, size, stride, dilation, before, after, count)


def counts(slides: Sequence[Slide]) -> list[Dim]:
    return [slide.count for slide in slides]


def _views(b: Lowering, x: Value, lengths: Sequence[Dim], *geometry: Sequence[Any]) -> Value:
    """`Builder.windows` along the spatial axes, with the channels moved back to the end."""
    rank = x.rank - 2
    view = b.move_axis(b.windows(x, range(1, rank + 1), *geometry), rank + 1, -1)
    return b.slice(view, [0] * view.rank, [x.shape[0], *lengths, *view.shape[rank + 1 :]])


def windows(b: Lowering, x: Value, slides: Sequence[Slide], fill: Any = None) -> Value:
    """Every window of the padded image, as [batch, *count, *size, channel]."""
    extents = [s.before + s.extent + s.after for s in slides]
    padded = b.pad(x, [0, *(s.before for s in slides), 0], [x.shape[0], *extents, x.shape[-1]], fill)
    sizes, strides, dilations = zip(*((s.size, s.stride, s.dilation) for s in slides))
    return _views(b, padded, counts(slides), sizes, strides, dilations)


def shifted(b: Lowering, x: Value, offsets: Sequence[Dim], shape: Sequence[Dim]) -> Value:
    """A tensor of `shape` with `result[offsets + i] = x[i]` where that fits, and zero elsewhere."""
    starts = [dims.maximum(offset, 0) for offset in offsets]
    room = [start + dims.maximum(old, new - offset) for start, offset, old, new in zip(starts, offsets, x.shape, shape)]
    return b.slice(b.pad(x, starts, room), [start - offset for start, offset in zip(starts, offsets)], shape)


def covering(b: Lowering, y: Value, slides: Sequence[Slide]) -> Value:
    """From a value for each window, those that cover each block, as [batch, *blocks, *depth, channel]."""
    gaps = [s.dilation if s.stride == 1 else 1 for s in slides]
    reaches = [(s.depth - 1) * gap for s, gap in zip(slides, gaps)]
    offsets = [reach - s.before // s.stride for s, reach in zip(slides, reaches)]
    extents = [s.blocks + reach for s, reach in zip(slides, reaches)]
    padded = shifted(b, y, [0, *offsets, 0], [y.shape[0], *extents, y.shape[-1]])
    return _views(b, padded, [s.blocks for s in slides], [s.depth for s in slides], [1] * len(slides), gaps)


def by_phase(b: Lowering, taps: Value, slides: Sequence[Slide], fill: Any = None) -> Value:
    """From [*size, ...], a value for each offset in a window, [*depth, *phases, ...] in the order of `covering`."""
    rank, rest = len(slides), taps.shape[len(slides) :]
    steps = [1 if s.stride == 1 else s.dilation for s in slides] + [1] * len(rest)
    taps = b.pad(taps, [0] * taps.rank, [*(s.depth * s.phases for s in slides), *rest], fill, steps)
    taps = b.reshape(taps, [*(size for s in slides for size in (s.depth, s.phases)), *rest])
    taps = b.transpose(taps, [*range(0, 2 * rank, 2), *range(1, 2 * rank, 2), *range(2 * rank, taps.rank)])
    return b.reverse(taps, [axis for axis in range(rank) if taps.shape[axis] != 1])


def interleave(b: Lowering, blocks: Value, slides: Sequence[Slide]) -> Value:
    """The image that [batch, *blocks, *phases, channel] makes up."""
    rank, batch, channels = len(slides), blocks.shape[0], blocks.shape[-1]
    blocks = b.pad(blocks, [0] * blocks.rank, [*blocks.shape[: rank + 1], *(s.stride for s in slides), channels])
    blocks = b.transpose(blocks, [0, *(axis + i for axis in range(1, rank + 1) for i in (0, rank)), 2 * rank + 1])
    image = b.reshape(blocks, [batch, *(s.blocks * s.stride for s in slides), channels])
    starts = [s.before % s.stride for s in slides]
    return b.slice(image, [0, *starts, 0], [batch, *(s.extent for s in slides), channels])


def _added_by_phase(b: Lowering, patches: Value, slides: Sequence[Slide], depths: Sequence[int]) -> Value:
    """Each window is cut into blocks of one stride, and those at one place in their windows are one shifted term."""
    rank, (batch, *_, channels), terms = len(slides), patches.shape, []
    shape = [batch, *(s.blocks for s in slides), *(s.phases for s in slides), channels]
    for place in itertools.product(*map(range, depths)):
        starts = [j * s.stride for j, s in zip(place, slides)]
        lengths = [dims.minimum(s.stride, s.size - start) for start, s in zip(starts, slides)]
        part = b.slice(patches, [*[0] * (rank + 1), *starts, 0], [*patches.shape[: rank + 1], *lengths, channels])
        offsets = [j - s.before // s.stride for j, s in zip(place, slides)]
        terms.append(shifted(b, part, [0, *offsets, *[0] * (rank + 1)], shape))
    return interleave(b, functools.reduce(operator.add, terms), slides)


def overlap_add(b: Lowering, patches: Value, slides: Sequence[Slide]) -> Value:
    """The transpose of `windows`: from [batch, *count, *size, channel], the image in which each pixel sums its own."""
    rank, depths = len(slides), [s.depth for s in slides if isinstance(s.depth, int) and s.dilation == 1]
    if len(depths) == rank and math.prod(depths) <= MAX_SHIFTED_TERMS:
        return _added_by_phase(b, patches, slides, depths)

    def index(axis: int, size: Dim) -> Value:
        return b.iota([size if i == axis else 1 for i in range(1 + 2 * rank)], axis, INT32)

    owners, taps = [], []  # for each pixel and each window that may cover it. Where one does not, gather gives zero.
    for axis, s in enumerate(slides, 1):
        pixel, back = index(axis, s.extent) + s.before, index(rank + axis, s.depth)
        if s.stride == 1:
            owner, tap = pixel - back * s.dilation, back
        else:
            owner, tap = pixel // s.stride - back, pixel % s.stride + back * s.stride
            if s.dilation != 1:
                tap = b.select(b.equal(tap % s.dilation, 0), tap // s.dilation, -1)
        owners.append(owner)
        taps.append(tap)
    shares = b.gather(patches, index(0, patches.shape[0]), *owners, *taps)
    return b.reduce("add", shares, range(rank + 1, 2 * rank + 1))


def is_dilated(op: Operation) -> bool:
    return max(op.attrs.get("dilations", [1])) > 1
