"""The contents of a queue in one session, and the requests that wait for elements or for room."""

from __future__ import annotations

import heapq
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from fuseflow import errors
from fuseflow.frontend.lowering.resources import Request


class _Put(Request):
    items: deque[Any]  # those that are not yet in


class _Take(Request):
    items: list[Any]  # those that it has so far
    count: int
    accepts_fewer: bool
    combine: Callable[[list[Any]], Any]


class Buffer:
    """First in, first out. Requests are served in order, an element at a time, so one may exceed the capacity."""

    reserve = 0  # how many elements stay in until it is closed

    def __init__(self, name: str, capacity: int) -> None:
        self.name, self.capacity = name, capacity if capacity >= 0 else float("inf")
        self.items: Any = deque()
        self.is_closed = False
        self._lock = threading.Lock()
        self._puts: deque[_Put] = deque()
        self._takes: deque[_Take] = deque()

    def _room(self) -> float:
        return self.capacity - len(self.items)

    def _add(self, items: list[Any]) -> None:
        self.items.extend(items)

    def _remove(self, count: int) -> list[Any]:
        return [self.items.popleft() for _ in range(count)]

    def _give_back(self, items: list[Any]) -> None:
        self.items.extendleft(reversed(items))

    def put(self, items: Iterable[Any]) -> Request:
        put = _Put(self._withdraw)
        put.items = deque(items)
        with self._lock:
            if self.is_closed:
                raise errors.CancelledError(None, None, f"The queue '{self.name}' is closed.")
            self._puts.append(put)
            self._serve()
        return put

    def take(self, count: int, combine: Callable[[list[Any]], Any], accepts_fewer: bool = False) -> Request:
        """Asks for `combine(elements)`. With `accepts_fewer`, a closed queue gives what it has left."""
        take = _Take(self._withdraw)
        take.items, take.count, take.accepts_fewer, take.combine = [], count, accepts_fewer, combine
        with self._lock:
            self._takes.append(take)
            self._serve()
        return take

    def take_present(self, count: int) -> list[Any]:
        """At most so many, of those that can be had without waiting."""
        found: list[Any] = []
        with self._lock:
            while not self._takes and (more := min(count - len(found), len(self.items) - self.reserve)) > 0:
                found += self._remove(more)
                self._serve()
        return found

    def demand(self) -> float:
        """How many more elements could be put without waiting."""
        with self._lock:
            asked = sum(take.count - len(take.items) for take in self._takes)
            return self._room() + asked - sum(len(put.items) for put in self._puts)

    def close(self, cancel_pending: bool = False) -> None:
        with self._lock:
            self.is_closed = True
            while cancel_pending and self._puts:
                self._puts.popleft().answer(error=errors.CancelledError(None, None, "Enqueue operation was cancelled"))
            self._serve()

    def _withdraw(self, request: _Put | _Take) -> None:
        with self._lock:
            if isinstance(request, _Put) and request in self._puts:
                self._puts.remove(request)
            elif isinstance(request, _Take) and request in self._takes:
                self._takes.remove(request)
                self._give_back(request.items)
            self._serve()

    def _serve(self) -> None:
        while (self._puts and self._serve_put(self._puts[0])) or (self._takes and self._serve_take(self._takes[0])):
            pass

    def _serve_put(self, put: _Put) -> bool:
        """Whether anything changed."""
        count = len(put.items)
        self._add([put.items.popleft() for _ in range(int(min(count, max(self._room(), 0))))])
        if not put.items:
            self._puts.popleft().answer()
        return put.is_answered or len(put.items) < count

    def _serve_take(self, take: _Take) -> bool:
        has_ended = self.is_closed and not self._puts
        if has_ended and len(take.items) + len(self.items) < take.count:
            self._give_back(take.items)
            take.items = []
            if not (take.accepts_fewer and self.items):
                message = (
                    f"The queue '{self.name}' is closed and has insufficient elements "
                    f"(requested {take.count}, current size {len(self.items)})"
                )
                self._takes.popleft().answer(error=errors.OutOfRangeError(None, None, message))
                return True
            take.count = len(self.items)
        count = min(take.count - len(take.items), len(self.items) - (0 if has_ended else self.reserve))
        take.items += self._remove(count)
        if len(take.items) == take.count:
            self._takes.popleft()
            try:
                take.answer(take.combine(take.items))
            except Exception as error:  # it belongs to the thread that asked, which need not be this one
                take.answer(error=error)
        return take.is_answered or count > 0


class ShufflingBuffer(Buffer):
    """Gives its elements in random order."""

    def __init__(self, name: str, capacity: int, reserve: int, words: Iterator[int]) -> None:
        super().__init__(name, capacity)
        self.items, self.reserve, self._words = [], reserve, words

    def _remove(self, count: int) -> list[Any]:
        items, removed = self.items, []
        for _, word in zip(range(count), self._words):
            index = word % len(items)
            items[index], items[-1] = items[-1], items[index]
            removed.append(items.pop())
        return removed

    def _give_back(self, items: list[Any]) -> None:
        self.items += reversed(items)


class _Ranked(tuple[Any, ...]):
    """An element that compares by its first component alone. Then `heapq` breaks ties as TensorFlow does."""

    def __lt__(self, other: Any) -> bool:
        return bool(self[0] < other[0])


class PriorityBuffer(Buffer):
    """Gives the element whose first component is least."""

    def __init__(self, name: str, capacity: int) -> None:
        super().__init__(name, capacity)
        self.items = []

    def _add(self, items: list[Any]) -> None:
        for element in items:
            heapq.heappush(self.items, _Ranked(element))

    def _remove(self, count: int) -> list[Any]:
        return [list(heapq.heappop(self.items)) for _ in range(count)]

    def _give_back(self, items: list[Any]) -> None:
        """A request never holds a part of what it asks for."""

    def _serve_take(self, take: _Take) -> bool:
        """A batch is in order, so it is taken all at once."""
        has_ended = self.is_closed and not self._puts
        return (has_ended or len(self.items) >= take.count) and super()._serve_take(take)
