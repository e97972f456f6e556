"""List what a project uses of TensorFlow that fuseflow lacks.

It reads the Python files and notebooks under PATH, and runs none of them. It sees imports, names that start from them
and the keywords of calls to those names; it does not see the methods of objects.
The exit status is 1 if something is missing, or if a file cannot be parsed.
"""

from __future__ import annotations

import argparse
import ast
import inspect
import json
import os
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from fuseflow.api.tensorflow_modules import find_module

MAX_PLACES_SHOWN = 3
ROOTS = ("tensorflow", "fuseflow")


class Use(NamedTuple):
    name: str  # in full, as "tensorflow.nn.relu"
    line: int
    keywords: tuple[str, ...] = ()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a directory or a file")


def run(args: argparse.Namespace) -> None:
    files = [file for path in args.paths for file in _source_files(Path(path))]
    if not files:
        raise ValueError(f"There are no Python files or notebooks in {', '.join(args.paths)}")
    places: dict[str, dict[str, None]] = defaultdict(dict)
    names, unread = set(), 0
    for file in files:
        try:
            uses = _uses_in(file)
        except (SyntaxError, ValueError, RecursionError) as error:
            print(f"{file}: not checked, since it cannot be parsed: {error}")
            unread += 1
            continue
        for place, use in uses:
            names.add(use.name)
            for gap in gaps(use):
                places[gap][place] = None
    width = max(map(len, places), default=0)
    for gap, found in sorted(places.items()):
        more = f" and {len(found) - MAX_PLACES_SHOWN} more" * (len(found) > MAX_PLACES_SHOWN)
        print(f"{gap:{width}}  {', '.join(list(found)[:MAX_PLACES_SHOWN])}{more}")
    print(f"Files read: {len(files) - unread}. Names used: {len(names)}. Missing: {len(places)}.")
    if places or unread:
        sys.exit(1)


def _source_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        path.stat()  # raises if there is no such file
        yield path
    for folder, folders, names in os.walk(path):
        # Not hidden folders, nor environments, where the real TensorFlow may be.
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "site-packages")
        yield from (Path(folder, name) for name in sorted(names) if name.endswith((".py", ".ipynb")))


def _uses_in(file: Path) -> list[tuple[str, Use]]:
    reader = _Reader()
    if file.suffix != ".ipynb":
        return [(f"{file}:{use.line}", use) for use in reader.read(file.read_bytes())]
    found: list[tuple[str, Use]] = []
    match json.loads(file.read_bytes()):
        case {"cells": [*cells]} if all(isinstance(cell, dict) for cell in cells):
            for number, cell in enumerate(cells, 1):
                if cell.get("cell_type") == "code":
                    found += [(f"{file}[{number}]:{use.line}", use) for use in reader.read(_python_of(cell))]
            return found
    raise ValueError("it has no list of cells")


def _python_of(cell: dict[str, Any]) -> str:
    """The code of a notebook's cell, without IPython's magics and shell commands."""
    source = "".join(cell.get("source", ()))
    if source.startswith("%%") and not re.match(r"%%(time|capture|prun)", source):
        return ""
    return re.sub(r"(?m)^([ \t]*)(?:\w+ *= *(?=[!%]))?(?:!(?!=)|%%?[a-z]).*", r"\1pass", source)


class _Reader(ast.NodeVisitor):
    """Collects uses, following imports and assignments such as `slim = tf.contrib.slim`."""

    def __init__(self) -> None:
        self.meanings: dict[str, str] = {}
        self.uses: list[Use] = []

    def read(self, source: str | bytes) -> list[Use]:
        self.uses = []
        with warnings.catch_warnings(action="ignore"):
            self.visit(ast.parse(source))
        return self.uses

    def _full_name(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.Attribute):
            return (owner := self._full_name(node.value)) and f"{owner}.{node.attr}"
        return self.meanings.get(node.id) if isinstance(node, ast.Name) else None

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            if (root := alias.name.partition(".")[0]) in ROOTS:
                self.meanings[alias.asname or root] = alias.name if alias.asname else root
                self.uses.append(Use(alias.name, node.lineno))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        if not node.level and (node.module or "").partition(".")[0] in ROOTS:
            for alias in node.names:
                name = self.meanings[alias.asname or alias.name] = f"{node.module}.{alias.name}".removesuffix(".*")
                self.uses.append(Use(name, node.lineno))

    def visit_Assign(self, node: ast.Assign) -> None:
        meaning = self._full_name(node.value)
        self.visit(node.value)
        for target in node.targets:
            self.visit(target)
            if meaning and isinstance(target, ast.Name):
                self.meanings[target.id] = meaning

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> None:
        outer = self.meanings
        parameters = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        self.meanings = {name: meaning for name, meaning in outer.items() if name not in parameters}
        self.generic_visit(node)
        self.meanings = outer

    visit_Lambda = visit_FunctionDef

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.meanings.pop(node.id, None)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if isinstance(node.ctx, ast.Load) and (name := self._full_name(node)):
            self.uses.append(Use(name, node.lineno))
        else:
            self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        if name := self._full_name(node.func):
            self.uses.append(Use(name, node.lineno, tuple(word.arg for word in node.keywords if word.arg)))
        self.generic_visit(node)


def gaps(use: Use) -> list[str]:
    """What fuseflow lacks for this use: the first part of its name that is missing, or else some of its keywords."""
    found: Any = find_module("tensorflow")
    parts = re.sub(r"^(\w+)\.compat\.v1\b", r"\1", use.name).split(".")[1:]
    for count, part in enumerate(parts, 1):
        if not isinstance(found, ModuleType | type):
            return []  # an object, such as FLAGS, has attributes that the program gives it
        try:
            found = (
                getattr(found, part) if hasattr(found, part) else find_module(".".join(["tensorflow", *parts[:count]]))
            )
        except ModuleNotFoundError:
            return [".".join(["tf", *parts[:count]])]
    return [f"tf.{'.'.join(parts)}({keyword}=)" for keyword in use.keywords if not _takes(found, keyword)]


def _takes(function: Any, keyword: str) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind_partial(**{keyword: None})
    except ValueError:  # it has no signature
        return True
    except TypeError:
        return False
    return True
