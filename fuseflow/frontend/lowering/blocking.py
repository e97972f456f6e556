"""The order of a step's ops when some may block, such that those that no edge orders do not deadlock each other.

Such an op makes its request as soon as its inputs are ready, and waits for the answer only when nothing else can run.
"""

from __future__ import annotations

import heapq
from collections import defaultdict

from fuseflow import dtypes
from fuseflow.frontend.graph.registry import Blocking
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.pruning import Needed, with_inner

PY_FUNCS = ("PyFunc", "PyFuncStateless")


def _takes_part(op: Operation) -> bool:
    return op.definition.blocking is not None


def _is_handle(x: Tensor) -> bool:
    return x.dtype is dtypes.resource or x.op.type in ("ConditionalAccumulator", "SparseConditionalAccumulator")


def handles_of(op: Operation) -> list[Tensor]:
    """The resources on which an op, or one in its blocks, waits or ends a wait."""
    return [x for part in filter(_takes_part, with_inner(op)) for x in part.inputs if _is_handle(x)]


def lets_others_run(op: Operation) -> bool:
    """Whether other runs may begin and end during it: it waits, or calls the user's Python."""
    return any(part.type in PY_FUNCS for part in with_inner(op)) or bool(handles_of(op))


def polled_by(op: Operation) -> list[Operation]:
    """The variables that it watches for other runs' writes, if it is a loop or holds one."""
    return [owner for part in with_inner(op) if "regions" in part.attrs for owner in part.attrs["regions"].polled]


def orders_runs(op: Operation) -> bool:
    """Whether a program can use it to put another run's write before a read of its own."""
    may_be = "regions" in op.attrs or op.type in PY_FUNCS or _takes_part(op)
    return may_be and (lets_others_run(op) or bool(polled_by(op)))


def blocking_order(needed: Needed, overlaps_python: bool) -> list[Operation]:
    """The ops in the order to lower them. One that is there twice asks the first time and waits the second."""
    handles: dict[Operation, set[object]] = {op: set(found) for op in needed.ops if (found := handles_of(op))}
    if overlaps_python:  # any of them may be what another waits for
        handles |= {op: {PY_FUNCS} for op in needed.ops if op.type in PY_FUNCS}
    if len(handles) < 2:
        return needed.ops
    users: defaultdict[Operation, list[Operation]] = defaultdict(list)
    missing: dict[Operation, int] = {}
    for op in needed.ops:
        sources = {x.op if isinstance(x, Tensor) else x for x in needed.before(op)} & needed.outputs.keys()
        missing[op] = len(sources)
        for source in sources:
            users[source].append(op)

    def urgency(op: Operation) -> tuple[bool, bool, int]:
        """Which of the ops that have asked waits first: the least.

        Take `a = p.dequeue()` and `b = q.dequeue()`, with `q.enqueue(a)` still to come. That enqueue could end b's
        wait, so b goes last. Among the waits that nothing to come could end, one that holds up another queue op, as a
        does, goes before one that holds up none: another thread may be waiting for that op.
        """
        later, pending = {op}, [op]
        while pending:
            fresh = set(users[pending.pop()]) - later
            later |= fresh
            pending += fresh
        may_be_ended = any(handles[op] & handles[other] for other in unasked - later)
        return may_be_ended, unasked.isdisjoint(later - {op}), op.index

    ready = [(op.index, op) for op in needed.ops if not missing[op]]
    order: list[Operation] = []
    waiting: list[Operation] = []
    unasked = set(handles)
    while ready or waiting:
        if ready:
            _, op = heapq.heappop(ready)
            if op in handles and op.definition.blocking is not Blocking.ENDS_WAITS:
                waiting.append(op)
                # Any other runs whole, when its turn comes.
                if op.definition.blocking is Blocking.WAITS or op.type in PY_FUNCS:
                    order.append(op)
                    unasked.discard(op)
                continue
        else:
            waiting.remove(op := min(waiting, key=urgency))
        unasked.discard(op)
        if not order or order[-1] is not op:
            order.append(op)
        for user in users[op]:
            missing[user] -= 1
            if not missing[user]:
                heapq.heappush(ready, (user.index, user))
    return order
