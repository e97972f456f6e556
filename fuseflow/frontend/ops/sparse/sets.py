"""`tf.sets`: each row of a tensor or a SparseTensor, along the last axis, is a set."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import SIGNED_INTEGERS, check_dtype, make_op
from fuseflow.frontend.graph.registry import not_differentiable
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, convert_to_tensor_or_sparse_tensor
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.array_functions import check_entries, host_op, rows_and_columns, sparse_shapes
from fuseflow.native.string_index import StringIndex

_MEMBERS = SIGNED_INTEGERS | {dtypes.uint8, dtypes.uint16, dtypes.string}

# Whether a member stays, given whether the first set has it and whether the second has.
_KEEPS: dict[str, Any] = {
    "union": np.logical_or,
    "intersection": np.logical_and,
    "a-b": np.greater,
    "b-a": np.less,
}


def _public(name: str) -> Any:
    return export(f"sets.{name}", f"sets.set_{name}", f"contrib.metrics.set_{name}")


@_public("size")
def set_size(a: Any, validate_indices: bool = True) -> Tensor:
    """How many different values each row of a SparseTensor has."""
    if not isinstance(a := convert_to_tensor_or_sparse_tensor(a, name="a"), SparseTensor):
        raise TypeError(f"Expected `SparseTensor`, got {a}.")
    check_dtype("SetSize", "a", a.values, _MEMBERS)
    return make_op("SetSize", list(a._parts), validate_indices=bool(validate_indices))


@_public("intersection")
def set_intersection(a: Any, b: Any, validate_indices: bool = True) -> SparseTensor:
    """The values that both rows have, in order."""
    return _combined(a, b, "intersection", "intersection", validate_indices)


@_public("union")
def set_union(a: Any, b: Any, validate_indices: bool = True) -> SparseTensor:
    """The values that either row has, in order."""
    return _combined(a, b, "union", "union", validate_indices)


@_public("difference")
def set_difference(a: Any, b: Any, aminusb: bool = True, validate_indices: bool = True) -> SparseTensor:
    """The values that only the row of `a` has or, without `aminusb`, only that of `b`."""
    return _combined(a, b, *(("a-b", "b-a") if aminusb else ("b-a", "a-b")), validate_indices)


def _combined(a: Any, b: Any, operation: str, when_swapped: str, validate_indices: bool) -> SparseTensor:
    a, b = convert_to_tensor_or_sparse_tensor(a, name="a"), convert_to_tensor_or_sparse_tensor(b, name="b")
    if a.dtype.base_dtype not in _MEMBERS or a.dtype.base_dtype is not b.dtype.base_dtype:
        raise TypeError(f"Sets must hold integers or strings of one type, not {a.dtype.name} and {b.dtype.name}")
    if isinstance(a, SparseTensor) and not isinstance(b, SparseTensor):
        a, b, operation = b, a, when_swapped
    op_type = "To".join("Sparse" if isinstance(x, SparseTensor) else "Dense" for x in (a, b)) + "SetOperation"
    inputs = [part for x in (a, b) for part in (x._parts if isinstance(x, SparseTensor) else [x])]
    return SparseTensor(*make_op(op_type, inputs, set_operation=operation, validate_indices=bool(validate_indices)))


def _members(parts: Any, validate: bool) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Of a dense array or of three sparse ones: the shape of the sets, each value's set by its number, the values."""
    *shape, length = parts[0].shape or [0] if len(parts) == 1 else parts[2].ravel().tolist() or [0]
    if not shape:
        raise ValueError("Invalid rank: a tensor of sets needs at least 2 axes")
    if len(parts) == 1:
        return shape, np.repeat(np.arange(math.prod(shape)), length), parts[0].ravel()
    indices, values, sizes = parts
    check_entries(indices, values, sizes, is_ordered=validate)
    return shape, np.ravel_multi_index(indices.T[:-1], shape) if len(values) else indices[:, 0], values


