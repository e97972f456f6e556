"""What the op families use to check their arguments and make their ops."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor, is_tensor
from fuseflow.frontend.graph.registry import op_def
from fuseflow.frontend.graph.scopes import get_default_graph, name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor

BOOLS = frozenset({dtypes.bool})
FLOATS = frozenset({dtypes.float16, dtypes.float32, dtypes.float64})
INDICES = frozenset({dtypes.int32, dtypes.int64})
SIGNED_INTEGERS = INDICES | {dtypes.int8, dtypes.int16}
INTEGERS = SIGNED_INTEGERS | {dtypes.uint8, dtypes.uint16, dtypes.uint32, dtypes.uint64}
SIGNED = FLOATS | SIGNED_INTEGERS
NUMBERS = FLOATS | INTEGERS  # the real ones
COMPLEX = frozenset({dtypes.complex64, dtypes.complex128})
INEXACT = FLOATS | COMPLEX
ANY_NUMBERS = NUMBERS | COMPLEX

# TensorFlow truncates NumPy's floats for these inputs, so programs pass `np.ones(n)`. It refuses Python's.
_INT32_BY_DEFAULT = frozenset(
    {"axis", "dim", "dimension", "dims", "multiples", "paddings", "perm", "reduction_indices"}
)

# Values that convert to tensors. The keys of a mapping name the constants, as in "add/y".
Inputs = Sequence[Any] | Mapping[str, Any]


def _named(inputs: Inputs) -> Mapping[str, Any]:
    if type(inputs) is dict or (type(inputs) is not list and isinstance(inputs, Mapping)):  # an ABC is slow to ask
        return inputs
    return {f"input_{i}": value for i, value in enumerate(inputs)}


def make_operation(
    op_type: str, inputs: Inputs, /, name: str | None = None, default_name: str | None = None, **attrs: Any
) -> Operation:
    """Adds an op to the graph of its inputs, each of which is converted to a tensor on its own."""
    named, refs = _named(inputs), op_def(op_type).refs
    with name_scope(name or default_name or op_type, values=named.values()) as scope:
        tensors = [
            x if type(x) is Tensor else convert_to_tensor(x, name=key, as_ref=i in refs)
            for i, (key, x) in enumerate(named.items())
        ]
        return get_default_graph().create_op(op_type, tensors, name=scope, attrs=attrs)


def make_op(
    op_type: str, inputs: Inputs, /, name: str | None = None, default_name: str | None = None, **attrs: Any
) -> Any:
    """Like `make_operation`, but gives the op's one output, or the list of several, or the op if it has none."""
    op = make_operation(op_type, inputs, name, default_name, **attrs)
    return op.outputs[0] if len(op.outputs) == 1 else list(op.outputs) or op


def make_uniform_op(
    op_type: str,
    allowed: Collection[DType] | None,
    inputs: Inputs,
    /,
    name: str | None = None,
    default_name: str | None = None,
    **attrs: Any,
) -> Any:
    """`make_op` for an op whose inputs all have one dtype, which must be among `allowed`."""
    with name_scope(name or default_name or op_type, values=_named(inputs).values()) as scope:
        return make_op(op_type, convert_alike(op_type, allowed, inputs), scope, **attrs)


def convert_alike(op_type: str, allowed: Collection[DType] | None, inputs: Inputs) -> list[Tensor]:
    """The inputs as tensors of one dtype among `allowed`: that of the first tensor, or else of the first input.

    A list that holds tensors is cast to the dtype of a tensor before it.
    """
    named = _named(inputs)
    leader, dtype = "", None
    for key, value in named.items():
        if (found := first_tensor(value)) is None:
            continue
        if dtype is None:
            leader, dtype = key, found.dtype.base_dtype
        elif found.dtype.base_dtype is not dtype and (found is value or not is_tensor(named[leader])):
            raise TypeError(
                f"Input '{key}' of '{op_type}' Op has type {found.dtype.base_dtype.name} "
                f"that does not match type {dtype.name} of argument '{leader}'."
            )
    if dtype is None and allowed is not None:
        dtype = _implied_dtype(allowed, named.values())
    tensors = []
    for key, value in named.items():
        try:
            tensors.append(convert_to_tensor(value, dtype, key))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"Cannot convert the input '{key}' of '{op_type}' to a tensor: {error}") from None
        dtype = check_dtype(op_type, key, tensors[-1], allowed).dtype.base_dtype
    return tensors


def _implied_dtype(allowed: Collection[DType], values: Iterable[Any]) -> DType | None:
    """The dtype for constants where the op takes only one, or where they are empty and cannot be the usual floats."""
    if len(allowed) == 1:
        return next(iter(allowed))
    if dtypes.float32 not in allowed and dtypes.int32 in allowed and is_empty_list(next(iter(values), None)):
        return dtypes.int32
    return None


def is_empty_list(value: Any) -> bool:
    """Whether `value` is a list, or nested lists, without elements. That has no dtype of its own."""
    return isinstance(value, list | tuple | range) and all(map(is_empty_list, value))


def check_dtype(op_type: str, parameter: str, tensor: Tensor, allowed: Collection[DType] | None) -> Tensor:
    """`tensor`, if its dtype is among `allowed`. None allows any."""
    if allowed is not None and tensor.dtype.base_dtype not in allowed:
        raise TypeError(
            f"Value passed to parameter '{parameter}' of '{op_type}' has DataType {tensor.dtype.base_dtype.name} "
            f"not in list of allowed values: {', '.join(sorted(dtype.name for dtype in allowed))}"
        )
    return tensor


def convert_index(op_type: str, parameter: str, value: Any) -> Tensor:
    """Axes, sizes or indices as an int32 or int64 tensor. An empty list becomes int32."""
    is_empty = is_empty_list(value)
    is_empty |= isinstance(value, np.ndarray) and not value.size and value.dtype.kind == "f"  # as np.array([]) is
    is_of_floats = isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "f"
    if is_of_floats and (parameter in _INT32_BY_DEFAULT or op_type in ("BroadcastTo", "Reshape")):
        value = value.astype(np.int32)
    tensor = convert_to_tensor(value, dtypes.int32 if is_empty else None, parameter)
    return check_dtype(op_type, parameter, tensor, INDICES)


def renamed_argument(new_name: str, new_value: Any, old_name: str, old_value: Any) -> Any:
    """The value of an argument that also has a deprecated name, as `keepdims` has `keep_dims`."""
    if old_value is None:
        return new_value
    if new_value is not None:
        raise ValueError(f"Cannot specify both '{old_name}' and '{new_name}'")
    return old_value
