"""`tf.keras.initializers`: those of `tf.initializers`, three of them with narrower defaults."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.frontend.variables import initializers as plain
from fuseflow.libraries.keras.serialization import deserialize_keras_object, resolved, serialize_keras_object


@export("keras.initializers.RandomNormal", "keras.initializers.normal", "keras.initializers.random_normal")
class RandomNormal(plain.RandomNormal):
    """Normally distributed numbers."""

    def __init__(self, mean: Any = 0.0, stddev: Any = 0.05, seed: Any = None, dtype: Any = dtypes.float32) -> None:
        super().__init__(mean, stddev, seed, dtype)


@export("keras.initializers.TruncatedNormal", "keras.initializers.truncated_normal")
class TruncatedNormal(plain.TruncatedNormal):
    """Normally distributed numbers within two standard deviations of the mean."""

    def __init__(self, mean: Any = 0.0, stddev: Any = 0.05, seed: Any = None, dtype: Any = dtypes.float32) -> None:
        super().__init__(mean, stddev, seed, dtype)


@export("keras.initializers.RandomUniform", "keras.initializers.uniform", "keras.initializers.random_uniform")
class RandomUniform(plain.RandomUniform):
    """Numbers spread evenly over [minval, maxval)."""

    def __init__(self, minval: Any = -0.05, maxval: Any = 0.05, seed: Any = None, dtype: Any = dtypes.float32) -> None:
        super().__init__(minval, maxval, seed, dtype)


_SHARED = "Constant Identity Initializer Ones Orthogonal VarianceScaling Zeros"
_SHARED += " he_normal he_uniform lecun_normal lecun_uniform"
_OTHER_NAMES = (
    "constant=Constant identity=Identity ones=Ones orthogonal=Orthogonal zeros=Zeros glorot_normal=GlorotNormal"
    " glorot_uniform=GlorotUniform"
)
export_names(plain.__name__, f"{_SHARED} {_OTHER_NAMES}", "keras.initializers")

_BY_NAME: dict[str, Any] = {
    **{name: getattr(plain, name) for name in [*_SHARED.split(), "GlorotNormal", "GlorotUniform"]},
    **{name: getattr(plain, own) for name, own in (pair.split("=") for pair in _OTHER_NAMES.split())},
    **dict.fromkeys(("RandomNormal", "random_normal", "normal"), RandomNormal),
    **dict.fromkeys(("RandomUniform", "random_uniform", "uniform"), RandomUniform),
    **dict.fromkeys(("TruncatedNormal", "truncated_normal"), TruncatedNormal),
    "one": plain.Ones,
    "zero": plain.Zeros,
}


@export("keras.initializers.serialize")
def serialize(initializer: Any) -> Any:
    """An initializer's class name and configuration."""
    return serialize_keras_object(initializer)


@export("keras.initializers.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
    """Undoes `serialize`."""
    return deserialize_keras_object(config, _BY_NAME, custom_objects, "initializer")


@export("keras.initializers.get")
def get(identifier: Any) -> Any:
    """The initializer that a name or a configuration stands for."""
    config = {"class_name": identifier, "config": {}} if isinstance(identifier, str) else identifier
    return resolved(config, _BY_NAME, "initializer")
