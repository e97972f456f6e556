"""Changes to a graph's nodes before any op is made. Only the importer knows the types that start with "_"."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, cast

from fuseflow import dtypes
from fuseflow.formats import messages
from fuseflow.formats.tensors import padding_bytes
from fuseflow.frontend.graph.registry import declare
from fuseflow.frontend.graph.signatures import Signature
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.graphdef.importing.nesting import ENTER, SWITCH
from fuseflow.frontend.graphdef.nodes import HELPER, NATIVE, NATIVE_INPUTS, RECALLS, Node, Port, complete

LAST_PRODUCER_WITHOUT_SCALAR_PLACEHOLDERS = 21  # until then, the shape [] of a Placeholder meant "unknown"
MAX_UNLISTED_BYTES = 2**16  # of quantized weights that only repeat the last value; more would escape the graph's limit

# By the number of each quantized DataType, the integers that it is stored as.
_LEVEL_DTYPES = {11: dtypes.int8, 12: dtypes.uint8, 13: dtypes.int32, 15: dtypes.int16, 16: dtypes.uint16}
_PUSH, _POP = ("StackPush", "StackPushV2"), ("StackPop", "StackPopV2")
declare("ControlTrigger", signature="->")
declare("StackV2", signature="int32 -> handle=resource; elem_type:type stack_name=''")
declare("Stack", signature="-> handle=string; elem_type:type stack_name=''")
declare("StackPushV2", signature="resource T -> T; swap_memory=False")
declare("StackPush", signature="string T -> T; swap_memory=False")
declare("StackPopV2", signature="resource -> elem=elem_type; elem_type:type")
declare("StackPop", signature="string -> elem=elem_type; elem_type:type")


def origin(nodes: Mapping[str, Node], port: Port) -> Node:
    """The node that made a handle, which may since have passed into branches and loops and through stacks."""
    node = nodes[port.node]
    for _ in nodes:  # no chain is longer, unless it is a cycle
        if node.problem or node.type not in (*ENTER, *SWITCH, "Identity", "_Recalled", "_Unguarded"):
            break
        node = nodes[(node.uses or node.inputs)[0].node]
    return node


def widen_old_shapes(nodes: Mapping[str, Node], producer: int) -> None:
    old_types = ("Variable", "Placeholder") if producer <= LAST_PRODUCER_WITHOUT_SCALAR_PLACEHOLDERS else ("Variable",)
    for node in nodes.values():
        if node.type in old_types and not node.problem and node.attrs["shape"].rank == 0:
            node.attrs["shape"] = TensorShape(None)


def unpack_quantized_weights(nodes: Mapping[str, Node]) -> None:
    """A quantized constant that is only dequantized becomes one of plain integers."""
    readers = [node for node in nodes.values() if node.type == "Dequantize" and node.inputs]
    if not readers:
        return
    shared = {port.node for node in nodes.values() for port in node.inputs[node.type == "Dequantize" :]}
    unpacked = set()
    for weights in {nodes[node.inputs[0].node] for node in readers}:
        value: Any = weights.attrs.get("value")
        if weights.type != "Const" or weights.name in shared or not isinstance(value, messages.AttrValue):
            continue
        if (dtype := _LEVEL_DTYPES.get(value.tensor.dtype)) is not None:
            plain = copy.copy(value)
            plain.tensor.dtype = int(dtype)
            if padding_bytes(plain.tensor) <= MAX_UNLISTED_BYTES:
                weights.attrs, weights.problem = {"value": attr_values.decode(plain), "dtype": dtype}, None
                unpacked.add(weights.name)
    for node in readers:
        if node.inputs[0].node in unpacked:
            node.attrs["T"], node.problem = nodes[node.inputs[0].node].attrs["dtype"], None
            complete(node, cast(Signature, node.signature))


def restore_own_ops(nodes: dict[str, Node]) -> None:
    """Puts fuseflow's own ops back in place of their expansions."""
    helpers = {name for name, node in nodes.items() if HELPER in node.private}
    if not helpers and not any(NATIVE in node.private for node in nodes.values()):
        return
    for name in helpers:
        del nodes[name]
    for node in nodes.values():
        try:
            if RECALLS in node.private:
                node.type, node.inputs, node.uses = "_Recalled", [], [_recalled(node, *node.private[RECALLS])]
            elif NATIVE in node.private:
                native, count = node.private[NATIVE], node.private[NATIVE_INPUTS]
                node.type, node.inputs = native.name, node.inputs[len(node.inputs) - count :]
                node.attrs = {name: attr_values.decode(attr) for name, attr in native.attr.items()}
        except (AttributeError, KeyError, TypeError, ValueError):
            raise node.error("has corrupt notes on the fuseflow op that it stands for") from None
        if lost := [name for name in node.sources if name not in nodes]:
            raise node.error(f"needs '{lost[0]}', which is missing, or is inside the expansion of a fuseflow op")


