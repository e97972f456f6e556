"""The functions that datasets are given. Each is traced once, on placeholders, and compiled like any other step.

The tensors from outside that one uses are computed when an iterator is initialised, and fed to it from then on.
Constants, tables and variables are not: its step gets those for itself.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

import numpy as np

from fuseflow.frontend.basic_ops import placeholder
from fuseflow.frontend.data.effects import ordered_effects
from fuseflow.frontend.data.structure import DatasetSpec, as_component, leaves, mapped, spec_of, split_up
from fuseflow.frontend.lowering import is_variable_snapshot
from fuseflow.frontend.ops.random.philox import first_state
from fuseflow.frontend.ops.random.seeds import own_numbering
from fuseflow.frontend.pruning import prune
from fuseflow.frontend.resources import Resources
from fuseflow.frontend.scopes import device, get_default_graph, init_scope, name_scope
from fuseflow.frontend.sparse_tensor import SparseTensor, SparseTensorValue
from fuseflow.frontend.tensor import Operation, Tensor

Element = Sequence[Any]
Stream = Iterator[Element]

_traced: WeakSet[Operation] = WeakSet()  # the ops that belong to some function


@dataclass
class Context:
    """What the streams of one initialisation of an iterator share."""

    resources: Resources
    values: Mapping[Any, Any]  # of the tensors that the dataset needs, and of the nested datasets that it was given
    state: dict[Any, Any] = field(default_factory=dict)  # what lasts from one epoch to the next

    def kept(self, key: Any, make: Callable[[], Any]) -> Any:
        return self.state[key] if key in self.state else self.state.setdefault(key, make())

    def value(self, x: Any) -> Any:
        """That of a Tensor or a SparseTensor."""
        if isinstance(x, SparseTensor):
            return SparseTensorValue(*map(self.value, split_up([x])))
        return self.values[x]

    def component(self, x: Any) -> Any:
        """`value`, or for a dataset a function that starts its stream."""
        return self.value(x) if isinstance(x, Tensor | SparseTensor) else functools.partial(x._open, self)


def needs_of(components: Sequence[Any]) -> list[Tensor]:
    """The tensors whose values make these tensors, sparse tensors and datasets."""
    return [y for x in components for y in (split_up([x]) if isinstance(x, Tensor | SparseTensor) else x._needs)]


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

    nested: Dataset = Dataset(spec.element_spec, [], lambda context: context.values[nested]())
    return nested


class Function:
    """`function`, for elements of the structure `specs`. A plain tuple is spread over its parameters."""

    def __init__(self, function: Callable[..., Any], specs: Any, user: str) -> None:
        if not callable(function):
            raise TypeError(f"{user} needs a function, not {function!r}")
        graph = get_default_graph()
        outside = _Outside(graph.version)
        with init_scope(), device(None), device("/cpu:0"), name_scope("Dataset_" + re.sub(r"\W", "_", user)):
            arguments = mapped(_argument, specs)
            self._parameters = split_up(leaves(arguments))  # now, since the function may change a dictionary
            with own_numbering():
                returned = function(*arguments) if type(arguments) is tuple else function(arguments)
            try:
                results = mapped(as_component, tuple(returned) if isinstance(returned, list) else returned)
            except (TypeError, ValueError) as error:
                raise TypeError(f"Unsupported return value from function passed to {user}: {error}") from None
            own = [op for op in graph.get_operations()[outside.version :] if op not in _traced]
            self._effects = ordered_effects([op for op in own if op.block is None])
        _traced.update(own)
        self.specs, self._results = mapped(spec_of, results), leaves(results)
        wanted = dict.fromkeys(needs_of(self._results))
        self._fetches = [x for x in wanted if x not in self._parameters and x not in outside]
        needed = prune([*self._fetches, *self._effects], outside)
        used = dict.fromkeys(x for op in needed.ops for x in needed.before(op))
        self.captured: list[Any] = [x for x in used | wanted if x in outside]
        self._feeds: list[Any] = [x for x in used if x in outside or x in self._parameters]
        self._seeded = [op for op in own if op.attrs.get("seed") or op.attrs.get("seed2")]

    def _start(self, resources: Resources) -> Callable[[Sequence[Any]], list[Any]]:
        resources.assign([(op, first_state(op.attrs["seed"], op.attrs["seed2"])) for op in self._seeded])
        targets: list[Any] = [*self._fetches, *self._effects]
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
            return list(map(Context(context.resources, values).component, self._results))

        return call
