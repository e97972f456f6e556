"""`optimize_loss`: a training step in one call."""

from __future__ import annotations

import functools
import numbers
from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.contrib.training import multiply_gradients

OPTIMIZER_CLS_NAMES: dict[str, Callable[..., Any]] = {
    "Adagrad": tf.train.AdagradOptimizer,
    "Adam": tf.train.AdamOptimizer,
    "Ftrl": tf.train.FtrlOptimizer,
    "Momentum": functools.partial(tf.train.MomentumOptimizer, momentum=0.9),
    "RMSProp": tf.train.RMSPropOptimizer,
    "SGD": tf.train.GradientDescentOptimizer,
}
OPTIMIZER_SUMMARIES = ["learning_rate", "loss", "gradients", "gradient_norm", "global_gradient_norm"]


@export("contrib.layers.optimize_loss")
def optimize_loss(
    loss: Any,
    global_step: Any,
    learning_rate: Any,
    optimizer: Any,
    gradient_noise_scale: float | None = None,
    gradient_multipliers: Any = None,
    clip_gradients: Any = None,
    learning_rate_decay_fn: Any = None,
    update_ops: Any = None,
    variables: Any = None,
    name: str | None = None,
    summaries: Any = None,
    colocate_gradients_with_ops: bool = False,
    increment_global_step: bool = True,
) -> tf.Tensor:
    """The loss, as a tensor that runs `update_ops` (by default UPDATE_OPS) and a step of the optimizer.

    `optimizer` is a name, an Optimizer, or a function that makes one from the learning rate. `clip_gradients` is a
    limit for the global norm, or a function of the pairs of gradients and variables.
    """
    summaries = ["loss", "learning_rate", "global_gradient_norm"] if summaries is None else summaries
    if unknown := set(summaries) - set(OPTIMIZER_SUMMARIES):
        raise ValueError(f"Summaries should be among {OPTIMIZER_SUMMARIES}, but you provided {sorted(unknown)}")
    loss = tf.convert_to_tensor(loss)
    loss.shape.assert_has_rank(0)
    global_step = tf.train.get_global_step() if global_step is None else global_step
    with tf.variable_scope(name, "OptimizeLoss", [loss, global_step]):
        if update_ops := list(tf.get_collection(tf.GraphKeys.UPDATE_OPS) if update_ops is None else update_ops):
            with tf.control_dependencies(update_ops):
                loss = tf.identity(loss, "control_dependency")
        rate = _rate(learning_rate)
        if rate is not None and learning_rate_decay_fn is not None:
            if global_step is None:
                raise ValueError("global_step is required for learning_rate_decay_fn.")
            rate = learning_rate_decay_fn(rate, global_step)
            if "learning_rate" in summaries:
                tf.summary.scalar("learning_rate", rate)
        optimizer = _optimizer(optimizer, rate)
        pairs = optimizer.compute_gradients(loss, variables, colocate_gradients_with_ops=colocate_gradients_with_ops)
        if gradient_noise_scale is not None:
            pairs = [(_with_noise(grad, var, gradient_noise_scale), var) for grad, var in pairs]
        if gradient_multipliers is not None:
            pairs = multiply_gradients([pair for pair in pairs if pair[0] is not None], gradient_multipliers)
        with_norms = "global_gradient_norm" in summaries or "gradient_norm" in summaries
        if with_norms:
            tf.summary.scalar("global_norm/gradient_norm", tf.global_norm([grad for grad, _ in pairs]))
        if clip_gradients is not None:
            pairs = _clipped(pairs, clip_gradients)
        _summarise(loss, pairs, summaries)
        if with_norms and clip_gradients is not None:
            tf.summary.scalar("global_norm/clipped_gradient_norm", tf.global_norm([grad for grad, _ in pairs]))
        step = optimizer.apply_gradients(pairs, global_step if increment_global_step else None, name="train")
        with tf.control_dependencies([step]):
            return tf.identity(loss, "control_dependency")


def _rate(learning_rate: Any) -> Any:
    if learning_rate is None or (tf.is_tensor(learning_rate) and learning_rate.shape.rank == 0):
        return learning_rate
    if not isinstance(learning_rate, float) or learning_rate < 0:
        raise ValueError(f"The learning rate must be a scalar Tensor or a float of 0 or more, not {learning_rate!r}")
    return tf.get_variable("learning_rate", [], trainable=False, initializer=tf.constant_initializer(learning_rate))


def _optimizer(optimizer: Any, rate: Any) -> Any:
    if isinstance(optimizer, str | type) and rate is None:
        raise ValueError(f"The optimizer {optimizer!r} needs a learning rate")
    made = OPTIMIZER_CLS_NAMES.get(optimizer) if isinstance(optimizer, str) else optimizer
    if callable(made):
        made = made() if rate is None else made(rate)
    if not isinstance(made, tf.train.Optimizer):
        raise ValueError(
            f"{optimizer!r} is not an Optimizer, a function that makes one, or in {list(OPTIMIZER_CLS_NAMES)}"
        )
    return made


def _with_noise(grad: Any, var: Any, scale: float) -> Any:
    return None if grad is None else tf.convert_to_tensor(grad) + tf.truncated_normal(var.shape) * scale


def _clipped(pairs: list[tuple[Any, Any]], limit: Any) -> list[tuple[Any, Any]]:
    if callable(limit):
        return limit(pairs)
    if not isinstance(limit, numbers.Real):
        raise ValueError(f"clip_gradients must be a float or a function, not {limit!r}")
    grads, variables = zip(*pairs)
    return list(zip(tf.clip_by_global_norm(grads, limit)[0], variables))


def _summarise(loss: tf.Tensor, pairs: list[tuple[Any, Any]], summaries: Any) -> None:
    if "loss" in summaries:
        tf.summary.scalar("loss", loss)
    for grad, var in pairs:
        values, name = grad.values if isinstance(grad, tf.IndexedSlices) else grad, var.name.replace(":", "_")
        if values is not None and "gradients" in summaries:
            tf.summary.histogram(f"gradients/{name}", values)
        if values is not None and "gradient_norm" in summaries:
            tf.summary.scalar(f"gradient_norm/{name}", tf.global_norm([values]))


export_names(__name__, "OPTIMIZER_CLS_NAMES OPTIMIZER_SUMMARIES", "contrib.layers")
