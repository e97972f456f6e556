"""One combination of fetches and fed tensors, with the steps that have been compiled for it."""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from fuseflow import errors
from fuseflow.frontend.kept_writes import with_kept_writes
from fuseflow.frontend.lowering import LoweredStep, lower_step
from fuseflow.frontend.rank_guesses import Journal, Ranks, WrongRanks, current_journal, keeping
from fuseflow.frontend.step_inputs import Input, StepInputs
from fuseflow.frontend.tensor import Operation, Tensor
from fuseflow.ir import Symbol
from fuseflow.ir.dims import as_atom
from fuseflow.ir.executable import Executable, Interrupted, Runner
from fuseflow.runtime.compiler import collection_paused, compile_step, running_device
from fuseflow.runtime.devices import Devices
from fuseflow.runtime.feeds import check_feed_shape, fed_from_anywhere, feed_array, quiet_context
from fuseflow.runtime.variables import VariableStore

MAX_REMEMBERED_SHAPES = 4096  # per call; past this the look-up table starts again, while the steps stay

Feeds = dict[Tensor, np.ndarray]


def _executable(step: LoweredStep, store: VariableStore, devices: Devices) -> tuple[Executable, bool]:
    """With whether the step is whole. If it is partitioned, the executable sees to the variables itself."""
    default, working = devices.names[0], set[str]()
    placement: Mapping[Operation, str] = {}
    wishes = {(op.device, op.colocated_with): op for op in step.ops if op.device or op.colocated_with}.values()
    if {devices.matching(op)[0] for op in wishes} - {default} or step.inputs.is_shared or devices.offers_choice:
        from fuseflow.runtime import constraints

        placement = constraints.place(step, devices)
        working = constraints.devices_at_work(step, placement)
    step = replace(step, device=min(working, default=default))
    is_whole = len(working) < 2 and not step.inputs.is_shared
    if devices.config.log_device_placement:
        shown = dict.fromkeys(step.ops, running_device(step, devices)) if is_whole else placement
        sys.stderr.writelines(f"{op.name}: ({op.type}): {shown[op]}\n" for op in step.ops if op in shown)
    if is_whole:
        return devices.probe.compile(with_kept_writes(step), lambda step: compile_step(step, devices)), True

    def spread(step: LoweredStep) -> Executable:
        return store.spread(constraints.partition_step(step, placement, default), devices)

    return devices.probe.compile(step, spread), False


class Step:
    """A compiled module, and the conditions under which it is the right one."""

    def __init__(
        self, lowered: LoweredStep, feeds: Sequence[Tensor], fetch_count: int, store: VariableStore, devices: Devices
    ) -> None:
        inputs = lowered.inputs
        self.shapes = {source: value.shape for source, value in inputs.params.items()}
        self.fixed, self.initialised, self.assumptions = inputs.fixed, inputs.initialised, lowered.assumptions
        self.guessed, self.revision = inputs.guessed, devices.revision
        self.executable, is_whole = _executable(lowered, store, devices)
        self.exclusive = is_whole and lowered.exclusive
        position = {feed: i for i, feed in enumerate(feeds)}
        self.fed = [position[source] for source in inputs.params if isinstance(source, Tensor)]
        self.variables = [source for source in inputs.params if is_whole and isinstance(source, Operation)]
        self.uses_all_feeds = self.fed == list(range(len(feeds)))
        self.written = list(enumerate(lowered.written if is_whole else (), fetch_count))
        self.replaced = [(i, owner) for i, owner in self.written if i not in self.executable.in_place]

    def sizes_for(self, feeds: Feeds, variables: dict[Operation, Any]) -> dict[Symbol, int] | None:
        """The values of the step's symbols, or None if it does not serve these inputs."""
        if any((owner in variables) != was for owner, was in self.initialised.items()):
            return None
        if not all(_same_bits(feeds[feed], value) for feed, value in self.fixed.items()):
            return None
        sizes: dict[Symbol, int] = {}
        for source, shape in self.shapes.items():
            actual = (feeds[source] if isinstance(source, Tensor) else variables[source]).shape
            if len(actual) != len(shape):
                return None
            for dim, size in zip(shape, actual):
                symbol = as_atom(dim)
                if size != (sizes.setdefault(symbol, max(size, 2)) if isinstance(symbol, Symbol) else dim):
                    return None
        return sizes if self.assumptions.hold_for(sizes) else None

    def runner(self, sizes: dict[Symbol, int]) -> Runner:
        runner = self.executable.runner(sizes)

        def run_with_journal(arguments: list[Any], lock: Any) -> Sequence[Any]:
            with keeping(current_journal() or Journal()):
                return runner(arguments, lock)

        return run_with_journal if self.guessed else runner


def _same_bits(a: np.ndarray, b: np.ndarray) -> bool:
    return np.array_equal(a, b) if a.dtype == object else a.shape == b.shape and a.tobytes() == b.tobytes()


