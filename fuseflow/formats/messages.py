"""The messages and enums of `schema.txt` by name, as in `messages.GraphDef()`. They are built at the first use."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

MAX_BYTES = 2**31 - 1  # of one message: the limit of protocol buffers, and so of a constant in a graph


def __getattr__(name: str) -> Any:
    if name[0].isupper():
        from fuseflow.formats.schema import NAMES

        globals().update(NAMES)
        if name in NAMES:
            return NAMES[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def exporter(module: str, names: Collection[str]) -> Callable[[str], Any]:
    """A `__getattr__` for a public module that offers these messages without building them at import."""

    def get(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return __getattr__(name)

    return get
