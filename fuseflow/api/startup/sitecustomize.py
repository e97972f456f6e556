"""The import hook that serves `tensorflow`, and the start of the one that puts back the Python of its time.

Every Python under `fuseflow run` imports this file as it starts, even one of another version or without fuseflow. So
it imports neither fuseflow nor NumPy: a program may have environment variables to set before they load.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys

TYPE_CHECKING = False  # importing `typing` would slow every start
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


class FuseflowFinder:
    """Finds and loads `tensorflow` and its submodules."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] != "tensorflow":
            return None
        if name != "tensorflow":
            from fuseflow.api.tensorflow_modules import find_module

            find_module(name)  # which raises if fuseflow lacks it
        return importlib.machinery.ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        from fuseflow.api.tensorflow_modules import find_module

        # An import gives what it finds in `sys.modules` at the end, and looks for submodules only in a package.
        served = sys.modules[module.__name__] = find_module(module.__name__)
        vars(served).setdefault("__path__", [])


def install_finder() -> None:
    # By name, since this file can be loaded twice: as `sitecustomize`, and as a part of fuseflow.
    if not any(type(finder).__name__ == FuseflowFinder.__name__ for finder in sys.meta_path):
        sys.meta_path.insert(0, FuseflowFinder())


def _put_back_old_python() -> None:
    """Loads the table under its own name, but by its path, which spares the import of fuseflow."""
    path = os.path.join(os.path.dirname(os.path.dirname(__file__)), "old_python", "table.py")
    spec: Any = importlib.util.spec_from_file_location("fuseflow.api.old_python.table", path)
    table = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(table)
    table.put_back()


def _run_hidden_sitecustomize() -> None:
    """Runs the `sitecustomize` that this one stands in front of, if there is one."""
    here = os.path.dirname(__file__)
    later = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec(__name__, later)
    if spec is not None and spec.loader is not None and not _is_a_copy(spec.origin or ""):
        module = sys.modules[__name__] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


def _is_a_copy(path: str) -> bool:
    return path.split(os.sep)[-4:] == __file__.split(os.sep)[-4:]


if __name__ == "sitecustomize":
    _run_hidden_sitecustomize()
    if sys.version_info[:2] > (3, 10) and importlib.util.find_spec("fuseflow") is not None:
        install_finder()
        _put_back_old_python()