class Call:
    def __init__(
        self,
        fetches: Sequence[Tensor | Operation],
        feeds: Sequence[Tensor],
        store: VariableStore,
        devices: Devices,
        done: frozenset[Operation] = frozenset(),
    ) -> None:
        self.fetches, self.feeds, self.store, self.devices = fetches, feeds, store, devices
        self.done = done
        self.steps: list[Step] = []
        self._dtypes = [feed.dtype.numpy for feed in feeds]
        self._orders: list[Literal["C"]] = ["C"] * len(feeds)
        self._gpu = devices.gpu
        self._convert: Any = np.asarray if self._gpu is None else functools.partial(fed_from_anywhere, self._gpu)
        self._has_strings = any(dtype.kind == "O" for dtype in self._dtypes)
        tensors = [fetch for fetch in fetches if isinstance(fetch, Tensor)]
        self._fetch_count = len(tensors)
        counter = iter(range(len(tensors)))
        self._positions = [next(counter) if isinstance(fetch, Tensor) else None for fetch in fetches]
        self._guarded: list[int] = []  # the feeds whose values some step has compiled in
        self._found: dict[tuple[Any, ...], tuple[Step, Runner]] = {}
        self._varying_sizes: set[tuple[Input, int]] = set()
        self._varying_values: set[Tensor] = set()
        self._ranks: dict[Operation, Ranks] = {}  # what host calls last returned, where a guess proved wrong

    def run(self, values: Iterable[Any]) -> list[Any]:
        """One result for each fetch. This is the hot path of `Session.run`."""
        converted = map(self._convert, values, self._dtypes, self._orders)
        try:
            arrays: list[np.ndarray] | None = None if self._has_strings else quiet_context().run(list, converted)
        except (OverflowError, TypeError, ValueError):
            arrays = None
        if arrays is None:
            arrays = [feed_array(feed, value, self._gpu) for feed, value in zip(self.feeds, values)]
        store = self.store
        key = (store.layout, *map(_shape_of, arrays))
        if self._guarded:
            key += tuple(tuple(arrays[i].flat) if self._has_strings else arrays[i].tobytes() for i in self._guarded)
        step, runner = self._found.get(key) or self._find(key, arrays)
        if not step.uses_all_feeds:
            arrays = [arrays[i] for i in step.fed]
        lock = store.turn if step.exclusive else None
        if lock:
            lock.acquire()
        try:
            arrays += map(store.arrays.__getitem__, step.variables)
            results = runner(arrays, lock)
            if step.replaced:
                store.replace([(owner, results[i]) for i, owner in step.replaced])
            return [None if i is None else x if (x := results[i]).ndim else x[()] for i in self._positions]
        except Interrupted as stop:
            if not isinstance(stop.error, WrongRanks):
                store.resources.abandon()
                store.replace([(owner, stop.finished[i]) for i, owner in step.written if i in stop.finished])
                raise stop.error from stop.error.__cause__
            surprise = stop.error
        except MemoryError as error:
            raise errors.ResourceExhaustedError(None, None, f"Out of memory: {error}") from None
        except KeyboardInterrupt:
            store.resources.abandon()
            raise
        finally:
            if lock:
                lock.release()
        return self._run_again(values, surprise)

    def _run_again(self, values: Iterable[Any], surprise: WrongRanks) -> list[Any]:
        """Repeats a run with steps for the ranks that its host calls returned, replaying the calls already made."""
        if current_journal() is surprise.journal:
            raise surprise  # to the loop below, which is already running
        while True:
            with self.store.compiling:
                self._ranks[surprise.op] = surprise.ranks
                self._found.clear()
            surprise.journal.position.clear()
            try:
                with keeping(surprise.journal):
                    return self.run(values)
            except WrongRanks as another:
                surprise = another

    def _find(self, key: tuple[Any, ...], arrays: list[np.ndarray]) -> tuple[Step, Runner]:
        for feed, array in zip(self.feeds, arrays):
            check_feed_shape(feed, array.shape)
        feeds, variables = dict(zip(self.feeds, arrays)), self.store.arrays
        with self.store.compiling:
            self.steps = [step for step in self.steps if step.revision == self.devices.revision]
            # Older steps come first: they are the more exact.
            for step in self.steps:
                ranks_hold = all(self._ranks.get(op, guess) == guess for op, guess in step.guessed.items())
                if ranks_hold and (sizes := step.sizes_for(feeds, variables)) is not None:
                    break
            else:
                step = self._compile(feeds)
                sizes = step.sizes_for(feeds, variables)
            assert sizes is not None
            for owner in step.variables:
                if (moved := step.executable.adopt(value := variables[owner])) is not value:
                    self.store.replace([(owner, moved)])
            if len(self._found) >= MAX_REMEMBERED_SHAPES:
                self._found.clear()
            found = step, step.runner(sizes)
            if len(key) == 1 + len(arrays) + len(self._guarded):
                self._found[key] = found
            return found

    def _compile(self, feeds: Feeds) -> Step:
        variables = self.store.arrays
        for step in self.steps:
            self._varying_values.update(f for f, value in step.fixed.items() if not _same_bits(feeds[f], value))
            for source, shape in step.shapes.items():
                actual = (feeds[source] if isinstance(source, Tensor) else variables[source]).shape
                if len(actual) == len(shape):
                    self._varying_sizes.update((source, axis) for axis, dim in enumerate(shape) if dim != actual[axis])
        varying = self._varying_sizes, self._varying_values
        inputs = StepInputs(feeds, variables, *varying, dict(self._ranks), self.store.resources, self.done)
        inputs.is_shared = self.store.is_shared
        with collection_paused():
            step = Step(lower_step(self.fetches, inputs), self.feeds, self._fetch_count, self.store, self.devices)
        self.steps.append(step)
        self.devices.probe.compiled(self.fetches, self.steps)
        self._guarded = [i for i, feed in enumerate(self.feeds) if feed in step.fixed or i in self._guarded]
        return step


def connect_resources(store: VariableStore, devices: Devices) -> None:
    """Lets the store's host ops run steps of their own, as a dataset does for its functions."""

    def make_step(fetches: Sequence[Any], feeds: Sequence[Tensor]) -> Callable[[Sequence[Any]], list[Any]]:
        return Call(fetches, feeds, store, devices).run

    devices.on_revision = store.forget_steps
    store.resources.make_step, store.resources.assign, store.resources.advance = make_step, store.replace, store.advance


_shape_of = operator.attrgetter("shape")
