"""Normalising by the statistics of a batch, a layer, an instance or a group of channels."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.control.modes import smart_cond, smart_constant_value
from fuseflow.libraries.contrib.framework.arg_scopes import add_arg_scope
from fuseflow.libraries.contrib.framework.variables import model_variable
from fuseflow.libraries.contrib.layers.scoping import channels_first, collect_variables, finish, layer_scope
from fuseflow.libraries.contrib.layers.utils import get_variable_collections
from fuseflow.libraries.keras.layers.batch_norm import moved_in_training, normalise_fused
from fuseflow.libraries.layers.core import ZEROS
from fuseflow.libraries.layers.normalization import ONES, BatchNormalization

Arguments = dict[str, Any]  # the `locals()` of a function below

_STARTS = {"beta": ZEROS, "gamma": ONES, "moving_mean": ZEROS, "moving_variance": ONES}


def _parameter(name: str, shape: Any, dtype: Any, given: Arguments) -> Any:
    return model_variable(
        name,
        shape,
        dtype.base_dtype,
        initializer=(given.get("param_initializers") or {}).get(name, _STARTS[name]),
        regularizer=(given.get("param_regularizers") or {}).get(name),
        trainable=given["trainable"] and not name.startswith("moving"),
        collections=get_variable_collections(given["variables_collections"], name),
    )


def _beta_and_gamma(shape: Any, dtype: Any, given: Arguments) -> list[Any]:
    wanted = {"beta": given["center"], "gamma": given["scale"]}
    return [_parameter(name, shape, dtype, given) if is_wanted else None for name, is_wanted in wanted.items()]


def _ranked(inputs: Any) -> tuple[tf.Tensor, int]:
    inputs = tf.convert_to_tensor(inputs)
    if inputs.shape.rank is None:
        raise ValueError(f"Inputs {inputs.name} has undefined rank.")
    return inputs, inputs.shape.rank


def _channels(inputs: tf.Tensor, axis: int) -> int:
    if (size := inputs.shape[axis].value) is None:
        raise ValueError(f"Inputs {inputs.name} has an undefined channel dimension: its shape is {inputs.shape}")
    return size


def _spread(vector: Any, axis: int, rank: int) -> Any:
    """A vector, shaped so that it broadcasts along `axis`."""
    return vector if vector is None or axis == rank - 1 else tf.reshape(vector, [-1, *[1] * (rank - axis - 1)])


@export("contrib.layers.batch_norm")
@add_arg_scope
def batch_norm(
    inputs: Any,
    decay: Any = 0.999,
    center: bool = True,
    scale: bool = False,
    epsilon: float = 0.001,
    activation_fn: Any = None,
    param_initializers: Any = None,
    param_regularizers: Any = None,
    updates_collections: Any = tf.GraphKeys.UPDATE_OPS,
    is_training: Any = True,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    batch_weights: Any = None,
    fused: bool | None = None,
    data_format: str = "NHWC",
    zero_debias_moving_mean: bool = False,
    scope: Any = None,
    renorm: bool = False,
    renorm_clipping: Any = None,
    renorm_decay: float = 0.99,
    adjustment: Any = None,
) -> tf.Tensor:
    """Batch normalization. With `updates_collections=None`, computing the outputs also moves the averages."""
    given = locals()
    inputs, rank = _ranked(inputs)
    axis = 1 if channels_first(data_format) else rank - 1
    # TensorFlow has three implementations. They differ in the order of their variables and in the variance they keep.
    can_fuse = fused is not False and batch_weights is None and rank in (2, 4) and inputs.dtype.base_dtype != tf.float64
    is_plain = batch_weights is None and updates_collections == tf.GraphKeys.UPDATE_OPS and not zero_debias_moving_mean
    if (renorm or adjustment) and not is_plain:
        raise ValueError(
            "renorm and adjustment go with no batch_weights, updates_collections or zero_debias_moving_mean"
        )
    uses_layer = is_plain and (rank != 2 or fused is False or bool(renorm or adjustment))
    plain_scope = tf.variable_scope(scope, "BatchNorm", [inputs], reuse=reuse)
    with plain_scope if can_fuse and not uses_layer else layer_scope(scope, "BatchNorm", inputs, reuse) as own:
        if uses_layer:
            outputs = _with_layer(inputs, axis, own, given)
        else:
            outputs = _with_own_updates(inputs, axis, can_fuse, given)
        return finish(outputs, own.name, outputs_collections, activation_fn)


def _with_layer(inputs: tf.Tensor, axis: int, scope: tf.VariableScope, given: Arguments) -> tf.Tensor:
    options = {key: given[key] for key in ("epsilon", "center", "scale", "trainable", "fused")}
    if given["renorm"] or given["adjustment"]:
        options |= {key: given[key] for key in ("renorm", "renorm_clipping", "adjustment")}
        options |= {"renorm_momentum": given["renorm_decay"], "fused": False}
    for kind in ("initializer", "regularizer"):
        options |= {f"{name}_{kind}": x for name, x in (given[f"param_{kind}s"] or {}).items() if name in _STARTS}
    layer = BatchNormalization(axis, given["decay"], name=scope.name, _scope=scope, _reuse=given["reuse"], **options)
    outputs = layer(inputs, training=given["is_training"])
    for name in ("moving_mean", "moving_variance", "beta", "gamma"):
        collect_variables(given["variables_collections"], name, getattr(layer, name))
    return outputs


def _with_own_updates(inputs: tf.Tensor, axis: int, fused: bool, given: Arguments) -> tf.Tensor:
    rank, size, training = len(inputs.shape), _channels(inputs, axis), given["is_training"]
    dtype = tf.float32 if inputs.dtype.base_dtype == tf.float16 else inputs.dtype.base_dtype
    beta, gamma = _beta_and_gamma([size], dtype, given)
    moving = _parameter("moving_mean", [size], dtype, given), _parameter("moving_variance", [size], dtype, given)
    if fused:
        images = tf.reshape(inputs, [-1, 1, 1, size]) if rank == 2 else inputs
        data_format = "NHWC" if axis == rank - 1 else "NCHW"
        outputs, *batch = normalise_fused(images, gamma, beta, moving, given["epsilon"], data_format, training)
        outputs = tf.reshape(outputs, [-1, size]) if rank == 2 else outputs
    else:
        batch = smart_cond(
            training,
            lambda: _batch_moments(tf.cast(inputs, dtype), axis, given["batch_weights"]),
            lambda: [tf.convert_to_tensor(average) for average in moving],
        )
        mean, variance, offset, factor = (_spread(vector, axis, rank) for vector in (*batch, beta, gamma))
        outputs = tf.nn.batch_normalization(inputs, mean, variance, offset, factor, given["epsilon"])
    outputs.set_shape(inputs.shape)
    if smart_constant_value(training) is False:
        return outputs
    updates = [
        moved_in_training(average, value, given["decay"], training, zero_debias)
        for average, value, zero_debias in zip(moving, batch, (given["zero_debias_moving_mean"], False))
    ]
    if given["updates_collections"] is None:
        with tf.control_dependencies(updates):
            return tf.identity(outputs)
    for update in updates:
        tf.add_to_collections(given["updates_collections"], update)
    return outputs


def _batch_moments(inputs: tf.Tensor, axis: int, weights: Any) -> list[tf.Tensor]:
    rank = len(inputs.shape)
    others = [other for other in range(rank) if other != axis]
    if weights is None:
        return list(tf.nn.moments(inputs, others))
    return list(tf.nn.weighted_moments(inputs, others, _spread(tf.convert_to_tensor(weights), 0, rank)))


@export("contrib.layers.layer_norm")
@add_arg_scope
def layer_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    activation_fn: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    begin_norm_axis: int = 1,
    begin_params_axis: int = -1,
    scope: Any = None,
) -> tf.Tensor:
    """Normalises over the axes from `begin_norm_axis`, then scales and shifts along those from `begin_params_axis`."""
    given = locals()
    with tf.variable_scope(scope, "LayerNorm", [inputs], reuse=reuse) as own:
        inputs, rank = _ranked(inputs)
        if max(begin_norm_axis, begin_params_axis) >= rank:
            raise ValueError(
                f"begin_params_axis ({begin_params_axis}) and begin_norm_axis ({begin_norm_axis}) must be less than "
                f"the rank of {inputs.name} ({rank})"
            )
        shape = inputs.shape[begin_params_axis:]
        if not shape.is_fully_defined():
            raise ValueError(f"Inputs {inputs.name}: shape(inputs)[{begin_params_axis}:] is not fully defined: {shape}")
        beta, gamma = _beta_and_gamma(shape, inputs.dtype, given)
        mean, variance = tf.nn.moments(inputs, list(range(rank))[begin_norm_axis:], keep_dims=True)
        epsilon = 1e-3 if inputs.dtype.base_dtype == tf.float16 else 1e-12
        outputs = tf.nn.batch_normalization(inputs, mean, variance, beta, gamma, epsilon)
        outputs.set_shape(inputs.shape)
        return finish(outputs, own.name, outputs_collections, activation_fn)


@export("contrib.layers.instance_norm")
@add_arg_scope
def instance_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    epsilon: float = 1e-6,
    activation_fn: Any = None,
    param_initializers: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    data_format: str = "NHWC",
    scope: Any = None,
) -> tf.Tensor:
    """Normalises each channel of each example over its spatial axes."""
    given = locals()
    with tf.variable_scope(scope, "InstanceNorm", [inputs], reuse=reuse) as own:
        inputs, rank = _ranked(inputs)
        axis = 1 if channels_first(data_format) else rank - 1
        beta, gamma = (_spread(x, axis, rank) for x in _beta_and_gamma([_channels(inputs, axis)], inputs.dtype, given))
        mean, variance = tf.nn.moments(inputs, [other for other in range(1, rank) if other != axis], keep_dims=True)
        outputs = tf.nn.batch_normalization(inputs, mean, variance, beta, gamma, epsilon, "instancenorm")
        return finish(outputs, own.name, outputs_collections, activation_fn)


@export("contrib.layers.group_norm")
@add_arg_scope
def group_norm(
    inputs: Any,
    groups: int = 32,
    channels_axis: int = -1,
    reduction_axes: Any = (-3, -2),
    center: bool = True,
    scale: bool = True,
    epsilon: float = 1e-6,
    activation_fn: Any = None,
    param_initializers: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
    mean_close_to_zero: bool = False,
) -> tf.Tensor:
    """Normalises each group of channels over itself and `reduction_axes`. `mean_close_to_zero` is only a hint."""
    given = locals()
    with tf.variable_scope(scope, "GroupNorm", [inputs], reuse=reuse) as own:
        inputs, rank = _ranked(inputs)
        if not all(-rank <= each < rank for each in (channels_axis, *reduction_axes)):
            raise ValueError(f"An axis of group_norm is out of bounds for {inputs.name}, of shape {inputs.shape}")
        axis, reduced = channels_axis % rank, [each % rank for each in reduction_axes]
        size = _channels(inputs, axis)
        if axis in reduced:
            raise ValueError("reduction_axes must be mutually exclusive with channels_axis")
        if size % groups:
            raise ValueError(f"{size} channels cannot be divided into {groups} groups")
        sizes, split = tf.unstack(tf.shape(inputs)), [groups, size // groups]
        grouped = tf.reshape(inputs, [*sizes[:axis], *split, *sizes[axis + 1 :]])
        beta, gamma = (
            x if x is None else tf.reshape(x, [*split, *[1] * (rank - axis - 1)])
            for x in _beta_and_gamma([size], inputs.dtype, given)
        )
        mean, variance = tf.nn.moments(grouped, [axis + 1, *(each + (each > axis) for each in reduced)], keep_dims=True)
        outputs = tf.reshape(tf.nn.batch_normalization(grouped, mean, variance, beta, gamma, epsilon), tf.shape(inputs))
        outputs.set_shape(inputs.shape)
        return finish(outputs, own.name, outputs_collections, activation_fn)
