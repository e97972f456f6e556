"""The threads that work ahead of a stream's reader."""

from __future__ import annotations

import contextlib
import math
import os
import queue
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any

from fuseflow import errors
from fuseflow.frontend.chunks.columns import Chunk
from fuseflow.frontend.data.chunked import MAX_CHUNK, Chunks, Stream, chunked, for_session
from fuseflow.frontend.inputs.buffers import Buffer
from fuseflow.frontend.lowering.resources import Request, Resources
from fuseflow.ir import deadlines

IDLE_SECONDS = 0.5  # a worker that has had no job for so long ends
WORTH_A_THREAD = 5e-4  # seconds of work; handing it over and back costs about a tenth of that
COMPILING_ABSENCES = 2  # a reader's first steps say nothing of its later ones
MIN_AWAY_SHARE = 0.1  # of the time that it waits


class Workers:
    """At most `count` threads, which start as there are jobs for them.

    If the jobs `only_compute`, whoever waits for one is among those threads, which spares a core the handovers.
    """

    def __init__(self, count: int, only_compute: bool, resources: Resources) -> None:
        self._count, self._waiters_help = count - only_compute, only_compute
        self._resources, self._process = resources, 0

    def submit(self, job: Callable[[], Any]) -> Request:
        if self._process != os.getpid():  # a fork has none of the threads
            self._process, self._lock, self._running = os.getpid(), threading.Lock(), 0
            self._jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        request = Request(lambda request: None)  # a run that times out leaves it for the next
        with self._lock:
            self._jobs.put((job, request))
            if self._running < self._count:
                threading.Thread(target=self._work, name="map", daemon=True).start()
                self._running += 1
        return request

    def wait(self, request: Request) -> Any:
        while self._waiters_help and not request.is_answered:
            try:
                job, other = self._jobs.get_nowait()
            except queue.Empty:
                break
            self._do(job, other)
            if isinstance(error := other.error, errors.DeadlineExceededError | KeyboardInterrupt):
                other.answer()  # with no result, so it is done again
                raise error
        return self._resources.wait(request)

    def _do(self, job: Callable[[], Any], request: Request) -> None:
        try:
            self._resources.check_open()
            request.answer(for_session(self._resources, job))
        except BaseException as error:
            request.answer(error=error)  # type: ignore[arg-type]

    def _work(self) -> None:
        while True:
            try:
                self._do(*self._jobs.get(timeout=IDLE_SECONDS))
            except queue.Empty:
                with self._lock:
                    if self._jobs.empty():
                        self._running -= 1
                        return


def _weight(item: Any) -> int:
    return item.size if isinstance(item, Chunk) else 1


class _Ahead(Buffer):
    """Chunks and errors. Its capacity counts elements."""

    _elements = 0

    def _room(self) -> float:
        return self._elements < self.capacity

    def _add(self, items: list[Any]) -> None:
        self._elements += sum(map(_weight, items))
        super()._add(items)

    def _remove(self, count: int) -> list[Any]:
        items = super()._remove(count)
        self._elements -= sum(map(_weight, items))
        return items


def _read_ahead(source: Chunks, buffer: Buffer, resources: Resources, dropped: deadlines.Cancellation) -> None:
    def next_item() -> Any:
        try:
            return dropped.watch(None, lambda: for_session(resources, source.take, 1, MAX_CHUNK))
        except BaseException as error:  # the reader raises it when it gets there
            return error

    with contextlib.suppress(errors.CancelledError):
        while True:
            resources.wait(buffer.put([next_item()]))
            resources.check_open()
            if source.has_ended:
                return


def _drop(buffer: Buffer, dropped: deadlines.Cancellation) -> None:
    buffer.close(True)
    dropped.cancel()


class Prefetched(Chunks):
    """A thread reads ahead from the first request until the stream ends or is dropped, or the session closes."""

    def __init__(self, source: Stream, size: int, resources: Resources) -> None:
        self._buffer, self._resources, dropped = _Ahead("prefetch", size), resources, deadlines.Cancellation()
        self._source = chunked(source)
        arguments = self._source, self._buffer, resources, dropped
        self._unstarted = [threading.Thread(target=_read_ahead, args=arguments, name="prefetch", daemon=True)]
        weakref.finalize(self, _drop, self._buffer, dropped).atexit = False

    def start(self) -> Prefetched:
        if self._unstarted:
            self._unstarted.pop().start()
        return self

    def at_hand(self) -> int:
        return self.ready or (0 if self._held else len(self._buffer.items))

    def _skip(self, count: int) -> int:
        return self._source.skip(count) if self._unstarted else super()._skip(count)

    def _more(self, needed: int) -> Chunk | None:
        self.start()
        [item] = self._resources.wait(self._buffer.take(1, list))
        if isinstance(item, BaseException):
            raise item
        return item


class Absences:
    """How long a reader has been away between its requests, and how long it has waited."""

    def __init__(self) -> None:
        self.count, self.away, self.waited = 0, 0.0, 0.0

    def note(self, seconds: float) -> None:
        if seconds > WORTH_A_THREAD / 2:
            self.count += 1
            self.away += seconds if self.count > COMPILING_ABSENCES else 0

    @property
    def are_worth_filling(self) -> bool:
        return self.away > MIN_AWAY_SHARE * self.waited


class PrefetchedIfUseful(Prefetched):
    """For a stream without effects. While its reader comes straight back for more, a thread would only slow both."""

    def __init__(self, source: Stream, size: int, resources: Resources, absences: Absences) -> None:
        super().__init__(source, size, resources)
        self._absences, self._left_at = absences, math.inf

    def _more(self, needed: int) -> Chunk | None:
        if not self._unstarted:
            return super()._more(needed)
        self._absences.note((began := time.perf_counter()) - self._left_at)
        if self._absences.are_worth_filling:
            return super()._more(needed)
        try:
            return self._source.take(needed, MAX_CHUNK)
        finally:
            self._left_at = time.perf_counter()
            self._absences.waited += self._left_at - began if self._absences.count >= COMPILING_ABSENCES else 0
