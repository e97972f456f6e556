"""`tensorflow.python.util.deprecation`, for a program's own functions. None of fuseflow's warns."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from fuseflow.api.tensorflow_modules import find_module
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import renamed_argument
from fuseflow.libraries.internals.decorators import make_decorator
from fuseflow.libraries.platform import logging

Decorator = Callable[[Any], Any]

_PRINT_DEPRECATION_WARNINGS = True  # only the first value: programs set that of the module which they import
_PER_MODULE_WARNING_LIMIT = 0  # of warnings about renamed public names
export_names(__name__, "_PER_MODULE_WARNING_LIMIT", "python.util.deprecation_wrapper", "python.util.module_wrapper")
export_names(__name__, "_PRINT_DEPRECATION_WARNINGS", "python.util.deprecation")


def _served() -> Any:
    return find_module("tensorflow.python.util.deprecation")


@export("python.util.deprecation.silence")
@contextlib.contextmanager
def silence() -> Iterator[None]:
    """A context in which nothing warns of being deprecated."""
    before, _served()._PRINT_DEPRECATION_WARNINGS = _served()._PRINT_DEPRECATION_WARNINGS, False
    try:
        yield
    finally:
        _served()._PRINT_DEPRECATION_WARNINGS = before


def _warning(date: str | None, advice: str, once: bool, uses: Callable[[Mapping[str, Any]], list[str]]) -> Decorator:
    """`uses` is given a call's arguments by name, and says what of it is deprecated."""
    if not advice:
        raise ValueError("A deprecation needs instructions for updating")

    def decorate(function: Any) -> Any:
        signature, warned = inspect.signature(function), set()

        def wrapper(*args: Any, **kwargs: Any) -> Any:
            if _served()._PRINT_DEPRECATION_WARNINGS:
                for use in uses({**dict(zip(signature.parameters, args)), **kwargs}):
                    if not (once and use in warned):
                        warned.add(use)
                        ending = f"after {date}" if date else "in a later version"
                        logging.warning("%s%s is deprecated, and goes %s. %s", function.__name__, use, ending, advice)
            return function(*args, **kwargs)

        return make_decorator(function, wrapper, "deprecated")

    return decorate


@export("contrib.framework.deprecated")
def deprecated(date: str | None, instructions: str, warn_once: bool = True) -> Decorator:
    """Decorates a function so that calling it logs a warning."""
    return _warning(date, instructions, warn_once, lambda given: [""])


@export("contrib.framework.deprecated_args")
def deprecated_args(date: str | None, instructions: str, *arguments: Any, warn_once: bool = True) -> Decorator:
    """The same for giving these arguments. Each is a name, or a name and a value that may still be given."""
    allowed: dict[str, Any] = dict(x if isinstance(x, tuple) else (x, object()) for x in arguments)

    def uses(given: Mapping[str, Any]) -> list[str]:
        return [f"({name}=)" for name, value in allowed.items() if given.get(name, value) is not value]

    return _warning(date, instructions, warn_once, uses)


@export("contrib.framework.deprecated_arg_values")
def deprecated_arg_values(date: str | None, instructions: str, warn_once: bool = True, **values: Any) -> Decorator:
    """The same for giving arguments these values."""

    def uses(given: Mapping[str, Any]) -> list[str]:
        return [f"({name}={value!r})" for name, value in values.items() if name in given and given[name] == value]

    return _warning(date, instructions, warn_once, uses)


@export("python.util.deprecation.deprecated_argument_lookup")
def deprecated_argument_lookup(new_name: str, new_value: Any, old_name: str, old_value: Any) -> Any:
    """The value of an argument that has two names."""
    return renamed_argument(new_name, new_value, old_name, old_value)


@export("python.util.deprecation.deprecated_endpoints")
def deprecated_endpoints(*names: str) -> Decorator:
    """Marks a definition for TensorFlow's generator of its API, and so does nothing in a program."""
    return lambda definition: definition
