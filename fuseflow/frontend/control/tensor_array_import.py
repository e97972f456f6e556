"""Imports TensorArrays, their gradients, and the TensorLists of TensorFlow 2.

In a GraphDef an array is a resource, and its flow is a float that only orders its ops. Here the flow is a variant
that stands for the contents, and the handle only says which array an op means. The types that start with "_Gradient"
come from graphdef/importing/gradient_arrays.py.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fuseflow import dtypes
from fuseflow.frontend.control import gradient_lists
from fuseflow.frontend.control.checked_index import checked_index
from fuseflow.frontend.control.elements import Elements
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import declare, on_export, on_import, op
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import identity

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node


# Arrays


def _element_attrs(node: Node, shape: TensorShape | None = None) -> dict[str, Any]:
    creation = node.private.get("_creation", {})
    element_shape = TensorShape(creation.get("element_shape"))
    return {"element_shape": element_shape.merge_with(shape), "dtype": node.attrs.get("dtype")}


def _write(op_type: str, node: Node, flow: Tensor, *inputs: Tensor, value: Tensor) -> Operation:
    is_uniform = node.private.get("_creation", {}).get("identical_element_shapes", False)
    attrs = _element_attrs(node) | {"dtype": value.dtype.base_dtype, "infer_shape": is_uniform}
    return node.as_op(op_type, [_flow(flow), *inputs], **attrs)


def _flow(x: Tensor) -> Tensor:
    if x.dtype is not dtypes.variant:
        raise NotImplementedError("its array does not come from ops that fuseflow supports")
    return x


def _counts_from_zero(indices: Tensor) -> bool:
    if indices.op.type != "Range":
        return False
    start, _, step = indices.op.inputs
    return constant_value(start) == 0 and constant_value(step) == 1


@on_import(
    "TensorArrayV3",
    signature="int32 -> handle=resource flow=float32; dtype:type element_shape:shape=None dynamic_size=False"
    " clear_after_read=True identical_element_shapes=False tensor_array_name=''",
)
def import_create(node: Node, size: Tensor) -> list[Tensor]:
    attrs = {name: node.attrs[name] for name in ("dtype", "dynamic_size")}
    return node.as_op("TensorArray", [size], **attrs).outputs * 2


@on_import("TensorArraySizeV3", signature="resource float32 -> size=int32")
@on_import("TensorListLength", signature="variant -> length=int32")
def import_size(node: Node, *inputs: Tensor) -> Operation:
    return node.as_op("TensorArraySize", [_flow(inputs[-1])])


@on_import("TensorArrayCloseV3", signature="resource ->")
def import_close(node: Node, handle: Tensor) -> Operation:
    return node.as_op("NoOp", [])


@on_import("TensorArrayReadV3", signature="resource int32 float32 -> value=dtype; dtype:type")
def import_read(node: Node, handle: Tensor, index: Tensor, flow: Tensor) -> Operation:
    return node.as_op("TensorArrayRead", [_flow(flow), index], **_element_attrs(node))


@on_import(
    "TensorArrayGatherV3", signature="resource int32 float32 -> value=dtype; dtype:type element_shape:shape=None"
)
def import_gather(node: Node, handle: Tensor, indices: Tensor, flow: Tensor) -> Operation:
    attrs = _element_attrs(node, node.attrs["element_shape"])
    limit = indices.op.inputs[1].op if _counts_from_zero(indices) else None
    if limit is not None and limit.type == "TensorArraySize" and limit.inputs[0] is flow:
        return node.as_op("TensorArrayStack", [flow], **attrs)
    return node.as_op("TensorArrayGather", [_flow(flow), indices], **attrs)


@on_import(
    "TensorArrayConcatV3",
    signature="resource float32 -> value=dtype lengths=int64; dtype:type element_shape_except0:shape=None",
)
def import_concat(node: Node, handle: Tensor, flow: Tensor) -> Operation:
    attrs = _element_attrs(node, [None] + node.attrs["element_shape_except0"])
    return node.as_op("TensorArrayConcat", [_flow(flow)], **attrs)


@on_import("TensorArrayWriteV3", signature="resource int32 T float32 -> flow_out=float32")
def import_write_one(node: Node, handle: Tensor, index: Tensor, value: Tensor, flow: Tensor) -> Operation:
    return _write("TensorArrayWrite", node, flow, index, value, value=value)


@on_import("TensorArrayScatterV3", signature="resource int32 T float32 -> flow_out=float32")
def import_scatter(node: Node, handle: Tensor, indices: Tensor, value: Tensor, flow: Tensor) -> Operation:
    if _counts_from_zero(indices):
        return _write("TensorArrayUnstack", node, flow, value, value=value)
    return _write("TensorArrayScatter", node, flow, indices, value, value=value)


@on_import("TensorArraySplitV3", signature="resource T int64 float32 -> flow_out=float32")
def import_split(node: Node, handle: Tensor, value: Tensor, lengths: Tensor, flow: Tensor) -> Operation:
    return _write("TensorArraySplit", node, flow, value, lengths, value=value)


# Gradient arrays. The last argument is the size of the array, where that is fixed.


def _room_for(indices: Tensor, size: Tensor | None) -> Tensor:
    return maths.maximum(maths.reduce_max(indices), -1) + 1 if size is None else size


@on_import("_GradientTensorArrayWriteV3")
def import_put(node: Node, index: Tensor, value: Tensor, size: Tensor | None = None) -> Tensor:
    size = index + 1 if size is None else size
    return gradient_lists.put(value, checked_index(index, size), size)


@on_import("_GradientTensorArrayReadV3")
def import_take(node: Node, index: Tensor, rows: Tensor, shape: Tensor, size: Tensor | None = None) -> Tensor:
    size = index + 1 if size is None else size
    row = make_op("GradientListTake", [_flow(rows), checked_index(index, size), size])
    return gradient_lists.to_tensor(row, shape, node.attrs["dtype"], constant_value_as_shape(shape))


@on_import("_GradientTensorArrayScatterV3")
def import_put_rows(node: Node, indices: Tensor, value: Tensor, size: Tensor | None = None) -> Tensor:
    if not _counts_from_zero(indices):
        value = arrays.unsorted_segment_sum(value, indices, _room_for(indices, size))
    return gradient_lists.from_tensor(value)


@on_import("_GradientTensorArrayGatherV3")
def import_take_rows(node: Node, indices: Tensor, rows: Tensor, shape: Tensor, size: Tensor | None = None) -> Tensor:
    if _counts_from_zero(indices):
        return gradient_lists.to_tensor(_flow(rows), shape, node.attrs["dtype"], constant_value_as_shape(shape))
    whole = arrays.concat([[_room_for(indices, size)], shape[1:]], 0)
    return arrays.gather(gradient_lists.to_tensor(_flow(rows), whole, node.attrs["dtype"]), indices)


@on_import("_GradientTensorArraySplitV3")
def import_put_pieces(node: Node, value: Tensor, lengths: Tensor, size: Tensor | None = None) -> Tensor:
    return gradient_lists.split(value, lengths)


@on_import("_GradientTensorArrayConcatV3")
def import_take_pieces(
    node: Node, rows: Tensor, shape: Tensor, lengths: Tensor, size: Tensor | None = None
) -> list[Tensor]:
    attrs = {"dtype": node.attrs["dtype"], "shape": constant_value_as_shape(shape)}
    return [make_op("GradientListJoin", [_flow(rows), lengths, shape], **attrs), lengths]


@on_import("GradientListPut", "GradientListTake")
def import_own_gradient(node: Node, rows: Tensor, index: Tensor, size: Tensor) -> Operation:
    return node.as_itself([rows, checked_index(index, size), size])


# TensorLists

declare("TensorListResize", signature="variant int32 -> output_handle=variant")  # it is only ever written


def _list_attrs(node: Node, shape: Tensor | None = None, value: Tensor | None = None) -> dict[str, Any]:
    dtype = node.attrs["element_dtype"] if value is None else value.dtype.base_dtype
    if not dtype.is_numpy_compatible:
        raise NotImplementedError("lists of lists are not supported")
    attrs = {"dtype": dtype, "element_shape": TensorShape(None) if shape is None else constant_value_as_shape(shape)}
    return attrs if value is None else attrs | {"infer_shape": False}


@on_import("TensorListReserve", "EmptyTensorList", signature="shape_type int32 -> handle=variant; element_dtype:type")
def import_reserve(node: Node, element_shape: Tensor, size: Tensor) -> Operation:
    is_empty = node.type == "EmptyTensorList"
    attrs = {"dtype": _list_attrs(node)["dtype"], "dynamic_size": is_empty or node.importer.shared.lists_may_grow}
    return node.as_op("TensorArray", [0 if is_empty else size], **attrs)


@on_import("TensorListFromTensor", signature="element_dtype shape_type -> output_handle=variant")
def import_from_tensor(node: Node, value: Tensor, element_shape: Tensor) -> Operation:
    attrs = _list_attrs(node, value=value)
    size, grows = arrays.shape(value)[0], node.importer.shared.lists_may_grow
    flow = make_op("TensorArray", [size], dtype=attrs["dtype"], dynamic_size=grows)
    return node.as_op("TensorArrayUnstack", [flow, value], **attrs)


@on_import("TensorListSplit", signature="element_dtype shape_type int64 -> output_handle=variant")
def import_from_pieces(node: Node, value: Tensor, element_shape: Tensor, lengths: Tensor) -> Operation:
    attrs = _list_attrs(node, value=value)
    flow = make_op(
        "TensorArray", [arrays.size(lengths)], dtype=attrs["dtype"], dynamic_size=node.importer.shared.lists_may_grow
    )
    return node.as_op("TensorArraySplit", [flow, value, lengths], **attrs)


@on_import("TensorListGetItem", signature="variant int32 int32 -> item=element_dtype; element_dtype:type ~Tshape")
@on_import("TensorListGather", signature="variant int32 int32 -> values=element_dtype; element_dtype:type")
@on_import("TensorListStack", signature="variant int32 -> tensor=element_dtype; element_dtype:type num_elements=-1")
def import_get(node: Node, flow: Tensor, *inputs: Tensor) -> Operation:
    op_type = "TensorArrayRead" if node.type == "TensorListGetItem" else node.type.replace("List", "Array")
    return node.as_op(op_type, [_flow(flow), *inputs[:-1]], **_list_attrs(node, inputs[-1]))


@on_import(
    "TensorListConcatV2", signature="variant shape_type int64 -> tensor=element_dtype lengths=int64; element_dtype:type"
)
def import_concat_list(node: Node, flow: Tensor, element_shape: Tensor, lengths: Tensor) -> Operation:
    return node.as_op("TensorArrayConcat", [_flow(flow)], **_list_attrs(node, element_shape))


@on_import(
    "TensorListSetItem",
    signature="variant int32 element_dtype -> output_handle=variant; +resize_if_index_out_of_bounds=False",
)
def import_set(node: Node, flow: Tensor, index: Tensor, value: Tensor) -> Operation:
    if index.op.type == "Const" and flow.op.block is not None:
        flow = make_op("TensorArrayVacate", [_flow(flow)])
    return node.as_op("TensorArrayWrite", [_flow(flow), index, value], **_list_attrs(node, value=value))


@op("TensorArrayVacate", shape=same_as_input)
def lower_vacate(b: Lowering, array: Elements) -> Elements:
    """Empties an array of one element. A Keras RNN that keeps only its last output writes that in every step."""
    return Elements(1, False) if array.size == 1 and not array.grows else array


@on_export("TensorArrayVacate")
def export_vacate(op: Operation, flow: Tensor) -> Tensor:
    return identity(flow)


@on_import("TensorListPushBack", signature="variant element_dtype -> output_handle=variant")
def import_append(node: Node, flow: Tensor, value: Tensor) -> Operation:
    end = make_op("TensorArraySize", [_flow(flow)])
    return node.as_op("TensorArrayWrite", [flow, end, value], **_list_attrs(node, value=value))


@on_import("TensorListScatterIntoExistingList", signature="variant element_dtype int32 -> output_handle=variant")
def import_scatter_into(node: Node, flow: Tensor, value: Tensor, indices: Tensor) -> Operation:
    return node.as_op("TensorArrayScatter", [_flow(flow), indices, value], **_list_attrs(node, value=value))
