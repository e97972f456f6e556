"""Factorisations and solvers. They run on the host, mostly in LAPACK, and their gradients are ordinary ops."""

from fuseflow.frontend.ops.linalg.derived import cholesky_solve, matrix_solve_ls
from fuseflow.frontend.ops.linalg.factorisations import cholesky, qr, self_adjoint_eig, self_adjoint_eigvals, svd
from fuseflow.frontend.ops.linalg.matrix_functions import matrix_square_root
from fuseflow.frontend.ops.linalg.solvers import (
    matrix_determinant,
    matrix_inverse,
    matrix_solve,
    matrix_triangular_solve,
)

__all__ = [
    "cholesky", "cholesky_solve", "matrix_determinant", "matrix_inverse", "matrix_solve", "matrix_solve_ls",
    "matrix_square_root", "matrix_triangular_solve", "qr", "self_adjoint_eig", "self_adjoint_eigvals", "svd",
]  # fmt: skip
