"""`slice`, `strided_slice` and the indexing operator."""

from __future__ import annotations

import builtins
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.errors import InvalidArgumentError
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import INDICES
from fuseflow.frontend.graph.conversion import convert_to_tensor, is_tensor
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor, overload
from fuseflow.frontend.graph.tensor_shape import Dimension, TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays import shapes
from fuseflow.frontend.ops.arrays.arguments import (
    array_op,
    is_negative,
    known_list,
    known_sizes,
    larger,
    of_rank,
    one_per_axis,
    only_first,
    or_rest,
    rearranged,
    require,
    smaller,
    static_ints,
)
from fuseflow.ir import Dim, Shape, Value, dims

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = ["newaxis", "slice", "strided_slice"]

newaxis = None

MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


@export("slice")
def slice(input_: Any, begin: Any, size: Any, name: str | None = None) -> Tensor:
    """The box of this `size` that starts at `begin`. A size of -1 reaches to the end."""
    return array_op("Slice", {"input": input_, "begin": begin, "size": size}, name)


def _slice_shape(op: Operation) -> TensorShape:
    x, begin, size = op.inputs
    begin.shape.with_rank(1).merge_with(size.shape).assert_is_compatible_with([x.shape.rank])
    if (sizes := known_list(size)) is None:
        return of_rank(x.shape.rank)
    axes = zip(x.shape.with_rank(len(sizes)), known_list(begin) or [None] * len(sizes), sizes)
    return TensorShape([whole - start if count == -1 else count for whole, start, count in axes])


def _slice_value(op: Operation, x: np.ndarray, begin: np.ndarray, size: np.ndarray) -> np.ndarray | None:
    if np.any((begin < 0) | (begin + size > x.shape)):
        return None
    return x[tuple(builtins.slice(start, None if count < 0 else start + count) for start, count in zip(begin, size))]


@op("Slice", signature="T Index Index -> T", shape=_slice_shape, value=rearranged(_slice_value))
def lower_slice(b: Lowering, x: Value, begin: Value, size: Value) -> Value:
    starts, asked = (b.as_dims(one_per_axis(b, v, x.rank, what)) for v, what in ((begin, "begin"), (size, "size")))
    sizes = [or_rest(b, count, whole - start) for whole, start, count in zip(x.shape, starts, asked)]
    for whole, start, count in zip(x.shape, starts, sizes):
        for low, high in ((0, start), (0, count), (start + count, whole)):
            b.require_at_most(low, high, "a slice of size {} at {} does not fit in shape {}", asked, starts, x.shape)
    return b.slice(x, starts, sizes)


@gradient("Slice")
def slice_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    x, begin, _ = op.inputs
    whole, part = (shapes.shape(each, out_type=begin.dtype.base_dtype) for each in (x, grad))
    return only_first(op, arrays.pad(grad, arrays.stack([begin, whole - part - begin], 1)))


# Strided slices


@export("strided_slice")
def strided_slice(
    input_: Any,
    begin: Any,
    end: Any,
    strides: Any = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
    var: Any = None,
    name: str | None = None,
) -> Tensor:
    """`input_[begin[0]:end[0]:strides[0], ...]`. Bit i of each mask changes the meaning of entry i.

    The result's `assign` method writes to that part of the variable `var`.
    """
    given = begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask
    masks: dict[str, Any] = {key: bits or 0 for key, bits in zip(MASKS, given)}
    with name_scope(name, "StridedSlice", [input_, begin, end, strides]) as scope:
        strides = arrays.ones_like(begin) if strides is None else strides
        result = array_op(
            "StridedSlice", {"input": input_, "begin": begin, "end": end, "strides": strides}, scope, **masks
        )

    def assign(val: Any, name: str | None = None) -> Tensor:
        if var is None:
            raise ValueError("Sliced assignment is only supported for variables")
        return var._strided_slice_assign(*result.op.inputs[1:], val, name or f"{result.op.name}_assign", **masks)

    vars(result)["assign"] = assign
    return result


