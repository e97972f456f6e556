import numpy as np
import pytest
import scipy.linalg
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


@pytest.mark.parametrize("size", [3, 40])
@pytest.mark.parametrize("place", [(0, 0), (1, 1), (2, 0)])
def test_a_nan_reaches_all_of_an_inverse_and_of_a_solution(size, place):
    a = normal(2, size, size) / 10 + 3 * np.eye(size, dtype="f")
    a[0][place] = np.nan
    for inverse in fed(tf.linalg.inv, a), fed(tf.linalg.solve, a, np.stack([np.eye(size, dtype="f")] * 2)):
        assert np.isnan(inverse[0]).all()
        np.testing.assert_allclose(inverse[1] @ a[1], np.eye(size), atol=1e-5)


@pytest.mark.parametrize("size", [3, 40])
def test_a_nan_pivot_reaches_all_that_lu_divides_by_it(size):
    a, expected = normal(size, size) / 10 + 3 * np.eye(size, dtype="f"), np.zeros((size, size), bool)
    a[1, 1], expected[1, 1], expected[2:, 1:] = np.nan, True, True
    np.testing.assert_array_equal(np.isnan(fed(lambda a: tf.linalg.lu(a).lu, a)), expected)


def test_sizes_may_change_between_runs():
    a = tf.placeholder(tf.float32)
    s, u, v = tf.svd(a)
    with tf.Session() as session:
        for x in normal(3, 2), normal(4, 3), normal(2, 5), normal(0, 2, 2):
            np.testing.assert_allclose(session.run(u * s[..., None, :] @ tf.linalg.adjoint(v), {a: x}), x, atol=1e-5)


@pytest.mark.parametrize("size", [1, 2, 3, 9])
@pytest.mark.parametrize("unit", [1, 1 + 2j])
def test_a_tridiagonal_solution_exchanges_rows_where_it_must(size, unit):
    compact, right = normal(20, 3, size, dtype="d") * unit, normal(20, size, 2, seed=1, dtype="d") * unit
    compact[0, 1, : size - 1] = compact[:, 0, -1] = compact[:, 2, 0] = 0
    dense = sum(np.eye(size, k=k) * compact[:, 1 - k, :, None] for k in (1, 0, -1))
    compact[:, 0, -1] = compact[:, 2, 0] = np.nan  # they are not part of the matrix
    np.testing.assert_allclose(fed(tf.linalg.tridiagonal_solve, compact, right), np.linalg.solve(dense, right), 1e-9)


def test_each_matrix_of_a_batch_gets_its_own_root_and_logarithm():
    covariance, jordan, reflection = [[2.0, 1], [1, 3]], [[4.0, 1], [0, 4]], [[-1.0, 0], [0, 1]]
    roots = fed(tf.linalg.sqrtm, [covariance, jordan, reflection, np.full((2, 2), np.inf)])
    np.testing.assert_allclose(roots[:2] @ roots[:2], [covariance, jordan], 1e-14, 1e-14)
    assert np.isnan(roots[2:]).all()
    np.testing.assert_allclose(fed(tf.linalg.sqrtm, covariance), roots[0], 1e-14)
    batch = np.array([covariance, jordan, [[4, 1], [1e-18, 4]], [[1j, 2], [3, 4]]])
    np.testing.assert_allclose(scipy.linalg.expm(fed(tf.linalg.logm, batch)), batch, 1e-13, 1e-13)
