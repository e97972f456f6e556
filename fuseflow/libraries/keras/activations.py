"""`tf.keras.activations`."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.frontend.ops.nn import activations as ops
from fuseflow.libraries.keras.serialization import deserialize_keras_object, serialize_keras_object


@export("keras.activations.softmax")
def softmax(x: Any, axis: int = -1) -> tf.Tensor:
    """Only that of a matrix is one op, whose logits a cross-entropy then uses in place of clipped probabilities."""
    rank = x.shape.rank
    if rank is None or rank < 2:
        raise ValueError(f"The softmax activation needs a tensor of two or more axes, but got {x}")
    if rank == 2:
        return tf.nn.softmax(x)
    powers = tf.exp(x - tf.reduce_max(x, axis, keepdims=True))
    return powers / tf.reduce_sum(powers, axis, keepdims=True)


@export("keras.activations.elu", "keras.backend.elu")
def elu(x: Any, alpha: Any = 1.0) -> tf.Tensor:
    """`x` where it is positive, and elsewhere `alpha * (exp(x) - 1)`."""
    y = tf.nn.elu(x)
    return y if alpha == 1 else tf.where_v2(x > 0, y, alpha * y)


@export("keras.activations.relu", "keras.backend.relu")
def relu(x: Any, alpha: Any = 0.0, max_value: Any = None, threshold: Any = 0) -> tf.Tensor:
    """`x` above `threshold`, up to `max_value`, and `alpha * (x - threshold)` below it."""
    x = tf.convert_to_tensor(x)
    if alpha != 0 and max_value is None and threshold == 0:
        return tf.nn.leaky_relu(x, alpha)
    if threshold == 0 and max_value == 6:
        y = tf.nn.relu6(x)
    else:
        y = tf.nn.relu(x) if threshold == 0 else x * tf.cast(x > threshold, x.dtype.base_dtype)
        if max_value is not None:
            y = tf.clip_by_value(y, 0, tf.cast(max_value, y.dtype))
    return y if alpha == 0 else y - tf.cast(alpha, y.dtype) * tf.nn.relu(threshold - x)


@export("keras.activations.hard_sigmoid", "keras.backend.hard_sigmoid")
def hard_sigmoid(x: Any) -> tf.Tensor:
    """`0.2 * x + 0.5`, clipped to [0, 1]."""
    return tf.clip_by_value(tf.multiply(x, 0.2) + 0.5, 0.0, 1.0)


@export("keras.activations.linear")
def linear(x: Any) -> Any:
    """`x` itself."""
    return x


def _plain(name: str, op: Any) -> Any:
    def activation(x: Any) -> tf.Tensor:
        return op(x)

    activation.__name__ = activation.__qualname__ = name
    activation.__doc__ = op.__doc__
    return activation


exponential = _plain("exponential", tf.exp)
selu = _plain("selu", ops.selu)
sigmoid = _plain("sigmoid", tf.sigmoid)
softplus = _plain("softplus", ops.softplus)
softsign = _plain("softsign", ops.softsign)
tanh = _plain("tanh", tf.tanh)
export_names(__name__, "sigmoid softplus softsign tanh", "keras.activations", "keras.backend")
export_names(__name__, "exponential selu", "keras.activations")

_ALL = elu, exponential, hard_sigmoid, linear, relu, selu, sigmoid, softmax, softplus, softsign, tanh
_BY_NAME = {function.__name__: function for function in _ALL} | {"softmax_v2": softmax}


@export("keras.activations.serialize")
def serialize(activation: Any) -> Any:
    """The name of a function, or the configuration of a layer that serves as one."""
    return serialize_keras_object(activation)


@export("keras.activations.deserialize")
def deserialize(name: Any, custom_objects: Any = None) -> Any:
    """Undoes `serialize`."""
    if isinstance(name, dict):
        return tf.keras.layers.deserialize(name, custom_objects)
    return deserialize_keras_object(name, _BY_NAME, custom_objects, "activation function")


@export("keras.activations.get")
def get(identifier: Any) -> Any:
    """The function that a name stands for. None is `linear`."""
    if isinstance(identifier, str | dict):
        return deserialize(identifier)
    if identifier is not None and not callable(identifier):
        raise TypeError(f"Could not interpret activation function identifier: {identifier!r}")
    return linear if identifier is None else identifier
