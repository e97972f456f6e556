import numpy as np
import pytest

import fuseflow as tf
from fuseflow import train

# What TensorFlow 1.15 gives at the steps 0, 4, 5 and 13.
RATES = [
    (lambda step: train.exponential_decay(0.1, step, 4, 0.5), [0.1, 0.05, 0.04204482, 0.01051121]),
    (lambda step: train.exponential_decay(0.1, step, 4, 0.5, True), [0.1, 0.05, 0.05, 0.0125]),
    (lambda step: train.natural_exp_decay(0.1, step, 4, 0.9), [0.1, 0.04065697, 0.03246525, 0.005366469]),
    (lambda step: train.inverse_time_decay(0.1, step, 4, 0.9, True), [0.1, 0.05263158, 0.05263158, 0.02702703]),
    (lambda step: train.polynomial_decay(0.1, step, 6, 0.01, 2.0), [0.1, 0.02, 0.0125, 0.01]),
    (lambda step: train.polynomial_decay(0.1, step, 4, 0.01, 0.5, True), [0.1, 0.01, 0.06511352, 0.04897115]),
    (lambda step: train.cosine_decay(0.1, step, 7, 0.2), [0.1, 0.05109916, 0.0350604, 0.02]),
    (lambda step: train.cosine_decay_restarts(0.1, step, 3, 2.0, 0.5), [0.1, 0.04665064, 0.0375, 0.01875]),
    (lambda step: train.cosine_decay_restarts(0.1, step, 4, 1.0, 0.5, 0.1), [0.1, 0.055, 0.04840991, 0.01960248]),
    (lambda step: train.linear_cosine_decay(0.1, step, 7, 2.0, 0.1, 0.2), [0.13, 0.06290651, 0.02190988, 0.03]),
    (lambda step: train.piecewise_constant(step, [4, 8], [1.0, 0.5, 0.1]), [1.0, 1.0, 0.5, 0.1]),
]


@pytest.mark.parametrize(("schedule", "expected"), RATES)
def test_rates_are_tensorflows(schedule, expected):
    step = tf.placeholder(tf.int64, [])
    rate = schedule(step)
    assert rate.shape == []
    with tf.Session() as session:
        np.testing.assert_allclose([session.run(rate, {step: n}) for n in (0, 4, 5, 13)], expected, rtol=1e-5)


def test_noise_has_the_decayed_variance():
    tf.set_random_seed(1)
    rate = train.noisy_linear_cosine_decay(1.0, 3, 6, initial_variance=16.0, variance_decay=1.0, beta=0.0)
    with tf.Session() as session:
        rates = [session.run(rate) for _ in range(300)]
    np.testing.assert_allclose([np.mean(rates), np.std(rates)], [0.25, 1.0], atol=0.15)


@pytest.mark.parametrize(
    "make",
    [
        lambda: train.exponential_decay(0.1, None, 1, 0.5),
        lambda: train.piecewise_constant(3, [1], [1.0]),
        lambda: train.piecewise_constant(3.0, [1], [1.0, 2.0]),
        lambda: train.piecewise_constant(3, [1], [1, 2.0]),
    ],
)
def test_bad_arguments_are_refused(make):
    with pytest.raises(ValueError):
        make()
