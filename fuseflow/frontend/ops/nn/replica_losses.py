"""Losses as one replica of a model contributes them. There is always one replica."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.images.checks import provided


@export("nn.compute_average_loss")
def compute_average_loss(per_example_loss: Any, sample_weight: Any = None, global_batch_size: Any = None) -> Tensor:
    """The weighted sum of the losses over the size of the batch. Weights may have a last axis of 1 more or less."""
    losses = convert_to_tensor(per_example_loss)
    dtype, rank = losses.dtype.base_dtype, losses.shape.rank
    has_batch = arrays.rank(losses) > 0 if rank is None else rank > 0
    losses = provided(losses, [has_batch], "per_example_loss must have an axis for the examples.")
    size = maths.cast(arrays.shape(losses)[0], dtype) if global_batch_size is None else global_batch_size
    if sample_weight is not None:
        weights = maths.to_float(sample_weight)
        if rank is not None and weights.shape.rank in (rank + 1, rank - 1):
            weights = arrays.squeeze(weights, [-1]) if weights.shape.rank == rank + 1 else weights[..., None]
        losses = maths.cast(maths.to_float(losses) * arrays.broadcast_to(weights, arrays.shape(losses)), dtype)
    return maths.reduce_sum(losses) / size


@export("nn.scale_regularization_loss")
def scale_regularization_loss(regularization_loss: Any) -> Tensor:
    """The sum of the losses, over the number of replicas."""
    return maths.reduce_sum(regularization_loss) / 1
