"""The walk and the sort that building, importing and running a graph need. Neither recurses, as graphs can be deep.

networkx has both, but takes 100 ms to import, so only the tools and the libraries use it.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, KeysView, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(starts: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> KeysView[T]:
    """`starts` and all that `neighbours` leads to from them: a set, in the order in which they were found.

    `neighbours` is called once for each, depth first.
    """
    found = dict.fromkeys(starts)
    pending = list(found)
    while pending:
        for item in neighbours(pending.pop()):
            if item not in found:
                found[item] = None
                pending.append(item)
    return found.keys()


def in_order(items: Sequence[T], before: Callable[[T], Iterable[T]], name: Callable[[T], str]) -> list[T]:
    """`items`, each after those that `before` gives for it, and otherwise in the order that they have."""
    waiting, users = [0] * len(items), defaultdict[T, list[int]](list)
    for i, item in enumerate(items):
        for source in before(item):
            waiting[i] += 1
            users[source].append(i)
    ready, ordered = [i for i, count in enumerate(waiting) if not count], []
    while ready:
        ordered.append(items[heapq.heappop(ready)])
        for i in users.get(ordered[-1], ()):
            waiting[i] -= 1
            if not waiting[i]:
                heapq.heappush(ready, i)
    if len(ordered) < len(items):
        stuck = next(item for item, count in zip(items, waiting) if count)
        raise ValueError(f"The graph has a cycle that is not a loop; '{name(stuck)}' depends on it")
    return ordered
