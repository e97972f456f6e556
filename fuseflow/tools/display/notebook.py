"""Listings and tables as HTML for Jupyter. They have no script, and their colours suit light and dark themes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fuseflow.tools.display.svg import STRIP_LIGHTNESS, asset, colour
from fuseflow.tools.display.wording import cell_name, counted, escaped

MAX_LINES = 2000  # of one listing: a notebook's file holds all that it shows

_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(
    rf"(?P<text>{_STRING})|(?P<note>#.*)|(?P<value>%\d+)|(?P<type>\b(?:[fiu]\d+|bool|str)\[[^\]]*\])"
    r"|(?P<op>(?<=\] = )\w+|^\s*[a-z]\w*)"
)
_FILE = re.compile(r'(?<= at )"([^"]*)"(?=:\d+$)')
_DIFF_CLASSES = {"+": "added", "-": "removed"}


class TimeRow(NamedTuple):
    """One kernel of a profile."""

    number: int | None
    share: float
    cells: Sequence[str]
    lines: Sequence[str]


def _styled(markup: str) -> str:
    # The other classes keep MathJax from reading dollar signs.
    return f'<div class="fuseflow tex2jax_ignore mathjax_ignore"><style>{asset("notebook.css")}</style>{markup}</div>'


def _highlighted(line: str) -> str:
    line = _FILE.sub(lambda file: cell_name(file[1]) or file[0], line)
    markup, end = "", 0
    for token in _TOKEN.finditer(line):
        markup += f'{escaped(line[end : token.start()])}<span class="{token.lastgroup}">{escaped(token[0])}</span>'
        end = token.end()
    return markup + escaped(line[end:])


def _listing(lines: Iterable[str], count: int) -> str:
    rest = f"\n… and {counted(count - MAX_LINES, 'more line')}, which print() shows" if count > MAX_LINES else ""
    return "<pre>" + "\n".join(line for line, _ in zip(lines, range(MAX_LINES))) + rest + "</pre>"


def ir_html(text: str) -> str:
    lines = text.splitlines()
    return _styled(_listing(map(_highlighted, lines), len(lines)))


def _diff_line(line: str) -> str:
    if line.startswith("@@"):
        return '<span class="note">⋮</span>'
    return f'<span class="{_DIFF_CLASSES.get(line[0], "kept")}">{escaped(line[0])}{_highlighted(line[1:])}</span>'


def trace_html(text: str) -> str:
    """Each pass folds. In `text`, a pass is a title after "=== ", and then its unified diff."""
    markup = ""
    for section in re.split(r"^=== ", text, flags=re.MULTILINE)[1:]:
        title, *diff = section.splitlines()
        if diff:
            added, removed = (sum(line[0] == sign for line in diff) for sign in "+-")
            counts = f'<span class="added">+{added}</span> <span class="removed">−{removed}</span>'
            listing = _listing(map(_diff_line, diff), len(diff))
            markup += f"<details><summary>{escaped(title)} {counts}</summary>{listing}</details>"
        else:
            markup += f'<div class="note unchanged">{escaped(title)}</div>'
    return _styled(markup)


def profile_html(headings: Sequence[str], summary: Sequence[str], rows: Iterable[TimeRow], footer: str) -> str:
    """A row's last cell names its kernel, and gets a bar in the colour that the kernel has in a picture."""
    markup = "".join(f"<th>{escaped(heading)}</th>" for heading in headings)
    for row in rows:
        *figures, title = map(escaped, row.cells)
        fill = "gray" if row.number is None else colour(row.number, STRIP_LIGHTNESS)
        bar = f'<div class="bar" style="width:{row.share:.1%};background:{fill}"></div>'
        lines = "".join(f'<div class="note">{escaped(line)}</div>' for line in row.lines)
        markup += f"</tr><tr>{''.join(f'<td>{figure}</td>' for figure in figures)}<td>{title}{bar}{lines}</td>"
    return _styled(f"{'<br>'.join(map(escaped, summary))}<table><tr>{markup}</tr></table>{escaped(footer)}")
