"""The Cholesky, LU, QR, eigenvalue and singular value factorisations."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_uniform_op
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import smaller
from fuseflow.frontend.ops.linalg import small_matrices as small
from fuseflow.frontend.ops.linalg.matrices import (
    LAPACK_TYPES,
    adjoint_of,
    host_adjoint,
    identity_like,
    of_matrices,
    on_host,
    square_shape,
    triangle,
)
from fuseflow.frontend.ops.linalg.solvers import matrix_triangular_solve
from fuseflow.ir import Value
from fuseflow.ir.row_routines import ROW_PRIMITIVES


def _alike(count: int) -> Callable[[Operation], list[dtypes.DType]]:
    return lambda op: [op.inputs[0].dtype.base_dtype] * count


def _halved_lower(x: Tensor) -> Tensor:
    """The lower triangle, with half of the diagonal."""
    return triangle(arrays.matrix_set_diag(x, arrays.matrix_diag_part(x) / 2))


def _of_finite(function: Callable[[np.ndarray], Any], x: np.ndarray) -> tuple[np.ndarray, ...]:
    """The results of a routine that would not converge on matrices that are not finite. Those give NaN."""
    if np.isfinite(x).all():
        return tuple(function(x))
    is_bad = ~np.isfinite(x).all((-2, -1))
    results = tuple(function(np.where(is_bad[..., None, None], 0, x)))
    for result in results:
        result[is_bad] = np.nan
    return results


@export("cholesky", "linalg.cholesky")
def cholesky(input: Any, name: str | None = None) -> Tensor:
    """The lower triangular `L` with `L @ adjoint(L) = input`, of which only the lower triangle is read."""
    return make_uniform_op("Cholesky", LAPACK_TYPES, {"input": input}, name)


@op("Cholesky", signature="T -> T", shape=square_shape)
def lower_cholesky(b: Lowering, x: Value) -> tuple[Value, ...]:
    failure = "Cholesky decomposition was not successful: the input is not positive definite"

    def factorise(a: np.ndarray) -> np.ndarray:
        return small.cholesky(a) if small.are_many_and_small(a) else np.linalg.cholesky(a)

    return on_host(b, factorise, [of_matrices(b, x)], [x.shape], failure)


@gradient("Cholesky")
def cholesky_gradient(op: Operation, grad: Tensor) -> Tensor:
    [factor] = op.outputs
    inverse = matrix_triangular_solve(factor, identity_like(factor))
    result = adjoint_of(inverse) @ _halved_lower(adjoint_of(factor) @ grad) @ inverse
    return (result + adjoint_of(result)) / 2


class Lu(NamedTuple):
    lu: Tensor
    p: Tensor


@export("linalg.lu")
def lu(input: Any, output_idx_type: Any = dtypes.int32, name: str | None = None) -> Lu:
    """Both triangular factors in one matrix, without the ones of `L`, and the order of rows: `input[p] = L @ U`."""
    return Lu(
        *make_uniform_op("Lu", LAPACK_TYPES, {"input": input}, name, output_idx_type=dtypes.as_dtype(output_idx_type))
    )


def _lu_by_lapack(a: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from scipy.linalg import get_lapack_funcs

    factorise, factors, orders = get_lapack_funcs("getrf", [a]), np.empty_like(a), np.empty(a.shape[:-1], np.int64)
    for index in np.ndindex(a.shape[:-2]) if a.size else ():
        factors[index], partners, is_singular = factorise(a[index])
        if is_singular:
            raise np.linalg.LinAlgError
        for k in np.flatnonzero(np.isnan(factors[index].diagonal()))[:1]:  # LAPACK skips a pivot that is NaN
            factors[index][k + 1 :, k:] = np.nan
        orders[index] = ROW_PRIMITIVES["swapped_order"].meaning(partners, len(partners))
    return factors, orders


@op(
    "Lu",
    signature="T -> lu=T p=output_idx_type; output_idx_type:type='int32'",
    shape=lambda op: [square_shape(op), square_shape(op)[:-1]],
    dtype=lambda op: [op.inputs[0].dtype.base_dtype, op.attrs["output_idx_type"]],
)
def lower_lu(b: Lowering, x: Value) -> tuple[Value, ...]:
    def factorise(a: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return small.lu(a) if small.are_small(a) else _lu_by_lapack(a)

    return on_host(b, factorise, [of_matrices(b, x)], [x.shape, x.shape[:-1]], "Input is not invertible.")


def _static_sizes(op: Operation) -> tuple[TensorShape, Any, Any, Any]:
    """The batch shape, and the numbers of rows, of columns and of the fewer."""
    shape = op.inputs[0].shape.with_rank_at_least(2)
    rows, columns = shape[-2].value, shape[-1].value
    return shape[:-2], rows, columns, None if rows is None or columns is None else min(rows, columns)


class Qr(NamedTuple):
    q: Tensor
    r: Tensor


@export("qr", "linalg.qr")
def qr(input: Any, full_matrices: bool = False, name: str | None = None) -> Qr:
    """`q` with orthonormal columns, square if `full_matrices`, and upper triangular `r`, whose product is `input`."""
    return Qr(*make_uniform_op("Qr", LAPACK_TYPES, {"input": input}, name, full_matrices=bool(full_matrices)))


def _qr_shapes(op: Operation) -> list[TensorShape]:
    batch, rows, columns, fewer = _static_sizes(op)
    inner = rows if op.attrs["full_matrices"] else fewer
    return [batch + [rows, inner], batch + [inner, columns]]


@op("Qr", signature="T -> q=T r=T; full_matrices=False", shape=_qr_shapes, dtype=_alike(2))
def lower_qr(b: Lowering, x: Value, *, full_matrices: bool) -> tuple[Value, ...]:
    *batch, rows, columns = of_matrices(b, x, square=False).shape
    inner = rows if full_matrices else smaller(b, rows, columns)
    shapes = [[*batch, rows, inner], [*batch, inner, columns]]

    def factorise(a: np.ndarray) -> tuple[Any, ...]:
        if small.suit_reflections(a):
            return small.qr(a, full_matrices)
        return np.linalg.qr(a, "complete" if full_matrices else "reduced")

    return on_host(b, factorise, [x], shapes)


@gradient("Qr")
def qr_gradient(op: Operation, by_q: Tensor, by_r: Tensor) -> Tensor:
    q, r = op.outputs
    if not r.shape[-1].is_compatible_with(r.shape[-2]):
        raise NotImplementedError(f"The gradient of qr needs a square r, but that of {op.name} has shape {r.shape}")
    half = _halved_lower(r @ adjoint_of(by_r) - adjoint_of(by_q) @ q)
    return adjoint_of(matrix_triangular_solve(r, adjoint_of(by_q + q @ (half + adjoint_of(half))), lower=False))


@export("self_adjoint_eig", "linalg.eigh")
def self_adjoint_eig(tensor: Any, name: str | None = None) -> tuple[Tensor, Tensor]:
    """The rising eigenvalues of Hermitian matrices, and their eigenvectors as columns. It reads the lower triangle."""
    values, vectors = make_uniform_op("SelfAdjointEigV2", LAPACK_TYPES, {"input": tensor}, name, compute_v=True)
    return values, vectors


@export("self_adjoint_eigvals", "linalg.eigvalsh")
def self_adjoint_eigvals(tensor: Any, name: str | None = None) -> Tensor:
    """The rising eigenvalues of Hermitian matrices."""
    return make_uniform_op("SelfAdjointEigV2", LAPACK_TYPES, {"input": tensor}, name, compute_v=False)[0]


@op(
    "SelfAdjointEigV2",
    signature="T -> e=T v=T; compute_v=True",
    shape=lambda op: [square_shape(op)[:-1], square_shape(op) if op.attrs["compute_v"] else TensorShape([0])],
    dtype=_alike(2),
)
def lower_eig(b: Lowering, x: Value, *, compute_v: bool) -> tuple[Value, ...]:
    def factorise(a: np.ndarray) -> tuple[Any, ...]:
        if small.suit_jacobi(a):
            values, vectors = _of_finite(small.eigh, np.tril(a))
            return values, vectors if compute_v else []
        if compute_v:
            return _of_finite(np.linalg.eigh, np.tril(a))
        return *_of_finite(lambda a: [np.linalg.eigvalsh(a)], np.tril(a)), []

    return on_host(b, factorise, [of_matrices(b, x)], [x.shape[:-1], x.shape if compute_v else [0]])


def _inverse_gaps(values: Tensor) -> Tensor:
    """`1 / (values[j] - values[i])` at `[i, j]`, and zero on the diagonal."""
    gaps = arrays.matrix_set_diag(values[..., None, :] - values[..., None], arrays.ones_like(values))
    return arrays.matrix_set_diag(1 / gaps, arrays.zeros_like(values))


@gradient("SelfAdjointEigV2", accepts_none=True)
def eig_gradient(op: Operation, by_values: Tensor | None, by_vectors: Tensor | None) -> Tensor:
    values, vectors = op.outputs if op.attrs["compute_v"] else self_adjoint_eig(op.inputs[0])
    middle = arrays.matrix_diag(arrays.zeros_like(values) if by_values is None else by_values)
    if by_vectors is not None:
        middle += _inverse_gaps(values) * (adjoint_of(vectors) @ by_vectors)
    result = vectors @ middle @ adjoint_of(vectors)
    return _halved_lower(result + adjoint_of(result))


@export("svd", "linalg.svd")
def svd(tensor: Any, full_matrices: bool = False, compute_uv: bool = True, name: str | None = None) -> Any:
    """The falling singular values `s` or, with `compute_uv`, `(s, u, v)` such that `tensor = u @ diag(s) @ v.H`."""
    attrs: dict[str, Any] = {"compute_uv": bool(compute_uv), "full_matrices": bool(full_matrices)}
    s, u, v = make_uniform_op("Svd", LAPACK_TYPES, {"input": tensor}, name, **attrs)
    return (maths.real(s), u, v) if compute_uv else maths.real(s)


def _svd_shapes(op: Operation) -> list[TensorShape]:
    batch, *sizes, fewer = _static_sizes(op)
    bases = [batch + [size, size if op.attrs["full_matrices"] else fewer] for size in sizes]
    return [batch + [fewer], *(bases if op.attrs["compute_uv"] else [TensorShape([0])] * 2)]


@op("Svd", signature="T -> s=T u=T v=T; compute_uv=True full_matrices=False", shape=_svd_shapes, dtype=_alike(3))
def lower_svd(b: Lowering, x: Value, *, compute_uv: bool, full_matrices: bool) -> tuple[Value, ...]:
    def factorise(a: np.ndarray) -> tuple[Any, ...]:
        if small.suit_jacobi(a):
            u, s, vt = _of_finite(lambda a: small.svd(a, full_matrices), a)
            return (s, u, host_adjoint(vt)) if compute_uv else (s, [], [])
        if not compute_uv:
            return *_of_finite(lambda a: [np.linalg.svd(a, compute_uv=False)], a), [], []
        u, s, vt = _of_finite(lambda a: np.linalg.svd(a, full_matrices), a)
        return s, u, host_adjoint(vt)

    *batch, rows, columns = of_matrices(b, x, square=False).shape
    fewer = smaller(b, rows, columns)
    bases = [[*batch, size, size if full_matrices else fewer] if compute_uv else [0] for size in (rows, columns)]
    return on_host(b, factorise, [x], [[*batch, fewer], *bases])


@gradient("Svd", accepts_none=True)
def svd_gradient(op: Operation, by_s: Tensor | None, by_u: Tensor | None, by_v: Tensor | None) -> Tensor:
    _, rows, columns, fewer = _static_sizes(op)
    # One further vector is determined up to its sign, but several are not.
    are_determined = not op.attrs["full_matrices"] or (fewer is not None and abs(rows - columns) <= 1)
    if not are_determined and (by_u is not None or by_v is not None):
        raise NotImplementedError(f"The singular vectors of {op.name} have no gradient: it has full_matrices=True")
    if op.inputs[0].dtype.is_complex and (by_u is not None or by_v is not None):
        raise NotImplementedError(f"The singular vectors of {op.name} have no gradient: they are complex")
    s, u, v = op.outputs if op.attrs["compute_uv"] and are_determined else svd(op.inputs[0])
    count = arrays.shape(s)[-1]

    def through(basis: Tensor, grad: Tensor, other: Tensor, size: int | None) -> Tensor:
        further, by_further = basis[..., count:], grad[..., count:]
        basis, grad, other = basis[..., :count], grad[..., :count], other[..., :count]
        inside = adjoint_of(basis) @ grad
        moved = basis @ (_inverse_gaps(maths.square(s)) * (inside - adjoint_of(inside))) * s[..., None, :]
        if fewer is None or size != fewer:  # the basis spans only a part of its space
            moved += (grad - basis @ inside - further @ (adjoint_of(by_further) @ basis)) / s[..., None, :]
        return moved @ adjoint_of(other)

    terms = [] if by_s is None else [(u[..., :count] * by_s[..., None, :]) @ adjoint_of(v[..., :count])]
    terms += [] if by_u is None else [through(u, by_u, v, rows)]
    terms += [] if by_v is None else [adjoint_of(through(v, by_v, u, columns))]
    return maths.add_n(terms)
