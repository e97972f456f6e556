"""Norms of vectors, matrices and lists of tensors, and clipping by value and by norm."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.building import ANY_NUMBERS, FLOATS, convert_alike, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import composition
from fuseflow.frontend.graph.scopes import colocate_with, name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops.basic import identity
from fuseflow.frontend.ops.maths import unary
from fuseflow.frontend.ops.maths.arithmetic import add_n, maximum, minimum
from fuseflow.frontend.ops.maths.casts import cast
from fuseflow.frontend.ops.maths.complex_numbers import conj
from fuseflow.frontend.ops.maths.elementwise import select, shape_of
from fuseflow.frontend.ops.maths.logic import is_finite
from fuseflow.frontend.ops.maths.reductions import reduce_max, reduce_prod, reduce_sum
from fuseflow.frontend.ops.maths.unary import rsqrt, sqrt, square

__all__ = ["clip_by_average_norm", "clip_by_global_norm", "clip_by_norm", "clip_by_value", "global_norm", "norm"]


@export("norm", "linalg.norm")
def norm(
    tensor: Any,
    ord: Any = "euclidean",
    axis: Any = None,
    keepdims: bool | None = None,
    name: str | None = None,
    keep_dims: bool | None = None,
) -> Tensor:
    """The norm of all elements, of the vectors along one axis, or of the matrices in a pair of axes."""
    keepdims = renamed_argument("keepdims", keepdims, "keep_dims", keep_dims)
    is_matrix = _check_norm(ord, axis)
    with name_scope(name, "norm", [tensor]):
        x = convert_to_tensor(tensor)
        if is_matrix and ord == 2:
            return _spectral_norm(x, axis, keepdims)
        if ord in ("euclidean", "fro", 2):
            return sqrt(reduce_sum(_squared_size(x), axis, keepdims))
        sizes = unary.abs(x)
        if is_matrix:  # the greatest sum of a column, or of a row
            return reduce_max(reduce_sum(sizes, axis[ord != 1], keepdims=True), axis, keepdims)
        if ord in (1, math.inf):
            return (reduce_sum if ord == 1 else reduce_max)(sizes, axis, keepdims)
        return reduce_sum(sizes**ord, axis, keepdims) ** (1 / ord)


def _squared_size(x: Tensor) -> Tensor:
    return x * conj(x) if x.dtype.is_complex else square(x)


def _spectral_norm(x: Tensor, axes: Any, keepdims: bool | None) -> Tensor:
    from fuseflow.frontend.ops import arrays, linalg

    if (rank := x.shape.rank) is None:
        raise ValueError("The 2-norm of matrices needs a tensor of known rank")
    pair = sorted(arrays.arguments.axis_in(axis, rank) for axis in axes)
    matrices = arrays.transpose(x, [axis for axis in range(rank) if axis not in pair] + pair)
    largest = reduce_max(linalg.svd(matrices, compute_uv=False), -1)
    return arrays.expand_dims(arrays.expand_dims(largest, pair[0]), pair[1]) if keepdims else largest


def _check_norm(ord: Any, axis: Any) -> bool:
    """Whether these arguments ask for the norm of matrices."""
    if not isinstance(axis, list | tuple):
        if not isinstance(axis, int | np.integer | None):
            raise ValueError("'axis' must be None, an integer, or a tuple of 2 unique integers")
        if ord != "euclidean" and not (isinstance(ord, Real) and float(ord) > 0):
            raise ValueError(f"'ord' must be a supported vector norm, got {ord}")
        return False
    if len(axis) != 2 or axis[0] == axis[1] or not all(isinstance(one, int | np.integer) for one in axis):
        raise ValueError("'axis' must be None, an integer, or a tuple of 2 unique integers")
    if ord not in ("euclidean", "fro", 1, 2, math.inf):
        raise ValueError(f"'ord' must be a supported matrix norm, got {ord}")
    return True


@export("linalg.normalize")
def normalize(tensor: Any, ord: Any = "euclidean", axis: Any = None, name: str | None = None) -> tuple[Tensor, Tensor]:
    """`tensor` divided by its norm, and that norm, whose reduced axes are kept."""
    with name_scope(name, "normalize", [tensor]):
        x = convert_to_tensor(tensor)
        length = norm(x, ord, axis, keepdims=True)
        length = cast(length, x.dtype)
        return x / length, length


@export("math.reduce_euclidean_norm")
def reduce_euclidean_norm(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Tensor:
    """The square root of the sum of squares, along `axis` or along all axes."""
    with name_scope(name, "EuclideanNorm", [input_tensor]) as scope:
        [x] = convert_alike("EuclideanNorm", ANY_NUMBERS, {"input": input_tensor})
        if x.dtype.is_integer:
            return cast(reduce_euclidean_norm(cast(x, "float64"), axis, keepdims), x.dtype, scope)
        return sqrt(reduce_sum(_squared_size(x), axis, keepdims), scope)


@composition("EuclideanNorm", signature="T Tidx -> T; keep_dims=False")
def _euclidean_norm(x: Tensor, axes: Tensor, *, keep_dims: bool) -> Tensor:
    return reduce_euclidean_norm(x, axes, keep_dims)


def _values(t: Any) -> Tensor:
    return convert_to_tensor(t.values if isinstance(t, IndexedSlices) else t, name="t")


def _like(t: Any, values: Tensor) -> Any:
    """`values` in the place of `_values(t)`."""
    return IndexedSlices(values, t.indices, t.dense_shape) if isinstance(t, IndexedSlices) else values


def _as_list(t_list: Any) -> list[Any]:
    if not isinstance(t_list, Sequence) or isinstance(t_list, str):
        raise TypeError("t_list should be a sequence")
    return list(t_list)


@export("global_norm", "linalg.global_norm")
def global_norm(t_list: Sequence[Any], name: str | None = None) -> Tensor:
    """The Euclidean norm of the elements of all these tensors or IndexedSlices. Any None is left out."""
    tensors = [t for t in _as_list(t_list) if t is not None]
    with name_scope(name, "global_norm", tensors):
        return sqrt(add_n([reduce_sum(square(_values(t))) for t in tensors] or [0.0]), "global_norm")


@export("clip_by_value")
@or_ragged("unary")
def clip_by_value(t: Any, clip_value_min: Any, clip_value_max: Any, name: str | None = None) -> Any:
    """`t` with each element brought within these limits."""
    with name_scope(name, "clip_by_value", [t, clip_value_min, clip_value_max]) as scope:
        values = _values(t)
        clipped = maximum(minimum(values, clip_value_max), clip_value_min, scope)
        values.shape.assert_is_compatible_with(clipped.shape)
        return _like(t, clipped)


@composition("ClipByValue", signature="T T T -> T")
def _clipped(x: Tensor, low: Tensor, high: Tensor) -> Tensor:
    return maximum(minimum(x, high), low)


@export("clip_by_norm")
def clip_by_norm(t: Any, clip_norm: Any, axes: Any = None, name: str | None = None) -> Any:
    """`t`, scaled down wherever its Euclidean norm along `axes` is over `clip_norm`."""
    with name_scope(name, "clip_by_norm", [t, clip_norm]) as scope:
        values = _values(t)
        squares = reduce_sum(square(values), axes, keepdims=True)
        # The root is kept away from zero, where its slope is infinite.
        length = select(squares > 0, sqrt(select(squares > 0, squares, 1)), squares)
        scaled = values * clip_norm
        values.shape.assert_is_compatible_with(scaled.shape)
        return _like(t, identity(scaled / maximum(length, clip_norm), scope))


@export("clip_by_average_norm")
def clip_by_average_norm(t: Any, clip_norm: Any, name: str | None = None) -> Tensor:
    """`t`, scaled down if its Euclidean norm divided by its size is over `clip_norm`."""
    with name_scope(name, "clip_by_average_norm", [t, clip_norm]) as scope:
        t = convert_to_tensor(t, name="t")
        limit = convert_to_tensor(clip_norm, t.dtype.base_dtype)
        inverse = rsqrt(reduce_sum(square(t))) * cast(reduce_prod(shape_of(t)), t.dtype)
        return identity(t * limit * minimum(inverse, 1 / limit), scope)


@export("clip_by_global_norm")
def clip_by_global_norm(
    t_list: Sequence[Any], clip_norm: Any, use_norm: Any = None, name: str | None = None
) -> tuple[list[Any], Tensor]:
    """The tensors, all scaled by one factor so that their global norm is at most `clip_norm`, and that norm before.

    If the norm is not finite, all their elements become NaN.
    """
    tensors = _as_list(t_list)
    length = global_norm(tensors, name) if use_norm is None else use_norm
    with name_scope(name, "clip_by_global_norm", [*tensors, clip_norm, length]) as scope:
        length, limit = convert_alike("clip_by_global_norm", FLOATS, {"use_norm": length, "clip_norm": clip_norm})
        scale = select(is_finite(length), limit * minimum(1 / length, 1 / limit), math.nan)

        def scaled(i: int, t: Any) -> Any:
            with colocate_with(values := convert_to_tensor(_values(t))):
                return _like(t, identity(values * scale, f"{scope}_{i}"))

        return [None if t is None else scaled(i, t) for i, t in enumerate(tensors)], length
