"""The stream that takes from several others in turn."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator

import numpy as np

from fuseflow.frontend.chunks.columns import Chunk
from fuseflow.frontend.data.ahead import WORTH_A_THREAD, Prefetched
from fuseflow.frontend.data.chunked import MAX_CHUNK, Chunks, Stream, chunked
from fuseflow.frontend.lowering.resources import Resources

Opener = Callable[[], Stream]

BLOCKS_AHEAD = 2  # of each stream that has a thread


class Interleaved(Chunks):
    """Takes `block` elements from each of `cycle` streams in turn. One that ends makes way for the next.

    With `resources`, a stream that proves slow gets a thread.
    """

    def __init__(
        self, openers: Iterator[Opener], cycle: int = 1, block: int = 1, resources: Resources | None = None
    ) -> None:
        self._openers, self._cycle, self._block, self._resources = openers, cycle, block, resources
        self._slots: dict[int, Chunks] = {}
        self._turn, self._taken, self._has_more = 0, 0, True

    def _pass_turn(self) -> None:
        self._turn, self._taken = (self._turn + 1) % self._cycle, 0

    def _open_after(self, turn: int) -> int:
        return min((each for each in self._slots if each > turn), default=min(self._slots, default=0))

    def _schedule(self) -> list[int]:
        """The slots of the next elements, as far as they are ready."""
        slots, cycle, block = self._slots, self._cycle, self._block
        turn, run, order = self._turn, block - self._taken, list[int]()
        left: dict[int, int] = {}
        while (turn in slots or not self._has_more) and len(order) < MAX_CHUNK:
            if turn not in slots:
                turn = self._open_after(turn)
            count = min(run, ready := left.get(turn, slots[turn].ready))
            order += [turn] * count
            left[turn] = ready - count
            if count < run:
                run -= count
                break
            turn, run = (turn + 1) % cycle, block
        self._turn, self._taken = turn, block - run
        return order

    def _merged(self) -> Chunk:
        order = self._schedule()
        if len(order) == 1 or min(order) == max(order):
            chunk = self._slots[order[0]].take(len(order))
            assert chunk is not None
            return chunk
        counts = np.bincount(order).tolist()
        chunks = [chunk for turn, count in enumerate(counts) if count and (chunk := self._slots[turn].take(count))]
        places = np.empty(len(order), np.int64)
        places[np.argsort(order, kind="stable")] = np.arange(len(order))
        return Chunk.joined(chunks).pick(places)

    def _more(self, needed: int) -> Chunk | None:
        slots, turn = self._slots, self._turn
        if turn not in slots and self._has_more:
            if start := next(self._openers, None):
                slots[turn] = chunked(start())
            self._has_more = start is not None
        if turn not in slots:
            self._turn, self._taken = self._open_after(turn), 0
            return Chunk(0, ()) if slots else None
        slot, began = slots[turn], time.perf_counter()
        if not slot.fill(needed if self._cycle == 1 else min(needed, self._block - self._taken)):
            del slots[turn]
            self._pass_turn()
            return Chunk(0, ())
        is_slow = time.perf_counter() - began > WORTH_A_THREAD / 2
        chunk = slot.take(1, MAX_CHUNK) if self._cycle == 1 else self._merged()
        if is_slow and self._resources and not isinstance(slot, Prefetched):
            slots[turn] = Prefetched(slot, BLOCKS_AHEAD * self._block, self._resources).start()
        return chunk
