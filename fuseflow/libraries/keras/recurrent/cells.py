"""The cells. A built-in one has two halves, so that `RNN` can do the inputs' half for all steps in one product."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.nest import as_list
from fuseflow.libraries.keras.backend import filling, maths
from fuseflow.libraries.keras.backend.control import in_train_phase
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.structures import as_shapes
from fuseflow.libraries.keras.layers.builtin import BuiltinLayer
from fuseflow.libraries.keras.layers.lookup import deserialize, serialize
from fuseflow.libraries.keras.serialization import has_arg

Advance = Callable[[Any, Any], tuple[Any, list[Any]]]


def size_as_shape(size: Any) -> tf.TensorShape:
    return tf.TensorShape(size if isinstance(size, tf.TensorShape) else [size])


def output_size_of(cell: Any) -> Any:
    """A cell that does not say has that of its first state."""
    stated = getattr(cell, "output_size", None)
    return as_list(cell.state_size)[0] if stated is None else stated


@export("python.keras.layers.recurrent._generate_zero_filled_state")
def zero_state(batch_size_tensor: Any, state_size: Any, dtype: Any) -> Any:
    if batch_size_tensor is None or dtype is None:
        raise ValueError(f"An initial state needs a batch_size and a dtype, not {batch_size_tensor} and {dtype}")
    return tf.nest.map_structure(
        lambda size: tf.zeros([batch_size_tensor, *size_as_shape(size).as_list()], dtype), state_size
    )


@export("python.keras.layers.recurrent._generate_zero_filled_state_for_cell")
def zero_state_for_cell(cell: Any, inputs: Any, batch_size: Any, dtype: Any) -> Any:
    if inputs is not None:
        batch_size, dtype = tf.shape(inputs)[0], inputs.dtype
    return zero_state(batch_size, cell.state_size, dtype)


def initial_state_of(cell: Any, inputs: Any, batch_size: Any, dtype: Any) -> Any:
    if getattr(cell, "get_initial_state", None):
        return cell.get_initial_state(inputs=inputs, batch_size=batch_size, dtype=dtype)
    return zero_state_for_cell(cell, inputs, batch_size, dtype)


def check_cell(cell: Any) -> None:
    for name in "call", "state_size":
        if not (hasattr(type(cell), name) or hasattr(cell, name)):
            raise ValueError(f"The cell of an RNN must have a `{name}`, and {cell!r} has none")


def build_cell(cell: Any, input_shape: Any) -> None:
    if isinstance(cell, Layer) and not cell.built:
        cell.build(input_shape)
        cell.built = True


def call_cell(cell: Any, inputs: Any, states: Any, **options: Any) -> tuple[Any, Any]:
    """With those of the options that it takes. A cell of `tf.nn.rnn_cell` gets a lone state bare."""
    states = states if tf.nest.is_nested(states) else [states]
    if len(states) == 1 and getattr(cell, "_is_tf_rnn_cell", False):
        states = states[0]
    return cell.call(inputs, states, **{key: x for key, x in options.items() if has_arg(cell.call, key)})


@export("keras.layers.AbstractRNNCell")
class AbstractRNNCell(Layer):
    """The base of a program's own cell, which defines `state_size`, `output_size` and `call(inputs, states)`."""

    def call(self, inputs: Any, states: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define call")

    @property
    def state_size(self) -> Any:
        """The size or shape of the state for one example, or a structure of them."""
        raise NotImplementedError(f"{type(self).__name__} does not define state_size")

    @property
    def output_size(self) -> Any:
        """The size or shape of the output for one example."""
        raise NotImplementedError(f"{type(self).__name__} does not define output_size")

    def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Any:
        """Zeros."""
        return zero_state_for_cell(self, inputs, batch_size, dtype)


@export("keras.layers.StackedRNNCells")
class StackedRNNCells(Layer):
    """Cells as one, each taking the output of that before it. Its state has an item for each."""

    def __init__(self, cells: Any, **kwargs: Any) -> None:
        for cell in cells:
            check_cell(cell)
        self.reverse_state_order = kwargs.pop("reverse_state_order", False)
        super().__init__(**kwargs)
        self.cells = list(cells)

    def _in_state_order(self) -> list[Any]:
        return self.cells[::-1] if self.reverse_state_order else self.cells

    @property
    def state_size(self) -> Any:
        return tuple(cell.state_size for cell in self._in_state_order())

    @property
    def output_size(self) -> Any:
        return output_size_of(self.cells[-1])

    def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Any:
        return tuple(initial_state_of(cell, inputs, batch_size, dtype) for cell in self._in_state_order())

    def build(self, input_shape: Any) -> None:
        shape = as_shapes(input_shape)
        shape = shape[0] if isinstance(shape, list) else shape
        batch = tf.nest.flatten(shape)[0][:1]
        for cell in self.cells:
            build_cell(cell, shape)
            shape = tf.nest.map_structure(lambda size: batch.concatenate(size_as_shape(size)), output_size_of(cell))
        self.built = True

    def call(self, inputs: Any, states: Any, constants: Any = None, **kwargs: Any) -> Any:
        """As in TensorFlow 1.15, an `RNN` does not pass it `training`, so its cells follow the learning phase."""
        sizes, new = tuple(cell.state_size for cell in self.cells), []
        for cell, own in zip(self.cells, tf.nest.pack_sequence_as(sizes, tf.nest.flatten(states))):
            inputs, own = call_cell(cell, inputs, own, constants=constants, **kwargs)
            new.append(own)
        return inputs, tf.nest.pack_sequence_as(sizes, tf.nest.flatten(new))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"cells": [serialize(cell) for cell in self.cells]}

    @classmethod
    def from_config(cls, config: Mapping[str, Any], custom_objects: Any = None) -> Self:
        return cls(**{**config, "cells": [deserialize(cell, custom_objects) for cell in config["cells"]]})


