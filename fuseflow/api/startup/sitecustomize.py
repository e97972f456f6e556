"""The import hook that serves `tensorflow` and puts back NumPy's old names.

Every Python under `fuseflow run` imports this file as it starts, even one of another version or without fuseflow. So
it imports neither fuseflow nor NumPy: a program may have environment variables to set before they load.
"""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.util
import math
import os
import sys

TYPE_CHECKING = False  # importing `typing` would slow every start
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

_BUILTINS = {"bool": bool, "complex": complex, "float": float, "int": int, "object": object, "str": str, "unicode": str}
_RENAMED = {
    "Inf": "inf", "Infinity": "inf", "NAN": "nan", "NaN": "nan", "PINF": "inf", "alltrue": "all", "bool8": "bool_",
    "complex_": "complex128", "cumproduct": "cumprod", "float_": "float64", "infty": "inf", "mat": "asmatrix",
    "product": "prod", "round_": "round", "row_stack": "vstack", "sometrue": "any", "string_": "bytes_",
    "trapz": "trapezoid", "unicode_": "str_",
}  # fmt: skip


def restore_old_numpy(numpy: Any) -> None:
    """Adds the names that NumPy has dropped since TensorFlow 1.15, and lets it make arrays as it did then."""
    present = vars(numpy)
    for name in ("array", "asarray"):
        if not hasattr(present[name], "__wrapped__"):
            present[name] = _made_lenient(present[name])
    renamed = {old: present[new] for old, new in _RENAMED.items() if new in present}
    others = {
        "NINF": -math.inf,
        "asfarray": lambda a, dtype=float: numpy.asarray(a, dtype if numpy.issubdtype(dtype, numpy.inexact) else float),
        "asscalar": lambda a: a.item(),
        "in1d": lambda ar1, ar2, *args, **kwargs: numpy.isin(ar1, ar2, *args, **kwargs).ravel(),
        "math": math,
    }
    for name, value in {**_BUILTINS, **renamed, **others}.items():
        present.setdefault(name, value)


def _made_lenient(make: Any) -> Any:
    """Lets `make` give an array of objects for ragged lists, and copy in spite of `copy=False`, as NumPy 1 did.

    Installed libraries, which may rely on the errors, still get them.
    """

    @functools.wraps(make)
    def lenient(*args: Any, **kwargs: Any) -> Any:
        try:
            return make(*args, **kwargs)
        except ValueError as error:
            if _is_library(sys._getframe(1).f_globals):
                raise
            if "inhomogeneous" in str(error) and len(args) < 2 and kwargs.get("dtype") is None:
                kwargs["dtype"] = object
            elif kwargs.get("copy") is not False:
                raise
        if kwargs.get("copy") is False:
            kwargs["copy"] = None
        return make(*args, **kwargs)

    return lenient


def _is_library(names: dict[str, Any]) -> bool:
    package, folders = names.get("__name__", "").partition(".")[0], (names.get("__file__") or "").split(os.sep)
    return package == "fuseflow" or "site-packages" in folders or "dist-packages" in folders


class FuseflowFinder:
    """Finds and loads `tensorflow` and its submodules, and amends NumPy once it has loaded."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if name == "numpy":
            return self._amending_spec(name, path)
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

    def _amending_spec(self, name: str, path: Any) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is not None and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            spec.loader = _NumpyLoader(name, spec.loader.path)
        return spec


class _NumpyLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        restore_old_numpy(module)


def install_finder() -> None:
    # By name, since this file can be loaded twice: as `sitecustomize`, and as a part of fuseflow.
    if not any(type(finder).__name__ == FuseflowFinder.__name__ for finder in sys.meta_path):
        sys.meta_path.insert(0, FuseflowFinder())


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
        if "numpy" in sys.modules:
            restore_old_numpy(sys.modules["numpy"])
