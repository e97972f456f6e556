"""A graph with an op for each node, which has only what tf2onnx reads of TensorFlow's classes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from fuseflow.dtypes import DType
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.graphdef.nodes import Port
from fuseflow.frontend.lowering.pruning import with_inner
from fuseflow.libraries.converting.node_writing import NodeWriter


@dataclass
class NodeOutput:
    name: str
    dtype: DType
    shape: TensorShape

    def get_shape(self) -> TensorShape:
        return self.shape


class NodeOp:
    def __init__(self, node_def: Any, inputs: list[NodeOutput], outputs: list[NodeOutput]) -> None:
        self.name, self.type, self.node_def = node_def.name, node_def.op, node_def
        self.inputs, self.outputs = inputs, outputs

    def get_attr(self, name: str) -> Any:
        return attr_values.as_shown(self.node_def.attr[name])


def _ops_behind(tensors: Sequence[Tensor], given: Collection[Tensor]) -> Collection[Operation]:
    """With all that a cond or a loop uses, even for results that are not needed, since it is written whole."""

    def sources(op: Operation) -> list[Operation]:
        used = (x for part in with_inner(op) for x in part.inputs)
        return [x.op for x in used if x.op.block is None and x not in given]

    return reachable((x.op for x in tensors if x not in given), sources)


class NodeGraph:
    """The nodes from `inputs` to `outputs`. Those keep their names, whatever they are written as."""

    def __init__(self, graph: Graph, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
        self._functions: dict[str, Any] = {}  # the import has put a copy of each function where it was called
        writer = NodeWriter(graph)
        given = [x for x in inputs if x.op.type != "PlaceholderWithDefault"]  # which tf2onnx makes an optional input
        ops = _ops_behind([*outputs, *inputs], set(given))
        for op in dict.fromkeys(x.op for x in given if x.op not in ops):
            writer.write_as_input(op)
        writer.write_ops(sorted(ops, key=lambda op: op.index), 0)
        ends = [(x.name, writer.wires[x][0]) for x in dict.fromkeys([*inputs, *outputs])]
        renamed = {}
        for name, wire in ends:
            if name != f"{wire.node}:{wire.output}":
                renamed[writer.add(writer.top, writer.fresh("output"), "Identity", [wire], [wire.dtype])[0]] = name

        nodes = {node.name: node for node in writer.graph_def.node}
        sources = {name: [Port.parse(text) for text in node.input if text[0] != "^"] for name, node in nodes.items()}
        roots = [*(wire.node for _, wire in ends), *(wire.node for wire in renamed)]
        needed = reachable(roots, lambda name: [port.node for port in sources[name]])
        if refused := [op for name, op in writer.refused.items() if name in needed]:
            raise NotImplementedError(
                f'tf2onnx cannot convert {refused[0].type} "{refused[0].name}". A TensorArray must be filled by'
                " `unstack`, or by one loop that writes once in each iteration, before it is read"
            )
        results = {
            name: [
                NodeOutput(renamed.get(wire, f"{name}:{wire.output}"), wire.dtype.base_dtype, writer.shape_of(wire))
                for wire in writer.outputs[name]
            ]
            for name in needed
        }
        self._ops = []
        for name in filter(needed.__contains__, nodes):
            node = nodes[name]
            node.input[:] = [text for text in node.input if text[0] != "^"]
            node.device = ""
            for key in [key for key in node.attr if key[0] == "_"]:
                del node.attr[key]
            self._ops.append(NodeOp(node, [results[port.node][port.output] for port in sources[name]], results[name]))

    def get_operations(self) -> list[NodeOp]:
        return list(self._ops)
