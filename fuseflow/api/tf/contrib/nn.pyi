"""`tf.contrib.nn`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.arrays.order_statistics import (nth_element as nth_element)
from fuseflow.frontend.ops.nn.convolution import (conv1d_transpose as conv1d_transpose)
from fuseflow.libraries.contrib.nn import (
    alpha_dropout as alpha_dropout,
    flipped_sigmoid_cross_entropy as deprecated_flipped_sigmoid_cross_entropy_with_logits,
    flipped_softmax_cross_entropy as deprecated_flipped_softmax_cross_entropy_with_logits,
    flipped_sparse_softmax_cross_entropy as deprecated_flipped_sparse_softmax_cross_entropy_with_logits,
    rank_sampled_softmax_loss as rank_sampled_softmax_loss, sampled_sparse_softmax_loss as sampled_sparse_softmax_loss,
    scaled_softplus as scaled_softplus,
)

__all__ = [
    "alpha_dropout", "conv1d_transpose", "deprecated_flipped_sigmoid_cross_entropy_with_logits",
    "deprecated_flipped_softmax_cross_entropy_with_logits",
    "deprecated_flipped_sparse_softmax_cross_entropy_with_logits", "nth_element", "rank_sampled_softmax_loss",
    "sampled_sparse_softmax_loss", "scaled_softplus",
]
