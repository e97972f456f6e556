"""The initializers of `tf.contrib.layers`. Their normal forms scale differently from `tf.initializers`'."""

from __future__ import annotations

import math
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.variables.initializers import Initializer, fans

TRUNCATION_GAIN = 1.3  # makes up, roughly, for the variance that a normal distribution loses when it is truncated


class _VarianceScaling(Initializer):
    def __init__(self, factor: float, mode: str, uniform: bool, seed: int | None, dtype: Any) -> None:
        self.factor, self.mode, self.uniform, self.seed, self.dtype = factor, mode, uniform, seed, tf.as_dtype(dtype)

    def _make(self, shape: Any, dtype: tf.DType, whole_shape: Any) -> tf.Tensor:
        if not dtype.is_floating:
            raise TypeError("Cannot create initializer for non-floating point type.")
        count = max(1, fans(tf.TensorShape(shape).as_list())[self.mode.lower()])
        if self.uniform:
            limit = math.sqrt(3 * self.factor / count)
            return tf.random_uniform(shape, -limit, limit, dtype, self.seed)
        return tf.truncated_normal(shape, 0.0, math.sqrt(TRUNCATION_GAIN * self.factor / count), dtype, self.seed)


@export("contrib.layers.variance_scaling_initializer", "contrib.layers.initializers.variance_scaling_initializer")
def variance_scaling_initializer(
    factor: float = 2.0, mode: str = "FAN_IN", uniform: bool = False, seed: int | None = None, dtype: Any = tf.float32
) -> Initializer:
    """Weights whose variance is `factor` over the number of a unit's inputs, of its outputs, or the mean of the two."""
    if not tf.as_dtype(dtype).is_floating:
        raise TypeError("Cannot create initializer for non-floating point type.")
    if mode not in ("FAN_IN", "FAN_OUT", "FAN_AVG"):
        raise TypeError(f"Unknown mode {mode!r}: it must be FAN_IN, FAN_OUT or FAN_AVG")
    return _VarianceScaling(factor, mode, uniform, seed, dtype)


@export(
    "contrib.layers.xavier_initializer",
    "contrib.layers.xavier_initializer_conv2d",
    "contrib.layers.initializers.xavier_initializer",
    "contrib.layers.initializers.xavier_initializer_conv2d",
)
def xavier_initializer(uniform: bool = True, seed: int | None = None, dtype: Any = tf.float32) -> Initializer:
    """Weights of variance 2 / (fan_in + fan_out)."""
    return variance_scaling_initializer(1.0, "FAN_AVG", uniform, seed, dtype)


xavier_initializer_conv2d = xavier_initializer
