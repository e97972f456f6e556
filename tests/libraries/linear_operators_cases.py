"""See tests/recording.py."""

import numpy as np
from case_tools import digest, text
from complex_tools import numbers, pulled_back

HINTS = ["is_non_singular", "is_self_adjoint", "is_positive_definite", "is_square"]


def operator(build, dtype=np.float64, solves=True, gradients=True):
    """All that the operator `build(tf.linalg, x)` computes, for an x of shape [2, 2, 2]."""

    def case(tf):
        array = numbers(2, 2, 2, dtype=dtype) + 2 * np.eye(2)
        x = tf.placeholder(dtype, [2, 2, 2])
        made = build(tf.linalg, x)
        rows, columns = made.range_dimension.value, made.domain_dimension.value
        right = numbers(2, 1, columns, 2, seed=1, dtype=dtype)
        results = [made.to_dense(), made.matmul(right), made.matvec(numbers(rows, dtype=dtype), True), made.diag_part()]
        if solves:
            results += [made.solve(right), made.solve(right[0, 0].T, True, True), made.log_abs_determinant()]
            results += [made.determinant(), made.trace(), made.H.matmul(made.inverse()).to_dense()]
        results += pulled_back(tf, results[:5], [x]) if gradients else []
        sums = [digest(tf, tf.stack([tf.real(y), tf.imag(y)])) for y in results]
        facts = [
            made.shape.as_list(),
            made.name,
            [getattr(made, hint) for hint in HINTS],
            [y.dtype.name for y in results],
        ]
        return [*sums, *map(tf.shape, results), made.shape_tensor(), text(tf, facts)], {x: array}

    return case


def two(la, x):
    return [la.LinearOperatorFullMatrix(x), la.LinearOperatorDiag(x[0, 0])]


def updated(la, x):
    return la.LinearOperatorLowRankUpdate(la.LinearOperatorDiag(x[:, 0]), x[..., :1], x[0, 0, :1], x[..., 1:])


def factor(la, x):
    return la.LinearOperatorFullMatrix(x @ la.adjoint(x), is_self_adjoint=True, is_positive_definite=True).cholesky()


COMPLEX = {"dtype": np.complex128}
CASES = {
    "full": operator(lambda la, x: la.LinearOperatorFullMatrix(x), **COMPLEX),
    "wide": operator(lambda la, x: la.LinearOperatorFullMatrix(x[:, :1]), solves=False),
    "triangular": operator(lambda la, x: la.LinearOperatorLowerTriangular(x)),
    "diag": operator(lambda la, x: la.LinearOperatorDiag(x[:, 0]), **COMPLEX),
    "identity": operator(lambda la, x: la.LinearOperatorIdentity(2, [3], x.dtype), gradients=False),
    "scaled": operator(lambda la, x: la.LinearOperatorScaledIdentity(3, x[:, 0, 0])),
    "zeros": operator(lambda la, x: la.LinearOperatorZeros(2, dtype=x.dtype), solves=False, gradients=False),
    "householder": operator(lambda la, x: la.LinearOperatorHouseholder(x[:, 0]), **COMPLEX),
    "circulant": operator(lambda la, x: la.LinearOperatorCirculant(x[:, 0], x.dtype), np.complex64),
    "circulant_2d": operator(lambda la, x: la.LinearOperatorCirculant2D(x, x.dtype), np.float32),
    "circulant_3d": operator(lambda la, x: la.LinearOperatorCirculant3D(x[:1], x.dtype), np.complex64),
    "toeplitz": operator(lambda la, x: la.LinearOperatorToeplitz(x[:, 0], x[:, :, 0]), np.float32),
    "adjoint": operator(lambda la, x: la.LinearOperatorAdjoint(la.LinearOperatorFullMatrix(x)), **COMPLEX),
    "inversion": operator(lambda la, x: la.LinearOperatorInversion(la.LinearOperatorFullMatrix(x))),
    "composition": operator(lambda la, x: la.LinearOperatorComposition(two(la, x))),
    "blocks": operator(lambda la, x: la.LinearOperatorBlockDiag(two(la, x))),
    "kronecker": operator(lambda la, x: la.LinearOperatorKronecker(two(la, x))),
    "updated": operator(updated),
    "factor": operator(factor),
}
