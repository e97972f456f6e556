"""`tf.keras.optimizers`. `older.py` has those of Keras 2.2, which programs import from `tensorflow.python.keras`."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.optimizers import rules
from fuseflow.libraries.keras.optimizers.wrapper import TFOptimizer
from fuseflow.libraries.keras.serialization import deserialize_keras_object, serialize_keras_object

_ALL = rules.SGD, rules.Adadelta, rules.Adagrad, rules.Adam, rules.Adamax, rules.Ftrl, rules.Nadam, rules.RMSprop
_BY_NAME = {kind.__name__.lower(): kind for kind in _ALL}


@export("keras.optimizers.serialize")
def serialize(optimizer: Any) -> Any:
    """An optimizer's class name and configuration."""
    return serialize_keras_object(optimizer)


@export("keras.optimizers.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
    """Undoes `serialize`. The built-in names are found in any case."""
    name = config["class_name"]
    return deserialize_keras_object(config, {name: _BY_NAME.get(name.lower())}, custom_objects, "optimizer")


@export("keras.optimizers.get")
def get(identifier: Any) -> Any:
    """The optimizer that a name or a configuration stands for. One of `tf.train` is wrapped."""
    if isinstance(identifier, str | dict):
        return deserialize({"class_name": identifier, "config": {}} if isinstance(identifier, str) else identifier)
    if isinstance(identifier, tf.train.Optimizer):
        return TFOptimizer(identifier)
    if not hasattr(identifier, "get_updates") or isinstance(identifier, type):
        raise ValueError(f"Could not interpret optimizer identifier: {identifier!r}")
    return identifier
