"""The table that `Model.summary` prints."""

from __future__ import annotations

from collections import Counter
from typing import Any

from fuseflow.libraries.keras.engine.weights import count_elements

_HEADINGS = "Layer (type)", "Output Shape", "Param #", "Connected to"
_CHAIN = 65, (0.45, 0.85, 1.0)  # the width, and where the columns end
_GRAPH = 98, (0.33, 0.55, 0.67, 1.0)


def _is_chain(model: Any) -> bool:
    """Whether the order of the layers says all about their connections."""
    if not model._is_graph_network or type(model).__name__ == "Sequential":
        return True
    groups = Counter(model._depths.values()), Counter(node.outbound_layer for node in model._nodes)
    return all(max(group.values()) == 1 for group in groups) and all(len(node.sources) < 2 for node in model._nodes)


def _output_shape(layer: Any) -> Any:
    try:
        return layer.output_shape
    except AttributeError:
        return "multiple"


def print_summary(model: Any, line_length: int | None = None, positions: Any = None, print_fn: Any = None) -> None:
    show, is_chain = print_fn or print, _is_chain(model)
    default_width, default_ends = _CHAIN if is_chain else _GRAPH
    width, given = line_length or default_width, positions or default_ends
    ends = [int(width * end if given[-1] <= 1 else end) for end in given]

    def row(*fields: Any) -> None:
        line = ""
        for field, end in zip(fields[: len(default_ends)], ends):
            line = f"{line and line[:-1] + ' '}{field}"[:end].ljust(end)
        show(line)

    show(f'Model: "{model.name}"')
    show("_" * width)
    row(*_HEADINGS)
    show("=" * width)
    layers = model.layers
    for layer in layers:
        nodes = () if is_chain else (node for node in layer._inbound_nodes if node in model._depths)
        sources = [f"{x.layer.name}[{x.node_index}][{x.tensor_index}]" for node in nodes for x in node.sources]
        count = layer.count_params() if layer.built else "0 (unused)"
        row(f"{layer.name} ({type(layer).__name__})", _output_shape(layer), count, *sources[:1] or [""])
        for source in sources[1:]:
            row("", "", "", source)
        show(("=" if layer is layers[-1] else "_") * width)
    compiled = getattr(model, "_collected_trainable_weights", None)
    trainable = count_elements(model.trainable_weights if compiled is None else compiled)
    frozen = count_elements(model.non_trainable_weights)
    show(f"Total params: {trainable + frozen:,}")
    show(f"Trainable params: {trainable:,}")
    show(f"Non-trainable params: {frozen:,}")
    show("_" * width)
