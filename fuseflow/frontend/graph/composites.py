"""Values that several plain tensors make up, such as a SparseTensor, and the specs that describe them.

A new kind takes three classes: a `Composite` for the graph, a `CompositeValue` for a run's arrays, and a
`CompositeSpec` that makes either from its parts. Nests, conds, loops, feeds, fetches, datasets, batching and signatures
then take it. TensorFlow calls the parts components, a word that datasets use for the leaves of an element.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape, as_shape

UNKNOWN_SHAPE = TensorShape(None)


@export("TypeSpec")
class TypeSpec:
    """What is known of a value while the graph is built.

    A subclass is a dataclass with `eq=False`, or has its own `_serialize`. Its fields are shapes, specs, plain values,
    and tuples or dictionaries of those.
    """

    value_type: ClassVar[type]

    def _serialize(self) -> tuple[Any, ...]:
        """The constructor's arguments."""
        spec: Any = self
        return tuple(getattr(self, field.name) for field in fields(spec))

    def _constraints(self) -> tuple[Any, ...]:
        """The fields that say something of the value, as a name does not."""
        return self._serialize()

    def is_compatible_with(self, spec_or_value: Any) -> bool:
        """Whether one value could have both specs."""
        other = spec_or_value if isinstance(spec_or_value, TypeSpec) else type_spec_from_value(spec_or_value)
        return type(other) is type(self) and _compatible(self._constraints(), other._constraints())

    def most_specific_compatible_type(self, other: Any) -> Self:
        """What is known of a value that has either spec."""
        if type(other) is not type(self):
            raise ValueError(f"No TypeSpec is compatible with both {self} and {other}")
        return type(self)(*_widest(self._serialize(), other._serialize()))

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and _key(self._serialize()) == _key(other._serialize())

    def __hash__(self) -> int:
        return hash(_key(self._serialize()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._serialize()!r}"


def _key(field: Any) -> Any:
    """A form that can be hashed, and in which two unknown sizes are equal."""
    if isinstance(field, dict):
        return tuple((name, _key(field[name])) for name in sorted(field))
    if isinstance(field, tuple | list):
        return tuple(map(_key, field))
    return (TensorShape, field.sizes) if isinstance(field, TensorShape) else field


def _compatible(a: Any, b: Any) -> bool:
    if type(a) is not type(b):
        return False
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(_compatible(a[name], b[name]) for name in a)
    if isinstance(a, tuple | list):
        return len(a) == len(b) and all(map(_compatible, a, b))
    return a.is_compatible_with(b) if isinstance(a, TypeSpec | TensorShape | DType) else a == b


def _widest(a: Any, b: Any) -> Any:
    if type(a) is type(b):
        if isinstance(a, TensorShape):
            return a.most_specific_compatible_shape(b)
        if isinstance(a, TypeSpec):
            return a.most_specific_compatible_type(b)
        if isinstance(a, dict) and a.keys() == b.keys():
            return {name: _widest(a[name], b[name]) for name in a}
        if isinstance(a, tuple | list) and len(a) == len(b):
            return getattr(a, "_make", type(a))(map(_widest, a, b))
        if a == b:
            return a
    raise ValueError(f"Types are not compatible: {a!r} and {b!r}")


@dataclass(frozen=True, eq=False, repr=False)
class ShapedSpec(TypeSpec):
    """That of a tensor, or of something else with a shape and a dtype that plain tensors make up."""

    shape: TensorShape = None  # type: ignore[assignment]
    dtype: DType = dtypes.float32

    def __post_init__(self) -> None:
        vars(self).update(shape=as_shape(self.shape), dtype=dtypes.as_dtype(self.dtype))

    @property
    def parts(self) -> list[TensorSpec]:
        """The specs of the plain tensors that make it up."""
        raise NotImplementedError

    def from_parts(self, parts: Sequence[Any]) -> Any:
        return self.value_type(*parts)

    def batched(self, size: int | None) -> Self:
        return replace(self, shape=TensorShape([size]).concatenate(self.shape))

    def unbatched(self) -> Self:
        if self.shape.rank == 0:
            raise ValueError("Unbatching a tensor is only supported for rank >= 1")
        return replace(self, shape=self.shape[1:])


@export("TensorSpec")
@dataclass(frozen=True, eq=False, repr=False)
class TensorSpec(ShapedSpec):
    """That of a plain tensor."""

    name: str | None = None
    value_type = Tensor

    @classmethod
    def from_spec(cls, spec: Any, name: str | None = None) -> Self:
        return cls(spec.shape, spec.dtype, name or spec.name)

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: str | None = None) -> Self:
        if not isinstance(tensor, Tensor):
            raise ValueError(f"`tensor` should be a tf.Tensor, not {tensor!r}")
        return cls(tensor.shape, tensor.dtype, name or tensor.op.name)

    @property
    def parts(self) -> list[TensorSpec]:
        return [self]

    def from_parts(self, parts: Sequence[Any]) -> Any:
        return parts[0]

    def _constraints(self) -> tuple[Any, ...]:
        return self.shape, self.dtype

    def most_specific_compatible_type(self, other: Any) -> Self:
        if isinstance(other, TensorSpec) and other.name != self.name:
            return replace(self, name=None).most_specific_compatible_type(replace(other, name=None))
        return super().most_specific_compatible_type(other)

    def __repr__(self) -> str:
        return f"TensorSpec(shape={self.shape}, dtype={self.dtype!r}, name={self.name!r})"


