"""Ops that put elements in order, that search among ordered ones, and that find equal ones."""

from __future__ import annotations

from collections import namedtuple
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.building import NUMBERS, check_dtype, convert_alike, make_op, make_uniform_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient, not_differentiable, on_import, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays import shapes
from fuseflow.frontend.ops.arrays.arguments import array_op, axis_in, known_int, require, single
from fuseflow.frontend.ops.arrays.selection import size_past_largest, true_positions
from fuseflow.ir import Value
from fuseflow.ir.program import INT32, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = ["argsort", "listdiff", "searchsorted", "setdiff1d", "sort", "unique", "unique_with_counts"]

TopKV2 = namedtuple("TopKV2", "values indices")
Unique = namedtuple("Unique", "y idx")
UniqueWithCounts = namedtuple("UniqueWithCounts", "y idx count")
ListDiff = namedtuple("ListDiff", "out idx")

MAX_SEARCH_STEPS = 32  # enough for any row whose positions fit in int32


def _along_last_axis(b: Lowering, x: Value, positions: Value) -> Value:
    """`x[..., positions[..., j]]`, the leading axes going together."""
    return b.gather(x, *(b.iota(positions.shape, axis, positions.dtype) for axis in range(x.rank - 1)), positions)


@export("math.top_k", "nn.top_k")
def top_k(input: Any, k: Any = 1, sorted: bool = True, name: str | None = None) -> TopKV2:
    """The `k` largest values along the last axis, in descending order, and their indices. Ties keep their order."""
    with name_scope(name, "TopKV2", [input, k]) as scope:
        x = check_dtype("TopKV2", "input", convert_to_tensor(input, name="input"), NUMBERS)
        return TopKV2(*array_op("TopKV2", {"input": x, "k": k}, scope, sorted=sorted is None or bool(sorted)))


def _top_k_shape(op: Operation) -> TensorShape:
    shape, k = op.inputs[0].shape.with_rank_at_least(1), known_int(op.inputs[1])
    if k is not None and shape[-1] < k:
        raise ValueError(f"input must have last dimension >= k = {k} but is {shape[-1]}")
    return shape[:-1] + [k]


@op(
    "TopKV2",
    signature="T int32 -> values=T indices=int32; sorted=True Tk:type=='int32' index_type:type=='int32'",
    shape=_top_k_shape,
    dtype=lambda op: [op.inputs[0].dtype.base_dtype, dtypes.int32],
)
def lower_top_k(b: Lowering, x: Value, k: Value) -> list[Value]:
    require(b, x.rank >= 1, "the input must be at least a vector")
    [count] = b.as_shape(single(b, k, "k"))
    b.require_at_most(
        count, x.shape[-1], "the input must have at least k = {} columns, but has shape {}", count, x.shape
    )
    positions = b.argsort(x, count, descending=True)
    return [_along_last_axis(b, x, positions), b.cast(positions, INT32)]


@gradient("TopKV2", accepts_none=True)
def top_k_gradient(op: Operation, grad: Tensor, _: None) -> list[Tensor | None]:
    x, positions = op.inputs[0], op.outputs[1]
    sizes = shapes.shape(x)
    rows = shapes.reshape(arrays.range(maths.reduce_prod(sizes[:-1])), arrays.concat([sizes[:-1], [1]], 0))
    flat = arrays.unsorted_segment_sum(grad, rows * sizes[-1] + positions, shapes.size(x))
    return [shapes.reshape(flat, sizes), None]


@on_import("TopK", signature="T -> values=T indices=int32; k:int sorted=True")
def import_old_top_k(node: Node, x: Tensor) -> Operation:
    return node.as_op("TopKV2", [x, node.attrs["k"]])


def _order_reversed(x: Tensor) -> Tensor:
    """A map that turns the order round, never overflows, and is its own inverse."""
    return -x if x.dtype.is_floating else arrays.fill([], x.dtype.numpy.type(x.dtype.max + x.dtype.min)) - x


