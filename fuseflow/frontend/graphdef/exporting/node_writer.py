"""Fills in one NodeDef."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow.dtypes import DType
from fuseflow.formats import messages
from fuseflow.frontend.graph.registry import signature_of
from fuseflow.frontend.graph.signatures import REQUIRED, derived_attrs
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.ops.host import give_token


def attrs_of(op: Operation) -> dict[str, Any]:
    """Those attrs of an op that a NodeDef can hold."""
    if callable(op.attrs.get("func")):
        give_token(op)
    return {name: value for name, value in op.attrs.items() if name[0] != "_" and attr_values.is_encodable(value)}


def write_attrs(
    node: Any, attrs: Mapping[str, Any], inputs: Sequence[DType], outputs: Sequence[DType], as_given: bool = False
) -> None:
    """Writes what the signature of the node's type asks for. With no signature, or `as_given`, that is `attrs`."""
    signature = None if as_given else signature_of(node.op)
    if signature is None:
        for name, value in attrs.items():
            attr_values.encode(value, node.attr[name])
        return
    given = {name: attrs[name] for name in signature.attrs if name in attrs}
    derived = derived_attrs(signature.inputs, inputs, given)
    derived = derived_attrs(signature.outputs, outputs, given | derived) | derived if outputs else derived
    for name, value in derived.items():
        attr_values.encode(value, node.attr[name])
    for name, attr in signature.attrs.items():
        value = given.get(name, attr.default)
        is_needless = value is None or value is REQUIRED or (attr.is_recent and attr.is_default(value))
        if name not in derived and not is_needless:
            attr_values.encode(value, node.attr[name], attr.kind)


def input_name(name: str, output: int) -> str:
    return f"{name}:{output}" if output else name


def node_def_of(op: Operation, with_tensors: bool = True) -> Any:
    """An op by itself, under fuseflow's own type, and without the nodes by which tensors enter its block."""
    inputs = [input_name(x.op.name, x.value_index) for x in op.inputs] + [f"^{x.name}" for x in op.control_inputs]
    node = messages.NodeDef(name=op.name, op=op.type, input=inputs, device=op.device)

    def types(tensors: Sequence[Tensor]) -> list[DType]:
        return [x.dtype for x in tensors]

    is_own = "regions" in op.attrs or op.definition.is_foreign
    attrs = {name: x for name, x in attrs_of(op).items() if with_tensors or not isinstance(x, np.ndarray)}
    write_attrs(node, attrs, types(op.inputs), types(op.outputs), as_given=is_own)
    if op.colocated_with:
        node.attr["_class"].list.s.extend(op.colocation_groups())
    return node


def attr_of(op: Operation, name: str) -> Any:
    """What `Operation.get_attr` gives. Asking for a constant's dtype does not copy its value."""
    if op.definition.is_users and name in op.attrs:
        return op.attrs[name]  # a message would round a float, which the gradient's kernel must get whole
    written = node_def_of(op, with_tensors=isinstance(op.attrs.get(name), np.ndarray)).attr
    if name not in written:
        attr = signature.attrs.get(name) if (signature := signature_of(op.type)) else None
        if attr is None or not attr.is_recent:
            raise ValueError(f"Operation '{op.name}' has no attr named '{name}'.")
        attr_values.encode(attr.default, written[name], attr.kind)  # which a file leaves out, for older readers
    return attr_values.as_shown(written[name])
