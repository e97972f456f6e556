"""Writes datasets as TensorFlow's ops, and their functions as FunctionDefs.

Here the ops of a function stand in the graph with all others. So each body, and the graph itself, leaves out those
that are not its own, and writes one only when something asks for it.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.formats import messages
from fuseflow.frontend.data.dataset import Dataset
from fuseflow.frontend.data.dataset_types import DATASET_TYPES
from fuseflow.frontend.data.export_rules import ragged_from_variant
from fuseflow.frontend.data.functions import ARGUMENT, Function, Recipe, inner_ops, pieces_of
from fuseflow.frontend.data.structure import component_specs, stored_types
from fuseflow.frontend.graph.composites import Composite, split_up
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, SparseTensorSpec
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graphdef.exporting.exporter import Exporter, Scope, Wire
from fuseflow.frontend.graphdef.exporting.function_writer import function_def
from fuseflow.frontend.graphdef.exporting.node_writer import attrs_of
from fuseflow.frontend.graphdef.importing.datasets import STARTS_ITSELF
from fuseflow.frontend.graphdef.nodes import NATIVE, NATIVE_INPUTS
from fuseflow.frontend.lowering.lowering import is_variable_snapshot
from fuseflow.frontend.lowering.pruning import Target, prune
from fuseflow.frontend.ops.host import GENERATOR_TOKEN


def _holds_state(op: Operation) -> bool:
    """Whether a copy of it would be another variable, table, queue or iterator than the one that the session has."""
    if op.type == "IteratorV2" and op in inner_ops and "_initializer" not in op.attrs:
        return False  # that of a `reduce` within a function
    is_resource = not op.inputs and any(x.dtype is dtypes.resource for x in op.outputs)
    return is_resource or op.type == "VariableV2" or is_variable_snapshot(op)


@dataclass
class _Library:
    functions: dict[str, Any] = field(default_factory=dict)
    calls: dict[Function, tuple[Any, list[Any]]] = field(default_factory=dict)  # a NameAttrList, and what it captures
    unfused: set[Recipe] = field(default_factory=set)  # those of the pipelines that have that option


class DatasetExporter(Exporter):
    """For a graph that has datasets."""

    def __init__(self, graph: Graph, graph_def: Any, add_shapes: bool, outer: DatasetExporter | None = None) -> None:
        super().__init__(graph, graph_def, add_shapes, outer.taken if outer else None)
        self.library: _Library = outer.library if outer else _Library()
        self.datasets: dict[tuple[Recipe, Scope], Wire] = {}

    def write_graph(self, from_version: int) -> None:
        items = (x for key in self.graph.collections for x in self.graph.get_collection(key))
        collected = {x.op if isinstance(x, Tensor) else x for x in items if isinstance(x, Tensor | Operation)}

        def is_wanted(op: Operation) -> bool:
            """A function may make a variable or a table, which belongs to the graph, as does its initializer."""
            if op not in inner_ops or op in collected or _holds_state(op):
                return True
            return any(x.op in inner_ops and _holds_state(x.op) for x in op.inputs)

        pieces = pieces_of(*(op.attrs["dataset"] for op in self.graph.get_operations() if "dataset" in op.attrs))
        wrappers = [x for x in pieces if isinstance(x, Dataset) and x._recipe.type == "OptimizeDataset"]
        self.library.unfused = {x._recipe for x in pieces_of(*wrappers) if isinstance(x, Dataset)}
        self.write_ops(filter(is_wanted, self.graph.get_operations()), from_version)
        self.graph_def.library.function.extend(self.library.functions.values())

    # Ops, as they are asked for

    def __contains__(self, x: object) -> bool:
        """Whether a tensor or an op needs no more writing."""
        return x in self.wires or x in self.nodes

    def reach(self, target: Target) -> None:
        for op in () if target in self else prune([target], self).ops:
            if op not in self.nodes:
                self.write(op, self.top)

    def wire(self, x: Tensor, scope: Scope) -> Wire:
        self.reach(x)
        return super().wire(x, scope)

    def control(self, op: Operation, scope: Scope) -> str:
        self.reach(op)
        return super().control(op, scope)

    def write(self, op: Operation, scope: Scope) -> None:
        super().write(op, scope)
        if "_initializer" in op.attrs and self.graph_def.node[-1].op == "IteratorV2":
            self.reach(op.attrs["_initializer"])
            self.note(NATIVE, messages.NameAttrList(name=STARTS_ITSELF))
            self.note(NATIVE_INPUTS, 2)

    def plain(self, name: str, op: Operation, scope: Scope) -> list[Wire]:
        if op.type == "Dataset" and not op.definition.is_foreign:
            return [self._variant(op, scope)]
        if "_initializer" in op.attrs:
            initializer, factory = op.attrs["_initializer"], _FunctionExporter(self, 0)
            results = [factory.wire(initializer.inputs[0], factory.top)]
            effects = [factory.control(each, factory.top) for each in initializer.control_inputs]
            if not factory.captured:
                attrs = attrs_of(op) | {"dataset_factory": factory.finish("Dataset_factory", results, effects)}
                return self.add(scope, name, "OneShotIterator", [], [dtypes.resource], attrs, self.controls(op, scope))
        return super().plain(name, op, scope)

    # Components

    def _variant(self, op: Operation, scope: Scope) -> Wire:
        """The node of an op that stands for a dataset, or a sparse or ragged tensor."""
        x, controls = op.attrs["dataset"], self.controls(op, scope)
        if isinstance(x, SparseTensor):
            parts = [self.wire(part, scope) for part in split_up([x])]
            return self.serialized(scope, op.name, op.attrs.get("serialized_by", "SerializeSparse"), parts, controls)
        if not isinstance(x, Dataset):
            parts = [self.wire(part, scope) for part in split_up([x])]
            return self.ragged(scope, op.name, parts, op.attrs.get("batched_input", False), controls)
        if (x._recipe, scope) in self.datasets or x._recipe.type == ARGUMENT:
            inputs = [self.dataset(x, scope, op.name)]
            return self.add(scope, op.name, "Identity", inputs, [dtypes.variant], controls=controls)[0]
        wire = self._node(x, scope, op.name, op.name, controls)
        return wire if controls else self.datasets.setdefault((x._recipe, scope), wire)

    def serialized(
        self, scope: Scope, name: str, op_type: str, parts: Sequence[Wire], controls: Sequence[str] = ()
    ) -> Wire:
        attrs = {"T": parts[1].dtype.base_dtype, "out_type": dtypes.variant}
        return self.add(scope, name, op_type, parts, [dtypes.variant], attrs, controls)[0]

    def ragged(
        self, scope: Scope, name: str, parts: Sequence[Wire], is_sliced: bool, controls: Sequence[str] = ()
    ) -> Wire:
        values, *splits = parts
        attrs = {"RAGGED_RANK": len(splits), "Tvalues": values.dtype.base_dtype, "batched_input": is_sliced}
        attrs["Tsplits"] = splits[0].dtype if splits else dtypes.int64
        return self.add(scope, name, "RaggedTensorToVariant", [*splits, values], [dtypes.variant], attrs, controls)[0]

    def component(self, x: Any, scope: Scope, stem: str, is_sliced: bool = False) -> Wire:
        """The one wire for a component, or for another input of a recipe. New nodes' names start with `stem`."""
        if isinstance(x, Tensor):
            return self.wire(x, scope)
        if isinstance(x, Dataset):
            return self.dataset(x, scope, stem)
        if isinstance(x, SparseTensor):
            op_type = "SerializeManySparse" if is_sliced else "SerializeSparse"
            parts = [self.wire(part, scope) for part in split_up([x])]
            return self.serialized(scope, self.fresh(f"{stem}/{op_type}"), op_type, parts)
        if hasattr(x, "ragged_rank"):
            parts = [self.wire(part, scope) for part in split_up([x])]
            return self.ragged(scope, self.fresh(f"{stem}/RaggedTensorToVariant"), parts, is_sliced)
        if isinstance(x, Composite):
            raise NotImplementedError(f"A dataset whose elements hold {type(x).__name__} cannot be exported")
        if isinstance(x, list):
            parts = [self.dataset(each, scope, stem) for each in x]
            return self.add(scope, self.fresh(f"{stem}/Pack"), "Pack", parts, [dtypes.variant])[0]
        value = np.array(x.encode(), object) if isinstance(x, str) else np.array(x)
        types = [dtypes.as_dtype(value.dtype)]
        return self.add(scope, self.fresh(f"{stem}/Const"), "Const", [], types, {"value": value})[0]

    # Datasets

    def dataset(self, dataset: Dataset, scope: Scope, stem: str) -> Wire:
        pending = [dataset]  # no recursion, since a loop that concatenates makes a long chain
        while pending:
            recipe = pending[-1]._recipe
            sources = [x for x in recipe.flat_inputs if isinstance(x, Dataset)]
            if (recipe, scope) in self.datasets:
                pending.pop()
            elif unwritten := [x for x in sources if (x._recipe, scope) not in self.datasets]:
                pending += unwritten
            elif recipe.type == ARGUMENT:
                self.datasets[recipe, scope] = self.given_dataset(pending[-1], scope, stem)
            else:
                self.datasets[recipe, scope] = self._node(pending[-1], scope, self.fresh(f"{stem}/{recipe.type}"), stem)
        return self.datasets[dataset._recipe, scope]

    def given_dataset(self, dataset: Dataset, scope: Scope, stem: str) -> Wire:
        """One that is an argument of a function. Outside that, it has no value."""
        return self.add(scope, self.fresh(f"{stem}/arg"), "Placeholder", [], [dtypes.variant])[0]

    def _node(self, dataset: Dataset, scope: Scope, name: str, stem: str, controls: Sequence[str] = ()) -> Wire:
        recipe, stated = dataset._recipe, stored_types(dataset.element_spec)
        recipe = recipe.unfused if recipe.unfused and recipe in self.library.unfused else recipe
        kind, types = DATASET_TYPES[recipe.type], stated["output_types"]
        if recipe.type == "GeneratorDataset":  # a call that fails wherever the dataset is used
            attrs: dict[str, Any] = {"token": GENERATOR_TOKEN}
            element = self.add(scope, self.fresh(f"{stem}/from_generator"), "PyFunc", [], types, attrs, controls)
        else:
            inputs, attrs = self._inputs(recipe, scope, stem)
            attrs |= stated if kind.states_types else {}
            if "Toutput_types" in attrs:
                del attrs["output_types"]
            if not kind.gives_element:
                return self.add(scope, name, recipe.type, inputs, [dtypes.variant], attrs, controls, as_given=True)[0]
            inner = self.fresh(f"{stem}/{recipe.type}")
            element = self.add(scope, inner, recipe.type, inputs, types, attrs, controls, as_given=True)
        attrs = {"Toutput_types": types, "output_shapes": stated["output_shapes"]}
        return self.add(scope, name, "TensorDataset", element, [dtypes.variant], attrs)[0]

    def _inputs(self, recipe: Recipe, scope: Scope, stem: str) -> tuple[list[Wire], dict[str, Any]]:
        inputs, attrs = list[Wire](), dict(recipe.attrs)
        for word, x in zip(DATASET_TYPES[recipe.type].inputs.split(), recipe.inputs, strict=True):
            function, _, counter = word.replace("*", "=").partition("=")
            if isinstance(x, Function):
                attrs[function], x = self._call(x)
            is_sliced = recipe.type == "TensorSliceDataset"
            wires = [self.component(each, scope, stem, is_sliced) for each in (x if counter else [x])]
            if counter:
                attrs[counter] = len(wires) if counter == "N" else [wire.dtype.base_dtype for wire in wires]
            inputs += wires
        if recipe.type == "UnbatchDataset":
            inputs = [self._with_sparse_rows(recipe.inputs[0], inputs[0], scope, stem)]
        return inputs, attrs

    def _with_sparse_rows(self, dataset: Dataset, source: Wire, scope: Scope, stem: str) -> Wire:
        """TensorFlow slices a sparse or ragged tensor only if it was serialized row by row."""
        specs, stated = component_specs(dataset.element_spec), stored_types(dataset.element_spec)
        if not any(isinstance(spec, SparseTensorSpec) or hasattr(spec, "ragged_rank") for spec in specs):
            return source
        body = _FunctionExporter(self, 0)
        results = list(map(body.argument, stated["output_types"]))
        for i, spec in enumerate(specs):
            if isinstance(spec, SparseTensorSpec):
                parts = body.deserialized(results[i], spec.dtype)
                results[i] = body.serialized(body.top, self.fresh("rows"), "SerializeManySparse", parts)
            elif hasattr(spec, "ragged_rank"):
                parts = body.ragged_parts(results[i], [part.dtype for part in spec.parts])
                results[i] = body.ragged(body.top, self.fresh("rows"), parts, is_sliced=True)
        attrs: dict[str, Any] = stated | {"f": body.finish("Dataset_unbatch", results), "Targuments": []}
        return self.add(scope, self.fresh(f"{stem}/MapDataset"), "MapDataset", [source], [dtypes.variant], attrs)[0]

    def _call(self, f: Function) -> tuple[Any, list[Any]]:
        if f not in self.library.calls:
            body = _FunctionExporter(self, f.version)
            for x, spec in zip(f.arguments, f.argument_specs, strict=True):
                body.bind(x, is_ragged=hasattr(spec, "ragged_rank"))
            results = [body.component(x, body.top, f.name) for x in f.results]
            effects = [body.control(op, body.top) for op in f.effects]
            self.library.calls[f] = body.finish(f.name, results, effects), body.captured
        return self.library.calls[f]


