"""Bounding boxes, as `[top, left, bottom, right]` in fractions of an image: drawing them, and cropping by them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import SIGNED_INTEGERS, check_dtype, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, on_import, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.arrays.arguments import require, single
from fuseflow.frontend.ops.nn.activations import float_attr
from fuseflow.frontend.ops.nn.windows import int_attr
from fuseflow.frontend.ops.random import philox
from fuseflow.ir import Region, Symbol, Value, dims
from fuseflow.ir.program import FLOAT32, FLOAT64, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node

# Yellow, blue, red, lime, purple, olive, maroon, navy, aqua and fuchsia.
_COLOURS = [
    [1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 0], [0.5, 0, 0.5], [0.5, 0.5, 0], [0.5, 0, 0], [0, 0, 0.5], [0, 1, 1],
    [1, 0, 1],
]  # fmt: skip
_RANGES = {"aspect_ratio_range": [0.75, 1.33], "area_range": [0.05, 1.0]}
WORDS_PER_ATTEMPT = 4  # at most: for the proportions, the height, the top and the left

not_differentiable("DrawBoundingBoxes", "DrawBoundingBoxesV2", "SampleDistortedBoundingBoxV2")


@export("image.draw_bounding_boxes")
def draw_bounding_boxes(images: Any, boxes: Any, name: str | None = None, colors: Any = None) -> Tensor:
    """NHWC images with the outlines of their boxes, [image, box, 4], which take the `colors` in turn."""
    op_type = "DrawBoundingBoxes" if colors is None else "DrawBoundingBoxesV2"
    with name_scope(name, op_type, [images, boxes, colors]) as scope:
        x = check_dtype(op_type, "images", convert_to_tensor(images, name="images"), [dtypes.float16, dtypes.float32])
        others = {"boxes": boxes} if colors is None else {"boxes": boxes, "colors": colors}
        return make_op(op_type, [x, *(convert_to_tensor(y, dtypes.float32, key) for key, y in others.items())], scope)


def _drawn_shape(op: Operation) -> TensorShape:
    shape = op.inputs[0].shape.with_rank(4)
    if shape[3].value not in (None, 1, 3, 4):
        raise ValueError(f"Images must have 1, 3 or 4 channels, not {shape[3]}")
    op.inputs[1].shape.assert_is_compatible_with([None, None, 4])
    return shape


@op("DrawBoundingBoxes", signature="T float32 -> T", shape=_drawn_shape)
@op("DrawBoundingBoxesV2", signature="T float32 float32 -> T", shape=_drawn_shape)
def lower_draw_bounding_boxes(b: Lowering, images: Value, boxes: Value, colours: Value | None = None) -> Value:
    message = "needs images of rank 4 and boxes of rank 3, not of shapes {} and {}"
    require(b, images.rank == 4 and boxes.rank == 3, message, images.shape, boxes.shape)
    (batch, height, width, channels), count = images.shape, boxes.shape[1]
    boxes = b.conform(boxes, [batch, count, 4], "the boxes have shape {} where {} is needed")
    depth = b.sizes(channels)
    b.check((depth > 0) & (depth <= 4) & b.not_equal(depth, 2), "needs 1, 3 or 4 channels, not {}", channels)
    if colours is None or b.same_size(colours.size, 0):
        opaque = b.constant(np.insert(np.array(_COLOURS, np.float32), 3, 1, 1))
        colours = b.select(b.equal(depth, 1), 1, opaque)
    require(b, colours.rank == 2, "the colours must be a matrix, but have shape {}", colours.shape)
    b.require_at_most(channels, colours.shape[1], "the colours have shape {}, for {} channels", colours.shape, channels)

    # The points of the four edges are set box by box. Those outside the image, as -1 is, are dropped.
    top, left, bottom, right = (
        b.cast(b.narrow(boxes, 2, i, 1) * b.sizes((height, width)[i % 2] - 1, FLOAT32), INT64) for i in range(4)
    )
    rows, columns, is_drawn = b.iota([height]), b.iota([width]), (top <= bottom) & (left <= right)
    across = b.select(is_drawn & (columns >= left) & (columns <= right), columns, -1)
    down = b.select(is_drawn & (rows >= top) & (rows <= bottom), rows, -1)
    y = b.concat([b.broadcast(top, across.shape), b.broadcast(bottom, across.shape), down, down], 2)
    x = b.concat([across, across, b.broadcast(left, down.shape), b.broadcast(right, down.shape)], 2)
    palette = b.cast(b.narrow(colours, 1, 0, channels), images.dtype)
    paint = b.gather(palette, b.iota([count, 1]) % dims.maximum(colours.shape[0], 1))
    return b.scatter("set", images, paint, b.iota([batch, 1, 1]), y, x)


class Crop(NamedTuple):
    begin: Tensor
    size: Tensor
    bboxes: Tensor


@export("image.sample_distorted_bounding_box")
def sample_distorted_bounding_box(
    image_size: Any,
    bounding_boxes: Any,
    seed: int | None = None,
    seed2: int | None = None,
    min_object_covered: Any = 0.1,
    aspect_ratio_range: Any = None,
    area_range: Any = None,
    max_attempts: int | None = None,
    use_image_if_no_bounding_boxes: bool | None = None,
    name: str | None = None,
) -> Crop:
    """A random crop that covers enough of one of the boxes, as arguments of `tf.slice` and as a box.

    If no attempt finds one, it is the whole image. The graph's seed has no part in it.
    """
    op_type = "SampleDistortedBoundingBoxV2"
    attrs: dict[str, Any] = {"seed": int_attr(seed or 0), "seed2": int_attr(seed2 or 0)}
    for (key, default), given in zip(_RANGES.items(), (aspect_ratio_range, area_range)):
        attrs[key] = [float_attr(x) for x in (default if given is None else given)]
    attrs["max_attempts"] = 100 if max_attempts is None else int_attr(max_attempts)
    attrs["use_image_if_no_bounding_boxes"] = bool(use_image_if_no_bounding_boxes)
    with name_scope(name, "sample_distorted_bounding_box", [image_size, bounding_boxes, min_object_covered]):
        size = convert_to_tensor(image_size, name="image_size")
        inputs = [
            check_dtype(op_type, "image_size", size, SIGNED_INTEGERS | {dtypes.uint8}),
            convert_to_tensor(bounding_boxes, dtypes.float32, "bounding_boxes"),
            convert_to_tensor(min_object_covered, dtypes.float32, "min_object_covered"),
        ]
        return Crop(*make_op(op_type, inputs, **attrs))


def _crop_shapes(op: Operation) -> list[TensorShape]:
    for x, shape in zip(op.inputs, ([3], [None, None, 4], [])):
        x.shape.assert_is_compatible_with(shape)
    return [TensorShape([3]), TensorShape([3]), TensorShape([1, 1, 4])]


def _ranges(b: Lowering) -> tuple[list[float], list[float]]:
    ratios, areas = (b.op.attrs.get(key) or default for key, default in _RANGES.items())
    require(b, len(ratios) == 2 and min(ratios) > 0, f"aspect_ratio_range must be two positive numbers, not {ratios}")
    is_valid = len(areas) == 2 and min(areas) > 0 and max(areas) <= 1
    require(b, is_valid, f"area_range must be two numbers in (0, 1], not {areas}")
    return ratios, areas


def _attempt(b: Lowering, words: Value, at: Value, rows: Value, columns: Value) -> tuple[list[Value], Value, Value]:
    """A crop as its top, left, height and width, whether it is allowed, and where the unused words begin.

    All are floats but the last. A word is taken only where there is a choice, as in TensorFlow.
    """
    (least_ratio, most_ratio), areas = _ranges(b)
    least, most = (area * columns * rows for area in areas)
    [unit] = philox.uniforms(b, [b.gather(words, at)], FLOAT32)
    ratio, at = unit * float(np.float32(most_ratio) - np.float32(least_ratio)) + least_ratio, at + 1

    def below(limit: Value, is_choice: Value) -> Value:
        nonlocal at
        number = b.gather(words, at) % b.cast(b.maximum(limit, 1), np.uint32)
        at += b.cast(is_choice, INT64)
        return b.select(is_choice, b.cast(number, FLOAT32), 0)

    def area_at(height: Value) -> Value:
        return b.rint(height * ratio) * height

    shortest, tallest = b.rint(b.sqrt(least / ratio)), b.rint(b.sqrt(most / ratio))
    fitting = b.cast(b.floor((b.cast(columns, FLOAT64) + (0.5 - 1e-7)) / b.cast(ratio, FLOAT64)), FLOAT32)
    tallest = b.minimum(b.select(b.rint(tallest * ratio) > columns, fitting, tallest), rows)
    height = b.minimum(shortest, tallest) + below(tallest - shortest + 1, shortest < tallest)
    height += b.cast(area_at(height) < least, FLOAT32)
    height -= b.cast(area_at(height) > most, FLOAT32)
    width, area = b.rint(height * ratio), area_at(height)
    fits = (area >= least) & (area <= most) & (width <= columns) & (height <= rows) & (width > 0) & (height > 0)
    top, left = below(rows - height, fits & (height < rows)), below(columns - width, fits & (width < columns))
    return [top, left, height, width], fits, at


_SAMPLING = (
    "seed=0 seed2=0 aspect_ratio_range:floats=[] area_range:floats=[] max_attempts=100"
    " use_image_if_no_bounding_boxes=False"
)


@op(
    "SampleDistortedBoundingBoxV2",
    signature=f"T float32 float32 -> begin=T size=T bboxes=float32; {_SAMPLING}",
    shape=_crop_shapes,
    dtype=lambda op: [op.inputs[0].dtype.base_dtype] * 2 + [dtypes.float32],
    stateful=True,
)
def lower_sample_distorted_bounding_box(
    b: Lowering,
    size: Value,
    boxes: Value,
    least_covered: Value,
    *,
    seed: int,
    seed2: int,
    max_attempts: int,
    use_image_if_no_bounding_boxes: bool,
) -> list[Value]:
    require(b, max_attempts > 0, "max_attempts must be positive, not {}", max_attempts)
    require(b, boxes.rank == 3, "the boxes must have rank 3, but have shape {}", boxes.shape)
    count = boxes.shape[0] * boxes.shape[1]
    boxes = b.reshape(b.conform(boxes, [*boxes.shape[:2], 4], "the boxes have shape {} where {} is needed"), [count, 4])
    b.check((boxes >= 0) & (boxes <= 1), "the boxes must lie in [0, 1]")
    b.check(single(b, least_covered, "min_object_covered") >= 0, "min_object_covered must not be negative")
    if use_image_if_no_bounding_boxes:
        spare = b.broadcast(b.constant([0, 0, 1, 1], FLOAT32), [1 - dims.minimum(count, 1), 4])
        boxes = b.concat([boxes, spare], 0)
    b.require_at_most(1, boxes.shape[0], "there are no boxes, and use_image_if_no_bounding_boxes is not set")
    extent = b.cast(b.conform(size, [3], "image_size has shape {} where {} is needed"), FLOAT32)
    rows, columns = b.pick(extent, 0, 0), b.pick(extent, 0, 1)
    y1, x1, y2, x2 = (b.floor(b.pick(boxes, 1, i) * (rows, columns)[i % 2]) for i in range(4))
    words = philox.reserve(b, seed, seed2, max_attempts).fill([max_attempts * WORDS_PER_ATTEMPT], 4, list)

    zero = b.constant(0, FLOAT32)
    initial = [b.constant(True), b.constant(0, INT64), zero, zero, rows, columns]
    tested, params = (tuple(x.like() for x in initial) for _ in range(2))
    with b.nested() as instrs:
        crop, fits, at = _attempt(b, words, params[1], rows, columns)
        top, left, height, width = crop
        tall = b.minimum(y2, top + height) - b.maximum(y1, top)
        wide = b.minimum(x2, left + width) - b.maximum(x1, left)
        areas = (y2 - y1) * (x2 - x1)
        is_covered = (areas >= 1) & (b.maximum(tall, 0) * b.maximum(wide, 0) / areas >= least_covered)
        is_found = fits & b.reduce("or", is_covered, [0])
        results = (~is_found, at, *(b.select(is_found, new, old) for new, old in zip(crop, params[2:])))
    body, condition = Region(params, tuple(instrs), results), Region(tested, (), tested[:1])
    top, left, height, width = b.loop(initial, body, Symbol("i", 0, max_attempts), max_attempts, condition)[2:]

    box = b.stack([top / rows, left / columns, (top + height) / rows, (left + width) / columns])
    slicing = (b.cast(b.stack(parts), INT64) for parts in ([top, left, zero], [height, width, zero - 1]))
    return [*(b.cast(x, size.dtype) for x in slicing), b.reshape(box, [1, 1, 4])]


@on_import(
    "SampleDistortedBoundingBox",
    signature=f"T float32 -> begin=T size=T bboxes=float32; min_object_covered=0.1 {_SAMPLING}",
)
def import_cover_as_attr(node: Node, size: Tensor, boxes: Tensor) -> Operation:
    return node.as_op("SampleDistortedBoundingBoxV2", [size, boxes, node.attrs["min_object_covered"]])
