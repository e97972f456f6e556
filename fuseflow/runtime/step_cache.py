"""One combination of fetches and fed tensors, with the steps that have been compiled for it."""

from __future__ import annotations

import functools
import itertools
import operator
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import LoweredStep, lower_step
from fuseflow.frontend.lowering.rank_guesses import Journal, Ranks, WrongRanks, current_journal, with_journal
from fuseflow.frontend.lowering.step_inputs import Input, StepInputs
from fuseflow.ir import Symbol
from fuseflow.ir.dims import as_atom
from fuseflow.ir.executable import Executable, Runner, Turn
from fuseflow.ir.known import same_bits
from fuseflow.runtime.compiler import collection_paused, compile_step, running_device
from fuseflow.runtime.devices.devices import Devices
from fuseflow.runtime.feeds import check_feed_shape, fed_from_anywhere, feed_array, quiet_context
from fuseflow.runtime.turns import Binding
from fuseflow.runtime.variables import VariableStore

MAX_REMEMBERED_SHAPES = 4096  # per call; past this the look-up table starts again, while the steps stay
MAX_STEPS = 64  # per call; past this the one that was last found longest ago goes

Feeds = dict[Tensor, np.ndarray]


def _executable(step: LoweredStep, store: VariableStore, devices: Devices) -> tuple[Executable, bool]:
    """With whether the step is whole. If it is partitioned, the executable sees to the variables itself."""
    default, working = devices.names[0], set[str]()
    placement: Mapping[Operation, str] = {}
    wishes = {(op.device, op.colocated_with): op for op in step.ops if op.device or op.colocated_with}.values()
    if {devices.matching(op)[0] for op in wishes} - {default} or step.inputs.is_shared or devices.offers_choice:
        from fuseflow.runtime.devices import constraints

        placement = constraints.place(step, devices)
        working = constraints.devices_at_work(step, placement)
    step = replace(step, device=min(working, default=default))
    is_whole = len(working) < 2 and not step.inputs.is_shared
    if devices.config.log_device_placement:
        shown = dict.fromkeys(step.ops, running_device(step, devices)) if is_whole else placement
        sys.stderr.writelines(f"{op.name}: ({op.type}): {shown[op]}\n" for op in step.ops if op in shown)
    if is_whole:
        return devices.hooks.compile(step, lambda step: compile_step(step, devices)), True

    def partitioned(step: LoweredStep) -> Executable:
        return store.partitioned(constraints.partition_step(step, placement, default), devices)

    return devices.hooks.compile(step, partitioned), False


class Specialisation:
    """A compiled module, and the conditions under which it is the right one."""

    def __init__(
        self, lowered: LoweredStep, feeds: Sequence[Tensor], fetch_count: int, store: VariableStore, devices: Devices
    ) -> None:
        inputs = lowered.inputs
        self.shapes = {source: value.shape for source, value in inputs.params.items()}
        self.fixed, self.initialised, self.assumptions = inputs.fixed, inputs.initialised, lowered.assumptions
        self.derived, self.last_found = inputs.derived, 0
        self.guessed, self.revision = inputs.guessed, devices.revision
        executable, is_whole = _executable(lowered, store, devices)
        position = {feed: i for i, feed in enumerate(feeds)}
        self.fed = [position[source] for source in inputs.params if isinstance(source, Tensor)]
        self.uses_all_feeds = self.fed == list(range(len(feeds)))
        if is_whole:
            read = [source for source in inputs.params if isinstance(source, Operation)]
            written = dict(enumerate(lowered.written, fetch_count))
            self.binding = Binding(executable, store, read, written, lowered.exclusive, lowered.is_open)
        else:
            self.binding = Binding(executable, store, (), {}, exclusive=False, is_open=False)

    def sizes_for(self, feeds: Feeds, variables: dict[Operation, Any]) -> dict[Symbol, int] | None:
        """The values of the step's symbols, or None if it does not serve these inputs."""
        if any((owner in variables) != was for owner, was in self.initialised.items()):
            return None
        if not all(same_bits(feeds[feed], value) for feed, value in self.fixed.items()):
            return None
        if not all(derived.holds_for(feeds) for derived in self.derived.values()):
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
        runner = self.binding.executable.runner(sizes)

        def run_with_journal(arguments: list[Any], turn: Turn) -> Sequence[Any]:
            return with_journal(current_journal() or Journal(), runner, arguments, turn)

        return run_with_journal if self.guessed else runner


