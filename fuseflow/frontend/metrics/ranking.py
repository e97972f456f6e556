"""The metrics that compare the set of an example's labels with that of its best-scored classes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export_names
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.metrics.means import Metric, broadcast_weights, collected, counter
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.sorting import top_k


def _members(classes: Tensor, class_id: int | None) -> Tensor:
    """Which elements count in each row's set: the first of equal ones, and of those only `class_id`, if it is given."""
    places = arrays.range(arrays.shape(classes)[-1])
    repeats = maths.equal(classes[..., None], classes[..., None, :]) & (places < places[:, None])
    is_first = ~maths.reduce_any(repeats, -1)
    return is_first if class_id is None else is_first & maths.equal(classes, class_id)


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
        if isinstance(labels, SparseTensor):
            raise NotImplementedError(f"{kind}_at_k needs dense labels, not a SparseTensor")
        suffix = f"_at_{'k' if k is None else k}{'' if class_id is None else f'_class{class_id}'}"
        with name_scope(name, kind + suffix, [labels, predictions_idx, weights]):
            labels, chosen = (maths.cast(convert_to_tensor(x), dtypes.int64) for x in (labels, predictions_idx))
            labels = arrays.reshape(labels, arrays.concat([arrays.shape(chosen)[:-1], [-1]], 0))
            counted, others = (chosen, labels) if kind == "precision" else (labels, chosen)
            is_shared = maths.reduce_any(maths.equal(counted[..., None], others[..., None, :]), -1)
            members, totals, updates = _members(counted, class_id), [], []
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


export_names(__name__, "precision_at_k precision_at_top_k recall_at_k recall_at_top_k", "metrics")
