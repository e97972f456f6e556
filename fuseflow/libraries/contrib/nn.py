"""`tf.contrib.nn`: activations for self-normalising networks, and variants of the sampled and cross-entropy losses."""

from __future__ import annotations

import numbers
from typing import Any

from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn import cross_entropy
from fuseflow.frontend.ops.nn.activations import softplus
from fuseflow.frontend.ops.nn.embedding import embedding_lookup
from fuseflow.frontend.ops.nn.sampled_losses import sampled_softmax_loss
from fuseflow.frontend.ops.random import random_uniform
from fuseflow.frontend.ops.random.candidates import learned_unigram_candidate_sampler

SELU_FLOOR = -1.7580993408473766  # where `selu` saturates

export_names("fuseflow.frontend.ops.nn.convolution", "conv1d_transpose", "contrib.nn")


@export("contrib.nn.alpha_dropout")
def alpha_dropout(
    x: Any, keep_prob: Any, noise_shape: Any = None, seed: int | None = None, name: str | None = None
) -> Tensor:
    """Dropout to the floor of `selu`, rescaled so that a mean of 0 and a variance of 1 stay (Klambauer, 2017)."""
    if isinstance(keep_prob, numbers.Real) and not 0 < float(keep_prob) <= 1:
        raise ValueError(f"keep_prob must be in (0, 1], not {keep_prob}")
    with name_scope(name, "alpha_dropout", [x]):
        x = convert_to_tensor(x, name="x")
        keep = convert_to_tensor(keep_prob, x.dtype, "keep_prob")
        keep.shape.assert_has_rank(0)
        if constant_value(keep) == 1:
            return x
        units = random_uniform(arrays.shape(x) if noise_shape is None else noise_shape, dtype=x.dtype, seed=seed)
        dropped = arrays.where_v2(units >= 1 - keep, x, SELU_FLOOR)
        return (dropped - SELU_FLOOR * (1 - keep)) * maths.rsqrt(keep + keep * (1 - keep) * SELU_FLOOR**2)


@export("contrib.nn.scaled_softplus")
def scaled_softplus(x: Any, alpha: Any, clip: Any = None, name: str | None = None) -> Tensor:
    """`alpha * softplus(x / alpha)`, and at most `clip`."""
    with name_scope(name, "scaled_softplus", [x, alpha, clip]):
        x = convert_to_tensor(x, name="x")
        alpha = convert_to_tensor(alpha, x.dtype, "alpha")
        y = alpha * softplus(x / alpha)
        return y if clip is None else maths.minimum(convert_to_tensor(clip, x.dtype, "clip"), y)


@export("contrib.nn.deprecated_flipped_softmax_cross_entropy_with_logits")
def flipped_softmax_cross_entropy(logits: Any, labels: Any, dim: int = -1, name: str | None = None) -> Tensor:
    return cross_entropy.softmax_cross_entropy_with_logits(labels=labels, logits=logits, dim=dim, name=name)


@export("contrib.nn.deprecated_flipped_sparse_softmax_cross_entropy_with_logits")
def flipped_sparse_softmax_cross_entropy(logits: Any, labels: Any, name: str | None = None) -> Tensor:
    return cross_entropy.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits, name=name)


@export("contrib.nn.deprecated_flipped_sigmoid_cross_entropy_with_logits")
def flipped_sigmoid_cross_entropy(logits: Any, targets: Any, name: str | None = None) -> Tensor:
    return cross_entropy.sigmoid_cross_entropy_with_logits(labels=targets, logits=logits, name=name)


@export("contrib.nn.sampled_sparse_softmax_loss")
def sampled_sparse_softmax_loss(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    num_sampled: int,
    num_classes: int,
    sampled_values: Any = None,
    remove_accidental_hits: bool = True,
    partition_strategy: str = "mod",
    name: str | None = "sampled_sparse_softmax_loss",
) -> Tensor:
    """`sampled_softmax_loss` with one true class for each example."""
    options = sampled_values, remove_accidental_hits, partition_strategy, name
    return sampled_softmax_loss(weights, biases, labels, inputs, num_sampled, num_classes, 1, *options)


@export("contrib.nn.rank_sampled_softmax_loss")
def rank_sampled_softmax_loss(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    num_sampled: int,
    num_resampled: int,
    num_classes: int,
    num_true: int,
    sampled_values: Any,
    resampling_temperature: Any,
    remove_accidental_hits: bool,
    partition_strategy: str,
    name: str | None = None,
) -> Tensor:
    """`sampled_softmax_loss` over the `num_resampled` of the sampled classes that the batch finds most likely."""
    if not num_resampled < num_sampled <= num_classes:
        found = f"{num_resampled}, {num_sampled} and {num_classes}"
        raise ValueError(f"Need num_resampled < num_sampled <= num_classes, but they are {found}")
    if partition_strategy not in ("div", "mod"):
        raise ValueError(f"partition_strategy must be 'div' or 'mod', not {partition_strategy!r}")
    with name_scope(name, "rank_sampled_softmax_loss", [labels, inputs]) as scope:
        sample = sampled_values or learned_unigram_candidate_sampler(labels, num_true, num_sampled, True, num_classes)
        classes, inputs = maths.to_int64(sample[0]), convert_to_tensor(inputs)
        rows, offsets = (embedding_lookup(table, classes, partition_strategy) for table in (weights, biases))
        logits = maths.matmul(rows, inputs, transpose_b=True) + arrays.reshape(offsets, [-1, 1])
        best = arrays.top_k(maths.reduce_logsumexp(logits / resampling_temperature, 1), num_resampled).indices
        kept = arrays.gather(classes, best), sample[1], arrays.gather(sample[2], best)
        options = num_true, kept, remove_accidental_hits, partition_strategy, scope
        return sampled_softmax_loss(weights, biases, labels, inputs, num_resampled, num_classes, *options)
