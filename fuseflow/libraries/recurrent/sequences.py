"""Running a cell over a sequence, in a loop or unrolled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control import TensorArray, while_loop
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.variables.sharing import variable_scope
from fuseflow.libraries.recurrent.base import batch_of_zeros, batch_size_of, check_cell, row_shape

DEFAULT_PARALLEL_ITERATIONS = 32


@export("contrib.rnn.transpose_batch_time")
def transpose_batch_time(x: Tensor) -> Tensor:
    """`x` with its first two axes swapped."""
    if (rank := x.shape.rank) is None:
        return arrays.transpose(x, arrays.concat([[1, 0], arrays.range(2, arrays.rank(x))], 0))
    return x if rank < 2 else arrays.transpose(x, [1, 0, *range(2, rank)])


@export("contrib.rnn.best_effort_input_batch_size")
def best_effort_input_batch_size(flat_input: Sequence[Tensor]) -> Any:
    """The batch size of tensors that are [time, batch, ...]: a number if any of them knows it."""
    return batch_size_of(list(flat_input), 1)


def first_state(cell: Any, given: Any, batch_size: Any, dtype: Any) -> Any:
    if given is not None:
        return given
    if not dtype:
        raise ValueError("If there is no initial_state, you must give a dtype.")
    if hasattr(cell, "get_initial_state"):
        return cell.get_initial_state(inputs=None, batch_size=batch_size, dtype=dtype)
    return cell.zero_state(batch_size, dtype)


def _lengths(sequence_length: Any) -> Tensor | None:
    if sequence_length is None:
        return None
    lengths = maths.cast(sequence_length, dtypes.int32)
    if lengths.shape.rank not in (None, 1):
        raise ValueError(f"sequence_length must be a vector of length batch_size, but saw shape: {lengths.shape}")
    return lengths


def unless_finished(is_finished: Tensor, old: Any, new: Any) -> Any:
    """`new`, but `old` (or zeros, for None) in the finished rows. What has no rows is always new."""

    def choose(before: Any, after: Any) -> Any:
        if isinstance(after, TensorArray) or after.shape.rank == 0:
            return after
        return arrays.where(is_finished, arrays.zeros_like(after) if before is None else before, after)

    afters = nest.flatten(new)
    befores = [None] * len(afters) if old is None else nest.flatten(old)
    return nest.pack_sequence_as(new, [choose(*pair) for pair in zip(befores, afters, strict=True)])


def _step(cell: Any, inputs: Any, state: Any, time: Any, lengths: Tensor | None) -> tuple[Any, Any]:
    output, new_state = cell(inputs, state)
    if lengths is None:
        return output, new_state
    is_finished = time >= lengths
    return unless_finished(is_finished, None, output), unless_finished(is_finished, state, new_state)


def _state_dtype(state: Any) -> Any:
    found = {x.dtype.base_dtype for x in nest.flatten(state)}
    if len(found) != 1:
        raise ValueError("Cannot infer the dtype of the outputs from a state that is empty or mixed: give a dtype")
    return found.pop()


@export("nn.dynamic_rnn")
def dynamic_rnn(
    cell: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[Any, Any]:
    """The outputs of a loop of `cell` over `inputs`, which is [batch, time, ...] unless `time_major`; the last state.

    Past its `sequence_length`, an example's outputs are zero and its state stays as it is.
    """
    check_cell("cell", cell)
    with variable_scope(scope or "rnn"):
        rows = [convert_to_tensor(x) for x in nest.flatten(inputs)]
        rows = rows if time_major else list(map(transpose_batch_time, rows))
        for x in rows:
            if not x.shape.with_rank_at_least(3)[2:].is_fully_defined():
                raise ValueError(f"The depth of the inputs of dynamic_rnn must be known, but one has shape {x.shape}")
        steps, batch_size, lengths = batch_size_of(rows, 0), batch_size_of(rows, 1), _lengths(sequence_length)
        known = TensorShape([size if isinstance(size, int) else None for size in (steps, batch_size)])
        state = first_state(cell, initial_state, batch_size, dtype)
        if lengths is not None:
            rows = [x[: maths.maximum(maths.reduce_max(lengths), 1)] for x in rows]
        count = arrays.shape(rows[0])[0]
        readers = [TensorArray(x.dtype, count, element_shape=x.shape[1:]).unstack(x) for x in rows]
        writers = [
            TensorArray(dtype or _state_dtype(state), count, element_shape=known[1:] + row_shape(size))
            for size in nest.flatten(cell.output_size)
        ]

        def advance(time: Tensor, writers: list[TensorArray], state: Any) -> Any:
            row = nest.pack_sequence_as(inputs, [reader.read(time) for reader in readers])
            output, state = _step(cell, row, state, time, lengths)
            return time + 1, [w.write(time, y) for w, y in zip(writers, nest.flatten(output), strict=True)], state

        hints = parallel_iterations or DEFAULT_PARALLEL_ITERATIONS, True, swap_memory
        _, writers, state = while_loop(lambda time, *_: time < count, advance, (0, writers, state), None, *hints)
        outputs = [writer.stack() for writer in writers]
        if lengths is not None:
            outputs = [arrays.pad(y, [[0, steps - count]] + [[0, 0]] * (len(y.shape) - 1)) for y in outputs]
        for y, writer in zip(outputs, writers):
            y.set_shape(known[:1] + writer.element_shape)
        outputs = outputs if time_major else list(map(transpose_batch_time, outputs))
        return nest.pack_sequence_as(cell.output_size, outputs), state


def check_steps(inputs: Any) -> None:
    if not nest.is_nested(inputs):
        raise TypeError("inputs must be a sequence")
    if not inputs:
        raise ValueError("inputs must not be empty")


@export("nn.static_rnn", "contrib.rnn.static_rnn")
def static_rnn(
    cell: Any,
    inputs: Sequence[Any],
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[list[Any], Any]:
    """As `dynamic_rnn`, unrolled: `inputs` and the outputs are lists with an item for each step."""
    check_cell("cell", cell)
    check_steps(inputs)
    with variable_scope(scope or "rnn") as variables:
        batch_size = batch_size_of([convert_to_tensor(x) for x in nest.flatten(inputs[0])], 0)
        state, lengths, outputs = first_state(cell, initial_state, batch_size, dtype), _lengths(sequence_length), []
        for time, row in enumerate(inputs):
            output, state = _step(cell, row, state, time, lengths)
            outputs.append(output)
            variables.reuse_variables()
        return outputs, state


@export("nn.raw_rnn")
def raw_rnn(
    cell: Any,
    loop_fn: Callable[..., Any],
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    scope: Any = None,
) -> tuple[Any, Any, Any]:
    """A loop of `cell` that `loop_fn` steers. Gives TensorArrays of what was emitted, the state and the loop state.

    `loop_fn(time, output, state, loop_state)` gives `(finished, next_input, state, emitted, loop_state)`. It is first
    called with None for all but the time, and then `emitted` only shows the shape for one example.
    """
    check_cell("cell", cell)
    if not callable(loop_fn):
        raise TypeError("loop_fn must be a callable")
    with variable_scope(scope or "rnn"):
        time = convert_to_tensor(0)
        finished, inputs, state, example, own = loop_fn(time, None, None, None)
        batch_size = batch_size_of([convert_to_tensor(x) for x in nest.flatten(inputs)], 0)
        state = nest.map_structure(convert_to_tensor, state)
        if example is None:
            structure = cell.output_size
            blanks = [batch_of_zeros(batch_size, n, nest.flatten(state)[0].dtype) for n in nest.flatten(structure)]
        else:
            structure = example
            blanks = [batch_of_zeros(batch_size, arrays.shape(x), x.dtype) for x in nest.flatten(structure)]
        writers = [TensorArray(x.dtype, 0, dynamic_size=True, element_shape=x.shape) for x in blanks]

        def advance(time: Tensor, finished: Tensor, inputs: Any, writers: Any, state: Any, carried: Any) -> Any:
            ends, inputs, new_state, emitted, new = loop_fn(time + 1, *cell(inputs, state), carried)
            emitted = nest.flatten(unless_finished(finished, None, emitted))
            writers = [writer.write(time, y) for writer, y in zip(writers, emitted, strict=True)]
            state = unless_finished(finished, state, new_state)
            return time + 1, finished | ends, inputs, writers, state, carried if new is None else new

        start = time, finished, inputs, writers, state, 0 if own is None else own
        hints = parallel_iterations or DEFAULT_PARALLEL_ITERATIONS, True, swap_memory
        *_, writers, state, last = while_loop(lambda _, x, *rest: ~maths.reduce_all(x), advance, start, None, *hints)
        return nest.pack_sequence_as(structure, writers), state, None if own is None else last
