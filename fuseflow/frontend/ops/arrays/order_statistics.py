"""The element of each row that has a given rank."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import NUMBERS, check_dtype, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import known_int, require, single
from fuseflow.ir import Value


@export("contrib.nn.nth_element")
def nth_element(input: Any, n: Any, reverse: bool = False, name: str | None = None) -> Tensor:
    """The element along the last axis that `n` others are below, or with `reverse` above."""
    with name_scope(name, "NthElement", [input, n]) as scope:
        x = check_dtype("NthElement", "input", convert_to_tensor(input, name="input"), NUMBERS)
        return make_op("NthElement", [x, convert_to_tensor(n, dtypes.int32, "n")], scope, reverse=bool(reverse))


def _nth_shape(op: Operation) -> TensorShape:
    shape, n = op.inputs[0].shape.with_rank_at_least(1), known_int(op.inputs[1])
    if n is not None and (n < 0 or ((size := shape[-1].value) is not None and n >= size)):
        raise ValueError(f"n must be an index into the last axis of the shape {shape}, but is {n}")
    return shape[:-1]


@op("NthElement", signature="T int32 -> values=T; reverse=False", shape=_nth_shape)
def lower_nth_element(b: Lowering, x: Value, n: Value, *, reverse: bool) -> Value:
    require(b, x.rank >= 1, "the input must be at least a vector")
    [place] = b.as_shape(single(b, n, "n"))
    b.require_at_most(place + 1, x.shape[-1], "the input of shape {} has no element of rank {}", x.shape, place)

    def select(rows: np.ndarray, rank: np.ndarray) -> list[np.ndarray]:
        return [np.partition(rows, rank)[..., rank]]

    return b.host(select, [x, b.sizes(x.shape[-1] - 1 - place if reverse else place)], [(x.dtype, x.shape[:-1])])[0]


@gradient("NthElement")
def nth_element_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """Equal elements share it."""
    is_chosen = maths.cast(maths.equal(op.inputs[0], arrays.expand_dims(op.outputs[0], -1)), grad.dtype)
    return [is_chosen / maths.reduce_sum(is_chosen, -1, keepdims=True) * arrays.expand_dims(grad, -1), None]
