"""Loops that are written by hand, as plain functions for Numba.

Importing Numba and compiling one loop takes over a second, so that is done ahead: `tools/compile_loops.py` keeps each
loop in `compiled/` as LLVM's text, for no particular processor. The first call on a machine turns the text into machine
code, which the cache on disk then keeps. Each text bears the digest of its source. Where that differs, as while a loop
is being written, Numba compiles it on the spot.

Nothing of Numba is there when a loop runs, so it can neither allocate nor raise. Its indices are not checked.
"""

from __future__ import annotations

import hashlib
import linecache
import marshal
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from fuseflow.native import signatures

COMPILED = os.path.join(os.path.dirname(__file__), "compiled")


class External(NamedTuple):
    """A function of the C library or of Python's C API, for loops to call. An address is an `i64`."""

    name: str
    signature: str

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"only a loop can call {self.name}")


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def globals_of(function: FunctionType) -> dict[str, Any]:
    """The helpers, constants and modules that a function may use."""
    found = function.__globals__
    return {name: found[name] for name in sorted(set(_names(function.__code__))) if name in found}


def _source(function: FunctionType) -> str:
    """That of a function at the top level of its file. `inspect` would take milliseconds to find its end."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)[code.co_firstlineno - 1 :]
    start = next((i for i, line in enumerate(lines) if line.startswith(f"def {code.co_name}(")), None)
    if start is None:
        raise OSError(f"the source of {code.co_name} cannot be read")
    end = next((i for i in range(start + 1, len(lines)) if lines[i][0] not in " )\n"), len(lines))
    return "".join(lines[start:end]).rstrip()


def _bytecode(function: FunctionType) -> str:
    return f"{marshal.dumps(function.__code__, 2).hex()} {function.__defaults__}"


def _described(value: Any, spell: Callable[[FunctionType], str], seen: set[FunctionType]) -> str:
    if isinstance(value, FunctionType):
        if value in seen:
            return value.__name__
        seen.add(value)
        used = [f"{name}={_described(each, spell, seen)}" for name, each in globals_of(value).items()]
        return "\n".join([spell(value), *used])
    if isinstance(value, np.ndarray | np.generic):
        return f"{value.dtype.str} {value.shape} {value.tobytes().hex()}"
    return value.__name__ if isinstance(value, ModuleType) else repr(value)


class Variant:
    """A loop for one signature."""

    def __init__(self, loop: Loop, element: str) -> None:
        self.loop, self.written = loop, loop.signature.replace("T", element)
        self.name = ".".join(filter(None, [loop.function.__module__, loop.function.__name__, element]))
        self.path = os.path.join(COMPILED, f"{self.name.removeprefix('fuseflow.')}.ll")
        self.signature = signatures.parse(self.written)
        # It gives NotImplemented for arguments that are not exactly the signature's.
        self.entry: Callable[..., Any] = self._first_call

    def _digest(self, spell: Callable[[FunctionType], str]) -> str:
        return hashlib.sha256(f"{self.written}\n{_described(self.loop.function, spell, set())}".encode()).hexdigest()

    def heading(self) -> str:
        """The first line of its text, which stands for all that the text was made from."""
        return f"; Written by tools/compile_loops.py, from source with the digest {self._digest(_source)}\n"

    def running_digest(self) -> str:
        """That of its code as this process has it, even if its file has since changed or was never there."""
        return self._digest(_bytecode)

    def shipped_text(self) -> str | None:
        with suppress(OSError), open(self.path, encoding="utf-8") as file:
            if file.readline() == self.heading():
                return file.read()
        return None

    def _first_call(self, *arguments: Any) -> Any:
        """It takes no lock, which a forked child might inherit: two threads may each load the code."""
        from fuseflow.native.entries import load

        self.entry = load(self)
        return self.entry(*arguments)

    def converted(self, arguments: tuple[Any, ...]) -> Iterator[Any]:
        for position, (x, parameter) in enumerate(zip(arguments, self.signature.parameters, strict=True)):
            if not parameter.rank:
                yield x
                continue
            array = np.frombuffer(x, np.uint8) if isinstance(x, bytes | bytearray) else np.asarray(x)
            if parameter.is_written:
                fits = isinstance(x, np.ndarray) and x.dtype == parameter.dtype and x.flags.carray
            elif fits := np.can_cast(array.dtype, parameter.dtype):
                array = np.require(array, parameter.dtype, ["C", "A"])
            if not fits or array.ndim != parameter.rank:
                found = f"{array.dtype}{list(array.shape)}"
                raise TypeError(f"{self.name} takes {self.written}, which its argument {position}, {found}, is not")
            yield array.view(parameter.dtype)  # `long` and `long long` are equal, but have different numbers


class Loop:
    def __init__(self, function: Any, signature: str, elements: str, is_vectorised: bool, holds_gil: bool) -> None:
        self.function, self.signature = function, signature
        self.is_vectorised, self.holds_gil = is_vectorised, holds_gil
        self.variants = {signatures.ELEMENTS.get(each): Variant(self, each) for each in elements.split() or [""]}
        self._only = self.variants.get(None)
        self._chooser = next((i for i, word in enumerate(signature.split()) if "T" in word), 0)
        self.__module__ = function.__module__

    def __reduce__(self) -> str:
        """By name, as a function is: the host calls that go to a cluster's tasks refer to loops."""
        return self.function.__name__

    def __call__(self, *arguments: Any) -> Any:
        if (variant := self._only or self.variants.get(arguments[self._chooser].dtype)) is None:
            raise TypeError(f"{self.function.__name__} is not compiled for {arguments[self._chooser].dtype}")
        if (result := variant.entry(*arguments)) is NotImplemented:
            return variant.entry(*variant.converted(arguments))
        return result


def loop(signature: str, *, T: str = "", vectorised: bool = False, gil: bool = False) -> Callable[[Any], Loop]:
    """Makes a function native, with the plain functions that it calls. `signatures.py` has the notation.

    `T` lists the types of element that a T in the signature stands for. Only a `vectorised` loop is optimised for the
    processor at hand, which makes its first call slower. One that calls Python's C API must keep the `gil`.
    """
    return lambda function: Loop(function, signature, T, vectorised, gil)
