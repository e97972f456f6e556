"""The metrics that are means, and the counters and weights that all metrics use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow import dtypes, errors
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.registry import not_differentiable, on_export, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.variables.variable import Variable
from fuseflow.ir import Value

Metric = tuple[Tensor, Tensor]


# A metric forgives a last axis of size 1 that only one of its inputs has. Ranks may be unknown until lowering.


def _squeezed_shape(op: Operation) -> TensorShape:
    x, other = (each.shape for each in op.inputs)
    if x.rank is None or other.rank is None:
        return TensorShape(None)
    return x[:-1] if x.rank == other.rank + 1 and x[-1].is_compatible_with(1) else x


@op("SqueezeToRankOf", shape=_squeezed_shape)
def lower_squeeze_to_rank_of(b: Lowering, x: Value, other: Value) -> Value:
    if x.rank == other.rank + 1 and b.same_size(x.shape[-1], 1) is not False:
        return b.reshape(b.conform(x, [*x.shape[:-1], 1]), x.shape[:-1])
    return x


@on_export("SqueezeToRankOf")
def export_squeeze_to_rank_of(op: Operation, x: Tensor, other: Tensor) -> Tensor:
    has_extra_one = maths.equal(arrays.rank(x), arrays.rank(other) + 1) & maths.equal(
        arrays.concat([[0], arrays.shape(x)], 0)[-1], 1
    )
    return arrays.reshape(x, arrays.shape(x)[: arrays.rank(x) - maths.cast(has_extra_one, dtypes.int32)])


def _weights_shape(op: Operation) -> TensorShape:
    weights, values = (x.shape for x in op.inputs)
    if weights.sizes and values.sizes is not None:
        sizes = (*weights.sizes, 1) if len(weights) == len(values) - 1 else weights.sizes
        fits = all(w in (1, None) or v in (w, None) for w, v in zip(sizes, values.sizes))
        if len(sizes) != len(values) or not fits:
            raise ValueError("weights can not be broadcast to values")
    return values


@op("BroadcastMetricWeights", shape=_weights_shape)
def lower_broadcast_weights(b: Lowering, weights: Value, values: Value) -> Value:
    if weights.rank == values.rank - 1:
        weights = b.expand_dims(weights, -1)
    if weights.rank not in (0, values.rank):
        message = "weights of shape {} can not be broadcast to values of shape {}"
        raise b.error(errors.InvalidArgumentError, message, weights.shape, values.shape)
    return b.broadcast(weights, values.shape)


@on_export("BroadcastMetricWeights")
def export_broadcast_weights(op: Operation, weights: Tensor, values: Tensor) -> Tensor:
    sizes = arrays.concat([arrays.shape(weights), arrays.fill([arrays.rank(values) - arrays.rank(weights)], 1)], 0)
    return arrays.reshape(weights, sizes) * arrays.ones_like(values, weights.dtype)


not_differentiable("SqueezeToRankOf", "BroadcastMetricWeights")


def counter(name: str | None, shape: Any = (), dtype: Any = dtypes.float32, validate_shape: bool = True) -> Variable:
    collections = [GraphKeys.LOCAL_VARIABLES, GraphKeys.METRIC_VARIABLES]
    return Variable(lambda: arrays.zeros(shape, dtype), False, collections, validate_shape, name=name)


def collected(metric: Metric, metrics_collections: Any, updates_collections: Any) -> Metric:
    for tensor, collections in zip(metric, (metrics_collections, updates_collections)):
        tensor.graph.add_to_collections(collections or (), tensor)
    return metric


def broadcast_weights(weights: Any, values: Tensor) -> Tensor:
    """A weight for each element of `values`."""
    weights = maths.cast(convert_to_tensor(1.0 if weights is None else weights), dtypes.float32)
    return make_op("BroadcastMetricWeights", [make_op("SqueezeToRankOf", [weights, values]), values])


def aligned(labels: Any, predictions: Any) -> tuple[Tensor, Tensor]:
    """The two, with one shape."""
    with name_scope("remove_squeezable_dimensions", values=[labels, predictions]):
        pair = convert_to_tensor(labels), convert_to_tensor(predictions)
        labels, predictions = (make_op("SqueezeToRankOf", inputs) for inputs in (pair, pair[::-1]))
    predictions.shape.assert_is_compatible_with(labels.shape)
    return labels, predictions


@export("metrics.mean")
def mean(
    values: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The weighted mean of all `values` so far, in float32; 0 before there are any."""
    with name_scope(name, "mean", [values, weights]):
        values = maths.cast(convert_to_tensor(values), dtypes.float32)
        total, count = counter("total"), counter("count")
        if weights is None:
            amount = maths.cast(arrays.size(values), dtypes.float32)
        else:
            weights = broadcast_weights(weights, values)
            values, amount = values * weights, maths.reduce_sum(weights)
        value = maths.div_no_nan(total, maths.maximum(count, 0), name="value")
        new_total, new_count = total.assign_add(maths.reduce_sum(values)), count.assign_add(amount)
        update = maths.div_no_nan(new_total, maths.maximum(new_count, 0), name="update_op")
    return collected((value, update), metrics_collections, updates_collections)


