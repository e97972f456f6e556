"""The positions at which a mask is true, and the swaps of a shuffle (Fisher-Yates), as generated code."""

from __future__ import annotations

from fuseflow.backends.code import Function, Vec
from fuseflow.backends.cpu.row_routines.rows import Row, advance, for_each_true


def true_positions(code: Function, mask: Row, length: Vec, workspace: Row, result: Row, count: Vec) -> None:
    found = code.cell(0)

    def keep(position: Vec) -> None:
        with code.when(found.get() < count):
            result[advance(found)] = position

    for_each_true(code, length, 64, mask.vector, keep)
    with code.loop(found.get(), count) as i:
        result[i] = 0


def swapped_order(code: Function, partners: Row, length: Vec, workspace: Row, order: Row, count: Vec) -> None:
    with code.loop(0, length) as i:
        order[i] = i
    with code.loop(0, length) as i, code.when((i < (j := partners[i])) & (j < length)):
        order[i], order[j] = order[j], order[i]
