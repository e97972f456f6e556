"""Small functions of the elements of a vector or a list, composed of other ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.building import ANY_NUMBERS, NUMBERS, convert_alike
from fuseflow.frontend.graph.registry import composition
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.maths.logic import less, less_equal
from fuseflow.frontend.ops.maths.reductions import reduce_all

__all__ = ["cross", "is_non_decreasing", "is_strictly_increasing"]


def _is_ordered(x: Any, precedes: Callable[..., Tensor], name: str | None, default_name: str) -> Tensor:
    with name_scope(name, default_name, [x]):
        [x] = convert_alike(default_name, NUMBERS, {"x": x})
        flat = arrays.reshape(x, [-1])
        return reduce_all(precedes(flat[:-1], flat[1:]))


@export("is_non_decreasing", "debugging.is_non_decreasing", "math.is_non_decreasing")
def is_non_decreasing(x: Any, name: str | None = None) -> Tensor:
    """Whether no element, in row-major order, is less than the one before."""
    return _is_ordered(x, less_equal, name, "is_non_decreasing")


@export("is_strictly_increasing", "debugging.is_strictly_increasing", "math.is_strictly_increasing")
def is_strictly_increasing(x: Any, name: str | None = None) -> Tensor:
    """Whether each element, in row-major order, is greater than the one before."""
    return _is_ordered(x, less, name, "is_strictly_increasing")


@export("math.polyval")
def polyval(coeffs: Sequence[Any], x: Any, name: str | None = None) -> Tensor:
    """The polynomial with these coefficients, highest power first, at x."""
    with name_scope(name, "polyval", [coeffs, x]):
        x, *coefficients = convert_alike("polyval", ANY_NUMBERS, [x, *coeffs])
        return reduce(lambda total, term: term + total * x, coefficients) if coefficients else arrays.zeros_like(x)


@export("cross", "linalg.cross")
@composition("Cross", signature="T T -> product=T")
def cross(a: Any, b: Any, name: str | None = None) -> Tensor:
    """The cross products of the vectors of length 3 along the last axis."""
    with name_scope(name, "Cross", [a, b]) as scope:
        a, b = convert_alike("Cross", NUMBERS, {"a": a, "b": b})
        a.shape.assert_is_compatible_with(b.shape)
        u, v = arrays.unstack(a, 3, -1), arrays.unstack(b, 3, -1)
        return arrays.stack([u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)], -1, scope)
