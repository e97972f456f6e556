"""`tf.contrib.losses`: the forerunners of `tf.losses`, which take predictions before labels."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.losses import (metric_learning as metric_learning)
from fuseflow.frontend.ops.nn.losses import (
    add_loss as add_loss, get_losses as get_losses, get_regularization_losses as get_regularization_losses,
    get_total_loss as get_total_loss,
)
from fuseflow.libraries.contrib.losses import (
    absolute_difference as absolute_difference, mean_squared_error as mean_squared_error,
    sigmoid_cross_entropy as sigmoid_cross_entropy, softmax_cross_entropy as softmax_cross_entropy,
    sparse_softmax_cross_entropy as sparse_softmax_cross_entropy,
)
from tf_slim.losses.loss_ops import (
    compute_weighted_loss as compute_weighted_loss, cosine_distance as cosine_distance, hinge_loss as hinge_loss,
    log_loss as log_loss, mean_pairwise_squared_error as mean_pairwise_squared_error,
)

__all__ = [
    "absolute_difference", "add_loss", "compute_weighted_loss", "cosine_distance", "get_losses",
    "get_regularization_losses", "get_total_loss", "hinge_loss", "log_loss", "mean_pairwise_squared_error",
    "mean_squared_error", "metric_learning", "sigmoid_cross_entropy", "softmax_cross_entropy",
    "sparse_softmax_cross_entropy",
]
