"""The time by which the run on this thread must end, if it has one, and the means to end it sooner."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from fuseflow import errors


class _Thread(threading.local):
    deadline: float | None = None
    cancellation: Cancellation | None = None


_thread = _Thread()


@contextmanager
def time_limit(milliseconds: float) -> Iterator[None]:
    """Gives this thread's runs so long, unless they have a deadline already."""
    outer = _thread.deadline
    _thread.deadline = time.monotonic() + milliseconds / 1000 if outer is None else outer
    try:
        yield
    finally:
        _thread.deadline = outer


class Cancellation:
    """Lets one thread end the runs of others: their deadline is then now."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self.sleepers: set[threading.Event] = set()

    def cancel(self) -> None:
        self.is_cancelled = True
        for event in self.sleepers.copy():
            event.set()

    @contextmanager
    def watching(self, seconds: float | None) -> Iterator[None]:
        """Puts this thread's runs under it, and gives them so long."""
        outer = _thread.deadline, _thread.cancellation
        _thread.deadline, _thread.cancellation = None if seconds is None else time.monotonic() + seconds, self
        try:
            yield
        finally:
            _thread.deadline, _thread.cancellation = outer


def sleep_until(event: threading.Event) -> None:
    """Returns when it is set, or at the deadline."""
    sleepers = _thread.cancellation.sleepers if _thread.cancellation else set()
    sleepers.add(event)
    try:
        event.wait(seconds_left())
    finally:
        sleepers.discard(event)


def seconds_left() -> float | None:
    if _thread.cancellation and _thread.cancellation.is_cancelled:
        return 0
    return None if _thread.deadline is None else max(_thread.deadline - time.monotonic(), 0)


def timed_out() -> errors.DeadlineExceededError:
    return errors.DeadlineExceededError(None, None, "Timed out waiting for the run to finish")


def check_deadline() -> None:
    if seconds_left() == 0:
        raise timed_out()
