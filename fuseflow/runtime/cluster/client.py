"""A session with a target. It lowers and partitions its steps, and has each task compile and run its part."""

from __future__ import annotations

import contextlib
import functools
import itertools
import weakref
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.rank_guesses import Journal
from fuseflow.ir.executable import Executable
from fuseflow.runtime.cluster.connections import Connections
from fuseflow.runtime.cluster.protocol import Declaration, ResourcesAtHand, VariableTypes, shared_name, wait_for
from fuseflow.runtime.cluster.steps import OnTasks, Stale
from fuseflow.runtime.devices.constraints import PartitionedStep
from fuseflow.runtime.devices.devices import DeviceAttributes, Devices
from fuseflow.runtime.specialisation import Feeds, Specialisation
from fuseflow.runtime.step_cache import StepCache
from fuseflow.runtime.variables import VariableStore

MAX_STALE_ATTEMPTS = 5  # at a run whose variables other clients keep changing the shapes of


def _is_shared_state(op: Operation) -> bool:
    return op.type == "VariableV2" or bool(op.attrs.get("shared_name"))


class ClusterDevices(Devices):
    compiles_one_at_a_time = True  # the first step that needs a resource takes it to its task
    gpu = None  # feeds go to the tasks from the host

    def __init__(self, connections: Connections) -> None:
        super().__init__(connections.config)
        self.connections = connections

    @property
    def task(self) -> str:
        return self.connections.master

    @functools.cached_property
    def names(self) -> list[str]:
        return self.names_on(self.task)

    def names_on(self, task: str) -> list[str]:
        return self.connections.description(task).names

    def tasks_for(self, op: Operation) -> list[str]:
        """Clients with different targets must find shared state in one place, so that goes to the first task."""
        tasks = sorted(self.connections.addresses)
        is_shared = any(map(_is_shared_state, (op, *op.colocated_with)))
        return tasks if is_shared else sorted(tasks, key=self.task.__ne__)

    def describe(self) -> list[DeviceAttributes]:
        tasks = sorted(self.connections.addresses, key=self.task.__ne__)
        return [device for task in tasks for device in self.connections.description(task).devices]


class _Declarations(ResourcesAtHand):
    """Lowering declares resources here, and each goes to its task with the first step that needs it."""

    def __init__(self, connections: Connections) -> None:
        self.declared: dict[Operation, Declaration] = {}
        self.close = connections.close

    def declare(self, *arguments: Any) -> None:
        self.declared.setdefault(arguments[0], Declaration(*arguments))

    def abandon(self) -> None:
        """Each task takes back its own requests."""


class _Variables(dict[Operation, Any]):
    """It holds the first values of hidden variables. For the others it asks their tasks, and gives only their types."""

    def __init__(self, devices: ClusterDevices) -> None:
        super().__init__()
        self.devices = devices
        self.known: dict[str, tuple[int, VariableTypes]] = {}  # by task, with its layout then
        self._homes: dict[Operation, str] = {}

    def _types(self, op: Operation) -> VariableTypes:
        if op.type != "VariableV2":
            return {}
        if (task := self._homes.get(op)) is None:
            task = self._homes[op] = self.devices.home_of(op)
        if task not in (known := self.known):
            known[task] = wait_for(self.devices.connections.link(task).ask("variable_types"))
        return known[task][1]

    def __contains__(self, op: Any) -> bool:
        return super().__contains__(op) or shared_name(op) in self._types(op)

    def __missing__(self, op: Operation) -> np.ndarray:
        dtype, shape = self._types(op)[shared_name(op)]
        if dtype != (declared := op.outputs[0].dtype.base_dtype).numpy:
            message = f"The variable {op.name} is {declared.name} here, but another client has made it {dtype.name}"
            raise errors.InternalError(None, op, message)
        return np.broadcast_to(np.zeros((), dtype), shape)


class ClusterStore(VariableStore):
    is_shared = True
    arrays: _Variables
    resources: Any

    def __init__(self, devices: ClusterDevices) -> None:
        super().__init__()
        self.connections = devices.connections
        self.arrays, self.resources = _Variables(devices), _Declarations(self.connections)
        self.numbers = itertools.count()  # for steps, runs and journals
        self.finished: defaultdict[str, deque[int]] = defaultdict(deque)  # steps and journals that a task may drop
        self.placed: set[Operation] = set()  # the resources and hidden variables that their tasks have
        self._journals: weakref.WeakKeyDictionary[Journal, int] = weakref.WeakKeyDictionary()

    def partitioned(self, step: PartitionedStep, devices: Devices) -> Executable:
        return OnTasks(step, self)

    def journal_number(self, journal: Journal, tasks: Iterable[str]) -> int:
        if journal not in self._journals:
            self._journals[journal] = next(self.numbers)
        self.finish_with(journal, self._journals[journal], tasks)
        return self._journals[journal]

    def finish_with(self, holder: object, number: int, tasks: Iterable[str]) -> None:
        """Once `holder` has gone, the next run on each task tells it to drop what it keeps under this number."""
        for task in tasks:
            weakref.finalize(holder, self.finished[task].append, number).atexit = False

    def take_finished(self, task: str) -> list[int]:
        finished, numbers = self.finished[task], []
        with contextlib.suppress(IndexError):  # another thread has taken the last
            while finished:
                numbers.append(finished.popleft())
        return numbers

    def doubt(self) -> None:
        """The tasks are asked about their variables again before a step next relies on them."""
        self.arrays.known = {}
        self.forget_steps()

    def compare(self, layouts: Mapping[str, int]) -> None:
        known = self.arrays.known
        if any(known.get(task, (layout,))[0] != layout for task, layout in layouts.items()):
            self.doubt()


class ClusterStepCache(StepCache):
    """Other clients initialise variables and change their shapes, and no task announces that."""

    store: ClusterStore
    _asks_first = False  # whether a step relies on what may well have changed

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.store.connections.master  # noqa: B018 (connecting completes the session's config)

    def run(self, values: Iterable[Any]) -> list[Any]:
        for attempts_left in reversed(range(MAX_STALE_ATTEMPTS)):
            if self._asks_first:
                self.store.doubt()
            try:
                return super().run(values)
            except Stale as stale:
                self.store.doubt()
                if stale.has_acted or not attempts_left:
                    raise stale.error from None
        raise AssertionError

    def _compile(self, feeds: Feeds) -> Specialisation:
        self.store.doubt()
        step = super()._compile(feeds)
        shapes = (source.outputs[0].shape for source in step.initialised if source.type == "VariableV2")
        self._asks_first |= not all(step.initialised.values()) or not all(x.is_fully_defined() for x in shapes)
        return step
