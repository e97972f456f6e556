"""Models from their descriptions, and from other models."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.engine.inputs import Input, InputLayer
from fuseflow.libraries.keras.engine.model import Model
from fuseflow.libraries.keras.engine.network_config import yaml_module
from fuseflow.libraries.keras.engine.nodes import has_history
from fuseflow.libraries.keras.engine.op_layers import AddLoss, AddMetric, TensorFlowOpLayer
from fuseflow.libraries.keras.engine.sequential import Sequential
from fuseflow.libraries.keras.engine.structures import leaves
from fuseflow.libraries.keras.engine.topology import replay
from fuseflow.libraries.keras.layers.lookup import deserialize


@export("keras.models.model_from_config")
def model_from_config(config: Any, custom_objects: Any = None) -> Any:
    """A new, uncompiled model from a class name and a configuration."""
    if isinstance(config, list):
        raise TypeError("`model_from_config` expects a dictionary. For a list of layers, use `Sequential.from_config`")
    return deserialize(config, custom_objects)


@export("keras.models.model_from_json")
def model_from_json(json_string: str | bytes, custom_objects: Any = None) -> Any:
    """A new, uncompiled model from what `to_json` gave."""
    return deserialize(json.loads(json_string), custom_objects)


@export("keras.models.model_from_yaml")
def model_from_yaml(yaml_string: Any, custom_objects: Any = None) -> Any:
    """A new, uncompiled model from what `to_yaml` gave. Of Python's own types, the text may have only tuples."""
    yaml = yaml_module()
    loader: Any = type("Loader", (yaml.SafeLoader,), {})
    loader.add_constructor("tag:yaml.org,2002:python/tuple", lambda own, node: tuple(own.construct_sequence(node)))
    return deserialize(yaml.load(yaml_string, loader), custom_objects)


def _from_config(layer: Any) -> Any:
    if isinstance(layer, TensorFlowOpLayer):  # it has no weights, and its op may have no NodeDef
        return layer
    return type(layer).from_config(layer.get_config())


def _input_like(layer: InputLayer, given: Any) -> Any:
    if given is None:
        return Input(**layer.get_config())
    return given if has_history(given) else Input(tensor=given, name=f"input_wrapper_for_{layer.name}")


@export("keras.models.clone_model")
def clone_model(model: Any, input_tensors: Any = None, clone_function: Callable[[Any], Any] | None = None) -> Model:
    """The same model with new layers, and so new weights. `clone_function` may make each layer from the old one."""
    clone = clone_function or _from_config
    if not callable(clone):
        raise ValueError(f"`clone_function` must be a callable, not {clone!r}")
    if isinstance(model, Sequential) and not model._is_graph_network:
        start = [] if input_tensors is None else [Input(tensor=leaves(input_tensors)[0])]
        return Sequential([*start, *map(clone, model.layers)], model.name)
    if not (isinstance(model, Model) and model._is_graph_network):
        raise ValueError(f"Only a functional or Sequential model can be cloned, not {model!r}")
    given = [None] * len(model.inputs) if input_tensors is None else leaves(input_tensors)
    if len(given) != len(model.inputs):
        raise ValueError(f"Model {model.name} has {len(model.inputs)} inputs, but `input_tensors` has {len(given)}")
    values = {id(x): _input_like(layer, own) for x, layer, own in zip(model.inputs, model._input_layers, given)}
    twins: dict[Any, Any] = {}
    added = []

    def apply(layer: Any, inputs: Any, arguments: dict[str, Any]) -> Any:
        if layer not in twins:
            twins[layer] = clone(layer)
        outputs = twins[layer](inputs, **arguments)
        added.extend([outputs] if isinstance(layer, AddLoss | AddMetric) else [])
        return outputs

    replay(model._nodes, values, apply)
    inputs, outputs = tf.nest.map_structure(lambda x: values[id(x)], (model._nested_inputs, model._nested_outputs))
    twin = Sequential(name=model.name) if isinstance(model, Sequential) else Model(name=model.name)
    twin._init_graph_network(inputs, outputs)
    twin._insert_nodes(added, [layer.name for layer in model.layers])
    return twin
