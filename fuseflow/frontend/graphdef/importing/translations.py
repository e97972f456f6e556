"""The op types that TensorFlow writes and fuseflow spells in another way: older ones, and those of resource variables.

A resource variable becomes a VariableV2, and its handle the reference to it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from fuseflow import dtypes
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import declare, signature_of
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.signatures import REQUIRED, derived_attrs
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graphdef.nodes import Node
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.ops.nn.normalization import batch_normalization
from fuseflow.frontend.train.update_rules import UPDATE_OPS

F = TypeVar("F", bound=Callable[..., Any])

# translate(node, *inputs) gives an op, a tensor or a list of tensors. It runs in a name scope of the node's name.
TRANSLATIONS: dict[str, Callable[..., Any]] = {}

_SCATTERS = ("Add", "Div", "Max", "Min", "Mul", "Sub", "Update", "NdAdd", "NdSub", "NdUpdate")
_ON_RESOURCES = {
    "VarIsInitializedOp": "IsVariableInitialized",
    "VariableShape": "Shape",
    "ReadVariableOp": "Identity",
    "AssignAddVariableOp": "AssignAdd",
    "AssignSubVariableOp": "AssignSub",
    "ResourceCountUpTo": "CountUpTo",
    "ResourceGatherNd": "GatherNd",
    "ResourceStridedSliceAssign": "StridedSliceAssign",
    **{f"ResourceScatter{kind}": f"Scatter{kind}" for kind in _SCATTERS},
    **{f"Resource{op_type}": op_type for op_type in UPDATE_OPS},
}
_RENAMED = _ON_RESOURCES | {
    "AccumulateNV2": "AddN",
    "BatchMatMul": "BatchMatMulV2",
    "BiasAddV1": "BiasAdd",
    "DebugGradientIdentity": "Identity",
    "DeepCopy": "Identity",
    "DestroyTemporaryVariable": "Identity",
    "GuaranteeConst": "Identity",
    "Inv": "Reciprocal",
    "InvGrad": "ReciprocalGrad",
    "Mod": "TruncateMod",
    "ParallelDynamicStitch": "DynamicStitch",
    "PlaceholderV2": "Placeholder",
    "RefIdentity": "Identity",
    "Snapshot": "Identity",
    "TemporaryVariable": "VariableV2",
    "Variable": "VariableV2",
}


def translation(*op_types: str, signature: str | None = None) -> Callable[[F], F]:
    def register(translate: F) -> F:
        TRANSLATIONS.update(dict.fromkeys(op_types, translate))
        if signature is not None:
            declare(*op_types, signature=signature)
        return translate

    return register


def as_op(op_type: str, node: Node, inputs: Sequence[Any], **attrs: Any) -> Operation:
    """The op that takes the node's name. It has `attrs`, then those of the node that it knows, then its defaults."""
    graph, signature = get_default_graph(), signature_of(op_type)
    tensors = [x if isinstance(x, Tensor) else constant(x) for x in inputs]
    if signature is not None:
        known = {name: node.attrs[name] for name in (*signature.attrs, *signature.derived) if name in node.attrs}
        defaults = {name: attr.default for name, attr in signature.attrs.items() if not attr.is_recent}
        defaults = {name: value for name, value in defaults.items() if value is not REQUIRED and value is not None}
        derived = derived_attrs(signature.inputs, [x.dtype for x in tensors], known)
        attrs = defaults | known | derived | attrs
    return graph.create_op(op_type, tensors, name=f"{graph.get_name_scope()}/", attrs=attrs)


def known(x: Tensor, what: str) -> np.ndarray:
    if (value := constant_value(x)) is None:
        raise NotImplementedError(f"{what} must be a constant")
    return value


def _variable(handle: Tensor) -> Tensor:
    if not handle.dtype._is_ref_dtype:
        raise NotImplementedError("its handle does not come straight from a variable")
    return handle


@translation(*_RENAMED)
def _renamed(node: Node, *inputs: Tensor) -> Operation:
    if node.type in _ON_RESOURCES:
        _variable(inputs[0])
    return as_op(_RENAMED[node.type], node, inputs)


# Resource variables


@translation("VarHandleOp")
def _handle(node: Node) -> Operation:
    return as_op("VariableV2", node, [], shared_name="", _is_resource=True)


@translation("AssignVariableOp")
def _assign(node: Node, handle: Tensor, value: Tensor) -> Operation:
    return as_op("Assign", node, [_variable(handle), value], validate_shape=handle.shape.is_fully_defined())


@translation("DisableCopyOnRead")
def _hint(node: Node, handle: Tensor) -> Operation:
    return as_op("NoOp", node, [])


@translation("Gather", "ResourceGather")
def _gather(node: Node, params: Tensor, indices: Tensor) -> Operation:
    params = _variable(params) if node.type == "ResourceGather" else params
    return as_op("GatherV2", node, [params, indices, node.attrs.get("batch_dims", 0)])


