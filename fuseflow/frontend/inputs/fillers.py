"""A queue runner's enqueue op, run for many elements at a time.

That is possible where it enqueues a pure function of what one reader or one dequeue gives. A thread takes no more
elements than the queue has room for, and the one that would then wait, so it is never further ahead than in TensorFlow.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from typing import Any

from fuseflow import errors
from fuseflow.frontend.chunks.columns import Chunk
from fuseflow.frontend.chunks.costs import Cost
from fuseflow.frontend.chunks.programs import Program, States, all_inside, is_pure, is_seeded, program_for
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.inputs.queue_ops import Queue
from fuseflow.frontend.inputs.readers import Reader
from fuseflow.frontend.lowering.pruning import prune
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.frontend.ops.random.philox import first_state

_SOURCES = "QueueDequeueV2", "ReaderReadV2"


def _is_plain_handle(x: Tensor) -> bool:
    return not (x.op.inputs or x.op.control_inputs)


def _before(enqueue: Operation) -> list[Any]:
    return [*enqueue.inputs[1:], *enqueue.control_inputs]


def _source_of(enqueue: Operation) -> Operation | None:
    if enqueue.type != "QueueEnqueueV2":
        return None
    targets = _before(enqueue)
    sources = [op for op in prune(targets).ops if op.type in _SOURCES]
    if len(sources) != 1 or sources[0].control_inputs:
        return None
    if not all(map(_is_plain_handle, [enqueue.inputs[0], *sources[0].inputs])):
        return None
    ops = all_inside(prune(targets, sources[0].outputs).ops)
    return sources[0] if all(is_pure(op) and not op.type.startswith("Placeholder") for op in ops) else None


class Filler:
    """One enqueue op in one session. All the threads that run it share this."""

    def __init__(self, enqueue: Operation, source: Operation, threads: int, resources: Resources) -> None:
        self.enqueue, self.source, self.threads, self.resources = enqueue, source, threads, resources
        self._cost, self._lock, self._promised = Cost(), threading.Lock(), 0
        self._programs: dict[tuple[int, ...], Program | None] = {}
        self._ordinary = resources.make_step([enqueue], source.outputs)
        self._names = resources.make_step([enqueue.inputs[0], *source.inputs], [])([])

    def _program(self, elements: Chunk) -> Program | None:
        ranks = tuple(x.ndim for x in elements.row(0))
        with self._lock:
            if ranks not in self._programs:
                fed = self.source.outputs
                program = program_for(_before(self.enqueue), fed, dict(zip(fed, ranks)), self.resources)
                self._programs[ranks] = program if program and program.strides is not None else None
            return self._programs[ranks]

    def _reserved(self, program: Program, count: int) -> States:
        """The states of the seeded ops for so many elements. Other runs may draw from the same streams."""
        states = {}
        for op in filter(is_seeded, program.states):
            with self._lock:
                try:
                    self.resources.read(op)
                except KeyError:
                    self.resources.assign([(op, first_state(op.attrs["seed"], op.attrs["seed2"]))])
            states[op] = self.resources.advance(op, (program.strides or {})[op] * count)
        return states

    def _taken(self, count: int) -> tuple[Sequence[Any], Exception | None]:
        """At least one element, and the error that came in place of the next, if one did."""
        resources = self.resources
        queue = resources.find(self._names[-1], Queue)
        if self.source.type == "ReaderReadV2":
            return resources.find(self._names[1], Reader).read_present(resources, queue, count)
        return [resources.wait(queue.dequeue()), *queue.buffer.take_present(count - 1)], None

    def _results(self, elements: Chunk) -> Chunk | None:
        if (program := self._program(elements)) is None:
            return None
        began = time.thread_time()
        states = self._reserved(program, elements.size)
        if (outcome := program.run(elements.size, elements.columns, {}, states)) is None:
            for op in states:  # its elements will draw again
                self.resources.advance(op, -((program.strides or {})[op] * elements.size))
            return None
        self._cost.note(elements.size, time.thread_time() - began, outcome.bytes)
        return Chunk(elements.size, outcome.columns)

    def _put_singly(self, elements: Chunk, queue: Queue) -> None:
        """Other threads would have gone on with the elements after one that fails."""
        failures = []
        for i in range(elements.size):
            try:
                if results := self._results(elements.part(i, i + 1)):
                    self.resources.wait(queue.enqueue(*results.row(0)))
                else:
                    self._ordinary(elements.row(i))
            except errors.OpError as error:
                failures.append(error)
                if self.threads == 1:
                    break
        if failures:
            raise failures[0]

    def run(self) -> None:
        queue = self.resources.find(self._names[0], Queue)
        with self._lock:
            count = int(max(1, min(queue.buffer.demand() + 1 - self._promised, self._cost.piece())))
            self._promised += count
        try:
            rows, error = self._taken(count)
            elements = Chunk.of_strings(*zip(*rows)) if self.source.type == "ReaderReadV2" else Chunk.of_rows(rows)
            results = self._results(elements)
            request = queue.enqueue_chunk(results) if results else None
        finally:
            with self._lock:
                self._promised -= count
        if request:
            self.resources.wait(request)
        else:
            self._put_singly(elements, queue)
        if error:
            raise error


def filler_for(enqueue: Any, threads: int, resources: Resources) -> Filler | None:
    """`threads` is how many its queue runner has."""

    def make() -> Filler | None:
        return Filler(enqueue, source, threads, resources) if (source := _source_of(enqueue)) else None

    return resources.ensure((enqueue, Filler), make) if isinstance(enqueue, Operation) else None
