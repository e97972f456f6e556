"""Values that several plain tensors make up, such as a SparseTensor, and the specs that describe them.

A new kind takes three classes: a `Composite` for the graph, a `CompositeValue` for a run's arrays, and a
`CompositeSpec` that makes either from its parts. Nests, conds, loops, feeds, fetches, datasets, batching and signatures
then take it. TensorFlow calls the parts components, a word that datasets use for the leaves of an element.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from fuseflow.dtypes import DType
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape

UNKNOWN_SHAPE = TensorShape(None)


@dataclass(frozen=True)
class TensorSpec:
    """What is known of a tensor while the graph is built."""

    shape: TensorShape
    dtype: DType
    value_type: ClassVar[type] = Tensor

    @property
    def parts(self) -> list[TensorSpec]:
        """The specs of the plain tensors that make it up."""
        return [self]

    def from_parts(self, parts: Sequence[Any]) -> Any:
        return parts[0]

    def batched(self, size: int | None) -> Self:
        return replace(self, shape=TensorShape([size]).concatenate(self.shape))

    def unbatched(self) -> Self:
        if self.shape.rank == 0:
            raise ValueError("Unbatching a tensor is only supported for rank >= 1")
        return replace(self, shape=self.shape[1:])


class CompositeSpec(TensorSpec, ABC):
    """Its shape and dtype are those of the dense tensor that the composite stands for.

    Further fields of a subclass say whatever else it takes to put the parts together.
    """

    fetched_type: ClassVar[type]  # the CompositeValue, as `value_type` is the Composite
    stored_as: ClassVar[str | None] = None  # its TypeSpecClass in TensorFlow's files, which hold its fields in order

    @property
    @abstractmethod
    def parts(self) -> list[TensorSpec]: ...

    def from_parts(self, parts: Sequence[Any]) -> Any:
        return self.value_type(*parts)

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


def spec_of(x: Any) -> TensorSpec:
    """That of a tensor or a composite."""
    return replace(x._spec, shape=x.shape) if isinstance(x, Composite) else TensorSpec(x.shape, x.dtype.base_dtype)


def spec_classes(base: Any = CompositeSpec) -> Iterator[type[CompositeSpec]]:
    """Those of every kind of composite that has been defined."""
    for kind in base.__subclasses__():
        yield kind
        yield from spec_classes(kind)


def split_up(items: Iterable[Any]) -> list[Any]:
    """`items`, with the tensors of each composite, or the arrays of each one's value, in its place."""
    return [part for x in items for part in (x._parts if isinstance(x, (Composite, CompositeValue)) else (x,))]


def put_together(specs: Iterable[TensorSpec], parts: Iterable[Tensor]) -> list[Any]:
    """The inverse of `split_up`, for tensors."""
    remaining = iter(parts)
    return [spec.from_parts([next(remaining) for _ in spec.parts]) for spec in specs]
