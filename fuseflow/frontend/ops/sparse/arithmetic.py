"""Sums, extremes, scaling and reductions of SparseTensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import composition
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, SparseTensorValue, as_sparse
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.sparse.densities import sparse_tensor_to_dense
from fuseflow.frontend.ops.sparse.layout import checked, checked_axes, int64, parts_of, sparse_reorder, sparse_retain

__all__ = [
    "sparse_add", "sparse_maximum", "sparse_minimum", "sparse_reduce_max", "sparse_reduce_max_sparse",
    "sparse_reduce_sum", "sparse_reduce_sum_sparse", "sparse_softmax",
]  # fmt: skip


class _Groups:
    """Entries grouped by position. `indices` has each position once, in order, and `ids` each entry's group."""

    def __init__(self, indices: Tensor, sizes: Tensor) -> None:
        length = arrays.shape(indices)[0]
        ordered = sparse_reorder(SparseTensor(indices, arrays.range(length), sizes))
        differs = maths.reduce_any(maths.not_equal(ordered.indices[1:], ordered.indices[:-1]), 1)
        is_first = arrays.pad(differs, [[1, 0]], constant_values=True)[:length]
        firsts = maths.cast(is_first, dtypes.int32)
        self.indices, self.count = arrays.boolean_mask(ordered.indices, is_first), maths.reduce_sum(firsts)
        self.ids = arrays.scatter_nd(ordered.values[:, None], maths.cumsum(firsts) - 1, [length])

    def sum(self, values: Tensor) -> Tensor:
        return arrays.unsorted_segment_sum(values, self.ids, self.count)

    def max(self, values: Tensor) -> Tensor:
        return arrays.unsorted_segment_max(values, self.ids, self.count)


def _same_sizes(a: Tensor, b: Tensor) -> Tensor:
    return checked(a, maths.equal(a, b), "Operands' shapes do not match:", a, "and", b)


def _union(a: SparseTensor, b: SparseTensor) -> _Groups:
    a.shape.assert_is_compatible_with(b.shape)
    return _Groups(arrays.concat([a.indices, b.indices], 0), _same_sizes(a.dense_shape, b.dense_shape))


@export("sparse_add", "sparse.add")
def sparse_add(a: Any, b: Any, threshold: Any = None, thresh: Any = None) -> Any:
    """The sum, which is sparse if both are. Then an entry that both have is dropped if it is under `threshold`."""
    threshold = renamed_argument("threshold", threshold, "thresh", thresh)
    a, b = (b, a) if isinstance(b, SparseTensor | SparseTensorValue) else (a, b)
    a = as_sparse(a)
    with name_scope(None, "SparseAdd", [a.values]):
        if not isinstance(b, SparseTensor | SparseTensorValue):
            dense = convert_to_tensor(b, a.dtype.base_dtype)
            sizes = _same_sizes(arrays.shape(dense, out_type=dtypes.int64), a.dense_shape)
            return dense + arrays.scatter_nd(a.indices, a.values, sizes)
        b = as_sparse(b)
        groups, values = _union(a, b), arrays.concat([a.values, b.values], 0)
        total = SparseTensor(groups.indices, groups.sum(values), a.dense_shape)
        if threshold is None:
            return total
        is_alone = groups.sum(arrays.ones_like(values, dtypes.int32)) < 2
        return sparse_retain(total, is_alone | (maths.abs(total.values) >= threshold))


def _pairwise(function: Callable[..., Tensor], label: str) -> Callable[..., SparseTensor]:
    def combine(sp_a: Any, sp_b: Any, name: str | None = None) -> SparseTensor:
        a, b = as_sparse(sp_a), as_sparse(sp_b)
        with name_scope(name, f"SparseSparse{label}", [a.values, b.values]):
            groups = _union(a, b)
            left = groups.sum(arrays.concat([a.values, arrays.zeros_like(b.values)], 0))
            right = groups.sum(arrays.concat([arrays.zeros_like(a.values), b.values], 0))
            return SparseTensor(groups.indices, function(left, right), a.dense_shape)

    combine.__doc__ = f"The elementwise {label.lower()}, in which an entry that one tensor lacks counts as zero."
    return combine


sparse_maximum, sparse_minimum = _pairwise(maths.maximum, "Maximum"), _pairwise(maths.minimum, "Minimum")


