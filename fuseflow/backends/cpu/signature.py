"""The one signature of compiled stages: `stage(arguments, begin, end)` runs the rows in [begin, end).

The arguments are 64-bit words: the stage's sizes, its buffers, then the addresses of the routines that it calls.
"""

from __future__ import annotations

from fuseflow.backends.code import POINTER, Vec
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir.dims import Atom
from fuseflow.ir.program import INT64
from fuseflow.ir.stages import LoopNest, Stage, size_symbols


class StageFunction:
    def __init__(self, source: CpuSource, name: str, stage: Stage, routines: int = 0) -> None:
        self.code = code = source.function(name, [POINTER, INT64, INT64])
        for node in stage.nodes if isinstance(stage, LoopNest) else ():
            source.provide_for(node.dtype)
        words, self.begin, self.end = code.params
        symbols = size_symbols(stage)
        self.sizes: dict[Atom, Vec] = {s: code.load(words.at(i, INT64), INT64) for i, s in enumerate(symbols)}
        count = 1 + max(buffer for buffer, _, _ in stage.accesses()) + routines
        self.pointers = [code.load(words.at(len(symbols) + i, INT64), POINTER) for i in range(count)]