@export("python.keras.layers.recurrent._generate_dropout_mask")
def dropout_masks(ones: Any, rate: float, training: Any = None, count: int = 1) -> Any:
    masks = [in_train_phase(lambda: filling.dropout(ones, rate), ones, training) for _ in range(count)]
    return masks if count > 1 else masks[0]


@export("python.keras.layers.recurrent.DropoutRNNCellMixin")
class DropoutRNNCellMixin:
    """Keeps the masks that a cell makes at its first step, so that all steps of a sequence drop the same elements."""

    dropout: float
    recurrent_dropout: float
    _dropout_mask: Any = None
    _recurrent_dropout_mask: Any = None

    def _kept_mask(self, name: str, rate: float, inputs: Any, training: Any, count: int) -> Any:
        if rate and vars(self).get(name) is None:
            vars(self)[name] = dropout_masks(tf.ones_like(inputs), rate, training, count)
        return vars(self).get(name)

    def get_dropout_mask_for_cell(self, inputs: Any, training: Any, count: int = 1) -> Any:
        return self._kept_mask("_dropout_mask", self.dropout, inputs, training, count)

    def get_recurrent_dropout_mask_for_cell(self, inputs: Any, training: Any, count: int = 1) -> Any:
        return self._kept_mask("_recurrent_dropout_mask", self.recurrent_dropout, inputs, training, count)

    def reset_dropout_mask(self) -> None:
        self._dropout_mask = None

    def reset_recurrent_dropout_mask(self) -> None:
        self._recurrent_dropout_mask = None


