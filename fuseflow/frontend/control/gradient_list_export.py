"""Gradient lists in TensorFlow's ops.

A list is a float64 tensor with an extra first axis, of size 1, or of size 0 if it is all zeros.
"""

from __future__ import annotations

import functools

from fuseflow import dtypes
from fuseflow.frontend.graph.registry import on_export
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant


def _as_int32(x: Tensor) -> Tensor:
    return maths.cast(x, dtypes.int32)


def _sizes(rows: Tensor, rank: Tensor) -> Tensor:
    """The shape of a list. That of an empty one may lack its last sizes."""
    return arrays.concat([arrays.shape(rows), arrays.fill([rank], 0)], 0)[:rank]


def _padded(x: Tensor, before: Tensor, after: Tensor) -> Tensor:
    return arrays.pad(x, arrays.stack([before, after], 1))


def _fitted(rows: Tensor, sizes: Tensor) -> Tensor:
    """A list cut, or extended with zeros, to this shape."""
    own, zeros = _sizes(rows, arrays.size(sizes)), arrays.zeros_like(sizes)
    common = maths.minimum(own, sizes)
    return _padded(arrays.slice(arrays.reshape(rows, own), zeros, common), zeros, sizes - common)


def sum_of_lists(*lists: Tensor) -> Tensor:
    rank = functools.reduce(maths.maximum, map(arrays.rank, lists))
    sizes = functools.reduce(maths.maximum, (_sizes(rows, rank) for rows in lists))
    return functools.reduce(maths.add, (_fitted(rows, sizes) for rows in lists))


@on_export("Accumulate")
def export_accumulate(op: Operation, total: Tensor, term: Tensor) -> Tensor:
    return sum_of_lists(total, term) if op.outputs[0].dtype is dtypes.variant else total + term


@on_export("GradientListZero")
def export_zero(op: Operation) -> Tensor:
    return constant([], dtypes.float64)


@on_export("GradientListFromTensor")
def export_from_tensor(op: Operation, x: Tensor) -> Tensor:
    return arrays.expand_dims(maths.cast(x, dtypes.float64), 0)


@on_export("GradientListToTensor")
def export_to_tensor(op: Operation, rows: Tensor, sizes: Tensor) -> Tensor:
    return maths.cast(
        arrays.reshape(_fitted(rows, arrays.concat([[1], _as_int32(sizes)], 0)), sizes), op.attrs["dtype"]
    )


@on_export("GradientListPut")
def export_put(op: Operation, row: Tensor, index: Tensor, length: Tensor) -> Tensor:
    index, length = _as_int32(index), _as_int32(length)
    second = arrays.one_hot(1, arrays.rank(row) + 1, dtype=dtypes.int32)
    return _padded(arrays.expand_dims(row, 1), second * index, second * (length - index - 1))


@on_export("GradientListTake")
def export_take(op: Operation, rows: Tensor, index: Tensor, length: Tensor) -> Tensor:
    sizes = _sizes(rows, maths.maximum(arrays.rank(rows), 2))
    room = arrays.one_hot(1, arrays.size(sizes), dtype=dtypes.int32) * _as_int32(length)
    return arrays.gather(_fitted(rows, maths.maximum(sizes, room)), index, axis=1)


def _piece_positions(lengths: Tensor) -> tuple[Tensor, Tensor]:
    """For each row of some joined pieces, its piece and its place in that; and the shape that holds them all."""
    inside = arrays.sequence_mask(lengths, maths.maximum(maths.reduce_max(lengths), 0))
    return _as_int32(arrays.where(inside)), arrays.shape(inside)


@on_export("GradientListSplit")
def export_split_list(op: Operation, flat: Tensor, lengths: Tensor) -> Tensor:
    positions, sizes = _piece_positions(lengths)
    return export_from_tensor(op, arrays.scatter_nd(positions, flat, arrays.concat([sizes, arrays.shape(flat)[1:]], 0)))


@on_export("GradientListJoin")
def export_join_list(op: Operation, rows: Tensor, lengths: Tensor, flat_sizes: Tensor) -> Tensor:
    positions, sizes = _piece_positions(lengths)
    return arrays.gather_nd(export_to_tensor(op, rows, arrays.concat([sizes, flat_sizes[1:]], 0)), positions)
