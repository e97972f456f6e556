"""The gradient of a TensorArray or of a history: a list, perhaps of lists, that is zero wherever nothing was put.

Its ops come in pairs, each the gradient of the other, so they can be differentiated to any order.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.frontend.control import buffers
from fuseflow.frontend.control.records import Local, Part, Record, is_local, outer_shape
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.gradients import zero_gradient
from fuseflow.frontend.graph.registry import gradient, not_differentiable, op
from fuseflow.frontend.graph.shape_rules import always, dtype_attr, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.ir import Dim, Symbol, Value, dims

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering


class _Term(NamedTuple):
    """Zeros, but for `value` at the index `at` of the leading axes, whose sizes are `extent`."""

    at: tuple[Dim, ...]
    extent: tuple[Dim, ...]
    value: Value
    key: object = None  # tells its parts from those of other terms, while it leaves a branch

    def parts(self) -> dict[Any, Part]:
        return {(self.key, i): part for i, part in enumerate((*self.at, *self.extent, self.value))}

    def with_parts(self, given: Mapping[Any, Any]) -> _Term:
        *sizes, value = (given.get(key, part) for key, part in self.parts().items())
        return _Term(tuple(sizes[: len(self.at)]), tuple(sizes[len(self.at) :]), value, self.key)

    def as_zero(self, b: Lowering, local: Local) -> _Term:
        """What the other branch gives in its place."""
        extent = tuple(1 if is_local(size, local) else size for size in self.extent)
        return _Term(
            (0,) * len(extent), extent, b.zeros(outer_shape(self.value.shape, local), self.value.dtype), self.key
        )


@dataclass(frozen=True, eq=False)
class GradientList(Record):
    """The sum of a buffer, extended with zeros without end, and of terms that have yet to be added to its rows."""

    PARTS = ("buffer",)

    buffer: Value | None = None
    terms: tuple[_Term, ...] = ()

    def parts(self) -> dict[Any, Part]:
        return super().parts() | {key: part for term in self.terms for key, part in term.parts().items()}

    def with_parts(self, parts: Mapping[Any, Any]) -> GradientList:
        return GradientList(parts.get("buffer", self.buffer), tuple(term.with_parts(parts) for term in self.terms))

    def _all_terms(self) -> tuple[_Term, ...]:
        return self.terms if self.buffer is None else (_Term((), (), self.buffer), *self.terms)

    def __add__(self, other: GradientList) -> GradientList:
        first, second = (other, self) if self.buffer is None else (self, other)
        return GradientList(first.buffer, first.terms + second._all_terms())

    def zeros_like(self) -> GradientList:
        return GradientList()

    def with_fixed_parts(self, b: Lowering) -> GradientList:
        if not self.terms:
            return self
        terms = sorted(self._all_terms(), key=lambda term: len(term.at))
        buffer = None if terms[0].at else terms.pop(0).value
        for index, extent, value, _ in terms:
            shape = (*extent, *value.shape)
            buffer = b.zeros(shape, value.dtype) if buffer is None else buffers.with_room(b, buffer, shape)
            buffer = buffers.with_row(b, buffer, index, buffers.row(b, buffer, index, value.shape) + value)
        return GradientList(buffer)

    def packed(self, b: Lowering) -> GradientList:
        # The terms leave a branch as they are, so that a read there costs one row. The other branch needs a row 0.
        extents = (tuple(dims.maximum(size, 1) for size in term.extent) for term in self.terms)
        terms = (term._replace(extent=extent, key=object()) for term, extent in zip(self.terms, extents))
        return replace(self, terms=tuple(terms))

    def covering(self, b: Lowering, other: GradientList, local: Local) -> GradientList:
        wide, keys = self, {term.key for term in self.terms}
        if missing := tuple(term.as_zero(b, local) for term in other.terms if term.key not in keys):
            wide = replace(wide, terms=self.terms + missing)
        if self.buffer is None and other.buffer is not None:
            wide = replace(wide, buffer=b.zeros(outer_shape(other.buffer.shape, local), other.buffer.dtype))
        return wide

    def guiding_sizes(self, counter: Symbol) -> list[Dim] | None:
        return None if self.terms else [] if self.buffer is None else list(self.buffer.shape)

    def placed(self, index: Dim, size: Dim) -> GradientList:
        """A list of `size` rows, of which this is the one at `index`."""
        terms = (_Term((index, *term.at), (size, *term.extent), term.value) for term in self._all_terms())
        return GradientList(None, tuple(terms))

    def row(self, b: Lowering, index: Dim, size: Dim) -> GradientList:
        """One row. Its index is known to be in [0, size)."""
        terms = []
        for at, extent, value, _ in self._all_terms():
            if not at:
                is_inside = b.at_most(size, value.shape[0]) or dims.proves_within(index, value.shape[0])
                terms.append(_Term((), (), b.pick(value, 0, index) if is_inside else b.gather(value, b.sizes(index))))
            elif (same := b.same_size(at[0], index)) is not False:
                value = value if same else b.select(b.equal(b.sizes(at[0]), b.sizes(index)), value, 0)
                terms.append(_Term(at[1:], extent[1:], value))
        return GradientList(None, tuple(terms))

    def tensor(self, b: Lowering, shape: Sequence[Dim], dtype: np.dtype) -> Value:
        buffer = self.with_fixed_parts(b).buffer
        return b.zeros(shape, dtype) if buffer is None else buffers.fitted(b, buffer, shape)


def _is_list(x: Tensor) -> bool:
    return x.dtype.base_dtype is dtypes.variant


def zero_for(x: Tensor) -> Tensor:
    """A zero gradient for a tensor, a TensorArray's flow or a history."""
    return make_op("GradientListZero", []) if _is_list(x) else zero_gradient(x)


