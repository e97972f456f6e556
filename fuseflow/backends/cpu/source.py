"""LLVM modules for one processor, whose functions keep clear of what LLVM gets wrong on it."""

from __future__ import annotations

import numpy as np

from fuseflow.backends.code import Function, Source, Vec
from fuseflow.backends.cpu.halves import define_conversions
from fuseflow.backends.cpu.machine import target_of
from fuseflow.backends.cpu.masking import AVX_LOADS, avx_masked_load, used_twice
from fuseflow.ir.program import FLOAT16
from fuseflow.native import llvm


class CpuFunction(Function):
    source: CpuSource
    attributes = "nounwind align 64"  # so that a loop's place in the cache lines does not depend on what precedes it

    def load(self, address: Vec, dtype: np.dtype, lanes: int = 1, mask: Vec | None = None, align: int = 0) -> Vec:
        """Where one condition decides for all lanes, it chooses between the address and that of some zeros.

        Without AVX-512's mask registers, LLVM is much slower to compile a mask or a branch.
        """
        if mask is None or mask.lanes > 1 or address.lanes > 1 or self.source.machine.has("avx512f"):
            return super().load(address, dtype, lanes, mask, align)
        return super().load(self.select(mask, address, self.zeros(lanes * dtype.itemsize)), dtype, lanes, None, align)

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
