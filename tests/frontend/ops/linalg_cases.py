"""See tests/recording.py."""

import numpy as np

SQUARE = np.random.RandomState(0).randn(2, 3, 3)
TALL = np.random.RandomState(1).randn(2, 3, 2)
WIDE = TALL.transpose(0, 2, 1)
POSITIVE = SQUARE @ SQUARE.transpose(0, 2, 1) + np.eye(3)


def of(build, *arrays, gradients=True):
    """The results, and the gradients of a function of them that the signs of eigenvectors do not change."""

    def case(tf):
        inputs = [tf.placeholder(tf.float64, x.shape) for x in arrays]
        results = tf.nest.flatten(build(tf, tf.linalg, *inputs))
        if gradients:
            results += tf.gradients([tf.sin(y) for y in results], inputs)
        return results, dict(zip(inputs, arrays))

    return case


def squares(factors):
    return [x * x for x in factors]


def operator(tf, la, a, y):
    lower = la.LinearOperatorLowerTriangular(a)
    return [
        lower.to_dense(), lower.matmul(y, adjoint=True), lower.solve(y[0]), lower.solvevec(y[..., 0]),
        lower.matvec(y[..., 1]), lower.log_abs_determinant(), lower.determinant(), lower.trace(),
    ]  # fmt: skip


CASES = {
    "cholesky": of(lambda tf, la, a, y: [la.cholesky_solve(la.cholesky(a), y), la.logdet(a)], POSITIVE, TALL),
    "inverse": of(lambda tf, la, a: [la.inv(a), la.det(a)], SQUARE),
    "solve": of(lambda tf, la, a, y: [la.solve(a, y), la.solve(a, y, adjoint=True)], SQUARE, TALL),
    "triangular": of(lambda tf, la, a, y: la.triangular_solve(a, y, False, True), POSITIVE, TALL),
    "least_squares": of(lambda tf, la, a, y: [la.lstsq(a, y, 0.5), la.lstsq(la.adjoint(a), y[:, :2])], TALL, SQUARE),
    "eig": of(lambda tf, la, a: [squares(tf.self_adjoint_eig(a)), la.eigvalsh(a)], SQUARE),
    "svd_tall": of(lambda tf, la, a: squares(tf.svd(a)), TALL),
    "svd_wide": of(lambda tf, la, a: [la.pinv(a), tf.norm(a, 2, (2, 1), True)], WIDE),
    "qr": of(lambda tf, la, a: tf.qr(a), TALL),
    "functions": of(lambda tf, la, a: [la.sqrtm(a), la.expm(-a)], POSITIVE),
    "operator": of(operator, POSITIVE, TALL, gradients=False),
    "others": of(
        lambda tf, la, a, y: [
            la.lu(a), la.slogdet(a), la.qr(y, True), la.matrix_rank(y @ la.adjoint(y)), la.lstsq(y, a, fast=False),
            la.inv(a, True), squares(la.svd(y, full_matrices=True)),
        ],
        SQUARE, TALL, gradients=False,
    ),
}  # fmt: skip
