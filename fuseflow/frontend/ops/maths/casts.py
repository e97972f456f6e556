"""Conversions between dtypes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import ANY_NUMBERS, BOOLS, NUMBERS, check_dtype, make_op, make_uniform_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr, same_as_input
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.maths.elementwise import on_integers
from fuseflow.ir import Value
from fuseflow.ir.meaning import compute

__all__ = ["cast", "saturate_cast", "to_complex64", "to_complex128", "to_double", "to_float", "to_int32", "to_int64"]

_CASTABLE = ANY_NUMBERS | BOOLS


@export("cast")
@or_ragged("unary")
def cast(x: Any, dtype: Any, name: str | None = None) -> Any:
    """`x` as another dtype. Floats round toward zero, integers wrap around, and an imaginary part may be dropped."""
    dtype = as_dtype(dtype).base_dtype
    with name_scope(name, "Cast", [x]) as scope:
        if isinstance(x, IndexedSlices):
            return IndexedSlices(cast(x.values, dtype, scope), x.indices, x.dense_shape)
        if isinstance(x, SparseTensor):
            return SparseTensor(x.indices, cast(x.values, dtype, scope), x.dense_shape)
        x = convert_to_tensor(x, name="x")
        source = x.dtype.base_dtype
        return x if source is dtype else make_op("Cast", [x], scope, SrcT=source, DstT=dtype, Truncate=False)


def _cast_value(op: Operation) -> np.ndarray | None:
    [x], dtype = op.inputs, op.attrs["DstT"]
    if x.dtype.base_dtype not in _CASTABLE or dtype not in _CASTABLE:
        return None
    if (value := constant_value(x)) is not None:
        value = value if dtype.is_complex or dtype.is_bool else value.real
        return compute("cast", [value], dtype.numpy, value.shape, {})
    return on_integers(int)(op) if dtype.is_integer else None


@op(
    "Cast",
    signature="SrcT -> y=DstT; DstT:type Truncate==False",
    shape=same_as_input,
    dtype=dtype_attr("DstT"),
    value=_cast_value,
)
def lower_cast(b: Lowering, x: Value, *, DstT: DType) -> Value:
    source = b.op.inputs[0].dtype.base_dtype
    if source not in _CASTABLE or DstT not in _CASTABLE:
        raise b.error(errors.UnimplementedError, f"Cast {source.name} to {DstT.name} is not supported")
    if source.is_complex and DstT.is_bool:
        return b.not_equal(x, 0)
    return b.cast(x if DstT.is_complex else b.real(x), DstT.numpy)


@gradient("Cast")
def cast_gradient(op: Operation, grad: Tensor) -> Tensor:
    return cast(grad, op.inputs[0].dtype)


def _cast_to(dtype: DType, default_name: str) -> Callable[..., Any]:
    def function(x: Any, name: str | None = default_name) -> Any:
        return cast(x, dtype, name)

    function.__doc__ = f"`x` as {dtype.name}."
    return function


to_float, to_double = _cast_to(dtypes.float32, "ToFloat"), _cast_to(dtypes.float64, "ToDouble")
to_int32, to_int64 = _cast_to(dtypes.int32, "ToInt32"), _cast_to(dtypes.int64, "ToInt64")
to_complex64, to_complex128 = _cast_to(dtypes.complex64, "ToComplex64"), _cast_to(dtypes.complex128, "ToComplex128")


@export("saturate_cast")
@or_ragged("unary")
def saturate_cast(value: Any, dtype: Any, name: str | None = None) -> Tensor:
    """`cast`, with whatever is out of range first brought to the nearest end of it."""
    dtype = as_dtype(dtype).base_dtype
    with name_scope(name, "saturate_cast", [value]) as scope:
        value = check_dtype("saturate_cast", "value", convert_to_tensor(value, name="value"), NUMBERS)
        source = value.dtype.base_dtype
        for op_type, end, sign in (("Maximum", "min", -1), ("Minimum", "max", 1)):
            ours, theirs = (np.array(getattr(d, end), d.numpy).item() for d in (source, dtype))
            if sign * ours > sign * theirs:
                limit = source.numpy.type(theirs)
                if sign * limit.item() > sign * theirs:  # the greatest int32 rounds up as a float32
                    limit = np.nextafter(limit, source.numpy.type(0))
                value = make_uniform_op(op_type, NUMBERS, {"x": value, end: limit})
        return cast(value, dtype, scope)


# `tf.dtypes` has these too, and that module lies below the front end.
vars(dtypes).update(cast=cast, saturate_cast=saturate_cast)


export_names(__name__, "to_complex128 to_complex64 to_double to_float to_int32 to_int64", "")
