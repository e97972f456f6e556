"""`slim.learning`: the op of a training step."""

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.contrib import training
from fuseflow.libraries.contrib.training import clip_gradient_norms, multiply_gradients


@export("contrib.slim.learning.create_train_op")
def create_train_op(
    total_loss: Any,
    optimizer: Any,
    global_step: Any = training.GLOBAL_STEP,
    update_ops: Any = None,
    variables_to_train: Any = None,
    clip_gradient_norm: float = 0,
    summarize_gradients: bool = False,
    gate_gradients: int = tf.train.Optimizer.GATE_OP,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    gradient_multipliers: Any = None,
    check_numerics: bool = True,
) -> tf.Tensor:
    """`tf.contrib.training.create_train_op`, with gradients that are scaled and then clipped one by one."""

    def transform(pairs: Any) -> Any:
        pairs = multiply_gradients(pairs, gradient_multipliers or {})
        return clip_gradient_norms(pairs, clip_gradient_norm) if clip_gradient_norm > 0 else pairs

    return training.create_train_op(
        total_loss, optimizer, global_step, update_ops, variables_to_train, transform, summarize_gradients,
        gate_gradients, aggregation_method, colocate_gradients_with_ops, check_numerics,
    )  # fmt: skip
