"""What a session holds for its host ops: queues, readers, tables and iterators, and the requests that wait on them.

A tensor of type `resource` lowers to the name of one, as a string, so it passes through branches like any other value.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol

from fuseflow import errors
from fuseflow.ir import Module, Origin, deadlines
from fuseflow.ir.faults import op_error

if TYPE_CHECKING:
    from fuseflow.frontend.graph.tensor import Operation, Tensor

# Given fetches and the tensors to feed, it makes a function from the values of those to the values of these.
StepMaker = Callable[[Sequence["Tensor | Operation"], Sequence["Tensor"]], Callable[[Sequence[Any]], list[Any]]]

SHARED = b"shared:"  # begins the names of the resources that have a `shared_name`


class InputCompiler(Protocol):
    """What a session offers the input pipelines that run many elements at a time."""

    @property
    def cores(self) -> int: ...

    @property
    def threads(self) -> int:
        """How many of those the session may use unasked."""

    def compile(self, module: Module) -> Callable[[Sequence[Any]], Sequence[Any]]:
        """A function from the module's arguments to its results, which several threads may call at once."""


class Request:
    """Something asked of a resource, which may have to wait for another thread."""

    def __init__(self, withdraw: Callable[[Any], None]) -> None:
        self.withdraw = withdraw  # takes the request back, unless it has been answered
        self.is_answered = False
        self.result: Any = None
        self.error: Exception | None = None
        self.woken = threading.Event()

    def answer(self, result: Any = None, error: Exception | None = None) -> None:
        self.result, self.error, self.is_answered = result, error, True
        self.woken.set()


@contextmanager
def holding(lock: Any) -> Iterator[None]:
    """`with lock`, for one whose holder may be blocked. The wait ends at the run's deadline."""
    left = deadlines.seconds_left()
    if not lock.acquire(timeout=-1 if left is None else left):
        raise deadlines.timed_out()
    try:
        yield
    finally:
        lock.release()


class _Started(threading.local):
    def __init__(self) -> None:
        self.requests: dict[Any, Request] = {}


class Resources:
    """Those of one session."""

    # The session gives these.
    make_step: StepMaker  # for the functions of datasets
    read: Callable[[Operation], Any]  # gives a copy of a variable's value
    assign: Callable[[list[tuple[Operation, Any]]], None]  # gives variables these values
    advance: Callable[[Operation, Any], Any]  # adds to a variable, and gives its value from before
    compiler: InputCompiler | None = None

    def __init__(self) -> None:
        self.is_closed = False
        self.started = _Started()  # what this thread's run has asked for, and will wait for later
        self._named: dict[Any, Any] = {}
        self._waiting: set[Request] = set()

    def _holder(self, name: Any) -> dict[Any, Any]:
        return self._named

    def at_hand(self) -> Resources:
        """Those of the running host call, for it to keep. In a cluster they are not those that it was lowered with."""
        return self

    def ensure(self, name: Any, make: Callable[[], Any]) -> Any:
        """The resource of this name, which is made on first use."""
        named = self._holder(name)
        return named[name] if name in named else named.setdefault(name, make())

    def declare(self, op: Operation, origin: Origin, name: bytes, signature: Any, make: Callable[[], Any]) -> None:
        """Ensures the resource of `op`. All ops that give one name must give one signature."""
        if (first := self.ensure(name + b":signature", lambda: signature)) != signature:
            message = f"the shared name {op.attrs['shared_name']!r} is taken by another kind: {first}"
            raise op_error(errors.InvalidArgumentError, message, origin)
        self.ensure(name, make)

    def find(self, name: bytes, kind: type) -> Any:
        self.check_open()
        if not isinstance(found := self._holder(name).get(name), kind):
            raise errors.NotFoundError(None, None, f"this session has no such resource as {name!r}")
        return found

    def check_open(self) -> None:
        if self.is_closed:
            raise errors.CancelledError(None, None, "Session has been closed.")

    def wait(self, request: Request) -> Any:
        """The answer to a request. The wait ends early at the run's deadline, or when the session closes."""
        if not request.is_answered:
            self._waiting.add(request)
            try:
                if not self.is_closed:
                    deadlines.sleep_until(request.woken)
            finally:
                self._waiting.discard(request)
                request.withdraw(request)
        if not request.is_answered:
            self.check_open()
            raise deadlines.timed_out()
        if request.error is not None:
            raise request.error
        return request.result

    def abandon(self) -> None:
        """Takes back what this thread's run has asked for, since it has failed."""
        while self.started.requests:
            _, request = self.started.requests.popitem()
            request.withdraw(request)

    @contextmanager
    def serving(self, requests: dict[Any, Request]) -> Iterator[None]:
        """Around a partition: the threads of one run keep their requests together."""
        outer, self.started.requests = self.started.requests, requests
        try:
            yield
        finally:
            self.started.requests = outer

    def close(self) -> None:
        self.is_closed = True
        for request in self._waiting.copy():
            request.woken.set()
        self._named = {}
        self.make_step = self.read = self.assign = self.advance = self._refuse  # they hold the session's variables
        self.compiler = None

    def _refuse(self, *arguments: Any) -> Any:
        self.check_open()
