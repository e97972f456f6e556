"""Running cells over a sequence in both directions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.variables.sharing import get_variable_scope, variable_scope
from fuseflow.libraries.recurrent.sequences import check_steps, dynamic_rnn, static_rnn


@export("nn.bidirectional_dynamic_rnn")
def bidirectional_dynamic_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[tuple[Any, Any], tuple[Any, Any]]:
    """`dynamic_rnn` forwards and backwards: the pair of outputs, both in the order of `inputs`, and that of states."""
    time_axis, options = int(not time_major), (dtype, parallel_iterations, swap_memory, time_major)

    def flipped(x: Tensor) -> Tensor:
        if sequence_length is None:
            return arrays.reverse(x, [time_axis])
        return arrays.reverse_sequence(x, sequence_length, time_axis, 1 - time_axis)

    with variable_scope(scope or "bidirectional_rnn"):
        forward, state_fw = dynamic_rnn(cell_fw, inputs, sequence_length, initial_state_fw, *options, "fw")
        inputs = nest.map_structure(flipped, inputs)
        backward, state_bw = dynamic_rnn(cell_bw, inputs, sequence_length, initial_state_bw, *options, "bw")
    return (forward, nest.map_structure(flipped, backward)), (state_fw, state_bw)


def _reversed_steps(steps: Sequence[Any], lengths: Any) -> list[Any]:
    if lengths is None:
        return list(reversed(steps))
    leaves = zip(*map(nest.flatten, steps))
    flipped = [arrays.unstack(arrays.reverse_sequence(arrays.stack(each), lengths, 0, 1)) for each in leaves]
    return [nest.pack_sequence_as(steps[0], step) for step in zip(*flipped)]


@export("nn.static_bidirectional_rnn", "contrib.rnn.static_bidirectional_rnn")
def static_bidirectional_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Sequence[Any],
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[list[Any], Any, Any]:
    """`static_rnn` forwards and backwards: each step's two outputs side by side, and the two last states."""
    check_steps(inputs)
    with variable_scope(scope or "bidirectional_rnn"):
        forward, state_fw = static_rnn(cell_fw, inputs, initial_state_fw, dtype, sequence_length, "fw")
        inputs = _reversed_steps(inputs, sequence_length)
        backward, state_bw = static_rnn(cell_bw, inputs, initial_state_bw, dtype, sequence_length, "bw")
    backward = _reversed_steps(backward, sequence_length)
    return nest.map_structure(lambda *pair: arrays.concat(pair, 1), forward, backward), state_fw, state_bw


def _stacked(run: Callable[..., Any], inputs: Any, scope: Any, cells: list[Any], states: list[Any]) -> Any:
    """`run(cell_fw, cell_bw, inputs, state_fw, state_bw)` for each layer in turn."""
    if not all(isinstance(each, list) and each for each in cells):
        raise ValueError("cells_fw and cells_bw must be lists of cells, with one for each layer")
    states = [[None] * len(cells[0]) if each is None else each for each in states]
    if len(set(map(len, cells + states))) > 1:
        raise ValueError("The lists of forward and backward cells and states must have the same length")
    finals = []
    with variable_scope(scope or "stack_bidirectional_rnn"):
        for i, (cell_fw, cell_bw, *first) in enumerate(zip(*cells, *states)):
            with variable_scope(f"cell_{i}"):
                inputs, *last = run(cell_fw, cell_bw, inputs, *first)
            finals.append(last)
    return inputs, *zip(*finals)


@export("contrib.rnn.stack_bidirectional_rnn")
def stack_bidirectional_rnn(
    cells_fw: list[Any],
    cells_bw: list[Any],
    inputs: Sequence[Any],
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[list[Any], Any, Any]:
    """Layers of `static_bidirectional_rnn`, each of which reads both directions of the one before."""

    def run(cell_fw: Any, cell_bw: Any, x: Any, state_fw: Any, state_bw: Any) -> Any:
        here = get_variable_scope()
        return static_bidirectional_rnn(cell_fw, cell_bw, x, state_fw, state_bw, dtype, sequence_length, here)

    return _stacked(run, inputs, scope, [cells_fw, cells_bw], [initial_states_fw, initial_states_bw])


@export("contrib.rnn.stack_bidirectional_dynamic_rnn")
def stack_bidirectional_dynamic_rnn(
    cells_fw: list[Any],
    cells_bw: list[Any],
    inputs: Any,
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    parallel_iterations: int | None = None,
    time_major: bool = False,
    scope: Any = None,
    swap_memory: bool = False,
) -> tuple[Tensor, Any, Any]:
    """Layers of `bidirectional_dynamic_rnn`, each of which reads both directions of the one before."""

    def run(cell_fw: Any, cell_bw: Any, x: Any, state_fw: Any, state_bw: Any) -> Any:
        options = dtype, parallel_iterations, swap_memory, time_major
        outputs, states = bidirectional_dynamic_rnn(cell_fw, cell_bw, x, sequence_length, state_fw, state_bw, *options)
        return arrays.concat(outputs, 2), *states

    return _stacked(run, inputs, scope, [cells_fw, cells_bw], [initial_states_fw, initial_states_bw])
