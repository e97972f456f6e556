"""Brings targets, predictions and weights to one rank, and weighs and reduces losses."""

from __future__ import annotations

from typing import Any

import fuseflow as tf

REDUCTIONS = ("auto", "none", "sum", "sum_over_batch_size")


class ReductionV2:
    AUTO, NONE, SUM, SUM_OVER_BATCH_SIZE = REDUCTIONS


def _with_rank_changed(x: tf.Tensor, change: Any) -> tf.Tensor:
    """With one more last axis, or one fewer, or as it is: for ranks that are known only in a run."""
    return tf.reshape(x, tf.concat([tf.shape(x), [1]], 0)[: tf.rank(x) + change])


def _may_squeeze(x: tf.Tensor, other: tf.Tensor) -> tf.Tensor:
    if x.shape.rank is not None and other.shape.rank is not None:
        is_extra = x.shape.rank == other.shape.rank + 1 and x.shape[-1].is_compatible_with(1)
        return tf.squeeze(x, [-1]) if is_extra else x
    last = tf.concat([[0], tf.shape(x)], 0)[-1]
    return _with_rank_changed(x, -tf.cast(tf.equal(tf.rank(x), tf.rank(other) + 1) & tf.equal(last, 1), tf.int32))


def squeezed(y_true: Any, y_pred: Any) -> tuple[tf.Tensor, tf.Tensor]:
    """If one has a last axis of size 1 that the other lacks, it loses it."""
    y_true, y_pred = tf.convert_to_tensor(y_true), tf.convert_to_tensor(y_pred)
    is_sparse = y_pred.shape.rank is not None and y_pred.shape.rank > 0 and y_pred.shape[-1].value is None
    return _may_squeeze(y_true, y_pred), y_pred if is_sparse else _may_squeeze(y_pred, y_true)


def aligned(values: tf.Tensor, weights: Any) -> tuple[tf.Tensor, tf.Tensor]:
    """The weights with the rank of the values, so that theirs are the first axes. A scalar stays one."""
    weights = tf.convert_to_tensor(weights)
    rank, own = values.shape.rank, weights.shape.rank
    if own == 0:
        return values, weights
    if rank is None or own is None:
        sizes = tf.concat([tf.shape(weights), tf.ones([tf.rank(values)], tf.int32)], 0)
        return values, tf.reshape(weights, sizes[: tf.rank(values)])
    if own == rank + 1:
        return values, tf.squeeze(weights, [-1])
    if own > rank:
        raise ValueError(f"Weights of shape {weights.shape} can not be broadcast to values of shape {values.shape}")
    for _ in range(rank - own):
        weights = tf.expand_dims(weights, -1)
    return values, weights


def compute_weighted_loss(
    losses: Any, sample_weight: Any = None, reduction: str = "sum_over_batch_size", name: str | None = None
) -> tf.Tensor:
    """The weighted losses, their sum, or that over the number of losses, whatever their weights."""
    with tf.name_scope(name or "weighted_loss"):
        losses = tf.convert_to_tensor(losses)
        dtype = losses.dtype.base_dtype
        values = losses if dtype in (tf.float32, tf.float64) else tf.cast(losses, tf.float32)
        if sample_weight is not None:
            values, weights = aligned(values, tf.cast(sample_weight, values.dtype))
            values *= tf.broadcast_to(weights, tf.shape(values))
        if reduction != "none":
            total = tf.reduce_sum(values)
            values = total if reduction == "sum" else tf.div_no_nan(total, tf.cast(tf.size(values), total.dtype))
        return tf.cast(values, dtype)
