"""`tf.keras.metrics`."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export
from fuseflow.libraries.keras.losses import functions
from fuseflow.libraries.keras.metrics import accuracies, confusion, means
from fuseflow.libraries.keras.metrics.base import Metric
from fuseflow.libraries.keras.serialization import deserialize_keras_object, resolved, serialize_keras_object

_CLASSES = [x for module in (confusion, means) for x in vars(module).values() if isinstance(x, type)]
_BY_NAME = functions.BY_NAME | accuracies.BY_NAME | {x.__name__: x for x in _CLASSES if issubclass(x, Metric)}


@export("keras.metrics.serialize")
def serialize(metric: Any) -> Any:
    """A function's name, or an object's class name and configuration."""
    return serialize_keras_object(metric)


@export("keras.metrics.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
    """Undoes `serialize`."""
    return deserialize_keras_object(config, _BY_NAME, custom_objects, "metric function")


@export("keras.metrics.get")
def get(identifier: Any) -> Any:
    """The metric that a name or a configuration stands for."""
    if identifier is None:
        raise ValueError("Could not interpret metric function identifier: None")
    return resolved(identifier, _BY_NAME, "metric function")
