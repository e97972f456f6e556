"""The functions that datasets are given. Each is traced once, on placeholders, and compiled like any other step.

The tensors from outside that one uses are computed when an iterator is initialised, and fed to it from then on.
Constants, tables and variables are not: its step gets those for itself. A pure function also has a program, which runs
it for many elements at a time: see frontend/chunks/.
"""

from __future__ import annotations

import functools
import re
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any
from weakref import WeakSet

import numpy as np

from fuseflow.frontend.chunks.columns import Chunk, Column, Parts, parts_of, repeated
from fuseflow.frontend.chunks.programs import Program, States, all_inside, is_pure, is_seeded, program_for
from fuseflow.frontend.data.chunked import Element, Stream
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
from fuseflow.frontend.graph.composites import Composite, CompositeSpec, split_up
from fuseflow.frontend.graph.scopes import device, get_default_graph, init_scope, name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.lowering.lowering import is_variable_snapshot
from fuseflow.frontend.lowering.pruning import prune, with_inner
from fuseflow.frontend.lowering.resources import Resources, holding
from fuseflow.frontend.ops.basic import placeholder
from fuseflow.frontend.ops.random.philox import first_state
from fuseflow.frontend.ops.random.seeds import own_numbering

AUTOTUNE = -1
ARGUMENT = "_Arg"  # the type of the recipe of a dataset that is given to a function
SEEDS = "seeds"  # begins the keys of a context's state that hold seeds
_OVERLAPPING = "PyFunc", "PyFuncStateless", "VariableV2"  # what calls may have that are asked to run in parallel
_OBSERVABLE = f"{ARGUMENT} BytesProducedStatsDataset GeneratorDataset LatencyStatsDataset SqlDataset"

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


class Pace(Enum):
    """What may become of a stream. It decides whether seeded random numbers can be drawn ahead unnoticed."""

    ONCE = auto()
    REPEATED = auto()  # another pass goes on with its random numbers, once this one has ended
    EXACT = auto()  # another may do so before this one has ended


@dataclass
class Context:
    """What the streams of one initialisation of an iterator share."""

    resources: Resources
    values: Mapping[Any, Any]  # of the tensors that the dataset needs, and of the nested datasets that it was given
    state: dict[Any, Any] = field(default_factory=dict)  # what lasts from one epoch to the next
    draws: dict[Any, Any] = field(default_factory=dict)  # the states of seeded ops, which nested datasets share too
    pace: Pace = Pace.ONCE

    def repeated(self) -> Context:
        """For streams that are read one after another."""
        return replace(self, pace=Pace.REPEATED) if self.pace is Pace.ONCE else self

    def cut(self) -> Context:
        """For a stream that may be dropped before its end."""
        return self.overlapping() if self.pace is Pace.REPEATED else self

    def overlapping(self) -> Context:
        return replace(self, pace=Pace.EXACT)

    def branch(self, key: Any) -> Context:
        """For one of the streams that a dataset combines. As in TensorFlow, each has its own random numbers."""
        return replace(self, draws=self.draws.setdefault(key, {}))

    def draws_of(self, f: Function) -> dict[Operation, np.ndarray]:
        if f not in self.draws:
            self.draws[f] = {op: first_state(op.attrs["seed"], op.attrs["seed2"]) for op in f.seeded}
        return self.draws[f]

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


def has_effects(dataset: Any) -> bool:
    """Whether a program could tell when its elements are made."""
    pieces = pieces_of(dataset)
    types = {x._recipe.type for x in pieces if is_dataset(x)}
    is_pure = all(x.is_pure and not x.reads_files for x in pieces if isinstance(x, Function))
    return not is_pure or not types.isdisjoint(_OBSERVABLE.split()) or may_cache_in_file(dataset)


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


