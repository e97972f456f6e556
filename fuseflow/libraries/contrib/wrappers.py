"""The functions of `tf.contrib` that are those of the core with other arguments."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.metrics import building_blocks


@export("contrib.framework.remove_squeezable_dimensions")
def remove_squeezable_dimensions(predictions: Any, labels: Any, name: str | None = None) -> tuple[tf.Tensor, tf.Tensor]:
    """The two, without a last axis of size 1 that only one of them has."""
    return building_blocks.remove_squeezable_dimensions(predictions, labels, name=name)


@export("contrib.layers.embedding_lookup_unique")
def embedding_lookup_unique(
    params: Any, ids: Any, partition_strategy: str = "mod", name: str | None = None
) -> tf.Tensor:
    """`tf.nn.embedding_lookup`, with each distinct id looked up once."""
    with tf.name_scope(name, "EmbeddingLookupUnique", [ids]):
        distinct, places = tf.unique(tf.reshape(ids := tf.convert_to_tensor(ids), [-1]))
        places = tf.reshape(places, tf.shape(ids))
        places.set_shape(ids.shape)
        return tf.gather(tf.nn.embedding_lookup(params, distinct, partition_strategy), places)


@export("contrib.layers.safe_embedding_lookup_sparse")
def safe_embedding_lookup_sparse(
    embedding_weights: Any,
    sparse_ids: Any,
    sparse_weights: Any = None,
    combiner: str | None = None,
    *args: Any,
    **kwargs: Any,
) -> tf.Tensor:
    """That of `tf.nn`, where the combiner None is "mean"."""
    combiner = combiner or "mean"
    return tf.nn.safe_embedding_lookup_sparse(embedding_weights, sparse_ids, sparse_weights, combiner, *args, **kwargs)


@export("contrib.metrics.confusion_matrix")
def confusion_matrix(
    labels: Any,
    predictions: Any,
    num_classes: Any = None,
    dtype: Any = tf.int32,
    name: str | None = None,
    weights: Any = None,
) -> tf.Tensor:
    return tf.confusion_matrix(labels, predictions, num_classes, dtype, name, weights)


@export("python.ops.confusion_matrix.confusion_matrix")
def confusion_matrix_v2(
    labels: Any,
    predictions: Any,
    num_classes: Any = None,
    weights: Any = None,
    dtype: Any = tf.int32,
    name: str | None = None,
) -> tf.Tensor:
    return tf.confusion_matrix(labels, predictions, num_classes, dtype, name, weights)
