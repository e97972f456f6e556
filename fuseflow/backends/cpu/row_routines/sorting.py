"""Sorts one row, as generated code: a stable radix sort that starts at the highest bit in which the keys differ.

A run of keys is dealt into buckets, which become runs in their turn. Keys and positions have two copies, and dealing
moves a run from one to the other. A run that is short, in order, or two ordered runs to merge goes straight to the
result. Runs that lie past the `count` wanted are dropped, so finding the least few takes linear time.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fuseflow.backends.code import Function, Vec
from fuseflow.backends.cpu.row_routines.rows import Row, advance, as_long_as, bit_length, bits_of, for_each_true
from fuseflow.ir.program import INT64
from fuseflow.ir.row_routines import LEAF

LANES = 16
MAX_BUCKET_BITS = 11  # with more buckets, the places that are being written leave the cache
MIN_SURPLUS = 16  # with so many keys for each that is wanted, a pass that finds a bound on those pays


class _Run(NamedTuple):
    start: Vec
    stop: Vec
    keys: Row
    positions: Row
    is_given: Vec  # whether it is the operand's row itself, whose positions are not stored

    def position(self, at: Vec) -> Vec:
        code = at.code
        return code.select(self.is_given, at, self.positions[code.select(self.is_given, 0, at)])

    def end_of_order(self, start: Vec) -> Vec:
        end = start.code.cell(start + 1)
        with as_long_as(start.code, lambda: end.get() < self.stop) as ended:
            start.code.jump(ended, self.keys[end.get()] < self.keys[end.get() - 1])
            advance(end)
        return end.get()

    def extremes(self) -> tuple[Vec, Vec]:
        code, last = self.start.code, self.keys.vector(self.stop - LANES, LANES)
        lows, highs = code.cell(last), code.cell(last)
        with code.loop(self.start, self.stop - LANES, LANES) as i:
            lows.set(code.minimum(lows.get(), keys := self.keys.vector(i, LANES)))
            highs.set(code.maximum(highs.get(), keys))
        low, high = lows.get(), highs.get()
        while half := low.lanes // 2:
            low = code.minimum(low.shuffle(range(half)), low.shuffle(range(half, 2 * half)))
            high = code.maximum(high.shuffle(range(half)), high.shuffle(range(half, 2 * half)))
        return low.to(INT64), high.to(INT64)


class _Sort:
    def __init__(self, code: Function, dtype: np.dtype, length: Vec, workspace: Row, result: Row, count: Vec) -> None:
        self.code, self.length, self.result, self.count = code, length, result, count
        # A run is known by its bounds in these rows, where the second copy starts at `length`.
        self.keys, self.positions = workspace.after(0, dtype), workspace.after(2 * length)
        self.waiting, self.depth = workspace.after(4 * length), code.cell(0)
        self.nowhere = code.array(1, INT64)

    def run(self, given: Row) -> None:
        code, length = self.code, self.length
        is_given = code.cell((length > LEAF) & (self.count * MIN_SURPLUS > length))  # the first run is then not copied
        taken = code.cell(length)
        with code.when(~is_given.get()):
            taken.set(self._take_candidates(given))
        self._postpone(code.vec(0), taken.get())
        with as_long_as(code, lambda: self.depth.get() > 0):
            top = advance(self.depth, -2)
            keys = Row(code.select(is_given.get(), given.address, self.keys.address), given.dtype)
            self._sort(_Run(self.waiting[top - 2], self.waiting[top - 1], keys, self.positions, is_given.get()))
            is_given.set(False)

    def _sort(self, run: _Run) -> None:
        code, start, stop, done = self.code, run.start, run.stop, self.code.fresh("done")
        with code.when(stop - start <= LEAF):
            self._rank(start, stop)
            code.jump(done)
        with code.when((middle := run.end_of_order(start)).eq(stop)):
            with code.loop(0, self._wanted(start, stop)) as i:
                self.result[self._place(start) + i] = run.position(start + i)
            code.jump(done)
        with code.when(run.end_of_order(middle).eq(stop)):
            self._merge(run, middle)
            code.jump(done)
        self._deal(run)
        code.place(done)

    def _place(self, start: Vec) -> Vec:
        """Where in the result a run belongs."""
        return self.code.select(start < self.length, start, start - self.length)

    def _wanted(self, start: Vec, stop: Vec) -> Vec:
        return self.code.minimum(stop - start, self.count - self._place(start))

    def _postpone(self, start: Vec, stop: Vec) -> None:
        with self.code.when(self._wanted(start, stop) > 0):
            top = advance(self.depth, 2)
            self.waiting[top], self.waiting[top + 1] = start, stop

    def _bound(self, given: Row) -> Vec:
        """A key that the wanted ones do not exceed: of `count` groups, each has a least, and it is the greatest."""
        code, count, limits = self.code, self.count, np.iinfo(given.dtype)
        bound, groups, least = code.cell(limits.max, given.dtype), (count + LANES - 1) & -LANES, self.keys
        with code.when(self.length > LEAF):
            with code.loop(0, groups, LANES) as i:
                least[i] = given.vector(i, LANES)
            with code.loop(groups, self.length - groups + 1, groups) as start, code.loop(0, groups, LANES) as i:
                least[i] = code.minimum(least.vector(i, LANES), given.vector(start + i, LANES))
            bound.set(limits.min)
            with code.loop(0, groups) as i:
                # Of one vector of groups, only the `count` with the least keys are needed.
                lesser = code.intrinsic("ctpop", bits_of(least.vector(0, LANES) < least[i]))
                is_needed = (groups > LANES) | (lesser < count)
                bound.set(code.select(is_needed, code.maximum(bound.get(), least[i]), bound.get()))
        return bound.get()

    def _take_candidates(self, given: Row) -> Vec:
        """Makes the first run, and gives its length."""
        bound, taken = self._bound(given), self.code.cell(0)

        def take(position: Vec) -> None:
            at = advance(taken)
            self.keys[at], self.positions[at] = given[position], position

        for_each_true(self.code, self.length, 2 * LANES, lambda at, lanes: given.vector(at, lanes) <= bound, take)
        return taken.get()

    def _rank(self, start: Vec, stop: Vec) -> None:
        """Each key's place is the number of keys that precede it."""
        code, others, inside = self.code, self.keys.vector(start, LEAF), (1 << (stop - start)) - 1
        with code.loop(0, stop - start) as i:
            key = self.keys[start + i]
            precede = (bits_of(others < key) & inside) | (bits_of(others.eq(key)) & ((1 << i) - 1))
            self._store(self._place(start) + code.intrinsic("ctpop", precede), self.positions[start + i])

    def _store(self, place: Vec, position: Vec) -> None:
        """Into the result, if the place is wanted."""
        self.code.store(self.code.select(place < self.count, self.result.after(place).address, self.nowhere), position)

    def _merge(self, run: _Run, middle: Vec) -> None:
        code, left, right = self.code, self.code.cell(run.start), self.code.cell(middle)
        place = code.cell(self._place(run.start))
        with as_long_as(code, lambda: (left.get() < middle) & (right.get() < run.stop)):
            a, b = left.get(), right.get()
            takes_left = (run.keys[a] <= run.keys[b]).to(INT64)
            self._store(advance(place), run.position(b + (a - b) * takes_left))
            left.set(a + takes_left)
            right.set(b + 1 - takes_left)
        for rest, end in (left, middle), (right, run.stop):
            with code.loop(rest.get(), end) as i:
                self._store(advance(place), run.position(i))

    def _deal(self, run: _Run) -> None:
        code, start, stop, (low, high) = self.code, run.start, run.stop, run.extremes()
        bits = code.minimum(bit_length(stop - start) - 2, MAX_BUCKET_BITS)
        shift = code.maximum(bit_length(high - low) - bits, 0).to(np.uint64)

        def bucket_of(key: Vec) -> Vec:
            return ((key.to(INT64) - low).to(np.uint64) >> shift).to(INT64)

        marks, buckets = Row(code.array(2**MAX_BUCKET_BITS, INT64), INT64), bucket_of(high) + 1
        with code.loop(0, buckets, 4) as i:
            marks[i] = code.constant(0, INT64, 4)
        with code.loop(start, stop) as i:
            marks[bucket_of(run.keys[i])] += 1

        # Each mark turns from a bucket's size into where its next key goes.
        with code.when(shift.eq(0)):  # the keys of a bucket are equal
            end = code.cell(self._place(start))
            with code.loop(0, buckets) as i:
                marks[i] = advance(end, marks[i])
            with code.loop(start, stop) as i:
                at = marks[bucket := bucket_of(run.keys[i])]
                marks[bucket] = at + 1
                self._store(at, run.position(i))
        with code.when(shift.ne(0)):
            first = code.select(start < self.length, start + self.length, start - self.length)
            joined, end = code.cell(first), code.cell(first)  # small buckets that are neighbours make one run
            with code.loop(0, buckets) as i:
                marks[i] = begin = advance(end, marks[i])
                with code.when(end.get() - joined.get() > LEAF):
                    self._postpone(joined.get(), begin)
                    joined.set(begin)
            self._postpone(joined.get(), end.get())
            with code.loop(start, stop) as i:
                at = marks[bucket := bucket_of(key := run.keys[i])]
                marks[bucket], self.keys[at], self.positions[at] = at + 1, key, run.position(i)


def argsort(code: Function, keys: Row, length: Vec, workspace: Row, result: Row, count: Vec) -> None:
    _Sort(code, keys.dtype, length, workspace, result, count).run(keys)
