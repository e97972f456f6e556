"""The gated cells of `tf.contrib.rnn` that each come from one paper."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.recurrent.base import LSTMStateTuple, RNNCell, affine, depth_of, projected
from fuseflow.libraries.recurrent.cells import UnitsCell
from fuseflow.libraries.recurrent.variants import layer_normalised
from fuseflow.libraries.recurrent.wrappers import Wrapper


def mixed(gate: tf.Tensor, kept: tf.Tensor, new: tf.Tensor) -> tf.Tensor:
    return gate * kept + (1 - gate) * new


def in_shards(name: str, shape: Sequence[int], dtype: Any, count: int) -> Any:
    """A matrix whose rows are shared among the variables `name_0`, `name_1` and so on."""
    if count > shape[0]:
        raise ValueError(f"A matrix of shape {list(shape)} cannot have {count} shards")
    shards = [tf.get_variable(f"{name}_{i}", [len(range(i, shape[0], count)), shape[1]], dtype) for i in range(count)]
    return shards[0] if count == 1 else tf.concat(shards, 0)


class _ScopedCell(RNNCell):
    """A cell that gets its variables as it is called. Its state is its output."""

    def __init__(self, num_units: int, initializer: Any, forget_bias: Any, reuse: Any, **kwargs: Any) -> None:
        super().__init__(_reuse=reuse, **kwargs)
        self._num_units, self._initializer, self._forget_bias = num_units, initializer, forget_bias

    @property
    def state_size(self) -> Any:
        return self._num_units

    @property
    def output_size(self) -> Any:
        return self._num_units

    def _initializing(self) -> Any:
        return tf.variable_scope(tf.get_variable_scope(), initializer=self._initializer)


class _ScopedLSTM(_ScopedCell):
    _num_proj: int | None = None
    _state_is_tuple = True

    @property
    def state_size(self) -> Any:
        sizes = LSTMStateTuple(self._num_units, self.output_size)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._num_proj or self._num_units


@export("contrib.rnn.UGRNNCell")
class UGRNNCell(_ScopedCell):
    """The update gate RNN of Collins et al. (2017)."""

    def __init__(
        self,
        num_units: int,
        initializer: Any = None,
        forget_bias: Any = 1.0,
        activation: Any = tf.tanh,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, initializer, forget_bias, reuse)
        self._activation = activation

    def call(self, inputs: tf.Tensor, state: tf.Tensor) -> Any:
        with self._initializing():
            gate, candidate = tf.split(projected([inputs, state], 2 * self._num_units), 2, 1)
        state = mixed(tf.sigmoid(gate + self._forget_bias), state, self._activation(candidate))
        return state, state


@export("contrib.rnn.IntersectionRNNCell")
class IntersectionRNNCell(_ScopedCell):
    """The +RNN of Collins et al. (2017), gated in time and in depth. An input of another size needs `num_in_proj`."""

    def __init__(
        self,
        num_units: int,
        num_in_proj: Any = None,
        initializer: Any = None,
        forget_bias: Any = 1.0,
        y_activation: Any = tf.nn.relu,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, initializer, forget_bias, reuse)
        self._num_input_proj, self._y_activation = num_in_proj, y_activation

    def call(self, inputs: tf.Tensor, state: tf.Tensor) -> Any:
        with self._initializing():
            if depth_of(inputs.shape) != self._num_units:
                if not self._num_input_proj:
                    raise ValueError("An IntersectionRNNCell needs inputs of size num_units, or else num_in_proj")
                with tf.variable_scope("in_projection"):
                    inputs = projected(inputs, self._num_units)
            in_time, h, in_depth, y = tf.split(projected([inputs, state], 4 * self._num_units), 4, 1)
        output = mixed(tf.sigmoid(in_depth + self._forget_bias), inputs, self._y_activation(y))
        return output, mixed(tf.sigmoid(in_time + self._forget_bias), state, tf.tanh(h))


@export("contrib.rnn.CoupledInputForgetGateLSTMCell")
class CoupledInputForgetGateLSTMCell(_ScopedLSTM):
    """An LSTM whose input gate is one less its forget gate (Greff et al., 2015). 1.15 never uses its `initializer`."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        initializer: Any = None,
        num_proj: int | None = None,
        proj_clip: Any = None,
        num_unit_shards: int = 1,
        num_proj_shards: int = 1,
        forget_bias: Any = 1.0,
        state_is_tuple: bool = True,
        activation: Any = tf.tanh,
        reuse: Any = None,
        layer_norm: bool = False,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
    ) -> None:
        super().__init__(num_units, initializer, forget_bias, reuse)
        self._use_peepholes, self._state_is_tuple, self._activation = use_peepholes, state_is_tuple, activation
        self._num_proj, self._proj_clip = num_proj, proj_clip
        self._num_unit_shards, self._num_proj_shards = num_unit_shards, num_proj_shards
        self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, norm_gain, norm_shift

    def _normalised(self, x: tf.Tensor, name: str) -> tf.Tensor:
        return layer_normalised(x, name, self._norm_gain, self._norm_shift) if self._layer_norm else x

    def call(self, inputs: tf.Tensor, state: Any) -> Any:
        units, dtype = self._num_units, inputs.dtype
        c, h = state if self._state_is_tuple else tf.split(state, [units, self.output_size], 1)
        kernel = in_shards("W", [depth_of(inputs.shape) + self.output_size, 3 * units], dtype, self._num_unit_shards)
        bias = tf.get_variable("B", [3 * units], dtype, tf.zeros_initializer())
        gates = tf.split(affine([inputs, h], kernel, None if self._layer_norm else bias), 3, 1)
        j, f, o = map(self._normalised, gates, ("transform", "forget", "output"))
        peepholes = [tf.get_variable(f"W_{gate}_diag", [units], dtype) for gate in "FO" if self._use_peepholes]
        f = tf.sigmoid(f + self._forget_bias + peepholes[0] * c if peepholes else f + self._forget_bias)
        c = self._normalised(mixed(f, c, self._activation(j)), "state")
        h = tf.sigmoid(o + peepholes[1] * c if peepholes else o) * self._activation(c)
        if self._num_proj:
            h = tf.matmul(h, in_shards("W_P", [units, self._num_proj], dtype, self._num_proj_shards))
            h = h if self._proj_clip is None else tf.clip_by_value(h, -self._proj_clip, self._proj_clip)
        return h, LSTMStateTuple(c, h) if self._state_is_tuple else tf.concat([c, h], 1)


