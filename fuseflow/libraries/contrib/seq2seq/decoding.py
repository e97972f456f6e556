"""The loop that runs a decoder, and the decoder that leaves its choices to a helper."""

from __future__ import annotations

import abc
import contextlib
from collections.abc import Callable
from typing import Any, NamedTuple

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.libraries.contrib.seq2seq.helpers import Helper, ranked
from fuseflow.libraries.recurrent.base import check_cell, row_shape
from fuseflow.libraries.recurrent.sequences import transpose_batch_time, unless_finished


@export("contrib.seq2seq.Decoder")
class Decoder(abc.ABC):
    """What `dynamic_decode` runs."""

    @property
    def batch_size(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define batch_size")

    @property
    def output_size(self) -> Any:
        """The shapes of one example's outputs at one step."""
        raise NotImplementedError(f"{type(self).__name__} does not define output_size")

    @property
    def output_dtype(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define output_dtype")

    @property
    def tracks_own_finished(self) -> bool:
        """Whether a finished row may go on again, as when another beam takes its place."""
        return False

    @abc.abstractmethod
    def initialize(self, name: str | None = None) -> Any:
        """Gives `(finished, inputs, state)`."""

    @abc.abstractmethod
    def step(self, time: Any, inputs: Any, state: Any, name: str | None = None) -> Any:
        """Gives `(outputs, state, inputs, finished)`."""

    def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Any) -> Any:
        """Gives the `(outputs, state)` to return, from those of the loop."""
        raise NotImplementedError(f"{type(self).__name__} does not define finalize")


@export("contrib.seq2seq.dynamic_decode")
def dynamic_decode(
    decoder: Decoder,
    output_time_major: bool = False,
    impute_finished: bool = False,
    maximum_iterations: Any = None,
    parallel_iterations: int = 32,
    swap_memory: bool = False,
    scope: Any = None,
) -> tuple[Any, Any, tf.Tensor]:
    """Steps until every row is finished. Gives the stacked outputs, the last state, and each row's number of steps.

    With `impute_finished`, a finished row has outputs of zero and keeps its state.
    """
    if not isinstance(decoder, Decoder):
        raise TypeError(f"dynamic_decode needs a Decoder, not a {type(decoder).__name__}")
    with tf.variable_scope(scope, "decoder"):
        if maximum_iterations is not None:
            maximum_iterations = ranked(maximum_iterations, "maximum_iterations", 0, dtype=tf.int32)
        finished, inputs, state = decoder.initialize()
        batch = tf.TensorShape([tf.get_static_value(decoder.batch_size)])

        def new_writer(size: Any, dtype: Any) -> tf.TensorArray:
            # Cells of programs' own often misstate a plain size. The first write shows the true one.
            shape = batch.concatenate(size) if isinstance(size, tf.TensorShape) and size.rank else None
            return tf.TensorArray(dtype, 0, dynamic_size=True, element_shape=shape)

        def advance(time: tf.Tensor, finished: tf.Tensor, lengths: Any, writers: Any, state: Any, inputs: Any) -> Any:
            outputs, new_state, inputs, ends = decoder.step(time, inputs, state)
            nest.assert_same_structure(state, new_state)
            if impute_finished:
                outputs = unless_finished(finished, None, outputs)
                new_state = unless_finished(finished, state, new_state)
            writers = nest.map_structure(lambda writer, y: writer.write(time, y), writers, outputs)
            lengths = tf.where_v2(finished, lengths, time + 1)
            ends = ends if decoder.tracks_own_finished else tf.logical_or(finished, ends)
            return time + 1, ends, lengths, writers, new_state, inputs

        writers = nest.map_structure(new_writer, decoder.output_size, decoder.output_dtype)
        _, _, lengths, writers, state, _ = tf.while_loop(
            lambda time, finished, *_: ~tf.reduce_all(finished),
            advance,
            (0, finished, tf.zeros_like(finished, tf.int32), writers, state, inputs),
            parallel_iterations=parallel_iterations,
            swap_memory=swap_memory,
            maximum_iterations=maximum_iterations,
        )
        outputs = nest.map_structure(lambda writer: writer.stack(), writers)
        with contextlib.suppress(NotImplementedError):
            outputs, state = decoder.finalize(outputs, state, lengths)
        return outputs if output_time_major else nest.map_structure(transpose_batch_time, outputs), state, lengths


class CellDecoder(Decoder):
    """A decoder of a cell, with an optional layer after it."""

    def __init__(self, cell: Any, output_layer: Any) -> None:
        if output_layer is not None and not hasattr(output_layer, "compute_output_shape"):
            raise TypeError(f"output_layer must be a Layer, not a {type(output_layer).__name__}")
        self._cell, self._output_layer = check_cell("cell", cell), output_layer

    def _rnn_output_size(self) -> Any:
        if self._output_layer is None:
            return self._cell.output_size
        batches = nest.map_structure(lambda size: [None] + row_shape(size), self._cell.output_size)
        return nest.map_structure(lambda shape: shape[1:], self._output_layer.compute_output_shape(batches))

    def _projected(self, outputs: Any) -> Any:
        return outputs if self._output_layer is None else self._output_layer(outputs)


@export("contrib.seq2seq.BasicDecoderOutput")
class BasicDecoderOutput(NamedTuple):
    rnn_output: Any
    sample_id: Any


@export("contrib.seq2seq.BasicDecoder")
class BasicDecoder(CellDecoder):
    """Runs `cell` and `output_layer`, and has `helper` sample from the result and choose the next input."""

    def __init__(self, cell: Any, helper: Helper, initial_state: Any, output_layer: Any = None) -> None:
        CellDecoder.__init__(self, cell, output_layer)
        if not isinstance(helper, Helper):
            raise TypeError(f"helper must be a Helper, not a {type(helper).__name__}")
        self._helper, self._initial_state = helper, initial_state

    @property
    def batch_size(self) -> Any:
        return self._helper.batch_size

    @property
    def output_size(self) -> Any:
        return BasicDecoderOutput(self._rnn_output_size(), self._helper.sample_ids_shape)

    @property
    def output_dtype(self) -> Any:
        dtype = nest.flatten(self._initial_state)[0].dtype
        return BasicDecoderOutput(
            nest.map_structure(lambda _: dtype, self._rnn_output_size()), self._helper.sample_ids_dtype
        )

    def initialize(self, name: str | None = None) -> Any:
        return *self._helper.initialize(), self._initial_state

    def step(self, time: Any, inputs: Any, state: Any, name: str | None = None) -> Any:
        with tf.name_scope(name, "BasicDecoderStep"):
            outputs, state = self._cell(inputs, state)
            seen = {"time": time, "outputs": self._projected(outputs), "state": state}
            ids = self._helper.sample(**seen)
            finished, inputs, state = self._helper.next_inputs(**seen, sample_ids=ids)
            return BasicDecoderOutput(seen["outputs"], ids), state, inputs, finished


@export("contrib.seq2seq.sequence_loss")
def sequence_loss(
    logits: Any,
    targets: Any,
    weights: Any,
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    sum_over_timesteps: bool = False,
    sum_over_batch: bool = False,
    softmax_loss_function: Callable[..., Any] | None = None,
    name: str | None = None,
) -> tf.Tensor:
    """The weighted cross entropy of `logits`, which are [batch, time, classes].

    An average divides by the sum of the weights, and a "sum" by how many of them are not zero. If there is an average,
    no sum is taken.
    """
    averaged = [axis for axis, chosen in enumerate((average_across_batch, average_across_timesteps)) if chosen]
    summed = [axis for axis, chosen in enumerate((sum_over_batch, sum_over_timesteps)) if chosen]
    if set(averaged) & set(summed):
        raise ValueError("sequence_loss cannot both average and sum along the batch, or along the timesteps")
    with tf.name_scope(name, "sequence_loss", [logits, targets, weights]):
        logits, targets = ranked(logits, "logits", 3), ranked(targets, "targets", 2)
        weights, sizes = ranked(weights, "weights", 2), tf.shape(logits)
        loss_of = softmax_loss_function or tf.nn.sparse_softmax_cross_entropy_with_logits
        losses = loss_of(labels=tf.reshape(targets, [-1]), logits=tf.reshape(logits, [-1, sizes[2]]))
        losses = tf.reshape(losses * tf.reshape(weights, [-1]), sizes[:2])
        if not (axes := averaged or summed):
            return losses
        counted = weights if averaged else tf.cast(tf.not_equal(weights, 0), losses.dtype)
        # The weights may have another shape than the losses, if the whole of both is reduced.
        return tf.div_no_nan(tf.reduce_sum(losses, axes), tf.reduce_sum(counted, axes))
