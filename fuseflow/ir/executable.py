"""What a back end makes of a module, as the runtime sees it, and what a run of it may ask of the runtime."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np

from fuseflow.ir.deadlines import check_deadline
from fuseflow.ir.dims import Symbol
from fuseflow.ir.faults import call_host
from fuseflow.ir.program import Instr


class Turn:
    """A run's dealings with the variables that it shares with other runs. This base class is for one that is alone.

    Positions are those of the module's results and parameters.
    """

    is_open = False  # whether the module stores its writes as it goes

    def commit(self, results: Sequence[Any]) -> None:
        """Takes the variables' new values from a run that has ended. Doing it twice is harmless."""

    def keep(self, results: Mapping[int, Any]) -> None:
        """The same for a run that fails, with the values that it had reached."""

    def call(self, host: Instr, operands: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Makes a host call, during which other runs may go on."""
        return call_host(host, operands)

    def pause(self) -> None:
        """Between two iterations of a loop: lets other runs go on, and raises if this one must stop."""
        check_deadline()

    def forms_of(self, position: int, array: Any) -> dict[Any, Any]:
        """Where the forms of a parameter's array are kept, by their recipes. The position counts back from the end."""
        return {}

    def has_news(self) -> bool:
        """Whether a variable may have been given another array since this was last asked."""
        return False

    def current(self, position: int, array: Any) -> Any:
        """The array that a parameter's variable has now, in place of `array`."""
        return array

    def store(self, position: int, array: Any) -> None:
        """Gives a parameter's variable this array."""


ALONE = Turn()

Runner: TypeAlias = Callable[[list[Any], Turn], Sequence[Any]]  # from the module's arguments to its results


@dataclass(frozen=True)
class Uninterrupted:
    """The function of a host call that is part of the run's own work, so that no other run may go on during it."""

    function: Callable[..., Sequence[np.ndarray]]

    def __call__(self, *operands: np.ndarray) -> Sequence[np.ndarray]:
        return self.function(*operands)


def is_point(host: Instr) -> bool:
    """Whether other runs may go on during a host call, and Ctrl-C end this one there."""
    return not isinstance(host.attrs["function"], Uninterrupted)


class Executable(Protocol):
    """The results that its runners return belong to the caller, except those written over their parameters.

    A runner calls `commit` or `keep` itself: if its caller did, Ctrl-C could come between its writes and those.
    """

    in_place: frozenset[int]  # the positions of those results

    def adopt(self, variable: Any) -> Any:
        """A variable's value, moved to where the runners want it to stay."""

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        """A thread-safe function that runs the module for these values of its symbols."""
