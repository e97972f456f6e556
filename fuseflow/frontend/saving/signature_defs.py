"""SignatureDefs, which name the inputs and outputs of a SavedModel."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.formats import messages
from fuseflow.formats.tensors import shape_to_proto
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Operand, Tensor

DEFAULT_SERVING_SIGNATURE_DEF_KEY = "serving_default"
CLASSIFY_INPUTS = PREDICT_INPUTS = REGRESS_INPUTS = "inputs"
PREDICT_OUTPUTS = REGRESS_OUTPUTS = "outputs"
CLASSIFY_OUTPUT_CLASSES = "classes"
CLASSIFY_OUTPUT_SCORES = "scores"
CLASSIFY_METHOD_NAME = "tensorflow/serving/classify"
PREDICT_METHOD_NAME = "tensorflow/serving/predict"
REGRESS_METHOD_NAME = "tensorflow/serving/regress"

_SPARSE_PARTS = ("indices", "values", "dense_shape")


@export("saved_model.utils.build_tensor_info")
def build_tensor_info(tensor: Any) -> Any:
    """The TensorInfo of a tensor, a variable or a SparseTensor."""
    if not isinstance(tensor, Operand | SparseTensor):
        raise TypeError(f"A TensorInfo describes a tensor, not {tensor!r}")
    x: Any = tensor
    info = messages.TensorInfo(dtype=int(x.dtype.base_dtype), tensor_shape=shape_to_proto(x.get_shape().sizes))
    if isinstance(x, SparseTensor):
        for part in _SPARSE_PARTS:
            setattr(info.coo_sparse, f"{part}_tensor_name", getattr(x, part).name)
    else:
        info.name = x.name
    return info


@export("saved_model.utils.get_tensor_from_tensor_info")
def get_tensor_from_tensor_info(tensor_info: Any, graph: Graph | None = None, import_scope: str | None = None) -> Any:
    """The tensor or the SparseTensor that a TensorInfo describes."""

    def tensor(name: str) -> Tensor:
        return (graph or get_default_graph()).get_tensor_by_name(f"{import_scope}/{name}" if import_scope else name)

    encoding = tensor_info.WhichOneof("encoding")
    if encoding == "coo_sparse":
        return SparseTensor(*(tensor(getattr(tensor_info.coo_sparse, f"{x}_tensor_name")) for x in _SPARSE_PARTS))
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
