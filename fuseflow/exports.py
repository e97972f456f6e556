"""Gives a definition its public names, where it stands. `tools/generate_api.py` makes `api/tf` from them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

EXPORTS: list[tuple[str, str, str]] = []  # a public name such as "nn.relu", a module, and the name in that module


def export(*names: str) -> Callable[[T], T]:
    """Decorates a function or a class, as in `@export("math.top_k", "nn.top_k")`. It changes nothing about it.

    A name may be in one of TensorFlow's internal modules, as "python.ops.rnn_cell_impl._concat" is.
    """

    def note(definition: Any) -> Any:
        EXPORTS.extend((name, definition.__module__, definition.__name__) for name in names)
        return definition

    return note


def export_names(module: str, names: str, *namespaces: str) -> None:
    """The same for values, and for functions that a table makes. "" is the top level, and `a=b` offers `b` as `a`."""
    for public, _, own in (name.partition("=") for name in names.split()):
        EXPORTS.extend((f"{space}.{public}".lstrip("."), module, own or public) for space in namespaces)
