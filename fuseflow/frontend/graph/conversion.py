"""`convert_to_tensor`: how constants, lists, variables and registered types become tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.constant_arrays import frozen, to_array
from fuseflow.frontend.graph.scopes import get_default_graph, name_scope
from fuseflow.frontend.graph.tensor import Operand, Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import Dimension, TensorShape

_conversions: list[tuple[int, Any, Callable[..., Any]]] = []


@export("register_tensor_conversion_function")
def register_tensor_conversion_function(
    base_type: Any, conversion_func: Callable[..., Any], priority: int = 100
) -> None:
    """Has `conversion_func(value, dtype=, name=, as_ref=)` convert `base_type`. Low priorities are tried first."""
    if not all(isinstance(t, type) for t in (base_type if isinstance(base_type, tuple) else [base_type])):
        raise TypeError("base_type must be a type or a tuple of types.")
    if not callable(conversion_func):
        raise TypeError("conversion_func must be callable.")
    _conversions.append((priority, base_type, conversion_func))
    _conversions.sort(key=lambda entry: entry[0])


@export("is_tensor", "contrib.framework.is_tensor")
def is_tensor(x: Any) -> bool:
    """Whether `x` is a Tensor, a Variable, a SparseTensor or IndexedSlices."""
    return isinstance(x, Operand) or getattr(x, "is_tensor_like", False)


@export("convert_to_tensor")
def convert_to_tensor(
    value: Any,
    dtype: Any = None,
    name: str | None = None,
    preferred_dtype: Any = None,
    dtype_hint: Any = None,
    *,
    as_ref: bool = False,
) -> Tensor:
    """`value` as a Tensor, of `dtype` if that is given, or else of the preferred type if it can be."""
    if dtype is not None and type(dtype) is not DType:
        dtype = as_dtype(dtype)
    tensor = value
    if not isinstance(value, Tensor):
        hint = preferred_dtype if dtype_hint is None else dtype_hint
        if dtype is None and hint is not None:
            try:
                return convert_to_tensor(value, hint, name, as_ref=as_ref)
            except (TypeError, ValueError):
                pass
        tensor = _convert(value, dtype, name, as_ref)
    if dtype is not None and dtype.base_dtype is not tensor.dtype.base_dtype:
        raise ValueError(
            f"Tensor conversion requested dtype {dtype.name} for Tensor with dtype {tensor.dtype.name}: {tensor!r}"
        )
    return tensor


def _convert(value: Any, dtype: DType | None, name: str | None, as_ref: bool) -> Tensor:
    for _, base_type, function in _conversions:
        if isinstance(value, base_type):
            tensor = function(value, dtype=dtype, name=name, as_ref=as_ref)
            if isinstance(tensor, Tensor):
                return tensor
            if tensor is not NotImplemented:
                raise RuntimeError(f"The conversion function for {base_type} returned {tensor!r}, not a Tensor")
    if isinstance(value, Operation):
        raise TypeError(f"Can't convert Operation '{value.name}' to Tensor")
    if isinstance(value, np.ndarray) and value.dtype == object and value.size and is_tensor(value.flat[0]):
        return convert_to_tensor(value.tolist(), dtype, name)
    inner = first_tensor(value) if isinstance(value, (list, tuple)) else None
    if inner is not None:
        return _pack(value, inner, dtype, name)
    if name is None and isinstance(value, TensorShape | Dimension):
        name = "shape_as_tensor"
    return make_constant(to_array(value, dtype), name)


def first_tensor(value: Any) -> Any:
    """`value` if it is a tensor or a variable, or else the first one in its nested lists, or else None."""
    if not isinstance(value, (list, tuple)):
        return value if is_tensor(value) else None
    if set(map(type, value)) <= {int, float, bool}:
        return None
    return next((found for item in value if (found := first_tensor(item)) is not None), None)


def _pack(items: Any, inner: Any, dtype: DType | None, name: str | None) -> Tensor:
    """The tensors of a list are cast if its first one, `inner`, is not of the type asked for. Else they must agree."""
    dtype = (dtype or inner.dtype).base_dtype
    with name_scope(name, "packed", [inner]) as scope:
        if inner.dtype.base_dtype is not dtype:
            items = _cast_tensors(items, dtype)
        for item in map(first_tensor, items):
            if item is not None and item.dtype.base_dtype is not dtype:
                raise TypeError(f"Cannot convert a list containing a tensor of dtype {item.dtype} to {dtype}: {item!r}")
        inputs = [convert_to_tensor(item, dtype, str(i)) for i, item in enumerate(items)]
        return get_default_graph().create_op("Pack", inputs, name=scope, attrs={"N": len(inputs), "axis": 0}).outputs[0]


def _cast_tensors(value: Any, dtype: DType) -> Any:
    if first_tensor(value) is None:
        return value
    if isinstance(value, (list, tuple)):
        return [_cast_tensors(item, dtype) for item in value]
    x = convert_to_tensor(value)
    if x.dtype.base_dtype is dtype or "O" in (x.dtype.numpy.kind, dtype.numpy.kind):
        return x
    return x.graph.create_op("Cast", [x], attrs={"SrcT": x.dtype.base_dtype, "DstT": dtype}).outputs[0]


def make_constant(array: np.ndarray, name: str | None = None) -> Tensor:
    """A Const op that holds a copy of `array`, which is in the form that `to_array` gives."""
    attrs = {"value": frozen(array), "dtype": as_dtype(array.dtype)}
    return get_default_graph().create_op("Const", [], name=name, attrs=attrs).outputs[0]
