"""Brings routines into the process: those that it has already, those on disk, and the rest from LLVM.

The missing ones are compiled several to a module, and LLVM works on the modules on other threads while the next one is
being written. In the cache, the entry of a module's first routine is a line with the names of all, then their code. The
entry of each other routine is a line with the name of the first.
"""

from __future__ import annotations

import math
import weakref
from collections import deque
from collections.abc import Iterable, Iterator

from fuseflow.backends.cpu.machine import machine, usable_cores
from fuseflow.backends.cpu.routines import Routine
from fuseflow.native import cache, llvm

MAX_ROUTINES_OF_A_MODULE = 16  # beyond it, little is saved on LLVM's start and on linking
MAX_COMPILING_THREADS = 6  # one thread writes text for no more than these
KEPT_LIBRARIES = 128  # the latest outlive their steps, since the next session often needs the same code

_linked: weakref.WeakValueDictionary[tuple[llvm.Machine, str], llvm.Library] = weakref.WeakValueDictionary()
_latest: deque[llvm.Library] = deque(maxlen=KEPT_LIBRARIES)


def is_linked(routine: Routine) -> bool:
    return (machine(), routine.name) in _linked


def _modules(routines: list[Routine], threads: int) -> Iterator[list[Routine]]:
    """They shrink toward the end, so that the threads finish together."""
    while routines:
        count = min(MAX_ROUTINES_OF_A_MODULE, math.ceil(len(routines) / (2 * threads - 1)))
        yield routines[:count]
        routines = routines[count:]


class Linking:
    """Making one starts the work, which goes on without the caller until `finish`."""

    def __init__(self, routines: Iterable[Routine], threads: int = MAX_COMPILING_THREADS) -> None:
        self._machine, self._routines = machine(), {routine.name: routine for routine in routines}
        self._key = f"{self._machine}\n"
        self._found: dict[str, llvm.Library] = {}
        self._started: list[tuple[list[str], llvm.Compilation]] = []
        if missing := [routine for name, routine in self._routines.items() if not self._find(name)]:
            self._start([routine for routine in missing if routine.name not in self._found], threads)

    def _find(self, name: str) -> bool:
        if library := _linked.get((self._machine, name)):
            self._found[name] = library
            return True
        names, code = self._entry(name)
        if names and not code:
            names, code = self._entry(names[0])
        if code and name in names:  # the first routine may since have been compiled with others
            self._link(names, code)
        return name in self._found

    def _entry(self, name: str) -> tuple[list[str], bytes]:
        names, _, code = (cache.read(self._key + name) or b"").partition(b"\n")
        return names.decode().split(), code

    def _link(self, names: list[str], code: bytes) -> None:
        _latest.append(library := llvm.Library(code, *names))
        for name in names:
            self._found[name] = _linked[self._machine, name] = library

    def _start(self, routines: list[Routine], most_threads: int) -> None:
        from fuseflow.backends.cpu.generating import generate

        threads = llvm.Threads(min(usable_cores(), most_threads))
        modules = list(_modules([routine for routine in routines if routine.is_optimised], threads.count))
        modules += _modules([routine for routine in routines if not routine.is_optimised], 1)
        for module in modules:
            compilation = threads.compile(generate(module, self._machine), self._machine, module[0].is_optimised)
            self._started.append(([routine.name for routine in module], compilation))

    def finish(self) -> dict[str, llvm.Library]:
        """The library of each routine, by its name. Several threads may ask."""
        for names, compilation in self._started:
            self._link(names, code := compilation.object_code())
            cache.write(self._key + names[0], " ".join(names).encode() + b"\n" + code)
            for name in names[1:]:
                cache.write(self._key + name, names[0].encode())
        self._started = []
        return {name: self._found[name] for name in self._routines}
