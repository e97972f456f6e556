"""Ops that ask for a tensor's shape, or give its elements another one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import as_dtype
from fuseflow.errors import UnimplementedError
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import ANY_NUMBERS, INDICES, make_op, make_uniform_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.registry import composition, gradient, not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always, broadcast_shapes, dtype_attr, scalar
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, SparseTensorValue
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import (
    array_op,
    axis_in,
    known_list,
    known_sizes,
    known_vector,
    of_rank,
    one_per_axis,
    only_first,
    rearranged,
    require,
    static_axis,
    static_ints,
)
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.ops.maths.elementwise import sum_to_shape_of
from fuseflow.ir import Dim, Value, dims

if TYPE_CHECKING:
    from fuseflow.dtypes import DType
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = [
    "bitcast", "broadcast_dynamic_shape", "broadcast_static_shape", "broadcast_to", "ensure_shape", "expand_dims",
    "matrix_transpose", "rank", "reshape", "shape", "shape_n", "size", "squeeze", "transpose",
]  # fmt: skip


def index_dtype(dtype: Any) -> DType:
    """`dtype`, which must be int32 or int64. None is int32."""
    if (dtype := as_dtype(dtypes.int32 if dtype is None else dtype)) not in INDICES:
        raise TypeError(f"The type of sizes and indices must be int32 or int64, not {dtype.name}")
    return dtype


def _measure(op_type: str, input: Any, name: str | None, out_type: Any, known: Any) -> Tensor:
    # As a constant, it lets a run that needs only the shape go without the tensor.
    with name_scope(name, op_type, [input]) as scope:
        x, dtype = convert_to_tensor(input, name="input"), index_dtype(out_type)
        if x.shape.is_fully_defined() and np.all(np.less_equal(known(x.shape), dtype.max)):
            return constant(known(x.shape), dtype, name=scope)
        return make_op(op_type, [x], scope, out_type=dtype)


@export("shape")
def shape(input: Any, name: str | None = None, out_type: Any = dtypes.int32) -> Tensor:
    """The sizes of `input`, as a vector."""
    if isinstance(input, SparseTensor | SparseTensorValue):
        return maths.cast(input.dense_shape, out_type, name)
    return _measure("Shape", input, name, out_type, TensorShape.as_list)


@export("shape_n")
def shape_n(input: Sequence[Any], out_type: Any = dtypes.int32, name: str | None = None) -> list[Tensor]:
    """The shape of each of these tensors."""
    return nest.flatten(make_op("ShapeN", list(input), name, N=len(input), out_type=index_dtype(out_type)))


@export("size")
@or_ragged("size")
def size(input: Any, name: str | None = None, out_type: Any = dtypes.int32) -> Tensor:
    """The number of elements of `input`."""
    if isinstance(input, SparseTensor | SparseTensorValue):
        return maths.reduce_prod(shape(input, out_type=out_type), name=name)
    return _measure("Size", input, name, out_type, TensorShape.num_elements)


@export("rank")
@or_ragged("rank")
def rank(input: Any, name: str | None = None) -> Tensor:
    """The number of axes of `input`."""
    if isinstance(input, SparseTensor | SparseTensorValue):
        return size(input.dense_shape, name)
    with name_scope(name, "Rank", [input]) as scope:
        x = convert_to_tensor(input, name="input")
        return make_op("Rank", [x], scope) if x.shape.rank is None else constant(x.shape.rank, name=scope)


def _if_it_fits(op: Operation, size: int | None) -> int | None:
    """A size that is too large for the op's type is left to the run, which refuses it."""
    return None if size is None or size > op.attrs["out_type"].max else size


def _shape_values(op: Operation) -> list[np.ndarray | None]:
    all_sizes = (x.shape.sizes for x in op.inputs)
    return [None if sizes is None else np.array([_if_it_fits(op, n) for n in sizes], object) for sizes in all_sizes]


def _is_bounded_by_feeds(b: Lowering, size: Dim, most: int) -> bool:
    """Whether the limits of its symbols keep a size within `most`, as those of a `where` or of a loop's counter do."""
    ends = {symbol: symbol.limit - 1 for symbol in dims.symbols_of(size) if symbol.limit is not None}
    largest = dims.substitute(size, ends)
    return dims.proves_le(size, largest) and bool(b.at_most(largest, most))


