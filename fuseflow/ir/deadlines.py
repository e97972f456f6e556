"""The time by which the run on this thread must end, if it has one."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from fuseflow import errors


class _Thread(threading.local):
    deadline: float | None = None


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


def seconds_left() -> float | None:
    return None if _thread.deadline is None else max(_thread.deadline - time.monotonic(), 0)


def timed_out() -> errors.DeadlineExceededError:
    return errors.DeadlineExceededError(None, None, "Timed out waiting for the run to finish")


def check_deadline() -> None:
    if seconds_left() == 0:
        raise timed_out()
