"""The values that are known while the graph is built, which shape rules and argument checks need.

An op type takes part through its `value` rule. The rule gives an array, or None if nothing is known, or an array of
objects with None for each unknown element; for several outputs, a list of those. It learns of its inputs from
`partial_value` or `constant_value`.
"""

from __future__ import annotations

import math
import threading
from typing import Any, NamedTuple

import numpy as np

from fuseflow.exports import export
from fuseflow.formats.tensors import MAX_RANK
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graph.walks import reachable

MAX_NESTED_RULES = 32  # a deeper chain is evaluated in pieces, to stay within Python's recursion limit
MAX_BROADCAST_SIZE = 2**16  # one value that stands for more elements takes no room, until a rule spells it out


class _Known(NamedTuple):
    value: np.ndarray | None
    complete: bool
    sources: list[Tensor]  # the tensors whose values the rule used
    shape_version: int  # `set_shape` may reveal more of an incomplete value
    waits: bool = False  # it passes through an Identity with control inputs, as in `limit_epochs`


class _TooDeep(BaseException):
    """Unwinds the running rules, so that `tensor` can be evaluated first."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor


class _Running(threading.local):
    def __init__(self) -> None:
        self.sources: list[list[Tensor]] = []  # one list for each rule that is running


_running = _Running()


def _evaluate(tensor: Tensor) -> _Known:
    version = tensor.graph.shape_version
    known = vars(tensor).get("_known")
    if known is not None and (known.complete or known.shape_version == version):
        return known
    rule = tensor.op.definition.value
    if rule is None:
        return _Known(None, False, [], version)
    if len(_running.sources) >= MAX_NESTED_RULES:
        raise _TooDeep(tensor)
    _running.sources.append([])
    try:
        value = rule(tensor.op)
    finally:
        sources = _running.sources.pop()
    if isinstance(value, list):
        value = value[tensor.value_index]
    complete = False
    if value is not None:
        value = np.asarray(value)
        items = value.flat if any(value.strides) else value.flat[:1]
        complete = value.dtype != object or all(item is not None for item in items)
        if complete:
            value = value.astype(tensor.dtype.numpy, copy=False)
    waits = tensor.op.type == "Identity" and bool(tensor.op.control_inputs)
    waits = waits or any(vars(source)["_known"].waits for source in sources)
    known = vars(tensor)["_known"] = _Known(value, complete, sources, version, waits)
    return known


def _evaluate_in_pieces(tensor: Tensor) -> _Known:
    pending = [tensor]
    while pending:
        try:
            known = _evaluate(pending[-1])
            pending.pop()
        except _TooDeep as deep:
            pending.append(deep.tensor)
    return known


def _prevent_feeding(tensor: Tensor) -> None:
    """Whoever asked may build this value into the graph, so a feed of it, or of what it came from, would be ignored."""
    for x in reachable([tensor], lambda x: vars(x)["_known"].sources):
        x.graph.prevent_feeding(x)
        vars(x)["_known"].sources.clear()  # so that no later walk goes that way again


def _is_costly(value: np.ndarray) -> bool:
    is_compact = not value.size or not any(value.strides)
    return is_compact and math.prod(filter(None, value.shape)) > MAX_BROADCAST_SIZE


def constant_value(tensor: Any, partial: bool = False, any_size: bool = False) -> Any:
    """The array that `tensor` is sure to equal, or None. A tensor that gives one can no longer be fed.

    A large array that repeats one value counts as unknown, unless `any_size` is set.
    """
    if not isinstance(tensor, Tensor):
        return None if hasattr(tensor, "graph") else tensor
    known = _evaluate(tensor) if _running.sources else _evaluate_in_pieces(tensor)
    if known.value is None or not (known.complete or partial):
        return None
    if not any_size and _is_costly(known.value):
        return None
    if _running.sources:
        _running.sources[-1].append(tensor)
    elif known.complete or any(item is not None for item in known.value.flat):
        _prevent_feeding(tensor)
    return known.value


def partial_value(tensor: Tensor) -> np.ndarray | None:
    """Like `constant_value`, but a value that is partly known is an array of objects, with None for the rest."""
    return constant_value(tensor, partial=True)


def constant_value_as_shape(tensor: Tensor) -> TensorShape:
    """What is known of the shape that the vector `tensor` holds. Negative sizes count as unknown."""
    value = partial_value(tensor)
    if value is None:
        length = tensor.shape[0].value if tensor.shape.rank == 1 else None
        return TensorShape(None if length is None or length > MAX_RANK else [None] * length)
    if value.ndim == 0 and value == -1:
        return TensorShape(None)
    if value.ndim > 1:
        raise ValueError(f"Shape must be rank 1 but is rank {value.ndim}")
    return TensorShape([None if size is None or size < 0 else size for size in value.ravel().tolist()])


@export("get_static_value")
def get_static_value(tensor: Any, partial: bool = False) -> Any:
    """The value of `tensor` if it is known without a run, or else None.

    One that waits for other ops is not known: a caller that used the value in its place would never run them.
    """
    if isinstance(tensor, Tensor) and _evaluate_in_pieces(tensor).waits:
        return None
    value = constant_value(tensor, partial, any_size=True)
    return value.copy()[()] if isinstance(tensor, Tensor) and value is not None else value
