"""One combination of fetches and fed tensors, with the steps that have been compiled for it."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.garbage import collection_paused
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.rank_guesses import Ranks, WrongRanks, current_journal, with_journal
from fuseflow.frontend.lowering.size_history import SizeHistory
from fuseflow.frontend.lowering.step_inputs import StepInputs
from fuseflow.frontend.lowering.steps import lower_for_all_sizes, lower_step
from fuseflow.ir import Symbol
from fuseflow.ir.executable import Runner
from fuseflow.ir.known import same_bits
from fuseflow.runtime.devices.devices import Devices
from fuseflow.runtime.feeds import check_feed_shape, converter, feed_array, quiet_context
from fuseflow.runtime.progress import showing_progress
from fuseflow.runtime.specialisation import Feeds, Specialisation
from fuseflow.runtime.variables import VariableStore

MAX_REMEMBERED_SHAPES = 4096  # per call; past this the look-up table starts again, while the steps stay
MAX_STEPS = 64  # per call; past this the one that was last found longest ago goes


class StepCache:
    def __init__(
        self,
        fetches: Sequence[Tensor | Operation],
        feeds: Sequence[Tensor],
        store: VariableStore,
        devices: Devices,
        done: frozenset[Operation] = frozenset(),
        trusts_strings: bool = False,
    ) -> None:
        """If it `trusts_strings`, those that it is fed must be `bytes`, and a run takes no look at each."""
        self.fetches, self.feeds, self.store, self.devices = fetches, feeds, store, devices
        self.done = done
        self.steps: list[Specialisation] = []
        self._finds = itertools.count(1)
        self._dtypes = [feed.dtype.numpy for feed in feeds]
        self._orders: list[Literal["C"]] = ["C"] * len(feeds)
        self._gpu = devices.gpu
        self._convert = converter(self._gpu)
        self._has_strings = any(dtype.kind == "O" for dtype in self._dtypes)
        self._checks_strings = self._has_strings and not trusts_strings
        tensors = [fetch for fetch in fetches if isinstance(fetch, Tensor)]
        self._fetch_count = len(tensors)
        counter = iter(range(len(tensors)))
        self._positions = [next(counter) if isinstance(fetch, Tensor) else None for fetch in fetches]
        self._guarded: list[int] = []  # the feeds whose values some step has compiled in
        self._found: dict[tuple[Any, ...], tuple[Specialisation, Runner]] = {}
        self._sizes = SizeHistory()
        self._varying_values: set[Tensor] = set()
        self._ranks: dict[Operation, Ranks] = {}  # what host calls last returned, where a guess proved wrong

    def run(self, values: Iterable[Any]) -> list[Any]:
        """One result for each fetch. This is the hot path of `Session.run`."""
        converted = map(self._convert, values, self._dtypes, self._orders)
        try:
            arrays: list[np.ndarray] | None = None if self._checks_strings else quiet_context().run(list, converted)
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

    def prepare(self, arrays: Iterable[np.ndarray]) -> bool:
        """Compiles what a run on these would need, and runs nothing. Gives whether that took a new step."""
        steps = self.steps
        self._find((), list(arrays))
        return self.steps is not steps

    def _run_again(self, values: Iterable[Any], surprise: WrongRanks) -> list[Any]:
        """Repeats a run with steps for the ranks that its host calls returned, replaying the calls already made."""
        if current_journal() is surprise.journal:
            raise surprise  # to the loop below, which is already running
        while True:
            self._ranks[surprise.op] = surprise.ranks
            self._found.clear()
            surprise.journal.rewind()
            try:
                return with_journal(surprise.journal, self.run, values)
            except WrongRanks as another:
                surprise = another

    def _serving(self, feeds: Feeds) -> tuple[Specialisation, dict[Symbol, int]] | None:
        """Older steps come first: they are the more exact, and a run that is repeated must get the same one."""
        for step in self.steps:
            if step.revision != self.devices.revision:
                continue
            ranks_hold = all(self._ranks.get(op, guess) == guess for op, guess in step.guessed.items())
            if ranks_hold and (sizes := step.sizes_for(feeds, self.store.arrays)) is not None:
                return step, sizes
        return None

    def _find(self, key: tuple[Any, ...], arrays: list[np.ndarray]) -> tuple[Specialisation, Runner]:
        """It takes no lock unless it has to compile."""
        for feed, array in zip(self.feeds, arrays):
            check_feed_shape(feed, array.shape)
        feeds = dict(zip(self.feeds, arrays))
        while (serving := self._serving(feeds)) is None:
            with self.store.compiling(None if self.devices.compiles_one_at_a_time else self):
                if self._serving(feeds) is None:
                    self._add(self._compile(feeds))
        step, sizes = serving
        step.last_found = next(self._finds)
        for owner in step.binding.read:
            step.binding.adopted(owner)
        if len(self._found) >= MAX_REMEMBERED_SHAPES:
            self._found.clear()
        found = step, step.runner(sizes)
        if len(key) == 1 + len(arrays) + len(self._guarded):
            self._found[key] = found
        return found

    def _add(self, step: Specialisation) -> None:
        """What says how to look for it changes first, since other threads are looking meanwhile."""
        guarded = {*step.fixed, *(feed for derived in step.derived.values() for feed in derived.feeds)}
        self._guarded = [i for i, feed in enumerate(self.feeds) if feed in guarded or i in self._guarded]
        steps = [each for each in self.steps if each.revision == self.devices.revision]
        if len(steps) >= MAX_STEPS:
            steps.remove(min(steps, key=lambda each: each.last_found))
            self._found.clear()
        self.steps = [*steps, step]
        self.devices.hooks.compiled(self.fetches, self.steps)

    def _shapes(self, feeds: Feeds, steps: Sequence[Specialisation]) -> dict[Any, tuple[int, ...]]:
        variables = {source: self.store.arrays[source] for step in steps for source in step.variables}
        return {source: array.shape for source, array in (variables | feeds).items()}

    def _compile(self, feeds: Feeds) -> Specialisation:
        for step in self.steps:
            self._varying_values.update(f for f, value in step.fixed.items() if not same_bits(feeds[f], value))
        self._sizes.note(self._shapes(feeds, self.steps))
        inputs = StepInputs(
            feeds,
            self.store.arrays,
            varying_sizes=self._sizes.symbols(),
            varying_values=self._varying_values,
            ranks=dict(self._ranks),
            resources=self.store.resources,
            done=self.done,
            is_shared=self.store.is_shared,
            overlaps_python=self.devices.config.inter_op_parallelism_threads > 1,
        )
        lower = lower_for_all_sizes if self._sizes.answers_keep_changing else lower_step
        with collection_paused(), showing_progress(self.fetches):
            try:
                lowered = lower(self.fetches, inputs)
            except errors.OpError:
                self._sizes.forget_last()
                raise
            step = Specialisation(lowered, self.feeds, self._fetch_count, self.store, self.devices)
        self._sizes.complete(self._shapes(feeds, [step]))
        return step


def connect_resources(store: VariableStore, devices: Devices) -> None:
    """Lets the store's host ops run steps of their own, as a dataset does for its functions."""

    def make_step(fetches: Sequence[Any], feeds: Sequence[Tensor]) -> Callable[[Sequence[Any]], list[Any]]:
        return StepCache(fetches, feeds, store, devices, trusts_strings=True).run

    devices.on_revision = store.forget_steps
    resources = store.resources
    resources.make_step, resources.advance = make_step, store.advance
    resources.read, resources.assign = store.read, store.replace


_shape_of = operator.attrgetter("shape")
