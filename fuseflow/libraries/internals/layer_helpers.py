"""The private helpers with which programs write layers, cells and summaries of their own."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.frontend.control import modes
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.libraries.recurrent.base import batch_of_zeros, check_cell

_LAYERS = "python.layers.utils"
_CELLS = "python.ops.rnn_cell_impl"
_SUMMARIES = "python.ops.summary_op_util"

_BIAS_VARIABLE_NAME, _WEIGHTS_VARIABLE_NAME = "bias", "kernel"
export_names(__name__, "_BIAS_VARIABLE_NAME _WEIGHTS_VARIABLE_NAME", _CELLS, "contrib.rnn.python.ops.core_rnn_cell")


@export(f"{_CELLS}.assert_like_rnncell")
def assert_like_rnncell(cell_name: str, cell: Any) -> None:
    check_cell(cell_name, cell)


@export(f"{_CELLS}._zero_state_tensors")
def zero_state_tensors(state_size: Any, batch_size: Any, dtype: Any) -> Any:
    """A batch of zeros for each of a structure of sizes."""
    return tf.nest.map_structure(lambda size: batch_of_zeros(batch_size, size, dtype), state_size)


def _sizes(part: Any, static: bool) -> Any:
    if isinstance(part, Tensor):
        part.shape.with_rank_at_most(1)
        value = tf.get_static_value(vector := tf.reshape(part, [-1]))
        return vector if not static else None if value is None else value.tolist()
    shape = tf.TensorShape(part)
    if not (static or shape.is_fully_defined()):
        raise ValueError(f"The shape {shape} is not fully known")
    return None if shape.rank is None else shape.as_list()


@export(f"{_CELLS}._concat")
def concat_shapes(prefix: Any, suffix: Any, static: bool = False) -> Any:
    """One shape from two, each a size, a TensorShape or a tensor. It is a tensor, or with `static` a list or None."""
    first, second = _sizes(prefix, static), _sizes(suffix, static)
    if static:
        return None if first is None or second is None else first + second
    return tf.concat([tf.convert_to_tensor(x, tf.int32) for x in (first, second)], 0)


@export("contrib.rnn.python.ops.core_rnn_cell._Linear")
class Linear:
    """A map from matrices side by side, with the `kernel` and `bias` of the current variable scope."""

    def __init__(
        self,
        args: Any,
        output_size: int,
        build_bias: bool,
        bias_initializer: Any = None,
        kernel_initializer: Any = None,
    ) -> None:
        parts = tf.nest.flatten(args)
        depths = [x.shape.with_rank(2)[1].value for x in parts if x is not None]
        if not depths or None in depths:
            raise ValueError(f"A linear map needs matrices whose second size is known, not {args}")
        dtype, self._biases = parts[0].dtype, None
        self._weights = tf.get_variable("kernel", [sum(depths), output_size], dtype, kernel_initializer)
        if build_bias:
            with tf.variable_scope(tf.get_variable_scope()) as scope:
                scope.set_partitioner(None)
                self._biases = tf.get_variable("bias", [output_size], dtype, bias_initializer or tf.zeros_initializer())

    def __call__(self, args: Any) -> Tensor:
        parts = tf.nest.flatten(args)
        product = tf.matmul(parts[0] if len(parts) == 1 else tf.concat(parts, 1), self._weights)
        return product if self._biases is None else tf.nn.bias_add(product, self._biases)


@export("contrib.rnn.python.ops.core_rnn_cell._linear")
def linear(
    args: Any, output_size: int, bias: bool, bias_initializer: Any = None, kernel_initializer: Any = None
) -> Tensor:
    return Linear(args, output_size, bias, bias_initializer, kernel_initializer)(args)


@export("python.ops.rnn._transpose_batch_time")
def transpose_batch_time(x: Tensor) -> Tensor:
    """`x` with its first two axes swapped, if it has two."""
    if x.shape.rank is None:
        return tf.transpose(x, tf.concat([[1, 0], tf.range(2, tf.rank(x))], 0))
    return x if x.shape.rank < 2 else tf.transpose(x, [1, 0, *range(2, x.shape.rank)])


@export("python.ops.nn_ops.Convolution")
def Convolution(
    input_shape: Any,
    filter_shape: Any,
    padding: Any,
    strides: Any = None,
    dilation_rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
) -> Callable[[Any, Any], Tensor]:
    """`tf.nn.convolution` as a function of an input and a filter, which have these shapes."""
    return lambda inp, filter: tf.nn.convolution(inp, filter, padding, strides, dilation_rate, name, data_format)


@export(f"{_LAYERS}.smart_cond")
def smart_cond(pred: Any, true_fn: Any = None, false_fn: Any = None, name: str | None = None) -> Any:
    """`tf.cond`, which builds only one branch if `pred` is a constant."""
    return modes.smart_cond(pred, true_fn, false_fn, name)


@export(f"{_LAYERS}.constant_value")
def constant_value(pred: Any) -> Any:
    """The value of a tensor or the truth of a Python condition. None if only a run can tell."""
    return tf.get_static_value(pred) if isinstance(pred, Tensor) else modes.smart_constant_value(pred)


@export(f"{_LAYERS}.normalize_tuple")
def normalize_tuple(value: Any, n: int, name: str) -> tuple[int, ...]:
    """`n` integers, from one or from that many."""
    with contextlib.suppress(TypeError, ValueError):
        if len(items := (value,) * n if isinstance(value, int) else tuple(map(int, value))) == n:
            return items
    raise ValueError(f"`{name}` must be an integer or {n} of them, not {value!r}")


def _one_of(what: str, value: str, *choices: str) -> str:
    if value.lower() not in choices:
        raise ValueError(f"`{what}` must be one of {', '.join(choices)}, not {value!r}")
    return value.lower()


@export(f"{_LAYERS}.normalize_data_format")
def normalize_data_format(value: str) -> str:
    return _one_of("data_format", value, "channels_first", "channels_last")


@export(f"{_LAYERS}.normalize_padding")
def normalize_padding(value: str) -> str:
    return _one_of("padding", value, "same", "valid")


@export(f"{_LAYERS}.convert_data_format")
def convert_data_format(data_format: str, ndim: int) -> str:
    """A layer's data format as an op's, such as "NHWC"."""
    if ndim not in (3, 4, 5):
        raise ValueError(f"The input must have 3 to 5 axes, not {ndim}")
    axes = "DHW"[2 - ndim :]
    return f"N{axes}C" if normalize_data_format(data_format) == "channels_last" else f"NC{axes}"


def _growth(window: int, padding: str) -> int:
    """How many more places a window has than its input has elements, at a stride of one."""
    return {"same": 0, "valid": 1 - window, "full": window - 1}[_one_of("padding", padding, "same", "valid", "full")]


@export(f"{_LAYERS}.conv_output_length")
def conv_output_length(input_length: Any, filter_size: int, padding: str, stride: int, dilation: int = 1) -> Any:
    if input_length is None:
        return None
    return (input_length + _growth((filter_size - 1) * dilation + 1, padding) + stride - 1) // stride


@export(f"{_LAYERS}.conv_input_length")
def conv_input_length(output_length: Any, filter_size: int, padding: str, stride: int) -> Any:
    if output_length is None:
        return None
    margin = {"same": filter_size // 2, "valid": 0, "full": filter_size - 1}[padding]
    return (output_length - 1) * stride + filter_size - 2 * margin


@export(f"{_LAYERS}.deconv_output_length")
def deconv_output_length(input_length: Any, filter_size: int, padding: str, stride: int) -> Any:
    if input_length is None:
        return None
    margins = {"valid": max(filter_size - stride, 0), "full": 2 - stride - filter_size}
    return input_length * stride + margins.get(padding, 0)


@export(f"{_SUMMARIES}.collect")
def collect(val: Any, collections: Any, default_collections: Any) -> None:
    tf.add_to_collections(default_collections if collections is None else collections, val)


@export(f"{_SUMMARIES}.clean_tag")
def clean_tag(name: str | None) -> str | None:
    """`name` with only the characters that a name scope takes."""
    return name and re.sub(r"[^-/\w.]", "_", name, flags=re.ASCII).lstrip("/")


@export(f"{_SUMMARIES}.summary_scope")
@contextlib.contextmanager
def summary_scope(
    name: str | None, family: str | None = None, default_name: str | None = None, values: Any = None
) -> Iterator[tuple[str, str]]:
    """Enters the name scope for a summary op, and gives its tag and that scope."""
    name, family = clean_tag(name), clean_tag(family)
    with tf.name_scope(name if family is None else f"{family}/{name}", default_name, values) as scope:
        yield scope.rstrip("/") if family is None else f"{family}/{scope.rstrip('/')}", scope
