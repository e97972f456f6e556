"""Reads a program's files and notebooks, and all that they import."""

from __future__ import annotations

import ast
import functools
import json
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fuseflow.tools.checking.modules import Modules, is_installed, source_folders
from fuseflow.tools.checking.obstacles import Kind, Obstacle
from fuseflow.tools.checking.reading import Doubt, Finding, Reader, Reading

# The lines at which a parser of Python 3 stops: print and exec statements, `except A, b`, `raise A, b`, backticks,
# `<>`, old octal and long numbers, `ur""`, and tuples among parameters.
_PYTHON_2_LINE = re.compile(
    r"""\b(print|exec)\b\s*[^\s(=]|\b(except|raise)\s+[\w.]+\s*,|\bexcept\b.*\)\s*,|`.+`|<>|\b0\d+\b|\b\d+L\b|\bur['"]"""
    r"|\blambda\s*\(|\bdef\s+\w+\((.*,\s*)?\("
)


class Program:
    """A script with what it imports, or a folder of them."""

    def __init__(self, path: Path) -> None:
        path.stat()  # raises if there is no such file
        if path.is_dir():
            self.modules = Modules(path)
            files = (folder / name for folder, names in source_folders(path) for name in names)
            self.scripts = [file for file in files if file.suffix in (".py", ".ipynb")]
        else:
            self.modules, self.scripts = Modules(_top_of(path)), [path]
        self.readings: dict[Path, Reading] = {}
        self.own = set(map(_key, self.scripts))

    def findings(self) -> list[Finding]:
        """Those of a module are as doubtful as the surest chain of imports that leads to it."""
        doubts: dict[Path, Doubt] = {}
        for script in self.scripts:
            waiting = [(script, Doubt.NONE)]
            while waiting:
                file, doubt = waiting.pop()
                if _key(file) not in doubts or doubt < doubts[_key(file)]:
                    doubts[_key(file)] = doubt
                    waiting += [(other, max(doubt, more)) for other, more in self._read(script, file).imports]
        assigned = {name for file in doubts for name in self.readings[file].assigned}
        return [
            found._replace(doubt=max(doubt, found.doubt))
            for file, doubt in doubts.items()
            for found in self.readings[file].findings
            if found.obstacle.name not in assigned
            # What a package does about its other back ends and its other Pythons is its own affair.
            if not is_installed(file) or found.obstacle.kind is Kind.LACKING or max(doubt, found.doubt) is Doubt.NONE
        ]

    def _read(self, script: Path, file: Path) -> Reading:
        if (key := _key(file)) in self.readings:
            return self.readings[key]
        reading = self.readings[key] = Reading()
        find, read = functools.partial(self.modules.find, file, script), functools.partial(self._read, script)
        reader = Reader(reading, find, read, key in self.own, is_installed(key))
        place = _shown(file)
        try:
            sources = list(_sources(file, place))
        except (OSError, ValueError, RecursionError) as error:
            reading.findings.append(_unread(getattr(error, "strerror", None) or str(error), place))
            return reading
        for place, source in sources:
            try:
                with warnings.catch_warnings(action="ignore"):
                    tree = ast.parse(source)
                reader.read(place, tree)
            except SyntaxError as error:
                place = f"{place}:{error.lineno}" if error.lineno else place
                is_old = isinstance(error, TabError) or _PYTHON_2_LINE.search(error.text or "")
                old = Finding(Obstacle(Kind.PYTHON_2, "its syntax"), place, Doubt.NONE)
                reading.findings.append(old if is_old else _unread(error.msg, place))
            except (ValueError, RecursionError, MemoryError) as error:
                reading.findings.append(_unread(str(error) or "too deeply nested", place))
        return reading


def _unread(reason: str, place: str) -> Finding:
    return Finding(Obstacle(Kind.UNREAD, reason), place, Doubt.NONE)


def _key(file: Path) -> Path:
    return Path(os.path.abspath(file))


def _shown(file: Path) -> str:
    whole = _key(file)
    return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)


def _top_of(script: Path) -> Path:
    """The folder of a script's project: its repository's, or else the first that is no package."""
    folders = _key(script).parents
    repository = next((folder for folder in folders if (folder / ".git").exists() and folder != Path.home()), None)
    return repository or next(folder for folder in folders if not (folder / "__init__.py").exists())


def _sources(file: Path, place: str) -> Iterator[tuple[str, str | bytes]]:
    if file.exists() and not file.is_file():
        raise ValueError("it is not a plain file")
    if file.suffix != ".ipynb":
        yield place, file.read_bytes()
        return
    match json.loads(file.read_bytes()):
        case {"cells": [*cells]} | {"worksheets": [{"cells": [*cells]}]}:
            for number, cell in enumerate(cells, 1):
                if isinstance(cell, dict) and cell.get("cell_type") == "code":
                    yield f"{place}[{number}]", _python_of(cell.get("source") or cell.get("input") or "")
        case _:
            raise ValueError("it has no list of cells")


def _python_of(lines: Any) -> str:
    """The code of a notebook's cell, without IPython's magics, shell commands and requests for help."""
    source = "".join(map(str, lines)) if isinstance(lines, list) else str(lines)
    if source.startswith("%%") and not re.match(r"%%(time|capture|prun)", source):
        return ""
    command = r"(?:\w+ *= *(?=[!%]))?(?:!(?!=)|%%?[a-z])(?:.*\\\n)*.*|\?+[\w.]+$|[\w.]+\?+$"
    return re.sub(rf"(?m)^([ \t]*)(?:{command})", lambda found: f"{found[1]}pass" + "\n" * found[0].count("\n"), source)
