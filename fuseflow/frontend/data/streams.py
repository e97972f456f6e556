"""The transformations that change the order or the number of elements: see chunked.py.

Those that go one element at a time are not generators, which die of any exception, but functions that `iter` calls
until they give None.
"""

from __future__ import annotations

import itertools
import operator
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.chunks.columns import Chunk, Dense, Listed
from fuseflow.frontend.data.chunked import MAX_CHUNK, Blocks, Chunks, Element, Stream, check_running, chunked
from fuseflow.frontend.data.interleaving import Opener
from fuseflow.refusals import invalid

CHEAP_ELEMENTS = 64  # so many rows share one look at the clock, which costs as much as one of them


def stream_of(step: Callable[[], Element | None]) -> Stream:
    return iter(step, None)


def watched(source: Stream, period: int = CHEAP_ELEMENTS) -> Stream:
    """Raises in place of giving an element, once the run's time is up or its session has closed."""
    checks: Iterator[Callable[[], Any]] = itertools.cycle([check_running, *[int] * (period - 1)])
    return map(operator.itemgetter(1), zip(map(operator.call, checks), source))


def applied(source: Stream, function: Callable[[Element], Any]) -> Iterator[Any]:
    """`function` of each element. A call that timed out is made again by the next request."""
    interrupted: list[Element] = []

    def step() -> Any:
        check_running()
        element = interrupted.pop() if interrupted else next(source)
        try:
            return function(element)
        except errors.DeadlineExceededError:
            interrupted.append(element)
            raise

    return stream_of(step)


def early_end(error: errors.OutOfRangeError) -> errors.OpError:
    """For the functions that must give one element for each."""
    return invalid(f"The function raised OutOfRangeError, which may not end this dataset: {error.message}")


def counted(numbers: range) -> Stream:
    def chunks() -> Iterator[Chunk]:
        left = numbers
        while part := left[:MAX_CHUNK]:
            yield Chunk(len(part), [Dense(part.start + np.arange(len(part), dtype=np.int64) * part.step)])
            left = left[MAX_CHUNK:]

    return Blocks(chunks())


class Zipped(Chunks):
    """An error spoils the elements that the streams before it have given."""

    def __init__(self, sources: Sequence[Stream]) -> None:
        self._sources = list(map(chunked, sources))

    def _more(self, needed: int) -> Chunk | None:
        for i, source in enumerate(self._sources):
            try:
                if not source.fill():
                    return None
            except errors.DeadlineExceededError:
                raise
            except BaseException:
                for earlier in self._sources[:i]:
                    next(earlier)
                raise
        count = min((source.ready for source in self._sources), default=1)
        chunks = filter(None, [source.take(count) for source in self._sources])
        return Chunk(count, [column for chunk in chunks for column in chunk.columns])


class Repeated(Chunks):
    """A negative count means for ever, unless a pass is empty."""

    def __init__(self, start: Opener, count: int) -> None:
        self._start, self._left, self._current, self._is_fresh = start, count, chunked(start()), True

    def _end_pass(self) -> None:
        self._left = 0 if self._is_fresh and self._left < 0 else self._left - 1
        if self._left:
            self._current, self._is_fresh = chunked(self._start()), True

    def _skip(self, count: int) -> int:
        left = count
        while left and self._left:
            check_running()
            left -= (skipped := self._current.skip(left))
            self._is_fresh &= not skipped
            if left:
                self._end_pass()
        return count - left

    def _more(self, needed: int) -> Chunk | None:
        if not self._left:
            return None
        if (chunk := self._current.take(needed, MAX_CHUNK)) is None:
            self._end_pass()
            return Chunk(0, ())
        self._is_fresh = False
        return chunk


class Sliced(Chunks):
    def __init__(self, source: Stream, first: int, end: float, stride: int = 1) -> None:
        self._source, self._next, self._end, self._stride = chunked(source), first, end, stride
        self._position = 0

    def _skip(self, count: int) -> int:
        last = min(self._next + (count - 1) * self._stride + 1, self._end)
        self._position += self._source.skip(int(last) - self._position)
        count = len(range(self._next, self._position, self._stride))
        self._next += count * self._stride
        return count

    def _more(self, needed: int) -> Chunk | None:
        position, stride = self._position, self._stride
        if (left := self._end - position) <= 0:
            return None
        needed = int(min(self._next - position + (needed - 1) * stride + 1, left, MAX_CHUNK))
        if (chunk := self._source.take(needed, min(left, MAX_CHUNK))) is None:
            return None
        self._position += chunk.size
        chunk = chunk.part(min(self._next - position, chunk.size), chunk.size, stride)
        self._next += chunk.size * stride
        return chunk


