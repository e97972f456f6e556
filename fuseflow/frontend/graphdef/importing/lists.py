"""Imports TensorArrays, their gradients, and the TensorLists of TensorFlow 2.

In a GraphDef an array is a resource, and its flow is a float that only orders its ops. Here the flow is a variant
that stands for the contents, and the handle only says which array an op means.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.control import gradient_lists
from fuseflow.frontend.control.elements import Elements
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import declare, op
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef.importing.nesting import ENTER, EXIT, MERGE, NEXT_ITERATION, SWITCH
from fuseflow.frontend.graphdef.importing.recalling import checked_index
from fuseflow.frontend.graphdef.importing.rewrites import origin
from fuseflow.frontend.graphdef.importing.translations import as_op, translation
from fuseflow.frontend.graphdef.nodes import Node, Port
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths

# Each op that reads, with the one that writes and that it is the gradient of.
_WRITER_OF = {
    "TensorArrayReadV3": "TensorArrayWriteV3",
    "TensorArrayGatherV3": "TensorArrayScatterV3",
    "TensorArrayConcatV3": "TensorArraySplitV3",
}
_PASSING = (*ENTER, *EXIT, *MERGE, *NEXT_ITERATION, *SWITCH, "Identity", "Add", "AddV2", "AddN")
_ZEROS = ("Const", "Fill", "ZerosLike")
declare("TensorArrayGradV3", signature="resource float32 -> grad_handle=resource flow_out=float32; source:str")
declare("TensorListResize", signature="variant int32 -> variant")


def prepare_arrays(nodes: dict[str, Node]) -> None:
    """Gives the ops of each array what its creation says of it, and rewrites those of gradient arrays."""
    users = [node for node in nodes.values() if node.type in (*_WRITER_OF, *_WRITER_OF.values()) and not node.problem]
    identities = {node: _array_of(nodes, node) for node in users}
    writes: defaultdict[Hashable, list[tuple[str, list[Port]]]] = defaultdict(list)
    for node, (creation, sources) in identities.items():
        if creation.type == "TensorArrayV3" and not creation.problem:
            node.private["_creation"] = creation.attrs
        if node.type not in _WRITER_OF:
            writes[creation, sources, node.type].append((node.name, node.inputs[1:3]))
    flows = []
    for node, (creation, sources) in identities.items():
        if not sources:
            continue
        is_read = node.type in _WRITER_OF
        flows.append(node.inputs[-1].node if is_read else node.name)
        if is_read and (written := _differentiated(node, writes[creation, sources[1:], _WRITER_OF[node.type]])):
            value, *lengths = written if node.type == "TensorArrayConcatV3" else written[1:]
            shape = Node(f"{node.name}/shape", "_ShapeOf", uses=[value], anchors=[node.inputs[0].node])
            nodes[shape.name], node.uses = shape, [Port(shape.name, 0), *lengths]
        elif is_read:
            node.problem = "the write that it is the gradient of cannot be found"
            continue
        if "_creation" in node.private and not creation.attrs["dynamic_size"]:
            node.uses.append(creation.inputs[0])
        # The handle and the forward flow would only make the gradient recall whole arrays.
        node.anchors, node.controls = node.controls + [port.node for port in node.inputs], []
        node.inputs = node.inputs[1:] if is_read else node.inputs[1:-1]
        node.type = f"_Gradient{node.type}"
    _retype_gradient_flows(nodes, flows)


def _array_of(nodes: Mapping[str, Node], node: Node) -> tuple[Node, tuple[str, ...]]:
    """The creation of a node's array, and the names of the gradients that lead to that one, the last first."""
    sources: list[str] = []
    while (node := origin(nodes, node.inputs[0])).type == "TensorArrayGradV3" and len(sources) < len(nodes):
        if node.problem:
            break
        sources.append(node.attrs["source"])
    return node, tuple(sources)


def _differentiated(read: Node, writes: list[tuple[str, list[Port]]]) -> list[Port] | None:
    """The operands of the write whose gradient `read` gives. Among several, only its scope "<write>_grad" tells."""
    scope = read.name.rpartition("_grad")[0][::-1]
    likeness = [len(os.path.commonprefix([scope, name[::-1]])) for name, _ in writes]
    return writes[likeness.index(max(likeness))][1] if writes and likeness.count(max(likeness)) == 1 else None


