"""Copies arrays, large ones on several threads."""

from __future__ import annotations

import functools

import numpy as np

from fuseflow.backends.cpu.executable import CpuExecutable
from fuseflow.backends.cpu.machine import usable_cores
from fuseflow.ir import Symbol, Value
from fuseflow.ir import plan as p
from fuseflow.ir.executable import ALONE, Runner
from fuseflow.ir.stages import copying

MIN_SHARED_BYTES = 2**18
BLOCK_BYTES = 2**16
_BYTES = Symbol("n")


@functools.cache
def _copier() -> CpuExecutable:
    array = Value(np.dtype(np.uint8), [_BYTES.dim])
    pointers = tuple(p.Pointer(p.Buffer(p.Space.ARGUMENT, number)) for number in (0, 1))
    kernel = p.Kernel((p.StageCall(copying(array.size, array.dtype), pointers, 1),), array.size, BLOCK_BYTES)
    return CpuExecutable(p.Plan((_BYTES,), (array, array.like()), (), (), 0, (kernel,), (), ()), {}, usable_cores())


@functools.lru_cache(256)
def _runner(size: int) -> Runner:
    return _copier().runner({_BYTES: size})


def copy_into(target: np.ndarray, source: np.ndarray) -> np.ndarray:
    """Both are contiguous, and of one type."""
    if target.nbytes < MIN_SHARED_BYTES:
        target[...] = source
    else:
        _runner(target.nbytes)([source, target], ALONE)
    return target
