"""A Plan compiled for the CPU, and the frames that it runs in."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.backends import llvm
from fuseflow.backends.arenas import MIN_SHARED_BYTES, Block, Lease, Results, SessionMemory
from fuseflow.backends.cpu.buffers import address_of, aligned_bytes, aligned_copy
from fuseflow.backends.cpu.bytecode import RESUME, Bytecode
from fuseflow.backends.cpu.routines import routines_of
from fuseflow.backends.cpu.walker import Header, pool_of, walk_function
from fuseflow.backends.exits import RunState, refresh, results_in_place
from fuseflow.backends.strings import Strings
from fuseflow.ir import Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.executable import Runner, Turn, is_point
from fuseflow.ir.program import INT64, STRING
from fuseflow.ir.stages import Stage


def _allocate(size: int) -> Block:
    array = aligned_bytes(size)
    return Block(address_of(array), size, array)


class Frame(RunState):
    """The registers and slots of one run at a time."""

    def __init__(self, step: CpuExecutable) -> None:
        self.plan, self.in_place, self.bytecode, self.strings = step.plan, step.in_place, step.bytecode, step.strings
        self.words = step.first_words.copy()
        self.address, self.registers = address_of(self.words), self.words[Header.SIZE :]
        self.resume = self.registers[RESUME:].data  # quicker to write than an array
        self.own: dict[int, Block] = {}  # by address, since slots swap theirs
        self.lease = Lease(step.memory, _allocate)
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
        return aligned_copy(self._view(buffer, shape, dtype))

    def upload(self, slot: p.Buffer, array: np.ndarray) -> None:
        self.reserve(slot, array.nbytes)
        self._view(slot, array.shape, array.dtype)[...] = array

    def reserve(self, slot: p.Buffer, size: int) -> None:
        address, capacity = self.bytecode.register(slot), self.bytecode.capacity(slot)
        if size <= (had := int(self.registers[capacity])):
            return
        old, size = (
            int(self.registers[address]),
            max(size, had + had // 4),
        )  # a value that grows is not moved every time
        self.registers[[address, capacity]] = 0
        self.own.pop(old, None)
        self.lease.addresses.discard(old)
        if size < MIN_SHARED_BYTES:
            block = _allocate(size)
            self.own[block.address] = block
        else:
            block = self.lease.block(size)
        self.registers[[address, capacity]] = block.address, block.size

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
            case None:
                turn.pause()
                refresh(arrays, self.plan, turn)


def _is_own_work(command: object) -> bool:
    """Whether a run cannot stop at this exit. Serving such an exit twice is harmless."""
    return isinstance(command, p.Reserve) or (isinstance(command, p.Host) and not is_point(command.instr))


class CpuExecutable:
    def __init__(
        self, plan: p.Plan, updates: Mapping[int, int], threads: int, memory: SessionMemory | None = None
    ) -> None:
        self.memory = memory or SessionMemory()
        self.plan, self.pool, self.walk = plan, pool_of(threads), walk_function()
        self.in_place = results_in_place(plan, updates.items())
        self.libraries: set[llvm.Library] = set()
        self.bytecode = bytecode = Bytecode(plan, self._addresses_of)
        self.strings = Strings()
        self.constants = [self.strings.encode(array) for array in plan.constants]
        for number, array in enumerate(self.constants):
            bytecode.registers[bytecode.register(p.Buffer(p.Space.CONSTANT, number))] = address_of(array)
        self.code = np.array(bytecode.words, INT64), np.array(bytecode.launches, INT64)
        header = [*map(address_of, self.code), self.pool.address, len(plan.params) + len(plan.outputs)]
        self.first_words = np.array(header + bytecode.registers, INT64)
        self.idle_frames: list[Frame] = []
        self.results = Results(len(plan.outputs), self.memory)
        self.is_parallel = threads > 1 and bytecode.has_blocks
        self.has_strings = plan.has_strings
        self.picks, self.copied = self._sources_of_results()

    def _addresses_of(self, stage: Stage) -> list[int]:
        routines = routines_of(stage)
        self.libraries.update(routines)
        return [routine.addresses[0] for routine in routines]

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
        is_parallel, has_strings = self.is_parallel, self.has_strings

        def run(arrays: list[Any], turn: Turn) -> Sequence[Any]:
            try:
                frame = idle.pop()
            except IndexError:
                frame = Frame(self)
            if frame.sizes is not sizes:
                frame.sizes = None
                for symbol, size in sizes.items():
                    frame.set_size(symbol, size)
                frame.sizes = sizes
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
