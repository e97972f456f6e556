"""Activation functions, each with the op that computes its gradient."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, NUMBERS, make_op, make_uniform_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.gradients import needs_gradient
from fuseflow.frontend.graph.registry import composition, gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import same_as_all_inputs, same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.ir import Value

# The constants with which SELU keeps a mean of 0 and a variance of 1 (Klambauer et al., 2017).
SELU_SCALE = 1.0507009873554805
SELU_SCALED_ALPHA = 1.7580993408473768


@export("nn.relu")
def relu(features: Any, name: str | None = None) -> Tensor:
    """`max(features, 0)`."""
    return make_uniform_op("Relu", NUMBERS, {"features": features}, name)


@op("Relu", signature="T -> activations=T", shape=same_as_input)
def lower_relu(b: Lowering, x: Value) -> Value:
    return b.maximum(0, x)


@op("ReluGrad", signature="T T -> backprops=T", shape=same_as_all_inputs)
def lower_relu_grad(b: Lowering, grad: Value, x: Value) -> Value:
    # A product, not a select: a NaN in the gradient must get through, as it does in TensorFlow.
    return b.conform(grad, x.shape) * b.cast(x > 0, grad.dtype)


@export("nn.relu6")
def relu6(features: Any, name: str | None = None) -> Tensor:
    """`features`, clipped to [0, 6]."""
    return make_uniform_op("Relu6", NUMBERS, {"features": features}, name)


@op("Relu6", signature="T -> activations=T", shape=same_as_input)
def lower_relu6(b: Lowering, x: Value) -> Value:
    return b.minimum(6, b.maximum(0, x))


@op("Relu6Grad", signature="T T -> backprops=T", shape=same_as_all_inputs)
def lower_relu6_grad(b: Lowering, grad: Value, x: Value) -> Value:
    return b.conform(grad, x.shape) * b.cast((x > 0) & (x < 6), grad.dtype)


@export("nn.leaky_relu")
def leaky_relu(features: Any, alpha: Any = 0.2, name: str | None = None) -> Tensor:
    """`features` where it is positive, and `alpha * features` elsewhere. Integers become float32."""
    alpha = alpha.item() if isinstance(alpha, np.ndarray) and alpha.size == 1 else alpha
    if not isinstance(alpha, numbers.Real):
        raise TypeError(f"Expected float for argument 'alpha' of 'LeakyRelu', not {alpha!r}")
    with name_scope(name, "LeakyRelu", [features]) as scope:
        features = convert_to_tensor(features, name="features")
        if features.dtype.is_integer:
            features = maths.cast(features, dtypes.float32)
        return make_uniform_op("LeakyRelu", FLOATS, {"features": features}, scope, alpha=float_attr(alpha))


def float_attr(value: Any) -> float:
    """A number as an attr holds it: in single precision, even for an op on doubles."""
    return float(dtypes.float32.numpy.type(value))


@op("LeakyRelu", signature="T -> activations=T; alpha=0.2", shape=same_as_input)
def lower_leaky_relu(b: Lowering, x: Value, *, alpha: float) -> Value:
    return b.select(x > 0, x, x * alpha)


@op("LeakyReluGrad", signature="T T -> backprops=T; alpha=0.2", shape=same_as_all_inputs)
def lower_leaky_relu_grad(b: Lowering, grad: Value, x: Value, *, alpha: float) -> Value:
    grad = b.conform(grad, x.shape)
    return b.select(x > 0, grad, grad * alpha)


@export("nn.elu")
def elu(features: Any, name: str | None = None) -> Tensor:
    """`exp(features) - 1` where it is negative, and `features` elsewhere."""
    return make_uniform_op("Elu", FLOATS, {"features": features}, name)


@op("Elu", signature="T -> activations=T", shape=same_as_input)
def lower_elu(b: Lowering, x: Value) -> Value:
    return b.select(x < 0, b.exp(x) - 1, x)


@op("EluGrad", signature="T T -> backprops=T", shape=same_as_all_inputs)
def lower_elu_grad(b: Lowering, grad: Value, y: Value) -> Value:
    grad = b.conform(grad, y.shape)
    return b.select(y < 0, grad * (y + 1), grad)


@export("nn.selu")
def selu(features: Any, name: str | None = None) -> Tensor:
    """`elu`, scaled so that a network normalises itself."""
    return make_uniform_op("Selu", FLOATS, {"features": features}, name)


@op("Selu", signature="T -> activations=T", shape=same_as_input)
def lower_selu(b: Lowering, x: Value) -> Value:
    return b.select(x < 0, SELU_SCALED_ALPHA * (b.exp(x) - 1), SELU_SCALE * x)


@op("SeluGrad", signature="T T -> backprops=T", shape=same_as_all_inputs)
def lower_selu_grad(b: Lowering, grad: Value, y: Value) -> Value:
    return b.conform(grad, y.shape) * b.select(y < 0, y + SELU_SCALED_ALPHA, SELU_SCALE)


@export("math.softplus", "nn.softplus")
def softplus(features: Any, name: str | None = None) -> Tensor:
    """`log(1 + exp(features))`, without overflow."""
    return make_uniform_op("Softplus", FLOATS, {"features": features}, name)


@op("Softplus", signature="T -> activations=T", shape=same_as_input)
def lower_softplus(b: Lowering, x: Value) -> Value:
    wide = b.widened(x)
    return b.cast(b.maximum(wide, 0) + b.log1p(b.exp(-b.abs(wide))), x.dtype)


@composition("SoftplusGrad", signature="T T -> backprops=T")
def softplus_grad(grad: Tensor, x: Tensor) -> Tensor:
    return grad * maths.sigmoid(x)


@gradient("Softplus")
def softplus_gradient(op: Operation, grad: Tensor) -> Tensor:
    return softplus_grad(grad, op.inputs[0])


@export("math.softsign", "nn.softsign")
def softsign(features: Any, name: str | None = None) -> Tensor:
    """`features / (abs(features) + 1)`."""
    return make_uniform_op("Softsign", FLOATS, {"features": features}, name)


@op("Softsign", signature="T -> activations=T", shape=same_as_input)
def lower_softsign(b: Lowering, x: Value) -> Value:
    return x / (b.abs(x) + 1)


@op("SoftsignGrad", signature="T T -> backprops=T", shape=same_as_all_inputs)
def lower_softsign_grad(b: Lowering, grad: Value, x: Value) -> Value:
    denominator = b.abs(x) + 1
    return b.conform(grad, x.shape) / (denominator * denominator)


@gradient("Relu", "Relu6", "Elu", "Selu")
def gradient_from_output(op: Operation, grad: Tensor) -> Tensor:
    return make_op(f"{op.type}Grad", [grad, op.outputs[0]])


@gradient("LeakyRelu", "Softsign")
def gradient_from_input(op: Operation, grad: Tensor) -> Tensor:
    return make_op(f"{op.type}Grad", [grad, op.inputs[0]], **op.attrs)


# Each Grad op is `grad * slope(at)`. These give `scale * slope'(at)`.
_CURVATURES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    **dict.fromkeys(["ReluGrad", "Relu6Grad", "LeakyReluGrad"], lambda scale, at: arrays.zeros_like(at)),
    **dict.fromkeys(["EluGrad", "SeluGrad"], lambda scale, at: arrays.where(at < 0, scale, arrays.zeros_like(at))),
    "SoftsignGrad": lambda scale, at: -2 * scale * maths.sign(at) / (abs(at) + 1) ** 3,
}


@gradient(*_CURVATURES)
def second_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    first, at = op.inputs
    curvature = _CURVATURES[op.type](grad * first, at) if needs_gradient(at) else None
    return [make_op(op.type, [grad, at], **op.attrs), curvature]


@export("nn.crelu")
def crelu(features: Any, name: str | None = None, axis: int = -1) -> Tensor:
    """`relu(features)` and `relu(-features)`, joined along `axis`."""
    with name_scope(name, "CRelu", [features]) as scope:
        features = convert_to_tensor(features, name="features")
        return relu(arrays.concat([features, -features], axis, name=scope))


@export("nn.swish")
def swish(features: Any) -> Tensor:
    """`features * sigmoid(features)`."""
    with name_scope(None, "swish", [features]):
        features = convert_to_tensor(features, name="features")
        return features * maths.sigmoid(features)
