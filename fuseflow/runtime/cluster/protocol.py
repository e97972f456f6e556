"""What a session and a task say to each other."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.rank_guesses import Ranks
from fuseflow.frontend.lowering.resources import SHARED, Resources
from fuseflow.frontend.train.clusters import ClusterSpec
from fuseflow.ir import Origin, Symbol, deadlines
from fuseflow.passes.partitioning import Segment
from fuseflow.runtime.config import ConfigProto
from fuseflow.runtime.devices.devices import DeviceAttributes

VariableTypes = dict[str, tuple[np.dtype, tuple[int, ...]]]


def task_name(job: str, index: int) -> str:
    return f"/job:{job}/replica:0/task:{index}"


def addresses_of(cluster: ClusterSpec) -> dict[str, str]:
    return {task_name(job, i): cluster.task_address(job, i) for job in cluster.jobs for i in cluster.task_indices(job)}


def shared_name(variable: Operation) -> str:
    name = variable.attrs.get("shared_name") or variable.name
    return f"{container}:{name}" if (container := variable.attrs.get("container")) else name


class Description(NamedTuple):
    """A task's, of itself."""

    name: str
    addresses: Mapping[str, str]  # of the tasks of its cluster
    config: ConfigProto
    devices: list[DeviceAttributes]
    names: list[str]  # of its devices, in order of preference


class Declaration(NamedTuple):
    """The arguments of `Resources.declare`."""

    op: Operation
    origin: Origin
    name: bytes
    signature: Any
    make: Callable[[], Any]


@dataclass(frozen=True)
class Program:
    """One task's part of a step."""

    segments: Sequence[Segment]
    variables: Mapping[int, Operation]  # by the numbers that the segments use
    symbols: Sequence[Symbol]
    fetches: Sequence[int]  # the slots to answer with
    resources: Sequence[Declaration]
    hidden: Mapping[Operation, np.ndarray]  # the first values of the session's own variables, such as random counters


class Request(NamedTuple):
    step: int
    run: int
    values: dict[int, np.ndarray]
    sizes: Sequence[int]
    seconds_left: float | None
    journal: int | None  # runs with one number are attempts at one run of the user's: see rank_guesses.py
    finished: Sequence[int]  # the numbers of journals and steps that the client has dropped


@dataclass
class Outcome:
    layout: int  # changes when the task's variables change their types
    has_acted: bool = False
    values: dict[int, np.ndarray] = field(default_factory=dict)
    error: BaseException | None = None
    op_name: str | None = None  # of the op that failed
    is_stale: bool = False  # whether the error comes from a variable that is not as the step expects
    ranks: Ranks | None = None  # those that the op returned, if they were not the ones guessed

    def portable(self) -> Outcome:
        return self if self.error is None else replace(self, error=portable(self.error))


def portable(error: BaseException) -> errors.OpError:
    """An error that any process can unpickle."""
    if isinstance(error, errors.OpError):
        return errors.exception_type_from_error_code(error.error_code)(None, None, error.message)
    if isinstance(error, MemoryError):
        return errors.ResourceExhaustedError(None, None, f"Out of memory: {error}")
    return errors.InternalError(None, None, "".join(traceback.format_exception(error)))


def wait_for(future: Future[Any]) -> Any:
    """Its result, unless the run's deadline comes first."""
    if not future.done():
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        deadlines.sleep_until(done)
        if not future.done():
            raise deadlines.timed_out()
    return future.result()


class _Thread(threading.local):
    resources: Resources | None = None


_thread = _Thread()


class ResourcesAtHand:
    """What the host calls of a cluster's steps hold in place of resources: those of the task that runs them."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(_thread.resources, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return ResourcesAtHand, ()


class TaskResources(Resources):
    """A session's on one task. Those with a shared name are in `shared`, and outlast it."""

    def __init__(self, shared: dict[Any, Any]) -> None:
        super().__init__()
        self._shared = shared

    def _holder(self, name: Any) -> dict[Any, Any]:
        return self._shared if isinstance(name, bytes) and name.startswith(SHARED) else self._named

    @contextmanager
    def serving(self, requests: dict[Any, Any]) -> Iterator[None]:
        outer, _thread.resources = _thread.resources, self
        try:
            with super().serving(requests):
                yield
        finally:
            _thread.resources = outer
