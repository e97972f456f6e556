"""Writes a Graph as a GraphDef that TensorFlow 1.15 and later can run.

If and While become Switch, Merge, Enter and Exit nodes, which unlike functions can pass references to variables.
A history becomes a TensorList, to which the branch or each iteration adds its tensor.
"""

from __future__ import annotations

import warnings
import weakref
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.formats import messages
from fuseflow.frontend.control.cond_lowering import Conditional
from fuseflow.frontend.control.loop_lowering import Loop
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.graph import Block, Graph, encloses
from fuseflow.frontend.graph.registry import export_rule, signature_of
from fuseflow.frontend.graph.signatures import expected_dtypes
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.graphdef.exporting.node_writer import attrs_of, input_name, write_attrs
from fuseflow.frontend.graphdef.nodes import HELPER, NATIVE, NATIVE_INPUTS, RECALLS
from fuseflow.frontend.lowering.lowering import is_variable_snapshot

PRODUCER = 134  # the GraphDef version of TensorFlow 1.15

_warned: dict[Any, Any] = {}  # so that each warning is shown once
MAX_KEPT_BYTES = 2**24  # of constants, in a graph whose last export is kept
_last_exports: weakref.WeakKeyDictionary[Graph, tuple[Any, bytes]] = weakref.WeakKeyDictionary()


def export_graph(graph: Graph, from_version: int = 0, add_shapes: bool = False, into: Any = None) -> Any:
    """`into` is an empty GraphDef to fill, such as that of a MetaGraphDef, which saves copying the weights there."""
    graph_def = messages.GraphDef() if into is None else into
    if from_version or not graph.finalized:
        return _export(graph, graph_def, from_version, add_shapes)
    # Training exports its finished graph for its summaries, and again with every checkpoint.
    ops = graph.get_operations()
    key = add_shapes, graph.shape_version, [op.device for op in ops]
    if (last := _last_exports.get(graph)) and last[0] == key:
        graph_def.MergeFromString(last[1])
        return graph_def
    _export(graph, graph_def, 0, add_shapes)
    if sum(getattr(value, "nbytes", 0) for op in ops for value in op.attrs.values()) <= MAX_KEPT_BYTES:
        _last_exports[graph] = key, graph_def.SerializeToString()
    return graph_def


def _export(graph: Graph, graph_def: Any, from_version: int, add_shapes: bool) -> Any:
    graph_def.versions.producer = PRODUCER
    if any(op.type == "Dataset" for op in graph.get_operations()):
        from fuseflow.frontend.graphdef.exporting.datasets import DatasetExporter

        DatasetExporter(graph, graph_def, add_shapes).write_graph(from_version)
    else:
        Exporter(graph, graph_def, add_shapes).write_graph(from_version)
    _warn_of_user_ops(graph)
    written = {function.signature.name for function in graph_def.library.function}
    if others := [function for name, function in graph._functions.items() if name not in written]:
        graph_def.library.function.extend(others)  # even of nothing, that would make the field present
    return graph_def


def _warn_of_user_ops(graph: Graph) -> None:
    """No error, since a Saver and a FileWriter export the graph on their way, and must still do their jobs."""
    if ops := {op.type: op for op in graph.get_operations() if op.definition.is_users}:
        message = (
            f"The kernels of {', '.join(sorted(ops))} cannot be exported. TensorFlow cannot load this graph, and"
            " fuseflow can run those ops only in a program that has registered them"
        )
        warnings.warn_explicit(message, UserWarning, *next(iter(ops.values())).source, registry=_warned)


class Wire(NamedTuple):
    """An output of a node."""

    node: str
    output: int
    dtype: DType
    is_helper: bool = False  # whether it is a part of a history, or of an expansion


@dataclass(eq=False)
class Scope:
    """The top level, a branch, or a loop. Its nodes must run only when it does, so each is tied to one that does."""

    block: Block | None
    parent: Scope | None = None
    enter: Callable[[Wire], Wire] = lambda wire: wire  # brings in a wire of the parent
    is_loop: bool = False
    pivot: str | None = None
    tied: set[str] = field(default_factory=set)
    entered: dict[Wire, Wire] = field(default_factory=dict)


