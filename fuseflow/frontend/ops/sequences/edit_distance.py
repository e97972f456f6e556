"""The Levenshtein distance between the rows of two SparseTensors."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_alike, make_op
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, SparseTensorValue
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.sequences.kernels import levenshtein
from fuseflow.ir import Value
from fuseflow.native.string_index import StringIndex


@export("edit_distance")
def edit_distance(hypothesis: Any, truth: Any, normalize: bool = True, name: str | None = "edit_distance") -> Tensor:
    """How many insertions, deletions and changes turn each row into the other's; divided by the true row's length."""
    if not all(isinstance(x, SparseTensor | SparseTensorValue) for x in (hypothesis, truth)):
        raise TypeError("The hypothesis and the truth of edit_distance must be SparseTensors")
    ours, true = (x if isinstance(x, SparseTensor) else SparseTensor(*x) for x in (hypothesis, truth))
    a, b = convert_alike("EditDistance", None, {"hypothesis_values": ours.values, "truth_values": true.values})
    inputs = [ours.indices, a, ours.dense_shape, true.indices, b, true.dense_shape]
    return make_op("EditDistance", inputs, name, normalize=bool(normalize))


def _distances_shape(op: Operation) -> TensorShape:
    a, b = (constant_value_as_shape(x).sizes for x in op.inputs[2::3])
    if a is None or b is None:
        return TensorShape(None)
    if len(a) != len(b):
        raise ValueError(f"The hypothesis has rank {len(a)}, but the truth {len(b)}")
    return TensorShape([None if x is None or y is None else max(x, y) for x, y in zip(a[:-1], b[:-1])])


def _as_numbers(tokens: np.ndarray) -> np.ndarray:
    """Int64 that are equal where the tokens are."""
    if tokens.dtype.kind in "fc":
        tokens = np.unique(tokens, return_inverse=True, equal_nan=False)[1]
    return StringIndex().add(tokens) if tokens.dtype == object else tokens.astype(np.int64)


@op(
    "EditDistance",
    signature="int64 T int64 int64 T int64 -> float32; normalize=True",
    shape=_distances_shape,
    dtype=always(dtypes.float32),
)
def lower_edit_distance(b: Lowering, *parts: Value, normalize: bool) -> Value:
    rank = parts[2].size
    if not isinstance(rank, int) or rank < 2:
        raise b.error(errors.InvalidArgumentError, "its inputs need a fixed rank of at least 2, not {}", rank)
    operands = []
    for indices, values, shape in parts[:3], parts[3:]:
        operands += [
            b.conform(indices, [values.size, rank]),
            b.conform(values, [values.size]),
            b.conform(shape, [rank]),
        ]

    def edit_distances(*arrays: np.ndarray) -> list[np.ndarray]:
        shape = np.maximum(arrays[2], arrays[5])[:-1]
        if (shape < 0).any() or any(((x[:, :-1] < 0) | (x[:, :-1] >= shape)).any() for x in arrays[::3]):
            raise errors.InvalidArgumentError(None, None, f"an index is outside the shape {shape.tolist()}")
        result = np.zeros(shape, np.float32)
        tokens = _as_numbers(np.concatenate(arrays[1::3]))
        rows = []
        for indices, own in zip(arrays[::3], np.split(tokens, [len(arrays[1])])):
            groups = np.ravel_multi_index(tuple(indices[:, :-1].T), shape) if len(own) else own
            order = np.argsort(groups, kind="stable")
            rows += [own[order], np.searchsorted(groups[order], np.arange(result.size + 1))]
        levenshtein(*rows, distances := np.empty(result.size, np.int64), np.empty(len(arrays[4]), np.int64))
        with np.errstate(divide="ignore"):
            np.divide(distances, np.diff(rows[3]) if normalize else 1, result.reshape(-1), where=distances > 0)
        return [result]

    return b.host(edit_distances, operands, [(np.dtype(np.float32), [None] * (rank - 1))])[0]


not_differentiable("EditDistance")
