"""Tensors and variables of constant or random values, and the updates of variables."""

from __future__ import annotations

from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.backend.tensors import variable


def _variable_if_sized(fill: Any, shape: Any, dtype: Any, name: str | None) -> Any:
    with tf.init_scope():
        values = fill(shape, dtype or floatx(), name)
        return variable(values, dtype, name) if values.shape.num_elements() else values


@export("keras.backend.zeros")
def zeros(shape: Any, dtype: Any = None, name: str | None = None) -> Any:
    """A variable of zeros, or a tensor if it is empty or its shape is not known yet."""
    return _variable_if_sized(tf.zeros, shape, dtype, name)


@export("keras.backend.ones")
def ones(shape: Any, dtype: Any = None, name: str | None = None) -> Any:
    """A variable of ones, or a tensor if it is empty or its shape is not known yet."""
    return _variable_if_sized(tf.ones, shape, dtype, name)


@export("keras.backend.eye")
def eye(size: int, dtype: Any = None, name: str | None = None) -> Any:
    """A variable that starts as the identity matrix."""
    return variable(tf.eye(size, dtype=dtype or floatx()), dtype, name)


@export("keras.backend.zeros_like")
def zeros_like(x: Any, dtype: Any = None, name: str | None = None) -> tf.Tensor:
    """A tensor of zeros with the shape of `x`."""
    return tf.zeros_like(x, dtype, name)


@export("keras.backend.ones_like")
def ones_like(x: Any, dtype: Any = None, name: str | None = None) -> tf.Tensor:
    """A tensor of ones with the shape of `x`."""
    return tf.ones_like(x, dtype, name)


@export("python.keras.backend.identity")
def identity(x: Any, name: str | None = None) -> tf.Tensor:
    return tf.identity(x, name)


@export("keras.backend.arange")
def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = "int32") -> tf.Tensor:
    """As `range`. With the default `dtype`, the type is that of the arguments."""
    if stop is None:
        start = tf.maximum(start, 0) if tf.is_tensor(start) else max(start, 0)
    numbers = tf.range(start, stop, step, name="arange")
    return numbers if dtype == "int32" else tf.cast(numbers, dtype)


def _seed(seed: int | None) -> int:
    """One from NumPy's generator by default, so that `np.random.seed` makes a program repeatable."""
    return np.random.randint(10**7) if seed is None else seed


@export("keras.backend.random_normal")
def random_normal(shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None) -> tf.Tensor:
    """Numbers from a normal distribution."""
    return tf.random_normal(shape, mean, stddev, dtype or floatx(), _seed(seed))


@export("keras.backend.truncated_normal")
def truncated_normal(shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None) -> tf.Tensor:
    """Numbers from a normal distribution, within two deviations of its mean."""
    return tf.truncated_normal(shape, mean, stddev, dtype or floatx(), _seed(seed))


@export("keras.backend.random_uniform")
def random_uniform(shape: Any, minval: Any = 0.0, maxval: Any = 1.0, dtype: Any = None, seed: Any = None) -> tf.Tensor:
    """Numbers spread evenly between two bounds."""
    return tf.random_uniform(shape, minval, maxval, dtype or floatx(), _seed(seed))


@export("keras.backend.random_binomial")
def random_binomial(shape: Any, p: Any = 0.0, dtype: Any = None, seed: Any = None) -> tf.Tensor:
    """Ones with probability `p`, and otherwise zeros."""
    return tf.cast(random_uniform(shape, dtype=dtype, seed=seed) <= p, dtype or floatx())


@export("keras.backend.dropout")
def dropout(x: Any, level: Any, noise_shape: Any = None, seed: Any = None) -> tf.Tensor:
    """Zeroes each element with probability `level` and scales the rest, whatever the learning phase."""
    return tf.nn.dropout(x, noise_shape=noise_shape, seed=_seed(seed), rate=level)


def _variable_seed(seed: int | None) -> int:
    return np.random.randint(10**9) if seed is None else seed


@export("keras.backend.random_uniform_variable")
def random_uniform_variable(
    shape: Any, low: Any, high: Any, dtype: Any = None, name: str | None = None, seed: Any = None
) -> Any:
    """A variable that starts as `random_uniform`."""
    return variable(random_uniform(shape, low, high, dtype, _variable_seed(seed)), dtype, name)


@export("keras.backend.random_normal_variable")
def random_normal_variable(
    shape: Any, mean: Any, scale: Any, dtype: Any = None, name: str | None = None, seed: Any = None
) -> Any:
    """A variable that starts as `random_normal`."""
    return variable(random_normal(shape, mean, scale, dtype, _variable_seed(seed)), dtype, name)


@export("keras.backend.update")
def update(x: Any, new_x: Any) -> Any:
    """The op that assigns to a variable."""
    return tf.assign(x, new_x)


@export("keras.backend.update_add")
def update_add(x: Any, increment: Any) -> Any:
    """The op that adds to a variable."""
    return tf.assign_add(x, increment)


@export("keras.backend.update_sub")
def update_sub(x: Any, decrement: Any) -> Any:
    """The op that subtracts from a variable."""
    return tf.assign_sub(x, decrement)


@export("keras.backend.moving_average_update")
def moving_average_update(x: Any, value: Any, momentum: Any) -> Any:
    """The op that makes `x` the moving average of the values so far, corrected for having started at zero."""
    from fuseflow.frontend.train.moving_averages import assign_moving_average

    return assign_moving_average(x, value, momentum, zero_debias=True)
