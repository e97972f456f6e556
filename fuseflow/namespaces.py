"""What a public module offers: names that are imported at their first use, and a plain error for those it lacks."""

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


def late_names(module: str, homes: Mapping[str, str] | None = None, internal: str = "") -> Callable[[str], Any]:
    """The `__getattr__` of a public module. Call it last: it also settles what `dir` and `import *` give.

    Those are the module's `__all__` or else its own names, the late names, and a package's modules but the `internal`.
    `homes` gives, for a module to import, the late names to take from it. Lists of names have spaces between them.
    """
    names = vars(sys.modules[module])
    home_of = {name: home for home, listed in (homes or {}).items() for name in listed.split()}
    submodules = {found.name for found in pkgutil.iter_modules(names.get("__path__", ())) if found.name[0] != "_"}

    def get(name: str) -> Any:
        if name in home_of:
            return names.setdefault(name, getattr(importlib.import_module(home_of[name]), name))
        if name in submodules:
            return importlib.import_module(f"{module}.{name}")
        raise lacking(module, name)

    own = names.get("__all__") or [name for name, value in names.items() if _is_offered(name, value)]
    names["__all__"] = sorted({*own, *home_of, *submodules}.difference(internal.split()))
    names["__dir__"] = lambda: [*names["__all__"], *(name for name in names if name.startswith("__"))]
    return get


def _is_offered(name: str, value: Any) -> bool:
    return name[0] != "_" and getattr(value, "__module__", None) not in ("__future__", "typing")
