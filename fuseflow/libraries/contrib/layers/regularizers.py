"""Regularizers: functions from a variable to its penalty, or to None if it has none."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export

Regularizer = Callable[[Any], Any]


def _scaled(scale: Any, scope: str | None, default_name: str, penalty: Regularizer) -> Regularizer:
    if isinstance(scale, numbers.Integral):
        raise ValueError(f"The scale of {default_name} cannot be an integer: {scale}")
    if isinstance(scale, numbers.Real) and scale < 0:
        raise ValueError(f"The scale of {default_name} cannot be less than 0: {scale}")
    if isinstance(scale, numbers.Real) and scale == 0:
        return tf.no_regularizer

    def regularizer(weights: Any) -> tf.Tensor:
        with tf.name_scope(scope, default_name, [weights]) as name:
            return tf.multiply(tf.convert_to_tensor(scale, weights.dtype.base_dtype, "scale"), penalty(weights), name)

    return regularizer


@export("contrib.layers.l1_regularizer", "contrib.layers.regularizers.l1_regularizer")
def l1_regularizer(scale: Any, scope: str | None = None) -> Regularizer:
    """`scale * sum(|weights|)`."""
    return _scaled(scale, scope, "l1_regularizer", lambda weights: tf.reduce_sum(tf.abs(weights)))


@export("contrib.layers.l2_regularizer", "contrib.layers.regularizers.l2_regularizer")
def l2_regularizer(scale: Any, scope: str | None = None) -> Regularizer:
    """`scale * sum(weights**2) / 2`."""
    return _scaled(scale, scope, "l2_regularizer", tf.nn.l2_loss)


@export("contrib.layers.l1_l2_regularizer", "contrib.layers.regularizers.l1_l2_regularizer")
def l1_l2_regularizer(scale_l1: Any = 1.0, scale_l2: Any = 1.0, scope: str | None = None) -> Regularizer:
    """The sum of `l1_regularizer` and `l2_regularizer`."""
    both = [l1_regularizer(scale_l1), l2_regularizer(scale_l2)]
    if tf.no_regularizer in both:
        return l2_regularizer(scale_l2, scope) if both[0] is tf.no_regularizer else l1_regularizer(scale_l1, scope)
    return sum_regularizer(both, scope or "l1_l2_regularizer")


@export("contrib.layers.sum_regularizer", "contrib.layers.regularizers.sum_regularizer")
def sum_regularizer(regularizer_list: Sequence[Regularizer | None], scope: str | None = None) -> Any:
    """The sum of several regularizers. None if there are none."""
    parts = [part for part in regularizer_list if part is not None]

    def regularizer(weights: Any) -> tf.Tensor | None:
        with tf.name_scope(scope, "sum_regularizer", [weights]) as name:
            penalties = [penalty for part in parts if (penalty := part(weights)) is not None]
            return tf.add_n(penalties, name) if penalties else None

    return regularizer if parts else None


@export("contrib.layers.apply_regularization", "contrib.layers.regularizers.apply_regularization")
def apply_regularization(regularizer: Regularizer, weights_list: Sequence[Any] | None = None) -> tf.Tensor:
    """The total penalty of these tensors, by default the WEIGHTS collection. It joins REGULARIZATION_LOSSES."""
    weights_list = weights_list or tf.get_collection(tf.GraphKeys.WEIGHTS)
    if not weights_list:
        raise ValueError("No weights to regularize.")
    with tf.name_scope("get_regularization_penalty", values=weights_list) as name:
        penalties = [tf.constant(0.0) if penalty is None else penalty for penalty in map(regularizer, weights_list)]
        if any(penalty.shape.rank != 0 for penalty in penalties):
            raise ValueError("regularizer must return a scalar Tensor")
        total = tf.add_n(penalties, name)
        tf.add_to_collection(tf.GraphKeys.REGULARIZATION_LOSSES, total)
        return total
