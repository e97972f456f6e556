"""The base of RNN cells."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.conversion import convert_to_tensor, is_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.bias import bias_add
from fuseflow.frontend.variables.initializers import zeros_initializer
from fuseflow.frontend.variables.sharing import get_variable, get_variable_scope, variable_scope
from fuseflow.libraries.keras.serialization import serialize_keras_object
from fuseflow.libraries.layers.base import Layer


@export("contrib.rnn.LSTMStateTuple", "nn.rnn_cell.LSTMStateTuple")
class LSTMStateTuple(NamedTuple):
    """The state of an LSTM: its memory `c` and its output `h`."""

    c: Any
    h: Any

    @property
    def dtype(self) -> Any:
        if self.c.dtype != self.h.dtype:
            raise TypeError(f"Inconsistent internal state: {self.c.dtype} vs {self.h.dtype}")
        return self.c.dtype


@export("contrib.rnn.RNNCell", "nn.rnn_cell.RNNCell")
class RNNCell(Layer):
    """One step of a recurrence: `output, state = cell(input, state)`. Its `call` may use `get_variable`."""

    _configured = ""
    _is_tf_rnn_cell = True  # by which Keras's RNN knows that a lone state is given bare, not in a list

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        outer = get_variable_scope() if scope is None else scope
        with variable_scope(outer, custom_getter=self._tracked) as entered:
            return super().__call__(inputs, state, scope=None if scope is None else entered)

    def _tracked(self, getter: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        variable = getter(*args, **kwargs)
        known = self._trainable_weights if getattr(variable, "trainable", False) else self._non_trainable_weights
        if not any(variable is other for other in known):
            known.append(variable)
        return variable

    def get_config(self) -> dict[str, Any]:
        """With the arguments that `_configured` lists, each from the attribute `_name`."""
        own = {name: getattr(self, f"_{name}") for name in self._configured.split()}
        named = {
            name: serialize_keras_object(x) for name, x in own.items() if name.endswith(("activation", "initializer"))
        }
        return super().get_config() | own | named

    def _track_cell(self, cell: Any, name: str) -> None:
        if isinstance(cell, Layer):
            self._track_trackable(cell, name)

    @property
    def state_size(self) -> Any:
        """The size or shape of the state for one example, or a structure of them."""
        raise NotImplementedError(f"{type(self).__name__} does not define state_size")

    @property
    def output_size(self) -> Any:
        """The size or shape of the output for one example, or a structure of them."""
        raise NotImplementedError(f"{type(self).__name__} does not define output_size")

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        """A state of zeros for a batch."""
        with name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
            return nest.map_structure(lambda size: batch_of_zeros(batch_size, size, dtype), self.state_size)

    def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Any:
        """`zero_state`, for the batch size and type of `inputs` if those are given."""
        if inputs is not None:
            inputs = convert_to_tensor(inputs, dtype, "inputs")
            if batch_size is not None:
                inputs.shape[0].assert_is_compatible_with(constant_value(batch_size))
            batch_size, dtype = batch_size_of([inputs], 0), inputs.dtype
        if batch_size is None or dtype is None:
            raise ValueError(f"batch_size and dtype are needed for an initial state, but are {batch_size} and {dtype}")
        return self.zero_state(batch_size, dtype)


@export("contrib.rnn.LayerRNNCell")
class LayerRNNCell(RNNCell):
    """A cell that makes its variables in `build`, as a layer does."""

    def __call__(self, inputs: Any, state: Any, scope: Any = None, *args: Any, **kwargs: Any) -> Any:
        return Layer.__call__(self, inputs, state, *args, scope=scope, **kwargs)


def check_cell(what: str, cell: Any) -> Any:
    """`cell`, if it has what a cell needs. It may be of any class."""

    def has(name: str) -> bool:
        return hasattr(type(cell), name) or hasattr(cell, name)

    can_start = has("zero_state") or has("get_initial_state")
    if isinstance(cell, type) or not (callable(cell) and has("state_size") and has("output_size") and can_start):
        raise TypeError(f"The argument {what!r} ({cell}) is not an RNNCell: it needs a call, sizes and a zero_state")
    return cell


def row_shape(size: Any) -> TensorShape:
    """The shape that one of a cell's sizes stands for."""
    if is_tensor(size):
        return constant_value_as_shape(arrays.reshape(size, [-1]))
    return TensorShape(size if isinstance(size, TensorShape) else [size])


def batch_of_zeros(batch_size: Any, size: Any, dtype: Any) -> Tensor:
    parts = [x if is_tensor(x) else row_shape(x).as_list() for x in (batch_size, size)]
    if not any(map(is_tensor, parts)):
        return arrays.zeros(parts[0] + parts[1], dtype)
    return arrays.zeros(arrays.concat([arrays.reshape(maths.cast(x, dtypes.int32), [-1]) for x in parts], 0), dtype)


def batch_size_of(tensors: list[Tensor], axis: int) -> Any:
    """The size that the tensors share along an axis, as a number if any of them knows it."""
    known = {x.shape.with_rank_at_least(axis + 1)[axis].value for x in tensors} - {None}
    if len(known) > 1:
        raise ValueError(f"The inputs of an RNN must have one size along axis {axis}, but they have {known}")
    return known.pop() if known else arrays.shape(tensors[0])[axis]


def depth_of(shape: Any) -> int:
    """The last size of a cell's input."""
    shape = TensorShape(shape)
    if shape.rank is None or shape[-1].value is None:
        raise ValueError(f"Expected inputs.shape[-1] to be known, saw shape: {shape}")
    return int(shape[-1])


def affine(inputs: list[Tensor], kernel: Any, bias: Any = None) -> Tensor:
    """`inputs` side by side, times `kernel`, plus `bias`."""
    product = maths.matmul(inputs[0] if len(inputs) == 1 else arrays.concat(inputs, 1), kernel)
    return product if bias is None else bias_add(product, bias)


def projected(inputs: Any, size: int, has_bias: bool = True) -> Tensor:
    """`affine` of a structure of matrices, with the `kernel` and `bias` of the current variable scope."""
    parts = nest.flatten(inputs)
    dtype = parts[0].dtype.base_dtype
    kernel = get_variable("kernel", [sum(depth_of(x.shape.with_rank(2)) for x in parts), size], dtype)
    return affine(parts, kernel, get_variable("bias", [size], dtype, zeros_initializer()) if has_bias else None)
