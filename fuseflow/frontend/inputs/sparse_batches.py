"""Joins the values of sparse tensors into a batch, and takes a batch apart."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fuseflow.frontend.graph.sparse_tensor import SparseTensorValue
from fuseflow.frontend.inputs.handles import invalid


def stack_sparse(parts: Sequence[SparseTensorValue]) -> SparseTensorValue:
    """One with a new first axis, whose other sizes are the largest of the parts'."""
    if len({len(part.dense_shape) for part in parts}) > 1:
        raise invalid("Cannot batch sparse tensors of different ranks")
    indices = np.concatenate([np.insert(part.indices, 0, i, axis=1) for i, part in enumerate(parts)])
    shape = np.array([len(parts), *np.max([part.dense_shape for part in parts], axis=0)], np.int64)
    return SparseTensorValue(indices, np.concatenate([part.values for part in parts]), shape)


def unstack_sparse(batch: SparseTensorValue) -> list[SparseTensorValue]:
    indices, values, shape = batch
    order = np.argsort(indices[:, 0], kind="stable")
    bounds = np.searchsorted(indices[order, 0], np.arange(shape[0] + 1))
    rows = (order[start:end] for start, end in zip(bounds, bounds[1:]))
    return [SparseTensorValue(indices[row, 1:], values[row], shape[1:]) for row in rows]
