"""`Session._make_callable_from_options`, through which Keras runs its functions and feeds one tensor to another."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.runtime.config import Options, RunOptions
from fuseflow.runtime.partial import share_state

if TYPE_CHECKING:
    from fuseflow.runtime.session import Session


@export("core.protobuf.config_pb2.TensorConnection")
class TensorConnection(Options):
    """The names of a tensor, and of another that is fed its value."""

    from_tensor = ""
    to_tensor = ""


class Connections(list[TensorConnection]):
    def add(self, **fields: str) -> TensorConnection:
        self.append(TensorConnection(**fields))
        return self[-1]


@export("core.protobuf.config_pb2.CallableOptions")
class CallableOptions(Options):
    """The names of what a callable is fed, of what it gives, and of the ops that it runs besides."""

    feed: list[str] = []
    fetch: list[str] = []
    target: list[str] = []
    run_options = RunOptions()
    tensor_connection = Connections()


def _unfit(what: str) -> errors.InvalidArgumentError:
    return errors.InvalidArgumentError(None, None, f"A session's callable {what}")


class SessionCallable:
    """Takes a value for each feed, and gives a list with that of each fetch."""

    def __init__(self, session: Session, options: CallableOptions) -> None:
        def find(name: str, is_target: bool = False) -> Any:
            try:
                found: Any = session.graph.as_graph_element(name, allow_operation=True)
            except (KeyError, ValueError) as error:
                raise errors.InvalidArgumentError(None, None, error.args[0]) from None
            return found if is_target or ":" in name else find(f"{name}:0")

        self.session, self.count = session, len(options.fetch)
        self.options = None if options.run_options == RunOptions() else copy.copy(options.run_options)
        self.feeds = [find(name) for name in options.feed]
        self.fetches = [*map(find, options.fetch), *(find(name, is_target=True) for name in options.target)]
        self.sources = [find(each.from_tensor) for each in options.tensor_connection]
        self.sinks = [find(each.to_tensor) for each in options.tensor_connection]
        fed = [*self.feeds, *self.sinks]
        if twice := next((x.name for i, x in enumerate(fed) if x in fed[:i]), None):
            raise _unfit(f"cannot feed {twice} more than once")
        # Two runs would each take an element from an iterator that both halves read. A partial run is slower.
        self.is_partial = bool(self.sources) and share_state(self.sources, self.feeds, self.fetches, fed)
        if self.is_partial and self.options is not None:
            message = "A callable cannot have run_options if its connected tensors share state with its fetches"
            raise errors.UnimplementedError(None, None, message)

    def __call__(self, *values: Any, run_metadata: Any = None) -> list[Any]:
        if len(values) != len(self.feeds):
            raise _unfit(f"takes {len(self.feeds)} values to feed, and was given {len(values)}")
        session, feeds = self.session, dict(zip(self.feeds, values))
        if self.is_partial:
            handle = session.partial_run_setup([*self.sources, *self.fetches], [*self.feeds, *self.sinks])
            connected = dict(zip(self.sinks, session.partial_run(handle, self.sources, feeds)))
            return session.partial_run(handle, self.fetches, connected)[: self.count]
        if self.sources:
            feeds.update(zip(self.sinks, session.run(self.sources, feeds, self.options)))
        return session.run(self.fetches, feeds, self.options, run_metadata)[: self.count]
