"""Conditional accumulators: sums of the gradients that were computed for the current step."""

from __future__ import annotations

from collections import namedtuple
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import Blocking
from fuseflow.frontend.graph.scopes import colocate_with, init_scope
from fuseflow.frontend.graph.shape_rules import always, dtype_attr, scalar, unknown
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import Element, call_on, handle_of, request_of, resource_op, stateful_op
from fuseflow.frontend.inputs.monitors import Monitor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.resources import Request
from fuseflow.frontend.ops import maths
from fuseflow.ir import Value
from fuseflow.refusals import invalid

SparseGradient = namedtuple("SparseGradient", "indices values shape")


def _int64(x: Any) -> Tensor:
    return maths.cast(convert_to_tensor(x), dtypes.int64)


@export("ConditionalAccumulatorBase")
class ConditionalAccumulatorBase:
    """It drops the gradients of steps before its own, and goes on to the next step when their sum is taken."""

    def __init__(self, dtype: Any, shape: Any, accumulator_ref: Tensor) -> None:
        self.dtype, self._shape, self.accumulator_ref = as_dtype(dtype), TensorShape(shape), accumulator_ref
        self.name = accumulator_ref.op.name.rpartition("/")[2]

    def _create(self, op_type: str, dtype: Any, shape: Any, shared_name: Any, name: str, reduction: str) -> None:
        if reduction not in ("MEAN", "SUM"):
            raise ValueError(f"reduction_type must be 'MEAN' or 'SUM', not {reduction!r}")
        attrs: Any = {"dtype": as_dtype(dtype).base_dtype, "shape": TensorShape(shape), "reduction_type": reduction}
        with init_scope():
            handle = make_op(op_type, [], name, shared_name=shared_name or "", container="", **attrs)
        ConditionalAccumulatorBase.__init__(self, attrs["dtype"], shape, handle)

    def _use(self, op_type: str, name: str | None, *inputs: Tensor, **attrs: Any) -> Any:
        prefix = "Resource" if self.accumulator_ref.dtype is dtypes.resource else ""
        with colocate_with(self.accumulator_ref):
            return make_op(prefix + op_type, [self.accumulator_ref, *inputs], name, **attrs)

    def num_accumulated(self, name: str | None = None) -> Tensor:
        return self._use("AccumulatorNumAccumulated", name or f"{self.name}_NumAccumulated")

    def set_global_step(self, new_global_step: Any, name: str | None = None) -> Operation:
        return self._use("AccumulatorSetGlobalStep", name, _int64(new_global_step))


@export("ConditionalAccumulator")
class ConditionalAccumulator(ConditionalAccumulatorBase):
    def __init__(
        self,
        dtype: Any,
        shape: Any = None,
        shared_name: str | None = None,
        name: str = "conditional_accumulator",
        reduction_type: str = "MEAN",
    ) -> None:
        self._create("ResourceConditionalAccumulator", dtype, shape, shared_name, name, reduction_type)

    def apply_grad(self, grad: Any, local_step: Any = 0, name: str | None = None) -> Operation:
        grad = convert_to_tensor(grad, self.dtype)
        grad.shape.assert_is_compatible_with(self._shape)
        return self._use("AccumulatorApplyGradient", name, _int64(local_step), grad)

    def take_grad(self, num_required: Any, name: str | None = None) -> Tensor:
        """The mean or the sum of all the gradients, once there are at least so many."""
        count = convert_to_tensor(num_required, dtypes.int32)
        gradient = self._use("AccumulatorTakeGradient", name, count, dtype=self.dtype)
        gradient.set_shape(self._shape)
        return gradient