def _index_item(item: Any) -> Any:
    if isinstance(item, int | np.integer | Dimension) and not isinstance(item, bool):
        return int(item)
    if isinstance(item, np.ndarray) and item.dtype.kind in "iu" and item.ndim == 0:
        return int(item)
    if is_tensor(item) and item.dtype.base_dtype in INDICES and item.shape.rank in (0, None):
        return convert_to_tensor(item)
    raise TypeError(
        "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar tf.int32/tf.int64 tensors "
        f"are valid indices, got {item!r}"
    )


def _is_mask(key: Any) -> bool:
    if isinstance(key, np.ndarray):
        return key.dtype == bool
    return isinstance(key, bool) or (is_tensor(key) and key.dtype.base_dtype is dtypes.bool)


def getitem(tensor: Any, key: Any, var: Any = None) -> Tensor:
    """`tensor[key]`, as in NumPy's basic indexing, or with one boolean mask."""
    if _is_mask(key):
        return arrays.boolean_mask(tensor, key)
    if var is None and hasattr(tensor, "_strided_slice_assign"):
        var = tensor
    masks: dict[str, Any] = dict.fromkeys(MASKS, 0)
    entries: list[tuple[Any, Any, Any]] = []
    with name_scope(None, "strided_slice", [tensor]) as scope:
        for i, item in enumerate(key if isinstance(key, list | tuple) else [key]):
            if isinstance(item, builtins.slice):
                masks["begin_mask"] |= (item.start is None) << i
                masks["end_mask"] |= (item.stop is None) << i
                given = ((item.start, 0), (item.stop, 0), (item.step, 1))
                start, stop, step = (default if x is None else _index_item(x) for x, default in given)
                entries.append((start, stop, step))
            elif item is Ellipsis or item is newaxis:
                masks["ellipsis_mask" if item is Ellipsis else "new_axis_mask"] |= 1 << i
                entries.append((0, 0, 1))
            else:
                masks["shrink_axis_mask"] |= 1 << i
                index = _index_item(item)
                entries.append((index, index + 1, 1))
        flat = [x for entry in entries for x in entry]
        is_wide = any(x.dtype.base_dtype is dtypes.int64 if is_tensor(x) else abs(x) >= 2**31 for x in flat)
        dtype = dtypes.int64 if is_wide else dtypes.int32
        flat = [maths.cast(x, dtype) if is_tensor(x) and x.dtype.base_dtype is not dtype else x for x in flat]
        begin, end, strides = (convert_to_tensor(flat[i::3], dtype, "stack") for i in range(3))
        return strided_slice(tensor, begin, end, strides, var=var, name=scope, **masks)


overload("__getitem__", getitem)


class _Index(NamedTuple):
    """A single index, which takes its axis away."""

    at: Any


class _Range(NamedTuple):
    """Like a Python slice, but an end that is left out is `...`, since None stands for a value that is unknown."""

    start: Any
    stop: Any
    step: Any


def _key(rank: int, begin: Sequence[Any], end: Sequence[Any], strides: Sequence[Any], attrs: Any) -> list[Any]:
    """The masks applied: an _Index or a _Range for each axis of the input, and None for each new one."""
    if not len(begin) == len(end) == len(strides):
        raise ValueError("begin, end and strides must have the same length")
    key: list[Any] = []
    for i, (start, stop, step) in enumerate(zip(begin, end, strides)):
        no_start, no_stop, is_ellipsis, is_new, is_index = (attrs[mask] >> i & 1 for mask in MASKS)
        if is_ellipsis or is_new:
            key.append(... if is_ellipsis else None)
        elif step == 0 or (is_index and isinstance(step, int | np.integer) and step < 0):
            raise ValueError(f"strides[{i}] must be {'positive for a single index' if is_index else 'non-zero'}")
        else:
            key.append(
                _Index(start) if is_index else _Range(... if no_start else start, ... if no_stop else stop, step)
            )
    if key.count(...) > 1:
        raise ValueError("Multiple ellipses in slice spec not allowed")
    if (left := rank - sum(isinstance(item, tuple) for item in key)) < 0:
        raise ValueError(f"Too many indices for a tensor of rank {rank}")
    position = key.index(...) if ... in key else len(key)
    return key[:position] + [_Range(..., ..., 1)] * left + key[position + 1 :]