def _retype_gradient_flows(nodes: dict[str, Node], seeds: list[str]) -> None:
    """The flows of gradient arrays are added up as gradients are, so they can be the gradient lists themselves."""

    def passed(node: Node) -> list[Port]:
        return [] if node.type not in _PASSING or node.problem else node.inputs[: 1 if node.type in SWITCH else None]

    neighbours: defaultdict[str, list[str]] = defaultdict(list)
    for node in nodes.values() if seeds else ():
        for port in passed(node):
            neighbours[node.name].append(port.node)
            if nodes[port.node].type not in _ZEROS:  # other ops may share those
                neighbours[port.node].append(node.name)
    flows = dict.fromkeys(seeds)
    while seeds:
        found = [name for name in neighbours[seeds.pop()] if name not in flows]
        flows |= dict.fromkeys(found)
        seeds += found
    for node in map(nodes.__getitem__, flows):
        for i, port in enumerate(passed(node)):
            if nodes[port.node].type in _ZEROS:
                zero = Node(f"{node.name}/zero_{i}", "GradientListZero", anchors=[port.node])
                nodes[zero.name], node.inputs[i] = zero, Port(zero.name, 0)
        if node.type in ("Add", "AddV2"):
            node.type = "AddN"
        if node.type == "Identity":
            node.anchors, node.controls = node.controls, []


# Arrays


def _element_attrs(node: Node, shape: TensorShape | None = None) -> dict[str, Any]:
    creation = node.private.get("_creation", {})
    element_shape = TensorShape(creation.get("element_shape"))
    return {"element_shape": element_shape.merge_with(shape), "dtype": node.attrs.get("dtype")}


def _write(op_type: str, node: Node, flow: Tensor, *inputs: Tensor, value: Tensor) -> Operation:
    is_uniform = node.private.get("_creation", {}).get("identical_element_shapes", False)
    attrs = _element_attrs(node) | {"dtype": value.dtype.base_dtype, "infer_shape": is_uniform}
    return as_op(op_type, node, [_flow(flow), *inputs], **attrs)


def _flow(x: Tensor) -> Tensor:
    if x.dtype is not dtypes.variant:
        raise NotImplementedError("its array does not come from ops that fuseflow supports")
    return x


def _counts_from_zero(indices: Tensor) -> bool:
    if indices.op.type != "Range":
        return False
    start, _, step = indices.op.inputs
    return constant_value(start) == 0 and constant_value(step) == 1


@translation(
    "TensorArrayV3",
    signature="int32 -> handle=resource flow=float32; dtype:type element_shape:shape=None dynamic_size=False"
    " clear_after_read=True identical_element_shapes=False tensor_array_name=''",
)
def _create(node: Node, size: Tensor) -> list[Tensor]:
    attrs = {name: node.attrs[name] for name in ("dtype", "dynamic_size")}
    return as_op("TensorArray", node, [size], **attrs).outputs * 2


@translation("TensorArraySizeV3", signature="resource float32 -> int32")
@translation("TensorListLength", signature="variant -> int32")
def _size(node: Node, *inputs: Tensor) -> Operation:
    return as_op("TensorArraySize", node, [_flow(inputs[-1])])


@translation("TensorArrayCloseV3", signature="resource ->")
def _close(node: Node, handle: Tensor) -> Operation:
    return as_op("NoOp", node, [])


@translation("TensorArrayReadV3", signature="resource int32 float32 -> dtype; dtype:type")
def _read(node: Node, handle: Tensor, index: Tensor, flow: Tensor) -> Operation:
    return as_op("TensorArrayRead", node, [_flow(flow), index], **_element_attrs(node))


@translation("TensorArrayGatherV3", signature="resource int32 float32 -> dtype; dtype:type element_shape:shape=None")
def _gather(node: Node, handle: Tensor, indices: Tensor, flow: Tensor) -> Operation:
    attrs = _element_attrs(node, node.attrs["element_shape"])
    limit = indices.op.inputs[1].op if _counts_from_zero(indices) else None
    if limit is not None and limit.type == "TensorArraySize" and limit.inputs[0] is flow:
        return as_op("TensorArrayStack", node, [flow], **attrs)
    return as_op("TensorArrayGather", node, [_flow(flow), indices], **attrs)


