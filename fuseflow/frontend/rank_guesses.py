"""Host calls whose results have no static rank, such as those of most `py_func`s.

Ranks are static in the IR, so lowering guesses them. A call that proves the guess wrong raises `WrongRanks`. The
runtime then drops that attempt, which has changed no variable, and runs a step lowered for the true ranks. No function
is called twice: the run's `Journal` replays the results of the host calls that were already made.
"""

from __future__ import annotations

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.tensor import Operation
from fuseflow.ir import Instr

Ranks = tuple[int | None, ...]  # of one call's results; None for those that are static


class WrongRanks(Exception):
    """A host call of `op` returned results of these ranks, which the step was not lowered for."""

    def __init__(self, op: Operation, ranks: Ranks, journal: Journal) -> None:
        self.op, self.ranks, self.journal = op, ranks, journal


class Journal:
    """The results of the host calls of one run, for each op in order."""

    def __init__(self) -> None:
        self.results: defaultdict[Operation, list[list[np.ndarray]]] = defaultdict(list)
        self.position: Counter[Operation] = Counter()
        self.requests: dict[Any, Any] = {}  # those that a partitioned run has made of queues, and has yet to wait for


class _Thread(threading.local):
    journal: Journal | None = None


_thread = _Thread()


def current_journal() -> Journal | None:
    return _thread.journal


@contextmanager
def keeping(journal: Journal | None) -> Iterator[None]:
    """Within this, the thread's host calls are replayed from `journal`, and added to it once it runs out."""
    outer, _thread.journal = _thread.journal, journal
    try:
        yield
    finally:
        _thread.journal = outer


@dataclass(frozen=True, eq=False)
class HostCall:
    """The function of a `host` instruction."""

    op: Operation
    function: Callable[..., Sequence[np.ndarray]]
    guess: Ranks = ()

    def __call__(self, *operands: np.ndarray) -> Sequence[np.ndarray]:
        if (journal := _thread.journal) is None:
            return self.function(*operands)
        calls, position = journal.results[self.op], journal.position[self.op]
        if position == len(calls):
            with keeping(None):  # the function may run a session of its own
                calls.append([np.array(result) for result in self.function(*operands)])
        journal.position[self.op] += 1
        if (ranks := self._ranks_of(calls[position])) == self.guess:
            return calls[position]
        if position:
            message = f"its results changed rank within one run, from {self.guess} to {ranks}, which is not supported"
            raise errors.UnimplementedError(None, None, message)
        raise WrongRanks(self.op, ranks, journal)

    def _ranks_of(self, results: Sequence[np.ndarray]) -> Ranks:
        return tuple(None if rank is None else result.ndim for rank, result in zip(self.guess, results))


def guessing_ops(instr: Instr) -> list[Operation]:
    """The ops whose guesses are put to the test by this instruction, or by one in its regions."""
    instrs = [instr, *(inner for region in instr.regions for inner in region.walk())]
    calls: list[Any] = [each.attrs["function"] for each in instrs if each.op == "host"]
    return [call.op for call in calls if call.guess]
