"""Functions that say of each sample whether it was predicted rightly."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.losses.functions import alike


def accuracy(y_true: Any, y_pred: Any) -> tf.Tensor:
    """Whether the two are equal."""
    y_pred, y_true = alike(y_pred, y_true)
    y_pred.shape.assert_is_compatible_with(y_true.shape)
    return tf.cast(tf.equal(y_true, y_pred), floatx())


@export("keras.metrics.binary_accuracy")
def binary_accuracy(y_true: Any, y_pred: Any, threshold: Any = 0.5) -> tf.Tensor:
    """The share of labels along the last axis that are 1 just where the prediction is above the threshold."""
    y_true, y_pred = alike(y_true, y_pred)
    guesses = tf.cast(y_pred > tf.cast(threshold, y_pred.dtype), y_pred.dtype)
    return tf.reduce_mean(tf.cast(tf.equal(y_true, guesses), floatx()), -1)


@export("keras.metrics.categorical_accuracy")
def categorical_accuracy(y_true: Any, y_pred: Any) -> tf.Tensor:
    """Whether the two are largest for the same class."""
    return tf.cast(tf.equal(tf.argmax(y_true, -1), tf.argmax(y_pred, -1)), floatx())


@export("keras.metrics.sparse_categorical_accuracy")
def sparse_categorical_accuracy(y_true: Any, y_pred: Any) -> tf.Tensor:
    """Whether the prediction is largest for the class with this index."""
    y_true, y_pred = tf.convert_to_tensor(y_true), tf.convert_to_tensor(y_pred)
    if y_true.shape.rank is not None and y_true.shape.rank == y_pred.shape.rank:
        y_true = tf.squeeze(y_true, [-1])
    return tf.cast(tf.equal(y_true, tf.cast(tf.argmax(y_pred, -1), y_true.dtype)), floatx())


@export("keras.metrics.top_k_categorical_accuracy")
def top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> tf.Tensor:
    """Whether the right class is among the `k` with the largest predictions."""
    return tf.cast(tf.nn.in_top_k(y_pred, tf.argmax(y_true, -1), k), floatx())


@export("keras.metrics.sparse_top_k_categorical_accuracy")
def sparse_top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> tf.Tensor:
    """The same, for targets that are the indices of classes."""
    y_pred = tf.convert_to_tensor(y_pred)
    rows = y_pred if y_pred.shape.rank == 2 else tf.reshape(y_pred, [-1, tf.shape(y_pred)[-1]])
    return tf.cast(tf.nn.in_top_k(rows, tf.reshape(tf.cast(y_true, tf.int32), [-1]), k), floatx())


BY_NAME = {name: function for name, function in list(globals().items()) if name.endswith("accuracy")}