def _sorted(values: Any, axis: Any, direction: str, output: int) -> Tensor:
    if direction not in ("ASCENDING", "DESCENDING"):
        raise ValueError(f"{direction} should be one of ASCENDING, DESCENDING")
    x, axis = convert_to_tensor(values, name="values"), constant_value(axis)
    if axis is None or np.ndim(axis):
        raise ValueError("axis must be a constant scalar")
    x = check_dtype("TopKV2", "values", x, NUMBERS)
    swap: Any = None
    if x.shape.rank is not None and (axis := axis_in(int(axis), x.shape.rank)) != x.shape.rank - 1:
        swap = list(range(x.shape.rank))
        swap[axis], swap[-1] = swap[-1], swap[axis]
    elif x.shape.rank is None and axis != -1:
        rank = shapes.rank(x)
        ends = arrays.stack([int(axis) % rank, rank - 1])
        swap = arrays.tensor_scatter_update(arrays.range(rank), ends[:, None], ends[::-1])
    x = x if swap is None else shapes.transpose(x, swap)
    ascending = direction == "ASCENDING"
    result = top_k(_order_reversed(x) if ascending else x, shapes.shape(x)[-1])[output]
    result = _order_reversed(result) if ascending and output == 0 else result
    return result if swap is None else shapes.transpose(result, swap)


@export("sort", "contrib.framework.sort")
def sort(values: Any, axis: Any = -1, direction: str = "ASCENDING", name: str | None = None) -> Tensor:
    """`values` in order along an axis."""
    with name_scope(name, "sort", [values]):
        return _sorted(values, axis, direction, 0)


@export("argsort", "contrib.framework.argsort")
def argsort(
    values: Any, axis: Any = -1, direction: str = "ASCENDING", stable: bool = False, name: str | None = None
) -> Tensor:
    """The indices that put `values` in order along an axis. The sort is always stable."""
    with name_scope(name, "argsort", [values]):
        return _sorted(values, axis, direction, 1)


@export("searchsorted")
def searchsorted(
    sorted_sequence: Any, values: Any, side: str = "left", out_type: Any = dtypes.int32, name: str | None = None
) -> Tensor:
    """For each value, where in the matching row of `sorted_sequence` it belongs: left or right of its equals."""
    if side not in ("left", "right"):
        raise ValueError(f"side must be either 'right' or 'left', not {side!r}")
    op_type = "LowerBound" if side == "left" else "UpperBound"
    with name_scope(name, op_type, [sorted_sequence, values]) as scope:
        inputs = convert_alike(op_type, NUMBERS, {"sorted_inputs": sorted_sequence, "values": values})
        rows = [shapes.reshape(x, [maths.reduce_prod(shapes.shape(x)[:-1]), shapes.shape(x)[-1]]) for x in inputs]
        found = make_op(op_type, rows, scope, out_type=shapes.index_dtype(out_type))
        return shapes.reshape(found, shapes.shape(inputs[1]))


@op(
    "LowerBound",
    signature="T T -> out_type; out_type:type='int32'",
    shape=lambda op: op.inputs[1].shape.with_rank(2),
    dtype=dtype_attr("out_type"),
)
@op(
    "UpperBound",
    signature="T T -> out_type; out_type:type='int32'",
    shape=lambda op: op.inputs[1].shape.with_rank(2),
    dtype=dtype_attr("out_type"),
)
def lower_search(b: Lowering, rows: Value, values: Value, *, out_type: DType) -> Value:
    size = rows.shape[-1]
    rows = b.conform(rows, [values.shape[0], size], "the sorted rows have shape {} where {} is needed")
    passed = b.zeros(values.shape, INT64)
    for bit in reversed(range(size.bit_length() if isinstance(size, int) else MAX_SEARCH_STEPS)):
        tried = passed + 2**bit
        last = _along_last_axis(b, rows, tried - 1)
        is_before = last < values if b.op.type == "LowerBound" else ~(values < last)
        passed = b.select((tried <= size) & is_before, tried, passed)
    return b.cast(passed, out_type.numpy)


# Equal elements


def _number_strings(strings: np.ndarray) -> list[np.ndarray]:
    from fuseflow.native.string_index import StringIndex

    return [StringIndex().add(strings)]


def _numbered(b: Lowering, x: Value) -> Value:
    """`number_keys`, for strings too."""
    require(b, x.rank == 1, "the input must be a vector, but has shape {}", x.shape)
    return b.host(_number_strings, [x], [(INT64, x.shape)])[0] if x.dtype.kind == "O" else b.number_keys(x)


