"""Feature crosses: in each row, every way to take one value from each of several matrices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import not_differentiable
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import maths
from fuseflow.frontend.ops.array_functions import host_op, rows_and_columns, sparse_shapes, splits_of
from fuseflow.frontend.ops.strings.hashing import DEFAULT_SEED, fingerprints

_FACTOR, _SHIFT = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)
MAX_CROSSES = 2**40  # no memory holds more, and below this their count cannot overflow


@export("sparse.cross")
def sparse_cross(inputs: Sequence[Any], name: str | None = None) -> SparseTensor:
    """The crosses as strings such as "a_X_b". The values of sparse inputs come before those of dense ones."""
    return _cross(inputs, name, hashed_output=False, num_buckets=0, hash_key=DEFAULT_SEED, out_type=dtypes.string)


@export("sparse.cross_hashed")
def sparse_cross_hashed(
    inputs: Sequence[Any], num_buckets: int = 0, hash_key: int | None = None, name: str | None = None
) -> SparseTensor:
    """The hashes of the crosses, modulo `num_buckets` unless that is 0."""
    key = int(hash_key or DEFAULT_SEED)
    if num_buckets < 0 or not -(2**63) <= key < 2**63:
        raise ValueError(f"num_buckets must not be negative, and hash_key must be an int64: {num_buckets}, {key}")
    return _cross(inputs, name, hashed_output=True, num_buckets=int(num_buckets), hash_key=key, out_type=dtypes.int64)


def _cross(inputs: Sequence[Any], name: str | None, **attrs: Any) -> SparseTensor:
    if not isinstance(inputs, list) or not all(isinstance(x, Tensor | SparseTensor) for x in inputs):
        raise TypeError(f"A cross takes a list of tensors and SparseTensors, not {inputs!r}")
    sparse, dense = [x for x in inputs if isinstance(x, SparseTensor)], [x for x in inputs if isinstance(x, Tensor)]
    given = [x.values for x in sparse] + dense
    with name_scope(name, "SparseCross", given) as scope:
        values = [x if x.dtype.base_dtype is dtypes.string else maths.cast(x, dtypes.int64) for x in given]
        types, count = [x.dtype.base_dtype for x in values], len(sparse)
        tensors = [*(x.indices for x in sparse), *values[:count], *(x.dense_shape for x in sparse), *values[count:]]
        attrs |= {"N": count, "sparse_types": types[:count], "dense_types": types[count:]}
        attrs["internal_type"] = dtypes.int64 if attrs["hashed_output"] or dtypes.int64 in types else dtypes.string
        return SparseTensor(*make_op("SparseCross", tensors, scope, **attrs))


def _sparse_feature(indices: np.ndarray, values: np.ndarray, shape: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Its values row by row, and how many each row has."""
    if values.ndim != 1 or indices.shape != (len(values), 2) or shape.shape != (2,):
        raise ValueError(f"its sparse inputs must be matrices, but one has indices of shape {list(indices.shape)}")
    rows = indices[:, 0]
    if ((rows < 0) | (rows >= shape[0])).any():
        raise ValueError(f"an input of shape {shape} has an entry outside its rows")
    return values[np.argsort(rows, kind="stable")], np.bincount(rows, minlength=shape[0])


def _dense_feature(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if x.ndim != 2:
        raise ValueError(f"its dense inputs must be matrices, but one has shape {list(x.shape)}")
    return x.ravel(), np.full(len(x), x.shape[1])


def _mixed(x: np.ndarray) -> np.ndarray:
    return x ^ x >> _SHIFT


def _chained(state: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """One fingerprint from two, in an order that matters."""
    return _mixed(_mixed((state ^ _FACTOR ^ _mixed(hashes * _FACTOR) * _FACTOR) * _FACTOR) * _FACTOR)


@host_op(
    "SparseCross",
    signature="N*int64 *sparse_types N*int64 *dense_types -> output_indices=int64 output_values=out_type"
    " output_shape=int64; N:int hashed_output:bool num_buckets:int hash_key:int sparse_types:types dense_types:types"
    " out_type:type internal_type:type",
    shape=lambda op: sparse_shapes(2),
    dtype=lambda op: [dtypes.int64, op.attrs["out_type"], dtypes.int64],
)
def _crosses(*parts: np.ndarray, N: int, num_buckets: int, hash_key: int, out_type: DType) -> list[Any]:
    features = [_sparse_feature(*parts[i : 3 * N : N]) for i in range(N)] + list(map(_dense_feature, parts[3 * N :]))
    if len(sizes := {len(lengths) for _, lengths in features}) > 1:
        raise ValueError(f"its inputs must have one batch size, but have {sorted(sizes)}")
    counts = np.prod([lengths for _, lengths in features] or [np.zeros(0)], axis=0, dtype=np.float64)
    if counts.sum() > MAX_CROSSES:
        raise ValueError(f"there would be {counts.sum():.3g} crosses")
    rows, columns = rows_and_columns(counts.astype(np.int64))

    # A cross's column is a number with a digit for each feature, and the last feature's changes fastest.
    chosen: list[np.ndarray] = []
    rest = columns
    for values, lengths in reversed(features):
        rest, digits = np.divmod(rest, lengths[rows])
        if out_type is dtypes.int64:
            values = fingerprints(values) if values.dtype == object else values.astype(np.uint64)
        elif values.dtype != object:
            values = values.astype(bytes).astype(object)
        chosen.insert(0, values[splits_of(lengths)[rows] + digits])
    if out_type is dtypes.int64:
        crosses: Any = np.full(len(rows), hash_key, np.int64).view(np.uint64)
        for hashes in chosen:
            crosses = _chained(crosses, hashes)
        crosses %= np.uint64(num_buckets if num_buckets > 0 else 2**63 - 1)
    else:
        crosses = list(map(b"_X_".join, zip(*chosen)))
    return [np.stack([rows, columns], 1), crosses, [len(counts), counts.max(initial=0)]]


not_differentiable("SparseCross")
