"""Inverses, solutions and determinants of square matrices."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_uniform_op
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import maths
from fuseflow.frontend.ops.linalg import small_matrices as small
from fuseflow.frontend.ops.linalg.matrices import (
    LAPACK_TYPES,
    adjoint_of,
    host_adjoint,
    of_matrices,
    on_host,
    one_by_one,
    square_shape,
    triangle,
)
from fuseflow.ir import Value

_SINGULAR = "Input matrix is not invertible."


def _solve(a: np.ndarray, right: np.ndarray) -> np.ndarray:
    if small.are_many_and_small(a):
        return small.solve(a, right)
    solution = np.linalg.solve(a, right)
    # LAPACK skips a pivot that is NaN, and so leaves finite numbers in a column that has no meaning.
    if (is_nan := np.isnan(solution)).any():
        np.copyto(solution, np.nan, where=is_nan.any(-2, keepdims=True))
    return solution


@export("matrix_inverse", "linalg.inv")
def matrix_inverse(input: Any, adjoint: bool = False, name: str | None = None) -> Tensor:
    """The inverse of each matrix, or with `adjoint` that of its conjugate transpose."""
    return make_uniform_op("MatrixInverse", LAPACK_TYPES, {"input": input}, name, adjoint=bool(adjoint))


@op("MatrixInverse", signature="T -> T; adjoint=False", shape=square_shape)
def lower_inverse(b: Lowering, x: Value, *, adjoint: bool) -> tuple[Value, ...]:
    def invert(a: np.ndarray) -> np.ndarray:
        identity = np.broadcast_to(np.eye(a.shape[-1], dtype=a.dtype), a.shape)
        return _solve(host_adjoint(a) if adjoint else a, identity)

    return on_host(b, invert, [of_matrices(b, x)], [x.shape], _SINGULAR)


@gradient("MatrixInverse")
def inverse_gradient(op: Operation, grad: Tensor) -> Tensor:
    inverse = adjoint_of(op.outputs[0])
    result = -(inverse @ grad @ inverse)
    return adjoint_of(result) if op.attrs["adjoint"] else result


@export("matrix_solve", "linalg.solve")
def matrix_solve(matrix: Any, rhs: Any, adjoint: bool = False, name: str | None = None) -> Tensor:
    """The `x` for which `matrix @ x = rhs`. With `adjoint`, the matrix is conjugated and transposed first."""
    return make_uniform_op("MatrixSolve", LAPACK_TYPES, {"matrix": matrix, "rhs": rhs}, name, adjoint=bool(adjoint))


@export("matrix_triangular_solve", "linalg.triangular_solve")
def matrix_triangular_solve(
    matrix: Any, rhs: Any, lower: bool = True, adjoint: bool = False, name: str | None = None
) -> Tensor:
    """`matrix_solve`, which reads only the lower or the upper triangle of `matrix`."""
    inputs = {"matrix": matrix, "rhs": rhs}
    return make_uniform_op(
        "MatrixTriangularSolve", LAPACK_TYPES, inputs, name, lower=bool(lower), adjoint=bool(adjoint)
    )


def _solution_shape(op: Operation) -> TensorShape:
    right = op.inputs[1].shape.with_rank_at_least(2)
    return square_shape(op)[:-1].merge_with(right[:-1]) + [right[-1]]


def _system(b: Lowering, matrix: Value, right: Value) -> list[Value]:
    wanted = (*of_matrices(b, matrix).shape[:-1], *right.shape[-1:])
    return [matrix, b.conform(right, wanted, "the right-hand side has shape {} where {} is needed")]


@op("MatrixSolve", signature="T T -> T; adjoint=False", shape=_solution_shape)
def lower_solve(b: Lowering, matrix: Value, right: Value, *, adjoint: bool) -> tuple[Value, ...]:
    def solve(a: np.ndarray, y: np.ndarray) -> np.ndarray:
        return _solve(host_adjoint(a) if adjoint else a, y)

    return on_host(b, solve, _system(b, matrix, right), [right.shape], _SINGULAR)


@op("MatrixTriangularSolve", signature="T T -> T; lower=True adjoint=False", shape=_solution_shape)
def lower_triangular_solve(b: Lowering, matrix: Value, right: Value, *, lower: bool, adjoint: bool) -> Any:
    def by_lapack(a: np.ndarray, y: np.ndarray) -> np.ndarray:
        from scipy.linalg import solve_triangular

        return solve_triangular(a, y, trans="C" if adjoint else "N", lower=lower, check_finite=False)

    def solve(a: np.ndarray, y: np.ndarray) -> np.ndarray:
        if small.suit_substitution(a, y):
            return small.triangular_solve(host_adjoint(a) if adjoint else a, y, lower != adjoint)
        return one_by_one(by_lapack, a, y)

    return on_host(b, solve, _system(b, matrix, right), [right.shape], _SINGULAR)


@gradient("MatrixSolve", "MatrixTriangularSolve")
def solve_gradient(op: Operation, grad: Tensor) -> list[Tensor]:
    matrix, solution, adjoint, lower = op.inputs[0], op.outputs[0], op.attrs["adjoint"], op.attrs.get("lower")
    if lower is None:
        by_right = matrix_solve(matrix, grad, not adjoint)
    else:
        by_right = matrix_triangular_solve(matrix, grad, lower, not adjoint)
    by_matrix = -(solution @ adjoint_of(by_right) if adjoint else by_right @ adjoint_of(solution))
    return [by_matrix if lower is None else triangle(by_matrix, lower), by_right]


class LogMatrixDeterminant(NamedTuple):
    sign: Tensor
    log_abs_determinant: Tensor


@export("matrix_determinant", "linalg.det")
def matrix_determinant(input: Any, name: str | None = None) -> Tensor:
    """The determinant of each matrix."""
    return make_uniform_op("MatrixDeterminant", LAPACK_TYPES, {"input": input}, name)


@export("linalg.slogdet")
def slogdet(input: Any, name: str | None = None) -> LogMatrixDeterminant:
    """The sign of each determinant, and the logarithm of its size."""
    return LogMatrixDeterminant(*make_uniform_op("LogMatrixDeterminant", LAPACK_TYPES, {"input": input}, name))


@op("MatrixDeterminant", signature="T -> T", shape=lambda op: square_shape(op)[:-2])
def lower_determinant(b: Lowering, x: Value) -> tuple[Value, ...]:
    return on_host(b, np.linalg.det, [of_matrices(b, x)], [x.shape[:-2]])


@op(
    "LogMatrixDeterminant",
    signature="T -> sign=T log_abs_determinant=T",
    shape=lambda op: square_shape(op)[:-2],
    dtype=lambda op: [op.inputs[0].dtype.base_dtype] * 2,
)
def lower_log_determinant(b: Lowering, x: Value) -> tuple[Value, ...]:
    return on_host(b, np.linalg.slogdet, [of_matrices(b, x)], [x.shape[:-2]] * 2)


@gradient("MatrixDeterminant", "LogMatrixDeterminant")
def determinant_gradient(op: Operation, *grads: Tensor) -> Tensor:
    by_logarithm = grads[0] * maths.conj(op.outputs[0])
    if op.type == "LogMatrixDeterminant":  # its first output, the sign, moves with the logarithm's imaginary part
        is_complex = by_logarithm.dtype.is_complex
        by_logarithm = maths.complex(maths.real(grads[1]), maths.imag(by_logarithm)) if is_complex else grads[1]
    return by_logarithm[..., None, None] * matrix_inverse(op.inputs[0], adjoint=True)
