"""The functions that datasets are given. Each is traced once, on placeholders, and compiled like any other step.

The tensors from outside that one uses are computed when an iterator is initialised, and fed to it from then on.
Constants, tables and variables are not: its step gets those for itself.
"""

from __future__ import annotations

import functools
import re
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

import numpy as np

from fuseflow.frontend.data.effects import ordered_effects
from fuseflow.frontend.data.structure import (
    DatasetSpec,
    as_component,
    component_specs,
    components_of,
    is_dataset,
    mapped,
    spec_of,
)
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.composites import Composite, split_up
from fuseflow.frontend.graph.scopes import device, get_default_graph, init_scope, name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.lowering.lowering import is_variable_snapshot
from fuseflow.frontend.lowering.pruning import prune, with_inner
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.frontend.ops.basic import placeholder
from fuseflow.frontend.ops.random.philox import first_state
from fuseflow.frontend.ops.random.seeds import own_numbering

Element = Sequence[Any]
Stream = Iterator[Element]

ARGUMENT = "_Arg"  # the type of the recipe of a dataset that is given to a function
SEEDS = "seeds"  # begins the keys of a context's state that hold seeds

_unlisted = nest.Nesting({list: nest.SEQUENCE}).flatten

inner_ops: WeakSet[Operation] = WeakSet()  # those that belong to some dataset, as the ops of its functions do


@dataclass(frozen=True, eq=False)
class Recipe:
    """How a dataset was made, as the op of TensorFlow that would make it. data/dataset_types.py lists those.

    An input is a tensor, a NumPy scalar, a dataset, a Function, or a list of components.
    """

    type: str
    inputs: Sequence[Any] = ()
    attrs: Mapping[str, Any] = field(default_factory=dict)
    unfused: Recipe | None = None  # what it is instead under options that keep a `repeat` apart from a `shuffle`

    @property
    def flat_inputs(self) -> list[Any]:
        return _unlisted([*self.inputs])


@dataclass
class Context:
    """What the streams of one initialisation of an iterator share."""

    resources: Resources
    values: Mapping[Any, Any]  # of the tensors that the dataset needs, and of the nested datasets that it was given
    state: dict[Any, Any] = field(default_factory=dict)  # what lasts from one epoch to the next

    def kept(self, key: Any, make: Callable[[], Any]) -> Any:
        return self.state[key] if key in self.state else self.state.setdefault(key, make())

    def seeds(self, inputs: Sequence[Any]) -> list[int]:
        """Those of the dataset whose inputs end with its two seeds. If it has none, they are drawn once."""
        return self.kept(
            (SEEDS, *inputs), lambda: first_state(*(int(self.values[x]) for x in inputs[-2:]))[:2].tolist()
        )

    def value(self, x: Any) -> Any:
        """That of a Tensor or a composite."""
        if isinstance(x, Composite):
            return x._spec.from_arrays([self.values[part] for part in x._parts])
        return self.values[x]

    def component(self, x: Any) -> Any:
        """`value`, or for a dataset a function that starts its stream."""
        if isinstance(x, list):
            return list(map(self.component, x))
        return self.value(x) if isinstance(x, Tensor | Composite) else functools.partial(x._open, self)


def needs_of(inputs: Sequence[Any]) -> list[Tensor]:
    """The tensors whose values make these inputs of a recipe."""
    parts = [x for x in split_up(_unlisted([*inputs])) if not isinstance(x, np.generic)]
    return [y for x in parts for y in ([x] if isinstance(x, Tensor) else x._needs)]


def pieces_of(*datasets: Any) -> Collection[Any]:
    """They, all the inputs of the recipes that lead to them, and the results of those that are functions."""

    def sources(x: Any) -> list[Any]:
        return x.results if isinstance(x, Function) else x._recipe.flat_inputs if is_dataset(x) else []

    return reachable(datasets, sources)


def may_cache_in_file(dataset: Any) -> bool:
    names = [x._recipe.inputs[1] for x in pieces_of(dataset) if is_dataset(x) and x._recipe.type == "CacheDataset"]
    return any(name.op.type != "Const" or name.op.attrs["value"].item() for name in names)


def ops_inside(dataset: Any) -> Iterator[Operation]:
    """Those of its functions, and of the functions of the datasets that they give."""
    functions = [x for x in pieces_of(dataset) if isinstance(x, Function)]
    return (part for f in functions for op in f.ops for part in with_inner(op))


