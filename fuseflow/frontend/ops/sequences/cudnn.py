"""The recurrent layers of cuDNN as compositions, so that they run on any device.

All the parameters of a stack are one vector. It has each cell's matrices, and then each cell's biases. The cells go
layer by layer, forwards and then backwards. A cell has a [units, depth] matrix for each gate's input and then a
[units, units] one for each gate's state, and a bias to go with each matrix.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import composition, on_import
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.activations import relu
from fuseflow.frontend.ops.nn.dropout import dropout as dropped
from fuseflow.frontend.ops.sequences.blocks import along_time, lstm_step, recur, size_of

GATES = {"lstm": 4, "gru": 3, "rnn_tanh": 1, "rnn_relu": 1}  # of an LSTM: i, f, c, o. Of a GRU: reset, update, c
DIRECTIONS = {"unidirectional": 1, "bidirectional": 2}
OPTIONS = 'rnn_mode="lstm" input_mode="linear_input" direction="unidirectional" dropout=0.0 seed=0 seed2=0'
OUTPUTS = "output=T output_h=T output_c=T reserve_space=T"


@dataclass(frozen=True)
class Stack:
    """The sizes of a stack. `units` and `depth`, which is that of its input, may be tensors."""

    mode: str
    layers: int
    units: Any
    depth: Any
    direction: str = "unidirectional"
    input_mode: str = "linear_input"

    def __post_init__(self) -> None:
        check_options(self.mode, self.direction, self.input_mode)
        are_known = isinstance(self.depth, int) and isinstance(self.units, int)
        if self.input_mode == "skip_input" or (
            self.input_mode == "auto_select" and (not are_known or self.depth == self.units)
        ):
            raise NotImplementedError(f"fuseflow does not support the input_mode {self.input_mode!r} of cuDNN here")

    @property
    def sides(self) -> int:
        return DIRECTIONS[self.direction]

    @property
    def per_cell(self) -> int:
        """How many matrices a cell has, and how many biases."""
        return 2 * GATES[self.mode]

    @property
    def depths(self) -> list[Any]:
        """That of each cell's input."""
        return [self.depth] * self.sides + [self.sides * self.units] * self.sides * (self.layers - 1)

    @property
    def weight_shapes(self) -> list[tuple[Any, Any]]:
        return [(self.units, n) for depth in self.depths for n in (depth, self.units) for _ in range(GATES[self.mode])]

    @property
    def bias_shapes(self) -> list[list[Any]]:
        return [[self.units] for _ in self.weight_shapes]

    @property
    def size(self) -> Any:
        return sum(rows * (columns + 1) for rows, columns in self.weight_shapes)

    def unpacked(self, params: Any, gates_together: bool = False) -> tuple[list[Tensor], list[Tensor]]:
        """The matrices and the biases. With `gates_together`, each cell has only two of each."""
        together = GATES[self.mode] if gates_together else 1
        shapes = [(together * rows, columns) for rows, columns in self.weight_shapes[::together]]
        sizes = [rows * columns for rows, columns in shapes] + [rows for rows, _ in shapes]
        parts = arrays.split(arrays.reshape(params, [self.size]), convert_to_tensor(sizes), 0, num=len(sizes))
        return [arrays.reshape(part, shape) for part, shape in zip(parts, shapes)], parts[len(shapes) :]

    def run(
        self, x: Tensor, state: Sequence[Any], params: Any, lengths: Any = None, dropout: Any = 0, seed: Any = None
    ) -> tuple[Tensor, list[Tensor]]:
        """The outputs for `x`, which is [time, batch, depth], and the last state. A state is h, and for an LSTM c."""
        weights, biases = self.unpacked(params, gates_together=True)
        is_read = None if lengths is None else arrays.range(size_of(x, 0))[:, None] < maths.cast(lengths, dtypes.int32)
        lasts = []
        for layer in range(self.layers):
            if layer and (isinstance(dropout, Tensor) or dropout):
                x = dropped(x, rate=dropout, seed=seed + layer if seed else None)
            outputs = []
            for cell in range(layer * self.sides, (layer + 1) * self.sides):
                gates = along_time(x, weights[2 * cell], transposed=True) + biases[2 * cell]
                own = weights[2 * cell + 1], biases[2 * cell + 1]
                y, last = self._run_cell(gates, [each[cell] for each in state], *own, is_read, bool(cell % self.sides))
                outputs.append(y)
                lasts.append(last)
            x = arrays.concat(outputs, 2)
        return x, [arrays.stack(each) for each in zip(*lasts)]

    def _run_cell(self, gates: Tensor, state: Any, kernel: Tensor, bias: Tensor, is_read: Any, backwards: bool) -> Any:
        def step(rows: list[Tensor], state: list[Tensor]) -> Any:
            new = self._advanced(rows[0], maths.matmul(state[0], kernel, transpose_b=True) + bias, state)
            if is_read is None:
                return new[:1], new
            kept = [arrays.where(rows[1], after, before) for before, after in zip(state, new)]
            return [arrays.where(rows[1], new[0], arrays.zeros_like(new[0]))], kept

        [outputs], last = recur(step, [gates] if is_read is None else [gates, is_read], state, 1, backwards)
        return outputs, last

    def _advanced(self, of_input: Tensor, of_state: Tensor, state: list[Tensor]) -> list[Tensor]:
        if self.mode == "lstm":
            made = lstm_step(of_input + of_state, state[1], None, 0.0, 0.0, "ifco")
            return [made.h, made.cs]
        if self.mode != "gru":
            return [(relu if self.mode == "rnn_relu" else maths.tanh)(of_input + of_state)]
        x, h = arrays.split(of_input, 3, 1), arrays.split(of_state, 3, 1)
        reset, update = maths.sigmoid(x[0] + h[0]), maths.sigmoid(x[1] + h[1])
        return [(1 - update) * maths.tanh(x[2] + reset * h[2]) + update * state[0]]


