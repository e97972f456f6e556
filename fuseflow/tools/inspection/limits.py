"""What this machine's processor can do at best, by measurement."""

from __future__ import annotations

import ctypes
import functools
import threading
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from fuseflow.backends.code import POINTER
from fuseflow.backends.cpu.buffers import aligned_copy
from fuseflow.backends.cpu.executable import CpuExecutable
from fuseflow.backends.cpu.generating import generate
from fuseflow.backends.cpu.machine import machine
from fuseflow.backends.cpu.routines import Routine
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir import Builder, Module, Region, Value
from fuseflow.ir.executable import ALONE
from fuseflow.ir.program import FLOAT32
from fuseflow.ir.target import Target
from fuseflow.native import llvm
from fuseflow.passes.pipeline import plan_of

CHAINS = 12  # of multiply-adds that do not wait for each other: enough for two units, and they fit 16 registers
TURNS = 500_000  # about a millisecond
STREAMED_SHAPE = (4096, 16384)  # 256 MB, which few caches hold
TRIES = 10


class Limits(NamedTuple):
    flops: float  # a second, in float32 multiply-adds on registers alone
    bytes: float  # a second, in a sum over a large array


def _best_seconds(target: Target, shape: tuple[int, int], compute: Callable[[Builder, Value], Value]) -> float:
    x = Value(FLOAT32, shape)
    with Builder() as b:
        result = compute(b, x)
    module = Module(Region((x,), tuple(b.instrs), (result,)))
    run = CpuExecutable(plan_of(module, target), {}, target.threads).runner({})
    array, times = aligned_copy(np.broadcast_to(FLOAT32.type(1), shape)), []
    for _ in range(TRIES):
        start = time.perf_counter()
        run([array], ALONE)
        times.append(time.perf_counter() - start)
    return min(times)


def _define_multiply_adds(source: CpuSource, name: str) -> None:
    code, lanes = source.function(name, [POINTER]), source.target.vector_bytes // FLOAT32.itemsize
    (memory,) = code.params
    factor, *starts = (code.load(memory.at(i * lanes, FLOAT32), FLOAT32, lanes) for i in range(CHAINS + 1))
    sums = [code.cell(start) for start in starts]
    with code.loop(0, TURNS):
        for cell in sums:
            cell.set(code.intrinsic("fmuladd", cell.get(), factor, factor))
    for i, cell in enumerate(sums, 1):
        code.store(memory.at(i * lanes, FLOAT32), cell.get())


def _peak_flops(target: Target) -> float:
    """All the threads work at once, since two may share a core. Each one's best moment counts."""
    text = generate([Routine("multiply_adds", _define_multiply_adds)], machine())
    library = llvm.Library(llvm.object_code(text, machine()), "multiply_adds")
    call = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(library.addresses["multiply_adds"])
    lanes, together = target.vector_bytes // FLOAT32.itemsize, threading.Barrier(target.threads)

    def rate(thread: int) -> float:
        memory = np.zeros((CHAINS + 1, lanes), FLOAT32)
        times = timeit.repeat(lambda: call(memory.ctypes.data), together.wait, repeat=TRIES, number=1)
        return 2 * lanes * CHAINS * TURNS / min(times)

    with ThreadPoolExecutor(target.threads) as pool:
        return sum(pool.map(rate, range(target.threads)))


@functools.cache
def limits_of(target: Target) -> Limits:
    stream = _best_seconds(target, STREAMED_SHAPE, lambda b, x: b.reduce("add", x, [1]))
    return Limits(_peak_flops(target), STREAMED_SHAPE[0] * STREAMED_SHAPE[1] * FLOAT32.itemsize / stream)