@contextmanager
def tracing() -> Iterator[Callable[[], list[Operation]]]:
    """The ops made in it become `inner_ops`. It gives a function that lists those that have not yet."""
    graph = get_default_graph()
    version = graph.version

    def own() -> list[Operation]:
        return [op for op in graph.get_operations()[version:] if op not in inner_ops]

    try:
        yield own
    finally:
        inner_ops.update(own())


class _Outside:
    """The tensors that are older than a function, and whose values it captures."""

    def __init__(self, version: int) -> None:
        self.version = version

    def __contains__(self, x: Any) -> bool:
        is_value = isinstance(x, Tensor) and x.dtype.is_numpy_compatible and not x.dtype._is_ref_dtype
        return is_value and x.op.index <= self.version and x.op.type != "Const" and not is_variable_snapshot(x.op)


def _argument(spec: Any) -> Any:
    if not isinstance(spec, DatasetSpec):
        return spec.from_parts([placeholder(part.dtype, part.shape, "arg") for part in spec.parts])
    from fuseflow.frontend.data.dataset import Dataset

    def start(context: Context) -> Stream:
        return (context.values if nested in context.values else _running.values)[nested]()

    nested: Dataset = Dataset(spec.element_spec, Recipe(ARGUMENT), start)
    return nested


class _Running(threading.local):
    """The arguments of the functions that this thread is in, for ops such as `reduce` that read a nested dataset."""

    values: Mapping[Any, Any] = {}


_running = _Running()


class Function:
    """`function`, for elements of the structure `specs`. A plain tuple is spread over its parameters."""

    def __init__(self, function: Callable[..., Any], specs: Any, user: str) -> None:
        if not callable(function):
            raise TypeError(f"{user} needs a function, not {function!r}")
        self.version, self.name = get_default_graph().version, "Dataset_" + re.sub(r"\W", "_", user)
        outside = _Outside(self.version)
        with init_scope(), device(None), device("/cpu:0"), name_scope(self.name), tracing() as traced:
            arguments = mapped(_argument, specs)
            self.argument_specs = component_specs(specs)
            self.arguments = components_of(arguments)  # now, since the function may change a dictionary
            with own_numbering():
                returned = function(*arguments) if type(arguments) is tuple else function(arguments)
            try:
                results = mapped(as_component, tuple(returned) if isinstance(returned, list) else returned)
            except (TypeError, ValueError) as error:
                raise TypeError(f"Unsupported return value from function passed to {user}: {error}") from None
            self.specs, self.results, own = mapped(spec_of, results), components_of(results), traced()
            self.effects = ordered_effects([op for op in own if op.block is None])
        self._parameters, wanted = split_up(self.arguments), dict.fromkeys(needs_of(self.results))
        self._fetches = [x for x in wanted if x not in self._parameters and x not in outside]
        needed = prune([*self._fetches, *self.effects], outside)
        used = dict.fromkeys(x for op in needed.ops for x in needed.before(op))
        self.ops = needed.ops
        self._needs: list[Any] = [x for x in used | wanted if x in outside]  # what it captures
        self._feeds: list[Any] = [x for x in used if x in outside or x in self._parameters]
        self._reads_datasets = any(part.type == "Dataset" for op in self.ops for part in with_inner(op))
        self._seeded = [op for op in own if op.attrs.get("seed") or op.attrs.get("seed2")]

    def _start(self, resources: Resources) -> Callable[[Sequence[Any]], list[Any]]:
        resources.assign([(op, first_state(op.attrs["seed"], op.attrs["seed2"])) for op in self._seeded])
        targets: list[Any] = [*self._fetches, *self.effects]
        if not targets:
            return lambda values: []
        return resources.ensure(self, lambda: resources.make_step(targets, self._feeds))

    def bound(self, context: Context) -> Callable[[Element], Element]:
        """The function from one element to another. Its seeded random ops start again with each initialisation."""
        step = context.kept(self, lambda: self._start(context.resources))

        def call(element: Element) -> Element:
            values = {**context.values, **dict(zip(self._parameters, split_up(element)))}
            for x, result in zip(self._fetches, step([values[feed] for feed in self._feeds])):
                values[x] = np.asarray(result, x.dtype.numpy)
            return list(map(Context(context.resources, values).component, self.results))

        def call_with_datasets(element: Element) -> Element:
            outer = _running.values
            _running.values = {**outer, **context.values, **dict(zip(self._parameters, split_up(element)))}
            try:
                return call(element)
            finally:
                _running.values = outer

        return call_with_datasets if self._reads_datasets else call
