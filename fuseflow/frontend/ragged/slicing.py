"""Indexing a ragged tensor with brackets."""

from __future__ import annotations

from typing import Any

from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ragged.creation import ragged_range
from fuseflow.frontend.ragged.gathering import known_rank, take, taken_as
from fuseflow.frontend.ragged.joining import expand_dims
from fuseflow.frontend.ragged.tensor import RaggedTensor, cut

_ALL = slice(None)


def sliced(x: Any, keys: list[Any]) -> Any:
    if not keys:
        return x
    if not isinstance(x, RaggedTensor):
        return x[tuple(keys)]
    if any(key is Ellipsis for key in keys):
        at = [key is Ellipsis for key in keys].index(True)
        left = known_rank(x, "a RaggedTensor with an ellipsis") - sum(key is not None for key in keys) + 1
        if left < 0:
            raise IndexError("Too many indices for RaggedTensor")
        return sliced(x, keys[:at] + [_ALL] * left + keys[at + 1 :])
    key, *rest = keys
    if key is None:
        return expand_dims(sliced(x, rest), 0)
    if isinstance(key, slice):
        return _within_rows(x if _is_all(key) else take(x, arrays.range(x.nrows())[_as_int64(key)]), rest)
    if isinstance(key, int) and (count := x.shape[0].value) is not None and not -count <= key < count:
        raise ValueError(f"The row index {key} is out of bounds for {count} rows")
    return sliced(x.values[x.row_starts()[key] : x.row_limits()[key]], rest)


def _is_all(key: slice) -> bool:
    return key.start is None and key.stop is None and key.step is None


def _as_int64(key: slice) -> slice:
    bounds = key.start, key.stop, key.step
    return slice(*(x if x is None or isinstance(x, int) else _bound(x, "int64") for x in bounds))


def _bound(x: Any, dtype: Any) -> Tensor:
    tensor = convert_to_tensor(x, preferred_dtype=dtype)
    if not tensor.dtype.is_integer:
        raise TypeError(f"slice offsets must be integers or None, not {x!r}")
    return maths.cast(tensor, dtype)


def _within_rows(x: Any, keys: list[Any]) -> Any:
    """`x[:, *keys]`."""
    if not keys:
        return x
    if not isinstance(x, RaggedTensor):
        return x[(_ALL, *keys)]
    key, *rest = keys
    if key is None:
        return expand_dims(_within_rows(x, rest), 1)
    if not isinstance(key, slice):
        raise ValueError("Cannot index into an inner ragged dimension.")
    if not _is_all(key):
        x = taken_as(x.values, _ranges(x, key))
    return cut(_within_rows(x.values, rest), x.row_splits)


def _ranges(x: RaggedTensor, key: slice) -> RaggedTensor:
    """For each row, the places among all the values of those that the slice takes."""
    dtype, lengths, starts = x._index_type, x.row_lengths(), x.row_starts()
    step = _bound(1 if key.step is None else key.step, dtype)
    is_backward = maths.cast(step < 0, dtype)

    def place(given: Any, default: Tensor) -> Tensor:
        if given is None:
            return starts + default - is_backward
        index = _bound(given, dtype)
        index = arrays.where_v2(index < 0, index + lengths, index)
        return starts + maths.minimum(maths.maximum(index, -is_backward), lengths - is_backward)

    first, last = place(key.start, lengths * is_backward), place(key.stop, lengths * (1 - is_backward))
    return ragged_range(first, last, step, row_splits_dtype=dtype)
