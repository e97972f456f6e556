"""`tf.import_graph_def`: makes an op of each node."""

from __future__ import annotations

import copy
import functools
import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.garbage import collection_paused
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.registry import import_rule, is_defined
from fuseflow.frontend.graph.scopes import get_default_graph, name_scope
from fuseflow.frontend.graph.signatures import derived_attrs, expected_dtypes, length_of
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.graphdef.importing import gradient_arrays, limits, node_passes, switches
from fuseflow.frontend.graphdef.importing.nesting import ENTER, EXIT, MAX_NESTING, MERGE, NEXT_ITERATION, SWITCH
from fuseflow.frontend.graphdef.nodes import RECALLS, Node, Port, function_nodes, graph_nodes
from fuseflow.frontend.graphdef.unsupported import unsupported_op
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.ops.maths.elementwise import shape_of

# What needs `control` is imported late, since most models have no cond, loop or function.
if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.importing.forward_values import Recaller

_PASSING = frozenset({*ENTER, *SWITCH, *NEXT_ITERATION, *MERGE, "LoopCond"})
_GROWS = "resize_if_index_out_of_bounds"


@export("import_graph_def", "graph_util.import_graph_def")
def import_graph_def(
    graph_def: Any,
    input_map: Mapping[Any, Any] | None = None,
    return_elements: Iterable[Any] | None = None,
    name: str | None = None,
    op_dict: Any = None,
    producer_op_list: Any = None,
) -> list[Any] | None:
    """Adds the nodes of a GraphDef to the default graph, in the name scope `name`, which is "import" by default.

    `input_map` gives tensors to use in place of those that it names. The result is the tensors and ops that
    `return_elements` names. A node that fuseflow cannot run is an error only for the runs that need it.
    `op_dict` and `producer_op_list` are only hints.
    """
    if isinstance(return_elements, str | bytes):
        raise TypeError("return_elements must be a list of strings.")
    wanted = None if return_elements is None else [_as_name(x, "return_elements") for x in return_elements]
    importer = import_nodes(as_graph_def(graph_def), input_map, "import" if name is None else name, wanted or ())
    return None if wanted is None else [importer.element(each) for each in wanted]


def as_graph_def(graph_def: Any) -> Any:
    """`graph_def` as a message of ours. It may be one of TensorFlow's."""
    kind = getattr(getattr(graph_def, "DESCRIPTOR", None), "name", type(graph_def).__name__)
    if kind != "GraphDef" or isinstance(graph_def, type):
        advice = {
            "MetaGraphDef": "; pass its `graph_def`, or use tf.train.import_meta_graph",
            "SavedModel": "; use tf.saved_model.loader.load",
            "Graph": "; call its `as_graph_def()`",
            "bytes": "; use tf.GraphDef.FromString",
        }
        raise TypeError(f"graph_def must be a GraphDef proto, not a {kind}{advice.get(kind, '')}")
    is_ours = isinstance(graph_def, messages.GraphDef)
    return graph_def if is_ours else messages.GraphDef.FromString(graph_def.SerializeToString())


def _as_name(name: Any, parameter: str) -> str:
    if not isinstance(name, str | bytes):
        raise TypeError(f"The names in {parameter} must be strings, not {name!r}")
    return name if isinstance(name, str) else name.decode()


