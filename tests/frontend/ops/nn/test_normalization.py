"""Statistics, and the normalisations that use them."""

import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf

IMAGES = normal(3, 2, 4, 5)
SCALE, OFFSET = normal(5, seed=1), normal(5, seed=2)


def assert_all_close(got, want, tolerance=1e-5):
    for a, b in zip(got, want, strict=True):
        assert np.shape(a) == np.shape(b)
        np.testing.assert_allclose(a, b, tolerance, tolerance)


@pytest.mark.parametrize(("axes", "keepdims"), [((0, 2), False), ((-1,), True), ((), False)])
def test_moments(axes, keepdims):
    x = IMAGES[:, :1] + 100
    want = [function(x.astype(float), axes, keepdims=keepdims) for function in (np.mean, np.var)]
    assert_all_close(fed(lambda x: tf.nn.moments(x, list(axes), keep_dims=keepdims), x), want)


def test_other_routes_to_the_moments():
    counts = np.array([1, 0, 3])

    def build(x):
        weighted = tf.nn.weighted_moments(x, [0, 1], counts.reshape(3, 1, 1, 1))
        return *weighted, *tf.nn.normalize_moments(*tf.nn.sufficient_statistics(x, [0, 1], shift=0.5))

    want = [f(x, (0, 1)) for x in (np.repeat(IMAGES, counts, 0), IMAGES) for f in (np.mean, np.var)]
    assert_all_close(fed(build, IMAGES), want)


def test_norms_and_sparsity():
    def build(x):
        return tf.nn.l2_loss(x), *tf.gradients(tf.nn.l2_loss(x), x), tf.nn.l2_normalize(x, 1), tf.nn.zero_fraction(x)

    x = np.float32([[3, 4], [0, 0]])
    assert_all_close(fed(build, x), [12.5, x, [[0.6, 0.8], [0, 0]], 0.5])


@pytest.mark.parametrize("data_format", ["NHWC", "NCHW"])
@pytest.mark.parametrize("is_training", [True, False])
def test_fused_batch_norm_equals_its_composition_to_second_order(data_format, is_training):
    given = () if is_training else (OFFSET / 2, SCALE**2 + 0.5)
    order = ["NHWC".index(letter) for letter in data_format]

    def derivatives(y, xs):
        first = tf.gradients(tf.sin(y), xs)
        return [y, *first, *tf.gradients([tf.square(grad) for grad in first], xs)]

    def build(x, scale, offset):
        y, *statistics = tf.nn.fused_batch_norm(
            tf.transpose(x, order), scale, offset, *given, data_format=data_format, is_training=is_training
        )
        composed = tf.nn.batch_normalization(x, *(given or tf.nn.moments(x, [0, 1, 2])), offset, scale, 0.001)
        return statistics, *(derivatives(y, [x, scale, offset]) for y in (tf.transpose(y, np.argsort(order)), composed))

    statistics, fused, composed = fed(build, IMAGES, SCALE, OFFSET)
    mean, variance = given or (IMAGES.mean((0, 1, 2)), IMAGES.var((0, 1, 2)))
    assert_all_close(fused[:1], [(IMAGES - mean) / np.sqrt(variance + 0.001) * SCALE + OFFSET])
    assert_all_close(statistics, given or (mean, IMAGES.var((0, 1, 2), ddof=1)))
    assert_all_close(fused, composed, 5e-4)


@pytest.mark.parametrize("beta", [0.5, 0.75, 0.625])
def test_local_response_normalization(beta):
    def reference(x):
        sums = np.stack([np.sum(x[..., max(0, i - 1) : i + 2] ** 2, -1) for i in range(5)], -1)
        return x / (2 + 0.25 * sums) ** beta

    def build(x):
        y = tf.nn.lrn(x, 1, 2, 0.25, beta)
        return y, tf.gradients(y * SCALE, x)[0]

    # A complex step gives a derivative without cancellation.
    slopes = [(reference(IMAGES + 1e-20j * step).imag * 1e20) @ SCALE for step in np.eye(5)]
    assert_all_close(fed(build, IMAGES), [reference(IMAGES), np.stack(slopes, -1)])
