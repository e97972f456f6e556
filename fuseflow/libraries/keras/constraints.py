"""`tf.keras.constraints`: functions that an optimizer applies to a weight after each step."""

from __future__ import annotations

from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import epsilon
from fuseflow.libraries.keras.serialization import deserialize_keras_object, resolved, serialize_keras_object


@export("keras.constraints.Constraint")
class Constraint:
    """Gives the value that a weight is to have instead."""

    def __call__(self, w: Any) -> Any:
        return w

    def get_config(self) -> dict[str, Any]:
        return {}


def _norms(w: Any, axis: Any) -> tf.Tensor:
    return tf.sqrt(tf.reduce_sum(tf.square(w), axis, keepdims=True))


@export("keras.constraints.MaxNorm", "keras.constraints.max_norm")
class MaxNorm(Constraint):
    """Scales down what has a norm along `axis` above `max_value`."""

    def __init__(self, max_value: Any = 2, axis: Any = 0) -> None:
        self.max_value, self.axis = max_value, axis

    def __call__(self, w: Any) -> tf.Tensor:
        norms = _norms(w, self.axis)
        return w * (tf.clip_by_value(norms, 0, self.max_value) / (epsilon() + norms))

    def get_config(self) -> dict[str, Any]:
        return {"max_value": self.max_value, "axis": self.axis}


@export("keras.constraints.NonNeg", "keras.constraints.non_neg")
class NonNeg(Constraint):
    """Zeroes what is negative."""

    def __call__(self, w: Any) -> tf.Tensor:
        return w * tf.cast(w >= 0, w.dtype.base_dtype)


@export("keras.constraints.UnitNorm", "keras.constraints.unit_norm")
class UnitNorm(Constraint):
    """Scales to a norm of 1 along `axis`."""

    def __init__(self, axis: Any = 0) -> None:
        self.axis = axis

    def __call__(self, w: Any) -> tf.Tensor:
        return w / (epsilon() + _norms(w, self.axis))

    def get_config(self) -> dict[str, Any]:
        return {"axis": self.axis}


@export("keras.constraints.MinMaxNorm", "keras.constraints.min_max_norm")
class MinMaxNorm(Constraint):
    """Moves the norms along `axis` by `rate` of the way into an interval."""

    def __init__(self, min_value: Any = 0.0, max_value: Any = 1.0, rate: Any = 1.0, axis: Any = 0) -> None:
        self.min_value, self.max_value, self.rate, self.axis = min_value, max_value, rate, axis

    def __call__(self, w: Any) -> tf.Tensor:
        norms = _norms(w, self.axis)
        wanted = self.rate * tf.clip_by_value(norms, self.min_value, self.max_value) + (1 - self.rate) * norms
        return w * (wanted / (epsilon() + norms))

    def get_config(self) -> dict[str, Any]:
        return {"min_value": self.min_value, "max_value": self.max_value, "rate": self.rate, "axis": self.axis}


@export("keras.constraints.RadialConstraint", "keras.constraints.radial_constraint")
class RadialConstraint(Constraint):
    """Gives each square ring of a convolution's window one value, from the window's diagonal."""

    def __call__(self, w: Any) -> tf.Tensor:
        if w.shape.rank != 4 or not w.shape.is_fully_defined() or w.shape[0] != w.shape[1]:
            raise ValueError(f"RadialConstraint needs a square kernel of rank 4, but its shape is {w.shape}")
        size = int(w.shape[0])
        outward = np.maximum(np.arange(size), np.arange(size)[::-1])
        ring = np.maximum.outer(outward, outward)
        ring -= 1 if size % 2 else ring == size // 2  # as TensorFlow 1.15 chooses them
        return tf.gather_nd(w, np.stack([ring, ring], -1))


_BY_NAME = {
    **dict.fromkeys(("MaxNorm", "max_norm", "maxnorm"), MaxNorm),
    **dict.fromkeys(("NonNeg", "non_neg", "nonneg"), NonNeg),
    **dict.fromkeys(("UnitNorm", "unit_norm", "unitnorm"), UnitNorm),
    **dict.fromkeys(("MinMaxNorm", "min_max_norm"), MinMaxNorm),
    **dict.fromkeys(("RadialConstraint", "radial_constraint"), RadialConstraint),
}


@export("keras.constraints.serialize")
def serialize(constraint: Any) -> Any:
    """A constraint's class name and configuration."""
    return serialize_keras_object(constraint)


@export("keras.constraints.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
    """Undoes `serialize`."""
    return deserialize_keras_object(config, _BY_NAME, custom_objects, "constraint")


@export("keras.constraints.get")
def get(identifier: Any) -> Any:
    """The constraint that a name or a configuration stands for."""
    return resolved(identifier, _BY_NAME, "constraint")
