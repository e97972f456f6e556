"""`tf.contrib.training`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.inputs.bucketing import (
    bucket as bucket, bucket_by_sequence_length as bucket_by_sequence_length,
)
from fuseflow.libraries.contrib.training import (
    HParams as HParams, add_gradients_summaries as add_gradients_summaries, clip_gradient_norms as clip_gradient_norms,
    create_train_op as create_train_op, multiply_gradients as multiply_gradients,
)

__all__ = [
    "HParams", "add_gradients_summaries", "bucket", "bucket_by_sequence_length", "clip_gradient_norms",
    "create_train_op", "multiply_gradients",
]
