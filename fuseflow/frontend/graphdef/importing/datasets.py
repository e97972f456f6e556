"""Imports the nodes of datasets and iterators, by making each dataset as a program would.

A variant tensor that holds a dataset or a sparse tensor comes from an op "Dataset", whose attr is that object. A file
does not tell how elements are nested, so here each is a flat tuple.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fuseflow import dtypes
from fuseflow.frontend.data.dataset import Dataset
from fuseflow.frontend.data.dataset_types import DATASET_TYPES, DatasetType, alone_or_tuple
from fuseflow.frontend.data.effects import always_run
from fuseflow.frontend.data.functions import needs_of, tracing
from fuseflow.frontend.data.iterators import next_parts
from fuseflow.frontend.data.options import unfused
from fuseflow.frontend.data.structure import leaves
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.graph.composites import TensorSpec, put_together, split_up
from fuseflow.frontend.graph.registry import declare, on_import, renamed
from fuseflow.frontend.graph.scopes import control_dependencies, get_default_graph, init_scope, name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, SparseTensorSpec
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef.nodes import Node, Port
from fuseflow.frontend.graphdef.unsupported import describe, reached_ops
from fuseflow.frontend.ops.basic import no_op

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.importing.importer import Import, Importer

# On the MakeIterator of a one-shot iterator that captures state, which TensorFlow's OneShotIterator cannot.
STARTS_ITSELF = "_MakeOneShotIterator"

renamed("Iterator", to="IteratorV2")
renamed("IteratorFromStringHandle", to="IteratorFromStringHandleV2")
renamed("IteratorGetNextSync", to="IteratorGetNext")
declare(
    "ReduceDataset",
    signature="variant *Tstate *Targuments -> components=*output_types; f:func output_types:types"
    " output_shapes:shapes use_inter_op_parallelism=True ~metadata",
)
declare(
    "DatasetToSingleElement",
    signature="variant -> components=*output_types; output_types:types output_shapes:shapes ~metadata",
)
declare(
    "DeserializeSparse",
    signature="Tserialized -> sparse_indices=int64 sparse_values=dtype sparse_shape=int64; dtype:type",
)


@on_import(*DATASET_TYPES, *(f"Experimental{name}" for name, kind in DATASET_TYPES.items() if kind.was_experimental))
@on_import("OneShotIterator")
def import_dataset(node: Node, *inputs: Tensor) -> Any:
    try:
        if node.type == "OneShotIterator":
            return _one_shot(node.importer.shared, node)
        if node.type == "GeneratorDataset" and "_remote_init_func" in getattr(node.attrs.get("init_func"), "name", ""):
            [source] = {x for x in inputs if x.dtype is dtypes.variant}  # what `copy_to_device` was applied to
            return _variant(unfused(_source(source)), _own_name())
        return _dataset(node.importer.shared, node, DATASET_TYPES[node.type.removeprefix("Experimental")], list(inputs))
    except ValueError as error:  # it would fail a whole import whose `input_map` goes around the dataset
        raise NotImplementedError(str(error)) from None


@on_import(STARTS_ITSELF)
def import_start(node: Node, dataset: Tensor, handle: Tensor) -> Operation:
    handle.op.attrs["_initializer"] = initializer = node.as_op("MakeIterator", [dataset, handle])
    return initializer


@on_import("IteratorGetNext")
def import_next(node: Node, handle: Tensor) -> Any:
    has_sparse = dtypes.variant in node.attrs["output_types"]
    return _next_with_sparse(node.importer, node, handle) if has_sparse else node.as_itself([handle])


@on_import(
    "SerializeSparse",
    "SerializeManySparse",
    signature="int64 T int64 -> serialized_sparse=out_type; out_type:type='string'",
)
def import_serialization(node: Node, *inputs: Tensor) -> Any:
    """That to a variant is how a sparse tensor is a component of an element."""
    if node.attrs.get("out_type") is not dtypes.variant:
        return node.as_itself(inputs)
    return _variant(SparseTensor(*inputs), _own_name(), serialized_by=node.type)


@on_import("DeserializeSparse")
def import_deserialization(node: Node, x: Tensor) -> Any:
    if x.dtype is dtypes.string:
        return node.as_itself([x])
    return split_up([sparse]) if isinstance(sparse := _component(x), SparseTensor) else None


@on_import(
    "RaggedTensorToVariant", signature="RAGGED_RANK*Tsplits Tvalues -> encoded_ragged=variant; batched_input:bool"
)
def import_ragged_component(node: Node, *inputs: Tensor) -> Tensor:
    from fuseflow.frontend.ragged.tensor import assembled

    x = assembled(inputs[-1], inputs[:-1])
    return make_op("Dataset", needs_of([x]), _own_name(), dataset=x, batched_input=node.attrs["batched_input"])


@on_import(
    "RaggedTensorFromVariant",
    signature="variant -> output_nested_splits=output_ragged_rank*Tsplits output_dense_values=Tvalues;"
    " input_ragged_rank:int output_ragged_rank:int Tvalues:type Tsplits:type='int64'",
)
def import_ragged_parts(node: Node, x: Tensor) -> Any:
    if not isinstance(found := _component(x), Tensor) and not hasattr(found, "ragged_rank"):
        return None
    values, *splits = split_up([found])
    return [*splits, values] if len(splits) == node.attrs["output_ragged_rank"] else None


def _own_name() -> str:
    return f"{get_default_graph().get_name_scope()}/"


# Components and tensors


def _variant(x: Any, name: str | None = None, **attrs: Any) -> Tensor:
    """The one tensor that stands for a component."""
    return x if isinstance(x, Tensor) else make_op("Dataset", needs_of([x]), name, dataset=x, **attrs)


def _component(x: Tensor) -> Any:
    if x.dtype is not dtypes.variant:
        return x
    while x.op.type in ("Identity", "IdentityN"):
        x = x.op.inputs[x.value_index]
    if x.op.type == "Pack":
        return list(map(_component, x.op.inputs))
    if x.op.type != "Dataset" or x.op.definition.is_foreign:
        raise NotImplementedError(f"a dataset or an element that is a variant from {x.op.type} is not supported")
    found = x.op.attrs["dataset"]
    return _flat(found) if isinstance(found, Dataset) else found


def _flat(dataset: Dataset, shapes: Sequence[TensorShape] = ()) -> Dataset:
    """With a flat tuple for each element, and what the file says of the shapes."""
    flat, specs = copy.copy(dataset), leaves(dataset.element_spec)
    for i, (spec, shape) in enumerate(zip(specs, shapes)):
        if type(spec) is TensorSpec and spec.shape.is_compatible_with(shape):
            specs[i] = replace(spec, shape=spec.shape.merge_with(shape))
    flat.element_spec = tuple(specs)
    return flat


def _source(x: Tensor) -> Dataset:
    if x.op.definition.is_foreign:
        raise NotImplementedError("because of its input")
    if not isinstance(dataset := _component(x), Dataset):
        raise TypeError("its input is not a dataset")
    return dataset


# Functions


def _inlined(shared: Import, call: Any, arguments: list[Tensor]) -> tuple[list[Tensor], list[Operation]]:
    """A function that cannot run leaves its dataset unsupported as a whole, which is then exported as it came."""
    results, effects = shared.inline(call, arguments)
    if missing := describe(reached_ops([*results, *effects], set(arguments))):
        raise NotImplementedError(f"its function needs {', '.join(missing)}")
    return results, [op for op in effects if op.type != "Dataset"]


def _function(shared: Import, call: Any, captured: list[Tensor]) -> Callable[..., Any]:
    def function(*element: Any) -> Any:
        # A row of a ragged matrix is a plain tensor here, and a variant in the file.
        declared = shared.library[call.name].signature.input_arg if call.name in shared.library else []
        rows = {i for i, arg in enumerate(declared) if arg.type == int(dtypes.variant)}
        arguments = [
            make_op("Dataset", [x], dataset=x) if i in rows and isinstance(x, Tensor) else _variant(x)
            for i, x in enumerate(leaves(element))
        ]
        results, effects = _inlined(shared, call, [*arguments, *captured])
        if effects:
            with control_dependencies(effects):
                always_run(no_op("effects"))
        return alone_or_tuple(list(map(_component, results)))

    return function


# Nodes


def _dataset(shared: Import, node: Node, kind: DatasetType, inputs: list[Tensor]) -> Any:
    arguments: list[Any] = []
    start = 0
    for word in kind.inputs.split():
        function, _, counter = word.replace("*", "=").partition("=")
        if counter and counter not in node.attrs:
            raise LookupError(f"it lacks the attr '{counter}'")
        count = 1 if not counter else node.attrs["N"] if counter == "N" else len(node.attrs[counter])
        own, start = inputs[start : start + count], start + count
        if len(own) != count:
            raise LookupError("it has too few inputs")
        if counter:
            arguments.append(_function(shared, node.attrs[function], own) if function else list(map(_component, own)))
        elif not word.startswith("~"):
            arguments.append(_source(*own) if word == "input" else own[0])
    if start != len(inputs):
        raise LookupError("it has too many inputs")
    # The new op does not have those of its input datasets among its inputs, so it takes over what they wait for.
    with control_dependencies([op for x in inputs if x.dtype is dtypes.variant for op in x.op.control_inputs]):
        made = kind.make(*arguments, **{name: node.attrs[name] for name in kind.attrs if name in node.attrs})
        if kind.gives_element:
            return list(map(_variant, leaves(made)))
        return _variant(_flat(made, node.attrs.get("output_shapes", ())), _own_name())


def _one_shot(shared: Import, node: Node) -> Operation:
    with init_scope():
        with tracing(), name_scope("Dataset_factory"):
            [dataset], effects = _inlined(shared, node.attrs["dataset_factory"], [])
            _source(dataset)
        op = node.as_op("IteratorV2", [], shared_name=node.attrs.get("shared_name", ""), container="")
        with tracing(), control_dependencies(effects):
            op.attrs["_initializer"] = make_operation("MakeIterator", [dataset, *op.outputs])
    return op


def _next_with_sparse(importer: Importer, node: Node, handle: Tensor) -> list[Tensor]:
    """Only the node that takes a sparse or ragged tensor apart tells its dtype."""
    kinds = "DeserializeSparse", "RaggedTensorFromVariant"
    readers = {each.inputs[0]: each for each in importer.nodes.values() if each.type in kinds}
    specs: list[Any] = []
    for i, (dtype, shape) in enumerate(zip(node.attrs["output_types"], node.attrs["output_shapes"], strict=True)):
        if dtype is not dtypes.variant:
            specs.append(TensorSpec(shape, dtype))
        elif reader := readers.get(Port(node.name, i)):
            specs.append(_spec_read_by(reader))
        else:
            raise NotImplementedError(f"its output {i} is a variant that no node takes apart")
    element = put_together(specs, next_parts(handle, specs))
    return [
        x if type(spec) is TensorSpec else make_op("Dataset", needs_of([x]), dataset=x)
        for x, spec in zip(element, specs)
    ]


def _spec_read_by(reader: Node) -> Any:
    if reader.type == "DeserializeSparse":
        return SparseTensorSpec(TensorShape(None), reader.attrs["dtype"])
    from fuseflow.frontend.ragged.tensor import RaggedTensorSpec

    return RaggedTensorSpec(TensorShape(None), *map(reader.attrs.get, ("Tvalues", "output_ragged_rank", "Tsplits")))  # type: ignore[arg-type]
