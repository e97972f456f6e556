"""Layers that disturb their inputs in training, and otherwise pass them on."""

from __future__ import annotations

import math
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.control import in_train_phase
from fuseflow.libraries.keras.backend.filling import random_normal, random_uniform
from fuseflow.libraries.keras.backend.settings import checked_format
from fuseflow.libraries.keras.backend.shaping import in_layout
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.layers.builtin import variant
from fuseflow.libraries.keras.layers.core import Dropout, ShapeKeeping

_SELU_FLOOR = -1.6732632423543772 * 1.0507009873554805  # what selu tends to for very negative inputs


class _SpatialDropout(Dropout):
    def __init__(self, rank: int, rate: Any, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(rate, **kwargs)
        self.data_format = checked_format(data_format)
        self.input_spec = InputSpec(ndim=rank + 2)

    def _get_noise_shape(self, inputs: Any) -> Any:
        sizes = tf.shape(inputs)
        channels = sizes[1 if self.data_format == "channels_first" else -1]
        return in_layout(self.data_format, sizes[0], [1] * (inputs.shape.rank - 2), channels)


@export("keras.layers.SpatialDropout1D")
class SpatialDropout1D(_SpatialDropout):
    """`Dropout` of whole channels of sequences."""

    __init__ = variant(_SpatialDropout.__init__, {"rank": 1, "data_format": "channels_last"})


@export("keras.layers.SpatialDropout2D")
class SpatialDropout2D(_SpatialDropout):
    """`Dropout` of whole channels of images."""

    __init__ = variant(_SpatialDropout.__init__, {"rank": 2})


@export("keras.layers.SpatialDropout3D")
class SpatialDropout3D(_SpatialDropout):
    """`Dropout` of whole channels of volumes."""

    __init__ = variant(_SpatialDropout.__init__, {"rank": 3})


@export("keras.layers.GaussianNoise")
class GaussianNoise(ShapeKeeping):
    """In training, adds normal noise."""

    stddev: Any

    def __init__(self, stddev: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def call(self, inputs: Any, training: Any = None) -> tf.Tensor:
        def noisy() -> tf.Tensor:
            return inputs + random_normal(tf.shape(inputs), 0.0, self.stddev, inputs.dtype)

        return in_train_phase(noisy, inputs, training)


@export("keras.layers.GaussianDropout")
class GaussianDropout(ShapeKeeping):
    """In training, multiplies by normal noise that has the mean and the variance of a dropout's."""

    rate: float

    def __init__(self, rate: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def call(self, inputs: Any, training: Any = None) -> tf.Tensor:
        def noisy() -> tf.Tensor:
            return inputs * random_normal(tf.shape(inputs), 1.0, math.sqrt(self.rate / (1 - self.rate)), inputs.dtype)

        return in_train_phase(noisy, inputs, training) if 0 < self.rate < 1 else inputs


@export("keras.layers.AlphaDropout")
class AlphaDropout(ShapeKeeping):
    """The dropout for `selu`: it sets elements to that function's floor, and keeps a mean of 0 and a variance of 1."""

    rate: float

    def __init__(self, rate: float, noise_shape: Any = None, seed: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep({"rate": rate})
        self.noise_shape, self.seed = noise_shape, seed

    def call(self, inputs: Any, training: Any = None) -> tf.Tensor:
        def dropped() -> tf.Tensor:
            is_kept = random_uniform(self.noise_shape or tf.shape(inputs), seed=self.seed) >= self.rate
            scale = ((1 - self.rate) * (1 + self.rate * _SELU_FLOOR**2)) ** -0.5
            return scale * (tf.where_v2(is_kept, inputs, tf.cast(_SELU_FLOOR, inputs.dtype)) - _SELU_FLOOR * self.rate)

        return in_train_phase(dropped, inputs, training) if 0 < self.rate < 1 else inputs