def _fitting(b: Lowering, size: Dim, dtype: DType) -> Dim:
    if dtype is not dtypes.int64 and not _is_bounded_by_feeds(b, size, dtype.max):
        message = "the size {} is too large for int32; pass out_type=tf.int64"
        b.once(("fits int32", size), lambda: b.require_at_most(size, dtype.max, message, size))
    return size


def _shape_lengths(op: Operation) -> list[TensorShape]:
    return [TensorShape([x.shape.rank]) for x in op.inputs]


@op(
    "Shape",
    signature="T -> out_type; out_type:type='int32'",
    shape=_shape_lengths,
    dtype=dtype_attr("out_type"),
    value=_shape_values,
)
@op(
    "ShapeN",
    signature="N*T -> N*out_type; out_type:type='int32'",
    shape=_shape_lengths,
    dtype=lambda op: [op.attrs["out_type"]] * len(op.inputs),
    value=_shape_values,
)
def lower_shape(b: Lowering, *xs: Value, out_type: DType) -> list[Value]:
    return [b.sizes([_fitting(b, size, out_type) for size in x.shape], out_type.numpy) for x in xs]


@op(
    "Size",
    signature="T -> out_type; out_type:type='int32'",
    shape=scalar,
    dtype=dtype_attr("out_type"),
    value=lambda op: _if_it_fits(op, op.inputs[0].shape.num_elements()),
)
def lower_size(b: Lowering, x: Value, *, out_type: DType) -> Value:
    return b.sizes(_fitting(b, x.size, out_type), out_type.numpy)


@op("Rank", signature="T -> int32", shape=scalar, dtype=always(dtypes.int32), value=lambda op: op.inputs[0].shape.rank)
def lower_rank(b: Lowering, x: Value) -> Value:
    return b.sizes(x.rank, np.int32)


@export("ensure_shape")
def ensure_shape(x: Any, shape: Any, name: str | None = None) -> Tensor:
    """`x`, whose shape is checked against `shape` both now and in each run."""
    return make_op("EnsureShape", {"input": x}, name, shape=TensorShape(shape))


@op("EnsureShape", signature="T -> T; shape:shape", shape=lambda op: op.inputs[0].shape.merge_with(op.attrs["shape"]))
def lower_ensure_shape(b: Lowering, x: Value, *, shape: TensorShape) -> Value:
    if shape.sizes is None:
        return x
    message = f"the shape {{}} is not compatible with the expected shape {shape}"
    require(b, x.rank == shape.rank, message, x.shape)
    return b.conform(x, [have if want is None else want for have, want in zip(x.shape, shape.sizes)], message)


@gradient("EnsureShape", accepts_slices=True)
def ensure_shape_gradient(op: Operation, grad: Any) -> Any:
    return grad


# Reshaping


@export("reshape")
def reshape(tensor: Any, shape: Any, name: str | None = None) -> Tensor:
    """The same elements, in row-major order, with another shape. One size may be -1, for whatever is left."""
    return array_op("Reshape", {"tensor": tensor, "shape": shape}, name)


def _missing_size(have: Sequence[Dim], others: Sequence[Dim]) -> Dim:
    """The size that -1 stands for. If another size is 0, zeros are left out on both sides."""
    if 0 in others:
        have, others = ([size for size in sizes if size != 0] for sizes in (have, others))
    return dims.product(have) // dims.product(others)


def _reshaped(op: Operation) -> TensorShape:
    x, target = op.inputs
    if (sizes := known_vector(target)) is None:
        return TensorShape(None)
    others = [size for size in sizes if size != -1]
    if len(sizes) - len(others) > 1 or any(size is not None and size < 0 for size in others):
        raise ValueError(f"Cannot reshape to {sizes}: only one size may be -1, and none less")
    if x.shape.is_fully_defined() and sizes.count(None) == 1 and others == sizes and 0 not in sizes:
        # The one size that is not known can only be what the others leave.
        sizes, others = [-1 if size is None else size for size in sizes], [size for size in sizes if size is not None]
    if not x.shape.is_fully_defined() or None in others:
        factor = math.prod(size for size in x.shape.sizes or () if size)
        if others == sizes and None not in sizes and math.prod(sizes) % factor:
            raise ValueError(f"Cannot reshape to {sizes}: the number of elements must be divisible by {factor}")
        return TensorShape([None if size == -1 else size for size in sizes])
    result = TensorShape([_missing_size(x.shape.as_list(), others) if size == -1 else size for size in sizes])
    if result.num_elements() != x.shape.num_elements():
        raise ValueError(f"Cannot reshape a tensor with {x.shape.num_elements()} elements to shape {sizes}")
    return result


