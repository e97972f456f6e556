"""The StatsAggregator, which gathers what the elements of a pipeline cost."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.formats import messages, summaries
from fuseflow.frontend.data import streams
from fuseflow.frontend.data.chunked import Element, Stream
from fuseflow.frontend.data.functions import Context
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.composites import split_up
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import renamed
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.inputs.handles import call_on, handle_of, resource_op, stateful_op
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Value

if TYPE_CHECKING:
    from fuseflow.frontend.data.dataset import Dataset

_RECORDER = "recorder"  # the key in a context's state of the function that takes a tag and a measurement


@export("data.experimental.StatsAggregator")
class StatsAggregator:
    """Gathers the measurements of the pipelines whose `Options.experimental_stats` name it."""

    def __init__(self) -> None:
        self._resource = make_op("StatsAggregatorHandle", [], container="", shared_name="")

    def get_summary(self) -> Tensor:
        """A serialized Summary, with a histogram for each tag."""
        return make_op("StatsAggregatorSummary", [self._resource])


class _Measurements:
    """An aggregator in one session."""

    def __init__(self) -> None:
        self._by_tag, self._lock = defaultdict[bytes, list[float]](list), threading.Lock()

    def add(self, tag: bytes, value: float) -> None:
        with self._lock:
            self._by_tag[tag].append(value)

    def summary(self) -> list[np.ndarray]:
        with self._lock:
            found = {tag.decode(errors="replace"): np.array(values) for tag, values in self._by_tag.items()}
        histograms = [{"tag": tag, "histo": summaries.histogram(values)} for tag, values in found.items()]
        return [np.array(messages.Summary(value=histograms).SerializeToString(), object)]


@resource_op("StatsAggregatorHandle", signature="-> handle=resource; container='' shared_name=''")
def lower_aggregator(b: Lowering) -> Value:
    return handle_of(b, _Measurements)


@stateful_op("StatsAggregatorSummary", scalar, always(dtypes.string), signature="resource -> summary=string")
def lower_summary(b: Lowering, handle: Value) -> Any:
    return call_on(b, _Measurements, _Measurements.summary, handle)


renamed("ExperimentalStatsAggregatorHandle", to="StatsAggregatorHandle")
renamed("ExperimentalStatsAggregatorSummary", to="StatsAggregatorSummary")


def aggregated(dataset: Dataset, handle: Tensor, prefix: Any, counter_prefix: Any) -> Dataset:
    """The same elements, with the measurements of all that makes them going to an aggregator."""

    def start(context: Context, name: bytes, prefix: bytes, _: bytes) -> Stream:
        measurements = context.resources.find(name, _Measurements)
        context.state[_RECORDER] = lambda tag, value: measurements.add(prefix + b"::" + tag if prefix else tag, value)
        return dataset._open(context)

    prefixes = [convert_to_tensor(x, dtypes.string) for x in (prefix, counter_prefix)]
    return dataset._then("SetStatsAggregatorDataset", start, handle, *prefixes)


def _measuring(op_type: str, tag: Any, measure: Callable[[Element, float], float]) -> Callable[[Dataset], Dataset]:
    def transform(dataset: Dataset) -> Dataset:
        def start(context: Context, tag: bytes) -> Stream:
            source, record = dataset._open(context), context.state.get(_RECORDER)

            def step() -> Element:
                began, element = time.perf_counter(), next(source)
                context.state[_RECORDER](tag, measure(element, time.perf_counter() - began))
                return element

            return source if record is None else streams.stream_of(step)

        return dataset._then(op_type, start, convert_to_tensor(tag, dtypes.string, "tag"))

    return transform


@export("data.experimental.latency_stats")
def latency_stats(tag: Any) -> Callable[[Dataset], Dataset]:
    """Records how many microseconds each element takes to come."""
    return _measuring("LatencyStatsDataset", tag, lambda element, seconds: round(seconds * 1e6))


@export("data.experimental.bytes_produced_stats")
def bytes_produced_stats(tag: Any) -> Callable[[Dataset], Dataset]:
    """Records the size of each element."""

    def size(element: Element, seconds: float) -> int:
        arrays = [x for x in split_up(element) if isinstance(x, np.ndarray)]
        return sum(x.nbytes + (sum(map(len, x.flat)) if x.dtype == object else 0) for x in arrays)

    return _measuring("BytesProducedStatsDataset", tag, size)
