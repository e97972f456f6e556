"""Activations that have settings or weights, Masking, and ActivityRegularization."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras import activations
from fuseflow.libraries.keras.backend.settings import cast_to_floatx
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.layers.core import ShapeKeeping
from fuseflow.libraries.keras.regularizers import L1L2


def _rounded(value: Any, name: str) -> float:
    """To the default float type, as a configuration has it."""
    if value is None:
        raise ValueError(f"`{name}` must be a number, not None")
    return float(cast_to_floatx(value))


@export("keras.layers.LeakyReLU")
class LeakyReLU(ShapeKeeping):
    """`x` where it is positive, and elsewhere `alpha * x`."""

    def __init__(self, alpha: float = 0.3, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.alpha = _rounded(alpha, "alpha")

    def call(self, inputs: Any) -> tf.Tensor:
        return activations.relu(inputs, self.alpha)


@export("keras.layers.ELU")
class ELU(ShapeKeeping):
    """`x` where it is positive, and elsewhere `alpha * (exp(x) - 1)`."""

    def __init__(self, alpha: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.alpha = _rounded(alpha, "alpha")

    def call(self, inputs: Any) -> tf.Tensor:
        return activations.elu(inputs, self.alpha)


@export("keras.layers.ThresholdedReLU")
class ThresholdedReLU(ShapeKeeping):
    """`x` where it is above `theta`, and elsewhere 0."""

    def __init__(self, theta: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.theta = _rounded(theta, "theta")

    def call(self, inputs: Any) -> tf.Tensor:
        return inputs * tf.cast(inputs > self.theta, inputs.dtype.base_dtype)


@export("keras.layers.ReLU")
class ReLU(ShapeKeeping):
    """`x` above `threshold`, up to `max_value`, and `negative_slope * (x - threshold)` below it."""

    supports_masking = False  # as in TensorFlow 1.15, where a mask ends here

    def __init__(self, max_value: Any = None, negative_slope: float = 0, threshold: float = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        for name, value in ("max_value", max_value), ("negative_slope", negative_slope):
            if value is not None and value < 0:
                raise ValueError(f"{name} of Relu layer cannot be negative value: {value}")
        self.max_value = None if max_value is None else _rounded(max_value, "max_value")
        self.negative_slope = _rounded(negative_slope, "negative_slope")
        self.threshold = _rounded(threshold, "threshold")

    def call(self, inputs: Any) -> tf.Tensor:
        return activations.relu(inputs, self.negative_slope, self.max_value, self.threshold)


@export("keras.layers.PReLU")
class PReLU(ShapeKeeping):
    """`LeakyReLU` that learns an `alpha` for each element of an example, or one along all of `shared_axes`."""

    def __init__(
        self,
        alpha_initializer: Any = "zeros",
        alpha_regularizer: Any = None,
        alpha_constraint: Any = None,
        shared_axes: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        self.shared_axes = None if shared_axes is None else tf.nest.flatten(shared_axes)

    def build(self, input_shape: Any) -> None:
        sizes = tf.TensorShape(input_shape).as_list()[1:]
        for axis in self.shared_axes or ():
            sizes[axis - 1] = 1
        self.alpha = self._add("alpha", sizes)
        self.input_spec = InputSpec(ndim=len(sizes) + 1)
        self.built = True

    def call(self, inputs: Any) -> tf.Tensor:
        return tf.nn.relu(inputs) - self.alpha * tf.nn.relu(-inputs)


@export("keras.layers.Softmax")
class Softmax(ShapeKeeping):
    """`exp(x)`, scaled to sum to 1 along an axis."""

    axis: int

    def __init__(self, axis: int = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def call(self, inputs: Any) -> tf.Tensor:
        return tf.nn.softmax(inputs, self.axis)


@export("keras.layers.Masking")
class Masking(ShapeKeeping):
    """Zeroes the steps in which every feature is `mask_value`, and has later layers skip them."""

    mask_value: Any

    def __init__(self, mask_value: Any = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def _counts(self, inputs: Any) -> tf.Tensor:
        value = tf.cast(self.mask_value, inputs.dtype) if inputs.dtype.is_integer else self.mask_value
        return tf.reduce_any(tf.not_equal(inputs, value), -1)

    def compute_mask(self, inputs: Any, mask: Any = None) -> tf.Tensor:
        return self._counts(inputs)

    def call(self, inputs: Any) -> tf.Tensor:
        return inputs * tf.cast(self._counts(inputs), inputs.dtype.base_dtype)[..., None]


@export("keras.layers.ActivityRegularization")
class ActivityRegularization(ShapeKeeping):
    """Gives its input, and adds a loss for the sizes of its elements."""

    def __init__(self, l1: float = 0.0, l2: float = 0.0, **kwargs: Any) -> None:
        super().__init__(activity_regularizer=L1L2(l1, l2), **kwargs)
        self._keep(locals())
