"""`tf.contrib.recurrent`, which TensorFlow has for TPUs, and `static_state_saving_rnn`. `use_tpu` is only a hint."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.libraries.recurrent.sequences import transpose_batch_time


def _padded(y: tf.Tensor, before: Any, after: Any) -> tf.Tensor:
    return tf.pad(y, [[before, after]] + [[0, 0]] * (len(y.shape) - 1))


@export("contrib.recurrent.Recurrent")
def Recurrent(
    theta: Any,
    state0: Any,
    inputs: Any,
    cell_fn: Callable[[Any, Any, Any], Any],
    cell_grad: Any = None,
    extras: Any = None,
    max_input_length: Any = None,
    use_tpu: bool = False,
    aligned_end: bool = False,
) -> tuple[Any, Any]:
    """Every step's state and the last, where `state, extras = cell_fn(theta, state, row)` for each row of `inputs`.

    Only `max_input_length` rows are read: the first, or with `aligned_end` the last. The others' states are zero.
    """
    if cell_grad is not None:
        raise NotImplementedError("fuseflow does not support the cell_grad of Recurrent: it differentiates cell_fn")
    steps = tf.shape(nest.flatten(inputs)[0])[0]
    count = steps if max_input_length is None else tf.cast(max_input_length, tf.int32)
    start = steps - count if aligned_end else 0
    rows = nest.map_structure(lambda x: tf.convert_to_tensor(x)[start : start + count], inputs)
    states = tf.scan(lambda state, row: cell_fn(theta, state, row)[0], rows, state0)
    last = nest.map_structure(lambda first, y: tf.concat([[first], y[-1:]], 0)[-1], state0, states)
    return nest.map_structure(lambda y: _padded(y, start, steps - count - start), states), last


@export("contrib.recurrent.functional_rnn")
def functional_rnn(
    cell: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state: Any = None,
    dtype: Any = None,
    time_major: bool = False,
    scope: Any = None,
    use_tpu: bool = False,
    reverse: bool = False,
) -> tuple[Any, Any]:
    """`dynamic_rnn`. With `reverse`, every example is read backwards from the end of the longest."""
    if not reverse:
        return tf.nn.dynamic_rnn(
            cell, inputs, sequence_length, initial_state, dtype, time_major=time_major, scope=scope
        )
    x = tf.convert_to_tensor(inputs)
    x = x if time_major else transpose_batch_time(x)
    steps = tf.shape(x)[0]
    count = steps if sequence_length is None else tf.cast(tf.reduce_max(sequence_length), tf.int32)
    y, state = tf.nn.dynamic_rnn(cell, x[:count][::-1], None, initial_state, dtype, time_major=True, scope=scope)
    y = _padded(y[::-1], 0, steps - count)
    y.set_shape(x.shape[:2] + [None])
    if sequence_length is not None:
        y *= tf.transpose(tf.sequence_mask(sequence_length, steps, y.dtype))[..., None]
    return y if time_major else transpose_batch_time(y), state


@export("contrib.recurrent.bidirectional_functional_rnn")
def bidirectional_functional_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    time_major: bool = False,
    use_tpu: bool = False,
    fast_reverse: bool = False,
    scope: Any = None,
) -> tuple[Any, Any]:
    """`bidirectional_dynamic_rnn`. With `fast_reverse`, the backward cell reads as `functional_rnn(reverse=True)`."""
    if not fast_reverse:
        states = initial_state_fw, initial_state_bw
        return tf.nn.bidirectional_dynamic_rnn(
            cell_fw, cell_bw, inputs, sequence_length, *states, dtype, time_major=time_major, scope=scope
        )
    with tf.variable_scope(scope or "bidirectional_rnn"):
        ahead = functional_rnn(cell_fw, inputs, sequence_length, initial_state_fw, dtype, time_major, "fw")
        back = functional_rnn(cell_bw, inputs, sequence_length, initial_state_bw, dtype, time_major, "bw", reverse=True)
    return (ahead[0], back[0]), (ahead[1], back[1])


@export("nn.static_state_saving_rnn", "contrib.rnn.static_state_saving_rnn")
def static_state_saving_rnn(
    cell: Any, inputs: Sequence[Any], state_saver: Any, state_name: Any, sequence_length: Any = None, scope: Any = None
) -> tuple[list[Any], Any]:
    """`static_rnn` from `state_saver.state(name)`. The last output and the state wait for `save_state(name, value)`."""
    names, sizes = nest.flatten(state_name), cell.state_size
    if nest.is_nested(state_name) != nest.is_nested(sizes) or len(names) != len(nest.flatten(sizes)):
        raise ValueError(f"state_name needs a name for each of the cell's states {sizes}, but it is {state_name!r}")
    first = nest.pack_sequence_as(sizes, [state_saver.state(name) for name in names])
    outputs, state = tf.nn.static_rnn(cell, inputs, first, sequence_length=sequence_length, scope=scope)
    with tf.control_dependencies([state_saver.save_state(*pair) for pair in zip(names, nest.flatten(state))]):
        outputs[-1], state = nest.map_structure(tf.identity, (outputs[-1], state))
    return outputs, state
