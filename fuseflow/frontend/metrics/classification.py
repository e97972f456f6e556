"""The metrics that count a classifier's right and wrong answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.metrics.means import Metric, aligned, broadcast_weights, collected, counter
from fuseflow.frontend.ops import arrays, assertions, maths
from fuseflow.frontend.ops.basic import identity, with_dependencies

# The label and the prediction that each kind of outcome has.
OUTCOMES = {
    "true_positives": (True, True),
    "false_negatives": (True, False),
    "true_negatives": (False, False),
    "false_positives": (False, True),
}
THRESHOLD_EPSILON = 1e-7  # puts the outer thresholds beyond 0 and 1, and keeps a share's denominator above 0
CURVE_EPSILON = 1e-6  # keeps a rate's denominator above 0


def _count(kinds: Sequence[str], labels: Any, predictions: Any, weights: Any, thresholds: Any = None) -> list[Metric]:
    """The running total of each kind of outcome: a scalar, or with `thresholds` one for each of them."""
    labels, predictions = aligned(labels, predictions)
    weights = arrays.reshape(broadcast_weights(weights, predictions), [-1])
    labels, predictions = arrays.reshape(maths.cast(labels, dtypes.bool), [-1]), arrays.reshape(predictions, [-1])
    if thresholds is None:
        predictions = maths.cast(predictions, dtypes.bool)
    else:
        in_range = maths.reduce_all((predictions >= 0) & (predictions <= 1))
        scores = with_dependencies([assertions.Assert(in_range, ["predictions must be in [0, 1]"])], predictions)
        predictions = maths.cast(scores, dtypes.float32) > np.array(thresholds, np.float32)[:, None]
    totals = []
    for kind in kinds:
        matches = maths.equal(labels, OUTCOMES[kind][0]) & maths.equal(predictions, OUTCOMES[kind][1])
        if thresholds is None:
            total = counter(f"{kind}/count" if len(kinds) > 1 else "count")
        else:
            total = counter(kind, [len(thresholds)])
        totals.append(
            (identity(total), total.assign_add(maths.reduce_sum(maths.cast(matches, "float32") * weights, -1)))
        )
    return totals


def _of_totals(formula: Callable[..., Tensor], totals: list[Metric]) -> Metric:
    before, after = zip(*totals)
    return identity(formula(*before), "value"), identity(formula(*after), "update_op")


def _metrics(
    default_name: str, doc: str, kinds: Sequence[str], formula: Callable[..., Tensor]
) -> tuple[Callable[..., Metric], Callable[..., Metric]]:
    """A metric of true or false predictions, and the same for scores that are compared with several thresholds."""

    def metric(
        labels: Any,
        predictions: Any,
        weights: Any = None,
        metrics_collections: Any = None,
        updates_collections: Any = None,
        name: str | None = None,
    ) -> Metric:
        with name_scope(name, default_name, [labels, predictions, weights]):
            found = _of_totals(formula, _count(kinds, labels, predictions, weights))
        return collected(found, metrics_collections, updates_collections)

    def at_thresholds(
        labels: Any,
        predictions: Any,
        thresholds: Sequence[float],
        weights: Any = None,
        metrics_collections: Any = None,
        updates_collections: Any = None,
        name: str | None = None,
    ) -> Metric:
        own_name = default_name if default_name in OUTCOMES else f"{default_name}_at_thresholds"
        with name_scope(name, own_name, [labels, predictions, weights]):
            found = _of_totals(formula, _count(kinds, labels, predictions, weights, thresholds))
        return collected(found, metrics_collections, updates_collections)

    metric.__doc__, at_thresholds.__doc__ = f"{doc}.", f"{doc}, where a score above each threshold counts as true."
    return metric, at_thresholds


def _outcome(kind: str) -> tuple[Callable[..., Metric], Callable[..., Metric]]:
    return _metrics(kind, f"The total weight of the {kind.replace('_', ' ')}", [kind], lambda total: total)


def _share(right: Tensor, wrong: Tensor) -> Tensor:
    is_by_threshold = right.shape.rank == 1
    return right / (THRESHOLD_EPSILON + right + wrong) if is_by_threshold else maths.div_no_nan(right, right + wrong)


true_positives, true_positives_at_thresholds = _outcome("true_positives")
true_negatives, true_negatives_at_thresholds = _outcome("true_negatives")
false_positives, false_positives_at_thresholds = _outcome("false_positives")
false_negatives, false_negatives_at_thresholds = _outcome("false_negatives")
precision, precision_at_thresholds = _metrics(
    "precision", "The share of true predictions that are right", ["true_positives", "false_positives"], _share
)
recall, recall_at_thresholds = _metrics(
    "recall", "The share of true labels that are predicted", ["true_positives", "false_negatives"], _share
)

# The height of a strip under a curve, from those of its sides.
_HEIGHTS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "trapezoidal": lambda left, right: (left + right) / 2,
    "careful_interpolation": lambda left, right: (left + right) / 2,
    "minoring": maths.minimum,
    "majoring": maths.maximum,
}


def _evenly(count: int) -> list[float]:
    return [-THRESHOLD_EPSILON, *(i / (count - 1) for i in range(1, count - 1)), 1 + THRESHOLD_EPSILON]


@export("metrics.auc")
def auc(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    num_thresholds: int = 200,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    curve: str = "ROC",
    name: str | None = None,
    summation_method: str = "trapezoidal",
    thresholds: Sequence[float] | None = None,
) -> Metric:
    """The area under the "ROC" curve or the precision-recall curve, "PR", from its points at some thresholds."""
    if curve not in ("ROC", "PR"):
        raise ValueError(f"curve must be either ROC or PR, not {curve!r}")
    if summation_method not in _HEIGHTS:
        raise ValueError(f"summation_method must be one of {list(_HEIGHTS)}, not {summation_method!r}")
    points = _evenly(num_thresholds)
    if thresholds is not None:
        points = [points[0], *sorted(thresholds), points[-1]]

    def area(tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor) -> Tensor:
        if (curve, summation_method) == ("PR", "careful_interpolation"):
            return _interpolated_pr_area(tp, fn, fp)
        found = (tp + CURVE_EPSILON) / (tp + fn + CURVE_EPSILON)
        if curve == "ROC":
            x, y = fp / (fp + tn + CURVE_EPSILON), found
        else:
            x, y = found, (tp + CURVE_EPSILON) / (tp + fp + CURVE_EPSILON)
        return maths.reduce_sum((x[:-1] - x[1:]) * _HEIGHTS[summation_method](y[:-1], y[1:]))

    with name_scope(name, "auc", [labels, predictions, weights]):
        totals = _count(list(OUTCOMES), labels, predictions, weights, points)
        return collected(_of_totals(area, totals), metrics_collections, updates_collections)


def _interpolated_pr_area(tp: Tensor, fn: Tensor, fp: Tensor) -> Tensor:
    """Between thresholds, true positives are linear in predicted positives (Davis and Goadrich, 2006)."""
    predicted, gained = tp + fp, tp[:-1] - tp[1:]
    more, fewer = predicted[:-1], predicted[1:]
    slope = maths.div_no_nan(gained, more - fewer)
    growth = maths.log(arrays.where(fewer > 0, maths.div_no_nan(more, fewer), arrays.ones_like(fewer)))
    return maths.reduce_sum(maths.div_no_nan(slope * (gained + (tp[1:] - slope * fewer) * growth), tp[1:] + fn[1:]))


def _rate_nearest(right: Tensor, wrong: Tensor, wanted: float, takes_last: bool) -> Tensor:
    """The index of the threshold at which a rate is nearest to the wanted one."""
    if not 0 <= wanted <= 1:
        raise ValueError(f"A sensitivity or a specificity must be in [0, 1], not {wanted}")
    misses = abs(right / (right + wrong + THRESHOLD_EPSILON) - wanted)
    return -1 - maths.argmin(misses[::-1]) if takes_last else maths.argmin(misses)


@export("metrics.sensitivity_at_specificity")
def sensitivity_at_specificity(
    labels: Any,
    predictions: Any,
    specificity: float,
    weights: Any = None,
    num_thresholds: int = 200,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The share of true labels that are predicted, at the lowest threshold whose specificity is nearest to this."""

    def rate(tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor) -> Tensor:
        return (tp / (tp + fn + THRESHOLD_EPSILON))[_rate_nearest(tn, fp, specificity, False)]

    with name_scope(name, "sensitivity_at_specificity", [labels, predictions, weights]):
        totals = _count(list(OUTCOMES), labels, predictions, weights, _evenly(num_thresholds))
        return collected(_of_totals(rate, totals), metrics_collections, updates_collections)


