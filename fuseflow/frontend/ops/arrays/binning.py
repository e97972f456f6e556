"""The op types by which exported feature columns and Keras's preprocessing layers put values in bins."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.frontend.graph.building import FLOATS, INDICES, make_uniform_op
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.shape_rules import always, same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.arrays.arguments import counted_size, known_int, require, single
from fuseflow.ir import Value
from fuseflow.ir.program import INT32, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering


def bucketize(input: Any, boundaries: Sequence[float], name: str | None = None) -> Tensor:
    """For each element, how many of the sorted `boundaries` it has reached. They are rounded to float32."""
    edges = np.array(boundaries, np.float32).tolist()
    return make_uniform_op("Bucketize", FLOATS - {dtypes.float16} | INDICES, {"input": input}, name, boundaries=edges)


@op("Bucketize", signature="T -> int32; boundaries:floats", shape=same_as_input, dtype=always(dtypes.int32))
def lower_bucketize(b: Lowering, x: Value, *, boundaries: Sequence[float]) -> Value:
    require(b, list(boundaries) == sorted(boundaries), "Expected sorted boundaries")
    x = x if x.dtype.kind == "f" else b.cast(x, np.dtype(np.float32))
    edges, passed = b.constant(np.array(boundaries, np.float32).astype(x.dtype)), b.zeros(x.shape, INT64)
    for bit in reversed(range(len(boundaries).bit_length())):
        tried = passed + 2**bit
        passed = b.select((tried <= len(boundaries)) & ~(x < b.gather(edges, tried - 1)), tried, passed)
    return b.cast(passed, INT32)


def _counts_shape(op: Operation) -> TensorShape:
    rank = op.inputs[0].shape.with_rank_at_most(2).rank
    return TensorShape(None if rank is None else [*op.inputs[0].shape[:-1], known_int(op.inputs[1])])


@op(
    "DenseBincount",
    signature="Tidx Tidx T -> T; binary_output=False",
    shape=_counts_shape,
    dtype=lambda op: op.inputs[2].dtype.base_dtype,
)
def lower_dense_bincount(b: Lowering, numbers: Value, size: Value, weights: Value, *, binary_output: bool) -> Value:
    require(b, numbers.rank <= 2, "the input must have at most 2 axes, but has shape {}", numbers.shape)
    b.check(numbers >= 0, "Input arr must be non-negative!")
    if binary_output or weights.size == 0:
        weights = b.full(numbers.shape, 1, weights.dtype)
    counts = b.zeros([*numbers.shape[:-1], counted_size(b, single(b, size, "size"))], weights.dtype)
    rows = [b.iota(numbers.shape, 0)] if numbers.rank == 2 else []
    weights = b.conform(weights, numbers.shape, "the weights have shape {} where {} is needed")
    return b.scatter("set" if binary_output else "add", counts, weights, *rows, b.cast(numbers, INT64))


not_differentiable("Bucketize", "DenseBincount")
