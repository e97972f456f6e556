"""`tf.keras.losses`."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export
from fuseflow.libraries.keras.losses import classes, functions
from fuseflow.libraries.keras.losses.classes import Loss, LossFunctionWrapper
from fuseflow.libraries.keras.serialization import deserialize_keras_object, resolved, serialize_keras_object

__all__ = ["Loss", "LossFunctionWrapper", "deserialize", "get", "serialize"]

_BY_NAME = functions.BY_NAME | classes.BY_NAME


@export("keras.losses.serialize")
def serialize(loss: Any) -> Any:
    """A function's name, or an object's class name and configuration."""
    return serialize_keras_object(loss)


@export("keras.losses.deserialize")
def deserialize(name: Any, custom_objects: Any = None) -> Any:
    """Undoes `serialize`."""
    return deserialize_keras_object(name, _BY_NAME, custom_objects, "loss function")


@export("keras.losses.get")
def get(identifier: Any) -> Any:
    """The loss that a name or a configuration stands for."""
    return resolved(identifier, _BY_NAME, "loss function")
