"""`tensorflow.python.data.util.nest`: structures as datasets see them, in which a list is a leaf."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.data import structure as structures
from fuseflow.frontend.graph import nest

_NEST = "python.data.util.nest"


@export(f"{_NEST}.flatten")
def flatten(structure: Any) -> list[Any]:
    return structures.leaves(structure)


@export(f"{_NEST}.is_sequence")
def is_sequence(structure: Any) -> bool:
    return isinstance(structure, tuple | Mapping) and not any(x is structure for x in flatten(structure))


@export(f"{_NEST}.pack_sequence_as")
def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any]) -> Any:
    if len(flat_sequence) != (count := len(flatten(structure))):
        raise ValueError(f"The structure has {count} leaves, but {len(flat_sequence)} were given")
    return structures.packed(structure, flat_sequence)


@export(f"{_NEST}.assert_same_structure")
def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True) -> None:
    first, second = (structures.mapped(lambda leaf: 0, each) for each in (nest1, nest2))
    nest.assert_same_structure(first, second, check_types)


@export(f"{_NEST}.map_structure")
def map_structure(func: Callable[..., Any], *structure: Any, check_types: bool = True) -> Any:
    for other in structure[1:]:
        assert_same_structure(structure[0], other, check_types)
    return structures.packed(structure[0], map(func, *map(flatten, structure)))


@export(f"{_NEST}.flatten_up_to")
def flatten_up_to(shallow_tree: Any, input_tree: Any) -> list[Any]:
    """The parts of `input_tree` that stand where `shallow_tree` has its leaves."""
    return structures.leaves(input_tree, like=shallow_tree)


@export(f"{_NEST}.map_structure_up_to")
def map_structure_up_to(shallow_tree: Any, func: Callable[..., Any], *inputs: Any) -> Any:
    return structures.packed(shallow_tree, map(func, *(flatten_up_to(shallow_tree, tree) for tree in inputs)))
