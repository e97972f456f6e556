"""`fuseflow.compile`: part of a graph as a function of NumPy arrays."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.pruning import Target, needed_ops
from fuseflow.frontend.lowering.step_inputs import StepInputs
from fuseflow.frontend.lowering.steps import lower_step
from fuseflow.ir import Module
from fuseflow.ir.plan import Plan
from fuseflow.passes.memory import plan_memory
from fuseflow.runtime.compiler import whole_module
from fuseflow.runtime.devices.drivers import cpu_target
from fuseflow.runtime.feeds import check_feed_shape, feed_array
from fuseflow.runtime.fetches import leaves_of
from fuseflow.runtime.session import Session
from fuseflow.tools.inspection.hooks import ToolHooks, switches_in_force
from fuseflow.tools.inspection.pass_lists import Rule, pipeline_of, run_passes
from fuseflow.tools.inspection.placements import placement_of
from fuseflow.tools.inspection.profiles import Profile, profile_of
from fuseflow.tools.inspection.stages import Stages, ops_of


def _holds_resource(op: Operation) -> bool:
    return not op.inputs and any(y.dtype.name == "resource" for y in op.outputs)


def initializers_for(graph: Graph, fetches: Iterable[Target], feeds: Iterable[Tensor]) -> list[Operation]:
    """Those of the variables and tables that `fetches` use, and of those that their first values use."""
    variables = graph.get_collection(GraphKeys.GLOBAL_VARIABLES) + graph.get_collection(GraphKeys.LOCAL_VARIABLES)
    initializers = {variable.op: variable.initializer for variable in variables}
    for initializer in graph.get_collection(GraphKeys.TABLE_INITIALIZERS):
        initializers.update((op, initializer) for op in needed_ops([initializer], ()) if _holds_resource(op))
    found: list[Operation] = []
    ops = needed_ops(fetches, set(feeds))
    while more := [initializers.pop(op) for op in ops if op in initializers]:
        found += more
        ops = needed_ops(more, ())
    return found


def example_of(feed: Tensor) -> np.ndarray:
    """Zeros, or empty strings, of a feed's static shape."""
    if not feed.shape.is_fully_defined():
        raise ValueError(f"The shape of {feed.name} is {feed.shape}, so the stages need an example of each feed")
    return np.full(feed.shape.as_list(), b"" if feed.dtype.numpy.kind == "O" else 0, feed.dtype.numpy)


