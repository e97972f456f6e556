"""Comparisons, and logical and bitwise ops."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import ANY_NUMBERS, BOOLS, FLOATS, INTEGERS, NUMBERS
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.registry import on_import
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.ops.maths.elementwise import BinaryFunction, UnaryFunction, binary_op, on_integers, unary_op

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node

__all__ = [
    "equal", "greater", "greater_equal", "is_finite", "is_inf", "is_nan", "less", "less_equal", "logical_and",
    "logical_not", "logical_or", "logical_xor", "not_equal",
]  # fmt: skip

_BOOL = always(dtypes.bool)
_INFINITY = float("inf")


def _compare_strings(b: Any, compare: Callable[..., Any], x: Any, y: Any) -> Any:
    """A kernel has only numbers for strings, and those of equal strings may differ."""
    shape = b.broadcast_shape(x.shape, y.shape)
    if (left := b.known(x)) is not None and (right := b.known(y)) is not None:
        return b.constant(np.asarray(compare(left, right)))
    return b.host(lambda *arrays: [compare(*arrays)], [x, y], [(dtypes.bool.numpy, shape)])[0]


def _comparison(
    op_type: str, allowed: Collection[DType], symbol: str, compare: Callable[..., Any], primitive: str | None = None
) -> BinaryFunction:
    def lower(b: Any, x: Any, y: Any) -> Any:
        if x.dtype.kind == "O":
            return _compare_strings(b, compare, x, y)
        return compare(x, y) if primitive is None else b.elementwise(primitive, x, y)

    signature = "T T -> z=bool" + ("; +incompatible_shape_error=True" if symbol in ("==", "!=") else "")
    return binary_op(
        op_type,
        allowed,
        lower,
        None,
        f"Where x {symbol} y.",
        dtype=_BOOL,
        value=on_integers(compare),
        signature=signature,
    )


def _test(op_type: str, lower: Callable[[Any, Any], Any], what: str) -> UnaryFunction:
    return unary_op(op_type, FLOATS, lower, None, f"Where x is {what}.", dtype=_BOOL, signature="T -> y=bool")


equal = _comparison("Equal", ANY_NUMBERS | BOOLS | {dtypes.string}, "==", operator.eq, "equal")
not_equal = _comparison("NotEqual", ANY_NUMBERS | BOOLS | {dtypes.string}, "!=", operator.ne, "not_equal")
less = _comparison("Less", NUMBERS, "<", operator.lt)
less_equal = _comparison("LessEqual", NUMBERS, "<=", operator.le)
greater = _comparison("Greater", NUMBERS, ">", operator.gt)
greater_equal = _comparison("GreaterEqual", NUMBERS, ">=", operator.ge)

is_nan = _test("IsNan", lambda b, x: b.not_equal(x, x), "NaN")
is_inf = _test("IsInf", lambda b, x: b.equal(b.abs(x), _INFINITY), "infinite")
is_finite = _test("IsFinite", lambda b, x: b.abs(x) < _INFINITY, "finite")

logical_not = unary_op("LogicalNot", BOOLS, lambda b, x: ~x, None, "Not x.", signature="bool -> y=bool")
logical_and = binary_op("LogicalAnd", BOOLS, lambda b, x, y: x & y, None, "x and y.", signature="bool bool -> z=bool")
logical_or = binary_op("LogicalOr", BOOLS, lambda b, x, y: x | y, None, "x or y.", signature="bool bool -> z=bool")


@export("logical_xor", "math.logical_xor")
@or_ragged("binary")
def logical_xor(x: Any, y: Any, name: str | None = "LogicalXor") -> Tensor:
    """x or y, but not both."""
    return logical_and(logical_or(x, y), logical_not(logical_and(x, y)), name)


invert = unary_op("Invert", INTEGERS, lambda b, x: ~x, None, "x with each bit flipped.")
bitwise_and = binary_op("BitwiseAnd", INTEGERS, lambda b, x, y: x & y, None, "The bits that are in both x and y.")
bitwise_or = binary_op("BitwiseOr", INTEGERS, lambda b, x, y: x | y, None, "The bits that are in x or y.")
bitwise_xor = binary_op("BitwiseXor", INTEGERS, lambda b, x, y: x ^ y, None, "The bits in which x and y differ.")
left_shift = binary_op("LeftShift", INTEGERS, lambda b, x, y: x << y, None, "x shifted left by y bits.")
right_shift = binary_op("RightShift", INTEGERS, lambda b, x, y: x >> y, None, "x shifted right, keeping its sign.")


@on_import("Equal", "NotEqual")
def import_comparison(node: Node, x: Tensor, y: Tensor) -> Operation | Tensor:
    """TensorFlow 2's `==`, which is behind many predicates, finds tensors that cannot broadcast to be unequal."""
    sizes = zip(reversed(x.shape.sizes or ()), reversed(y.shape.sizes or ()))
    if not node.attrs.get("incompatible_shape_error", True) and any(len({m, n} - {None, 1}) > 1 for m, n in sizes):
        return constant(node.type == "NotEqual")
    return node.as_op(node.type, [x, y])


export_names(
    __name__,
    "equal greater greater_equal is_finite is_inf is_nan less less_equal logical_and logical_not logical_or not_equal",
    "",
    "math",
)
export_names(__name__, "bitwise_and bitwise_or bitwise_xor invert left_shift right_shift", "bitwise")
export_names(__name__, "is_finite is_inf is_nan", "debugging")
