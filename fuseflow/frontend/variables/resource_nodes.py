"""Imports the nodes of resource variables. Such a variable becomes a VariableV2, and its handle the reference to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fuseflow.frontend.graph.registry import on_import
from fuseflow.frontend.graph.tensor import Operation, Tensor

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node


def _variable(handle: Tensor) -> Tensor:
    if not handle.dtype._is_ref_dtype:
        raise NotImplementedError("its handle does not come straight from a variable")
    return handle


def on_resource(op_type: str, plain: str, signature: str) -> None:
    """Has a type imported as `plain`, which does the same with a reference in place of the handle."""

    @on_import(op_type, signature=signature)
    def rule(node: Node, handle: Tensor, *others: Tensor) -> Operation:
        return node.as_op(plain, [_variable(handle), *others])


on_resource("VarIsInitializedOp", "IsVariableInitialized", "resource -> is_initialized=bool")
on_resource("VariableShape", "Shape", "resource -> out_type; out_type:type='int32'")
on_resource("ReadVariableOp", "Identity", "resource -> value=dtype; dtype:type")
on_resource("AssignAddVariableOp", "AssignAdd", "resource dtype ->")
on_resource("AssignSubVariableOp", "AssignSub", "resource dtype ->")
on_resource("ResourceCountUpTo", "CountUpTo", "resource -> T; limit:int T:type")
on_resource("ResourceGatherNd", "GatherNd", "resource Tindices -> dtype; dtype:type")
on_resource(
    "ResourceStridedSliceAssign",
    "StridedSliceAssign",
    "resource Index Index Index T ->; begin_mask=0 end_mask=0 ellipsis_mask=0 new_axis_mask=0 shrink_axis_mask=0",
)
for _type in ("ScatterAdd", "ScatterDiv", "ScatterMax", "ScatterMin", "ScatterMul", "ScatterSub", "ScatterUpdate"):
    on_resource(f"Resource{_type}", _type, "resource Tindices dtype ->")
for _type in ("ScatterNdAdd", "ScatterNdSub", "ScatterNdUpdate"):
    on_resource(f"Resource{_type}", _type, "resource Tindices T ->; use_locking=True bad_indices_policy==''")


@on_import(
    "VarHandleOp",
    signature="-> resource=resource; shape:shape dtype:type container='' shared_name='' ~allowed_devices ~debug_name",
)
def import_handle(node: Node) -> Operation:
    return node.as_op("VariableV2", [], shared_name="", _is_resource=True)


@on_import("AssignVariableOp", signature="resource dtype ->; +validate_shape=False")
def import_assign(node: Node, handle: Tensor, value: Tensor) -> Operation:
    return node.as_op("Assign", [_variable(handle), value], validate_shape=handle.shape.is_fully_defined())


@on_import("DisableCopyOnRead", signature="resource ->")
def import_hint(node: Node, handle: Tensor) -> Operation:
    return node.as_op("NoOp", [])


@on_import("ResourceGather", signature="resource Tindices -> dtype; dtype:type batch_dims=0 validate_indices=True")
def import_gather(node: Node, handle: Tensor, indices: Tensor) -> Operation:
    return node.as_op("GatherV2", [_variable(handle), indices, node.attrs["batch_dims"]])