@export("unique")
def unique(x: Any, out_idx: Any = dtypes.int32, name: str | None = None) -> Unique:
    """The distinct elements `y` of a vector, as they first occur, and `idx` such that `x = y[idx]`."""
    return Unique(*make_op("Unique", {"x": x}, name, out_idx=shapes.index_dtype(out_idx)))


@export("unique_with_counts")
def unique_with_counts(x: Any, out_idx: Any = dtypes.int32, name: str | None = None) -> UniqueWithCounts:
    """Like `unique`, and also how often each distinct element occurs."""
    return UniqueWithCounts(*make_op("UniqueWithCounts", {"x": x}, name, out_idx=shapes.index_dtype(out_idx)))


def _elements_and_indices(count: int) -> Any:
    return lambda op: [op.inputs[0].dtype.base_dtype] + [op.attrs["out_idx"]] * count


def _unique_shapes(op: Operation) -> list[TensorShape]:
    return [TensorShape([None]), op.inputs[0].shape.with_rank(1)]


@op(
    "Unique",
    signature="T -> y=T idx=out_idx; out_idx:type='int32'",
    shape=_unique_shapes,
    dtype=_elements_and_indices(1),
)
def lower_unique(b: Lowering, x: Value, *, out_idx: DType) -> list[Value]:
    numbers = _numbered(b, x)
    # Backward, so that the first of equal elements is written last: 0 and -0 are equal.
    room = b.empty([size_past_largest(b, [numbers])], x.dtype)
    return [b.scatter("set", room, b.reverse(x, [0]), b.reverse(numbers, [0])), b.cast(numbers, out_idx.numpy)]


@op(
    "UniqueWithCounts",
    signature="T -> y=T idx=out_idx count=out_idx; out_idx:type='int32'",
    shape=lambda op: [*_unique_shapes(op), TensorShape([None])],
    dtype=_elements_and_indices(2),
)
def lower_unique_with_counts(b: Lowering, x: Value, *, out_idx: DType) -> list[Value]:
    distinct, numbers = lower_unique(b, x, out_idx=out_idx)
    counts = b.scatter("add", b.zeros(distinct.shape, numbers.dtype), b.value(1, numbers.dtype), numbers)
    return [distinct, numbers, counts]


@export("listdiff", "setdiff1d")
def setdiff1d(x: Any, y: Any, index_dtype: Any = dtypes.int32, name: str | None = None) -> ListDiff:
    """The elements of the vector `x` that are not in `y`, and their positions."""
    return ListDiff(*make_uniform_op("ListDiff", None, {"x": x, "y": y}, name, out_idx=shapes.index_dtype(index_dtype)))


listdiff = setdiff1d


def _difference_shape(op: Operation) -> TensorShape:
    for x in op.inputs:
        x.shape.assert_has_rank(1)
    return TensorShape([None])


@op(
    "ListDiff",
    signature="T T -> out=T idx=out_idx; out_idx:type='int32'",
    shape=_difference_shape,
    dtype=_elements_and_indices(1),
)
def lower_list_diff(b: Lowering, x: Value, y: Value, *, out_idx: DType) -> list[Value]:
    require(b, x.rank == y.rank == 1, "the inputs must be vectors, but have shapes {} and {}", x.shape, y.shape)
    if x.dtype.kind == "i" and all((known := b.known(each)) is not None and known.dtype != object for each in (x, y)):
        # In TensorFlow's gradient of a product the result is a list of axes, which must be known before the run.
        kept = b.constant(np.flatnonzero(~np.isin(b.static(x, "x"), b.static(y, "y"))))
        return [b.gather(x, kept), b.cast(kept, out_idx.numpy)]
    numbers = _numbered(b, b.concat([y, x], 0))
    last_of_y = b.reduce("maximum", b.narrow(numbers, 0, 0, y.size), [0])
    kept = true_positions(b, b.narrow(numbers, 0, y.size, x.size) > last_of_y)
    return [b.gather(x, kept), b.cast(kept, out_idx.numpy)]


not_differentiable("LowerBound", "UpperBound")