_same_elements = rearranged(
    lambda op, x, *_: x.reshape(op.outputs[0].shape.sizes) if op.outputs[0].shape.is_fully_defined() else None
)


@op("Reshape", signature="T Tshape -> T", shape=_reshaped, value=_same_elements)
def lower_reshape(b: Lowering, x: Value, shape: Value) -> Value:
    require(b, shape.rank <= 1, "the new shape must be a vector, but has shape {}", shape.shape)
    sizes, message = b.as_dims(shape), "cannot reshape to {}: only one size may be -1, and none less"
    for size in sizes:
        b.require_at_most(-1, size, message, sizes)
    is_given = [b.at_most(0, size) for size in sizes]
    require(b, is_given.count(False) <= 1, message, sizes)
    if None in is_given:
        asked = b.sizes(sizes)
        b.check(b.reduce("add", b.cast(asked < 0, asked.dtype), [0]) <= 1, message, sizes)
        missing = b.sizes(x.size) // b.reduce("mul", b.abs(asked), [0])
        resolved = (b.select(b.sizes(size) < 0, missing, size) for size in sizes)
        return b.reshape(
            x, [size if given else b.as_dims(r, 0)[0] for size, given, r in zip(sizes, is_given, resolved)]
        )
    if False in is_given:
        sizes[is_given.index(False)] = _missing_size(x.shape, [size for size, given in zip(sizes, is_given) if given])
    return b.reshape(x, sizes)


@export("expand_dims")
@or_ragged("expand_dims")
def expand_dims(input: Any, axis: Any = None, name: str | None = None, dim: Any = None) -> Tensor:
    """`input` with a new axis of size 1."""
    if (axis := renamed_argument("axis", axis, "dim", dim)) is None:
        raise ValueError("Must specify an axis argument to tf.expand_dims()")
    return array_op("ExpandDims", {"input": input, "dim": axis}, name)


def with_new_axis(shape: TensorShape, axis: int | None, size: int | None) -> TensorShape:
    if shape.rank is None or axis is None:
        return of_rank(None if shape.rank is None else shape.rank + 1)
    axis = axis_in(axis, shape.rank + 1)
    return shape[:axis] + [size] + shape[axis:]


def _expanded(op: Operation) -> TensorShape:
    """Unlike other ops, this one takes an axis of any shape that has one element."""
    x, axis = op.inputs
    if axis.shape.num_elements() not in (None, 1):
        raise ValueError(f"The axis must be a single value, but has shape {axis.shape}")
    known = constant_value(axis)
    return with_new_axis(x.shape, None if known is None else known.item(), 1)


@op("ExpandDims", signature="T Tdim -> T", shape=_expanded, value=_same_elements)
def lower_expand_dims(b: Lowering, x: Value, axis: Value) -> Value:
    b.require_same(axis.size, 1, "the axis must be a single value, but has shape {}", axis.shape)
    return b.expand_dims(x, static_axis(b, b.reshape(axis, []), x.rank + 1))


@export("squeeze")
@or_ragged("squeeze")
def squeeze(input: Any, axis: Any = None, name: str | None = None, squeeze_dims: Any = None) -> Tensor:
    """`input` without these axes, which have size 1; by default, without all that have."""
    axis = renamed_argument("axis", axis, "squeeze_dims", squeeze_dims)
    axes = () if axis is None else tuple(int(each) for each in np.ravel(axis))
    return make_op("Squeeze", {"input": input}, name, squeeze_dims=axes)


def _squeezed(op: Operation) -> TensorShape:
    sizes, axes = op.inputs[0].shape.sizes, op.attrs["squeeze_dims"]
    if sizes is None or not axes:
        return TensorShape(None if sizes is None or None in sizes else [size for size in sizes if size != 1])
    axes = {axis_in(axis, len(sizes)) for axis in axes}
    for axis in axes:
        if sizes[axis] not in (1, None):
            raise ValueError(f"Can not squeeze dim[{axis}], expected a dimension of 1, got {sizes[axis]}")
    return TensorShape([size for axis, size in enumerate(sizes) if axis not in axes])


