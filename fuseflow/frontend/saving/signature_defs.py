"""SignatureDefs, which name the inputs and outputs of a SavedModel."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.formats import messages
from fuseflow.formats.tensors import shape_from_proto, shape_to_proto
from fuseflow.frontend.graph.composites import Composite, CompositeSpec, spec_classes, spec_of
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.sparse_tensor import SparseTensorSpec
from fuseflow.frontend.graph.tensor import Operand, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape

DEFAULT_SERVING_SIGNATURE_DEF_KEY = "serving_default"
CLASSIFY_INPUTS = PREDICT_INPUTS = REGRESS_INPUTS = "inputs"
PREDICT_OUTPUTS = REGRESS_OUTPUTS = "outputs"
CLASSIFY_OUTPUT_CLASSES = "classes"
CLASSIFY_OUTPUT_SCORES = "scores"
CLASSIFY_METHOD_NAME = "tensorflow/serving/classify"
PREDICT_METHOD_NAME = "tensorflow/serving/predict"
REGRESS_METHOD_NAME = "tensorflow/serving/regress"

# Sparse tensors are older than composites, and have a field of their own in a TensorInfo.
_COO_FIELDS = ("indices_tensor_name", "values_tensor_name", "dense_shape_tensor_name")


@export("saved_model.utils.build_tensor_info")
def build_tensor_info(tensor: Any) -> Any:
    """The TensorInfo of a tensor, a variable, a SparseTensor or IndexedSlices."""
    if not isinstance(tensor, Operand | Composite):
        raise TypeError(f"A TensorInfo describes a tensor, not {tensor!r}")
    x: Any = tensor
    spec = spec_of(x)
    info = messages.TensorInfo(dtype=int(spec.dtype), tensor_shape=shape_to_proto(spec.shape.sizes))
    if not isinstance(spec, CompositeSpec):
        info.name = x.name
    elif spec.stored_as is None:
        raise TypeError(f"A TensorInfo has no form for a {type(x).__name__}; give each of its tensors instead")
    elif spec.stored_as == SparseTensorSpec.stored_as:
        for field, part in zip(_COO_FIELDS, x._parts):
            setattr(info.coo_sparse, field, part.name)
    else:
        stored = info.composite_tensor
        stored.type_spec.type_spec_class = spec.stored_as
        for value in vars(spec).values():
            _store(value, stored.type_spec.type_state.tuple_value.values.add())
        stored.components.extend(map(build_tensor_info, x._parts))
    return info


def _store(value: Any, proto: Any) -> None:
    """Writes a field of a spec into a StructuredValue."""
    if value is None:
        proto.none_value.SetInParent()
    elif isinstance(value, TensorShape):
        proto.tensor_shape_value.CopyFrom(shape_to_proto(value.sizes))
    else:
        setattr(proto, "tensor_dtype_value" if isinstance(value, dtypes.DType) else "int64_value", int(value))


def _stored(proto: Any) -> Any:
    kind = proto.WhichOneof("kind")
    if kind == "tensor_shape_value":
        return TensorShape(shape_from_proto(proto.tensor_shape_value))
    if kind == "tensor_dtype_value":
        return dtypes.as_dtype(proto.tensor_dtype_value)
    return proto.int64_value if kind == "int64_value" else None


def _stored_spec(proto: Any) -> CompositeSpec:
    name = proto.TypeSpecClass.Name(proto.type_spec_class)
    if (kind := next((kind for kind in spec_classes() if kind.stored_as == name), None)) is None:
        raise ValueError(f"A TensorInfo whose encoding is composite_tensor, of a {name}, is not supported")
    if len(values := proto.type_state.tuple_value.values) != len(dataclasses.fields(kind)):
        raise ValueError(f"The TensorInfo's {name} has {len(values)} fields, not {len(dataclasses.fields(kind))}")
    return kind(*map(_stored, values))


@export("saved_model.utils.get_tensor_from_tensor_info")
def get_tensor_from_tensor_info(tensor_info: Any, graph: Graph | None = None, import_scope: str | None = None) -> Any:
    """The tensor, the SparseTensor or the IndexedSlices that a TensorInfo describes."""

    def tensor(name: str) -> Tensor:
        return (graph or get_default_graph()).get_tensor_by_name(f"{import_scope}/{name}" if import_scope else name)

    encoding = tensor_info.WhichOneof("encoding")
    if encoding == "coo_sparse":
        return SparseTensorSpec.value_type(*(tensor(getattr(tensor_info.coo_sparse, x)) for x in _COO_FIELDS))
    if encoding == "composite_tensor":
        stored = tensor_info.composite_tensor
        return _stored_spec(stored.type_spec).from_parts([tensor(part.name) for part in stored.components])
    if encoding != "name":
        raise ValueError(f"A TensorInfo whose encoding is {encoding} is not supported")
    return tensor(tensor_info.name)


@export("saved_model.signature_def_utils.build_signature_def")
def build_signature_def(
    inputs: Mapping[str, Any] | None = None, outputs: Mapping[str, Any] | None = None, method_name: str | None = None
) -> Any:
    """A SignatureDef, from TensorInfos by name."""
    return messages.SignatureDef(inputs=inputs, outputs=outputs, method_name=method_name)


def _signature(inputs: Mapping[str, Any], outputs: Mapping[str, Any], method_name: str) -> Any:
    infos = [{key: build_tensor_info(x) for key, x in tensors.items()} for tensors in (inputs, outputs)]
    signature = build_signature_def(infos[0], infos[1], method_name)
    if not is_valid_signature(signature):
        needs = _NEEDS[method_name]
        raise ValueError(f"A signature for {method_name} needs {needs}, but was given {inputs} and {outputs}")
    return signature


_NEEDS = {
    PREDICT_METHOD_NAME: "at least one input and one output",
    REGRESS_METHOD_NAME: "string examples and float32 predictions",
    CLASSIFY_METHOD_NAME: "string examples, and string classes or float32 scores",
}


@export("saved_model.signature_def_utils.predict_signature_def")
def predict_signature_def(inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Any:
    """The signature of a function from some tensors to others, each by name."""
    return _signature(inputs or {}, outputs or {}, PREDICT_METHOD_NAME)


@export("saved_model.signature_def_utils.regression_signature_def")
def regression_signature_def(examples: Tensor, predictions: Tensor) -> Any:
    """The signature of a function from serialized Examples to numbers."""
    return _signature({REGRESS_INPUTS: examples}, {REGRESS_OUTPUTS: predictions}, REGRESS_METHOD_NAME)


@export("saved_model.signature_def_utils.classification_signature_def")
def classification_signature_def(examples: Tensor, classes: Tensor | None, scores: Tensor | None) -> Any:
    """The signature of a function from serialized Examples to the names of classes, their scores, or both."""
    outputs = {CLASSIFY_OUTPUT_CLASSES: classes, CLASSIFY_OUTPUT_SCORES: scores}
    given = {key: x for key, x in outputs.items() if x is not None}
    return _signature({CLASSIFY_INPUTS: examples}, given, CLASSIFY_METHOD_NAME)


@export("saved_model.signature_def_utils.is_valid_signature")
def is_valid_signature(signature_def: Any) -> bool:
    """Whether TensorFlow Serving can serve it."""
    if signature_def is None or not (signature_def.inputs and signature_def.outputs):
        return False
    inputs, outputs = (
        {key: x.dtype for key, x in side.items()} for side in (signature_def.inputs, signature_def.outputs)
    )
    allowed = {
        REGRESS_METHOD_NAME: {REGRESS_OUTPUTS: int(dtypes.float32)},
        CLASSIFY_METHOD_NAME: {
            CLASSIFY_OUTPUT_CLASSES: int(dtypes.string),
            CLASSIFY_OUTPUT_SCORES: int(dtypes.float32),
        },
    }.get(signature_def.method_name)
    if allowed is None:
        return signature_def.method_name == PREDICT_METHOD_NAME
    return inputs == {CLASSIFY_INPUTS: int(dtypes.string)} and outputs.items() <= allowed.items()


export_names(
    __name__,
    "CLASSIFY_INPUTS CLASSIFY_METHOD_NAME CLASSIFY_OUTPUT_CLASSES CLASSIFY_OUTPUT_SCORES"
    " DEFAULT_SERVING_SIGNATURE_DEF_KEY PREDICT_INPUTS PREDICT_METHOD_NAME PREDICT_OUTPUTS REGRESS_INPUTS"
    " REGRESS_METHOD_NAME REGRESS_OUTPUTS",
    "saved_model.signature_constants",
)
