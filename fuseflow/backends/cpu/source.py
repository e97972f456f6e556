"""LLVM modules for one processor, whose functions keep clear of what LLVM gets wrong on it."""

from __future__ import annotations

import numpy as np

from fuseflow.backends import llvm
from fuseflow.backends.code import Function, Source, Vec
from fuseflow.backends.cpu.halves import define_conversions
from fuseflow.backends.cpu.machine import target_of
from fuseflow.backends.cpu.masking import AVX_LOADS, avx_masked_load, used_twice
from fuseflow.ir.program import FLOAT16


class CpuFunction(Function):
    source: CpuSource

    def masked_load(self, address: Vec, dtype: np.dtype, mask: Vec) -> Vec:
        machine = self.source.machine
        if address.lanes == 1 and machine.has("avx"):
            if machine.has("avx512f"):
                return used_twice(super().masked_load(address, dtype, mask))
            if dtype.itemsize in AVX_LOADS:
                return avx_masked_load(address, dtype, mask)
        return super().masked_load(address, dtype, mask)


class CpuSource(Source):
    function_type = CpuFunction

    def __init__(self, machine: llvm.Machine) -> None:
        super().__init__()
        self.machine, self.target = machine, target_of(machine, 1)
        self._lacks_conversions = machine.triple.startswith("x86") and not machine.has("f16c")

    def provide_for(self, dtype: np.dtype) -> None:
        """Defines the functions that LLVM calls to compute with values of a type."""
        if self._lacks_conversions and dtype == FLOAT16:
            self._lacks_conversions = False
            define_conversions(self)
