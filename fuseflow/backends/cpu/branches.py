"""Shares out kernels that are each too small to split, where they touch no common buffer, among the threads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fuseflow.ir import Expr, dims
from fuseflow.ir import plan as p

MIN_BRANCH_WORK = 200_000  # operations on elements; with fewer, handing them to a thread costs more than it saves


class Branches(NamedTuple):
    """Runs of kernels that are independent of each other."""

    runs: list[list[p.Kernel]]


def _shared_out(kernels: list[p.Kernel]) -> Iterator[p.Kernel | Branches]:
    runs: list[list[p.Kernel]] = [[]]
    works = [0]
    for kernel in kernels:
        if works[-1] >= MIN_BRANCH_WORK:
            runs.append([])
            works.append(0)
        runs[-1].append(kernel)
        works[-1] += dims.evaluate(kernel.work, {})
    if works[-1] < MIN_BRANCH_WORK and len(runs) > 1:
        runs[-2:] = [runs[-2] + runs[-1]]
    yield from [Branches(runs)] if len(runs) > 1 else kernels


def with_branches(commands: Iterable[p.Command]) -> Iterator[p.Command | Branches]:
    waiting: list[p.Kernel] = []
    touched: set[p.Buffer] = set()
    written: set[p.Buffer] = set()
    for command in commands:
        if isinstance(command, p.Reserve) and command.slot not in touched:
            yield command
            continue
        is_small = isinstance(command, p.Kernel) and command.is_whole and not isinstance(command.work, Expr)
        calls = command.calls if isinstance(command, p.Kernel) else ()
        if not is_small or any(call.touched & written or call.written & touched for call in calls):
            yield from _shared_out(waiting)
            waiting, touched, written = [], set(), set()
        if isinstance(command, p.Kernel) and is_small:
            waiting.append(command)
            touched.update(*(call.touched for call in calls))
            written.update(*(call.written for call in calls))
        else:
            yield command
    yield from _shared_out(waiting)
