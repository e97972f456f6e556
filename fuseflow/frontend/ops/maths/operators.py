"""Gives tensors and variables their arithmetic, logical and comparison operators."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.graph.building import convert_alike
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Operand, Tensor, overload
from fuseflow.frontend.ops.maths import arithmetic, logic, products, unary


def _add(x: Tensor, y: Tensor, name: str) -> Tensor:
    return (arithmetic.add if x.dtype.base_dtype is dtypes.string else arithmetic.add_v2)(x, y, name)


def _overload_binary(name: str, function: Callable[..., Tensor]) -> None:
    def forward(x: Operand, y: Any) -> Any:
        if name == "mul" and isinstance(y, SparseTensor):
            return y * convert_alike("Mul", None, {"x": x, "y": y.values})[0]
        with name_scope(name, values=[x, y]) as scope:
            left = convert_to_tensor(x)
            try:
                right = y if isinstance(y, Operand) else convert_to_tensor(y, left.dtype.base_dtype, "y")
            except TypeError:
                if type(y).__module__ in ("builtins", "numpy") or not hasattr(y, f"__r{name}__"):
                    raise
                return NotImplemented
            return function(left, right, name=scope)

    def reflected(y: Operand, x: Any) -> Tensor:
        with name_scope(name, values=[x, y]) as scope:
            right = convert_to_tensor(y)
            return function(convert_to_tensor(x, right.dtype.base_dtype, "x"), right, name=scope)

    overload(f"__{name}__", forward)
    overload(f"__r{name}__", reflected)


def _overload_all() -> None:
    # Each key also names the ops that its operator makes.
    binary: dict[str, Callable[..., Tensor]] = {
        "add": _add,
        "sub": arithmetic.subtract,
        "mul": arithmetic.multiply,
        "div": arithmetic.div,
        "truediv": arithmetic.truediv,
        "floordiv": arithmetic.floordiv,
        "mod": arithmetic.floormod,
        "pow": arithmetic.pow,
        "matmul": products.matmul,
        "and": logic.logical_and,
        "or": logic.logical_or,
        "xor": logic.logical_xor,
    }
    unary_operators = {"neg": unary.negative, "abs": unary.abs, "invert": logic.logical_not}
    comparisons = {"lt": logic.less, "le": logic.less_equal, "gt": logic.greater, "ge": logic.greater_equal}
    for name, function in binary.items():
        _overload_binary(name, function)
    for name, function in (unary_operators | comparisons).items():
        overload(f"__{name}__", function)


_overload_all()
