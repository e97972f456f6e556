"""NodeDefs as plain records, checked against their signatures."""

from __future__ import annotations

import copy
import functools
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from fuseflow.dtypes import as_dtype, int64
from fuseflow.formats import messages
from fuseflow.formats.tensors import padding_bytes
from fuseflow.frontend.graph.registry import op_def, signature_of
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.signatures import REQUIRED, Signature, are_single, derived_attrs, length_of, split_among
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.ops.basic import constant, stop_gradient

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.importing.importer import Importer

# The attrs by which an import recognises the expansions of fuseflow's own ops. TensorFlow ignores them.
HELPER = "_fuseflow_helper"  # on a node that only serves an expansion
NATIVE = "_fuseflow_op"  # on the IdentityN that ends one: the op's type and attrs
NATIVE_INPUTS = "_fuseflow_inputs"  # how many of its last inputs are those of the op
RECALLS = "_fuseflow_recalls"  # on the end of a Recall: its own name, and that of the tensor that it recalls

_PRIVATE_ATTRS = ("_class", "_output_shapes", HELPER, NATIVE, NATIVE_INPUTS, RECALLS)
_NODE_NAME = re.compile(r"[A-Za-z0-9._][A-Za-z0-9_.\-/>]*")
_dtype_of = functools.cache(as_dtype)
MAX_OUTPUTS = 2**20  # no real op has more, and a corrupt count must not exhaust the memory


class Port(NamedTuple):
    """One output of a node."""

    node: str
    output: int

    def __str__(self) -> str:
        return f"{self.node}:{self.output}"

    @staticmethod
    def parse(text: str) -> Port:
        name, colon, index = text.partition(":")
        if colon and not (index.isdecimal() and int(index) < MAX_OUTPUTS):
            raise ValueError(f"{text!r} is not the name of a tensor")
        return Port(name, int(index or 0))


@dataclass(eq=False)
class Node:
    """What a rule of import is given: see `on_import` in the registry."""

    name: str
    type: str
    inputs: list[Port] = field(default_factory=list)
    controls: list[str] = field(default_factory=list)
    attrs: dict[str, Any] = field(default_factory=dict)  # with the defaults of its signature
    private: dict[str, Any] = field(default_factory=dict)  # the attrs that start with "_"
    device: str = ""
    problem: str | None = None  # why fuseflow cannot run it, though it may know the type
    uses: list[Port] = field(default_factory=list)  # tensors that it needs from another branch or loop
    anchors: list[str] = field(default_factory=list)  # nodes that only tell which branch or loop it is in
    has_wide_shapes: bool = False  # a newer attr says int64 for shapes that its signature has as int32
    importer: Importer = field(init=False, repr=False)  # set as it is made, for the rules that need more than the node

    @property
    def signature(self) -> Signature | None:
        return signature_of(self.type)

    @property
    def sources(self) -> list[str]:
        """The nodes that must be made first, and any whose edge closes a loop."""
        return [port.node for port in self.inputs + self.uses] + self.controls + self.anchors

    @property
    def function_names(self) -> list[str]:
        items = (item for value in self.attrs.values() for item in (value if isinstance(value, list) else [value]))
        return [item.name for item in items if isinstance(item, messages.NameAttrList)]

    def error(self, message: str) -> ValueError:
        return ValueError(f"Node '{self.name}' (op: '{self.type}') {message}")

    def as_op(self, op_type: str, inputs: Sequence[Any], **attrs: Any) -> Operation:
        """The op that takes the node's name. It has `attrs`, then the node's that it knows, then its defaults."""
        graph, signature = get_default_graph(), signature_of(op_type)
        tensors = [x if isinstance(x, Tensor) else constant(x) for x in inputs]
        if signature is not None:
            known = {name: self.attrs[name] for name in signature.known if name in self.attrs}
            derived = derived_attrs(signature.inputs, [x.dtype for x in tensors], known)
            attrs = {**signature.defaults, **known, **derived, **attrs}
        return graph.create_op(op_type, tensors, name=f"{graph.get_name_scope()}/", attrs=attrs)

    def as_itself(self, inputs: Sequence[Tensor]) -> Operation:
        """The op of the node's own type. One of fuseflow's own has no signature to go by, or attrs beyond that."""
        if self.signature is not None and NATIVE not in self.private:
            return self.as_op(self.type, inputs)
        if missing := set(op_def(self.type).attr_names) - self.attrs.keys():
            raise LookupError(f"it lacks the attr '{min(missing)}'")
        return self.as_op(self.type, inputs, **self.attrs)

    def as_call(self, function: Callable[..., Any], inputs: Sequence[Tensor], attrs: Iterable[str]) -> Any:
        """What a composition gives. It must not build on the values of axes and sizes, since any of them may be fed."""
        opaque = [stop_gradient(x) if x.dtype.is_integer else x for x in inputs]
        made = function(*opaque, **{name: self.attrs[name] for name in attrs})
        return list(made) if isinstance(made, tuple) else made


def _decoded_attrs(node: Node, attrs: Mapping[str, Any], bindings: Mapping[str, Any]) -> None:
    for name in attrs:  # `items()` of a protobuf map is a generator in Python
        if (is_private := name[:1] == "_") and name not in _PRIVATE_ATTRS:
            continue
        attr = attrs[name]
        if bindings:
            attr = bindings.get(attr.placeholder, attr)
        try:
            value = attr_values.decode(attr)
        except TypeError as error:
            value, node.problem = copy.copy(attr), str(error)
        except (MemoryError, OverflowError, ValueError) as error:
            raise node.error(f"has a bad attr '{name}': {error}") from None
        (node.private if is_private else node.attrs)[name] = value


