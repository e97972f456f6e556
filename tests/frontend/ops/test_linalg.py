import numpy as np
import pytest
from helpers import assert_gradients_match_differences, fed, normal
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


def test_gradients_of_an_adjoint_inverse_and_a_log_determinant():
    assert_gradients_match_differences(lambda a: tf.linalg.inv(a, True) + tf.linalg.slogdet(a)[1], normal(2, 2))


@pytest.mark.parametrize("function", [tf.cholesky, tf.matrix_inverse, lambda a: tf.matrix_triangular_solve(a, a)])
def test_a_singular_matrix_is_an_error_that_names_the_line(function):
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"(?s)(not invertible|not positive).*made at"):
        fed(function, np.zeros([2, 2]))


def test_nan_stays_in_its_own_matrix():
    values = fed(lambda a: tf.svd(a)[0], [np.eye(2), np.full([2, 2], np.nan)])
    np.testing.assert_array_equal(values, [[1, 1], [np.nan] * 2])


def test_sizes_may_change_between_runs():
    a = tf.placeholder(tf.float32)
    s, u, v = tf.svd(a)
    with tf.Session() as session:
        for x in normal(3, 2), normal(4, 3), normal(2, 5), normal(0, 2, 2):
            np.testing.assert_allclose(session.run(u * s[..., None, :] @ tf.linalg.adjoint(v), {a: x}), x, atol=1e-5)
