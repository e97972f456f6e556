"""The base of the resources whose requests wait for a condition: staging areas, accumulators and locks."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from fuseflow.frontend.lowering.resources import Request


class Monitor:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._waiting: dict[Request, tuple[Any, Callable[[], bool], Callable[[], Any]]] = {}

    def when(self, line: Any, is_ready: Callable[[], bool], act: Callable[[], Any]) -> Request:
        """Asks for `act()`, once `is_ready()`. The requests of one line are served in order."""
        with self.changing():
            self._waiting[request := Request(self._withdraw)] = line, is_ready, act
        return request

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Around a change to the state, which may let requests go on."""
        with self._lock:
            yield
            while self._serve_one():
                pass

    def _withdraw(self, request: Request) -> None:
        with self.changing():
            self._waiting.pop(request, None)

    def _serve_one(self) -> bool:
        blocked = set()
        for request, (line, is_ready, act) in self._waiting.items():
            if line not in blocked and is_ready():
                del self._waiting[request]
                request.answer(act())
                return True
            blocked.add(line)
        return False
