"""The running result of a reduction or a scan, as generated code."""

from __future__ import annotations

from fuseflow.backends.code import Function, Vec
from fuseflow.backends.elementwise import apply
from fuseflow.ir import Dim, dims
from fuseflow.ir.meaning import identity_of
from fuseflow.ir.program import FLOAT32, FLOAT64, INT32
from fuseflow.ir.stages import Node

MAX_SINGLE_TERMS = 512  # after so many, a lane's sum of floats is added to one of doubles, and starts again


def adds_in_blocks(node: Node, terms: Dim) -> bool:
    return (node.op, node.data, node.dtype) == ("reduce", "add", FLOAT32) and dims.bounds(terms)[1] > MAX_SINGLE_TERMS


class Accumulator:
    def __init__(self, code: Function, node: Node, lanes: int, terms: Dim) -> None:
        """`terms` is about how many values each of the lanes will get."""
        self.code, self.combine = code, node.data
        self.identity = code.constant(identity_of(self.combine, node.dtype), node.dtype)
        self.cell = code.cell(self.identity.splat(lanes))
        self.is_blocked = adds_in_blocks(node, terms)
        if self.is_blocked:
            self.blocks, self.room = code.cell(code.constant(0, FLOAT64, lanes)), code.cell(MAX_SINGLE_TERMS, INT32)

    def combined(self, a: Vec, b: Vec) -> Vec:
        return apply(self.combine, [a, b], a.dtype)

    def add(self, value: Vec, mask: Vec | None = None) -> None:
        """Take in a value, which may have fewer lanes."""
        lanes = self.cell.lanes
        if mask is not None:
            value = self.code.select(mask, value, self.identity)
        if value.lanes < lanes:
            value = value.shuffle([min(lane, value.lanes) for lane in range(lanes)], self.identity.splat(value.lanes))
        self.cell.set(self.combined(self.cell.get(), value))
        if self.is_blocked:
            self.room.set(self.room.get() - 1)
            with self.code.when(self.room.get().eq(0)):
                self.blocks.set(self.partial())
                self.cell.set(0)
                self.room.set(MAX_SINGLE_TERMS)

    def partial(self) -> Vec:
        """The result so far in each lane. It may be wider than the values."""
        return self.blocks.get() + self.cell.get().to(FLOAT64) if self.is_blocked else self.cell.get()

    def across_lanes(self) -> Vec:
        """The lanes combined. Their number is a power of two."""
        value = self.partial()
        while half := value.lanes // 2:
            value = self.combined(value.shuffle(range(half)), value.shuffle(range(half, 2 * half)))
        return value
