"""Streams that move many elements at a time.

A reader says how many elements it is sure to need, and a stream waits, fails or has effects only for those. So the
pipeline does what it would do one element at a time. A stream may also have more elements `ready` where nobody can
tell, as the rest of a file's block is; the next stream may take those too, and so work ahead in its turn.

An error in one element does not end a stream: the next request gets the next element. A request may go through any
number of elements, so streams look at the clock as they go. One that times out loses no element.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from fuseflow import errors
from fuseflow.frontend.chunks.columns import Chunk
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.ir import deadlines

Element = Sequence[Any]
Stream = Iterator[Element]

MAX_CHUNK = 4096  # elements; by then a chunk's own cost is nothing


class _Asker(threading.local):
    resources: Resources | None = None


_asker = _Asker()


def for_session(resources: Resources, function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function that takes from streams. Those of a shared iterator outlive the session that started them."""
    outer, _asker.resources = _asker.resources, resources
    try:
        return function(*arguments)
    finally:
        _asker.resources = outer


def check_running() -> None:
    if _asker.resources is not None:
        _asker.resources.check_open()
    deadlines.check_deadline()


class Chunks(Iterator[Element]):
    ready = 0  # how many elements it has computed and not yet given
    has_ended = False
    _chunk = Chunk(0, ())
    _held: Exception | None = None  # the error that comes after the ready elements

    def _more(self, needed: int) -> Chunk | None:
        """Any number of further elements, or None at the end."""
        raise NotImplementedError

    def _hold(self, error: Exception) -> None:
        """Keeps an error for the request that gets to it. A timeout will recur by itself."""
        self._held = None if isinstance(error, errors.DeadlineExceededError) else error

    def fill(self, needed: int = 1) -> bool:
        """Has at least one element be ready, unless the stream has ended."""
        while not self.ready:
            if self._held is not None:
                error, self._held = self._held, None
                try:
                    raise error
                finally:
                    del error  # its traceback holds this frame, and the cycle would keep the streams' threads alive
            if self.has_ended:
                return False
            check_running()
            if (chunk := self._more(min(needed, MAX_CHUNK))) is None:
                self.has_ended = True
            else:
                self._chunk, self.ready = chunk, chunk.size
        return True

    def at_hand(self) -> int:
        """How many elements can be had without waiting."""
        return self.ready

    def _advance(self, count: int) -> None:
        self.ready -= count
        if not self.ready:  # an array that nothing here holds can be given to the user without a copy
            self._chunk = Chunks._chunk

    def take(self, needed: int, most: float | None = None) -> Chunk | None:
        """At least one element, and by default no more than are needed."""
        if not (self.ready or self.fill(needed)):
            return None
        chunk, count = self._chunk, int(min(self.ready, needed if most is None else most))
        first = chunk.size - self.ready
        self._advance(count)
        return chunk.part(first, first + count)

    def gather(self, needed: int, most: int) -> Chunk | None:
        """All that are needed, unless an error or the end comes first. It raises nothing: `fill` will."""
        chunks, count = [], 0
        try:
            while self.ready or (self._held is None and (count < needed or self.at_hand())):
                if count >= most or (chunk := self.take(max(needed - count, 1), most - count)) is None:
                    break
                chunks.append(chunk)
                count += chunk.size
        except Exception as error:
            self._hold(error)
        return Chunk.joined(chunks) if chunks else None

    def skip(self, count: int) -> int:
        """Passes over so many elements, none of which may fail, and gives how many there were."""
        self._advance(passed := min(self.ready, count))
        return passed if passed == count or self.has_ended else passed + self._skip(count - passed)

    def _skip(self, count: int) -> int:
        """A stream that can spare itself the work of making them has its own."""
        skipped = 0
        while skipped < count and self.fill(count - skipped):
            self._advance(step := min(self.ready, count - skipped))
            skipped += step
        return skipped

    def __next__(self) -> Element:
        if not (self.ready or self.fill()):
            raise StopIteration
        element = self._chunk.row(self._chunk.size - self.ready)
        self._advance(1)
        return element


class _OneByOne(Chunks):
    def __init__(self, elements: Stream) -> None:
        self._elements = elements

    def _more(self, needed: int) -> Chunk | None:
        rows: list[Element] = []
        try:
            while len(rows) < needed and (element := next(self._elements, None)) is not None:
                rows.append(element)
        except Exception as error:
            if not rows:
                raise
            self._hold(error)
        return Chunk.of_rows(rows) if rows else None


def chunked(stream: Stream) -> Chunks:
    return stream if isinstance(stream, Chunks) else _OneByOne(stream)


class Blocks(Chunks):
    """A source whose chunks an iterator gives."""

    def __init__(self, chunks: Iterator[Chunk]) -> None:
        self._chunks = chunks

    def _more(self, needed: int) -> Chunk | None:
        return next(self._chunks, None)
