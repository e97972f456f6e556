"""The time by which the run on this thread must end, if it has one, and the means to end it sooner."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from fuseflow import errors

T = TypeVar("T")


class _Thread(threading.local):
    deadline: float | None = None
    cancellation: Cancellation | None = None


_thread = _Thread()


def _under(deadline: float | None, cancellation: Cancellation | None, function: Callable[[], T]) -> T:
    """No context manager, since Ctrl-C can skip the exit of one, and every later run would then be late."""
    outer = _thread.deadline, _thread.cancellation
    try:
        _thread.deadline, _thread.cancellation = deadline, cancellation
        return function()
    finally:
        _thread.deadline, _thread.cancellation = outer


def within(milliseconds: float, function: Callable[[], T]) -> T:
    """Gives the runs in this call so long, unless they have a deadline already."""
    return _under(_thread.deadline or time.monotonic() + milliseconds / 1000, _thread.cancellation, function)


class Cancellation:
    """Lets one thread end the runs of others: their deadline is then now."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self.sleepers: set[threading.Event] = set()

    def cancel(self) -> None:
        self.is_cancelled = True
        for event in self.sleepers.copy():
            event.set()

    def watch(self, seconds: float | None, function: Callable[[], T]) -> T:
        """Puts the runs in this call under it, and gives them so long."""
        return _under(None if seconds is None else time.monotonic() + seconds, self, function)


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
