"""Linear algebra that is composed of the factorisations and solvers."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control import cond, while_loop
from fuseflow.frontend.graph.building import INEXACT, convert_alike
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import composition
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import stop_gradient
from fuseflow.frontend.ops.linalg.factorisations import cholesky, svd
from fuseflow.frontend.ops.linalg.matrices import LAPACK_TYPES, adjoint_of, identity_like
from fuseflow.frontend.ops.linalg.solvers import matrix_triangular_solve

TAYLOR_TERMS = 18  # for a norm of at most 1, the exponential's next term is below the precision of float64
MAX_SQUARINGS = 1024  # any finite float64 is below 2 to this power


@export("linalg.adjoint")
def adjoint(matrix: Any, name: str | None = None) -> Tensor:
    """The conjugate transpose of each matrix."""
    return arrays.matrix_transpose(matrix, name or "adjoint", conjugate=True)


@export("cholesky_solve", "linalg.cholesky_solve")
def cholesky_solve(chol: Any, rhs: Any, name: str | None = None) -> Tensor:
    """The `x` for which `chol @ adjoint(chol) @ x = rhs`."""
    with name_scope(name, "cholesky_solve", [chol, rhs]):
        return matrix_triangular_solve(chol, matrix_triangular_solve(chol, rhs), adjoint=True)


@export("linalg.logdet")
def logdet(matrix: Any, name: str | None = None) -> Tensor:
    """The logarithm of the determinant of each positive definite matrix."""
    with name_scope(name, "logdet", [matrix]):
        return 2 * maths.reduce_sum(maths.log(maths.real(arrays.matrix_diag_part(cholesky(matrix)))), -1)


def _rounding_level(a: Tensor) -> Tensor:
    """How small a singular value, relative to the largest, cannot be told from zero."""
    return maths.cast(maths.reduce_max(arrays.shape(a)[-2:]), a.dtype.real_dtype) * np.finfo(a.dtype.numpy).eps


@export("linalg.pinv")
def pinv(a: Any, rcond: Any = None, validate_args: bool = False, name: str | None = None) -> Tensor:
    """The pseudo-inverse, without the singular values under `rcond` times the largest. Arguments are always checked."""
    with name_scope(name, "pinv", [a, rcond]):
        a = convert_to_tensor(a)
        s, u, v = svd(a)
        rcond = 10 * _rounding_level(a) if rcond is None else convert_to_tensor(rcond, s.dtype)
        is_kept = s > (rcond * maths.reduce_max(s, -1))[..., None]
        inverses = maths.cast(1 / arrays.where_v2(is_kept, s, np.inf), a.dtype)
        return (v * inverses[..., None, :]) @ adjoint_of(u)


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
        a, y = convert_alike("MatrixSolveLs", LAPACK_TYPES, {"matrix": matrix, "rhs": rhs})
        if not fast:
            return pinv(a, _rounding_level(a)) @ y

        def solve(gram: Tensor, right: Tensor) -> Tensor:
            return cholesky_solve(cholesky(gram + identity_like(gram) * maths.cast(l2_regularizer, a.dtype)), right)

        def tall() -> Tensor:
            return solve(adjoint_of(a) @ a, adjoint_of(a) @ y)

        def wide() -> Tensor:
            return adjoint_of(a) @ solve(a @ adjoint_of(a), y)

        if a.shape.with_rank_at_least(2)[-2:].is_fully_defined():
            return tall() if a.shape[-2] >= a.shape[-1] else wide()
        return cond(arrays.shape(a)[-2] >= arrays.shape(a)[-1], tall, wide)


@composition("MatrixSolveLs", signature="T T float64 -> T; fast=True")
def _least_squares(matrix: Tensor, rhs: Tensor, l2_regularizer: Tensor, *, fast: bool) -> Tensor:
    return matrix_solve_ls(matrix, rhs, l2_regularizer, fast)


@export("linalg.expm")
@composition("MatrixExponential", signature="T -> T")
def expm(input: Any, name: str | None = None) -> Tensor:
    """The exponential of each matrix: a Taylor series of a fraction of it, squared again and again."""
    with name_scope(name, "matrix_exponential", [input]):
        [given] = convert_alike("matrix_exponential", INEXACT, {"input": input})
        a = maths.cast(given, dtypes.complex128 if given.dtype.is_complex else dtypes.float64)
        a.shape.with_rank_at_least(2)[-1].assert_is_compatible_with(a.shape[-2])
        norms = maths.reduce_max(maths.reduce_sum(maths.abs(a), -1, keepdims=True), -2, keepdims=True)
        halvings = stop_gradient(maths.ceil(maths.log(maths.maximum(norms, 1)) / np.log(2)))
        small, result = a / maths.cast(2**halvings, a.dtype), identity_like(a)
        for k in range(TAYLOR_TERMS, 0, -1):
            result = identity_like(a) + small @ result / k

        def square(i: Tensor, x: Tensor) -> tuple[Tensor, Tensor]:
            return i + 1, arrays.reshape(arrays.where_v2(i < halvings, x @ x, x), arrays.shape(x))

        start = np.float64(0), result
        result = while_loop(
            lambda i, _: maths.reduce_any(i < halvings), square, start, maximum_iterations=MAX_SQUARINGS
        )
        return maths.cast(result[1], given.dtype)
