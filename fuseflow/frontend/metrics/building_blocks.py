"""The private functions of TensorFlow's metrics with which libraries and programs write their own."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.metrics.means import counter
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import identity, no_op, with_dependencies
from fuseflow.frontend.variables.variable import Variable


@export("python.ops.metrics_impl.metric_variable")
def metric_variable(shape: Any, dtype: Any, validate_shape: bool = True, name: str | None = None) -> Variable:
    """A local variable that starts as zeros."""
    return counter(name, shape, dtype, validate_shape)


@export("python.ops.metrics_impl._aggregate_variable")
def read_counter(v: Variable, collections: Any) -> Tensor:
    value = identity(v)
    value.graph.add_to_collections(collections or (), value)
    return value


@export("python.ops.metrics_impl._safe_scalar_div")
def safe_divide(numerator: Any, denominator: Any, name: str | None) -> Tensor:
    return maths.div_no_nan(numerator, denominator, name=name)


@export("python.ops.confusion_matrix.remove_squeezable_dimensions")
def remove_squeezable_dimensions(
    labels: Any, predictions: Any, expected_rank_diff: int = 0, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The two, without a last axis of size 1 that makes their ranks differ by one more than is expected."""
    with name_scope(name, "remove_squeezable_dimensions", [labels, predictions]):
        labels, predictions = convert_to_tensor(labels), convert_to_tensor(predictions)
        return _squeezed(labels, predictions, -expected_rank_diff), _squeezed(predictions, labels, expected_rank_diff)


def _squeezed(x: Tensor, other: Tensor, more: int = 0) -> Tensor:
    if None not in (x.shape.rank, other.shape.rank):
        has_extra = len(x.shape) == len(other.shape) + more + 1 and x.shape[-1].is_compatible_with(1)
        return arrays.squeeze(x, [-1]) if has_extra else x
    if x.shape.rank == 0 or (x.shape.rank and not x.shape[-1].is_compatible_with(1)):
        return x
    rank, ends_in_one = arrays.rank(x), maths.equal(arrays.concat([[0], arrays.shape(x)], 0)[-1], 1)
    extra = maths.cast(maths.equal(rank, arrays.rank(other) + more + 1) & ends_in_one, dtypes.int32)
    return arrays.reshape(x, arrays.shape(x)[: rank - extra])


@export("python.ops.weights_broadcast_ops.broadcast_weights")
def broadcast_weights(weights: Any, values: Any) -> Tensor:
    """A weight for each value, in the values' type. Weights are a scalar, or have the values' rank."""
    with name_scope(None, "broadcast_weights", [weights, values]):
        values = convert_to_tensor(values)
        weights = convert_to_tensor(weights, values.dtype.base_dtype)
        return with_dependencies([assert_broadcastable(weights, values)], weights) * arrays.ones_like(values)


@export("python.ops.weights_broadcast_ops.assert_broadcastable")
def assert_broadcastable(weights: Any, values: Any) -> Operation:
    """Raises now, or gives an op that does, unless `broadcast_weights` would take these."""
    weights, values = convert_to_tensor(weights), convert_to_tensor(values)
    message = "weights can not be broadcast to values."
    if weights.shape.rank and not values.shape.is_compatible_with(
        [None if n == 1 else n for n in weights.shape.as_list()]
    ):
        raise ValueError(f"{message} values.shape={values.shape}. weights.shape={weights.shape}.")
    if weights.shape.rank == 0 or (weights.shape.is_fully_defined() and values.shape.is_fully_defined()):
        return no_op()
    rank, sizes, wanted = arrays.rank(weights), arrays.shape(weights), arrays.shape(values)
    padded = arrays.concat([wanted, sizes], 0)[:rank]
    fits = maths.equal(rank, arrays.rank(values)) & maths.reduce_all(maths.equal(sizes, 1) | maths.equal(sizes, padded))
    return Assert(maths.equal(rank, 0) | fits, [message, sizes, wanted])


@export("python.ops.metrics_impl._remove_squeezable_dimensions")
def align_with_weights(predictions: Any, labels: Any, weights: Any) -> tuple[Tensor, Any, Any]:
    """The three with one rank, by adding or removing a last axis of size 1. Scalar weights and None are kept."""
    predictions = convert_to_tensor(predictions)
    if labels is not None:
        labels, predictions = remove_squeezable_dimensions(labels, predictions)
        predictions.shape.assert_is_compatible_with(labels.shape)
    if weights is None or (weights := convert_to_tensor(weights)).shape.rank == 0:
        return predictions, labels, weights
    weights = _squeezed(weights, predictions)
    if None not in (weights.shape.rank, predictions.shape.rank):
        return predictions, labels, weights[..., None] if len(weights.shape) == len(predictions.shape) - 1 else weights
    is_short = maths.equal(arrays.rank(weights), arrays.rank(predictions) - 1) & (arrays.rank(weights) > 0)
    ones = arrays.ones([maths.cast(is_short, dtypes.int32)], dtypes.int32)
    return predictions, labels, arrays.reshape(weights, arrays.concat([arrays.shape(weights), ones], 0))