@export("SparseConditionalAccumulator", "sparse.SparseConditionalAccumulator")
class SparseConditionalAccumulator(ConditionalAccumulatorBase):
    """For gradients that are some rows. The mean of a row is over the gradients that had it."""

    def __init__(
        self,
        dtype: Any,
        shape: Any = None,
        shared_name: str | None = None,
        name: str = "sparse_conditional_accumulator",
        reduction_type: str = "MEAN",
    ) -> None:
        self._create("SparseConditionalAccumulator", dtype, shape, shared_name, name, reduction_type)

    def apply_grad(
        self, grad_indices: Any, grad_values: Any, grad_shape: Any = None, local_step: Any = 0, name: str | None = None
    ) -> Operation:
        rows = _int64(grad_indices), convert_to_tensor(grad_values, self.dtype)
        inputs = _int64(local_step), *rows, _int64([] if grad_shape is None else grad_shape)
        return self._use("SparseAccumulatorApplyGradient", name, *inputs, has_known_shape=grad_shape is not None)

    def apply_indexed_slices_grad(self, grad: Any, local_step: Any = 0, name: str | None = None) -> Operation:
        return self.apply_grad(grad.indices, grad.values, grad.dense_shape, local_step, name)

    def take_grad(self, num_required: Any, name: str | None = None) -> SparseGradient:
        count = convert_to_tensor(num_required, dtypes.int32)
        return SparseGradient(*self._use("SparseAccumulatorTakeGradient", name, count, dtype=self.dtype))

    def take_indexed_slices_grad(self, num_required: Any, name: str | None = None) -> IndexedSlices:
        indices, values, shape = self.take_grad(num_required, name)
        return IndexedSlices(values, indices, shape)


class _Sum(Monitor):
    """An accumulator in one session."""

    def __init__(self, dtype: DType, shape: TensorShape, is_mean: bool) -> None:
        super().__init__()
        self.dtype, self.shape, self.is_mean = dtype.numpy, shape, is_mean
        self.step = self.count = 0
        self.total: Any = None

    def set_step(self, step: np.ndarray) -> None:
        with self.changing():
            self.step = int(step)

    def apply(self, step: np.ndarray, *gradient: np.ndarray) -> None:
        with self.changing(), np.errstate(all="ignore"):
            if step >= self.step:
                self.total, self.count = self._added(*gradient), self.count + 1

    def take(self, required: np.ndarray) -> Request:
        if required <= 0:
            raise invalid(f"num_required must be positive, but it is {required}")

        def finish() -> Element:
            result = self._result()
            self.total, self.count, self.step = None, 0, self.step + 1
            return result

        return self.when("take", lambda: bool(self.count >= required), finish)

    def _check(self, gradient: np.ndarray, shape: Any, *expected: Any) -> None:
        if gradient.dtype != self.dtype:
            raise invalid(f"The accumulator sums {self.dtype}, not {gradient.dtype}")
        for each in expected:
            if not TensorShape(each).is_compatible_with(shape):
                raise invalid(f"The gradient has the sizes {TensorShape(shape)} where {TensorShape(each)} are needed")

    def _added(self, *parts: np.ndarray) -> Any:
        [gradient] = parts
        self._check(gradient, gradient.shape, self.shape, self.total.shape if self.count else None)
        return self.total + gradient if self.count else gradient

    def _result(self) -> Element:
        return [np.asarray(self.total / self.dtype.type(self.count) if self.is_mean else self.total)]


class _SparseSum(_Sum):
    """Its total is the sorted numbers of the rows, their sums, and how many gradients had each."""

    def _added(self, *parts: np.ndarray) -> Any:
        indices, values, *stated = parts
        if indices.ndim != 1 or values.shape[:1] != indices.shape:
            raise invalid(f"Expected a vector of indices and a row for each, not {indices.shape} and {values.shape}")
        sizes = self.shape.sizes or ()  # only the first of a gradient's
        for shape in [*([None if n < 0 else n for n in x.ravel().tolist()] for x in stated), [None, *values.shape[1:]]]:
            self._check(values, shape[: len(sizes)], sizes)
        if sizes and sizes[0] is not None and (indices >= sizes[0]).any():
            raise invalid(f"The index {indices.max()} is beyond the {sizes[0]} rows")
        rows, sums, counts = self.total or (indices[:0], values[:0], indices[:0])
        self._check(values, values.shape[1:], sums.shape[1:])
        merged = np.union1d(rows, indices)
        new_sums, new_counts = np.zeros((len(merged), *values.shape[1:]), self.dtype), np.zeros(len(merged), np.int64)
        old, new = np.searchsorted(merged, rows), np.searchsorted(merged, indices)
        new_sums[old], new_counts[old] = sums, counts
        np.add.at(new_sums, new, values)
        new_counts[new] += 1  # once for a row that the gradient repeats
        return merged, new_sums, new_counts

    def _result(self) -> Element:
        rows, sums, counts = self.total
        values = (sums.T / counts.astype(self.dtype)).T.copy() if self.is_mean else sums
        first = self.shape.sizes[0] if self.shape.sizes else None
        return [rows, values, np.array([-1 if first is None else first, *sums.shape[1:]], np.int64)]


