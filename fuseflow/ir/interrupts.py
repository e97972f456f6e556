"""Holds Ctrl-C back while Python walks a step that writes, so that it acts only where those writes are whole."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class HeldInterrupts:
    """Within this, SIGINT waits for `allowed` or for the end. Python runs handlers on the main thread alone."""

    def __init__(self, is_needed: bool) -> None:
        self._is_needed = is_needed and threading.current_thread() is threading.main_thread()
        self._handler: Callable[..., Any] | None = None
        self._is_holding = False
        self._arrived: list[tuple[Any, ...]] = []

    def _receive(self, *arguments: Any) -> None:
        self._arrived.append(arguments)
        self._deliver()

    def _deliver(self) -> None:
        while self._arrived and self._handler and not self._is_holding:
            self._handler(*self._arrived.pop())

    def __enter__(self) -> None:
        if self._is_needed and callable(handler := signal.getsignal(signal.SIGINT)):
            self._handler, self._is_holding = handler, True
            signal.signal(signal.SIGINT, self._receive)

    def __exit__(self, *exception: object) -> None:
        self._is_holding = False
        if self._handler and signal.getsignal(signal.SIGINT) == self._receive:  # a host call may have set another
            signal.signal(signal.SIGINT, self._handler)
        self._deliver()

    @contextmanager
    def allowed(self, is_point: bool = True) -> Iterator[None]:
        self._is_holding = not is_point
        self._deliver()
        yield
        self._is_holding = True
