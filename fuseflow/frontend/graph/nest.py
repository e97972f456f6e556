"""Structures of lists, tuples, named tuples and dictionaries, and the one walker that takes them apart.

`tf.nest`, datasets, feeds and fetches differ in what they take for a container. Each says so with a `Nesting`.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, MappingView, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.composites import Composite, CompositeSpec
from fuseflow.frontend.graph.tensor_shape import TensorShape

MAX_TYPES = 1000  # that a Nesting remembers; a program may make a new named tuple for every call

Path = tuple[Any, ...]


class Container(NamedTuple):
    """How to take one kind of node apart, and how to make another like it."""

    children: Callable[[Any], Collection[Any]]
    rebuild: Callable[[Any, list[Any]], Any]


class Nesting(dict[type, Container | None]):
    """Says which types are containers. The first of `kinds` that a type derives from decides, and None is a leaf.

    As a dict it remembers each answer, since `Session.run` cannot afford an `isinstance` of Mapping for each fetch.
    """

    def __init__(self, kinds: Mapping[type, Container | None]) -> None:
        self.kinds = kinds

    def __missing__(self, kind: type) -> Container | None:
        if len(self) >= MAX_TYPES:
            self.clear()
        found = self[kind] = next((each for base, each in self.kinds.items() if issubclass(kind, base)), None)
        return found

    def flatten(self, structure: Any) -> list[Any]:
        if (container := self[type(structure)]) is None:
            return [structure]
        leaves = []
        for child in container.children(structure):
            if self[type(child)] is None:
                leaves.append(child)
            else:
                leaves += self.flatten(child)
        return leaves

    def pack(self, structure: Any, leaves: Iterator[Any]) -> Any:
        """A structure like `structure`, with the next of `leaves` for each of its own."""
        if (container := self[type(structure)]) is None:
            return next(leaves)
        children = container.children(structure)
        return container.rebuild(
            structure, [next(leaves) if self[type(x)] is None else self.pack(x, leaves) for x in children]
        )

    def pairs(self, shallow: Any, full: Any, match: Callable[[Any, Any], Collection[Any]]) -> list[tuple[Any, Any]]:
        """Each leaf of `shallow`, with whatever `full` has in its place.

        `match(container, other)` gives the children of the other, or raises if it cannot stand for that container.
        """
        if (container := self[type(shallow)]) is None:
            return [(shallow, full)]
        found = []
        for pair in zip(container.children(shallow), match(shallow, full)):
            if self[type(pair[0])] is None:
                found.append(pair)
            else:
                found += self.pairs(*pair, match)
        return found

    def children(self, node: Any) -> Collection[Any]:
        container = self[type(node)]
        return () if container is None else container.children(node)

    def paths(self, structure: Any) -> list[Path]:
        """For each leaf, the keys, field names and indices that lead to it."""
        if (container := self[type(structure)]) is None:
            return [()]
        children, kind = container.children(structure), _composite_type(structure)
        keys = sorted(structure) if isinstance(structure, Mapping) else getattr(structure, "_fields", None)
        start = () if kind is None else (kind.__name__,)
        steps = zip(keys or range(len(children)), children)
        return [(*start, key, *path) for key, child in steps for path in self.paths(child)]


def _composite_type(node: Any) -> type | None:
    return node.value_type if isinstance(node, CompositeSpec) else type(node) if isinstance(node, Composite) else None


def _like_sequence(sequence: Any, children: list[Any]) -> Any:
    kind = type(sequence)
    return children if kind is list else kind(*children) if hasattr(kind, "_fields") else kind(children)


def like_mapping(mapping: Any, values: list[Any]) -> Any:
    """A mapping of the same type and keys, with these values in its own order."""
    kind, items = type(mapping), dict(zip(mapping, values))
    if kind is dict:
        return items
    return kind(mapping.default_factory, items) if isinstance(mapping, defaultdict) else kind(items)


def _like_sorted(mapping: Any, children: list[Any]) -> Any:
    by_key = dict(zip(sorted(mapping), children))
    return like_mapping(mapping, [by_key[key] for key in mapping])


def _like_spec(spec: CompositeSpec, parts: list[Any]) -> Any:
    return spec.from_arrays(parts) if all(isinstance(x, np.ndarray) for x in parts) else spec.from_parts(parts)


parts_of = operator.attrgetter("_parts")

SEQUENCE = Container(lambda sequence: sequence, _like_sequence)
SORTED_MAPPING = Container(lambda mapping: [mapping[key] for key in sorted(mapping)], _like_sorted)

_PLAIN = Nesting(
    {list: SEQUENCE, tuple: SEQUENCE, Mapping: SORTED_MAPPING, MappingView: Container(list, lambda _, items: items)}
)
_EXPANDED = Nesting(
    {
        Composite: Container(parts_of, lambda composite, parts: _like_spec(composite._spec, parts)),
        CompositeSpec: Container(operator.attrgetter("parts"), _like_spec),
        **_PLAIN.kinds,
    }
)


def nesting(expand_composites: bool) -> Nesting:
    """That of `tf.nest`, where a dictionary's values go in order of their keys."""
    return _EXPANDED if expand_composites else _PLAIN