def _python_slice(item: _Range) -> builtins.slice:
    return builtins.slice(*(None if x is ... else x for x in item))


def _strided_shape(op: Operation) -> TensorShape:
    for x in op.inputs[1:]:
        x.shape.assert_has_rank(1)
    shape, [begin, end, strides] = op.inputs[0].shape, map(known_list, op.inputs[1:])
    if shape.sizes is None or begin is None or end is None or strides is None:
        return TensorShape(None)
    sizes, result = iter(shape.sizes), list[int | None]()
    for item in _key(len(shape), begin, end, strides, op.attrs):
        size = 1 if item is None else next(sizes)
        if isinstance(item, _Index):
            if size is not None and item.at is not None and not -size <= item.at < size:
                raise ValueError(f"slice index {item.at} is out of bounds for a size of {size}")
        elif item is None or size is None:
            result.append(size)
        else:
            result.append(None if None in item else len(range(size)[_python_slice(item)]))
    return TensorShape(result)


def _strided_value(op: Operation, x: np.ndarray, begin: np.ndarray, end: np.ndarray, strides: np.ndarray) -> np.ndarray:
    key = _key(x.ndim, begin.tolist(), end.tolist(), strides.tolist(), op.attrs)
    return x[(*(k.at if isinstance(k, _Index) else k and _python_slice(k) for k in key), ...)]


class Box(NamedTuple):
    """The elements `starts + steps * i` for i within `sizes`, all inside the input. The slice has `result_shape`.

    An axis whose stride only the run knows is whole in the box, and `picks` has the indices to take along it.
    """

    starts: Shape
    sizes: Shape
    steps: tuple[int, ...]
    result_shape: Shape
    picks: Mapping[int, Value]


def _span(b: Lowering, item: _Range, size: Dim) -> tuple[Dim, Dim]:
    """The first index of a range and how many it has, by Python's rules."""
    forward = item.step > 0
    low, high = (0, size) if forward else (-1, size - 1)

    def clamped(index: Any, default: Dim) -> Dim:
        if index is ...:
            return default
        negative = is_negative(b, index)
        if isinstance(negative, int):
            return larger(b, index + size, low) if negative else smaller(b, index, high)
        return dims.minimum(dims.maximum(index + negative * size, low), high)

    start, stop = clamped(item.start, low if forward else high), clamped(item.stop, high if forward else low)
    count = dims.ceil_div(larger(b, stop - start if forward else start - stop, 0), abs(item.step))
    return 0 if count == 0 else start, count


