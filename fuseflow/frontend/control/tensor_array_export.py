"""TensorArrays as TensorFlow's TensorLists, which like them are values and not resources."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.graph.registry import on_export
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef.unsupported import tensorflow_op
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant


def _as_int32(x: Tensor) -> Tensor:
    return maths.cast(x, dtypes.int32)


def _list(op_type: str, *inputs: Any, **attrs: Any) -> Tensor:
    return tensorflow_op(op_type, inputs, [dtypes.variant], **attrs)[0]


def list_length(flow: Tensor) -> Tensor:
    return tensorflow_op("TensorListLength", [flow], [dtypes.int32])[0]


def stated_shape(static: TensorShape) -> Tensor:
    return constant(-1 if static.sizes is None else [-1 if n is None else n for n in static.sizes], dtypes.int32)


def _with_room(flow: Tensor, length: Tensor) -> Tensor:
    return _list("TensorListResize", flow, maths.maximum(list_length(flow), length))


@on_export("TensorArray")
def export_array(op: Operation, length: Tensor) -> Tensor:
    return _list("TensorListReserve", -1, _as_int32(length), element_dtype=op.attrs["dtype"])


@on_export("TensorArraySize")
def export_array_size(op: Operation, flow: Tensor) -> Tensor:
    return list_length(flow)


@on_export("TensorArrayRead", "TensorArrayGather", "TensorArrayStack")
def export_read(op: Operation, flow: Tensor, *indices: Tensor) -> list[Tensor]:
    op_type = "TensorListGetItem" if op.type == "TensorArrayRead" else op.type.replace("Array", "List")
    inputs = [flow, *map(_as_int32, indices), stated_shape(op.attrs["element_shape"])]
    return tensorflow_op(op_type, inputs, [op.attrs["dtype"]]) + [list_length(flow) for _ in indices]


@on_export("TensorArrayConcat")
def export_concat(op: Operation, flow: Tensor) -> list[Tensor]:
    inputs = [flow, stated_shape([None] + op.attrs["element_shape"][1:]), constant([], dtypes.int64)]
    return tensorflow_op("TensorListConcatV2", inputs, [op.attrs["dtype"], dtypes.int64])


@on_export("TensorArrayWrite")
def export_write(op: Operation, flow: Tensor, index: Tensor, x: Tensor) -> list[Tensor]:
    flow = _list("TensorListSetItem", _with_room(flow, _as_int32(index) + 1), _as_int32(index), x)
    return [flow, list_length(flow)]


@on_export("TensorArrayScatter")
def export_scatter(op: Operation, flow: Tensor, indices: Tensor, rows: Tensor) -> list[Tensor]:
    flow = _with_room(flow, maths.maximum(maths.reduce_max(_as_int32(indices)), -1) + 1)
    flow = _list("TensorListScatterIntoExistingList", flow, rows, _as_int32(indices))
    return [flow, list_length(flow)]


@on_export("TensorArrayUnstack")
def export_unstack(op: Operation, flow: Tensor, rows: Tensor) -> Tensor:
    return _list("TensorListScatterIntoExistingList", flow, rows, arrays.range(arrays.shape(rows)[0]))


@on_export("TensorArraySplit")
def export_split(op: Operation, flow: Tensor, flat: Tensor, lengths: Tensor) -> Tensor:
    return _list("TensorListSplit", flat, -1, lengths)
