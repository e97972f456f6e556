"""A run that begins by taking its input from queues or iterators does that first, and feeds it to the rest.

The rest is then compiled for the shapes that the input has, as any fed step is, and need not leave native code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from fuseflow.frontend.blocking import SOURCES, handles_of
from fuseflow.frontend.pruning import Needed, Target, prune
from fuseflow.frontend.tensor import Operation, Tensor

# Ops that only say where the input comes from, and may run in both stages.
_ADDRESSING = ("Const", "Identity", "IteratorFromStringHandleV2", "PlaceholderWithDefault")


class Runs(Protocol):
    def run(self, values: Iterable[Any]) -> list[Any]: ...


CallMaker = Callable[[Sequence[Target], Sequence[Tensor]], Runs]


class Staged:
    def __init__(self, first: Runs, used: list[int], rest: Runs) -> None:
        self.first, self.used, self.rest = first, used, rest

    def run(self, values: Iterable[Any]) -> list[Any]:
        values = list(values)
        return self.rest.run(values + self.first.run([values[i] for i in self.used]))


def _is_addressing(op: Operation) -> bool:
    return op.type in _ADDRESSING or (not op.inputs and [y.dtype.name for y in op.outputs] == ["resource"])


def _leading_sources(fetches: Sequence[Target], fed: set[Tensor], needed: Needed) -> list[Operation]:
    """The ops that take input and wait for nothing. None, if another op of the run might be what they wait for."""
    sources = [op for op in needed.ops if op.type in SOURCES]
    if not sources:
        return []
    awaited = {*fetches, *(x for op in needed.ops for x in needed.before(op))}
    sources = [
        op for op in sources if op not in awaited and all(x is op or _is_addressing(x) for x in prune([op], fed).ops)
    ]
    return [] if any(handles_of(op) for op in needed.ops if op not in sources) else sources


def staged_call(fetches: Sequence[Target], feeds: Sequence[Tensor], make: CallMaker) -> Runs:
    fed = set(feeds)
    needed = prune(fetches, fed)
    taken = [op.outputs[i] for op in _leading_sources(fetches, fed, needed) for i in sorted(needed.outputs[op])]
    if not taken or set(fetches) <= set(taken):
        return make(fetches, feeds)
    read = {x for op in prune(taken, fed).ops for x in op.inputs}
    used = [i for i, feed in enumerate(feeds) if feed in read]
    return Staged(make(taken, [feeds[i] for i in used]), used, make(fetches, [*feeds, *taken]))
