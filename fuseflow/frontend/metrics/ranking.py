"""The metrics that compare the set of an example's labels with that of its best-scored classes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, SparseTensorValue, as_sparse
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.metrics.means import Metric, broadcast_weights, collected, counter
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.sorting import top_k


def _is_sparse(labels: Any) -> bool:
    return isinstance(labels, SparseTensor | SparseTensorValue)


def _label_rows(labels: Any, chosen: Tensor) -> tuple[Tensor, Tensor]:
    """A row of labels for each row of `chosen`, and which of its elements are labels and not padding."""
    leading = arrays.shape(chosen, out_type=dtypes.int64)[:-1]
    if not _is_sparse(labels):
        dense = arrays.reshape(maths.cast(convert_to_tensor(labels), dtypes.int64), arrays.concat([leading, [-1]], 0))
        return dense, arrays.ones_like(dense, dtypes.bool)
    # The rows are only as long as the fullest one, since the sparse ones may be as long as there are classes.
    labels, rank = as_sparse(labels), arrays.size(leading)
    strides = maths.cumprod(leading, exclusive=True, reverse=True)
    rows = maths.reduce_sum(labels.indices[:, :rank] * strides, 1)
    order = arrays.argsort(rows, stable=True)
    rows, values = arrays.gather(rows, order), arrays.gather(maths.cast(labels.values, dtypes.int64), order)
    counts = arrays.unsorted_segment_sum(arrays.ones_like(rows), rows, maths.reduce_prod(leading))
    places = arrays.range(maths.maximum(maths.reduce_max(counts), 0))
    is_label = places < counts[:, None]
    positions = (maths.cumsum(counts, exclusive=True)[:, None] + places) * maths.cast(is_label, dtypes.int64)
    sizes = arrays.concat([leading, arrays.shape(places, out_type=dtypes.int64)], 0)
    return arrays.reshape(arrays.gather(values, positions), sizes), arrays.reshape(is_label, sizes)


def _members(classes: Tensor, class_id: int | None) -> Tensor:
    """Which elements count in each row's set: the first of equal ones, and of those only `class_id`, if it is given."""
    places = arrays.range(arrays.shape(classes)[-1])
    repeats = maths.equal(classes[..., None], classes[..., None, :]) & (places < places[:, None])
    is_first = ~maths.reduce_any(repeats, -1)
    return is_first if class_id is None else is_first & maths.equal(classes, class_id)


def _matches(chosen: Tensor, labels: Tensor, is_label: Tensor) -> Tensor:
    """For each row, whether each chosen class is each label."""
    return maths.equal(chosen[..., None], labels[..., None, :]) & is_label[..., None, :]


def _metrics(kind: str, mistake: str, doc: str) -> tuple[Callable[..., Metric], Callable[..., Metric]]:
    def at_top_k(
        labels: Any,
        predictions_idx: Any,
        k: int | None = None,
        class_id: int | None = None,
        weights: Any = None,
        metrics_collections: Any = None,
        updates_collections: Any = None,
        name: str | None = None,
    ) -> Metric:
        suffix = f"_at_{'k' if k is None else k}{'' if class_id is None else f'_class{class_id}'}"
        with name_scope(name, kind + suffix, [labels, predictions_idx, weights]):
            chosen = maths.cast(convert_to_tensor(predictions_idx), dtypes.int64)
            if chosen.shape.rank == 0:
                raise ValueError(f"{kind}_at_top_k needs classes of rank 1 or more")
            labels, is_label = _label_rows(labels, chosen)
            is_shared = maths.reduce_any(_matches(chosen, labels, is_label), -1 if kind == "precision" else -2)
            members = _members(chosen, class_id) if kind == "precision" else _members(labels, class_id) & is_label
            totals, updates = [], []
            for outcome, flags in (("true_positive", is_shared), (mistake, ~is_shared)):
                counts = maths.count_nonzero(members & flags, -1, dtype=dtypes.float64)
                totals.append(counter(outcome + suffix, (), dtypes.float64))
                scaled = counts * maths.to_double(broadcast_weights(weights, counts))
                updates.append(totals[-1].assign_add(maths.reduce_sum(scaled)))
            value, update = (right / (right + wrong) for right, wrong in (totals, updates))
        return collected((value, update), metrics_collections, updates_collections)

    def at_k(
        labels: Any,
        predictions: Any,
        k: int,
        class_id: int | None = None,
        weights: Any = None,
        metrics_collections: Any = None,
        updates_collections: Any = None,
        name: str | None = None,
    ) -> Metric:
        best = top_k(predictions, k)[1]
        return at_top_k(labels, best, k, class_id, weights, metrics_collections, updates_collections, name)

    at_k.__doc__, at_top_k.__doc__ = f"{doc}. NaN while there are none.", f"`{kind}_at_k`, given the best classes."
    return at_k, at_top_k


