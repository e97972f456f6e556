"""The messages and enums of `schema.txt` by name, as in `messages.GraphDef()`. They are built at the first use."""

from __future__ import annotations

from typing import Any

MAX_BYTES = 2**31 - 1  # of one message: the limit of protocol buffers, and so of a constant in a graph


def __getattr__(name: str) -> Any:
    if name[0].isupper():
        from fuseflow.formats.schema import NAMES

        globals().update(NAMES)
        if name in NAMES:
            return NAMES[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