@translation(
    "TensorArrayConcatV3",
    signature="resource float32 -> value=dtype lengths=int64; dtype:type element_shape_except0:shape=None",
)
def _concat(node: Node, handle: Tensor, flow: Tensor) -> Operation:
    attrs = _element_attrs(node, [None] + node.attrs["element_shape_except0"])
    return as_op("TensorArrayConcat", node, [_flow(flow)], **attrs)


@translation("TensorArrayWriteV3", signature="resource int32 T float32 -> float32")
def _write_one(node: Node, handle: Tensor, index: Tensor, value: Tensor, flow: Tensor) -> Operation:
    return _write("TensorArrayWrite", node, flow, index, value, value=value)


@translation("TensorArrayScatterV3", signature="resource int32 T float32 -> float32")
def _scatter(node: Node, handle: Tensor, indices: Tensor, value: Tensor, flow: Tensor) -> Operation:
    if _counts_from_zero(indices):
        return _write("TensorArrayUnstack", node, flow, value, value=value)
    return _write("TensorArrayScatter", node, flow, indices, value, value=value)


@translation("TensorArraySplitV3", signature="resource T int64 float32 -> float32")
def _split(node: Node, handle: Tensor, value: Tensor, lengths: Tensor, flow: Tensor) -> Operation:
    return _write("TensorArraySplit", node, flow, value, lengths, value=value)


# Gradient arrays. The last argument is the size of the array, where that is fixed.


def _room_for(indices: Tensor, size: Tensor | None) -> Tensor:
    return maths.maximum(maths.reduce_max(indices), -1) + 1 if size is None else size


@translation("_GradientTensorArrayWriteV3")
def _put(node: Node, index: Tensor, value: Tensor, size: Tensor | None = None) -> Tensor:
    size = index + 1 if size is None else size
    return gradient_lists.put(value, checked_index(index, size), size)


@translation("_GradientTensorArrayReadV3")
def _take(node: Node, index: Tensor, rows: Tensor, shape: Tensor, size: Tensor | None = None) -> Tensor:
    size = index + 1 if size is None else size
    row = make_op("GradientListTake", [_flow(rows), checked_index(index, size), size])
    return gradient_lists.to_tensor(row, shape, node.attrs["dtype"], constant_value_as_shape(shape))


@translation("_GradientTensorArrayScatterV3")
def _put_rows(node: Node, indices: Tensor, value: Tensor, size: Tensor | None = None) -> Tensor:
    if not _counts_from_zero(indices):
        value = arrays.unsorted_segment_sum(value, indices, _room_for(indices, size))
    return gradient_lists.from_tensor(value)


@translation("_GradientTensorArrayGatherV3")
def _take_rows(node: Node, indices: Tensor, rows: Tensor, shape: Tensor, size: Tensor | None = None) -> Tensor:
    if _counts_from_zero(indices):
        return gradient_lists.to_tensor(_flow(rows), shape, node.attrs["dtype"], constant_value_as_shape(shape))
    whole = arrays.concat([[_room_for(indices, size)], shape[1:]], 0)
    return arrays.gather(gradient_lists.to_tensor(_flow(rows), whole, node.attrs["dtype"]), indices)


@translation("_GradientTensorArraySplitV3")
def _put_pieces(node: Node, value: Tensor, lengths: Tensor, size: Tensor | None = None) -> Tensor:
    return gradient_lists.split(value, lengths)


@translation("_GradientTensorArrayConcatV3")
def _take_pieces(node: Node, rows: Tensor, shape: Tensor, lengths: Tensor, size: Tensor | None = None) -> list[Tensor]:
    attrs = {"dtype": node.attrs["dtype"], "shape": constant_value_as_shape(shape)}
    return [make_op("GradientListJoin", [_flow(rows), lengths, shape], **attrs), lengths]


# TensorLists


