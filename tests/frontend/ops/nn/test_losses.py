import numpy as np
import pytest
from helpers import fed, normal, run
from scipy import special

import fuseflow as tf

Reduction = tf.losses.Reduction
LABELS, GUESSES = np.float32([[0, 1, 0], [1, 0, 0]]), np.float32([[0.2, 0.9, 0.6], [0.1, 0.3, 0.8]])
ERRORS, SOFT = abs(GUESSES - LABELS), LABELS * 0.7 + 0.1


def log_loss(labels, p):
    return -labels * np.log(p) - (1 - labels) * np.log(1 - p)


@pytest.mark.parametrize(
    ("name", "options", "want"),
    [
        ("absolute_difference", {}, ERRORS),
        ("mean_squared_error", {}, ERRORS**2),
        ("huber_loss", {"delta": 0.5}, special.huber(0.5, ERRORS)),
        ("log_loss", {}, log_loss(LABELS, GUESSES)),
        ("hinge_loss", {}, np.where(LABELS, 1 - GUESSES, 1 + GUESSES)),
        ("cosine_distance", {"axis": 1}, [[0.1], [0.9]]),
        ("sigmoid_cross_entropy", {"label_smoothing": 0.2}, log_loss(LABELS * 0.8 + 0.1, special.expit(GUESSES))),
        ("softmax_cross_entropy", {"label_smoothing": 0.3}, -np.sum(SOFT * special.log_softmax(GUESSES, 1), 1)),
    ],
)
def test_each_loss(name, options, want):
    got = fed(lambda y, p: getattr(tf.losses, name)(y, p, reduction=Reduction.NONE, **options), LABELS, GUESSES)
    np.testing.assert_allclose(got, want, 1e-5)


@pytest.mark.parametrize("shape", [(2, 1), None])
def test_sparse_labels_and_weights_may_be_columns(shape):
    labels, weights = tf.placeholder(tf.int32, shape), tf.placeholder(tf.float32, shape)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, GUESSES, weights, reduction=Reduction.NONE)
    want = -np.sum(LABELS * special.log_softmax(GUESSES, 1), 1) * [2, 3]
    np.testing.assert_allclose(run(loss, {labels: [[1], [0]], weights: [[2], [3]]}), want, 1e-5)


def test_pairwise_error():
    errors = normal(2, 4)
    want = np.sum((errors[:, None] - errors[..., None]) ** 2) / (4 * 3)
    np.testing.assert_allclose(fed(lambda p: tf.losses.mean_pairwise_squared_error(p * 0, p), errors), want, 1e-5)


@pytest.mark.parametrize(("weight", "want"), [(4, [12, 1.5, 3, 6]), (0, [0, 0, 0, 0])])
def test_reductions(weight, want):
    reductions = Reduction.SUM, Reduction.MEAN, Reduction.SUM_OVER_BATCH_SIZE, Reduction.SUM_BY_NONZERO_WEIGHTS

    def build(losses, weights):
        return [tf.losses.compute_weighted_loss(losses, weights, reduction=reduction) for reduction in reductions]

    assert fed(build, np.float32([[1, 2], [3, 4]]), [[weight], [0]]) == want


def test_weights_of_another_rank_are_refused():
    with pytest.raises(ValueError, match="can not be broadcast"):
        tf.losses.compute_weighted_loss(tf.ones([2, 2]), [1.0, 2.0])
    weights = tf.placeholder(tf.float32)
    with pytest.raises(tf.errors.InvalidArgumentError, match="can not be broadcast"):
        run(tf.losses.compute_weighted_loss(tf.ones([2, 2]), weights), {weights: [1, 2]})


def test_the_total_adds_collected_losses_and_penalties():
    kept = tf.losses.absolute_difference([1.0], [4.0])
    tf.losses.absolute_difference([1.0], [9.0], loss_collection=None)
    tf.add_to_collection(tf.GraphKeys.REGULARIZATION_LOSSES, tf.constant(0.5))
    assert tf.losses.get_losses() == [kept]
    totals = [tf.losses.get_total_loss(), tf.losses.get_total_loss(False), tf.losses.get_regularization_loss()]
    assert run(totals) == [3.5, 3, 0.5]
