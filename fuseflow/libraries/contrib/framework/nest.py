"""`tf.contrib.framework.nest`: `tf.nest`, with the paths of leaves and walks that stop at a shallower structure."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.nest import (
    is_nested,
    map_structure,
    pack_sequence_as,
)

Path = tuple[Any, ...]


def _items(structure: Any) -> list[tuple[Any, Any]]:
    if isinstance(structure, Mapping):
        return [(key, structure[key]) for key in sorted(structure)]
    return list(zip(getattr(structure, "_fields", range(len(structure))), structure))


@export("contrib.framework.nest.flatten_with_tuple_paths")
def flatten_with_tuple_paths(structure: Any) -> list[tuple[Path, Any]]:
    """Each leaf, after the keys, field names and indices that lead to it."""
    if not is_nested(structure):
        return [((), structure)]
    return [((key, *path), leaf) for key, child in _items(structure) for path, leaf in flatten_with_tuple_paths(child)]


@export("contrib.framework.nest.flatten_with_joined_string_paths")
def flatten_with_joined_string_paths(structure: Any, separator: str = "/") -> list[tuple[str, Any]]:
    return [(separator.join(map(str, path)), leaf) for path, leaf in flatten_with_tuple_paths(structure)]


@export("contrib.framework.nest.yield_flat_paths")
def yield_flat_paths(nest: Any) -> Iterator[Path]:
    return (path for path, _ in flatten_with_tuple_paths(nest))


@export("contrib.framework.nest.map_structure_with_tuple_paths")
def map_structure_with_tuple_paths(func: Callable[..., Any], *structure: Any, check_types: bool = True) -> Any:
    """`map_structure`, where `func` gets the path first."""
    paths = yield_flat_paths(structure[0])
    return map_structure(lambda *leaves: func(next(paths), *leaves), *structure, check_types=check_types)


@export("contrib.framework.nest.map_structure_with_paths")
def map_structure_with_paths(func: Callable[..., Any], *structure: Any, check_types: bool = True) -> Any:
    """`map_structure`, where `func` gets the path first, joined by slashes."""
    return map_structure_with_tuple_paths(
        lambda path, *leaves: func("/".join(map(str, path)), *leaves), *structure, check_types=check_types
    )


@export("contrib.framework.nest.flatten_up_to")
def flatten_up_to(shallow_tree: Any, input_tree: Any, check_types: bool = True) -> list[Any]:
    """The parts of `input_tree` that stand where `shallow_tree` has its leaves."""
    if not is_nested(shallow_tree):
        return [input_tree]
    if not is_nested(input_tree):
        raise TypeError(f"If the shallow structure is a sequence, the input must be one too, but it is {input_tree!r}")
    kinds = [
        getattr(tree, "_fields", Mapping if isinstance(tree, Mapping) else type(tree))
        for tree in (shallow_tree, input_tree)
    ]
    if check_types and kinds[0] != kinds[1]:
        raise TypeError(f"The structures have different types: {type(shallow_tree)} and {type(input_tree)}")
    ours, theirs = _items(shallow_tree), _items(input_tree)
    if len(ours) != len(theirs) or (kinds == [Mapping] * 2 and shallow_tree.keys() != input_tree.keys()):
        raise ValueError(f"The structures have different lengths or keys: {shallow_tree} and {input_tree}")
    return [part for (_, a), (_, b) in zip(ours, theirs) for part in flatten_up_to(a, b, check_types)]


@export("contrib.framework.nest.assert_shallow_structure")
def assert_shallow_structure(shallow_tree: Any, input_tree: Any, check_types: bool = True) -> None:
    """Raises unless `input_tree` nests as `shallow_tree` does, as far as that goes."""
    flatten_up_to(shallow_tree, input_tree, check_types)


@export("contrib.framework.nest.map_structure_up_to")
def map_structure_up_to(shallow_tree: Any, func: Callable[..., Any], *inputs: Any, check_types: bool = True) -> Any:
    """Applies `func` to the parts of the inputs that stand where `shallow_tree` has its leaves."""
    if not inputs:
        raise ValueError("Cannot map over no sequences")
    parts = zip(*(flatten_up_to(shallow_tree, tree, check_types) for tree in inputs))
    return pack_sequence_as(shallow_tree, [func(*each) for each in parts])
