"""Sorts one row, as generated code: a heap of the least keys so far, kept in the result."""

from __future__ import annotations

from fuseflow.backends.code import Function, Vec
from fuseflow.ir.program import INT64


def sort_row(code: Function, keys: Vec, length: Vec, heap: Vec, count: Vec) -> None:
    def get(array: Vec, at: Vec | int) -> Vec:
        return code.load(array.at(at, INT64), INT64)

    def precedes(a: Vec, b: Vec) -> Vec:
        first, second = get(keys, a), get(keys, b)
        return (first < second) | (first.eq(second) & (a < b))

    def sink(item: Vec, start: Vec, size: Vec) -> None:
        """Put `item` at or below `start`, so that no parent precedes its child."""
        hole = code.cell(start)
        with code.forever() as placed:
            child = 2 * hole.get() + 1
            code.jump(placed, child >= size)
            sibling = code.minimum(child + 1, size - 1)
            child = code.select(precedes(get(heap, child), get(heap, sibling)), sibling, child)
            code.jump(placed, precedes(get(heap, child), item))
            code.store(heap.at(hole.get(), INT64), get(heap, child))
            hole.set(child)
        code.store(heap.at(hole.get(), INT64), item)

    with code.when(count > 0):
        with code.loop(0, count) as i:
            sink(count - 1 - i, count - 1 - i, count)
        with code.loop(count, length) as i, code.when(precedes(i, get(heap, 0))):
            sink(i, code.vec(0), count)
        with code.loop(1, count) as i:
            last = get(heap, count - i)
            code.store(heap.at(count - i, INT64), get(heap, 0))
            sink(last, code.vec(0), count - i)