@op("Squeeze", signature="T -> T; squeeze_dims:ints=[]", shape=_squeezed, value=_same_elements)
def lower_squeeze(b: Lowering, x: Value, *, squeeze_dims: Sequence[int]) -> Value:
    axes = {static_axis(b, axis, x.rank) for axis in squeeze_dims}
    for axis, size in enumerate(x.shape):
        if axis in axes:
            b.require_same(size, 1, "Can not squeeze dim[{}], expected a dimension of 1, got {}", axis, size)
        elif not squeeze_dims and (is_one := b.same_size(size, 1)):
            axes.add(axis)
        elif not squeeze_dims and is_one is None:
            # Ranks are fixed when a step is compiled, so this axis stays.
            message = "the size of axis {} depends on data and is 1 here; name the axes to squeeze"
            b.check(b.not_equal(b.sizes(size), 1), message, axis, error=UnimplementedError)
    return b.reshape(x, [size for axis, size in enumerate(x.shape) if axis not in axes])


@gradient("Reshape", "ExpandDims", "Squeeze")
def reshape_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return only_first(op, reshape(grad, shape(op.inputs[0])))


@export("bitcast")
def bitcast(input: Any, type: Any, name: str | None = None) -> Tensor:
    """The same bytes as another dtype. A narrower one adds a last axis, and a wider one takes it away."""
    if (dtype := as_dtype(type).base_dtype) not in ANY_NUMBERS:
        raise TypeError(f"Cannot bitcast to {dtype.name}")
    return make_uniform_op("Bitcast", ANY_NUMBERS, {"input": input}, name, type=dtype)