class CompositeSpec(ShapedSpec, ABC):
    """Its shape and dtype are those of the dense tensor that the composite stands for.

    Further fields of a subclass say whatever else it takes to put the parts together.
    """

    fetched_type: ClassVar[type]  # the CompositeValue, as `value_type` is the Composite
    stored_as: ClassVar[str | None] = None  # its TypeSpecClass in TensorFlow's files, which hold its fields in order

    @property
    @abstractmethod
    def parts(self) -> list[TensorSpec]: ...

    @classmethod
    def from_value(cls, value: Any) -> Any:
        if not isinstance(value, cls.value_type | cls.fetched_type):
            raise TypeError(f"Expected a {cls.value_type.__name__} or its value, not {value!r}")
        return type_spec_from_value(value)

    def from_arrays(self, arrays: Sequence[Any]) -> Any:
        return self.fetched_type(*arrays)

    def stack(self, values: Sequence[Any]) -> Any:
        """One value with a new first axis, from values of this spec. A kind that has this has `unstack` too."""
        raise NotImplementedError

    def unstack(self, batch: Any) -> list[Any]:
        """The slices of a value of this spec, along its first axis."""
        raise NotImplementedError

    def batched(self, size: int | None) -> Self:
        self._check_stacks()
        return super().batched(size)

    def unbatched(self) -> Self:
        self._check_stacks()
        return super().unbatched()

    def _check_stacks(self) -> None:
        if type(self).stack is CompositeSpec.stack:
            raise TypeError(f"A value of type {self.value_type.__name__} cannot be batched or sliced")


class Composite:
    """A value in the graph that is made of plain tensors. It is no ABC, since `isinstance` of one is slow."""

    @property
    def dtype(self) -> DType:
        raise NotImplementedError

    @property
    def shape(self) -> TensorShape:
        raise NotImplementedError

    @property
    def _parts(self) -> Sequence[Any]:
        raise NotImplementedError

    @property
    def _spec(self) -> CompositeSpec:
        """Its spec, with UNKNOWN_SHAPE. To ask for `shape` may make a part unfeedable, so only `spec_of` does."""
        raise NotImplementedError

    @property
    def _type_spec(self) -> ShapedSpec:
        return spec_of(self)

    def _matching(self, other: Any) -> Composite:
        """For a cond: the same value, converted where that gives it a type in common with `other`, of its class."""
        return self

    def _invariants(self, given: TensorShape | None) -> list[TensorShape]:
        """The shapes that its parts keep in a loop, where `shape_invariants` has `given` for it."""
        parts = self._parts if given is None else replace(self._spec, shape=given).parts
        return [part.shape for part in parts]

    def _feeds(self, value: Any) -> list[tuple[Tensor, Any]]:
        """What to feed each part, when the whole is fed a CompositeValue or a sequence with an item for each."""
        given = value._parts if isinstance(value, CompositeValue) else value
        if not isinstance(given, list | tuple) or len(given) != len(self._parts):
            raise TypeError(f"{self!r} is fed a value for each of its {len(self._parts)} parts, not {value!r}")
        return list(zip(self._parts, given))


class CompositeValue:
    """The arrays of a composite in one run. As it stands, it is a mixin for a named tuple of them."""

    __slots__ = ()

    @property
    def _parts(self) -> Sequence[Any]:
        arrays: Any = self
        return [x for x in arrays if x is not None]

    def _as_constant(self) -> Composite:
        """A composite in the default graph that has this value."""
        raise NotImplementedError


def spec_of(x: Any) -> ShapedSpec:
    """That of a tensor or a composite."""
    return replace(x._spec, shape=x.shape) if isinstance(x, Composite) else TensorSpec(x.shape, x.dtype.base_dtype)


def type_spec_from_value(value: Any) -> Any:
    """That of anything that has a `_type_spec`, of a composite's value, or of what converts to a tensor."""
    from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor
    from fuseflow.frontend.graph.graph import Graph

    if hasattr(type(value), "_type_spec"):
        return value._type_spec
    with (Graph() if (tensor := first_tensor(value)) is None else tensor.graph).as_default():
        return spec_of(value._as_constant() if isinstance(value, CompositeValue) else convert_to_tensor(value))


def spec_classes(base: Any = CompositeSpec) -> Iterator[type[CompositeSpec]]:
    """Those of every kind of composite that has been defined."""
    for kind in base.__subclasses__():
        yield kind
        yield from spec_classes(kind)


def split_up(items: Iterable[Any]) -> list[Any]:
    """`items`, with the tensors of each composite, or the arrays of each one's value, in its place."""
    return [part for x in items for part in (x._parts if isinstance(x, (Composite, CompositeValue)) else (x,))]


def put_together(specs: Iterable[ShapedSpec], parts: Iterable[Tensor]) -> list[Any]:
    """The inverse of `split_up`, for tensors."""
    remaining = iter(parts)
    return [spec.from_parts([next(remaining) for _ in spec.parts]) for spec in specs]
