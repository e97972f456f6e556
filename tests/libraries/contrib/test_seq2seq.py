import numpy as np
import pytest
from helpers import normal, run
from recording import recorded_test

import fuseflow as tf

seq2seq = tf.contrib.seq2seq

test_agrees_with_tensorflow = recorded_test(__file__)


def attending(memory, lengths=None):
    return seq2seq.AttentionWrapper(tf.nn.rnn_cell.GRUCell(2), seq2seq.LuongAttention(2, memory, lengths))


def test_a_memory_that_is_not_tiled_for_the_beams_is_named():
    memory = tf.placeholder(tf.float32, [None, 3, 2])
    with pytest.raises(tf.errors.InvalidArgumentError, match="tile_batch"):
        run(attending(memory).zero_state(4, tf.float32), {memory: normal(2, 3, 2)})
    with pytest.raises(ValueError, match="tile_batch"):
        seq2seq.BeamSearchDecoder(tf.nn.rnn_cell.GRUCell(2), normal(4, 2), [0, 0], 1, tf.zeros([2, 2]), 3)


def test_an_empty_memory_is_refused():
    cell = attending(normal(2, 3, 2), [3, 0])
    with pytest.raises(tf.errors.InvalidArgumentError, match="greater than zero"):
        run(cell(tf.zeros([2, 1]), cell.zero_state(2, tf.float32))[0])


def test_a_length_past_the_inputs_is_refused():
    cell, helper = tf.nn.rnn_cell.GRUCell(2), seq2seq.TrainingHelper(normal(1, 2, 2), np.int64([3]))
    with pytest.raises(tf.errors.InvalidArgumentError):
        run(seq2seq.dynamic_decode(seq2seq.BasicDecoder(cell, helper, cell.zero_state(1, tf.float32))))


def test_a_clone_keeps_the_shapes():
    state = attending(normal(2, 3, 2)).zero_state(2, tf.float32)
    with pytest.raises(ValueError):
        state.clone(cell_state=tf.zeros([2, 3]))


@pytest.mark.parametrize("is_training", [True, False])
def test_new_lengths_need_no_new_version(is_training):
    memory, inputs = tf.placeholder(tf.float32, [2, None, 2]), tf.placeholder(tf.float32, [2, None, 2])
    steps = tf.shape(inputs)[1]
    cell = attending(seq2seq.tile_batch(memory, 1 if is_training else 2))
    if is_training:
        helper = seq2seq.TrainingHelper(inputs, [steps, steps - 1])
        outputs, _, _ = seq2seq.dynamic_decode(seq2seq.BasicDecoder(cell, helper, cell.zero_state(2, tf.float32)))
        fetch = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(outputs.rnn_output))
    else:
        decoder = seq2seq.BeamSearchDecoder(cell, normal(2, 2), [0, 0], 1, cell.zero_state(4, tf.float32), 2)
        fetch = seq2seq.dynamic_decode(decoder, maximum_iterations=steps)[0].predicted_ids
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for length in range(3, 12):
            session.run(fetch, {memory: normal(2, length, 2), inputs: normal(2, 15 - length, 2)})
        assert len(session._call([fetch], [memory, inputs]).steps) == 2
