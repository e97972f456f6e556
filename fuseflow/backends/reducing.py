"""The running result of a reduction or a scan, as generated code."""

from __future__ import annotations

from fuseflow.backends.code import Function, Vec
from fuseflow.backends.elementwise import apply
from fuseflow.ir import Dim, dims
from fuseflow.ir.meaning import identity_of
from fuseflow.ir.program import FLOAT32, FLOAT64
from fuseflow.ir.stages import Node

MAX_SINGLE_TERMS = 512  # a lane that may add more floats than this adds them as doubles


class Accumulator:
    def __init__(self, code: Function, node: Node, lanes: int, terms: Dim) -> None:
        """`terms` is about how many values each of the lanes will get."""
        self.code, self.combine = code, node.data
        is_long_sum = (node.op, node.data) == ("reduce", "add") and dims.bounds(terms)[1] > MAX_SINGLE_TERMS
        self.dtype = FLOAT64 if is_long_sum and node.dtype == FLOAT32 else node.dtype
        self.identity = code.constant(identity_of(self.combine, self.dtype), self.dtype)
        self.cell = code.cell(self.identity.splat(lanes))

    def combined(self, a: Vec, b: Vec) -> Vec:
        return apply(self.combine, [a, b], self.dtype)

    def add(self, value: Vec, mask: Vec | None = None) -> None:
        """Take in a value, which may have fewer lanes."""
        value, lanes = value.to(self.dtype), self.cell.lanes
        if mask is not None:
            value = self.code.select(mask, value, self.identity)
        if value.lanes < lanes:
            value = value.shuffle([min(lane, value.lanes) for lane in range(lanes)], self.identity.splat(value.lanes))
        self.cell.set(self.combined(self.cell.get(), value))

    def partial(self) -> Vec:
        return self.cell.get()

    def across_lanes(self) -> Vec:
        """The lanes combined. Their number is a power of two."""
        value = self.cell.get()
        while half := value.lanes // 2:
            value = self.combined(value.shuffle(range(half)), value.shuffle(range(half, 2 * half)))
        return value
