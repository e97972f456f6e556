"""Nodes into which TensorFlow's graph optimisers have fused several ops. They are imported as those ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import composition, on_import, signature_of
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.images.resizing import resize_bilinear
from fuseflow.frontend.ops.nn.bias import bias_add
from fuseflow.frontend.ops.nn.convolution import conv2d
from fuseflow.frontend.ops.nn.normalization import batch_normalization

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node

_PRODUCTS = {f"_Fused{op_type}": op_type for op_type in ("Conv2D", "Conv3D", "DepthwiseConv2dNative", "MatMul")}
_GELUS: dict[str, Callable[[Tensor], Tensor]] = {
    "GeluExact": lambda x: 0.5 * x * (1 + maths.erf(x * 0.5**0.5)),
    "GeluApproximate": lambda x: 0.5 * x * (1 + maths.tanh(0.7978845608028654 * (x + 0.044715 * x * x * x))),
}


def _plain(node: Node, op_type: str, inputs: Sequence[Tensor], **attrs: Any) -> Any:
    """An op with those of the node's attrs that its type has."""
    if (signature := signature_of(op_type)) is None or len(signature.inputs) != len(inputs):
        raise NotImplementedError(f"the fused op {op_type!r} is not supported")
    own = {key: x for key, x in node.attrs.items() if key in signature.attrs and not signature.attrs[key].is_recent}
    return make_op(op_type, inputs, **signature.defaults | own | attrs)


def _applied(node: Node, op_type: str, x: Tensor) -> Tensor:
    if op_type in _GELUS:
        return _GELUS[op_type](x)
    attrs = {"alpha": node.attrs.get("leakyrelu_alpha", 0.2)} if op_type == "LeakyRelu" else {}
    return _plain(node, "Reciprocal" if op_type == "Inv" else op_type, [x], **attrs)


@on_import(*_PRODUCTS)
def import_fused_product(node: Node, x: Tensor, weights: Tensor, *arguments: Tensor) -> Tensor:
    y, left = _plain(node, _PRODUCTS[node.type], [x, weights]), list(arguments)
    data_format = "NCHW" if node.attrs.get("data_format", "").startswith("NC") else "NHWC"
    for step in node.attrs.get("fused_ops", []):
        if step == "BiasAdd":
            y = bias_add(y, left.pop(0), data_format)
        elif step == "Add":
            y += left.pop(0)
        elif step == "FusedBatchNorm":
            shape = [-1, 1, 1] if data_format == "NCHW" else [-1]
            scale, offset, mean, variance = (arrays.reshape(left.pop(0), shape) for _ in range(4))
            y = batch_normalization(y, mean, variance, offset, scale, node.attrs.get("epsilon", 1e-4))
        else:
            y = _applied(node, step, y)
    if left:
        raise NotImplementedError(f"its fused ops leave {len(left)} of its inputs unused")
    return y


@on_import("_FusedBatchNormEx")
def import_fused_batch_norm(node: Node, *inputs: Tensor) -> list[Tensor]:
    if node.attrs.get("exponential_avg_factor", 1) != 1 and node.attrs.get("is_training", True):
        raise NotImplementedError("exponential_avg_factor is not supported")
    y, *statistics = _plain(node, "FusedBatchNormV3", inputs[:5], U=inputs[1].dtype.base_dtype)
    return [_applied(node, node.attrs.get("activation_mode", "Identity"), sum(inputs[5:], y)), *statistics]


@on_import("_UnaryOpsComposition")
def import_unary_ops(node: Node, x: Tensor) -> Tensor:
    for op_type in node.attrs["op_names"]:
        x = _applied(node, op_type, x)
    return x


@composition("FusedPadConv2D", signature="T int32 T -> T; mode:str strides:ints padding:str")
def padded_conv(x: Tensor, margins: Tensor, weights: Tensor, *, mode: str, strides: list[int], padding: str) -> Tensor:
    return conv2d(arrays.pad(x, margins, mode), weights, strides, padding)


@composition(
    "FusedResizeAndPadConv2D",
    signature="T int32 int32 T -> T; resize_align_corners=False mode:str strides:ints padding:str",
)
def resized_conv(
    x: Tensor,
    size: Tensor,
    margins: Tensor,
    weights: Tensor,
    *,
    resize_align_corners: bool,
    mode: str,
    strides: list[int],
    padding: str,
) -> Tensor:
    resized = maths.cast(resize_bilinear(x, size, resize_align_corners), x.dtype.base_dtype)
    return padded_conv(resized, margins, weights, mode=mode, strides=strides, padding=padding)
