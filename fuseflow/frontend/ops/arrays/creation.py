"""Ops that make tensors from sizes: fills, ranges, grids and masks."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INTEGERS, check_dtype, convert_alike, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.registry import gradient, not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays import shapes
from fuseflow.frontend.ops.arrays.arguments import array_op, known_int, known_sizes, single, static_axis
from fuseflow.frontend.ops.basic import constant
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import INT32, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = [
    "eye", "fill", "lin_space", "linspace", "meshgrid", "one_hot", "ones", "ones_like", "range", "sequence_mask",
    "zeros", "zeros_like",
]  # fmt: skip

_RANGE_DTYPES = (dtypes.int32, dtypes.int64, dtypes.float32, dtypes.float64)  # in the order of promotion


@export("fill")
def fill(dims: Any, value: Any, name: str | None = None) -> Tensor:
    """A tensor of shape `dims` whose elements all equal the scalar `value`."""
    return array_op("Fill", {"dims": dims, "value": value}, name)


def _fill_shape(op: Operation) -> TensorShape:
    op.inputs[0].shape.assert_has_rank(1)
    op.inputs[1].shape.assert_has_rank(0)
    return known_sizes(op.inputs[0])


def _fill_value(op: Operation) -> np.ndarray | None:
    sizes, value = map(constant_value, op.inputs)
    return None if sizes is None or value is None else np.broadcast_to(value, sizes)


@op(
    "Fill",
    signature="index_type T -> T",
    shape=_fill_shape,
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
    value=_fill_value,
)
def lower_fill(b: Lowering, shape: Value, value: Value) -> Value:
    return b.broadcast(single(b, value, "the value"), b.as_shape(shape))


@gradient("Fill")
def fill_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [None, maths.reduce_sum(grad)]


def _element(number: int, dtype: DType) -> Any:
    """Zero or one, as `dtype` has it. The empty string counts as zero."""
    if dtype is dtypes.string and number:
        raise TypeError("There is no string that stands for one")
    return b"" if dtype is dtypes.string else dtype.numpy.type(number)


def _filled(number: int, shape: Any, dtype: Any, name: str | None, default_name: str) -> Tensor:
    dtype = as_dtype(dtype).base_dtype
    with name_scope(name, default_name, [shape]) as scope:
        if first_tensor(shape) is None:
            if not TensorShape(shape).is_fully_defined():
                raise (ValueError if isinstance(shape, TensorShape) else TypeError)(
                    f"Cannot make {default_name} of the partly known shape {TensorShape(shape)}"
                )
            return constant(_element(number, dtype), dtype, shape, scope)
        sizes = convert_to_tensor(shape)
        sizes = sizes if sizes.shape.rank == 1 else shapes.reshape(sizes, [-1])
        return fill(sizes, constant(_element(number, dtype), dtype), scope)


@export("zeros")
def zeros(shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    """A tensor of zeros."""
    return _filled(0, shape, dtype, name, "zeros")


@export("ones")
def ones(shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    """A tensor of ones."""
    return _filled(1, shape, dtype, name, "ones")


def _filled_like(number: int, tensor: Any, dtype: Any, name: str | None, optimize: bool) -> Tensor:
    op_type, default_name = (("ZerosLike", "zeros_like"), ("OnesLike", "ones_like"))[number]
    with name_scope(name, default_name, [tensor]) as scope:
        x = convert_to_tensor(tensor, name="tensor")
        dtype = as_dtype(x.dtype if dtype is None else dtype).base_dtype
        if optimize and x.shape.is_fully_defined() and dtype is not dtypes.variant:
            return _filled(number, x.shape, dtype, scope, default_name)
        if dtype is x.dtype.base_dtype and not number:
            return make_op(op_type, [x], scope)
        return _filled(number, make_op("Shape", [x], out_type=dtypes.int32), dtype, scope, default_name)


@export("zeros_like")
@or_ragged("unary")
def zeros_like(tensor: Any, dtype: Any = None, name: str | None = None, optimize: bool = True) -> Tensor:
    """Zeros with the shape of `tensor`. With `optimize`, a static shape is used, and `tensor` is not computed."""
    return _filled_like(0, tensor, dtype, name, optimize)


@export("ones_like")
@or_ragged("unary")
def ones_like(tensor: Any, dtype: Any = None, name: str | None = None, optimize: bool = True) -> Tensor:
    """Ones with the shape of `tensor`."""
    return _filled_like(1, tensor, dtype, name, optimize)


@op("ZerosLike", signature="T -> y=T", shape=same_as_input)
def lower_zeros_like(b: Lowering, x: Any) -> Any:
    return b.zeros(x.shape, x.dtype) if isinstance(x, Value) else x.zeros_like()


@op("OnesLike", signature="T -> y=T", shape=same_as_input)
def lower_ones_like(b: Lowering, x: Value) -> Value:
    return b.full(x.shape, 1, x.dtype)


# Ranges


@export("range")
def range(start: Any, limit: Any = None, delta: Any = 1, dtype: Any = None, name: str | None = "range") -> Tensor:
    """`start`, `start + delta`, and so on, stopping short of `limit`. A single argument is the limit."""
    if limit is None:
        start, limit = 0, start
    with name_scope(name, "Range", [start, limit, delta]) as scope:
        named = {"start": start, "limit": limit, "delta": delta}
        ends = [
            check_dtype(
                "Range", key, convert_to_tensor(x, dtype if first_tensor(x) is None else None, key), _RANGE_DTYPES
            )
            for key, x in named.items()
        ]
        if dtype is None:
            dtype = max((x.dtype.base_dtype for x in ends), key=_RANGE_DTYPES.index)
        elif as_dtype(dtype).is_integer and any(x.dtype.is_floating for x in ends):
            raise ValueError(f"A range of {as_dtype(dtype).name} cannot have ends or a step that are floats: {ends}")
        return make_op("Range", [x if x.dtype.base_dtype == dtype else maths.cast(x, dtype) for x in ends], scope)


def _range_length(start: np.ndarray, limit: np.ndarray, delta: np.ndarray) -> int:
    if delta == 0 or not (start <= limit if delta > 0 else start >= limit):
        raise ValueError(f"Cannot count from {start} to {limit} in steps of {delta}")
    if start.dtype.kind == "i":
        return len(builtins.range(start.item(), limit.item(), delta.item()))
    if not np.isfinite(steps := np.ceil(abs((limit - start) / delta))):
        raise ValueError(f"The range from {start} to {limit} has no end")
    return int(steps)


def _range_shape(op: Operation) -> TensorShape:
    for x in op.inputs:
        x.shape.assert_has_rank(0)
    ends = [constant_value(x) for x in op.inputs]
    return TensorShape([None if any(x is None for x in ends) else _range_length(*ends)])


def _range_value(op: Operation) -> np.ndarray | None:
    if not op.outputs[0].dtype.is_integer:
        return None
    ends = [constant_value(x) for x in op.inputs]
    return None if any(x is None for x in ends) else np.arange(*ends)


def _count_steps(b: Lowering, start: Value, limit: Value, delta: Value) -> Dim:
    message = "cannot count from {} to {} in steps of {}"
    if start.dtype.kind == "i" and b.known(delta) is not None and isinstance(step := b.as_dims(delta)[0], int) and step:
        known = [b.known(x) for x in (start, limit)]
        if all(x is not None for x in known):
            [first], [last] = b.as_dims(start), b.as_dims(limit)
            span = last - first if step > 0 else first - last
            b.require_at_most(0, span, message, first, last, step)
            return dims.ceil_div(span, abs(step))
    b.check(((delta > 0) & (start <= limit)) | ((delta < 0) & (start >= limit)), message, start, limit, delta)
    if start.dtype.kind == "f":
        return b.as_shape(b.cast(b.ceil(b.abs((limit - start) / delta)), INT64))[0]
    start, limit, delta = (b.cast(x, INT64) for x in (start, limit, delta))
    return b.as_shape(-((start - limit) // delta))[0]


@op("Range", signature="Tidx Tidx Tidx -> Tidx", shape=_range_shape, value=_range_value)
def lower_range(b: Lowering, start: Value, limit: Value, delta: Value) -> Value:
    start, limit, delta = (single(b, x, "each end and the step of a range") for x in (start, limit, delta))
    count = _count_steps(b, start, limit, delta)
    if start.dtype.kind != "f":
        return start + b.iota([count], 0, start.dtype) * delta
    # TensorFlow 1.x adds the step again and again, and its rounding errors show.
    return b.cumulative("add", b.select(b.equal(b.iota([count]), 0), start, delta), 0)


@export("lin_space", "linspace")
def linspace(start: Any, stop: Any, num: Any, name: str | None = None) -> Tensor:
    """`num` evenly spaced values from `start` to `stop`, both included."""
    with name_scope(name, "LinSpace", [start, stop, num]) as scope:
        first, last = convert_alike("LinSpace", FLOATS, {"start": start, "stop": stop})
        return array_op("LinSpace", {"start": first, "stop": last, "num": num}, scope)


lin_space = linspace


def _linspace_shape(op: Operation) -> TensorShape:
    for x in op.inputs:
        x.shape.assert_has_rank(0)
    if (count := known_int(op.inputs[2])) is not None and count <= 0:
        raise ValueError(f"Requires num > 0: {count}")
    return TensorShape([count])


@op("LinSpace", signature="T T Tidx -> T", shape=_linspace_shape)
def lower_linspace(b: Lowering, start: Value, stop: Value, num: Value) -> Value:
    start, stop = single(b, start, "start"), single(b, stop, "stop")
    [count] = b.as_shape(single(b, num, "num"))
    b.require_at_most(1, count, "Requires num > 0: {}", count)
    position, step = b.iota([count]), (stop - start) / b.sizes(count - 1, start.dtype)
    inner = b.select(b.equal(position, count - 1), stop, start + step * b.cast(position, start.dtype))
    return b.select(b.equal(position, 0), start, inner)


@export("meshgrid")
def meshgrid(*args: Any, indexing: str = "xy", name: str | None = "meshgrid") -> list[Tensor]:
    """Each vector, repeated over the grid that they span. With "xy" the first two axes are swapped."""
    if indexing not in ("xy", "ij"):
        raise ValueError("indexing parameter must be either 'xy' or 'ij'")
    with name_scope(name, "meshgrid", args):
        vectors = [shapes.reshape(x, [-1]) for x in args]
        axes = list(builtins.range(len(args)))
        if indexing == "xy":
            axes[:2] = axes[:2][::-1]
        grid = [shapes.size(vectors[axis]) for axis in axes]
        lines = ([size if i == axis else 1 for i, size in enumerate(grid)] for axis in axes)
        return [shapes.broadcast_to(shapes.reshape(x, line), grid) for x, line in zip(vectors, lines)]


# Masks


@export("eye", "linalg.eye")
def eye(
    num_rows: Any,
    num_columns: Any = None,
    batch_shape: Any = None,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """An identity matrix, or a batch of them."""
    with name_scope(name, "eye", [num_rows, num_columns, batch_shape]):
        num_columns = num_rows if num_columns is None else num_columns
        matrix = one_hot(range(num_rows), num_columns, dtype=dtype)
        if batch_shape is None:
            return matrix
        batch = convert_to_tensor(batch_shape, preferred_dtype=dtypes.int32)
        return shapes.broadcast_to(matrix, arrays.concat([batch, shapes.shape(matrix, out_type=batch.dtype)], 0))


@export("one_hot")
@or_ragged("one_hot")
def one_hot(
    indices: Any,
    depth: Any,
    on_value: Any = None,
    off_value: Any = None,
    axis: int | None = None,
    dtype: Any = None,
    name: str | None = None,
) -> Tensor:
    """A new axis of size `depth`, with `on_value` at each index and `off_value` elsewhere."""
    with name_scope(name, "one_hot", [indices, depth, on_value, off_value]) as scope:
        named = {"on_value": on_value, "off_value": off_value}
        given = {key: convert_to_tensor(x, name=key) for key, x in named.items() if x is not None}
        dtype = as_dtype(next((x.dtype for x in given.values()), dtypes.float32) if dtype is None else dtype).base_dtype
        for key, x in given.items():
            if x.dtype.base_dtype is not dtype:
                raise TypeError(f"The {key} of one_hot has dtype {x.dtype.name} where {dtype.name} is needed")
        on, off = (
            given[key] if key in given else constant(_element(number, dtype), dtype, name=key)
            for key, number in zip(named, (1, 0))
        )
        if isinstance(indices, np.ndarray) and indices.dtype.kind == "f":
            indices = indices.astype(np.int64)
        [hot] = convert_alike("OneHot", INTEGERS, {"indices": indices})
        inputs = {"hot": hot, "depth": depth, "on_value": on, "off_value": off}
        return array_op("OneHot", inputs, scope, axis=-1 if axis is None else int(axis))


def _one_hot_shape(op: Operation) -> TensorShape:
    if op.attrs["axis"] < -1:
        raise ValueError("axis must be >= -1")
    return shapes.with_new_axis(op.inputs[0].shape, op.attrs["axis"], known_int(op.inputs[1]))


@op(
    "OneHot",
    signature="TI int32 T T -> T; axis=-1",
    shape=_one_hot_shape,
    dtype=lambda op: op.inputs[2].dtype.base_dtype,
)
def lower_one_hot(b: Lowering, indices: Value, depth: Value, on: Value, off: Value, *, axis: int) -> Value:
    axis = static_axis(b, axis, indices.rank + 1)
    hot = b.expand_dims(b.cast(indices, INT32 if indices.dtype.itemsize < 4 else indices.dtype), axis)
    shape = (*indices.shape[:axis], *b.as_shape(single(b, depth, "depth")), *indices.shape[axis:])
    is_hot = b.equal(hot, b.iota(shape, axis, hot.dtype))
    return b.select(is_hot, single(b, on, "on_value"), single(b, off, "off_value"))


@export("sequence_mask")
def sequence_mask(lengths: Any, maxlen: Any = None, dtype: Any = dtypes.bool, name: str | None = None) -> Tensor:
    """A new last axis of size `maxlen`, true in its first `lengths` places."""
    with name_scope(name, "SequenceMask", [lengths, maxlen]):
        lengths = convert_to_tensor(lengths)
        if maxlen is None:
            maxlen = maths.maximum(maths.reduce_max(lengths), constant(0, lengths.dtype))
        maxlen = convert_to_tensor(maxlen)
        if maxlen.shape.rank not in (0, None):
            raise ValueError("maxlen must be scalar for sequence_mask")
        positions = range(maxlen)
        mask = positions < maths.cast(shapes.expand_dims(lengths, -1), positions.dtype)
        return mask if dtype is None else maths.cast(mask, dtype)


not_differentiable("ZerosLike", "OnesLike", "Range", "LinSpace", "OneHot")
