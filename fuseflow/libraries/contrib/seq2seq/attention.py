"""The cell that attends to memories with another cell's output."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.libraries.contrib.seq2seq.mechanisms import AttentionMechanism
from fuseflow.libraries.recurrent.base import RNNCell, batch_of_zeros, batch_size_of, check_cell, depth_of
from fuseflow.libraries.recurrent.sequences import first_state

BATCH_MISMATCH = (
    "The memory of an AttentionWrapper and its {} have different batch sizes. For a beam search, the memory and the"
    " first state need `tile_batch`, and `zero_state` takes batch_size * beam_width."
)


@export("contrib.seq2seq.AttentionWrapperState")
class AttentionWrapperState(NamedTuple):
    """The last three are tuples if the wrapper was given a list of mechanisms."""

    cell_state: Any
    attention: Any
    time: Any
    alignments: Any
    alignment_history: Any
    attention_state: Any

    def clone(self, **kwargs: Any) -> AttentionWrapperState:
        """A copy with some fields replaced by values of the same structure and shapes."""
        return nest.map_structure(_shaped_as, self, self._replace(**kwargs))


def _shaped_as(old: Any, new: Any) -> Any:
    if old is new or not (isinstance(old, tf.Tensor) and isinstance(new, tf.Tensor)):
        return new
    new = tf.ensure_shape(new, old.shape)
    if old.shape.is_fully_defined():
        return new
    with tf.control_dependencies([tf.assert_equal(tf.shape(old), tf.shape(new), message="clone changes a shape")]):
        return tf.identity(new)


@export("contrib.seq2seq.python.ops.attention_wrapper._compute_attention")
def _compute_attention(attention_mechanism: Any, cell_output: Any, attention_state: Any, attention_layer: Any) -> Any:
    """The attention, the alignments and the mechanism's next state."""
    alignments, state = attention_mechanism(cell_output, state=attention_state)
    context = tf.matmul(alignments[:, None], attention_mechanism.values)[:, 0]
    attention = context if attention_layer is None else attention_layer(tf.concat([cell_output, context], 1))
    return attention, alignments, state


