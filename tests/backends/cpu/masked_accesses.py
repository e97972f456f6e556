"""Small random kernels that load or store a run of a vector's lanes, with a page that faults beside the run.

python masked_accesses.py FIRST_SEED END_SEED
"""

import ctypes
import random
import sys
from typing import NamedTuple

import numpy as np
from generated.fences import Fences

from fuseflow.backends.code import POINTER
from fuseflow.backends.cpu.machine import machine
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir.program import BOOL, INT32
from fuseflow.native import llvm


class Access(NamedTuple):
    kind: str
    dtype: np.dtype
    lanes: int
    start: int
    stop: int
    mask: str  # how much of it is known before the run
    flagged: bool  # whether bools are loaded too. That takes branches, so the mask is used in several blocks

    @classmethod
    def of(cls, seed):
        choose = random.Random(seed)
        kind, lanes = choose.choice(["load", "load", "load", "gather", "store"]), 1 << choose.randint(1, 5)
        if kind != "store" and choose.random() < 0.7:
            lanes = choose.randint(2, 20)
        start, stop = sorted(choose.choice([0, choose.randint(0, lanes), choose.randint(0, lanes)]) for _ in range(2))
        dtype = np.dtype(choose.choice(["f4", "f4", "i4", "f8", "i8", "i2", "u1"]))
        return cls(kind, dtype, lanes, start, stop, choose.choice(["all", "part", "none"]), choose.random() < 0.5)


def text_of(access):
    """`entry(run, flags, vector, 0)` adds one to each element, from the run to the vector or the other way."""
    source, (kind, dtype, lanes, start, stop, known, flagged) = CpuSource(machine()), access
    code = source.function("entry", [POINTER, POINTER, POINTER, INT32])
    (run, flags, vector, zero), each = code.params, code.vector(range(lanes), INT32)
    mask = (each + (zero if known == "none" else 0) - start).bits(np.uint32) < stop - start
    if known == "part":
        mask &= each >= zero
    first = run.at(-start, dtype)
    if kind == "store":
        code.store(first, code.load(vector, dtype, lanes) + 1, mask)
    else:
        value = code.load(first.at(each, dtype) if kind == "gather" else first, dtype, lanes, mask) + 1
        code.store(vector, code.select(code.load(flags.at(-start), BOOL, lanes, mask), value, 1) if flagged else value)
    return source.text()


def check(access):
    library = llvm.Library(llvm.object_code(text_of(access), machine()), "entry")
    entry = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3, ctypes.c_int32)(library.addresses["entry"])
    inside, numbers = slice(access.start, access.stop), np.arange(access.lanes, dtype=access.dtype)
    for fences in Fences(at_end=False), Fences(at_end=True):
        run, _, vector = map(fences.copy, [numbers[inside] + 50, np.ones_like(numbers[inside], bool), numbers])
        entry(*(np.frombuffer(memory, np.uint8).ctypes.data + start for memory, start, _ in fences.blocks), 0)
        fences.check()
        if access.kind == "store":
            np.testing.assert_array_equal(run, numbers[inside] + 1)
        else:
            np.testing.assert_array_equal(vector, np.pad(run, (access.start, access.lanes - access.stop)) + 1)


if __name__ == "__main__":
    for access in map(Access.of, range(*map(int, sys.argv[1:]))):
        print(access, flush=True)
        check(access)
