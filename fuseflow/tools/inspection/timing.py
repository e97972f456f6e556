"""Times each kernel of a Plan, by putting a mark before it and one after it.

On a CPU a mark is a small native stage, so the step stays one call. On a GPU it is a host call, which waits for the
device. Either kind adds to a log of 64-bit words: a header, a tally for each timed command, and then events.
"""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from fuseflow.backends.arenas import SessionMemory
from fuseflow.backends.cpu.bytecode import Bytecode
from fuseflow.backends.cpu.executable import LinkedPlan
from fuseflow.backends.cpu.generating import generate
from fuseflow.backends.cpu.machine import machine
from fuseflow.backends.cpu.routines import Invocation, Routine, invocation_of
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir import Dim, Instr, Symbol, Value
from fuseflow.ir import plan as p
from fuseflow.ir.executable import Executable, Runner, Turn, Uninterrupted
from fuseflow.ir.program import INT32, INT64
from fuseflow.ir.stages import LoopNest, Store
from fuseflow.ir.target import Target
from fuseflow.tools.inspection.kernels import Kernel, host_report
from fuseflow.tools.inspection.work import bytes_moved, flops_of

MAX_EVENTS = 200_000  # of one run: Chrome's viewer loads no more. The tallies go on
_LAST, _EVENTS, _ROOM, _HEADER = range(4)  # the time of the last mark, how many events there are, and how many fit
_EVENT = 3  # words: the position of its tally, its start and its end


class Tally(IntEnum):
    NANOSECONDS = 0
    CALLS = 1
    FLOPS = 2
    BYTES = 3


# The walker works out each pointer's offset, which is how a mark learns numbers that depend on the run's sizes. Its
# pointers are the log, then the log plus: the position of the tally (0 before a command), of the events, flops, bytes.
_MARK = LoopNest((), (), (), tuple(Store(buffer, 0, 0) for buffer in range(5)))


def _define_mark(source: CpuSource, name: str) -> None:
    function = StageFunction(source, name, (), _MARK.buffer_count)
    code, (log, *others) = function.code, function.pointers
    tally, events, flops, moved = (pointer.to(INT64) - log.to(INT64) for pointer in others)
    clock = code.array(2, INT64)
    code.call("clock_gettime", [code.constant(time.CLOCK_MONOTONIC, INT32), clock], INT32)
    now = code.load(clock, INT64) * 10**9 + code.load(clock.at(1, INT64), INT64)
    last, count, room = (code.load(log.at(word, INT64), INT64) for word in (_LAST, _EVENTS, _ROOM))
    code.store(log.at(_LAST, INT64), now)
    with code.when(tally.ne(0)):
        for word, amount in zip(Tally, (now - last, code.vec(1), flops, moved)):
            address = log.at(tally + int(word), INT64)
            code.store(address, code.load(address, INT64) + amount)
        with code.when(count < room):
            for i, value in enumerate((tally, last, now)):
                code.store(log.at(events + count * _EVENT + i, INT64), value)
            code.store(log.at(_EVENTS, INT64), count + 1)


def _natively_marked(plan: p.Plan, updates: Mapping[int, int], target: Target) -> Executable:
    text = generate([Routine("mark", _define_mark)], machine())  # since the cache's keys do not cover this file
    mark = Invocation((Routine(f"mark_{hashlib.sha256(text.encode()).hexdigest()}", _define_mark),))
    bytecode = Bytecode(plan, lambda stage: mark if stage is _MARK else invocation_of(stage, target))
    return LinkedPlan(plan, bytecode, updates, target.threads, SessionMemory())


class Timing(NamedTuple):
    """One run of what one device does in a step."""

    timed: Timed
    tallies: np.ndarray  # a row for each of `timed.kernels`
    events: np.ndarray  # rows of: the position in `timed.kernels`, and the start and end by `time.monotonic_ns`


_timings: ContextVar[list[Timing] | None] = ContextVar("timings", default=None)
_log: ContextVar[np.ndarray] = ContextVar("log")


@contextmanager
def recording() -> Iterator[list[Timing]]:
    """Collects the runs that timed executables make in this context."""
    timings: list[Timing] = []
    token = _timings.set(timings)
    try:
        yield timings
    finally:
        _timings.reset(token)


