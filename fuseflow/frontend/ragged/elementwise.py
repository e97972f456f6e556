"""Elementwise ops of ragged tensors, which broadcast with each other and with dense ones."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.sparse.layout import checked
from fuseflow.frontend.ragged import rows
from fuseflow.frontend.ragged.conversions import merged
from fuseflow.frontend.ragged.gathering import known_rank
from fuseflow.frontend.ragged.joining import converted_alike
from fuseflow.frontend.ragged.tensor import RaggedTensor, as_dense_or_ragged, assembled, index_type_of, is_ragged

_MISFIT = "Unable to broadcast: dimension size mismatch"


def _common_splits(operands: Sequence[RaggedTensor]) -> list[Tensor]:
    if len({x.ragged_rank for x in operands}) > 1:
        raise ValueError("Inputs must have identical ragged splits, but their ragged ranks differ")
    return [functools.reduce(rows.same_splits, level) for level in zip(*(x.nested_row_splits for x in operands))]


@export("ragged.map_flat_values")
def map_flat_values(op: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Calls `op` with the flat values in place of each ragged tensor, and gives its result their rows."""
    leaves = [as_dense_or_ragged(x) if is_ragged(x) else x for x in nest.flatten((args, kwargs))]
    if not (ragged := [x for x in leaves if is_ragged(x)]):
        return op(*args, **kwargs)
    nested_splits = _common_splits(ragged)
    args, kwargs = nest.pack_sequence_as((args, kwargs), [x.flat_values if is_ragged(x) else x for x in leaves])
    return assembled(as_dense_or_ragged(op(*args, **kwargs)), nested_splits)


def _lies_within(x: Any, model: RaggedTensor) -> bool:
    """Whether `x` has the rows of `model`, if it fits at all, or else only the axes of one of its flat values."""
    if isinstance(x, RaggedTensor):
        has_as_many = x.row_splits is model.row_splits or x.shape[0].value == model.shape[0].value is not None
        return has_as_many and (x.ragged_rank, x.shape.rank) == (model.ragged_rank, model.shape.rank)
    return x.shape.rank is not None and x.shape.rank < (model.flat_values.shape.rank or 1)


def apply_elementwise(function: Callable[..., Any], operands: list[Any]) -> RaggedTensor:
    operands = converted_alike(operands)
    ragged = [x for x in operands if is_ragged(x)]
    if all(_lies_within(x, ragged[0]) for x in operands):
        nested_splits, flat = _common_splits(ragged), [x.flat_values if is_ragged(x) else x for x in operands]
    else:
        nested_splits, flat = _broadcast(operands, index_type_of(*operands))
    return assembled(function(*flat), nested_splits)


def _axes(x: Any, rank: int, depth: int, dtype: DType) -> tuple[list[Tensor], Tensor]:
    """For the first `depth + 1` of `rank` axes, the size or else the row splits; and the slices that lie below them."""
    added, own = rank - x.shape.rank, [maths.cast(splits, dtype) for splits in getattr(x, "nested_row_splits", ())]
    if own:
        axes, flat = [arrays.ones([], dtype)] * added + [x.nrows(dtype), *own], x.flat_values
    else:
        flat = x[(None,) * added] if added else x
        axes = [rows.size_of(flat, dtype)]
    while len(axes) <= depth:
        axes, flat = [*axes, rows.size_of(flat, dtype, 1)], merged(flat)
    return axes, flat


def _broadcast(operands: list[Any], dtype: DType) -> tuple[list[Tensor], list[Tensor]]:
    """The splits of the result, and each operand's flat values for it. Only axes that are not ragged stretch."""
    rank = max(known_rank(x, "an operand to broadcast") for x in operands)
    depth = max(x.ragged_rank + rank - x.shape.rank for x in operands if is_ragged(x))
    all_axes, flat = zip(*(_axes(x, rank, depth, dtype) for x in operands))
    # Going inward, `places` has for each operand which of its slices each of the result's comes from.
    places, nested_splits = [arrays.zeros([1], dtype)] * len(operands), []
    for level in zip(*all_axes):
        sizes = [arrays.gather(rows.lengths_from(x), at) if x.shape.rank else x for x, at in zip(level, places)]
        lengths = next((size for size in sizes if size.shape.rank), None)
        if lengths is None:
            stretched = functools.reduce(lambda a, b: arrays.where_v2(maths.equal(a, 1), b, a), sizes)
            lengths = arrays.zeros_like(places[0]) + stretched
        for size in sizes:
            fits = maths.equal(size, lengths) if size.shape.rank else maths.equal(size, lengths) | maths.equal(size, 1)
            lengths = checked(lengths, fits, _MISFIT, size, lengths)
        nested_splits.append(rows.splits_from(lengths))
        row, column = rows.places_from(nested_splits[-1])
        places = [
            arrays.gather(arrays.gather(x, at), row) + column
            if x.shape.rank
            else arrays.gather(at * x, row) + column * maths.cast(maths.not_equal(x, 1), dtype)
            for x, at in zip(level, places)
        ]
    counts = [x.shape[0].value if x.shape.rank == rank else 1 for x in operands]
    if known := [count for count in counts if count not in (1, None)] or ([] if None in counts else [1]):
        nested_splits[1].set_shape([known[0] + 1])
    return nested_splits[1:], list(map(arrays.gather, flat, places))
