"""A model's layers as a graph of Graphviz's, through pydot."""

from __future__ import annotations

import importlib
import os
import re
import sys
from typing import Any

from fuseflow.exports import export
from fuseflow.formats import files
from fuseflow.libraries.keras.engine.network import Network


def _pydot() -> Any:
    try:
        return importlib.import_module("pydot")
    except ImportError:
        raise ImportError("Drawing a Keras model needs pydot: `pip install pydot`", name="pydot") from None


def _escaped(text: str) -> str:
    return re.sub(r'[\\"{}|<>]', r"\\\g<0>", text)


def _shape(layer: Any, attribute: str) -> str:
    return str(getattr(layer, attribute, None)).replace("None", "?")


class _Drawing:
    def __init__(self, show_shapes: bool, show_layer_names: bool, expand_nested: bool) -> None:
        self._shows_shapes, self._shows_names, self._expands = show_shapes, show_layer_names, expand_nested
        self._pydot = _pydot()

    def _label(self, layer: Any, wrapped: Any) -> str:
        name, kind = layer.name, type(layer).__name__
        if wrapped is not None:
            name, kind = f"{name}({wrapped.name})", f"{kind}({type(wrapped).__name__})"
        label = _escaped(f"{name}: {kind}" if self._shows_names else kind)
        shapes = "|".join(f"{{{_escaped(_shape(layer, side))}}}" for side in ("input_shape", "output_shape"))
        return f"{label}\n|{{input:|output:}}|{{{shapes}}}" if self._shows_shapes else label

    def cluster(self, model: Any) -> Any:
        return self._pydot.Cluster(str(id(model)), label=f'"{_escaped(model.name)}"', style="dashed", labeljust="l")

    def _add_layer(self, dot: Any, layer: Any) -> tuple[str, str]:
        """The nodes at which edges enter the layer and leave it."""
        key, wrapped = str(id(layer)), getattr(layer, "layer", None)
        wrapped = wrapped if hasattr(wrapped, "_inbound_nodes") else None
        inner = next((x for x in (layer, wrapped) if isinstance(x, Network) and self._expands), None)
        if inner is not layer:
            dot.add_node(self._pydot.Node(key, label=f'"{self._label(layer, wrapped if inner is None else None)}"'))
        if inner is None:
            return key, key
        dot.add_subgraph(cluster := self.cluster(inner))
        first, last = self.add_model(cluster, inner)
        if inner is wrapped:
            dot.add_edge(self._pydot.Edge(key, first))
        return key if inner is wrapped else first, last

    def add_model(self, dot: Any, model: Any) -> tuple[str, str]:
        """Its first node and its last. A subclass, whose layers have no known order, is one node."""
        if not model._is_graph_network:
            dot.add_node(self._pydot.Node(key := str(id(model)), label=f'"{_escaped(model.name)}"'))
            return key, key
        ends = {layer: self._add_layer(dot, layer) for layer in model._inner_layers()}
        edges = ((ends[x.layer][1], ends[node.outbound_layer][0]) for node in model._nodes for x in node.sources)
        for edge in dict.fromkeys(edges):
            dot.add_edge(self._pydot.Edge(*edge))
        return ends[model._input_layers[0]][0], ends[model._output_layers[-1]][1]


@export("keras.utils.model_to_dot")
def model_to_dot(
    model: Any,
    show_shapes: bool = False,
    show_layer_names: bool = True,
    rankdir: str = "TB",
    expand_nested: bool = False,
    dpi: int = 96,
    subgraph: bool = False,
) -> Any:
    """A `pydot.Dot` with a node for each layer, or with `subgraph` a `pydot.Cluster`."""
    drawing = _Drawing(show_shapes, show_layer_names, expand_nested)
    dot = drawing.cluster(model) if subgraph else _pydot().Dot(rankdir=rankdir, concentrate=True, dpi=dpi)
    dot.set_node_defaults(shape="record")
    drawing.add_model(dot, model)
    return dot


@export("keras.utils.plot_model")
def plot_model(
    model: Any,
    to_file: Any = "model.png",
    show_shapes: bool = False,
    show_layer_names: bool = True,
    rankdir: str = "TB",
    expand_nested: bool = False,
    dpi: int = 96,
) -> Any:
    """Has Graphviz draw the model, in the format that the file's name ends in. A notebook gets the image too."""
    dot = model_to_dot(model, show_shapes, show_layer_names, rankdir, expand_nested, dpi)
    kind = os.path.splitext(os.fsdecode(to_file))[1][1:].lower() or "png"
    try:
        image = dot.create(format=kind)
    except FileNotFoundError:
        raise ImportError("`plot_model` needs Graphviz, whose program `dot` is not on the PATH") from None
    with files.replacing(to_file) as file:
        file.write(image)
    display = sys.modules.get("IPython.display")
    return display.Image(image, format=kind) if display and kind in ("png", "jpg", "jpeg") else None
