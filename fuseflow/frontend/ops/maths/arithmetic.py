"""Elementwise arithmetic on two or more operands."""

from __future__ import annotations

import builtins
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import ANY_NUMBERS, FLOATS, INEXACT, NUMBERS, convert_alike, make_uniform_op
from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import gradient, on_export, op, renamed
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import same_as_all_inputs
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import identity
from fuseflow.frontend.ops.maths.casts import cast
from fuseflow.frontend.ops.maths.elementwise import Partial, binary_op, in_float32, on_integers, select
from fuseflow.frontend.ops.maths.logic import equal
from fuseflow.frontend.ops.maths.powers import check_elements, lower_pow
from fuseflow.frontend.ops.maths.unary import log, square
from fuseflow.ir import Instr, Value, dims
from fuseflow.ir.stages import estimate

__all__ = [
    "accumulate_n", "add", "add_n", "atan2", "div", "div_no_nan", "divide", "floor_div", "floordiv", "floormod",
    "maximum", "minimum", "mod", "mul", "multiply", "pow", "realdiv", "scalar_mul", "squared_difference", "sub",
    "subtract", "truediv", "truncatediv", "truncatemod",
]  # fmt: skip

MIN_ADDED_IN_PLACE = 8  # fewer padded terms are quicker added in one loop

# Sums and products


def _lower_add(b: Lowering, x: Value, y: Value) -> Value:
    if x.dtype.kind != "O":
        return x + y
    shape = b.broadcast_shape(x.shape, y.shape)
    return b.host(lambda left, right: [np.asarray(np.add(left, right), object)], [x, y], [(x.dtype, shape)])[0]


def _lower_squared_difference(b: Lowering, x: Value, y: Value) -> Value:
    difference = x - y
    return b.conj(difference) * difference


_SUM: tuple[Partial, Partial] = (lambda g, x, y, z: g, lambda g, x, y, z: g)

add = binary_op(
    "Add",
    ANY_NUMBERS | {dtypes.string},
    _lower_add,
    _SUM,
    "x + y. Strings are joined.",
    value=on_integers(operator.add),
)
add_v2 = binary_op("AddV2", ANY_NUMBERS, _lower_add, _SUM, "x + y, for numbers.", value=on_integers(operator.add))
subtract = sub = binary_op(
    "Sub",
    ANY_NUMBERS,
    lambda b, x, y: x - y,
    (lambda g, x, y, z: g, lambda g, x, y, z: -g),
    "x - y.",
    value=on_integers(operator.sub),
)
multiply = mul = binary_op(
    "Mul",
    ANY_NUMBERS,
    lambda b, x, y: x * y,
    (lambda g, x, y, z: g * y, lambda g, x, y, z: g * x),
    "x * y.",
    value=on_integers(operator.mul),
)
multiply_no_nan: Callable[..., Tensor] = binary_op(
    "MulNoNan",
    INEXACT,
    lambda b, x, y: b.select(b.equal(y, 0), 0, x * y),
    (lambda g, x, y, z: multiply_no_nan(g, y), lambda g, x, y, z: multiply_no_nan(x, g)),
    "x * y, but 0 where y is 0, even if x is not finite.",
)
squared_difference = binary_op(
    "SquaredDifference",
    ANY_NUMBERS,
    _lower_squared_difference,
    (lambda g, x, y, z: 2 * g * (x - y), lambda g, x, y, z: -(2 * g * (x - y))),
    "The square of the size of x - y.",
)


@export("scalar_mul", "math.scalar_mul")
def scalar_mul(scalar: Any, x: Any, name: str | None = None) -> Any:
    """A scalar times a tensor or IndexedSlices."""
    if not hasattr(x, "graph"):
        x = convert_to_tensor(x, name="x")
    with x.graph.as_default():
        scalar = convert_to_tensor(scalar, x.dtype.base_dtype, "scalar")
    if scalar.shape.rank != 0:
        raise ValueError(f"Only scalar multiply works, got shape {scalar.shape}")
    if isinstance(x, IndexedSlices):
        return IndexedSlices(multiply(scalar, x.values, name), x.indices, x.dense_shape)
    return multiply(scalar, x, name)


