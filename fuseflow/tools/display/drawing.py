"""Draws a graph in any of the formats."""

from __future__ import annotations

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from fuseflow.tools.display.dot import as_dot
from fuseflow.tools.display.outline import Outline
from fuseflow.tools.display.page import as_page
from fuseflow.tools.display.svg import as_svg

if TYPE_CHECKING:
    from fuseflow.frontend.graph.graph import Graph
    from fuseflow.frontend.graph.tensor import Operation

_WRITERS = {"html": as_page, "svg": as_svg, "dot": as_dot}
FRAME_HEIGHT = 600


def draw(
    ops: Iterable[Operation],
    format: str = "html",
    *,
    kernels: Mapping[str, Iterable[int]] | None = None,
    devices: Mapping[str, str] | None = None,
    reasons: Sequence[Sequence[str]] = (),
    title: str = "Graph",
    depth: int | None = None,
) -> str:
    """The text of a picture of these ops and the edges between them.

    `kernels` and `devices` are keyed by ops' names; an op that `devices` lacks has the device that it asked for.
    `reasons` says of each kernel why it holds no more, and only the page has room for that.
    `depth` levels of name scopes are unfolded: by default, as many as stay readable.
    """
    if format not in _WRITERS:
        raise ValueError(f"A graph is drawn as {' or '.join(_WRITERS)}, not as {format!r}")
    if depth is not None and depth < 0:
        raise ValueError(f"The depth to unfold must be 0 or more, not {depth}")
    return _WRITERS[format](Outline(ops, kernels or {}, devices or {}, title, reasons), depth)


def framed(page: str) -> str:
    """A page as an element for a notebook, where it can reach nothing outside its frame."""
    return (
        f'<iframe title="Graph" sandbox="allow-scripts" style="width:100%;height:{FRAME_HEIGHT}px;'
        f'box-sizing:border-box;border:1px solid #8886" srcdoc="{html.escape(page)}"></iframe>'
    )


def graph_as_html(graph: Graph) -> str:
    return framed(draw(graph.get_operations()))
