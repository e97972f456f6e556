"""The memory of one run at a time on the device, and the walk through its commands."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fuseflow.backends.arenas import MIN_SHARED_BYTES, Lease
from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cuda.arrays import DeviceArray
from fuseflow.backends.cuda.device import Action, Device, Memory, Stream
from fuseflow.backends.cuda.launches import HOST_STATUS, STATUS, WORKSPACE, CheckNumber, Launch, LibraryCall
from fuseflow.backends.cuda.transfers import Transfers
from fuseflow.backends.exits import RunState, refresh
from fuseflow.backends.strings import Strings
from fuseflow.ir import Symbol
from fuseflow.ir import plan as p
from fuseflow.ir.executable import ALONE, is_point
from fuseflow.ir.interrupts import HeldInterrupts
from fuseflow.ir.program import BOOL, INT64

ITERATIONS_BETWEEN_PAUSES = 64  # of a counted loop, which otherwise never waits for the device
MAX_CAPTURES = 3  # attempts to make one recording a CUDA graph
_ZERO = np.zeros(1, INT64)


@dataclass
class Recording:
    """The launches of a run that needs no answer from the device."""

    actions: list[Action] = field(default_factory=list)
    checks: list[tuple[p.Check, dict[Symbol, int], dict[Hashable, int]]] = field(default_factory=list)
    memory: list[Memory] = field(default_factory=list)  # that the actions use
    graph: Callable[[], None] | None = None
    captures: int = 0

    def replay(self, stream: Stream) -> None:
        if self.graph is None and self.captures < MAX_CAPTURES:
            self.captures += 1
            self.graph = stream.capture(self.actions)
        if self.graph is None:
            stream.perform(self.actions)
        else:
            self.graph()


class Frame(RunState):
    def __init__(self, device: Device, plan: p.Plan, in_place: frozenset[int], strings: Strings, lease: Lease) -> None:
        self.device, self.plan, self.in_place, self.strings = device, plan, in_place, strings
        self.stream, self.lease = device.new_stream(), lease
        self.memory: dict[Hashable, Memory] = {}
        self.addresses: dict[Hashable, int] = {}
        self.values: dict[Symbol, int] = {}
        self.sizes: Mapping[Symbol, int] | None = None
        self.views: dict[p.Buffer, np.ndarray] = {}  # of the pinned buffers
        self.recordings: dict[Hashable, Recording | None] = {}  # None for a run that has been seen just once
        self.copies_feeds = False  # once their addresses have proved too many for a recording each
        self.launch_count = 0
        self._recording: Recording | None = None
        # Those of the run in progress.
        self.arguments: list[Any] = []
        self.turn, self.interrupts = ALONE, HeldInterrupts(False)
        self.reserve(STATUS, 8)
        self.reserve(HOST_STATUS, 8, pinned=True)
        self.status = self.memory[HOST_STATUS].view((1,), INT64)
        self.clear_status()

    def clear_status(self) -> None:
        """The host's word goes last, so that it shows if Ctrl-C has left this undone."""
        self.device.copy(self.addresses[STATUS], address_of(_ZERO), 8)
        self.status[0] = 0

    def size(self, symbol: Symbol) -> int:
        return self.values.get(symbol, 0)

    def set_size(self, symbol: Symbol, size: int) -> None:
        self.values[symbol] = size

    def download(self, buffer: p.Buffer, shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        self.stream.wait()
        return self.device.download(self.addresses.get(buffer, 0), shape, dtype)

    def upload(self, slot: p.Buffer, array: np.ndarray) -> None:
        array = np.asarray(array, order="C")
        self.reserve(slot, array.nbytes)
        self.device.copy(self.addresses[slot], address_of(array), array.nbytes)

    def reserve(self, name: Hashable, size: int, pinned: bool = False) -> None:
        had = self.memory[name].size if name in self.memory else -1
        if max(size, 0) > had:
            if had >= 0:
                self.stream.wait()
                self.recordings = dict.fromkeys(self.recordings)  # they would keep the old memory
                self.lease.addresses.discard(self.memory.pop(name).address)
            size = max(size, had + had // 4)
            is_shared = size >= MIN_SHARED_BYTES and isinstance(name, p.Buffer) and name.space is p.Space.SLOT
            self.memory[name] = self.lease.block(size).owner if is_shared else self.device.allocate(size, pinned)
            if self._recording:
                self._recording.memory.append(self.memory[name])
        self.addresses[name] = self.memory[name].address

    def steady_copy(self, position: int, array: DeviceArray) -> DeviceArray:
        """An argument on the device, at the address that it had in the last run."""
        self.reserve(position, size := array.size * array.dtype.itemsize)
        self.device.copy(self.addresses[position], array.address, size)
        return DeviceArray(self.device, self.addresses[position], array.shape, array.dtype, self.memory[position])

    def forget_leased(self) -> None:
        self.memory = {name: x for name, x in self.memory.items() if x.address not in self.lease.addresses}
        self.recordings = dict.fromkeys(self.recordings)

    def prepare(self, sizes: Mapping[Symbol, int], transfers: Transfers) -> None:
        self.sizes, self.values = None, dict(sizes)
        for buffer, value in transfers.mirrored.items():
            self.reserve(buffer, self.evaluate(p.bytes_of(value)))
        for buffer, value in transfers.pinned.items():
            shape, dtype = [*map(self.evaluate, value.shape)], p.held_as(value.dtype)
            self.reserve(buffer, math.prod(shape) * dtype.itemsize, pinned=True)
            self.views[buffer] = self.memory[buffer].view(shape, dtype)
        self.sizes = sizes

    def run(self, commands: Sequence[Any]) -> None:
        self.launch_count = 0
        try:
            self._walk(commands)
        finally:
            self.stream.wait()

    def record(self, commands: Sequence[Any]) -> Recording:
        recording = self._recording = Recording(memory=list(self.memory.values()))
        try:
            self._walk(commands)
        finally:
            self._recording = None
        return recording

    def replayed_failure(self, recording: Recording) -> Exception:
        check, values, addresses = recording.checks[self.status[0] - 1]
        self.clear_status()
        now, (self.values, self.addresses) = (self.values, self.addresses), (values, addresses)
        try:
            return self.failure(check, self.turn)
        finally:
            self.values, self.addresses = now

    def _do(self, actions: list[Action]) -> None:
        self.launch_count += len(actions)
        if self._recording:
            self._recording.actions += actions
        else:
            for action in actions:
                action(self.stream)

    def workspace(self, size: int) -> int:
        self.reserve(WORKSPACE, size)
        return self.addresses[WORKSPACE]

    def word(self, argument: Hashable) -> int:
        if isinstance(argument, p.Pointer):
            return self.addresses.get(argument.buffer, 0) + self.evaluate(argument.offset)
        return self.size(argument) if isinstance(argument, Symbol) else self.addresses.get(argument, 0)

    def _holds(self, condition: p.Buffer) -> bool:
        return bool(self.download(condition, (), BOOL))

    def _walk(self, commands: Sequence[Any]) -> None:
        for command in commands:
            match command:
                case Launch() | LibraryCall():
                    self._do(command.actions(self))
                case p.Reserve(slot, size):
                    self.reserve(slot, self.evaluate(size))
                case p.Swap(first, second):
                    self._swap(first, second)
                case p.Bind(symbol, source):
                    self.values[symbol] = int(self.download(source, (), INT64))
                case p.SetSizes(sizes):
                    self.values |= {symbol: self.evaluate(size) for symbol, size in sizes}
                case p.Check() if self._recording:
                    self._recording.checks.append((command, dict(self.values), dict(self.addresses)))
                    self.addresses[CheckNumber(id(command))] = len(self._recording.checks)
                case p.Check() if not self._holds(command.condition):
                    raise self.failure(command, self.turn)
                case p.Host():
                    with self._in_python(is_point(command.instr)):
                        self.call_host(command, self.turn)
                case p.Branch(condition, if_true, if_false):
                    self._walk(if_true if self._holds(condition) else if_false)
                case p.Loop():
                    self._loop(command)

    @contextmanager
    def _in_python(self, is_point: bool) -> Iterator[None]:
        self.stream.wait()
        with self.interrupts.allowed(is_point):
            yield
        if refresh(self.arguments, self.plan, self.turn):
            self.addresses.update(
                (p.Buffer(p.Space.ARGUMENT, i), self.arguments[i].address) for i in self.plan.variables
            )

    def _swap(self, first: p.Buffer, second: p.Buffer) -> None:
        for slot in (first, second):
            self.reserve(slot, 0)
        self.memory[first], self.memory[second] = self.memory[second], self.memory[first]
        self.addresses[first], self.addresses[second] = self.addresses[second], self.addresses[first]

    def _loop(self, loop: p.Loop) -> None:
        count = math.inf if loop.count is None else self.evaluate(loop.count)
        self.values[loop.counter] = 0
        while self.values[loop.counter] < count:
            self._walk(loop.test)
            if loop.condition is not None and not self._holds(loop.condition):
                break
            self._walk(loop.body)
            self.values[loop.counter] += 1
            is_due = loop.condition is not None or self.values[loop.counter] % ITERATIONS_BETWEEN_PAUSES == 0
            if is_due and not self._recording:
                with self._in_python(is_point=True):
                    self.turn.pause()
