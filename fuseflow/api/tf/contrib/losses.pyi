"""`tf.contrib.losses`: the forerunners of `tf.losses`, which take predictions before labels."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.nn.losses import (
    add_loss as add_loss, get_losses as get_losses, get_regularization_losses as get_regularization_losses,
    get_total_loss as get_total_loss,
)
from fuseflow.libraries.contrib.losses import (
    absolute_difference as absolute_difference, mean_squared_error as mean_squared_error,
    sigmoid_cross_entropy as sigmoid_cross_entropy, softmax_cross_entropy as softmax_cross_entropy,
    sparse_softmax_cross_entropy as sparse_softmax_cross_entropy,
)

__all__ = [
    "absolute_difference", "add_loss", "get_losses", "get_regularization_losses", "get_total_loss",
    "mean_squared_error", "sigmoid_cross_entropy", "softmax_cross_entropy", "sparse_softmax_cross_entropy",
]
