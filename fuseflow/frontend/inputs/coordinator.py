"""`tf.train.Coordinator`, which stops a group of threads together, and `LooperThread`."""

from __future__ import annotations

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from fuseflow import errors
from fuseflow.exports import export

POLL_SECONDS = 0.01  # between looks at the threads, while `join` waits for them to end or for a stop

_log = logging.getLogger("fuseflow")


@export("train.Coordinator")
class Coordinator:
    """Any thread may ask for a stop, with an exception or without. `join` raises the first such exception."""

    def __init__(self, clean_stop_exception_types: Iterable[type[BaseException]] | None = None) -> None:
        types = (errors.OutOfRangeError,) if clean_stop_exception_types is None else clean_stop_exception_types
        self._clean_stop_exception_types = tuple(types)
        self._lock = threading.Lock()
        self._stop_event = threading.Event()
        self._error: BaseException | None = None
        self._registered_threads: set[threading.Thread] = set()
        self.joined = False

    def request_stop(self, ex: Any = None) -> None:
        """`ex` is the reason, if it is an error: an exception, or what `sys.exc_info()` gives."""
        error = ex[1] if isinstance(ex, tuple) else ex
        if isinstance(error, self._clean_stop_exception_types):
            error = None
        if error is not None and not isinstance(error, BaseException):
            error = sys.exception() or ValueError(f"request_stop takes an exception or sys.exc_info(), not {ex!r}")
        with self._lock:
            if self.joined and error is not None:
                raise error  # nothing else would report it
            if not self._stop_event.is_set():
                if error is not None:
                    _log.info("Error reported to Coordinator: %r", error)
                self._error = self._error or error
                self._stop_event.set()

    def clear_stop(self) -> None:
        with self._lock:
            self.joined, self._error = False, None
            self._stop_event.clear()

    def should_stop(self) -> bool:
        return self._stop_event.is_set()

    @contextmanager
    def stop_on_exception(self) -> Iterator[None]:
        """A context whose exception becomes a request to stop."""
        try:
            yield
        except BaseException as error:
            self.request_stop(error)

    def wait_for_stop(self, timeout: float | None = None) -> bool:
        """Whether a stop was asked for within so many seconds."""
        return self._stop_event.wait(timeout)

    def register_thread(self, thread: threading.Thread) -> None:
        """Has `join` wait for this thread."""
        with self._lock:
            self._registered_threads.add(thread)

    def join(
        self,
        threads: Iterable[threading.Thread] | None = None,
        stop_grace_period_secs: float = 120,
        ignore_live_threads: bool = False,
    ) -> None:
        """Waits for these threads and the registered ones. After a stop, they have a grace period in which to end."""
        with self._lock:
            group = self._registered_threads.union(threads or ())
        while any(thread.is_alive() for thread in group) and not self.wait_for_stop(POLL_SECONDS):
            pass
        end = time.monotonic() + stop_grace_period_secs
        for thread in group:
            if thread.is_alive():
                thread.join(max(end - time.monotonic(), 0))
        with self._lock:
            self.joined, self._registered_threads = True, set()
        self.raise_requested_exception()
        if stragglers := [thread.name for thread in group if thread.is_alive()]:
            message = f"Coordinator stopped with threads still running: {' '.join(stragglers)}"
            if not ignore_live_threads:
                raise RuntimeError(message)
            _log.info(message)

    def raise_requested_exception(self) -> None:
        if self._error is not None:
            raise self._error


@export("train.LooperThread")
class LooperThread(threading.Thread):
    """Calls `target`, or `run_loop`, until the coordinator stops: every so many seconds, or with None at once."""

    def __init__(
        self,
        coord: Coordinator,
        timer_interval_secs: float | None,
        target: Callable[..., Any] | None = None,
        args: Any = None,
        kwargs: Any = None,
    ) -> None:
        if not isinstance(coord, Coordinator):
            raise ValueError(f"'coord' argument must be a Coordinator: {coord}")
        if target is None and (args or kwargs):
            raise ValueError("'args' and 'kwargs' argument require that you also pass 'target'")
        super().__init__(daemon=True)
        self._coord, self._timer_interval_secs = coord, timer_interval_secs
        self._call = target, args or (), kwargs or {}
        coord.register_thread(self)

    @staticmethod
    def loop(
        coord: Coordinator,
        timer_interval_secs: float | None,
        target: Callable[..., Any],
        args: Any = None,
        kwargs: Any = None,
    ) -> LooperThread:
        """A LooperThread that has been started."""
        thread = LooperThread(coord, timer_interval_secs, target, args, kwargs)
        thread.start()
        return thread

    def run(self) -> None:
        with self._coord.stop_on_exception():
            self.start_loop()
            due = time.monotonic()
            while not self._coord.wait_for_stop(due - time.monotonic()):
                due += self._timer_interval_secs or 0
                self.run_loop()
            self.stop_loop()

    def start_loop(self) -> None:
        """Called when the thread starts."""

    def stop_loop(self) -> None:
        """Called when the thread stops."""

    def run_loop(self) -> None:
        target, args, kwargs = self._call
        if target is not None:
            target(*args, **kwargs)
