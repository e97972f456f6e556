"""The ops of a TensorArray. Each takes its flow, a variant that stands for all its contents, as the first input.

Those whose gradients need the array's size also give that, so that no gradient has to recall the array itself.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.frontend.control import buffers, gradient_lists
from fuseflow.frontend.control.elements import Elements
from fuseflow.frontend.graph.registry import gradient, not_differentiable, op
from fuseflow.frontend.graph.shape_rules import always, dtype_attr, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.ir import Dim, Value
from fuseflow.ir.program import INT32, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

_SCALAR, _VECTOR = TensorShape([]), TensorShape([None])
_FLOW_AND_SIZE: dict[str, Any] = {"shape": scalar, "dtype": always(dtypes.variant, dtypes.int32)}


def _with_rank(b: Lowering, x: Value, rank: int, what: str) -> Value:
    if x.rank != rank:
        raise b.error(errors.InvalidArgumentError, f"{what} must have rank {rank}, but has shape {{}}", x.shape)
    return x


def _index(b: Lowering, index: Value) -> Dim:
    return b.as_dims(_with_rank(b, index, 0, "the index"))[0]


def _as_rows(b: Lowering, rows: Value, dtype: DType, element_shape: TensorShape) -> Value:
    """`rows`, after a check that each may be an element."""
    if rows.dtype != dtype.numpy:
        message = f"cannot write {dtypes.as_dtype(rows.dtype).name} to a TensorArray of {dtype.name}"
        raise b.error(errors.InvalidArgumentError, message)
    if not rows.rank:
        raise b.error(errors.InvalidArgumentError, "a scalar cannot be taken apart into elements")
    if (sizes := element_shape.sizes) is None:
        return rows
    if len(sizes) != rows.rank - 1:
        message = f"an element of shape {{}} cannot go in a TensorArray whose elements have shape {element_shape}"
        raise b.error(errors.InvalidArgumentError, message, rows.shape[1:])
    shape = [have if want is None else want for have, want in zip(rows.shape, (None, *sizes))]
    return b.conform(rows, shape, "elements that stack to shape {} cannot go in a TensorArray that needs {}")


@op("TensorArray", shape=scalar, dtype=always(dtypes.variant))
def lower_tensor_array(b: Lowering, size: Value, *, dynamic_size: bool) -> Elements:
    return Elements(b.as_shape(_with_rank(b, size, 0, "the size"))[0], dynamic_size)


@op("TensorArraySize", shape=scalar, dtype=always(dtypes.int32))
def lower_size(b: Lowering, array: Elements) -> Value:
    return b.sizes(array.length, INT32)


not_differentiable("TensorArray", "TensorArraySize")


@op(
    "TensorArrayRead",
    shape=lambda op: [op.attrs["element_shape"], _SCALAR],
    dtype=lambda op: [op.attrs["dtype"], dtypes.int32],
)
def lower_read(b: Lowering, array: Elements, index: Value, *, dtype: DType, element_shape: TensorShape) -> list[Value]:
    return [array.read(b, _index(b, index), element_shape, dtype.numpy), lower_size(b, array)]


@gradient("TensorArrayRead")
def read_gradient(op: Operation, grad: Tensor, _: None) -> list[Tensor | None]:
    return [gradient_lists.put(grad, op.inputs[1], op.outputs[1]), None]


@op("TensorArrayWrite", **_FLOW_AND_SIZE)
def lower_write(
    b: Lowering, array: Elements, index: Value, x: Value, *, dtype: DType, element_shape: TensorShape, infer_shape: bool
) -> list[Any]:
    array = array.with_rows(b, _index(b, index), _as_rows(b, b.expand_dims(x, 0), dtype, element_shape), infer_shape)
    return [array, lower_size(b, array)]


@gradient("TensorArrayWrite")
def write_gradient(op: Operation, grad: Tensor, _: None) -> list[Tensor | None]:
    # No element is written twice, so what the gradient holds for this one goes no further back.
    index, x = op.inputs[1:]
    return [grad, None, gradient_lists.take(grad, index, op.outputs[1], x)]


def _stacked_shape(op: Operation) -> TensorShape:
    return _VECTOR.concatenate(op.attrs["element_shape"])


@op("TensorArrayStack", shape=_stacked_shape, dtype=dtype_attr("dtype"))
def lower_stack(b: Lowering, array: Elements, *, dtype: DType, element_shape: TensorShape) -> Value:
    return array.gathered(b, None, element_shape, dtype.numpy)


@gradient("TensorArrayStack")
def stack_gradient(op: Operation, grad: Tensor) -> Tensor:
    return gradient_lists.from_tensor(grad)


@op("TensorArrayUnstack", shape=scalar, dtype=always(dtypes.variant))
def lower_unstack(
    b: Lowering, array: Elements, rows: Value, *, dtype: DType, element_shape: TensorShape, infer_shape: bool
) -> Elements:
    return array.with_rows(b, 0, _as_rows(b, rows, dtype, element_shape), infer_shape)


@gradient("TensorArrayUnstack")
def unstack_gradient(op: Operation, grad: Tensor) -> list[Tensor]:
    return [grad, gradient_lists.to_tensor_like(grad, op.inputs[1])]


@op(
    "TensorArrayGather",
    shape=lambda op: [_stacked_shape(op), _SCALAR],
    dtype=lambda op: [op.attrs["dtype"], dtypes.int32],
)
def lower_gather(
    b: Lowering, array: Elements, indices: Value, *, dtype: DType, element_shape: TensorShape
) -> list[Value]:
    return [array.gathered(b, _with_rank(b, indices, 1, "indices"), element_shape, dtype.numpy), lower_size(b, array)]


@gradient("TensorArrayGather")
def gather_gradient(op: Operation, grad: Tensor, _: None) -> list[Tensor | None]:
    return [gradient_lists.from_tensor(arrays.unsorted_segment_sum(grad, op.inputs[1], op.outputs[1])), None]


@op("TensorArrayScatter", **_FLOW_AND_SIZE)
def lower_scatter(
    b: Lowering,
    array: Elements,
    indices: Value,
    rows: Value,
    *,
    dtype: DType,
    element_shape: TensorShape,
    infer_shape: bool,
) -> list[Any]:
    rows = _as_rows(b, rows, dtype, element_shape)
    indices = b.conform(indices, rows.shape[:1], "indices have shape {}, but there are {} elements to write")
    array = array.scattered(b, indices, rows, infer_shape)
    return [array, lower_size(b, array)]


@gradient("TensorArrayScatter")
def scatter_gradient(op: Operation, grad: Tensor, _: None) -> list[Tensor | None]:
    indices, rows = op.inputs[1:]
    shape = arrays.concat([[op.outputs[1]], arrays.shape(rows)[1:]], 0)
    return [grad, None, arrays.gather(gradient_lists.to_tensor(grad, shape, rows.dtype), indices)]


def _joined_shape(op: Operation) -> list[TensorShape]:
    return [_VECTOR.concatenate(op.attrs["element_shape"][1:]), _VECTOR]


@op("TensorArrayConcat", shape=_joined_shape, dtype=lambda op: [op.attrs["dtype"], dtypes.int64])
def lower_concat(b: Lowering, array: Elements, *, dtype: DType, element_shape: TensorShape) -> tuple[Value, Value]:
    return array.joined(b, element_shape, dtype.numpy)


@gradient("TensorArrayConcat")
def concat_gradient(op: Operation, grad: Tensor, _: None) -> Tensor:
    return gradient_lists.split(grad, op.outputs[1])


@op("TensorArraySplit", shape=scalar, dtype=always(dtypes.variant))
def lower_split(
    b: Lowering,
    array: Elements,
    flat: Value,
    lengths: Value,
    *,
    dtype: DType,
    element_shape: TensorShape,
    infer_shape: bool,
) -> Elements:
    flat = _as_rows(b, flat, dtype, element_shape[1:])
    [count] = _with_rank(b, lengths, 1, "lengths").shape
    fits = b.reduce("and", lengths >= 0, [0]) & b.equal(b.reduce("add", lengths, [0]), flat.shape[0])
    b.check(fits, "a tensor of shape {} cannot be split into the lengths {}", flat.shape, lengths)
    if not array.grows:
        b.require_same(count, array.size, "{} lengths were given for a TensorArray of size {}", count, array.size)
    rows = buffers.split_rows(b, flat, lengths)
    if buffers.common_length(b, lengths) is not None:
        return array.with_rows(b, 0, _as_rows(b, rows, dtype, element_shape), infer_shape)
    if element_shape.sizes and (length := element_shape.sizes[0]) is not None:
        b.check(b.equal(lengths, length), "all lengths must be {}, but they are {}", length, lengths)
    shapes = b.select(b.equal(b.iota([flat.rank], 0, INT64), 0), b.expand_dims(lengths, 1), b.sizes(flat.shape))
    return array.with_rows(b, 0, rows, infer_shape, shapes)


@gradient("TensorArraySplit")
def split_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [grad, gradient_lists.join(grad, op.inputs[2], op.inputs[1]), None]
