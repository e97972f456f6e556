"""Compares a gradient with finite differences."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.default_session import run_in_session


@export("test.compute_gradient")
def compute_gradient(
    x: Any,
    x_shape: Any,
    y: Any,
    y_shape: Sequence[int],
    x_init_value: Any = None,
    delta: float = 1e-3,
    init_targets: Iterable[Any] | None = None,
    extra_feed_dict: Any = None,
) -> Any:
    """The Jacobian by `tf.gradients` and by central differences, with a row for each element of `x`.

    For a list `x`, gives a list of such pairs. It runs in the default session, at a random `x` unless one is given.
    A complex element counts as two, its real part and then its imaginary part.
    """
    if isinstance(x, list):
        starts = [None] * len(x) if x_init_value is None else x_init_value
        return [
            compute_gradient(one, shape, y, y_shape, start, delta, init_targets, extra_feed_dict)
            for one, shape, start in zip(x, x_shape, starts)
        ]
    for target in init_targets or ():
        target.run()
    if x_init_value is not None and tuple(np.shape(x_init_value)) != tuple(x_shape):
        raise ValueError(f"x_init_value has the shape {np.shape(x_init_value)}, not {tuple(x_shape)}")
    if x_init_value is None:
        x_init_value = np.random.random_sample(x_shape)
        x_init_value = x_init_value + 1j * np.random.random_sample(x_shape) if x.dtype.is_complex else x_init_value
    point = np.array(x_init_value, x.dtype.as_numpy_dtype)
    with y.graph.as_default():
        seed = tf.placeholder(y.dtype.base_dtype, y_shape)
        (gradient,) = tf.gradients(y, x, tf.reshape(seed, tf.shape(y)), unconnected_gradients="zero")
        gradient = tf.convert_to_tensor(gradient)

    def at(fetch: Any, feeds: dict[Any, Any]) -> np.ndarray:
        values = np.ravel(run_in_session(fetch, {**(extra_feed_dict or {}), **feeds}, None))
        return values.view(values.real.dtype)

    rows, columns = _directions(point.shape, x.dtype), _directions(y_shape, y.dtype)
    by_gradient, by_differences = np.zeros((2, len(rows), len(columns)), point.real.dtype)
    for column, unit in enumerate(columns):
        by_gradient[:, column] = at(gradient, {x: point, seed: unit})
    for row, unit in enumerate(rows):
        by_differences[row] = (at(y, {x: point + delta * unit}) - at(y, {x: point - delta * unit})) / (2 * delta)
    return by_gradient, by_differences


def _directions(shape: Sequence[int], dtype: Any) -> np.ndarray:
    """An array of this shape for each real number that it holds, in which only that one is 1."""
    count = math.prod(shape) * (2 if dtype.is_complex else 1)
    return np.eye(count).view(complex if dtype.is_complex else float).reshape(count, *shape)


@export("test.compute_gradient_error")
def compute_gradient_error(
    x: Any,
    x_shape: Any,
    y: Any,
    y_shape: Sequence[int],
    x_init_value: Any = None,
    delta: float = 1e-3,
    init_targets: Iterable[Any] | None = None,
    extra_feed_dict: Any = None,
) -> Any:
    """The greatest difference between the two Jacobians of `compute_gradient`."""
    pairs = compute_gradient(x, x_shape, y, y_shape, x_init_value, delta, init_targets, extra_feed_dict)
    return np.max([np.abs(a - b).max(initial=0) for a, b in (pairs if isinstance(x, list) else [pairs])])
