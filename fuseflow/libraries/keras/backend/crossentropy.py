"""Cross-entropies of probabilities or of logits. The output of a softmax or sigmoid op is taken back to its logits."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import epsilon


def _logits_behind(output: tf.Tensor, op_type: str) -> tf.Tensor | None:
    return output.op.inputs[0] if output.op.type == op_type else None


def _clipped(probabilities: tf.Tensor) -> tf.Tensor:
    least = tf.constant(epsilon(), probabilities.dtype.base_dtype)
    return tf.clip_by_value(probabilities, least, 1.0 - least)


@export("keras.backend.categorical_crossentropy")
def categorical_crossentropy(target: Any, output: Any, from_logits: bool = False, axis: int = -1) -> tf.Tensor:
    """Along `axis`, where the probabilities are first scaled to sum to 1."""
    output = tf.convert_to_tensor(output)
    if (logits := output if from_logits else _logits_behind(output, "Softmax")) is not None:
        return tf.nn.softmax_cross_entropy_with_logits_v2(labels=target, logits=logits, axis=axis)
    shares = _clipped(output / tf.reduce_sum(output, axis, keepdims=True))
    return -tf.reduce_sum(target * tf.log(shares), axis)


@export("keras.backend.sparse_categorical_crossentropy")
def sparse_categorical_crossentropy(target: Any, output: Any, from_logits: bool = False, axis: int = -1) -> tf.Tensor:
    """The same for targets that are the indices of classes, with or without an axis of size 1."""
    output = tf.convert_to_tensor(output)
    if (logits := output if from_logits else _logits_behind(output, "Softmax")) is None:
        logits = tf.log(_clipped(output))
    rank = logits.shape.rank
    if rank is None and axis != -1:
        raise ValueError(f"sparse_categorical_crossentropy along axis {axis} needs an output of known rank")
    if rank and axis % rank != rank - 1:
        logits = tf.transpose(logits, [*(other for other in range(rank) if other != axis % rank), axis % rank])
    labels = tf.reshape(tf.cast(target, tf.int64), [-1])
    if rank == 2:
        return tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
    sizes = tf.shape(logits)
    flat = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=tf.reshape(logits, [-1, sizes[-1]]))
    return flat if rank == 1 else tf.reshape(flat, sizes[:-1])


@export("keras.backend.binary_crossentropy")
def binary_crossentropy(target: Any, output: Any, from_logits: bool = False) -> tf.Tensor:
    """For each element."""
    output = tf.convert_to_tensor(output)
    if (logits := output if from_logits else _logits_behind(output, "Sigmoid")) is not None:
        return tf.nn.sigmoid_cross_entropy_with_logits(labels=target, logits=logits)
    chance = _clipped(output)
    return -(target * tf.log(chance + epsilon()) + (1 - target) * tf.log(1 - chance + epsilon()))
