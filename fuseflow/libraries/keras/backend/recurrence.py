"""`tf.keras.backend.rnn`: the loop of every recurrent layer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.exports import export

Step = Callable[[Any, Any], tuple[Any, Any]]


def swap_batch_and_time(x: Any) -> tf.Tensor:
    x = tf.convert_to_tensor(x)
    if x.shape.rank is None or x.shape.rank < 2:
        raise ValueError(
            f"The input of an RNN needs an axis for the batch and one for time, but its shape is {x.shape}"
        )
    return tf.transpose(x, [1, 0, *range(2, x.shape.rank)])


@export("keras.backend.rnn")
def rnn(
    step_function: Step,
    inputs: Any,
    initial_states: Any,
    go_backwards: bool = False,
    mask: Any = None,
    constants: Any = None,
    unroll: bool = False,
    input_length: Any = None,
    time_major: bool = False,
    zero_output_for_mask: bool = False,
) -> tuple[Any, Any, Any]:
    """The last output, all outputs and the last states of `output, states = step_function(x, states + constants)`.

    A step that `mask` rules out keeps the states, and repeats the output before it or gives zeros. With
    `go_backwards`, the outputs are in the order of computing. `input_length` bounds the steps of a loop.
    """
    by_time = tf.convert_to_tensor if time_major else swap_batch_and_time
    inputs = tf.nest.map_structure(by_time, inputs)
    flat = tf.nest.flatten(inputs)
    length, batch = flat[0].shape.with_rank_at_least(2)[:2]
    if mask is not None:
        mask = by_time(tf.cast(mask, tf.bool))
        mask = tf.squeeze(mask, list(range(2, mask.shape.rank))) if (mask.shape.rank or 2) > 2 else mask
    states = tuple(tf.nest.map_structure(tf.convert_to_tensor, state) for state in initial_states)

    def step(x: list[tf.Tensor], states: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...]]:
        output, new = step_function(tf.nest.pack_sequence_as(inputs, x), (*states, *(constants or ())))
        return output, tuple(new)

    if unroll:
        if not length.value:
            raise ValueError("Unrolling requires a fixed number of timesteps")
        last, outputs, states = _unrolled(step, flat, states, mask, go_backwards, zero_output_for_mask)
    else:
        if go_backwards:
            flat, mask = [tf.reverse(x, [0]) for x in flat], None if mask is None else tf.reverse(mask, [0])
        last, outputs, states = _looped(step, flat, states, mask, zero_output_for_mask, input_length)
    for x in tf.nest.flatten(outputs):
        if x.shape.rank is not None and x.shape.rank > 1:
            x.set_shape([length, batch if x.shape[1].value is None else None, *x.shape[2:]])
    return last, outputs if time_major else tf.nest.map_structure(swap_batch_and_time, outputs), states


def _chosen(rows: tf.Tensor, new: Any, old: Any) -> Any:
    pairs = zip(tf.nest.flatten(new), tf.nest.flatten(old), strict=True)
    return tf.nest.pack_sequence_as(new, [tf.where(rows, x, y) for x, y in pairs])


def _zeros_like(structure: Any) -> Any:
    return tf.nest.map_structure(tf.zeros_like, structure)


def _unrolled(
    step: Step, inputs: list[tf.Tensor], states: Any, mask: Any, go_backwards: bool, zeroes: bool
) -> tuple[Any, Any, Any]:
    steps = [list(x) for x in zip(*map(tf.unstack, inputs))]
    rows: list[Any] = [None] * len(steps) if mask is None else tf.unstack(mask, len(steps))
    order = slice(None, None, -1 if go_backwards else 1)
    outputs: list[Any] = []
    for x, kept in zip(steps[order], rows[order]):
        output, new = step(x, states)
        if kept is not None:
            output = _chosen(kept, output, outputs[-1] if outputs else _zeros_like(output))
            new = _chosen(kept, new, states)
        outputs.append(output)
        states = new
    last = outputs[-1]
    if zeroes and mask is not None:
        last = _chosen(rows[order][-1], last, _zeros_like(last))
        # TensorFlow 1.15 does not turn the mask around here, even if the steps went backwards.
        outputs = [_chosen(kept, output, _zeros_like(output)) for kept, output in zip(rows, outputs)]
    return last, tf.nest.map_structure(lambda *each: tf.stack(each), *outputs), list(states)


def _shaped_like(old: Any, new: Any) -> Any:
    parts = [tf.convert_to_tensor(x) for x in tf.nest.flatten(new)]
    for before, after in zip(tf.nest.flatten(old), parts):
        after.set_shape(before.shape)
    return tf.nest.pack_sequence_as(old, parts)


def _looped(
    step: Step, inputs: list[tf.Tensor], states: Any, mask: Any, zeroes: bool, limit: Any
) -> tuple[Any, Any, Any]:
    # A step outside the loop tells the outputs' types, and lets a cell make its weights and dropout masks there.
    blank = _zeros_like(step([x[0] for x in inputs], states)[0])
    count = tf.shape(inputs[0])[0]
    sources = [tf.TensorArray(x.dtype, count).unstack(x) for x in inputs]
    rows = None if mask is None else tf.TensorArray(tf.bool, count).unstack(mask)
    sinks = [tf.TensorArray(x.dtype, count, element_shape=x.shape) for x in tf.nest.flatten(blank)]

    def body(time: tf.Tensor, sinks: Any, previous: Any, states: Any) -> Any:
        output, new = step([source.read(time) for source in sources], states)
        output, new = _shaped_like(blank, output), _shaped_like(states, new)
        if rows is not None:
            kept = rows.read(time)
            output, new = _chosen(kept, output, blank if zeroes else previous), _chosen(kept, new, states)
        return time + 1, [sink.write(time, x) for sink, x in zip(sinks, tf.nest.flatten(output))], output, new

    # The last output is carried by itself, so that a program that needs no other stores none.
    end = count if limit is None or limit == inputs[0].shape[0].value else tf.minimum(count, limit)
    _, sinks, last, states = tf.while_loop(lambda time, *_: time < end, body, (tf.constant(0), sinks, blank, states))
    return last, tf.nest.pack_sequence_as(blank, [sink.stack() for sink in sinks]), states