class StepCache:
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
        self.steps: list[Specialisation] = []
        self._finds = itertools.count(1)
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
        self._found: dict[tuple[Any, ...], tuple[Specialisation, Runner]] = {}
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
        key = (store.turns.layout, *map(_shape_of, arrays))
        if self._guarded:
            key += tuple(tuple(arrays[i].flat) if self._has_strings else arrays[i].tobytes() for i in self._guarded)
        step, runner = self._found.get(key) or self._find(key, arrays)
        if not step.uses_all_feeds:
            arrays = [arrays[i] for i in step.fed]
        try:
            results = step.binding.run(runner, arrays)
        except WrongRanks as error:
            surprise = error
        except BaseException as error:
            store.resources.abandon()
            if isinstance(error, MemoryError):
                raise errors.ResourceExhaustedError(None, None, f"Out of memory: {error}") from None
            raise
        else:
            return [None if i is None else x if (x := results[i]).ndim else x[()] for i in self._positions]
        return self._run_again(values, surprise)

    def _run_again(self, values: Iterable[Any], surprise: WrongRanks) -> list[Any]:
        """Repeats a run with steps for the ranks that its host calls returned, replaying the calls already made."""
        if current_journal() is surprise.journal:
            raise surprise  # to the loop below, which is already running
        while True:
            with self.store.compiling:
                self._ranks[surprise.op] = surprise.ranks
                self._found.clear()
            surprise.journal.rewind()
            try:
                return with_journal(surprise.journal, self.run, values)
            except WrongRanks as another:
                surprise = another

    def _find(self, key: tuple[Any, ...], arrays: list[np.ndarray]) -> tuple[Specialisation, Runner]:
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
            step.last_found = next(self._finds)
            if len(self.steps) > MAX_STEPS:
                self.steps.remove(min(self.steps, key=lambda step: step.last_found))
                self._found.clear()
            for owner in step.binding.read:
                step.binding.adopted(owner)
            if len(self._found) >= MAX_REMEMBERED_SHAPES:
                self._found.clear()
            found = step, step.runner(sizes)
            if len(key) == 1 + len(arrays) + len(self._guarded):
                self._found[key] = found
            return found

    def _compile(self, feeds: Feeds) -> Specialisation:
        variables = self.store.arrays
        for step in self.steps:
            self._varying_values.update(f for f, value in step.fixed.items() if not same_bits(feeds[f], value))
            for source, shape in step.shapes.items():
                actual = (feeds[source] if isinstance(source, Tensor) else variables[source]).shape
                if len(actual) == len(shape):
                    self._varying_sizes.update((source, axis) for axis, dim in enumerate(shape) if dim != actual[axis])
        varying = self._varying_sizes, self._varying_values
        inputs = StepInputs(feeds, variables, *varying, dict(self._ranks), self.store.resources, self.done)
        inputs.is_shared = self.store.is_shared
        inputs.overlaps_python = self.devices.config.inter_op_parallelism_threads > 1
        with collection_paused():
            step = Specialisation(
                lower_step(self.fetches, inputs), self.feeds, self._fetch_count, self.store, self.devices
            )
        self.steps.append(step)
        self.devices.hooks.compiled(self.fetches, self.steps)
        guarded = {*step.fixed, *(feed for derived in step.derived.values() for feed in derived.feeds)}
        self._guarded = [i for i, feed in enumerate(self.feeds) if feed in guarded or i in self._guarded]
        return step


def connect_resources(store: VariableStore, devices: Devices) -> None:
    """Lets the store's host ops run steps of their own, as a dataset does for its functions."""

    def make_step(fetches: Sequence[Any], feeds: Sequence[Tensor]) -> Callable[[Sequence[Any]], list[Any]]:
        return StepCache(fetches, feeds, store, devices).run

    devices.on_revision = store.forget_steps
    resources = store.resources
    resources.make_step, resources.advance = make_step, store.advance
    resources.read, resources.assign = store.read, store.replace


_shape_of = operator.attrgetter("shape")
