"""The product of a sparse and a dense matrix."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import ANY_NUMBERS, convert_alike, make_op
from fuseflow.frontend.graph.registry import composition, gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import as_sparse
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import require
from fuseflow.ir import Value

__all__ = ["sparse_matmul", "sparse_tensor_dense_matmul"]

_TYPE = "SparseTensorDenseMatMul"


@export("sparse_tensor_dense_matmul", "sparse.matmul", "sparse.sparse_dense_matmul")
def sparse_tensor_dense_matmul(
    sp_a: Any, b: Any, adjoint_a: bool = False, adjoint_b: bool = False, name: str | None = None
) -> Tensor:
    """The dense product of the sparse matrix `sp_a`, whose entries may be in any order, and the matrix `b`."""
    a = as_sparse(sp_a)
    with name_scope(name, _TYPE, [a.values, b]):
        values, b = convert_alike(_TYPE, ANY_NUMBERS, {"a_values": a.values, "b": b})
        inputs = [a.indices, values, a.dense_shape, b]
        return make_op(_TYPE, inputs, adjoint_a=bool(adjoint_a), adjoint_b=bool(adjoint_b))


def _product_shape(op: Operation) -> TensorShape:
    left, right = constant_value_as_shape(op.inputs[2]).with_rank(2), op.inputs[3].shape.with_rank(2)
    rows, inner = left.as_list()[:: -1 if op.attrs["adjoint_a"] else 1]
    depth, columns = right.as_list()[:: -1 if op.attrs["adjoint_b"] else 1]
    if None not in (inner, depth) and inner != depth:
        raise ValueError(f"Dimensions must be equal, but are {inner} and {depth}")
    return TensorShape([rows, columns])


@op(
    _TYPE,
    signature="Tindices T int64 T -> product=T; adjoint_a=False adjoint_b=False",
    shape=_product_shape,
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
)
def lower_sparse_product(
    b: Lowering, indices: Value, values: Value, shape: Value, dense: Value, *, adjoint_a: bool, adjoint_b: bool
) -> Value:
    require(b, dense.rank == 2, "the dense operand must be a matrix, but has shape {}", dense.shape)
    require(b, values.rank == 1, "the values must be a vector, but have shape {}", values.shape)
    sizes = b.as_shape(b.conform(shape, [2], "the dense shape has shape {} where {} is needed"))
    indices = b.conform(indices, [values.size, 2], "the indices have shape {} where {} is needed")
    outer, inner = (1, 0) if adjoint_a else (0, 1)
    values, right = b.conj(values) if adjoint_a else values, b.conj(b.transpose(dense, [1, 0])) if adjoint_b else dense
    b.require_same(sizes[inner], right.shape[0], "cannot multiply {} by {}", sizes, dense.shape)
    rows, columns = b.pick(indices, 1, outer), b.pick(indices, 1, inner)
    b.check_indices(rows, sizes[outer])
    b.check_indices(columns, sizes[inner])
    terms = b.expand_dims(b.widened(values), 1) * b.widened(b.gather(right, columns))
    return b.cast(b.scatter("add", b.zeros([sizes[outer], right.shape[1]], terms.dtype), terms, rows), values.dtype)


@gradient(_TYPE)
def sparse_product_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    indices, values, shape, dense = op.inputs
    adjoint_a, adjoint_b = op.attrs["adjoint_a"], op.attrs["adjoint_b"]
    by_dense = make_op(_TYPE, [indices, values, shape, grad], adjoint_a=not adjoint_a, adjoint_b=False)
    if adjoint_b:
        dense, by_dense = arrays.transpose(dense, conjugate=True), arrays.transpose(by_dense, conjugate=True)
    rows, columns = indices[:, int(adjoint_a)], indices[:, int(not adjoint_a)]
    by_values = maths.reduce_sum(arrays.gather(grad, rows) * maths.conj(arrays.gather(dense, columns)), 1)
    return [None, maths.conj(by_values) if adjoint_a else by_values, None, by_dense]


@export("sparse_matmul")
def sparse_matmul(
    a: Any,
    b: Any,
    transpose_a: bool = False,
    transpose_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    """The product of two dense float32 matrices. That either has many zeros is only a hint."""
    a, b = convert_alike("SparseMatMul", [dtypes.float32], {"a": a, "b": b})
    return maths.matmul(a, b, transpose_a, transpose_b, name=name or "SparseMatMul")


@composition(
    "SparseMatMul",
    signature="Ta Tb -> product=float32; transpose_a=False transpose_b=False a_is_sparse=False b_is_sparse=False",
)
def _sparse_matmul(a: Tensor, b: Tensor, *, transpose_a: bool, transpose_b: bool) -> Tensor:
    return sparse_matmul(a, b, transpose_a, transpose_b)
