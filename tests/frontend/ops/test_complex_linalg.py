import numpy as np
import pytest
from complex_tools import numbers
from helpers import assert_gradients_match_differences, fed
from recording import recorded_test
from three_ways import three_tests

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)
theirs, _, test_import, test_export = three_tests(__file__, only=["least_squares", "tridiagonal", "eigenvalues"])


@pytest.mark.parametrize(
    "function",
    [
        lambda a: tf.linalg.det(a) + sum(tf.linalg.slogdet(a)) + tf.to_complex128(tf.svd(a, compute_uv=False)),
        lambda a: tf.linalg.sqrtm(a) + tf.linalg.inv(a, True) + tf.linalg.tridiagonal_solve(a, a * a),
    ],
)
def test_gradients_that_tensorflow_lacks_or_does_not_conjugate(function):
    def of_parts(real, imag):
        y = function(tf.complex(real, imag))
        return tf.real(y) + 2 * tf.imag(y)

    assert_gradients_match_differences(of_parts, numbers(3, 3).real, numbers(3, 3).imag)


@pytest.mark.parametrize("shape", [(3, 2), (2, 3)])
def test_the_gradient_of_full_singular_vectors_with_one_to_spare(shape):
    def squares(a):
        return tf.concat([tf.reshape(tf.square(y), [-1]) for y in tf.svd(a, full_matrices=True)], 0)

    assert_gradients_match_differences(squares, numbers(*shape).real)


@pytest.mark.parametrize("size", [1, 3])
def test_a_singular_tridiagonal_matrix_is_an_error(size):
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"TridiagonalSolve.*not invertible"):
        fed(tf.linalg.tridiagonal_solve, np.zeros([3, size]), np.ones(size))