precision_at_k, precision_at_top_k = _metrics(
    "precision", "false_positive", "The share of the `k` best classes that are among the labels"
)
recall_at_k, recall_at_top_k = _metrics(
    "recall", "false_negative", "The share of the labels that are among the `k` best classes"
)


@export("python.ops.metrics_impl._streaming_sparse_average_precision_at_top_k")
def average_precision_at_top_k(
    labels: Any,
    predictions_idx: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """`average_precision_at_k`, given the best classes in order."""
    with name_scope(name, "average_precision_at_top_k", [labels, predictions_idx, weights]):
        chosen = maths.cast(convert_to_tensor(predictions_idx), dtypes.int64)
        if chosen.shape.rank == 0:
            raise ValueError("average_precision_at_top_k needs classes of rank 1 or more")
        with name_scope("labels"):
            rows, is_label = _label_rows(labels, chosen)
        hits = maths.to_double(maths.reduce_any(_matches(chosen, rows, is_label), -1))
        precisions = maths.cumsum(hits, -1) / maths.cumsum(arrays.ones_like(hits), -1)
        # A dense row is padded with negative labels, and its repeated labels count each time.
        is_label &= _members(rows, None) if _is_sparse(labels) else rows >= 0
        possible = maths.minimum(maths.count_nonzero(is_label, -1, dtype=dtypes.int32), arrays.shape(chosen)[-1])
        averages = maths.reduce_sum(precisions * hits, -1) / maths.to_double(possible)
        shares = maths.to_double(broadcast_weights(weights, averages))
        amount = maths.reduce_sum(shares, name="max")
        count, total = counter("max", (), dtypes.float64), counter("total", (), dtypes.float64)
        value = maths.div_no_nan(total, count, name="mean")
        new_total = total.assign_add(maths.reduce_sum(averages * shares))
        new_count = count.assign_add(amount)
        update = maths.div_no_nan(new_total, new_count, name="update")
    return collected((value, update), metrics_collections, updates_collections)


@export("metrics.average_precision_at_k", "metrics.sparse_average_precision_at_k")
def average_precision_at_k(
    labels: Any,
    predictions: Any,
    k: int,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The mean, over the examples, of the average precision at those of the `k` best classes that are labels."""
    if k < 1:
        raise ValueError(f"average_precision_at_k needs a k of at least 1, not {k}")
    with name_scope(name, f"average_precision_at_{k}", [labels, predictions, weights]) as scope:

        def known(x: Any) -> Tensor:
            x = maths.cast(convert_to_tensor(x), dtypes.int64)
            return arrays.where(x < maths.to_int64(arrays.shape(predictions)[-1]), x, -arrays.ones_like(x))

        if _is_sparse(labels):
            labels = SparseTensor(labels.indices, known(labels.values), labels.dense_shape)
        else:
            labels = known(labels)
        best = top_k(predictions, k)[1]
        return average_precision_at_top_k(labels, best, weights, metrics_collections, updates_collections, scope)


export_names(
    __name__,
    "precision_at_k precision_at_top_k recall_at_k recall_at_top_k sparse_precision_at_k=precision_at_k",
    "metrics",
)