class Exporter:
    def __init__(self, graph: Graph, graph_def: Any, add_shapes: bool, taken: dict[str, int] | None = None) -> None:
        self.graph, self.graph_def, self.add_shapes = graph, graph_def, add_shapes
        self.top = Scope(None)
        self.taken = taken or {op.name: 0 for op in graph.get_operations()}
        self.wires: dict[Tensor, tuple[Wire, Scope]] = {}
        self.nodes: dict[Operation, tuple[str, Scope]] = {}
        self.markers: dict[Operation, Wire] = {}
        self.expanding: Operation | None = None
        self.outer_controls: list[str] = []  # of the op being expanded

    def write_graph(self, from_version: int) -> None:
        self.write_ops(self.graph.get_operations(), from_version)

    def write_ops(self, ops: Iterable[Operation], from_version: int) -> None:
        start = 0
        for op in ops:
            if op.block is None and op not in self.nodes:
                self.write(op, self.top)
                start = len(self.graph_def.node) if op.index <= from_version else start
        del self.graph_def.node[:start]

    # Nodes

    def fresh(self, name: str) -> str:
        found = name
        while found in self.taken:
            self.taken[name] += 1
            found = f"{name}_{self.taken[name]}"
        self.taken[found] = 0
        return found

    def name_of(self, op: Operation) -> str:
        return op.name if self.expanding is None else self.fresh(f"{self.expanding.name}/{op.name}")

    def add(
        self,
        scope: Scope,
        name: str,
        op_type: str,
        inputs: Sequence[Wire],
        types: Sequence[DType],
        attrs: Mapping[str, Any] | None = None,
        controls: Iterable[str] = (),
        *,
        is_helper: bool = False,
        as_given: bool = False,
    ) -> list[Wire]:
        """Adds a node, and gives its outputs."""
        is_helper = is_helper or self._is_in_expansion
        controls = list(dict.fromkeys(controls))
        # A node that is no helper keeps its place even after an import has dropped the helpers.
        sources = [x.node for x in inputs if is_helper or not x.is_helper] + controls
        if scope.pivot and scope.tied.isdisjoint(sources):
            controls.append(scope.pivot)
        scope.tied.add(name)
        names = [input_name(x.node, x.output) for x in inputs] + [f"^{control}" for control in controls]
        node = self.graph_def.node.add(name=name, op=op_type, input=names)
        write_attrs(node, attrs or {}, [x.dtype for x in inputs], types, as_given)
        if is_helper:
            node.attr[HELPER].b = True
        return [Wire(name, i, dtype, is_helper) for i, dtype in enumerate(types)]

    @property
    def _is_in_expansion(self) -> bool:
        """Whether an import will drop the nodes now being written. No op can stand for one that takes a reference."""
        return self.expanding is not None and not self.expanding.definition.refs

    def passing(self, scope: Scope, name: str, op_type: str, x: Wire, *others: Wire, **options: Any) -> list[Wire]:
        """A node of control flow, whose outputs have the type of `x` and are helpers if that is one."""
        keeps_ref = x.dtype._is_ref_dtype and (op_type == "Switch" or options.get("attrs", {}).get("is_constant"))
        dtype = x.dtype if keeps_ref else x.dtype.base_dtype
        types = {"Switch": [dtype, dtype], "Merge": [dtype, dtypes.int32]}.get(op_type, [dtype])
        op_type = f"Ref{op_type}" if keeps_ref else op_type
        return self.add(scope, name, op_type, [x, *others], types, is_helper=x.is_helper, **options)

    def constant(self, scope: Scope, name: str, value: int, **options: Any) -> Wire:
        attrs = {"value": np.array(value, np.int32)}
        return self.add(scope, self.fresh(name), "Const", [], [dtypes.int32], attrs, **options)[0]

    def note(self, name: str, value: Any) -> None:
        """Adds an attr to the last node."""
        attr_values.encode(value, self.graph_def.node[-1].attr[name])

    # Edges

    def seen(self, wire: Wire, home: Scope, scope: Scope) -> Wire:
        if scope is home or scope.parent is None:
            return wire
        if wire not in scope.entered:
            scope.entered[wire] = scope.enter(self.seen(wire, home, scope.parent))
        return scope.entered[wire]

    def wire(self, x: Tensor, scope: Scope) -> Wire:
        if scope.parent and is_variable_snapshot(x.op) and _is_written_in_a_block(x.op.inputs[0]):
            x = x.op.inputs[0]  # the snapshot would keep the value from before the loop
        return self.seen(*self.wires[x], scope)

    def controls(self, op: Operation, scope: Scope) -> list[str]:
        return [self.control(each, scope) for each in op.control_inputs] + self.outer_controls * (op.block is None)

    def control(self, op: Operation, scope: Scope) -> str:
        name, home = self.nodes[op]
        between: Scope | None = scope
        while between is not None and between is not home and not between.is_loop:
            between = between.parent
        if between is home:
            return name
        # No control edge may enter a loop, so a constant carries it in.
        if op not in self.markers:
            self.markers[op] = self.constant(home, f"{name}/done", 0, controls=[name])
        return self.seen(self.markers[op], home, scope).node

    # Ops

    def write(self, op: Operation, scope: Scope) -> None:
        name, holder = self.name_of(op), op.attrs.get("regions")
        if isinstance(holder, Conditional | Loop):
            outputs = (
                self._cond(name, holder, scope) if isinstance(holder, Conditional) else self._loop(name, holder, scope)
            )
            results = outputs[: len(op.attrs["types"])]
            self.add(scope, name, "IdentityN" if results else "NoOp", results, [x.dtype for x in results])
        elif op.type == "Recall":
            outputs = self._recall(name, op, scope)
        elif not op.definition.is_foreign and self.expanding is None and (expand := _expansion_of(op)):
            outputs = self._expand(op, scope, expand)
        else:
            outputs = self.plain(name, op, scope)
        self.nodes[op] = name, scope
        self.wires |= {x: (wire, scope) for x, wire in zip(op.outputs, outputs, strict=True)}
        node = self.graph_def.node[-1]
        node.device = (self.expanding or op).device
        if self.expanding is None and op.colocated_with:
            names = (self.nodes[other][0] if other in self.nodes else other.name for other in op.colocated_with)
            self.note("_class", sorted(f"loc:@{name}" for name in names))
        is_declared = op.definition.is_foreign and any(x.shape for x in op.outputs)
        if (self.add_shapes or is_declared) and op.outputs and node.op != "IdentityN" and self.expanding is None:
            self.note("_output_shapes", [_shape_of(x) for x in op.outputs])

    def plain(self, name: str, op: Operation, scope: Scope) -> list[Wire]:
        inputs, attrs, op_type = [self.wire(x, scope) for x in op.inputs], attrs_of(op), op.type
        types, as_given = [x.dtype for x in op.outputs], op.definition.is_foreign and self.expanding is None
        if op_type in ("Identity", "IdentityN", "StopGradient"):
            types = [x.dtype.base_dtype for x in inputs]
        if op_type == "Identity" and _is_variable(op.inputs[0]) and not is_variable_snapshot(op):
            op_type = "Snapshot"
        if not as_given and (signature := signature_of(op_type)):
            lists = {arg.length or arg.type for arg in signature.inputs if arg.length is not None}
            lengths = {key: value for key, value in attrs.items() if key in lists}
            for i, dtype in enumerate(expected_dtypes(signature.inputs, len(inputs), lengths)):
                if dtype is not None and dtype.is_integer and inputs[i].dtype.base_dtype is not dtype:
                    [inputs[i]] = self.add(scope, self.fresh(f"{name}/Cast"), "Cast", [inputs[i]], [dtype])
        return self.add(scope, name, op_type, inputs, types, attrs, self.controls(op, scope), as_given=as_given)

    def _expand(self, op: Operation, scope: Scope, expand: Callable[..., Any]) -> list[Wire]:
        inputs, controls = [self.wire(x, scope) for x in op.inputs], self.controls(op, scope)
        with Graph().as_default() as scratch:
            kinds = [{"dtype": x.dtype, "shape": TensorShape(None)} for x in inputs]
            stand_ins = [scratch.create_op("Placeholder", [], attrs=attrs).outputs[0] for attrs in kinds]
            made = nest.flatten(expand(op, *stand_ins))
        self.wires |= {x: (wire, scope) for x, wire in zip(stand_ins, inputs)}
        self.expanding, self.outer_controls = op, controls
        for each in scratch.get_operations()[len(inputs) :]:
            if each.block is None:
                self.write(each, scope)
        results, is_restorable = [self.wire(x, scope) for x in made], self._is_in_expansion
        self.expanding, self.outer_controls = None, []
        if not is_restorable:
            return self.add(scope, op.name, "Identity", results, [results[0].dtype], controls=controls)
        types = [x.dtype.base_dtype for x in results + inputs]
        outputs = self.add(scope, op.name, "IdentityN", results + inputs, types, controls=controls)
        native = messages.NameAttrList(name=op.type)
        for name, value in attrs_of(op).items():
            attr_values.encode(value, native.attr[name])
        self.note(NATIVE, native)
        self.note(NATIVE_INPUTS, len(inputs))
        return outputs[: len(op.outputs)]

    # Histories

    def _empty_history(self, scope: Scope, name: str, dtype: DType) -> Wire:
        unknown = self.constant(scope, f"{name}/unknown", -1, is_helper=True)
        attrs = {"element_dtype": dtype.base_dtype}
        inputs, types = [unknown, unknown], [dtypes.variant]
        return self.add(scope, self.fresh(f"{name}/history"), "EmptyTensorList", inputs, types, attrs, is_helper=True)[
            0
        ]

    def _with_item(self, scope: Scope, name: str, history: Wire, x: Wire) -> Wire:
        if x.dtype._is_ref_dtype:
            [x] = self.add(scope, self.fresh(f"{name}/Snapshot"), "Snapshot", [x], [x.dtype.base_dtype], is_helper=True)
        name = self.fresh(f"{name}/keep")
        return self.add(scope, name, "TensorListPushBack", [history, x], [dtypes.variant], is_helper=True)[0]

    def _recall(self, name: str, op: Operation, scope: Scope) -> list[Wire]:
        source, _ = self.wires[op.attrs["source"]]
        inputs = [
            *(self.wire(x, scope) for x in op.inputs[:2]),
            self.constant(scope, f"{name}/unknown", -1, is_helper=True),
        ]
        item_name, types = name if source.is_helper else self.fresh(f"{name}/item"), [source.dtype.base_dtype]
        item = self.add(scope, item_name, "TensorListGetItem", inputs, types, is_helper=True)
        if source.is_helper:
            return item
        outputs = self.add(scope, name, "Identity", item, types)
        self.note(RECALLS, [name, f"{source.node}:{source.output}"])
        return outputs

    # Control flow

    def _cond(self, name: str, holder: Conditional, scope: Scope) -> list[Wire]:
        op, switches = holder.op, dict[Wire, list[Wire]]()
        predicate, controls = self.wire(holder.predicate, scope), self.controls(op, scope)
        [predicate] = self.passing(scope, self.fresh(f"{name}/pred_id"), "Identity", predicate, controls=controls)
        results: list[dict[int, Wire]] = []
        inners: list[Scope] = []
        for branch, side in zip(holder.branches, (1, 0)):
            inners.append(inner := Scope(branch.block, scope))

            def enter(x: Wire, side: int = side, inner: Scope = inner) -> Wire:
                if x not in switches:
                    switches[x] = self.passing(scope, self.fresh(f"{name}/Switch"), "Switch", x, predicate)
                inner.tied.add(switches[x][side].node)
                return switches[x][side]

            inner.enter = enter
            pivot = self.passing(inner, self.fresh(f"{name}/switch_{'ft'[side]}"), "Identity", enter(predicate))
            inner.pivot = pivot[0].node
            for each in branch.block.ops:
                self.write(each, inner)
            results.append({i: self.wire(x, inner) for i, x in enumerate(branch.results)})
        for own, branch in zip(inners, holder.branches):
            for i, x in holder.histories(range(len(op.outputs)), branch.block).items():
                item = self.wire(x, own)
                for inner, given in zip(inners, results):
                    empty = self._empty_history(inner, name, item.dtype)
                    given[i] = self._with_item(inner, name, empty, item) if inner is own else empty
        pairs = [(results[1][i], results[0][i]) for i in range(len(op.outputs))]
        scope.tied.update(x.node for pair in pairs for x in pair)
        return [self.passing(scope, self.fresh(f"{name}/Merge"), "Merge", *pair)[0] for pair in pairs]

    def _loop(self, name: str, loop: Loop, scope: Scope) -> list[Wire]:
        def enter(x: Wire, is_constant: bool = True, controls: Sequence[str] = ()) -> Wire:
            attrs = {"frame_name": f"{name}/while_context", "is_constant": is_constant, "parallel_iterations": 1}
            return self.passing(scope, self.fresh(f"{name}/Enter"), "Enter", x, attrs=attrs, controls=controls)[0]

        def begin(x: Wire, shape: TensorShape) -> tuple[Wire, str]:
            """A variable's Merge, and the name that its NextIteration will have."""
            x = enter(x, False, controls)
            back = x._replace(node=self.fresh(f"{name}/NextIteration"))
            inner.tied.add(x.node)
            merge = self.passing(inner, self.fresh(f"{name}/Merge"), "Merge", x, back)[0]
            self.note("_output_shapes", [shape, TensorShape([])])
            return merge, back.node

        def switch(merge: Wire) -> tuple[Wire, Wire]:
            """A variable as it leaves the loop, and as the body sees it."""
            inner.tied.add(merge.node)
            done, again = self.passing(inner, self.fresh(f"{name}/Switch"), "Switch", merge, goes_on)
            inner.tied -= {merge.node}
            return done, self.passing(inner, self.fresh(f"{name}/Identity"), "Identity", again)[0]

        def end(back: str, result: Wire, done: Wire) -> Wire:
            self.passing(inner, back, "NextIteration", result)
            scope.tied.add(done.node)
            return self.passing(scope, self.fresh(f"{name}/Exit"), "Exit", done)[0]

        inner, controls = Scope(loop.block, scope, enter, is_loop=True), self.controls(loop.op, scope)
        starts = [self.wire(x, scope) for x in loop.initial] + [self.constant(scope, f"{name}/count", 0)]
        merges, backs = zip(*map(begin, starts, [*map(_shape_of, loop.variables), TensorShape([])]))
        tested = _ancestors(loop.predicate, loop.block)

        def write_part(variables: Sequence[Wire], ops: Iterable[Operation]) -> None:
            inner.pivot, inner.tied = variables[-1].node, {x.node for x in variables}
            for x, wire in zip(loop.variables, variables):
                self.wires[x], self.nodes[x.op] = (wire, inner), (wire.node, inner)
            for op in ops:
                if op.type != "LoopVariable":
                    self.write(op, inner)

        write_part(merges, (op for op in loop.block.ops if op in tested))
        [goes_on] = self.passing(inner, self.fresh(f"{name}/LoopCond"), "LoopCond", self.wire(loop.predicate, inner))
        dones, variables = zip(*map(switch, merges))
        write_part(variables, (op for op in loop.block.ops if op not in tested))
        one = self.constant(inner, f"{name}/one", 1)
        results = [self.wire(x, inner) for x in loop.results]
        results += self.add(inner, self.fresh(f"{name}/add"), "Add", [variables[-1], one], [dtypes.int32])
        outputs = list(map(end, backs, results, dones))
        for x in loop.histories(range(len(loop.op.outputs)), loop.block).values():
            item = self.wire(x, inner)
            merge, back = begin(self._empty_history(scope, name, item.dtype), TensorShape([]))
            done, history = switch(merge)
            outputs.append(end(back, self._with_item(inner, name, history, item), done))
        return outputs


