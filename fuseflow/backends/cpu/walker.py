"""The native loop that runs a step's bytecode without the GIL, and the pools of threads that it uses."""

from __future__ import annotations

import ctypes
import functools
import os
import threading
from collections.abc import Callable
from enum import IntEnum

from fuseflow.backends import llvm
from fuseflow.backends.code import BYTE, POINTER, Function, Source, Vec
from fuseflow.backends.cpu.buffers import address_of, aligned_bytes
from fuseflow.backends.cpu.bytecode import HUGE, RESUME, Op
from fuseflow.backends.cpu.layouts import ARRAY_DATA, LIST_ITEMS, check_layouts
from fuseflow.backends.cpu.machine import machine
from fuseflow.backends.cpu.routines import library
from fuseflow.backends.cpu.threads import LINE, Own, Shared, define_threads, flush_denormals, set_float_mode, word
from fuseflow.backends.elementwise import apply
from fuseflow.ir.program import FLOAT64, INT64


class Header(IntEnum):
    """The words that come before a frame's registers."""

    CODE = 0
    LAUNCHES = 1
    POOL = 2
    ARRAYS = 3  # how many there are in the list that `walk` is given
    SIZE = 4


def _product(code: Function, a: Vec, b: Vec) -> Vec:
    return code.select(abs(a.to(FLOAT64) * b.to(FLOAT64)) < HUGE, a * b, code.select((a ^ b) < 0, -HUGE, HUGE))


def generate_walker(machine: llvm.Machine) -> str:
    """`walk(frame, list of arrays)` gives the number of the exit that it reached."""
    source = Source()
    define_threads(source, machine)
    code = source.function("walk", [POINTER, POINTER], INT64)
    frame, arrays = code.params
    words, launches, pool = (word(code, frame, at).to(POINTER) for at in (Header.CODE, Header.LAUNCHES, Header.POOL))
    registers, items = frame.at(Header.SIZE, INT64), code.load(arrays.at(LIST_ITEMS), POINTER)
    with code.loop(0, word(code, frame, Header.ARRAYS)) as i:
        array = word(code, items, i).to(POINTER)
        code.store(registers.at(i + RESUME + 1, INT64), code.load(array.at(ARRAY_DATA), INT64))
    mode, position = flush_denormals(code, machine), code.cell(word(code, registers, RESUME))
    results: dict[Op, Callable[[Vec, Vec], Vec]] = {
        Op.ADD: lambda b, c: code.intrinsic("sadd.sat", b, c),
        Op.MULTIPLY: lambda b, c: _product(code, b, c),
        Op.FLOOR_DIVIDE: lambda b, c: apply("floordiv", [b, c], INT64),
        Op.MODULO: lambda b, c: apply("mod", [b, c], INT64),
        Op.MINIMUM: code.minimum,
        Op.MAXIMUM: code.maximum,
        Op.LOAD: lambda b, c: code.load(b.to(POINTER), INT64),
        Op.LOAD_BYTE: lambda b, c: code.load(b.to(POINTER), BYTE).to(INT64),
    }
    with code.forever():
        op, a, b, c = (word(code, words, position.get() + i) for i in range(4))
        b, c, following = word(code, registers, b), word(code, registers, c), code.fresh("next")
        position.set(position.get() + 4)
        with code.when(op.eq(Op.JUMP)):
            position.set(code.select(b <= c, a, position.get()))
            code.jump(following)
        with code.when(op.eq(Op.LAUNCH)):
            code.call("launch", [launches.at(a, INT64), registers, pool])
            code.jump(following)
        for known, result in results.items():
            with code.when(op.eq(known)):
                code.store(registers.at(a, INT64), result(b, c))
                code.jump(following)
        code.store(registers.at(RESUME, INT64), position.get())
        set_float_mode(code, machine, mode)
        code.finish(a)
        code.place(following)
    return source.text()


def _keep_for_ever(thing: object) -> None:
    """Workers never end, so what they use must outlast the interpreter's own clean-up."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(thing))


@functools.cache
def _library() -> llvm.Library:
    check_layouts()
    linked = library(f"walker {ARRAY_DATA}", lambda: generate_walker(machine()), "walk", "work")
    _keep_for_ever(linked)
    return linked


def walk_function() -> Callable[[int, int], int]:
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)(_library().addresses[0])


def _python_function(name: str, *types: type) -> Callable[..., int]:
    return ctypes.PYFUNCTYPE(*types)((name, ctypes.pythonapi))


class Pool:
    """Some threads, the caller included. The workers start when a step first has a use for them."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.words = aligned_bytes(8 * (Shared.RECORDS + LINE * threads)).view(INT64)
        self.address = address_of(self.words)
        _keep_for_ever(self.words)
        self.reset()

    def reset(self) -> None:
        self.words[:], self.started, self._starting = 0, False, threading.Lock()
        self.words[Shared.THREADS] = 1

    def start(self) -> None:
        if not self._starting.acquire(blocking=False):
            return
        self.started, address = True, ctypes.c_void_p
        words, records = self.words, self.words[Shared.RECORDS :].reshape(-1, LINE)
        for field, name in ((Shared.ACQUIRE, "PyThread_acquire_lock_timed"), (Shared.RELEASE, "PyThread_release_lock")):
            words[field] = ctypes.cast(getattr(ctypes.pythonapi, name), address).value or 0
        for number, record in enumerate(records):
            lock = _python_function("PyThread_allocate_lock", address)()
            _python_function("PyThread_acquire_lock", ctypes.c_int, address, ctypes.c_int)(lock, 0)
            record[[Own.LOCK, Own.POOL, Own.NUMBER]] = lock, self.address, number
        words[Shared.THREADS] = self.threads
        start_thread = _python_function("PyThread_start_new_thread", ctypes.c_ulong, address, address)
        for record in records[1:]:
            start_thread(_library().addresses[1], address_of(record))


_pools: dict[int, Pool] = {}


def pool_of(threads: int) -> Pool:
    return _pools.get(threads) or _pools.setdefault(threads, Pool(threads))


def rest_workers() -> None:
    """Has them sleep until the next kernel, and leave their cores to the network and to other processes."""
    for pool in list(_pools.values()):
        pool.words[Shared.RESTING] = 1


def _forget_workers() -> None:
    for pool in _pools.values():
        pool.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_workers)
