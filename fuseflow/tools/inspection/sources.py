"""Names ops, and the user's lines that made them, for reports."""

from __future__ import annotations

import linecache
import os
import re
import textwrap
from collections.abc import Iterable
from contextlib import suppress

from fuseflow.frontend.lowering.lowering import origin_of
from fuseflow.ir import Origin
from fuseflow.tools.display.wording import cell_name, printable

WRAPPER = textwrap.TextWrapper(118, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
_GRADIENT_SCOPE = re.compile(r"_grad(_\d+)?/")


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
    file = cell_name(origin.file) or origin.file.removeprefix(os.getcwd() + os.sep)
    return printable(f"{file}:{origin.line}   {linecache.getline(origin.file, origin.line).strip()}".rstrip())


def source_lines(origins: Iterable[Origin]) -> tuple[str, ...]:
    """Each line once. All gradient ops are made by one line, so they give that of their forward op."""
    lines = []
    for origin in origins:
        forward = forward_origin(origin)
        if line := source_line(forward or origin):
            lines.append(f"gradient of {line}" if forward else line)
    return tuple(dict.fromkeys(lines))
