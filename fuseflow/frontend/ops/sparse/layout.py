"""Ops that order, move, select and join the entries of SparseTensors."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import composition, gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, as_sparse
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import require, static_ints
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import identity, with_dependencies
from fuseflow.ir import Region, Value

__all__ = [
    "sparse_concat", "sparse_fill_empty_rows", "sparse_mask", "sparse_reorder", "sparse_reset_shape", "sparse_reshape",
    "sparse_retain", "sparse_slice", "sparse_split", "sparse_transpose",
]  # fmt: skip

MAX_SHOWN = 8  # elements of each tensor in the message of a failed check


def int64(x: Any) -> Tensor:
    return maths.cast(convert_to_tensor(x, preferred_dtype=dtypes.int64), dtypes.int64)


def checked(x: Any, condition: Any, *message: Any) -> Tensor:
    """`x`, once `condition` has held throughout."""
    return with_dependencies([Assert(maths.reduce_all(condition), message, MAX_SHOWN)], x)


def checked_axes(axes: Any, x: SparseTensor) -> Tensor:
    """Axes of `x`, counted from the front."""
    axes, rank = int64(axes), arrays.size(x.dense_shape, out_type=dtypes.int64)
    return checked(axes, (axes >= -rank) & (axes < rank), "Invalid axis", axes, "for the shape", x.dense_shape) % rank


def parts_of(x: SparseTensor) -> list[Tensor]:
    return [x.indices, x.values, x.dense_shape]


def _is_axis(axis: Any, x: SparseTensor) -> Tensor:
    return maths.equal(int64(arrays.range(arrays.size(x.dense_shape))), checked_axes(axis, x))


@export("sparse_reorder", "sparse.reorder")
def sparse_reorder(sp_input: Any, name: str | None = None) -> SparseTensor:
    """The same tensor, with its entries in row-major order."""
    x = as_sparse(sp_input)
    indices, values = make_op("SparseReorder", [x.indices, x.values, x.dense_shape], name)
    return SparseTensor(indices, values, identity(x.dense_shape))


def _row_major_order(b: Lowering, indices: Value, rank: int) -> Value:
    """By one sort, if the bits of a position fit in one key, and otherwise by a stable sort for each axis."""
    columns, bits = [b.pick(indices, 1, axis) for axis in range(rank)], 63 // max(rank, 1)
    if rank < 2:
        return b.argsort(columns[0]) if rank else b.iota(indices.shape[:1])
    with b.nested() as at_once:
        by_key = b.argsort(functools.reduce(lambda key, column: key << bits | column, columns))
    with b.nested() as in_turn:
        order = b.argsort(columns[-1])
        for column in reversed(columns[:-1]):
            order = b.gather(order, b.argsort(b.gather(column, order)))
    fits = b.equal(b.reduce("or", indices, [0, 1]) >> bits, 0)
    return b.cond(fits, Region((), tuple(at_once), (by_key,)), Region((), tuple(in_turn), (order,)))[0]


@op(
    "SparseReorder",
    signature="int64 T int64 -> output_indices=int64 output_values=T",
    shape=lambda op: [op.inputs[0].shape.with_rank(2), op.inputs[1].shape.with_rank(1)],
    dtype=lambda op: [dtypes.int64, op.inputs[1].dtype.base_dtype],
)
def lower_sparse_reorder(b: Lowering, indices: Value, values: Value, shape: Value) -> list[Value]:
    require(b, values.rank == 1, "the values must be a vector, but have shape {}", values.shape)
    indices = b.conform(indices, [values.size, shape.size], "the indices have shape {} where {} is needed")
    [rank] = static_ints(b, b.sizes(shape.size), "the rank of a SparseTensor")
    order = _row_major_order(b, indices, rank)
    return [b.gather(indices, order), b.gather(values, order)]


@gradient("SparseReorder", accepts_none=True)
def sparse_reorder_gradient(op: Operation, _: None, grad: Tensor) -> list[Tensor | None]:
    indices, values, shape = op.inputs
    order = sparse_reorder(SparseTensor(indices, arrays.range(arrays.size(values)), shape)).values
    return [None, arrays.gather(grad, arrays.invert_permutation(order)), None]


@export("sparse_retain", "sparse.retain")
def sparse_retain(sp_input: Any, to_retain: Any) -> SparseTensor:
    """The entries of `sp_input` for which the vector `to_retain` is true."""
    x, wanted = as_sparse(sp_input), convert_to_tensor(to_retain)
    wanted.shape.with_rank(1).assert_is_compatible_with(x.values.shape)
    kept = arrays.reshape(arrays.where(wanted), [-1])
    return SparseTensor(arrays.gather(x.indices, kept), arrays.gather(x.values, kept), identity(x.dense_shape))


@export("sparse_mask", "sparse.mask")
def sparse_mask(a: Any, mask_indices: Any, name: str | None = None) -> IndexedSlices:
    """The IndexedSlices `a`, without the rows at `mask_indices`."""
    with name_scope(name, "sparse_mask", [a.values, mask_indices]) as scope:
        indices, kept = arrays.setdiff1d(a.indices, mask_indices)
        return IndexedSlices(arrays.gather(a.values, kept, name=scope), indices, a.dense_shape)


@export("sparse_transpose", "sparse.transpose")
def sparse_transpose(sp_input: Any, perm: Any = None, name: str | None = None) -> SparseTensor:
    """`sp_input` with its axes in the order `perm`, or reversed."""
    x = as_sparse(sp_input)
    with name_scope(name, "SparseTranspose", [x.values]):
        perm = arrays.range(arrays.size(x.dense_shape))[::-1] if perm is None else perm
        indices, sizes = arrays.gather(x.indices, perm, axis=1), arrays.gather(x.dense_shape, perm)
        return sparse_reorder(SparseTensor(indices, x.values, sizes))


def _strides(sizes: Tensor) -> Tensor:
    return maths.cumprod(maths.maximum(sizes, 1), exclusive=True, reverse=True)


def _moved(indices: Tensor, old_sizes: Tensor, sizes: Tensor) -> Tensor:
    flat = maths.reduce_sum(indices * _strides(old_sizes), 1, keepdims=True)
    return flat // _strides(sizes) % maths.maximum(sizes, 1)


@export("sparse_reshape", "sparse.reshape")
def sparse_reshape(sp_input: Any, shape: Any, name: str | None = None) -> SparseTensor:
    """What reshaping the dense form would give. One size may be -1."""
    x = as_sparse(sp_input)
    with name_scope(name, "SparseReshape", [x.values, shape]):
        sizes = int64(shape)
        sizes.set_shape([None])
        if x.shape.is_fully_defined() and (wanted := constant_value(sizes)) is not None:
            dense = arrays.broadcast_to(False, int64(x.shape.as_list()))
            sizes = with_dependencies([sizes], int64(arrays.reshape(dense, wanted).shape.as_list()))
            indices = _moved(x.indices, x.dense_shape, sizes)
        else:
            implied = _implied_sizes(x.shape, sizes)
            indices, sizes = reshaped_indices(x.indices, x.dense_shape, sizes)
            sizes = sizes if implied is None else with_dependencies([sizes], int64(implied))
        indices.set_shape(x.indices.shape[:1].concatenate(sizes.shape.with_rank(1)))
        return SparseTensor(indices, identity(x.values), sizes)


def _implied_sizes(old: TensorShape, wanted: Tensor) -> list[int] | None:
    """The sizes to reshape to, if the number of elements tells the only one that is not known."""
    if not old.is_fully_defined() or not (new := constant_value_as_shape(wanted)) or new.as_list().count(None) != 1:
        return None
    rest = math.prod(size for size in new.as_list() if size is not None)
    return [math.prod(old.as_list()) // rest if size is None else size for size in new.as_list()] if rest else None


@composition("SparseReshape", signature="int64 int64 int64 -> output_indices=int64 output_shape=int64")
def reshaped_indices(indices: Tensor, shape: Tensor, new_shape: Tensor) -> tuple[Tensor, Tensor]:
    total, is_open = maths.reduce_prod(shape), maths.equal(new_shape, -1)
    rest = total // maths.maximum(maths.reduce_prod(maths.abs(new_shape)), 1)
    filled = arrays.where_v2(is_open, rest, new_shape)
    fits = maths.equal(maths.reduce_prod(filled), total) & (maths.count_nonzero(is_open) < 2) & (new_shape >= -1)
    sizes = checked(filled, fits, "Cannot reshape a SparseTensor of shape", shape, "to", new_shape)
    return _moved(indices, shape, sizes), sizes


@export("sparse.expand_dims")
def sparse_expand_dims(sp_input: Any, axis: Any = None, name: str | None = None) -> SparseTensor:
    """`sp_input` with a new axis of size 1, by default the last."""
    x = as_sparse(sp_input)
    with name_scope(name, "expand_dims", [x.values]):
        longer = SparseTensor(arrays.pad(x.indices, [[0, 0], [0, 1]]), x.values, arrays.concat([x.dense_shape, [1]], 0))
        axis = -1 if axis is None else axis
        if isinstance(axis, int) and (rank := x.shape.rank) is not None and -rank - 1 <= axis <= rank:
            order: Any = list(range(rank))
            order.insert(axis % (rank + 1), rank)
        else:
            axes, at = int64(arrays.range(arrays.size(longer.dense_shape))), checked_axes(axis, longer)
            order = arrays.where_v2(maths.equal(axes, at), axes[-1], axes - int64(axes > at))
        indices, sizes = arrays.gather(longer.indices, order, axis=1), arrays.gather(longer.dense_shape, order)
        return SparseTensor(indices, x.values, sizes)


@export("sparse_reset_shape", "sparse.reset_shape")
def sparse_reset_shape(sp_input: Any, new_shape: Any = None) -> SparseTensor:
    """The same entries in a larger shape or, by default, in the smallest that holds them."""
    x = as_sparse(sp_input)
    if new_shape is None:
        return SparseTensor(x.indices, x.values, maths.maximum(maths.reduce_max(x.indices, 0) + 1, 0))
    sizes = int64(new_shape)
    sizes.shape.with_rank(1).assert_is_compatible_with(x.dense_shape.shape)
    if (new := constant_value(sizes)) is not None and x.shape.is_fully_defined() and any(new < x.shape.as_list()):
        raise ValueError(f"Requested new_shape {new} should have sizes >= those of sp_input, {x.shape}")
    return SparseTensor(x.indices, x.values, checked(sizes, x.dense_shape <= sizes, "new_shape is too small:", sizes))


@export("sparse_slice", "sparse.slice")
def sparse_slice(sp_input: Any, start: Any, size: Any, name: str | None = None) -> SparseTensor:
    """The block of `size` at `start`, cut short where it passes the end."""
    x = as_sparse(sp_input)
    with name_scope(name, "SparseSlice", [x.values, start, size]):
        start = int64(start)
        sizes = maths.maximum(maths.minimum(int64(size), x.dense_shape - start), 0)
        moved = x.indices - start
        return sparse_retain(SparseTensor(moved, x.values, sizes), maths.reduce_all((moved >= 0) & (moved < sizes), 1))


@composition(
    "SparseSlice", signature="int64 T int64 int64 int64 -> output_indices=int64 output_values=T output_shape=int64"
)
def _slice(indices: Tensor, values: Tensor, shape: Tensor, start: Tensor, size: Tensor) -> list[Tensor]:
    return parts_of(sparse_slice(SparseTensor(indices, values, shape), start, size))


@export("sparse_split", "sparse.split")
def sparse_split(
    *, sp_input: Any, num_split: int, axis: Any = None, name: str | None = None, split_dim: Any = None
) -> list[SparseTensor]:
    """`num_split` parts along an axis. If they cannot be equal, the first ones are longer by 1."""
    x, axis = as_sparse(sp_input), renamed_argument("axis", axis, "split_dim", split_dim)
    if axis is None:
        raise ValueError("axis is required")
    with name_scope(name, "SparseSplit", [x.values, axis]):
        is_cut = _is_axis(axis, x)
        length = maths.reduce_sum(x.dense_shape * int64(is_cut))
        length = checked(length, length >= num_split, "Cannot split a size of", length, "in", num_split)
        edges = [length // num_split * i + maths.minimum(length % num_split, i) for i in range(num_split + 1)]
        return [
            sparse_slice(x, int64(is_cut) * first, arrays.where_v2(is_cut, last - first, x.dense_shape))
            for first, last in zip(edges, edges[1:])
        ]


@composition(
    "SparseSplit",
    signature="int64 int64 T int64 -> output_indices=num_split*int64 output_values=num_split*T"
    " output_shape=num_split*int64; num_split:int",
)
def _split(axis: Tensor, indices: Tensor, values: Tensor, shape: Tensor, *, num_split: int) -> list[Tensor]:
    pieces = sparse_split(sp_input=SparseTensor(indices, values, shape), num_split=num_split, axis=axis)
    return [part for kind in zip(*map(parts_of, pieces)) for part in kind]


@export("sparse_concat", "sparse.concat")
def sparse_concat(
    axis: Any,
    sp_inputs: Sequence[Any],
    name: str | None = None,
    expand_nonconcat_dim: bool = False,
    concat_dim: Any = None,
    expand_nonconcat_dims: bool | None = None,
) -> SparseTensor:
    """The tensors joined along an axis. With `expand_nonconcat_dim`, their other sizes may differ."""
    axis, parts = renamed_argument("axis", axis, "concat_dim", concat_dim), list(map(as_sparse, sp_inputs))
    if len(parts) == 1:
        return parts[0]
    with name_scope(name, "SparseConcat", [x.values for x in parts]):
        is_joined, all_sizes = _is_axis(axis, parts[0]), arrays.stack([x.dense_shape for x in parts])
        sizes = arrays.where(is_joined, maths.reduce_sum(all_sizes, 0), maths.reduce_max(all_sizes, 0))
        if not (expand_nonconcat_dim or expand_nonconcat_dims):
            sizes = checked(sizes, is_joined | maths.equal(all_sizes, sizes), "Input shapes must match:", all_sizes)
        if (known := constant_value(all_sizes)) is not None and (along := constant_value(int64(axis))) is not None:
            sizes = _known_joined_sizes(known, int(along), bool(expand_nonconcat_dim or expand_nonconcat_dims), sizes)
        offsets = arrays.unstack(maths.cumsum(all_sizes, exclusive=True) * int64(is_joined), len(parts))
        indices = arrays.concat([x.indices + offset for x, offset in zip(parts, offsets)], 0)
        return sparse_reorder(SparseTensor(indices, arrays.concat([x.values for x in parts], 0), sizes))


@composition(
    "SparseConcat",
    signature="N*int64 N*T N*int64 -> output_indices=int64 output_values=T output_shape=int64; concat_dim:int",
)
def _concat(*parts: Tensor, concat_dim: int) -> list[Tensor]:
    count = len(parts) // 3
    return parts_of(sparse_concat(concat_dim, [SparseTensor(*parts[i::count]) for i in range(count)]))


def _known_joined_sizes(all_sizes: np.ndarray, axis: int, may_differ: bool, computed: Tensor) -> Tensor:
    """The sizes of a concatenation as a constant, so that its shape is known. If they do not fit, the run says so."""
    if not -all_sizes.shape[1] <= axis < all_sizes.shape[1]:
        return computed
    sizes = all_sizes.max(0)
    sizes[axis] = all_sizes[:, axis].sum()
    return int64(sizes) if may_differ or np.delete(all_sizes == sizes, axis, 1).all() else computed


@export("sparse_fill_empty_rows", "sparse.fill_empty_rows")
def sparse_fill_empty_rows(sp_input: Any, default_value: Any, name: str | None = None) -> tuple[SparseTensor, Tensor]:
    """`sp_input` with `default_value` at the start of each empty row, and which rows were empty."""
    x = as_sparse(sp_input)
    with name_scope(name, "SparseFillEmptyRows", [x.values, default_value]):
        indices, values, is_empty, _ = _with_filled_rows(x, default_value)
        return SparseTensor(indices, values, x.dense_shape), is_empty


def _with_filled_rows(x: SparseTensor, default_value: Any) -> list[Tensor]:
    """The indices and values, which rows were empty, and for each entry its place among the old and then the added."""
    rows = x.indices[:, 0]
    is_empty = maths.equal(arrays.unsorted_segment_sum(arrays.ones_like(rows), rows, x.dense_shape[0]), 0)
    is_empty.set_shape(x.shape[:1])
    added = arrays.pad(arrays.where(is_empty), [[0, 0], [0, arrays.size(x.dense_shape) - 1]])
    fills = arrays.fill(arrays.shape(added)[:1], convert_to_tensor(default_value, x.dtype.base_dtype))
    indices, values = arrays.concat([x.indices, added], 0), arrays.concat([x.values, fills], 0)
    indices.set_shape(TensorShape([None]) + x.indices.shape[1:])
    order = arrays.argsort(indices[:, 0], stable=True)
    return [arrays.gather(indices, order), arrays.gather(values, order), is_empty, order]


@composition(
    "SparseFillEmptyRows",
    signature="int64 T int64 T -> output_indices=int64 output_values=T empty_row_indicator=bool"
    " reverse_index_map=int64",
)
def _fill_empty_rows(indices: Tensor, values: Tensor, shape: Tensor, default_value: Tensor) -> list[Tensor]:
    *filled, order = _with_filled_rows(SparseTensor(indices, values, shape), default_value)
    return [*filled, int64(arrays.invert_permutation(order)[: arrays.size(values)])]


@composition("SparseFillEmptyRowsGrad", signature="int64 T -> d_values=T d_default_value=T")
def _fill_empty_rows_grad(places: Tensor, grad: Tensor) -> list[Tensor]:
    is_added = maths.equal(arrays.unsorted_segment_sum(arrays.ones_like(places), places, arrays.size(grad)), 0)
    return [arrays.gather(grad, places), maths.reduce_sum(arrays.where(is_added, grad, arrays.zeros_like(grad)))]
