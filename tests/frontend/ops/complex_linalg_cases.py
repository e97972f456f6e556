"""See tests/recording.py."""

import numpy as np
from complex_tools import numbers, of

SQUARE, TALL = numbers(2, 2, 2), numbers(2, 3, 2, seed=1)
POSITIVE = SQUARE @ SQUARE.conj().transpose(0, 2, 1) + np.eye(2)
BANDS, RIGHT = numbers(2, 3, 3, seed=2) + np.array([[0], [3], [0]]), numbers(2, 3, 2, seed=3)


def solutions(tf, a, y):
    solvers = tf.linalg.solve, tf.linalg.triangular_solve
    return [solve(a, y, adjoint=adjoint) for solve in solvers for adjoint in (False, True)] + [tf.linalg.inv(a)]


def factors(tf, a):
    s, u, v = tf.linalg.svd(a)
    return [s, tf.matmul(u, v, adjoint_b=True), tf.linalg.qr(a), tf.norm(a, 2, (1, 2))]


def least_squares(tf, a, y):
    wide = tf.linalg.adjoint(a)
    return [tf.linalg.lstsq(a, y), tf.linalg.lstsq(a, y, fast=False), tf.linalg.lstsq(wide, y[:, :2])]


def formats(tf, bands, y):
    solve, multiply = tf.linalg.tridiagonal_solve, tf.linalg.tridiagonal_matmul
    rows = [bands[:, 0], bands[:, 1], bands[:, 2]]
    return [
        solve(bands, y[..., 0]), solve([rows[0][:, :-1], rows[1], rows[2][:, 1:]], y, "sequence"),
        solve(bands, y, "matrix", conjugate_rhs=True), solve(bands, tf.matrix_transpose(y), transpose_rhs=True),
        multiply(bands, y), multiply(rows, y, "sequence"), multiply(bands, y, "matrix"),
    ]  # fmt: skip


CASES = {
    "solutions": of(solutions, SQUARE, SQUARE[::-1]),
    "cholesky": of(lambda tf, a, y: [tf.cholesky_solve(tf.cholesky(a), y), tf.linalg.logdet(a)], POSITIVE, SQUARE),
    "eigenvalues": of(lambda tf, a: [tf.linalg.eigvalsh(a), tf.abs(tf.linalg.eigh(a)[1])], POSITIVE),
    "determinants": of(lambda tf, a: [tf.linalg.det(a), tf.linalg.slogdet(a)], SQUARE, order=0),
    "functions": of(lambda tf, a: [tf.linalg.expm(a), tf.linalg.logm(a), tf.linalg.sqrtm(a)], SQUARE, order=0),
    "factors": of(factors, TALL, order=0),
    "least_squares": of(least_squares, TALL, RIGHT, order=0),
    "formats": of(formats, BANDS, RIGHT, order=0),
    "tridiagonal": of(
        lambda tf, a, y: [tf.linalg.tridiagonal_solve(a, y), tf.linalg.tridiagonal_matmul(a, y)], BANDS.real, RIGHT.real
    ),
}
