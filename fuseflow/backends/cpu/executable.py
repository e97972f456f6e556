"""A Plan compiled for the CPU, and the frames that it runs in."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.backends.arenas import MIN_SHARED_BYTES, Block, Lease, Results, SessionMemory
from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cpu.bytecode import RESUME, Bytecode, Side
from fuseflow.backends.cpu.drafts import Usage, can_be_repeated, drafts_of, expects_single_run
from fuseflow.backends.cpu.linking import Linking
from fuseflow.backends.cpu.machine import machine, target_of
from fuseflow.backends.cpu.pools import RUNTIME, Header, pool_of, prepare_runtime, runtime_libraries, walk_function
from fuseflow.backends.cpu.routines import invocation_of
from fuseflow.backends.cpu.slabs import temporary_bytes
from fuseflow.backends.exits import RunState, refresh, results_in_place
from fuseflow.backends.strings import Strings
from fuseflow.ir import Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.alignment import aligned
from fuseflow.ir.executable import Runner, Turn, is_point
from fuseflow.ir.program import INT64, STRING
from fuseflow.native import llvm

MAX_REALIGNED_BYTES = 2**20  # a small constant is read again and again, and a copy of it costs little


def _allocate(size: int) -> Block:
    array = temporary_bytes(size)
    return Block(address_of(array), size, array)


class _Routines:
    """The machine code that some bytecode calls."""

    def __init__(self, bytecode: Bytecode) -> None:
        self.bytecode = bytecode
        self.libraries: dict[str, llvm.Library] = {}

    def link(self, registers: Any, sides: Collection[Side]) -> None:
        """Fills the registers of the routines that every run needs, and of those that some sides of branches do."""
        bytecode, libraries = self.bytecode, self.libraries
        wanted = bytecode.routines | {name: one for side in sides for name, one in bytecode.sides[side].items()}
        missing = (one for name, one in wanted.items() if name not in libraries and name not in RUNTIME)
        for name, library in (Linking(missing).finish() | runtime_libraries()).items():
            libraries.setdefault(name, library)  # another thread's frame may be using the one that is there
        for name in wanted:
            registers[bytecode.named[name]] = libraries[name].addresses[name]
        for side in sides:
            registers[bytecode.named[side]] = 1


class Frame(RunState):
    """The registers and slots of one run at a time."""

    def __init__(self, step: LinkedPlan) -> None:
        self.plan, self.in_place, self.bytecode, self.strings = step.plan, step.in_place, step.bytecode, step.strings
        self.routines, self.words = step.routines, step.first_words.copy()
        self.address, self.registers = address_of(self.words), self.words[Header.SIZE :]
        self.resume = self.registers[RESUME:].data  # quicker to write than an array
        self.own: dict[int, Block] = {}  # by address, since slots swap theirs
        self.lease, self.copier = Lease(step.memory, _allocate), step.results.copier
        self.sizes: Mapping[Symbol, int] | None = None

    def size(self, symbol: Symbol) -> int:
        return int(self.registers[self.bytecode.register(symbol)])

    def set_size(self, symbol: Symbol, size: int) -> None:
        self.registers[self.bytecode.register(symbol)] = size

    def _view(self, buffer: p.Buffer, shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        if 0 in shape:
            return np.empty(shape, dtype)
        memory: Any = ctypes.c_char * (math.prod(shape) * dtype.itemsize)
        address = int(self.registers[self.bytecode.register(buffer)])
        return np.ndarray(shape, dtype, memory.from_address(address))

    def download(self, buffer: p.Buffer, shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        return self.copier.copy(self._view(buffer, shape, dtype))

    def upload(self, slot: p.Buffer, array: np.ndarray) -> None:
        self.reserve(slot, array.nbytes)
        self._view(slot, array.shape, array.dtype)[...] = array

    def reserve(self, slot: p.Buffer, size: int) -> None:
        address, capacity = self.bytecode.register(slot), self.bytecode.capacity(slot)
        if size <= (had := int(self.registers[capacity])):
            return
        old = int(self.registers[address])
        size = max(size, had + had // 4)  # a value that grows is not moved every time
        self.registers[capacity] = self.registers[address] = 0  # in this order, in case Ctrl-C comes between
        self.own.pop(old, None)
        self.lease.addresses.discard(old)
        if size < MIN_SHARED_BYTES:
            block = _allocate(size)
            self.own[block.address] = block
        else:
            block = self.lease.block(size)
        self.registers[address], self.registers[capacity] = block.address, block.size

    def forget_leased(self) -> None:
        for slot in (p.Buffer(p.Space.SLOT, number) for number in range(self.plan.slot_count)):
            if int(self.registers[address := self.bytecode.register(slot)]) in self.lease.addresses:
                self.registers[[address, self.bytecode.capacity(slot)]] = 0

    def serve(self, exit_number: int, arrays: list[Any], turn: Turn) -> None:
        match command := self.bytecode.exits[exit_number]:
            case p.Reserve(slot, size):
                self.reserve(slot, self.evaluate(size))
            case p.Check():
                raise self.failure(command, turn)
            case p.Host():
                self.call_host(command, turn)
                refresh(arrays, self.plan, turn)
            case Side():
                self.routines.link(self.registers, [command])
            case None:
                turn.pause()
                refresh(arrays, self.plan, turn)


def _is_own_work(command: object) -> bool:
    """Whether a run cannot stop at this exit. Serving such an exit twice is harmless."""
    return isinstance(command, p.Reserve | Side) or (isinstance(command, p.Host) and not is_point(command.instr))


def bytecode_of(plan: p.Plan) -> Bytecode:
    """It stays with the Plan, so a Plan that is pickled after this call is quicker to make ready again."""
    if (target := target_of(machine(), 1)) not in plan.translations:
        plan.translations[target] = Bytecode(plan, lambda stage: invocation_of(stage, target))
    return plan.translations[target]


class LinkedPlan:
    """A Plan's bytecode, with the machine code that it calls."""

    def __init__(
        self, plan: p.Plan, bytecode: Bytecode, updates: Mapping[int, int], threads: int, memory: SessionMemory
    ) -> None:
        prepare_runtime()
        self.routines, registers = _Routines(bytecode), bytecode.registers.copy()
        # A run that writes variables may hold their lock, and so must not keep other runs waiting while it compiles.
        self.routines.link(registers, bytecode.sides if updates or plan.variables else ())
        self.plan, self.bytecode, self.memory, self.usage = plan, bytecode, memory, Usage()
        self.pool, self.walk = pool_of(threads), walk_function()
        self.in_place = results_in_place(plan, updates.items())
        self.strings = Strings()
        constants = map(self.strings.encode, plan.constants)
        self.constants = [aligned(array) if array.nbytes <= MAX_REALIGNED_BYTES else array for array in constants]
        for number, array in enumerate(self.constants):
            registers[bytecode.named[p.Buffer(p.Space.CONSTANT, number)]] = address_of(array)
        self.code = np.array(bytecode.words, INT64), np.array(bytecode.launches, INT64)
        header = [*map(address_of, self.code), self.pool.address, len(plan.params) + len(plan.outputs), 0]
        self.first_words = np.array(header + registers, INT64)
        self.idle_frames: list[Frame] = []
        self.results = Results(len(plan.outputs), self.memory)
        self.is_parallel = threads > 1 and bytecode.has_blocks
        self.has_strings = plan.has_strings
        self.picks, self.copied = self._sources_of_results()

    def _sources_of_results(self) -> tuple[list[int], list[int]]:
        """Where each result is among the arguments, the outputs and then the copies; and which results are copied."""
        plan, picks = self.plan, []
        copied: list[int] = []
        unclaimed = dict(enumerate(plan.outputs))
        for position, (buffer, value) in enumerate(plan.results):
            if position in self.in_place:
                picks.append(buffer.number)
            elif buffer.space is p.Space.OUTPUT and unclaimed.get(buffer.number) is value and value.dtype != STRING:
                del unclaimed[buffer.number]
                picks.append(len(plan.params) + buffer.number)
            else:
                picks.append(len(plan.params) + len(plan.outputs) + len(copied))
                copied.append(position)
        return picks, copied

    def adopt(self, variable: Any) -> Any:
        return variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        makers = [
            recycler.maker(tuple(dims.evaluate(size, sizes) for size in output.shape), p.held_as(output.dtype))
            for recycler, output in zip(self.results.recyclers, self.plan.outputs)
        ]
        idle, walk, pool, picks, copied = self.idle_frames, self.walk, self.pool, self.picks, self.copied
        is_parallel, has_strings, usage = self.is_parallel, self.has_strings, self.usage

        def run(arrays: list[Any], turn: Turn) -> Sequence[Any]:
            try:
                frame = idle.pop()
            except IndexError:
                frame = Frame(self)
            if frame.sizes is not sizes:
                frame.sizes = None
                for symbol, size in sizes.items():
                    frame.set_size(symbol, size)
                # The first two runs come this way, so that counting them costs the later ones nothing.
                frame.sizes = sizes if usage.runs else None
                usage.runs += 1
            if is_parallel and not pool.started:
                pool.start()
            if has_strings:
                frame.strings = Strings(self.strings)
                arrays = list(map(frame.strings.encode, arrays))
            for make in makers:
                arrays.append(make())
            frame.resume[0] = 0
            if (lease := frame.lease).arena:
                lease.renew(frame.forget_leased)
            try:
                while exit_number := walk(frame.address, id(arrays)):
                    frame.serve(exit_number, arrays, turn)
                if copied:
                    arrays += map(frame.result, copied)
                turn.commit(results := [arrays[i] for i in picks])
            except BaseException as error:
                if not isinstance(error, errors.OpError | MemoryError):
                    self._reach_a_stop(frame, arrays, turn)
                raise
            finally:
                frame.strings = self.strings
                if lease.arena:
                    lease.end_run()
                idle.append(frame)
            return results

        return run

    def _reach_a_stop(self, frame: Frame, arrays: list[Any], turn: Turn) -> None:
        """After Ctrl-C, which Python raises wherever it is: goes on to where the run's writes are whole."""
        del arrays[len(self.plan.params) + len(self.plan.outputs) :]
        exits, number = self.bytecode.exits, self.bytecode.exit_before(frame.resume[0])
        while not number or _is_own_work(exits[number]):
            if number:
                frame.serve(number, arrays, turn)
            if not (number := self.walk(frame.address, id(arrays))):
                arrays += map(frame.result, self.copied)
                turn.commit([arrays[i] for i in self.picks])
                return
        if isinstance(check := exits[number], p.Check):
            frame.keep_writes(check, turn)


