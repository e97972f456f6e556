"""Elementwise functions of one operand. In each gradient, y is the function's value at x."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import ANY_NUMBERS, COMPLEX, FLOATS, INEXACT, NUMBERS, SIGNED, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.gradients import zero_gradient
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.maths.complex_numbers import conj
from fuseflow.frontend.ops.maths.elementwise import binary_op, in_float32, on_integers, unary_op
from fuseflow.ir import PRIMITIVES, Value

__all__ = [
    "abs", "ceil", "cos", "erf", "erfc", "exp", "expm1", "floor", "inv", "log", "log1p", "neg", "negative",
    "reciprocal", "rint", "round", "rsqrt", "sigmoid", "sign", "sin", "sqrt", "square", "tanh",
]  # fmt: skip

Function = Callable[..., Tensor]

# Gradients that need only the function's value. Their own gradients are in terms of dy, that value's gradient.
# The last three conjugate a complex y themselves, as TensorFlow's do.


def _unless_zero(b: Lowering, dy: Value, result: Value) -> Value:
    """Where no gradient arrives, none leaves, even if the slope there is infinite or NaN."""
    return b.select(b.equal(dy, 0), 0, result)


tanh_grad: Function = binary_op(
    "TanhGrad",
    INEXACT,
    in_float32(lambda b, y, dy: dy * (1 - y * y)),
    (lambda g, y, dy, z: g * -2 * dy * y, lambda g, y, dy, z: tanh_grad(y, g)),
    "The gradient of tanh.",
)
sigmoid_grad: Function = binary_op(
    "SigmoidGrad",
    INEXACT,
    in_float32(lambda b, y, dy: dy * y * (1 - y)),
    (lambda g, y, dy, z: g * dy * (1 - 2 * y), lambda g, y, dy, z: sigmoid_grad(y, g)),
    "The gradient of sigmoid.",
)
sqrt_grad: Function = binary_op(
    "SqrtGrad",
    INEXACT,
    in_float32(lambda b, y, dy: _unless_zero(b, dy, 0.5 * dy / b.conj(y))),
    (lambda g, y, dy, z: -conj(g / y) * z, lambda g, y, dy, z: sqrt_grad(conj(y), g)),
    "The gradient of sqrt.",
)
rsqrt_grad: Function = binary_op(
    "RsqrtGrad",
    INEXACT,
    in_float32(lambda b, y, dy: _unless_zero(b, dy, -0.5 * (dy * b.conj(y)) * b.conj(y * y))),
    (lambda g, y, dy, z: -1.5 * conj(g) * dy * square(conj(y)), lambda g, y, dy, z: rsqrt_grad(conj(y), g)),
    "The gradient of rsqrt.",
)
reciprocal_grad: Function = binary_op(
    "ReciprocalGrad",
    INEXACT,
    in_float32(lambda b, y, dy: _unless_zero(b, dy, -dy * b.conj(y) * b.conj(y))),
    (lambda g, y, dy, z: conj(g) * -2 * dy * conj(y), lambda g, y, dy, z: reciprocal_grad(conj(y), g)),
    "The gradient of reciprocal.",
    older=["InvGrad"],
)

# Signs and rounding


def _lower_sign(b: Lowering, x: Value) -> Value:
    if x.dtype.kind == "c":
        size = b.hypot(b.real(x), b.imag(x))
        return b.select(b.equal(size, 0), 0, b.complex(b.real(x) / size, b.imag(x) / size))
    return b.select(x > 0, 1, b.select(x < 0, -1, b.abs(x)))


negative = neg = unary_op(
    "Neg", SIGNED | COMPLEX, lambda b, x: -x, lambda g, x, y: -g, "-x.", value=on_integers(operator.neg)
)
sign = unary_op("Sign", SIGNED | COMPLEX, _lower_sign, lambda g, x, y: zero_gradient(x), "x / abs(x), or 0.")
_real_abs = unary_op("Abs", SIGNED, lambda b, x: b.abs(x), lambda g, x, y: g * sign(x), "The absolute value of x.")
floor = unary_op("Floor", FLOATS, lambda b, x: b.floor(x), None, "x rounded down.")
ceil = unary_op("Ceil", FLOATS, lambda b, x: b.ceil(x), None, "x rounded up.")
rint = unary_op("Rint", FLOATS, lambda b, x: b.rint(x), None, "The integer nearest to x; the even one in a tie.")
round = unary_op(
    "Round",
    NUMBERS,
    lambda b, x: b.rint(x) if x.dtype.kind == "f" else x,
    None,
    "The integer nearest to x; the even one in a tie.",
)


@export("abs", "math.abs")
@or_ragged("unary")
def abs(x: Any, name: str | None = None) -> Any:
    """The absolute value of x. That of a complex number is real."""
    if isinstance(x, SparseTensor):
        return SparseTensor(x.indices, abs(x.values, name), x.dense_shape)
    with name_scope(name, "Abs", [x]) as scope:
        x = convert_to_tensor(x, name="x")
        return make_op("ComplexAbs", [x], scope, Tout=x.dtype.real_dtype) if x.dtype.is_complex else _real_abs(x, scope)


# Powers

square: Function = unary_op("Square", ANY_NUMBERS, lambda b, x: x * x, lambda g, x, y: g * (x * 2), "x * x.")
sqrt = unary_op("Sqrt", INEXACT, lambda b, x: b.sqrt(x), lambda g, x, y: sqrt_grad(y, g), "The square root of x.")
rsqrt = unary_op(
    "Rsqrt", INEXACT, in_float32(lambda b, x: 1 / b.sqrt(x)), lambda g, x, y: rsqrt_grad(y, g), "1 / sqrt(x)."
)
reciprocal = inv = unary_op(
    "Reciprocal", INEXACT, lambda b, x: 1 / x, lambda g, x, y: reciprocal_grad(y, g), "1 / x.", older=["Inv"]
)

# Transcendental functions


def _primitive(op_type: str, backward: Callable[[Tensor, Tensor, Tensor], Any], doc: str) -> Function:
    allowed = INEXACT if "c" in PRIMITIVES[op_type.lower()].dtypes else FLOATS
    return unary_op(op_type, allowed, lambda b, x: b.elementwise(op_type.lower(), x), backward, doc)


def _erf_slope(x: Tensor) -> Tensor:
    return 2 / math.sqrt(math.pi) * exp(-square(x))


exp: Function = _primitive("Exp", lambda g, x, y: g * y, "e to the power x.")
expm1 = _primitive("Expm1", lambda g, x, y: g * exp(x), "exp(x) - 1, accurate near zero.")
log = _primitive("Log", lambda g, x, y: g / x, "The natural logarithm of x.")
log1p = _primitive("Log1p", lambda g, x, y: g / (1 + x), "log(1 + x), accurate near zero.")
sin: Function = _primitive("Sin", lambda g, x, y: g * cos(x), "The sine of x.")
cos: Function = _primitive("Cos", lambda g, x, y: -g * sin(x), "The cosine of x.")
tanh = _primitive("Tanh", lambda g, x, y: tanh_grad(y, g), "The hyperbolic tangent of x.")
erf = _primitive("Erf", lambda g, x, y: g * _erf_slope(x), "The error function.")
erfc = _primitive("Erfc", lambda g, x, y: -g * _erf_slope(x), "1 - erf(x), accurate for large x.")
sigmoid = unary_op(
    "Sigmoid",
    INEXACT,
    in_float32(lambda b, x: 1 / (1 + b.exp(-x))),
    lambda g, x, y: sigmoid_grad(y, g),
    "1 / (1 + exp(-x)).",
)


export_names(
    __name__,
    "ceil cos erf erfc exp expm1 floor inv log log1p neg negative reciprocal rint round rsqrt sigmoid sign"
    " sin sqrt square tanh",
    "",
)
export_names(
    __name__,
    "ceil cos erf erfc exp expm1 floor log log1p negative reciprocal rint round rsqrt sigmoid sign sin sqrt"
    " square tanh",
    "math",
)
export_names(__name__, "sigmoid tanh", "nn")