@export("add_n", "math.add_n")
@or_ragged("listed")
def add_n(inputs: Sequence[Any], name: str | None = None) -> Tensor:
    """The sum of a list of tensors of one shape."""
    if not isinstance(inputs, list | tuple) or not inputs:
        raise ValueError("inputs must be a list of at least one Tensor/IndexedSlices with the same dtype and shape")
    if len(inputs) == 1:
        only = convert_to_tensor(inputs[0])
        return identity(only, name) if name else only
    if len({x.dtype.base_dtype for x in map(first_tensor, inputs) if x is not None}) > 1:
        raise TypeError(f"The inputs of add_n must all have one dtype: {inputs}")
    return make_uniform_op("AddN", ANY_NUMBERS | {dtypes.variant}, inputs, name, N=len(inputs))


@export("accumulate_n", "math.accumulate_n")
def accumulate_n(inputs: Sequence[Any], shape: Any = None, tensor_dtype: Any = None, name: str | None = None) -> Tensor:
    """`add_n`, whose result must have this shape and dtype."""
    total = add_n(inputs, name or ("AccumulateNV2" if isinstance(inputs, list | tuple) and len(inputs) > 1 else None))
    if tensor_dtype is not None and dtypes.as_dtype(tensor_dtype).base_dtype is not total.dtype.base_dtype:
        raise TypeError(f"tensor_dtype is {tensor_dtype}, but input is of type {total.dtype}")
    total.set_shape(TensorShape(shape))
    return total


def _sparse_pad(b: Lowering, x: Value) -> Instr | None:
    """The pad that made `x`, if it is mostly zeros."""
    if (pad := b.producers.get(x)) is None or pad.op != "pad":
        return None
    part, fill = pad.operands
    is_zero = (known := b.known(fill)) is not None and not any(known.tobytes())
    return pad if is_zero and 2 * estimate(part.size) <= estimate(x.size) else None


def _lie_apart(one: Instr, other: Instr) -> bool:
    """Whether the parts of two pads are known not to overlap."""
    return any(
        dims.proves_le(start + size * step, later)
        for a, b in ((one, other), (other, one))
        for start, size, step, later in zip(a.attrs["starts"], a.operands[0].shape, a.attrs["steps"], b.attrs["starts"])
    )


@op("AddN", signature="N*T -> sum=T", shape=same_as_all_inputs)
def lower_add_n(b: Lowering, first: Any, *others: Any) -> Any:
    # The terms of a variant are records of its own family, which know how to add.
    message = "its inputs must have one shape, but it was given {} and {}"
    terms = [b.conform(x, first.shape, message) if isinstance(first, Value) else x for x in others]
    pads = [pad for x in (first, *terms) if isinstance(x, Value) and (pad := _sparse_pad(b, x))]
    if len(pads) < MIN_ADDED_IN_PLACE or not any(_lie_apart(pads[0], pad) for pad in pads):
        return reduce(operator.add, terms, first)
    # The gradient of `x[:, t]` for each t. Some term is +0 everywhere, so starting from zeros changes no bit.
    total = b.zeros(first.shape, first.dtype)
    for x in first, *terms:
        if pad := _sparse_pad(b, x):
            part, starts, steps = pad.operands[0], pad.attrs["starts"], pad.attrs["steps"]
            total = b.update(total, b.slice(total, starts, part.shape, steps) + part, starts, steps)
        else:
            total += x
    return total


@on_export("AddN", when=lambda op: op.outputs[0].dtype is dtypes.variant)
def export_sum_of_lists(op: Operation, *lists: Tensor) -> Tensor:
    from fuseflow.frontend.control.gradient_list_export import sum_of_lists

    return sum_of_lists(*lists)


renamed("AccumulateNV2", to="AddN", signature="N*T -> sum=T; shape:shape")


@gradient("AddN", accepts_slices=True)
def add_n_gradient(op: Operation, grad: Any) -> list[Any]:
    return [grad] * len(op.inputs)


# Division


