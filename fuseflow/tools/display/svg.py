"""Draws an outline's scopes as SVG. The page is made of the same markup."""

from __future__ import annotations

import colorsys
from collections.abc import Container, Mapping, Sequence
from importlib import resources
from itertools import pairwise
from typing import NamedTuple

from fuseflow.tools.display.layout import Stop, arrange
from fuseflow.tools.display.outline import Box, Outline
from fuseflow.tools.display.wording import counted, escaped, shortened, type_text, value_text

# The font is monospaced, so that text can be measured without a browser.
LABEL_ADVANCE, CAPTION_ADVANCE = 7.3, 6.1
MAX_LABEL, MAX_CAPTION = 30, 40
BOX_HEIGHT, INLET_HEIGHT, PADDING = 40, 16, 14
BEND = 12  # how far a curve's control points are from their rows: under half of the gap between rows
UPWARD_OFFSET = 18  # keeps an arrow that leaves a box's top clear of those that enter it
MAX_STRIPES = 12  # kernels in a scope's strip; thinner ones would blur
MAX_DOTS = 3  # as many as fit down the side of a box
MAX_SHOWN = 250  # boxes in a picture whose scopes cannot be folded by its reader
FILL_LIGHTNESS, STRIP_LIGHTNESS, DOT_LIGHTNESS = 0.84, 0.66, 0.42
GOLDEN_ANGLE = 0.381966  # of a turn: consecutive hues are far apart, and none comes back

ARROWHEADS = (
    '<defs><marker id="down" markerUnits="userSpaceOnUse" overflow="visible"><path d="M-3.5 -6H3.5L0 0z"/></marker>'
    '<marker id="up" markerUnits="userSpaceOnUse" overflow="visible"><path d="M-4 -1H4L0 -9z"/></marker></defs>'
)


class Drawn(NamedTuple):
    width: int
    height: int
    markup: str


def asset(name: str) -> str:
    return resources.files(__package__).joinpath("assets", name).read_text("utf-8")


def colour(number: int, lightness: float = FILL_LIGHTNESS) -> str:
    channels = colorsys.hls_to_rgb((0.58 - number * GOLDEN_ANGLE) % 1, lightness, 0.72)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


class Painter:
    """A box is filled with its kernel's colour, or with no kernels its device's. Dots tell several devices apart."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.devices = {device: number for number, device in enumerate(sorted(outline.root.devices))}

    def shades(self, box: Box) -> Mapping[int, int]:
        """The numbers of its colours, each with how many of its ops have it."""
        return box.kernels if self.outline.root.kernels else {self.devices[d]: n for d, n in box.devices.items()}

    def fill(self, box: Box) -> str | None:
        shades = self.shades(box)
        return colour(max(shades)) if len(shades) == 1 or (shades and box.op) else None

    def caption(self, box: Box) -> str:
        kernels = [f"k{kernel}" for kernel in sorted(box.kernels)]
        if len(kernels) > 2:
            kernels = [counted(len(kernels), "kernel")]
        if (op := box.op or box.parameter) is None:
            return " · ".join([counted(box.size, "op"), *kernels])
        inputs = (x.op for x in self.outline.sources[op] if x.op not in self.outline.box_of)
        scalars = [value_text(c.attrs["value"]) for c in inputs if c.type == "Const" and not c.attrs["value"].ndim]
        kind = f"{op.type}({shortened(scalars[0], 11)})" if len(scalars) == 1 else op.type
        return " · ".join([shortened(" ".join([kind, *map(type_text, op.outputs[:1])]), MAX_CAPTION), *kernels])

    def contents(self, scope: Box, unfolded: Container[Box] = ()) -> Drawn:
        """A scope's children and their edges. An inlet above a child names what it reads from outside the scope."""
        boxes = scope.children
        index = {box: i for i, box in enumerate(boxes)}
        parts = [self._box(box, self.contents(box, unfolded) if box in unfolded else None) for box in boxes]
        edges = [(index[source], index[user]) for source, user in scope.edges]
        kinds = [(is_data, f"{source.number} {user.number}") for (source, user), is_data in scope.edges.items()]
        for box in boxes:
            if box.imports:
                edges.append((len(parts), index[box]))
                kinds.append((True, str(box.number)))
                parts.append(_inlet(box))
        layout = arrange([part[:2] for part in parts], edges)
        may_stretch = any(box.children for box in boxes)
        markup = [
            _edge(route, route[0] != layout.places[source], may_stretch, *kind)
            for kind, route, (source, _) in zip(kinds, layout.routes, edges)
        ]
        markup += [
            f'<g transform="translate({at.x} {at.top})">{part.markup}</g>' for part, at in zip(parts, layout.places)
        ]
        return Drawn(layout.width, layout.height, "".join(markup))

    def _box(self, box: Box, inside: Drawn | None) -> Drawn:
        """Its origin is the middle of its top."""
        label, caption = shortened(box.label, MAX_LABEL), self.caption(box)
        dots = sorted(box.devices)[:MAX_DOTS] if len(self.devices) > 1 else []
        margin = 44 if box.children or dots else 20
        width = folded = 2 * round((max(len(label) * LABEL_ADVANCE, len(caption) * CAPTION_ADVANCE) + margin) / 2)
        height, fill = BOX_HEIGHT, None if inside else self.fill(box)
        if inside:
            width, height = max(width, inside.width + 2 * PADDING), BOX_HEIGHT + inside.height + 2 * PADDING
        classes = ("scope" if box.children else "op") + (" open" if inside else "") + (" filled" if fill else "")
        markup = (
            f'<g id="b{box.number}" class="{classes}"><rect class="body" x="{-width // 2}" width="{width}" '
            f'height="{height}" rx="{4 if box.children else 12}" fill="{fill or "#fff"}"/>'
            f'<text class="label" y="16">{escaped(label)}</text><text class="caption" y="30">{escaped(caption)}</text>'
        )
        if box.children:
            x = 14 - folded // 2
            markup += f'<path class="fold" d="M{x - 4} 12h8"/><path class="fold stem" d="M{x} 8v8"/>'
        if not fill:
            markup += _strip(self.shades(box), folded - 16)
        for i, device in enumerate(dots):
            markup += _dot(folded // 2 - 12, 12 + 8 * i, self.devices[device])
        if inside:
            markup += f'<g transform="translate({-inside.width // 2} {BOX_HEIGHT + PADDING})">{inside.markup}</g>'
        return Drawn(width, height, markup + "</g>")


def _dot(x: int, y: int, device: int) -> str:
    return f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour(device, DOT_LIGHTNESS)}"/>'


