"""The ragged versions of dense ops, by the names that `or_ragged` is given."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ragged import gathering, joining, reductions
from fuseflow.frontend.ragged.elementwise import apply_elementwise
from fuseflow.frontend.ragged.tensor import RaggedTensor, as_dense_or_ragged, is_ragged


def _one_hot(indices: Any, axis: int | None = None, **others: Any) -> Any:
    x = as_dense_or_ragged(indices)
    if axis is not None and axis >= 0 and (axis := axis - x.ragged_rank) <= 0:
        raise ValueError("The axis of one_hot must come after the ragged axes of the indices")
    return x.with_flat_values(arrays.one_hot(x.flat_values, axis=axis, **others))


def _rank(input: Any) -> Any:
    x = as_dense_or_ragged(input)
    return arrays.rank(x.flat_values) + x.ragged_rank


# They take the arguments of the dense op by their names, but for `name`.
_VERSIONS: dict[str, Callable[..., Any]] = {
    "batch_gather": gathering.batch_gather,
    "concat": joining.concat,
    "dynamic_partition": gathering.dynamic_partition,
    "expand_dims": joining.expand_dims,
    "gather": gathering.gather,
    "gather_nd": gathering.gather_nd,
    "one_hot": _one_hot,
    "rank": _rank,
    "reduce_join": reductions.reduce_join,
    "segment_mean": partial(reductions.segment_average, lambda count: count),
    "segment_sqrt_n": partial(reductions.segment_average, maths.sqrt),
    "size": lambda input, out_type=dtypes.int32: arrays.size(as_dense_or_ragged(input).flat_values, out_type=out_type),
    "squeeze": joining.squeeze,
    "stack": joining.stack,
    "tile": joining.tile,
    "where": joining.where,
    **{kind: partial(reductions.reduction, kind) for kind in reductions.REDUCTIONS},
}


def dispatch(version: str, dense: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Beside the table's, the versions are "segments", and three that are elementwise in the first arguments."""
    arguments = dict(inspect.signature(dense).bind(*args, **kwargs).arguments)
    tensors = [x.row_splits for x in arguments.values() if isinstance(x, RaggedTensor)]
    with name_scope(arguments.pop("name", None), "Ragged", tensors):
        if version in _VERSIONS:
            return _VERSIONS[version](**arguments)
        if version == "segments":
            return reductions.over_segments(dense, **arguments)
        names = list(arguments)[: 2 if version == "binary" else 1]
        operands = [arguments.pop(name) for name in names]
        operands = list(operands[0]) if version == "listed" else operands
        if not any(map(is_ragged, operands)):
            raise TypeError(f"{dense.__name__} takes a ragged tensor only as {' or '.join(names)}")
        if version == "listed":
            return apply_elementwise(lambda *flat: dense(list(flat), **arguments), operands)
        return apply_elementwise(lambda *flat: dense(**dict(zip(names, flat)), **arguments), operands)