def _divisor(b: Lowering, x: Value, y: Value) -> Value:
    """`y`, after a check that no integer is divided by zero."""
    known = b.known(y)
    if y.dtype.kind in "iu" and (known is None or known.dtype != y.dtype or not known.all()):
        check_elements(b, b.not_equal(y, 0), b.broadcast_shape(x.shape, y.shape), "Integer division by zero")
    return y


def _lower_div(b: Lowering, x: Value, y: Value) -> Value:
    return x / _divisor(b, x, y)


def _lower_truncate_div(b: Lowering, x: Value, y: Value) -> Value:
    quotient = _lower_div(b, x, y)
    return b.select(quotient < 0, b.ceil(quotient), b.floor(quotient)) if x.dtype.kind == "f" else quotient


@on_export("TruncateDiv", when=lambda op: op.outputs[0].dtype.is_floating)
def export_truncated_quotient(op: Operation, x: Tensor, y: Tensor) -> Tensor:
    """For floats, the TruncateDiv of TensorFlow 1.15 does not truncate."""
    quotient = x / y
    return arrays.where(quotient < 0, maths.ceil(quotient), maths.floor(quotient))


def _lower_floor_div(b: Lowering, x: Value, y: Value) -> Value:
    return b.floor(x / y) if x.dtype.kind == "f" else x // _divisor(b, x, y)


def _lower_floor_mod(b: Lowering, x: Value, y: Value) -> Value:
    if x.dtype.kind != "f":
        return x % _divisor(b, x, y)
    rest = b.rem(x, y)
    return b.select(b.not_equal(rest, 0) & ((rest < 0) ^ (y < 0)), rest + y, rest)


_QUOTIENT: tuple[Partial, Partial] = (lambda g, x, y, z: g / y, lambda g, x, y, z: g * (-z / y))

