"""Runs the generated kernels on the host, so that they can be tested without a GPU. It needs Linux's C library.

The threads of a block are coroutines that take turns from one barrier to the next. Fresh memory is filled with NaNs.
A kernel that a GPU would refuse, for its parameters or its shared memory, is refused here too.
"""

from __future__ import annotations

import ctypes
import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.backends.code import POINTER, Function, Source, Vec
from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cpu.machine import machine
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.cpu.threads import flush_denormals, set_float_mode, word
from fuseflow.backends.cuda import dlpack
from fuseflow.backends.cuda.device import Action, Device, Stream
from fuseflow.backends.cuda.kernel import ENTRY, MAX_PARAMETERS, MAX_SHARED_BYTES, THREADS, VECTOR_BYTES, Kernel
from fuseflow.backends.cuda.launches import Launch
from fuseflow.ir.alignment import aligned_bytes
from fuseflow.ir.program import FLOAT16, INT32, INT64
from fuseflow.native import llvm
from fuseflow.native.cache import cached

MULTIPROCESSORS = 132  # as on an H100, so that the same schedules are chosen
MEMORY_BYTES = 2**33
CONTEXT_BYTES, STACK_BYTES = 2**13, 2**16
_LINK, _STACK, _STACK_SIZE = 1, 2, 4  # words of a ucontext_t


class _State(IntEnum):
    KERNEL = 0
    ARGUMENTS = 1
    THREAD = 2
    BLOCK = 3
    CONTEXTS = 4
    ENDED = 5  # then a word for each thread


def _require_at_most(most: int, count: int, what: str) -> None:
    if count > most:
        raise errors.InternalError(None, None, f"A kernel has {count} {what}, and a GPU allows {most}")


class EmulatedKernel(Kernel):
    has_barriers = False

    def _new_source(self) -> Source:
        (source := CpuSource(machine())).provide_for(FLOAT16)
        return source

    def _start(self, dtypes: list[np.dtype]) -> tuple[Function, list[Vec]]:
        _require_at_most(MAX_PARAMETERS, len(dtypes), "parameters")
        code = self.source.function(ENTRY, [POINTER, INT32, INT32, POINTER])
        words, self.thread, self.block, self._wait = code.params
        return code, [code.load_on_entry(words, position, dtype) for position, dtype in enumerate(dtypes)]

    def _global(self, name: str, size: int) -> Vec:
        self.source.declarations[name] = f"@{name} = internal global [{size} x i8] undef, align {VECTOR_BYTES}"
        return Vec(self.code, f"@{name}", POINTER)

    def _shared_memory(self, size: int) -> Vec:
        _require_at_most(MAX_SHARED_BYTES, size, "bytes of shared memory")
        return self._global("tile", size)

    def barrier(self) -> None:
        self.has_barriers = True
        self.code.call(self._wait, [])

    def _shuffle_word(self, word: Vec, distance: int) -> Vec:
        words = self._global("words", 4 * THREADS)
        self.code.store(words.at(self.thread, INT32), word)
        self.barrier()
        other = self.code.load(words.at(self.thread ^ distance, INT32), INT32)
        self.barrier()
        return other


