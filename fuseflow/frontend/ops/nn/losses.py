"""The standard losses, weighted, reduced and kept in a collection."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import add_to_collection, get_collection, name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import constant, stop_gradient, with_dependencies
from fuseflow.frontend.ops.nn import cross_entropy
from fuseflow.frontend.ops.nn.activations import relu


@export("losses.Reduction")
class Reduction:
    """What the weighted losses are summed and then divided by. A divisor of zero gives zero."""

    NONE = "none"
    SUM = "weighted_sum"
    MEAN = "weighted_mean"
    SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"
    SUM_BY_NONZERO_WEIGHTS = SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"

    @classmethod
    def all(cls) -> tuple[str, ...]:
        return (
            cls.NONE,
            cls.SUM,
            cls.MEAN,
            cls.SUM_OVER_BATCH_SIZE,
            cls.SUM_OVER_NONZERO_WEIGHTS,
            cls.SUM_BY_NONZERO_WEIGHTS,
        )

    @classmethod
    def validate(cls, key: str) -> None:
        if key not in cls.all():
            raise ValueError(f"Invalid Reduction Key {key}.")


@export("losses.add_loss", "contrib.losses.add_loss")
def add_loss(loss: Any, loss_collection: Any = GraphKeys.LOSSES) -> None:
    """Adds a loss to a collection, unless that is None."""
    if loss_collection:
        add_to_collection(loss_collection, loss)


@export("losses.get_losses", "contrib.losses.get_losses")
def get_losses(scope: str | None = None, loss_collection: Any = GraphKeys.LOSSES) -> list[Any]:
    """The losses in a collection, within `scope` if that is given."""
    return get_collection(loss_collection, scope)


@export("losses.get_regularization_losses", "contrib.losses.get_regularization_losses")
def get_regularization_losses(scope: str | None = None) -> list[Any]:
    """The penalties that regularizers have made."""
    return get_collection(GraphKeys.REGULARIZATION_LOSSES, scope)


@export("losses.get_regularization_loss")
def get_regularization_loss(scope: str | None = None, name: str | None = "total_regularization_loss") -> Tensor:
    """The sum of the penalties that regularizers have made."""
    losses = get_regularization_losses(scope)
    return maths.add_n(losses, name=name) if losses else constant(0.0)


@export("losses.get_total_loss", "contrib.losses.get_total_loss")
def get_total_loss(
    add_regularization_losses: bool = True, name: str | None = "total_loss", scope: str | None = None
) -> Tensor:
    """The sum of the collected losses and, by default, of the penalties."""
    penalties = get_regularization_losses(scope) if add_regularization_losses else []
    return maths.add_n(get_losses(scope) + penalties, name=name)


def _broadcast_weights(weights: Any, values: Tensor) -> Tensor:
    """A float32 weight for each value. Weights are a scalar, or have the values' rank, so no axis is ever guessed."""
    weights = maths.to_float(weights)
    message, rank = "weights can not be broadcast to values.", weights.shape.rank
    if rank and values.shape.rank is not None:
        stretched = [None if size == 1 else size for size in weights.shape.as_list()]
        if not values.shape.is_compatible_with(stretched):
            raise ValueError(f"{message} values.shape={values.shape}. weights.shape={weights.shape}.")
    elif rank != 0:
        ranks_agree = maths.equal(arrays.rank(weights), 0) | maths.equal(arrays.rank(weights), arrays.rank(values))
        check = Assert(ranks_agree, [message, arrays.shape(weights), arrays.shape(values)])
        weights = with_dependencies([check], weights)
    weights = arrays.broadcast_to(weights, arrays.shape(values))
    weights.set_shape(values.shape)
    return weights


def _count_nonzero(weights: Tensor, axes: Any = None, keepdims: bool = False) -> Tensor:
    return maths.reduce_sum(maths.to_float(maths.not_equal(weights, 0.0)), axes, keepdims=keepdims)