realdiv = binary_op("RealDiv", ANY_NUMBERS, _lower_div, _QUOTIENT, "x / y, in the dtype of the operands.")
binary_op("Div", ANY_NUMBERS, _lower_div, _QUOTIENT, "x / y. Integers round toward zero.")
truncatediv = binary_op("TruncateDiv", NUMBERS, _lower_truncate_div, None, "x / y, rounded toward zero.")
truncatemod = binary_op(
    "TruncateMod",
    NUMBERS,
    lambda b, x, y: b.rem(x, _divisor(b, x, y)),
    (lambda g, x, y, z: g, lambda g, x, y, z: g * -truncatediv(x, y)),
    "The remainder, with the sign of x.",
    older=["Mod"],
)
floor_div = binary_op(
    "FloorDiv",
    NUMBERS,
    _lower_floor_div,
    None,
    "x / y, rounded down.",
    value=on_integers(lambda x, y: x // y if y else None),
)
floormod = mod = binary_op(
    "FloorMod",
    NUMBERS,
    _lower_floor_mod,
    (lambda g, x, y, z: g, lambda g, x, y, z: g * -floor_div(x, y)),
    "The remainder, with the sign of y.",
    value=on_integers(lambda x, y: x % y if y else None),
)
_div_no_nan: Callable[..., Tensor] = binary_op(
    "DivNoNan",
    INEXACT,
    lambda b, x, y: b.select(b.equal(y, 0), 0, x / y),
    (lambda g, x, y, z: _div_no_nan(g, y), lambda g, x, y, z: g * _div_no_nan(-z, y)),
    "x / y, but 0 where y is 0.",
)


@export("div_no_nan", "math.divide_no_nan")
def div_no_nan(x: Any, y: Any, name: str | None = None) -> Tensor:
    """x / y, but 0 where y is 0."""
    return _div_no_nan(x, y, name or "div_no_nan")


@export("math.reciprocal_no_nan")
def reciprocal_no_nan(x: Any, name: str | None = None) -> Tensor:
    """1 / x, but 0 where x is 0."""
    return _div_no_nan(1, convert_to_tensor(x, name="x"), name or "reciprocal_no_nan")


@export("truediv", "math.truediv")
@or_ragged("binary")
def truediv(x: Any, y: Any, name: str | None = None) -> Tensor:
    """x / y. Integers become floats first: float32 up to 16 bits, and float64 above."""
    with name_scope(name, "truediv", [x, y]) as scope:
        x, y = convert_alike("RealDiv", ANY_NUMBERS, {"x": x, "y": y})
        if x.dtype.is_integer:
            dtype = dtypes.float32 if x.dtype.size <= 2 else dtypes.float64
            x, y = cast(x, dtype), cast(y, dtype)
        return realdiv(x, y, scope)


@export("divide", "math.divide")
@or_ragged("binary")
def divide(x: Any, y: Any, name: str | None = None) -> Tensor:
    """x / y, as Python divides."""
    if type(x) in (int, float) and type(y) in (int, float):
        x, y = float(x), float(y)
    return truediv(x, y, name)


@export("div")
@or_ragged("binary")
def div(x: Any, y: Any, name: str | None = None) -> Tensor:
    """x / y as Python 2 divides: integers round down."""
    with name_scope(name, "div", [x, y]) as scope:
        x, y = convert_alike("Div", ANY_NUMBERS, {"x": x, "y": y})
        return (floor_div if x.dtype.is_integer else realdiv)(x, y, scope)


@export("floordiv", "math.floordiv")
@or_ragged("binary")
def floordiv(x: Any, y: Any, name: str | None = None) -> Tensor:
    """x / y, rounded down."""
    return floor_div(x, y, name or "floordiv")


# The rest


def _has_logarithm(x: Tensor) -> Tensor:
    return ~equal(x, 0) if x.dtype.is_complex else x > 0


maximum = binary_op(
    "Maximum",
    NUMBERS,
    lambda b, x, y: b.maximum(x, y),
    (lambda g, x, y, z: select(x >= y, g, 0), lambda g, x, y, z: select(x >= y, 0, g)),
    "The greater of x and y. In a tie, x gets the gradient.",
    value=on_integers(builtins.max),
)
minimum = binary_op(
    "Minimum",
    NUMBERS,
    lambda b, x, y: b.minimum(x, y),
    (lambda g, x, y, z: select(x <= y, g, 0), lambda g, x, y, z: select(x <= y, 0, g)),
    "The lesser of x and y. In a tie, x gets the gradient.",
    value=on_integers(builtins.min),
)
pow = binary_op(
    "Pow",
    ANY_NUMBERS,
    lower_pow,
    (lambda g, x, y, z: g * y * x ** (y - 1), lambda g, x, y, z: g * z * log(select(_has_logarithm(x), x, 1))),
    "x to the power y.",
)
_atan2 = binary_op(
    "Atan2",
    FLOATS,
    lambda b, y, x: b.atan2(y, x),
    (lambda g, y, x, z: x * (g / (square(x) + square(y))), lambda g, y, x, z: -y * (g / (square(x) + square(y)))),
    "The angle of the point (x, y).",
)


@export("atan2", "math.atan2")
def atan2(y: Any, x: Any, name: str | None = None) -> Tensor:
    """The angle of the point (x, y), from -pi to pi."""
    return _atan2(y, x, name)


def _is_nonzero(x: Tensor) -> Tensor:
    return cast(~equal(x, 0), x.dtype)


xdivy: Callable[..., Tensor] = binary_op(
    "Xdivy",
    INEXACT,
    lambda b, x, y: b.select(b.equal(x, 0), 0, x / y),
    (lambda g, x, y, z: g * xdivy(_is_nonzero(x), y), lambda g, x, y, z: g * xdivy(-x, square(y))),
    "x / y, but 0 where x is 0.",
)
xlogy: Callable[..., Tensor] = binary_op(
    "Xlogy",
    INEXACT,
    in_float32(lambda b, x, y: b.select(b.equal(x, 0), 0, x * b.log(y))),
    (lambda g, x, y, z: g * xlogy(_is_nonzero(x), y), lambda g, x, y, z: g * xdivy(x, y)),
    "x * log(y), but 0 where x is 0.",
)


export_names(
    __name__,
    "add floor_div floormod maximum minimum mod mul multiply pow realdiv squared_difference sub subtract"
    " truncatediv truncatemod",
    "",
)
export_names(
    __name__,
    "add floormod maximum minimum mod multiply multiply_no_nan pow squared_difference subtract xdivy xlogy",
    "math",
)
