"""Gives a public module names that are imported at their first use, and a plain error for those that it lacks."""

from __future__ import annotations

import importlib
import pkgutil
import sys
from collections.abc import Callable, Mapping
from typing import Any

MESSAGES = "fuseflow.formats.messages"


def lacking(module: str, name: str) -> AttributeError:
    """The error for a name that a module of fuseflow, or one served as TensorFlow's, does not have."""
    return AttributeError(f"fuseflow lacks {'.'.join(['tf', *module.split('.')[1:], name])}")


def late_names(module: str, homes: Mapping[str, str] | None = None) -> Callable[[str], Any]:
    """The `__getattr__` of a public module, which also offers the modules of a package.

    `homes` gives, for a module to import, the names to take from it, with spaces between them.
    """
    names = vars(sys.modules[module])
    home_of = {name: home for home, listed in (homes or {}).items() for name in listed.split()}

    def submodules() -> list[str]:
        return [found.name for found in pkgutil.iter_modules(names.get("__path__", ())) if found.name[0] != "_"]

    def get(name: str) -> Any:
        if name in home_of:
            return names.setdefault(name, getattr(importlib.import_module(home_of[name]), name))
        if name[:1] != "_" and name in submodules():
            return importlib.import_module(f"{module}.{name}")
        raise lacking(module, name)

    names["__dir__"] = lambda: sorted({*names, *home_of, *submodules()})
    return get
