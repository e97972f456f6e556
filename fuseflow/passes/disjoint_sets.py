"""Union-find. Every step on a machine with a GPU comes here, and would wait 100 ms to import networkx's."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Generic, TypeVar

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

    def join(self, a: T, b: T) -> None:
        self.parents[self.find(a)] = self.find(b)