def _is_plain_constant(op: Operation) -> bool:
    return op.type == "Const" and not op.control_inputs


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
    """`function`, for elements of the structure `specs`. A plain tuple is spread over its parameters.

    One that `takes_batches` gains little from a program, and its ordinary step is compiled for their exact shapes.
    """

    def __init__(self, function: Callable[..., Any], specs: Any, user: str, takes_batches: bool = False) -> None:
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
        own_results = [x for x in wanted if x not in self._parameters and x not in outside]
        # A function that only makes a dataset mostly needs nothing but these, and then runs no step.
        self._constants = {x: x.op.attrs["value"] for x in own_results if _is_plain_constant(x.op)}
        self._fetches = [x for x in own_results if x not in self._constants]
        self._targets: list[Any] = [*self._fetches, *self.effects]
        needed = prune([*self._constants, *self._targets], outside)
        used = dict.fromkeys(x for op in needed.ops for x in needed.before(op))
        self.ops = needed.ops
        self._needs: list[Any] = [x for x in used | wanted if x in outside]  # what it captures
        self._feeds: list[Any] = [x for x in used if x in outside or x in self._parameters]
        self._reads_datasets = any(part.type == "Dataset" for op in self.ops for part in with_inner(op))
        inside = all_inside(self.ops)
        self.seeded = [op for op in inside if is_seeded(op) and is_pure(op)]
        self.reads_files = any(op.type in ("MatchingFiles", "ReadFile") for op in inside)
        has_datasets = any(map(is_dataset, [*self.arguments, *self.results]))
        self.is_pure = all(map(is_pure, inside))
        self.is_chunked = self.is_pure and not has_datasets and not takes_batches
        self.has_one_program = self.is_chunked and all(x.shape.rank is not None for x in self._feeds)
        self.may_overlap = not self.seeded and all(is_pure(op) or op.type in _OVERLAPPING for op in inside)

    def _step(self, resources: Resources) -> Callable[[Sequence[Any]], list[Any]]:
        if not self._targets:
            return lambda values: []
        return resources.ensure(self, lambda: resources.make_step(self._targets, self._feeds))

    def _drawing_step(self, context: Context) -> Callable[[Sequence[Any]], list[Any]]:
        """A step finds its random streams among the session's variables, where other iterators put theirs too."""
        resources, draws, step = context.resources, context.draws_of(self), self._step(context.resources)
        lock = resources.ensure((self, "lock"), threading.RLock)

        def run(values: Sequence[Any]) -> list[Any]:
            with holding(lock):
                resources.assign([(op, state.copy()) for op, state in draws.items()])
                try:
                    return step(values)
                finally:
                    draws.update({op: resources.read(op) for op in draws})

        return run

    def bound(self, context: Context, inner_pace: Pace = Pace.EXACT) -> Callable[[Element], Element]:
        """The function from one element to another. `inner_pace` is that of the datasets which it gives."""
        step = self._drawing_step(context) if self.seeded else self._step(context.resources)

        def call(element: Element) -> Element:
            values = {**context.values, **self._constants, **dict(zip(self._parameters, split_up(element)))}
            for x, result in zip(self._fetches, step([values[feed] for feed in self._feeds])):
                values[x] = np.asarray(result, x.dtype.numpy)
            inner = Context(context.resources, values, {}, context.draws, inner_pace)
            return list(map(inner.component, self.results))

        def call_with_datasets(element: Element) -> Element:
            outer = _running.values
            _running.values = {**outer, **context.values, **dict(zip(self._parameters, split_up(element)))}
            try:
                return call(element)
            finally:
                _running.values = outer

        return call_with_datasets if self._reads_datasets else call

    def _columns(self, elements: Chunk) -> list[Column]:
        """One for each parameter."""
        pairs = zip(self.argument_specs, elements.columns)
        return [y for spec, x in pairs for y in (parts_of(x) if isinstance(spec, CompositeSpec) else [x])]

    def program(self, elements: Chunk, context: Context) -> Program | None:
        """That for the ranks of the first of these elements, if it can have one."""
        ranks = {x: x.shape.rank for x in self._feeds}
        if None in ranks.values():
            values = {**context.values, **dict(zip(self._parameters, split_up(elements.row(0))))}
            ranks = {x: values[x].ndim for x in self._feeds}
        make = functools.partial(program_for, self._targets, self._parameters, ranks, context.resources)
        return context.resources.ensure((self, *ranks.values()), make)

    def run(
        self, program: Program, elements: Chunk, context: Context, states: States
    ) -> tuple[Chunk, States, int] | None:
        """The results, the states after them, and the bytes that they took. None if an element fails."""
        columns = self._columns(elements)
        if (outcome := program.run(elements.size, columns, context.values, states)) is None:
            return None
        found = dict(zip([*self._parameters, *self._fetches], [*columns, *outcome.columns]))

        def column(x: Any) -> Column:
            if isinstance(x, Composite):
                return Parts(x._spec, list(map(column, x._parts)))
            if x in found:
                return found[x]
            return repeated(self._constants[x] if x in self._constants else context.values[x], elements.size)

        return Chunk(elements.size, list(map(column, self.results))), outcome.states, outcome.bytes
