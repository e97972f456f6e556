"""Histograms and confusion matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fuseflow import dtypes
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INDICES, convert_alike, convert_index, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import known_int, one_per_axis, single
from fuseflow.ir import Value
from fuseflow.ir.program import FLOAT64, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = ["confusion_matrix", "histogram_fixed_width", "histogram_fixed_width_bins"]


@export("histogram_fixed_width")
def histogram_fixed_width(
    values: Any, value_range: Any, nbins: Any = 100, dtype: Any = dtypes.int32, name: str | None = None
) -> Tensor:
    """How many values fall in each of `nbins` equal parts of the range. Those outside it count in the end bins."""
    op_type = "HistogramFixedWidth"
    if (dtype := as_dtype(dtypes.int32 if dtype is None else dtype)) not in INDICES:
        raise TypeError(f"histogram_fixed_width counts in int32 or int64, not {dtype.name}")
    with name_scope(name, "histogram_fixed_width", [values, value_range, nbins]) as scope:
        inputs = convert_alike(op_type, FLOATS | INDICES, {"values": values, "value_range": value_range})
        return make_op(op_type, [*inputs, convert_index(op_type, "nbins", nbins)], scope, dtype=dtype)


def _histogram_shape(op: Operation) -> TensorShape:
    op.inputs[1].shape.assert_is_compatible_with([2])
    return TensorShape([known_int(op.inputs[2])])


@op(
    "HistogramFixedWidth",
    signature="T T int32 -> out=dtype; dtype:type='int32'",
    shape=_histogram_shape,
    dtype=dtype_attr("dtype"),
)
def lower_histogram(b: Lowering, values: Value, bounds: Value, nbins: Value, *, dtype: DType) -> Value:
    bounds = one_per_axis(b, bounds, 2, "value_range")
    low, high = b.pick(bounds, 0, 0), b.pick(bounds, 0, 1)
    b.check(low < high, "value_range must go upward, but is [{}, {}]", low, high)
    [count] = b.as_shape(single(b, nbins, "nbins"))
    b.require_at_most(1, count, "nbins must be positive, but is {}", count)
    width = b.cast(high - low, FLOAT64) / count
    bins = b.cast(b.minimum(b.cast(b.maximum(values, low) - low, FLOAT64) / width, count - 1), INT64)
    bins = b.emit("copy", [bins], INT64, bins.shape)  # out of the scatter's loop, which is not vectorised
    return b.scatter("add", b.zeros([count], dtype.numpy), b.constant(1, dtype.numpy), bins)


not_differentiable("HistogramFixedWidth")


@export("histogram_fixed_width_bins")
def histogram_fixed_width_bins(
    values: Any, value_range: Any, nbins: Any = 100, dtype: Any = dtypes.int32, name: str | None = None
) -> Tensor:
    """For each value, the number of its bin among `nbins` equal parts of the range."""
    with name_scope(name, "histogram_fixed_width_bins", [values, value_range, nbins]):
        values = convert_to_tensor(values, name="values")
        low, high = arrays.unstack(convert_to_tensor(value_range, values.dtype.base_dtype, "value_range"), 2)
        fractions = (values - low) / (high - low)
        count = maths.cast(nbins, fractions.dtype)
        return maths.cast(maths.clip_by_value(maths.floor(count * fractions), 0, count - 1), dtype)


def _vector(x: Tensor) -> Tensor:
    """`x`, which must be a vector or a column."""
    if x.shape.rank is None:
        return arrays.reshape(x, [arrays.shape(x)[0]])
    x = arrays.squeeze(x, 1) if x.shape.rank == 2 else x
    x.shape.assert_has_rank(1)
    return x


@export("confusion_matrix", "math.confusion_matrix")
def confusion_matrix(
    labels: Any,
    predictions: Any,
    num_classes: Any = None,
    dtype: Any = dtypes.int32,
    name: str | None = None,
    weights: Any = None,
) -> Tensor:
    """At `[i, j]`, how many examples of class i were predicted to be of class j, or the sum of their weights."""
    with name_scope(name, "confusion_matrix", [labels, predictions, num_classes, weights]) as scope:
        labels, predictions = (maths.cast(x, dtypes.int64) for x in (labels, predictions))
        if labels.shape.rank == predictions.shape.rank == 2:
            raise ValueError(f"labels and predictions must be vectors, but are {labels.shape} and {predictions.shape}")
        labels, predictions = _vector(labels), _vector(predictions)
        pairs = arrays.stack([labels, predictions], 1)
        size = maths.cast(maths.reduce_max(pairs) + 1 if num_classes is None else num_classes, dtypes.int64)
        counts = arrays.ones_like(labels, dtype) if weights is None else maths.cast(weights, dtype)
        return arrays.scatter_nd(pairs, counts, arrays.stack([size, size]), scope)
