"""Elementary functions that are compositions of the primitive ones, arranged to stay accurate near zero and far out."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import FLOATS, INEXACT, convert_alike, make_op
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.maths.elementwise import in_float32, unary_op
from fuseflow.frontend.ops.maths.unary import Function, cos, negative, rsqrt, square
from fuseflow.ir import Value

__all__ = ["acos", "acosh", "asin", "asinh", "atan", "atanh", "cosh", "log_sigmoid", "sinh", "tan"]

LARGE = 2.0**28  # beyond this, x * x + 1 rounds to x * x even in float64


def _with_sign(b: Lowering, magnitude: Value, x: Value) -> Value:
    """An odd function, from its value at |x|."""
    return b.select(x > 0, magnitude, b.select(x < 0, -magnitude, x))


def _other_leg(b: Lowering, x: Value) -> Value:
    return b.sqrt((1 - x) * (1 + x))


# These two go through exp(|x| / 2), since exp(|x|) overflows a little before they do.


def _sinh(b: Lowering, x: Value) -> Value:
    past_overflow = 100 if x.dtype.itemsize == 4 else 800
    less_one = b.expm1(0.5 * b.minimum(b.abs(x), past_overflow))
    half = less_one + 1
    magnitude = (less_one + less_one / half) * (0.5 * half + 0.5 / half)
    return _with_sign(b, b.maximum(magnitude, b.abs(x)), x)  # half of the least normal numbers flushes to zero


def _cosh(b: Lowering, x: Value) -> Value:
    half = b.exp(0.5 * b.abs(x))
    return 0.5 * half * half + 0.5 / (half * half)


def _log1p_or_log_of_twice(b: Lowering, usual: Value, x: Value) -> Value:
    """log1p(usual), or for large x, where `usual` may overflow, the log(2x) that it tends to."""
    is_large = x > LARGE
    logarithm = b.log1p(b.select(is_large, x - 1, usual))
    return b.select(is_large, logarithm + math.log(2), logarithm)


def _asinh(b: Lowering, x: Value) -> Value:
    size, squared = b.abs(x), x * x
    return _with_sign(b, _log1p_or_log_of_twice(b, size + squared / (1 + b.sqrt(1 + squared)), size), x)


def _acosh(b: Lowering, x: Value) -> Value:
    return _log1p_or_log_of_twice(b, x - 1 + b.sqrt(x - 1) * b.sqrt(x + 1), x)


def _atanh(b: Lowering, x: Value) -> Value:
    size = b.abs(x)
    return _with_sign(b, 0.5 * b.log1p(2 * size / (1 - size)), x)


# Of complex numbers. The inverse functions follow Kahan's "Branch cuts for complex elementary functions".


def _times_i(b: Lowering, z: Value) -> Value:
    return b.complex(-b.imag(z), b.real(z))


def _turned(function: Callable[[Lowering, Value], Value]) -> Callable[[Lowering, Value], Value]:
    """-i f(iz), which takes an odd circular function to the hyperbolic one, and back."""
    return lambda b, z: -_times_i(b, function(b, _times_i(b, z)))


def _root_of_sum(b: Lowering, z: Value, term: int) -> Value:
    """sqrt(z + term). Adding a complex term would lose the sign of a zero, which says what side of the cut z is on."""
    return b.sqrt(b.complex(b.real(z) + term, b.imag(z)))


def _complex_asin(b: Lowering, z: Value) -> Value:
    below, above = _root_of_sum(b, -z, 1), _root_of_sum(b, z, 1)
    return b.complex(b.atan2(b.real(z), b.real(below * above)), _asinh(b, b.imag(b.conj(below) * above)))


def _complex_acos(b: Lowering, z: Value) -> Value:
    below, above = _root_of_sum(b, -z, 1), _root_of_sum(b, z, 1)
    return b.complex(2 * b.atan2(b.real(below), b.real(above)), _asinh(b, b.imag(b.conj(above) * below)))


def _complex_acosh(b: Lowering, z: Value) -> Value:
    below, above = _root_of_sum(b, z, -1), _root_of_sum(b, z, 1)
    return b.complex(_asinh(b, b.real(b.conj(below) * above)), 2 * b.atan2(b.imag(below), b.real(above)))


def _complex_atanh(b: Lowering, z: Value) -> Value:
    twice = b.log1p(z) - b.log1p(-z)
    return b.complex(0.5 * b.real(twice), 0.5 * b.imag(twice))


_OF_COMPLEX: dict[str, Callable[[Lowering, Value], Value]] = {
    "Tan": _turned(lambda b, z: b.tanh(z)),
    "Asin": _complex_asin,
    "Acos": _complex_acos,
    "Atan": _turned(_complex_atanh),
    "Sinh": _turned(lambda b, z: b.sin(z)),
    "Cosh": lambda b, z: b.cos(_times_i(b, z)),
    "Asinh": _turned(_complex_asin),
    "Acosh": _complex_acosh,
    "Atanh": _complex_atanh,
}


def _composed(op_type: str, of_real: Callable[..., Value], backward: Function, what: str) -> Function:
    def lower(b: Lowering, x: Value) -> Value:
        return (_OF_COMPLEX[op_type] if x.dtype.kind == "c" else in_float32(of_real))(b, x)

    return unary_op(op_type, INEXACT, lower, backward, f"The {what} of x.")


tan = _composed("Tan", lambda b, x: b.sin(x) / b.cos(x), lambda g, x, y: g / square(cos(x)), "tangent")
asin = _composed(
    "Asin", lambda b, x: b.atan2(x, _other_leg(b, x)), lambda g, x, y: g * rsqrt(1 - square(x)), "inverse sine"
)
acos = _composed(
    "Acos", lambda b, x: b.atan2(_other_leg(b, x), x), lambda g, x, y: -g * rsqrt(1 - square(x)), "inverse cosine"
)
atan = _composed("Atan", lambda b, x: b.atan2(x, 1), lambda g, x, y: g / (1 + square(x)), "inverse tangent")
sinh: Function = _composed("Sinh", _sinh, lambda g, x, y: g * cosh(x), "hyperbolic sine")
cosh: Function = _composed("Cosh", _cosh, lambda g, x, y: g * sinh(x), "hyperbolic cosine")
asinh = _composed("Asinh", _asinh, lambda g, x, y: g / cosh(y), "inverse hyperbolic sine")
acosh = _composed("Acosh", _acosh, lambda g, x, y: g / sinh(y), "inverse hyperbolic cosine")
atanh = _composed("Atanh", _atanh, lambda g, x, y: g / (1 - square(x)), "inverse hyperbolic tangent")


@export("log_sigmoid", "math.log_sigmoid")
@or_ragged("unary")
def log_sigmoid(x: Any, name: str | None = None) -> Tensor:
    """log(sigmoid(x)), accurate at both ends."""
    with name_scope(name, "LogSigmoid", [x]) as scope:
        [x] = convert_alike("LogSigmoid", FLOATS, {"x": x})
        return negative(make_op("Softplus", [-x]), scope)


export_names(__name__, "acos acosh asin asinh atan atanh cosh sinh tan", "", "math")