@export("losses.compute_weighted_loss")
def compute_weighted_loss(
    losses: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """Weights and reduces `losses`, in float32, and adds the result to a collection."""
    Reduction.validate(reduction)
    with name_scope(scope, "weighted_loss", [losses, weights]):
        losses = convert_to_tensor(losses)
        values = maths.to_float(losses)
        each = _broadcast_weights(weights, values)
        loss = values * each
        if reduction != Reduction.NONE:
            loss = maths.reduce_sum(loss)
        if reduction == Reduction.MEAN:
            loss = maths.div_no_nan(loss, maths.reduce_sum(each), name="value")
        elif reduction == Reduction.SUM_BY_NONZERO_WEIGHTS:
            loss = maths.div_no_nan(loss, _count_nonzero(each), name="value")
        elif reduction == Reduction.SUM_OVER_BATCH_SIZE:
            loss = maths.div_no_nan(loss, maths.to_float(arrays.size(values)), name="value")
        loss = maths.cast(loss, losses.dtype.base_dtype)
        add_loss(loss, loss_collection)
        return loss


def _pair(labels: Any, predictions: Any, dtype: Any = dtypes.float32) -> tuple[Tensor, Tensor]:
    """Both as tensors of one shape and of `dtype`, or with None, of the predictions' dtype."""
    if labels is None or predictions is None:
        raise ValueError("The labels and the predictions of a loss must not be None.")
    predictions = convert_to_tensor(predictions) if dtype is None else maths.cast(predictions, dtype)
    labels = maths.cast(labels, predictions.dtype.base_dtype)
    predictions.shape.assert_is_compatible_with(labels.shape)
    return labels, predictions


@export("losses.absolute_difference")
def absolute_difference(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """The loss `abs(predictions - labels)`."""
    with name_scope(scope, "absolute_difference", [predictions, labels, weights]) as scope:
        labels, predictions = _pair(labels, predictions)
        return compute_weighted_loss(abs(predictions - labels), weights, scope, loss_collection, reduction)


@export("losses.mean_squared_error")
def mean_squared_error(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """The loss `(predictions - labels) ** 2`."""
    with name_scope(scope, "mean_squared_error", [predictions, labels, weights]) as scope:
        labels, predictions = _pair(labels, predictions)
        losses = maths.squared_difference(predictions, labels)
        return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@export("losses.huber_loss")
def huber_loss(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    delta: Any = 1.0,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """Half the squared error up to an error of `delta`, and the tangent to that beyond."""
    with name_scope(scope, "huber_loss", [predictions, labels, weights]) as scope:
        labels, predictions = _pair(labels, predictions)
        error = abs(predictions - labels)
        near = maths.minimum(error, delta)
        return compute_weighted_loss(
            0.5 * (near * near) + delta * (error - near), weights, scope, loss_collection, reduction
        )


@export("losses.log_loss")
def log_loss(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    epsilon: Any = 1e-7,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """The cross entropy of labels with predicted probabilities."""
    with name_scope(scope, "log_loss", [predictions, labels, weights]) as scope:
        labels, predictions = _pair(labels, predictions)
        losses = -(labels * maths.log(predictions + epsilon)) - (1 - labels) * maths.log(1 - predictions + epsilon)
        return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@export("losses.hinge_loss")
def hinge_loss(
    labels: Any,
    logits: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """How far each logit falls short of a margin of 1 on the side of its label, which is 0 or 1."""
    with name_scope(scope, "hinge_loss", [logits, labels, weights]) as scope:
        labels, logits = _pair(labels, logits)
        return compute_weighted_loss(relu(1 - (2 * labels - 1) * logits), weights, scope, loss_collection, reduction)


@export("losses.cosine_distance")
def cosine_distance(
    labels: Any,
    predictions: Any,
    axis: Any = None,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
    dim: Any = None,
) -> Tensor:
    """One less the dot product along `axis`, of vectors that already have length 1."""
    if (axis := renamed_argument("axis", axis, "dim", dim)) is None:
        raise ValueError("You must specify the 'axis' of cosine_distance.")
    with name_scope(scope, "cosine_distance_loss", [predictions, labels, weights]) as scope:
        labels, predictions = _pair(labels, predictions)
        losses = 1 - maths.reduce_sum(predictions * labels, axis, keepdims=True)
        return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@export("losses.mean_pairwise_squared_error")
def mean_pairwise_squared_error(
    labels: Any, predictions: Any, weights: Any = 1.0, scope: str | None = None, loss_collection: Any = GraphKeys.LOSSES
) -> Tensor:
    """The mean squared error of the differences between an example's elements, summed over the batch."""
    with name_scope(scope, "mean_pairwise_squared_error", [predictions, labels, weights]):
        labels, predictions = _pair(labels, predictions)
        error, weights = predictions - labels, maths.to_float(weights)
        axes = arrays.range(1, arrays.rank(error))
        count = _count_nonzero(_broadcast_weights(weights, error), axes, keepdims=True)
        squares, total = (maths.reduce_sum(x, axes, keepdims=True) for x in (maths.square(error), error))
        spread = maths.div_no_nan(squares, maths.maximum(count - 1, 0))
        drift = maths.div_no_nan(maths.square(total), count * (count - 1))
        loss = maths.reduce_sum(2 * (spread - drift) * weights)
        loss = arrays.where(maths.reduce_sum(count) > 0, loss, arrays.zeros_like(loss), name="value")
        add_loss(loss, loss_collection)
        return loss


@export("losses.sigmoid_cross_entropy")
def sigmoid_cross_entropy(
    multi_class_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """The cross entropy of independent labels with `sigmoid(logits)`. Smoothing moves the labels toward a half."""
    with name_scope(scope, "sigmoid_cross_entropy_loss", [logits, multi_class_labels, weights]) as scope:
        labels, logits = _pair(multi_class_labels, logits, None)
        if label_smoothing > 0:
            labels = labels * (1 - label_smoothing) + 0.5 * label_smoothing
        losses = cross_entropy.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits, name="xentropy")
        return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@export("losses.softmax_cross_entropy")
def softmax_cross_entropy(
    onehot_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """The cross entropy of one-hot labels with `softmax(logits)`. Smoothing moves the labels toward uniform."""
    with name_scope(scope, "softmax_cross_entropy_loss", [logits, onehot_labels, weights]) as scope:
        labels, logits = _pair(onehot_labels, logits, None)
        if label_smoothing > 0:
            classes = maths.cast(arrays.shape(labels)[-1], labels.dtype.base_dtype)
            labels = labels * (1 - label_smoothing) + label_smoothing / classes
        labels = stop_gradient(labels, name="labels_stop_gradient")
        losses = cross_entropy.softmax_cross_entropy_with_logits_v2(labels, logits, name="xentropy")
        return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def _without_spare_axis(x: Tensor, like: Tensor, missing: int) -> Tensor:
    """`x`, which should have `missing` fewer axes than `like`, without its last if it has one more than that."""
    if x.shape.rank is not None and like.shape.rank is not None:
        is_spare = x.shape.rank == like.shape.rank - missing + 1 and x.shape[-1].is_compatible_with(1)
        return arrays.squeeze(x, [-1]) if is_spare else x
    is_spare = maths.equal(arrays.rank(x), arrays.rank(like) - missing + 1)
    return arrays.reshape(x, arrays.shape(x)[: arrays.rank(x) - maths.to_int32(is_spare)])


@export("losses.sparse_softmax_cross_entropy")
def sparse_softmax_cross_entropy(
    labels: Any,
    logits: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """The cross entropy of class ids with `softmax(logits)`. Ids and weights may have a last axis of size 1."""
    if labels is None or logits is None:
        raise ValueError("The labels and the logits of a loss must not be None.")
    with name_scope(scope, "sparse_softmax_cross_entropy_loss", [logits, labels, weights]) as scope:
        logits = convert_to_tensor(logits)
        labels = _without_spare_axis(convert_to_tensor(labels), logits, 1)
        if (weights := convert_to_tensor(weights)).shape.rank != 0:
            weights = _without_spare_axis(weights, labels, 0)
        losses = cross_entropy.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits, name="xentropy")
        return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)
