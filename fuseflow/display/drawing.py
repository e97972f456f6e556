"""Draws a graph in any of the formats."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from fuseflow.display.dot import as_dot
from fuseflow.display.outline import Outline
from fuseflow.display.page import as_page
from fuseflow.display.svg import as_svg

if TYPE_CHECKING:
    from fuseflow.frontend.tensor import Operation

_WRITERS = {"html": as_page, "svg": as_svg, "dot": as_dot}
FORMATS = tuple(_WRITERS)


def draw(
    ops: Iterable[Operation],
    format: str = "html",
    *,
    kernels: Mapping[str, Iterable[int]] | None = None,
    devices: Mapping[str, str] | None = None,
    title: str = "Graph",
    depth: int | None = None,
) -> str:
    """The text of a picture of these ops and the edges between them.

    `kernels` and `devices` are keyed by ops' names; an op that `devices` lacks has the device that it asked for.
    `depth` levels of name scopes are unfolded: by default, as many as stay readable.
    """
    if format not in _WRITERS:
        raise ValueError(f"A graph is drawn as {' or '.join(FORMATS)}, not as {format!r}")
    if depth is not None and depth < 0:
        raise ValueError(f"The depth to unfold must be 0 or more, not {depth}")
    return _WRITERS[format](Outline(ops, kernels or {}, devices or {}, title), depth)
