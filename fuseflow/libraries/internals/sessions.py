"""The private parts of sessions that frameworks built on TensorFlow use."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.inputs.coordinator import Coordinator
from fuseflow.libraries.monitoring.monitored_session import MonitoredSession
from fuseflow.runtime.feeds import FEED_FUNCTIONS
from fuseflow.runtime.fetches import FETCHES, leaves_of, rebuild, resolve_fetch


@export("python.client.session.register_session_run_conversion_functions")
def register_session_run_conversion_functions(
    tensor_type: type,
    fetch_function: Callable[[Any], tuple[Sequence[Any], Callable[[list[Any]], Any]]],
    feed_function: Callable[[Any, Any], Iterable[tuple[Any, Any]]] | None = None,
    feed_function_for_partial_run: Any = None,
) -> None:
    """Lets `Session.run` take the instances of a class.

    `fetch_function(x)` gives tensors, and a function from their values to the result. `feed_function(x, value)` gives
    pairs of a tensor and its value. A partial run is set up with the tensors that would be fetched.
    """
    if FETCHES[tensor_type] is not None:
        raise ValueError(f"{tensor_type} has already been registered")
    container = nest.Container(lambda x: fetch_function(x)[0], lambda x, values: fetch_function(x)[1](values))
    FETCHES.kinds = {**FETCHES.kinds, tensor_type: container}
    FETCHES.clear()
    if feed_function is not None:
        FEED_FUNCTIONS[tensor_type] = feed_function


@export("python.client.session._FetchHandler")
class FetchHandler:
    """Lists the tensors and the ops of nested fetches, each once, and puts their results back in that structure."""

    def __init__(self, graph: Graph, fetches: Any, feeds: Any, feed_handles: Any = None) -> None:
        self._structure, self._feeds = fetches, feeds
        self._leaves = [resolve_fetch(graph, x) for x in leaves_of(fetches)]

    def fetches(self) -> list[Tensor]:
        return [x for x in dict.fromkeys(self._leaves) if isinstance(x, Tensor) and x not in self._feeds]

    def targets(self) -> list[Any]:
        return [x for x in dict.fromkeys(self._leaves) if not isinstance(x, Tensor)]

    def build_results(self, session: Any, tensor_values: Sequence[Any]) -> Any:
        values = {**self._feeds, **dict(zip(self.fetches(), tensor_values, strict=True))}
        return rebuild(self._structure, map(values.get, self._leaves))


@export("python.training.monitored_session._HookedSession")
class HookedSession(MonitoredSession):
    """Runs hooks before and after each step of a session that is already open. Their other methods are not called."""

    _recovers_from = ()

    def __init__(self, sess: Any, hooks: Iterable[Any]) -> None:
        self._sess, self._hooks, self._stop_requested = sess, list(hooks), False
        self._coordinator = Coordinator()

    def _shut(self) -> None:
        session, self._sess = self._sess, None
        if session is not None:
            session.close()

    close = _shut
