"""A functional model as plain data, in the layout of Keras's JSON.

A tensor is `[layer name, number of the call, number of the output]`. As a layer's input it has a fourth item, the
call's other arguments. Only the calls that belong to the model are numbered, and those of an inner functional model
from 1, since its own graph is its call 0.
"""

from __future__ import annotations

import copy
import importlib
import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export_names
from fuseflow.libraries.keras.backend.graph_state import is_symbolic, state_of
from fuseflow.libraries.keras.backend.sessions import get_value
from fuseflow.libraries.keras.engine.nodes import KerasHistory, Node
from fuseflow.libraries.keras.engine.structures import leaves, unwrapped
from fuseflow.libraries.keras.layers.lookup import deserialize

VERSION = "2.2.4-tf"
export_names(__name__, "__version__=VERSION", "keras")

_log = logging.getLogger("fuseflow")


def get_json_type(obj: Any) -> Any:
    """What JSON is to have in the place of an object."""
    if hasattr(obj, "get_config"):
        return {"class_name": type(obj).__name__, "config": obj.get_config()}
    if isinstance(obj, np.ndarray | np.generic):
        return obj.tolist()
    if isinstance(obj, tf.Dimension):
        return obj.value
    if isinstance(obj, tf.TensorShape):
        return obj.as_list()
    if isinstance(obj, tf.DType):
        return obj.name
    if isinstance(obj, Mapping):
        return dict(obj)
    if callable(obj) and hasattr(obj, "__name__"):
        return obj.__name__
    raise TypeError(f"Not JSON Serializable: {obj!r}")


def yaml_module() -> Any:
    try:
        return importlib.import_module("yaml")
    except ImportError:
        raise ImportError("Keras models as YAML need PyYAML: `pip install pyyaml`") from None


def describe(model: Any) -> dict[str, Any]:
    calls = {layer: [node for node in layer._inbound_nodes if node in model._depths] for layer in model.layers}
    numbers = {node: i for layer, nodes in calls.items() for i, node in enumerate(nodes, layer._is_graph_network)}

    def reference(source: KerasHistory) -> list[Any]:
        return [source.layer.name, numbers[source.node], source.tensor_index]

    def inbound(node: Node) -> Any:
        arguments = _plain_arguments(node, reference)
        inputs = _packed(node.input_tensors, [[*reference(source), arguments] for source in node.sources])
        return inputs if tf.nest.is_nested(node.input_tensors) else [inputs]

    def ends(structure: Any, sources: list[KerasHistory]) -> Any:
        references = _packed(structure, [reference(source) for source in sources])
        return references if tf.nest.is_nested(structure) else [references]

    layers = [
        {
            "name": layer.name,
            "class_name": type(layer).__name__,
            "config": layer.get_config(),
            "inbound_nodes": [inbound(node) for node in nodes if not node.is_source],
        }
        for layer, nodes in calls.items()
    ]
    config = {"name": model.name, "layers": layers}
    config["input_layers"] = ends(model._nested_inputs, model._input_coordinates)
    config["output_layers"] = ends(model._nested_outputs, model._output_coordinates)
    return copy.deepcopy(config)


def _packed(structure: Any, items: list[Any]) -> Any:
    remaining = iter(items)
    return tf.nest.map_structure(lambda _: next(remaining), structure)


def _plain_arguments(node: Node, reference: Callable[[KerasHistory], list[Any]]) -> dict[str, Any]:
    def plain(x: Any) -> Any:
        if id(x) in node.argument_sources:
            return reference(node.argument_sources[id(x)])
        if is_symbolic(x):
            x = None if x is state_of(x.graph).learning_phase else get_value(x)
        if not isinstance(x, str | int | float | None | np.ndarray | np.generic):
            raise TypeError
        return x.tolist() if isinstance(x, np.ndarray | np.generic) else x

    arguments = {}
    for name, value in node.arguments.items():
        try:
            arguments[name] = tf.nest.map_structure(plain, value)
        except (TypeError, tf.errors.InvalidArgumentError):
            _log.warning("The configuration leaves out the argument %s of layer %s", name, node.outbound_layer.name)
    return arguments


def _is_reference(item: Any) -> bool:
    is_sized = isinstance(item, list | tuple) and len(item) in (3, 4)
    return is_sized and isinstance(item[0], str) and type(item[1]) is type(item[2]) is int


def _map_references(function: Callable[[Any], Any], data: Any) -> Any:
    if _is_reference(data):
        return function(data)
    if isinstance(data, Mapping):
        return {key: _map_references(function, item) for key, item in data.items()}
    return type(data)(_map_references(function, item) for item in data) if isinstance(data, list | tuple) else data


def _references_in(data: Any) -> list[Any]:
    """With those among the arguments."""
    found: list[Any] = []
    _map_references(found.append, data)
    return found + [inner for item in found if len(item) == 4 for inner in _references_in(item[3])]


def rebuild(config: Mapping[str, Any], custom_objects: Any) -> tuple[Any, Any, list[Any]]:
    """New layers, called as the configuration says: the inputs, the outputs, and the outputs of unused calls."""
    entries = {entry["name"]: entry for entry in config["layers"]}
    layers = {name: deserialize(entry, custom_objects) for name, entry in entries.items()}
    used = defaultdict(set)
    for name, number, *_ in _references_in([config["output_layers"], *(x["inbound_nodes"] for x in entries.values())]):
        used[name].add(number)
    results = {
        (name, 0): leaves(layer.output) for name, layer in layers.items() if entries[name]["class_name"] == "InputLayer"
    }
    waiting = []
    for name, entry in entries.items():
        # Versions of Keras differ on whether a Sequential model with no input shape has a call 0 of its own.
        first = int(hasattr(layers[name], "layers") and bool(used[name]) and 0 not in used[name])
        waiting += [(name, number, call) for number, call in enumerate(entry["inbound_nodes"], first)]

    def tensor(reference: Any) -> Any:
        outputs = results.get((reference[0], reference[1]), ())
        if not 0 <= reference[2] < len(outputs):
            raise ValueError(f"The model's configuration refers to {reference[:3]}, which no layer gives")
        return outputs[reference[2]]

    unused = []
    while waiting:
        blocked: dict[str, list[Any]] = {}  # a layer's calls keep their order
        for name, number, call in waiting:
            references = _references_in(call)
            if name in blocked or any((item[0], item[1]) not in results for item in references):
                blocked.setdefault(name, []).append((name, number, call))
                continue
            arguments = next((item[3] for item in references if len(item) == 4), None) or {}
            inputs = _map_references(tensor, call)
            results[name, number] = leaves(layers[name](unwrapped(inputs), **_map_references(tensor, arguments)))
            if number not in used[name]:
                unused += results[name, number]
        count, waiting = len(waiting), [item for items in blocked.values() for item in items]
        if len(waiting) == count:
            raise ValueError(f"The model's configuration gives no way to compute the inputs of {sorted(blocked)}")
    return _map_references(tensor, config["input_layers"]), _map_references(tensor, config["output_layers"]), unused
