"""`tf.contrib.crf`: linear-chain conditional random fields.

Scores are [batch, time, tags], and `transition_params[i, j]` is the score of tag j coming after tag i.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.recurrent.base import RNNCell, depth_of


def _tags_within(tag_indices: Any, lengths: Any) -> tuple[tf.Tensor, tf.Tensor]:
    """The tags with zeros for their padding, which may be anything; and where they are not padding."""
    tags = tf.cast(tag_indices, tf.int32)
    is_within = tf.sequence_mask(lengths, tf.shape(tags)[1])
    return tf.where_v2(is_within, tags, 0), is_within


def _total(scores: Any, places: list[tf.Tensor], is_within: tf.Tensor) -> tf.Tensor:
    chosen = tf.gather_nd(tf.convert_to_tensor(scores), tf.stack(places, -1))
    return tf.reduce_sum(tf.where(is_within, chosen, tf.zeros_like(chosen)), 1)


@export("contrib.crf.crf_unary_score")
def crf_unary_score(tag_indices: Any, sequence_lengths: Any, inputs: Any) -> tf.Tensor:
    """The sum of the scores of each example's tags."""
    tags, is_within = _tags_within(tag_indices, sequence_lengths)
    rows, times = tf.meshgrid(tf.range(tf.shape(tags)[0]), tf.range(tf.shape(tags)[1]), indexing="ij")
    return _total(inputs, [rows, times, tags], is_within)


@export("contrib.crf.crf_binary_score")
def crf_binary_score(tag_indices: Any, sequence_lengths: Any, transition_params: Any) -> tf.Tensor:
    """The sum of the scores of each example's transitions."""
    tags, is_within = _tags_within(tag_indices, sequence_lengths)
    return _total(transition_params, [tags[:, :-1], tags[:, 1:]], is_within[:, 1:])


@export("contrib.crf.crf_sequence_score")
def crf_sequence_score(inputs: Any, tag_indices: Any, sequence_lengths: Any, transition_params: Any) -> tf.Tensor:
    """The score of each example's tags, not normalised."""
    unary = crf_unary_score(tag_indices, sequence_lengths, inputs)
    return unary + crf_binary_score(tag_indices, sequence_lengths, transition_params)


@export("contrib.crf.crf_multitag_sequence_score")
def crf_multitag_sequence_score(
    inputs: Any, tag_bitmap: Any, sequence_lengths: Any, transition_params: Any
) -> tf.Tensor:
    """The log-sum-exp of the scores of all the sequences that `tag_bitmap` allows."""
    inputs = tf.convert_to_tensor(inputs)
    allowed = tf.where_v2(tag_bitmap, inputs, tf.constant(-math.inf, inputs.dtype))
    return crf_log_norm(allowed, sequence_lengths, transition_params)


def _along_chain(cell: Any, inputs: Any, lengths: Any, dtype: Any) -> tuple[tf.Tensor, tf.Tensor]:
    """A cell's outputs for the step after each, and its last state. It starts from the first step's scores."""
    inputs = tf.convert_to_tensor(inputs)
    steps = tf.clip_by_value(tf.cast(lengths, tf.int32), 1, tf.shape(inputs)[1]) - 1
    later = tf.pad(inputs[:, 1:], [[0, 0], [0, 1], [0, 0]])  # a loop of no steps could not shape its outputs
    return tf.nn.dynamic_rnn(cell, later, steps, inputs[:, 0], dtype)


@export("contrib.crf.crf_log_norm")
def crf_log_norm(inputs: Any, sequence_lengths: Any, transition_params: Any) -> tf.Tensor:
    """The log-sum-exp of the scores of all sequences of tags."""
    _, last = _along_chain(CrfForwardRnnCell(transition_params), inputs, sequence_lengths, None)
    norms = tf.reduce_logsumexp(last, 1)
    return tf.where(tf.greater(sequence_lengths, 0), norms, tf.zeros_like(norms))


