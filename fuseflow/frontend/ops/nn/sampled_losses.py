"""Losses over many classes that look only at the true ones and at a sample of the others."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import stop_gradient
from fuseflow.frontend.ops.nn.cross_entropy import (
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits_v2,
)
from fuseflow.frontend.ops.nn.embedding import embedding_lookup
from fuseflow.frontend.ops.random.candidates import log_uniform_candidate_sampler


def _logits_and_labels(
    tables: tuple[Any, Any], labels: Tensor, inputs: Any, num_true: int, sample: Any, removes_hits: bool, strategy: str
) -> dict[str, Tensor]:
    """For each example, the logits of its true classes and then of the sampled ones, and their targets."""
    inputs = convert_to_tensor(inputs)
    dtype = inputs.dtype.base_dtype
    sampled, true_counts, sampled_counts = map(stop_gradient, sample)
    sampled, labels = maths.cast(sampled, dtypes.int64), arrays.reshape(labels, [-1, num_true])
    ids, count = arrays.concat([arrays.reshape(labels, [-1]), sampled], 0), arrays.size(labels)
    weights, biases = (maths.cast(embedding_lookup(table, ids, strategy), dtype) for table in tables)
    true_weights = arrays.reshape(weights[:count], [-1, num_true, arrays.shape(weights)[1]])
    true = maths.reduce_sum(inputs[:, None] * true_weights, 2) + arrays.reshape(biases[:count], [-1, num_true])
    others = maths.matmul(inputs, weights[count:], transpose_b=True) + biases[count:]
    if removes_hits:
        places = arrays.range(arrays.size(sampled))  # of a class that was drawn twice, only the last is a hit
        last = maths.reduce_max(arrays.where_v2(maths.equal(labels[..., None], sampled), places, -1), -1, keepdims=True)
        hits = maths.equal(last, places)
        others += maths.cast(maths.reduce_any(hits, 1), dtype) * max(dtype.min, dtypes.float32.min)
    true -= maths.log(maths.cast(true_counts, dtype))
    others -= maths.log(maths.cast(sampled_counts, dtype))
    targets = arrays.concat([arrays.ones_like(true) / num_true, arrays.zeros_like(others)], 1)
    return {"logits": arrays.concat([true, others], 1), "labels": stop_gradient(targets)}


@export("nn.nce_loss")
def nce_loss(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = False,
    partition_strategy: str = "mod",
    name: str | None = "nce_loss",
) -> Tensor:
    """Each example's loss by noise-contrastive estimation. By default the noise is log-uniform."""
    with name_scope(name, "nce_loss", [labels, inputs]):
        labels = maths.cast(labels, dtypes.int64)
        sample = sampled_values or log_uniform_candidate_sampler(labels, num_true, num_sampled, True, num_classes)
        options = num_true, sample, remove_accidental_hits, partition_strategy
        pair: Any = _logits_and_labels((weights, biases), labels, inputs, *options)
        return maths.reduce_sum(sigmoid_cross_entropy_with_logits(**pair), 1)


@export("nn.sampled_softmax_loss")
def sampled_softmax_loss(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = True,
    partition_strategy: str = "mod",
    name: str | None = "sampled_softmax_loss",
    seed: int | None = None,
) -> Tensor:
    """Each example's softmax cross entropy over its true classes and a sample, which by default is log-uniform."""
    with name_scope(name, "sampled_softmax_loss", [labels, inputs]):
        labels = maths.cast(labels, dtypes.int64)
        sample = sampled_values or log_uniform_candidate_sampler(labels, num_true, num_sampled, True, num_classes, seed)
        options = num_true, sample, remove_accidental_hits, partition_strategy
        pair: Any = _logits_and_labels((weights, biases), labels, inputs, *options)
        return softmax_cross_entropy_with_logits_v2(**pair)