@collection_paused()
def import_nodes(
    graph_def: Any,
    input_map: Mapping[Any, Any] | None,
    scope: str,
    wanted: Sequence[str] = (),
    clear_devices: bool = False,
) -> Importer:
    if not isinstance(input_map, Mapping | None):
        raise TypeError("input_map must be a dictionary mapping strings to Tensor objects.")
    given = {_as_name(key, "input_map"): value for key, value in (input_map or {}).items()}
    nodes = graph_nodes(graph_def.node, {Port.parse(key.removeprefix("^")).node for key in given})
    for node in nodes.values() if clear_devices else ():
        node.device = ""
    if missing := [key for key in given if Port.parse(key.removeprefix("^")).node not in nodes]:
        raise ValueError(f"Attempted to map inputs that were not found in graph_def: [{', '.join(missing)}]")
    if missing := [key for key in wanted if Port.parse(key).node not in nodes]:
        raise ValueError(f"Requested return element '{missing[0]}' not found in graph def")
    node_passes.widen_old_shapes(nodes, graph_def.versions.producer)

    with name_scope(scope, values=given.values()) as prefix:
        graph = get_default_graph()
        graph._check_not_finalized()
        with name_scope("_inputs" if prefix else "inputs"):
            mapped = {key: x if key[0] == "^" else convert_to_tensor(x) for key, x in given.items()}
        version = graph.version
        shared, unfeedable = Import(graph, graph_def.library, nodes.values(), bool(mapped)), set(graph._unfeedable)
        named = [*wanted, *(key for key in given if key[0] != "^")]
        shared.producer = graph_def.versions.producer
        importer = Importer(shared, nodes, prefix, [Port.parse(key) for key in named])
        try:
            importer.run(mapped)
        except RecursionError:
            raise ValueError("The graph's conds, loops and calls are nested too deeply") from None
    for op in itertools.islice(reversed(graph.get_operations()), graph.version - version):
        op.definition = op.definition if op.definition.is_foreign else limits.guarded(op.definition)
    # Shape rules have looked at constants, but as in TensorFlow any tensor of an imported graph may be fed.
    graph._unfeedable = unfeedable
    return importer


class Import:
    """What a graph and the functions that it calls share."""

    def __init__(self, graph: Graph, library: Any, nodes: Collection[Node], is_remapped: bool) -> None:
        self.graph, self.is_remapped = graph, is_remapped
        self.library = {function.signature.name: function for function in library.function}
        limits.check_inlining(nodes, self.library)
        self.inlined_nodes = self.extra_outputs = 0
        self.producer = 0  # the GraphDef's version
        self.variables: dict[tuple[str, str], Tensor] = {}  # by container and shared name
        inner = [node_def for function in self.library.values() for node_def in function.node_def]
        self.type_counts = Counter([node.type for node in nodes] + [node_def.op for node_def in inner])
        # No TensorList is created as one that grows, so if any does, all must be able to.
        flags = [node.attrs.get(_GROWS) for node in nodes] + [x.attr[_GROWS].b for x in inner if _GROWS in x.attr]
        self.lists_may_grow = any(flags) or "TensorListPushBack" in self.type_counts
        self._calls: list[str] = []

    @functools.cached_property
    def recaller(self) -> Recaller:
        from fuseflow.frontend.graphdef.importing.forward_values import Recaller

        return Recaller(self.graph)

    def keep_library(self) -> None:
        for name, function in self.library.items():
            if name not in self.graph._functions:
                self.graph._functions[name] = copy.copy(function)

    def inline(self, call: Any, arguments: Sequence[Tensor]) -> tuple[list[Tensor], list[Operation]]:
        """A copy of the function that a NameAttrList names: its results, and the ops that must run besides."""
        if call.name not in self.library:
            raise NotImplementedError(f"the graph's library has no function '{call.name}'")
        if call.name in self._calls or len(self._calls) > MAX_NESTING:
            raise NotImplementedError("recursive functions are not supported")
        function = self.library[call.name]
        nodes, results = function_nodes(function, call.attr, self.library)
        self.inlined_nodes += len(function.node_def)
        if self.inlined_nodes > limits.MAX_INLINED_NODES:  # functions that are passed as attrs escape the first count
            raise NotImplementedError(f"the graph's calls come to over {limits.MAX_INLINED_NODES} nodes")
        self._calls.append(call.name)
        try:
            with name_scope("function") as prefix:
                importer = Importer(self, nodes, prefix, results)
                for arg, x in zip(function.signature.input_arg, arguments, strict=True):
                    importer.alias(nodes[arg.name], [x])
                for port, arg in zip(results, function.signature.output_arg):
                    if arg.type:
                        importer.declared[port] = arg.type
                importer.run({})
        finally:
            self._calls.pop()
        effects = [op for name in function.control_ret.values() for op in importer.done_by(name)]
        if not function.control_ret:  # older functions run all their stateful ops
            made = (op for name in nodes for op in importer.done_by(name) if op.name.startswith(prefix))
            effects = [op for op in made if op.definition.stateful and op.block is self.graph.current_block]
        return [importer.tensor(port) for port in results], effects + importer.waits_of(results)


