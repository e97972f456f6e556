"""Decides how the threads of a block share the points of a loop nest."""

from __future__ import annotations

from typing import NamedTuple

from fuseflow.backends.cuda.kernel import THREADS, VECTOR_BYTES, WARP
from fuseflow.backends.scope import stride_along
from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir.stages import LoopNest, estimate, extent

MIN_VECTOR_POINTS = 2**18  # with fewer, more threads hide latency better than wider accesses would
MAX_LANES = 4
MAX_STRIDED_TERMS = 8  # a thread reads so many neighbours out of its cache about as fast as a team would
MIN_MEMBER_TERMS = 8  # for a team that combines its sums through shared memory


class Schedule(NamedTuple):
    """Each point, or vector of points, goes to a team of threads, which share the terms of its reduction."""

    points: Dim
    terms: Dim
    vector_axis: Symbol | None
    lanes: int
    along_terms: bool  # whether neighbouring threads take neighbouring terms, rather than neighbouring points


def _scattered(nest: LoopNest, axis: Symbol) -> int:
    """How many elements are accessed with gaps, if neighbouring threads take neighbouring places on this axis."""
    own, total = set(nest.axes + nest.inner_axes), 0
    for _, offset, _ in nest.accesses():
        if stride_along(offset, axis, frozenset([axis])) not in (0, 1):
            total += estimate(dims.product(map(extent, own & dims.symbols_of(offset))))
    return total


def _lanes(nest: LoopNest, axis: Symbol) -> int:
    lanes = min(MAX_LANES, VECTOR_BYTES // max(node.dtype.itemsize for node in nest.nodes))
    is_plain = not any(node.guard or node.op == "lookup" for node in nest.nodes) and not _scattered(nest, axis)
    is_large = estimate(dims.product(map(extent, nest.axes + nest.inner_axes))) >= MIN_VECTOR_POINTS
    return lanes if is_plain and is_large and extent(axis) % lanes == 0 else 1


def is_scan(nest: LoopNest) -> bool:
    return any(node.op == "scan" for node in nest.nodes)


def schedule_of(nest: LoopNest, rows: Dim = 1) -> Schedule:
    """No vector of points crosses from one of the `rows` to the next."""
    points, terms = (dims.product(map(extent, axes)) for axes in (nest.axes, nest.inner_axes))
    along_terms = bool(nest.inner_axes) and not is_scan(nest)
    if along_terms and nest.axes:
        along_terms = _scattered(nest, nest.inner_axes[-1]) < _scattered(nest, nest.axes[-1])
    axis = next(reversed(nest.inner_axes if along_terms else nest.axes), None)
    lanes = 1 if axis is None else _lanes(nest, axis)
    if lanes == 1 or (not along_terms and points // rows % lanes != 0):
        return Schedule(points, terms, None, 1, along_terms)
    return (
        Schedule(points, terms // lanes, axis, lanes, True)
        if along_terms
        else Schedule(points // lanes, terms, axis, lanes, False)
    )


def _power_of_two(at_least: int) -> int:
    return 1 << max(0, at_least - 1).bit_length()


def team_size(nest: LoopNest, schedule: Schedule, spare_threads: int) -> int:
    """How many threads take each point, if there are `spare_threads` for each."""
    terms, spare = estimate(schedule.terms), _power_of_two(spare_threads + 1) // 2
    if is_scan(nest):
        return 1
    if schedule.along_terms:
        return min(THREADS, _power_of_two(terms), max(spare, min(WARP, _power_of_two(terms // MAX_STRIDED_TERMS))))
    most = _power_of_two(terms // MIN_MEMBER_TERMS + 1) // 2
    return max(1, min(WARP, spare, most)) if most > 2 else 1
