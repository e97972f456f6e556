"""The kinds of thing that stop a program, and whether a name or a keyword is one."""

from __future__ import annotations

import enum
import functools
import importlib
import inspect
import re
import warnings
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from fuseflow.api.old_python import table as old_python
from fuseflow.api.tensorflow_modules import find_module

TENSORFLOW = ("tensorflow", "fuseflow")
LIBRARIES = {name.partition(".")[0] for name in old_python.AMENDED}  # those whose names are checked too


class Kind(enum.Enum):
    """Each value is a heading of the report."""

    LACKING = "fuseflow lacks"
    NOT_IN_1_15 = "TensorFlow 1.15 lacks these too, so they are of another version"
    DROPPED = "This Python and its libraries lack"
    PYTHON_2 = "Python 2, which fuseflow does not run: convert it first"
    ABSENT = "Not installed"
    NEEDS_TENSORFLOW = "Packages that need TensorFlow itself"
    UNREAD = "Could not be read"


class Obstacle(NamedTuple):
    kind: Kind
    name: str


def obstacles_to(name: str, keywords: tuple[str, ...] = ()) -> list[Obstacle]:
    """The first part of a full name, such as "tensorflow.nn.relu", that is missing, or else the keywords it refuses."""
    root, *parts = name.split(".")
    if root in TENSORFLOW:
        return _in_tensorflow(parts[2:] if parts[:2] == ["compat", "v1"] else parts, keywords)
    with warnings.catch_warnings(action="ignore"):
        return _in_library(root, parts) if root in LIBRARIES else []


def _in_tensorflow(parts: list[str], keywords: tuple[str, ...]) -> list[Obstacle]:
    found: Any = find_module("tensorflow")
    for count, part in enumerate(parts, 1):
        if not isinstance(found, ModuleType | type):
            return []  # an object, such as FLAGS, has attributes that the program gives it
        path = ".".join(parts[:count])
        try:
            found = getattr(found, part) if hasattr(found, part) else find_module(f"tensorflow.{path}")
        except ImportError:
            known = _only_in_1_15().get(".".join(["tf", *parts[: count - 1]]))
            return [Obstacle(Kind.LACKING if known is None or part in known else Kind.NOT_IN_1_15, f"tf.{path}")]
    return [Obstacle(Kind.LACKING, f"tf.{'.'.join(parts)}({word}=)") for word in keywords if not _takes(found, word)]


@functools.cache
def _only_in_1_15() -> dict[str, list[str]]:
    """For each public module that both have, what 1.15 has in it and fuseflow lacks."""
    text = Path(__file__).with_name("only_in_1_15.txt").read_text(encoding="utf-8")
    return {module: names.split() for module, names in re.findall(r"^(tf\S*):(.*(?:\n .*)*)", text, re.MULTILINE)}


def _takes(function: Any, keyword: str) -> bool:
    """A decorator such as `add_arg_scope` takes any keyword, and hands it on."""
    try:
        parameters = inspect.signature(function, follow_wrapped=False).parameters
    except ValueError:  # it has no signature
        return True
    except TypeError:
        return False
    if keyword in parameters or not any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        return keyword in parameters
    return not hasattr(function, "__wrapped__") or _takes(function.__wrapped__, keyword)


def _in_library(path: str, parts: list[str]) -> list[Obstacle]:
    """It asks the table of what `fuseflow run` puts back, and amends nothing in this process."""
    try:
        found: Any = importlib.import_module(path)
    except ImportError:
        return []  # its import is reported
    is_put_back = old_python.is_wanted()
    for part in parts:
        parent, path = path, f"{path}.{part}"
        if not isinstance(found, ModuleType) or part.startswith("__"):  # to import a `__main__` is to run it
            break
        try:
            if is_put_back and path in old_python.MODULES:
                found = importlib.import_module(new) if (new := old_python.MODULES[path]) else ModuleType(path)
            elif is_put_back and part in old_python.NAMES.get(parent, ()):
                break
            else:
                found = getattr(found, part) if hasattr(found, part) else importlib.import_module(path)
        except (ImportError, RuntimeError):  # NumPy 1 raises the second for its `Tester`
            return [Obstacle(Kind.DROPPED, path)]
    return []
