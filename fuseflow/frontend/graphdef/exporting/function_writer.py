"""Makes a FunctionDef of nodes that were written as for a graph."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from fuseflow.formats import messages
from fuseflow.frontend.graph.registry import signature_of
from fuseflow.frontend.graph.signatures import length_of
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.graphdef.nodes import Port

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.exporting.exporter import Wire


def output_name(op_type: str) -> str:
    """Within a function, TensorFlow knows a tensor by the name of its op's output. This is that of an only one."""
    if signature := signature_of(op_type):
        return signature.outputs[0].name or "output"
    return "handle" if "Dataset" in op_type or op_type == "OneShotIterator" else "output"


def _tensor_name(node: Any, index: int) -> str:
    signature = signature_of(node.op)
    if signature is None or len(signature.outputs) < 2:
        return f"{node.name}:{output_name(node.op)}:{index}"
    attrs = {name: attr_values.decode(node.attr[name]) for name in signature.derived if name in node.attr}
    for arg in signature.outputs:
        if index < (length := length_of(arg, attrs) or 0):
            break
        index -= length
    return f"{node.name}:{arg.name}:{index}"


def function_def(
    nodes: Iterable[Any], arguments: Sequence[Wire], results: Sequence[Wire], effects: Iterable[str]
) -> Any:
    """It has no name yet. `effects` are the nodes that run though no result needs them."""
    function = messages.FunctionDef()
    function.node_def.extend(nodes)
    named = {node.name: node for node in function.node_def}

    def renamed(name: str, index: int) -> str:
        return _tensor_name(named[name], index) if name in named else name

    for node in function.node_def:
        node.input[:] = [text if text.startswith("^") else renamed(*Port.parse(text)) for text in node.input]
        node.device = ""
        if "_class" in node.attr:
            del node.attr["_class"]
    signature = function.signature
    signature.is_stateful = True  # so that TensorFlow neither folds nor merges its calls
    for x in arguments:
        signature.input_arg.add(name=x.node, type=int(x.dtype))
    for i, x in enumerate(results):
        signature.output_arg.add(name=f"result_{i}", type=int(x.dtype.base_dtype))
        function.ret[f"result_{i}"] = renamed(x.node, x.output)
    for name in dict.fromkeys(effects):
        signature.control_output.append(name)
        function.control_ret[name] = name
    return function
