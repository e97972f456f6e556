"""CTC for probabilities of shape [batch, time, classes], and labels in a padded matrix."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import epsilon


def _as_logits(probabilities: Any) -> tf.Tensor:
    return tf.log(tf.transpose(probabilities, [1, 0, 2]) + epsilon())


@export("keras.backend.ctc_label_dense_to_sparse")
def ctc_label_dense_to_sparse(labels: Any, label_lengths: Any) -> tf.SparseTensor:
    """The first `label_lengths` labels of each row."""
    shape = tf.shape(labels, out_type=tf.int64)
    indices = tf.where(tf.sequence_mask(label_lengths, shape[1]))
    return tf.SparseTensor(indices, tf.gather_nd(labels, indices), shape)


@export("keras.backend.ctc_batch_cost")
def ctc_batch_cost(y_true: Any, y_pred: Any, input_length: Any, label_length: Any) -> tf.Tensor:
    """Each example's `ctc_loss`. The lengths and the result are columns."""
    steps, counts = (tf.cast(tf.squeeze(lengths, -1), tf.int32) for lengths in (input_length, label_length))
    labels = ctc_label_dense_to_sparse(tf.cast(y_true, tf.int32), counts)
    return tf.nn.ctc_loss(labels, _as_logits(y_pred), steps)[:, None]


@export("keras.backend.ctc_decode")
def ctc_decode(
    y_pred: Any, input_length: Any, greedy: bool = True, beam_width: int = 100, top_paths: int = 1
) -> tuple[list[tf.Tensor], tf.Tensor]:
    """A list of the best labellings, each padded with -1, and their scores."""
    given = _as_logits(y_pred), tf.cast(input_length, tf.int32)
    paths, scores = (
        tf.nn.ctc_greedy_decoder(*given) if greedy else tf.nn.ctc_beam_search_decoder(*given, beam_width, top_paths)
    )
    return [tf.sparse.to_dense(path, -1) for path in paths], scores
