"""A task: the variables and queues that outlast its clients, and what it keeps for each of their sessions."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.backends.cpu.pools import rest_workers
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.rank_guesses import Journal, WrongRanks
from fuseflow.runtime.cluster.network import Channel, Network, build, host_and_port
from fuseflow.runtime.cluster.protocol import (
    Description,
    Outcome,
    Program,
    Request,
    TaskResources,
    VariableTypes,
    portable,
    shared_name,
    wait_for,
)
from fuseflow.runtime.cluster.shipping import Unpacker
from fuseflow.runtime.config import ConfigProto
from fuseflow.runtime.devices.devices import Devices, may_hold
from fuseflow.runtime.devices.partitions import Partitions, Rendezvous, Values, VariableChanged
from fuseflow.runtime.step_cache import connect_resources
from fuseflow.runtime.threads import spawn
from fuseflow.runtime.variables import Turns, VariableStore

MAX_FAILED_RUNS = 1024  # that a session remembers, to drop the values that still come for them

# Takes a segment's values, with the numbers of their run and of that segment, over a channel that the session watches.
Shortcut = Callable[[int, int, Values], None]

_tasks: dict[tuple[str, int], Task] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_tasks.clear)


def task_in_process(address: str) -> Task | None:
    """Such a task is called directly."""
    return _tasks.get(host_and_port(address))


@dataclass
class _State:
    """What the sessions of a task share."""

    variables: dict[str, Any] = field(default_factory=dict)
    resources: dict[Any, Any] = field(default_factory=dict)
    turns: Turns = field(default_factory=Turns)


class _ByName(MutableMapping[Operation, Any]):
    """The variables of a task, and the hidden ones of one session there."""

    def __init__(self, shared: dict[str, Any], task: str) -> None:
        self.shared, self.own, self.task = shared, dict[str, Any](), task

    def _holder(self, op: Operation) -> dict[str, Any]:
        return self.shared if op.type == "VariableV2" else self.own

    def __getitem__(self, op: Operation) -> Any:
        if (array := self._holder(op).get(shared_name(op))) is not None:
            return array
        if op.type == "VariableV2" and not op.colocated_with and not may_hold(self.task, op.device):
            message = f"A dataset's function on {self.task} cannot use the variable {op.name}, which is on {op.device}"
            raise errors.UnimplementedError(None, None, message)
        raise KeyError(op)

    def __setitem__(self, op: Operation, array: Any) -> None:
        self._holder(op)[shared_name(op)] = array

    def __delitem__(self, op: Operation) -> None:
        del self._holder(op)[shared_name(op)]

    def __iter__(self) -> Iterator[Operation]:
        raise TypeError("a task knows its variables only by name")

    def __len__(self) -> int:
        return len(self.shared) + len(self.own)


class _TaskStore(VariableStore):
    def __init__(self, state: _State, task: str) -> None:
        super().__init__()
        self.state, self.turns, self.resources = state, state.turns, TaskResources(state.resources)
        self.arrays = _ByName(state.variables, task)  # type: ignore[assignment]


class TaskSession:
    """Its public methods are the requests that a client can make."""

    def __init__(self, task: Task, key: str, is_isolated: bool) -> None:
        self.task, self.key, self.store = task, key, _TaskStore(_State() if is_isolated else task.state, task.name)
        self.devices = Devices(task.config, task.name)
        connect_resources(self.store, self.devices)
        self.error: errors.OpError | None = None  # why it has ended
        self.shortcuts: dict[str, Shortcut] = {}  # by task. There is one if the client is beside either end
        self._steps: dict[int, tuple[Program, Partitions]] = {}
        self._runs: dict[int, Rendezvous] = {}
        self._failed: deque[int] = deque(maxlen=MAX_FAILED_RUNS)
        self._journals: dict[int, Journal] = {}
        self._unpacker, self._lock = Unpacker(), threading.Lock()

    def _check_open(self) -> None:
        if self.error:
            raise portable(self.error)

    def describe(self) -> Description:
        self._check_open()
        task = self.task
        return Description(task.name, task.addresses, task.config, self.devices.describe(), self.devices.names)

    def variable_types(self) -> tuple[int, VariableTypes]:
        self._check_open()
        state = self.store.state
        return state.turns.layout, {name: (x.dtype, x.shape) for name, x in state.variables.copy().items()}

    def register(self, number: int, program: Program | bytes) -> None:
        """Compiles this task's part of a step."""
        self._check_open()
        program = self._unpacker.unpack(program) if isinstance(program, bytes) else program
        assert isinstance(program, Program)
        for declaration in program.resources:
            self.store.resources.declare(*declaration)
        for op, array in program.hidden.items():
            self.store.arrays.setdefault(op, array.copy())
        self._steps[number] = program, Partitions(program.segments, program.variables, self.store, self.devices)

    def _run_numbered(self, number: int) -> Rendezvous | None:
        """Values and cancellations may come before the request does, or after it has failed."""
        with self._lock:
            if number not in self._runs and number not in self._failed:
                self._runs[number] = Rendezvous()
            return self._runs.get(number)

    def run(self, request: Request) -> Outcome:
        program, partitions = self._steps.get(request.step) or (None, None)
        run, receipts = self._run_numbered(request.run) or Rendezvous(), list[Future[None]]()
        try:
            self._check_open()
            assert program and partitions
            for number in request.finished:
                self._journals.pop(number, None)
                self._steps.pop(number, None)
            if journal := None if request.journal is None else self._journals.setdefault(request.journal, Journal()):
                journal.rewind()
            run.values.update(request.values)

            def confirm(receipt: Future[None]) -> None:
                if error := receipt.exception():
                    run.fail(error)

            def send(task: str, segment: int, values: Values) -> None:
                rest_workers()
                if shortcut := self.shortcuts.get(task):
                    shortcut(request.run, segment, values)
                elif receipt := self.task.send(task, self.key, request.run, segment, values):
                    receipt.add_done_callback(confirm)
                    receipts.append(receipt)

            sizes = dict(zip(program.symbols, request.sizes))
            run.watch(request.seconds_left, lambda: partitions.run(run, sizes, journal, send))
            for receipt in receipts if run.error is None else ():  # only this task would know that a value was lost
                receipt.result()
        finally:
            rest_workers()
            with self._lock:
                self._runs.pop(request.run, None)
                self._failed.extend([request.run] if run.error else [])
        outcome = Outcome(self.store.turns.layout, run.has_acted, error=run.error)
        match run.error:
            case None:
                outcome.values = {slot: run.values[slot] for slot in program.fetches}
            case VariableChanged(error=error):
                outcome.error, outcome.is_stale = error, True
            case WrongRanks(op=op, ranks=ranks):
                outcome.error = errors.CancelledError(None, None, "The run will be repeated")
                outcome.op_name, outcome.ranks = (op.name, ranks) if op else (None, None)
            case errors.OpError(op=op):
                outcome.op_name = getattr(op, "name", op)
        return outcome

    def deliver(self, number: int, segment: int, values: Values) -> None:
        if run := self._run_numbered(number):
            run.deliver(segment, values)

    def cancel(self, number: int, will_repeat: bool) -> None:
        if run := self._runs.get(number) or self._run_numbered(number):
            repeat: Any = WrongRanks
            run.fail(repeat(None, (), None) if will_repeat else errors.CancelledError(None, None, "Run cancelled"))

    def forget(self, number: int) -> None:
        """Drops what came too late for a run that has failed elsewhere, and has ended here."""
        with self._lock:
            self._runs.pop(number, None)
            self._failed.append(number)

    def reset(self) -> None:
        self.task.reset()

    def end(self, error: errors.OpError) -> None:
        self.error = self.error or error
        self.task.sessions.pop(self.key, None)
        for run in self._runs.copy().values():
            run.fail(portable(error))
        self.store.resources.close()
        self._steps, self._journals = {}, {}


