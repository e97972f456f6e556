"""Takes nested fetches apart, and puts their results back in the same containers."""

from __future__ import annotations

from collections.abc import Mapping
from operator import methodcaller
from typing import Any

from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.composites import Composite
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.tensor import Operation, Tensor

# A dictionary goes in its own order, since its keys may be tensors, which cannot be sorted.
FETCHES = nest.Nesting(
    {
        list: nest.SEQUENCE,
        tuple: nest.SEQUENCE,
        Mapping: nest.Container(methodcaller("values"), nest.like_mapping),
        Composite: nest.Container(nest.parts_of, lambda composite, arrays: composite._spec.from_arrays(arrays)),
    }
)

leaves_of, rebuild = FETCHES.flatten, FETCHES.pack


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
