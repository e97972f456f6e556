"""How the ops that make a resource, and those that use one, are lowered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.frontend.graph.registry import Rule, not_differentiable, op
from fuseflow.frontend.graph.shape_rules import always, no_outputs, scalar
from fuseflow.frontend.lowering.lowering import Lowering, origin_of
from fuseflow.frontend.lowering.rank_guesses import HostCall
from fuseflow.frontend.lowering.resources import SHARED, Request
from fuseflow.ir import Builder, Value

Element = Sequence[np.ndarray]  # the components of one item of a queue or a dataset


def stateful_op(
    op_type: str, shape: Rule = no_outputs, dtype: Rule = no_outputs, **record: Any
) -> Callable[[Any], Any]:
    """Defines an op type that uses a resource. By default it has no outputs."""
    not_differentiable(op_type)
    return op(op_type, shape=shape, dtype=dtype, stateful=True, **record)


def resource_op(op_type: str, shape: Rule = scalar, **record: Any) -> Callable[[Any], Any]:
    """Defines an op type whose one output is a handle."""
    return stateful_op(op_type, shape, always(dtypes.resource), **record)


def handle_of(b: Lowering, make: Callable[[], Any], signature: Any = None) -> Value:
    """The current op's resource. Ops that have one `shared_name` share it, and must agree on its `signature`."""
    shared = b.op.attrs.get("shared_name")
    if shared and (container := b.op.attrs.get("container")):
        shared = f"{container}:{shared}"
    name = SHARED + f"{shared}".encode() if shared else b.op.name.encode()
    b.inputs.resources.declare(b.op, origin_of(b.op), name, (b.op.type, signature), make)
    return b.constant(np.array(name, object))


def output_types(b: Lowering) -> list[tuple[np.dtype, Any]]:
    """Those of the current op, for a host call that computes its outputs."""
    return [(y.dtype.numpy, y.shape.sizes) for y in b.op.outputs]


def call_on(
    b: Lowering, kind: type, method: Callable[..., Any], handle: Value, *operands: Value, types: Any = None
) -> Sequence[Value]:
    """The current op's outputs, which `method(resource, *arrays)` gives."""
    resources = b.inputs.resources

    def call(name: np.ndarray, *arrays: np.ndarray) -> Element:
        return method(resources.find(name.item(), kind), *arrays) or []

    return b.host(call, [b.conform(handle, []), *operands], types or output_types(b))


def in_two_parts(b: Lowering, ask: Callable[..., Request], operands: Sequence[Value]) -> Sequence[Value | None] | None:
    """Makes the current op's request, or waits for it, if it comes twice in the step's order: see blocking.py."""
    resources, key = b.inputs.resources, b.op

    def start(*arrays: np.ndarray) -> Element:
        resources.started.requests[key] = ask(*arrays)
        return []

    def finish() -> Element:
        return resources.wait(resources.started.requests.pop(key)) or []

    if b.op in b.asked:
        b.asked.remove(b.op)
        return b.host(finish, [], output_types(b))
    if b.waits_later:
        b.asked.add(b.op)
        Builder.host(b, HostCall(b.op, start, is_request=True), operands, [])
        return [None] * len(b.op.outputs)
    return None


def request_of(
    b: Lowering, kind: type, ask: Callable[..., Request], handle: Value, *operands: Value
) -> Sequence[Value | None]:
    """`call_on` for an op that may block, whose outputs answer the request `ask(resource, *arrays)`."""
    resources = b.inputs.resources

    def ask_by_name(name: np.ndarray, *arrays: np.ndarray) -> Request:
        return ask(resources.find(name.item(), kind), *arrays)

    if (results := in_two_parts(b, ask_by_name, [b.conform(handle, []), *operands])) is not None:
        return results
    return call_on(b, kind, lambda *arguments: resources.wait(ask(*arguments)), handle, *operands)


def blank(dtype: np.dtype) -> Any:
    """What pads a tensor of this type by default."""
    return b"" if dtype.kind == "O" else 0


def padded_stack(parts: Sequence[np.ndarray], sizes: Sequence[int | None], padding: Any) -> np.ndarray:
    """Arrays of one rank, stacked after padding each to `sizes`. A size None is that of the longest."""
    shape = [max(part.shape[axis] for part in parts) if size is None else size for axis, size in enumerate(sizes)]
    batch = np.empty((len(parts), *shape), parts[0].dtype)
    batch[...] = np.array(padding, batch.dtype)
    for i, part in enumerate(parts):
        corner: Any = (i, *map(slice, part.shape), ...)
        batch[corner] = part
    return batch


def rows_of(arrays: Element) -> list[Element]:
    """The elements that are the slices of these arrays along their first axis."""
    return [[array[i, ...] for array in arrays] for i in range(len(arrays[0]))]
