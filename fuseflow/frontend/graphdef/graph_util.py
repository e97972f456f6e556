"""`tf.graph_util`, which makes GraphDefs from GraphDefs, and `write_graph`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.formats import files, messages, paths
from fuseflow.formats.message_files import write_message
from fuseflow.formats.tensors import tensor_to_proto
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.graphdef.importing.importer import as_graph_def, import_graph_def
from fuseflow.frontend.graphdef.nodes import RECALLS

_VARIABLES = ("Variable", "VariableV2")
_PASSING = ("Enter", "Identity", "RefEnter", "RefIdentity", "RefSwitch", "Snapshot", "Switch")


@export("io.write_graph", "train.write_graph")
def write_graph(graph_or_graph_def: Any, logdir: files.Path, name: files.Path, as_text: bool = True) -> str:
    """Writes a Graph or any message to a file in `logdir`, which is made if need be, and gives the path."""
    message = graph_or_graph_def.as_graph_def() if isinstance(graph_or_graph_def, Graph) else graph_or_graph_def
    if not hasattr(message, "SerializeToString"):
        raise TypeError(f"write_graph needs a Graph or a GraphDef, not {message!r}")
    files.makedirs(logdir)
    write_message(message, path := paths.join(logdir, name), as_text)
    return path


def node_name(text: str) -> str:
    """The node that one of a NodeDef's inputs names."""
    return text.removeprefix("^").partition(":")[0]


def _first_input(node: Any) -> str | None:
    return node_name(node.input[0]) if node.input else None


def _colocated_with(node: Any) -> list[str]:
    return (
        [group.decode().removeprefix("loc:@") for group in node.attr["_class"].list.s] if "_class" in node.attr else []
    )


def _needed(graph_def: Any, dest_nodes: Iterable[str]) -> list[Any]:
    if isinstance(dest_nodes, str):
        raise TypeError("dest_nodes must be a list.")
    nodes = {node.name: node for node in graph_def.node}

    def sources(name: str) -> list[str]:
        if name not in nodes:
            raise AssertionError(f"{name} is not in graph")
        return [*map(node_name, nodes[name].input), *filter(nodes.__contains__, _colocated_with(nodes[name]))]

    needed = reachable(dest_nodes, sources)
    return [node for node in graph_def.node if node.name in needed]


def _with_nodes(like: Any, nodes: Iterable[Any]) -> Any:
    graph_def = messages.GraphDef(versions=like.versions, library=like.library)
    graph_def.node.extend(nodes)
    return graph_def


@export("graph_util.extract_sub_graph")
def extract_sub_graph(graph_def: Any, dest_nodes: Iterable[str]) -> Any:
    """The nodes that have these names, and all that they depend on."""
    return _with_nodes(graph_def := as_graph_def(graph_def), _needed(graph_def, dest_nodes))


@export("graph_util.convert_variables_to_constants")
def convert_variables_to_constants(
    sess: Any,
    input_graph_def: Any,
    output_node_names: Iterable[str],
    variable_names_whitelist: Collection[str] | None = None,
    variable_names_blacklist: Collection[str] | None = None,
) -> Any:
    """What the named nodes need of a GraphDef, with each variable as a constant of the value that it has in `sess`."""
    graph_def = as_graph_def(input_graph_def)
    if any(node.op == "VarHandleOp" for node in graph_def.node):
        # Through an import, every use of a resource variable, even in a function, becomes that of a plain one.
        with Graph().as_default() as graph:
            import_graph_def(graph_def, name="")
        graph_def = graph.as_graph_def()
    frozen = extract_sub_graph(graph_def, output_node_names)
    names = [
        node.name
        for node in frozen.node
        if node.op in _VARIABLES
        and (variable_names_whitelist is None or node.name in variable_names_whitelist)
        and node.name not in (variable_names_blacklist or ())
    ]
    values = dict(zip(names, sess.run([sess.graph.get_tensor_by_name(f"{name}:0") for name in names])))
    constants = set(values)
    for node in frozen.node:
        if node.name in values:
            dtype = node.attr["dtype"].type
            node.op = "Const"
            node.ClearField("attr")
            node.ClearField("input")
            node.attr["dtype"].type = dtype
            tensor_to_proto(np.asarray(values.pop(node.name), dtypes.as_dtype(dtype).numpy), node.attr["value"].tensor)
    while users := [
        x for x in frozen.node if x.op in _PASSING and x.name not in constants and _first_input(x) in constants
    ]:
        for node in users:
            node.op = "Identity" if node.op == "Snapshot" else node.op.removeprefix("Ref")
            constants.add(node.name)
    return frozen


@export("graph_util.remove_training_nodes")
def remove_training_nodes(input_graph: Any, protected_nodes: Collection[str] | None = None) -> Any:
    """A GraphDef without its Identity and CheckNumerics nodes, but for those that are protected or carry control."""
    graph_def = as_graph_def(input_graph)
    kept = set(protected_nodes or ())
    for node in graph_def.node:
        controls = [text[1:] for text in node.input if text.startswith("^")]
        kept.update(controls, _colocated_with(node), [node.name] if controls else [])
        kept.update([node.name] if any(name.startswith("_fuseflow") for name in node.attr) else [])
    removed = {
        x.name: x.input[0] for x in graph_def.node if x.op in ("Identity", "CheckNumerics") and x.name not in kept
    }
    # The gradient of a loop names the tensors that it recalls.
    for node in graph_def.node:
        if RECALLS in node.attr:
            removed.pop(node_name(node.attr[RECALLS].list.s[-1].decode()), None)
    result = _with_nodes(graph_def, (node for node in graph_def.node if node.name not in removed))
    for node in result.node:
        node.input[:] = [_source(text, removed) for text in node.input]
    return result


def _source(text: str, removed: Mapping[str, str]) -> str:
    for _ in removed:  # no chain is longer, unless it is a cycle
        if node_name(text) not in removed:
            break
        text = removed[node_name(text)]
    return text


@export("graph_util.tensor_shape_from_node_def_name")
def tensor_shape_from_node_def_name(graph: Graph | None, input_name: str) -> TensorShape:
    """The static shape of the tensor that one of a NodeDef's inputs names."""
    name = input_name if ":" in input_name else f"{input_name}:0"
    return (graph or get_default_graph()).get_tensor_by_name(name).shape
