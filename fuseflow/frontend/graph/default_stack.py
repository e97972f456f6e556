"""The per-thread stack behind the default graph and the default session."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")


class DefaultStack(threading.local, Generic[T]):
    def __init__(self) -> None:
        self.items: list[T] = []

    def top(self) -> T | None:
        return self.items[-1] if self.items else None

    @contextmanager
    def using(self, item: T) -> Iterator[T]:
        """Makes `item` the default. Exits may come in any order and from any thread, as InteractiveSession's do."""
        items = self.items
        items.append(item)
        try:
            yield item
        finally:
            del items[next(i for i in reversed(range(len(items))) if items[i] is item)]
