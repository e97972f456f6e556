"""The graph of nodes between a model's inputs and its outputs: the order of its layers, and running it again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import fuseflow as tf
from fuseflow.libraries.keras.engine.nodes import Node
from fuseflow.libraries.keras.engine.structures import as_shapes, leaves, unwrapped


class Topology(NamedTuple):
    nodes: list[Node]  # each after those that it needs
    layers: list[Any]  # in the order of `Model.layers`, and so of the weights in a file
    depths: dict[Node, int]


def _visit(ends: Iterable[Node]) -> tuple[list[Node], dict[Any, int]]:
    """The nodes, each after those that it needs, and the layers in the order that a search from the ends meets them."""
    finished: dict[Node, None] = {}
    met: dict[Any, int] = {}
    pending = [(node, False) for node in reversed(list(ends))]
    while pending:
        node, is_expanded = pending.pop()
        if is_expanded:
            finished[node] = None
        elif node not in finished:
            met.setdefault(node.outbound_layer, len(met))
            pending += [(node, True), *((each, False) for each in reversed(node.dependencies()))]
    return list(finished), met


def map_graph(inputs: list[Any], outputs: list[Any], input_nodes: list[Node]) -> Topology:
    """Layers go by falling depth, which is the longest way to an output. Ties go as `_visit` meets them."""
    nodes, met = _visit(x._keras_history.node for x in outputs)
    depths: dict[Node, int] = {}
    of_layers: dict[Any, int] = {}
    for node in reversed(nodes):
        layer = node.outbound_layer
        depths[node] = of_layers[layer] = depth = max(depths.get(node, 0), of_layers.get(layer, 0))
        for other in node.dependencies():
            depths[other] = max(depths.get(other, 0), depth + 1)
    for node in input_nodes:
        if node not in depths:
            depths[node], of_layers[node.outbound_layer], met[node.outbound_layer] = 0, 0, -1
            nodes.append(node)
    given = set(map(id, inputs))
    for node in nodes:
        if node.is_source and id(node.output_tensors[0]) not in given:
            raise ValueError(
                f"Graph disconnected: the outputs need {node.output_tensors[0]} of the layer "
                f'"{node.outbound_layer.name}", which is not among the inputs'
            )
    layers = sorted(of_layers, key=lambda layer: (-of_layers[layer], met[layer]))
    check_names(layers)
    return Topology(sorted(nodes, key=lambda node: -depths[node]), layers, depths)


def check_names(layers: Iterable[Any]) -> None:
    for name, count in Counter(layer.name for layer in layers).items():
        if count > 1:
            raise ValueError(f'The name "{name}" is used {count} times in the model. All layer names should be unique')


def replay(nodes: Iterable[Node], values: dict[int, Any], apply: Callable[[Any, Any, dict[str, Any]], Any]) -> None:
    """Does each node's `apply(layer, inputs, arguments)`. `values` has, by the ids of the old tensors, the new ones."""

    def replaced(x: Any) -> Any:
        return values.get(id(x), x)

    for node in nodes:
        if not node.is_source:
            arguments = {
                name: tf.nest.map_structure(replaced, value) if any(id(x) in values for x in leaves(value)) else value
                for name, value in node.arguments.items()
            }
            outputs = apply(node.outbound_layer, tf.nest.map_structure(replaced, node.input_tensors), arguments)
            values.update(zip(map(id, leaves(node.output_tensors)), leaves(outputs)))


def propagate_shapes(nodes: Iterable[Node], shapes: dict[int, Any]) -> None:
    """The same for shapes."""
    replay(nodes, shapes, lambda layer, given, _: as_shapes(layer.compute_output_shape(unwrapped(given))))