def complete(node: Node, signature: Signature) -> None:
    """Checks the attrs, and adds those that have their defaults."""
    for name in signature.hints:
        if node.attrs.pop(name, None) is int64:
            node.has_wide_shapes = True
    for name, attr in signature.attrs.items():
        if name not in node.attrs:
            if attr.default is REQUIRED and name not in signature.derived:
                raise node.error(f"lacks the attr '{name}'")
            if attr.default is not REQUIRED and attr.default is not None and not attr.is_recent:
                node.attrs[name] = attr.default
        elif not attr.accepts(value := node.attrs[name]):
            raise node.error(f"has a value of the wrong kind for the attr '{name}'")
        elif attr.is_recent and attr.is_default(value):
            del node.attrs[name]
        elif attr.is_fixed:
            node.problem = f"{name}={value!r} is not supported"
    for name in node.attrs.keys() - signature.known.keys():
        node.problem = f"the attr '{name}' is not supported"
    for arg in signature.output_lists:
        if not 0 <= (length_of(arg, node.attrs) or 0) < MAX_OUTPUTS:
            raise node.error("has an impossible number of outputs")
    if node.type == "Const" and (held := _dtype_of(node.attrs["value"].dtype)) is not node.attrs.get("dtype"):
        raise node.error(f"has a value of type {held.name}, which its attr 'dtype' does not name")


def _node(node_def: Any, bindings: Mapping[str, Any]) -> tuple[Node, list[str]]:
    """The node without its inputs, and those as they are written."""
    node = Node(node_def.name, node_def.op, device=node_def.device)
    if not _NODE_NAME.fullmatch(node.name) or not node.type:
        raise ValueError(f"The graph has a node with the name {node.name!r} and the op type {node.type!r}")
    _decoded_attrs(node, node_def.attr, bindings)
    if (signature := node.signature) and not node.problem:
        complete(node, signature)
    inputs = []
    for text in node_def.input:
        if text[:1] == "^":
            node.controls.append(text[1:])
        else:
            inputs.append(text)
    return node, inputs


def _by_name(nodes: Iterable[Node]) -> dict[str, Node]:
    named: dict[str, Node] = {}
    for node in nodes:
        if named.setdefault(node.name, node) is not node:
            raise ValueError(f"Node '{node.name}' is not unique")
    return named


def _check_edges(nodes: Mapping[str, Node]) -> None:
    for node in nodes.values():
        for name in node.sources:
            if name not in nodes:
                raise node.error(f"has the input '{name}', which is not a node of the graph")
        if (signature := node.signature) and not are_single(signature.inputs, len(node.inputs)):
            try:
                list(split_among(signature.inputs, len(node.inputs), node.attrs))
            except ValueError as error:
                raise node.error(str(error)) from None


def graph_nodes(node_defs: Iterable[Any], mapped: Collection[str] = ()) -> dict[str, Node]:
    """The nodes of a GraphDef, by name, which keep no part of it alive. An input that is `mapped` may lack its node."""
    padding = 0

    def parsed(node_def: Any) -> Node:
        nonlocal padding
        padding += padding_bytes(node_def.attr["value"].tensor) if "value" in node_def.attr else 0
        if padding > messages.MAX_BYTES:
            raise ValueError(f"Node '{node_def.name}' takes the graph's constants past the limit of 2 GiB")
        node, inputs = _node(node_def, {})
        node.inputs = [Port.parse(text) if ":" in text else Port(text, 0) for text in inputs]
        return node

    nodes = _by_name(map(parsed, node_defs))
    used = [name for node in nodes.values() for name in node.sources] if mapped else []
    nodes |= {name: Node(name, "_Arg") for name in used if name in mapped and name not in nodes}
    _check_edges(nodes)
    return nodes


def function_nodes(
    function: Any, bindings: Mapping[str, Any], library: Mapping[str, Any]
) -> tuple[dict[str, Node], list[Port]]:
    """The nodes of a FunctionDef, which start with an "_Arg" for each argument, and its results."""
    arguments = [Node(arg.name, "_Arg") for arg in function.signature.input_arg]
    body = [_node(node_def, bindings) for node_def in function.node_def]
    nodes = _by_name(arguments + [node for node, _ in body])
    unknown_outputs: defaultdict[str, dict[tuple[str, int], int]] = defaultdict(dict)

    def ports(text: str) -> list[Port]:
        """Within a function, a tensor is "node:output:index", and a whole list is "node:output"."""
        if not (match := re.fullmatch(r"([^:]+)(?::(\w+)(?::(\d{1,6}))?)?", text)) or match[1] not in nodes:
            raise ValueError(f"The function '{function.signature.name}' has no tensor {text!r}")
        node, output, index = nodes[match[1]], match[2], match[3]
        if output is None:
            return [Port(node.name, 0)]
        if node.type in library:
            lengths = [(arg.name, 1) for arg in library[node.type].signature.output_arg]
        else:
            args = node.signature.outputs if node.signature else ()
            lengths = [(arg.name if len(args) > 1 else output, length_of(arg, node.attrs) or 0) for arg in args]
        start = 0
        for name, length in lengths:
            if name == output:
                return [Port(node.name, start + i) for i in (range(length) if index is None else [int(index)])]
            start += length
        seen = unknown_outputs[node.name]
        return [Port(node.name, start + seen.setdefault((output, int(index or 0)), len(seen)))]

    for node, inputs in body:
        node.inputs = [port for text in inputs for port in ports(text)]
    _check_edges(nodes)
    return nodes, [port for arg in function.signature.output_arg for port in ports(function.ret.get(arg.name, ""))]