def _strip(shades: Mapping[int, int], width: int) -> str:
    """A scope's commonest colours, in proportion."""
    common = sorted(sorted(shades, key=shades.__getitem__)[-MAX_STRIPES:])
    x, total, markup = -width / 2, sum(shades[shade] for shade in common), ""
    for shade in common:
        part = width * shades[shade] / total
        markup += f'<rect x="{x:.1f}" y="34" width="{part:.1f}" height="3" fill="{colour(shade, STRIP_LIGHTNESS)}"/>'
        x += part
    return markup


def _inlet(box: Box) -> Drawn:
    (op, name), *others = box.imports.items()
    text = shortened(name, MAX_LABEL - 6) + (f" +{len(others)}" if others else "")
    width = 2 * round(len(text) * CAPTION_ADVANCE / 2) + 12
    return Drawn(
        width,
        INLET_HEIGHT,
        f'<g class="inlet" data-op="{op.number}">'
        f'<rect x="{-width // 2}" width="{width}" height="{INLET_HEIGHT}" rx="8"/>'
        f'<text y="11.5">{escaped(text)}</text></g>',
    )


def _edge(route: Sequence[Stop], points_up: bool, may_stretch: bool, is_data: bool, ends: str) -> str:
    """So that the page can stretch it, it starts under its upper box, and has absolute points at every row."""
    if points_up:
        route = [*route[:-1], route[-1]._replace(x=route[-1].x + UPWARD_OFFSET)]
    path = f"M{route[0].x} {route[0].top + INLET_HEIGHT // 2}"
    for (x, _, bottom), (next_x, top, _) in pairwise(route):
        if x != next_x or may_stretch:
            path += f"L{x} {bottom}C{x} {bottom + BEND} {next_x} {top - BEND} {next_x} {top - 4}"
    path += f"L{route[-1].x} {route[-1].top}"
    classes = "edge" + ("" if is_data else " control") + (" up" if points_up else "")
    return f'<path class="{classes}" data-ends="{ends}" d="{path}"/>'


def as_svg(outline: Outline, depth: int | None) -> str:
    painter = Painter(outline)
    graph, legend = painter.contents(outline.root, outline.unfolded(depth, MAX_SHOWN)), painter.devices
    top = PADDING + INLET_HEIGHT * len(legend) + (PADDING if legend else 0)
    width = max([graph.width, *(round(len(device) * CAPTION_ADVANCE) + 12 for device in legend)]) + 2 * PADDING
    height = top + graph.height + PADDING
    keys = "".join(
        f'<g transform="translate({PADDING} {PADDING + INLET_HEIGHT * i})">{_dot(4, 4, i)}'
        f'<text class="key" x="12" y="7.5">{escaped(device)}</text></g>'
        for device, i in legend.items()
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="graph" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">\n<title>{escaped(outline.root.label)}</title>\n'
        f'<style>\n{asset("graph.css")}</style>\n{ARROWHEADS}\n<rect width="{width}" height="{height}" fill="#fff"/>\n'
        f'{keys}<g transform="translate({PADDING} {top})">{graph.markup}</g>\n</svg>\n'
    )
