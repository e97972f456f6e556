"""A run that begins by taking its input from queues or iterators does that first, and feeds it to the rest.

The rest is then compiled for the shapes that the input has, as any fed step is, and need not leave native code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.blocking import handles_of
from fuseflow.frontend.lowering.pruning import Needed, Target, prune
from fuseflow.runtime.devices.devices import Devices

# Ops that only say where the input comes from, and may run in both parts.
_ADDRESSING = ("Const", "Identity", "IteratorFromStringHandleV2", "PlaceholderWithDefault")
_OBSERVABLE = ("Assert", "CheckNumerics", "PyFunc")


class Runnable(Protocol):
    def run(self, values: Iterable[Any]) -> list[Any]: ...


CallMaker = Callable[[Sequence[Target], Sequence[Tensor]], Runnable]


class InputFirst:
    def __init__(self, first: Runnable, used: list[int], rest: Runnable) -> None:
        self.first, self.used, self.rest = first, used, rest

    def run(self, values: Iterable[Any]) -> list[Any]:
        values = list(values)
        return self.rest.run(values + self.first.run([values[i] for i in self.used]))


def _is_addressing(op: Operation) -> bool:
    return op.type in _ADDRESSING or (not op.inputs and [y.dtype.name for y in op.outputs] == ["resource"])


def _leading_sources(fetches: Sequence[Target], fed: set[Tensor], needed: Needed) -> list[Operation]:
    """The ops that take input and wait for nothing. None, if another op of the run might be what they wait for."""
    sources = [op for op in needed.ops if op.definition.is_source]
    if not sources:
        return []
    awaited = {*fetches, *(x for op in needed.ops for x in needed.before(op))}
    sources = [
        op for op in sources if op not in awaited and all(x is op or _is_addressing(x) for x in prune([op], fed).ops)
    ]
    return [] if any(handles_of(op) for op in needed.ops if op not in sources) else sources


def _holds_up_others(sources: Sequence[Operation], fetches: Sequence[Target], needed: Needed, devices: Devices) -> bool:
    """Whether the input is on another task, or another device has work that must not wait for it, since it may fail."""
    if not any(op.device for op in needed.ops):
        return False
    if any(devices.home_of(x.op) != devices.task for op in sources for x in handles_of(op)):
        return True
    after = set(sources)
    for op in needed.ops:
        if any((x.op if isinstance(x, Tensor) else x) in after for x in needed.before(op)):
            after.add(op)
    ends = {x.op if isinstance(x, Tensor) else x for x in fetches}
    apart = [op for op in needed.ops if op.type in _OBSERVABLE or (op in ends and op.inputs)]
    return not {devices.matching(op)[0] for op in apart if op not in after} <= {
        devices.matching(op)[0] for op in sources
    }


def with_input_first(fetches: Sequence[Target], feeds: Sequence[Tensor], make: CallMaker, devices: Devices) -> Runnable:
    fed = set(feeds)
    needed = prune(fetches, fed)
    sources = _leading_sources(fetches, fed, needed)
    taken = [op.outputs[i] for op in sources for i in sorted(needed.outputs[op])]
    if not taken or set(fetches) <= set(taken) or _holds_up_others(sources, fetches, needed, devices):
        return make(fetches, feeds)
    first = prune(taken, fed).ops
    read = {x for op in first for x in (*op.inputs, *(y for other in op.control_inputs for y in other.outputs))}
    used = [i for i, feed in enumerate(feeds) if feed in read]
    return InputFirst(make(taken, [feeds[i] for i in used]), used, make(fetches, [*feeds, *taken]))
