"""Ops that sample images between their pixels: resizing, and cropping to a fixed size."""

from __future__ import annotations

from typing import Any, NamedTuple

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import NUMBERS, check_dtype, make_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.gradients import needs_gradient
from fuseflow.frontend.graph.registry import composition, gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import known_list, require
from fuseflow.frontend.ops.images.decoded_resizing import resized_if_decoded
from fuseflow.frontend.ops.nn.activations import float_attr
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import FLOAT32, INT32


def resize_op(op_type: str, images: Any, size: Any, name: str | None, **flags: bool) -> Tensor:
    with name_scope(name, op_type, [images, size]) as scope:
        images = check_dtype(op_type, "images", convert_to_tensor(images, name="images"), NUMBERS)
        inputs = [images, convert_to_tensor(size, dtypes.int32, "size")]
        attrs: dict[str, Any] = {key: bool(flag) for key, flag in flags.items()}
        return make_op(op_type, inputs, scope, **attrs)


@export("image.resize_bilinear")
def resize_bilinear(
    images: Any, size: Any, align_corners: bool = False, name: str | None = None, half_pixel_centers: bool = False
) -> Tensor:
    """NHWC images at the height and width `size`, as float32, interpolated between the four nearest pixels."""
    return resize_op(
        "ResizeBilinear", images, size, name, align_corners=align_corners, half_pixel_centers=half_pixel_centers
    )


@export("image.resize_nearest_neighbor")
def resize_nearest_neighbor(
    images: Any, size: Any, align_corners: bool = False, name: str | None = None, half_pixel_centers: bool = False
) -> Tensor:
    """NHWC images at the height and width `size`, in which each pixel is a copy of one of theirs."""
    return resize_op(
        "ResizeNearestNeighbor", images, size, name, align_corners=align_corners, half_pixel_centers=half_pixel_centers
    )


def _static_size(size: Tensor) -> list[int | None]:
    size.shape.assert_is_compatible_with([2])
    return known_list(size) or [None, None]


def resized_shape(op: Operation) -> TensorShape:
    shape = op.inputs[0].shape.with_rank(4)
    return TensorShape([shape[0], *_static_size(op.inputs[1]), shape[3]])


def height_and_width(b: Lowering, images: Value, size: Value) -> list[Dim]:
    require(b, images.rank == 4, "needs images of rank 4, not of shape {}", images.shape)
    sizes = b.as_shape(b.conform(size, [2], "the size has shape {} where {} is needed"))
    for extent in (*sizes, *images.shape[1:3]):
        b.require_at_most(1, extent, "cannot take images of shape {} to the size {}", images.shape, sizes)
    return sizes


def spacing(b: Lowering, old: Dim, new: Dim) -> Value:
    """How many of the `old` pixels along an axis lie between two of the `new` ones."""
    trimmed = dims.minimum(1, new - 1) if b.op.attrs["align_corners"] else 0
    return b.sizes(old - trimmed, FLOAT32) / b.sizes(new - trimmed, FLOAT32)


def pixel_positions(b: Lowering, old: Dim, new: Dim) -> Value:
    """Where each of `new` pixels along an axis lies, measured in the `old` ones from the image's edge."""
    align_corners, half_pixel = b.op.attrs["align_corners"], b.op.attrs["half_pixel_centers"]
    require(b, not (align_corners and half_pixel), "align_corners and half_pixel_centers cannot both be true")
    index = b.iota([new], 0, FLOAT32)
    return (index + 0.5 if half_pixel else index) * spacing(b, old, new)


class _Between(NamedTuple):
    """Points along one axis: the pixels on either side of each, and how far it is from the first."""

    before: Value
    after: Value
    fraction: Value

    @staticmethod
    def of(b: Lowering, positions: Value, extent: Dim) -> _Between:
        below = b.floor(positions)
        after = b.minimum(b.cast(b.ceil(positions), INT32), b.sizes(extent - 1, INT32))
        return _Between(b.maximum(b.cast(below, INT32), 0), after, b.expand_dims(positions - below, -1))


