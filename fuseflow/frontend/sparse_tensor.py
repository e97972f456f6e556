"""SparseTensor: a tensor that is given by the positions and values of some of its elements."""

from __future__ import annotations

from typing import Any, NamedTuple

from fuseflow import dtypes
from fuseflow.frontend.conversion import convert_to_tensor
from fuseflow.frontend.default_session import Session, run_in_session
from fuseflow.frontend.graph import Graph
from fuseflow.frontend.scopes import name_scope
from fuseflow.frontend.static_values import constant_value_as_shape
from fuseflow.frontend.tensor import Operation
from fuseflow.frontend.tensor_shape import TensorShape

__all__ = ["SparseTensor", "SparseTensorValue"]


class SparseTensorValue(NamedTuple):
    """What fetching a SparseTensor gives."""

    indices: Any
    values: Any
    dense_shape: Any


class SparseTensor:
    """The tensor of shape `dense_shape` that has `values[i]` at `indices[i]`."""

    def __init__(self, indices: Any, values: Any, dense_shape: Any) -> None:
        with name_scope(None, "SparseTensor", [indices, values, dense_shape]):
            self.indices = convert_to_tensor(indices, dtypes.int64, "indices")
            self.values = convert_to_tensor(values, name="values")
            self.dense_shape = convert_to_tensor(dense_shape, dtypes.int64, "dense_shape")
        self.indices.shape.assert_is_compatible_with(
            self.values.shape.with_rank(1).concatenate(self.dense_shape.shape.with_rank(1))
        )

    @property
    def dtype(self) -> dtypes.DType:
        return self.values.dtype

    @property
    def op(self) -> Operation:
        return self.values.op

    @property
    def graph(self) -> Graph:
        return self.values.graph

    def get_shape(self) -> TensorShape:
        return constant_value_as_shape(self.dense_shape)

    shape = property(get_shape)

    def eval(self, feed_dict: Any = None, session: Session | None = None) -> SparseTensorValue:
        """The value, from `session` or the default session."""
        return run_in_session(self, feed_dict, session)

    def __repr__(self) -> str:
        return f"SparseTensor(indices={self.indices}, values={self.values}, dense_shape={self.dense_shape})"
