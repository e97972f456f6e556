"""Bilinear resizing of a colour image that has just been decoded, and so is on the host anyway.

A gather of three bytes is slow in generated code. This loop reads each pixel as one word, and then works on whole
vectors of them. It has the bits of the op's own lowering.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Dim, Value
from fuseflow.ir.program import FLOAT32
from fuseflow.native.loops import loop

CHANNELS = 3
MIN_SCALE = 2.0**-30  # with a smaller factor there might be denormals to flush


def _between(i: int, old: int, new: int, aligns: bool, is_centred: bool) -> tuple[int, int, Any]:
    trimmed, shift = 1 if aligns and new > 1 else 0, np.float32(0.5 if is_centred else 0)
    position = (np.float32(i) + shift) * (np.float32(old - trimmed) / np.float32(new - trimmed)) - shift
    below = np.floor(position)
    return min(max(int(below), 0), old - 1), min(max(int(np.ceil(position)), 0), old - 1), position - below


def _pixel(row: Any, at: Any, may_overrun: bool) -> Any:
    word = row[at] | row[at + np.uint64(1)] << 8 | row[at + np.uint64(2)] << 16
    return word | row[at + np.uint64(3)] << 24 if may_overrun else word


def _collect(row: Any, places: Any, words: Any, may_overrun: bool) -> None:
    if may_overrun:  # the compiler then makes one load of the four
        for x in range(len(places)):
            words[x] = _pixel(row, np.uint64(places[x]), True)
    else:
        for x in range(len(places)):
            words[x] = _pixel(row, np.uint64(places[x]), False)


def _mixed(left: Any, right: Any, shift: int, scale: Any, fraction: Any) -> Any:
    first = np.float32(np.int32(left >> shift & 255)) * scale
    return first + (np.float32(np.int32(right >> shift & 255)) * scale - first) * fraction


@loop("u8[,] i64[] f64 bool bool *u32[] *f32[] *u32[,] *f32[,]", vectorised=True)
def _resize(
    image: Any,
    window: Any,
    factor: float,
    aligns: bool,
    is_centred: bool,
    places: Any,
    parts: Any,
    words: Any,
    out: Any,
) -> None:
    """`places` has where the left neighbours start in a row, and then the right ones. `words` has two such rows."""
    top, left, height, width, count, scale = window[0], window[1], window[2], window[3], len(parts), np.float32(factor)
    for x in range(count):
        before, after, parts[x] = _between(x, width, count, aligns, is_centred)
        places[x], places[count + x] = 3 * (left + before), 3 * (left + after)
    upper_left, upper_right, lower_left, lower_right = (
        words[0][:count],
        words[0][count:],
        words[1][:count],
        words[1][count:],
    )
    for y in range(len(out)):
        before, after, part = _between(y, height, len(out), aligns, is_centred)
        _collect(image[top + before], places, words[0], top + before + 1 < len(image))
        _collect(image[top + after], places, words[1], top + after + 1 < len(image))
        row = out[y]
        for x in range(count):
            for channel in range(3):
                upper = _mixed(upper_left[x], upper_right[x], 8 * channel, scale, parts[x])
                lower = _mixed(lower_left[x], lower_right[x], 8 * channel, scale, parts[x])
                row[3 * x + channel] = upper + (lower - upper) * part


def _decoded_part(b: Lowering, x: Value) -> tuple[Value, list[Dim], float] | None:
    """The decoded image that `x` is a part of, where that part starts, and the factor that it has been scaled by."""
    corner: list[Dim] = [0, 0]
    factors: list[float] = []
    while (made := b.producers.get(x)) is not None:
        if made.op == "host":
            is_image = x.rank == 3 and x.shape[2] == CHANNELS and x.dtype == np.uint8
            is_decoded = is_image and made.origin is not None and made.origin.type.startswith("Decode")
            return (x, corner, (factors or [1.0])[0]) if is_decoded and len(factors) < 2 else None
        if made.op == "slice" and set(made.attrs["steps"]) == {1} and x.rank >= 3:
            corner = [at + start for at, start in zip(corner, made.attrs["starts"][-3:])]
        elif made.op == "mul" and x.dtype == FLOAT32 and not (scalar := made.operands[1]).rank:
            if (factor := b.known(scalar)) is None or not MIN_SCALE <= factor <= 1:
                return None
            factors.append(float(factor))
        elif made.op == "reshape":
            if made.operands[0].shape[-3:] != x.shape[-3:]:
                return None
        elif made.op != "cast" or x.dtype != FLOAT32:
            return None
        x = made.operands[0]
    return None


def resized_if_decoded(b: Lowering, images: Value, size: Sequence[Dim]) -> Value | None:
    """The current op's result, if its images are such a one. They have been checked to have pixels."""
    aligns, is_centred = b.op.attrs["align_corners"], b.op.attrs["half_pixel_centers"]
    if images.shape[0] != 1 or images.shape[3] != CHANNELS or (aligns and is_centred):
        return None
    if (found := _decoded_part(b, images)) is None:
        return None
    image, corner, factor = found

    def resize(image: np.ndarray, sizes: np.ndarray, out: np.ndarray | None = None) -> list[np.ndarray]:
        height, width = sizes[4:].tolist()
        out = np.empty((1, height, width, CHANNELS), FLOAT32) if out is None else out
        words = np.empty((3, 2 * width), np.uint32)
        scratch = words[2], np.empty(width, FLOAT32), words[:2]
        _resize(image.reshape(len(image), -1), sizes, factor, aligns, is_centred, *scratch, out.reshape(height, -1))
        return [out]

    sizes = b.sizes([*corner, *images.shape[1:3], *size])
    return b.host(resize, [image, sizes], [(FLOAT32, [1, *size, CHANNELS])])[0]