def _interpolated(b: Lowering, images: Value, batch: Value, rows: _Between, columns: _Between) -> Value:
    """The images have been checked to have pixels. Saying so, and storing the points, leaves each pixel less to do."""
    count, height, width, channels = images.shape
    images = b.slice(images, [0] * 4, [count, dims.maximum(height, 1), dims.maximum(width, 1), channels])
    rows, columns = (_Between(*(b.emit("copy", [x], x.dtype, x.shape) for x in axis)) for axis in (rows, columns))

    def along_row(row: Value) -> Value:
        left, right = (b.cast(b.gather(images, batch, row, column), FLOAT32) for column in columns[:2])
        return left + (right - left) * columns.fraction

    top, bottom = along_row(rows.before), along_row(rows.after)
    return top + (bottom - top) * rows.fraction


def _bilinear_grid(b: Lowering, old: tuple[Dim, ...], new: list[Dim]) -> tuple[Value, _Between, _Between]:
    shift = 0.5 if b.op.attrs["half_pixel_centers"] else 0
    ys, xs = (pixel_positions(b, *pair) - shift for pair in zip(old[1:3], new))
    batch = b.iota([old[0], 1, 1], 0, INT32)
    return batch, _Between.of(b, b.expand_dims(ys, 1), old[1]), _Between.of(b, xs, old[2])


@op(
    "ResizeBilinear",
    signature="T int32 -> resized_images=float32; align_corners=False half_pixel_centers=False",
    shape=resized_shape,
    dtype=always(dtypes.float32),
)
def lower_resize_bilinear(b: Lowering, images: Value, size: Value) -> Value:
    sizes = height_and_width(b, images, size)
    if (channels := b.op.outputs[0].shape.as_list()[3]) is not None:  # a crop of a size from the run has lost it
        images = b.conform(images, [*images.shape[:3], channels])
    if (resized := resized_if_decoded(b, images, sizes)) is not None:
        return resized
    return _interpolated(b, images, *_bilinear_grid(b, images.shape, sizes))


@gradient("ResizeBilinear")
def resize_bilinear_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [make_op("ResizeBilinearGrad", [grad, op.inputs[0]], **op.attrs), None]


@op(
    "ResizeBilinearGrad",
    signature="float32 T -> T; align_corners=False half_pixel_centers=False",
    shape=lambda op: op.inputs[1].shape,
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
)
def lower_resize_bilinear_grad(b: Lowering, grad: Value, images: Value) -> Value:
    require(b, grad.rank == images.rank == 4, "needs images of rank 4, not of shape {}", images.shape)
    batch, rows, columns = _bilinear_grid(b, images.shape, list(grad.shape[1:3]))
    total = b.zeros(images.shape, FLOAT32)
    for row, row_share in ((rows.before, 1 - rows.fraction), (rows.after, rows.fraction)):
        for column, share in ((columns.before, 1 - columns.fraction), (columns.after, columns.fraction)):
            total = b.scatter("add", total, grad * row_share * share, batch, row, column)
    return b.cast(total, images.dtype)


def _nearest_grid(b: Lowering, old: tuple[Dim, ...], new: list[Dim]) -> list[Value]:
    shift = 0.5 if b.op.attrs["align_corners"] else 0
    ys, xs = (
        b.minimum(b.cast(pixel_positions(b, extent, count) + shift, INT32), b.sizes(extent - 1, INT32))
        for extent, count in zip(old[1:3], new)
    )
    return [b.iota([old[0], 1, 1], 0, INT32), b.expand_dims(ys, 1), xs]


@op(
    "ResizeNearestNeighbor",
    signature="T int32 -> resized_images=T; align_corners=False half_pixel_centers=False",
    shape=resized_shape,
)
def lower_resize_nearest(b: Lowering, images: Value, size: Value) -> Value:
    return b.gather(images, *_nearest_grid(b, images.shape, height_and_width(b, images, size)))


@gradient("ResizeNearestNeighbor")
def resize_nearest_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [make_op("ResizeNearestNeighborGrad", [grad, arrays.shape(op.inputs[0])[1:3]], **op.attrs), None]


