"""What the generators of row routines share: rows that can be indexed, and masks as the bits of an integer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from fuseflow.backends.code import Cell, Function, Number, Vec
from fuseflow.ir.program import BOOL, INT64


@dataclass(frozen=True)
class Row:
    address: Vec
    dtype: np.dtype

    def __getitem__(self, at: Number) -> Vec:
        return self.vector(at, 1)

    def __setitem__(self, at: Number, value: Number) -> None:
        self.address.code.store(self.address.at(at, self.dtype), value)

    def vector(self, at: Number, lanes: int) -> Vec:
        return self.address.code.load(self.address.at(at, self.dtype), self.dtype, lanes)

    def after(self, count: Number, dtype: np.dtype | None = None) -> Row:
        """The memory past `count` elements, as a row of `dtype`."""
        return Row(self.address.at(count, self.dtype), self.dtype if dtype is None else dtype)


def advance(cell: Cell, step: Number = 1) -> Vec:
    """Adds to a cell, and gives what it held."""
    cell.set((old := cell.get()) + step)
    return old


def bits_of(mask: Vec) -> Vec:
    """An int64 with a bit for each of 8, 16, 32 or 64 lanes."""
    code = mask.code
    return code.emit(f"bitcast {mask.typed} to i{mask.lanes}", np.dtype(f"u{mask.lanes // 8}")).to(INT64)


def _zeros_at_end(name: str, x: Vec) -> Vec:
    return x.code.call(f"llvm.{name}.i64", [x, x.code.constant(False, BOOL)], INT64)


def bit_length(x: Vec) -> Vec:
    return 64 - _zeros_at_end("ctlz", x)


@contextmanager
def as_long_as(code: Function, condition: Callable[[], Vec]) -> Iterator[str]:
    """A `while` loop. Its body is given the label to `jump` to in order to leave."""
    with code.forever() as after:
        code.jump(after, ~condition())
        yield after


def for_each_true(
    code: Function, length: Vec, lanes: int, test: Callable[[Vec, int], Vec], body: Callable[[Vec], None]
) -> None:
    """Runs `body` at each position where `test(position, lanes)` holds, with no branch that depends on one element."""
    whole = length & -lanes
    with code.loop(0, whole, lanes) as start:
        left = code.cell(bits_of(test(start, lanes)))
        with as_long_as(code, lambda: left.get().ne(0)):
            body(start + _zeros_at_end("cttz", left.get()))
            left.set(left.get() & (left.get() - 1))
    with code.loop(whole, length) as i, code.when(test(i, 1)):
        body(i)
