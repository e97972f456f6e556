import numpy as np
import pytest
from helpers import normal, run
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


def labels(indices, values):
    return tf.SparseTensor(np.int64(indices).reshape(-1, 2), np.int32(values), [2, 4])


@pytest.mark.parametrize(
    ("indices", "values", "lengths", "message"),
    [
        ([0, 0, 2, 0], [0, 0], [3, 3], "not within a batch"),
        ([1, 0, 0, 0], [0, 0], [3, 3], "out of order"),
        ([0, 0], [0], [3, 3], "length is zero"),
        ([0, 0, 1, 0], [0, -1], [3, 3], "nonnegative"),
        ([0, 0, 1, 0, 1, 1], [0, 2, 1], [3, 3], "after a blank"),
        ([0, 0, 1, 0], [0, 0], [3, 0], "Not enough time"),
        ([0, 0, 1, 0], [0, 0], [3, 4], "is over 3"),
        ([0, 0, 1, 0], [0, 0], [3, -1], "negative"),
    ],
)
def test_the_loss_refuses_bad_labels_and_lengths(indices, values, lengths, message):
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        run(tf.nn.ctc_loss(labels(indices, values), normal(3, 2, 3), lengths))


def test_the_loss_of_a_long_unlikely_labelling_is_finite_and_agrees_with_the_dense_one():
    logits, dense = 8 * normal(120, 1, 5, dtype=np.float64), np.arange(30, dtype=np.int32)[None] % 4
    sparse = tf.SparseTensor([[0, i] for i in range(30)], dense[0], [1, 30])
    one, other = run(
        [tf.nn.ctc_loss(sparse, logits, [120]), tf.nn.ctc_loss_v2(dense, logits, [30], [120], True, None, 4)]
    )
    assert 100 < one[0] < 700 and one == pytest.approx(other, rel=1e-9)


def test_a_beam_as_wide_as_all_labellings_finds_probabilities_that_add_up_to_one():
    _, scores = run(tf.nn.ctc_beam_search_decoder_v2(normal(3, 1, 3), [3], beam_width=10**9, top_paths=9))
    assert np.exp(scores).sum() == pytest.approx(1)


def test_decoders_refuse_what_they_cannot_give():
    logits = normal(3, 1, 3)
    with pytest.raises(tf.errors.FailedPreconditionError, match="is over 3"):
        run(tf.nn.ctc_greedy_decoder(logits, [4]))
    with pytest.raises(tf.errors.InvalidArgumentError, match="beam width"):
        run(tf.nn.ctc_beam_search_decoder(logits, [3], 2, 3))
    with pytest.raises(tf.errors.InvalidArgumentError, match="Less leaves"):
        run(tf.nn.ctc_beam_search_decoder(logits, [0], 2, 2))


def test_indices_out_of_range_are_refused():
    with pytest.raises(tf.errors.InvalidArgumentError, match="outside the shape"):
        run(tf.edit_distance(labels([5, 0], [1]), labels([0, 0], [1])))
    with pytest.raises(tf.errors.InvalidArgumentError, match="parent id 2"):
        run(tf.contrib.seq2seq.gather_tree([[[1, 2]], [[3, 4]]], [[[0, 0]], [[2, 0]]], [2], 9))
