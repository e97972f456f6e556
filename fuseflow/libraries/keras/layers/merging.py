"""Layers that make one tensor of a list of them, and a function for each."""

from __future__ import annotations

import functools
import operator
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.backend import maths, shaping
from fuseflow.libraries.keras.engine.structures import as_shapes
from fuseflow.libraries.keras.layers.builtin import BuiltinLayer


@export("python.keras.layers.merge._Merge")
class _Merge(BuiltinLayer):
    """Combines inputs element by element. One of lower rank gets its missing axes after the batch's."""

    supports_masking = True
    _takes_only_two = False
    _combine: Any

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)

    def _listed(self, items: Any) -> list[Any]:
        count = len(items) if isinstance(items, list | tuple) else 1
        if count < 2 or (self._takes_only_two and count > 2):
            wanted = "exactly" if self._takes_only_two else "at least"
            raise ValueError(f"A `{type(self).__name__}` layer should be called on a list of {wanted} 2 inputs")
        return list(items)

    def build(self, input_shape: Any) -> None:
        self.compute_output_shape(input_shape)
        self.built = True

    def compute_output_shape(self, input_shape: Any) -> tf.TensorShape:
        shapes = self._listed(as_shapes(input_shape))
        if any(shape.rank is None for shape in shapes):
            return tf.TensorShape(None)
        batches = {shape[0].value for shape in shapes if shape.rank} - {None}
        if len(batches) > 1:
            raise ValueError(f"{self.name} cannot merge tensors with different batch sizes: {input_shape}")
        sizes = []
        for axis in range(1 - max(shape.rank for shape in shapes), 0):
            found = {shape[axis].value for shape in shapes if shape.rank > -axis} - {1}
            if len(found - {None}) > 1:
                raise ValueError(f"The inputs of {self.name} could not be broadcast together: {input_shape}")
            sizes.append(None if None in found else max(found, default=1))
        return tf.TensorShape([min(batches, default=None), *sizes])

    def call(self, inputs: Any) -> Any:
        inputs = self._listed(inputs)
        ranks = [x.shape.rank for x in inputs]
        if None not in ranks:
            added = [max(ranks) - rank if rank else 0 for rank in ranks]
            inputs = [x[(slice(None), *[None] * count)] if count else x for x, count in zip(inputs, added)]
        return self._merge_function(inputs)

    def _merge_function(self, inputs: list[Any]) -> Any:
        return functools.reduce(type(self)._combine, inputs)

    def _masks(self, inputs: Any, mask: Any) -> list[Any]:
        """One for each input, or none at all if no input has one."""
        if mask is not None and not (
            isinstance(mask, list | tuple) and isinstance(inputs, list | tuple) and len(mask) == len(inputs)
        ):
            raise ValueError(f"`inputs` and `mask` of {self.name} should be lists of the same length")
        return list(mask or ()) if any(each is not None for each in mask or ()) else []

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        """A step counts if it does in every input."""
        masks = [tf.cast(each, tf.bool) for each in self._masks(inputs, mask) if each is not None]
        return functools.reduce(tf.logical_and, masks[1:], tf.identity(masks[0])) if masks else None


@export("keras.layers.Add")
class Add(_Merge):
    """The sum of its inputs."""

    _combine = operator.add


@export("keras.layers.Subtract")
class Subtract(_Merge):
    """The first input less the second."""

    _combine, _takes_only_two = operator.sub, True


@export("keras.layers.Multiply")
class Multiply(_Merge):
    """The product of its inputs."""

    _combine = operator.mul


@export("keras.layers.Average")
class Average(_Merge):
    """The mean of its inputs."""

    def _merge_function(self, inputs: list[Any]) -> Any:
        return functools.reduce(operator.add, inputs) / len(inputs)


@export("keras.layers.Maximum")
class Maximum(_Merge):
    """The largest of its inputs, element by element."""

    _combine = maths.maximum


@export("keras.layers.Minimum")
class Minimum(_Merge):
    """The smallest of its inputs, element by element."""

    _combine = maths.minimum