def _generate_grid() -> str:
    """`grid(kernel, arguments, blocks, contexts)`. Without contexts, each thread runs to its end in one go."""
    source = Source()
    source.declarations["state"] = f"@state = internal global [{_State.ENDED + THREADS} x i64] zeroinitializer"

    def get(code: Function, field: Vec | int) -> Vec:
        return word(code, Vec(code, "@state", POINTER), field)

    def put(code: Function, field: Vec | int, value: Vec | int) -> None:
        code.store(Vec(code, "@state", POINTER).at(field, INT64), value)

    def context(code: Function, thread: Vec | int) -> Vec:
        return get(code, _State.CONTEXTS).to(POINTER).at(code.vec(thread) * (CONTEXT_BYTES + STACK_BYTES))

    code = source.function("wait", [], prefix="internal")
    code.call("swapcontext", [context(code, get(code, _State.THREAD)), context(code, THREADS)], INT32)

    code = source.function("thread", [], prefix="internal")
    thread = get(code, _State.THREAD)
    arguments = [get(code, _State.ARGUMENTS).to(POINTER), thread.to(INT32), get(code, _State.BLOCK).to(INT32)]
    code.call(get(code, _State.KERNEL).to(POINTER), [*arguments, Vec(code, "@wait", POINTER)])
    put(code, thread + _State.ENDED, 1)

    code = source.function(ENTRY, [INT64] * 4)
    kernel, words, blocks, contexts = code.params
    for field, value in ((_State.KERNEL, kernel), (_State.ARGUMENTS, words), (_State.CONTEXTS, contexts)):
        put(code, field, value)
    mode = flush_denormals(code, machine())
    with code.loop(0, blocks) as turn:
        # The last block goes first, and every other one runs its threads backwards, so that a race shows.
        put(code, _State.BLOCK, blocks - 1 - turn)
        flip = (turn & 1) * (THREADS - 1)
        with code.loop(0, THREADS) as thread:
            put(code, thread + _State.ENDED, 0)
            with code.when(contexts.ne(0)):
                own = context(code, thread)
                code.call("getcontext", [own], INT32)
                for at, part in (
                    (_LINK, context(code, THREADS)),
                    (_STACK, own.at(CONTEXT_BYTES)),
                    (_STACK_SIZE, STACK_BYTES),
                ):
                    code.store(own.at(at, INT64), part)
                code.call("makecontext", [own, Vec(code, "@thread", POINTER), code.constant(0, INT32)])
        with code.forever() as ended:
            running = code.cell(0)
            with code.loop(0, THREADS) as i, code.when(get(code, (i ^ flip) + _State.ENDED).eq(0)):
                put(code, _State.THREAD, i ^ flip)
                running.set(1)
                with code.when(contexts.eq(0)):
                    code.call("thread", [])
                with code.when(contexts.ne(0)):
                    code.call("swapcontext", [context(code, THREADS), context(code, i ^ flip)], INT32)
            code.jump(ended, running.get().eq(0))
    set_float_mode(code, machine(), mode)
    return source.text()


class _Function:
    def __init__(self, code: bytes) -> None:
        self.has_barriers, self.library = code[0], llvm.Library(code[1:], ENTRY)


class _Stream(Stream):
    def __init__(self, device: Emulator) -> None:
        self.device = device

    def launch(self, function: Any, blocks: int, words: np.ndarray) -> None:
        device = self.device
        contexts = address_of(device.contexts) if function.has_barriers else 0
        with device.turn:
            device.grid(function.library.addresses[ENTRY], address_of(words), blocks, contexts)

    def wait(self) -> None:
        """A launch has ended when it returns."""

    def capture(self, actions: Sequence[Action]) -> Callable[[], None]:
        return functools.partial(self.perform, actions)


class Emulator(Device):
    description, capability, memory_bytes = "device: 0, name: emulated on the host", (9, 0), MEMORY_BYTES
    dlpack_type = dlpack.CPU

    def __init__(self) -> None:
        super().__init__(MULTIPROCESSORS)
        self.turn, self.contexts = threading.Lock(), aligned_bytes((THREADS + 1) * (CONTEXT_BYTES + STACK_BYTES))
        self.machine = machine()
        code = cached(f"{self.machine}\nthe emulator's grid", lambda: llvm.object_code(_generate_grid(), self.machine))
        self._grid = llvm.Library(code, ENTRY)
        self.grid = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 4)(self._grid.addresses[ENTRY])
        self._blocks: dict[int, np.ndarray] = {}

    def compile(self, launch: Launch) -> bytes:
        launch.write(kernel := EmulatedKernel(launch.arguments))
        return bytes([kernel.has_barriers]) + llvm.object_code(kernel.source.text(), self.machine)

    def _link(self, codes: Iterator[bytes]) -> list[Any]:
        return [*map(_Function, codes)]

    def new_stream(self) -> Stream:
        return _Stream(self)

    def copy(self, target: int, source: int, size: int) -> None:
        ctypes.memmove(target, source, size)

    def check_reach(self, address: int) -> None:
        if not any(0 <= address - start < block.size for start, block in list(self._blocks.items())):
            raise ValueError("the array is on a GPU other than the emulated one. Copy it to the host")

    def wait_for(self, stream: int) -> None:
        """There are no others."""

    def _allocate(self, size: int, pinned: bool) -> int:
        if size > MEMORY_BYTES:
            raise MemoryError(f"Unable to allocate {size} bytes")
        block = aligned_bytes(size)
        block.fill(0xFF)
        self._blocks[address_of(block)] = block
        return address_of(block)

    def free(self, address: int, pinned: bool) -> None:
        del self._blocks[address]


@functools.cache
def emulator() -> Emulator:
    return Emulator()
