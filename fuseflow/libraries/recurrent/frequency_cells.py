"""LSTMs that recur along windows of their input's frequencies, as well as in time (Sainath and Li, 2016).

TensorFlow 1.15 never uses their `initializer`.
"""

from __future__ import annotations

import collections
from collections.abc import Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.recurrent.base import RNNCell, affine, depth_of
from fuseflow.libraries.recurrent.research_cells import in_shards


class _FrequencyCell(RNNCell):
    _num_units: int
    _feature_size: Any
    _frequency_skip: Any
    _num_unit_shards: int
    _use_peepholes: bool
    _cell_clip: Any
    _forget_bias: Any
    _gates = "IJFO"  # without F, the forget gate is one less the input gate

    def _windows(self, x: tf.Tensor, start: int, span: int) -> list[tf.Tensor]:
        firsts = range(start, start + span - self._feature_size + 1, self._frequency_skip)
        return [x[:, first : first + self._feature_size] for first in firsts]

    def _affine_weights(self, suffix: str, dtype: Any) -> tuple[Any, Any]:
        shape = [self._feature_size + 2 * self._num_units, len(self._gates) * self._num_units]
        kernel = in_shards(f"W{suffix}", shape, dtype, self._num_unit_shards)
        return kernel, tf.get_variable(f"B{suffix}", shape[1:], dtype, tf.zeros_initializer())

    def _peepholes(self, suffixes: Sequence[str], dtype: Any) -> dict[str, list[Any]]:
        """For each gate, its weights for each of the memories that it sees."""
        return {
            gate: [tf.get_variable(f"W_{gate}_diag{suffix}", [self._num_units], dtype) for suffix in suffixes]
            for gate in "FIO"
            if self._use_peepholes and gate in self._gates
        }

    def _split(self, inputs: list[tf.Tensor], weights: Any) -> dict[str, tf.Tensor]:
        return dict(zip(self._gates, tf.split(affine(inputs, *weights), len(self._gates), 1)))

    def _opened(self, gate: str, x: Any, peepholes: Any, memories: Sequence[tf.Tensor]) -> tf.Tensor:
        total = x[gate] + self._forget_bias if gate == "F" else x[gate]
        return tf.sigmoid(sum((w * c for w, c in zip(peepholes.get(gate, ()), memories)), total))

    def _memory(self, own: tf.Tensor, x: Any, peepholes: Any, memories: Sequence[tf.Tensor]) -> tf.Tensor:
        i = self._opened("I", x, peepholes, memories)
        c = (self._opened("F", x, peepholes, memories) if "F" in x else 1 - i) * own + i * tf.tanh(x["J"])
        return c if self._cell_clip is None else tf.clip_by_value(c, -self._cell_clip, self._cell_clip)


