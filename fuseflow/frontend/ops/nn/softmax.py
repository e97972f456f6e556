"""Softmax and its logarithm, and the test of whether a class is among the likeliest."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import (
    FLOATS,
    check_dtype,
    convert_index,
    make_op,
    make_uniform_op,
    renamed_argument,
)
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient, not_differentiable, on_import, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant
from fuseflow.ir import Value
from fuseflow.ir.program import INT32, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node


@export("math.softmax", "nn.softmax")
def softmax(logits: Any, axis: Any = None, name: str | None = None, dim: Any = None) -> Tensor:
    """`exp(logits)`, scaled to sum to 1 along `axis`, which is the last by default."""
    return _along_axis("Softmax", logits, renamed_argument("axis", axis, "dim", dim), name)


@export("math.log_softmax", "nn.log_softmax")
def log_softmax(logits: Any, axis: Any = None, name: str | None = None, dim: Any = None) -> Tensor:
    """The logarithm of `softmax`, without underflow."""
    return _along_axis("LogSoftmax", logits, renamed_argument("axis", axis, "dim", dim), name)


def _along_axis(op_type: str, logits: Any, axis: Any, name: str | None) -> Tensor:
    if axis is not None:
        logits = convert_to_tensor(logits)
    if axis is None or is_last_axis(logits, axis):
        return make_uniform_op(op_type, FLOATS, {"logits": logits}, name)
    with name_scope(name, op_type, [logits]) as scope:
        order = order_with_last(logits, axis)
        y = make_uniform_op(op_type, FLOATS, {"logits": arrays.transpose(logits, order)})
        y = arrays.transpose(y, arrays.invert_permutation(order), name=scope)
        y.set_shape(logits.shape)
        return y


def is_last_axis(x: Tensor, axis: Any) -> bool:
    """Whether `axis` is known to be the last of `x`. It is an error if it is known to be out of range."""
    axis, rank = constant_value(axis), x.shape.rank
    if axis is not None and rank and not -rank <= axis < rank:
        raise errors.InvalidArgumentError(None, None, f"The axis {axis} is not in [{-rank}, {rank}), the axes of {x}")
    return axis is not None and (axis == -1 or axis + 1 == rank)


def order_with_last(x: Tensor, axis: Any) -> Any:
    """The permutation that moves `axis` of `x` to the end."""
    if (rank := x.shape.rank) and (known := constant_value(axis)) is not None:
        return sorted(range(rank), key=lambda other: other == known % rank)
    count, axis = arrays.rank(x), maths.cast(axis, dtypes.int32)
    axis += count * maths.cast(axis < 0, dtypes.int32)
    others = arrays.range(count - 1)
    return arrays.concat([others + maths.cast(others >= axis, dtypes.int32), [axis]], 0)


def exponentials(b: Lowering, logits: Value) -> tuple[Value, Value, Value]:
    """The logits less each row's largest, their exponentials, and each row's sum of those, all in full precision."""
    if not logits.rank:
        raise b.error(errors.InvalidArgumentError, "needs logits of rank 1 or more, not a scalar")
    wide = b.widened(logits)
    shifted = wide - b.reduce("maximum", wide, [-1], keepdims=True)
    powers = b.exp(shifted)
    return shifted, powers, b.reduce("add", powers, [-1], keepdims=True)


def _logits_shape(op: Operation) -> TensorShape:
    return op.inputs[0].shape.with_rank_at_least(1)


@op("Softmax", signature="T -> softmax=T", shape=_logits_shape)
def lower_softmax(b: Lowering, logits: Value) -> Value:
    _, powers, total = exponentials(b, logits)
    return b.cast(powers * (1 / total), logits.dtype)


@gradient("Softmax")
def softmax_gradient(op: Operation, grad: Tensor) -> Tensor:
    return through_softmax(grad, op.outputs[0])


def through_softmax(grad: Tensor, probabilities: Tensor) -> Tensor:
    """The gradient of the logits, given that of their softmax."""
    return (grad - maths.reduce_sum(grad * probabilities, -1, keepdims=True)) * probabilities


@op("LogSoftmax", signature="T -> logsoftmax=T", shape=_logits_shape)
def lower_log_softmax(b: Lowering, logits: Value) -> Value:
    shifted, _, total = exponentials(b, logits)
    return b.cast(shifted - b.log(total), logits.dtype)


@gradient("LogSoftmax")
def log_softmax_gradient(op: Operation, grad: Tensor) -> Tensor:
    return grad - maths.reduce_sum(grad, -1, keepdims=True) * maths.exp(op.outputs[0])


@export("math.in_top_k", "nn.in_top_k")
def in_top_k(predictions: Any, targets: Any, k: Any, name: str | None = None) -> Tensor:
    """For each row, whether fewer than `k` classes score above the target. A row that is not finite gives False."""
    with name_scope(name, "in_top_k", [predictions, targets, k]):
        predictions = convert_to_tensor(predictions, name="predictions", preferred_dtype=dtypes.float32)
        check_dtype("InTopKV2", "predictions", predictions, [dtypes.float32])
        inputs = [predictions, convert_index("InTopKV2", "targets", targets), convert_index("InTopKV2", "k", k)]
        return make_op("InTopKV2", inputs, name)


def _in_top_k_shape(op: Operation) -> TensorShape:
    predictions, targets, k = (x.shape for x in op.inputs)
    k.assert_has_rank(0)
    return predictions.with_rank(2)[:1].merge_with(targets)


@op("InTopKV2", signature="float32 T T -> precision=bool", shape=_in_top_k_shape, dtype=always(dtypes.bool))
def lower_in_top_k(b: Lowering, scores: Value, targets: Value, k: Value) -> Value:
    check_one_class_per_row(b, scores, targets)
    targets = b.conform(targets, scores.shape[:1])
    is_target = b.equal(b.iota(scores.shape, 1, targets.dtype), b.expand_dims(targets, 1))
    target_scores = b.reduce("add", b.select(is_target, scores, 0), [1], keepdims=True)
    better = b.reduce("add", b.cast(scores > target_scores, INT32), [1])
    is_valid = b.reduce("and", b.abs(scores) < math.inf, [1]) & (targets >= 0) & (targets < scores.shape[1])
    return is_valid & (b.cast(better, INT64) < b.cast(b.conform(k, []), INT64))


def check_one_class_per_row(b: Lowering, scores: Value, classes: Value) -> None:
    message = "needs a matrix of scores and one class for each row, but their shapes are {} and {}"
    if (scores.rank, classes.rank) != (2, 1):
        raise b.error(errors.InvalidArgumentError, message, scores.shape, classes.shape)
    b.require_same(scores.shape[0], classes.shape[0], message, scores.shape, classes.shape)


not_differentiable("InTopKV2")


@on_import("InTopK", signature="float32 T -> precision=bool; k:int")
def import_old_in_top_k(node: Node, predictions: Tensor, targets: Tensor) -> Operation:
    return node.as_op("InTopKV2", [predictions, targets, constant(node.attrs["k"], targets.dtype)])
