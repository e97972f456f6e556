"""A step whose partitions are on the tasks of a cluster. A run is one request to each, and the first error ends all."""

from __future__ import annotations

import pickle
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.lowering.rank_guesses import WrongRanks, current_journal
from fuseflow.ir import Symbol, deadlines
from fuseflow.ir.executable import Runner, Turn
from fuseflow.passes.partitioning import Segment
from fuseflow.runtime.cluster.connections import Link
from fuseflow.runtime.cluster.protocol import Outcome, Program, Request, wait_for
from fuseflow.runtime.cluster.shipping import pack
from fuseflow.runtime.cluster.task import DirectLink, aligned
from fuseflow.runtime.devices.constraints import PartitionedStep
from fuseflow.runtime.devices.devices import task_of
from fuseflow.runtime.devices.partitions import fetched, first_values

if TYPE_CHECKING:
    from fuseflow.runtime.cluster.client import ClusterStore

GRACE_SECONDS = 1.0  # how long a run that is past its deadline waits for its tasks to stop


class Stale(Exception):
    """A task's variable is not as the step expects. Unless the run `has_acted`, it can be made again."""

    def __init__(self, error: BaseException, has_acted: bool) -> None:
        self.error, self.has_acted = error, has_acted


def _packed(program: Program, task: str) -> bytes:
    instrs = [instr for segment in program.segments for instr in segment.module.body.walk()]
    symbols = {*program.symbols, *(symbol for instr in instrs for symbol in instr.defines)}
    symbols.update(symbol for segment in program.segments for symbol in segment.module.symbols)
    callers = {instr.origin.name: instr.origin.type for instr in instrs if instr.op == "host" and instr.origin}
    types = [*callers.values(), *(declaration.op.type for declaration in program.resources)]
    try:
        return pack(program, symbols, with_edges="MakeIterator" in types or "IteratorV2" in types)
    except (pickle.PicklingError, AttributeError, RuntimeError, TypeError, ValueError) as error:
        message = f"The Python code of {', '.join(callers)} is to run on {task}, but it cannot be sent there: {error}"
        raise errors.InvalidArgumentError(None, None, message) from error


class _Attempt:
    """One run, as the client sees it."""

    def __init__(self, number: int, links: Mapping[str, Link]) -> None:
        self.number, self.links = number, links
        self.outcomes: dict[str, Outcome] = {}
        self.failure: Outcome | None = None  # the first
        self.ended = threading.Event()
        self._lock = threading.Lock()

    def note(self, task: str | None, outcome: Outcome) -> None:
        with self._lock:
            if task:
                self.outcomes[task] = outcome
            is_first = outcome.error is not None and self.failure is None
            if is_first:
                self.failure = outcome
            running = self.links.keys() - self.outcomes.keys()
        for other in running if is_first else ():
            self.links[other].tell("cancel", self.number, outcome.ranks is not None)
        if not running:
            self.ended.set()

    def follow(self, task: str, future: Future[Outcome]) -> None:
        future.add_done_callback(
            lambda done: self.note(
                task, Outcome(-1, True, error=done.exception()) if done.exception() else done.result()
            )
        )

    def lose(self, error: errors.OpError) -> None:
        """A task that has done its part may yet be the reason that another waits, as for a queue that it fills."""
        self.note(None, Outcome(-1, error=error))

    def run(self, requests: Mapping[str, Request]) -> None:
        """This thread does the part of one task of this process, if there is one."""
        own = next((task for task, link in self.links.items() if isinstance(link, DirectLink)), None)
        channels = [link for link in self.links.values() if not isinstance(link, DirectLink)]
        for channel in channels:
            channel.watchers.add(self.lose)
        for task, link in self.links.items():
            if task != own:
                self.follow(task, link.ask("run", requests[task]))
        try:
            if own and isinstance(direct := self.links[own], DirectLink):
                self.note(own, direct.session.run(requests[own]))
            deadlines.sleep_until(self.ended)
            if not self.ended.is_set():
                self.note(None, Outcome(-1, error=deadlines.timed_out()))
                self.ended.wait(GRACE_SECONDS)
        except BaseException as error:
            self.note(None, Outcome(-1, error=error))
            raise
        finally:
            for channel in channels:
                channel.watchers.discard(self.lose)
            for task in list(self.outcomes) if self.failure else ():
                self.links[task].tell("forget", self.number)


