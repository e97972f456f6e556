"""Layers and models as configurations, and their classes by name."""

from __future__ import annotations

import importlib
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.serialization import deserialize_keras_object

# The classes that a configuration may name, though `tf.keras.layers` does not offer them.
_ELSEWHERE = {
    "TensorFlowOpLayer": "engine.op_layers.TensorFlowOpLayer",
    "AddLoss": "engine.op_layers.AddLoss",
    "AddMetric": "engine.op_layers.AddMetric",
    "Network": "engine.network.Network",
    "Functional": "engine.model.Model",
    "BatchNormalizationV1": "layers.batch_norm.BatchNormalization",
}


class _Classes:
    """Whatever `tf.keras.layers` or `tf.keras.experimental` offers, if it is a class of layers."""

    def get(self, name: str) -> Any:
        if name in _ELSEWHERE:
            module, _, own = _ELSEWHERE[name].rpartition(".")
            return getattr(importlib.import_module(f"fuseflow.libraries.keras.{module}"), own)
        spaces = (tf.keras.layers, tf.keras, getattr(tf.keras, "experimental", None))
        found = (getattr(space, name, None) for space in spaces)
        return next((kind for kind in found if isinstance(kind, type) and issubclass(kind, Layer)), None)


@export("keras.layers.serialize")
def serialize(layer: Any) -> dict[str, Any]:
    """A layer's class name and configuration."""
    return {"class_name": type(layer).__name__, "config": layer.get_config()}


@export("keras.layers.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
    """Undoes `serialize`."""
    return deserialize_keras_object(config, _Classes(), custom_objects, "layer")
