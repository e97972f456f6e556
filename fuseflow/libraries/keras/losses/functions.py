"""The losses as functions of targets and predictions. All but Huber's reduce the last axis."""

from __future__ import annotations

import math
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.backend import crossentropy
from fuseflow.libraries.keras.backend.settings import epsilon


def alike(y_true: Any, y_pred: Any) -> tuple[tf.Tensor, tf.Tensor]:
    """Both as tensors of the predictions' type."""
    y_pred = tf.convert_to_tensor(y_pred)
    return tf.cast(y_true, y_pred.dtype.base_dtype), y_pred


def mean_squared_error(y_true: Any, y_pred: Any) -> tf.Tensor:
    """The mean of `square(y_true - y_pred)`."""
    return tf.reduce_mean(tf.squared_difference(*alike(y_true, y_pred)[::-1]), -1)


def mean_absolute_error(y_true: Any, y_pred: Any) -> tf.Tensor:
    """The mean of `abs(y_true - y_pred)`."""
    y_true, y_pred = alike(y_true, y_pred)
    return tf.reduce_mean(tf.abs(y_pred - y_true), -1)


def mean_absolute_percentage_error(y_true: Any, y_pred: Any) -> tf.Tensor:
    """The mean of `100 * abs((y_true - y_pred) / y_true)`."""
    y_true, y_pred = alike(y_true, y_pred)
    return 100.0 * tf.reduce_mean(tf.abs((y_true - y_pred) / tf.maximum(tf.abs(y_true), epsilon())), -1)


def mean_squared_logarithmic_error(y_true: Any, y_pred: Any) -> tf.Tensor:
    """The mean squared error of `log(y + 1)`."""
    return mean_squared_error(*(tf.log(tf.maximum(y, epsilon()) + 1.0) for y in alike(y_true, y_pred)))


def _margins(y_true: Any, y_pred: Any) -> tf.Tensor:
    """Labels are -1 or 1. If all are 0 or 1, the zeros count as -1."""
    y_true, y_pred = alike(y_true, y_pred)
    is_binary = tf.reduce_all(tf.equal(y_true, 0) | tf.equal(y_true, 1))
    return tf.maximum(1.0 - tf.where_v2(is_binary, 2.0 * y_true - 1.0, y_true) * y_pred, 0.0)


def hinge(y_true: Any, y_pred: Any) -> tf.Tensor:
    """The mean of `max(1 - y_true * y_pred, 0)`."""
    return tf.reduce_mean(_margins(y_true, y_pred), -1)


def squared_hinge(y_true: Any, y_pred: Any) -> tf.Tensor:
    """The mean of `square(max(1 - y_true * y_pred, 0))`."""
    return tf.reduce_mean(tf.square(_margins(y_true, y_pred)), -1)


@export("keras.losses.categorical_hinge")
def categorical_hinge(y_true: Any, y_pred: Any) -> tf.Tensor:
    """By how much the right class fails to lead all others by 1."""
    y_true, y_pred = alike(y_true, y_pred)
    gap = tf.reduce_max((1.0 - y_true) * y_pred, -1) - tf.reduce_sum(y_true * y_pred, -1)
    return tf.maximum(tf.zeros([], gap.dtype), gap + 1.0)


def huber_loss(y_true: Any, y_pred: Any, delta: Any = 1.0) -> tf.Tensor:
    """For each element: half the squared error up to `delta`, and linear beyond."""
    y_true, y_pred = alike(y_true, y_pred)
    error = tf.abs(y_pred - y_true)
    near = tf.minimum(error, delta)
    return 0.5 * (near * near) + delta * (error - near)


@export("keras.losses.logcosh")
def logcosh(y_true: Any, y_pred: Any) -> tf.Tensor:
    """The mean of `log(cosh(y_pred - y_true))`."""
    y_true, y_pred = alike(y_true, y_pred)
    error = y_pred - y_true
    return tf.reduce_mean(error + tf.nn.softplus(-2.0 * error) - math.log(2), -1)


def _smoothed(y_true: tf.Tensor, amount: Any, classes: Any) -> tf.Tensor:
    if not tf.is_tensor(amount) and amount == 0:
        return y_true
    amount = tf.cast(amount, y_true.dtype)
    return y_true * (1.0 - amount) + amount / tf.cast(classes(), y_true.dtype)


def categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0
) -> tf.Tensor:
    """For one-hot targets. As in TensorFlow 1.15, smoothing takes the size of axis 1 for the number of classes."""
    y_true, y_pred = alike(y_true, y_pred)
    target = _smoothed(y_true, label_smoothing, lambda: tf.shape(y_true)[1])
    return crossentropy.categorical_crossentropy(target, y_pred, from_logits)


def sparse_categorical_crossentropy(y_true: Any, y_pred: Any, from_logits: bool = False, axis: int = -1) -> tf.Tensor:
    """For targets that are the indices of classes."""
    return crossentropy.sparse_categorical_crossentropy(y_true, y_pred, from_logits, axis)


def binary_crossentropy(y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0) -> tf.Tensor:
    """The mean over labels that are each true or false."""
    y_true, y_pred = alike(y_true, y_pred)
    target = _smoothed(y_true, label_smoothing, lambda: 2)
    return tf.reduce_mean(crossentropy.binary_crossentropy(target, y_pred, from_logits), -1)


def kullback_leibler_divergence(y_true: Any, y_pred: Any) -> tf.Tensor:
    """The sum of `y_true * log(y_true / y_pred)`."""
    y_true, y_pred = (tf.clip_by_value(y, epsilon(), 1) for y in alike(y_true, y_pred))
    return tf.reduce_sum(y_true * tf.log(y_true / y_pred), -1)


def poisson(y_true: Any, y_pred: Any) -> tf.Tensor:
    """The mean of `y_pred - y_true * log(y_pred)`."""
    y_true, y_pred = alike(y_true, y_pred)
    return tf.reduce_mean(y_pred - y_true * tf.log(y_pred + epsilon()), -1)


def cosine_proximity(y_true: Any, y_pred: Any, axis: int = -1) -> tf.Tensor:
    """The cosine of the angle between the two. As in TensorFlow 1.15 it is not negated."""
    y_true, y_pred = (tf.nn.l2_normalize(y, axis) for y in alike(y_true, y_pred))
    return tf.reduce_sum(y_true * y_pred, axis)


SHARED_WITH_METRICS = (
    "mean_squared_error mean_absolute_error mean_absolute_percentage_error mean_squared_logarithmic_error hinge"
    " squared_hinge categorical_crossentropy sparse_categorical_crossentropy binary_crossentropy poisson"
    " kullback_leibler_divergence cosine_proximity cosine=cosine_proximity"
    " mse=mean_squared_error MSE=mean_squared_error mae=mean_absolute_error MAE=mean_absolute_error"
    " mape=mean_absolute_percentage_error MAPE=mean_absolute_percentage_error msle=mean_squared_logarithmic_error"
    " MSLE=mean_squared_logarithmic_error kld=kullback_leibler_divergence KLD=kullback_leibler_divergence"
)
export_names(__name__, SHARED_WITH_METRICS, "keras.losses", "keras.metrics")
export_names(__name__, "cosine_similarity=cosine_proximity", "keras.losses")

_OTHERS = "categorical_hinge logcosh huber_loss cosine_similarity=cosine_proximity"
BY_NAME = {
    name.partition("=")[0]: globals()[name.rpartition("=")[2]] for name in f"{SHARED_WITH_METRICS} {_OTHERS}".split()
}