def directed(choices: Stream, sources: Sequence[Stream]) -> Stream:
    """The next element of the stream that each choice numbers, until the choices or all the streams have ended."""
    live = dict(enumerate(sources))

    def take(choice: Element) -> list[Element] | None:
        if choice[0].size != 1 or not 0 <= (index := choice[0].item()) < len(sources):
            raise invalid(f"The choice {choice[0]} is not the index of one of {len(sources)} datasets")
        if index in live and (element := next(live[index], None)) is not None:
            return [element]
        live.pop(index, None)
        return [] if live else None

    return map(operator.itemgetter(0), filter(None, applied(choices, take)))


def _opener_of(chunk: Chunk) -> Opener:
    return lambda: Blocks(iter([chunk]))


def windows(source: Stream, size: int, shift: int, stride: int, drops: bool) -> Stream:
    """Each component of a window is a nested dataset. An error is raised for each window that would hold it."""
    buffer: deque[Any] = deque()
    span, unwanted, has_failed = (size - 1) * stride + 1, 0, False

    def step() -> Element | None:
        nonlocal unwanted, has_failed
        while True:
            try:
                while unwanted:
                    _, unwanted = buffer.popleft() if buffer else next(source), unwanted - 1
                buffer.extend(itertools.islice(source, span - len(buffer)))
                break
            except (errors.CancelledError, errors.DeadlineExceededError):
                raise
            except errors.OpError as error:
                buffer.append(error)
                has_failed = True
        if not buffer or (drops and len(buffer) < span):
            return None
        unwanted, chosen = shift, list(buffer)[::stride]
        if has_failed and (failure := next((x for x in chosen if isinstance(x, errors.OpError)), None)):
            raise failure
        return [_opener_of(Chunk(len(chosen), [Listed(column)])) for column in zip(*chosen)]

    return stream_of(step)


def grouped(keyed: Chunks, size_of: Callable[[int], int]) -> Stream:
    """Pairs of a key and a window of elements that have it, as each fills up; then the rest, in order of key.

    The last component of each element of `keyed` is its key.
    """
    groups: dict[int, list[Element]] = {}
    pending: deque[tuple[int, Element]] = deque()

    def next_pair() -> tuple[int, Element] | None:
        if not pending and (chunk := keyed.take(1, MAX_CHUNK)) is not None:
            keys = map(int, chunk.columns[-1].items())
            pending.extend(zip(keys, Chunk(chunk.size, chunk.columns[:-1]).rows()))
        return pending.popleft() if pending else None

    def step() -> Element | None:
        for key, element in iter(next_pair, None):
            groups.setdefault(key, []).append(element)
            if len(groups[key]) >= size_of(key):
                break
        else:
            if not groups:
                return None
            key = min(groups)
        return [np.array(key, np.int64), _opener_of(Chunk.of_rows(groups.pop(key)))]

    return stream_of(step)


class Cached(Chunks):
    """Once a pass has reached the end, its chunks are the one item of `cache`."""

    def __init__(self, source: Stream, cache: list[list[Chunk]]) -> None:
        self._source, self._cache, self._seen = chunked(source), cache, list[Chunk]()

    def _more(self, needed: int) -> Chunk | None:
        if (chunk := self._source.take(needed, MAX_CHUNK)) is None:
            self._cache[:] = [self._seen]
        else:
            self._seen.append(chunk)
        return chunk


class WithoutErrors(Chunks):
    def __init__(self, source: Stream) -> None:
        self._source = chunked(source)

    def _more(self, needed: int) -> Chunk | None:
        try:
            return self._source.take(needed, MAX_CHUNK)
        except (errors.CancelledError, errors.DeadlineExceededError):
            raise
        except errors.OpError:
            return Chunk(0, ())
