"""Runs the partitions of a step that are in one task: a thread for each device, and the first error stops them all."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.lowering.rank_guesses import Journal, WrongRanks, current_journal, with_journal
from fuseflow.ir import Symbol, deadlines
from fuseflow.ir.dims import evaluate
from fuseflow.ir.executable import Runner, Turn
from fuseflow.ir.interpreter import bind_sizes
from fuseflow.passes.partitioning import Segment
from fuseflow.runtime.compiler import compile_module
from fuseflow.runtime.devices.constraints import PartitionedStep
from fuseflow.runtime.devices.devices import Devices, task_of
from fuseflow.runtime.threads import spawn
from fuseflow.runtime.turns import Binding
from fuseflow.runtime.variables import VariableStore, on_host

MAX_RUNNERS = 256  # of one segment: one for each combination of shapes

Values = dict[int, np.ndarray]  # by slot
Variables = Sequence[Any] | Mapping[int, Any]  # their ops, by the numbers that the segments use


class VariableChanged(Exception):
    """A variable is not as it was when the step was compiled."""

    def __init__(self, error: errors.OpError) -> None:
        super().__init__(error)
        self.error = error


class Rendezvous(deadlines.Cancellation):
    """One run of a step in one task: the values that it has so far, and the segments that they came from."""

    def __init__(self) -> None:
        super().__init__()
        self.values: Values = {}
        self.arrived: set[int] = set()
        self.error: BaseException | None = None
        self.has_acted = False  # whether it has done what cannot be done again
        self._news = threading.Condition()

    def deliver(self, segment: int, values: Values) -> None:
        with self._news:
            self.values.update(values)
            self.arrived.add(segment)
            self._news.notify_all()

    def fail(self, error: BaseException) -> None:
        with self._news:
            self.error = self.error or error
            self._news.notify_all()
        self.cancel()

    def recv(self, segments: Sequence[int]) -> bool:
        """Waits until they have sent their values. False if the run has failed."""
        with self._news:
            if not self._news.wait_for(
                lambda: self.error or self.arrived.issuperset(segments), deadlines.seconds_left()
            ):
                raise deadlines.timed_out()
        return self.error is None


class CompiledSegment:
    def __init__(self, segment: Segment, variables: Variables, store: VariableStore, devices: Devices) -> None:
        self.segment, module = segment, segment.module
        read, written = ([variables[number] for number in numbers] for numbers in (segment.read, segment.written))
        initialises = any(owner not in store.arrays for owner in written)
        counts = len(segment.inputs), len(segment.outputs)
        executable = compile_module(module, segment.device, devices, *counts, initialises)
        # Segments that write take turns, so no update is lost.
        self.binding = Binding(
            executable, store, read, dict(enumerate(written, counts[1])), bool(written), segment.is_open
        )
        self.acts = bool(written) or module.body.calls_host
        self._runners: dict[tuple[Any, ...], Runner] = {}

    def _checked(self, variables: Sequence[Any], sizes: Mapping[Symbol, int]) -> Iterator[Any]:
        for array, owner, guard in zip(variables, self.binding.read, self.segment.guards):
            if array is None:
                message = f"Attempting to use uninitialized value {owner.name}"
                raise VariableChanged(errors.FailedPreconditionError(None, None, message))
            shape = tuple(evaluate(size, sizes) for size in guard.shape) if sizes else guard.shape
            if array.shape != shape or array.dtype != guard.dtype:
                message = f"The variable {owner.name} changed from {guard!r} to shape {list(array.shape)} during a step"
                raise VariableChanged(errors.AbortedError(None, None, message))
            yield array if self.binding.executable.adopt(array) is array else self.binding.adopted(owner)

    def _runner(self, arrays: Sequence[Any]) -> Runner:
        module = self.segment.module
        shapes = tuple(array.shape for array in arrays) if module.symbols else ()
        if (runner := self._runners.get(shapes)) is None:
            sizes: dict[Symbol, int] = {}
            bind_sizes(module.symbols, module.body.params, shapes, sizes)
            if len(self._runners) >= MAX_RUNNERS:
                self._runners.clear()
            runner = self._runners[shapes] = self.binding.executable.runner(sizes)
        return runner

    def run(self, run: Rendezvous, sizes: Mapping[Symbol, int]) -> Values:
        def checked(arrays: list[Any], turn: Turn) -> Sequence[Any]:
            first = len(self.segment.inputs)
            arrays[first:] = self._checked(arrays[first:], sizes)
            run.has_acted |= self.acts
            return self._runner(arrays)(arrays, turn)

        results = self.binding.run(checked, [*map(run.values.__getitem__, self.segment.inputs)])
        return dict(zip(self.segment.outputs, results))


class Partitions:
    """Those of one step on one task. `send(task, segment, values)` takes values to the others."""

    def __init__(
        self, segments: Iterable[Segment], variables: Variables, store: VariableStore, devices: Devices
    ) -> None:
        self.store = store
        self.by_device: defaultdict[str, list[CompiledSegment]] = defaultdict(list)
        self.sends: dict[int, dict[str, set[int]]] = {}
        for segment in segments:
            self.by_device[segment.device].append(CompiledSegment(segment, variables, store, devices))
            remote = self.sends[segment.number] = {}
            for device, slots in segment.sends.items():
                if task_of(device) != task_of(segment.device):
                    remote.setdefault(task_of(device), set()).update(slots)

    def run(
        self,
        run: Rendezvous,
        sizes: Mapping[Symbol, int],
        journal: Journal | None,
        send: Callable[[str, int, Values], None] | None = None,
    ) -> None:
        """Returns when every device has stopped. `run` then has the values, or the error."""
        deadline, resources = deadlines.seconds_left(), self.store.resources
        requests = journal.requests if journal else {}

        def in_order(segments: list[CompiledSegment]) -> None:
            with resources.serving(requests):
                for compiled in segments:
                    number = compiled.segment.number
                    if not run.recv(compiled.segment.recvs):
                        return
                    run.deliver(number, values := compiled.run(run, sizes))
                    for task, slots in self.sends[number].items():
                        assert send is not None
                        send(task, number, {slot: values[slot] for slot in slots})

        def work(segments: list[CompiledSegment]) -> None:
            try:
                run.watch(deadline, lambda: with_journal(journal, in_order, segments))
            except BaseException as error:
                run.fail(error)

        own, *others = [*self.by_device.values()] or [[]]
        ends = [spawn(work, segments) for segments in others]
        work(own)
        try:
            for end in ends if not isinstance(run.error, KeyboardInterrupt) else ():
                end.result()
        except BaseException as error:
            run.fail(error)
            raise
        finally:
            if requests and not isinstance(run.error, WrongRanks):  # which is run again, and then waits for them
                with resources.serving(requests):
                    resources.abandon()


def first_values(feeds: Iterable[Any], sizes: Mapping[Symbol, int], symbols: Sequence[Symbol]) -> Values:
    return dict(enumerate([*map(on_host, feeds), *(np.array(sizes[symbol], np.int64) for symbol in symbols)]))


def fetched(values: Values, slots: Sequence[int]) -> list[np.ndarray]:
    """A slot that is fetched twice gives two arrays."""
    seen: set[int] = set()
    return [values[slot].copy() if slot in seen else seen.add(slot) or values[slot] for slot in slots]  # type: ignore[func-returns-value]


class OnLocalDevices:
    """An executable that takes only the feeds and gives only the fetches: its segments see to the variables."""

    in_place: frozenset[int] = frozenset()

    def __init__(self, step: PartitionedStep, store: VariableStore, devices: Devices) -> None:
        self.step = step
        self.partitions = Partitions(step.parts.segments, step.variables, store, devices)

    def adopt(self, variable: Any) -> Any:
        return variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        def run_all(feeds: list[Any], turn: Turn) -> list[np.ndarray]:
            run = Rendezvous()
            run.values = first_values(feeds, sizes, self.step.lowered.module.symbols)
            self.partitions.run(run, sizes, current_journal())
            if (error := run.error) is None:
                return fetched(run.values, self.step.parts.fetches)
            raise error.error if isinstance(error, VariableChanged) else error

        return run_all
