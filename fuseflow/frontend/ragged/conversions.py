"""Between ragged tensors and dense or sparse ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, as_sparse
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.array_functions import check_splits, host_op, is_sorted, rows_and_columns
from fuseflow.frontend.ops.sparse.layout import checked
from fuseflow.frontend.ragged import rows
from fuseflow.frontend.ragged.tensor import RaggedTensor, cut


def uniform_splits(count: Tensor, length: Tensor) -> Tensor:
    return arrays.range(count + 1) * length


def merged(x: Tensor) -> Tensor:
    """`x` with its first two axes as one."""
    sizes = arrays.shape(x, out_type=dtypes.int64)
    flat = arrays.reshape(x, rows.prepend(sizes[0] * sizes[1], sizes[2:]))
    flat.set_shape(TensorShape([x.shape[0] * x.shape[1]]).concatenate(x.shape[2:]))
    return flat


def with_ragged_rank(x: Any, ragged_rank: int, dtype: DType) -> Any:
    """A dense or ragged tensor with at least that many ragged axes, and with row splits of `dtype`."""
    if isinstance(x, RaggedTensor):
        return cut(with_ragged_rank(x.values, ragged_rank - 1, dtype), maths.cast(x.row_splits, dtype))
    if ragged_rank < 1:
        return x
    x.shape.with_rank_at_least(ragged_rank + 1)
    splits = uniform_splits(rows.size_of(x, dtype), rows.size_of(x, dtype, 1))
    splits.set_shape([x.shape[0] + 1])
    return cut(with_ragged_rank(merged(x), ragged_rank - 1, dtype), splits)


def _shortened(x: Any, lengths: Any) -> RaggedTensor:
    """A ragged tensor with each row cut to at most its length."""
    lengths = rows.as_partition(lengths, "lengths", x._index_type)
    splits = rows.splits_from(maths.maximum(maths.minimum(arrays.reshape(lengths, [x.nrows()]), x.row_lengths()), 0))
    splits.set_shape(x.row_splits.shape)
    row, column = rows.places_from(splits)
    return cut(arrays.gather(x.values, arrays.gather(x.row_splits, row) + column), splits)


def from_tensor(tensor: Any, lengths: Any, padding: Any, ragged_rank: int, dtype: DType) -> RaggedTensor:
    if lengths is not None and padding is not None:
        raise ValueError("Specify lengths or padding, but not both")
    if not isinstance(ragged_rank, int):
        raise TypeError(f"ragged_rank expected int, got {ragged_rank!r}")
    if ragged_rank <= 0:
        raise ValueError(f"ragged_rank must be greater than 0; got {ragged_rank}")
    x = convert_to_tensor(tensor, name="tensor")
    if isinstance(lengths, list | tuple) and lengths and not np.isscalar(lengths[0]) and _is_vector(lengths[0]):
        if ragged_rank not in (1, len(lengths)):
            raise ValueError("If lengths is a tuple of row_lengths, then ragged_rank must be len(lengths).")
        outer = from_tensor(x, lengths[0], None, 1, dtype)
        return outer.with_values(from_tensor(outer.values, lengths[1:], None, 1, dtype)) if lengths[1:] else outer
    whole = with_ragged_rank(x, 1, dtype)
    if ragged_rank > 1:
        return whole.with_values(from_tensor(whole.values, lengths, padding, ragged_rank - 1, dtype))
    if padding is not None:
        padding = convert_to_tensor(padding, x.dtype.base_dtype, "padding")
        if x.shape.rank is not None:
            padding.shape.with_rank_at_most(x.shape.rank - 2)
        is_kept = maths.reduce_any(maths.not_equal(x, padding), arrays.range(2, arrays.rank(x)))
        ends = maths.cast(is_kept, dtype) * arrays.range(1, rows.size_of(x, dtype, 1) + 1)
        lengths = maths.reduce_max(ends, 1)
    return whole if lengths is None else _shortened(whole, lengths)


def _is_vector(x: Any) -> bool:
    return x.shape.rank != 0 if isinstance(x, Tensor) else np.ndim(x) > 0


def to_tensor(x: RaggedTensor, default_value: Any) -> Tensor:
    values = to_tensor(x.values, default_value) if isinstance(x.values, RaggedTensor) else x.values
    dtype, lengths = values.dtype.base_dtype, x.row_lengths()
    default = arrays.zeros([], dtype) if default_value is None else convert_to_tensor(default_value, dtype, "default")
    if (rank := x.flat_values.shape.rank) is not None:
        default.shape.with_rank_at_most(rank - 1)
    padding = arrays.broadcast_to(default, rows.prepend(1, arrays.shape(values)[1:]))
    columns = arrays.range(rows.longest(lengths))
    places = arrays.where_v2(columns < lengths[:, None], x.row_starts()[:, None] + columns, x.row_splits[-1])
    dense = arrays.gather(arrays.concat([values, padding], 0), places)
    known = constant_value(x.row_splits) if x.row_splits.op.type == "Const" else None
    width = None if known is None else int(np.diff(known).max(initial=0))
    dense.set_shape(TensorShape([x.shape[0], width]).concatenate(values.shape[1:]))
    return dense


def from_sparse(st_input: Any, name: str | None, dtype: DType) -> RaggedTensor:
    x = as_sparse(st_input)
    with name_scope(name, "RaggedFromSparse", [x.values]):
        if 2 not in (x.indices.shape[1].value, x.dense_shape.shape[0].value):
            raise ValueError("rank(st_input) must be 2")
        ids = maths.cast(x.indices[:, 0], dtype)
        splits = rows.segment_ids_to_row_splits(ids, x.dense_shape[0])
        found = arrays.stack(rows.places_from(splits), 1)
        fits = maths.equal(maths.cast(found, dtypes.int64), x.indices)
        return cut(x.values, checked(splits, fits, "SparseTensor is not right-ragged:", x.indices))


def to_sparse(x: RaggedTensor, name: str | None) -> SparseTensor:
    inputs = [*x.nested_row_splits, x.flat_values]
    return SparseTensor(*make_op("RaggedTensorToSparse", inputs, name, "RaggedToSparse", RAGGED_RANK=x.ragged_rank))


def _sparse_shapes(op: Operation) -> list[TensorShape]:
    rank = op.inputs[-1].shape.with_rank_at_least(1).rank
    count = TensorShape([op.inputs[-1].shape.num_elements()])
    sizes = TensorShape([rank and rank + len(op.inputs) - 1])
    return [count + sizes, count, sizes]


@host_op(
    "RaggedTensorToSparse",
    signature="RAGGED_RANK*Tsplits T -> sparse_indices=int64 sparse_values=T sparse_dense_shape=int64",
    shape=_sparse_shapes,
    dtype=lambda op: [dtypes.int64, op.inputs[-1].dtype.base_dtype, dtypes.int64],
)
def _to_sparse(*parts: np.ndarray) -> list[Any]:
    *nested_splits, values = parts
    if not values.ndim:
        raise ValueError("the values must not be a scalar")
    for splits, count in zip(nested_splits, [*(x.size - 1 for x in nested_splits[1:]), len(values)]):
        check_splits(splits, count)
    indices, sizes = np.arange(len(parts[0]) - 1)[:, None], [len(parts[0]) - 1]
    for level in [*map(np.diff, nested_splits), *values.shape[1:]]:
        row, column = rows_and_columns(np.broadcast_to(level, len(indices)))
        indices, sizes = np.column_stack([indices[row], column]), [*sizes, np.max(level, initial=0)]
    return [indices, values.ravel(), sizes]


@gradient("RaggedTensorToSparse", accepts_none=True)
def _to_sparse_gradient(op: Operation, _: None, grad: Tensor, __: None) -> list[Tensor | None]:
    return [*(None for _ in op.inputs[1:]), arrays.reshape(grad, arrays.shape(op.inputs[-1]))]


def _padded_shape(op: Operation) -> TensorShape:
    rank, kinds = op.inputs[1].shape.rank, op.attrs["row_partition_types"]
    own = TensorShape(rank and [None] * (rank + len(kinds) - kinds.count("FIRST_DIM_SIZE")))
    return own.merge_with(constant_value_as_shape(op.inputs[0])) if op.inputs[0].shape.rank == 1 else own


@host_op(
    "RaggedTensorToTensor",
    signature="Tshape T T num_row_partition_tensors*Tindex -> result=T; row_partition_types:strs",
    shape=_padded_shape,
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
)
def _padded(
    shape: np.ndarray, values: np.ndarray, default: np.ndarray, *given: np.ndarray, row_partition_types: Sequence[str]
) -> np.ndarray:
    """Pads or cuts to `shape`, in which -1 stands for the size that holds all."""
    partitions = list(zip(row_partition_types, given, strict=True))
    if not partitions or not values.ndim:
        raise ValueError("it needs a partition into rows, and values that are no scalar")
    count = partitions.pop(0)[1].item() if partitions[0][0] == "FIRST_DIM_SIZE" else given[0].size - 1
    places, sizes = [np.arange(count)], [count]
    for kind, partition in partitions:
        if kind == "ROW_SPLITS":
            check_splits(partition, partition[-1] if partition.size else 0)
        elif kind != "VALUE_ROWIDS" or not is_sorted(partition):
            raise ValueError(f"a partition must be ROW_SPLITS or sorted VALUE_ROWIDS, but is the {kind} {partition}")
        lengths = np.diff(partition) if kind == "ROW_SPLITS" else np.bincount(partition, minlength=len(places[0]))
        if len(lengths) != len(places[0]):
            raise ValueError(f"a partition has {len(lengths)} rows where {len(places[0])} are needed")
        row, column = rows_and_columns(lengths)
        places, sizes = [*(each[row] for each in places), column], [*sizes, lengths.max(initial=0)]
    sizes += values.shape[1:]
    if len(places[0]) != len(values) or (shape.ndim and shape.shape != (len(sizes),)):
        raise ValueError(f"values of shape {list(values.shape)} do not fit the partitions and the shape {shape}")
    result = np.empty(np.where(shape < 0, sizes, shape), values.dtype)
    result[...] = default
    is_inside: Any = np.all([each < size for each, size in zip(places, result.shape)], axis=0)
    inner: Any = [slice(min(pair)) for pair in zip(values.shape[1:], result.shape[len(places) :])]
    result[(*(each[is_inside] for each in places), *inner)] = values[(is_inside, *inner)]
    return result