def from_tensor(x: Tensor) -> Tensor:
    """The list of the rows of `x`."""
    return make_op("GradientListFromTensor", [x])


def to_tensor(rows: Tensor, shape: Tensor, dtype: DType, static_shape: Any = None) -> Tensor:
    return make_op("GradientListToTensor", [rows, shape], dtype=dtype.base_dtype, shape=TensorShape(static_shape))


def to_tensor_like(rows: Tensor, like: Tensor) -> Tensor:
    return to_tensor(rows, arrays.shape(like), like.dtype, like.shape)


def put(x: Tensor, index: Tensor, size: Tensor) -> Tensor:
    """A list of `size` rows that has `x`, a tensor or a list, at `index`."""
    return make_op("GradientListPut", [x if _is_list(x) else from_tensor(x), index, size])


def take(rows: Tensor, index: Tensor, size: Tensor, like: Tensor) -> Tensor:
    """The row of a list that is the gradient of `like`."""
    row = make_op("GradientListTake", [rows, index, size])
    return row if _is_list(like) else to_tensor_like(row, like)


def split(flat: Tensor, lengths: Tensor) -> Tensor:
    """The list of the consecutive pieces of `flat`."""
    return make_op("GradientListSplit", [flat, lengths])


def join(rows: Tensor, lengths: Tensor, like: Tensor) -> Tensor:
    """The gradient of `like`, which was split into pieces of these lengths."""
    inputs = [rows, lengths, arrays.shape(like)]
    return make_op("GradientListJoin", inputs, dtype=like.dtype.base_dtype, shape=like.shape)


_LIST: dict[str, Any] = {"shape": scalar, "dtype": always(dtypes.variant)}
_TENSOR: dict[str, Any] = {"shape": lambda op: op.attrs["shape"], "dtype": dtype_attr("dtype")}


@op("GradientListZero", **_LIST)
def lower_zero(b: Lowering) -> GradientList:
    return GradientList()


not_differentiable("GradientListZero")


@op("GradientListFromTensor", **_LIST)
def lower_from_tensor(b: Lowering, x: Value) -> GradientList:
    return GradientList(x)


@gradient("GradientListFromTensor")
def from_tensor_gradient(op: Operation, grad: Tensor) -> Tensor:
    return to_tensor_like(grad, op.inputs[0])


@op("GradientListToTensor", **_TENSOR)
def lower_to_tensor(b: Lowering, rows: GradientList, shape: Value, *, dtype: DType) -> Value:
    return rows.tensor(b, b.as_dims(shape, 0), dtype.numpy)


@gradient("GradientListToTensor")
def to_tensor_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [from_tensor(grad), None]


@op("GradientListPut", **_LIST)
def lower_put(b: Lowering, row: GradientList, index: Value, size: Value) -> GradientList:
    return row.placed(b.as_dims(index, 0)[0], b.as_dims(size, 0)[0])


@op("GradientListTake", **_LIST)
def lower_take(b: Lowering, rows: GradientList, index: Value, size: Value) -> GradientList:
    return rows.row(b, b.as_dims(index, 0)[0], b.as_dims(size, 0)[0])


@gradient("GradientListPut", "GradientListTake")
def put_or_take_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    other = "GradientListTake" if op.type == "GradientListPut" else "GradientListPut"
    return [make_op(other, [grad, *op.inputs[1:]]), None, None]


@op("GradientListSplit", **_LIST)
def lower_split(b: Lowering, flat: Value, lengths: Value) -> GradientList:
    return GradientList(buffers.split_rows(b, flat, lengths))


@gradient("GradientListSplit")
def split_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [join(grad, op.inputs[1], op.inputs[0]), None]


@op("GradientListJoin", **_TENSOR)
def lower_join(b: Lowering, rows: GradientList, lengths: Value, shape: Value, *, dtype: DType) -> Value:
    buffer = rows.with_fixed_parts(b).buffer
    flat = GradientList(None if buffer is None else buffers.joined_rows(b, buffer, lengths))
    return flat.tensor(b, b.as_dims(shape, 0), dtype.numpy)


@gradient("GradientListJoin")
def join_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [split(grad, op.inputs[1]), None, None]
