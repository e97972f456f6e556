"""Norms and clipping."""

import numpy as np
import pytest
from helpers import fed, normal, run

import fuseflow as tf

INF, NAN = np.inf, np.nan


def test_norms_of_vectors_and_matrices():
    cases = [(order, -1) for order in (1, 2, 3, 0.5, INF)]
    cases += [(order, axes) for order in (1, INF, "fro") for axes in ((0, 2), (-1, 1))]
    x = normal(2, 3, 4)
    whole, *got = fed(lambda x: [tf.norm(x), *(tf.norm(x, *case) for case in cases)], x)
    np.testing.assert_allclose(whole, np.linalg.norm(x), 1e-6)
    for case, ours in zip(cases, got):
        np.testing.assert_allclose(ours, np.linalg.norm(x, *case), 1e-5)


def test_normalize():
    unit, length = fed(lambda x: tf.linalg.normalize(x, axis=1), [[3.0, 4.0]])
    assert (unit.tolist(), length.tolist()) == ([[0.6, 0.8]], [[5]])


def test_unsupported_norms_are_refused():
    with pytest.raises(ValueError, match="vector norm"):
        tf.norm([1.0], "fro")
    with pytest.raises(ValueError, match="matrix norm"):
        tf.norm([[1.0]], 3, (0, 1))


def test_clip_by_value():
    def build(x):
        y = tf.clip_by_value(x, 1, 3)
        return [y, tf.gradients(y, x)[0]]

    y, grad = fed(build, [0, 1, 2, 3, 4, NAN])
    np.testing.assert_array_equal(y, [1, 1, 2, 3, 3, NAN])
    np.testing.assert_array_equal(grad[:-1], [0, 1, 1, 1, 0])
    with pytest.raises(ValueError):
        tf.clip_by_value([1.0], [[0.0, 0.0]], 1)


def test_clip_by_norm_has_a_gradient_at_zero():
    def build(x):
        y = tf.clip_by_norm(x, 2.5, axes=[1])
        return [y, tf.gradients(y, x)[0][1:], tf.clip_by_average_norm(x[0], 1.25)]

    y, grad, by_average = fed(build, [[3.0, 4], [1, 1], [0, 0]])
    np.testing.assert_allclose(y, [[1.5, 2], [1, 1], [0, 0]])
    np.testing.assert_allclose(grad, np.ones((2, 2)))
    np.testing.assert_allclose(by_average, [1.5, 2])


def test_clip_by_global_norm_keeps_slices_and_none():
    x = tf.placeholder(tf.float32, [1])
    slices = tf.IndexedSlices(tf.constant([[4.0]]), tf.constant([2]))
    (dense, missing, sparse), length = tf.clip_by_global_norm([x, None, slices], 4.5)
    assert missing is None and sparse.indices is slices.indices
    for given, want in {3: [2.7, 3.6, 5], 0: [0, 4, 4], INF: [NAN, NAN, INF]}.items():
        np.testing.assert_allclose(run([dense[0], sparse.values[0, 0], length], {x: [given]}), want, 1e-6)
