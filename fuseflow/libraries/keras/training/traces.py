"""The tensors that a model is run through: a functional model's own, or those of calling a subclass on placeholders."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.frontend.graph.tensor import OperatorNotAllowedInGraphError
from fuseflow.libraries.keras.backend.graph_state import is_symbolic, learning_phase
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.backend.tensors import int_shape, is_placeholder, placeholder
from fuseflow.libraries.keras.engine.calls import call_signature
from fuseflow.libraries.keras.engine.structures import computed_from, leaves, unwrapped


@dataclass(eq=False)
class Trace:
    model: Any
    structure: Any  # of the inputs
    outputs: list[Any]
    names: list[str]  # of the inputs

    def __post_init__(self) -> None:
        self.inputs = leaves(self.structure)
        self.graph = tf.nest.flatten(self.outputs, expand_composites=True)[0].graph
        self.fed = [x for x in self.inputs if is_placeholder(x)]
        self.fed_names = [name for name, x in zip(self.names, self.inputs) if is_placeholder(x)]

    @functools.cached_property
    def fed_shapes(self) -> list[Any]:
        return [int_shape(x) for x in self.fed]

    def own(self, items: list[Any]) -> list[Any]:
        """Without the losses or updates of the model's calls on other placeholders, which would not be fed."""
        others = [x for x in leaves(self.model._other_inputs) if not any(x is own for own in self.inputs)]
        foreign = set(computed_from(others, items))
        return [item for item in items if item not in foreign]


def own_trace(model: Any) -> Trace:
    structure = model._nested_inputs if model._is_graph_network else model.inputs
    return Trace(model, structure, list(model.outputs), model.input_names)


@dataclass(frozen=True)
class Spec:
    """What a placeholder for some data is to be like."""

    shape: tf.TensorShape
    dtype: tf.DType
    is_sparse: bool


def _spec_of(data: Any) -> Spec:
    if isinstance(data, Spec):
        return data
    if isinstance(data, tf.SparseTensorValue):
        return Spec(tf.TensorShape([None, *data.dense_shape[1:]]), tf.as_dtype(data.values.dtype), True)
    is_sparse = isinstance(data, tf.SparseTensor) or hasattr(data, "tocoo")
    data = data if is_sparse or is_symbolic(data) or isinstance(data, tf.TensorSpec) else np.asarray(data[:1])
    shape, dtype = tf.TensorShape(data.shape), tf.as_dtype(data.dtype)
    if shape.rank:
        shape = tf.TensorShape([None]).concatenate(shape[1:] if shape.rank > 1 else [1])
    return Spec(shape, tf.as_dtype(floatx()) if dtype.is_floating else dtype, is_sparse)


def specs_of(data: Any) -> Any:
    """A list of numbers, or of such lists, is one array."""
    if isinstance(data, Mapping):
        return {key: specs_of(item) for key, item in data.items()}
    is_several = isinstance(data, list | tuple) and not isinstance(data, tf.SparseTensorValue)
    if is_several and any(hasattr(item, "shape") or isinstance(item, Mapping) for item in leaves(data)[:1]):
        return unwrapped([specs_of(item) for item in data]) if isinstance(data, list) else tuple(map(specs_of, data))
    return _spec_of(data)


def trace_subclass(model: Any, specs: Any) -> tuple[Trace, Trace]:
    """The traces for training and for inference. They are one, unless `call` asks Python whether it is training."""
    if not call_signature(model.call).accepts("training"):
        return (trace := _call(model, specs)), trace
    try:
        return (trace := _call(model, specs, training=learning_phase())), trace
    except OperatorNotAllowedInGraphError:
        inference = _call(model, specs, training=False)
        return _call(model, specs, training=True), inference


def _call(model: Any, specs: Any, **options: Any) -> Trace:
    flat = leaves(specs)
    is_named = isinstance(specs, dict) and len(specs) == len(flat)
    names = sorted(specs) if is_named else [f"input_{number + 1}" for number in range(len(flat))]
    labels = names if all(str(name).isidentifier() for name in names) else [None] * len(names)
    made = [placeholder(spec.shape, None, spec.dtype, spec.is_sparse, name) for spec, name in zip(flat, labels)]
    inputs = tf.nest.pack_sequence_as(specs, made)
    model._other_inputs.append(made)
    outputs = model(inputs, **options)
    model._set_ends(inputs, outputs)
    return Trace(model, inputs, leaves(outputs), names)
