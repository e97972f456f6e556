"""Each public function here stands around the one of its name in tf2onnx, which is its first argument."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.libraries.converting.node_graph import NodeGraph
from fuseflow.libraries.converting.node_writing import DEPTH


def _tensors(graph: Graph, names: Sequence[str] | None) -> list[Tensor]:
    return [graph.get_tensor_by_name(name) for name in names or ()]


def _with_shapes(graph: Graph, inputs: Sequence[Tensor], stated: Mapping[str, Any]) -> Graph:
    """As tf2onnx does for TensorFlow: shapes are stated or assumed, and a new import carries them through."""
    version = graph.shape_version
    for name, shape in stated.items():
        graph.get_tensor_by_name(name).set_shape([None if size in (None, -1) else size for size in shape])
    assume_shape = importlib.import_module("tf2onnx.shape_inference").infer_shape_for_op
    for x in inputs:
        if x.op.type == "Placeholder":
            assume_shape(x.op)
    if graph.shape_version == version:
        return graph
    with Graph().as_default() as copied:
        tf.import_graph_def(graph.as_graph_def(add_shapes=True), name="")
    return copied


def graphs_from_tf(
    convert: Callable[..., Any],
    graph: Graph,
    input_names: Sequence[str] | None,
    output_names: Sequence[str] | None,
    shape_override: Mapping[str, Any] | None = None,
    *others: Any,
    **options: Any,
) -> Any:
    """This is where tf2onnx starts to walk a graph."""
    if not output_names:
        raise ValueError("tf2onnx needs the names of the outputs")
    graph = _with_shapes(graph, _tensors(graph, input_names), shape_override or {})
    nodes = NodeGraph(graph, _tensors(graph, input_names), _tensors(graph, output_names))
    return convert(nodes, input_names, output_names, shape_override, *others, **options)


def infer_shape(infer: Callable[..., Any], graph: NodeGraph, shape_override: Any) -> NodeGraph:
    """It has its shapes already, and the new import that tf2onnx would make would undo it."""
    return graph


def run_internal(rewrite_loops: Callable[..., Any], rewriter: Any, *others: Any, **options: Any) -> Any:
    """It takes the loops in the order of a set, and fails unless a loop comes before the one around it."""
    rewriter.g.get_nodes().sort(key=lambda node: -node.get_attr_value(DEPTH, 0) if node.type == "LoopCond" else 0)
    return rewrite_loops(rewriter, *others, **options)


def freeze_session(freeze: Callable[..., Any], sess: Any, *others: Any, **options: Any) -> Any:
    """tf2onnx finds a table's entries by its `shared_name`, and many tables have none."""
    frozen = freeze(sess, *others, **options)
    if isinstance(frozen, tuple):
        graph_def, tables = frozen
        for node in graph_def.node:
            if node.op == "HashTableV2" and not node.attr["shared_name"].s:
                table = sess.graph.get_operation_by_name(node.name)
                types = {"Tkeys": table.attrs["key_dtype"], "Tvalues": table.attrs["value_dtype"]}
                node.attr["shared_name"].s = name = f"table:{node.name}".encode()
                tables[name] = tuple(sess.run(tf.raw_ops.LookupTableExportV2(table_handle=table.outputs[0], **types)))
    return frozen
