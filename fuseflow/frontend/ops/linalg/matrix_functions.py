"""Square roots and logarithms of matrices."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.building import COMPLEX, make_uniform_op
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.linalg.matrices import (
    LAPACK_TYPES,
    adjoint_of,
    host_adjoint,
    of_matrices,
    on_host,
    square_shape,
)
from fuseflow.ir import Value

MAX_CONDITION = 100  # of a matrix's eigenvectors: going by way of them multiplies the rounding errors by about this


def _of_each(b: Lowering, function: Callable[[np.ndarray, float], np.ndarray], x: Value) -> tuple[Value, ...]:
    """`function` takes a list of finite matrices in double precision, and the epsilon of their own type."""

    def apply(a: np.ndarray) -> np.ndarray:
        results, is_finite = np.full_like(a, np.nan), np.isfinite(a).all((-2, -1))
        if (chosen := a[is_finite].astype(np.promote_types(a.dtype, np.float64))).size:
            with warnings.catch_warnings(action="ignore"):
                results[is_finite] = function(chosen, float(np.finfo(a.dtype).eps))
        return results

    return on_host(b, apply, [of_matrices(b, x)], [x.shape])


def _square_roots(a: np.ndarray, epsilon: float) -> np.ndarray:
    if np.array_equal(a, host_adjoint(a)):  # as covariances are; this is several times quicker than Schur's form
        values, vectors = np.linalg.eigh(a)
        if (values > 0).all():
            return vectors * np.sqrt(values)[:, None] @ host_adjoint(vectors)
    from scipy.linalg import sqrtm

    roots = sqrtm(a)
    if roots.dtype.kind == a.dtype.kind:
        return roots
    stray, largest = (np.abs(part).max((1, 2), keepdims=True) for part in (roots.imag, roots))
    return np.where(stray <= epsilon * largest, roots.real, np.nan)


def _logarithms(a: np.ndarray, epsilon: float) -> np.ndarray:
    """SciPy's takes milliseconds for the smallest matrix, so it gets only those that are hard to diagonalise."""
    values, vectors = np.linalg.eig(a)
    is_dependent = np.linalg.slogdet(vectors)[0] == 0
    inverses = np.linalg.inv(np.where(is_dependent[:, None, None], np.eye(a.shape[1]), vectors))
    results = vectors * np.log(values)[:, None] @ inverses
    # The eigenvectors have length 1, so the rows of their inverse give the condition of each eigenvalue.
    is_sound = np.linalg.norm(inverses, axis=2).max(1) <= MAX_CONDITION
    for i in np.flatnonzero(is_dependent | ~is_sound | ~np.isfinite(results).all((1, 2))):
        from scipy.linalg import logm

        results[i] = logm(a[i])
    return results


@export("matrix_square_root", "linalg.sqrtm")
def matrix_square_root(input: Any, name: str | None = None) -> Tensor:
    """The principal square root of each matrix, or for a real one NaN if that is not real."""
    return make_uniform_op("MatrixSquareRoot", LAPACK_TYPES, {"input": input}, name)


@op("MatrixSquareRoot", signature="T -> T", shape=square_shape)
def lower_square_root(b: Lowering, x: Value) -> tuple[Value, ...]:
    return _of_each(b, _square_roots, x)


@gradient("MatrixSquareRoot")
def square_root_gradient(op: Operation, grad: Tensor) -> Tensor:
    # A function of the block matrix [[A, E], [0, A]] has its derivative at A, in the direction E, at the top right.
    a, size = adjoint_of(op.inputs[0]), arrays.shape(grad)[-1]
    block = arrays.concat([arrays.concat([a, grad], -1), arrays.concat([arrays.zeros_like(a), a], -1)], -2)
    return matrix_square_root(block)[..., :size, size:]


@export("linalg.logm")
def logm(input: Any, name: str | None = None) -> Tensor:
    """The principal logarithm of each complex matrix."""
    return make_uniform_op("MatrixLogarithm", COMPLEX, {"input": input}, name)


@op("MatrixLogarithm", signature="T -> T", shape=square_shape)
def lower_logarithm(b: Lowering, x: Value) -> tuple[Value, ...]:
    return _of_each(b, _logarithms, x)
