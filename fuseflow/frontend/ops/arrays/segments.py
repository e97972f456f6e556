"""Reductions over the rows that share a segment id."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import ANY_NUMBERS, NUMBERS, check_dtype
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.registry import composition, gradient, not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays import shapes
from fuseflow.frontend.ops.arrays.arguments import (
    array_op,
    counted_size,
    known_int,
    leading,
    only_first,
    require,
    single,
)
from fuseflow.frontend.ops.arrays.selection import aligned_with, size_past_largest, trailing_shape
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.meaning import identity_of
from fuseflow.ir.program import INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = [
    "bincount", "segment_max", "segment_mean", "segment_min", "segment_prod", "segment_sum", "sparse_segment_mean",
    "sparse_segment_sqrt_n", "sparse_segment_sum", "unsorted_segment_max", "unsorted_segment_mean",
    "unsorted_segment_min", "unsorted_segment_prod", "unsorted_segment_sqrt_n", "unsorted_segment_sum",
]  # fmt: skip

SPLIT_TOTALS = 4  # a power of two
MIN_SPLIT_LENGTH = 4096  # with fewer scalars, joining the totals costs what they save

_COMBINE = {"Sum": "add", "Mean": "add", "Prod": "mul", "Max": "maximum", "Min": "minimum"}


def _segment_op(op_type: str, name: str | None, data: Any, **indices: Any) -> Tensor:
    with name_scope(name, op_type, [data, *indices.values()]) as scope:
        allowed = NUMBERS if op_type.endswith(("Max", "Min")) else ANY_NUMBERS
        data = check_dtype(op_type, "data", convert_to_tensor(data, name="data"), allowed)
        return array_op(op_type, {"data": data, **indices}, scope)


def _combined(b: Lowering, combine: str, data: Value, ids: Value, count: Dim, start: Any) -> Value:
    data = aligned_with(b, data, ids)
    return b.scatter(combine, b.full([count, *data.shape[ids.rank :]], start, data.dtype), data, ids)


def _combined_in_runs(b: Lowering, combine: str, data: Value, ids: Value, count: Dim) -> Value:
    """For sorted ids. The scalars of a long segment go to several totals in turn, so that none waits for the last."""
    start = identity_of(combine, data.dtype)
    if data.rank != 1 or dims.proves_le(ids.size, MIN_SPLIT_LENGTH):
        return _combined(b, combine, data, ids, count, start)
    spare = (SPLIT_TOTALS - 1) * dims.minimum(1, ids.size // (2 * SPLIT_TOTALS * count + 1))
    totals, turns = b.full([spare + 1, count], start, data.dtype), b.iota(ids.shape) & spare
    return b.reduce(combine, b.scatter(combine, totals, aligned_with(b, data, ids), turns, ids), [0])


def _unsorted(kind: str) -> Callable[..., Tensor]:
    op_type, combine = f"UnsortedSegment{kind}", _COMBINE[kind]

    @or_ragged("segments")
    def function(data: Any, segment_ids: Any, num_segments: Any, name: str | None = None) -> Tensor:
        return _segment_op(op_type, name, data, segment_ids=segment_ids, num_segments=num_segments)

    @op(
        op_type,
        signature="T Tindices Tnumsegments -> T",
        shape=lambda op: [known_int(op.inputs[2])] + trailing_shape(op.inputs[0].shape, op.inputs[1].shape),
    )
    def lower(b: Lowering, data: Value, ids: Value, num_segments: Value) -> Value:
        [count] = b.as_shape(single(b, num_segments, "num_segments"))
        largest = b.cast(b.reduce("maximum", ids, range(ids.rank)), INT64)
        b.check(largest < count, "segment id {} is out of range [0, {})", largest, count)
        # An empty segment's maximum is the lowest finite number.
        start = np.nan_to_num(identity_of(combine, data.dtype))
        return _combined(b, combine, data, ids, count, start)

    function.__doc__ = f"The {kind.lower()} of the rows of `data` with each id. Rows with a negative id are dropped."
    return function


def _sorted(kind: str) -> Callable[..., Tensor]:
    op_type, combine = f"Segment{kind}", _COMBINE[kind]

    def function(data: Any, segment_ids: Any, name: str | None = None) -> Tensor:
        return _segment_op(op_type, name, data, segment_ids=segment_ids)

    @op(
        op_type,
        signature="T Tindices -> T",
        shape=lambda op: [None] + trailing_shape(op.inputs[0].shape, op.inputs[1].shape.with_rank(1)),
    )
    def lower(b: Lowering, data: Value, ids: Value) -> Value:
        require(b, ids.rank == 1, "segment_ids must be a vector, but has shape {}", ids.shape)
        previous = b.narrow(b.pad(ids, [1], [ids.size + 1]), 0, 0, ids.size)
        b.check(previous <= ids, "segment ids must be sorted and not negative")
        count = size_past_largest(b, [ids])
        result = _combined_in_runs(b, combine, data, ids, count)
        if kind in ("Sum", "Prod"):
            return result
        members = leading(b, _combined_in_runs(b, "add", b.full(ids.shape, 1, INT64), ids, count), result.rank)
        return b.select(members > 0, result / b.cast(members, data.dtype) if kind == "Mean" else result, 0)

    function.__doc__ = f"The {kind.lower()} of the rows of `data` with each id. The ids must be sorted."
    return function


unsorted_segment_sum, unsorted_segment_prod = _unsorted("Sum"), _unsorted("Prod")
unsorted_segment_max, unsorted_segment_min = _unsorted("Max"), _unsorted("Min")
segment_sum, segment_mean, segment_prod = _sorted("Sum"), _sorted("Mean"), _sorted("Prod")
segment_max, segment_min = _sorted("Max"), _sorted("Min")


def _along_rows(x: Tensor, like: Tensor) -> Tensor:
    """`x` with axes of size 1 after its own, up to the rank of `like`."""
    if x.shape.rank is not None and like.shape.rank is not None:
        return x[(..., *[None] * (like.shape.rank - x.shape.rank))]
    ones = arrays.ones([shapes.rank(like) - shapes.rank(x)], dtypes.int32)
    return shapes.reshape(x, arrays.concat([shapes.shape(x), ones], 0))


def _members(sums: Tensor, ids: Any) -> Tensor:
    """How many rows went into each of `sums`, or 1 if none did."""
    counts = unsorted_segment_sum(arrays.ones_like(ids, dtypes.int32), ids, shapes.shape(sums)[0])
    return _along_rows(maths.cast(maths.maximum(counts, 1), sums.dtype), sums)


@export("unsorted_segment_mean", "math.unsorted_segment_mean")
@or_ragged("segment_mean")
def unsorted_segment_mean(data: Any, segment_ids: Any, num_segments: Any, name: str | None = None) -> Tensor:
    """The mean of the rows of `data` with each id, or zero if there are none."""
    with name_scope(name, "UnsortedSegmentMean", [data, segment_ids, num_segments]):
        sums = unsorted_segment_sum(data, segment_ids, num_segments)
        return sums / _members(sums, segment_ids)


@export("unsorted_segment_sqrt_n", "math.unsorted_segment_sqrt_n")
@or_ragged("segment_sqrt_n")
def unsorted_segment_sqrt_n(data: Any, segment_ids: Any, num_segments: Any, name: str | None = None) -> Tensor:
    """The sum of the rows of `data` with each id, over the square root of their number."""
    with name_scope(name, "UnsortedSegmentSqrtN", [data, segment_ids, num_segments]):
        sums = unsorted_segment_sum(data, segment_ids, num_segments)
        return sums / maths.sqrt(_members(sums, segment_ids))


def _spread(per_segment: Tensor, ids: Tensor) -> Tensor:
    """For each row, the value of its segment; zero if its id is negative."""
    rows = arrays.gather(per_segment, maths.maximum(ids, 0))
    return arrays.where_v2(_along_rows(ids >= 0, rows), rows, arrays.zeros([], rows.dtype))


@gradient("SegmentSum")
def segment_sum_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return only_first(op, arrays.gather(grad, op.inputs[1]))


@gradient("UnsortedSegmentSum")
def unsorted_segment_sum_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return only_first(op, _spread(grad, op.inputs[1]))


@gradient("SegmentMean")
def segment_mean_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return only_first(op, arrays.gather(grad / _members(grad, op.inputs[1]), op.inputs[1]))


@gradient("SegmentMax", "SegmentMin", "UnsortedSegmentMax", "UnsortedSegmentMin")
def segment_extreme_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    (data, ids, *_), [result] = op.inputs, op.outputs
    is_chosen = maths.equal(data, _spread(result, ids))
    ties = unsorted_segment_sum(maths.cast(is_chosen, grad.dtype), ids, shapes.shape(result)[0])
    shares = _spread(grad / maths.maximum(ties, 1), ids)
    return only_first(op, arrays.where(is_chosen, shares, arrays.zeros_like(shares)))


@gradient("SegmentProd", "UnsortedSegmentProd")
def segment_prod_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    # The product of the other rows, as that of their non-zero elements times that of their zeros.
    data, ids, *_ = op.inputs
    count, is_zero = shapes.shape(op.outputs[0])[0], maths.equal(data, 0)
    ones, flags = arrays.ones_like(data), maths.cast(is_zero, data.dtype)
    nonzero = arrays.where(is_zero, ones, data)
    other_zeros = _spread(unsorted_segment_sum(flags, ids, count), ids) - flags
    # A lone zero stays in the formula, so that second derivatives come out right too.
    lone = _spread(unsorted_segment_sum(data * flags, ids, count), ids) - data * flags
    factor = arrays.where(other_zeros < 1, ones, lone * maths.cast(other_zeros < 2, data.dtype))
    return only_first(op, _spread(grad * unsorted_segment_prod(nonzero, ids, count), ids) / nonzero * factor)


@export("bincount", "math.bincount")
def bincount(
    arr: Any, weights: Any = None, minlength: Any = None, maxlength: Any = None, dtype: Any = dtypes.int32
) -> Tensor:
    """How often each number occurs in `arr`, or the sum of its `weights`. Those from `maxlength` on are left out."""
    with name_scope(None, "bincount", [arr, weights, minlength, maxlength]):
        arr = convert_to_tensor(arr, dtypes.int32, "arr")
        size = maths.maximum(maths.reduce_max(arr) + 1, 0 if minlength is None else minlength)
        size = size if maxlength is None else maths.minimum(size, maxlength)
        if weights is not None:
            return unsorted_segment_sum(weights, arrays.where_v2(arr < size, arr, -1), size)
        return array_op("Bincount", {"arr": arr, "size": size, "weights": arrays.zeros([0], dtype)})


@op(
    "Bincount",
    signature="int32 int32 T -> bins=T",
    shape=lambda op: TensorShape([known_int(op.inputs[1])]),
    dtype=lambda op: op.inputs[2].dtype.base_dtype,
)
def lower_bincount(b: Lowering, numbers: Value, size: Value, weights: Value) -> Value:
    b.check(numbers >= 0, "Input arr must be non-negative!")
    weights = b.full(numbers.shape, 1, weights.dtype) if weights.shape == (0,) else weights
    return _combined(b, "add", weights, numbers, counted_size(b, b.maximum(single(b, size, "size"), 0)), 0)


not_differentiable("Bincount")


def _of_chosen_rows(kind: str) -> Callable[..., Tensor]:
    def scaled(sums: Tensor, ids: Any) -> Tensor:
        if kind == "Sum":
            return sums
        members = _members(sums, ids)
        return sums / (members if kind == "Mean" else maths.sqrt(members))

    def function(
        data: Any, indices: Any, segment_ids: Any, name: str | None = None, num_segments: Any = None
    ) -> Tensor:
        with name_scope(name, f"SparseSegment{kind}", [data, indices, segment_ids, num_segments]):
            rows = arrays.gather(data, indices)
            if num_segments is None:
                sums = segment_sum(rows, segment_ids)
            else:
                sums = unsorted_segment_sum(rows, segment_ids, num_segments)
            return scaled(sums, segment_ids)

    function.__doc__ = f"The segment {kind.lower()} of the rows of `data` that `indices` picks."
    op_type, hints = f"SparseSegment{kind}", "~Tsegmentids ~sparse_gradient"
    composition(op_type, signature=f"T Tidx int32 -> T; {hints}")(function)

    @composition(f"{op_type}WithNumSegments", signature=f"T Tidx int32 Tnumsegments -> T; {hints}")
    def with_count(data: Tensor, indices: Tensor, ids: Tensor, count: Tensor) -> Tensor:
        return function(data, indices, ids, num_segments=count)

    @composition(f"{op_type}Grad", signature="T Tidx int32 int32 -> T; ~Tsegmentids")
    def gradient_of_data(grad: Tensor, indices: Tensor, ids: Tensor, row_count: Tensor) -> Tensor:
        return unsorted_segment_sum(arrays.gather(scaled(grad, ids), ids), indices, row_count)

    return function


sparse_segment_sum, sparse_segment_mean, sparse_segment_sqrt_n = map(_of_chosen_rows, ("Sum", "Mean", "SqrtN"))


export_names(
    __name__,
    "segment_max segment_mean segment_min segment_prod segment_sum sparse_segment_mean sparse_segment_sqrt_n"
    " sparse_segment_sum unsorted_segment_max unsorted_segment_min unsorted_segment_prod unsorted_segment_sum",
    "",
)
export_names(
    __name__,
    "segment_max segment_mean segment_min segment_prod segment_sum unsorted_segment_max unsorted_segment_min"
    " unsorted_segment_prod unsorted_segment_sum",
    "math",
)
export_names(
    __name__,
    "segment_mean=sparse_segment_mean segment_sqrt_n=sparse_segment_sqrt_n segment_sum=sparse_segment_sum",
    "sparse",
)
