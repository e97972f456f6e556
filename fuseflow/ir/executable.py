"""What a back end makes of a module, as the runtime sees it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from fuseflow.ir.dims import Symbol

# Takes the module's arguments, and a held lock (or None) to let go of while it waits for Python.
Runner: TypeAlias = Callable[[list[Any], Any], Sequence[Any]]


class Executable(Protocol):
    """The results that its runners return belong to the caller, except those written over their parameters."""

    in_place: frozenset[int]  # the positions of those results

    def adopt(self, variable: Any) -> Any:
        """A variable's value, moved to where the runners want it to stay."""

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        """A thread-safe function that runs the module for these values of its symbols."""


class Interrupted(Exception):
    """A run stopped with `error`. `finished` holds, by position, the new values of variables that it had reached."""

    def __init__(self, error: BaseException, finished: Mapping[int, Any]) -> None:
        self.error, self.finished = error, finished
