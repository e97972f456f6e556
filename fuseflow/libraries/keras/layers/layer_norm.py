"""LayerNormalization."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.layers.core import ShapeKeeping


@export("keras.layers.LayerNormalization")
class LayerNormalization(ShapeKeeping):
    """Gives each example a mean of 0 and a variance of 1 along `axis`, then scales by `gamma` and adds `beta`."""

    axis: Any
    epsilon: float
    center: bool
    scale: bool

    def __init__(
        self,
        axis: Any = -1,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        trainable: bool = True,
        name: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(trainable, name, **kwargs)
        self._keep(locals())
        if not isinstance(axis, int | list | tuple):
            raise ValueError(f"Expected an int or a list/tuple of ints for `axis`, not {axis!r}")

    def build(self, input_shape: Any) -> None:
        sizes = tf.TensorShape(input_shape).as_list()
        axes = [axis + len(sizes) if axis < 0 else axis for axis in tf.nest.flatten(self.axis)]
        if not set(axes) <= set(range(len(sizes))):
            raise ValueError(f"Invalid axis: {self.axis}, for an input of shape {input_shape}")
        if len(set(axes)) < len(axes):
            raise ValueError(f"Duplicate axis: {self.axis}")
        self.axis, shape = axes, [sizes[axis] for axis in axes]
        self.gamma = self._add("gamma", shape) if self.scale else None
        self.beta = self._add("beta", shape) if self.center else None
        self.built = True

    def call(self, inputs: Any) -> tf.Tensor:
        mean, variance = tf.nn.moments(inputs, self.axis, keep_dims=True)
        shape = [size if axis in self.axis else 1 for axis, size in enumerate(inputs.shape.as_list())]
        beta, gamma = (x if x is None else tf.reshape(x, shape) for x in (self.beta, self.gamma))
        return tf.nn.batch_normalization(inputs, mean, variance, beta, gamma, self.epsilon)