def _scaling(function: Callable[..., Tensor], label: str) -> Callable[..., SparseTensor]:
    def operator(x: SparseTensor, dense: Any) -> SparseTensor:
        with name_scope(None, label, [x.values, dense]):
            spread = arrays.broadcast_to(convert_to_tensor(dense, x.dtype.base_dtype, "y"), x.dense_shape)
            return SparseTensor(x.indices, function(x.values, arrays.gather_nd(spread, x.indices)), x.dense_shape)

    return operator


SparseTensor.__mul__, SparseTensor.__truediv__ = _scaling(maths.multiply, "mul"), _scaling(maths.truediv, "truediv")


def _reduced(combine: Callable[..., Tensor], x: SparseTensor, axis: Any, keepdims: bool) -> SparseTensor:
    every = int64(arrays.range(arrays.size(x.dense_shape)))
    given = every if axis is None else arrays.reshape(int64(axis), [-1])
    is_reduced = maths.reduce_any(maths.equal(every, checked_axes(given, x)[:, None]), 0)
    kept: Any = arrays.where(~is_reduced)[:, 0]
    kept_sizes = arrays.where_v2(is_reduced, int64(1), x.dense_shape)
    if (rank := x.shape.rank) is not None and (known := constant_value(given)) is not None:
        # So that the result's shape is known.
        kept = int64([i for i in range(rank) if i not in known % rank])
        kept_sizes = int64([1 if i in known % rank else x.dense_shape[i] for i in range(rank)])
    groups = _Groups(x.indices * int64(~is_reduced), x.dense_shape)
    values = combine(groups, x.values)
    if keepdims:
        return SparseTensor(groups.indices, values, kept_sizes)
    return SparseTensor(arrays.gather(groups.indices, kept, axis=1), values, arrays.gather(x.dense_shape, kept))


def _reduction(combine: Callable[..., Tensor], label: str, is_dense: bool) -> Callable[..., Any]:
    def reduce(
        sp_input: Any, axis: Any = None, keepdims: Any = None, reduction_axes: Any = None, keep_dims: Any = None
    ) -> Any:
        x, axis = as_sparse(sp_input), renamed_argument("axis", axis, "reduction_axes", reduction_axes)
        with name_scope(None, f"SparseReduce{label}", [x.values]):
            result = _reduced(combine, x, axis, renamed_argument("keepdims", keepdims, "keep_dims", keep_dims))
            return sparse_tensor_to_dense(result, validate_indices=False) if is_dense else result

    reduce.__doc__ = f"The {label.lower()} of the entries along some axes, as a {'Sparse' * (not is_dense)}Tensor."
    return reduce


sparse_reduce_sum, sparse_reduce_sum_sparse = (_reduction(_Groups.sum, "Sum", dense) for dense in (True, False))
sparse_reduce_max, sparse_reduce_max_sparse = (_reduction(_Groups.max, "Max", dense) for dense in (True, False))


@export("sparse_softmax", "sparse.softmax")
def sparse_softmax(sp_input: Any, name: str | None = None) -> SparseTensor:
    """The softmax of the entries along the last axis. Those that are missing take no part."""
    x = as_sparse(sp_input)
    with name_scope(name, "SparseSoftmax", [x.values]):
        rows = _Groups(x.indices[:, :-1], x.dense_shape[:-1])
        weights = maths.exp(x.values - arrays.gather(rows.max(x.values), rows.ids))
        return SparseTensor(x.indices, weights / arrays.gather(rows.sum(weights), rows.ids), x.dense_shape)


# The nodes of TensorFlow's graphs, which have a SparseTensor as three inputs


@composition(
    "SparseAdd", signature="int64 T int64 int64 T int64 Treal -> sum_indices=int64 sum_values=T sum_shape=int64"
)
def _add(*parts: Tensor) -> list[Tensor]:
    return parts_of(sparse_add(SparseTensor(*parts[:3]), SparseTensor(*parts[3:6]), parts[6]))


@composition("SparseTensorDenseAdd", signature="Tindices T Tindices T -> T")
def _add_dense(indices: Tensor, values: Tensor, shape: Tensor, dense: Tensor) -> Tensor:
    return sparse_add(SparseTensor(int64(indices), values, int64(shape)), dense)


