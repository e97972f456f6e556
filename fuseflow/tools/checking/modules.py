"""Finds the files that an import would run, without running them."""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.metadata
import importlib.util
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fuseflow.tools.checking.obstacles import LIBRARIES, TENSORFLOW, Kind, Obstacle

_PYTHON_2_MODULES = {
    "__builtin__", "BaseHTTPServer", "commands", "ConfigParser", "Cookie", "cPickle", "cStringIO", "HTMLParser",
    "httplib", "Queue", "sets", "SimpleHTTPServer", "SocketServer", "StringIO", "thread", "Tkinter", "urllib2",
    "urlparse",
}  # fmt: skip
# These load kernels of their own into TensorFlow, or are written on eager mode.
_NEED_TENSORFLOW = {
    "horovod", "lingvo", "tensorflow_addons", "tensorflow_compression", "tensorflow_io", "tensorflow_text", "tf_agents",
    "tf_keras", "tf_sentencepiece", "warpctc_tensorflow",
}  # fmt: skip
_BUILT_ON_TENSORFLOW = {
    "cleverhans", "edward", "gpflow", "keras", "mesh_tensorflow", "sonnet", "stable_baselines", "tensor2tensor",
    "tensorflow_datasets", "tensorflow_hub", "tensorflow_probability", "tensorlayer", "tensorpack", "tf_slim",
    "tflearn",
}  # fmt: skip
_IMPORT_OF_TENSORFLOW = re.compile(rb"^(import|from) tensorflow\b", re.MULTILINE)


class Found(NamedTuple):
    files: Sequence[Path] = ()  # its packages' files and then its own, if they are to be read
    obstacles: Sequence[Obstacle] = ()
    is_local: bool = False


def is_installed(path: Path) -> bool:
    return "site-packages" in path.parts or "dist-packages" in path.parts


def source_folders(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with the names of its files; not hidden ones, nor environments, where TensorFlow itself may be."""
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "site-packages")
        yield Path(folder), sorted(names)


class Modules:
    """The modules that the files of one project can import."""

    def __init__(self, top: Path) -> None:
        self.top = top

    def find(self, importer: Path, script: Path, name: str, level: int) -> Found:
        parts = name.split(".") if name else []
        if level:
            folder = importer.absolute().parents[min(level, len(importer.absolute().parents)) - 1]
            return _inside(folder, parts, "." * level, [folder / "__init__.py"])
        root = parts[0]
        if root in TENSORFLOW:
            return Found()
        if not is_installed(importer) and _is_module(script.parent / root):
            return _inside(script.parent, parts)
        if root in _NEED_TENSORFLOW or (root == "keras" and _keras_needs_tensorflow_2()):
            advice = " (this version; install Keras==2.2.4 or 2.3.1)" if root == "keras" else ""
            return Found(obstacles=[Obstacle(Kind.NEEDS_TENSORFLOW, root + advice)])
        if (place := _place_on_path(root)) is not None:
            is_read = place.name and root not in sys.stdlib_module_names and root not in LIBRARIES
            if is_read and (not is_installed(place) or _is_built_on_tensorflow(place)):
                return _inside(place.parent, parts)
            if not (script.parent / root).is_dir() or _is_module(place) or not place.name:
                return Found()
        # A program may add any of its folders to the path, or be started in one: the nearest is the likeliest.
        if not is_installed(importer):
            near = (importer.parent, script.parent, *script.absolute().parents)
            inside = [folder for folder in near if folder.absolute().is_relative_to(self.top.absolute())]
            choices = [_inside(folder, parts) for folder in (*inside, *self._folders) if _exists(folder / root)]
            if choices:
                return next((found for found in choices if not found.obstacles), choices[0])
        if root in _PYTHON_2_MODULES:
            return Found(obstacles=[Obstacle(Kind.PYTHON_2, f"import {root}")])
        note = (
            " (built on TensorFlow: install it with --no-deps, and check again)" if root in _BUILT_ON_TENSORFLOW else ""
        )
        return Found(obstacles=[Obstacle(Kind.ABSENT, root + note)])

    @functools.cached_property
    def _folders(self) -> list[Path]:
        return [folder for folder, _ in source_folders(self.top)]


def _is_module(stem: Path) -> bool:
    return any(os.path.lexists(path) for path in (f"{stem}.py", stem / "__init__.py")) or _is_compiled(stem)


def _is_compiled(stem: Path) -> bool:
    return any(os.path.exists(f"{stem}{suffix}") for suffix in importlib.machinery.EXTENSION_SUFFIXES)


def _exists(stem: Path) -> bool:
    return stem.is_dir() or _is_module(stem)


def _inside(folder: Path, parts: list[str], prefix: str = "", first: Sequence[Path] = ()) -> Found:
    files = [file for file in first if file.exists()]
    for count, part in enumerate(parts, 1):
        stem = folder / part
        if not _exists(stem):
            is_made_by_code = is_installed(folder)  # as `six.moves` is
            return Found(files, [] if is_made_by_code else [Obstacle(Kind.ABSENT, prefix + ".".join(parts[:count]))])
        files += [file for file in (stem / "__init__.py", Path(f"{stem}.py")) if os.path.lexists(file)][:1]
        folder = stem
    return Found(files, is_local=True)


def _place_on_path(root: str) -> Path | None:
    """Where this Python has a top-level module, without the suffix. It is empty for one that has no source."""
    try:
        spec = importlib.util.find_spec(root)
    except ValueError:  # `__main__`
        return Path()
    if spec is None:
        return None
    if spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations)))
    return Path(spec.origin).with_suffix("") if spec.origin and spec.origin.endswith(".py") else Path()


@functools.cache
def _is_built_on_tensorflow(stem: Path) -> bool:
    files = stem.rglob("*.py") if stem.is_dir() else [Path(f"{stem}.py")]
    return any(file.is_file() and _IMPORT_OF_TENSORFLOW.search(file.read_bytes()) for file in files)


def _keras_needs_tensorflow_2() -> bool:
    versions = (found.version for found in importlib.metadata.distributions(name="keras"))
    return tuple(map(int, re.findall(r"\d+", next(versions, ""))[:2])) > (2, 3)
