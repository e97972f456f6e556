"""A Node records one call of a layer on Keras's tensors. A model follows the nodes back from its outputs."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import fuseflow as tf
from fuseflow.libraries.keras.backend.graph_state import is_symbolic
from fuseflow.libraries.keras.backend.tensors import int_shape
from fuseflow.libraries.keras.engine.structures import each_mask, leaves


class KerasHistory(NamedTuple):
    """The `_keras_history` of a tensor: which output of which call of which layer it is."""

    layer: Any
    node_index: int
    tensor_index: int

    @property
    def node(self) -> Node:
        return self.layer._inbound_nodes[self.node_index]


def has_history(x: Any) -> bool:
    return hasattr(x, "_keras_history")


def _shapes(tensors: Any) -> Any:
    return tf.nest.map_structure(lambda x: int_shape(x) if hasattr(x, "shape") else None, tensors)


class Node:
    """One call of `outbound_layer`. That of an `Input`, and a model's from its inputs to its outputs, are sources."""

    def __init__(self, layer: Any, inputs: Any, outputs: Any, arguments: Any = None, is_source: bool = False) -> None:
        self.outbound_layer, self.arguments = layer, arguments or {}
        # Copies, since a program may go on to change its lists.
        self.input_tensors, self.output_tensors = (tf.nest.map_structure(lambda x: x, y) for y in (inputs, outputs))
        self.input_shapes, self.output_shapes = _shapes(inputs), _shapes(outputs)
        self.is_source = is_source
        # A layer that holds this one marks the same tensors again, so their marks are noted now.
        self.sources: list[KerasHistory] = [] if is_source else [x._keras_history for x in leaves(inputs)]
        self.argument_sources = {id(x): x._keras_history for x in leaves(self.arguments) if has_history(x)}

    def link(self) -> None:
        """Tells the layers on both sides, and marks the outputs."""
        layer = self.outbound_layer
        for source in self.sources:
            source.layer._outbound_nodes.append(self)
        for index, output in enumerate(leaves(self.output_tensors)):
            if is_symbolic(output):
                output._keras_history = KerasHistory(layer, len(layer._inbound_nodes), index)
        layer._inbound_nodes.append(self)

    def _of_sources(self, field: int) -> Any:
        values = [source[field] for source in self.sources]
        return tf.nest.pack_sequence_as(self.input_tensors, values) if values else []

    inbound_layers = property(lambda self: self._of_sources(0))
    node_indices = property(lambda self: self._of_sources(1))
    tensor_indices = property(lambda self: self._of_sources(2))

    def iterate_inbound(self) -> Iterator[tuple[Any, int, int, Any]]:
        """For each input: the layer that made it, the numbers of that call and of that output, and the tensor."""
        return ((*source, x) for source, x in zip(self.sources, leaves(self.input_tensors)))

    def dependencies(self) -> list[Node]:
        return [source.node for source in (*self.sources, *self.argument_sources.values())]

    def get_config(self) -> dict[str, Any]:
        return {
            "outbound_layer": self.outbound_layer.name,
            "inbound_layers": tf.nest.map_structure(lambda layer: layer.name, self.inbound_layers),
            "node_indices": self.node_indices,
            "tensor_indices": self.tensor_indices,
        }


class Connected:
    """The part of a layer that tells of its calls. One on tensors that came from no `Input` leaves no node."""

    name: Any

    @functools.cached_property
    def _inbound_nodes(self) -> list[Node]:
        return []

    @functools.cached_property
    def _outbound_nodes(self) -> list[Node]:
        return []

    inbound_nodes = property(lambda self: self._inbound_nodes)
    outbound_nodes = property(lambda self: self._outbound_nodes)

    def _of_node(self, index: int, attribute: str) -> Any:
        count = len(self._inbound_nodes)
        if not count:
            raise RuntimeError(f"Layer {self.name} has never been called, so it has no {attribute.replace('_', ' ')}")
        if index >= count:
            raise ValueError(f"Layer {self.name} has no node {index}: it has only {count} inbound nodes")
        value = getattr(self._inbound_nodes[index], attribute)
        return value[0] if isinstance(value, list) and len(value) == 1 else value

    def _check_called(self, what: str) -> None:
        if not self._inbound_nodes:
            raise AttributeError(f"Layer {self.name} has never been called on an `Input`, so it has no {what}")

    def _only_shape(self, side: str) -> Any:
        self._check_called(f"{side} shape")
        first, *others = (getattr(node, f"{side}_shapes") for node in self._inbound_nodes)
        if any(other != first for other in others):
            raise AttributeError(
                f"Layer {self.name} has multiple inbound nodes, with different {side} shapes. "
                f"Use `get_{side}_shape_at(node_index)`"
            )
        return first

    def get_input_at(self, node_index: int) -> Any:
        return self._of_node(node_index, "input_tensors")

    def get_output_at(self, node_index: int) -> Any:
        return self._of_node(node_index, "output_tensors")

    def get_input_shape_at(self, node_index: int) -> Any:
        return self._of_node(node_index, "input_shapes")

    def get_output_shape_at(self, node_index: int) -> Any:
        return self._of_node(node_index, "output_shapes")

    def get_input_mask_at(self, node_index: int) -> Any:
        return each_mask(self.get_input_at(node_index))

    def get_output_mask_at(self, node_index: int) -> Any:
        return each_mask(self.get_output_at(node_index))

    @property
    def input(self) -> Any:
        """That of the first call."""
        self._check_called("input")
        return self.get_input_at(0)

    @property
    def output(self) -> Any:
        """That of the first call."""
        self._check_called("output")
        return self.get_output_at(0)

    input_mask = property(lambda self: each_mask(self.input))
    output_mask = property(lambda self: each_mask(self.output))
    input_shape = property(lambda self: self._only_shape("input"))
    output_shape = property(lambda self: self._only_shape("output"))
