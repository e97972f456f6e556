"""`tf.contrib.framework.nest`: `tf.nest`, with the paths of leaves and walks that stop at a shallower structure."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.nest import Path, flatten, is_nested, map_structure, nesting, pack_sequence_as, same_type


@export("contrib.framework.nest.yield_flat_paths")
def yield_flat_paths(nest: Any, expand_composites: bool = False) -> Iterator[Path]:
    return iter(nesting(expand_composites).paths(nest))


@export("contrib.framework.nest.flatten_with_tuple_paths")
def flatten_with_tuple_paths(structure: Any, expand_composites: bool = False) -> list[tuple[Path, Any]]:
    """Each leaf, after the keys, field names and indices that lead to it."""
    return list(zip(yield_flat_paths(structure, expand_composites), flatten(structure, expand_composites)))


@export("contrib.framework.nest.flatten_with_joined_string_paths")
def flatten_with_joined_string_paths(
    structure: Any, separator: str = "/", expand_composites: bool = False
) -> list[tuple[str, Any]]:
    leaves = flatten_with_tuple_paths(structure, expand_composites)
    return [(separator.join(map(str, path)), leaf) for path, leaf in leaves]


@export("contrib.framework.nest.map_structure_with_tuple_paths")
def map_structure_with_tuple_paths(func: Callable[..., Any], *structure: Any, **options: bool) -> Any:
    """`map_structure`, where `func` gets the path first."""
    paths = yield_flat_paths(structure[0], options.get("expand_composites", False))
    return map_structure(lambda *leaves: func(next(paths), *leaves), *structure, **options)


@export("contrib.framework.nest.map_structure_with_paths")
def map_structure_with_paths(func: Callable[..., Any], *structure: Any, **options: bool) -> Any:
    """`map_structure`, where `func` gets the path first, joined by slashes."""
    return map_structure_with_tuple_paths(
        lambda path, *leaves: func("/".join(map(str, path)), *leaves), *structure, **options
    )


@export("contrib.framework.nest.flatten_dict_items")
def flatten_dict_items(dictionary: Mapping[Any, Any]) -> dict[Any, Any]:
    """An entry for each leaf of the keys, with the leaf that its key's value has in the same place."""
    flat: dict[Any, Any] = {}
    for keys, values in dictionary.items():
        leaves = flatten(values) if is_nested(keys) else [values]
        for key, value in zip(flatten(keys), leaves, strict=True):
            if key in flat:
                raise ValueError(f"Could not flatten dictionary: the key {key} is not unique.")
            flat[key] = value
    return flat


@export("contrib.framework.nest.flatten_up_to")
def flatten_up_to(
    shallow_tree: Any, input_tree: Any, check_types: bool = True, expand_composites: bool = False
) -> list[Any]:
    """The parts of `input_tree` that stand where `shallow_tree` has its leaves."""
    walker = nesting(expand_composites)

    def match(ours: Any, theirs: Any) -> Collection[Any]:
        if walker[type(theirs)] is None:
            raise TypeError(f"If the shallow structure is a sequence, the input must be one too, but it is {theirs!r}")
        has_same_fields = getattr(ours, "_fields", 0) == getattr(theirs, "_fields", 1)
        if check_types and not (has_same_fields or same_type(ours, theirs)):
            raise TypeError(f"The structures have different types: {type(ours)} and {type(theirs)}")
        has_other_keys = isinstance(ours, Mapping) and isinstance(theirs, Mapping) and ours.keys() != theirs.keys()
        if has_other_keys or len(walker.children(ours)) != len(walker.children(theirs)):
            raise ValueError(f"The structures have different lengths or keys: {ours} and {theirs}")
        return walker.children(theirs)

    return [part for _, part in walker.pairs(shallow_tree, input_tree, match)]


@export("contrib.framework.nest.assert_shallow_structure")
def assert_shallow_structure(
    shallow_tree: Any, input_tree: Any, check_types: bool = True, expand_composites: bool = False
) -> None:
    """Raises unless `input_tree` nests as `shallow_tree` does, as far as that goes."""
    flatten_up_to(shallow_tree, input_tree, check_types, expand_composites)


@export("contrib.framework.nest.map_structure_up_to")
def map_structure_up_to(
    shallow_tree: Any, func: Callable[..., Any], *inputs: Any, check_types: bool = True, expand_composites: bool = False
) -> Any:
    """Applies `func` to the parts of the inputs that stand where `shallow_tree` has its leaves."""
    if not inputs:
        raise ValueError("Cannot map over no sequences")
    parts = zip(*(flatten_up_to(shallow_tree, tree, check_types, expand_composites) for tree in inputs))
    return pack_sequence_as(shallow_tree, [func(*each) for each in parts], expand_composites)
