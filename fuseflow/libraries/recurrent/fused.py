"""Cells that take a whole sequence at once, with time as the first axis."""

from __future__ import annotations

import abc
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.ops.sequences.blocks import lstm_over_time, size_of
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.layers.base import Layer
from fuseflow.libraries.recurrent.base import LSTMStateTuple, depth_of


@export("contrib.rnn.FusedRNNCell")
class FusedRNNCell(abc.ABC):
    """The base of fused cells."""

    @abc.abstractmethod
    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        """The outputs and the last state. `inputs` is [time, batch, depth] or a list of steps, as the outputs are."""


@export("contrib.rnn.FusedRNNCellAdaptor")
class FusedRNNCellAdaptor(FusedRNNCell):
    """An RNNCell as a fused cell, by `static_rnn` or `dynamic_rnn`."""

    def __init__(self, cell: Any, use_dynamic_rnn: bool = False) -> None:
        self._cell, self._use_dynamic_rnn = cell, use_dynamic_rnn

    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        is_list = isinstance(inputs, list)
        if self._use_dynamic_rnn:
            whole = tf.stack(inputs) if is_list else inputs
            outputs, state = tf.nn.dynamic_rnn(
                self._cell, whole, sequence_length, initial_state, dtype, time_major=True, scope=scope
            )
            return tf.unstack(outputs) if is_list else outputs, state
        steps = inputs if is_list else tf.unstack(inputs)
        outputs, state = tf.nn.static_rnn(self._cell, steps, initial_state, dtype, sequence_length, scope)
        return outputs if is_list else tf.stack(outputs), state


@export("contrib.rnn.TimeReversedFusedRNN")
class TimeReversedFusedRNN(FusedRNNCell):
    """Runs a fused cell from each sequence's end to its start. A list of steps is reversed whole."""

    def __init__(self, cell: Any) -> None:
        self._cell = cell

    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        def turned(x: Any) -> Any:
            is_whole = sequence_length is None or isinstance(x, list)
            return x[::-1] if is_whole else tf.reverse_sequence(x, sequence_length, seq_axis=0, batch_axis=1)

        options = {"initial_state": initial_state, "dtype": dtype, "sequence_length": sequence_length, "scope": scope}
        outputs, state = self._cell(turned(inputs), **options)
        return turned(outputs), state


@export("contrib.rnn.LSTMBlockWrapper")
class LSTMBlockWrapper(Layer):
    """The base of fused LSTMs. A subclass has `num_units`, and gives each step's c and h from `_call_cell`."""

    @property
    def num_units(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} does not define num_units")

    def _call_cell(
        self, inputs: Any, initial_cell_state: Any, initial_output: Any, dtype: Any, sequence_length: Any
    ) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define _call_cell")

    def call(self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None) -> Any:
        x = tf.convert_to_tensor(inputs)
        if initial_state is None:
            if dtype is None:
                raise ValueError(f"{type(self).__name__} needs an initial_state or a dtype")
            initial_state = [tf.zeros([size_of(x, 1), self.num_units], dtype)] * 2
        if len(initial_state) != 2:
            raise ValueError(f"The initial_state of an LSTM is c and h, but this has {len(initial_state)} parts")
        firsts = [tf.convert_to_tensor(each) for each in initial_state]
        lengths = None if sequence_length is None else tf.cast(sequence_length, tf.int32)
        memories, outputs = self._call_cell(x, firsts[0], firsts[1], dtype or firsts[0].dtype, lengths)
        if lengths is None:
            state = LSTMStateTuple(memories[-1], outputs[-1])
        else:
            ends = tf.stack([tf.maximum(lengths - 1, 0), tf.range(tf.size(lengths))], 1)
            pairs = zip(firsts, (memories, outputs))
            state = LSTMStateTuple._make(tf.where(lengths > 0, tf.gather_nd(y, ends), first) for first, y in pairs)
            outputs *= tf.cast(tf.range(size_of(x, 0))[:, None] < lengths, outputs.dtype)[..., None]
        return tf.unstack(outputs) if isinstance(inputs, list) else outputs, state


@export("contrib.rnn.LSTMBlockFusedCell")
class LSTMBlockFusedCell(LSTMBlockWrapper):
    """An LSTM with the variables of an LSTMBlockCell. It multiplies all its inputs by their weights at once."""

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: float | None = None,
        use_peephole: bool = False,
        reuse: Any = None,
        dtype: Any = None,
        name: str = "lstm_fused_cell",
    ) -> None:
        super().__init__(_reuse=reuse, name=name, dtype=dtype)
        self._num_units, self._forget_bias, self._use_peephole = num_units, forget_bias, use_peephole
        self._cell_clip = -1 if cell_clip is None else cell_clip
        self.input_spec = InputSpec(ndim=3)

    @property
    def num_units(self) -> int:
        return self._num_units

    def build(self, input_shape: tf.TensorShape) -> None:
        units = self._num_units
        self._kernel = self.add_weight("kernel", [depth_of(input_shape) + units, 4 * units])
        self._bias = self.add_weight("bias", [4 * units], initializer=tf.zeros_initializer())
        self._peepholes = [self.add_weight(f"w_{gate}_diag", [units]) for gate in "ifo" if self._use_peephole]
        self.built = True

    def _call_cell(
        self, inputs: Any, initial_cell_state: Any, initial_output: Any, dtype: Any, sequence_length: Any
    ) -> Any:
        count = None if sequence_length is None else tf.reduce_max(sequence_length)
        kernel = tf.convert_to_tensor(self._kernel)
        operands = inputs, initial_cell_state, initial_output, kernel, *self._peepholes, self._bias
        made = lstm_over_time(count, operands, self._use_peephole, self._forget_bias, self._cell_clip)
        return made.cs, made.h
