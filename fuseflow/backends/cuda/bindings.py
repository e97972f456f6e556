"""Calls NVIDIA's driver and libraries through their C interfaces, which stay the same from one release to the next.

A table gives the parameters of each function that is used. The tests compare the tables with NVIDIA's headers.
"""

from __future__ import annotations

import ctypes
import logging
import os
from collections.abc import Callable, Mapping
from typing import Any

from fuseflow import errors

C_TYPES: dict[str, Any] = {
    "int": ctypes.c_int,
    "unsigned": ctypes.c_uint,
    "int64": ctypes.c_int64,
    "size": ctypes.c_size_t,
    "*": ctypes.c_void_p,
}
_PARTS = {"cudnn": ("graph", "ops", "cnn")}  # loaded first, since it ends the process if it cannot load one itself

log = logging.getLogger("fuseflow")


class NotInstalled(Exception):
    """A library is absent, which needs no remark."""


class Unusable(Exception):
    """Why the GPU, or a library, cannot serve on this machine."""


class Failure(errors.InternalError):
    """A call that did not return success."""

    status = 0


# What may come of trying a library for the first time.
TRIAL_ERRORS = (Unusable, Failure, MemoryError)


def open_library(name: str) -> Any:
    """`name` is "cuda" for the driver."""
    if name == "cuda":
        try:
            return ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
        except OSError:
            raise NotInstalled from None
    try:
        from cuda import pathfinder

        folder, file = os.path.split(path := pathfinder.load_nvidia_dynamic_lib(name).abs_path)
        for part in _PARTS.get(name, ()):
            ctypes.CDLL(os.path.join(folder, file.replace(name, f"{name}_{part}", 1)))
        return ctypes.CDLL(path)
    except Exception as error:  # its exceptions differ between releases, and another package may have chosen which
        if isinstance(error, ImportError) or "NotFound" in type(error).__name__:
            raise NotInstalled from None
        raise Unusable(f"it cannot be loaded ({first_line(error)})") from None


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


class Binding:
    """A library's functions as attributes, which raise where they would return a status other than 0."""

    def __init__(self, name: str, prototypes: Mapping[str, str], no_room: int) -> None:
        """`no_room` is the status that means that the GPU's memory is full."""
        self._library, self._prototypes, self._no_room = open_library(name), prototypes, no_room

    def _describe(self, status: int) -> str:
        return f"status {status}"

    def _function(self, name: str, returns: Any = ctypes.c_int) -> Any:
        try:
            function = getattr(self._library, name)
        except AttributeError:
            raise Unusable(f"it is too old to have {name}") from None
        function.argtypes, function.restype = [C_TYPES[word] for word in self._prototypes[name].split()], returns
        return function

    def number_from(self, name: str) -> int:
        """For a function that returns a size, and no status."""
        return int(self._function(name, ctypes.c_size_t)())

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name not in self._prototypes:
            raise AttributeError(name)
        function = self._function(name)

        def checked(*arguments: Any) -> None:
            if status := function(*arguments):
                if status == self._no_room:
                    raise MemoryError("the GPU has no room left")
                failure = Failure(None, None, f"{name} failed with {self._describe(status)}")
                failure.status = status
                raise failure

        setattr(self, name, checked)
        return checked


def made_by(function: Callable[..., None], *arguments: Any, kind: str = "*") -> int:
    """What a function writes through its first parameter."""
    result = C_TYPES[kind]()
    function(ctypes.byref(result), *arguments)
    return result.value or 0


def version_of(get_property: Callable[..., None]) -> tuple[int, int]:
    """A library's major and minor numbers."""
    major, minor = ctypes.c_int(), ctypes.c_int()
    for field, number in enumerate((major, minor)):
        get_property(field, ctypes.byref(number))
    return major.value, minor.value