@translation("GatherV2")
def _gather_with_batch(node: Node, params: Tensor, indices: Tensor, axis: Tensor) -> Operation:
    batch = node.attrs["batch_dims"]
    return as_op(
        "GatherV2", node, [params, indices, axis], batch_dims=batch + len(indices.shape) if batch < 0 else batch
    )


# Older types, whose attrs have since become inputs


@translation("Concat")
def _concat(node: Node, axis: Tensor, *values: Tensor) -> Operation:
    return as_op("ConcatV2", node, [*values, axis])


@translation("TopK", "InTopK")
def _top_k(node: Node, *inputs: Tensor) -> Operation:
    dtype = inputs[1].dtype if node.type == "InTopK" else dtypes.int32
    return as_op(f"{node.type}V2", node, [*inputs, constant(node.attrs["k"], dtype)])


@translation("SpaceToBatch", "BatchToSpace")
def _blocks(node: Node, x: Tensor, margins: Tensor) -> Operation:
    return as_op(f"{node.type}ND", node, [x, [node.attrs["block_size"]] * 2, margins])


@translation("NonMaxSuppression", "NonMaxSuppressionV2")
def _suppression(node: Node, *inputs: Tensor) -> Operation:
    overlap = [node.attrs["iou_threshold"]] if node.type == "NonMaxSuppression" else []
    return as_op("NonMaxSuppressionV3", node, [*inputs, *overlap, -math.inf])


@translation("MaxPoolV2", "MaxPoolGradV2")
def _pool(node: Node, *inputs: Tensor) -> Operation:
    ksize, strides = (known(x, "the window").tolist() for x in inputs[-2:])
    return as_op(node.type.removesuffix("V2"), node, inputs[:-2], ksize=ksize, strides=strides)


@translation("MaxPoolGradWithArgmax")
def _pool_gradient(node: Node, x: Tensor, grad: Tensor, positions: Tensor) -> Operation:
    window = {name: node.attrs[name] for name in ("ksize", "strides", "padding")}
    return as_op("MaxPoolGrad", node, [x, make_op("MaxPool", [x], data_format="NHWC", **window), grad])


@translation(*(f"Matrix{name}V{version}" for name in ("Diag", "DiagPart", "SetDiag") for version in (2, 3)))
def _main_diagonal(node: Node, *inputs: Tensor) -> Operation:
    op_type, count = node.type[:-2], 2 if node.type.startswith("MatrixSet") else 1
    wanted = [0, -1, -1, 0] if op_type == "MatrixDiag" else [0]
    if not all(np.all(known(x, "the diagonal's position") == value) for x, value in zip(inputs[count:], wanted)):
        raise NotImplementedError("only the main diagonal is supported")
    return as_op(op_type, node, inputs[:count])


# Batch normalisation


@translation("FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3")
def _batch_norm(node: Node, *inputs: Tensor) -> Operation:
    if node.attrs.pop("exponential_avg_factor", 1) != 1 and node.attrs["is_training"]:
        raise NotImplementedError("exponential_avg_factor is not supported")
    return as_op("FusedBatchNormV3", node, inputs)


@translation("FusedBatchNormGrad", "FusedBatchNormGradV2")
def _batch_norm_gradient(node: Node, *inputs: Tensor) -> Operation:
    return as_op("FusedBatchNormGradV3", node, [*inputs, constant([], inputs[-1].dtype.base_dtype)])


@translation("BatchNormWithGlobalNormalization")
def _old_batch_norm(node: Node, x: Tensor, mean: Tensor, variance: Tensor, offset: Tensor, scale: Tensor) -> Tensor:
    factor = scale if node.attrs["scale_after_normalization"] else None
    return batch_normalization(x, mean, variance, offset, factor, node.attrs["variance_epsilon"])


# Compositions


@translation("SoftplusGrad")
def _softplus_gradient(node: Node, grad: Tensor, x: Tensor) -> Tensor:
    return grad * maths.sigmoid(x)


@translation("ClipByValue")
def _clip(node: Node, x: Tensor, low: Tensor, high: Tensor) -> Tensor:
    return maths.maximum(maths.minimum(x, high), low)


@translation("ConcatOffset")
def _concat_offsets(node: Node, axis: Tensor, *shapes: Tensor) -> list[Tensor]:
    rank = arrays.size(shapes[0])
    along = maths.cast(maths.equal(arrays.range(rank), axis % rank), shapes[0].dtype.base_dtype)
    offsets = [arrays.zeros_like(shapes[0])]
    for shape in shapes[:-1]:
        offsets.append(offsets[-1] + shape * along)
    return offsets


