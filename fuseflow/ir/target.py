"""What the passes know of a device."""

from __future__ import annotations

from dataclasses import dataclass

from fuseflow.ir.dims import Dim, Expr


@dataclass(frozen=True)
class Target:
    vector_bytes: int
    registers: int  # vector registers
    threads: int
    cache_bytes: int  # what one thread's block of rows may fill
    is_gpu: bool = False  # a block of rows gets a group of threads, and every kernel costs microseconds to start
    uses_winograd: bool = False  # see passes/convolutions.py

    def panel_width(self, itemsize: int, rows: Dim, columns: Dim) -> int:
        """How many columns of a matrix product one tile of registers holds."""
        lanes = self.vector_bytes // itemsize
        vectors = 2 if self.registers <= 16 else 4
        if not isinstance(rows, Expr) and rows <= 2:
            vectors = 4  # so that enough sums are in flight
        if not isinstance(columns, Expr) and columns <= (vectors + 1) * lanes:
            return columns
        return vectors * lanes