@op(
    "ResizeNearestNeighborGrad",
    signature="T int32 -> T; align_corners=False half_pixel_centers=False",
    shape=resized_shape,
)
def lower_resize_nearest_grad(b: Lowering, grad: Value, size: Value) -> Value:
    sizes = height_and_width(b, grad, size)
    shape = (grad.shape[0], *sizes, grad.shape[3])
    return b.scatter("add", b.zeros(shape, grad.dtype), grad, *_nearest_grid(b, shape, list(grad.shape[1:3])))


@export("image.crop_and_resize")
def crop_and_resize(
    image: Any,
    boxes: Any,
    box_ind: Any = None,
    crop_size: Any = None,
    method: str = "bilinear",
    extrapolation_value: float = 0,
    name: str | None = None,
    box_indices: Any = None,
) -> Tensor:
    """For each box `[y1, x1, y2, x2]`, in fractions of the image `box_ind` of a batch, its contents at `crop_size`."""
    if method not in ("bilinear", "nearest"):
        raise ValueError(f'The method of crop_and_resize must be "bilinear" or "nearest", not {method!r}')
    box_ind = renamed_argument("box_indices", box_indices, "box_ind", box_ind)
    with name_scope(name, "CropAndResize", [image, boxes, box_ind, crop_size]) as scope:
        inputs = [
            check_dtype("CropAndResize", "image", convert_to_tensor(image, name="image"), NUMBERS),
            convert_to_tensor(boxes, dtypes.float32, "boxes"),
            convert_to_tensor(box_ind, dtypes.int32, "box_ind"),
            convert_to_tensor(crop_size, dtypes.int32, "crop_size"),
        ]
        attrs: dict[str, Any] = {"method": method, "extrapolation_value": float_attr(extrapolation_value)}
        return make_op("CropAndResize", inputs, scope, **attrs)


def _crops_shape(op: Operation) -> TensorShape:
    images, boxes, batch, size = op.inputs
    count = boxes.shape.merge_with([None, 4])[:1].merge_with(batch.shape)
    return count + _static_size(size) + images.shape.with_rank(4)[3:]


@op(
    "CropAndResize",
    signature="T float32 int32 int32 -> crops=float32; method='bilinear' extrapolation_value=0.0",
    shape=_crops_shape,
    dtype=always(dtypes.float32),
)
def lower_crop_and_resize(
    b: Lowering, images: Value, boxes: Value, batch: Value, size: Value, *, method: str, extrapolation_value: float
) -> Value:
    sizes, count = height_and_width(b, images, size), batch.size
    boxes = b.conform(boxes, [count, 4], "the boxes have shape {} where {} is needed")
    b.check_indices(batch, images.shape[0], "the box index {} is not in [0, {})")

    def along(axis: int) -> tuple[Value, Value]:
        """For each box, the positions of its samples along an axis, and whether each is inside the image."""
        first, last = b.narrow(boxes, 1, axis, 1), b.narrow(boxes, 1, axis + 2, 1)
        reach, steps = b.sizes(images.shape[axis + 1] - 1, FLOAT32), b.sizes(sizes[axis] - 1, FLOAT32)
        spread = first * reach + b.iota([sizes[axis]], 0, FLOAT32) * ((last - first) * reach / steps)
        positions = b.expand_dims(b.select(steps > 0, spread, (first + last) * 0.5 * reach), 2 - axis)
        return positions, (positions >= 0) & (positions <= reach)

    (ys, has_row), (xs, has_column) = along(0), along(1)
    batch = b.reshape(batch, [count, 1, 1])
    if method == "nearest":
        crops = b.cast(b.gather(images, batch, b.cast(ys + 0.5, INT32), b.cast(xs + 0.5, INT32)), FLOAT32)
    else:
        rows, columns = _Between.of(b, ys, images.shape[1]), _Between.of(b, xs, images.shape[2])
        crops = _interpolated(b, images, batch, rows, columns)
    return b.select(b.expand_dims(has_row & has_column, -1), crops, extrapolation_value)


