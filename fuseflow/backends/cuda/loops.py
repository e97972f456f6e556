"""Generates a chain of loop nests. A block takes some rows through all of them, with a barrier after each."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from fuseflow.backends.code import Vec, stored_as
from fuseflow.backends.cuda.kernel import THREADS, VECTOR_BYTES, WARP, Kernel
from fuseflow.backends.cuda.schedules import Schedule, schedule_of, team_size
from fuseflow.backends.elementwise import apply
from fuseflow.backends.indexing import evaluate, index_type
from fuseflow.backends.reducing import Accumulator
from fuseflow.backends.scope import Scope
from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.stages import LoopNest, Store, estimate, extent
from fuseflow.ir.target import Target

BUSY_THREADS = 512  # on each multiprocessor, to hide the latency of memory


class _ThreadScope(Scope):
    aligned: set[Vec]

    def scalar(self, dim: Dim) -> Vec:
        return evaluate(self.code, dim, self.atoms, index_type(dim))

    def alignment(self, buffer: Vec, offset: Dim, dtype: np.dtype) -> int:
        if self.axis is None or buffer not in self.aligned:
            return dtype.itemsize
        is_whole = dims.substitute(offset, {self.axis: 0}) % self.lanes == 0
        return dtype.itemsize * (self.lanes if is_whole else 1)

    def combine(self, store: Store, value: Vec) -> None:
        code, dtype = self.code, value.dtype
        address = self.pointers[store.buffer].at(self.scalar(store.offset), dtype)
        if dtype.itemsize >= 4 and (store.combine == "add" or (store.combine, dtype.kind) == ("maximum", "i")):
            op = "max" if store.combine == "maximum" else "fadd" if dtype.kind == "f" else "add"
            code.atomic(op, address, value, 'syncscope("device") monotonic')
            return
        bits = np.dtype(f"u{dtype.itemsize}")
        with code.forever() as done:
            old = code.atomic("or", address, code.constant(0, bits), "monotonic")
            new = apply(store.combine, [old.bits(stored_as(dtype)).to(dtype), value], dtype)
            code.jump(done, code.compare_exchange(address, old, new.to(stored_as(dtype)).bits(bits), "monotonic"))


class _Nest:
    """One stage of a chain, of which each block does `span` points."""

    def __init__(self, call: p.StageCall, nest: LoopNest, schedule: Schedule, team: int, span: Dim) -> None:
        self.call, self.nest, self.schedule, self.team, self.span = call, nest, schedule, team, span
        self.slots = THREADS // team  # points at a time

    def emit(self, kernel: Kernel, block: Vec) -> None:
        code, points, thread = kernel.code, self.schedule.points, kernel.thread
        sizes = kernel.sizes(frozenset(self.nest.sizes) | dims.symbols_of(self.span))
        scope = _ThreadScope(code, self.nest, kernel.pointers(self.call), sizes)
        scope.aligned = {
            kernel.arguments[pointer] for pointer in self.call.pointers if pointer.offset % VECTOR_BYTES == 0
        }
        if self.schedule.along_terms:
            slot, member = thread >> (self.team.bit_length() - 1), thread & (self.team - 1)
        else:
            slot, member = thread & (self.slots - 1), thread >> (self.slots.bit_length() - 1)
        dtype = index_type(points + self.span + THREADS)
        first, total = block.to(dtype) * scope.scalar(self.span).to(dtype), scope.scalar(points).to(dtype)
        end = code.minimum(first + scope.scalar(self.span).to(dtype), total)
        with self._passes(kernel, first, end) as start:
            point = start + slot.to(dtype)
            if self.team == 1:
                with code.when(point < end):
                    self._alone(self._at(scope, self.nest.axes, point))
            else:
                self._in_team(
                    kernel, self._at(scope, self.nest.axes, code.minimum(point, end - 1)), member, point < end
                )

    @contextmanager
    def _passes(self, kernel: Kernel, first: Vec, end: Vec) -> Iterator[Vec]:
        if dims.proves_le(1, self.span) and dims.proves_le(self.span, self.slots):
            yield first
        else:
            with kernel.code.loop(first, end, self.slots) as start:
                yield start

    def _at(self, scope: Scope, axes: Sequence[Symbol], flat: Vec) -> Scope:
        """The scope of the `flat`-th point, or vector of points, of some axes."""
        lanes = self.schedule.lanes if self.schedule.vector_axis in axes else 1
        shape = [extent(axis) // (lanes if axis is axes[-1] else 1) for axis in axes]
        number = Symbol("point", 0, dims.product(shape))
        scope.atoms[number] = flat
        index = [
            i * (lanes if axis is axes[-1] else 1) for axis, i in zip(axes, dims.unflatten_index(number.dim, shape))
        ]
        return scope.entered({axis: scope.scalar(i) for axis, i in zip(axes, index)}, lanes)

    def _accumulate(self, scope: Scope, position: int, member: Vec | int, active: Vec | None) -> Accumulator:
        code, node, terms = scope.code, self.nest.nodes[position], self.schedule.terms
        total = Accumulator(code, node, self.schedule.lanes, terms // self.team)
        dtype = index_type(terms + THREADS)
        count = scope.scalar(terms).to(dtype)
        # A count that is the same for all members lets the loop be unrolled.
        with code.when(code.vec(True, bool) if active is None else active), code.loop(0, count, self.team) as start:
            term = start + code.vec(member, dtype).to(dtype)
            with code.when(code.vec(True, bool) if terms % self.team == 0 else term < count):
                inner = self._at(scope, self.nest.inner_axes, term)
                total.add(inner.values[node.args[0]].splat(inner.lanes))
                if node.op == "scan":
                    inner.values[position] = total.partial()
                inner.make_stores(inner=True)
        return total

    def _own_result(self, total: Accumulator) -> Vec:
        return total.across_lanes() if self.schedule.along_terms else total.partial()

    def _finish(self, scope: Scope, position: int, value: Vec) -> None:
        scope.values[position] = value.to(self.nest.nodes[position].dtype)
        scope.emit_ready()
        scope.make_stores(inner=False)

    def _alone(self, scope: Scope) -> None:
        if (position := self.nest.reduction) is None:
            scope.make_stores(inner=False)
        else:
            self._finish(scope, position, self._own_result(self._accumulate(scope, position, 0, None)))

    def _in_team(self, kernel: Kernel, scope: Scope, member: Vec, active: Vec) -> None:
        code, position = kernel.code, self.nest.reduction
        assert position is not None
        total = self._accumulate(scope, position, member, active)
        value = self._own_result(total)
        step = 1 if self.schedule.along_terms else self.slots  # from one member's thread to the next's
        end = step * self.team
        while step < min(WARP, end):
            others = [kernel.shuffle(value.lane(lane), step) for lane in range(value.lanes)]
            value, step = total.combined(value, code.joined(others)), 2 * step
        if step < end:
            size = value.lanes * value.dtype.itemsize
            place = kernel.shared(THREADS * value.lanes, value.dtype).at(kernel.thread * size)
            alignment = min(size, VECTOR_BYTES)
            code.store(place, value, align=alignment)
            kernel.barrier()
        with code.when(active & member.eq(0)):
            for distance in range(step, end, step):
                value = total.combined(
                    value, code.load(place.at(distance * size), value.dtype, value.lanes, align=alignment)
                )
            self._finish(scope, position, value)
        if step < end and not dims.proves_le(self.span, self.slots):
            kernel.barrier()


class ChainOfNests:
    def __init__(self, calls: Sequence[p.StageCall], rows: Dim, target: Target) -> None:
        self.calls = calls
        nests = [call.stage for call in calls if isinstance(call.stage, LoopNest)]
        schedules = [schedule_of(nest, rows if len(nests) > 1 else 1) for nest in nests]
        if len(nests) == 1:
            (nest,), (schedule,) = nests, schedules
            team = team_size(nest, schedule, target.threads * BUSY_THREADS // max(1, estimate(schedule.points)))
            self.stages = [_Nest(calls[0], nest, schedule, team, THREADS // team)]
            self.blocks = dims.ceil_div(schedule.points, THREADS // team)
            return
        widths = [max(1, estimate(schedule.points // rows)) for schedule in schedules]
        needed = max(width * team_size(nest, s, 1) for nest, s, width in zip(nests, schedules, widths))
        count = max(1, min(THREADS // needed, -(-estimate(rows) // target.threads)))  # of rows in a block
        self.stages = [
            _Nest(call, nest, s, team_size(nest, s, THREADS // (width * count)), s.points // rows * count)
            for call, nest, s, width in zip(calls, nests, schedules, widths)
        ]
        self.blocks = dims.ceil_div(rows, count)

    def outline(self, show: Callable[[Dim], str]) -> list[Any]:
        """What its code depends on, beside its stages."""
        return [
            (
                x.team,
                x.schedule.lanes,
                x.schedule.along_terms,
                *map(show, (x.span, x.schedule.points, x.schedule.terms)),
            )
            for x in self.stages
        ]

    def emit(self, kernel: Kernel, block: Vec) -> None:
        for stage in self.stages:
            if stage is not self.stages[0]:
                kernel.barrier()
            stage.emit(kernel, block)
