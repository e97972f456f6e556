"""Shapes as they are known while the graph is built: any size, and the rank itself, may be unknown."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

from fuseflow.exports import export


def _arithmetic(function: Callable[[int, int], int], reflected: bool = False) -> Callable[[Dimension, Any], Dimension]:
    def method(self: Dimension, other: Any) -> Any:
        try:
            other = as_dimension(other)
        except (TypeError, ValueError):
            return NotImplemented
        if self.value is None or other.value is None:
            return Dimension(None)
        return Dimension(function(other.value, self.value) if reflected else function(self.value, other.value))

    return method


def _comparison(function: Callable[[int, int], bool]) -> Callable[[Dimension, Any], Any]:
    def method(self: Dimension, other: Any) -> Any:
        try:
            other = as_dimension(other)
        except (TypeError, ValueError):
            return NotImplemented
        return None if self.value is None or other.value is None else function(self.value, other.value)

    return method


@export("Dimension")
class Dimension:
    """One size of a shape. `value` is None when it is unknown, and so is the result of comparing it."""

    __slots__ = ("value",)
    value: int | None

    def __init__(self, value: Any) -> None:
        if isinstance(value, Dimension):
            value = value.value
        elif value is not None:
            size = int(value)
            if not isinstance(value, str | bytes) and size != value:
                raise ValueError(f"Ambiguous dimension: {value}")
            if size < 0:
                raise ValueError(f"Dimension {size} must be >= 0")
            value = size
        self.value = value

    def is_compatible_with(self, other: Any) -> bool:
        """Whether the two could be the same size."""
        other = as_dimension(other)
        return self.value is None or other.value is None or self.value == other.value

    def assert_is_compatible_with(self, other: Any) -> None:
        if not self.is_compatible_with(other):
            raise ValueError(f"Dimensions {self} and {other} are not compatible")

    def merge_with(self, other: Any) -> Dimension:
        """What the two together say of one size."""
        self.assert_is_compatible_with(other)
        return Dimension(other if self.value is None else self)

    def __index__(self) -> int:
        if self.value is None:
            raise TypeError("An unknown Dimension has no integer value; tf.shape gives the size at run time")
        return self.value

    __int__ = __index__
    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, True)
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv), _arithmetic(operator.floordiv, True)
    __mod__, __rmod__ = _arithmetic(operator.mod), _arithmetic(operator.mod, True)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dimension, (self.value,)

    def __repr__(self) -> str:
        return f"Dimension({self.value})"

    def __str__(self) -> str:
        return "?" if self.value is None else str(self.value)


@export("TensorShape")
class TensorShape:
    """A partly known shape. `sizes` holds it as plain data: a tuple of ints and Nones, or None for an unknown rank."""

    __slots__ = ("sizes",)
    sizes: tuple[int | None, ...] | None

    def __init__(self, dims: Any) -> None:
        if dims is None:
            self.sizes = None
        elif isinstance(dims, TensorShape):
            self.sizes = dims.sizes
        elif isinstance(dims, (str, bytes)):
            raise TypeError(f"A string is not a shape: {dims!r}")
        else:
            try:
                items = iter(dims)
            except TypeError:
                if hasattr(dims, "unknown_rank"):  # a TensorShapeProto
                    self.sizes = None if dims.unknown_rank else tuple(None if d.size < 0 else d.size for d in dims.dim)
                    return
                items = iter([dims])
            self.sizes = tuple([d if d is None or (type(d) is int and d >= 0) else Dimension(d).value for d in items])

    @property
    def rank(self) -> int | None:
        return None if self.sizes is None else len(self.sizes)

    ndims = rank

    @property
    def dims(self) -> list[Dimension] | None:
        return None if self.sizes is None else list(self)

    _dims = dims  # Keras 2.2 reads this

    def as_list(self) -> list[Any]:
        """The sizes as ints, with None for each that is unknown."""
        if self.sizes is None:
            raise ValueError("as_list() is not defined on an unknown TensorShape.")
        return list(self.sizes)

    def as_proto(self) -> Any:
        """The shape as a TensorShapeProto."""
        from fuseflow.formats.tensors import shape_to_proto

        return shape_to_proto(self.sizes)

    def is_fully_defined(self) -> bool:
        return self.sizes is not None and None not in self.sizes

    def assert_is_fully_defined(self) -> None:
        if not self.is_fully_defined():
            raise ValueError(f"Shape {self} is not fully defined")

    def num_elements(self) -> int | None:
        return math.prod(self.as_list()) if self.is_fully_defined() else None

    def is_compatible_with(self, other: Any) -> bool:
        """Whether one tensor could have both shapes."""
        mine, theirs = self.sizes, as_shape(other).sizes
        if mine is None or theirs is None or mine == theirs:
            return True
        return len(mine) == len(theirs) and all(a is None or b is None or a == b for a, b in zip(mine, theirs))

    def assert_is_compatible_with(self, other: Any) -> None:
        if not self.is_compatible_with(other):
            raise ValueError(f"Shapes {self} and {as_shape(other)} are incompatible")

    def merge_with(self, other: Any) -> TensorShape:
        """What the two together say of one tensor."""
        other = as_shape(other)
        if self.sizes is None or other.sizes is None:
            return other if self.sizes is None else self
        if self.sizes == other.sizes:
            return self
        if not self.is_compatible_with(other):
            raise ValueError(f"Shapes {self} and {other} are not compatible")
        return TensorShape([b if a is None else a for a, b in zip(self.sizes, other.sizes)])

    def most_specific_compatible_shape(self, other: Any) -> TensorShape:
        """What is known of a tensor that has either shape."""
        mine, theirs = self.sizes, as_shape(other).sizes
        if mine is None or theirs is None or len(mine) != len(theirs):
            return TensorShape(None)
        return TensorShape([a if a == b else None for a, b in zip(mine, theirs)])

    def concatenate(self, other: Any) -> TensorShape:
        theirs = as_shape(other).sizes
        return TensorShape(None if self.sizes is None or theirs is None else self.sizes + theirs)

    def assert_same_rank(self, other: Any) -> None:
        other = as_shape(other)
        if None not in (self.rank, other.rank) and self.rank != other.rank:
            raise ValueError(f"Shapes {self} and {other} must have the same rank")

    def assert_has_rank(self, rank: int) -> None:
        if self.rank not in (None, rank):
            raise ValueError(f"Shape {self} must have rank {rank}")

    def with_rank(self, rank: int) -> TensorShape:
        self.assert_has_rank(rank)
        return TensorShape([None] * rank) if self.sizes is None else self

    def with_rank_at_least(self, rank: int) -> TensorShape:
        if self.rank is not None and self.rank < rank:
            raise ValueError(f"Shape {self} must have rank at least {rank}")
        return self

    def with_rank_at_most(self, rank: int) -> TensorShape:
        if self.rank is not None and self.rank > rank:
            raise ValueError(f"Shape {self} must have rank at most {rank}")
        return self

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, slice):
            return Dimension(None if self.sizes is None else self.sizes[key])
        if self.sizes is not None:
            return TensorShape(self.sizes[key])
        if key.step is not None:
            raise ValueError("A shape of unknown rank cannot be sliced with a step")
        start = key.start or 0
        if key.stop is None or start < 0 or key.stop < 0:
            return self
        return TensorShape([None] * (key.stop - start))

    def __iter__(self) -> Iterator[Dimension]:
        if self.sizes is None:
            raise ValueError("Cannot iterate over a shape with unknown rank.")
        return map(Dimension, self.sizes)

    def __len__(self) -> int:
        if self.sizes is None:
            raise ValueError("Cannot take the length of shape with unknown rank.")
        return len(self.sizes)

    def __bool__(self) -> bool:
        return self.sizes is not None

    def __add__(self, other: Any) -> TensorShape:
        return self.concatenate(other)

    def __radd__(self, other: Any) -> TensorShape:
        return as_shape(other).concatenate(self)

    def __eq__(self, other: object) -> bool:
        """As in TensorFlow 1.x, two unknown sizes are not equal; compare `sizes` for that."""
        try:
            return self is other or (self.sizes == as_shape(other).sizes and None not in (self.sizes or ()))
        except TypeError:
            return NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return TensorShape, (self.sizes,)

    def __repr__(self) -> str:
        return f"TensorShape({self.dims})"

    def __str__(self) -> str:
        if self.sizes is None:
            return "<unknown>"
        return f"({self[0]},)" if len(self) == 1 else f"({', '.join(map(str, self))})"


def as_dimension(value: Any) -> Dimension:
    return value if isinstance(value, Dimension) else Dimension(value)


def as_shape(shape: Any) -> TensorShape:
    return shape if isinstance(shape, TensorShape) else TensorShape(shape)


@export("dimension_value", "compat.dimension_value")
def dimension_value(dimension: Any) -> int | None:
    """The int or None for a Dimension, an int or None."""
    return dimension.value if isinstance(dimension, Dimension) else dimension


@export("dimension_at_index", "compat.dimension_at_index")
def dimension_at_index(shape: TensorShape, index: int) -> Dimension:
    """The Dimension of `shape` at `index`."""
    return shape[index]
