"""What each `tensorflow.…` module is in fuseflow: a public module, or a view of some for an internal one.

Every module that TensorFlow 1.15 has can be imported, and no other. A name in one is the public name of which 1.15 has
the same object there, or else one that is exported under that private path.

`internal_modules.txt` has those facts. `PACKAGE/ a b` lists modules without such names, and `MODULE: GROUP; GROUP…` has

    tf.nn relu max_pool_v1=max_pool    names from a public namespace; `messages` is that of the protocol buffers
    = contrib.slim.utils               a public namespace that is this very module
    * python.ops.gen_nn_ops            modules of which it has all the names
    - bincount                         names that mean something else here than in those, or than a module
    modules nn=python.ops.nn           other modules that it holds
"""

from __future__ import annotations

import functools
import importlib
import os
import re
from collections import defaultdict
from types import ModuleType
from typing import Any, NamedTuple

import fuseflow
from fuseflow.api.namespaces import FOLDER, definition, lacking

# A module has those that it imports as attributes, as in `rnn.rnn_cell_impl`. These packages hold the usual ones.
_IMPORTED_FROM = ("python.ops", "python.framework")
_ABSENT: Any = object()


class _Entry(NamedTuple):
    names: dict[str, tuple[str, str]]  # the group, and the name there
    same_as: list[str]
    starred: list[str]


def _lines(path: str) -> list[str]:
    with open(path, encoding="utf-8") as file:
        return file.read().replace("\n    ", " ").splitlines()[1:]


@functools.cache
def _modules() -> dict[str, str]:
    """The internal modules, with their groups as they are written."""
    found = {}
    for line in _lines(os.path.join(os.path.dirname(__file__), "internal_modules.txt")):
        head, _, rest = line.partition(" ")
        found.update({head[:-1]: rest} if head[-1] == ":" else {f"{head[:-1]}.{x}": "" for x in rest.split()})
    return found


@functools.cache
def _packages() -> set[str]:
    return {path[: dot.start()] for path in _modules() for dot in re.finditer(r"\.", path)}


@functools.cache
def private_names() -> dict[str, dict[str, str]]:
    """By internal module, the names that are exported there, each with the full name of its definition."""
    found: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for path, source in map(str.split, _lines(os.path.join(FOLDER, "private_names.txt"))):
        module, _, name = path.rpartition(".")
        found[module][name] = source
    return dict(found)


def is_internal(path: str) -> bool:
    """Whether TensorFlow has the module `tensorflow.PATH`, outside its generated public ones."""
    return path in _modules() or path in _packages()


@functools.cache
def _entry(path: str) -> _Entry:
    groups = {kind: words for kind, *words in map(str.split, filter(None, _modules().get(path, "").split("; ")))}
    same_as, starred = groups.pop("=", []), groups.pop("*", [])
    pairs = ((kind, word.partition("=")) for kind, words in groups.items() for word in words)
    return _Entry({name: (kind, there or name) for kind, (name, _, there) in pairs}, same_as, starred)


def _public(path: str) -> Any:
    found: Any = fuseflow
    for part in filter(None, path.split(".")):
        if isinstance(found, ModuleType) and part not in getattr(found, "__all__", ()) and part[:2] != "__":
            return _ABSENT  # what else it may have comes from here
        found = getattr(found, part, _ABSENT)
    return found


def _look_up(path: str, name: str) -> Any:
    if source := private_names().get(path, {}).get(name):
        return definition(*source.rsplit(".", 1))
    entry = _entry(path)
    group, there = entry.names.get(name, ("", name))
    if group == "modules":
        return _view(there)
    if group == "messages":
        return getattr(importlib.import_module("fuseflow.formats.messages"), there, _ABSENT)
    if group.startswith("tf") and (found := _public(f"{group[2:]}.{there}")) is not _ABSENT:
        return found
    for namespace in entry.same_as:
        if (found := _public(f"{namespace}.{name}")) is not _ABSENT:
            return found
    for other in entry.starred if not group and name[0] != "_" else ():
        if (found := _look_up(other, name)) is not _ABSENT:
            return found
    return _ABSENT


def _candidates(path: str) -> set[str]:
    entry = _entry(path)
    public = (name for namespace in entry.same_as for name in dir(_public(namespace)))
    return {*entry.names, *private_names().get(path, ()), *public}.union(*map(_candidates, entry.starred))


class _View(ModuleType):
    """An internal module or package of TensorFlow."""

    def __getattr__(self, name: str) -> Any:
        path = self.__name__.removeprefix("tensorflow.")
        if not name.startswith("__"):
            if (found := _look_up(path, name)) is not _ABSENT:
                return vars(self).setdefault(name, found)
            if is_internal(f"{path}.{name}"):
                return _view(f"{path}.{name}")
            if path.startswith("python.") and path not in _packages() and name not in _entry(path).names:
                for package in _IMPORTED_FROM:
                    if is_internal(f"{package}.{name}"):
                        return _view(f"{package}.{name}")
        raise lacking(self.__name__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing the module `ops.arg_scope` must not hide the function `ops.arg_scope`.
        if not (isinstance(value, _View) and value.__name__ == f"{self.__name__}.{name}"):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        path = self.__name__.removeprefix("tensorflow.")
        return [name for name in _candidates(path) if name[:2] != "__" and _look_up(path, name) is not _ABSENT]

    @property
    def __all__(self) -> list[str]:
        return [name for name in dir(self) if name[0] != "_"]


@functools.cache
def _view(path: str) -> ModuleType:
    view = _View(f"tensorflow.{path}")
    view.__path__ = []
    return view


def in_contrib(module: str, name: str) -> Any:
    """What a namespace of `contrib` has besides its own names: its internal modules, and second names for others."""
    return getattr(_view(module.removeprefix("fuseflow.")), name)


def find_module(name: str) -> ModuleType:
    """The module that `import name` gives, where `name` is `tensorflow` or begins with `tensorflow.`."""
    parent, _, last = name.replace(".contrib.keras.api.keras", ".keras").rpartition(".")
    if not parent:
        return fuseflow
    package = find_module(parent)
    found = getattr(package, last) if not isinstance(package, _View) and last in dir(package) else None
    if isinstance(found, ModuleType):
        return found
    if is_internal(path := name.removeprefix("tensorflow.")):
        return _view(path)
    raise ModuleNotFoundError(f"No module named {name!r}: fuseflow lacks it", name=name)