def check_options(mode: str, direction: str, input_mode: str) -> None:
    choices = [GATES, DIRECTIONS, ("linear_input", "skip_input", "auto_select")]
    for name, value, allowed in zip(("rnn_mode", "direction", "input_mode"), (mode, direction, input_mode), choices):
        if value not in allowed:
            raise ValueError(f"The {name} of a cuDNN layer is one of {', '.join(allowed)}, not {value!r}")


def packed(parts: Sequence[Any]) -> Tensor:
    """The vector of parameters, from the matrices and then the biases."""
    return arrays.concat([arrays.reshape(part, [-1]) for part in parts], 0)


@composition(
    "CudnnRNNV3",
    signature=f"T T T T int32 -> {OUTPUTS} host_reserved=int8; {OPTIONS} num_proj==0 is_training=True time_major=True",
)
def cudnn_rnn(
    x: Any,
    h: Any,
    c: Any,
    params: Any,
    lengths: Any,
    *,
    rnn_mode: str,
    input_mode: str,
    direction: str,
    dropout: float,
    seed: int | None,
    is_training: bool,
    time_major: bool = True,
) -> list[Tensor]:
    """Unless `time_major`, the batch comes first in the states too."""
    check_options(rnn_mode, direction, input_mode)
    tensors = [convert_to_tensor(each) for each in ((x, h, c) if rnn_mode == "lstm" else (x, h))]
    x, *state = tensors if time_major else [arrays.transpose(each, [1, 0, 2]) for each in tensors]
    if (cells := state[0].shape.with_rank(3)[0].value) is None:
        raise NotImplementedError("fuseflow needs to know the number of layers of a cuDNN op from its state's shape")
    layers = cells // DIRECTIONS[direction]
    stack = Stack(rnn_mode, layers, size_of(state[0], 2), size_of(x, 2), direction, input_mode)
    y, last = stack.run(x, state, params, lengths, dropout if is_training else 0, seed)
    results = [y, *last] if time_major else [arrays.transpose(each, [1, 0, 2]) for each in (y, *last)]
    return [*results, *[arrays.zeros([0], x.dtype)] * (4 - len(results)), arrays.zeros([0], dtypes.int8)]


@on_import("CudnnRNN", signature=f"T T T T -> {OUTPUTS}; {OPTIONS} is_training=True")
@on_import("CudnnRNNV2", signature=f"T T T T -> {OUTPUTS} host_reserved=int8; {OPTIONS} is_training=True")
def import_without_lengths(node: Any, *inputs: Tensor) -> list[Tensor]:
    names = "rnn_mode", "input_mode", "direction", "dropout", "seed", "is_training"
    x, h, c, params = inputs
    results = cudnn_rnn(x, h, c, params, None, **{name: node.attrs[name] for name in names})
    return results[:4] if node.type == "CudnnRNN" else results


@composition("CudnnRNNParamsSize", signature=f"int32 int32 int32 -> params_size=S; T:type S:type {OPTIONS} num_proj==0")
def params_size(layers: Any, units: Any, depth: Any, *, S: Any, rnn_mode: str, input_mode: str, direction: str) -> Any:
    one, two = (Stack(rnn_mode, count, units, depth, direction, input_mode).size for count in (1, 2))
    return maths.cast(one + (layers - 1) * (two - one), S)


@composition(
    "CudnnRNNCanonicalToParams",
    signature=f"int32 int32 int32 num_params*T num_params*T -> params=T; num_params:int {OPTIONS}",
)
def canonical_to_params(layers: Any, units: Any, depth: Any, *parts: Tensor) -> Tensor:
    return packed(parts)


@composition(
    "CudnnRNNParamsToCanonical",
    signature=f"int32 int32 int32 T -> weights=num_params*T biases=num_params*T; num_params:int {OPTIONS}",
)
def params_to_canonical(
    _: Any, units: Any, depth: Any, params: Tensor, *, num_params: int, rnn_mode: str, input_mode: str, direction: str
) -> list[Tensor]:
    check_options(rnn_mode, direction, input_mode)
    layers = num_params // (2 * GATES[rnn_mode] * DIRECTIONS[direction])
    weights, biases = Stack(rnn_mode, layers, units, depth, direction, input_mode).unpacked(params)
    return weights + biases