def _mark_on_host(numbers: np.ndarray) -> list[np.ndarray]:
    log, now, (tally, events, flops, moved) = _log.get(), time.monotonic_ns(), numbers
    if tally:
        log[tally : tally + len(Tally)] += now - log[_LAST], 1, flops, moved
        if log[_EVENTS] < log[_ROOM]:
            log[events + log[_EVENTS] * _EVENT :][:_EVENT] = tally, log[_LAST], now
            log[_EVENTS] += 1
    log[_LAST] = time.monotonic_ns()
    return []


class Timed:
    """An executable that tells `recording` of its runs."""

    def __init__(
        self,
        plan: p.Plan,
        reports: Mapping[int, Kernel],
        updates: Mapping[int, int],
        target: Target,
        make: Callable[[p.Plan], Executable],
        device: str,
    ) -> None:
        self.device = device
        self.target, self.is_native = target, not target.is_gpu and hasattr(time, "CLOCK_MONOTONIC")
        commands = [command for command in p.walk(plan.commands) if isinstance(command, p.Kernel | p.Host)]
        self.kernels = [host_report(c.instr) if isinstance(c, p.Host) else reports[id(c)] for c in commands]
        self._tallies = {id(command): _HEADER + len(Tally) * i for i, command in enumerate(commands)}
        self._events = _HEADER + len(Tally) * len(commands)
        has_loops = any(isinstance(command, p.Loop) for command in p.walk(plan.commands))
        self._room = MAX_EVENTS if has_loops else len(commands)
        self._buffer = p.Buffer(p.Space.ARGUMENT, len(plan.params))
        plan = replace(plan, commands=self._marked(plan.commands))
        if self.is_native:
            plan = replace(plan, params=(*plan.params, Value(INT64, [self._events + _EVENT * self._room])))
        self._executable = _natively_marked(plan, updates, target) if self.is_native else make(plan)
        self.in_place, self.adopt = self._executable.in_place, self._executable.adopt

    def _mark(self, tally: int = 0, flops: Dim = 0, moved: Dim = 0) -> p.Command:
        numbers = tally, self._events, flops, moved
        if self.is_native:
            return p.Kernel((p.StageCall(_MARK, tuple(p.Pointer(self._buffer, n) for n in (0, *numbers)), 1),), 1, 1)
        operand: Any = Instr("dims", (), (Value(INT64, [len(numbers)]),), {"values": numbers})
        return p.Host(Instr("host", (), (), {"function": Uninterrupted(_mark_on_host)}), (operand,), ())

    def _marked(self, commands: Iterable[p.Command]) -> tuple[p.Command, ...]:
        marked: list[p.Command] = []
        for command in commands:
            match command:
                case p.Kernel():
                    work = flops_of(command), bytes_moved(command)
                    marked += [self._mark(), command, self._mark(self._tallies[id(command)], *work)]
                case p.Host():
                    marked += [self._mark(), command, self._mark(self._tallies[id(command)])]
                case p.Branch():
                    marked.append(p.Branch(command.condition, *map(self._marked, (command.if_true, command.if_false))))
                case p.Loop():
                    marked.append(replace(command, test=self._marked(command.test), body=self._marked(command.body)))
                case _:
                    marked.append(command)
        return tuple(marked)

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        inner = self._executable.runner(sizes)

        def run(arguments: list[Any], turn: Turn) -> Sequence[Any]:
            log = np.empty(self._events + _EVENT * self._room, INT64)
            log[: self._events] = 0
            log[_ROOM] = self._room
            token = _log.set(log)
            try:
                results = inner([*arguments, log] if self.is_native else arguments, turn)
            finally:
                _log.reset(token)
            if (timings := _timings.get()) is not None:
                events = log[self._events :].reshape(-1, _EVENT)[: log[_EVENTS]].copy()
                events[:, 0] = (events[:, 0] - _HEADER) // len(Tally)
                timings.append(Timing(self, log[_HEADER : self._events].reshape(-1, len(Tally)).copy(), events))
            return results

        return run