def _several(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


@export("contrib.seq2seq.AttentionWrapper")
class AttentionWrapper(RNNCell):
    """Gives `cell` its input and the last attention, and queries each mechanism with its output.

    A mechanism's attention is the weighted mean of its values or, with an attention layer, a projection of that and
    the cell's output.
    """

    def __init__(
        self,
        cell: Any,
        attention_mechanism: Any,
        attention_layer_size: Any = None,
        alignment_history: bool = False,
        cell_input_fn: Callable[[Any, Any], Any] | None = None,
        output_attention: bool = True,
        initial_cell_state: Any = None,
        name: str | None = None,
        attention_layer: Any = None,
        attention_fn: Callable[..., Any] | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(name=name, dtype=dtype)
        self._cell, self._is_multi = check_cell("cell", cell), isinstance(attention_mechanism, list | tuple)
        self._attention_mechanisms = mechanisms = _several(attention_mechanism)
        if not all(isinstance(each, AttentionMechanism) for each in mechanisms):
            raise TypeError(f"attention_mechanism must be an AttentionMechanism or a list of them, not {mechanisms}")
        self._cell_input_fn = cell_input_fn or (lambda inputs, attention: tf.concat([inputs, attention], -1))
        if not callable(self._cell_input_fn):
            raise TypeError(f"cell_input_fn must be callable, but it is {cell_input_fn!r}")
        self._attention_fn = attention_fn or _compute_attention
        self._output_attention, self._alignment_history = output_attention, alignment_history
        self._attention_layers, self._attention_layer_size = self._layers_and_size(
            attention_layer_size, attention_layer
        )
        self._initial_cell_state = None
        if initial_cell_state is not None:
            with tf.name_scope(name, "AttentionWrapperInit"):
                batch_size = batch_size_of(nest.flatten(initial_cell_state)[-1:], 0)
                self._initial_cell_state = self._checked(initial_cell_state, batch_size, "initial_cell_state")

    def _layers_and_size(self, sizes: Any, layers: Any) -> tuple[Any, int]:
        mechanisms = self._attention_mechanisms
        if sizes is None and layers is None:
            return None, sum(depth_of(each.values.shape) for each in mechanisms)
        if sizes is not None and layers is not None:
            raise ValueError("Give only one of attention_layer_size and attention_layer")
        if len(given := _several(sizes if layers is None else layers)) != len(mechanisms):
            raise ValueError(f"There are {len(mechanisms)} attention mechanisms, but {len(given)} attention layers")
        if layers is None:
            options: dict[str, Any] = {"use_bias": False, "name": "attention_layer"}
            return tuple(tf.layers.Dense(n, dtype=x.dtype, **options) for n, x in zip(given, mechanisms)), sum(given)
        inputs = ([None, self._cell.output_size + depth_of(each.values.shape)] for each in mechanisms)
        return given, sum(depth_of(layer.compute_output_shape(shape)) for layer, shape in zip(given, inputs))

    def _batch_size_checks(self, batch_size: Any, error_message: str) -> list[Any]:
        sizes = [each.batch_size for each in self._attention_mechanisms]
        unsure = [size for size in sizes if tf.is_tensor(size) or tf.is_tensor(batch_size) or size != batch_size]
        return [tf.assert_equal(batch_size, size, message=error_message) for size in unsure]

    def _checked(self, tensors: Any, batch_size: Any, what: str) -> Any:
        with tf.control_dependencies(self._batch_size_checks(batch_size, BATCH_MISMATCH.format(what))):
            return nest.map_structure(lambda x: x if isinstance(x, tf.TensorArray) else tf.identity(x), tensors)

    def _item_or_tuple(self, seq: Iterable[Any]) -> Any:
        return tuple(seq) if self._is_multi else next(iter(seq))

    def _state(self, cell_state: Any, attention: Any, time: Any, triples: Iterable[Any]) -> AttentionWrapperState:
        """`triples` has each mechanism's alignments, history and state."""
        return AttentionWrapperState(cell_state, attention, time, *map(self._item_or_tuple, zip(*triples)))

    @property
    def output_size(self) -> Any:
        return self._attention_layer_size if self._output_attention else self._cell.output_size

    @property
    def state_size(self) -> Any:
        triples = [
            (each.alignments_size, each.alignments_size if self._alignment_history else (), each.state_size)
            for each in self._attention_mechanisms
        ]
        return self._state(self._cell.state_size, self._attention_layer_size, tf.TensorShape([]), triples)

    def zero_state(self, batch_size: Any, dtype: Any) -> AttentionWrapperState:
        def start(mechanism: Any) -> tuple[Any, Any, Any]:
            alignments = mechanism.initial_alignments(batch_size, dtype)
            history: Any = ()
            if self._alignment_history:
                history = tf.TensorArray(dtype, 0, dynamic_size=True, element_shape=alignments.shape)
            return alignments, history, mechanism.initial_state(batch_size, dtype)

        with tf.name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
            inner = first_state(self._cell, self._initial_cell_state, batch_size, dtype)
            return self._state(
                self._checked(inner, batch_size, "zero_state"),
                batch_of_zeros(batch_size, self._attention_layer_size, dtype),
                tf.zeros([], tf.int32),
                map(start, self._attention_mechanisms),
            )

    def call(self, inputs: Any, state: Any) -> Any:
        if not isinstance(state, AttentionWrapperState):
            raise TypeError(f"The state must be an AttentionWrapperState, not a {type(state).__name__}")
        query, cell_state = self._cell(self._cell_input_fn(inputs, state.attention), state.cell_state)
        query = self._checked(query, batch_size_of([query], 0), "query")
        histories, states = (x if self._is_multi else [x] for x in (state.alignment_history, state.attention_state))
        parts, triples = [], []
        for i, mechanism in enumerate(self._attention_mechanisms):
            layer = self._attention_layers[i] if self._attention_layers else None
            part, alignments, own = self._attention_fn(mechanism, query, states[i], layer)
            parts.append(part)
            triples.append(
                (alignments, histories[i].write(state.time, alignments) if self._alignment_history else (), own)
            )
        attention = tf.concat(parts, 1)
        state = self._state(cell_state, attention, state.time + 1, triples)
        return attention if self._output_attention else query, state
