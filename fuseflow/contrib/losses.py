"""`tf.contrib.losses`: the forerunners of `tf.losses`, which take the predictions before the labels."""

from typing import Any

import fuseflow as tf
from fuseflow.losses import add_loss, get_losses, get_regularization_losses, get_total_loss
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "absolute_difference", "add_loss", "get_losses", "get_regularization_losses", "get_total_loss",
    "mean_squared_error", "sigmoid_cross_entropy", "softmax_cross_entropy", "sparse_softmax_cross_entropy",
]  # fmt: skip


def _leading(weights: Any, losses: Any) -> tf.Tensor:
    """Here, weights of a lower rank go with the first axes."""
    weights = tf.convert_to_tensor(weights)
    missing = len(tf.convert_to_tensor(losses).shape) - len(weights.shape) if weights.shape.rank else 0
    return weights[(..., *[None] * missing)] if missing > 0 else weights


def absolute_difference(predictions: Any, labels: Any, weights: Any = 1.0, scope: str | None = None) -> tf.Tensor:
    return tf.losses.absolute_difference(labels, predictions, _leading(weights, predictions), scope)


def mean_squared_error(predictions: Any, labels: Any, weights: Any = 1.0, scope: str | None = None) -> tf.Tensor:
    return tf.losses.mean_squared_error(labels, predictions, _leading(weights, predictions), scope)


def sigmoid_cross_entropy(
    logits: Any, multi_class_labels: Any, weights: Any = 1.0, label_smoothing: float = 0, scope: str | None = None
) -> tf.Tensor:
    return tf.losses.sigmoid_cross_entropy(
        multi_class_labels, logits, _leading(weights, logits), label_smoothing, scope
    )


def softmax_cross_entropy(
    logits: Any, onehot_labels: Any, weights: Any = 1.0, label_smoothing: float = 0, scope: str | None = None
) -> tf.Tensor:
    return tf.losses.softmax_cross_entropy(onehot_labels, logits, weights, label_smoothing, scope)


def sparse_softmax_cross_entropy(logits: Any, labels: Any, weights: Any = 1.0, scope: str | None = None) -> tf.Tensor:
    return tf.losses.sparse_softmax_cross_entropy(labels, logits, weights, scope)


__getattr__ = _late_names(__name__)
