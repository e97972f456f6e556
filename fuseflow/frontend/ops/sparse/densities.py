"""Conversions between sparse and dense tensors."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, as_sparse
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.sparse.layout import int64, sparse_reorder

__all__ = ["sparse_merge", "sparse_tensor_to_dense", "sparse_to_indicator"]


@export("sparse_tensor_to_dense", "sparse.to_dense")
def sparse_tensor_to_dense(
    sp_input: Any, default_value: Any = None, validate_indices: bool = True, name: str | None = None
) -> Tensor:
    """The dense form. With `validate_indices`, the entries must be in order, without repeats."""
    x = as_sparse(sp_input)
    with x.graph.as_default():
        default = arrays.zeros([], x.dtype) if default_value is None else default_value
    return arrays.sparse_to_dense(x.indices, x.dense_shape, x.values, default, validate_indices, name)


@export("sparse.from_dense")
def from_dense(tensor: Any, name: str | None = None) -> SparseTensor:
    """The elements of `tensor` that are not zero."""
    with name_scope(name, "dense_to_sparse", [tensor]):
        x = convert_to_tensor(tensor)
        indices = arrays.where(maths.not_equal(x, arrays.zeros([], x.dtype)))
        return SparseTensor(indices, arrays.gather_nd(x, indices), arrays.shape(x, out_type=dtypes.int64))


@export("sparse.eye")
def sparse_eye(
    num_rows: Any, num_columns: Any = None, dtype: Any = dtypes.float32, name: str | None = None
) -> SparseTensor:
    """A sparse matrix with ones on its diagonal."""
    with name_scope(name, "eye", [num_rows, num_columns]):
        rows, columns = int64(num_rows), int64(num_rows if num_columns is None else num_columns)
        line = arrays.range(maths.minimum(rows, columns))
        return SparseTensor(arrays.stack([line, line], 1), arrays.ones_like(line, dtype), [rows, columns])


@export("sparse_merge", "sparse.merge")
def sparse_merge(
    sp_ids: Any, sp_values: Any, vocab_size: Any, name: str | None = None, already_sorted: bool = False
) -> SparseTensor:
    """The entries of `sp_values`, each with the value of `sp_ids` (or of a list of them) as its last index."""
    is_single = not isinstance(vocab_size, list | tuple)
    all_ids = [as_sparse(ids) for ids in ([sp_ids] if is_single else sp_ids)]
    vocab_sizes, values = [vocab_size] if is_single else vocab_size, as_sparse(sp_values).values
    if len(all_ids) != len(vocab_sizes):
        raise ValueError("sp_ids and vocab_size have to have equal lengths.")
    with name_scope(name, "SparseMerge", [values]):
        indices = arrays.concat([all_ids[0].indices[:, :-1], *(int64(ids.values)[:, None] for ids in all_ids)], 1)
        sizes = arrays.concat([all_ids[0].dense_shape[:-1], list(map(int64, vocab_sizes))], 0)
        merged = SparseTensor(indices, values, sizes)
        return merged if already_sorted else sparse_reorder(merged)


@export("sparse_to_indicator", "sparse.to_indicator")
def sparse_to_indicator(sp_input: Any, vocab_size: Any, name: str | None = None) -> Tensor:
    """A dense tensor of booleans that tells, along its last axis, which ids each row of `sp_input` has."""
    x = as_sparse(sp_input)
    with name_scope(name, "SparseToIndicator", [x.values]) as scope:
        flags = SparseTensor(x.indices, arrays.ones_like(x.values, dtypes.bool), x.dense_shape)
        return sparse_tensor_to_dense(sparse_merge(x, flags, vocab_size, already_sorted=True), False, False, scope)
