"""The shape and dtype rules that many ops share."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import zip_longest

from fuseflow.dtypes import DType
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.graph.tensor_shape import TensorShape


def same_as_input(op: Operation) -> TensorShape:
    """The shape of the first input."""
    return op.inputs[0].shape


def same_as_all_inputs(op: Operation) -> TensorShape:
    """The one shape that all inputs must have."""
    return reduce(TensorShape.merge_with, (x.shape for x in op.inputs))


def scalar(op: Operation) -> TensorShape:
    return TensorShape([])


def unknown(op: Operation) -> TensorShape:
    return TensorShape(None)


def broadcast(op: Operation) -> TensorShape:
    """The shape to which all inputs broadcast."""
    return reduce(broadcast_shapes, (x.shape for x in op.inputs))


def broadcast_shapes(x: TensorShape, y: TensorShape) -> TensorShape:
    if x.sizes is None or y.sizes is None:
        return TensorShape(None)
    if x.sizes == y.sizes:
        return x
    sizes = []
    for a, b in zip_longest(reversed(x.sizes), reversed(y.sizes), fillvalue=1):
        if a != b and a not in (1, None) and b not in (1, None):
            raise ValueError(f"Dimensions must be equal, but are {a} and {b}")
        sizes.append(b if a == 1 or (a is None and b != 1) else a)
    return TensorShape(reversed(sizes))


def no_outputs(op: Operation) -> list[DType]:
    """Both the dtype rule and the shape rule of an op that has no outputs."""
    return []


def dtype_attr(name: str) -> Callable[[Operation], DType]:
    """The dtype rule of an op whose attr `name` gives the type of its output."""
    return lambda op: op.attrs[name]


def always(*dtypes: DType) -> Callable[[Operation], list[DType]]:
    """The dtype rule of an op whose outputs have these types."""
    return lambda op: list(dtypes)
