"""Names ops, and the user's lines that made them, for reports."""

from __future__ import annotations

import linecache
import os
import re
from collections.abc import Iterable
from contextlib import suppress

from fuseflow.frontend.lowering import origin_of
from fuseflow.ir import Origin

_GRADIENT_SCOPE = re.compile(r"_grad(_\d+)?/")


def printable(text: str) -> str:
    """A graph's names and strings may hold anything, such as line breaks and a terminal's control codes."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def op_label(origin: Origin | None) -> str:
    return "an unnamed op" if origin is None else printable(f'{origin.type} "{origin.name}"')


def forward_origin(origin: Origin) -> Origin | None:
    """The op that this one helps to differentiate. The gradient of `a/b` is built in the scope `gradients/a/b_grad`."""
    if origin.operation is None:
        return None
    for scope in reversed([*_GRADIENT_SCOPE.finditer(origin.name)]):
        path = origin.name[: scope.start()].split("/")
        for start in range(1, len(path)):
            with suppress(KeyError, ValueError):
                forward = origin_of(origin.operation.graph.get_operation_by_name("/".join(path[start:])))
                return forward_origin(forward) or forward
    return None


def source_line(origin: Origin) -> str:
    """Such as `train.py:41   logits = tf.matmul(x, w)`. Empty for an op that came from a file."""
    if not origin.file:
        return ""
    file = origin.file.removeprefix(os.getcwd() + os.sep)
    return printable(f"{file}:{origin.line}   {linecache.getline(origin.file, origin.line).strip()}".rstrip())


def source_lines(origins: Iterable[Origin]) -> tuple[str, ...]:
    """Each line once. All gradient ops are made by one line, so they give that of their forward op."""
    lines = []
    for origin in origins:
        forward = forward_origin(origin)
        if line := source_line(forward or origin):
            lines.append(f"gradient of {line}" if forward else line)
    return tuple(dict.fromkeys(lines))
