"""`tf.contrib.losses`: the forerunners of `tf.losses`, which take the predictions before the labels."""

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.ops.nn.losses import add_loss

_UNREDUCED: dict[str, Any] = {"loss_collection": None, "reduction": tf.losses.Reduction.NONE}


def _weighted_mean(losses: tf.Tensor, weights: Any) -> tf.Tensor:
    """Unlike in `tf.losses`, the weights go with the first axes, and one that the whole batch shares counts once."""
    weights = tf.cast(weights, tf.float32)
    rank, padded = tf.rank(weights), tf.concat([tf.shape(weights), tf.ones_like(tf.shape(losses))], 0)
    weights = tf.reshape(weights, padded[: tf.rank(losses)])
    # A weight counts for each loss that it is spread over, along its own last axis (but the batch) and the later ones.
    uses = weights * tf.ones(tf.shape(losses)[tf.maximum(rank - 1, tf.minimum(rank, 1)) :])
    total = tf.reduce_sum(tf.cast(losses, tf.float32) * weights)
    mean = tf.cast(tf.div_no_nan(total, tf.count_nonzero(uses, dtype=tf.float32), "value"), losses.dtype)
    add_loss(mean)
    return mean


@export("contrib.losses.absolute_difference")
def absolute_difference(predictions: Any, labels: Any, weights: Any = 1.0, scope: str | None = None) -> tf.Tensor:
    with tf.name_scope(scope, "absolute_difference", [predictions, labels, weights]):
        return _weighted_mean(tf.losses.absolute_difference(labels, predictions, **_UNREDUCED), weights)


@export("contrib.losses.mean_squared_error")
def mean_squared_error(predictions: Any, labels: Any, weights: Any = 1.0, scope: str | None = None) -> tf.Tensor:
    with tf.name_scope(scope, "mean_squared_error", [predictions, labels, weights]):
        return _weighted_mean(tf.losses.mean_squared_error(labels, predictions, **_UNREDUCED), weights)


@export("contrib.losses.sigmoid_cross_entropy")
def sigmoid_cross_entropy(
    logits: Any, multi_class_labels: Any, weights: Any = 1.0, label_smoothing: float = 0, scope: str | None = None
) -> tf.Tensor:
    with tf.name_scope(scope, "sigmoid_cross_entropy_loss", [logits, multi_class_labels, weights]):
        losses = tf.losses.sigmoid_cross_entropy(multi_class_labels, logits, 1.0, label_smoothing, **_UNREDUCED)
        return _weighted_mean(losses, weights)


@export("contrib.losses.softmax_cross_entropy")
def softmax_cross_entropy(
    logits: Any, onehot_labels: Any, weights: Any = 1.0, label_smoothing: float = 0, scope: str | None = None
) -> tf.Tensor:
    with tf.name_scope(scope, "softmax_cross_entropy_loss", [logits, onehot_labels, weights]):
        losses = tf.losses.softmax_cross_entropy(onehot_labels, logits, 1.0, label_smoothing, **_UNREDUCED)
        return _weighted_mean(losses, weights)


@export("contrib.losses.sparse_softmax_cross_entropy")
def sparse_softmax_cross_entropy(logits: Any, labels: Any, weights: Any = 1.0, scope: str | None = None) -> tf.Tensor:
    with tf.name_scope(scope, "sparse_softmax_cross_entropy_loss", [logits, labels, weights]):
        return _weighted_mean(tf.losses.sparse_softmax_cross_entropy(labels, logits, **_UNREDUCED), weights)
