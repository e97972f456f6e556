"""Complex numbers from their parts, and back. Real numbers pass for complex ones whose imaginary part is zero."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.building import ANY_NUMBERS, check_dtype, convert_alike, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import broadcast, same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.maths.elementwise import select, sum_to_shape_of
from fuseflow.ir import Value

__all__ = ["angle", "complex", "conj", "imag", "real"]

_OF_PARTS = {dtypes.float32: dtypes.complex64, dtypes.float64: dtypes.complex128}


@export("complex")
@or_ragged("binary")
def complex(real: Any, imag: Any, name: str | None = None) -> Tensor:
    """`real + imag * 1j`, for two tensors of float32 or two of float64, which broadcast."""
    with name_scope(name, "Complex", [real, imag]) as scope:
        parts = {"real": convert_to_tensor(real, name="real"), "imag": convert_to_tensor(imag, name="imag")}
        inputs = convert_alike("Complex", _OF_PARTS, parts)
        return make_op("Complex", inputs, scope, Tout=_OF_PARTS[inputs[0].dtype.base_dtype])


def _complex_dtype(op: Operation) -> DType:
    return _OF_PARTS[check_dtype("Complex", "real", op.inputs[0], _OF_PARTS).dtype.base_dtype]


@op("Complex", signature="T T -> out=Tout; Tout:type='complex64'", shape=broadcast, dtype=_complex_dtype)
def lower_complex(b: Lowering, real: Value, imag: Value) -> Value:
    return b.complex(real, imag)


@gradient("Complex")
def complex_gradient(op: Operation, grad: Tensor) -> list[Tensor]:
    return [sum_to_shape_of(part(grad), x) for part, x in zip((real, imag), op.inputs)]


def _real_valued(
    op_type: str,
    lower: Callable[[Lowering, Value], Value],
    backward: Callable[[Tensor, Tensor, Tensor], Tensor],
    output: str = "output",
) -> None:
    signature = f"T -> {output}=Tout; Tout:type='float32'"
    op(op_type, signature=signature, shape=same_as_input, dtype=lambda op: op.inputs[0].dtype.real_dtype)(lower)
    gradient(op_type)(lambda op, grad: backward(grad, op.inputs[0], op.outputs[0]))


def _on_real_axis(x: Tensor) -> Tensor:
    return complex(x, arrays.zeros([], x.dtype))


def _on_imaginary_axis(x: Tensor) -> Tensor:
    return complex(arrays.zeros([], x.dtype), x)


def _angle_gradient(grad: Tensor, x: Tensor, angle: Tensor) -> Tensor:
    return _on_imaginary_axis(grad) / conj(x)


def _magnitude_gradient(grad: Tensor, x: Tensor, size: Tensor) -> Tensor:
    divisor = select(size > 0, size, 1)  # at zero, the gradient is zero
    return complex(grad * (real(x) / divisor), grad * (imag(x) / divisor))


_real_valued("Real", lambda b, x: b.real(x), lambda g, x, y: _on_real_axis(g))
_real_valued("Imag", lambda b, x: b.imag(x), lambda g, x, y: _on_imaginary_axis(g))
_real_valued("Angle", lambda b, x: b.atan2(b.imag(x), b.real(x)), _angle_gradient)
_real_valued("ComplexAbs", lambda b, x: b.hypot(b.real(x), b.imag(x)), _magnitude_gradient, "y")


def _part(op_type: str, input: Any, name: str | None, of_real: Callable[[Tensor], Tensor]) -> Tensor:
    with name_scope(name, op_type, [input]) as scope:
        x = convert_to_tensor(input, name="input")
        return make_op(op_type, [x], scope, Tout=x.dtype.real_dtype) if x.dtype.is_complex else of_real(x)


@export("real", "math.real")
@or_ragged("unary")
def real(input: Any, name: str | None = None) -> Tensor:
    """The real part."""
    return _part("Real", input, name, lambda x: x)


@export("imag", "math.imag")
@or_ragged("unary")
def imag(input: Any, name: str | None = None) -> Tensor:
    """The imaginary part."""
    return _part("Imag", input, name, arrays.zeros_like)


@export("angle", "math.angle")
@or_ragged("unary")
def angle(input: Any, name: str | None = None) -> Tensor:
    """The angle from the positive real axis, between -pi and pi."""
    return _part("Angle", input, name, lambda x: select(x < 0, math.pi, arrays.zeros_like(x)))


@export("conj", "math.conj")
@or_ragged("unary")
def conj(x: Any, name: str | None = None) -> Tensor:
    """`x` with its imaginary part negated. A real tensor is given back as it is."""
    if isinstance(x, Tensor) and (x.dtype.is_floating or x.dtype.is_integer):
        return x
    with name_scope(name, "Conj", [x]) as scope:
        [x] = convert_alike("Conj", ANY_NUMBERS, {"x": x})
        return make_op("Conj", [x], scope) if x.dtype.is_complex else x


@op("Conj", signature="T -> T", shape=same_as_input)
def lower_conj(b: Lowering, x: Value) -> Value:
    return b.conj(x)


@gradient("Conj")
def conj_gradient(op: Operation, grad: Tensor) -> Tensor:
    return conj(grad)


# `tf.dtypes` has it too, and that module lies below the front end.
vars(dtypes).update(complex=complex)