@export("keras.layers.Concatenate")
class Concatenate(_Merge):
    """Joins its inputs along an axis."""

    axis: int

    def __init__(self, axis: int = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())

    def compute_output_shape(self, input_shape: Any) -> tf.TensorShape:
        shapes = self._listed(as_shapes(input_shape))
        if any(shape.rank is None for shape in shapes):
            return tf.TensorShape(None)
        rows: list[Any] = [list(shape) for shape in shapes]
        try:
            joined = sum(row.pop(self.axis) for row in rows)
            merged = functools.reduce(tf.TensorShape.merge_with, rows, tf.TensorShape(None))
        except (IndexError, ValueError):
            raise ValueError(
                f"A `Concatenate` layer requires inputs with matching shapes but for axis {self.axis}: {input_shape}"
            ) from None
        sizes: list[Any] = list(merged)
        sizes.insert(self.axis % (len(sizes) + 1), joined)
        return tf.TensorShape(sizes)

    def call(self, inputs: Any) -> Any:
        return shaping.concatenate(self._listed(inputs), self.axis)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        parts = []
        for x, own in zip(inputs, self._masks(inputs, mask)):
            own = tf.ones_like(x, tf.bool) if own is None else tf.cast(own, tf.bool)
            parts.append(own[..., None] if own.shape.rank < x.shape.rank else tf.reduce_all(own, -1, keepdims=True))
        return tf.reduce_all(tf.concat(parts, self.axis), -1) if parts else None


@export("keras.layers.Dot")
class Dot(_Merge):
    """For each example, the products of two inputs summed along `axes`. With `normalize`, these are cosines."""

    _takes_only_two = True
    axes: Any
    normalize: bool

    def __init__(self, axes: Any, normalize: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._keep(locals())
        if not isinstance(axes, int | list | tuple):
            raise TypeError(f"The `axes` of a `Dot` layer must be a list or an int, not {axes!r}")
        if not isinstance(axes, int) and (len(axes) != 2 or not all(isinstance(axis, int) for axis in axes)):
            raise ValueError(f"The `axes` of a `Dot` layer must be an int, or two of them, not {axes!r}")

    def _axes_in(self, shapes: list[tf.TensorShape]) -> list[int]:
        axes = [self.axes] * 2 if isinstance(self.axes, int) else self.axes
        return [axis % len(shape) if axis < 0 else axis for axis, shape in zip(axes, shapes)]

    def compute_output_shape(self, input_shape: Any) -> tf.TensorShape:
        shapes = self._listed(as_shapes(input_shape))
        (left, right), (first, second) = map(list, shapes), self._axes_in(shapes)
        if not left.pop(first).is_compatible_with(right.pop(second)):
            raise ValueError(f"Dimension incompatibility along the axes {self.axes} of {input_shape} in {self.name}")
        sizes = left + right[1:]
        return tf.TensorShape(sizes if len(sizes) > 1 else [*sizes, 1])

    def call(self, inputs: Any) -> tf.Tensor:
        inputs = self._listed(inputs)
        axes = self._axes_in([x.shape for x in inputs])
        x, y = map(tf.nn.l2_normalize, inputs, axes) if self.normalize else inputs
        return maths.batch_dot(x, y, axes)

    def compute_mask(self, inputs: Any, mask: Any = None) -> None:
        return None


def _as_function(kind: type[_Merge]) -> Any:
    def merge(inputs: Any, **kwargs: Any) -> Any:
        return kind(**kwargs)(inputs)

    merge.__name__ = merge.__qualname__ = kind.__name__.lower()
    merge.__doc__ = kind.__doc__
    return merge


add, subtract, multiply = map(_as_function, (Add, Subtract, Multiply))
average, maximum, minimum = map(_as_function, (Average, Maximum, Minimum))
export_names(__name__, "add subtract multiply average maximum minimum", "keras.layers")


@export("keras.layers.concatenate")
def concatenate(inputs: Any, axis: int = -1, **kwargs: Any) -> Any:
    """Calls a new `Concatenate` layer."""
    return Concatenate(axis, **kwargs)(inputs)


@export("keras.layers.dot")
def dot(inputs: Any, axes: Any, normalize: bool = False, **kwargs: Any) -> Any:
    """Calls a new `Dot` layer."""
    return Dot(axes, normalize, **kwargs)(inputs)
