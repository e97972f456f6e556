"""`tf.contrib.slim.evaluation`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.monitoring.evaluation import (
    checkpoints_iterator as checkpoints_iterator, wait_for_new_checkpoint as wait_for_new_checkpoint,
)
from tf_slim.evaluation import (evaluate_once as evaluate_once, evaluation_loop as evaluation_loop)

__all__ = [
    "checkpoints_iterator", "evaluate_once", "evaluation_loop", "wait_for_new_checkpoint",
]
