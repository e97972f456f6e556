"""Fully connected and convolution layers. With a `normalizer_fn`, which adds its own offset, they have no biases."""

from __future__ import annotations

import functools
import numbers
from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.contrib.framework.arg_scopes import add_arg_scope
from fuseflow.libraries.contrib.framework.variables import model_variable
from fuseflow.libraries.contrib.layers.initializers import xavier_initializer
from fuseflow.libraries.contrib.layers.scoping import channels_first, collect_variables, finish, layer_scope
from fuseflow.libraries.contrib.layers.utils import get_variable_collections
from fuseflow.libraries.layers import spatial
from fuseflow.libraries.layers.core import ZEROS

XAVIER = xavier_initializer()

Arguments = dict[str, Any]  # the `locals()` of a function below


def _finish(outputs: Any, scope: tf.VariableScope, given: Arguments) -> tf.Tensor:
    steps = ("outputs_collections", "activation_fn", "normalizer_fn", "normalizer_params")
    return finish(outputs, scope.name, *(given[key] for key in steps))


def _has_biases(given: Arguments) -> bool:
    return not given["normalizer_fn"] and given["biases_initializer"] is not None


def _apply(kind: Callable[..., Any], default_name: str, given: Arguments, *args: Any, **options: Any) -> tf.Tensor:
    """Calls a layer of `tf.layers`. `options` replaces its kernel's initializer and regularizer."""
    kernel = {f"kernel_{key}": given[f"weights_{key}"] for key in ("initializer", "regularizer")}
    with layer_scope(given["scope"], default_name, given["inputs"], given["reuse"]) as scope:
        layer = kind(
            *args,
            **(options or kernel),
            use_bias=_has_biases(given),
            bias_initializer=given["biases_initializer"],
            bias_regularizer=given["biases_regularizer"],
            trainable=given["trainable"],
            name=scope.name,
            _scope=scope,
            _reuse=given["reuse"],
        )
        outputs = layer(tf.convert_to_tensor(given["inputs"]))
        kernels = (getattr(layer, name, None) for name in ("kernel", "depthwise_kernel", "pointwise_kernel"))
        collect_variables(given["variables_collections"], "weights", *kernels)
        collect_variables(given["variables_collections"], "biases", layer.bias)
        return _finish(outputs, scope, given)


def _window(given: Arguments) -> list[Any]:
    data_format = "channels_first" if channels_first(given["data_format"]) else "channels_last"
    return [given["num_outputs"], given["kernel_size"], given["stride"], given["padding"], data_format]


@export("contrib.layers.fully_connected")
@add_arg_scope
def fully_connected(
    inputs: Any,
    num_outputs: int,
    activation_fn: Any = tf.nn.relu,
    normalizer_fn: Any = None,
    normalizer_params: Any = None,
    weights_initializer: Any = XAVIER,
    weights_regularizer: Any = None,
    biases_initializer: Any = ZEROS,
    biases_regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
) -> tf.Tensor:
    """`activation_fn(inputs @ weights + biases)`, along the last axis."""
    if not isinstance(num_outputs, numbers.Integral):
        raise ValueError(f"num_outputs must be an integer, not {num_outputs!r}")
    return _apply(tf.layers.Dense, "fully_connected", locals(), num_outputs)


linear = functools.partial(fully_connected, activation_fn=None)
relu = functools.partial(fully_connected, activation_fn=tf.nn.relu)
relu6 = functools.partial(fully_connected, activation_fn=tf.nn.relu6)
elu = functools.partial(fully_connected, activation_fn=tf.nn.elu)


def _convolution(name: str, ranks: list[int]) -> Callable[..., tf.Tensor]:
    def convolution(
        inputs: Any,
        num_outputs: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: str = "SAME",
        data_format: str | None = None,
        rate: Any = 1,
        activation_fn: Any = tf.nn.relu,
        normalizer_fn: Any = None,
        normalizer_params: Any = None,
        weights_initializer: Any = XAVIER,
        weights_regularizer: Any = None,
        biases_initializer: Any = ZEROS,
        biases_regularizer: Any = None,
        reuse: Any = None,
        variables_collections: Any = None,
        outputs_collections: Any = None,
        trainable: bool = True,
        scope: Any = None,
        conv_dims: int | None = None,
    ) -> tf.Tensor:
        """A convolution along the spatial axes of `inputs`, of which there must be `conv_dims` if that is given."""
        given = locals()
        rank = tf.convert_to_tensor(inputs).shape.rank
        if rank not in ranks:
            raise ValueError(f"{name} expects an input of rank {' or '.join(map(str, ranks))}, not {rank}")
        if conv_dims not in (None, rank - 2):
            raise ValueError(f"{name} with conv_dims={conv_dims} cannot take an input of rank {rank}")
        return _apply(
            (tf.layers.Conv1D, tf.layers.Conv2D, tf.layers.Conv3D)[rank - 3], "Conv", given, *_window(given), rate
        )

    convolution.__name__ = convolution.__qualname__ = name
    return add_arg_scope(convolution)


convolution = _convolution("convolution", [3, 4, 5])
conv1d = convolution1d = _convolution("convolution1d", [3])
conv2d = convolution2d = _convolution("convolution2d", [4])
conv3d = convolution3d = _convolution("convolution3d", [5])


