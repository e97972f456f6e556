"""Structures of lists, tuples, named tuples and dictionaries, whose values go in order of their keys."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, MappingView, Sequence
from typing import Any

from fuseflow.exports import export


@export("nest.is_nested", "nest.is_sequence", "contrib.framework.nest.is_nested", "contrib.framework.nest.is_sequence")
def is_nested(seq: Any) -> bool:
    """Whether `seq` is a structure rather than a leaf."""
    return isinstance(seq, list | tuple | Mapping | MappingView)


is_sequence = is_nested


def _children(structure: Any) -> Sequence[Any]:
    if isinstance(structure, Mapping):
        return [structure[key] for key in sorted(structure)]
    return structure if isinstance(structure, list | tuple) else list(structure)


def _rebuild(structure: Any, children: list[Any]) -> Any:
    kind: Any = list if isinstance(structure, MappingView) else type(structure)
    if isinstance(structure, Mapping):
        by_key = dict(zip(sorted(structure), children))
        items = {key: by_key[key] for key in structure}
        return kind(structure.default_factory, items) if isinstance(structure, defaultdict) else kind(items)
    return kind(*children) if hasattr(structure, "_fields") else kind(children)


@export("nest.flatten", "contrib.framework.nest.flatten")
def flatten(structure: Any) -> list[Any]:
    """The leaves of `structure`, in order."""
    if not is_nested(structure):
        return [structure]
    return [leaf for child in _children(structure) for leaf in flatten(child)]


@export("nest.pack_sequence_as", "contrib.framework.nest.pack_sequence_as")
def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any]) -> Any:
    """A structure like `structure`, with these leaves."""
    if not is_nested(flat_sequence):
        raise TypeError("flat_sequence must be a sequence")
    count = len(flatten(structure))
    if count != len(flat_sequence):
        raise ValueError(f"Could not pack sequence: the structure has {count} leaves, not {len(flat_sequence)}")
    return _pack(structure, iter(flat_sequence))


def _pack(structure: Any, leaves: Iterator[Any]) -> Any:
    if not is_nested(structure):
        return next(leaves)
    return _rebuild(structure, [_pack(child, leaves) for child in _children(structure)])


def _same_type(a: Any, b: Any) -> bool:
    if hasattr(a, "_fields") and hasattr(b, "_fields"):
        return (type(a).__name__, a._fields) == (type(b).__name__, b._fields)
    return type(a) is type(b) or any(isinstance(a, kind) and isinstance(b, kind) for kind in (list, Mapping))


@export("nest.assert_same_structure", "contrib.framework.nest.assert_same_structure")
def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True) -> None:
    """Raises ValueError if the two nest differently, and TypeError if they use different kinds of sequence."""

    def message(reason: str) -> str:
        return f"The two structures don't have the same nested structure: {reason}.\nFirst: {nest1}\nSecond: {nest2}"

    pending = [(nest1, nest2)]
    while pending:
        a, b = pending.pop()
        if is_nested(a) != is_nested(b):
            raise ValueError(message(f"only one of {a} and {b} is a sequence"))
        if not is_nested(a):
            continue
        if check_types and not _same_type(a, b):
            raise TypeError(message(f"one has a {type(a).__name__} where the other has a {type(b).__name__}"))
        if len(a) != len(b):
            raise ValueError(message(f"one has {len(a)} elements where the other has {len(b)}"))
        if check_types and isinstance(a, Mapping) and set(a) != set(b):
            raise ValueError(message(f"one has the keys {list(a)} where the other has {list(b)}"))
        pending.extend(zip(_children(a), _children(b)))


@export("nest.map_structure", "contrib.framework.nest.map_structure")
def map_structure(func: Callable[..., Any], *structure: Any, check_types: bool = True) -> Any:
    """Applies `func` to the corresponding leaves of the structures."""
    if not callable(func):
        raise TypeError(f"func must be callable, got: {func}")
    if not structure:
        raise ValueError("Must provide at least one structure")
    for other in structure[1:]:
        assert_same_structure(structure[0], other, check_types)
    return pack_sequence_as(structure[0], [func(*leaves) for leaves in zip(*map(flatten, structure))])
