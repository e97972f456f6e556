"""The native walker as Python sees it, and the pools of threads that it uses."""

from __future__ import annotations

import ctypes
import functools
import os
import threading
from collections.abc import Callable
from enum import Enum, IntEnum

from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cpu.layouts import ARRAY_DATA, check_layouts
from fuseflow.backends.cpu.linking import Linking
from fuseflow.backends.cpu.routines import SHARED_PRODUCT, Routine
from fuseflow.ir.alignment import aligned_bytes
from fuseflow.ir.program import INT64
from fuseflow.native import llvm

LINE = 16  # words; what different threads write is this far apart


class Walker(Enum):
    """The entries of its code, by their symbols."""

    WALK = f"walk_{ARRAY_DATA}"
    WORK = "work"


class Header(IntEnum):
    """The words that come before a frame's registers."""

    CODE = 0
    LAUNCHES = 1
    POOL = 2
    ARRAYS = 3  # how many there are in the list that `walk` is given
    GAVE_UP = 4  # not 0 once a draft has met a value that it cannot vouch for
    SIZE = 5


class Shared(IntEnum):
    """The words of a pool. A record for each thread follows them, the caller's first."""

    THREADS = 0
    ACQUIRE = 1  # PyThread_acquire_lock_timed
    RELEASE = 2  # PyThread_release_lock
    BUSY = LINE
    EPOCH = 2 * LINE  # counts the kernels that have been offered
    LAUNCH = 2 * LINE + 1
    REGISTERS = 2 * LINE + 2
    RESTING = 2 * LINE + 3  # no kernel will come soon, so spinning is of no use
    CLOSING = 2 * LINE + 4  # the workers are to end. Only an exported library asks that
    UNFINISHED = 3 * LINE
    RECORDS = 4 * LINE


class Own(IntEnum):
    """The words of a thread's record."""

    SHARE = 0  # the end of its blocks in the upper half, and the next one in the lower
    ASLEEP = 1
    LOCK = 2
    POOL = 3
    NUMBER = 4


def _keep_for_ever(thing: object) -> None:
    """Workers never end, so what they use must outlast the interpreter's own clean-up."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(thing))


# What nearly every program needs, whatever its steps.
RUNTIME = {routine.name: routine for routine in (*(Routine(entry.value, entry) for entry in Walker), SHARED_PRODUCT)}


@functools.cache
def prepare_runtime() -> Linking:
    """Starts to compile it, if need be, so that the caller can do other things meanwhile."""
    check_layouts()
    return Linking(RUNTIME.values(), threads=1)


@functools.cache
def runtime_libraries() -> dict[str, llvm.Library]:
    _keep_for_ever(libraries := prepare_runtime().finish())
    return libraries


def _address_of(entry: Walker) -> int:
    return runtime_libraries()[entry.value].addresses[entry.value]


@functools.cache
def walk_function() -> Callable[[int, int], int]:
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)(_address_of(Walker.WALK))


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
            start_thread(_address_of(Walker.WORK), address_of(record))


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