def _coded(x: np.ndarray, most: int) -> tuple[np.ndarray, int, Callable[[np.ndarray], np.ndarray]]:
    """Codes from 0 in the order of `x`; their bits, which exceed `most` only if they must; and what decodes them."""
    if x.dtype == object:
        numbers = (index := StringIndex()).add(x)
        distinct, ranks = np.unique(index.strings(), return_inverse=True)
        return ranks[numbers], len(distinct).bit_length(), distinct.take
    low, high = int(x.min(initial=0)), int(x.max(initial=0))
    if (high - low).bit_length() <= most:
        return x.astype(np.int64) - low, (high - low).bit_length(), lambda codes: codes + low
    distinct, ranks = np.unique(x, return_inverse=True)
    return ranks, len(distinct).bit_length(), distinct.take


def _kept_members(sets: np.ndarray, values: np.ndarray, own: int, keeps: Any) -> tuple[np.ndarray, np.ndarray]:
    """The different pairs of set and value that stay, in order. The first `own` come from the first operand.

    A pair and its operand are packed in one integer, as NumPy sorts those far quicker than it finds an order.
    """
    set_codes, set_bits, set_of = _coded(sets, 31)
    value_codes, bits, value_of = _coded(values, 62 - set_bits)
    keys = (set_codes << bits | value_codes) << 1
    keys[own:] |= 1
    keys.sort()
    pairs, is_bound = keys >> 1, np.ones(len(keys) + 1, bool)
    is_bound[1:-1] = pairs[1:] != pairs[:-1]
    bounds = np.flatnonzero(is_bound)
    firsts, lasts = keys[bounds[:-1]], keys[bounds[1:] - 1]
    kept = firsts.compress(keeps(firsts & 1 == 0, lasts & 1 == 1)) >> 1
    return set_of(kept >> bits), value_of(kept & (1 << bits) - 1)


def _size_shape(op: Operation) -> TensorShape:
    rank = op.inputs[2].shape.with_rank(1).sizes[0]  # type: ignore[index]
    return TensorShape([None] * (rank - 1) if rank else None)


@host_op(
    "SetSize",
    signature="int64 T int64 -> size=int32; validate_indices=True",
    shape=_size_shape,
    dtype=always(dtypes.int32),
)
def _size(*parts: np.ndarray, validate_indices: bool) -> np.ndarray:
    shape, sets, values = _members(parts, validate_indices)
    sets, _ = _kept_members(sets, values, len(values), np.logical_or)
    return np.bincount(sets, minlength=math.prod(shape)).reshape(shape)


def _combining_op(op_type: str, inputs: str, second: int) -> None:
    """`second` is where the inputs of the second operand start."""

    def shapes(op: Operation) -> list[TensorShape]:
        common = TensorShape(None)
        for parts in (op.inputs[:second], op.inputs[second:]):
            rank = parts[0].shape.rank if len(parts) == 1 else parts[2].shape.with_rank(1).as_list()[0]
            common = common if rank is None else common.with_rank(rank).with_rank_at_least(2)
        return sparse_shapes(common.rank)

    @host_op(
        op_type,
        signature=f"{inputs} -> result_indices=int64 result_values=T result_shape=int64; set_operation:str"
        " validate_indices=True",
        shape=shapes,
        dtype=lambda op: [dtypes.int64, op.inputs[second // 2].dtype.base_dtype, dtypes.int64],
    )
    def combine(*parts: np.ndarray, set_operation: str, validate_indices: bool) -> list[Any]:
        if (keeps := _KEEPS.get(set_operation.lower())) is None:
            raise ValueError(f"Invalid set_operation {set_operation!r}")
        (shape, *a), (other_shape, *b) = (_members(x, validate_indices) for x in (parts[:second], parts[second:]))
        if shape != other_shape:
            raise ValueError(f"Shapes are incompatible: the sets form tensors of the shapes {shape} and {other_shape}")
        sets, values = _kept_members(np.concatenate([a[0], b[0]]), np.concatenate([a[1], b[1]]), len(a[0]), keeps)
        _, columns = rows_and_columns(np.diff(np.flatnonzero(np.diff(sets, prepend=-1, append=-1))))
        rows = np.unravel_index(sets, np.maximum(shape, 1)) if len(shape) > 1 else [sets]
        return [np.stack([*rows, columns], 1), values, [*shape, columns.max(initial=-1) + 1]]

    not_differentiable(op_type)


_combining_op("DenseToDenseSetOperation", "T T", 1)
_combining_op("DenseToSparseSetOperation", "T int64 T int64", 1)
_combining_op("SparseToSparseSetOperation", "int64 T int64 int64 T int64", 3)
not_differentiable("SetSize")
