"""How the graph's seed and an op's own choose the op's stream."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from fuseflow.exports import export
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import get_default_graph

DEFAULT_GRAPH_SEED = 87654321
SEED_MODULUS = 2**31 - 1

# Numbering only the ops that have no seed keeps their streams the same when other ops are added to the graph.
_op_numbers: WeakKeyDictionary[Graph, Iterator[int]] = WeakKeyDictionary()


@export("set_random_seed", "random.set_random_seed")
def set_random_seed(seed: int | None) -> None:
    """Makes the random ops that the default graph gets from now on give the same numbers in every session."""
    get_default_graph().seed = seed


@contextmanager
def own_numbering() -> Iterator[None]:
    """Numbers the random ops made in it from 0, apart from the graph's, as TensorFlow does those of a function."""
    graph = get_default_graph()
    outer, _op_numbers[graph] = _op_numbers.get(graph, itertools.count()), itertools.count()
    try:
        yield
    finally:
        _op_numbers[graph] = outer


def _reduced(seed: int) -> int:
    try:
        return int(seed % SEED_MODULUS)
    except TypeError:
        raise TypeError(f"A random seed must be a number, not {seed!r}") from None


@export("get_seed", "random.get_seed")
def get_seed(op_seed: int | None) -> tuple[int, int] | tuple[None, None]:
    """The two seeds of a new random op, or two Nones if it should differ from session to session."""
    graph = get_default_graph()
    if op_seed is None:
        if graph.seed is None:
            return None, None
        op_seed = next(_op_numbers.setdefault(graph, itertools.count()))
    seeds = _reduced(DEFAULT_GRAPH_SEED if graph.seed is None else graph.seed), _reduced(op_seed)
    return (0, SEED_MODULUS) if seeds == (0, 0) else seeds


def seed_attrs(op_seed: int | None) -> dict[str, Any]:
    """The attrs of a new random op. Two zeros stand for no seed."""
    seed, seed2 = get_seed(op_seed)
    return {"seed": seed or 0, "seed2": seed2 or 0}
