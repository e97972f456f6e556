"""Activations and biases."""

import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf

SCALE, ALPHA = 1.0507009873554805, 1.6732632423543772
FORMULAS = {
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "leaky_relu": lambda x: np.maximum(x, x * float(np.float32(0.2))),
    "elu": lambda x: np.where(x < 0, np.expm1(x), x),
    "selu": lambda x: SCALE * np.where(x < 0, ALPHA * np.expm1(x), x),
    "softplus": lambda x: np.logaddexp(x, 0),
    "softsign": lambda x: x / (1 + abs(x)),
    "swish": lambda x: x / (1 + np.exp(-x)),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_value_and_two_derivatives(name):
    x, step = np.array([-9, -2.5, -0.3, 0.2, 1.7, 5.5, 8]), 1e-4

    def build(x):
        y = getattr(tf.nn, name)(x)
        [slope] = tf.gradients(y * y, x)
        return y, slope, tf.gradients(slope, x)[0]

    left, middle, right = (FORMULAS[name](x + shift) ** 2 for shift in (-step, 0, step))
    y, slope, curvature = fed(build, x)
    np.testing.assert_allclose(y, FORMULAS[name](x), 1e-12)
    np.testing.assert_allclose(slope, (right - left) / (2 * step), 1e-6, 1e-8)
    np.testing.assert_allclose(curvature, (right - 2 * middle + left) / step**2, 1e-4, 1e-5)


def test_relu_hides_no_nan():
    def build(x, grad):
        y = tf.nn.relu(x)
        return y, tf.gradients(y, x, grad)[0]

    y, grad = fed(build, np.float32([np.nan, -1, 0]), np.float32([1, np.nan, 1]))
    np.testing.assert_array_equal(y, [np.nan, 0, 0])
    np.testing.assert_array_equal(grad, [0, np.nan, 0])


def test_softplus_keeps_both_tails():
    np.testing.assert_allclose(fed(tf.nn.softplus, np.float32([-30, 200])), [np.exp(-30), 200], 1e-6)


def test_crelu_keeps_both_signs():
    assert fed(tf.nn.crelu, np.float32([[1, -2]])).tolist() == [[1, 0, 0, 2]]


@pytest.mark.parametrize(("data_format", "axis"), [(None, 2), ("NCW", 1)])
def test_bias_add_and_two_derivatives(data_format, axis):
    x, bias = normal(2, 3, 3), normal(3, seed=1)

    def build(x, bias):
        y = tf.nn.bias_add(x, bias, data_format)
        [slope] = tf.gradients(y * y, bias)
        return y, slope, tf.gradients(slope, bias, [[1.0, 2, 3]])[0]

    y, slope, curvature = fed(build, x, bias)
    want = np.moveaxis(x, axis, -1) + bias
    np.testing.assert_array_equal(np.moveaxis(y, axis, -1), want)
    np.testing.assert_allclose(slope, 2 * want.sum((0, 1)), 1e-5)
    assert curvature.tolist() == [12, 24, 36]


def test_a_bias_does_not_broadcast():
    with pytest.raises(ValueError, match="BiasAdd"):
        tf.nn.bias_add(tf.zeros([2, 3]), [1.0])
    bias = tf.placeholder(tf.float32)
    with tf.Session() as session, pytest.raises(tf.errors.InvalidArgumentError, match="biases"):
        session.run(tf.nn.bias_add(tf.zeros([2, 3]), bias), {bias: [1]})


def test_dense_layers():
    x, w, bias = normal(4, 3), normal(3, 2, seed=1), normal(2, seed=2)
    linear, rectified = fed(lambda *xs: [tf.nn.xw_plus_b(*xs), tf.nn.relu_layer(*xs)], x, w, bias)
    np.testing.assert_allclose(linear, x @ w + bias, 1e-5, 1e-6)
    np.testing.assert_array_equal(rectified, np.maximum(linear, 0))
