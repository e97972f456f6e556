"""The layers that have no variables, and the two that repeat another layer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.frontend.ops.nn import pooling
from fuseflow.libraries.contrib.framework.arg_scopes import add_arg_scope
from fuseflow.libraries.contrib.layers.utils import collect_named_outputs


def _pool(name: str, default_scope: str, function: Callable[..., tf.Tensor], layout: str) -> Callable[..., tf.Tensor]:
    def pool(
        inputs: Any,
        kernel_size: Any,
        stride: Any = 2,
        padding: str = "VALID",
        data_format: str = layout,
        outputs_collections: Any = None,
        scope: str | None = None,
    ) -> tf.Tensor:
        with tf.name_scope(scope, default_scope, [inputs]) as own:
            outputs = function(inputs, kernel_size, stride, padding.upper(), data_format)
            return collect_named_outputs(outputs_collections, own, outputs)

    pool.__name__ = pool.__qualname__ = name
    pool.__doc__ = function.__doc__
    return add_arg_scope(pool)


avg_pool2d = _pool("avg_pool2d", "AvgPool2D", pooling.avg_pool, "NHWC")
avg_pool3d = _pool("avg_pool3d", "AvgPool3D", pooling.avg_pool3d, "NDHWC")
max_pool2d = _pool("max_pool2d", "MaxPool2D", pooling.max_pool, "NHWC")
max_pool3d = _pool("max_pool3d", "MaxPool3D", pooling.max_pool3d, "NDHWC")


@export("contrib.layers.dropout")
@add_arg_scope
def dropout(
    inputs: Any,
    keep_prob: Any = 0.5,
    noise_shape: Any = None,
    is_training: Any = True,
    outputs_collections: Any = None,
    scope: Any = None,
    seed: int | None = None,
) -> tf.Tensor:
    """In training, keeps each element with probability `keep_prob`, scaled up."""
    with tf.variable_scope(scope, "Dropout", [inputs]) as own:
        layer = tf.layers.Dropout(1 - keep_prob, noise_shape, seed, own.name, _scope=own)
        outputs = layer(tf.convert_to_tensor(inputs), training=is_training)
        return collect_named_outputs(outputs_collections, own.name, outputs)


@export("contrib.layers.flatten")
@add_arg_scope
def flatten(inputs: Any, outputs_collections: Any = None, scope: str | None = None) -> tf.Tensor:
    """Joins all axes but the first."""
    with tf.name_scope(scope, "Flatten", [inputs]) as own:
        return collect_named_outputs(outputs_collections, own, tf.layers.flatten(tf.convert_to_tensor(inputs)))


@export("contrib.layers.one_hot_encoding")
@add_arg_scope
def one_hot_encoding(
    labels: Any,
    num_classes: int,
    on_value: Any = 1.0,
    off_value: Any = 0.0,
    outputs_collections: Any = None,
    scope: str | None = None,
) -> tf.Tensor:
    """`tf.one_hot`."""
    with tf.name_scope(scope, "OneHotEncoding", [labels, num_classes]) as own:
        return collect_named_outputs(outputs_collections, own, tf.one_hot(labels, num_classes, on_value, off_value))


@export("contrib.layers.softmax")
@add_arg_scope
def softmax(logits: Any, scope: Any = None) -> tf.Tensor:
    """The softmax along the last axis."""
    with tf.variable_scope(scope, "softmax", [logits]):
        logits = tf.convert_to_tensor(logits)
        # Programs look the result up by its name, which is that of the second reshape.
        outputs = tf.reshape(tf.nn.softmax(tf.reshape(logits, [-1, tf.shape(logits)[-1]])), tf.shape(logits))
        outputs.set_shape(logits.shape)
        return outputs


@export("contrib.layers.unit_norm")
@add_arg_scope
def unit_norm(inputs: Any, dim: int, epsilon: float = 1e-7, scope: Any = None) -> tf.Tensor:
    """Divides by the Euclidean length along the axis `dim`."""
    with tf.variable_scope(scope, "UnitNorm", [inputs]):
        return inputs / tf.sqrt(epsilon + tf.reduce_sum(tf.square(inputs), dim, keepdims=True))


@export("contrib.layers.maxout")
@add_arg_scope
def maxout(inputs: Any, num_units: int, axis: int = -1, scope: Any = None) -> tf.Tensor:
    """Shrinks `axis` to `num_units`, by taking the largest of each run of elements in row-major order."""
    with tf.variable_scope(scope, "MaxOut", [inputs]):
        inputs = tf.convert_to_tensor(inputs)
        size = inputs.shape[axis].value
        if size is None or size % num_units:
            raise ValueError(f"The number of features ({size}) is not a multiple of num_units ({num_units})")
        sizes = [tf.shape(inputs)[i] if known is None else known for i, known in enumerate(inputs.shape.as_list())]
        sizes[axis] = num_units
        return tf.reduce_max(tf.reshape(inputs, [*sizes, size // num_units]), -1)


def _in_turn(default_scope: str, inputs: Any, layer: Any, arguments: Sequence[Any], options: dict[str, Any]) -> Any:
    scope = options.pop("scope", None)
    with tf.variable_scope(scope, default_scope, [inputs]):
        outputs = tf.convert_to_tensor(inputs)
        name = scope or getattr(getattr(layer, "func", layer), "__name__", default_scope.lower())
        for number, args in enumerate(arguments, 1):
            outputs = layer(outputs, *args, scope=f"{name}_{number}", **options)
        return outputs


@export("contrib.layers.repeat")
def repeat(inputs: Any, repetitions: int, layer: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Applies a layer several times, with the same arguments and new variables."""
    return _in_turn("Repeat", inputs, layer, [args] * repetitions, kwargs)


@export("contrib.layers.stack")
def stack(inputs: Any, layer: Callable[..., Any], stack_args: Sequence[Any], **kwargs: Any) -> Any:
    """Applies a layer once for each item of `stack_args`, which gives its positional arguments."""
    if not isinstance(stack_args, list | tuple):
        raise ValueError("stack_args need to be a list or tuple")
    return _in_turn("Stack", inputs, layer, [x if isinstance(x, list | tuple) else [x] for x in stack_args], kwargs)


export_names(__name__, "avg_pool2d avg_pool3d max_pool2d max_pool3d", "contrib.layers")