class _FunctionExporter(DatasetExporter):
    """The body of one function. It captures what the graph had at `version`, and whatever holds state."""

    def __init__(self, outer: DatasetExporter, version: int) -> None:
        super().__init__(outer.graph, messages.GraphDef(), True, outer)
        self.version = version
        self.arguments: list[Wire] = []
        self.captured: list[Tensor | Dataset] = []

    def argument(self, dtype: dtypes.DType) -> Wire:
        self.arguments.append(Wire(self.fresh("arg"), 0, dtype.base_dtype))
        return self.arguments[-1]

    def deserialized(self, x: Wire, dtype: dtypes.DType) -> list[Wire]:
        types = [dtypes.int64, dtype, dtypes.int64]
        return self.add(self.top, self.fresh("DeserializeSparse"), "DeserializeSparse", [x], types)

    def ragged_parts(self, x: Wire, types: Sequence[dtypes.DType]) -> list[Wire]:
        op_type = "RaggedTensorFromVariant"
        *splits, values = self.add(self.top, self.fresh(op_type), op_type, [x], *ragged_from_variant(types))
        return [values, *splits]

    def bind(self, x: Any, is_ragged: bool = False) -> None:
        """Adds the argument for a component. A row of a ragged matrix `is_ragged`, though it is a plain tensor."""
        if isinstance(x, Dataset):
            self.datasets[x._recipe, self.top] = self.argument(dtypes.variant)
            return
        if is_ragged:
            wires = self.ragged_parts(self.argument(dtypes.variant), [part.dtype for part in split_up([x])])
        elif isinstance(x, Tensor):
            wires = [self.argument(x.dtype)]
        else:
            wires = self.deserialized(self.argument(dtypes.variant), x.dtype)
        for part, wire in zip(split_up([x]), wires):
            self.wires[part] = wire, self.top
            self.nodes.setdefault(part.op, (wire.node, self.top))

    def _is_outside(self, x: object) -> bool:
        if not isinstance(x, Tensor) or x.graph is not self.graph:
            return False
        return x.op.index <= self.version or x.op.type == "Placeholder" or _holds_state(x.op)

    def __contains__(self, x: object) -> bool:
        return super().__contains__(x) or self._is_outside(x)

    def reach(self, target: Target) -> None:
        if isinstance(target, Operation) and (target.type == "Placeholder" or _holds_state(target)):
            target = target if target in self.nodes else target.outputs[0]
        if target not in self.wires and self._is_outside(target):
            self.captured.append(target)  # type: ignore[arg-type]
            self.bind(target)
        super().reach(target)

    def wire(self, x: Tensor, scope: Scope) -> Wire:
        self.reach(x)
        return self.seen(*self.wires[x], scope)

    def write(self, op: Operation, scope: Scope) -> None:
        super().write(op, scope)
        if op.definition.is_users and len(op.outputs) > 1:
            # With no signature to go by, an import numbers a node's outputs in the order in which they are used.
            outputs = [self.wires[x][0] for x in op.outputs]
            self.add(scope, self.fresh(f"{op.name}/outputs"), "IdentityN", outputs, [x.dtype for x in outputs])

    def given_dataset(self, dataset: Dataset, scope: Scope, stem: str) -> Wire:
        if (dataset._recipe, self.top) not in self.datasets:
            self.captured.append(dataset)
            self.bind(dataset)
        return self.seen(self.datasets[dataset._recipe, self.top], self.top, scope)

    def finish(self, stem: str, results: Sequence[Wire], effects: Iterable[str] = ()) -> Any:
        """Adds the function to the library, and gives the attr that names it."""
        function = function_def(self.graph_def.node, self.arguments, results, effects)
        # Named for its contents, so that the functions of two graphs can meet in one library.
        digest = hashlib.sha256(function.SerializeToString(deterministic=True)).hexdigest()
        function.signature.name = name = f"{stem}_{digest[:16]}"
        self.library.functions[name] = function
        return messages.NameAttrList(name=name)