def _indices(b: Lowering, item: _Range, size: Dim) -> Value:
    """All those of a range, by the same rules, for a step of any size and sign."""
    step = b.sizes(item.step)
    b.check(b.not_equal(step, 0), "strides must be non-zero")
    forward = step > 0
    low = b.select(forward, b.sizes(0), -1)
    high = low + size

    def clamped(index: Any, default: Value) -> Value:
        if index is ...:
            return default
        index = b.sizes(index)
        return b.minimum(b.maximum(b.select(index < 0, index + size, index), low), high)

    start, stop = clamped(item.start, b.select(forward, low, high)), clamped(item.stop, b.select(forward, high, low))
    distance = b.select(forward, stop - start, start - stop)
    [count] = b.as_dims(b.select(distance > 0, (distance - 1) // b.abs(step) + 1, 0), 0)
    return start + b.iota([count]) * step


def strided_box(b: Lowering, shape: Sequence[Dim], begin: Value, end: Value, strides: Value, may_pick: bool) -> Box:
    """What the inputs and masks of the op being lowered, a StridedSlice or its like, select from `shape`."""
    require(b, begin.rank == end.rank == strides.rank == 1, "begin, end and strides must be vectors")
    given = b.as_dims(strides) if may_pick else static_ints(b, strides, "the strides of a slice")
    bounds = b.as_dims(begin), b.as_dims(end), given
    try:
        key = _key(len(shape), *bounds, b.op.attrs)
    except ValueError as error:
        raise b.error(InvalidArgumentError, str(error)) from None
    starts: list[Dim] = []
    sizes: list[Dim] = []
    count: Dim
    result: list[Dim] = []
    steps: list[int] = []
    picks: dict[int, Value] = {}
    for item in key:
        if item is None:
            result.append(1)
            continue
        size = shape[len(starts)]
        if isinstance(item, _Index):
            for low, high in ((-size, item.at), (item.at + 1, size)):
                b.require_at_most(low, high, "slice index {} of dimension {} out of bounds", item.at, len(starts))
            start, count, step = item.at + is_negative(b, item.at) * size, 1, 1
        elif isinstance(item.step, int):
            (start, count), step = _span(b, item, size), item.step
            result.append(count)
        else:
            start, count, step = 0, size, 1
            result.append(picks.setdefault(len(starts), _indices(b, item, size)).size)
        starts.append(start)
        sizes.append(count)
        steps.append(step)
    return Box(tuple(starts), tuple(sizes), tuple(steps), tuple(result), picks)


@op(
    "StridedSlice",
    signature="T Index Index Index -> T; begin_mask=0 end_mask=0 ellipsis_mask=0 new_axis_mask=0 shrink_axis_mask=0",
    shape=_strided_shape,
    value=rearranged(_strided_value),
)
def lower_strided_slice(b: Lowering, x: Value, begin: Value, end: Value, strides: Value) -> Value:
    box = strided_box(b, x.shape, begin, end, strides, may_pick=True)
    x = b.slice(x, box.starts, box.sizes, box.steps)
    for axis, indices in box.picks.items():
        x = b.move_axis(b.gather(b.move_axis(x, axis, 0), indices), 0, axis)
    return b.reshape(x, box.result_shape)


def masks_of(op: Operation) -> Mapping[str, Any]:
    return {mask: op.attrs[mask] for mask in MASKS}


@gradient("StridedSlice")
def strided_slice_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    x, begin, end, strides = op.inputs
    shape = shapes.shape(x, out_type=begin.dtype.base_dtype)
    inputs = {"shape": shape, "begin": begin, "end": end, "strides": strides, "dy": grad}
    return only_first(op, array_op("StridedSliceGrad", inputs, **masks_of(op)))


@op(
    "StridedSliceGrad",
    signature="Index Index Index Index T -> T; begin_mask=0 end_mask=0 ellipsis_mask=0 new_axis_mask=0"
    " shrink_axis_mask=0",
    shape=lambda op: known_sizes(op.inputs[0]),
    dtype=lambda op: op.inputs[4].dtype.base_dtype,
)
def lower_strided_slice_grad(b: Lowering, shape: Value, begin: Value, end: Value, strides: Value, dy: Value) -> Value:
    whole = b.as_shape(shape)
    box = strided_box(b, whole, begin, end, strides, may_pick=True)
    picked = [box.picks[axis].size if axis in box.picks else size for axis, size in enumerate(box.sizes)]
    part = b.reshape(b.conform(dy, box.result_shape), picked)
    for axis, indices in box.picks.items():
        rows = b.move_axis(part, axis, 0)
        zeros = b.zeros([box.sizes[axis], *rows.shape[1:]], dy.dtype)
        part = b.move_axis(b.scatter("set", zeros, rows, indices), 0, axis)
    part = b.reverse(part, [axis for axis, step in enumerate(box.steps) if step < 0])
    lowest = [start + (size - 1) * min(step, 0) for start, size, step in zip(box.starts, box.sizes, box.steps)]
    return b.pad(part, lowest, whole, steps=[abs(step) for step in box.steps])


@gradient("StridedSliceGrad")
def strided_slice_grad_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    _, begin, end, strides, _ = op.inputs
    return [None, None, None, None, strided_slice(grad, begin, end, strides, **masks_of(op))]


export_names(__name__, "newaxis", "")
