"""SparseTensor: a tensor that is given by the positions and values of some of its elements."""

from __future__ import annotations

import functools
import importlib
from collections import namedtuple
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.composites import UNKNOWN_SHAPE, Composite, CompositeSpec, CompositeValue, TensorSpec
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.default_session import Session, run_in_session
from fuseflow.frontend.graph.graph import Graph, where_made
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.basic import placeholder


@export("SparseTensorValue")
class SparseTensorValue(namedtuple("SparseTensorValue", "indices values dense_shape"), CompositeValue):
    """What fetching a SparseTensor gives."""

    __slots__ = ()

    def _as_constant(self) -> SparseTensor:
        return SparseTensor(*self)


def _until_loaded(operator: str) -> Callable[..., SparseTensor]:
    """Stands for an operator that `ops/sparse/arithmetic.py` sets, since that is loaded only when it is needed."""

    def load(x: SparseTensor, other: Any) -> SparseTensor:
        importlib.import_module("fuseflow.frontend.ops.sparse.arithmetic")
        return getattr(SparseTensor, operator)(x, other)

    return load


@export("SparseTensor", "sparse.SparseTensor")
class SparseTensor(Composite):
    """The tensor of shape `dense_shape` that has `values[i]` at `indices[i]`."""

    is_tensor_like = True
    __mul__: ClassVar[Callable[..., SparseTensor]] = _until_loaded("__mul__")
    __truediv__: ClassVar[Callable[..., SparseTensor]] = _until_loaded("__truediv__")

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

    @property
    def shape(self) -> TensorShape:
        return self.get_shape()

    def consumers(self) -> list[Operation]:
        return list(dict.fromkeys(op for x in self._parts for op in x.consumers()))

    def eval(self, feed_dict: Any = None, session: Session | None = None) -> SparseTensorValue:
        """The value, from `session` or the default session."""
        return run_in_session(self, feed_dict, session)

    def __repr__(self) -> str:
        return f"SparseTensor(indices={self.indices}, values={self.values}, dense_shape={self.dense_shape})"

    @property
    def _parts(self) -> Sequence[Tensor]:
        return self.indices, self.values, self.dense_shape

    @functools.cached_property
    def _spec(self) -> SparseTensorSpec:
        return SparseTensorSpec(UNKNOWN_SHAPE, self.values.dtype.base_dtype)

    def _invariants(self, given: TensorShape | None) -> list[TensorShape]:
        """`given` is the shape of `dense_shape`. The number of entries may always change."""
        rank = self.indices.shape[1:] if given is None else given.with_rank(1)
        return [[None] + rank, TensorShape([None]), self.dense_shape.shape if given is None else rank]

    def _feeds(self, value: Any) -> list[tuple[Tensor, Any]]:
        """The dense shape may be left out, for a SparseTensor that has its own."""
        is_dense = isinstance(value, np.ndarray) and value.dtype != object
        given = list(value) if isinstance(value, (tuple, Iterable)) and not is_dense else []
        if len(given) not in (2, 3):
            message = f"A SparseTensor is fed (indices, values, dense_shape), not {value!r}"
            raise TypeError(f"{message} {where_made(self.values)}")
        feeds, sizes = list(zip(self._parts, given)), self.dense_shape
        if len(given) == 2 or self.graph.is_feedable(sizes) or (fixed := constant_value(sizes)) is None:
            return feeds
        # Shape rules have built the constant into the graph, so a feed can only repeat it.
        if not np.array_equal(fixed, given[2]):
            raise ValueError(f"Cannot feed the dense shape {given[2]} where it is {fixed} {where_made(sizes)}")
        return feeds[:2]


@export("SparseTensorSpec")
class SparseTensorSpec(CompositeSpec):
    value_type, fetched_type, stored_as = SparseTensor, SparseTensorValue, "SPARSE_TENSOR_SPEC"

    @property
    def parts(self) -> list[TensorSpec]:
        rank = self.shape.rank
        kinds = ([None, rank], dtypes.int64), ([None], self.dtype), ([rank], dtypes.int64)
        return [TensorSpec(TensorShape(shape), dtype) for shape, dtype in kinds]

    def stack(self, values: Sequence[SparseTensorValue]) -> SparseTensorValue:
        """Its other sizes are the largest that the values have."""
        if len({len(x.dense_shape) for x in values}) > 1:
            raise errors.InvalidArgumentError(None, None, "Cannot batch sparse tensors of different ranks")
        indices = np.concatenate([np.insert(x.indices, 0, i, axis=1) for i, x in enumerate(values)])
        shape = np.array([len(values), *np.max([x.dense_shape for x in values], axis=0)], np.int64)
        return SparseTensorValue(indices, np.concatenate([x.values for x in values]), shape)

    def unstack(self, batch: SparseTensorValue) -> list[SparseTensorValue]:
        indices, values, shape = batch
        order = np.argsort(indices[:, 0], kind="stable")
        bounds = np.searchsorted(indices[order, 0], np.arange(shape[0] + 1))
        rows = (order[start:end] for start, end in zip(bounds, bounds[1:]))
        return [SparseTensorValue(indices[row, 1:], values[row], shape[1:]) for row in rows]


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
