"""The structures that layers take and give: of tensors, of their masks, and of their shapes."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import fuseflow as tf
from fuseflow.frontend.graph.walks import reachable


def leaves(value: Any) -> list[Any]:
    """Like `nest.flatten`, for any attribute of a layer: the keys of a dictionary need not be sortable."""
    if not tf.nest.is_nested(value):
        return [value]
    items = value
    if isinstance(value, Mapping):
        items = [value[key] for key in sorted(value)] if all(type(key) is str for key in value) else value.values()
    return [leaf for item in items for leaf in leaves(item)]


def unique(items: Iterable[Any]) -> list[Any]:
    """Each object once, where it first comes."""
    return list({id(item): item for item in items}.values())


def unwrapped(items: Any) -> Any:
    """A list of one thing stands for that thing."""
    return (
        items[0] if isinstance(items, list | tuple) and len(items) == 1 and not tf.nest.is_nested(items[0]) else items
    )


def each_mask(tensors: Any) -> Any:
    """The masks in the same structure, with None for a tensor that has none."""
    return tf.nest.map_structure(lambda x: getattr(x, "_keras_mask", None), tensors)


def masks_of(tensors: Any) -> Any:
    """`each_mask`, or None if no tensor has one."""
    if all(getattr(x, "_keras_mask", None) is None for x in leaves(tensors)):
        return None
    return each_mask(tensors)


def _is_shape(value: Any) -> bool:
    if not isinstance(value, list | tuple):
        return not isinstance(value, Mapping)
    return all(size is None or isinstance(size, numbers.Integral | tf.Dimension) for size in value)


def map_shapes(function: Callable[[tf.TensorShape], Any], shapes: Any) -> Any:
    """Applies a function to each shape of a structure, in which a list or tuple of sizes is one shape."""
    if _is_shape(shapes):
        return function(tf.TensorShape(shapes))
    if isinstance(shapes, Mapping):
        return {key: map_shapes(function, item) for key, item in shapes.items()}
    items = [map_shapes(function, item) for item in shapes]
    return getattr(shapes, "_make", tuple)(items) if isinstance(shapes, tuple) else items


def as_shapes(shapes: Any) -> Any:
    """A structure of shapes, with each as a TensorShape."""
    return map_shapes(lambda shape: shape, shapes)


def as_tuples(shapes: Any) -> Any:
    """A structure of shapes, with each as a tuple, or None if its rank is unknown."""
    return map_shapes(lambda shape: None if shape.rank is None else tuple(shape.as_list()), shapes)


def _plain_tensors(structure: Any) -> list[tf.Tensor]:
    parts = (part for x in leaves(structure) for part in tf.nest.flatten(x, expand_composites=True))
    tensors = (part.op.outputs[0] if isinstance(part, tf.Variable) else part for part in parts)
    return [x for x in tensors if isinstance(x, tf.Tensor)]


def computed_from(inputs: Any, candidates: list[Any]) -> list[Any]:
    """Those of the tensors and ops that depend on any of `inputs`."""
    sources = set(_plain_tensors(inputs))
    if not sources or not candidates:
        return []
    first = min(x.op.index for x in sources)
    ops = [getattr(x, "op", x) for x in candidates]

    def before(op: Any) -> list[Any]:
        return [other for other in (*(x.op for x in op.inputs), *op.control_inputs) if other.index > first]

    dependent: set[Any] = set()
    for op in sorted(reachable(ops, before), key=lambda op: op.index):
        if not sources.isdisjoint(op.inputs) or not dependent.isdisjoint(before(op)):
            dependent.add(op)
    return [x for x, op in zip(candidates, ops) if op in dependent or x in sources]
