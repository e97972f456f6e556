"""IndexedSlices: a tensor that is zero outside some of its rows, as the gradient of a gather is."""

from __future__ import annotations

from typing import Any

from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor, register_tensor_conversion_function
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape


@export("IndexedSlices")
class IndexedSlices:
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
