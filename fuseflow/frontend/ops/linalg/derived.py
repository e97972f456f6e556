"""Linear algebra that is composed of the factorisations and solvers."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control import cond, while_loop
from fuseflow.frontend.graph.building import convert_alike
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import stop_gradient
from fuseflow.frontend.ops.linalg.factorisations import cholesky, svd
from fuseflow.frontend.ops.linalg.matrices import REALS, identity_like, transposed, triangle
from fuseflow.frontend.ops.linalg.solvers import matrix_triangular_solve
from fuseflow.frontend.ops.maths.einsums import matvec

TAYLOR_TERMS = 18  # for a norm of at most 1, the exponential's next term is below the precision of float64
MAX_SQUARINGS = 1024  # any finite float64 is below 2 to this power


@export("linalg.adjoint")
def adjoint(matrix: Any, name: str | None = None) -> Tensor:
    """The transpose of each matrix."""
    return arrays.matrix_transpose(matrix, name or "adjoint")


@export("cholesky_solve", "linalg.cholesky_solve")
def cholesky_solve(chol: Any, rhs: Any, name: str | None = None) -> Tensor:
    """The `x` for which `chol @ chol.T @ x = rhs`."""
    with name_scope(name, "cholesky_solve", [chol, rhs]):
        return matrix_triangular_solve(chol, matrix_triangular_solve(chol, rhs), adjoint=True)


@export("linalg.logdet")
def logdet(matrix: Any, name: str | None = None) -> Tensor:
    """The logarithm of the determinant of each positive definite matrix."""
    with name_scope(name, "logdet", [matrix]):
        return 2 * maths.reduce_sum(maths.log(arrays.matrix_diag_part(cholesky(matrix))), -1)


def _rounding_level(a: Tensor) -> Tensor:
    """How small a singular value, relative to the largest, cannot be told from zero."""
    return maths.cast(maths.reduce_max(arrays.shape(a)[-2:]), a.dtype) * np.finfo(a.dtype.numpy).eps


@export("linalg.pinv")
def pinv(a: Any, rcond: Any = None, validate_args: bool = False, name: str | None = None) -> Tensor:
    """The pseudo-inverse, without the singular values under `rcond` times the largest. Arguments are always checked."""
    with name_scope(name, "pinv", [a, rcond]):
        a = convert_to_tensor(a)
        s, u, v = svd(a)
        rcond = 10 * _rounding_level(a) if rcond is None else convert_to_tensor(rcond, s.dtype)
        is_kept = s > (rcond * maths.reduce_max(s, -1))[..., None]
        return (v / arrays.where_v2(is_kept, s, np.inf)[..., None, :]) @ transposed(u)


@export("linalg.matrix_rank")
def matrix_rank(a: Any, tol: Any = None, validate_args: bool = False, name: str | None = None) -> Tensor:
    """How many singular values exceed `tol`, which by default is their rounding error."""
    with name_scope(name, "matrix_rank", [a, tol]):
        a = convert_to_tensor(a)
        s = svd(a, compute_uv=False)
        tol = _rounding_level(a) * maths.reduce_max(s, -1, keepdims=True) if tol is None else tol
        return maths.reduce_sum(maths.cast(s > tol, dtypes.int32), -1)


@export("matrix_solve_ls", "linalg.lstsq")
def matrix_solve_ls(
    matrix: Any, rhs: Any, l2_regularizer: Any = 0.0, fast: bool = True, name: str | None = None
) -> Tensor:
    """The least-squares solution of least norm. `fast` uses the normal equations, and only it is regularised."""
    with name_scope(name, "matrix_solve_ls", [matrix, rhs]):
        a, y = convert_alike("MatrixSolveLs", REALS, {"matrix": matrix, "rhs": rhs})
        if not fast:
            return pinv(a, _rounding_level(a)) @ y

        def solve(gram: Tensor, right: Tensor) -> Tensor:
            return cholesky_solve(cholesky(gram + identity_like(gram) * maths.cast(l2_regularizer, a.dtype)), right)

        def tall() -> Tensor:
            return solve(transposed(a) @ a, transposed(a) @ y)

        def wide() -> Tensor:
            return transposed(a) @ solve(a @ transposed(a), y)

        if a.shape.with_rank_at_least(2)[-2:].is_fully_defined():
            return tall() if a.shape[-2] >= a.shape[-1] else wide()
        return cond(arrays.shape(a)[-2] >= arrays.shape(a)[-1], tall, wide)


@export("linalg.expm")
def expm(input: Any, name: str | None = None) -> Tensor:
    """The exponential of each matrix: a Taylor series of a fraction of it, squared again and again."""
    with name_scope(name, "matrix_exponential", [input]):
        [given] = convert_alike("matrix_exponential", REALS, {"input": input})
        a = maths.cast(given, dtypes.float64)
        norms = maths.reduce_max(maths.reduce_sum(maths.abs(a), -1, keepdims=True), -2, keepdims=True)
        halvings = stop_gradient(maths.ceil(maths.log(maths.maximum(norms, 1)) / np.log(2)))
        small, result = a / 2**halvings, identity_like(a)
        for k in range(TAYLOR_TERMS, 0, -1):
            result = identity_like(a) + small @ result / k

        def square(i: Tensor, x: Tensor) -> tuple[Tensor, Tensor]:
            return i + 1, arrays.reshape(arrays.where_v2(i < halvings, x @ x, x), arrays.shape(x))

        start = np.float64(0), result
        result = while_loop(
            lambda i, _: maths.reduce_any(i < halvings), square, start, maximum_iterations=MAX_SQUARINGS
        )
        return maths.cast(result[1], given.dtype)


@export("linalg.LinearOperatorLowerTriangular")
class LinearOperatorLowerTriangular:
    """The lower triangles of a batch of square matrices. The `is_…` arguments are promises that it only records."""

    def __init__(
        self,
        tril: Any,
        is_non_singular: bool | None = None,
        is_self_adjoint: bool | None = None,
        is_positive_definite: bool | None = None,
        is_square: bool | None = None,
        name: str = "LinearOperatorLowerTriangular",
    ) -> None:
        if is_square is False:
            raise ValueError("Only square lower triangular operators are supported.")
        self.is_non_singular, self.is_self_adjoint = is_non_singular, is_self_adjoint
        self.is_positive_definite, self.is_square, self.name = is_positive_definite, True, name
        with name_scope(name, values=[tril]):
            self._matrix = triangle(tril)

    @property
    def dtype(self) -> dtypes.DType:
        return self._matrix.dtype

    @property
    def shape(self) -> TensorShape:
        return self._matrix.shape

    @property
    def batch_shape(self) -> TensorShape:
        return self.shape[:-2]

    def to_dense(self, name: str = "to_dense") -> Tensor:
        return self._matrix

    def diag_part(self, name: str = "diag_part") -> Tensor:
        return arrays.matrix_diag_part(self._matrix, name)

    def trace(self, name: str = "trace") -> Tensor:
        return maths.reduce_sum(self.diag_part(), -1, name=name)

    def determinant(self, name: str = "det") -> Tensor:
        return maths.reduce_prod(self.diag_part(), -1, name=name)

    def log_abs_determinant(self, name: str = "log_abs_det") -> Tensor:
        return maths.reduce_sum(maths.log(maths.abs(self.diag_part())), -1, name=name)

    def matmul(self, x: Any, adjoint: bool = False, adjoint_arg: bool = False, name: str = "matmul") -> Tensor:
        return maths.matmul(self._matrix, x, adjoint, adjoint_arg, name=name)

    def matvec(self, x: Any, adjoint: bool = False, name: str = "matvec") -> Tensor:
        return matvec(self._matrix, x, adjoint, name=name)

    def solve(self, rhs: Any, adjoint: bool = False, adjoint_arg: bool = False, name: str = "solve") -> Tensor:
        right = transposed(rhs) if adjoint_arg else convert_to_tensor(rhs, self.dtype)
        # Adding zeros broadcasts each batch against the other.
        matrix = self._matrix + arrays.zeros_like(right[..., :1, :1])
        return matrix_triangular_solve(matrix, right + arrays.zeros_like(matrix[..., :1, :1]), True, adjoint, name)

    def solvevec(self, rhs: Any, adjoint: bool = False, name: str = "solve") -> Tensor:
        return self.solve(convert_to_tensor(rhs, self.dtype)[..., None], adjoint, name=name)[..., 0]
