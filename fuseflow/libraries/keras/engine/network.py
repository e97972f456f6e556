"""A layer made of layers: a graph of them from `Input`s to outputs, or a subclass with its own `call`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, Self

import fuseflow as tf
from fuseflow.libraries.keras.backend.graph_state import is_symbolic, state_of
from fuseflow.libraries.keras.backend.tensors import placeholder
from fuseflow.libraries.keras.engine import network_config, op_layers, weight_files
from fuseflow.libraries.keras.engine.calls import call_signature, current_call
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.nodes import Node, has_history
from fuseflow.libraries.keras.engine.structures import as_shapes, each_mask, leaves, map_shapes, unique, unwrapped
from fuseflow.libraries.keras.engine.summary import print_summary
from fuseflow.libraries.keras.engine.topology import check_names, map_graph, propagate_shapes, replay
from fuseflow.libraries.keras.engine.weights import contents, has_weights, own_list
from fuseflow.libraries.objects.trackable import is_container, no_automatic_dependency_tracking


class Network(Layer):
    """`Network(inputs, outputs)` has the layers between those tensors. A subclass has those among its attributes."""

    inputs: Any = ()
    outputs: Any = ()
    input_names: Any
    output_names: Any
    _other_inputs = own_list()  # the placeholders that it has been called on by itself

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        ends = dict(zip(("inputs", "outputs", "name"), args))
        if len(args) < 2 and "outputs" not in kwargs:
            ends = {"name": args[0]} if args and isinstance(args[0], str) else {}
        options = ends | kwargs
        inputs, outputs = options.pop("inputs", None), options.pop("outputs", None)
        if unknown := options.keys() - {"name", "trainable", "dtype", "dynamic", "autocast"}:
            raise TypeError(f"Keyword argument not understood by {type(self).__name__}: {', '.join(sorted(unknown))}")
        super().__init__(**options)
        vars(self).update(inputs=[], outputs=[])
        if outputs is not None:
            self._init_graph_network(inputs, outputs)

    @no_automatic_dependency_tracking
    def _init_graph_network(self, inputs: Any, outputs: Any) -> None:
        self._nested_inputs, self._nested_outputs = (
            unwrapped(x) if isinstance(x, list) else x for x in (inputs, outputs)
        )
        self.inputs, self.outputs = tf.nest.flatten(inputs), tf.nest.flatten(outputs)
        _check_inputs(self.inputs)
        op_layers.create_keras_history(self.outputs)
        for x in self.outputs:
            if not has_history(x):
                raise ValueError(f"The output tensors of a model must be computed from its `Input`s, but found {x!r}")
        self._input_coordinates = [x._keras_history for x in self.inputs]
        self._output_coordinates = [x._keras_history for x in self.outputs]
        self._input_layers = [each.layer for each in self._input_coordinates]
        self._output_layers = [each.layer for each in self._output_coordinates]
        self._nodes, layers, self._depths = self._map_to(self.outputs)
        self._layers = layers
        self._is_graph_network = self._computes_own_masks = self.built = True
        self._inbound_nodes[:1] = [Node(self, self._nested_inputs, self._nested_outputs, is_source=True)]
        self.input_names = [layer.name for layer in self._input_layers]
        self.output_names = _numbered_apart([layer.name for layer in self._output_layers])
        self._track_layers()

    def _map_to(self, outputs: list[Any]) -> Any:
        return map_graph(self.inputs, outputs, [each.node for each in self._input_coordinates])

    def _track_layers(self) -> None:
        """Counting the layers with weights by themselves lets a checkpoint load though a dropout, say, was added."""
        weighted = 0
        for name in [name for name in self._dependencies if name.startswith(("layer-", "layer_with_weights-"))]:
            del self._dependencies[name]
        for index, layer in enumerate(self._inner_layers()):
            is_waiting = isinstance(layer, Network) and layer._awaits_build()
            if not is_waiting and (layer._trainable_weights or layer.weights):
                self._track_trackable(layer, f"layer_with_weights-{weighted}")
                weighted += 1
            self._track_trackable(layer, f"layer-{index}")

    @no_automatic_dependency_tracking
    def _insert_nodes(self, ends: list[Any], order: Any = ()) -> None:
        """Adds what leads to these tensors, though no output needs it. Its layers come after the others.

        A copy of a model gives the `order` of the original's names, since files list the weights in that order.
        """
        found, places = self._map_to(ends), {name: place for place, name in enumerate(order)}
        found.layers.sort(key=lambda layer: places.get(layer.name, len(places)))
        self._nodes += [node for node in found.nodes if node not in self._depths]
        self._depths = dict.fromkeys(found.nodes, -1) | self._depths
        self._layers[:] = unique(self._layers + found.layers)
        check_names(self._inner_layers())
        self._track_layers()

    # Losses and metrics that are added from outside

    def _adopt(self, name: str, value: Any) -> None:
        """A metric among the attributes is reported once it has been called, in the order of the attributes."""
        super()._adopt(name, value)
        if hasattr(type(value), "_reported") and value not in self._metrics:
            self._metrics.append(value)

    def _is_part_of_graph(self, tensor: Any) -> bool:
        if not self._is_graph_network or current_call.get() is not None:
            return False
        op_layers.create_keras_history(tensor)
        return has_history(tensor)

    def _add_loss_tensor(self, loss: tf.Tensor) -> None:
        if self._is_part_of_graph(loss):
            self._insert_nodes([op_layers.AddLoss(unconditional=False)(loss)])
        else:
            super()._add_loss_tensor(loss)

    def _add_metric_tensor(self, value: Any, aggregation: str | None, name: str) -> None:
        if aggregation is not None and self._is_part_of_graph(value):
            self._insert_nodes([op_layers.AddMetric(aggregation, name)(value)])
        else:
            super()._add_metric_tensor(value, aggregation, name)

    # Layers and weights

    @property
    def layers(self) -> list[Any]:
        return self._inner_layers()

    def get_layer(self, name: str | None = None, index: int | None = None) -> Any:
        """The layer at this index of `layers`, or else the one with this name."""
        layers = self.layers
        if index is not None:
            if index >= len(layers):
                raise ValueError(f"There is no layer at index {index}: the model has only {len(layers)} layers")
            return layers[index]
        if not name:
            raise ValueError("Provide either a layer name or a layer index")
        if (found := next((layer for layer in layers if layer.name == name), None)) is None:
            raise ValueError(f"No such layer: {name}")
        return found

    def _awaits_build(self) -> bool:
        return not self.built and "build" in vars(type(self))

    def _listed(self, attribute: str) -> list[Any]:
        """As in TensorFlow 1.15, a weight comes once for each way to it."""
        if self._awaits_build():
            raise ValueError(f"Weights for model {self.name} have not yet been created. Call it, or its `build`")
        return [weight for item in self._layers for weight in _weights_of(item, attribute)]

    @property
    def weights(self) -> list[Any]:
        """Layer by layer, and then the model's own."""
        return self._listed("weights") + self._trainable_weights + self._non_trainable_weights

    @property
    def trainable_weights(self) -> list[Any]:
        found = self._listed("trainable_weights") + self._trainable_weights
        return found if self.trainable else []

    @property
    def non_trainable_weights(self) -> list[Any]:
        frozen = [] if self.trainable else self._listed("trainable_weights") + self._trainable_weights
        return frozen + self._listed("non_trainable_weights") + self._non_trainable_weights

    @property
    def stateful(self) -> bool:  # type: ignore[override]
        return any(layer.stateful for layer in self.layers)

    @property
    def state_updates(self) -> list[Any]:
        """The updates of the stateful layers, which inference runs too."""
        return [update for layer in self.layers if layer.stateful for update in layer.updates]

    def reset_states(self) -> None:
        """Starts the stateful layers afresh."""
        for layer in self.layers:
            if layer.stateful and hasattr(layer, "reset_states"):
                layer.reset_states()

    # Calling

    def build(self, input_shape: Any) -> None:
        """Makes the weights of a subclass, by calling it on float placeholders of these shapes."""
        if not self._is_graph_network:
            if not isinstance(input_shape, tuple | list | Mapping | tf.TensorShape):
                raise ValueError(f"A model is built from a shape, or a list of shapes, not from {input_shape!r}")
            inputs = map_shapes(placeholder, input_shape)
            self._other_inputs.append(inputs)
            options = {"training": False} if "training" in call_signature(self.call).names else {}
            self.call(inputs, **options)
        self.built = True

    def _build_for(self, shapes: Any) -> None:
        if type(self).build is not Network.build:  # which would only call the layers, as is about to happen
            self.build(shapes)

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        """Runs the graph of layers on other inputs."""
        if not self._is_graph_network:
            raise NotImplementedError(f"{type(self).__name__} is made from no inputs and outputs, so it needs a `call`")
        flat = self._flat_like_inputs(inputs)
        for x, own in zip(flat, () if mask is None else self._flat_like_inputs(mask)):
            x._keras_mask = own
        phase = state_of().learning_phase

        def apply(layer: Any, inputs: Any, arguments: dict[str, Any]) -> Any:
            stated = arguments.get("training")
            is_open = stated is None or (stated is phase and is_symbolic(stated))
            if training is not None and is_open and "training" in call_signature(layer.call).names:
                arguments["training"] = training
            return layer(inputs, **arguments)

        values = dict(zip(map(id, self.inputs), flat))
        replay(self._nodes, values, apply)
        return tf.nest.map_structure(lambda x: values[id(x)], self._nested_outputs)

    def _flat_like_inputs(self, given: Any) -> list[Any]:
        """A dictionary with the names of the inputs is taken by those, unless the inputs are a dictionary too."""
        is_named = isinstance(given, Mapping) and given.keys() >= set(self.input_names)
        by_name = is_named and not isinstance(self._nested_inputs, Mapping)
        flat = [given[name] for name in self.input_names] if by_name else leaves(given)
        if len(flat) < len(self.inputs):
            raise ValueError(f"Model {self.name} expects {len(self.inputs)} inputs, but it received {len(flat)}")
        return flat

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        if not self._computes_own_masks:
            return None
        return each_mask(self.call(inputs, mask=mask))

    def _mark_masks(self, inputs: Any, outputs: Any, mask: Any) -> None:
        if type(self).compute_mask is not Network.compute_mask:
            super()._mark_masks(inputs, outputs, mask)

    def compute_output_shape(self, input_shape: Any) -> Any:
        if not self._is_graph_network:
            return super().compute_output_shape(input_shape)
        shapes = dict(zip(map(id, self.inputs), self._flat_like_inputs(as_shapes(input_shape))))
        propagate_shapes(self._nodes, shapes)
        return tf.nest.map_structure(lambda x: shapes[id(x)], self._nested_outputs)

    # Descriptions and files

    def get_config(self) -> dict[str, Any]:
        if not self._is_graph_network:
            raise NotImplementedError(f"{type(self).__name__} is a subclass, so it must define its own `get_config`")
        return network_config.describe(self)

    @classmethod
    def from_config(cls, config: Mapping[str, Any], custom_objects: Any = None) -> Self:
        inputs, outputs, ends = network_config.rebuild(config, custom_objects)
        model = cls(inputs=inputs, outputs=outputs, name=config.get("name"))
        model._insert_nodes(ends, [entry["name"] for entry in config["layers"]])
        return model

    def _updated_config(self) -> dict[str, Any]:
        described = {"class_name": type(self).__name__, "config": self.get_config()}
        return described | {"keras_version": network_config.VERSION, "backend": "tensorflow"}

    def to_json(self, **kwargs: Any) -> str:
        """The configuration as JSON, for `model_from_json`."""
        return json.dumps(self._updated_config(), default=network_config.get_json_type, **kwargs)

    def to_yaml(self, **kwargs: Any) -> str:
        """The configuration as YAML, for `model_from_yaml`. It needs PyYAML."""
        return network_config.yaml_module().safe_dump(json.loads(self.to_json()), **kwargs)

    def summary(self, line_length: int | None = None, positions: Any = None, print_fn: Any = None) -> None:
        """Prints a table of the layers. `positions` are where its columns end, in characters or as fractions."""
        if not self.built:
            raise ValueError(f"Model {self.name} has not yet been built. Call `build`, or `fit` it to some data")
        print_summary(self, line_length, positions, print_fn)

    def save(
        self,
        filepath: Any,
        overwrite: bool = True,
        include_optimizer: bool = True,
        save_format: str | None = None,
        signatures: Any = None,
    ) -> None:
        """Writes the configuration, the weights and the optimizer's state, for `load_model`."""
        weight_files.hdf5().save_model(self, filepath, overwrite, include_optimizer, save_format, signatures)

    def save_weights(self, filepath: Any, overwrite: bool = True, save_format: str | None = None) -> None:
        """Writes the weights: as HDF5 if the name ends in .h5, .hdf5 or .keras, and otherwise as a checkpoint."""
        self._listed("weights")  # which raises if there are none yet
        weight_files.save_weights(self, filepath, overwrite, save_format)

    def load_weights(self, filepath: Any, by_name: bool = False) -> Any:
        """Reads what `save_weights` wrote. A checkpoint gives a status, and reaches weights that are made later too."""
        return weight_files.load_weights(self, filepath, by_name)