@export("contrib.crf.crf_log_likelihood")
def crf_log_likelihood(
    inputs: Any, tag_indices: Any, sequence_lengths: Any, transition_params: Any = None
) -> tuple[tf.Tensor, Any]:
    """The log likelihood of each example's tags, and the transitions: by default a new variable "transitions"."""
    inputs = tf.convert_to_tensor(inputs)
    if transition_params is None:
        transition_params = tf.get_variable("transitions", [depth_of(inputs.shape)] * 2)
    scores = crf_sequence_score(inputs, tag_indices, sequence_lengths, transition_params)
    return scores - crf_log_norm(inputs, sequence_lengths, transition_params), transition_params


@export("contrib.crf.crf_decode")
def crf_decode(potentials: Any, transition_params: Any, sequence_length: Any) -> tuple[tf.Tensor, tf.Tensor]:
    """The best tags of each example, padded with zeros, and their score. An empty example counts as one step."""
    lengths = tf.clip_by_value(tf.cast(sequence_length, tf.int32), 1, tf.shape(potentials)[1])
    pointers, last = _along_chain(CrfDecodeForwardRnnCell(transition_params), potentials, lengths, tf.int32)
    rows, times = tf.range(tf.shape(last)[0]), tf.range(tf.shape(pointers)[1])

    def back(tags: tf.Tensor, step: Any) -> tf.Tensor:
        return tf.where(step[0] + 1 < lengths, tf.gather_nd(step[1], tf.stack([rows, tags], 1)), tags)

    pointers = tf.transpose(pointers, [1, 0, 2])
    tags = tf.scan(back, (times, pointers), tf.argmax(last, 1, output_type=tf.int32), back_prop=False, reverse=True)
    tags = tf.where_v2(times < lengths[:, None], tf.transpose(tags), 0)
    tags.set_shape(tf.convert_to_tensor(potentials).shape[:2])
    return tags, tf.reduce_max(last, 1)


@export("contrib.crf.viterbi_decode")
def viterbi_decode(score: Any, transition_params: Any) -> tuple[list[Any], Any]:
    """`crf_decode` for one example in NumPy arrays: a list of tags, and their score."""
    score = np.asarray(score)
    best, pointers = score[0], []
    for row in score[1:]:
        ways = best[:, None] + transition_params
        pointers.append(ways.argmax(0).astype(np.int32))
        best = (row + ways.max(0)).astype(score.dtype)
    tags = [best.argmax()]
    for step in reversed(pointers):
        tags.append(step[tags[-1]])
    return tags[::-1], best.max()


class _ChainCell(RNNCell):
    """Its state has, for each tag, the score of the sequences so far that end in it."""

    def __init__(self, transition_params: Any) -> None:
        super().__init__()
        self._transition_params = tf.convert_to_tensor(transition_params)
        self._num_tags = self._transition_params.shape[0].value

    state_size = output_size = property(lambda self: self._num_tags)

    def _ways(self, state: Any) -> tf.Tensor:
        return tf.expand_dims(state, 2) + self._transition_params


@export("contrib.crf.CrfForwardRnnCell")
class CrfForwardRnnCell(_ChainCell):
    """A step of the forward algorithm."""

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        state = inputs + tf.reduce_logsumexp(self._ways(state), 1)
        return state, state


@export("contrib.crf.CrfDecodeForwardRnnCell")
class CrfDecodeForwardRnnCell(_ChainCell):
    """A step of Viterbi's algorithm. Its output is the best tag to come before each tag."""

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        ways = self._ways(state)
        return tf.argmax(ways, 1, output_type=tf.int32), inputs + tf.reduce_max(ways, 1)


@export("contrib.crf.CrfDecodeBackwardRnnCell")
class CrfDecodeBackwardRnnCell(RNNCell):
    """Follows the outputs of a CrfDecodeForwardRnnCell one step back, from the tag that is its state."""

    def __init__(self, num_tags: int) -> None:
        super().__init__()
        self._num_tags = num_tags

    state_size = output_size = property(lambda self: 1)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        tags = tf.gather(inputs, state, batch_dims=1)
        return tags, tags
