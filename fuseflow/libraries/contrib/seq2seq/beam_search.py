"""Beam search, with the length and coverage penalties of Wu et al. (2016).

Between steps a tensor has the axes [batch, beam, ...]. The cell sees them as one, with an example's beams together.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.ops.sequences.beams import gather_tree
from fuseflow.libraries.contrib.seq2seq.attention import AttentionWrapperState
from fuseflow.libraries.contrib.seq2seq.decoding import CellDecoder
from fuseflow.libraries.contrib.seq2seq.helpers import embedding_function, ranked
from fuseflow.libraries.recurrent.base import batch_size_of, row_shape


@export("contrib.seq2seq.BeamSearchDecoderState")
class BeamSearchDecoderState(NamedTuple):
    cell_state: Any
    log_probs: Any
    finished: Any
    lengths: Any
    accumulated_attention_probs: Any


@export("contrib.seq2seq.BeamSearchDecoderOutput")
class BeamSearchDecoderOutput(NamedTuple):
    """The best continuations at a step, and the beams of the step before that they continue."""

    scores: Any
    predicted_ids: Any
    parent_ids: Any


@export("contrib.seq2seq.FinalBeamSearchDecoderOutput")
class FinalBeamSearchDecoderOutput(NamedTuple):
    """`predicted_ids` has whole sequences, with the best beam first."""

    predicted_ids: Any
    beam_search_decoder_output: Any


def _regrouped(x: tf.Tensor, count: int, sizes: list[Any]) -> tf.Tensor:
    """`x` with `sizes` in place of its first `count` axes."""
    return tf.reshape(x, [*sizes, *(batch_size_of([x], axis) for axis in range(count, _rank(x)))])


def _rank(x: Any) -> int:
    """A TensorArray counts as a scalar: neither has rows to move."""
    if isinstance(x, tf.TensorArray):
        return 0
    if x.shape.rank is None:
        raise ValueError(f"A beam search must know the rank of {x.name}")
    return x.shape.rank


@export("contrib.seq2seq.tile_batch")
def tile_batch(t: Any, multiplier: Any, name: str | None = None) -> Any:
    """A structure of tensors, with each row repeated `multiplier` times in a run."""

    def tiled(x: Any) -> tf.Tensor:
        if not _rank(x := tf.convert_to_tensor(x, name="t")):
            raise ValueError(f"tile_batch needs a batch, but {x.name} is a scalar")
        copies = tf.tile(x[:, None], [1, multiplier, *[1] * (_rank(x) - 1)])
        return _regrouped(copies, 2, [batch_size_of([x], 0) * multiplier])

    with tf.name_scope(name, "tile_batch", [*nest.flatten(t), multiplier]):
        return nest.map_structure(tiled, t)


@export("contrib.seq2seq.python.ops.beam_search_decoder.gather_tree_from_array")
def gather_tree_from_array(t: tf.Tensor, parent_ids: tf.Tensor, sequence_length: tf.Tensor) -> tf.Tensor:
    """`t`, which is [time, batch * beam, ...] or [time, batch, beam, ...], with each beam's own ancestors' rows."""
    steps, batch, width = tf.unstack(tf.shape(parent_ids), 3)
    lengths, own = tf.cast(sequence_length, tf.int32), tf.zeros_like(parent_ids) + tf.range(width)
    ancestors = gather_tree(own, parent_ids, tf.reduce_max(lengths, 1), width)
    beams = tf.where(tf.range(steps)[:, None, None] < lengths, ancestors, own)
    rows = tf.reshape(tf.range(steps * batch) * width, [steps, batch, 1]) + beams
    return tf.reshape(tf.gather(tf.reshape(t, [steps * batch * width, -1]), rows), tf.shape(t))


def _mean_alignments(cell_state: Any) -> tf.Tensor:
    """Over the mechanisms of each AttentionWrapper, and then over the wrappers of a stack."""
    is_stack = isinstance(cell_state, tuple) and not isinstance(cell_state, AttentionWrapperState)
    states = [x for x in (cell_state if is_stack else [cell_state]) if isinstance(x, AttentionWrapperState)]
    if not states:
        raise ValueError("A coverage_penalty_weight needs a cell with an AttentionWrapper")
    return tf.reduce_mean([tf.reduce_mean(nest.flatten(state.alignments), 0) for state in states], 0)


def _is_zero(weight: Any) -> bool:
    return tf.get_static_value(weight) == 0


@export("contrib.seq2seq.BeamSearchDecoder")
class BeamSearchDecoder(CellDecoder):
    """Keeps the `beam_width` best sequences of each example. `initial_state` has a row for each beam.

    With `reorder_tensor_arrays`, the TensorArrays of the last state are stacked, and follow the final beams.
    """

    def __init__(
        self,
        cell: Any,
        embedding: Any,
        start_tokens: Any,
        end_token: Any,
        initial_state: Any,
        beam_width: int,
        output_layer: Any = None,
        length_penalty_weight: Any = 0.0,
        coverage_penalty_weight: Any = 0.0,
        reorder_tensor_arrays: bool = True,
    ) -> None:
        CellDecoder.__init__(self, cell, output_layer)
        self._embedding_fn, self._beam_width = embedding_function(embedding), beam_width
        self._length_penalty_weight, self._coverage_penalty_weight = length_penalty_weight, coverage_penalty_weight
        self._reorder_tensor_arrays = reorder_tensor_arrays
        self._end_token = ranked(end_token, "end_token", 0, dtype=tf.int32)
        start_tokens = ranked(start_tokens, "start_tokens", 1, dtype=tf.int32)
        self._batch_size = tf.size(start_tokens)
        self._start_tokens = tf.tile(start_tokens[:, None], [1, beam_width])
        self._start_inputs = self._embedding_fn(self._start_tokens)
        self._initial_cell_state = nest.map_structure(self._maybe_split_batch_beams, initial_state, cell.state_size)
        # The beams start alike, so only the first may count.
        self._finished = tf.zeros_like(self._start_tokens) < tf.range(beam_width)

    batch_size = property(lambda self: self._batch_size)
    tracks_own_finished = property(lambda self: True)

    @property
    def output_size(self) -> Any:
        return BeamSearchDecoderOutput(*[tf.TensorShape([self._beam_width])] * 3)

    @property
    def output_dtype(self) -> Any:
        return BeamSearchDecoderOutput(nest.flatten(self._initial_cell_state)[0].dtype, tf.int32, tf.int32)

    def _merge_batch_beams(self, t: tf.Tensor, s: Any = None) -> tf.Tensor:
        return _with_rows_of(_regrouped(t, 2, [self._batch_size * self._beam_width]), 1, s)

    def _split_batch_beams(self, t: tf.Tensor, s: Any = None) -> tf.Tensor:
        batch = tf.get_static_value(self._batch_size)
        if batch is not None and not t.shape[0].is_compatible_with(batch * self._beam_width):
            raise ValueError(
                f"{t.name} has shape {t.shape}, but needs a row for each of {batch} * {self._beam_width} beams:"
                " see tile_batch"
            )
        return _with_rows_of(_regrouped(t, 1, [self._batch_size, self._beam_width]), 2, s)

    def _maybe_merge_batch_beams(self, t: Any, s: Any = None) -> Any:
        return self._merge_batch_beams(t, s) if _rank(t) >= 2 else t

    def _maybe_split_batch_beams(self, t: Any, s: Any = None) -> Any:
        return self._split_batch_beams(t, s) if _rank(t) >= 1 else t

    def initialize(self, name: str | None = None) -> Any:
        cells, finished = self._initial_cell_state, self._finished
        log_probs = tf.cast(tf.where_v2(finished, -math.inf, 0.0), self.output_dtype.scores)
        coverage = () if _is_zero(self._coverage_penalty_weight) else _mean_alignments(cells)
        state = BeamSearchDecoderState(cells, log_probs, finished, tf.zeros_like(finished, tf.int64), coverage)
        return finished, self._start_inputs, state

    def step(self, time: Any, inputs: Any, state: Any, name: str | None = None) -> Any:
        with tf.name_scope(name, "BeamSearchDecoderStep"):
            sizes = self._cell.state_size
            outputs, cells = self._cell(
                nest.map_structure(self._merge_batch_beams, inputs),
                nest.map_structure(self._maybe_merge_batch_beams, state.cell_state, sizes),
            )
            logits = self._projected(nest.map_structure(self._split_batch_beams, outputs))
            cells = nest.map_structure(self._maybe_split_batch_beams, cells, sizes)
            best, state = self._extended(state._replace(cell_state=cells), logits)
            inputs = tf.cond(
                tf.reduce_all(state.finished),
                lambda: self._start_inputs,
                lambda: self._embedding_fn(best.predicted_ids),
            )
            return best, state, inputs, state.finished

    def _extended(self, beams: Any, logits: tf.Tensor) -> tuple[BeamSearchDecoderOutput, BeamSearchDecoderState]:
        """The best ways to add a token to a beam. A finished one can only repeat the end token, which is free."""
        classes, dtype = batch_size_of([logits], 2), logits.dtype
        is_end, goes_on = tf.equal(tf.range(classes), self._end_token), ~beams.finished
        repeats = tf.where_v2(is_end, tf.constant(0, dtype), dtype.min)
        totals = beams.log_probs[..., None] + tf.where_v2(goes_on[..., None], tf.nn.log_softmax(logits), repeats)
        scores, grown = totals, beams._replace(lengths=beams.lengths + tf.cast(goes_on, tf.int64))
        if not _is_zero(self._length_penalty_weight):  # to the penalty, the end token has no length
            if_ended, otherwise = self._length_penalty(beams.lengths), self._length_penalty(grown.lengths)
            scores /= tf.cast(tf.where_v2(is_end, if_ended, otherwise), dtype)
        if not _is_zero(self._coverage_penalty_weight):
            added = _mean_alignments(beams.cell_state) * tf.cast(goes_on[..., None], dtype)
            grown = grown._replace(accumulated_attention_probs=beams.accumulated_attention_probs + added)
            scores += self._coverage_penalty(grown.accumulated_attention_probs, beams.finished)[..., None]

        candidates = [self._batch_size, self._beam_width * classes]
        scores, choices = tf.nn.top_k(tf.reshape(scores, candidates), self._beam_width)
        parents, tokens = choices // classes, choices % classes
        firsts = tf.range(self._batch_size)[:, None] * self._beam_width

        def inherited(x: Any) -> Any:
            if _rank(x) < 2:
                return x
            return _with_rows_of(tf.gather(self._merge_batch_beams(x), firsts + parents), 0, x.shape)

        chosen = nest.map_structure(inherited, grown)
        state = chosen._replace(
            log_probs=tf.gather(tf.reshape(totals, [-1]), firsts * classes + choices),
            finished=chosen.finished | tf.equal(tokens, self._end_token),
        )
        return BeamSearchDecoderOutput(scores, tokens, parents), state

    def _length_penalty(self, lengths: tf.Tensor) -> tf.Tensor:
        weight = tf.cast(ranked(self._length_penalty_weight, "length_penalty_weight", 0), tf.float32)
        return ((5 + tf.cast(lengths, tf.float32)) ** weight / 6**weight)[..., None]

    def _coverage_penalty(self, coverage: tf.Tensor, finished: tf.Tensor) -> tf.Tensor:
        """Positions with no attention at all are padding, and cost nothing."""
        weight = tf.cast(ranked(self._coverage_penalty_weight, "coverage_penalty_weight", 0), coverage.dtype)
        counted = tf.where(tf.equal(coverage, 0), tf.ones_like(coverage), tf.minimum(coverage, 1))
        return tf.reduce_sum(tf.log(counted), 2) * tf.cast(finished, coverage.dtype) * weight

    def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Any) -> Any:
        lengths = tf.cast(final_state.lengths, tf.int32)
        ids = gather_tree(outputs.predicted_ids, outputs.parent_ids, tf.reduce_max(lengths, 1), self._end_token)
        if self._reorder_tensor_arrays:
            cells = nest.map_structure(
                lambda x: self._maybe_sort_array_beams(x, outputs.parent_ids, lengths), final_state.cell_state
            )
            final_state = final_state._replace(cell_state=cells)
        return FinalBeamSearchDecoderOutput(ids, outputs), final_state

    def _maybe_sort_array_beams(self, t: Any, parent_ids: tf.Tensor, sequence_length: tf.Tensor) -> Any:
        if not isinstance(t, tf.TensorArray):
            return t
        # 1.15 gives a history of alignments back as it is if all its sizes are known, and programs then stack it.
        batch, shape = tf.get_static_value(self._batch_size), t.element_shape
        if not shape.rank or not _is_sortable(shape.as_list(), batch, self._beam_width):
            tf.logging.warning("The beam search leaves a TensorArray with elements of shape %s unordered", shape)
            return t
        return gather_tree_from_array(t.stack(), parent_ids, sequence_length)


def _is_sortable(sizes: list[int | None], batch: int | None, width: int) -> bool:
    if batch is None or sizes[0] is None:
        return True
    return sizes[0] == batch * width and (len(sizes) < 2 or sizes[1] is None or sizes[:2] == [batch, width])


def _with_rows_of(x: tf.Tensor, count: int, size: Any) -> tf.Tensor:
    """`x`, knowing that its axes after the first `count` have one of a cell's sizes."""
    if size is not None:
        x.set_shape([None] * count + row_shape(size))
    return x