class Importer:
    """The nodes of one graph, or of one call of a function, and what each has become."""

    def __init__(self, shared: Import, nodes: dict[str, Node], prefix: str, wanted: Sequence[Port]) -> None:
        node_passes.restore_own_ops(nodes)
        node_passes.unpack_quantized_weights(nodes)
        node_passes.connect_stacks(nodes)
        node_passes.join_broadcast_gradients(nodes)
        switches.bisect_cases(nodes, wanted)
        gradient_arrays.prepare_arrays(nodes)
        self.shared, self.nodes, self.prefix, self.nesting = shared, nodes, prefix, switches.nesting_of(nodes)
        self.used = {*wanted, *(port for node in nodes.values() for port in node.inputs + node.uses)}
        shared.extra_outputs = limits.count_outputs(nodes.values(), self.used, shared.extra_outputs)
        self.declared: dict[Port, int] = {}  # the DataTypes of a function's results
        self.names: dict[str, str] = {}
        self._outputs: dict[str, list[Tensor]] = {}
        self._mapped: dict[Port, Tensor] = {}
        self._done_by: dict[str, list[Operation]] = {}  # what a control edge from each node waits for
        self._waits: dict[str, list[Operation]] = {}  # of the nodes that have no op, which their consumers take over
        self._guards: dict[Port, Operation] = {}  # for the outputs of a Switch that starts no cond

    def run(self, mapped: Mapping[str, Any]) -> None:
        graph = self.shared.graph
        self._mapped = {Port.parse(key): x for key, x in mapped.items() if key[0] != "^"}
        self._done_by |= {key[1:]: [graph._as_operation(x)] for key, x in mapped.items() if key[0] == "^"}
        self.names = dict(zip(self.nodes, graph._reserve_names(self.prefix + name for name in self.nodes).values()))
        if self.nesting.is_flat:
            for node in self.nesting.order:
                self.make(node)
        else:
            from fuseflow.frontend.graphdef.importing.dataflow import Blocks

            Blocks(self).build(self.nesting.units(self.nesting.order, 0), 0)
        for port in self._mapped:
            if port.output >= len(self._outputs.get(port.node, ())) and self.nodes[port.node].type != "_Arg":
                raise ValueError(f"Attempted to map inputs that were not found in graph_def: [{port}]")
        for node in self.nodes.values():
            if "_class" in node.private:
                self._colocate(node)

    # What nodes have become

    def element(self, name: str) -> Tensor | Operation:
        """The tensor or the op that had this name in the GraphDef."""
        if ":" in name:
            return self.raw(Port.parse(name))
        if (op := self.shared.graph._ops.get(self.names.get(name, ""))) is None:
            raise ValueError(f"The graph has no op '{name}'")
        return op

    def raw(self, port: Port) -> Tensor:
        if port in self._mapped:
            return self._mapped[port]
        if port.output >= len(outputs := self._outputs.get(port.node, ())):
            raise ValueError(f"The graph has no tensor '{port}': that node has {len(outputs)} outputs")
        return outputs[port.output]

    def tensor(self, port: Port) -> Tensor:
        """`raw`, as the current block can use it."""
        x = self.raw(port)
        return x if x.op.block is None else self.shared.recaller.tensor(x)

    def done_by(self, name: str) -> list[Operation]:
        return self._done_by.get(name, [])

    def _inherited(self, ports: Collection[Port], controls: Iterable[str]) -> list[Operation]:
        waits = [op for port in ports if port not in self._mapped for op in self._waits.get(port.node, ())]
        waits += [self._guards[port] for port in ports if port in self._guards and port not in self._mapped]
        return list(dict.fromkeys(waits + [op for name in controls for op in self.done_by(name)]))

    def waits_of(self, ports: Collection[Port], controls: Iterable[str] = ()) -> list[Operation]:
        """What an op of the current block must wait for, if it has these inputs."""
        if not (controls or self._waits or self._guards):
            return []
        waits = self._inherited(ports, controls)
        return [op if op.block is None else self.shared.recaller.operation(op) for op in waits]

    def alias(self, node: Node, outputs: list[Tensor], waits: Sequence[Operation] = ()) -> None:
        """Lets the node's outputs be these tensors, with no op of its own."""
        self._outputs[node.name], self._waits[node.name] = outputs, list(waits)
        self._done_by.setdefault(node.name, [*(x.op for x in outputs[:1]), *waits])

    # Making them

    def make(self, node: Node) -> None:
        if node.problem:
            context = self.nesting.contexts[node]
            depths = (self.nesting.context_of(*port) for port in node.inputs if port.node in self._outputs)
            is_visible = all(context[: len(each)] == each for each in depths) and node.type not in MERGE
            self.give_up(node, node.problem, node.inputs if is_visible else [])
        elif not self._pass_on(node):
            self._translate(node)

    def _pass_on(self, node: Node) -> bool:
        """Makes an alias of a node that computes nothing."""
        shared, attrs = self.shared, node.attrs
        if node.type in _PASSING:
            waits = self._inherited(node.inputs, node.controls)
            if node.type in SWITCH and self.nodes[node.inputs[1].node].controls:
                waits += self.done_by(node.inputs[1].node)
            self.alias(node, [self.raw(node.inputs[0])] * (2 if node.type in SWITCH else 1), waits)
        elif node.type == switches.UNMERGED:
            from fuseflow.frontend.control.releasing import assert_taken

            for port in (Port(node.name, side) for side in (0, 1)):
                if port in self.used:
                    with self._making(node, node.inputs[1:]):
                        self._guards[port] = assert_taken(self.tensor(node.inputs[1]), bool(port.output), str(port))
            self.alias(node, [self.raw(node.inputs[0])] * 2, self._inherited(node.inputs, node.controls))
        elif node.type in ("_Recalled", "_ShapeOf", "_Unguarded", "_Unused", "TensorArrayGradV3"):
            x = self.raw(node.uses[0]) if node.uses else constant(0)
            self._done_by[node.name] = []
            if RECALLS in node.private:  # at once, since a second derivative may recall it in turn
                x = shared.recaller.tensor(x)
            if node.type == "_ShapeOf":
                x = shared.recaller.within(x.op.block, lambda: shape_of(x))
            self.alias(node, [x, x])
        elif node.type == "VarHandleOp" and (attrs["container"], attrs["shared_name"] or None) in shared.variables:
            self.alias(node, [shared.variables[attrs["container"], attrs["shared_name"]]])
        else:
            return node.type == "_Arg"
        return True

    def _making(self, node: Node, ports: Collection[Port]) -> AbstractContextManager[Any]:
        """The scopes in which to make a node's ops. Most nodes need only that of their name."""
        waits = self.waits_of(ports, node.controls if not node.problem else self._visible_controls(node))
        named = name_scope(f"{self.names[node.name]}/")
        return self._placed(named, waits, node.device) if waits or node.device else named

    @contextmanager
    def _placed(self, named: name_scope, waits: list[Operation], device: str) -> Iterator[None]:
        graph = self.shared.graph
        with (
            named,
            graph.control_dependencies(waits) if waits else nullcontext(),
            graph.device(device) if device else nullcontext(),
        ):
            yield

    def _visible_controls(self, node: Node) -> list[str]:
        context = self.nesting.contexts[node]
        return [name for name in node.controls if context[: len(own := self.nesting.context_of(name))] == own]

    def _translate(self, node: Node) -> None:
        inputs = [self.tensor(port) for port in node.inputs + node.uses]
        self._check_dtypes(node, inputs)
        try:
            with self._making(node, node.inputs):
                made = self._made_of(node, inputs)
                if made is not None:
                    self._finish(node, made)
        except (*limits.REFUSALS, MemoryError) as error:
            if self.shared.is_remapped and type(error) is ValueError:
                raise
            self.give_up(node, str(error).partition("\n")[0].partition(" for '")[0], node.inputs)
            return
        if made is None:
            self.give_up(node, None, node.inputs)
        elif node.type == "VarHandleOp":
            self.shared.variables[node.attrs["container"], node.attrs["shared_name"]] = made.outputs[0]
        elif node.type == "RefIdentity" or (node.type == "Identity" and node.attrs.get("T") is dtypes.resource):
            self.alias(node, inputs, self._inherited(node.inputs, node.controls))

    def _made_of(self, node: Node, inputs: list[Tensor]) -> Any:
        """An op, a tensor or a list of tensors; None for a type that fuseflow does not know."""
        node.importer = self
        if node.type in self.shared.library:
            from fuseflow.frontend.graphdef.importing.functions import import_call

            call = messages.NameAttrList(name=node.type)
            for name, value in node.attrs.items():
                attr_values.encode(value, call.attr[name])
            return import_call(node, inputs, call)
        if rule := import_rule(node.type):
            return rule(node, *inputs)
        # These two mean something only in the block that holds them.
        return node.as_itself(inputs) if is_defined(node.type) and node.type not in ("LoopVariable", "Recall") else None

    def _finish(self, node: Node, made: Any) -> None:
        """Notes what a node has become, and gives its name to an op if none has it yet."""
        outputs = list(made.outputs) if isinstance(made, Operation) else made if isinstance(made, list) else [made]
        op = self.shared.graph._ops.get(self.names[node.name])
        if op is None and isinstance(made, Operation) and not outputs:
            with made.graph.control_dependencies([made]):
                op = node.as_op("NoOp", [])
        elif op is None:
            op = node.as_op("Identity" if len(outputs) == 1 else "IdentityN", outputs)
            outputs = list(op.outputs)
        self._outputs[node.name] = outputs
        self._done_by.setdefault(node.name, [op])
        self.set_shapes(node, outputs)

    def name_results(self, node: Node, outputs: list[Tensor]) -> None:
        """Gives the name of a Merge or an Exit to what an If or a While gives for it."""
        if node.problem:
            self.give_up(node, node.problem, [])
            return
        with self._making(node, []) if node.type in MERGE else name_scope(f"{self.names[node.name]}/"):
            self._finish(node, outputs)

    def give_up(self, node: Node, reason: str | None, ports: Sequence[Port]) -> None:
        node.problem = reason or node.problem
        if node.type in EXIT:
            node.controls = []
        inputs = [self.tensor(port) for port in ports]
        if self.shared.library and node.function_names:
            self.shared.keep_library()
        with self._making(node, ports):
            name = f"{self.names[node.name]}/"
            is_counted = node.signature is not None or "_output_shapes" in node.private
            types = self._guessed_dtypes(node)
            self._finish(node, unsupported_op(node.type, inputs, types, node.attrs, name, reason, is_counted))

    # Types and shapes

    @functools.cached_property
    def _expected(self) -> dict[str, dict[int, DType | None]]:
        """For each node, its outputs that are used, each with the dtype that its consumers expect, if any says."""
        expected: dict[str, dict[int, DType | None]] = {name: {} for name in self.nodes}
        for port in self.used:
            expected[port.node][port.output] = _dtype_or_none(self.declared.get(port))
        for node in self.nodes.values():
            for port, dtype in zip(node.inputs, _input_dtypes(node)):
                expected[port.node][port.output] = dtype or expected[port.node][port.output]
        return expected

    def _guessed_dtypes(self, node: Node) -> list[DType]:
        """Those of the outputs of an unsupported node. One that nothing tells, or that fuseflow lacks, is a variant."""
        attrs, expected = node.attrs, self._expected[node.name]
        stated: list[Any] = next((attrs[key] for key in _LISTS_OF_OUTPUT_TYPES if isinstance(attrs.get(key), list)), [])
        if node.signature and None not in (lengths := [length_of(arg, attrs) for arg in node.signature.outputs]):
            stated = expected_dtypes(node.signature.outputs, sum(filter(None, lengths)), attrs)
        elif not stated:
            stated = [next((attrs[key] for key in ("dtype", "out_type", "T") if key in attrs), None)]
        count = max(len(stated), len(node.private.get("_output_shapes", ())), *(i + 1 for i in expected), 0)
        guesses = [expected.get(i) or (stated[i] if i < len(stated) else None) for i in range(count)]
        return [dtype if isinstance(dtype, DType) else dtypes.variant for dtype in guesses]

    def _check_dtypes(self, node: Node, inputs: Sequence[Tensor]) -> None:
        for i, (x, dtype) in enumerate(zip(inputs, _input_dtypes(node, inputs) if inputs else ())):
            if dtype is None or x.dtype.base_dtype is dtype:
                continue
            if dtype.is_numpy_compatible and x.dtype is not dtypes.variant:
                raise ValueError(
                    f"Input {i} of node {self.names[node.name]} was passed {x.dtype.base_dtype.name} from {x.name} "
                    f"incompatible with expected {dtype.name}."
                )

    def set_shapes(self, node: Node, outputs: Sequence[Tensor]) -> None:
        """Adds what the file says of the shapes. The shape that it gives a handle is not that of the variable."""
        shapes = node.private.get("_output_shapes", node.attrs.get("output_shapes"))
        for x, shape in zip(outputs, shapes if isinstance(shapes, list) else ()):
            is_value = x.dtype.is_numpy_compatible and not x.op.attrs.get("_is_resource")
            if is_value and isinstance(shape, TensorShape) and x.shape.is_compatible_with(shape):
                x.set_shape(shape)

    def _colocate(self, node: Node) -> None:
        ops, groups = self.shared.graph._ops, node.private.get("_class")
        if isinstance(groups, list) and (op := ops.get(self.names[node.name])) is not None:
            others = (ops.get(self.names.get(str(group).removeprefix("loc:@"), "")) for group in groups)
            op.colocated_with = tuple(other for other in others if other is not None and other is not op)
            op.device = op.device or next((other.device for other in op.colocated_with if other.device), "")


_LISTS_OF_OUTPUT_TYPES = ("output_types", "Tout", "component_types", "dtypes")


def _input_dtypes(node: Node, inputs: Sequence[Tensor] = ()) -> list[DType | None]:
    """What the node says of them. Where it lacks an attr such as T, the first of `inputs` with that type stands in."""
    if (signature := node.signature) is None or node.has_wide_shapes:
        return []
    args, count = signature.inputs, len(node.inputs)
    try:
        is_stated = not inputs or signature.input_type_attrs <= node.attrs.keys()
        derived = {} if is_stated else derived_attrs(args, [x.dtype for x in inputs[:count]], node.attrs)
        return expected_dtypes(args, count, derived | node.attrs if derived else node.attrs)
    except ValueError:
        return []


def _dtype_or_none(number: int | None) -> DType | None:
    try:
        return DType(number or 0)
    except TypeError:
        return None