@export("contrib.rnn.TimeFreqLSTMCell")
class TimeFreqLSTMCell(_FrequencyCell):
    """Each window also sees the output of the one before. The state and the output have its sizes for each window."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_unit_shards: int = 1,
        forget_bias: Any = 1.0,
        feature_size: int | None = None,
        frequency_skip: int = 1,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._use_peepholes, self._cell_clip = num_units, use_peepholes, cell_clip
        self._num_unit_shards, self._forget_bias = num_unit_shards, forget_bias
        self._feature_size, self._frequency_skip = feature_size, frequency_skip

    state_size = property(lambda self: 2 * self._num_units)
    output_size = property(lambda self: self._num_units)

    def call(self, inputs: tf.Tensor, state: tf.Tensor) -> Any:
        weights, peepholes = self._affine_weights("", inputs.dtype), self._peepholes([""], inputs.dtype)
        units, parts = self._num_units, []
        h = tf.zeros_like(state[:, :units])
        for k, window in enumerate(self._windows(inputs, 0, depth_of(inputs.shape))):
            c, h_in_time = tf.split(state[:, 2 * k * units : 2 * (k + 1) * units], 2, 1)
            x = self._split([window, h_in_time, h], weights)
            c = self._memory(c, x, peepholes, [c])
            h = self._opened("O", x, peepholes, [c]) * tf.tanh(c)
            parts += [c, h]
        return tf.concat(parts[1::2], 1), tf.concat(parts, 1)


@export("contrib.rnn.GridLSTMCell")
class GridLSTMCell(_FrequencyCell):
    """Each window has an LSTM in time and one in frequency. Bands of the input may have their own weights."""

    _directions: tuple[str, ...] = ("",)

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        share_time_frequency_weights: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_unit_shards: int = 1,
        forget_bias: Any = 1.0,
        feature_size: int | None = None,
        frequency_skip: int | None = None,
        num_frequency_blocks: Sequence[int] | None = None,
        start_freqindex_list: Sequence[int] | None = None,
        end_freqindex_list: Sequence[int] | None = None,
        couple_input_forget_gates: bool = False,
        state_is_tuple: bool = True,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        if num_frequency_blocks is None:
            raise ValueError("A GridLSTMCell needs num_frequency_blocks: the number of windows in each band")
        self._num_units, self._use_peepholes, self._cell_clip = num_units, use_peepholes, cell_clip
        self._num_unit_shards, self._forget_bias = num_unit_shards, forget_bias
        self._feature_size, self._frequency_skip = feature_size, frequency_skip
        self._counts, self._gates = list(num_frequency_blocks), "IJO" if couple_input_forget_gates else "IJFO"
        self._bands = list(zip(start_freqindex_list or (), end_freqindex_list or (), strict=True))
        self._axes = ["freq"] if share_time_frequency_weights else ["freq", "time"]
        self._fields = [
            f"{direction}state_f{window:02}_b{band:02}_{part}"
            for direction in self._directions
            for band, count in enumerate(self._counts)
            for window in range(count)
            for part in "cm"
        ]
        kind = f"{'Bidirectional' if len(self._directions) > 1 else ''}GridLSTMStateTuple"
        self.state_tuple_type: Any = collections.namedtuple(kind, self._fields) if state_is_tuple else None

    @property
    def state_size(self) -> Any:
        kind = self.state_tuple_type
        return kind(*[self._num_units] * len(self._fields)) if kind else self.output_size

    @property
    def output_size(self) -> Any:
        return self._num_units * len(self._fields)

    def _banded(self, inputs: tf.Tensor, offset: int = 0) -> list[list[tf.Tensor]]:
        """The windows of each band, moved up by `offset`, with zeros for what is then outside the input."""
        bands = self._bands or [(0, depth_of(inputs.shape))]
        padded = tf.pad(inputs, [[0, 0], [max(-offset, 0), max(offset, 0)]])
        windows = [self._windows(padded, start + max(offset, 0), end - start) for start, end in bands]
        if (counts := [*map(len, windows)]) != self._counts:
            raise ValueError(f"num_frequency_blocks is {self._counts}, but the input has {counts} windows")
        return windows

    def _swept(self, bands: list[list[tf.Tensor]], state: Sequence[tf.Tensor]) -> tuple[list[Any], list[Any]]:
        """The outputs in time and in frequency of each window in turn, and its c and h in time."""
        outputs, new, old, dtype = [], [], iter(state), bands[0][0].dtype
        for band, windows in enumerate(bands):
            weights = [self._affine_weights(f"_{axis[0]}_{band}", dtype) for axis in self._axes]
            holes = [self._peepholes([f"_{axis}f_{band}", f"_{axis}t_{band}"], dtype) for axis in self._axes]
            c = h = tf.zeros_like(state[0])
            for window in windows:
                before, h_in_time = [c, next(old)], next(old)
                xs = [self._split([window, h_in_time, h], each) for each in weights]
                axes = (xs[0], holes[0]), (xs[-1], holes[-1])
                after = [self._memory(own, x, seen, before) for own, (x, seen) in zip(before, axes)]
                h, h_in_time = (self._opened("O", x, seen, after) * tf.tanh(own) for own, (x, seen) in zip(after, axes))
                c = after[0]
                outputs += [h_in_time, h]
                new += [after[1], h_in_time]
        return outputs, new

    def call(self, inputs: tf.Tensor, state: Any) -> Any:
        kind = self.state_tuple_type
        outputs, new = self._swept(self._banded(inputs), state if kind else tf.split(state, len(self._fields), 1))
        return tf.concat(outputs, 1), kind(*new) if kind else tf.concat(new, 1)


@export("contrib.rnn.BidirectionalGridLSTMCell")
class BidirectionalGridLSTMCell(GridLSTMCell):
    """A GridLSTMCell up the frequencies, and another down them, whose windows are moved by `backward_slice_offset`."""

    _directions = "fwd_", "bwd_"

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        share_time_frequency_weights: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_unit_shards: int = 1,
        forget_bias: Any = 1.0,
        feature_size: int | None = None,
        frequency_skip: int | None = None,
        num_frequency_blocks: Sequence[int] | None = None,
        start_freqindex_list: Sequence[int] | None = None,
        end_freqindex_list: Sequence[int] | None = None,
        couple_input_forget_gates: bool = False,
        backward_slice_offset: int = 0,
        reuse: Any = None,
    ) -> None:
        gates = use_peepholes, share_time_frequency_weights, cell_clip, initializer, num_unit_shards, forget_bias
        windows = feature_size, frequency_skip, num_frequency_blocks, start_freqindex_list, end_freqindex_list
        super().__init__(num_units, *gates, *windows, couple_input_forget_gates, True, reuse)
        self._backward_slice_offset = int(backward_slice_offset)

    def call(self, inputs: tf.Tensor, state: Any) -> Any:
        half = len(state) // 2
        with tf.variable_scope("fwd"):
            up = self._swept(self._banded(inputs), state[:half])
        with tf.variable_scope("bwd"):
            down = self._swept([band[::-1] for band in self._banded(inputs, self._backward_slice_offset)], state[half:])
        return tf.concat(up[0] + down[0], 1), self.state_tuple_type(*up[1], *down[1])
