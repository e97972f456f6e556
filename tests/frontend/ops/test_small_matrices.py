"""The loops for many small matrices agree with LAPACK."""

import numpy as np
import pytest
import scipy.linalg
from helpers import fed, normal

import fuseflow as tf
from fuseflow.frontend.ops.linalg import small_matrices as small

SIZES = [1, 2, 3, 5, 11]


def batch(*shape):
    return normal(2, 10, *shape, dtype=np.float64)


def awkward(size):
    """With zeros, low ranks, equal values, and scales at which a square leaves the range."""
    a = batch(size, size)
    a[0, 0], a[0, 1], a[0, 2], a[0, 3] = 0, 1, np.eye(size)[::-1], np.eye(size, k=1)
    a[0, 4, -1], a[0, 5] = a[0, 4, 0], a[0, 5] * np.logspace(0, -12, size)
    return a * np.array([1] * 8 + [1e200, 1e-200])[:, None, None]


def assert_close(got, want):
    scale = np.abs(want).max((-2, -1), keepdims=True) + 1e-300
    np.testing.assert_allclose(got / scale, want / scale, atol=1e-10, strict=True)


@pytest.mark.parametrize("size", SIZES)
def test_elimination(size):
    a, y = batch(size, size), batch(size, 9)
    assert_close(small.solve(a, y), np.linalg.solve(a, y))
    assert_close(small.triangular_solve(a, y, True), np.linalg.solve(np.tril(a), y))
    assert_close(small.triangular_solve(a, y, False), np.linalg.solve(np.triu(a), y))
    definite = a @ a.swapaxes(2, 3) + np.eye(size)
    assert_close(small.cholesky(np.tril(definite)), np.linalg.cholesky(definite))


@pytest.mark.parametrize("size", [*SIZES, 40])
def test_lu(size):
    (factors, order), (places, lower, upper) = (
        fed(tf.linalg.lu, a := batch(size, size)),
        scipy.linalg.lu(a, p_indices=True),
    )
    assert_close(factors, np.tril(lower, -1) + upper)
    np.testing.assert_equal(order, np.argsort(places).reshape(order.shape))


@pytest.mark.parametrize(
    "build", [tf.linalg.inv, tf.linalg.lu, tf.cholesky, lambda a: tf.matrix_triangular_solve(a, a)]
)
def test_one_singular_matrix_fails_the_run(build):
    a = np.tile(np.eye(3), (20, 1, 1))
    a[7, 1, 1] = 0
    with pytest.raises(tf.errors.InvalidArgumentError):
        fed(build, a)


@pytest.mark.parametrize("shape", [(1, 1), (4, 4), (7, 3), (3, 7)])
@pytest.mark.parametrize("mode", ["reduced", "complete"])
def test_qr(shape, mode):
    a = batch(*shape) * np.array([0] + [1] * 7 + [1e200, 1e-200])[:, None, None]
    a[0, 1] = np.triu(a[0, 1])
    for got, want in zip(small.qr(a, mode == "complete"), np.linalg.qr(a, mode), strict=True):
        assert_close(got, want)


@pytest.mark.parametrize("shape", [(9, 4), (2, 5)])
@pytest.mark.parametrize("is_full", [False, True])
def test_singular_vectors_of_oblong_matrices(shape, is_full):
    a, fewer = batch(*shape), min(shape)
    a[0, 0], a[0, 1] = 0, 1
    u, s, vt = found = small.svd(a, is_full)
    assert [x.shape for x in found] == [x.shape for x in np.linalg.svd(a, is_full)]
    assert_close(u[..., :fewer] * s[..., None, :] @ vt[..., :fewer, :], a)
    for gram in u.swapaxes(2, 3) @ u, vt @ vt.swapaxes(2, 3):
        assert_close(gram, np.broadcast_to(np.eye(gram.shape[-1]), gram.shape))


@pytest.mark.parametrize("size", SIZES[:-1])
def test_jacobi(size):
    a = awkward(size)
    symmetric = np.tril(a) + np.tril(a, -1).swapaxes(2, 3)
    (u, s, vt), (values, vectors) = small.svd(a, False), small.eigh(a)
    assert_close(s[..., None], np.linalg.svd(a, compute_uv=False)[..., None])
    assert_close(values[..., None], np.linalg.eigvalsh(symmetric)[..., None])
    assert_close(u * s[..., None, :] @ vt, a)
    assert_close(vectors * values[..., None, :] @ vectors.swapaxes(2, 3), symmetric)
    for basis in u, vt, vectors:
        assert_close(basis @ basis.swapaxes(2, 3), np.broadcast_to(np.eye(size), a.shape))
