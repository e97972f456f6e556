"""SparseTensor: a tensor that is given by the positions and values of some of its elements."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.default_session import Session, run_in_session
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.basic import placeholder


@export("SparseTensorValue")
class SparseTensorValue(NamedTuple):
    """What fetching a SparseTensor gives."""

    indices: Any
    values: Any
    dense_shape: Any


@export("SparseTensor", "sparse.SparseTensor")
class SparseTensor:
    """The tensor of shape `dense_shape` that has `values[i]` at `indices[i]`."""

    # `ops/sparse/arithmetic.py` gives it these.
    __mul__: ClassVar[Callable[..., SparseTensor]]
    __truediv__: ClassVar[Callable[..., SparseTensor]]

    def __init__(self, indices: Any, values: Any, dense_shape: Any) -> None:
        with name_scope(None, "SparseTensor", [indices, values, dense_shape]):
            self.indices = convert_to_tensor(indices, dtypes.int64, "indices")
            self.values = convert_to_tensor(values, name="values")
            self.dense_shape = convert_to_tensor(dense_shape, dtypes.int64, "dense_shape")
        self.indices.shape.assert_is_compatible_with(
            self.values.shape.with_rank(1).concatenate(self.dense_shape.shape.with_rank(1))
        )

    @classmethod
    def from_value(cls, sparse_tensor_value: Any) -> SparseTensor:
        if not isinstance(sparse_tensor_value, SparseTensor | SparseTensorValue):
            raise TypeError(f"Neither a SparseTensor nor SparseTensorValue: {sparse_tensor_value!r}.")
        return cls(sparse_tensor_value.indices, sparse_tensor_value.values, sparse_tensor_value.dense_shape)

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

    def consumers(self) -> list[Operation]:
        return list(dict.fromkeys(op for x in (self.indices, self.values, self.dense_shape) for op in x.consumers()))

    def eval(self, feed_dict: Any = None, session: Session | None = None) -> SparseTensorValue:
        """The value, from `session` or the default session."""
        return run_in_session(self, feed_dict, session)

    def __repr__(self) -> str:
        return f"SparseTensor(indices={self.indices}, values={self.values}, dense_shape={self.dense_shape})"


def as_sparse(value: Any) -> SparseTensor:
    if isinstance(value, SparseTensorValue):
        return SparseTensor.from_value(value)
    if not isinstance(value, SparseTensor):
        raise TypeError(f"Input must be a SparseTensor, not {value!r}")
    return value


@export("convert_to_tensor_or_sparse_tensor")
def convert_to_tensor_or_sparse_tensor(value: Any, dtype: Any = None, name: str | None = None) -> Any:
    """`value` as a SparseTensor if it is sparse, or else as a Tensor."""
    if not isinstance(value, SparseTensor | SparseTensorValue):
        return convert_to_tensor(value, dtype, name)
    sparse = as_sparse(value)
    if dtype is not None and not dtypes.as_dtype(dtype).is_compatible_with(sparse.dtype):
        raise RuntimeError(f"Sparse dtype: requested = {dtypes.as_dtype(dtype).name}, actual = {sparse.dtype.name}")
    return sparse


@export("sparse_placeholder", "sparse.placeholder")
def sparse_placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> SparseTensor:
    """A SparseTensor that each run must feed, with `(indices, values, dense_shape)`. A size of -1 is unknown."""
    if isinstance(shape, list | tuple):
        shape = [None if size == -1 else size for size in shape]
    shape_name, values_name, indices_name = (name and f"{name}/{part}" for part in ("shape", "values", "indices"))
    if isinstance(shape, Tensor) or TensorShape(shape).is_fully_defined():
        sizes = shape if isinstance(shape, Tensor) else TensorShape(shape).as_list()
        dense_shape = convert_to_tensor(sizes, dtypes.int64, shape_name)
    else:
        dense_shape = placeholder(dtypes.int64, [TensorShape(shape).rank], shape_name)
    values = placeholder(dtype, [None], values_name)
    indices = placeholder(dtypes.int64, [None, dense_shape.shape.with_rank(1)[0]], indices_name)
    return SparseTensor(indices, values, dense_shape)