# A handle is a pair. In the older op types, which are the only ones for sparse gradients, it is of strings.

_SETTINGS = "dtype:type shape:shape container='' shared_name='' reduction_type='MEAN'"


def _pair(op: Operation) -> TensorShape:
    return TensorShape([2])


def _older_handle(op_type: str) -> Any:
    return stateful_op(op_type, _pair, always(dtypes.string), signature=f"-> handle=string; {_SETTINGS}")


def _both_ops(op_type: str, signature: str, *rules: Any, **record: Any) -> Any:
    newer = stateful_op(f"Resource{op_type}", *rules, signature=f"resource {signature}", **record)
    return lambda lower: stateful_op(op_type, *rules, signature=f"string {signature}", **record)(newer(lower))


def _name_in(b: Lowering, handle: Value) -> Value:
    return b.reshape(b.narrow(b.conform(handle, [2]), 0, 0, 1), [])


@resource_op(
    "ResourceConditionalAccumulator", lambda op: TensorShape([2]), signature=f"-> handle=resource; {_SETTINGS}"
)
@_older_handle("ConditionalAccumulator")
@_older_handle("SparseConditionalAccumulator")
def lower_accumulator(b: Lowering, *, dtype: DType, shape: TensorShape, reduction_type: str) -> Value:
    if dtype not in FLOATS:
        raise b.error(errors.InvalidArgumentError, f"it sums floating-point numbers, not {dtype.name}")
    kind = _SparseSum if b.op.type.startswith("Sparse") else _Sum
    name = handle_of(b, lambda: kind(dtype, shape, reduction_type == "MEAN"), (dtype.name, shape.sizes))
    return b.broadcast(name, [2])


@_both_ops("AccumulatorNumAccumulated", "-> num_accumulated=int32", scalar, always(dtypes.int32))
def lower_count(b: Lowering, handle: Value) -> Any:
    return call_on(b, _Sum, lambda held: [np.int32(held.count)], _name_in(b, handle))


@_both_ops("AccumulatorSetGlobalStep", "int64 ->")
def lower_set_step(b: Lowering, handle: Value, step: Value) -> Any:
    return call_on(b, _Sum, _Sum.set_step, _name_in(b, handle), b.conform(step, []))


@_both_ops("AccumulatorApplyGradient", "int64 dtype ->", blocking=Blocking.ENDS_WAITS)
def lower_apply(b: Lowering, handle: Value, step: Value, gradient: Value) -> Any:
    return call_on(b, _Sum, _Sum.apply, _name_in(b, handle), b.conform(step, []), gradient)


@stateful_op(
    "SparseAccumulatorApplyGradient",
    signature="string int64 int64 dtype int64 ->; has_known_shape:bool",
    blocking=Blocking.ENDS_WAITS,
)
def lower_apply_sparse(b: Lowering, handle: Value, step: Value, *gradient: Value, has_known_shape: bool) -> Any:
    parts = gradient if has_known_shape else gradient[:2]
    return call_on(b, _SparseSum, _Sum.apply, _name_in(b, handle), b.conform(step, []), *parts)


@_both_ops(
    "AccumulatorTakeGradient",
    "int32 -> average=dtype; dtype:type",
    unknown,
    dtype_attr("dtype"),
    blocking=Blocking.WAITS,
)
@stateful_op(
    "SparseAccumulatorTakeGradient",
    lambda op: [TensorShape([None]), TensorShape(None), TensorShape([None])],
    lambda op: [dtypes.int64, op.attrs["dtype"], dtypes.int64],
    signature="string int32 -> indices=int64 values=dtype shape=int64; dtype:type",
    blocking=Blocking.WAITS,
)
def lower_take(b: Lowering, handle: Value, required: Value) -> Any:
    return request_of(b, _Sum, _Sum.take, _name_in(b, handle), b.conform(required, []))
