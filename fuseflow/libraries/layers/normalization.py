"""BatchNormalization."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control.modes import smart_cond, smart_constant_value
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.normalization import batch_normalization, fused_batch_norm
from fuseflow.frontend.ops.nn.statistics import moments
from fuseflow.frontend.train.moving_averages import assign_moving_average
from fuseflow.frontend.variables.initializers import Ones
from fuseflow.libraries.layers.base import InputSpec, Layer
from fuseflow.libraries.layers.core import ZEROS

ONES = Ones()

Normalised = tuple[Tensor, Tensor, Tensor]  # the outputs, with the mean and variance for the moving averages


def normalise_fused(
    x: Any, gamma: Any, beta: Any, moving: tuple[Any, Any], epsilon: float, data_format: str, training: Any
) -> Normalised:
    """`fused_batch_norm` in either mode, where `gamma` and `beta` may be None."""
    gamma = arrays.ones(moving[0].shape) if gamma is None else gamma
    beta = arrays.zeros(moving[0].shape) if beta is None else beta
    return smart_cond(
        training,
        lambda: fused_batch_norm(x, gamma, beta, None, None, epsilon, data_format),
        lambda: fused_batch_norm(x, gamma, beta, *moving, epsilon, data_format, is_training=False),
    )


@export("layers.BatchNormalization")
class BatchNormalization(Layer):
    """Normalises over all axes but `axis`: in training by the batch's statistics, otherwise by their moving averages.

    The ops that move the averages go in the UPDATE_OPS collection, and must be run with each training step. For
    images, unless `fused` is False, the average is that of the unbiased variance, as in TensorFlow.
    """

    def __init__(
        self,
        axis: Any = -1,
        momentum: Any = 0.99,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = ZEROS,
        gamma_initializer: Any = ONES,
        moving_mean_initializer: Any = ZEROS,
        moving_variance_initializer: Any = ONES,
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        renorm: bool = False,
        renorm_clipping: Any = None,
        renorm_momentum: float = 0.99,
        fused: bool | None = None,
        trainable: bool = True,
        virtual_batch_size: int | None = None,
        adjustment: Any = None,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(trainable, name, **kwargs)
        for option, value in {
            "renorm": renorm,
            "virtual_batch_size": virtual_batch_size,
            "adjustment": adjustment,
        }.items():
            if value:
                raise NotImplementedError(f"Batch normalization with `{option}` is not supported")
        if not isinstance(axis, int | list | tuple):
            raise TypeError(f"The axis of batch normalization must be an int or a list, not {axis!r}")
        self.axis: Any = axis
        self.momentum, self.epsilon, self.center, self.scale = momentum, epsilon, center, scale
        self.beta_initializer, self.gamma_initializer = beta_initializer, gamma_initializer
        self.beta_regularizer, self.gamma_regularizer = beta_regularizer, gamma_regularizer
        self.beta_constraint, self.gamma_constraint = beta_constraint, gamma_constraint
        self.moving_mean_initializer = moving_mean_initializer
        self.moving_variance_initializer = moving_variance_initializer
        self.fused = fused is None or fused

    def build(self, input_shape: Any) -> None:
        shape = TensorShape(input_shape)
        if not (rank := shape.rank):
            raise ValueError(f"The input of {self.name} must have a known rank of 1 or more, but its shape is {shape}")
        given = [self.axis] if isinstance(self.axis, int) else list(self.axis)
        axes = [axis + rank * (axis < 0) for axis in given]
        if len(set(axes) & set(range(rank))) != len(axes):
            raise ValueError(f"Invalid axis {self.axis} of {self.name}, for an input of shape {shape}")
        sizes = {axis: shape[axis].value for axis in axes}
        if None in sizes.values():
            raise ValueError(f"The input of {self.name} has an undefined `axis` dimension: its shape is {shape}")
        self.axis, self.input_spec = axes, InputSpec(ndim=rank, axes=sizes)
        dtype = dtypes.float32 if self.dtype in (None, "float16") else dtypes.as_dtype(self.dtype)
        self.fused = self.fused and rank == 4 and axes in ([1], [3]) and dtype is dtypes.float32
        self._spread_shape = [sizes.get(axis, 1) for axis in range(rank)]
        own = [*sizes.values()] if len(axes) == 1 else self._spread_shape

        def learned(name: str) -> Any:
            settings = {key: getattr(self, f"{name}_{key}") for key in ("initializer", "regularizer", "constraint")}
            return self.add_weight(name, own, dtype, **settings)

        self.gamma = learned("gamma") if self.scale else None
        self.beta = learned("beta") if self.center else None
        self.moving_mean = self.add_weight("moving_mean", own, dtype, self.moving_mean_initializer, trainable=False)
        self.moving_variance = self.add_weight(
            "moving_variance", own, dtype, self.moving_variance_initializer, trainable=False
        )
        self.built = True

    def call(self, inputs: Any, training: Any = False) -> Tensor:
        training = False if training is None else training
        moving = self.moving_mean, self.moving_variance
        if self.fused:
            data_format = "NCHW" if self.axis == [1] else "NHWC"
            outputs, *batch = normalise_fused(
                inputs, self.gamma, self.beta, moving, self.epsilon, data_format, training
            )
        else:
            outputs, *batch = self._normalise(inputs, training)
        if smart_constant_value(training) is not False:
            # TensorFlow rounds the momentum before it takes it from 1 in one case, and afterwards in the other.
            momentum = convert_to_tensor(self.momentum) if self.fused else self.momentum
            for average, value in zip(moving, batch):
                self.add_update(moved_in_training(average, value, momentum, training))
        return outputs

    def _normalise(self, inputs: Any, training: Any) -> Normalised:
        rank = len(self._spread_shape)
        mean, variance = convert_to_tensor(self.moving_mean), convert_to_tensor(self.moving_variance)
        if smart_constant_value(training) is not False:
            others = [axis for axis in range(rank) if axis not in self.axis]
            batch = moments(maths.cast(inputs, mean.dtype.base_dtype), others, keep_dims=len(self.axis) > 1)
            moving = mean, variance
            mean, variance = smart_cond(training, lambda: batch, lambda: moving)

        def spread(x: Any) -> Any:
            return x if x is None or self.axis == [rank - 1] else arrays.reshape(x, self._spread_shape)

        outputs = batch_normalization(
            inputs, spread(mean), spread(variance), spread(self.beta), spread(self.gamma), self.epsilon
        )
        outputs.set_shape(inputs.shape)
        return outputs, mean, variance


def moved_in_training(average: Any, value: Tensor, decay: Any, training: Any, zero_debias: bool = False) -> Tensor:
    """An update of a moving average that does nothing outside training."""
    return smart_cond(
        training, lambda: assign_moving_average(average, value, decay, zero_debias), lambda: convert_to_tensor(average)
    )