def _transpose(rank: int, kind: type[tf.layers.Layer], default_format: str) -> Callable[..., tf.Tensor]:
    def transpose(
        inputs: Any,
        num_outputs: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: str = "SAME",
        data_format: str = default_format,
        activation_fn: Any = tf.nn.relu,
        normalizer_fn: Any = None,
        normalizer_params: Any = None,
        weights_initializer: Any = XAVIER,
        weights_regularizer: Any = None,
        biases_initializer: Any = ZEROS,
        biases_regularizer: Any = None,
        reuse: Any = None,
        variables_collections: Any = None,
        outputs_collections: Any = None,
        trainable: bool = True,
        scope: Any = None,
    ) -> tf.Tensor:
        """The transpose of a convolution, which enlarges its input by the strides."""
        given = locals()
        return _apply(kind, f"Conv{rank}d_transpose", given, *_window(given))

    transpose.__name__ = transpose.__qualname__ = f"convolution{rank}d_transpose"
    return add_arg_scope(transpose)


conv2d_transpose = convolution2d_transpose = _transpose(2, spatial.Conv2DTranspose, "NHWC")
conv3d_transpose = convolution3d_transpose = _transpose(3, spatial.Conv3DTranspose, "NDHWC")


@export("contrib.layers.separable_conv2d", "contrib.layers.separable_convolution2d")
@add_arg_scope
def separable_convolution2d(
    inputs: Any,
    num_outputs: int | None,
    kernel_size: Any,
    depth_multiplier: int = 1,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str = "NHWC",
    rate: Any = 1,
    activation_fn: Any = tf.nn.relu,
    normalizer_fn: Any = None,
    normalizer_params: Any = None,
    weights_initializer: Any = XAVIER,
    pointwise_initializer: Any = None,
    weights_regularizer: Any = None,
    biases_initializer: Any = ZEROS,
    biases_regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
) -> tf.Tensor:
    """A convolution of each channel by itself and then, unless `num_outputs` is None, one that mixes the channels."""
    given = locals()
    if num_outputs is not None:
        return _apply(
            tf.layers.SeparableConv2D,
            "SeparableConv2d",
            given,
            *_window(given),
            rate,
            depth_multiplier,
            depthwise_initializer=weights_initializer,
            pointwise_initializer=pointwise_initializer or weights_initializer,
            depthwise_regularizer=weights_regularizer,
            pointwise_regularizer=weights_regularizer,
        )
    with layer_scope(scope, "SeparableConv2d", inputs, reuse) as own:
        inputs = tf.convert_to_tensor(inputs)
        channels = inputs.shape.with_rank(4)[1 if channels_first(data_format) else 3]

        def make(name: str, kind: str, shape: list[Any]) -> Any:
            settings = given[f"{kind}_initializer"], given[f"{kind}_regularizer"]
            collections = get_variable_collections(variables_collections, kind)
            return model_variable(name, shape, inputs.dtype.base_dtype, *settings, trainable, collections)

        window = [kernel_size] * 2 if isinstance(kernel_size, numbers.Integral) else kernel_size
        weights = make("depthwise_weights", "weights", [*window, channels, depth_multiplier])
        outputs = tf.nn.depthwise_conv2d(inputs, weights, stride, padding, rate, data_format=data_format)
        if _has_biases(given):
            outputs = tf.nn.bias_add(outputs, make("biases", "biases", [channels * depth_multiplier]), data_format)
        return _finish(outputs, own, given)


separable_conv2d = separable_convolution2d


@export("contrib.layers.bias_add")
@add_arg_scope
def bias_add(
    inputs: Any,
    activation_fn: Any = None,
    initializer: Any = ZEROS,
    regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    data_format: str = "NHWC",
    scope: Any = None,
) -> tf.Tensor:
    """Adds a learned number to each channel."""
    with tf.variable_scope(scope, "BiasAdd", [inputs], reuse=reuse) as own:
        inputs = tf.convert_to_tensor(inputs)
        shape = [inputs.shape[1 if channels_first(data_format) else -1]]
        collections = get_variable_collections(variables_collections, "biases")
        biases = model_variable(
            "biases", shape, inputs.dtype.base_dtype, initializer, regularizer, trainable, collections
        )
        return finish(tf.nn.bias_add(inputs, biases, data_format), own.name, outputs_collections, activation_fn)


@export("contrib.layers.embed_sequence")
def embed_sequence(
    ids: Any,
    vocab_size: int | None = None,
    embed_dim: int | None = None,
    unique: bool = False,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    scope: Any = None,
    reuse: Any = None,
) -> tf.Tensor:
    """The learned embedding of each id. `unique` is only a hint."""
    if not (reuse or (vocab_size and embed_dim)):
        raise ValueError(
            f"embed_sequence needs vocab_size and embed_dim unless it reuses, not {vocab_size} and {embed_dim}"
        )
    with tf.variable_scope(scope, "EmbedSequence", [ids], reuse=reuse):
        table = model_variable("embeddings", [vocab_size, embed_dim], tf.float32, initializer, regularizer, trainable)
        return tf.nn.embedding_lookup(table, ids)


export_names(
    __name__,
    "conv1d conv2d conv2d_transpose conv3d conv3d_transpose convolution convolution1d convolution2d"
    " convolution2d_transpose convolution3d convolution3d_transpose elu linear relu relu6",
    "contrib.layers",
)