def _recalled(node: Node, written_name: str, source: str) -> Port:
    """The tensor that was called `source` when the node had its written name. A scope may have come or gone since."""
    if node.name.endswith(written_name):
        return Port.parse(node.name.removesuffix(written_name) + source)
    return Port.parse(source.removeprefix(written_name.removesuffix(node.name)))


def connect_stacks(nodes: Mapping[str, Node]) -> None:
    """The gradient of a loop pops what the loop pushed. Each pop comes to name that tensor, and the stacks go."""
    pushes: defaultdict[Node, list[Node]] = defaultdict(list)
    for node in nodes.values():
        if node.type in _PUSH and not node.problem:
            pushes[origin(nodes, node.inputs[0])].append(node)
    pops = {node: origin(nodes, node.inputs[0]) for node in nodes.values() if node.type in _POP and not node.problem}
    if not pushes:
        return
    for pop, stack in pops.items():
        if len(pushes[stack]) == 1:
            pop.type, pop.uses = "_Recalled", [pushes[stack][0].inputs[1]]
    # TensorFlow also guards a pop with the predicates of conds around the whole loop, which no Merge closes.
    for node in nodes.values():
        is_guard = node.type in SWITCH and not node.problem and origin(nodes, node.inputs[0]) in pushes
        if is_guard and nodes[node.inputs[1].node].attrs.get("is_constant"):
            node.type, node.inputs = "_Unguarded", node.inputs[:1]
    idle = {push.name for found in pushes.values() for push in found}
    for node in nodes.values():
        # These edges only keep pushes and pops in order.
        node.controls = [] if node.type == "ControlTrigger" else [name for name in node.controls if name not in idle]
        if node.name in idle:
            node.type, node.uses = "_Recalled", [node.inputs[1]]
        elif node.type in ("Stack", "StackV2", "ControlTrigger"):
            node.type = "_Unused"


def join_broadcast_gradients(nodes: Mapping[str, Node]) -> None:
    """Sums over the axes of BroadcastGradientArgs become SumToShape, which needs no sizes before the run.

    Their results keep axes of size 1, which makes no difference to the Reshape that ends each such gradient.
    """
    for reshape in nodes.values():
        if reshape.type != "Reshape" or reshape.problem:
            continue
        node = nodes[reshape.inputs[0].node]
        node = nodes[node.inputs[0].node] if node.type == "Neg" and not node.problem else node
        if node.type == "Sum" and not node.problem and not node.attrs["keep_dims"]:
            axes, side = nodes[node.inputs[1].node], node.inputs[1].output
            if axes.type == "BroadcastGradientArgs" and axes.inputs[side : side + 1] == reshape.inputs[1:]:
                node.type, node.attrs, node.inputs[1] = "SumToShape", {}, reshape.inputs[1]
                for each in (node, nodes[reshape.inputs[0].node]):
                    each.private.pop("_output_shapes", None)
