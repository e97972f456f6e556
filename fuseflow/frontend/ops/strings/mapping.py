"""What the string ops share: most apply a Python function to each element."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import has_ragged, on_elements
from fuseflow.frontend.graph.registry import Rule, not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always, same_as_input
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Value

_STRINGS = always(dtypes.string)


def string_op(op_type: str, shape: Rule = same_as_input, dtype: Rule = _STRINGS, *, signature: str) -> Any:
    not_differentiable(op_type)
    return op(op_type, signature=signature, shape=shape, dtype=dtype)


def make_string_op(op_type: str, inputs: dict[str, Any], name: str | None, /, **attrs: Any) -> Any:
    """`make_op` for one whose inputs are all strings. With a ragged one among them, it must be elementwise."""
    if has_ragged(x for x in inputs.values() if not isinstance(x, list | tuple)):
        return on_elements(
            lambda *flat: make_string_op(op_type, dict(zip(inputs, flat)), name, **attrs), inputs.values()
        )
    with name_scope(name, op_type, inputs.values()) as scope:
        try:
            tensors = [convert_to_tensor(x, dtypes.string, key) for key, x in inputs.items()]
        except (TypeError, ValueError) as error:
            raise TypeError(f"'{op_type}' takes strings as {' and '.join(inputs)}: {error}") from None
        return make_op(op_type, tensors, scope, **attrs)


def for_each(b: Lowering, function: Callable[..., Any], *operands: Value) -> tuple[Value, ...]:
    """The current op's output, which has `function` of the elements of the operands. They are broadcast."""
    dtype, shape = b.op.outputs[0].dtype.numpy, operands[0].shape

    def call(*arrays: np.ndarray) -> list[np.ndarray]:
        first, *others = (np.broadcast_to(array, arrays[0].shape).ravel().tolist() for array in arrays)
        with np.errstate(over="ignore"):
            return [np.array(list(map(function, first, *others)), dtype).reshape(arrays[0].shape)]

    return b.host(call, operands, [(dtype, shape)])


def as_text(data: bytes) -> str:
    """UTF-8 decoded, such that `as_bytes` gives back even what is not valid."""
    return data.decode(errors="surrogateescape")


def as_bytes(text: str | bytes) -> bytes:
    return text.encode(errors="surrogateescape") if isinstance(text, str) else text
