"""The loops for many small matrices agree with LAPACK, and in their signs with TensorFlow."""

import numpy as np
import pytest
import scipy.linalg
from helpers import fed, normal
from recording import recorded

import fuseflow as tf
from fuseflow.frontend.ops.linalg import small_matrices as small

SIZES = [1, 2, 3, 5, 11]


def batch(*shape):
    return normal(2, 10, *shape, dtype=np.float64)


def complex_batch(*shape):
    return batch(*shape, 2).view(complex)[..., 0]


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


@pytest.mark.parametrize("size", [1, 4, 11])
def test_complex_elimination(size):
    a, y = complex_batch(size, size) + np.eye(size), complex_batch(size, 3)
    assert_close(fed(tf.matrix_triangular_solve, a, y), np.linalg.solve(np.tril(a), y))
    by_adjoint = fed(lambda a, y: tf.matrix_triangular_solve(a, y, lower=False, adjoint=True), a, y)
    assert_close(by_adjoint, np.linalg.solve(np.triu(a).conj().swapaxes(2, 3), y))
    factors, order = fed(tf.linalg.lu, a)
    lower = np.tril(factors, -1) + np.eye(size)
    assert_close(lower @ np.triu(factors), np.take_along_axis(a, order[..., None], 2))
    assert abs(lower).max() == 1


@pytest.mark.parametrize("dtype", [np.float64, np.complex64])
@pytest.mark.parametrize(
    "build", [tf.linalg.inv, tf.linalg.lu, tf.cholesky, lambda a: tf.matrix_triangular_solve(a, a)]
)
def test_one_singular_matrix_fails_the_run(build, dtype):
    a = np.tile(np.eye(3, dtype=dtype), (20, 1, 1))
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


@pytest.mark.parametrize("shape", [(12, 5), (5, 12)])
def test_no_overflow_on_the_way_to_results_that_fit(shape):
    a, scale = batch(*shape) / 100, 2.0**1023
    a[..., 0, :2] = 1.2
    assert_close(small.svd(a * scale, False)[1][..., None] / scale, np.linalg.svd(a, compute_uv=False)[..., None])
    assert_close(small.qr(a * scale, False)[1] / scale, np.linalg.qr(a)[1])


def test_qr_spreads_a_nan_that_only_zeros_follow():
    a = np.eye(3)
    a[1, 0] = np.nan
    q, r = small.qr(a, False)
    assert np.isnan(q).all() and not np.tril(r, -1).any()


@pytest.mark.parametrize("build", [tf.qr, tf.svd, tf.linalg.eigh])
def test_a_matrix_has_the_same_vectors_alone_as_in_a_batch(build):
    a = np.round(batch(4, 4)).reshape(20, 4, 4)
    a[:5, :, 2] = a[:5, :, 0] / 3
    x = tf.placeholder(tf.float64, [None, 4, 4])
    with tf.Session() as session:
        results = build(x)
        alone = zip(*(session.run(results, {x: matrix[None]}) for matrix in a))
        np.testing.assert_equal([*map(np.concatenate, alone)], list(session.run(results, {x: a})))


SIGNS = """
import numpy as np

random, results = np.random.RandomState(0), {}
for shape in (3, 3), (5, 5), (6, 3), (2, 3), (4, 7):
    a = random.uniform(-0.5, 1, (4, *shape))
    a[0, 0, 0] = -0.0
    results[f"{shape}"] = [*tf.svd(a, full_matrices=True)[1:], tf.qr(a)[0]]
results["pivots"] = [tf.linalg.lu(random.randn(20, 4, 4, 2).view(complex)[..., 0])[1]]
with tf.Session() as session:
    found = session.run(results)
result = {name: [np.round(x, 5).ravel().tolist() for x in arrays] for name, arrays in found.items()}
"""


def test_signs_and_pivots_are_tensorflows():
    exec(SIGNS, scope := {"tf": tf})
    for name, arrays in recorded("small_matrix_signs", SIGNS).items():
        np.testing.assert_allclose(np.concatenate(scope["result"][name]), np.concatenate(arrays), 0, 1e-4, err_msg=name)
