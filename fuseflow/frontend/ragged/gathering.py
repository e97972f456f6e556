"""Choosing from ragged tensors, by indices and by masks."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_index
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import composition
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import with_dependencies
from fuseflow.frontend.ops.sparse.layout import checked
from fuseflow.frontend.ragged import rows
from fuseflow.frontend.ragged.conversions import with_ragged_rank
from fuseflow.frontend.ragged.creation import ragged_range
from fuseflow.frontend.ragged.tensor import RaggedTensor, as_dense_or_ragged, assembled, cut, index_type_of, nrows_of


def take(x: Any, indices: Tensor) -> Any:
    """The rows of a dense or ragged tensor at a vector of indices."""
    if not isinstance(x, RaggedTensor):
        return arrays.gather(x, indices)
    starts, limits = arrays.gather(x.row_starts(), indices), arrays.gather(x.row_limits(), indices)
    return taken_as(x.values, ragged_range(starts, limits, row_splits_dtype=x._index_type))


def taken_as(x: Any, indices: RaggedTensor) -> RaggedTensor:
    return indices.with_flat_values(take(x, indices.flat_values))


def known_rank(x: Any, what: str) -> int:
    if x.shape.rank is None:
        raise ValueError(f"The rank of {what} must be statically known")
    return x.shape.rank


def aligned(*operands: Any) -> tuple[Tensor, list[Any]]:
    """The row splits that these all have, once each is ragged, and their values."""
    dtype = index_type_of(*operands)
    first, *others = (with_ragged_rank(x, 1, dtype) for x in operands)
    splits = first.row_splits
    for other in others:
        splits = rows.same_splits(splits, other.row_splits)
    return splits, [x.values for x in (first, *others)]


def _as_indices(indices: Any) -> Any:
    return (
        as_dense_or_ragged(indices) if hasattr(indices, "_is_ragged") else convert_index("Gather", "indices", indices)
    )


def gather(params: Any, indices: Any, validate_indices: Any = None, axis: Any = None, batch_dims: Any = 0) -> Any:
    if not isinstance(axis, int | None) or axis or batch_dims:
        raise ValueError("A ragged gather supports only 0 as axis and as batch_dims")
    params, indices = as_dense_or_ragged(params), _as_indices(indices)
    if not isinstance(params, RaggedTensor):
        return taken_as(params, indices) if isinstance(indices, RaggedTensor) else take(params, indices)
    if (rank := known_rank(indices, "indices")) < 2:
        return take(params, indices) if rank else take(params, indices[None]).values
    return taken_as(params, with_ragged_rank(indices, rank - 1, params._index_type))


@composition(
    "RaggedGather",
    signature="PARAMS_RAGGED_RANK*Tsplits Tvalues Tindices -> output_nested_splits=OUTPUT_RAGGED_RANK*Tsplits"
    " output_dense_values=Tvalues; OUTPUT_RAGGED_RANK:int",
)
def _gather_node(*inputs: Tensor, OUTPUT_RAGGED_RANK: int) -> list[Tensor]:
    *nested_splits, values, indices = inputs
    indices = arrays.ensure_shape(indices, [None] * (OUTPUT_RAGGED_RANK - len(nested_splits) + 1))
    result = gather(assembled(values, nested_splits), indices)
    return [*result.nested_row_splits, result.flat_values] if OUTPUT_RAGGED_RANK else [result]


def _places(x: RaggedTensor, row: Tensor, column: Tensor) -> Tensor:
    """Where `x[row, column]` are among its values."""
    column = maths.cast(column, x._index_type)
    is_inside = (column >= 0) & (column < arrays.gather(x.row_lengths(), row))
    return arrays.gather(x.row_splits, row) + checked(column, is_inside, "An index is past its row's end:", column)


def gather_nd(params: Any, indices: Any, batch_dims: Any = 0) -> Any:
    if batch_dims:
        raise ValueError("batch_dims != 0 is not supported for ragged gather yet.")
    params, indices = as_dense_or_ragged(params), _as_indices(indices)
    rank = known_rank(indices, "indices")
    if not rank or (depth := indices.shape[-1].value) is None:
        raise ValueError(f"The last axis of indices must have a known size, but their shape is {indices.shape}")
    if rank == 1:
        return gather_nd(params, indices[None])[0]
    if rank > 2:
        indices = with_ragged_rank(indices, rank - 2, index_type_of(params, indices))
        return indices.with_flat_values(gather_nd(params, indices.flat_values))
    if not isinstance(params, RaggedTensor):
        return arrays.gather_nd(params, indices)
    if not depth:
        return take(params[None], arrays.zeros(arrays.shape(indices)[:1], dtypes.int32))
    if depth == 1:
        return take(params, indices[:, 0])
    first = _places(params, indices[:, 0], indices[:, 1])
    return gather_nd(params.values, arrays.concat([first[:, None], maths.cast(indices[:, 2:], first.dtype)], 1))


def batch_gather(params: Any, indices: Any) -> Any:
    params, indices = as_dense_or_ragged(params), _as_indices(indices)
    if not (rank := known_rank(indices, "indices")):
        raise ValueError("indices.rank must be at least 1.")
    if rank == 1:
        return take(params, indices)
    if rank > 2:
        splits, values = aligned(params, indices)
        return cut(batch_gather(*values), splits)
    params, indices = (with_ragged_rank(x, 1, index_type_of(params, indices)) for x in (params, indices))
    params.shape[:1].assert_is_compatible_with(indices.shape[:1])
    return indices.with_values(take(params.values, _places(params, indices.value_rowids(), indices.values)))


@export("ragged.boolean_mask")
def boolean_mask(data: Any, mask: Any, name: str | None = None) -> Any:
    """`data` without what `mask` has false for. Unlike `tf.boolean_mask`, it keeps all its axes."""
    with name_scope(name, "RaggedMask"):
        data, mask = as_dense_or_ragged(data), as_dense_or_ragged(mask, dtypes.bool)
        if not (rank := known_rank(mask, "mask")):
            raise ValueError("mask cannot be scalar.")
        if rank == 1:
            data.shape[:1].assert_is_compatible_with(mask.shape)
            return take(data, arrays.where(arrays.reshape(mask, [nrows_of(data, dtypes.int64)]))[:, 0])
        splits, (values, flags) = aligned(data, mask)
        if rank == 2:
            splits = arrays.gather(rows.splits_from(maths.cast(flags, splits.dtype)), splits)
        return cut(boolean_mask(values, flags), splits)


@export("ragged.stack_dynamic_partitions")
def stack_dynamic_partitions(data: Any, partitions: Any, num_partitions: Any, name: str | None = None) -> RaggedTensor:
    """Its row i has the slices of `data` for which `partitions` has i, in their order."""
    with name_scope(name, "RaggedStackDynamicPartitions"):
        data, partitions = as_dense_or_ragged(data), _as_indices(partitions)
        dtype = index_type_of(data, partitions)
        if not (rank := known_rank(partitions, "partitions")):
            data, partitions = data[None], partitions[None]
        for _ in range(rank - 1):
            splits, (data, partitions) = aligned(data, partitions)
            num_partitions = with_dependencies([splits], convert_to_tensor(num_partitions))
        data.shape[:1].assert_is_compatible_with(partitions.shape)
        ids = arrays.reshape(maths.cast(partitions, dtype), [nrows_of(data, dtype)])
        count, order = maths.cast(num_partitions, dtype), arrays.argsort(ids, stable=True)
        ids = checked(ids, (ids >= 0) & (ids < count), "partitions must be in [0, num_partitions):", ids)
        return cut(take(data, order), rows.segment_ids_to_row_splits(ids, count))


def dynamic_partition(data: Any, partitions: Any, num_partitions: int) -> list[Any]:
    if not isinstance(num_partitions, int) or num_partitions < 0:
        raise TypeError("num_partitions must be a non-negative integer")
    stacked = stack_dynamic_partitions(data, partitions, num_partitions)
    return [stacked[i] for i in range(num_partitions)]
