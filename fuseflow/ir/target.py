"""What the passes know of a device."""

from __future__ import annotations

from dataclasses import dataclass

from fuseflow.ir.dims import Dim, Expr

# A product reads its right operand a panel of columns at a time.
MAX_PANEL_VECTORS = 5
MAX_UNPACKED_STRIDE = 512  # bytes; rows further apart than this evict each other from the first-level cache
MIN_PACKED_ROWS = 12  # with fewer, the right operand is read once or twice, and packing it would not pay
# The time that a vector takes in a panel of so many, on 32 registers. Few vectors share each load of the left operand.
_SLOWNESS = (0, 1.7, 1.2, 1.05, 1, 1.05)


def _cost_of_panels(total: int, each: int) -> float:
    return total // each * each * _SLOWNESS[each] + total % each * _SLOWNESS[total % each]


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
        if isinstance(columns, Expr):
            return vectors * lanes
        if columns <= (vectors + 1) * lanes:
            return columns
        if self.registers > 16:  # 6 vectors are better taken as 3 and 3 than as 4 and 2
            vectors = min((4, 3, MAX_PANEL_VECTORS), key=lambda each: _cost_of_panels(-(-columns // lanes), each))
        return vectors * lanes
