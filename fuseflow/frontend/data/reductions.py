"""The transformations that judge or fold elements by what came before them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.chunks.columns import Chunk
from fuseflow.frontend.data import streams
from fuseflow.frontend.data.chunked import Element, Stream
from fuseflow.frontend.data.dataset import Dataset, checked
from fuseflow.frontend.data.experimental import Transformation
from fuseflow.frontend.data.functions import Context, Function
from fuseflow.frontend.data.mapping import predicate_of, verdicts_in
from fuseflow.frontend.data.structure import leaves, widest
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.refusals import invalid


@export("data.experimental.take_while")
def take_while(predicate: Callable[..., Any]) -> Transformation:
    """The elements before the first for which `predicate` is false."""

    def transform(dataset: Dataset) -> Dataset:
        f = predicate_of(predicate, dataset.element_spec, "take_while")

        def start(context: Context) -> Stream:
            call = f.bound(context)

            def kept(element: Element) -> Element | None:
                return element if verdicts_in(Chunk.of_rows([call(element)]))[0] else None

            return streams.applied(dataset._open(context.cut()), kept)

        return dataset._then("TakeWhileDataset", start, f)

    return transform


@export("contrib.data.unique", "data.experimental.unique")
def unique() -> Transformation:
    """Leaves out each element that equals an earlier one."""

    def transform(dataset: Dataset) -> Dataset:
        specs = leaves(dataset.element_spec)
        if [type(x) for x in specs] != [TensorSpec] or specs[0].dtype not in (dtypes.int32, dtypes.int64, "string"):
            raise TypeError(f"unique needs elements that are one int32, int64 or string tensor, not {specs}")

        def start(context: Context) -> Stream:
            seen = set[Any]()

            def is_new(element: Element) -> bool:
                count = len(seen)
                seen.add((element[0].shape, *element[0].ravel().tolist()))
                return len(seen) > count

            return filter(is_new, dataset._open(context))

        return dataset._then("UniqueDataset", start)

    return transform


@export("contrib.data.Reducer", "data.experimental.Reducer")
@dataclass(frozen=True)
class Reducer:
    """A first state for a key, the next state from a state and an element, and a result from the last state."""

    init_func: Callable[..., Any]
    reduce_func: Callable[..., Any]
    finalize_func: Callable[..., Any]


@export("contrib.data.group_by_reducer", "data.experimental.group_by_reducer")
def group_by_reducer(key_func: Callable[..., Any], reducer: Reducer) -> Transformation:
    """The reduction of the elements that have each key, in the order of the keys."""
    user, key_spec = "group_by_reducer", TensorSpec(TensorShape([]), dtypes.int64)

    def transform(dataset: Dataset) -> Dataset:
        keys = Function(key_func, dataset.element_spec, user)
        if type(keys.specs) is not TensorSpec or not key_spec.is_compatible_with(keys.specs):
            raise ValueError(f"`key_func` must return one int64 scalar, not {keys.specs}")
        first = Function(reducer.init_func, key_spec, user)
        spec, wider = None, first.specs
        while spec != wider:  # until the state's shapes hold whatever the function makes of it
            fold = Function(reducer.reduce_func, (spec := wider, dataset.element_spec), user)
            wider = widest(spec, fold.specs, user)
        last = Function(reducer.finalize_func, spec, user)

        def start(context: Context) -> Stream:
            key_of, begin, advance = keys.bound(context), first.bound(context), fold.bound(context)
            states: dict[int, Element] = {}

            def absorb(element: Element) -> bool:
                if (key := key_of(element)[0]).ndim:
                    raise invalid(f"`key_func` must return a scalar, not shape {list(key.shape)}")
                state = states[int(key)] if int(key) in states else begin([key])
                states[int(key)] = advance([*state, *element])
                return True

            absorbed, finished = streams.applied(dataset._open(context), absorb), list[Iterator[Element]]()

            def next_state() -> Element:
                if not finished:
                    all(absorbed)
                    finished.append(map(states.pop, sorted(states)))
                return next(finished[0])

            return streams.applied(streams.stream_of(next_state), last.bound(context))

        return dataset._then("GroupByReducerDataset", start, keys, first, fold, last, spec=last.specs)

    return transform


@export("contrib.data.reduce_dataset")
def reduce_dataset(dataset: Dataset, reducer: Reducer) -> Any:
    """The last state, for the key 0. As in TensorFlow, `finalize_func` is not applied."""
    return checked(dataset, "reduce_dataset").reduce(reducer.init_func(np.int64(0)), reducer.reduce_func)
