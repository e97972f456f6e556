"""Union-find. Every step on a machine with a GPU comes here, and would wait 100 ms to import networkx's."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class DisjointSets(Generic[T]):
    """Anything that has not been joined is in a set of its own."""

    def __init__(self) -> None:
        self.parents: dict[T, T] = {}

    def find(self, member: T) -> T:
        """The member that stands for its set."""
        parents = self.parents
        while (parent := parents.setdefault(member, member)) != member:
            parents[member] = member = parents[parent]
        return member

    def join(self, member: T, others: Iterable[T]) -> None:
        root = self.find(member)
        for other in others:
            self.parents[self.find(other)] = root

    def sets(self, order: Callable[[T], Any]) -> list[list[T]]:
        """Those of the members that it has met, each in this order, and in that of their first members."""
        found: dict[T, list[T]] = {}
        for member in sorted(self.parents, key=order):
            found.setdefault(self.find(member), []).append(member)
        return list(found.values())