class GatedCell(DropoutRNNCellMixin, BuiltinLayer):
    """A cell whose kernels have the columns of `_gates` gates side by side.

    The two values of `implementation` differ only under dropout: with 1 each gate has a mask of its own.
    """

    _gates = 1
    _gate_axis = -1
    implementation = 1
    unit_forget_bias = False
    units: int
    use_bias: bool
    activation: Any
    recurrent_activation: Any
    bias_initializer: Any

    def _set_up(self, arguments: Mapping[str, Any]) -> None:
        self._keep(arguments)
        self.dropout, self.recurrent_dropout = (min(1.0, max(0.0, x)) for x in (self.dropout, self.recurrent_dropout))
        self.state_size: Any = self.units
        self.output_size = self.units

    def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Any:
        return zero_state_for_cell(self, inputs, batch_size, dtype)

    def build(self, input_shape: Any) -> None:
        depth = tf.TensorShape(input_shape)[-1].value
        if depth is None:
            raise ValueError(f"The last dimension of the inputs of {type(self).__name__} must be known: {input_shape}")
        self._add_weights([depth], [self.units])

    def _add_weights(self, input_sizes: list[int], state_sizes: list[int]) -> None:
        width = self._gates * self.units
        self.kernel = self._add("kernel", [*input_sizes, width])
        self.recurrent_kernel = self._add("recurrent", [*state_sizes, width], "recurrent_kernel")
        self.bias = self._add_bias(width) if self.use_bias else None
        self.built = True

    def _add_bias(self, width: int) -> Any:
        return self._add("bias", [width])

    def _matrices(self) -> tuple[Any, Any, Any, Any]:
        """The kernel and the bias for the inputs, then those for the state."""
        return self.kernel, self.bias, self.recurrent_kernel, None

    def _masks(self, make: Any, rate: float, like: Any, training: Any) -> list[Any]:
        """None, one for all gates, or one for each."""
        if not 0 < rate < 1:
            return []
        masks = as_list(make(like, training, self._gates))
        return masks if self.implementation == 1 else masks[:1]

    def _times(self, x: Any, kernel: Any, is_input: bool) -> tf.Tensor:
        return maths.dot(x, kernel)

    def _linear(self, kernel: Any, bias: Any, masks: list[Any], is_input: bool = False) -> Callable[[Any], tf.Tensor]:
        """An affine map. Its kernel is read and cut up now, so that the steps of a loop need not."""
        kernels = tf.split(kernel, len(masks), -1) if len(masks) > 1 else [tf.convert_to_tensor(kernel)]
        bias = bias if bias is None else tf.reshape(bias, [-1] + [1] * (-1 - self._gate_axis))

        def apply(x: Any) -> tf.Tensor:
            dropped = [x * mask for mask in masks] or [x]
            parts = [self._times(y, part, is_input) for y, part in zip(dropped, kernels)]
            product = tf.concat(parts, self._gate_axis) if len(parts) > 1 else parts[0]
            return product if bias is None else product + bias

        return apply

    def halves(self, inputs: Any, states: Any, training: Any) -> tuple[Callable[[Any], tf.Tensor], Advance]:
        """`project` and `advance`, such that a step is `advance(project(inputs), states)`.

        `project` takes any number of steps at once. The arguments give only the shapes of the dropout masks.
        """
        kernel, bias, recurrent_kernel, recurrent_bias = self._matrices()
        masks = self._masks(self.get_dropout_mask_for_cell, self.dropout, inputs, training)
        own = self._masks(self.get_recurrent_dropout_mask_for_cell, self.recurrent_dropout, states[0], training)
        return self._linear(kernel, bias, masks, is_input=True), self._advancer(recurrent_kernel, recurrent_bias, own)

    def _advancer(self, kernel: Any, bias: Any, masks: list[Any]) -> Advance:
        raise NotImplementedError

    def call(self, inputs: Any, states: Any, training: Any = None) -> Any:
        project, advance = self.halves(inputs, as_list(states), training)
        return advance(project(inputs), as_list(states))

    compute_output_shape = Layer.compute_output_shape


@export("keras.layers.LSTMCell")
class LSTMCell(GatedCell):
    """One step of an LSTM. Its states are the output and the memory, and its gates are input, forget, new, output."""

    _gates = 4

    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        recurrent_activation: Any = "hard_sigmoid",
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        recurrent_initializer: Any = "orthogonal",
        bias_initializer: Any = "zeros",
        unit_forget_bias: bool = True,
        kernel_regularizer: Any = None,
        recurrent_regularizer: Any = None,
        bias_regularizer: Any = None,
        kernel_constraint: Any = None,
        recurrent_constraint: Any = None,
        bias_constraint: Any = None,
        dropout: float = 0.0,
        recurrent_dropout: float = 0.0,
        implementation: int = 1,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._set_up(locals())
        vars(self)["state_size"] = [units, units]  # no part of a checkpoint, as a list otherwise is

    def _add_bias(self, width: int) -> Any:
        def with_ones(shape: Any, dtype: Any = None, **_: Any) -> tf.Tensor:
            before, after = (self.bias_initializer([n], dtype=dtype) for n in (width - 3 * self.units, 2 * self.units))
            return tf.concat([before, tf.ones([self.units], dtype or floatx()), after], 0)

        initializer = with_ones if self.unit_forget_bias else self.bias_initializer
        settings = {key: getattr(self, f"bias_{key}") for key in ("regularizer", "constraint")}
        return self.add_weight("bias", [width], initializer=initializer, **settings)

    def _gate(self, name: str, x: tf.Tensor, memory: tf.Tensor) -> tf.Tensor:
        return self.recurrent_activation(x)

    def _advancer(self, kernel: Any, bias: Any, masks: list[Any]) -> Advance:
        recur = self._linear(kernel, bias, masks)

        def advance(projected: Any, states: Any) -> Any:
            output, memory = states[:2]
            admit, forget, new, emit = tf.split(projected + recur(output), 4, self._gate_axis)
            kept = self._gate("forget", forget, memory) * memory
            memory = kept + self._gate("input", admit, memory) * self.activation(new)
            output = self._gate("output", emit, memory) * self.activation(memory)
            return output, [output, memory]

        return advance