@export("nest.is_nested", "nest.is_sequence", "contrib.framework.nest.is_nested", "contrib.framework.nest.is_sequence")
def is_nested(seq: Any) -> bool:
    """Whether `seq` is a structure rather than a leaf."""
    return _PLAIN[type(seq)] is not None


is_sequence = is_nested


def as_list(value: Any) -> list[Any]:
    """An argument that is one item, or a list or a tuple of them, as a list."""
    return list(value) if isinstance(value, list | tuple) else [value]


@export("nest.flatten", "contrib.framework.nest.flatten")
def flatten(structure: Any, expand_composites: bool = False) -> list[Any]:
    """The leaves of `structure`, in order. With `expand_composites`, those of a SparseTensor are its three tensors."""
    return nesting(expand_composites).flatten(structure)


@export("nest.pack_sequence_as", "contrib.framework.nest.pack_sequence_as")
def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any], expand_composites: bool = False) -> Any:
    """A structure like `structure`, with these leaves."""
    if not is_nested(flat_sequence):
        raise TypeError("flat_sequence must be a sequence")
    count = len(flatten(structure, expand_composites))
    if count != len(flat_sequence):
        raise ValueError(f"Could not pack sequence: the structure has {count} leaves, not {len(flat_sequence)}")
    return nesting(expand_composites).pack(structure, iter(flat_sequence))


def same_type(a: Any, b: Any) -> bool:
    """Whether two containers count as being of one type."""
    if kind := _composite_type(a):
        return kind is _composite_type(b)
    if hasattr(a, "_fields") and hasattr(b, "_fields"):
        return (type(a).__name__, a._fields) == (type(b).__name__, b._fields)
    return type(a) is type(b) or any(isinstance(a, kind) and isinstance(b, kind) for kind in (list, Mapping))


def _unshaped_spec(node: Any) -> CompositeSpec | None:
    spec = node._spec if isinstance(node, Composite) else node
    if not isinstance(spec, CompositeSpec):
        return None
    shapes: dict[str, Any] = {key: None for key, field in vars(spec).items() if isinstance(field, TensorShape)}
    return replace(spec, **shapes)


@export("nest.assert_same_structure", "contrib.framework.nest.assert_same_structure")
def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True, expand_composites: bool = False) -> None:
    """Raises ValueError if the two nest differently, and TypeError if they use different kinds of sequence."""
    walker = nesting(expand_composites)

    def message(reason: str) -> str:
        return f"The two structures don't have the same nested structure: {reason}.\nFirst: {nest1}\nSecond: {nest2}"

    def match(a: Any, b: Any) -> Collection[Any]:
        if walker[type(b)] is None:
            raise ValueError(message(f"only one of {a} and {b} is a sequence"))
        if check_types and not same_type(a, b):
            raise TypeError(message(f"one has a {type(a).__name__} where the other has a {type(b).__name__}"))
        if expand_composites and _unshaped_spec(a) != _unshaped_spec(b):
            raise ValueError(message(f"{a} and {b} are not composites of one type"))
        if (count := len(walker.children(a))) != len(theirs := walker.children(b)):
            raise ValueError(message(f"one has {count} elements where the other has {len(theirs)}"))
        if check_types and isinstance(a, Mapping) and set(a) != set(b):
            raise ValueError(message(f"one has the keys {list(a)} where the other has {list(b)}"))
        return theirs

    for a, b in walker.pairs(nest1, nest2, match):
        if walker[type(b)] is not None:
            raise ValueError(message(f"only one of {a} and {b} is a sequence"))


@export("nest.map_structure", "contrib.framework.nest.map_structure")
def map_structure(
    func: Callable[..., Any], *structure: Any, check_types: bool = True, expand_composites: bool = False
) -> Any:
    """Applies `func` to the corresponding leaves of the structures."""
    if not callable(func):
        raise TypeError(f"func must be callable, got: {func}")
    if not structure:
        raise ValueError("Must provide at least one structure")
    for other in structure[1:]:
        assert_same_structure(structure[0], other, check_types, expand_composites)
    walker = nesting(expand_composites)
    return walker.pack(structure[0], iter([func(*leaves) for leaves in zip(*map(walker.flatten, structure))]))
