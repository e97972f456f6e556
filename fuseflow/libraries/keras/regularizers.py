"""`tf.keras.regularizers`."""

from __future__ import annotations

from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import cast_to_floatx, floatx
from fuseflow.libraries.keras.serialization import deserialize_keras_object, resolved, serialize_keras_object


@export("keras.regularizers.Regularizer")
class Regularizer:
    """Gives the penalty for a weight or an output."""

    def __call__(self, x: Any) -> Any:
        return 0.0

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


@export("keras.regularizers.L1L2")
class L1L2(Regularizer):
    """`l1 * sum(abs(x)) + l2 * sum(square(x))`."""

    def __init__(self, l1: Any = 0.0, l2: Any = 0.0) -> None:
        self.l1, self.l2 = cast_to_floatx(l1), cast_to_floatx(l2)

    def __call__(self, x: Any) -> tf.Tensor:
        parts = [(self.l1, tf.abs), (self.l2, tf.square)]
        terms = [tf.reduce_sum(measure(x)) * float(strength) for strength, measure in parts if strength]
        return sum(terms[1:], terms[0]) if terms else tf.constant(0.0, floatx())

    def get_config(self) -> dict[str, Any]:
        return {"l1": float(self.l1), "l2": float(self.l2)}


@export("keras.regularizers.l1")
def l1(l: float = 0.01) -> L1L2:  # noqa: E741
    """Penalises the sum of absolute values."""
    return L1L2(l1=l)


@export("keras.regularizers.l2")
def l2(l: float = 0.01) -> L1L2:  # noqa: E741
    """Penalises the sum of squares."""
    return L1L2(l2=l)


@export("keras.regularizers.l1_l2")
def l1_l2(l1: float = 0.01, l2: float = 0.01) -> L1L2:
    """Penalises both the sum of absolute values and that of squares."""
    return L1L2(l1, l2)


_BY_NAME = {"L1L2": L1L2, "Regularizer": Regularizer, "l1": l1, "l2": l2, "l1_l2": l1_l2}


@export("keras.regularizers.serialize")
def serialize(regularizer: Any) -> Any:
    """A regularizer's class name and configuration."""
    return serialize_keras_object(regularizer)


@export("keras.regularizers.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
    """Undoes `serialize`."""
    return deserialize_keras_object(config, _BY_NAME, custom_objects, "regularizer")


@export("keras.regularizers.get")
def get(identifier: Any) -> Any:
    """The regularizer that a name or a configuration stands for."""
    is_maker = isinstance(identifier, str) and identifier in _BY_NAME
    return resolved({"class_name": identifier, "config": {}} if is_maker else identifier, _BY_NAME, "regularizer")
