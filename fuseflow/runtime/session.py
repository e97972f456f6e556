"""`tf.Session` and `tf.InteractiveSession`."""

from __future__ import annotations

import copy
import functools
import itertools
import os
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from typing import Any, ClassVar, Self

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.frontend.graph.default_session import default_session
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.ir.deadlines import within
from fuseflow.runtime.compile_hooks import CompileHooks
from fuseflow.runtime.compiler import start_back_end
from fuseflow.runtime.config import ConfigProto, check_run_options, session_config
from fuseflow.runtime.device_fetches import leaving_on_device
from fuseflow.runtime.devices.devices import DeviceAttributes, Devices
from fuseflow.runtime.feeds import flatten_feeds, is_compound, resolve_feed
from fuseflow.runtime.fetches import leaves_of, rebuild, resolve_fetch
from fuseflow.runtime.input_first import Runnable, with_input_first
from fuseflow.runtime.input_modules import HostCompiler
from fuseflow.runtime.partial import PartialRun
from fuseflow.runtime.step_cache import StepCache, connect_resources
from fuseflow.runtime.variables import VariableStore

MAX_CALLS = 256  # combinations of fetches and feeds whose steps a session keeps; those unused for longest go

_NO_FEEDS: dict[Any, Any] = {}
_END = object()  # in a key, ends a list of fetches. No fetch is equal to it


class _Timed:
    """A call under the session's `operation_timeout_in_ms`."""

    def __init__(self, call: Runnable, milliseconds: int) -> None:
        self.call, self.milliseconds = call, milliseconds

    def run(self, values: Iterable[Any]) -> list[Any]:
        return within(self.milliseconds, lambda: self.call.run(values))


class _GivingHandles:
    """A call that fetches results of `get_session_handle`, at these positions."""

    def __init__(self, call: Runnable, positions: list[int], resources: Resources) -> None:
        self.call, self.positions, self.resources = call, positions, resources

    def run(self, values: Iterable[Any]) -> list[Any]:
        from fuseflow.frontend.inputs.session_tensors import TensorHandle

        results = self.call.run(values)
        handles = {name: TensorHandle(name, self.resources) for name in {results[i] for i in self.positions}}
        return [handles[x] if i in self.positions else x for i, x in enumerate(results)]


def _new_store(devices: Devices) -> VariableStore:
    store = VariableStore()
    connect_resources(store, devices)
    if type(devices.hooks) is CompileHooks:  # the tools are there to look at each function's own step
        store.resources.compiler = HostCompiler(store, devices)
    return store


