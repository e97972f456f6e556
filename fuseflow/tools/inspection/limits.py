"""What this machine's processor can do at best, by measurement."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuseflow.backends.cpu.buffers import aligned_copy
from fuseflow.backends.cpu.executable import CpuExecutable
from fuseflow.ir import Builder, Module, Region, Value
from fuseflow.ir.executable import ALONE
from fuseflow.ir.program import FLOAT32
from fuseflow.ir.target import Target
from fuseflow.passes.pipeline import plan_of

PRODUCT_ROWS, PRODUCT_DEPTH = 768, 384  # rows for each thread; the right operand stays in a second-level cache
STREAMED_SHAPE = (4096, 16384)  # 256 MB, which few caches hold
TRIES = 10


class Limits(NamedTuple):
    flops: float  # a second, in a large product of float32 matrices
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


@functools.cache
def limits_of(target: Target) -> Limits:
    right, rows = np.ones((PRODUCT_DEPTH, PRODUCT_DEPTH), FLOAT32), PRODUCT_ROWS * target.threads
    product = _best_seconds(target, (rows, len(right)), lambda b, x: b.contract(x, "mk", b.constant(right), "kn", "mn"))
    stream = _best_seconds(target, STREAMED_SHAPE, lambda b, x: b.reduce("add", x, [1]))
    return Limits(2 * rows * right.size / product, STREAMED_SHAPE[0] * STREAMED_SHAPE[1] * FLOAT32.itemsize / stream)