class OnTasks:
    """An executable that takes only the feeds and gives only the fetches."""

    in_place: frozenset[int] = frozenset()

    def __init__(self, step: PartitionedStep, store: ClusterStore) -> None:
        self.store, self.number = store, next(store.numbers)
        self.symbols, self.fetches = step.lowered.module.symbols, step.parts.fetches
        self.ops = {op.name: op for op in step.lowered.ops}
        by_task: defaultdict[str, list[Segment]] = defaultdict(list)
        for segment in step.parts.segments:
            by_task[task_of(segment.device)].append(segment)
        # Even a step with nothing to do asks its target, which may have gone.
        tasks = sorted(by_task or [store.connections.master], key=store.connections.master.__ne__)
        made = {slot for segment in step.parts.segments for slot in segment.outputs}
        self.given = {task: {slot for s in by_task[task] for slot in s.inputs} - made for task in tasks}
        programs = {task: self._program(step, task, by_task[task]) for task in tasks}
        store.finish_with(self, self.number, tasks)
        futures = []
        for task, program in programs.items():
            link = store.connections.link(task)
            content = program if isinstance(link, DirectLink) else _packed(program, task)
            futures.append(link.ask("register", self.number, content))
        for future in futures:
            wait_for(future)
        for program in programs.values():
            store.placed.update(program.hidden, (declaration.op for declaration in program.resources))

    def _program(self, step: PartitionedStep, task: str, segments: Sequence[Segment]) -> Program:
        store, lowered = self.store, step.lowered
        home_of, declared = store.arrays.devices.home_of, store.resources.declared
        new = [op for op in lowered.ops if op not in store.placed and (op in declared or op in lowered.inputs.hidden)]
        here = [op for op in new if home_of(op) == task]
        return Program(
            segments,
            {number: step.variables[number] for s in segments for number in (*s.read, *s.written)},
            self.symbols,
            [slot for segment in segments for slot in segment.outputs if slot in self.fetches],
            [declared[op] for op in here if op in declared],
            {op: store.arrays[op] for op in here if op not in declared},
        )

    def adopt(self, variable: Any) -> Any:
        return variable

    def _error(self, attempt: _Attempt, failure: Outcome) -> BaseException:
        error, op = failure.error, self.ops.get(failure.op_name or "")
        assert error
        if failure.ranks is not None and op and (journal := current_journal()):
            return WrongRanks(op, failure.ranks, journal)
        if failure.is_stale:
            return Stale(error, any(outcome.has_acted for outcome in attempt.outcomes.values()))
        if isinstance(error, errors.OpError):
            error.op = op
        return error

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        store, numbers = self.store, [sizes[symbol] for symbol in self.symbols]

        def run(feeds: list[Any], turn: Turn) -> list[np.ndarray]:
            attempt = _Attempt(next(store.numbers), {task: store.connections.link(task) for task in self.given})
            values, seconds = first_values(feeds, sizes, self.symbols), deadlines.seconds_left()
            journal = current_journal()
            ticket = store.journal_number(journal, self.given) if journal else None
            requests = {}
            for task, slots in self.given.items():
                given, finished = {slot: values[slot] for slot in slots}, store.take_finished(task)
                requests[task] = Request(self.number, attempt.number, given, numbers, seconds, ticket, finished)
            attempt.run(requests)
            outcomes = attempt.outcomes.copy()
            store.compare({task: outcome.layout for task, outcome in outcomes.items()})
            if attempt.failure:
                raise self._error(attempt, attempt.failure)
            values = {slot: x for outcome in outcomes.values() for slot, x in outcome.values.items()}
            return fetched(aligned(values), self.fetches)

        return run
