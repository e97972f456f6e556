"""Optional: an element or nothing, as an iterator gives it where its end is no error."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.control import cond
from fuseflow.frontend.data.chunked import for_session
from fuseflow.frontend.data.iterators import Iterator, Place
from fuseflow.frontend.data.structure import (
    as_component,
    component_specs,
    components_of,
    mapped,
    packed,
    spec_of,
    stored_types,
    tensor_specs,
)
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.graph.composites import (
    Composite,
    CompositeSpec,
    CompositeValue,
    TensorSpec,
    put_together,
    split_up,
)
from fuseflow.frontend.graph.registry import Blocking, not_differentiable, op
from fuseflow.frontend.graph.scopes import control_dependencies, name_scope
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import blank, call_on, stateful_op
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import constant, identity
from fuseflow.ir import Value

NO_VALUE = "get_value() of an Optional that has no value; ask has_value() first"


def _part_specs(structure: Any) -> list[Any]:
    return [part for spec in component_specs(structure) for part in spec.parts]


def _filler(shape: TensorShape, dtype: dtypes.DType) -> np.ndarray:
    """What stands in place of a tensor of a value that is not there."""
    return np.full([size or 0 for size in shape.sizes or ()], blank(dtype.numpy), dtype.numpy)


def _fillers(structure: Any) -> list[Tensor]:
    return [constant(_filler(part.shape, part.dtype)) for part in _part_specs(structure)]


@export("contrib.data.Optional", "data.experimental.Optional")
class Optional(Composite):
    """Its parts are a flag, and the tensors of the value or others in their place."""

    def __init__(self, value_structure: Any, parts: Sequence[Tensor] = (), variant: Tensor | None = None) -> None:
        self.value_structure, self._variant = value_structure, variant
        if variant is None:
            vars(self)["_parts"] = list(parts)

    @staticmethod
    def from_value(value: Any) -> Optional:
        with name_scope("optional"):
            value = mapped(as_component, value)
            tensor_specs(structure := mapped(spec_of, value), "Optional")
            return Optional(structure, [constant(True), *split_up(components_of(value))])

    @staticmethod
    def none_from_structure(value_structure: Any) -> Optional:
        tensor_specs(value_structure, "Optional")
        return Optional(value_structure, [constant(False), *_fillers(value_structure)])

    def has_value(self, name: str | None = None) -> Tensor:
        if self._variant is None:
            return identity(self._parts[0], name or "OptionalHasValue")
        return make_op("OptionalHasValue", [self._variant], name)

    def get_value(self, name: str | None = None) -> Any:
        """Computing it raises InvalidArgumentError if there is none."""
        with name_scope(name, "OptionalGetValue") as scope:
            if self._variant is None:
                with control_dependencies([Assert(self._parts[0], [NO_VALUE])]):
                    parts = list(map(identity, self._parts[1:]))
            else:
                parts = self._held(scope)
            specs = tensor_specs(self.value_structure, "Optional")
            return packed(self.value_structure, put_together(specs, parts))

    def _held(self, name: str | None = None) -> list[Tensor]:
        attrs = stored_types(tuple(_part_specs(self.value_structure)))
        return list(make_operation("OptionalGetValue", [self._variant], name, None, **attrs).outputs)

    @functools.cached_property
    def _parts(self) -> Sequence[Tensor]:
        assert self._variant is not None
        with self._variant.graph.as_default(), self._variant.graph.building(self._variant.op.block):
            flag = self.has_value()
            return [flag, *cond(flag, self._held, lambda: _fillers(self.value_structure), strict=True)]

    @property
    def dtype(self) -> dtypes.DType:
        return dtypes.variant

    @property
    def shape(self) -> TensorShape:
        return TensorShape([])

    @property
    def _spec(self) -> OptionalSpec:
        return OptionalSpec(self.value_structure)

    @property
    def _type_spec(self) -> OptionalSpec:
        return self._spec

    def _invariants(self, given: TensorShape | None) -> list[TensorShape]:
        return [part.shape for part in self._spec.parts]


class OptionalValue(CompositeValue):
    """What fetching an Optional gives."""

    def __init__(self, *arrays: np.ndarray) -> None:
        self._arrays = arrays

    @property
    def _parts(self) -> Sequence[np.ndarray]:
        return self._arrays


@export("OptionalSpec", "data.experimental.OptionalStructure")
@dataclass(frozen=True, eq=False, repr=False, init=False)
class OptionalSpec(CompositeSpec):
    value_structure: Any = None
    value_type, fetched_type = Optional, OptionalValue

    def __init__(self, value_structure: Any, shape: Any = None, dtype: Any = None) -> None:
        vars(self).update(value_structure=value_structure, shape=TensorShape([]), dtype=dtypes.variant)

    def _serialize(self) -> tuple[Any, ...]:
        return (self.value_structure,)

    @property
    def parts(self) -> list[TensorSpec]:
        return [TensorSpec(TensorShape([]), dtypes.bool), *_part_specs(self.value_structure)]

    def from_parts(self, parts: Sequence[Any]) -> Optional:
        return Optional(self.value_structure, parts)


@export("contrib.data.get_next_as_optional", "data.experimental.get_next_as_optional")
def get_next_as_optional(iterator: Iterator) -> Optional:
    """The next element, or after the last an Optional without a value."""
    tensor_specs(iterator.element_spec, "get_next_as_optional")
    attrs = stored_types(tuple(_part_specs(iterator.element_spec)))
    variant = make_op("IteratorGetNextAsOptional", [iterator._iterator_resource], **attrs)
    return Optional(iterator.element_spec, variant=variant)


# TensorFlow's ops, in which an optional is one tensor


@dataclass(frozen=True)
class _Held:
    """What such a tensor lowers to."""

    flag: Value
    parts: Sequence[Value] | None


@stateful_op(
    "IteratorGetNextAsOptional",
    scalar,
    always(dtypes.variant),
    signature="resource -> optional=variant; output_types:types output_shapes:shapes",
    blocking=Blocking.WAITS_WHOLE,
)
def lower_next_as_optional(b: Lowering, handle: Value, *, output_types: Any, output_shapes: Any) -> Any:
    resources, kinds = b.inputs.resources, list(zip(output_shapes, output_types))
    if dtypes.variant in output_types:
        raise b.error(errors.UnimplementedError, "components that are variants are not supported")

    def take(place: Place) -> list[Any]:
        try:
            return [np.True_, *for_session(resources.at_hand(), place.get_next, False)]
        except errors.OutOfRangeError:
            return [np.False_, *(_filler(*kind) for kind in kinds)]

    types = [(dtypes.bool.numpy, ()), *((dtype.numpy, shape.sizes) for shape, dtype in kinds)]
    flag, *parts = call_on(b, Place, take, handle, types=types)
    return _Held(flag, parts)


@op("OptionalFromValue", signature="*Toutput_types -> optional=variant", shape=scalar, dtype=always(dtypes.variant))
def lower_from_value(b: Lowering, *components: Value) -> Any:
    return _Held(b.constant(True), components)


@op("OptionalNone", signature="-> optional=variant", shape=scalar, dtype=always(dtypes.variant))
def lower_none(b: Lowering) -> Any:
    return _Held(b.constant(False), None)


def _optional(b: Lowering, x: Any) -> _Held:
    if not isinstance(x, _Held):
        raise b.error(errors.InvalidArgumentError, "its input is not an optional")
    return x


@op("OptionalHasValue", signature="variant -> has_value=bool", shape=scalar, dtype=always(dtypes.bool))
def lower_has_value(b: Lowering, optional: _Held) -> Value:
    return _optional(b, optional).flag


def _stated_shapes(op: Operation) -> list[TensorShape]:
    return list(op.attrs["output_shapes"])


@op(
    "OptionalGetValue",
    signature="variant -> components=*output_types; output_types:types output_shapes:shapes",
    shape=_stated_shapes,
    dtype=lambda op: list(op.attrs["output_types"]),
    stateful=True,
)
def lower_get_value(b: Lowering, optional: _Held, *, output_types: Any, output_shapes: Any) -> Any:
    b.check(_optional(b, optional).flag, NO_VALUE)
    if optional.parts is None:
        return [b.constant(_filler(*kind)) for kind in zip(output_shapes, output_types)]
    if [getattr(x, "dtype", None) for x in optional.parts] != [dtype.numpy for dtype in output_types]:
        raise b.error(errors.InvalidArgumentError, "the optional's value has other types than output_types")
    return list(optional.parts)


not_differentiable("OptionalFromValue", "OptionalNone", "OptionalHasValue", "OptionalGetValue")