@export("keras.experimental.PeepholeLSTMCell")
class PeepholeLSTMCell(LSTMCell):
    """An `LSTMCell` whose gates see the memory too."""

    kernel_initializer: Any

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        for name in (f"{gate}_gate_peephole_weights" for gate in ("input", "forget", "output")):
            setattr(self, name, self.add_weight(name, [self.units], initializer=self.kernel_initializer))

    def _gate(self, name: str, x: tf.Tensor, memory: tf.Tensor) -> tf.Tensor:
        return self.recurrent_activation(x + getattr(self, f"{name}_gate_peephole_weights") * memory)


@export("keras.layers.GRUCell")
class GRUCell(GatedCell):
    """One step of a GRU, whose gates are update, reset and new.

    With `reset_after`, the reset gate applies after the recurrent product, which has a second row of biases.
    """

    _gates = 3
    reset_after: bool

    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        recurrent_activation: Any = "hard_sigmoid",
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        recurrent_initializer: Any = "orthogonal",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        recurrent_regularizer: Any = None,
        bias_regularizer: Any = None,
        kernel_constraint: Any = None,
        recurrent_constraint: Any = None,
        bias_constraint: Any = None,
        dropout: float = 0.0,
        recurrent_dropout: float = 0.0,
        implementation: int = 1,
        reset_after: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._set_up(locals())

    def _add_bias(self, width: int) -> Any:
        return self._add("bias", [2, width] if self.reset_after else [width])

    def _matrices(self) -> tuple[Any, Any, Any, Any]:
        first, second = tf.unstack(self.bias) if self.use_bias and self.reset_after else (self.bias, None)
        return self.kernel, first, self.recurrent_kernel, second

    def _advancer(self, kernel: Any, bias: Any, masks: list[Any]) -> Advance:
        # TensorFlow's second implementation drops from the state itself, and so also from what the update gate keeps.
        shared, masks = (masks[0], []) if len(masks) == 1 else (None, masks)
        cut = [2 * self.units, self.units]
        if self.reset_after:
            recur = self._linear(kernel, bias, masks)
        else:
            gating, renewing = tf.split(kernel, cut, -1)
            recur, renew = self._linear(gating, None, masks[:2]), self._linear(renewing, None, masks[2:])

        def advance(projected: Any, states: Any) -> Any:
            state = states[0] if shared is None else states[0] * shared
            gates, new = tf.split(projected, cut, -1)
            seen, recalled = tf.split(recur(state), cut, -1) if self.reset_after else (recur(state), None)
            update, reset = map(self.recurrent_activation, tf.split(gates + seen, 2, -1))
            new = self.activation(new + (renew(reset * state) if recalled is None else reset * recalled))
            output = update * state + (1 - update) * new
            return output, [output]

        return advance


@export("keras.layers.SimpleRNNCell")
class SimpleRNNCell(GatedCell):
    """One step of `activation(inputs @ kernel + bias + state @ recurrent_kernel)`."""

    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        recurrent_initializer: Any = "orthogonal",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        recurrent_regularizer: Any = None,
        bias_regularizer: Any = None,
        kernel_constraint: Any = None,
        recurrent_constraint: Any = None,
        bias_constraint: Any = None,
        dropout: float = 0.0,
        recurrent_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._set_up(locals())

    def _advancer(self, kernel: Any, bias: Any, masks: list[Any]) -> Advance:
        recur = self._linear(kernel, bias, masks)

        def advance(projected: Any, states: Any) -> Any:
            output = self.activation(projected + recur(states[0]))
            return output, [output]

        return advance