@export("metrics.specificity_at_sensitivity")
def specificity_at_sensitivity(
    labels: Any,
    predictions: Any,
    sensitivity: float,
    weights: Any = None,
    num_thresholds: int = 200,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The share of false labels that are predicted, at the highest threshold whose sensitivity is nearest to this."""

    def rate(tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor) -> Tensor:
        return (tn / (tn + fp + THRESHOLD_EPSILON))[_rate_nearest(tp, fn, sensitivity, True)]

    with name_scope(name, "specificity_at_sensitivity", [labels, predictions, weights]):
        thresholds = [*_evenly(num_thresholds)[:-1], 1 - THRESHOLD_EPSILON]
        totals = _count(list(OUTCOMES), labels, predictions, weights, thresholds)
        return collected(_of_totals(rate, totals), metrics_collections, updates_collections)


@export("contrib.metrics.f1_score")
def f1_score(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    num_thresholds: int = 200,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The best harmonic mean of precision and recall that any of the thresholds gives."""

    def best(tp: Tensor, fn: Tensor, fp: Tensor) -> Tensor:
        precise, found = _share(tp, fp), _share(tp, fn)
        return maths.reduce_max(2 * precise * found / (precise + found + THRESHOLD_EPSILON))

    with name_scope(name, "f1", [labels, predictions, weights]):
        kinds = [kind for kind in OUTCOMES if kind != "true_negatives"]
        totals = _count(kinds, labels, predictions, weights, _evenly(num_thresholds))
        return collected(_of_totals(best, totals), metrics_collections, updates_collections)


@export("python.ops.metrics_impl._confusion_matrix_at_thresholds")
def outcomes_at_thresholds(
    labels: Any, predictions: Any, thresholds: Sequence[float], weights: Any = None, includes: Any = None
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The totals and the updates of the outcomes, by their initials: "tp", "fn", "tn" and "fp"."""
    kinds = dict(zip(("tp", "fn", "tn", "fp"), OUTCOMES))
    if unknown := set(includes or ()) - kinds.keys():
        raise ValueError(f"includes may have {list(kinds)}, not {sorted(unknown)}")
    kinds = {key: kind for key, kind in kinds.items() if includes is None or key in includes}
    totals, updates = zip(*_count(list(kinds.values()), labels, predictions, weights, thresholds))
    return dict(zip(kinds, totals)), dict(zip(kinds, updates))


def _classes(labels: Any, predictions: Any, weights: Any) -> list[Tensor]:
    """Flat labels and predictions, and weights that are a scalar or flat."""
    pair = [arrays.reshape(maths.cast(convert_to_tensor(x), dtypes.int64), [-1]) for x in (labels, predictions)]
    pair[0].shape.assert_is_compatible_with(pair[1].shape)
    weights = arrays.reshape(maths.cast(convert_to_tensor(1.0 if weights is None else weights), dtypes.float32), [-1])
    return [*pair, broadcast_weights(weights, pair[0])]


@export("python.ops.metrics_impl._streaming_confusion_matrix")
def streaming_confusion_matrix(labels: Any, predictions: Any, num_classes: int, weights: Any = None) -> tuple[Any, Any]:
    """The variable that holds the total weight of each pair of a label and a prediction, and its update."""
    total = counter("total_confusion_matrix", [num_classes, num_classes], dtypes.float64)
    labels, predictions, weights = _classes(labels, predictions, weights)
    batch = arrays.confusion_matrix(labels, predictions, num_classes, dtypes.float64, weights=maths.to_double(weights))
    return total, total.assign_add(batch)


@export("metrics.mean_iou")
def mean_iou(
    labels: Any,
    predictions: Any,
    num_classes: int,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The mean intersection over union of the classes that have occurred. The update gives the confusion matrix."""
    with name_scope(name, "mean_iou", [labels, predictions, weights]):
        total, update = streaming_confusion_matrix(labels, predictions, num_classes, weights)
        matrix = maths.cast(total, dtypes.float32)
        common = arrays.diag_part(matrix)
        union = maths.reduce_sum(matrix, 0) + maths.reduce_sum(matrix, 1) - common
        occurred = maths.count_nonzero(union, dtype=dtypes.float32)
        value = maths.div_no_nan(maths.reduce_sum(maths.div_no_nan(common, union)), occurred, name="mean_iou")
        return collected((value, update), metrics_collections, updates_collections)


@export("metrics.mean_per_class_accuracy")
def mean_per_class_accuracy(
    labels: Any,
    predictions: Any,
    num_classes: int,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> Metric:
    """The mean of the accuracies of the classes. The update gives those accuracies."""
    with name_scope(name, "mean_accuracy", [labels, predictions, weights]):
        total, count = counter("total", [num_classes]), counter("count", [num_classes])
        labels, predictions, weights = _classes(labels, predictions, weights)
        right = weights * maths.cast(maths.equal(labels, predictions), dtypes.float32)
        value = maths.reduce_mean(maths.div_no_nan(count, total), name="mean_accuracy")
        new_count, new_total = (
            variable.assign_add(arrays.unsorted_segment_sum(amounts, labels, num_classes))
            for variable, amounts in ((count, right), (total, weights))
        )
        update = maths.div_no_nan(new_count, new_total, name="update_op")
        return collected((value, update), metrics_collections, updates_collections)


export_names(
    __name__,
    "false_negatives false_negatives_at_thresholds false_positives false_positives_at_thresholds precision"
    " precision_at_thresholds recall recall_at_thresholds true_negatives true_negatives_at_thresholds"
    " true_positives true_positives_at_thresholds",
    "metrics",
)
