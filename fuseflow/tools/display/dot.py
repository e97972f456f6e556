"""A graph in Graphviz's language, with a cluster for each unfolded scope."""

from __future__ import annotations

from collections.abc import Container, Iterator

from fuseflow.tools.display.outline import Box, Outline
from fuseflow.tools.display.svg import Painter
from fuseflow.tools.display.wording import printable


def _quoted(*lines: str) -> str:
    """Graphviz reads backslashes and HTML entities even within quotes."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines) + '"'


def _statements(painter: Painter, scope: Box, unfolded: Container[Box], indent: str) -> Iterator[str]:
    for box in scope.children:
        if box in unfolded:
            yield f"{indent}subgraph cluster_{box.number} {{"
            yield f"{indent}  label={_quoted(box.label)}"
            yield from _statements(painter, box, unfolded, indent + "  ")
            yield f"{indent}}}"
        else:
            label = _quoted(box.label, painter.caption(box), *(box.devices if box.op else ()))
            yield f'{indent}b{box.number} [label={label}, fillcolor="{painter.fill(box) or "white"}"]'


def as_dot(outline: Outline, depth: int | None) -> str:
    """Graphviz has its own idea of what is readable, so by default everything is unfolded."""
    unfolded = outline.unfolded(len(outline.boxes) if depth is None else depth, 0)
    shown = {op: next(b for b in box.path() if b not in unfolded).number for op, box in outline.box_of.items()}
    styles = {(shown.get(other), shown[op]): " [style=dashed]" for op in shown for other in op.control_inputs}
    styles |= {(shown.get(x.op), shown[op]): "" for op in shown for x in outline.sources[op]}
    lines = [
        f"digraph {_quoted(outline.root.label)} {{",
        '  node [shape=box, style="rounded,filled", fontname=monospace]',
        *_statements(Painter(outline), outline.root, unfolded, "  "),
        *(f"  b{a} -> b{b}{style}" for (a, b), style in styles.items() if a not in (None, b)),
    ]
    return "\n".join(lines) + "\n}\n"
