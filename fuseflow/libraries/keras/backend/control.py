"""Choices, loops and gradients."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.graph_state import learning_phase


def _value_of(expression: Any) -> Any:
    return expression() if callable(expression) else expression


@export("keras.backend.switch")
def switch(condition: Any, then_expression: Any, else_expression: Any) -> Any:
    """One of two tensors, or of two functions' results. A condition with axes chooses along their first axes."""
    condition = tf.cast(condition, tf.bool)
    if not condition.shape.rank:
        return tf.cond(condition, lambda: _value_of(then_expression), lambda: _value_of(else_expression))
    chosen, other = tf.convert_to_tensor(_value_of(then_expression)), _value_of(else_expression)
    missing = (chosen.shape.rank or 0) - condition.shape.rank
    if missing < 0 and chosen.shape.rank is not None:
        raise ValueError(f"The condition of `switch`, of shape {condition.shape}, has more axes than {chosen.shape}")
    return tf.where_v2(condition[(..., *[None] * missing)] if missing > 0 else condition, chosen, other)


@export("keras.backend.in_train_phase")
def in_train_phase(x: Any, alt: Any, training: Any = None) -> Any:
    """`x` in training, and otherwise `alt`. Either may be a function that makes the tensor."""
    if training is None:
        training = learning_phase()
    return switch(training, x, alt) if tf.is_tensor(training) else _value_of(x if training else alt)


@export("keras.backend.in_test_phase")
def in_test_phase(x: Any, alt: Any, training: Any = None) -> Any:
    """`alt` in training, and otherwise `x`."""
    return in_train_phase(alt, x, training)


@export("keras.backend.gradients")
def gradients(loss: Any, variables: Any) -> list[Any]:
    """The gradient of `loss` for each of `variables`."""
    return tf.gradients(loss, variables, colocate_gradients_with_ops=True)


@export("keras.backend.stop_gradient")
def stop_gradient(variables: Any) -> Any:
    """A tensor, or a list of them, through which no gradient passes."""
    if isinstance(variables, list | tuple):
        return [tf.stop_gradient(x) for x in variables]
    return tf.stop_gradient(variables)


@export("keras.backend.print_tensor")
def print_tensor(x: Any, message: str = "") -> tf.Tensor:
    """`x`, which is printed after `message` whenever the result is computed."""
    with tf.control_dependencies([tf.print(message, x, output_stream=sys.stdout)]):
        return tf.identity(x)


@export("keras.backend.map_fn")
def map_fn(fn: Callable[..., Any], elems: Any, name: str | None = None, dtype: Any = None) -> Any:
    """`fn` of each row."""
    return tf.map_fn(fn, elems, dtype, name=name)


@export("keras.backend.foldl")
def foldl(fn: Callable[..., Any], elems: Any, initializer: Any = None, name: str | None = None) -> Any:
    """Combines the rows by `fn(so_far, row)`, from the first."""
    return tf.foldl(fn, elems, initializer, name=name)


@export("keras.backend.foldr")
def foldr(fn: Callable[..., Any], elems: Any, initializer: Any = None, name: str | None = None) -> Any:
    """Combines the rows by `fn(so_far, row)`, from the last."""
    return tf.foldr(fn, elems, initializer, name=name)