class _GaveUp(Exception):
    """A draft met a value that it cannot vouch for."""


class _DraftedPlan(LinkedPlan):
    def __init__(self, plan: p.Plan, bytecode: Bytecode, threads: int, memory: SessionMemory) -> None:
        super().__init__(plan, bytecode, {}, threads, memory)
        walk = self.walk

        def walk_or_give_up(frame: int, arrays: int) -> int:
            exit_number = walk(frame, arrays)
            if ctypes.c_int64.from_address(frame + 8 * Header.GAVE_UP).value:
                raise _GaveUp
            return exit_number

        self.walk = walk_or_give_up

    def _reach_a_stop(self, frame: Frame, arrays: list[Any], turn: Turn) -> None:
        """It writes no variable, so it may stop anywhere."""


class CpuExecutable:
    """Where steps seem to be run only once, the first run may use drafts, and the next one compiles the real code."""

    def __init__(
        self,
        plan: p.Plan,
        updates: Mapping[int, int],
        threads: int,
        memory: SessionMemory | None = None,
        may_draft: bool = False,
    ) -> None:
        prepare_runtime()
        self.plan, self.updates, self.threads, self.memory = plan, updates, threads, memory or SessionMemory()
        self.in_place, self.usage = results_in_place(plan, updates.items()), Usage()
        self._linked: LinkedPlan | None = None
        self._drafted = self._with_drafts() if may_draft else None
        if self._drafted is None:
            self._link()

    def _with_drafts(self) -> LinkedPlan | None:
        plan, target = self.plan, target_of(machine(), 1)
        if self.updates or not expects_single_run(self.usage) or not can_be_repeated(plan):
            return None
        if not (drafts := drafts_of(plan, target)):
            return None
        bytecode = Bytecode(plan, lambda stage: drafts.get(stage.digest) or invocation_of(stage, target))
        return _DraftedPlan(plan, bytecode, self.threads, self.memory)

    def _link(self) -> LinkedPlan:
        if self._linked is None:
            linked = LinkedPlan(self.plan, bytecode_of(self.plan), self.updates, self.threads, self.memory)
            linked.usage = self.usage
            self._linked, self._drafted = linked, None
        return self._linked

    def adopt(self, variable: Any) -> Any:
        return variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        if self._linked is not None:
            return self._linked.runner(sizes)
        real: Runner | None = None

        def run(arrays: list[Any], turn: Turn) -> Sequence[Any]:
            nonlocal real
            if real is None:
                if (drafted := self._drafted) is not None and not self.usage.runs:
                    self.usage.runs = 1
                    with suppress(_GaveUp):
                        return drafted.runner(sizes)(list(arrays), turn)
                real = self._link().runner(sizes)
            return real(arrays, turn)

        return run
