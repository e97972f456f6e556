"""The one signature of compiled stages: `stage(arguments, begin, end, parameters, registers)` runs rows [begin, end).

The arguments are 64-bit words: the stage's sizes, its buffers, then the addresses of the routines that it calls. A
routine that serves many stages learns the rest from the parameters, each of which is the number of a walker's register.
"""

from __future__ import annotations

from collections.abc import Sequence

from fuseflow.backends.code import POINTER, Vec
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir.dims import Atom, Symbol
from fuseflow.ir.program import INT64


class StageFunction:
    def __init__(self, source: CpuSource, name: str, sizes: Sequence[Symbol], pointers: int) -> None:
        self.code = code = source.function(name, [POINTER, INT64, INT64, POINTER, POINTER])
        self.target = source.target
        words, self.begin, self.end, self._parameters, self.registers = code.params
        self.sizes: dict[Atom, Vec] = {s: code.load(words.at(i, INT64), INT64) for i, s in enumerate(sizes)}
        self.pointers = [code.load(words.at(len(sizes) + i, INT64), POINTER) for i in range(pointers)]

    def parameter(self, position: Vec | int) -> Vec:
        register = self.code.load(self._parameters.at(position, INT64), INT64)
        return self.code.load(self.registers.at(register, INT64), INT64)
