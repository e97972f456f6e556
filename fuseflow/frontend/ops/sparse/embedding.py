"""Combining the rows of an embedding table that each row of a SparseTensor of ids names."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, as_sparse
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.embedding import embedding_lookup
from fuseflow.frontend.ops.sparse.layout import sparse_fill_empty_rows, sparse_reshape, sparse_retain


def _per_row(vector: Tensor, like: Tensor) -> Tensor:
    ones = arrays.ones([arrays.rank(like) - 1], dtypes.int32)
    return arrays.reshape(vector, arrays.concat([arrays.shape(vector), ones], 0))


@export("nn.embedding_lookup_sparse")
def embedding_lookup_sparse(
    params: Any,
    sp_ids: Any,
    sp_weights: Any,
    partition_strategy: str = "mod",
    name: str | None = None,
    combiner: str | None = None,
    max_norm: Any = None,
) -> Tensor:
    """For each row of `sp_ids`, the weighted "sum", "mean" (the default) or "sqrtn" of its ids' embeddings.

    Rows of float16 are combined, and returned, in float32.
    """
    if combiner not in (None, "mean", "sqrtn", "sum"):
        raise ValueError(f"combiner must be one of 'mean', 'sqrtn' or 'sum', not {combiner!r}")
    sp_ids = as_sparse(sp_ids)
    with name_scope(name, "embedding_lookup_sparse", [sp_ids.values]):
        rows, (ids, places) = sp_ids.indices[:, 0], arrays.unique(sp_ids.values)
        found = arrays.gather(embedding_lookup(params, ids, partition_strategy, max_norm=max_norm), places)
        if found.dtype is dtypes.float16:
            found = maths.cast(found, dtypes.float32)
        if sp_weights is None:
            weights = arrays.ones_like(places, found.dtype)
        else:
            weights = maths.cast(as_sparse(sp_weights).values, found.dtype)
        result = arrays.segment_sum(found * _per_row(weights, found), rows)
        if combiner != "sum":
            is_root = combiner == "sqrtn"
            total = arrays.segment_sum(weights * weights if is_root else weights, rows)
            total = maths.maximum(total, 1) if sp_weights is None else total
            result /= _per_row(maths.sqrt(total) if is_root else total, found)
        result.set_shape([None] + found.shape[1:])
        return result


@export("nn.safe_embedding_lookup_sparse")
def safe_embedding_lookup_sparse(
    embedding_weights: Any,
    sparse_ids: Any,
    sparse_weights: Any = None,
    combiner: str = "mean",
    default_id: Any = None,
    name: str | None = None,
    partition_strategy: str = "div",
    max_norm: Any = None,
) -> Tensor:
    """`embedding_lookup_sparse` along the last axis, without negative ids. An empty row gives `default_id`'s, or 0."""
    x = as_sparse(sparse_ids)
    with name_scope(name, "embedding_lookup", [x.values]):
        flat = sparse_reshape(x, [maths.reduce_prod(x.dense_shape[:-1]), x.dense_shape[-1]])
        is_valid, weights = flat.values >= 0, None
        if sparse_weights is not None:
            weights = SparseTensor(flat.indices, as_sparse(sparse_weights).values, flat.dense_shape)
            is_valid = is_valid if combiner == "sum" else is_valid & (weights.values > 0)
            weights, _ = sparse_fill_empty_rows(sparse_retain(weights, is_valid), 1)
        ids, is_empty = sparse_fill_empty_rows(sparse_retain(flat, is_valid), default_id or 0)
        found = embedding_lookup_sparse(embedding_weights, ids, weights, partition_strategy, None, combiner, max_norm)
        if default_id is None:
            found = arrays.where(is_empty, arrays.zeros_like(found), found)
        sizes = arrays.concat([x.dense_shape[:-1], arrays.shape(found, out_type=dtypes.int64)[1:]], 0)
        return arrays.reshape(found, sizes)
