"""One HTML page that needs nothing else. It holds each scope ready drawn, and shows only those that are unfolded."""

from __future__ import annotations

import base64
import hashlib
import json
import linecache
import os
from typing import TYPE_CHECKING, Any

from fuseflow.tools.display.outline import Box, Outline
from fuseflow.tools.display.svg import ARROWHEADS, BEND, BOX_HEIGHT, DOT_LIGHTNESS, PADDING, Painter, asset, colour
from fuseflow.tools.display.wording import cell_name, counted, escaped, printable, shortened, type_text, value_text

if TYPE_CHECKING:
    from fuseflow.frontend.graph.tensor import Operation, Tensor

MAX_SHOWN = 45  # boxes at first: about what a screen holds


def _source(op: Operation) -> list[str] | None:
    """Where it was made, and that line. Pages get passed on, so the file's folder is left out."""
    path, line = op.source
    if not path:
        return None
    place = f"{cell_name(path) or os.path.basename(path)}:{line}"
    return [printable(place), shortened(linecache.getline(path, line).strip(), 400)]


def _input(outline: Outline, tensor: Tensor) -> list[Any]:
    """Its name, its type or value, and its box if it has one."""
    box = outline.box_of.get(tensor.op)
    is_inline = box is None and tensor.op.type == "Const"
    name = tensor.name.removesuffix(":0")
    return [name, value_text(tensor.op.attrs["value"]) if is_inline else type_text(tensor), box and box.number]


def _details(painter: Painter, box: Box) -> dict[str, Any]:
    details: dict[str, Any] = {
        "name": box.name,
        "parent": box.parent and box.parent.number,
        "kernels": sorted(box.kernels),
        "devices": [printable(device) for device in sorted(box.devices)],
    }
    outline, op = painter.outline, box.op
    if op is None:
        return details | {"type": counted(box.size, "op"), "contents": painter.contents(box)._asdict()}
    awaited = (outline.box_of[other] for other in op.control_inputs if other in outline.box_of)
    # What holds an op's blocks or its Python function has no text that would help.
    attrs = {key: value for key, value in op.attrs.items() if key not in ("regions", "types") and not callable(value)}
    return details | {
        "type": printable(op.type),
        "source": _source(op),
        "inputs": [_input(outline, x) for x in outline.sources[op]] + [[b.name, "control", b.number] for b in awaited],
        "outputs": [type_text(x) for x in op.outputs],
        "attrs": [[printable(key), value_text(value)] for key, value in attrs.items()],
    }


def as_page(outline: Outline, depth: int | None) -> str:
    painter, root = Painter(outline), outline.root
    data = {
        "boxes": [_details(painter, box) for box in outline.boxes],
        "unfolded": sorted(scope.number for scope in outline.unfolded(depth, MAX_SHOWN)),
        "reasons": [[*map(printable, reasons)] for reasons in outline.reasons],
        "boxHeight": BOX_HEIGHT,
        "padding": PADDING,
        "bend": BEND,
    }
    # With no "<" in it, nothing can end its element.
    payload = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    script = asset("page.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    counts = [counted(root.size, "op"), *([counted(len(root.kernels), "kernel")] if root.kernels else [])]
    legend = "".join(
        f'<span><i style="background:{colour(number, DOT_LIGHTNESS)}"></i>{escaped(device)}</span>'
        for device, number in painter.devices.items()
    )
    return asset("page.html").format(
        title=escaped(root.label),
        digest=digest,
        style=asset("graph.css") + asset("page.css"),
        counts=" · ".join(counts),
        legend=legend,
        arrowheads=ARROWHEADS,
        payload=payload,
        script=script,
    )
