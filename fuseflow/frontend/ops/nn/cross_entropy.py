"""Cross entropies, computed from logits so that they stay finite."""

from __future__ import annotations

import math
from typing import Any

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, check_dtype, convert_index, make_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.gradients import needs_gradient
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import broadcast
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.assertions import assert_equal
from fuseflow.frontend.ops.basic import stop_gradient, with_dependencies
from fuseflow.frontend.ops.maths.elementwise import sum_to_shape_of
from fuseflow.frontend.ops.nn.activations import relu
from fuseflow.frontend.ops.nn.softmax import (
    check_one_class_per_row,
    exponentials,
    is_last_axis,
    log_softmax,
    order_with_last,
    softmax,
    through_softmax,
)
from fuseflow.ir import Value
from fuseflow.ir.program import INT32

DENSE, SPARSE = "SoftmaxCrossEntropyWithLogits", "SparseSoftmaxCrossEntropyWithLogits"


def _require_keywords(function: str, sentinel: Any, labels: Any, logits: Any) -> None:
    # Before TensorFlow 1.0 the logits came first, so a call by position could mean either order.
    if sentinel is not None:
        raise ValueError(f"Only call `{function}` with named arguments (labels=..., logits=..., ...)")
    if labels is None or logits is None:
        raise ValueError(f"`{function}` needs both labels and logits")


@export("nn.softmax_cross_entropy_with_logits")
def softmax_cross_entropy_with_logits(
    _sentinel: Any = None,
    labels: Any = None,
    logits: Any = None,
    dim: Any = -1,
    name: str | None = None,
    axis: Any = None,
) -> Tensor:
    """`softmax_cross_entropy_with_logits_v2`, with no gradient for the labels."""
    _require_keywords("softmax_cross_entropy_with_logits", _sentinel, labels, logits)
    axis = renamed_argument("axis", axis, "dim", None if dim == -1 else dim)
    with name_scope(name, "softmax_cross_entropy_with_logits_sg", [logits, labels]) as scope:
        labels = stop_gradient(labels, name="labels_stop_gradient")
    return softmax_cross_entropy_with_logits_v2(labels, logits, axis, scope)


@export("nn.softmax_cross_entropy_with_logits_v2")
def softmax_cross_entropy_with_logits_v2(
    labels: Any, logits: Any, axis: Any = None, name: str | None = None, dim: Any = None
) -> Tensor:
    """`-sum(labels * log_softmax(logits))` along `axis`, which is the last by default."""
    axis = renamed_argument("axis", axis, "dim", dim)
    with name_scope(name, "softmax_cross_entropy_with_logits", [logits, labels]) as scope:
        logits = check_dtype(DENSE, "logits", convert_to_tensor(logits, name="logits"), FLOATS)
        labels = maths.cast(convert_to_tensor(labels, name="labels"), logits.dtype.base_dtype)
        if axis is not None and not is_last_axis(logits, axis):
            logits, labels = (arrays.transpose(x, order_with_last(x, axis)) for x in (logits, labels))
        losses, _ = make_op(DENSE, [_as_rows(logits), _as_rows(labels)], scope)
        losses = arrays.reshape(losses, arrays.shape(logits)[:-1], name="Reshape_2")
        losses.set_shape(logits.shape[:-1])
        return losses


def _as_rows(x: Tensor) -> Tensor:
    """`x` as a matrix that keeps its last axis."""
    if x.shape.with_rank_at_least(1).rank == 2:
        return x
    return arrays.reshape(x, [-1, x.shape[-1].value or arrays.shape(x)[-1]])


def _dense_shapes(op: Operation) -> list[TensorShape]:
    shape = broadcast(op).with_rank(2)
    return [shape[:1], shape]


def _two_like_logits(op: Operation) -> list[Any]:
    return [op.inputs[0].dtype.base_dtype] * 2


@op(DENSE, signature="T T -> loss=T backprop=T", shape=_dense_shapes, dtype=_two_like_logits)
def lower_dense(b: Lowering, logits: Value, labels: Value) -> list[Value]:
    """The losses, and their gradients with respect to the logits."""
    shape = b.broadcast_shape(logits.shape, labels.shape)
    if len(shape) != 2:
        raise b.error(errors.InvalidArgumentError, "needs matrices, not shapes {} and {}", logits.shape, labels.shape)
    shifted, powers, total = exponentials(b, b.broadcast(logits, shape))
    labels = b.widened(labels)
    losses = b.reduce("add", labels * (b.log(total) - shifted), [1])
    return [b.cast(losses, logits.dtype), b.cast(powers / total - labels, logits.dtype)]


@export("nn.sparse_softmax_cross_entropy_with_logits")
def sparse_softmax_cross_entropy_with_logits(
    _sentinel: Any = None, labels: Any = None, logits: Any = None, name: str | None = None
) -> Tensor:
    """`-log_softmax(logits)` at the class that `labels` gives for each row."""
    _require_keywords("sparse_softmax_cross_entropy_with_logits", _sentinel, labels, logits)
    with name_scope(name, SPARSE, [labels, logits]):
        labels = convert_index(SPARSE, "labels", labels)
        logits = check_dtype(SPARSE, "logits", convert_to_tensor(logits, name="logits"), FLOATS)
        if logits.shape.rank == 0 or not labels.shape.is_compatible_with(logits.shape[:-1]):
            raise ValueError(
                f"Shape mismatch in {SPARSE}: the labels {labels.shape} must have the shape of the logits "
                f"{logits.shape} without its last axis"
            )
        if logits.shape.rank == 2:
            return make_op(SPARSE, [logits, labels], name)[0]
        if not (labels.shape.is_fully_defined() and logits.shape[:-1].is_fully_defined()):
            # Once both are flat, labels in another shape of the same size would go with the wrong rows.
            message = "the labels must have the shape of the logits without its last axis"
            fits = assert_equal(arrays.shape(labels), arrays.shape(logits)[:-1], message=message)
            labels = with_dependencies([fits], labels)
        losses, _ = make_op(SPARSE, [_as_rows(logits), arrays.reshape(labels, [-1])], name)
        losses = arrays.reshape(losses, arrays.shape(labels))
        losses.set_shape(labels.shape)
        return losses


