"""Joining and repeating ragged tensors, and adding or dropping their axes."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_index, renamed_argument
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import with_dependencies
from fuseflow.frontend.ops.sparse.layout import checked
from fuseflow.frontend.ragged import rows
from fuseflow.frontend.ragged.conversions import with_ragged_rank
from fuseflow.frontend.ragged.gathering import aligned, known_rank, take
from fuseflow.frontend.ragged.tensor import (
    RaggedTensor,
    as_dense_or_ragged,
    assembled,
    cut,
    from_front,
    index_type_of,
    is_ragged,
    nrows_of,
)


def converted_alike(operands: Sequence[Any]) -> list[Any]:
    """Lists and arrays take the dtype of the first tensor among them, if they can."""
    typed = (as_dense_or_ragged(x).dtype.base_dtype for x in operands if is_ragged(x) or isinstance(x, Tensor))
    dtype = next(typed, None)
    return [as_dense_or_ragged(x, preferred_dtype=dtype) for x in operands]


def _operands(values: Any, more_axes: int, axis: Any) -> tuple[list[Any], int | None, int]:
    """The tensors to join, their rank, and the axis counted from the front."""
    if not (parts := converted_alike(values if isinstance(values, list | tuple) else [values])):
        raise ValueError("There must be at least one tensor to join")
    if len(ranks := {x.shape.rank for x in parts} - {None}) > 1:
        raise ValueError(f"The tensors to join must have one rank, but have {sorted(ranks)}")
    rank = ranks.pop() if ranks else None
    return parts, rank, from_front(axis, None if rank is None else rank + more_axes)


def concat(values: Any, axis: Any = None, concat_dim: Any = None) -> Any:
    parts, rank, axis = _operands(values, 0, renamed_argument("axis", axis, "concat_dim", concat_dim))
    if len(parts) == 1:
        return parts[0]
    if not any(map(is_ragged, parts)):
        return arrays.concat(parts, axis)
    if axis > 1:
        splits, inner = aligned(*parts)
        return cut(concat(inner, axis - 1), splits)
    depth, dtype = max(getattr(x, "ragged_rank", 1) for x in parts), index_type_of(*parts)
    parts = [with_ragged_rank(x, depth, dtype) for x in parts]
    levels = zip(*(x.nested_row_lengths() for x in parts))
    nested_splits = [rows.splits_from(arrays.concat(list(lengths), 0)) for lengths in levels]
    joined = assembled(arrays.concat([x.flat_values for x in parts], 0), nested_splits)
    if axis == 0:
        return joined
    # Each tensor's first row, then each one's second, and so on. The splits between those of one index then go.
    functools.reduce(TensorShape.merge_with, (x.shape[:1] for x in parts))
    counts = arrays.stack([x.nrows() for x in parts])
    count = checked(counts[0], maths.equal(counts, counts[0]), "Input tensors have incompatible shapes:", counts)
    order = arrays.range(count)[:, None] + maths.cast(arrays.range(len(parts)), dtype) * count
    mixed = take(joined, arrays.reshape(order, [-1]))
    splits = mixed.row_splits[:: len(parts)]
    splits.set_shape(parts[0].row_splits.shape)
    return cut(mixed.values, splits)


@export("ragged.stack")
def stack(values: Any, axis: int = 0, name: str | None = None) -> Any:
    """Dense or ragged tensors of one rank along a new axis. Dense ones of one shape give a dense one."""
    with name_scope(name, "RaggedConcat"):
        parts, rank, axis = _operands(values, 1, axis)
        dtype = index_type_of(*parts)
        is_dense = all(not is_ragged(x) and x.shape.is_compatible_with(parts[0].shape) for x in parts)
        if is_dense or rank == 0 or (rank == 1 and axis == 1):
            return arrays.stack(parts, axis)
        if axis > 1 and len(parts) > 1:
            splits, inner = aligned(*parts)
            return cut(stack(inner, axis - 1), splits)
        if rank == 1:
            lengths = arrays.stack([nrows_of(x, dtype) for x in parts])
            return cut(arrays.concat(parts, 0), rows.splits_from(lengths))
        return concat([expand_dims(with_ragged_rank(x, 1, dtype), axis) for x in parts], axis)


def expand_dims(input: Any, axis: Any = None, dim: Any = None) -> Any:
    x, axis = as_dense_or_ragged(input), renamed_argument("axis", axis, "dim", dim)
    if not isinstance(x, RaggedTensor):
        return arrays.expand_dims(x, axis)
    if (axis := from_front(axis, x.shape.rank and x.shape.rank + 1)) > 1:
        return x.with_values(expand_dims(x.values, axis - 1))
    splits = arrays.range(x.nrows() + 1) if axis else rows.prepend(0, x.nrows()[None])
    splits.set_shape(x.row_splits.shape if axis else [2])
    return cut(x, splits)


def known_axes(axis: Any, rank: int | None) -> list[int]:
    """One axis or several, counted from the front, from the last to the first."""
    if (given := constant_value(convert_index("a ragged op", "axis", axis))) is None:
        raise ValueError("The axis of a ragged op must be known at graph construction time.")
    return sorted({from_front(each, rank) for each in np.ravel(given).tolist()}, reverse=True)


def _squeezed(x: Any, axis: int) -> Any:
    if not isinstance(x, RaggedTensor):
        return arrays.squeeze(x, [axis])
    if axis > 1:
        return x.with_values(_squeezed(x.values, axis - 1))
    sizes = x.row_lengths(axis)
    check = checked(sizes, maths.equal(sizes, 1), f"Cannot squeeze the axis {axis}, whose sizes are", sizes)
    flat, *nested_splits = [x.flat_values, *x.nested_row_splits[1:]]
    return assembled(with_dependencies([check], flat), nested_splits)


def squeeze(input: Any, axis: Any = None, squeeze_dims: Any = None) -> Any:
    if (axis := renamed_argument("axis", axis, "squeeze_dims", squeeze_dims)) is None:
        raise ValueError("Ragged.squeeze must have an axis argument.")
    x = as_dense_or_ragged(input)
    for each in known_axes(axis, x.shape.rank):
        x = _squeezed(x, each)
    return x


def _tiled_rows(x: Any, multiples: Tensor) -> Any:
    """`x` tiled along all its axes but the first."""
    if not isinstance(x, RaggedTensor):
        return arrays.tile(x, rows.prepend(1, multiples))
    lengths = x.row_lengths()
    row, column = rows.places_from(splits := rows.splits_from(lengths * multiples[0]))
    places = arrays.gather(x.row_splits, row) + column % maths.maximum(arrays.gather(lengths, row), 1)
    return cut(take(_tiled_rows(x.values, multiples[1:]), places), splits)


def tile(input: Any, multiples: Any) -> Any:
    x = as_dense_or_ragged(input)
    multiples = maths.cast(convert_index("Tile", "multiples", multiples), x._index_type)
    multiples.shape.assert_is_compatible_with([x.shape.rank])
    order = arrays.tile(arrays.range(x.nrows()), multiples[:1])
    return take(_tiled_rows(x, checked(multiples, multiples >= 0, "Negative multiples:", multiples)[1:]), order)


def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    if (x is None) != (y is None):
        raise ValueError("x and y must be either both None or both non-None")
    condition = as_dense_or_ragged(condition)
    if x is None:
        sparse = condition.to_sparse()
        return arrays.gather(sparse.indices, arrays.where(sparse.values)[:, 0])
    x, y = converted_alike([x, y])
    if not any(map(is_ragged, (condition, x, y))):
        return arrays.where(condition, x, y)
    if not (is_ragged(x) and is_ragged(y) if is_ragged(condition) else known_rank(condition, "condition") == 1):
        raise ValueError("Input shapes do not match.")
    if is_ragged(condition):
        splits, values = aligned(condition, x, y)
        return cut(where(*values), splits)
    count, other_count = (nrows_of(each, dtypes.int64) for each in (x, y))
    return take(concat([x, y], 0), arrays.where(condition, arrays.range(count), arrays.range(other_count) + count))