def _expansion_of(op: Operation) -> Callable[..., Any] | None:
    rule = export_rule(op.type)
    return rule.expand if rule and (rule.when is None or rule.when(op)) else None


def _is_variable(x: Tensor) -> bool:
    """In TensorFlow such a tensor, and any Identity of it, shares the variable's memory, and so shows later writes."""
    return x.dtype._is_ref_dtype or is_variable_snapshot(x.op)


def _is_written_in_a_block(variable: Tensor) -> bool:
    return any(user.block is not None and user.definition.refs for user in variable.consumers())


def _shape_of(x: Tensor) -> TensorShape:
    """What is known of the shape of a tensor's exported form, which for a variant may be a plain tensor."""
    return TensorShape(None) if x.dtype is dtypes.variant else x.shape


def _ancestors(x: Tensor, block: Block) -> Collection[Operation]:
    """The ops of `block` that `x` depends on, with all that the ops inside those wait for."""

    def before(op: Operation) -> list[Operation]:
        held = (inner for each in getattr(op.attrs.get("regions"), "blocks", ()) for inner in each.ops)
        return [each for each in (*(x.op for x in op.inputs), *op.control_inputs, *held) if encloses(block, each.block)]

    return reachable([x.op] if encloses(block, x.op.block) else [], before)