@export("Session")
class Session:
    """Runs parts of a graph, and holds the values of its variables and the contents of its queues.

    With a `target`, the tasks of that server's cluster do, and other sessions share them by name.
    """

    _devices: Devices
    _store: VariableStore
    _make_cache: type[StepCache] = StepCache
    _target = ""
    _is_entered = False
    _traced_run: ClassVar[Callable[[Session, Any, Any, Any], Any]]  # see api/wiring.py

    def __init__(self, target: str | None = "", graph: Graph | None = None, config: ConfigProto | None = None) -> None:
        if graph is not None and not isinstance(graph, Graph):
            raise TypeError(f"graph must be a tf.Graph, but got {type(graph)}")
        if not isinstance(target, str | bytes | None):
            raise TypeError(f"target must be a string, but got {type(target)}. Did you mean `graph=` or `config=`?")
        self._graph = get_default_graph() if graph is None else graph
        self._target = os.fsdecode(target or "")
        if self._target:
            from fuseflow.runtime.cluster import client

            devices = client.ClusterDevices(client.Connections(self._target, config))
            self._devices, self._store, self._make_cache = (
                devices,
                client.ClusterStore(devices),
                client.ClusterStepCache,
            )
        else:
            self._devices = Devices(session_config(config))
            self._store = _new_store(self._devices)
            start_back_end()
        self._close_resources = weakref.finalize(self, self._store.resources.close)
        self._close_resources.atexit = False
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._partial_runs: dict[str, PartialRun] = {}
        self._partial_numbers = itertools.count()
        self._closed = False
        self._calls: dict[tuple[Any, ...], Runnable] = {}  # by resolved fetches and feeds, in order of use
        self._shortcuts: dict[tuple[Any, ...], Runnable] = {}  # by the arguments of `run`, where they are flat
        self._defaults: list[ExitStack] = []
        self._views: weakref.WeakSet[Session] = weakref.WeakSet()

    def _with_hooks(self, hooks: CompileHooks) -> Session:
        """A session on the same variables and resources, whose steps `hooks` sees compiled. It closes with this one."""
        self._check_open()
        if self._target:
            raise errors.UnimplementedError(None, None, "Tracing and fuseflow.compile need a session without a target")
        view = Session.__new__(Session)
        view._graph, view._store, view._devices = self._graph, self._store, copy.copy(self._devices)
        view._devices.hooks = hooks
        view._close_resources = weakref.finalize(view, tuple)  # they are not its own to close
        view._start_afresh()
        self._views.add(view)
        return view

    def _plain_resources(self) -> Resources | None:
        """For a queue runner to use directly, unless something has to see or to time each of its runs."""
        is_plain = type(self).run is Session.run and "run" not in vars(self) and not self._target
        return self._store.resources if is_plain and self._devices.config.operation_timeout_in_ms <= 0 else None

    def _check_open(self) -> None:
        if self._closed:
            raise RuntimeError("Attempted to use a closed Session.")

    @property
    def graph(self) -> Graph:
        return self._graph

    @property
    def graph_def(self) -> Any:
        return self._graph.as_graph_def(add_shapes=self._devices.config.graph_options.infer_shapes)

    @property
    def sess_str(self) -> str:
        return self._target

    def run(self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        """Computes `fetches`: a tensor, an op, a name, or lists, tuples and dicts of them. An op gives None."""
        if options is not None or run_metadata is not None:
            check_run_options(options, run_metadata)
            if options is not None and options.timeout_in_ms > 0:
                untimed = copy.copy(options)
                untimed.timeout_in_ms = 0
                run = functools.partial(Session.run, self, fetches, feed_dict, untimed, run_metadata)
                return within(options.timeout_in_ms, run)
            if options is not None and options.trace_level and run_metadata is not None:
                return self._traced_run(fetches, feed_dict, run_metadata)
        feeds = _NO_FEEDS if feed_dict is None else feed_dict
        is_list = type(fetches) is list
        try:
            call = self._shortcuts[(*fetches, _END, *feeds) if is_list else (fetches, *feeds)]
            values = feeds.values()
        except (AttributeError, KeyError, TypeError):
            pass  # so that an error of the run is not shown as caused by this one
        else:
            return call.run(values) if is_list else call.run(values)[0]
        return self._run_nested(fetches, feeds)

    def _run_nested(self, fetches: Any, feed_dict: Any) -> Any:
        if isinstance(feed_dict, (list, tuple)) and not feed_dict:
            feed_dict = _NO_FEEDS
        if not isinstance(feed_dict, Mapping):
            raise TypeError(f"feed_dict must be a dict, not {type(feed_dict).__name__}")
        compound = any(map(is_compound, feed_dict))
        feeds = flatten_feeds(feed_dict) if compound else feed_dict
        leaves = leaves_of(fetches)
        call = self._call(leaves, list(feeds))
        given = fetches if type(fetches) is list else [fetches]
        if not compound and len(given) == len(leaves) and all(a is b for a, b in zip(given, leaves)):
            self._shortcuts[(*leaves, _END, *feeds) if given is fetches else (fetches, *feeds)] = call
        return rebuild(fetches, iter(call.run(feeds.values())))

    def _resolved(self, fetches: Iterable[Any], feeds: Iterable[Any]) -> tuple[tuple[Any, ...], tuple[Tensor, ...]]:
        self._check_open()
        if self._graph.version == 0:
            raise RuntimeError("The Session graph is empty. Add operations to the graph before calling run().")
        fetched = tuple(resolve_fetch(self._graph, fetch) for fetch in fetches)
        fed = tuple(resolve_feed(self._graph, key) for key in feeds)
        return fetched, fed

    def _call(self, fetches: Sequence[Any], feeds: Sequence[Any]) -> Runnable:
        return self._resolved_call(*self._resolved(fetches, feeds))

    def _resolved_call(
        self, fetched: tuple[Any, ...], fed: tuple[Tensor, ...], done: frozenset[Operation] = frozenset()
    ) -> Runnable:
        calls, key = self._calls, (fetched, fed, done)
        if (call := calls.get(key)) is None:
            make = functools.partial(self._make_cache, store=self._store, devices=self._devices, done=done)

            def call_for(fetches: Sequence[Any]) -> Runnable:
                return make(fetches, fed) if done else with_input_first(fetches, fed, make, self._devices)

            call = leaving_on_device(fetched, call_for, lambda: self._devices.gpu)
            if (timeout := self._devices.config.operation_timeout_in_ms) > 0:
                call = _Timed(call, timeout)
            if kept := [i for i, x in enumerate(fetched) if isinstance(x, Tensor) and x.op.type == "GetSessionHandle"]:
                if self._target:
                    raise errors.UnimplementedError(None, None, "get_session_handle needs a session without a target")
                call = _GivingHandles(call, kept, self._store.resources)
            call = calls.setdefault(key, call)
            if len(calls) > MAX_CALLS // 2:
                self._shortcuts = {}  # so that the calls in use come by here again, and move to the end
            for old in list(calls)[:-MAX_CALLS]:
                calls.pop(old, None)
        elif len(calls) > MAX_CALLS // 2:
            calls[key] = calls.pop(key, call)
        return call

    def partial_run_setup(self, fetches: Any, feeds: Any = None) -> str:
        """A handle for `partial_run`, whose calls will between them fetch and feed these, each at most once."""
        keys = [] if feeds is None else leaves_of(feeds)
        if not leaves_of(fetches):
            raise errors.InvalidArgumentError(None, None, "A partial run needs at least one tensor or op to fetch")
        handle = f"partial_run:{next(self._partial_numbers)}"
        self._partial_runs[handle] = PartialRun(*self._resolved(leaves_of(fetches), keys), self._resolved_call)
        return handle

    def partial_run(self, handle: str, fetches: Any, feed_dict: Any = None) -> Any:
        """Goes on with a run: it feeds some more, and computes `fetches`. No op of the run is computed twice."""
        feeds = flatten_feeds(feed_dict or {})
        fetched, fed = self._resolved(leaves_of(fetches), feeds)
        if (run := self._partial_runs.get(handle)) is None:
            raise errors.InvalidArgumentError(None, None, "Must run 'setup' before performing partial runs!")
        results = run.run(fetched, dict(zip(fed, feeds.values())))
        if run.is_finished:
            del self._partial_runs[handle]
        return rebuild(fetches, iter(results))

    def make_callable(self, fetches: Any, feed_list: Any = None, accept_options: bool = False) -> Callable[..., Any]:
        """A function that runs `fetches`, with its arguments fed to the tensors of `feed_list`."""
        if feed_list is not None and not isinstance(feed_list, (list, tuple)):
            raise TypeError("`feed_list` must be a list or tuple.")
        keys = list(feed_list or ())
        self._call(leaves_of(fetches), keys)

        def run(*values: Any, **options: Any) -> Any:
            if len(values) != len(keys) or (options and not accept_options):
                raise TypeError(
                    f"This callable takes {len(keys)} values to feed, and was given {len(values) + len(options)}"
                )
            return self.run(fetches, dict(zip(keys, values)), **options)

        return run

    def _make_callable_from_options(self, callable_options: Any) -> Callable[..., list[Any]]:
        from fuseflow.runtime.callables import SessionCallable

        self._check_open()
        return SessionCallable(self, callable_options)

    @staticmethod
    def reset(target: str, containers: Any = None, config: ConfigProto | None = None) -> None:
        """Frees the variables and queues of the tasks that `config` sees. Their sessions then raise AbortedError."""
        if any(containers or ()):
            raise errors.UnimplementedError(None, None, f"Named containers ({containers!r}) are not supported")
        if target:
            from fuseflow.runtime.cluster.connections import Connections

            with closing(Connections(os.fsdecode(target), config)) as connections:
                connections.reset()

    def list_devices(self) -> list[DeviceAttributes]:
        self._check_open()
        return self._devices.describe()

    def as_default(self) -> AbstractContextManager[Any]:
        """A context in which `Tensor.eval` and `Operation.run` use this session. Leaving it does not close it."""
        return default_session(self)

    def close(self) -> None:
        """Frees the variables and the compiled steps. Runs that are blocked raise CancelledError."""
        self._closed = True
        self._close_resources()
        for view in list(self._views):
            view.close()
        self._shortcuts, self._calls, self._partial_runs, self._store = {}, {}, {}, _new_store(self._devices)
        self._store.resources.close()  # for a run that is starting on another thread

    def _become_default(self, with_graph: bool) -> None:
        stack = ExitStack()
        if with_graph:
            stack.enter_context(self._graph.as_default())
        stack.enter_context(self.as_default())
        self._defaults.append(stack)

    def __enter__(self) -> Self:
        if self._is_entered:
            raise RuntimeError("A Session can be entered only once at a time. To nest, use `Session.as_default()`.")
        self._is_entered = True
        self._become_default(with_graph=True)
        return self

    def __exit__(self, *exception: object) -> None:
        self._is_entered = False
        if self._defaults:
            self._defaults.pop().close()
        self.close()


@export("InteractiveSession")
class InteractiveSession(Session):
    """A Session that is the default from its creation until it is closed."""

    def __init__(self, target: str | None = "", graph: Graph | None = None, config: ConfigProto | None = None) -> None:
        super().__init__(target, graph, config)
        self._become_default(with_graph=graph is not None)

    def close(self) -> None:
        super().close()
        while self._defaults:
            self._defaults.pop().close()