def _mean_of(
    default_name: str,
    score: Callable[[Tensor, Tensor], Tensor],
    doc: str,
    finish: Callable[[Tensor], Tensor] = lambda x: x,
) -> Callable[..., Metric]:
    def metric(
        labels: Any,
        predictions: Any,
        weights: Any = None,
        metrics_collections: Any = None,
        updates_collections: Any = None,
        name: str | None = None,
    ) -> Metric:
        value, update = mean(score(*aligned(labels, predictions)), weights, name=name or default_name)
        return collected((finish(value), finish(update)), metrics_collections, updates_collections)

    metric.__doc__ = doc
    return metric


accuracy = _mean_of(
    "accuracy",
    lambda labels, predictions: maths.equal(maths.cast(predictions, labels.dtype.base_dtype), labels),
    "How often `predictions` equals `labels`.",
)
mean_absolute_error = _mean_of(
    "mean_absolute_error",
    lambda labels, predictions: abs(predictions - labels),
    "The mean of `|predictions - labels|`.",
)
mean_squared_error = _mean_of("mean_squared_error", maths.squared_difference, "The mean of the squared errors.")
root_mean_squared_error = _mean_of(
    "root_mean_squared_error", maths.squared_difference, "The square root of the mean squared error.", maths.sqrt
)


@export("metrics.mean_relative_error")
def mean_relative_error(
    labels: Any,
    predictions: Any,
    normalizer: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The mean of `|labels - predictions| / normalizer`, which counts as 0 where the normalizer is."""
    labels, predictions = aligned(labels, predictions)
    normalizer = aligned(convert_to_tensor(normalizer, predictions.dtype.base_dtype), predictions)[0]
    ratios = maths.div_no_nan(abs(labels - predictions), normalizer)
    return mean(ratios, weights, metrics_collections, updates_collections, name or "mean_relative_error")


@export("metrics.mean_cosine_distance")
def mean_cosine_distance(
    labels: Any,
    predictions: Any,
    dim: int,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """One less the mean dot product of unit vectors, which lie along the axis `dim`."""
    cosines = maths.reduce_sum(maths.multiply(*aligned(labels, predictions)), dim, keepdims=True)
    value, update = mean(cosines, weights, name=name or "mean_cosine_distance")
    return collected((1.0 - value, 1.0 - update), metrics_collections, updates_collections)


@export("metrics.percentage_below")
def percentage_below(
    values: Any,
    threshold: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The share of `values`, from 0 to 1, that is less than `threshold`."""
    is_below = maths.less(values, threshold)
    return mean(is_below, weights, metrics_collections, updates_collections, name or "percentage_below_threshold")


@export("metrics.mean_tensor")
def mean_tensor(
    values: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The weighted mean of each element of `values`, over the updates."""
    with name_scope(name, "mean", [values, weights]):
        values = maths.cast(convert_to_tensor(values), dtypes.float32)
        total, count = counter("total_tensor", values.shape), counter("count_tensor", values.shape)
        weights = broadcast_weights(weights, values)
        value = maths.div_no_nan(total, maths.maximum(count, 0), name="value")
        new_total, new_count = total.assign_add(values * weights), count.assign_add(weights)
        update = maths.div_no_nan(new_total, maths.maximum(new_count, 0), name="update_op")
    return collected((value, update), metrics_collections, updates_collections)


export_names(__name__, "accuracy mean_absolute_error mean_squared_error root_mean_squared_error", "metrics")
