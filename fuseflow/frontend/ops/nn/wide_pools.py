"""Maxima and sums over wide windows that overlap, in time that grows with the logarithm of the width.

The axes are pooled one after another. Along one, a pass combines each pixel with its next three, the next pass four of
those results, and so on. A window is then made of a few pieces from each pass, as its width is of digits in base 4.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from fuseflow.frontend.ops.nn.windows import Slide
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.stages import estimate

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

BASE = 4
MIN_OVERLAP = 64  # if a pixel is in fewer windows, reading it for each costs less than the passes do


def are_wide(slides: Sequence[Slide]) -> bool:
    if not all(isinstance(s.size, int) for s in slides):
        return False
    reads = dims.product(estimate(s.count) * s.size for s in slides)
    return estimate(reads) >= MIN_OVERLAP * max(1, estimate(dims.product(s.extent for s in slides)))


def _running(b: Lowering, combine: str, x: Value, axis: int, slide: Slide, count: Dim, stride: int) -> Value:
    """`count` windows of the slide's size and dilation, from the start of an axis."""
    combined = functools.partial(functools.reduce, functools.partial(b.elementwise, combine))
    rest, reach, start, pieces = estimate(slide.size), slide.dilation, 0, []
    while True:
        rest, digit = divmod(rest, BASE)
        pieces += [b.narrow(x, axis, start + i * reach, count, stride) for i in range(digit)]
        if not rest:
            return combined(pieces)
        length = dims.maximum(x.shape[axis] - (BASE - 1) * reach, 0)
        x = combined([b.narrow(x, axis, i * reach, length) for i in range(BASE)])
        start, reach = start + digit * reach, BASE * reach


def _padded(b: Lowering, x: Value, axis: int, start: Dim, size: Dim, fill: Any, step: int = 1) -> Value:
    starts: list[Dim] = [0] * x.rank
    shape, steps = list(x.shape), [1] * x.rank
    starts[axis], shape[axis], steps[axis] = start, size, step
    return b.pad(x, starts, shape, fill, steps)


def pooled(b: Lowering, combine: str, x: Value, slides: Sequence[Slide], fill: Any) -> Value:
    """Each window of an image, which is [batch, *space, channel], combined."""
    for axis, s in enumerate(slides, 1):
        x = _padded(b, x, axis, s.before, dims.maximum(s.before + s.extent + s.after, s.span), fill)
        x = _running(b, combine, x, axis, s, s.count, s.stride)
    return x


def unpooled(b: Lowering, y: Value, slides: Sequence[Slide]) -> Value:
    """From a value for each window, the image in which each pixel sums those of the windows that hold it."""
    for axis, s in enumerate(slides, 1):
        y = _padded(b, y, axis, s.span - 1, s.before + s.extent + s.after + s.span - 1, 0, s.stride)
        y = _running(b, "add", b.narrow(y, axis, s.before, s.extent + s.span - 1), axis, s, s.extent, 1)
    return y
