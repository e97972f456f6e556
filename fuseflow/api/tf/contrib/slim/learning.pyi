"""`tf.contrib.slim.learning`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.slim.learning import (create_train_op as create_train_op)
from fuseflow.libraries.contrib.training import (
    add_gradients_summaries as add_gradients_summaries, clip_gradient_norms as clip_gradient_norms,
    multiply_gradients as multiply_gradients,
)
from tf_slim.learning import (train as train, train_step as train_step)

__all__ = [
    "add_gradients_summaries", "clip_gradient_norms", "create_train_op", "multiply_gradients", "train", "train_step",
]
