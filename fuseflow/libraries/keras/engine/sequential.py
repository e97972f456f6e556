"""`tf.keras.Sequential`."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.graph_state import is_symbolic
from fuseflow.libraries.keras.backend.tensors import int_shape
from fuseflow.libraries.keras.engine.calls import call_signature
from fuseflow.libraries.keras.engine.inputs import Input, InputLayer
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.model import Model
from fuseflow.libraries.keras.engine.nodes import has_history
from fuseflow.libraries.keras.engine.structures import leaves, masks_of
from fuseflow.libraries.keras.layers.lookup import deserialize, serialize
from fuseflow.libraries.objects.trackable import no_automatic_dependency_tracking


@export("keras.Sequential", "keras.models.Sequential")
class Sequential(Model):
    """A stack of layers. If the first knows the shape of its input, each is built as it is added."""

    supports_masking = _computes_own_masks = True
    _build_input_shape: Any = None

    def __init__(self, layers: Any = None, name: str | None = None) -> None:
        super().__init__(name=name)
        for layer in layers if isinstance(layers, list | tuple) else [] if layers is None else [layers]:
            self.add(layer)

    @property
    def layers(self) -> list[Any]:
        """Without the InputLayer."""
        layers = super().layers
        return layers[1:] if layers and isinstance(layers[0], InputLayer) else layers

    @no_automatic_dependency_tracking
    def add(self, layer: Any) -> None:
        """Puts a layer on top. The first may be an `Input`."""
        if has_history(layer) and isinstance(layer._keras_history.layer, InputLayer):
            layer = layer._keras_history.layer
        if not isinstance(layer, Layer):
            raise TypeError(f"The added layer must be an instance of class Layer, but found {layer!r}")
        if self._is_graph_network:
            self._connect(self.inputs[0], layer(self.outputs[0]))
        elif not self._inner_layers() and isinstance(layer, InputLayer):
            self._connect(layer.output, layer.output)
        elif not self._inner_layers() and (first := _first_with_shape(layer)):
            start = Input(batch_shape=first._batch_input_shape, dtype=first.dtype, name=f"{layer.name}_input")
            self._connect(start, layer(start))
        else:
            self._layers.append(layer)
            self._forget_calls()

    def _adopt(self, name: str, value: Any) -> None:
        """A layer joins the stack only through `add`."""
        count = len(self._layers)
        super()._adopt(name, value)
        del self._layers[count:]

    def _connect(self, start: Any, outputs: Any) -> None:
        if len(leaves(outputs)) != 1:
            raise ValueError("All layers in a Sequential model should have a single output. Use the functional API")
        added = [node.output_tensors for node in vars(self).get("_nodes", ()) if self._depths[node] < 0]
        self._init_graph_network(start, outputs)
        if added:
            self._insert_nodes(leaves(added))

    def _forget_calls(self) -> None:
        self.built, self.inputs, self.outputs = False, [], []
        self._track_layers()

    @no_automatic_dependency_tracking
    def pop(self) -> None:
        """Takes off the top layer."""
        if not self.layers:
            raise TypeError("There are no layers in the model")
        if self._is_graph_network and len(self.layers) > 1:
            self._init_graph_network(self.inputs[0], self.outputs[0]._keras_history.node.input_tensors)
        else:
            self._layers, self._is_graph_network = self.layers[:-1], False
            self._forget_calls()

    def build(self, input_shape: Any = None) -> None:
        """Makes the weights, for inputs of this shape."""
        if not self._is_graph_network:
            if input_shape is None:
                raise ValueError(f"The first layer of {self.name} has no `input_shape`, so `build` needs one")
            self._build_input_shape = tuple(tf.TensorShape(input_shape).as_list())
            super().build(self._build_input_shape)

    def _awaits_build(self) -> bool:
        return not self.built and type(self) is Sequential

    def _build_for(self, shapes: Any) -> None:
        if type(self).build is not Sequential.build:
            self.build(shapes)

    def _set_ends(self, inputs: Any, outputs: Any) -> None:
        super()._set_ends(inputs, outputs)
        if self._build_input_shape is None and is_symbolic(inputs) and inputs.shape.rank:
            self._build_input_shape = (None, *(int_shape(inputs) or ())[1:])

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        if self._is_graph_network:
            return super().call(inputs, training, mask)
        for layer in self._layers:
            offered, names = {"training": training, "mask": mask}, call_signature(layer.call).names
            inputs = layer(inputs, **{key: x for key, x in offered.items() if key in names and x is not None})
            mask = masks_of(inputs)
        return inputs

    def compute_output_shape(self, input_shape: Any) -> Any:
        if self._is_graph_network:
            return super().compute_output_shape(input_shape)
        for layer in self._layers:
            input_shape = layer.compute_output_shape(input_shape)
        return input_shape

    def predict_proba(self, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
        """The same as `predict`."""
        return self.predict(x, batch_size, verbose)

    def predict_classes(self, x: Any, batch_size: int = 32, verbose: int = 0) -> np.ndarray:
        """The index of the largest output, or if there is only one, whether it is above a half."""
        outputs = self.predict(x, batch_size, verbose)
        return outputs.argmax(-1) if outputs.shape[-1] > 1 else (outputs > 0.5).astype(np.int32)

    def get_config(self) -> dict[str, Any]:
        layers = [serialize(layer) for layer in (self.layers if self._is_graph_network else self._layers)]
        if self._is_graph_network and layers:
            layers[0]["config"].setdefault("batch_input_shape", self._input_layers[0]._batch_input_shape)
        config = {"name": self.name, "layers": copy.deepcopy(layers)}
        return config | ({"build_input_shape": self._build_input_shape} if self._build_input_shape else {})

    @classmethod
    def from_config(cls, config: Any, custom_objects: Any = None) -> Self:
        """Before Keras 2.2.3, the configuration was only the list of layers."""
        config = config if isinstance(config, Mapping) else {"layers": config}
        model = cls(name=config.get("name"))
        for entry in config["layers"]:
            layer = deserialize(entry, custom_objects)
            if (shape := entry["config"].get("batch_input_shape")) and not _first_with_shape(layer):
                layer._batch_input_shape = tuple(shape)  # an inner model's own configuration ignores it
            model.add(layer)
        if not model.built and config.get("build_input_shape"):
            model.build(config["build_input_shape"])
        return model


def _first_with_shape(layer: Any) -> Any:
    """The layer, or the first within it, if that says what input it takes."""
    while not hasattr(layer, "_batch_input_shape") and (layer._is_graph_network or isinstance(layer, Sequential)):
        if not layer._layers:
            return None
        layer = layer._layers[0]
    return layer if getattr(layer, "_batch_input_shape", None) else None
