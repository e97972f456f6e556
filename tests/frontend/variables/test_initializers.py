import numpy as np
import pytest
from helpers import run

import fuseflow as tf

# The last two elements that TensorFlow 1.15 gives for the shape [2, 3, 4].
SEEDED = [
    (tf.glorot_uniform_initializer(1), [0.4049556, 0.4347389]),
    (tf.glorot_normal_initializer(1), [-0.2375287, 0.04421373]),
    (tf.initializers.he_normal(1), [-0.3628311, 0.0675376]),
    (tf.initializers.he_uniform(1), [0.6185799, 0.6640747]),
    (tf.initializers.lecun_normal(1), [-0.2565604, 0.04775629]),
    (tf.initializers.lecun_uniform(1), [0.437402, 0.4695717]),
    (tf.variance_scaling_initializer(2.0, "fan_out", "untruncated_normal", 1), [-0.283005, 0.1603346]),
    (tf.uniform_unit_scaling_initializer(2.0, 1), [0.8748039, 0.9391433]),
    (tf.orthogonal_initializer(2.0, 1), [-1.120181, -0.5539103]),
    (tf.random_uniform_initializer(-1, 3, 1), [2.23716, 2.328149]),
    (tf.random_normal_initializer(1, 2, 1), [-0.13202, 1.641339]),
    (tf.truncated_normal_initializer(1, 2, 1), [-0.1055874, 1.205795]),
]


@pytest.mark.parametrize(("initializer", "expected"), SEEDED)
def test_seeded_weights_are_tensorflows(initializer, expected):
    copy = type(initializer).from_config(initializer.get_config())
    np.testing.assert_allclose(run(copy([2, 3, 4])).ravel()[-2:], expected, rtol=1e-5)


def test_fixed_initializers():
    makers = [tf.zeros_initializer, tf.ones_initializer(), tf.constant_initializer([1, 2]), tf.initializers.identity(3)]
    weights = run([tf.get_variable(f"w{i}", [2, 3], tf.float64, maker) for i, maker in enumerate(makers)])
    np.testing.assert_array_equal(weights, [np.zeros([2, 3]), np.ones([2, 3]), [[1, 2, 2], [2] * 3], 3 * np.eye(2, 3)])
    assert {w.dtype.name for w in weights} == {"float64"}


def test_a_wide_orthogonal_matrix_has_orthonormal_rows():
    w = run(tf.orthogonal_initializer(seed=1)([3, 7]))
    np.testing.assert_allclose(w @ w.T, np.eye(3), atol=1e-6)


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: tf.constant_initializer([1, 2, 3])([2]), ValueError),
        (lambda: tf.constant_initializer([1, 2], verify_shape=True)([2, 1]), TypeError),
        (lambda: tf.constant_initializer(tf.ones([2])), TypeError),
        (lambda: tf.random_normal_initializer(dtype=tf.int32), ValueError),
        (lambda: tf.variance_scaling_initializer(mode="FAN_IN"), ValueError),
        (lambda: tf.variance_scaling_initializer(scale=0), ValueError),
        (lambda: tf.variance_scaling_initializer(distribution="cauchy"), ValueError),
        (lambda: tf.orthogonal_initializer()([2]), ValueError),
        (lambda: tf.initializers.identity()([2, 2, 2]), ValueError),
    ],
)
def test_bad_arguments_are_refused(make, error):
    with pytest.raises(error):
        make()
