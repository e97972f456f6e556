"""Threads for partitions. One may block for ever, so there is no limit to their number, and none delays the exit."""

from __future__ import annotations

import contextvars
import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

IDLE_SECONDS = 30  # after which a thread ends

_idle: list[queue.SimpleQueue[Any]] = []


def _serve(inbox: queue.SimpleQueue[Any]) -> None:
    while True:
        try:
            future, context, function, arguments = inbox.get(timeout=IDLE_SECONDS)
        except queue.Empty:
            try:
                _idle.remove(inbox)
            except ValueError:  # it has just been given work
                continue
            return
        try:
            outcome, value = future.set_result, context.run(function, *arguments)
        except BaseException as error:
            outcome, value = future.set_exception, error
        _idle.append(inbox)
        outcome(value)
        del future, context, function, arguments, outcome, value


def spawn(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
    """Starts the call at once, on another thread."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = queue.SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), name="fuseflow partition", daemon=True).start()
    future: Future[Any] = Future()
    inbox.put((future, contextvars.copy_context(), function, arguments))
    return future


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
