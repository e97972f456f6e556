"""`tf.contrib.training`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.inputs.bucketing import (
    bucket as bucket, bucket_by_sequence_length as bucket_by_sequence_length,
)
from fuseflow.libraries.contrib.device_strategies import (
    GreedyLoadBalancingStrategy as GreedyLoadBalancingStrategy, RandomStrategy as RandomStrategy,
    byte_size_load_fn as byte_size_load_fn,
)
from fuseflow.libraries.contrib.training import (
    HParams as HParams, add_gradients_summaries as add_gradients_summaries, clip_gradient_norms as clip_gradient_norms,
    create_train_op as create_train_op, multiply_gradients as multiply_gradients,
)
from fuseflow.libraries.monitoring.evaluation import (
    StopAfterNEvalsHook as StopAfterNEvalsHook, checkpoints_iterator as checkpoints_iterator,
    evaluate_once as evaluate_once, get_or_create_eval_step as get_or_create_eval_step,
    wait_for_new_checkpoint as wait_for_new_checkpoint,
)
from tf_slim.training.evaluation import (
    SummaryAtEndHook as SummaryAtEndHook, evaluate_repeatedly as evaluate_repeatedly,
)
from tf_slim.training.training import (clip_gradient_norms_fn as clip_gradient_norms_fn, train as train)

__all__ = [
    "GreedyLoadBalancingStrategy", "HParams", "RandomStrategy", "StopAfterNEvalsHook", "SummaryAtEndHook",
    "add_gradients_summaries", "bucket", "bucket_by_sequence_length", "byte_size_load_fn", "checkpoints_iterator",
    "clip_gradient_norms", "clip_gradient_norms_fn", "create_train_op", "evaluate_once", "evaluate_repeatedly",
    "get_or_create_eval_step", "multiply_gradients", "train", "wait_for_new_checkpoint",
]