def _sparse_shapes(op: Operation) -> list[TensorShape]:
    logits = op.inputs[0].shape.with_rank(2)
    rows = logits[:1].merge_with(op.inputs[1].shape)
    return [rows, rows + logits[1:]]


@op(SPARSE, signature="T Tlabels -> loss=T backprop=T", shape=_sparse_shapes, dtype=_two_like_logits)
def lower_sparse(b: Lowering, logits: Value, labels: Value) -> list[Value]:
    """The losses, and their gradients with respect to the logits."""
    check_one_class_per_row(b, logits, labels)
    b.check_indices(labels, logits.shape[1], "received a label value of {}, which is outside the valid range [0, {})")
    labels = b.cast(b.conform(labels, logits.shape[:1]), INT32)
    is_label = b.equal(b.iota(logits.shape, 1, INT32), b.expand_dims(labels, 1))
    shifted, powers, total = exponentials(b, logits)
    losses = b.log(b.pick(total, 1, 0)) - b.reduce("add", b.select(is_label, shifted, 0), [1])
    return [b.cast(losses, logits.dtype), b.cast(powers / total - b.cast(is_label, powers.dtype), logits.dtype)]


@gradient(DENSE, SPARSE, accepts_none=True)
def cross_entropy_gradient(op: Operation, loss_grad: Tensor | None, slope_grad: Tensor | None) -> list[Tensor | None]:
    logits, labels = op.inputs
    weights = arrays.expand_dims(arrays.zeros_like(op.outputs[0]) if loss_grad is None else loss_grad, -1)
    logits_grad = weights * op.outputs[1]
    if slope_grad is not None:
        logits_grad += through_softmax(slope_grad, softmax(logits))
    if not needs_gradient(labels):
        return [logits_grad, None]
    labels_grad = weights * -log_softmax(logits)
    if slope_grad is not None:
        labels_grad -= slope_grad
    return [logits_grad, sum_to_shape_of(labels_grad, labels)]


def _matching(function: str, labels: Any, logits: Any) -> tuple[Tensor, Tensor]:
    logits, labels = convert_to_tensor(logits, name="logits"), convert_to_tensor(labels, name="labels")
    if not labels.shape.is_compatible_with(logits.shape):
        raise ValueError(f"{function}: logits and labels must have the same shape ({logits.shape} vs {labels.shape})")
    return labels, logits


@export("nn.sigmoid_cross_entropy_with_logits")
def sigmoid_cross_entropy_with_logits(
    _sentinel: Any = None, labels: Any = None, logits: Any = None, name: str | None = None, targets: Any = None
) -> Tensor:
    """The cross entropy of each label with `sigmoid(logits)`."""
    labels = renamed_argument("labels", labels, "targets", targets)
    _require_keywords("sigmoid_cross_entropy_with_logits", _sentinel, labels, logits)
    with name_scope(name, "logistic_loss", [logits, labels]) as scope:
        labels, logits = _matching("sigmoid_cross_entropy_with_logits", labels, logits)
        # Selects on one condition, in place of relu and abs, make the gradient at zero come out right.
        is_positive = logits >= 0
        ramp = arrays.where(is_positive, logits, arrays.zeros_like(logits))
        tail = maths.log1p(maths.exp(arrays.where(is_positive, -logits, logits)))
        return maths.add(ramp - logits * labels, tail, name=scope)


@export("nn.weighted_cross_entropy_with_logits")
def weighted_cross_entropy_with_logits(
    labels: Any = None, logits: Any = None, pos_weight: Any = None, name: str | None = None, targets: Any = None
) -> Tensor:
    """`sigmoid_cross_entropy_with_logits`, with the term of the positive class multiplied by `pos_weight`."""
    labels = renamed_argument("labels", labels, "targets", targets)
    with name_scope(name, "logistic_loss", [logits, labels]) as scope:
        labels, logits = _matching("weighted_cross_entropy_with_logits", labels, logits)
        surprise = maths.log1p(maths.exp(-abs(logits))) + relu(-logits)
        return maths.add((1 - labels) * logits, (1 + (pos_weight - 1) * labels) * surprise, name=scope)


@export("nn.log_poisson_loss")
def log_poisson_loss(targets: Any, log_input: Any, compute_full_loss: bool = False, name: str | None = None) -> Tensor:
    """The negative log-likelihood of Poisson counts. The full loss includes `log(targets!)`, by Stirling's formula."""
    with name_scope(name, "log_poisson_loss", [log_input, targets]):
        targets, log_input = _matching("log_poisson_loss", targets, log_input)
        loss = maths.exp(log_input) - log_input * targets
        if not compute_full_loss:
            return loss
        stirling = targets * maths.log(targets) - targets + 0.5 * maths.log(2 * math.pi * targets)
        return loss + arrays.where((targets >= 0) & (targets <= 1), arrays.zeros_like(targets), stirling)