def _list_attrs(node: Node, shape: Tensor | None = None, value: Tensor | None = None) -> dict[str, Any]:
    dtype = node.attrs["element_dtype"] if value is None else value.dtype.base_dtype
    if not dtype.is_numpy_compatible:
        raise NotImplementedError("lists of lists are not supported")
    attrs = {"dtype": dtype, "element_shape": TensorShape(None) if shape is None else constant_value_as_shape(shape)}
    return attrs if value is None else attrs | {"infer_shape": False}


@translation("TensorListReserve", "EmptyTensorList", signature="shape_type int32 -> variant; element_dtype:type")
def _reserve(node: Node, element_shape: Tensor, size: Tensor) -> Operation:
    is_empty = node.type == "EmptyTensorList"
    attrs = {"dtype": _list_attrs(node)["dtype"], "dynamic_size": is_empty or node.private["_may_grow"]}
    return as_op("TensorArray", node, [0 if is_empty else size], **attrs)


@translation("TensorListFromTensor", signature="element_dtype shape_type -> variant")
def _from_tensor(node: Node, value: Tensor, element_shape: Tensor) -> Operation:
    attrs = _list_attrs(node, value=value)
    size, grows = arrays.shape(value)[0], node.private["_may_grow"]
    flow = make_op("TensorArray", [size], dtype=attrs["dtype"], dynamic_size=grows)
    return as_op("TensorArrayUnstack", node, [flow, value], **attrs)


@translation("TensorListSplit", signature="element_dtype shape_type int64 -> variant")
def _from_pieces(node: Node, value: Tensor, element_shape: Tensor, lengths: Tensor) -> Operation:
    attrs = _list_attrs(node, value=value)
    flow = make_op("TensorArray", [arrays.size(lengths)], dtype=attrs["dtype"], dynamic_size=node.private["_may_grow"])
    return as_op("TensorArraySplit", node, [flow, value, lengths], **attrs)


@translation("TensorListGetItem", signature="variant int32 int32 -> element_dtype; element_dtype:type ~Tshape")
@translation("TensorListGather", signature="variant int32 int32 -> element_dtype; element_dtype:type")
@translation("TensorListStack", signature="variant int32 -> element_dtype; element_dtype:type num_elements=-1")
def _get(node: Node, flow: Tensor, *inputs: Tensor) -> Operation:
    op_type = "TensorArrayRead" if node.type == "TensorListGetItem" else node.type.replace("List", "Array")
    return as_op(op_type, node, [_flow(flow), *inputs[:-1]], **_list_attrs(node, inputs[-1]))


@translation(
    "TensorListConcatV2", signature="variant shape_type int64 -> tensor=element_dtype lengths=int64; element_dtype:type"
)
def _concat_list(node: Node, flow: Tensor, element_shape: Tensor, lengths: Tensor) -> Operation:
    return as_op("TensorArrayConcat", node, [_flow(flow)], **_list_attrs(node, element_shape))


@translation(
    "TensorListSetItem", signature="variant int32 element_dtype -> variant; +resize_if_index_out_of_bounds=False"
)
def _set(node: Node, flow: Tensor, index: Tensor, value: Tensor) -> Operation:
    if index.op.type == "Const" and flow.op.block is not None:
        flow = make_op("TensorArrayVacate", [_flow(flow)])
    return as_op("TensorArrayWrite", node, [_flow(flow), index, value], **_list_attrs(node, value=value))


@op("TensorArrayVacate", shape=same_as_input)
def lower_vacate(b: Lowering, array: Elements) -> Elements:
    """Empties an array of one element. A Keras RNN that keeps only its last output writes that in every step."""
    return Elements(1, False) if array.size == 1 and not array.grows else array


@translation("TensorListPushBack", signature="variant element_dtype -> variant")
def _append(node: Node, flow: Tensor, value: Tensor) -> Operation:
    end = make_op("TensorArraySize", [_flow(flow)])
    return as_op("TensorArrayWrite", node, [flow, end, value], **_list_attrs(node, value=value))


@translation("TensorListScatterIntoExistingList", signature="variant element_dtype int32 -> variant")
def _scatter_into(node: Node, flow: Tensor, value: Tensor, indices: Tensor) -> Operation:
    return as_op("TensorArrayScatter", node, [_flow(flow), indices, value], **_list_attrs(node, value=value))
