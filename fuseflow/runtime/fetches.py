"""Takes nested fetches apart, and puts their results back in the same containers."""

from __future__ import annotations

from collections import defaultdict, namedtuple
from collections.abc import Iterator, Mapping
from typing import Any

from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, SparseTensorValue
from fuseflow.frontend.graph.tensor import Operation, Tensor

IndexedSlicesValue = namedtuple("IndexedSlicesValue", ["values", "indices", "dense_shape"])


def _parts(slices: IndexedSlices) -> list[Any]:
    return [slices.values, slices.indices] + [slices.dense_shape] * (slices.dense_shape is not None)


def leaves_of(fetches: Any) -> list[Any]:
    if isinstance(fetches, Mapping):
        fetches = list(fetches.values())
    if isinstance(fetches, (list, tuple)):
        return [leaf for item in fetches for leaf in leaves_of(item)]
    if isinstance(fetches, SparseTensor):
        return [fetches.indices, fetches.values, fetches.dense_shape]
    return _parts(fetches) if isinstance(fetches, IndexedSlices) else [fetches]


def rebuild(fetches: Any, results: Iterator[Any]) -> Any:
    """`fetches` with each leaf replaced by the next result."""
    kind: Any = type(fetches)
    if isinstance(fetches, Mapping):
        items = [(key, rebuild(item, results)) for key, item in fetches.items()]
        return kind(fetches.default_factory, items) if isinstance(fetches, defaultdict) else kind(items)
    if isinstance(fetches, (list, tuple)):
        items = [rebuild(item, results) for item in fetches]
        return kind(*items) if hasattr(fetches, "_fields") else kind(items)
    if isinstance(fetches, IndexedSlices):
        return IndexedSlicesValue(*[*(next(results) for _ in _parts(fetches)), None][:3])
    if isinstance(fetches, SparseTensor):
        return SparseTensorValue(next(results), next(results), next(results))
    return next(results)


def resolve_fetch(graph: Graph, fetch: Any) -> Tensor | Operation:
    try:
        element = graph.as_graph_element(fetch)
    except TypeError as error:
        raise TypeError(f"Fetch argument {fetch!r} has invalid type {type(fetch)}. ({error})") from None
    except (KeyError, ValueError) as error:
        raise ValueError(f"Fetch argument {fetch!r} cannot be interpreted as a Tensor. ({error.args[0]})") from None
    if not graph.is_fetchable(element):
        raise ValueError(f"Operation {element.name!r} has been marked as not fetchable: it is inside a cond or a loop.")
    return element
