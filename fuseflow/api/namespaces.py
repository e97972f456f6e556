"""Makes `fuseflow.nn` and the other public modules from the files of `tf/`. A name is imported at its first use."""

from __future__ import annotations

import importlib
import os
import re
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

LISTS = "fuseflow.api.tf"  # what those files call the top level, so that editors can follow them
FOLDER = os.path.join(os.path.dirname(__file__), "tf")

_IMPORT = re.compile(r"^from (\S+) import (\*|\([^)]*\))", re.MULTILINE)


def lacking(module: str, name: str) -> AttributeError:
    """The error for a name that a module of fuseflow, or one served as TensorFlow's, does not have."""
    # Without `obj`, Python would suggest the nearest name that there is, such as `zeros` for `keras`.
    return AttributeError(f"fuseflow lacks {'.'.join(['tf', *module.split('.')[1:], name])}", name=name, obj=None)


def _list_of(module: str) -> str | None:
    stem = os.path.join(FOLDER, *module.split(".")[1:])
    return next(filter(os.path.isfile, (f"{stem}.pyi", os.path.join(stem, "__init__.pyi"))), None)


def definition(module: str, name: str) -> Any:
    """What an export names."""
    if module.startswith("tf_slim."):
        from fuseflow.api import slim_package

        return getattr(slim_package.load(module), name)
    if module.startswith(LISTS):
        return importlib.import_module(f"fuseflow{module.removeprefix(LISTS)}.{name}")
    return getattr(importlib.import_module(module), name)


def _offer(module: ModuleType, sources: dict[str, tuple[str, str]], names: list[str]) -> None:
    """Settles what `dir` and `import *` give, and what a missing name raises."""
    own = vars(module)

    def get(name: str) -> Any:
        if name in sources:
            return own.setdefault(name, definition(*sources[name]))
        if module.__name__.startswith("fuseflow.contrib") and name[:2] != "__":
            from fuseflow.api.tensorflow_modules import in_contrib

            return in_contrib(module.__name__, name)
        raise lacking(module.__name__, name)

    own["__getattr__"], own["__all__"] = get, sorted(name for name in names if not name.startswith("__"))
    own["__dir__"] = lambda: [*own["__all__"], *(name for name in {*own, *sources} if name.startswith("__"))]


def _fill(module: ModuleType, path: str) -> ModuleType:
    """Gives the module itself, or the one that it is only another name for."""
    with open(path, encoding="utf-8") as file:
        text = file.read()
    sources: dict[str, tuple[str, str]] = {}
    for source, names in _IMPORT.findall(text):
        if names != "*":
            pairs = (name.split() for name in names.strip("()").split(","))
            sources.update((words[-1], (source, words[0])) for words in pairs if words)
        elif source.startswith(LISTS):
            return importlib.import_module(f"fuseflow{source.removeprefix(LISTS)}")
        else:
            sources.update((name, (source, name)) for name in importlib.import_module(source).__all__)
    module.__doc__ = text.split('"""')[1]
    _offer(module, sources, list(sources))
    return module


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.startswith("fuseflow.") and (found := _list_of(name)):
            return ModuleSpec(name, self, origin=found, is_package=True)  # type: ignore[arg-type]
        # `from tensorflow.contrib import tpu` asks for "fuseflow.contrib.tpu", by the package's own name.
        if name.startswith("fuseflow.") and sys.modules.get("tensorflow") is sys.modules["fuseflow"]:
            from fuseflow.api.tensorflow_modules import is_internal

            if is_internal(name.removeprefix("fuseflow.")):
                return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        if module.__spec__.origin is None:
            sys.modules[module.__name__] = importlib.import_module(module.__name__.replace("fuseflow", "tensorflow", 1))
        else:
            module.__file__ = module.__spec__.origin
            sys.modules[module.__name__] = _fill(module, module.__file__)


def serve(package: str) -> None:
    """Fills the top level. `dtypes` and `errors` are public as they stand, since every layer uses them."""
    sys.meta_path.append(_Finder())
    _fill(sys.modules[package], os.path.join(FOLDER, "__init__.pyi"))
    conversions = {name: (package, name) for name in ("as_string", "cast", "complex", "saturate_cast")}
    for module, ops in ((sys.modules[f"{package}.dtypes"], conversions), (sys.modules[f"{package}.errors"], {})):
        own = [name for name, value in vars(module).items() if name[0] != "_" and not _is_borrowed(value)]
        _offer(module, ops, [*getattr(module, "__all__", own), *ops])


def _is_borrowed(value: Any) -> bool:
    return getattr(value, "__module__", None) in ("__future__", "typing", "fuseflow.exports")
