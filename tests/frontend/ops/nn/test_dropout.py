import numpy as np
import pytest
from helpers import fed

import fuseflow as tf


def test_a_seed_gives_the_mask_that_tensorflow_gave():
    y = fed(lambda x: tf.nn.dropout(x, 0.6, seed=1), np.ones(12, np.float32))
    np.testing.assert_allclose(y * 0.6, [0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 1, 0], 1e-6)


def test_a_noise_shape_shares_the_mask_and_the_gradient_uses_it():
    def build(x, rate):
        y = tf.nn.dropout(x, rate=rate, noise_shape=[None, 1], seed=2)
        return y, tf.gradients(y, x)[0]

    y, grad = fed(build, np.ones((40, 3)), 0.5)
    assert {tuple(row) for row in y} == {(0, 0, 0), (2, 2, 2)}
    np.testing.assert_array_equal(grad, y)


def test_keeping_everything_adds_no_op():
    x = tf.ones([2])
    assert tf.nn.dropout(x, 1.0) is x


@pytest.mark.parametrize("arguments", [{}, {"keep_prob": 0}, {"rate": -0.1}, {"keep_prob": 0.5, "rate": 0.5}])
def test_bad_rates(arguments):
    with pytest.raises(ValueError, match="rate"):
        tf.nn.dropout(tf.ones([2]), **arguments)