@export("contrib.rnn.GLSTMCell")
class GLSTMCell(_ScopedLSTM):
    """An LSTM in groups, each of which sees only its part of the input and output (Kuchaiev and Ginsburg, 2017)."""

    def __init__(
        self,
        num_units: int,
        initializer: Any = None,
        num_proj: int | None = None,
        number_of_groups: int = 1,
        forget_bias: Any = 1.0,
        activation: Any = tf.tanh,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, initializer, forget_bias, reuse)
        self._num_proj, self._number_of_groups, self._activation = num_proj, number_of_groups, activation
        if num_units % number_of_groups or self.output_size % number_of_groups:
            raise ValueError(f"num_units and num_proj must be divisible by the number_of_groups, {number_of_groups}")

    def call(self, inputs: tf.Tensor, state: Any) -> Any:
        (c, h), count, groups = state, self._number_of_groups, []
        if depth_of(inputs.shape) % count:
            raise ValueError(
                f"The inputs' size, {inputs.shape[-1]}, must be divisible by the number_of_groups, {count}"
            )
        with self._initializing():
            for k, parts in enumerate(zip(tf.split(inputs, count, 1), tf.split(h, count, 1))):
                with tf.variable_scope(f"group{k}"):
                    groups.append(tf.split(projected(parts, 4 * self._num_units // count, has_bias=False), 4, 1))
        i, j, f, o = (
            tf.concat(parts, 1) + tf.get_variable(f"bias_{gate}", [self._num_units], c.dtype, tf.zeros_initializer())
            for gate, parts in zip("ijfo", zip(*groups))
        )
        c = tf.sigmoid(f + self._forget_bias) * c + tf.sigmoid(i) * tf.tanh(j)
        h = tf.sigmoid(o) * self._activation(c)
        if self._num_proj:
            with tf.variable_scope("projection"):
                h = projected(h, self._num_proj, has_bias=False)
        return h, LSTMStateTuple(c, h)


@export("contrib.rnn.PhasedLSTMCell")
class PhasedLSTMCell(_ScopedLSTM):
    """An LSTM whose units each change only in a part of their own period (Neil et al., 2016). Inputs are (time, x)."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        leak: float = 0.001,
        ratio_on: float = 0.1,
        trainable_ratio_on: bool = True,
        period_init_min: float = 1.0,
        period_init_max: float = 1000.0,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, None, 0.0, reuse, autocast=False)
        self._use_peepholes, self._leak, self._ratio_on = use_peepholes, leak, ratio_on
        self._trainable_ratio_on, self._periods = trainable_ratio_on, (period_init_min, period_init_max)

    def _dense(self, name: str, inputs: list[tf.Tensor], count: int, memory: Any = None) -> tf.Tensor:
        with tf.variable_scope(name):
            seen = [*inputs, memory] if self._use_peepholes and memory is not None else inputs
            return projected(seen, count * self._num_units)

    def _openness(self, time: tf.Tensor) -> tf.Tensor:
        def log_uniform(shape: Any, dtype: Any, partition_info: Any = None) -> tf.Tensor:
            return tf.exp(tf.random_uniform(shape, math.log(self._periods[0]), math.log(self._periods[1]), dtype))

        shape, start = [self._num_units], tf.constant_initializer(self._ratio_on)
        period = tf.get_variable("period", shape, initializer=log_uniform)
        phase = tf.get_variable("phase", shape, initializer=tf.random_uniform_initializer(0.0, period.initial_value))
        ratio_on = tf.get_variable("ratio_on", shape, initializer=start, trainable=self._trainable_ratio_on)
        since, period = time - tf.cast(phase, time.dtype), tf.cast(period, time.dtype)
        cycle = tf.cast((tf.stop_gradient(since % period - since) + since) / period, tf.float32)
        rising = 2 * cycle / ratio_on
        return tf.where(cycle < ratio_on / 2, rising, tf.where(cycle < ratio_on, 2 - rising, self._leak * cycle))

    def call(self, inputs: Any, state: Any) -> Any:
        (time, x), (c, h) = inputs, state
        i, f = tf.split(tf.sigmoid(self._dense("mask_gates", [x, h], 2, c)), 2, 1)
        new_c = c * f + i * tf.tanh(self._dense("new_input", [x, h], 1))
        new_h = tf.tanh(new_c) * tf.sigmoid(self._dense("output_gate", [x, h], 1, new_c))
        openness = self._openness(time)
        state = LSTMStateTuple(mixed(openness, new_c, c), mixed(openness, new_h, h))
        return state.h, state


@export("contrib.rnn.ConvLSTMCell")
class ConvLSTMCell(RNNCell):
    """An LSTM of images, whose products are convolutions (Shi et al., 2015). 1.15 never uses its `initializers`."""

    def __init__(
        self,
        conv_ndims: int,
        input_shape: Sequence[int],
        output_channels: int,
        kernel_shape: Sequence[int],
        use_bias: bool = True,
        skip_connection: bool = False,
        forget_bias: Any = 1.0,
        initializers: Any = None,
        name: str = "conv_lstm_cell",
    ) -> None:
        super().__init__(name=name)
        if conv_ndims != len(input_shape) - 1:
            raise ValueError(f"The input_shape {input_shape} needs {conv_ndims} sizes and then the channels")
        self._input_shape, self._kernel_shape = tuple(input_shape), tuple(kernel_shape)
        self._output_channels, self._use_bias = output_channels, use_bias
        self._skip_connection, self._forget_bias = skip_connection, forget_bias

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(*[tf.TensorShape([*self._input_shape[:-1], self._output_channels])] * 2)

    @property
    def output_size(self) -> Any:
        *sizes, depth = self._input_shape
        return tf.TensorShape([*sizes, self._output_channels + (depth if self._skip_connection else 0)])

    def call(self, inputs: tf.Tensor, state: Any, scope: Any = None) -> Any:
        (c, h), width = state, 4 * self._output_channels
        x = tf.concat([inputs, h], -1)
        kernel = tf.get_variable("kernel", [*self._kernel_shape, depth_of(x.shape), width], x.dtype)
        gates = tf.nn.convolution(x, kernel, "SAME")
        if self._use_bias:
            gates += tf.get_variable("biases", [width], x.dtype, tf.zeros_initializer())
        i, j, f, o = tf.split(gates, 4, -1)
        c = tf.sigmoid(f + self._forget_bias) * c + tf.sigmoid(i) * tf.tanh(j)
        h = tf.tanh(c) * tf.sigmoid(o)
        h = tf.concat([h, inputs], -1) if self._skip_connection else h
        return h, LSTMStateTuple(c, h)


@export("contrib.rnn.Conv1DLSTMCell")
class Conv1DLSTMCell(ConvLSTMCell):
    def __init__(self, name: str = "conv_1d_lstm_cell", **kwargs: Any) -> None:
        super().__init__(1, name=name, **kwargs)


@export("contrib.rnn.Conv2DLSTMCell")
class Conv2DLSTMCell(ConvLSTMCell):
    def __init__(self, name: str = "conv_2d_lstm_cell", **kwargs: Any) -> None:
        super().__init__(2, name=name, **kwargs)


@export("contrib.rnn.Conv3DLSTMCell")
class Conv3DLSTMCell(ConvLSTMCell):
    def __init__(self, name: str = "conv_3d_lstm_cell", **kwargs: Any) -> None:
        super().__init__(3, name=name, **kwargs)


@export("contrib.rnn.SRUCell")
class SRUCell(UnitsCell):
    """The simple recurrent unit of Lei et al. (2017), whose gates see only the input."""

    def build(self, inputs_shape: tf.TensorShape) -> None:
        self._kernel = self.add_weight("kernel", [depth_of(inputs_shape), 4 * self._num_units])
        self._bias = self.add_weight("bias", [2 * self._num_units], initializer=tf.zeros_initializer())
        self.built = True

    def call(self, inputs: tf.Tensor, state: tf.Tensor) -> Any:
        candidate, gates, skip = tf.split(tf.matmul(inputs, self._kernel), [n * self._num_units for n in (1, 2, 1)], 1)
        forget, reset = tf.split(tf.sigmoid(gates + self._bias), 2, 1)
        state = mixed(forget, state, candidate)
        return mixed(reset, self._activation(state), skip), state


class _IndependentCell(UnitsCell):
    """A cell in which each unit sees only its own state (Li et al., 2018)."""

    _kernel_initializer = _bias_initializer = None

    def _gates(self, prefix: str, count: int, depth: int, bias: float = 0) -> tuple[Any, Any, Any]:
        width, biases = count * self._num_units, self._bias_initializer or tf.constant_initializer(bias)
        kernel = "candidate/kernel" if prefix == "candidate/" else f"{prefix}kernel_w"
        return (
            self.add_weight(kernel, [depth, width], initializer=self._kernel_initializer),
            self.add_weight(f"{prefix}kernel_u", [1, width], initializer=tf.random_uniform_initializer(-1, 1)),
            self.add_weight(f"{prefix}bias", [width], initializer=biases),
        )

    def _before_activation(self, weights: Any, inputs: tf.Tensor, state: tf.Tensor) -> list[tf.Tensor]:
        count = depth_of(weights[2].shape) // self._num_units
        return tf.split(tf.matmul(inputs, weights[0]) + tf.tile(state, [1, count]) * weights[1] + weights[2], count, 1)


@export("contrib.rnn.IndRNNCell")
class IndRNNCell(_IndependentCell):
    """A BasicRNNCell whose recurrent weights are a diagonal."""

    def build(self, inputs_shape: tf.TensorShape) -> None:
        self._only = self._gates("", 1, depth_of(inputs_shape))
        self.built = True

    def call(self, inputs: tf.Tensor, state: tf.Tensor) -> Any:
        state = self._activation(self._before_activation(self._only, inputs, state)[0])
        return state, state


@export("contrib.rnn.IndyGRUCell")
class IndyGRUCell(_IndependentCell):
    """A GRU whose recurrent weights are diagonals."""

    def __init__(
        self,
        num_units: int,
        activation: Any = None,
        reuse: Any = None,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype)
        self._kernel_initializer, self._bias_initializer = kernel_initializer, bias_initializer

    def build(self, inputs_shape: tf.TensorShape) -> None:
        self._of_gates = self._gates("gates/", 2, depth_of(inputs_shape), bias=1)
        self._of_candidate = self._gates("candidate/", 1, depth_of(inputs_shape))
        self.built = True

    def call(self, inputs: tf.Tensor, state: tf.Tensor) -> Any:
        reset, update = map(tf.sigmoid, self._before_activation(self._of_gates, inputs, state))
        [candidate] = self._before_activation(self._of_candidate, inputs, reset * state)
        state = mixed(update, state, self._activation(candidate))
        return state, state


@export("contrib.rnn.IndyLSTMCell")
class IndyLSTMCell(_IndependentCell):
    """An LSTM whose recurrent weights are diagonals."""

    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        activation: Any = None,
        reuse: Any = None,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype)
        self._kernel_initializer, self._bias_initializer = kernel_initializer, bias_initializer
        self._forget_bias = forget_bias

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._num_units, self._num_units)

    def build(self, inputs_shape: tf.TensorShape) -> None:
        self._of_gates = self._gates("", 4, depth_of(inputs_shape))
        self.built = True

    def call(self, inputs: tf.Tensor, state: Any) -> Any:
        i, j, f, o = self._before_activation(self._of_gates, inputs, state[1])
        c = state[0] * tf.sigmoid(f + self._forget_bias) + tf.sigmoid(i) * self._activation(j)
        h = self._activation(c) * tf.sigmoid(o)
        return h, LSTMStateTuple(c, h)


@export("contrib.rnn.HighwayWrapper")
class HighwayWrapper(Wrapper):
    """Gates between a cell's input and its output (Srivastava et al., 2015)."""

    def __init__(self, cell: Any, couple_carry_transform_gates: bool = True, carry_bias_init: float = 1.0) -> None:
        super().__init__(cell)
        self._are_coupled, self._carry_bias_init = couple_carry_transform_gates, carry_bias_init

    def _highway(self, x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
        def gate(name: str, bias: float) -> tf.Tensor:
            kernel = tf.get_variable(f"{name}_w", [depth, depth])
            return tf.sigmoid(affine([x], kernel, tf.get_variable(f"{name}_b", [depth], None, constant(bias))))

        depth, constant = depth_of(x.shape.merge_with(y.shape)), tf.constant_initializer
        carry = gate("carry", self._carry_bias_init)
        return x * carry + y * (1 - carry if self._are_coupled else gate("transform", -self._carry_bias_init))

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        outputs, state = self._cell(inputs, state, scope=scope)
        return tf.nest.map_structure(self._highway, inputs, outputs), state


@export("contrib.rnn.CompiledWrapper")
class CompiledWrapper(Wrapper):
    """The cell itself, since every cell is compiled."""

    def __init__(self, cell: Any, compile_stateful: bool = False) -> None:
        super().__init__(cell)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        return self._cell(inputs, state, scope=scope)
