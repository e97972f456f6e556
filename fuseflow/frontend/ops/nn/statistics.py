"""Means, variances and other summaries of a tensor."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, convert_index, make_uniform_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import scalar
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import identity, stop_gradient
from fuseflow.ir import Value


@export("nn.l2_loss")
def l2_loss(t: Any, name: str | None = None) -> Tensor:
    """Half the sum of squares."""
    return make_uniform_op("L2Loss", FLOATS, {"t": t}, name)


@op("L2Loss", signature="T -> T", shape=scalar)
def lower_l2_loss(b: Lowering, x: Value) -> Value:
    wide = b.widened(x)
    return b.cast(b.reduce("add", wide * wide, range(x.rank)) * 0.5, x.dtype)


@gradient("L2Loss")
def l2_loss_gradient(op: Operation, grad: Tensor) -> Tensor:
    return op.inputs[0] * grad


@export("math.zero_fraction", "nn.zero_fraction")
def zero_fraction(value: Any, name: str | None = None) -> Tensor:
    """The share of the elements that are zero, as a float32; NaN if there are none."""
    with name_scope(name, "zero_fraction", [value]):
        value = convert_to_tensor(value, name="value")
        size = arrays.size(value, out_type=dtypes.int64)
        return identity(maths.to_float(size - maths.count_nonzero(value)) / maths.to_float(size), "fraction")


def _widened(x: Tensor) -> Tensor:
    """Float16 has too little range for sums of squares."""
    return maths.cast(x, dtypes.float32) if x.dtype.base_dtype is dtypes.float16 else x


def _finished(statistics: tuple[Tensor, Tensor], x: Tensor, axes: Any, keepdims: bool | None) -> tuple[Tensor, Tensor]:
    """A mean and a variance that have the rank of `x`, in the form that the caller asked for."""
    mean, variance = (maths.cast(y if keepdims else _without_axes(y, axes), x.dtype.base_dtype) for y in statistics)
    return mean, variance


def _without_axes(y: Tensor, axes: Any) -> Tensor:
    if axes is None:
        return arrays.squeeze(y)
    known = constant_value(convert_index("moments", "axes", axes))
    # To `squeeze`, an empty list means every axis of size 1.
    return arrays.squeeze(y, known.ravel().tolist()) if known is not None and known.size else maths.reduce_sum(y, axes)


@export("nn.moments")
def moments(
    x: Any,
    axes: Any,
    shift: Any = None,
    name: str | None = None,
    keep_dims: bool | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
    """The mean and the biased variance along `axes`. `shift` is a hint for accuracy, which two passes do not need."""
    with name_scope(name, "moments", [x, axes]):
        x = convert_to_tensor(x, name="x")
        wide = _widened(x)
        mean = maths.reduce_mean(wide, axes, keepdims=True, name="mean")
        # The variance is stationary in the mean, so no gradient need flow that way.
        squares = maths.squared_difference(wide, stop_gradient(mean))
        variance = maths.reduce_mean(squares, axes, keepdims=True, name="variance")
        return _finished((mean, variance), x, axes, renamed_argument("keepdims", keepdims, "keep_dims", keep_dims))


@export("nn.weighted_moments")
def weighted_moments(
    x: Any,
    axes: Any,
    frequency_weights: Any,
    name: str | None = None,
    keep_dims: bool | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
    """`moments`, with each element counted as often as its weight says. The weights broadcast to `x`."""
    with name_scope(name, "weighted_moments", [x, frequency_weights, axes]):
        x = convert_to_tensor(x, name="x")
        wide = _widened(x)
        weights = maths.cast(frequency_weights, wide.dtype.base_dtype) + arrays.zeros_like(wide)
        scale = maths.reciprocal(maths.reduce_sum(weights, axes, keepdims=True))
        mean = maths.reduce_sum(weights * wide, axes, keepdims=True) * scale
        variance = maths.reduce_sum(weights * maths.squared_difference(wide, mean), axes, keepdims=True) * scale
        return _finished((mean, variance), x, axes, renamed_argument("keepdims", keepdims, "keep_dims", keep_dims))


@export("nn.sufficient_statistics")
def sufficient_statistics(
    x: Any,
    axes: Any,
    shift: Any = None,
    keep_dims: bool | None = None,
    name: str | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    """The count, the sum and the sum of squares of `x - shift` along `axes`, and the shift."""
    keepdims = renamed_argument("keepdims", keepdims, "keep_dims", keep_dims)
    with name_scope(name, "sufficient_statistics", [x, shift]):
        x, axes = convert_to_tensor(x, name="x"), sorted(set(axes))
        sizes = arrays.shape(x, out_type=dtypes.int64)
        count = maths.cast(maths.reduce_prod([sizes[axis] for axis in axes], name="count"), x.dtype.base_dtype)
        if shift is not None:
            shift = convert_to_tensor(shift, x.dtype.base_dtype, "shift")
            x = x - shift
        total = maths.reduce_sum(x, axes, keepdims=keepdims, name="mean_ss")
        return count, total, maths.reduce_sum(maths.square(x), axes, keepdims=keepdims, name="var_ss"), shift


@export("nn.normalize_moments")
def normalize_moments(
    counts: Any, mean_ss: Any, variance_ss: Any, shift: Any, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The mean and the variance, from what `sufficient_statistics` gives."""
    with name_scope(name, "normalize", [counts, mean_ss, variance_ss, shift]):
        scale = maths.reciprocal(counts, name="divisor")
        centre = maths.multiply(mean_ss, scale, name="mean" if shift is None else "shifted_mean")
        mean = centre if shift is None else maths.add(centre, shift, name="mean")
        return mean, maths.subtract(variance_ss * scale, maths.square(centre), name="variance")