def _looked_up(wanted: Tensor, indices: Tensor, values: Tensor) -> Tensor:
    """The value at each of the positions `wanted`, or zero."""
    groups, count = (
        _Groups(arrays.concat([indices, wanted], 0), arrays.zeros(arrays.shape(indices)[1:], dtypes.int64)),
        arrays.size(values),
    )
    return arrays.gather(arrays.unsorted_segment_sum(values, groups.ids[:count], groups.count), groups.ids[count:])


@composition("SparseAddGrad", signature="T int64 int64 int64 -> a_val_grad=T b_val_grad=T")
def _add_grad(grad: Tensor, a_indices: Tensor, b_indices: Tensor, sum_indices: Tensor) -> list[Tensor]:
    return [_looked_up(indices, sum_indices, grad) for indices in (a_indices, b_indices)]


@composition("SparseSliceGrad", signature="T int64 int64 int64 -> val_grad=T")
def _slice_grad(grad: Tensor, indices: Tensor, start: Tensor, kept: Tensor) -> Tensor:
    """A slice keeps the order of its entries, which tells apart those that have one position."""
    places = arrays.where(_looked_up(indices, kept + start, arrays.ones_like(grad, dtypes.int32)) > 0)
    return arrays.unsorted_segment_sum(grad, places[:, 0], arrays.shape(indices)[0])


def _pairwise_node(op_type: str, combine: Callable[..., SparseTensor]) -> None:
    @composition(op_type, signature="int64 T int64 int64 T int64 -> output_indices=int64 output_values=T")
    def function(*parts: Tensor) -> list[Tensor]:
        return parts_of(combine(SparseTensor(*parts[:3]), SparseTensor(*parts[3:])))[:2]


def _scaling_node(op_type: str, combine: Callable[..., Tensor]) -> None:
    @composition(op_type, signature="int64 T int64 T -> T")
    def function(indices: Tensor, values: Tensor, shape: Tensor, dense: Tensor) -> Tensor:
        return _scaling(combine, op_type)(SparseTensor(indices, values, shape), dense).values


def _reduction_node(op_type: str, reduce: Callable[..., Any], is_dense: bool) -> None:
    outputs = "T" if is_dense else "output_indices=int64 output_values=T output_shape=int64"

    @composition(op_type, signature=f"int64 T int64 int32 -> {outputs}; keep_dims=False")
    def function(indices: Tensor, values: Tensor, shape: Tensor, axes: Tensor, *, keep_dims: bool) -> Any:
        result = reduce(SparseTensor(indices, values, shape), axes, keep_dims)
        return result if is_dense else parts_of(result)


_pairwise_node("SparseSparseMaximum", sparse_maximum)
_pairwise_node("SparseSparseMinimum", sparse_minimum)
_scaling_node("SparseDenseCwiseAdd", maths.add)
_scaling_node("SparseDenseCwiseMul", maths.multiply)
_scaling_node("SparseDenseCwiseDiv", lambda x, y: maths.truncatediv(x, y) if x.dtype.is_integer else x / y)
_reduction_node("SparseReduceSum", sparse_reduce_sum, is_dense=True)
_reduction_node("SparseReduceMax", sparse_reduce_max, is_dense=True)
_reduction_node("SparseReduceSumSparse", sparse_reduce_sum_sparse, is_dense=False)
_reduction_node("SparseReduceMaxSparse", sparse_reduce_max_sparse, is_dense=False)


@composition("SparseSoftmax", signature="int64 T int64 -> T")
def _softmax(*parts: Tensor) -> Tensor:
    """TensorFlow's kernel gives the values in row-major order, whatever order they came in."""
    return sparse_softmax(sparse_reorder(SparseTensor(*parts))).values


export_names(
    __name__,
    "sparse_maximum sparse_minimum sparse_reduce_max sparse_reduce_max_sparse sparse_reduce_sum"
    " sparse_reduce_sum_sparse",
    "",
)
export_names(
    __name__,
    "maximum=sparse_maximum minimum=sparse_minimum reduce_max=sparse_reduce_max"
    " reduce_max_sparse=sparse_reduce_max_sparse reduce_sum=sparse_reduce_sum"
    " reduce_sum_sparse=sparse_reduce_sum_sparse",
    "sparse",
)
