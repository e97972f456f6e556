"""BatchNormalization, with its renormalized and ghost forms."""

from __future__ import annotations

import math
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.control.modes import smart_cond, smart_constant_value
from fuseflow.frontend.train.moving_averages import assign_moving_average
from fuseflow.libraries.keras.backend.graph_state import learning_phase
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.layers.core import ShapeKeeping

Normalised = tuple[Any, Any, Any]  # the outputs, with the mean and variance for the moving averages

_RENORM_OPTIONS = ("renorm", "renorm_clipping", "renorm_momentum")


def normalise_fused(
    x: Any, gamma: Any, beta: Any, moving: tuple[Any, Any], epsilon: float, data_format: str, training: Any
) -> Normalised:
    """`fused_batch_norm` in either mode, where `gamma` and `beta` may be None."""
    gamma = tf.ones(moving[0].shape) if gamma is None else gamma
    beta = tf.zeros(moving[0].shape) if beta is None else beta
    return smart_cond(
        training,
        lambda: tf.nn.fused_batch_norm(x, gamma, beta, None, None, epsilon, data_format),
        lambda: tf.nn.fused_batch_norm(x, gamma, beta, *moving, epsilon, data_format, is_training=False),
    )


def moved_in_training(average: Any, value: Any, decay: Any, training: Any, zero_debias: bool = False) -> tf.Tensor:
    """An update of a moving average that does nothing outside training."""
    return smart_cond(
        training,
        lambda: tf.convert_to_tensor(assign_moving_average(average, value, decay, zero_debias)),
        lambda: tf.convert_to_tensor(average),
    )


def _after(given: Any, scale: Any, offset: Any, training: Any) -> tuple[Any, Any]:
    """One scale and offset for `(x * given[0] + given[1]) * scale + offset`. `given` is for training only."""
    first = smart_cond(training, lambda: tuple(given), lambda: (tf.ones_like(given[0]), tf.zeros_like(given[1])))
    both = first if scale is None else [x * scale for x in first]
    return both[0], both[1] if offset is None else both[1] + offset


