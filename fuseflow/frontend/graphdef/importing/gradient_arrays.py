"""Ties the nodes of each TensorArray to its creation, and makes those of gradient arrays work on gradient lists.

control/tensor_array_import.py then makes their ops.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Hashable, Mapping

from fuseflow.frontend.graph.registry import declare
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.graphdef.importing.nesting import ENTER, EXIT, MERGE, NEXT_ITERATION, SWITCH
from fuseflow.frontend.graphdef.importing.node_passes import origin
from fuseflow.frontend.graphdef.nodes import Node, Port

# Each op that reads, with the one that writes and that it is the gradient of.
_WRITER_OF = {
    "TensorArrayReadV3": "TensorArrayWriteV3",
    "TensorArrayGatherV3": "TensorArrayScatterV3",
    "TensorArrayConcatV3": "TensorArraySplitV3",
}
_PASSING = (*ENTER, *EXIT, *MERGE, *NEXT_ITERATION, *SWITCH, "Identity", "Add", "AddV2", "AddN")
_ZEROS = ("Const", "Fill", "ZerosLike")
declare("TensorArrayGradV3", signature="resource float32 -> grad_handle=resource flow_out=float32; source:str")


def prepare_arrays(nodes: dict[str, Node]) -> None:
    """Gives the ops of each array what its creation says of it, and rewrites those of gradient arrays."""
    users = [node for node in nodes.values() if node.type in (*_WRITER_OF, *_WRITER_OF.values()) and not node.problem]
    identities = {node: _array_of(nodes, node) for node in users}
    writes: defaultdict[Hashable, list[tuple[str, list[Port]]]] = defaultdict(list)
    for node, (creation, sources) in identities.items():
        if creation.type == "TensorArrayV3" and not creation.problem:
            node.private["_creation"] = creation.attrs
        if node.type not in _WRITER_OF:
            writes[creation, sources, node.type].append((node.name, node.inputs[1:3]))
    flows = []
    for node, (creation, sources) in identities.items():
        if not sources:
            continue
        is_read = node.type in _WRITER_OF
        flows.append(node.inputs[-1].node if is_read else node.name)
        if is_read and (written := _differentiated(node, writes[creation, sources[1:], _WRITER_OF[node.type]])):
            value, *lengths = written if node.type == "TensorArrayConcatV3" else written[1:]
            shape = Node(f"{node.name}/shape", "_ShapeOf", uses=[value], anchors=[node.inputs[0].node])
            nodes[shape.name], node.uses = shape, [Port(shape.name, 0), *lengths]
        elif is_read:
            node.problem = "the write that it is the gradient of cannot be found"
            continue
        if "_creation" in node.private and not creation.attrs["dynamic_size"]:
            node.uses.append(creation.inputs[0])
        # The handle and the forward flow would only make the gradient recall whole arrays.
        node.anchors, node.controls = node.controls + [port.node for port in node.inputs], []
        node.inputs = node.inputs[1:] if is_read else node.inputs[1:-1]
        node.type = f"_Gradient{node.type}"
    _retype_gradient_flows(nodes, flows)


def _array_of(nodes: Mapping[str, Node], node: Node) -> tuple[Node, tuple[str, ...]]:
    """The creation of a node's array, and the names of the gradients that lead to that one, the last first."""
    sources: list[str] = []
    while (node := origin(nodes, node.inputs[0])).type == "TensorArrayGradV3" and len(sources) < len(nodes):
        if node.problem:
            break
        sources.append(node.attrs["source"])
    return node, tuple(sources)


def _differentiated(read: Node, writes: list[tuple[str, list[Port]]]) -> list[Port] | None:
    """The operands of the write whose gradient `read` gives. Among several, only its scope "<write>_grad" tells."""
    scope = read.name.rpartition("_grad")[0][::-1]
    likeness = [len(os.path.commonprefix([scope, name[::-1]])) for name, _ in writes]
    return writes[likeness.index(max(likeness))][1] if writes and likeness.count(max(likeness)) == 1 else None


def _retype_gradient_flows(nodes: dict[str, Node], seeds: list[str]) -> None:
    """The flows of gradient arrays are added up as gradients are, so they can be the gradient lists themselves."""

    def passed(node: Node) -> list[Port]:
        return [] if node.type not in _PASSING or node.problem else node.inputs[: 1 if node.type in SWITCH else None]

    neighbours: defaultdict[str, list[str]] = defaultdict(list)
    for node in nodes.values() if seeds else ():
        for port in passed(node):
            neighbours[node.name].append(port.node)
            if nodes[port.node].type not in _ZEROS:  # other ops may share those
                neighbours[port.node].append(node.name)
    for node in map(nodes.__getitem__, reachable(seeds, neighbours.__getitem__)):
        for i, port in enumerate(passed(node)):
            if nodes[port.node].type in _ZEROS:
                zero = Node(f"{node.name}/zero_{i}", "GradientListZero", anchors=[port.node])
                nodes[zero.name], node.inputs[i] = zero, Port(zero.name, 0)
        if node.type in ("Add", "AddV2"):
            node.type = "AddN"
        if node.type == "Identity":
            node.anchors, node.controls = node.controls, []