_SLOW_REQUESTS = ("describe", "register", "run")  # each gets a thread


class Task:
    def __init__(self, name: str, addresses: Mapping[str, str], config: ConfigProto, network: Network) -> None:
        self.name, self.addresses, self.config, self.network = name, dict(addresses), config, network
        self.state = _State()
        self.sessions: dict[str, TaskSession] = {}
        self.is_stopped = False
        self.nodes: tuple[Any, ...] = ()  # Dask's, if the task has its own
        self.call = ""  # which call of `run_on_dask` it serves, if any
        self.running_calls: set[str] = set()  # those whose functions have come to it, and not yet returned
        self._links: dict[str, Future[Channel]] = {}  # to the other tasks
        self._linking = threading.Lock()
        self._channels: set[Channel] = set()

    def announce(self) -> None:
        """Lets the sessions and the tasks of this process find it."""
        _tasks[host_and_port(self.addresses[self.name])] = self

    def open(self, key: str, is_isolated: bool) -> TaskSession:
        session = self.sessions[key] = TaskSession(self, key, is_isolated or self.config.isolate_session_state)
        return session

    def _end_sessions(self, error: errors.OpError) -> None:
        self.state = _State()
        for session in self.sessions.copy().values():
            session.end(error)

    def reset(self) -> None:
        self._end_sessions(errors.AbortedError(None, None, f"{self.name} has been reset, which ended this session"))

    def stop(self) -> None:
        self.is_stopped = True
        error = errors.UnavailableError(None, None, f"{self.name} has been stopped")
        self._end_sessions(error)
        for channel in self._channels.copy():
            channel.close(error)
        close_when_open(self._links.copy().values(), error)

    # Between tasks

    def send(self, peer: str, key: str, run: int, segment: int, values: Values) -> Future[None] | None:
        """Gives a receipt, unless the values have arrived already."""
        if (address := self.addresses.get(peer)) is None:
            raise errors.InvalidArgumentError(None, None, f"The ClusterSpec of {self.name} lacks {peer}")
        if task := task_in_process(address):
            task.deliver(key, run, segment, values)
            return None
        with self._linking:
            link = self._links.get(peer)
            if link is None or (link.done() and (link.exception() or link.result().error)):
                link = self._links[peer] = spawn(self.network.open, address, f"{peer} at {address}", {}, "worker")
        return wait_for(link).ask("deliver", key, run, segment, values)

    def deliver(self, key: str, run: int, segment: int, values: Values) -> None:
        if session := self.sessions.get(key):
            session.deliver(run, segment, aligned(values))

    # The handler that the Dask worker calls

    async def accept(
        self, comm: Any, client_build: str, key: str = "", is_isolated: bool = False, beside: str = ""
    ) -> None:
        """Serves another task, or a session, for as long as its channel lasts. A session may be `beside` a task."""
        await comm.write(build())
        if client_build != build():
            return
        channel = Channel(comm, "a client" if key else "a task")
        session = self.open(key, is_isolated) if key else None
        if session and beside:
            session.shortcuts[beside] = lambda *news: channel.post(None, None, news)

        def answer(number: int | None, call: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
            try:
                error, result = None, call(*arguments)
            except Exception as failure:
                error, result = portable(failure), None
            if number is not None:
                channel.post(number, error, result.portable() if isinstance(result, Outcome) else result)

        def receive(number: int | None, method: str, arguments: tuple[Any, ...]) -> None:
            if method == "run":
                arguments = (arguments[0]._replace(values=aligned(arguments[0].values)),)
            if method in _SLOW_REQUESTS:
                spawn(answer, number, getattr(session, method), arguments)
            else:
                call = self.deliver if method == "deliver" else getattr(session, method)
                answer(number, call, arguments)

        self._channels.add(channel)
        try:
            await channel.listen(receive)
        finally:
            self._channels.discard(channel)
            if session:
                session.end(errors.CancelledError(None, None, "The client has gone"))


def close_when_open(links: Iterable[Future[Any]], error: errors.OpError) -> None:
    for link in links:
        link.add_done_callback(lambda done: done.exception() or done.result().close(error))


def aligned(values: Values) -> Values:
    """An array from the network may start at any byte."""
    return {slot: array if array.flags.aligned else np.array(array) for slot, array in values.items()}


class DirectLink:
    """What a channel is to a task of another process, for one of this process."""

    def __init__(self, session: TaskSession) -> None:
        self.session = session

    @property
    def error(self) -> errors.OpError | None:
        return self.session.error

    def tell(self, method: str, *arguments: Any) -> None:
        getattr(self.session, method)(*arguments)

    def ask(self, method: str, *arguments: Any) -> Future[Any]:
        return spawn(getattr(self.session, method), *arguments)

    def close(self, error: errors.OpError) -> None:
        self.session.end(error)