@export("compiler.Compiled")
class Compiled:
    """A function that `compile` has made. Like a Session, it compiles when it first meets its arguments' shapes."""

    def __init__(
        self, fetches: Any, feeds: Any, passes: Iterable[str | Rule] | None, session: Session | None, debug: str | None
    ) -> None:
        if session is not None and not isinstance(session, Session):
            raise TypeError(f"session must be a tf.Session, but got {type(session)}")
        self._passes, self._switches = pipeline_of(passes), switches_in_force(debug)
        self._fetches, self._keys = fetches, list(feeds) if isinstance(feeds, list | tuple) else [feeds]
        graphs = (x.graph for x in leaves_of(fetches) if hasattr(x, "graph"))
        self._owner = session or Session(graph=next(graphs, get_default_graph()))
        self._fetched, self._feeds = self._owner._resolved(leaves_of(fetches), self._keys)
        if len(set(self._feeds)) < len(self._feeds):
            raise ValueError(f"A tensor is twice among the feeds {', '.join(x.name for x in self._feeds)}")
        if session is None:
            self._owner.run(initializers_for(self._owner.graph, self._fetched, self._feeds))
        self._session = self._with_hooks(timed=False)

    def _with_hooks(self, timed: bool) -> Session:
        return self._owner._with_hooks(ToolHooks(self._passes, self._switches, timed, always_compiles=True))

    @functools.cached_property
    def _timed_session(self) -> Session:
        return self._with_hooks(timed=True)

    def _fed(self, values: Sequence[Any]) -> dict[Tensor, Any]:
        if len(values) != len(self._feeds):
            names = ", ".join(x.name for x in self._feeds) or "none"
            raise TypeError(f"This function takes a value for each of its feeds ({names}), but was given {len(values)}")
        return dict(zip(self._feeds, values))

    def __call__(self, *values: Any) -> Any:
        return self._session.run(self._fetches, self._fed(values))

    def stages(self, *values: Any) -> Stages:
        """The step for such arguments, which may be left out if the feeds' shapes are static. Nothing is run."""
        given = self._fed(values or [*map(example_of, self._feeds)])
        arrays = {feed: feed_array(feed, value) for feed, value in given.items()}
        for feed, array in arrays.items():
            check_feed_shape(feed, array.shape)
        self._owner._check_open()
        store, devices = self._owner._store, self._owner._devices
        step = lower_step(self._fetched, StepInputs(arrays, dict(store.arrays), resources=store.resources))
        threads = devices.config.intra_op_parallelism_threads
        place = functools.cache(lambda: placement_of(step, devices))
        gpu = devices.gpu if devices.gpu and any("GPU" in name for name in place().devices.values()) else None
        target = gpu.target if gpu else cpu_target(threads)
        return Stages(whole_module(step), ops_of(step), self._passes, target, place)

    def profile(self, *values: Any, runs: int | None = None) -> Profile:
        """Calls the function once, and then `runs` times with each kernel timed; by default, for half a second."""
        feeds = self._fed(values)
        return profile_of(lambda: self._timed_session.run(self._fetches, feeds), runs)

    def _named_fetches(self) -> Iterator[tuple[Tensor | Operation, str]]:
        """A fetch is named after its key, if it is the whole of a dictionary's value."""
        keyed = self._fetches.items() if isinstance(self._fetches, Mapping) else [(None, self._fetches)]
        keys = [key if len(leaves_of(value)) == 1 else None for key, value in keyed for _ in leaves_of(value)]
        for key, x in zip(keys, self._fetched, strict=True):
            yield x, key if isinstance(key, str) else x.name.removesuffix(":0")

    def export(
        self,
        path: str | os.PathLike[str],
        *examples: Any,
        constants: Mapping[Any, Any] | None = None,
        keep_variables: bool = False,
        cpu: str | None = None,
        threads: int | None = None,
        name: str | None = None,
    ) -> None:
        """Writes the function as a library for C (.so, .a or .o), with the variables' present values, and its header.

        `examples` are arguments whose shapes get code of their own. `constants` has values to compile in, by tensor;
        a feed that is among them is no input, and takes no example. The others are the options of `fuseflow export`.
        """
        from fuseflow.tools.exporting.libraries import Exporter, Step

        exporter, constants = Exporter(path, cpu, threads, name), constants or {}
        fixed = dict(zip(self._owner._resolved((), constants)[1], constants.values()))
        inputs = {x: x.name.removesuffix(":0") for x in self._feeds if x not in fixed}
        if examples and len(examples) != len(inputs):
            names = ", ".join(inputs.values()) or "none"
            raise TypeError(f"Give an example of each input ({names}) or of none, not of {len(examples)}")
        outputs = [(x, name) for x, name in self._named_fetches() if isinstance(x, Tensor)]
        targets = [x for x in self._fetched if isinstance(x, Operation)]
        step = Step(inputs, outputs, targets, dict(zip(inputs, examples)), fixed, keep_variables)

        def planner(module: Module, target: Any) -> Plan:
            return plan_memory(run_passes(self._passes, module, target).modules[-1], target)

        exporter.export(step, self._owner._store, planner)


@export("compile", "compiler.compile")
def compile(
    fetches: Any,
    feeds: Any = (),
    *,
    passes: Iterable[str | Rule] | None = None,
    session: Session | None = None,
    debug: str | None = None,
) -> Compiled:
    """A function that takes a value for each of `feeds`, and gives `fetches` as `Session.run` would.

    `passes` is an edited copy of `default_passes()`. With `session`, the function uses that session's variables;
    without, it initialises its own and keeps them between calls. `debug` takes the place of FUSEFLOW_DEBUG.
    """
    return Compiled(fetches, feeds, passes, session, debug)