def _bitcast_shape(op: Operation) -> TensorShape:
    x, source, target = op.inputs[0].shape, op.inputs[0].dtype.size, op.attrs["type"].size
    if source >= target:
        return x if source == target else x + [source // target]
    x.with_rank_at_least(1)[-1].assert_is_compatible_with(target // source)
    return x[:-1]


@op("Bitcast", signature="T -> type; type:type", shape=_bitcast_shape, dtype=dtype_attr("type"))
def lower_bitcast(b: Lowering, x: Value, *, type: DType) -> Value:
    return _recast(b, x, type.numpy)


def _recast_to_complex(b: Lowering, x: Value, dtype: np.dtype) -> Value:
    source, part = x.dtype.itemsize, dtype.itemsize // 2
    shape = x.shape[:-1] if source <= part else x.shape if source == dtype.itemsize else (*x.shape, 2)
    if source <= part:
        x = b.conform(x, (*shape, dtype.itemsize // source))
    if source < part:
        x = b.reshape(x, (*shape, 2, part // source))
    pairs = b.reshape(_recast(b, x, np.dtype(f"f{part}")), (*shape, 2))
    return b.complex(b.pick(pairs, -1, 0), b.pick(pairs, -1, 1))


def _recast(b: Lowering, x: Value, dtype: np.dtype) -> Value:
    source, target = x.dtype.itemsize, dtype.itemsize
    if dtype.kind == "c":
        return _recast_to_complex(b, x, dtype)
    if x.dtype.kind == "c":
        pieces = _recast(b, b.stack([b.real(x), b.imag(x)], -1), dtype)
        return b.reshape(pieces, (*x.shape, source // target)) if source > target else pieces
    if source == target:
        return b.bitcast(x, dtype)
    bits = b.bitcast(x, f"u{source}")
    shifts = b.constant(np.arange(0, max(source, target), min(source, target)) * 8, f"u{max(source, target)}")
    if source > target:
        return b.bitcast(b.cast(b.expand_dims(bits, -1) >> shifts, f"u{target}"), dtype)
    pieces = b.conform(bits, (*x.shape[:-1], target // source))
    return b.bitcast(b.reduce("or", b.cast(pieces, shifts.dtype) << shifts, [-1]), dtype)


# Transposing


@export("transpose")
def transpose(a: Any, perm: Any = None, name: str | None = "transpose", conjugate: bool = False) -> Tensor:
    """`a` with its axis `perm[i]` as axis i; by default, reversed."""
    with name_scope(name, "transpose", [a, perm]) as scope:
        a = convert_to_tensor(a, name="a")
        if perm is None:
            perm = arrays.range(rank(a) - 1, -1, -1) if a.shape.rank is None else list(range(a.shape.rank))[::-1]
        return array_op(
            "Transpose", {"x": maths.conj(a) if conjugate and a.dtype.is_complex else a, "perm": perm}, scope
        )


@composition("ConjugateTranspose", signature="T Tperm -> y=T")
def _conjugate_transpose(x: Tensor, perm: Tensor) -> Tensor:
    return transpose(x, perm, conjugate=True)


@export("matrix_transpose", "linalg.matrix_transpose", "linalg.transpose")
def matrix_transpose(a: Any, name: str | None = "matrix_transpose", conjugate: bool = False) -> Tensor:
    """`a` with its last two axes swapped."""
    with name_scope(name, "matrix_transpose", [a]):
        a = convert_to_tensor(a, name="a")
        if (count := a.shape.with_rank_at_least(2).rank) is not None:
            return transpose(a, [*range(count - 2), count - 1, count - 2], conjugate=conjugate)
        last = rank(a) - 1
        return transpose(a, arrays.concat([arrays.range(last - 1), [last, last - 1]], 0), conjugate=conjugate)


def _transposed(op: Operation) -> TensorShape:
    x, perm = op.inputs[0].shape, known_list(op.inputs[1])
    op.inputs[1].shape.assert_has_rank(1)
    if perm is None:
        return of_rank(x.rank)
    sizes = x.with_rank(len(perm)).as_list()
    return TensorShape([None if axis is None else sizes[axis_in(axis, len(perm))] for axis in perm])


@op("Transpose", signature="T Tperm -> y=T", shape=_transposed)
def lower_transpose(b: Lowering, x: Value, perm: Value) -> Value:
    order = static_ints(b, one_per_axis(b, perm, x.rank, "perm"), "perm")
    require(b, sorted(order) == list(range(x.rank)), "{} is not a permutation of the axes", order)
    return b.transpose(x, order)


@gradient("Transpose")
def transpose_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    perm = constant_value(op.inputs[1])
    inverse = arrays.invert_permutation(op.inputs[1]) if perm is None else np.argsort(perm).tolist()
    return [transpose(grad, inverse), None]


# Broadcasting


@export("broadcast_to")
def broadcast_to(input: Any, shape: Any, name: str | None = None) -> Tensor:
    """`input`, repeated along new leading axes and those of size 1."""
    return array_op("BroadcastTo", {"input": input, "shape": shape}, name)


def _broadcast_to_shape(op: Operation) -> TensorShape:
    x, target = op.inputs[0].shape, known_sizes(op.inputs[1])
    if x.sizes is None or target.sizes is None:
        return target
    x.with_rank_at_most(len(target))
    return target.merge_with([None] * (len(target) - len(x)) + [None if size == 1 else size for size in x.sizes])


@op("BroadcastTo", signature="T Tidx -> T", shape=_broadcast_to_shape)
def lower_broadcast_to(b: Lowering, x: Value, shape: Value) -> Value:
    return b.broadcast(x, b.as_shape(shape))


@gradient("BroadcastTo")
def broadcast_to_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [sum_to_shape_of(grad, op.inputs[0]), None]


@export("broadcast_static_shape")
def broadcast_static_shape(shape_x: TensorShape, shape_y: TensorShape) -> TensorShape:
    """The TensorShape to which these two broadcast."""
    return broadcast_shapes(TensorShape(shape_x), TensorShape(shape_y))


@export("broadcast_dynamic_shape")
def broadcast_dynamic_shape(shape_x: Any, shape_y: Any) -> Tensor:
    """The shape to which these two broadcast, as a vector."""
    return array_op("BroadcastArgs", {"s0": shape_x, "s1": shape_y})


def _broadcast_length(op: Operation) -> TensorShape:
    lengths = [x.shape.with_rank(1).as_list()[0] for x in op.inputs]
    return TensorShape([None if None in lengths else max(lengths)])


def _broadcast_sizes(op: Operation) -> np.ndarray | None:
    try:
        sizes = broadcast_shapes(*map(constant_value_as_shape, op.inputs)).sizes
    except ValueError:
        return None
    return None if sizes is None else np.array(sizes, object)


@op("BroadcastArgs", signature="T T -> r0=T", shape=_broadcast_length, value=_broadcast_sizes)
def lower_broadcast_args(b: Lowering, x: Value, y: Value) -> Value:
    return b.sizes(b.broadcast_shape(b.as_shape(x), b.as_shape(y)), x.dtype)


not_differentiable("Shape", "ShapeN", "Size", "Rank", "Bitcast", "BroadcastArgs")