declare("PlaceholderV2", signature="-> dtype; dtype:type shape:shape=None")
declare("RefIdentity", "Snapshot", "DebugGradientIdentity", "GuaranteeConst", "DeepCopy", "Inv", signature="T -> T")
declare("InvGrad", "Mod", "SoftplusGrad", "BiasAddV1", signature="T T -> T")
declare("ClipByValue", signature="T T T -> T")
declare("AccumulateNV2", signature="N*T -> T; shape:shape")
declare("BatchMatMul", signature="T T -> T; adj_x=False adj_y=False ~grad_x ~grad_y")
declare("Concat", signature="int32 N*T -> T")
declare("ConcatOffset", signature="int32 N*int32 -> N*int32; ~shape_type")
declare("SpaceToBatch", signature="T Tpaddings -> T; block_size:int")
declare("BatchToSpace", signature="T Tidx -> T; block_size:int")
declare("MatrixDiagV2", "MatrixDiagV3", signature="T int32 int32 int32 T -> T; ~align")
declare("MatrixDiagPartV2", "MatrixDiagPartV3", signature="T int32 T -> T; ~align")
declare("MatrixSetDiagV2", "MatrixSetDiagV3", signature="T T int32 -> T; ~align")
declare("Gather", signature="Tparams Tindices -> Tparams; validate_indices=True")
declare("ParallelDynamicStitch", signature="N*int32 N*T -> T")
declare("TopK", signature="T -> values=T indices=int32; k:int sorted=True")
declare("InTopK", signature="float32 T -> bool; k:int")
declare("MaxPoolV2", signature="T int32 int32 -> T; padding:str data_format='NHWC'")
declare("MaxPoolGradV2", signature="T T T int32 int32 -> T; padding:str data_format='NHWC'")
declare(
    "MaxPoolGradWithArgmax",
    signature="T T Targmax -> T; ksize:ints strides:ints padding:str include_batch_in_index=False",
)
declare(
    "BatchNormWithGlobalNormalization",
    signature="T T T T T -> T; variance_epsilon:float scale_after_normalization:bool",
)
declare(
    "FusedBatchNorm",
    signature="T T T T T -> y=T batch_mean=T batch_variance=T reserve_space_1=T reserve_space_2=T; epsilon=0.0001"
    " data_format='NHWC' is_training=True +exponential_avg_factor=1.0",
)
declare(
    "FusedBatchNormV2",
    signature="T U U U U -> y=T batch_mean=U batch_variance=U reserve_space_1=U reserve_space_2=U; epsilon=0.0001"
    " data_format='NHWC' is_training=True +exponential_avg_factor=1.0",
)
declare(
    "FusedBatchNormGrad",
    signature="T T T T T -> x_backprop=T scale_backprop=T offset_backprop=T reserve_space_3=T reserve_space_4=T;"
    " epsilon=0.0001 data_format='NHWC' is_training=True",
)
declare(
    "FusedBatchNormGradV2",
    signature="T T float32 U U -> x_backprop=T scale_backprop=U offset_backprop=U reserve_space_3=U"
    " reserve_space_4=U; epsilon=0.0001 data_format='NHWC' is_training=True",
)
declare("NonMaxSuppression", signature="float32 float32 int32 -> int32; iou_threshold=0.5")
declare("NonMaxSuppressionV2", signature="T T int32 T_threshold -> int32")
declare("Variable", signature="-> dtype; shape:shape dtype:type container='' shared_name=''")
declare("TemporaryVariable", signature="-> dtype; shape:shape dtype:type var_name=''")
declare("DestroyTemporaryVariable", signature="T -> T; var_name:str")
declare(
    "VarHandleOp",
    signature="-> resource; shape:shape dtype:type container='' shared_name='' ~allowed_devices ~debug_name",
)
declare("VarIsInitializedOp", signature="resource -> bool")
declare("VariableShape", signature="resource -> out_type; out_type:type='int32'")
declare("ReadVariableOp", signature="resource -> dtype; dtype:type")
declare("DisableCopyOnRead", signature="resource ->")
declare("AssignVariableOp", signature="resource dtype ->; +validate_shape=False")
declare("AssignAddVariableOp", "AssignSubVariableOp", signature="resource dtype ->")
declare("ResourceCountUpTo", signature="resource -> T; limit:int T:type")
declare("ResourceGather", signature="resource Tindices -> dtype; dtype:type batch_dims=0 validate_indices=True")
declare("ResourceGatherNd", signature="resource Tindices -> dtype; dtype:type")
declare(
    "ResourceScatterAdd",
    "ResourceScatterDiv",
    "ResourceScatterMax",
    "ResourceScatterMin",
    "ResourceScatterMul",
    "ResourceScatterSub",
    "ResourceScatterUpdate",
    signature="resource Tindices dtype ->",
)
declare(
    "ResourceScatterNdAdd",
    "ResourceScatterNdSub",
    "ResourceScatterNdUpdate",
    signature="resource Tindices T ->; use_locking=True bad_indices_policy==''",
)
declare(
    "ResourceStridedSliceAssign",
    signature="resource Index Index Index T ->; begin_mask=0 end_mask=0 ellipsis_mask=0 new_axis_mask=0"
    " shrink_axis_mask=0",
)