class _Samples:
    """The points that crops take along one axis, as tensors that broadcast to [box, row, column, channel]."""

    def __init__(self, sizes: Tensor, boxes: Tensor, grad: Tensor, axis: int) -> None:
        first, last = (arrays.reshape(boxes[:, corner + axis], [-1, 1, 1, 1]) for corner in (0, 2))
        count = arrays.shape(grad)[axis + 1]
        reach, steps = maths.to_float(sizes[axis + 1] - 1), maths.to_float(count - 1)
        index = arrays.reshape(maths.to_float(arrays.range(count)), [-1, *[1] * (2 - axis)])
        spread = first * reach + index * maths.div_no_nan((last - first) * reach, steps)
        positions = arrays.where_v2(steps > 0, spread, (first + last) * 0.5 * reach)
        self.is_inside = (positions >= 0) & (positions <= reach)
        positions = arrays.where_v2(self.is_inside, positions, 0.0)
        self.nearest = maths.to_int32(positions + 0.5)
        self.before, self.after = maths.to_int32(maths.floor(positions)), maths.to_int32(maths.ceil(positions))
        fraction = positions - maths.floor(positions)
        self.shares = [(self.before, 1 - fraction), (self.after, fraction)]
        by_last = arrays.where_v2(steps > 0, maths.div_no_nan(index, steps), 0.5) * reach
        self.slopes = reach - by_last, by_last  # how far each point moves with the two edges of its box


def _flat_index(sizes: Tensor, batch: Tensor, row: Tensor, column: Tensor) -> Tensor:
    return ((arrays.reshape(batch, [-1, 1, 1, 1]) * sizes[1] + row) * sizes[2] + column)[..., 0]


@composition("CropAndResizeGradImage", signature="float32 float32 int32 int32 -> T; T:type method='bilinear'")
def crops_by_images(grad: Tensor, boxes: Tensor, batch: Tensor, sizes: Tensor, *, T: Any, method: str) -> Tensor:
    rows, columns = (_Samples(sizes, boxes, grad, axis) for axis in (0, 1))
    grad = arrays.where_v2(rows.is_inside & columns.is_inside, grad, 0.0)
    terms = [(grad, _flat_index(sizes, batch, rows.nearest, columns.nearest))]
    if method == "bilinear":
        terms = [(grad * u * v, _flat_index(sizes, batch, y, x)) for y, u in rows.shares for x, v in columns.shares]
    count = sizes[0] * sizes[1] * sizes[2]
    total = arrays.unsorted_segment_sum(*(arrays.concat(parts, 0) for parts in zip(*terms)), count)
    return maths.cast(arrays.reshape(total, sizes), T)


@composition("CropAndResizeGradBoxes", signature="float32 T float32 int32 -> float32; method=='bilinear'")
def crops_by_boxes(grad: Tensor, images: Tensor, boxes: Tensor, batch: Tensor) -> Tensor:
    sizes = arrays.shape(images)
    rows, columns = (_Samples(sizes, boxes, grad, axis) for axis in (0, 1))
    pixels = arrays.reshape(images, [sizes[0] * sizes[1] * sizes[2], sizes[3]])

    def at(row: Tensor, column: Tensor) -> Tensor:
        return maths.to_float(arrays.gather(pixels, _flat_index(sizes, batch, row, column)))

    down = maths.add_n([share * (at(rows.after, x) - at(rows.before, x)) for x, share in columns.shares])
    across = maths.add_n([share * (at(y, columns.after) - at(y, columns.before)) for y, share in rows.shares])
    edges = [change * axis.slopes[edge] for edge in (0, 1) for change, axis in ((down, rows), (across, columns))]
    is_inside = rows.is_inside & columns.is_inside
    terms = [arrays.where_v2(is_inside, grad * edge, 0.0) for edge in edges]  # outside, an edge may be NaN
    return arrays.stack([maths.reduce_sum(term, [1, 2, 3]) for term in terms], 1)


@gradient("CropAndResize")
def crop_and_resize_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """As in TensorFlow, the boxes get the gradient of the bilinear method, whichever made the crops."""
    images, boxes, batch, _ = op.inputs
    options: dict[str, Any] = {"T": images.dtype.base_dtype, "method": op.attrs["method"]}
    by_images = crops_by_images(grad, boxes, batch, arrays.shape(images), **options) if needs_gradient(images) else None
    return [by_images, crops_by_boxes(grad, images, boxes, batch) if needs_gradient(boxes) else None, None, None]
