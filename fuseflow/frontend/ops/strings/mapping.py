"""What the string ops share: each is a host call on whole arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True, eq=False)
class Bound:
    """The function of a host call, with those of its operands after the first that are constants."""

    function: Callable[..., Sequence[np.ndarray]]
    known: Sequence[Any]  # None for each that the run passes

    def others(self, *given: np.ndarray) -> Sequence[np.ndarray]:
        rest = iter(given)
        return [next(rest) if array is None else array for array in self.known] if given else self.known

    def __call__(self, first: np.ndarray, *given: np.ndarray) -> Sequence[np.ndarray]:
        return self.function(first, *self.others(*given))


def call_with(
    b: Lowering, function: Callable[..., Sequence[np.ndarray]], x: Value, others: Sequence[Value], types: Any
) -> tuple[Value, ...]:
    """A host call of `function(x, *others)`. The others that are constants are not passed through each run."""
    known = [array if (array := b.known(y)) is not None and array.dtype == y.dtype else None for y in others]
    return b.host(Bound(function, known), [x, *(y for y, array in zip(others, known) if array is None)], types)


def for_all(b: Lowering, function: Callable[..., np.ndarray], x: Value, *scalars: Value) -> tuple[Value, ...]:
    """The current op's output, which has the shape of `x`. `function` makes one vector of another and the scalars."""

    def call(strings: np.ndarray, *others: np.ndarray) -> list[np.ndarray]:
        return [function(strings.ravel(), *others).reshape(strings.shape)]

    return call_with(b, call, x, scalars, [(b.op.outputs[0].dtype.numpy, x.shape)])


def for_each(b: Lowering, function: Callable[[Any], Any], x: Value) -> tuple[Value, ...]:
    """The same with a function of one element. With a built-in one, such as `bytes.strip`, no Python runs for each."""
    dtype = b.op.outputs[0].dtype.numpy
    return for_all(b, lambda items: np.fromiter(map(function, items.tolist()), dtype, len(items)), x)


def as_text(data: bytes) -> str:
    """UTF-8 decoded, such that `as_bytes` gives back even what is not valid."""
    return data.decode(errors="surrogateescape")


def as_bytes(text: str | bytes) -> bytes:
    return text.encode(errors="surrogateescape") if isinstance(text, str) else text