@export("keras.layers.BatchNormalization")
class BatchNormalization(ShapeKeeping):
    """Normalises over all axes but `axis`: in training by the batch's statistics, otherwise by their moving averages.

    The layer's `updates` move the averages, and must be run with each training step. For images, unless `fused` is
    False, the average is that of the unbiased variance. A frozen layer still trains with the batch's statistics.
    """

    axis: Any
    momentum: Any
    epsilon: float
    center: bool
    scale: bool
    renorm: bool
    renorm_momentum: float
    virtual_batch_size: int | None
    adjustment: Any
    moving_mean_initializer: Any
    moving_variance_initializer: Any

    def __init__(
        self,
        axis: Any = -1,
        momentum: Any = 0.99,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        moving_mean_initializer: Any = "zeros",
        moving_variance_initializer: Any = "ones",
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
        super().__init__(trainable=trainable, name=name, **kwargs)
        self._keep(locals())
        if not isinstance(axis, int | list | tuple):
            raise TypeError(f"The axis of batch normalization must be an int or a list, not {axis!r}")
        self.fused = fused is None or fused
        self.renorm_clipping: Any = (renorm_clipping or {}) if renorm else None
        if renorm and set(self.renorm_clipping or ()) - {"rmax", "rmin", "dmax"}:
            raise ValueError(f"renorm_clipping may have only the keys rmax, rmin and dmax, not {renorm_clipping}")

    def get_config(self) -> dict[str, Any]:
        """It leaves out the options that other versions of Keras lack, unless they are used."""
        unused = ["fused", "adjustment", *(() if self.renorm else _RENORM_OPTIONS)]
        unused += ["virtual_batch_size"] if self.virtual_batch_size is None else []
        return {key: value for key, value in super().get_config().items() if key not in unused}

    def _checked_sizes(self, shape: tf.TensorShape) -> dict[int, Any]:
        if not (rank := shape.rank):
            raise ValueError(f"The input of {self.name} must have a known rank of 1 or more, but its shape is {shape}")
        given = [self.axis] if isinstance(self.axis, int) else list(self.axis)
        axes = [axis + rank if axis < 0 else axis for axis in given]
        if len(set(axes) & set(range(rank))) != len(axes):
            raise ValueError(f"Invalid axis {self.axis} of {self.name}, for an input of shape {shape}")
        sizes = {axis: shape[axis].value for axis in axes}
        if None in sizes.values():
            raise ValueError(f"The input of {self.name} has an undefined `axis` dimension: its shape is {shape}")
        if self.virtual_batch_size is not None and (self.virtual_batch_size <= 0 or 0 in axes or self.adjustment):
            raise ValueError(
                f"The virtual_batch_size of {self.name} must be positive, and goes with neither axis 0 nor `adjustment`"
            )
        return sizes

    def build(self, input_shape: Any) -> None:
        shape = tf.TensorShape(input_shape)
        sizes, rank = self._checked_sizes(shape), len(shape)
        self.axis, self.input_spec = list(sizes), InputSpec(ndim=rank, axes=sizes)
        dtype = tf.float32 if self.dtype == "float16" else tf.as_dtype(self.dtype or floatx())
        is_plain = not (self.renorm or self.virtual_batch_size or self.adjustment)
        self.fused = self.fused and is_plain and rank == 4 and self.axis in ([1], [3]) and dtype is tf.float32
        # Virtual batches lie along a new second axis.
        spread = tuple(sizes.get(axis, 1) for axis in range(rank))
        self._spread_shape = (1, *spread) if self.virtual_batch_size else spread
        own = [*sizes.values()] if len(sizes) == 1 and not self.virtual_batch_size else self._spread_shape
        self.gamma = self._add("gamma", own, dtype=dtype) if self.scale else None
        self.beta = self._add("beta", own, dtype=dtype) if self.center else None

        def statistic(name: str, initializer: Any) -> Any:
            return self._add_statistic(name, own, dtype, initializer)

        def initial_stddev(shape: Any, dtype: Any) -> tf.Tensor:
            return tf.sqrt(self.moving_variance_initializer(shape, dtype=dtype))

        self.moving_mean = statistic("moving_mean", self.moving_mean_initializer)
        self.moving_variance = statistic("moving_variance", self.moving_variance_initializer)
        if self.renorm:
            self.moving_stddev = statistic("moving_stddev", initial_stddev)
            self.renorm_mean = statistic("renorm_mean", self.moving_mean_initializer)
            self.renorm_stddev = statistic("renorm_stddev", initial_stddev)
        self.built = True

    def _add_statistic(self, name: str, shape: Any, dtype: Any, initializer: Any) -> Any:
        return self.add_weight(name, shape, dtype, initializer, trainable=False)

    def call(self, inputs: Any, training: Any = None) -> tf.Tensor:
        training = learning_phase() if training is None else training
        if self.fused:
            moving, layout = (self.moving_mean, self.moving_variance), "NCHW" if self.axis == [1] else "NHWC"
            outputs, *batch = normalise_fused(inputs, self.gamma, self.beta, moving, self.epsilon, layout, training)
        elif self.virtual_batch_size:
            sizes = tf.shape(inputs)
            split = tf.reshape(inputs, tf.concat([[self.virtual_batch_size, -1], sizes[1:]], 0))
            split.set_shape([self.virtual_batch_size, None, *inputs.shape[1:]])
            outputs, *batch = self._normalise(split, training)
            outputs = tf.reshape(outputs, sizes)
        else:
            outputs, *batch = self._normalise(inputs, training)
        outputs.set_shape(inputs.shape)
        if smart_constant_value(training) is not False:
            self._move_averages(training, *batch)
        return outputs

    def _spread(self, x: Any) -> Any:
        rank = len(self._spread_shape)
        return x if x is None or x.shape.rank == rank or self.axis == [rank - 1] else tf.reshape(x, self._spread_shape)

    def _normalise(self, inputs: Any, training: Any) -> Normalised:
        scale, offset = self._spread(self.gamma), self._spread(self.beta)
        mean, variance = moving = tf.convert_to_tensor(self.moving_mean), tf.convert_to_tensor(self.moving_variance)
        summary = moving
        if smart_constant_value(training) is not False:
            if self.adjustment:
                scale, offset = _after(self.adjustment(tf.shape(inputs)), scale, offset, training)
            kept = [1, *(axis + 1 for axis in self.axis)] if self.virtual_batch_size else self.axis
            others = [axis for axis in range(len(self._spread_shape)) if axis not in kept]
            batch = tf.nn.moments(tf.cast(inputs, mean.dtype.base_dtype), others, keep_dims=len(kept) > 1)
            mean, variance = summary = smart_cond(training, lambda: batch, lambda: moving)
            if self.virtual_batch_size:
                summary = tf.reduce_mean(mean, 1, keepdims=True), tf.reduce_mean(variance, 1, keepdims=True)
            if self.renorm:
                scale, offset = _after(self._corrections(*summary), scale, offset, training)
        parts = (self._spread(mean), self._spread(variance), offset, scale)
        cast = [x if x is None else tf.cast(x, inputs.dtype.base_dtype) for x in parts]
        return tf.nn.batch_normalization(inputs, cast[0], cast[1], cast[2], cast[3], self.epsilon), *summary

    def _corrections(self, mean: Any, variance: Any) -> tuple[Any, Any]:
        """The `r` and `d` of Ioffe (2017), which bring the batch's statistics to their averages."""
        limits, average = self.renorm_clipping, tf.maximum(self.renorm_stddev, math.sqrt(self.epsilon))
        r, d = tf.sqrt(variance + self.epsilon) / average, (mean - self.renorm_mean) / average
        if limits.get("rmin") is not None:
            r = tf.maximum(r, limits["rmin"])
        if limits.get("rmax") is not None:
            r = tf.minimum(r, limits["rmax"])
        if limits.get("dmax") is not None:
            d = tf.minimum(tf.maximum(d, -limits["dmax"]), limits["dmax"])
        vars(self)["_correction"] = r, d
        return self._spread(tf.stop_gradient(r)), self._spread(tf.stop_gradient(d))

    def _move_averages(self, training: Any, mean: Any, variance: Any) -> None:
        # TensorFlow rounds the momentum before it takes it from 1 in one case, and afterwards in the other.
        momentum = tf.convert_to_tensor(self.momentum) if self.fused else self.momentum
        if not self.renorm:
            for average, value in (self.moving_mean, mean), (self.moving_variance, variance):
                self.add_update(moved_in_training(average, value, momentum, training))
            return
        stddev = tf.sqrt(variance + self.epsilon)
        with tf.control_dependencies(vars(self).pop("_correction")):
            pairs = (self.renorm_mean, mean), (self.renorm_stddev, stddev)
            renormed = [moved_in_training(average, value, self.renorm_momentum, training) for average, value in pairs]

        def move_variance() -> tf.Tensor:
            moved = assign_moving_average(self.moving_stddev, stddev, momentum, False)
            return tf.convert_to_tensor(self.moving_variance.assign(tf.nn.relu(tf.square(moved) - self.epsilon)))

        with tf.control_dependencies(renormed):
            self.add_update(moved_in_training(self.moving_mean, mean, momentum, training))
            self.add_update(smart_cond(training, move_variance, lambda: tf.convert_to_tensor(self.moving_variance)))
