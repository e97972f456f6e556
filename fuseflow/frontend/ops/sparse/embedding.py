"""Combining the rows of an embedding table that each row of a SparseTensor of ids names."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import as_sparse
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.embedding import embedding_lookup
from fuseflow.frontend.ops.sparse.layout import sparse_reshape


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
    sp_ids = as_sparse(sp_ids)
    with name_scope(name, "embedding_lookup_sparse", [sp_ids.values]):
        rows, weights = sp_ids.indices[:, 0], None if sp_weights is None else as_sparse(sp_weights).values
        lookup = params, partition_strategy, max_norm
        return _combined(sp_ids.values, weights, lambda x: arrays.segment_sum(x, rows), combiner, *lookup)


def _combined(
    ids: Tensor,
    weights: Tensor | None,
    by_row: Callable[[Tensor], Tensor],
    combiner: str | None,
    params: Any,
    partition_strategy: str,
    max_norm: Any,
) -> Tensor:
    """Each id is looked up once, so that the gradient has one slice for it, which its norm depends on."""
    if combiner not in (None, "mean", "sqrtn", "sum"):
        raise ValueError(f"combiner must be one of 'mean', 'sqrtn' or 'sum', not {combiner!r}")
    distinct, places = arrays.unique(ids)
    found = arrays.gather(embedding_lookup(params, distinct, partition_strategy, max_norm=max_norm), places)
    if found.dtype is dtypes.float16:
        found = maths.cast(found, dtypes.float32)
    factors = arrays.ones_like(places, found.dtype) if weights is None else maths.cast(weights, found.dtype)
    result = by_row(found if weights is None else found * _per_row(factors, found))
    if combiner != "sum":
        total = by_row(factors * factors if combiner == "sqrtn" else factors)
        total = maths.maximum(total, 1) if weights is None else total
        result /= _per_row(maths.sqrt(total) if combiner == "sqrtn" else total, found)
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
        count = maths.reduce_prod(x.dense_shape[:-1])
        rows = (x if x.shape.ndims == 2 else sparse_reshape(x, [count, x.dense_shape[-1]])).indices[:, 0]
        weights = None if sparse_weights is None else as_sparse(sparse_weights).values
        is_valid = x.values >= 0
        if weights is not None and combiner != "sum":
            is_valid &= weights > 0
        is_empty = maths.equal(arrays.unsorted_segment_sum(maths.cast(is_valid, dtypes.int32), rows, count), 0)
        # Each row gets one more entry, which stays if the row has no other.
        kept = arrays.reshape(arrays.where(arrays.concat([is_valid, is_empty], 0)), [-1])

        def filled(values: Tensor, fill: Any) -> Tensor:
            fills = arrays.fill([count], maths.cast(fill, values.dtype))
            return arrays.gather(arrays.concat([values, fills], 0), kept)

        rows = arrays.gather(arrays.concat([rows, arrays.range(count)], 0), kept)
        entries = filled(x.values, default_id or 0), None if weights is None else filled(weights, 1)
        lookup = embedding_weights, partition_strategy, max_norm
        found = _combined(*entries, lambda values: arrays.unsorted_segment_sum(values, rows, count), combiner, *lookup)
        if default_id is None:
            found = arrays.where(is_empty, arrays.zeros_like(found), found)
        sizes = arrays.concat([x.dense_shape[:-1], arrays.shape(found, out_type=dtypes.int64)[1:]], 0)
        return arrays.reshape(found, sizes)
