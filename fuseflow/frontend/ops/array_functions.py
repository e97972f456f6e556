"""Op types that are a Python function of whole arrays, and so run on the host."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.registry import Rule, op
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.ir import Value

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering


def host_op(op_type: str, *, signature: str, shape: Rule, dtype: Rule, ranks: Sequence[int | None] = ()) -> Any:
    """Defines an op type by decorating `function(*arrays, **attrs)`, which gives an array or a sequence of them.

    `ranks` has those that the first inputs must have. A ValueError of the function fails the run as a bad argument.
    """

    def shapes(op: Operation) -> Any:
        for x, rank in zip(op.inputs, ranks):
            if rank is not None:
                x.shape.assert_has_rank(rank)
        return shape(op)

    def register(function: Callable[..., Any]) -> Any:
        @op(op_type, signature=signature, shape=shapes, dtype=dtype)
        @functools.wraps(function)
        def lower(b: Lowering, *operands: Value, **attrs: Any) -> Sequence[Value]:
            for i, (x, rank) in enumerate(zip(operands, ranks)):
                if rank not in (None, x.rank):
                    message = f"its input {i} must have rank {rank}, but has shape {{}}"
                    raise b.error(errors.InvalidArgumentError, message, x.shape)
            types = [(y.dtype.numpy, y.shape.sizes) for y in b.op.outputs]

            def call(*arrays: np.ndarray) -> list[np.ndarray]:
                try:
                    results = function(*arrays, **attrs)
                except ValueError as error:
                    raise errors.InvalidArgumentError(None, None, str(error)) from None
                listed = results if isinstance(results, list | tuple) else [results]
                return [np.asarray(y, dtype) for y, (dtype, _) in zip(listed, types, strict=True)]

            return b.host(call, operands, types)

        return function

    return register


def shaped(*shapes: Any) -> Rule:
    """The shape rule of an op whose outputs always have these shapes."""
    return lambda op: [TensorShape(shape) for shape in shapes]


def sparse_shapes(rank: int | None) -> list[TensorShape]:
    """Those of the three outputs that make up a SparseTensor."""
    return [TensorShape([None, rank]), TensorShape([None]), TensorShape([rank])]


def splits_of(lengths: Any) -> np.ndarray:
    """Where each of these consecutive rows starts, and where the last ends."""
    lengths = np.asarray(lengths)
    splits = np.zeros(lengths.size + 1, np.int64)
    lengths.cumsum(dtype=np.int64, out=splits[1:])
    return splits


def rows_and_columns(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each element of consecutive rows of these lengths, its row and its place in that."""
    rows = np.repeat(np.arange(len(lengths)), lengths)
    return rows, np.arange(len(rows)) - splits_of(lengths)[rows]


def is_sorted(vector: np.ndarray) -> bool:
    """Neighbours are compared, since their difference may wrap around."""
    return bool((vector[:-1] <= vector[1:]).all())


def check_splits(splits: np.ndarray, count: int) -> None:
    """That `splits` cuts `count` values into rows. Loops then trust them."""
    if splits.ndim != 1 or not splits.size or splits[0] != 0 or splits[-1] != count or not is_sorted(splits):
        raise ValueError(f"row splits must rise from 0 to the number of values, {count}, but are {splits}")


def check_entries(indices: np.ndarray, values: np.ndarray, shape: np.ndarray, is_ordered: bool = False) -> None:
    """That these make up a SparseTensor. If it `is_ordered`, its positions must rise too."""
    if values.ndim != 1 or shape.ndim != 1 or indices.shape != (len(values), len(shape)) or (shape < 0).any():
        found = f"{list(indices.shape)} and {list(values.shape)}"
        raise ValueError(f"indices and values of the shapes {found} make no SparseTensor of shape {shape}")
    # Axis by axis, since NumPy is slow along short rows.
    is_outside, rises, ties = (np.full(len(indices), start) for start in (False, False, True))
    for column, size in zip(np.ascontiguousarray(indices.T), shape):
        is_outside |= (column < 0) | (column >= size)
        if is_ordered:
            rises[1:] |= ties[1:] & (column[1:] > column[:-1])
            ties[1:] &= column[1:] == column[:-1]
    if len(bad := np.flatnonzero(is_outside)):
        raise ValueError(f"indices[{bad[0]}] = {indices[bad[0]].tolist()} is out of bounds for the shape {shape}")
    if is_ordered and len(shape) and len(bad := np.flatnonzero(~rises[1:]) + 1):
        fault = "repeated" if ties[bad[0]] else "out of order; tf.sparse.reorder sorts them"
        raise ValueError(f"indices[{bad[0]}] = {indices[bad[0]].tolist()} is {fault}")
