"""Moving the pixels of images by a field of flows, and the polyharmonic splines that make one from a few points."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.images.checks import provided
from fuseflow.frontend.ops.linalg.solvers import matrix_solve

LEAST_SQUARED_DISTANCE = 1e-10  # keeps a kernel's logarithm and the gradient of its root finite


def _pixel_grid(images: Tensor, dtype: Any) -> Tensor:
    """The row and the column of each pixel, as [height, width, 2]."""
    sizes = arrays.shape(images)
    return maths.cast(arrays.stack(arrays.meshgrid(*(arrays.range(sizes[i]) for i in (1, 2)), indexing="ij"), 2), dtype)


@export("contrib.image.python.ops.dense_image_warp._interpolate_bilinear")
def interpolate_bilinear(
    grid: Any, query_points: Any, name: str = "interpolate_bilinear", indexing: str = "ij"
) -> Tensor:
    """NHWC images at points [image, point, 2]. One that lies outside takes the nearest place on the edge."""
    if indexing not in ("ij", "xy"):
        raise ValueError(f"indexing must be 'ij' or 'xy', not {indexing!r}")
    with name_scope(name, values=[grid, query_points]):
        images, points = convert_to_tensor(grid), convert_to_tensor(query_points)
        images.shape.assert_has_rank(4)
        sizes = arrays.shape(images)
        images = provided(images, [maths.reduce_min(sizes[1:3]) >= 2], "The images must have at least 2 pixels a side.")
        points = arrays.ensure_shape(points, [None, None, 2])[..., :: 1 if indexing == "ij" else -1]
        corners = maths.minimum(maths.maximum(maths.floor(points), 0), maths.cast(sizes[1:3] - 2, points.dtype))
        # The order of these operands decides which gets the gradient at a tie: a point on a pixel gets none.
        shares = maths.minimum(maths.maximum(0, maths.cast(points - corners, images.dtype)), 1)
        rows, columns = arrays.unstack(maths.to_int64(corners), 2, 2)
        batch, height, width, channels = arrays.unstack(maths.to_int64(sizes), 4)
        pixels = arrays.reshape(images, [batch * height * width, channels])
        first = (arrays.range(batch)[:, None] * height + rows) * width + columns

        def along_row(start: Tensor) -> Tensor:
            left, right = arrays.gather(pixels, start), arrays.gather(pixels, start + 1)
            return shares[..., 1:] * (right - left) + left

        top, bottom = along_row(first), along_row(first + width)
        return shares[..., :1] * (bottom - top) + top


@export("contrib.image.dense_image_warp")
def dense_image_warp(image: Any, flow: Any, name: str = "dense_image_warp") -> Tensor:
    """NHWC images in which each pixel is read, bilinearly, from its own place less its flow `[dy, dx]`."""
    with name_scope(name, values=[image, flow]):
        image, flow = convert_to_tensor(image, name="image"), convert_to_tensor(flow, name="flow")
        sizes = arrays.shape(image)
        points = arrays.reshape(_pixel_grid(image, flow.dtype) - flow, [sizes[0], sizes[1] * sizes[2], 2])
        return arrays.reshape(interpolate_bilinear(image, points), sizes)


def _kernel(points: Tensor, centres: Tensor, order: int) -> Tensor:
    """`r**order` for each distance from a point to a centre, times `log(r)` if the order is even."""
    squares = maths.reduce_sum(maths.squared_difference(points[:, :, None], centres[:, None]), 3)
    positive = maths.maximum(squares, LEAST_SQUARED_DISTANCE)
    if order % 2:
        return positive ** (order / 2)
    return 0.5 * (squares if order <= 4 else positive) ** (order // 2) * maths.log(positive)


def _with_ones(points: Tensor) -> Tensor:
    return arrays.concat([points, arrays.ones_like(points[..., :1])], 2)


@export("contrib.image.interpolate_spline")
def interpolate_spline(
    train_points: Any,
    train_values: Any,
    query_points: Any,
    order: int,
    regularization_weight: float = 0.0,
    name: str = "interpolate_spline",
) -> Tensor:
    """The polyharmonic spline through values [batch, n, k] at points [batch, n, d], at other such points."""
    with name_scope(name, values=[train_points, train_values, query_points]):
        centres, values, queries = map(convert_to_tensor, (train_points, train_values, query_points))
        gram, linear = _kernel(centres, centres, order), _with_ones(centres)
        if regularization_weight > 0:
            gram = arrays.matrix_set_diag(gram, arrays.matrix_diag_part(gram) + regularization_weight)
        # The weights of the kernels are constrained to be orthogonal to the linear terms.
        terms = arrays.shape(linear)[2]
        constraints = arrays.pad(arrays.transpose(linear, [0, 2, 1]), [[0, 0], [0, 0], [0, terms]])
        system = arrays.concat([arrays.concat([gram, linear], 2), constraints], 1)
        weights = matrix_solve(system, arrays.pad(values, [[0, 0], [0, terms], [0, 0]]))
        return maths.matmul(arrays.concat([_kernel(queries, centres, order), _with_ones(queries)], 2), weights)


@export("contrib.image.sparse_image_warp")
def sparse_image_warp(
    image: Any,
    source_control_point_locations: Any,
    dest_control_point_locations: Any,
    interpolation_order: int = 2,
    regularization_weight: float = 0.0,
    num_boundary_points: int = 0,
    name: str = "sparse_image_warp",
) -> tuple[Tensor, Tensor]:
    """Images warped smoothly so that some points `[y, x]` move to others, and the flows that do it.

    Each edge is pinned at the ends of `num_boundary_points` equal parts.
    """
    with name_scope(name, values=[image, source_control_point_locations, dest_control_point_locations]):
        image, ends = convert_to_tensor(image), convert_to_tensor(dest_control_point_locations)
        flows, sizes = ends - convert_to_tensor(source_control_point_locations), arrays.shape(image)

        def for_each_image(points: Tensor) -> Tensor:
            return arrays.tile(arrays.reshape(points, [1, -1, 2]), [sizes[0], 1, 1])

        if (parts := num_boundary_points) > 0:
            lattice = np.indices([parts + 1] * 2).reshape(2, -1).T
            fractions = convert_to_tensor((lattice[(lattice % parts == 0).any(1)] / parts).tolist(), ends.dtype)
            pins = for_each_image(fractions * maths.cast(sizes[1:3] - 1, ends.dtype))
            ends, flows = arrays.concat([ends, pins], 1), arrays.concat([flows, arrays.zeros_like(pins)], 1)
        grid = for_each_image(_pixel_grid(image, ends.dtype))
        dense = interpolate_spline(ends, flows, grid, interpolation_order, regularization_weight)
        dense = arrays.reshape(dense, [sizes[0], sizes[1], sizes[2], 2])
        return dense_image_warp(image, dense), dense
