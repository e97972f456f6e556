"""IndexedSlices: a tensor that is zero outside some of its rows, as the gradient of a gather is."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.composites import UNKNOWN_SHAPE, Composite, CompositeSpec, CompositeValue, TensorSpec
from fuseflow.frontend.graph.constant_arrays import to_array
from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor, register_tensor_conversion_function
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape

_VECTOR = TensorShape([None])


class IndexedSlicesValue(
    namedtuple("IndexedSlicesValue", "values indices dense_shape", defaults=[None]), CompositeValue
):
    """What fetching IndexedSlices gives."""

    __slots__ = ()

    def _as_constant(self) -> IndexedSlices:
        return IndexedSlices(*map(convert_to_tensor, self._parts))


@export("IndexedSlices")
class IndexedSlices(Composite):
    """The tensor of shape `dense_shape` that has each `values[i]` added to its row `indices[i]`."""

    is_tensor_like = True

    def __init__(self, values: Any, indices: Any, dense_shape: Any = None) -> None:
        self.values = values
        self.indices = indices
        self.dense_shape = dense_shape

    @property
    def name(self) -> str:
        return self.values.name

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    @property
    def op(self) -> Operation:
        return self.values.op

    @property
    def graph(self) -> Graph:
        return self.values.graph

    @property
    def device(self) -> str:
        return self.values.device

    @property
    def shape(self) -> TensorShape:
        if isinstance(self.dense_shape, Tensor):
            return constant_value_as_shape(self.dense_shape)
        return TensorShape(self.dense_shape)

    def __neg__(self) -> IndexedSlices:
        return IndexedSlices(-self.values, self.indices, self.dense_shape)

    def __repr__(self) -> str:
        dense_shape = "" if self.dense_shape is None else f", dense_shape={self.dense_shape}"
        return f"IndexedSlices(indices={self.indices}, values={self.values}{dense_shape})"

    @property
    def _parts(self) -> Sequence[Any]:
        return [x for x in (self.values, self.indices, self.dense_shape) if x is not None]

    @property
    def _spec(self) -> IndexedSlicesSpec:
        sizes_dtype = None if self.dense_shape is None else _dtype_of(self.dense_shape)
        types = _dtype_of(self.values), _dtype_of(self.indices), sizes_dtype
        return IndexedSlicesSpec(UNKNOWN_SHAPE, *types, _VECTOR)

    def _matching(self, other: IndexedSlices) -> IndexedSlices:
        own = self.indices.dtype.base_dtype
        if own in (dtypes.int64, other.indices.dtype.base_dtype):
            return self
        indices = make_op("Cast", [self.indices], SrcT=own, DstT=dtypes.int64)
        return IndexedSlices(self.values, indices, self.dense_shape)

    def _invariants(self, given: TensorShape | None) -> list[TensorShape]:
        """`given` is the shape of `values`."""
        own = super()._invariants(None)
        return own if given is None else [given, _VECTOR, *own[2:]]

    def _feeds(self, value: Any) -> list[tuple[Tensor, Any]]:
        """The dense shape counts only if both have one."""
        if not isinstance(value, list | tuple) or len(value) not in (2, 3):
            raise TypeError(f"{self!r} is fed (values, indices, dense_shape), not {value!r}")
        return list(zip(self._parts, value))


@export("IndexedSlicesSpec")
@dataclass(frozen=True, eq=False, repr=False)
class IndexedSlicesSpec(CompositeSpec):
    indices_dtype: DType = dtypes.int64
    dense_shape_dtype: DType | None = None  # None where there is no dense shape
    indices_shape: TensorShape = None  # type: ignore[assignment]
    value_type, fetched_type, stored_as = IndexedSlices, IndexedSlicesValue, "INDEXED_SLICES_SPEC"

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(
            indices_dtype=dtypes.as_dtype(self.indices_dtype),
            dense_shape_dtype=None if self.dense_shape_dtype is None else dtypes.as_dtype(self.dense_shape_dtype),
            indices_shape=TensorShape(self.indices_shape).with_rank(1),
        )

    @property
    def parts(self) -> list[TensorSpec]:
        values = TensorSpec(self.indices_shape.concatenate(self.shape[1:]), self.dtype)
        parts = [values, TensorSpec(self.indices_shape, self.indices_dtype)]
        if self.dense_shape_dtype is not None:
            parts.append(TensorSpec(TensorShape([self.shape.rank]), self.dense_shape_dtype))
        return parts


def _dtype_of(part: Any) -> DType:
    """IndexedSlices keep their parts as they were given, which may be lists or arrays."""
    tensor = first_tensor(part)
    return dtypes.as_dtype(to_array(part, None).dtype) if tensor is None else tensor.dtype.base_dtype


def _to_dense(
    value: IndexedSlices, dtype: DType | None = None, name: str | None = None, as_ref: bool = False
) -> Tensor:
    if value.dense_shape is None:
        raise ValueError(f"Tensor conversion requested for IndexedSlices without dense_shape: {value}")
    with name_scope(name, "UnsortedSegmentSum", [value.values, value.indices]) as scope:
        inputs = {"data": value.values, "segment_ids": value.indices, "num_segments": value.dense_shape[0]}
        return make_op("UnsortedSegmentSum", inputs, scope)


register_tensor_conversion_function(IndexedSlices, _to_dense)


@export("convert_to_tensor_or_indexed_slices")
def convert_to_tensor_or_indexed_slices(value: Any, dtype: Any = None, name: str | None = None) -> Any:
    """Like `convert_to_tensor`, but IndexedSlices stay as they are."""
    if not isinstance(value, IndexedSlices):
        return convert_to_tensor(value, dtype, name)
    convert_to_tensor(value.values, dtype)
    return value
