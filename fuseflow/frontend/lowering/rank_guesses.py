"""Host calls whose results have no static rank, such as those of most `py_func`s.

Ranks are static in the IR, so lowering guesses them. A call that proves the guess wrong raises `WrongRanks`. The
runtime then drops that attempt, and runs a step lowered for the true ranks. Nothing is done twice: the run's `Journal`
replays the host calls that were already made, and the loads and stores of the variables that were already written.
"""

from __future__ import annotations

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.ir import Instr
from fuseflow.ir.known import same_bits
from fuseflow.ir.sharing import is_unshared

T = TypeVar("T")
Ranks = tuple[int | None, ...]  # of one call's results; None for those that are static


class WrongRanks(Exception):
    """A host call of `op` returned results of these ranks, which the step was not lowered for."""

    def __init__(self, op: Operation, ranks: Ranks, journal: Journal) -> None:
        self.op, self.ranks, self.journal = op, ranks, journal


class VariableJournal:
    """The loads and stores of one variable. A load is kept only if it is not what the run last had there."""

    def __init__(self) -> None:
        self._news: dict[tuple[int, int], np.ndarray] = {}
        self._reached = 0, 0  # the furthest position of any attempt
        self.rewind()

    def rewind(self) -> None:
        self._position = 0, 0  # how many stores there have been, and how many loads since the last
        self._last: np.ndarray | None = None

    def load(self, read: Callable[[], np.ndarray]) -> np.ndarray:
        position = self._position = self._position[0], self._position[1] + 1
        if position > self._reached or (self._last is None and position not in self._news):
            self._reached, array = max(self._reached, position), read()
            if self._last is None or not same_bits(array, self._last):
                self._news[position] = array
        self._last = last = self._news.get(position, self._last)
        assert last is not None
        return last

    def stores_anew(self, array: np.ndarray) -> bool:
        """Notes a store, and gives whether no earlier attempt has made it."""
        self._position, self._last = (self._position[0] + 1, 0), array.copy()
        is_new, self._reached = self._position > self._reached, max(self._reached, self._position)
        return is_new


class Journal:
    """The results of the host calls of one run, for each op in order."""

    def __init__(self) -> None:
        self.results: defaultdict[tuple[Operation, bool], list[list[np.ndarray]]] = defaultdict(list)
        self.position: Counter[tuple[Operation, bool]] = Counter()
        self.requests: dict[Any, Any] = {}  # those that a partitioned run has made of queues, and has yet to wait for
        self.variables: defaultdict[Operation, VariableJournal] = defaultdict(VariableJournal)

    def rewind(self) -> None:
        """For another attempt."""
        self.position.clear()
        for variable in self.variables.values():
            variable.rewind()


class _Thread(threading.local):
    journal: Journal | None = None


_thread = _Thread()


def current_journal() -> Journal | None:
    return _thread.journal


def with_journal(journal: Journal | None, function: Callable[..., T], *arguments: Any) -> T:
    """In this call, the thread's host calls are replayed from `journal`, and added to it once it runs out.

    It is no context manager, since Ctrl-C can skip the exit of one, and a later run would replay this one's results.
    """
    outer = _thread.journal
    try:
        _thread.journal = journal
        return function(*arguments)
    finally:
        _thread.journal = outer


@dataclass(frozen=True, eq=False)
class HostCall:
    """The function of a `host` instruction."""

    op: Operation
    function: Callable[..., Sequence[np.ndarray]]
    guess: Ranks = ()
    is_request: bool = False  # whether another call of the same op waits for its answer

    def __call__(self, *operands: np.ndarray) -> Sequence[np.ndarray]:
        if (journal := _thread.journal) is None:
            return self.function(*operands)
        calls, position = journal.results[key := (self.op, self.is_request)], journal.position[key]
        if position == len(calls):
            results = list(with_journal(None, self.function, *operands))  # it may run a session of its own
            calls.append([results[i] if is_unshared(results, i) else np.array(results[i]) for i in range(len(results))])
        journal.position[key] += 1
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
