"""Softmax, the cross entropies and `in_top_k`, against SciPy."""

import numpy as np
import pytest
from helpers import assert_gradients_match_differences, fed, normal, run
from scipy import special

import fuseflow as tf

LOGITS, WEIGHTS = normal(2, 3, 4, dtype=np.float64), normal(2, 3, 4, seed=1, dtype=np.float64)


def softmax_product(vector, axis=-1):
    """The Jacobian of the softmax of LOGITS, times a vector."""
    p = special.softmax(LOGITS, axis)
    return p * (vector - np.sum(p * vector, axis, keepdims=True))


@pytest.mark.parametrize("axis", [-1, 0, -2])
def test_softmax_along_any_axis(axis):
    def build(x, fed_axis):
        p, log_p = tf.nn.softmax(x, axis), tf.nn.log_softmax(x, fed_axis)
        return p, log_p, *tf.gradients(p * WEIGHTS, x), *tf.gradients(log_p * WEIGHTS, x)

    p = special.softmax(LOGITS, axis)
    want = [p, np.log(p), softmax_product(WEIGHTS, axis), WEIGHTS - p * WEIGHTS.sum(axis, keepdims=True)]
    np.testing.assert_allclose(fed(build, LOGITS + 1000, np.int32(axis)), want, atol=1e-10)


@pytest.mark.parametrize("is_sparse", [False, True])
def test_softmax_cross_entropy_and_two_derivatives(is_sparse):
    classes = np.array([[0, 3, 1], [2, 2, 0]])
    labels = np.eye(4)[classes]

    def build(x):
        if is_sparse:
            loss = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=classes, logits=x)
        else:
            loss = tf.nn.softmax_cross_entropy_with_logits(labels=labels, logits=x)
        assert loss.shape.as_list() == [2, 3]
        [slope] = tf.gradients(loss, x)
        return loss, slope, tf.gradients(slope * WEIGHTS, x)[0]

    want = [-np.sum(labels * special.log_softmax(LOGITS, -1), -1), special.softmax(LOGITS, -1) - labels]
    for got, expected in zip(fed(build, LOGITS), [*want, softmax_product(WEIGHTS)]):
        np.testing.assert_allclose(got, expected, atol=1e-12)


def test_only_v2_passes_a_gradient_to_the_labels():
    def build(labels, x):
        assert tf.gradients(tf.nn.softmax_cross_entropy_with_logits(labels=labels, logits=x), labels) == [None]
        return tf.gradients(tf.nn.softmax_cross_entropy_with_logits_v2(labels, x), labels)[0]

    want = -special.log_softmax(LOGITS[0], -1).sum(0, keepdims=True)
    np.testing.assert_allclose(fed(build, np.full((1, 4), 0.25), LOGITS[0]), want)


@pytest.mark.parametrize("label", [-1, 2, 2**32])
def test_a_class_out_of_range_fails_the_run(label):
    with pytest.raises(tf.errors.InvalidArgumentError, match=f"label value of {label}"):
        fed(lambda y: tf.nn.sparse_softmax_cross_entropy_with_logits(labels=y, logits=[[0.0, 1]]), np.int64([label]))


def test_a_masked_class_does_not_spoil_the_sparse_loss():
    loss = fed(lambda x: tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[1], logits=x), [[-np.inf, 1]])
    assert loss.tolist() == [0]


@pytest.mark.parametrize("kind", ["softmax", "sparse_softmax", "sigmoid"])
def test_labels_and_logits_must_be_named(kind):
    with pytest.raises(ValueError, match="named arguments"):
        getattr(tf.nn, f"{kind}_cross_entropy_with_logits")(tf.zeros([1, 2]), tf.zeros([1, 2]))


def test_elementwise_losses():
    x, z = np.array([-500, -1, 0, 2, 500]), np.array([1, 0.3, 0.2, 0, 0.5])

    def build(x, z):
        plain = tf.nn.sigmoid_cross_entropy_with_logits(labels=z, logits=x)
        poisson = tf.nn.log_poisson_loss(z * 4, x / 100, compute_full_loss=True)
        return plain, *tf.gradients(plain, x), tf.nn.weighted_cross_entropy_with_logits(z, x, 3.0), poisson

    hit, miss, n = -z * special.log_expit(x), (z - 1) * special.log_expit(-x), z * 4
    stirling = [k * np.log(k) - k + np.log(2 * np.pi * k) / 2 if k > 1 else 0 for k in n]
    want = [hit + miss, special.expit(x) - z, 3 * hit + miss, np.exp(x / 100) - x / 100 * n + stirling]
    np.testing.assert_allclose(fed(build, x.astype(float), z), want, atol=1e-10)


def test_in_top_k_counts_ties_and_refuses_what_is_not_finite():
    scores = np.float32([[1, 1, 1], [0, 1, 2], [0, 1, 2], [3, np.nan, 0], [3, 2, 1]])
    hits = fed(lambda x, y: tf.nn.in_top_k(x, y, 2), scores, np.int32([2, 1, 0, 0, 7]))
    assert hits.tolist() == [True, True, False, False, False]


def test_the_logits_gradient_depends_on_the_labels():
    """TensorFlow leaves this term of the second derivative out."""

    def slope(labels, logits):
        return tf.gradients(tf.nn.softmax_cross_entropy_with_logits_v2(labels, logits), logits)[0]

    assert_gradients_match_differences(slope, [[0.25, 0.75]], [[1.0, -2.0]])


def test_labels_were_once_called_targets():
    assert fed(lambda x: tf.nn.sigmoid_cross_entropy_with_logits(logits=x, targets=x), 0.0) == pytest.approx(np.log(2))


@pytest.mark.parametrize("shape", [(2, 3), (3, 2, 1), (6,)])
def test_sparse_labels_in_another_shape_of_the_same_size_are_refused(shape):
    labels, logits = tf.placeholder(tf.int32), tf.placeholder(tf.float32, [None, None, 4])
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
    zeros = np.zeros([3, 2, 4])
    np.testing.assert_allclose(run(losses, {labels: np.ones([3, 2]), logits: zeros}), np.full([3, 2], np.log(4)), 1e-6)
    with pytest.raises(tf.errors.InvalidArgumentError):
        run(losses, {labels: np.ones(shape), logits: zeros})
