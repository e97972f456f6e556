"""Adding one number to each channel, and the dense layers made with that."""

from __future__ import annotations

from typing import Any

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import ANY_NUMBERS, make_op, make_uniform_op
from fuseflow.frontend.graph.registry import gradient, op, renamed
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.activations import relu
from fuseflow.ir import Value


@export("nn.bias_add")
def bias_add(value: Any, bias: Any, data_format: str | None = None, name: str | None = None) -> Tensor:
    """Adds the vector `bias` along the channel axis: the last, or the second for a format that starts with "NC"."""
    if data_format is None or (data_format.startswith("N") and data_format.endswith("C")):
        data_format = "NHWC"
    elif data_format.startswith("NC"):
        data_format = "NCHW"
    else:
        raise ValueError(f"The data_format of bias_add must have the form N...C or NC..., not {data_format!r}")
    return make_uniform_op("BiasAdd", ANY_NUMBERS, {"input": value, "bias": bias}, name, data_format=data_format)


def _channel_axis(data_format: str) -> int:
    return 1 if data_format == "NCHW" else -1


def _biased_shape(op: Operation) -> TensorShape:
    value, bias = op.inputs[0].shape.with_rank_at_least(2), op.inputs[1].shape.with_rank(1)
    if value.rank is None:
        return value
    sizes, axis = value.as_list(), _channel_axis(op.attrs["data_format"])
    sizes[axis] = value[axis].merge_with(bias[0])
    return TensorShape(sizes)


@op("BiasAdd", signature="T T -> T; data_format='NHWC'", shape=_biased_shape)
def lower_bias_add(b: Lowering, x: Value, bias: Value, *, data_format: str) -> Value:
    if x.rank < 2:
        raise b.error(errors.InvalidArgumentError, "needs an input of rank 2 or more, not one of shape {}", x.shape)
    axis = _channel_axis(data_format) % x.rank
    bias = b.conform(bias, [x.shape[axis]], "has biases of shape {} for {} channels")
    return x + b.reshape(bias, bias.shape + (1,) * (x.rank - axis - 1))


renamed("BiasAddV1", to="BiasAdd", signature="T T -> T")


@gradient("BiasAdd")
def bias_add_gradient(op: Operation, grad: Tensor) -> list[Tensor]:
    return [grad, make_op("BiasAddGrad", [grad], **op.attrs)]


@op(
    "BiasAddGrad",
    signature="T -> T; data_format='NHWC'",
    shape=lambda op: TensorShape([op.inputs[0].shape[_channel_axis(op.attrs["data_format"])]]),
)
def lower_bias_add_grad(b: Lowering, grad: Value, *, data_format: str) -> Value:
    channel = _channel_axis(data_format) % grad.rank
    return b.reduce("add", grad, [axis for axis in range(grad.rank) if axis != channel])


@gradient("BiasAddGrad")
def bias_add_grad_gradient(op: Operation, grad: Tensor) -> Tensor:
    return bias_add(arrays.zeros_like(op.inputs[0]), grad, op.attrs["data_format"])


@export("nn.xw_plus_b")
def xw_plus_b(x: Any, weights: Any, biases: Any, name: str | None = None) -> Tensor:
    """`matmul(x, weights) + biases`."""
    with name_scope(name, "xw_plus_b", [x, weights, biases]) as scope:
        return bias_add(maths.matmul(x, weights), biases, name=scope)


@export("nn.relu_layer")
def relu_layer(x: Any, weights: Any, biases: Any, name: str | None = None) -> Tensor:
    """`relu(matmul(x, weights) + biases)`."""
    with name_scope(name, "relu_layer", [x, weights, biases]) as scope:
        return relu(bias_add(maths.matmul(x, weights), biases), scope)
