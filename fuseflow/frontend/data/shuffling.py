"""The stream of `Dataset.shuffle`."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from fuseflow.frontend.chunks.columns import Chunk, Column, Dense, Listed, Parts, Picked, Ragged, detached, runs_of
from fuseflow.frontend.data.chunked import Chunks, Stream, chunked

DRAWS_AHEAD = 512
MAX_COPIED_BYTES = 2**14  # of an element's array; a larger one is kept as an object, so that growing copies none
MAX_ARENA_ITEMS = 256  # of an element's array, on average; beyond that it is quicker to copy each by itself


def _with_room(array: np.ndarray, used: int, count: int) -> np.ndarray:
    if count <= len(array):
        return array
    larger = np.empty((max(count, 2 * used), *array.shape[1:]), array.dtype)
    larger[:used] = array[:used]
    return larger


def _is_small(column: Column) -> bool:
    return isinstance(column, Ragged) and column.sizes.size > 0 and column.flat.size <= MAX_ARENA_ITEMS * len(column)


class _Arena:
    """Small arrays of many shapes, end to end. When it is full, those that still wait move to a new one."""

    def __init__(self, like: Ragged) -> None:
        self.flat, self.end = like.flat[:0], 0
        self.sizes, self.spans = like.sizes[:0], np.zeros((0, 2), np.int64)  # each slot's start and length

    def put(self, slots: np.ndarray, column: Ragged, used: int, count: int) -> None:
        if self.end + len(column.flat) > len(self.flat):
            kept, starts = runs_of(self.flat, *self.spans[:used].T)
            self.flat, self.end = np.empty(2 * (len(kept) + len(column.flat)) + used, kept.dtype), len(kept)
            self.flat[: self.end], self.spans[:used, 0] = kept, starts[:-1]
        self.sizes, self.spans = _with_room(self.sizes, used, count), _with_room(self.spans, used, count)
        starts = column.starts
        self.sizes[slots], self.spans[slots, 0] = column.sizes, self.end + starts[:-1]
        self.spans[slots, 1] = starts[1:] - starts[:-1]
        self.flat[self.end : (end := self.end + len(column.flat))] = column.flat
        self.end = end

    def take(self, slots: np.ndarray) -> Ragged:
        flat, starts = runs_of(self.flat, *self.spans[slots].T)
        sizes, self.sizes[slots], self.spans[slots] = self.sizes[slots], 0, 0
        return Ragged(flat, sizes, starts)


class _Shelf:
    """One component of the waiting elements, by their slots. It keeps the form of the columns while they have one."""

    def __init__(self, like: Column) -> None:
        self.like, self.parts = like.pick(np.zeros(0, np.int64)), list[_Shelf]()
        if isinstance(like, Parts):
            self.parts = list(map(_Shelf, like.parts))
        self.arena = _Arena(like.ragged()) if _is_small(like) else None
        stored = self._stored(like)
        self.is_listed = not (self.parts or self.arena) and (stored is None or stored[:1].nbytes > MAX_COPIED_BYTES)
        self.array = np.empty(0, object) if self.is_listed or stored is None else stored[:0]

    def _stored(self, column: Column) -> np.ndarray | None:
        like = self.like
        if isinstance(like, Picked):
            return column.index if isinstance(column, Picked) and column.base is like.base else None
        if isinstance(like, Dense) and isinstance(column, Dense | Picked):
            return array if (array := column.stacked()).shape[1:] == like.array.shape[1:] else None
        return None

    def put(self, slots: np.ndarray, column: Column, used: int, count: int) -> None:
        """`used` slots have been filled before, and with these `count` have."""
        if self.parts and isinstance(column, Parts):
            for shelf, part in zip(self.parts, column.parts):
                shelf.put(slots, part, used, count)
            return
        if self.arena and isinstance(column, Ragged) and column.sizes.shape[1] == self.arena.sizes.shape[1]:
            self.arena.put(slots, column, used, count)
            return
        if self.is_listed or (stored := self._stored(column)) is None:
            if not self.is_listed:
                self.array = np.fromiter(self.take(np.arange(used)).items(), object, used)
                self.is_listed, self.parts, self.arena = True, [], None
            items = column.items() if isinstance(column, Listed | Picked) else map(detached, column.items())
            stored = np.fromiter(items, object, len(slots))
        self.array = _with_room(self.array, used, count)
        self.array[slots] = stored

    def take(self, slots: np.ndarray) -> Column:
        like = self.like
        if self.parts and isinstance(like, Parts):
            return Parts(like.spec, [shelf.take(slots) for shelf in self.parts])
        if self.arena:
            return self.arena.take(slots)
        found = self.array[slots]
        if not self.is_listed:
            return Picked(like.base, found) if isinstance(like, Picked) else Dense(found)
        return Listed(found.tolist())


class Shuffled(Chunks):
    """Draws from the next `size` elements, as TensorFlow does for the same random words.

    If it `is_exact`, another pass may go on with the words, so it draws for no element that is not needed.
    """

    def __init__(self, source: Stream, size: int, words: Iterator[int], is_exact: bool) -> None:
        self._source, self._size, self._words = chunked(source), size, words
        self._ahead = 0 if is_exact else DRAWS_AHEAD
        self._shelves: list[_Shelf] = []
        self._order: list[int] = []  # the slots of the waiting elements, from `_first` on
        self._free: list[int] = []
        self._first = self._used = 0

    def _store(self, chunk: Chunk) -> None:
        reused = min(chunk.size, len(self._free))
        count = self._used + chunk.size - reused
        slots = [*self._free[len(self._free) - reused :], *range(self._used, count)]
        del self._free[len(self._free) - reused :]
        self._shelves, index = self._shelves or list(map(_Shelf, chunk.columns)), np.array(slots)
        for shelf, column in zip(self._shelves, chunk.columns):
            shelf.put(index, column, self._used, count)
        self._used = count
        self._order += slots

    def _more(self, needed: int) -> Chunk | None:
        order, size, most = self._order, self._size, max(needed, self._ahead)
        while (missing := size - (len(order) - self._first)) > 0:
            if (chunk := self._source.take(missing + needed - 1, missing + most - 1)) is None:
                break
            self._store(chunk)
        first, waiting = self._first, len(order) - self._first
        if not (count := min(most, waiting if missing > 0 else 1 - missing)):
            return None
        words = np.fromiter(itertools.islice(self._words, count), np.int64, count)
        steps = np.arange(count)
        chosen = first + steps + words % np.minimum(min(size, waiting), waiting - steps)
        for here, there in enumerate(chosen.tolist(), first):
            order[here], order[there] = order[there], order[here]
        self._free += (slots := order[first : first + count])
        self._first += count
        if 2 * self._first > len(order):
            del order[: self._first]
            self._first = 0
        index = np.array(slots)
        return Chunk(count, [shelf.take(index) for shelf in self._shelves])