def _check_inputs(inputs: list[Any]) -> None:
    if len(unique(inputs)) != len(inputs):
        raise ValueError(f"The list of inputs passed to the model is redundant: {inputs}")
    for x in inputs:
        if not has_history(x) or not x._keras_history.node.is_source:
            raise ValueError(f"The input tensors of a model must come from `tf.keras.Input`, but it received {x!r}")


def _numbered_apart(names: list[str]) -> list[str]:
    """A layer may give several outputs, the later of which get numbers."""
    result: list[str] = []
    for name in names:
        proposal, number = name, 0
        while proposal in result:
            number += 1
            proposal = f"{name}_{number}"
        result.append(proposal)
    return result


def _weights_of(item: Any, attribute: str) -> list[Any]:
    """Those of a layer, or of a list or dictionary: its layers' first, and then the variables in it."""
    if not is_container(item):
        return list(getattr(item, attribute))
    if attribute == "weights":
        return _weights_of(item, "trainable_weights") + _weights_of(item, "non_trainable_weights")
    held, wanted = contents([item]), attribute == "trainable_weights"
    of_layers = [weight for holder in held if has_weights(holder) for weight in getattr(holder, attribute)]
    return of_layers + [x for x in held if isinstance(x, tf.Variable) and bool(x.trainable) is wanted]
