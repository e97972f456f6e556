"""The plain, GRU and LSTM cells, and stacks of cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.sequences.blocks import clipped_for_forward
from fuseflow.frontend.variables.initializers import ones_initializer, zeros_initializer
from fuseflow.frontend.variables.partitioners import fixed_size_partitioner
from fuseflow.frontend.variables.sharing import variable_scope
from fuseflow.libraries.keras import activations, initializers
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.recurrent.base import LayerRNNCell, LSTMStateTuple, RNNCell, affine, check_cell, depth_of


class UnitsCell(LayerRNNCell):
    """A cell with `num_units` units, whose input is a matrix."""

    _configured = "num_units activation reuse"

    def __init__(
        self,
        num_units: int,
        activation: Any = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(_reuse=reuse, name=name, dtype=dtype, **kwargs)
        self.input_spec = InputSpec(ndim=2)
        self._num_units = num_units
        self._activation: Any = activations.get(activation) if activation else maths.tanh

    @property
    def state_size(self) -> Any:
        return self._num_units

    @property
    def output_size(self) -> Any:
        return self._num_units


@export("contrib.rnn.BasicRNNCell", "nn.rnn_cell.BasicRNNCell")
class BasicRNNCell(UnitsCell):
    """`state = output = activation([input, state] @ kernel + bias)`."""

    def build(self, inputs_shape: TensorShape) -> None:
        self._kernel = self.add_weight("kernel", [depth_of(inputs_shape) + self._num_units, self._num_units])
        self._bias = self.add_weight("bias", [self._num_units], initializer=zeros_initializer())
        self.built = True

    def call(self, inputs: Tensor, state: Tensor) -> Any:
        output = self._activation(affine([inputs, state], self._kernel, self._bias))
        return output, output


@export("contrib.rnn.GRUCell", "nn.rnn_cell.GRUCell")
class GRUCell(UnitsCell):
    """The gated recurrent unit of Cho et al. (2014)."""

    _configured = "num_units activation reuse kernel_initializer bias_initializer"
    _names = "gates/kernel", "gates/bias", "candidate/kernel", "candidate/bias"

    def __init__(
        self,
        num_units: int,
        activation: Any = None,
        reuse: Any = None,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype, **kwargs)
        self._kernel_initializer, self._bias_initializer = map(initializers.get, (kernel_initializer, bias_initializer))

    def build(self, inputs_shape: TensorShape) -> None:
        units, names, kernels, biases = self._num_units, self._names, self._kernel_initializer, self._bias_initializer
        depth = depth_of(inputs_shape) + units
        self._gate_kernel = self.add_weight(names[0], [depth, 2 * units], initializer=kernels)
        self._gate_bias = self.add_weight(names[1], [2 * units], initializer=biases or ones_initializer())
        self._candidate_kernel = self.add_weight(names[2], [depth, units], initializer=kernels)
        self._candidate_bias = self.add_weight(names[3], [units], initializer=biases or zeros_initializer())
        self.built = True

    def call(self, inputs: Tensor, state: Tensor) -> Any:
        reset, update = arrays.split(maths.sigmoid(affine([inputs, state], self._gate_kernel, self._gate_bias)), 2, 1)
        candidate = self._activation(affine([inputs, reset * state], self._candidate_kernel, self._candidate_bias))
        output = update * state + (1 - update) * candidate
        return output, output


class _LSTM(UnitsCell):
    """An LSTM with every option. Its subclasses say which are offered."""

    _forget_bias: Any = 1.0
    _state_is_tuple = True
    _use_peepholes = False
    _peephole_order = "fio"  # in which their variables are made
    _cell_clip = _proj_clip = _num_proj = _initializer = None
    _num_unit_shards: int | None = None
    _num_proj_shards: int | None = None

    @property
    def state_size(self) -> Any:
        sizes = LSTMStateTuple(self._num_units, self.output_size)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._num_proj or self._num_units

    def build(self, inputs_shape: TensorShape) -> None:
        units, start = self._num_units, self._initializer
        depth = depth_of(inputs_shape) + self.output_size
        self._kernel = self._matrix("kernel", [depth, 4 * units], self._num_unit_shards)
        self._bias = self.add_weight("bias", [4 * units], initializer=zeros_initializer())
        gates = self._peephole_order if self._use_peepholes else ""
        self._peepholes = {gate: self.add_weight(f"w_{gate}_diag", [units], initializer=start) for gate in gates}
        if self._num_proj:
            self._proj_kernel = self._matrix("projection/kernel", [units, self._num_proj], self._num_proj_shards)
        self.built = True

    def _matrix(self, name: str, shape: list[int], shards: int | None) -> Any:
        partitioner = None if shards is None else fixed_size_partitioner(shards)
        return self.add_weight(name, shape, initializer=self._initializer, partitioner=partitioner)

    def _gate(self, gate: str, x: Tensor, memory: Tensor) -> Tensor:
        return maths.sigmoid(x + self._peepholes[gate] * memory if self._use_peepholes else x)

    def _clipped_memory(self, memory: Tensor) -> Tensor:
        return _clipped(memory, self._cell_clip)

    def call(self, inputs: Tensor, state: Any) -> Any:
        c, h = state if self._state_is_tuple else arrays.split(state, [self._num_units, self.output_size], 1)
        i, j, f, o = arrays.split(affine([inputs, h], self._kernel, self._bias), 4, 1)
        c = self._gate("f", f + self._forget_bias, c) * c + self._gate("i", i, c) * self._activation(j)
        c = self._clipped_memory(c)
        h = self._gate("o", o, c) * self._activation(c)
        if self._num_proj:
            h = _clipped(maths.matmul(h, self._proj_kernel), self._proj_clip)
        return h, LSTMStateTuple(c, h) if self._state_is_tuple else arrays.concat([c, h], 1)


def _clipped(x: Tensor, limit: Any) -> Tensor:
    return x if limit is None else maths.clip_by_value(x, -limit, limit)


@export("contrib.rnn.BasicLSTMCell", "nn.rnn_cell.BasicLSTMCell")
class BasicLSTMCell(_LSTM):
    """An LSTM without peepholes, clipping or projection."""

    _configured = "num_units forget_bias state_is_tuple activation reuse"

    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        state_is_tuple: bool = True,
        activation: Any = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype, **kwargs)
        self._forget_bias, self._state_is_tuple = forget_bias, state_is_tuple


@export("contrib.rnn.LSTMCell", "nn.rnn_cell.LSTMCell")
class LSTMCell(_LSTM):
    """An LSTM, with the optional peepholes, clipping and projection of Sak et al. (2014)."""

    _configured = (
        "num_units use_peepholes cell_clip initializer num_proj proj_clip num_unit_shards num_proj_shards forget_bias"
        " state_is_tuple activation reuse"
    )

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_proj: Any = None,
        proj_clip: Any = None,
        num_unit_shards: int | None = None,
        num_proj_shards: int | None = None,
        forget_bias: Any = 1.0,
        state_is_tuple: bool = True,
        activation: Any = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype, **kwargs)
        self._forget_bias, self._state_is_tuple, self._use_peepholes = forget_bias, state_is_tuple, use_peepholes
        self._cell_clip, self._proj_clip = cell_clip, proj_clip
        self._num_proj, self._initializer = num_proj, initializers.get(initializer)
        self._num_unit_shards, self._num_proj_shards = num_unit_shards, num_proj_shards


@export("contrib.rnn.LSTMBlockCell")
class LSTMBlockCell(_LSTM):
    """An LSTM whose variables are those of an LSTMCell."""

    _peephole_order = "ifo"

    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        cell_clip: Any = None,
        use_peephole: bool = False,
        dtype: Any = None,
        reuse: Any = None,
        name: str = "lstm_cell",
    ) -> None:
        super().__init__(num_units, None, reuse, name, dtype)
        self._forget_bias, self._use_peepholes = forget_bias, use_peephole
        self._cell_clip = cell_clip if cell_clip is not None and cell_clip > 0 else None

    def _clipped_memory(self, memory: Tensor) -> Tensor:
        return memory if self._cell_clip is None else clipped_for_forward(memory, self._cell_clip)


@export("contrib.rnn.GRUBlockCellV2")
class GRUBlockCellV2(GRUCell):
    """A GRU whose variables are those of a GRUCell."""

    def __init__(
        self, num_units: Any = None, cell_size: int | None = None, reuse: Any = None, name: str = "gru_cell"
    ) -> None:
        if (num_units is None) == (cell_size is None):
            raise ValueError("Exactly one of num_units or cell_size must be provided.")
        super().__init__(cell_size or num_units, reuse=reuse, name=name)


@export("contrib.rnn.GRUBlockCell")
class GRUBlockCell(GRUBlockCellV2):
    """A GRU whose variables have their older names."""

    _names = "w_ru", "b_ru", "w_c", "b_c"


@export("contrib.rnn.MultiRNNCell", "nn.rnn_cell.MultiRNNCell")
class MultiRNNCell(RNNCell):
    """A stack of cells, each of which takes the output of the one before."""

    def __init__(self, cells: Sequence[Any], state_is_tuple: bool = True) -> None:
        super().__init__()
        if not cells:
            raise ValueError("Must specify at least one cell for MultiRNNCell.")
        if not nest.is_nested(cells):
            raise TypeError(f"cells must be a list or tuple, but saw: {cells}.")
        self._cells, self._state_is_tuple = [check_cell("cells", cell) for cell in cells], state_is_tuple
        self._layers.append(self._cells)  # unlike a wrapper, it lists its cells' variables as its own
        for index, cell in enumerate(cells):
            self._track_cell(cell, f"cell-{index}")
        if not state_is_tuple and any(nest.is_nested(cell.state_size) for cell in cells):
            raise ValueError("Some cells return tuples of states, but the flag state_is_tuple is not set.")

    def _tracked(self, getter: Any, *args: Any, **kwargs: Any) -> Any:
        return getter(*args, **kwargs)

    @property
    def state_size(self) -> Any:
        sizes = tuple(cell.state_size for cell in self._cells)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._cells[-1].output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        if not self._state_is_tuple:
            return super().zero_state(batch_size, dtype)
        with name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
            return tuple(cell.zero_state(batch_size, dtype) for cell in self._cells)

    def call(self, inputs: Any, state: Any) -> Any:
        if not self._state_is_tuple:
            state = arrays.split(state, [cell.state_size for cell in self._cells], 1)
        elif not nest.is_nested(state) or len(state) < len(self._cells):
            raise ValueError(f"Expected state to be a tuple of length {len(self._cells)}, but received: {state}")
        states = []
        for i, cell in enumerate(self._cells):
            with variable_scope(f"cell_{i}"):
                inputs, new_state = cell(inputs, state[i])
            states.append(new_state)
        return inputs, tuple(states) if self._state_is_tuple else arrays.concat(states, 1)
