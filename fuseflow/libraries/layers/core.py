"""Dense, Dropout and Flatten."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.layers import core as keras
from fuseflow.libraries.keras.layers.builtin import variant
from fuseflow.libraries.layers.base import Layer

ZEROS = tf.zeros_initializer()


def weighted(init: Any, fixed: Any = None, **defaults: Any) -> Any:
    """The constructor of a Keras layer as `tf.layers` has it. A kernel's initializer is by default the scope's."""
    parameters = vars(init)["__signature__"].parameters if "__signature__" in vars(init) else ["kernel_initializer"]
    defaults |= {name: None for name in parameters if name.endswith("_initializer")} | {"bias_initializer": ZEROS}
    return variant(init, fixed, ["trainable", "name"], **defaults, trainable=True, name=None)


@export("layers.Dense")
class Dense(keras.Dense, Layer):
    """`activation(inputs @ kernel + bias)`, along the last axis."""

    __init__ = weighted(keras.Dense.__init__)


@export("layers.Dropout")
class Dropout(keras.Dropout, Layer):
    """In training, zeroes each element with probability `rate` and scales the rest."""

    __init__ = variant(keras.Dropout.__init__, None, ["name"], rate=0.5, name=None)

    def call(self, inputs: Any, training: Any = False) -> tf.Tensor:
        return super().call(inputs, training)


@export("layers.Flatten")
class Flatten(keras.Flatten, Layer):
    """Joins all axes but the first. With "channels_first", the channels move to the end beforehand."""
