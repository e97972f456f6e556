"""Remembering what compiling has worked out, in bounded memory and for any number of threads.

A memo may only save time: what it gives must be what the function would give again, whatever was compiled before.
"""

from __future__ import annotations

import functools
import os
import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

MAX_REMEMBERED = 4096  # results of one function. Layers repeat within far fewer, and full memos hold tens of MB

_lock = threading.RLock()
os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def memoised(function: F) -> F:
    """For a pure function whose arguments and results never change, and hold no tensors."""
    return cast(F, functools.lru_cache(MAX_REMEMBERED)(function))


class Interned(Generic[T]):
    """One object for each key, for as long as anything else holds it. Such objects can be compared by identity."""

    def __init__(self) -> None:
        self._objects: weakref.WeakValueDictionary[Hashable, T] = weakref.WeakValueDictionary()
        self.get = self._objects.get

    def add(self, key: Hashable, new: T) -> T:
        """`new`, unless another thread came first. The key must not lead back to it."""
        with _lock:
            return self._objects.setdefault(key, new)


class lazy(Generic[T]):
    """`functools.cached_property`, without the lock that Python 3.11 shares among all the objects of a class."""

    def __init__(self, function: Callable[[Any], T]) -> None:
        self.function, self.name, self.__doc__ = function, function.__name__, function.__doc__

    def __get__(self, owner: Any, kind: Any = None) -> T:
        if owner is None:
            return cast(T, self)
        value = owner.__dict__[self.name] = self.function(owner)
        return value
