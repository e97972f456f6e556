"""CTC for labels in a padded matrix. It is made of ordinary ops, so it runs on every device."""

from __future__ import annotations

import math
from typing import Any

import fuseflow as tf
from fuseflow.exports import export

UNLIKELY = math.log(1e-307)  # for ending in a wrong state, so that impossible labels have a finite loss
NEVER = -1e30  # for a move that does not exist. It is finite, so that gradients are


@export("nn.ctc_loss_v2")
def ctc_loss_v2(
    labels: Any,
    logits: Any,
    label_length: Any,
    logit_length: Any,
    logits_time_major: bool = True,
    unique: Any = None,
    blank_index: int | None = None,
    name: str | None = None,
) -> tf.Tensor:
    """`ctc_loss` with any class as the blank, by default the first. Labels may be dense. `unique` is only a hint."""
    is_sparse = isinstance(labels, tf.SparseTensor)
    if is_sparse and blank_index is None:
        raise ValueError("ctc_loss_v2 needs a blank_index for labels that are a SparseTensor")
    with tf.name_scope(name, "ctc_loss_dense", [logits, logit_length]):
        logits = tf.convert_to_tensor(logits, name="logits")
        logits = logits if logits_time_major else tf.transpose(logits, [1, 0, 2])
        blank = (blank_index or 0) % tf.shape(logits)[2] if (blank_index or 0) < 0 else blank_index or 0
        if not is_sparse:
            labels, label_length, logit_length = (tf.cast(x, tf.int32) for x in (labels, label_length, logit_length))
            return _dense_loss(labels, logits, label_length, logit_length, blank)
        logits = tf.concat([logits[..., :blank], logits[..., blank + 1 :], logits[..., blank : blank + 1]], 2)
        values = labels.values - tf.cast(labels.values >= blank, labels.dtype)
        return tf.nn.ctc_loss(tf.SparseTensor(labels.indices, values, labels.dense_shape), logits, logit_length)


@export("python.ops.ctc_ops.ctc_loss_dense")
def ctc_loss_dense(labels: Any, logits: Any, *args: Any, **kwargs: Any) -> tf.Tensor:
    return ctc_loss_v2(tf.convert_to_tensor(labels), logits, *args, **kwargs)


def _dense_loss(labels: Any, logits: tf.Tensor, label_length: Any, logit_length: Any, blank: Any) -> tf.Tensor:
    """The forward algorithm. A state is a label, or a blank before, between or after them."""
    batch, count = tf.shape(labels)[0], 2 * tf.shape(labels)[1] + 1
    pairs = tf.reshape(tf.stack([labels, tf.fill(tf.shape(labels), blank)], 2), [batch, count - 1])
    classes = tf.pad(pairs, [[0, 0], [1, 0]], constant_values=blank)
    states, steps, depth = tf.range(count), tf.shape(logits)[0], tf.shape(logits)[2]

    def where(condition: tf.Tensor, x: Any, y: Any) -> tf.Tensor:
        return tf.where_v2(condition, tf.cast(x, logits.dtype), tf.cast(y, logits.dtype))

    def shifted(x: tf.Tensor, places: int, fill: Any) -> tf.Tensor:
        return tf.pad(x, [[0, 0], [places, 0]], constant_values=fill)[:, :count]

    norms = tf.reduce_logsumexp(logits, 2)
    by_class = tf.reshape(tf.transpose(logits - norms[..., None], [1, 2, 0]), [batch * depth, steps])
    is_class = (classes >= 0) & (classes < depth)  # padding may be anything
    emitted = tf.gather(by_class, tf.range(batch)[:, None] * depth + tf.where_v2(is_class, classes, 0))
    emitted = tf.transpose(where(is_class[..., None], emitted, NEVER), [2, 0, 1])
    skips = where(tf.equal(states % 2, 1) & tf.not_equal(classes, shifted(classes, 2, -1)), 0.0, NEVER)
    is_read = tf.range(steps)[:, None] < logit_length

    def advance(paths: tf.Tensor, step: Any) -> tf.Tensor:
        ways = tf.stack([paths, shifted(paths, 1, NEVER), shifted(paths, 2, NEVER) + skips])
        return tf.where(step[1], tf.reduce_logsumexp(ways, 0) + step[0], paths)

    first = where(tf.equal(states, 0), tf.zeros_like(classes), NEVER)
    last = tf.foldl(advance, (emitted, is_read), first)
    loss = -tf.reduce_logsumexp(last + where(tf.equal((states + 1) // 2, label_length[:, None]), 0.0, UNLIKELY), 1)
    # In TensorFlow 1.15 the gradient of the logits past an example's length is their softmax, and not zero.
    unread = tf.reduce_sum(where(is_read, 0.0, norms), 0)
    return loss + (unread - tf.stop_gradient(unread))


def _moved_left(values: tf.Tensor, is_kept: tf.Tensor, width: Any) -> tf.Tensor:
    """The kept values of each row, and then zeros."""
    batch = tf.shape(values)[0]
    places = tf.range(batch)[:, None] * width + tf.cumsum(tf.cast(is_kept, tf.int32), 1, exclusive=True)
    moved = tf.unsorted_segment_sum(values, tf.where_v2(is_kept, places, -1), batch * width)
    return tf.reshape(moved, [batch, width])


@export("nn.collapse_repeated")
def collapse_repeated(labels: Any, seq_length: Any, name: str | None = None) -> tuple[tf.Tensor, tf.Tensor]:
    """The rows of `labels` with each run made one label, padded with zeros; and their new lengths."""
    with tf.name_scope(name, "collapse_repeated_labels", [labels, seq_length]):
        labels, seq_length = tf.convert_to_tensor(labels), tf.convert_to_tensor(seq_length)
        columns = tf.range(tf.shape(labels)[1])
        is_new = tf.equal(columns, 0) | tf.not_equal(labels, tf.roll(labels, 1, 1))
        is_kept = is_new & (columns < tf.cast(seq_length, tf.int32)[:, None])
        lengths = tf.count_nonzero(is_kept, 1, dtype=tf.int32)
        return _moved_left(labels, is_kept, tf.reduce_max(lengths)), tf.cast(lengths, seq_length.dtype)


@export("nn.ctc_unique_labels")
def ctc_unique_labels(labels: Any, name: str | None = None) -> list[tf.Tensor]:
    """`unique` of each row: its values as int64, padded with zeros; and each label's place among them."""

    def of_row(row: tf.Tensor) -> list[tf.Tensor]:
        values, places = tf.unique(row)
        return [tf.pad(tf.cast(values, tf.int64), [[0, tf.size(row) - tf.size(values)]]), places]

    with tf.name_scope(name, "ctc_unique_labels", [labels]):
        return tf.map_fn(of_row, tf.convert_to_tensor(labels, name="labels"), [tf.int64, tf.int32])
