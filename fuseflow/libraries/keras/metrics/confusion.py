"""The metrics that count true and false positives and negatives, at one threshold or many."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import epsilon
from fuseflow.libraries.keras.losses.weighting import squeezed
from fuseflow.libraries.keras.metrics.base import Metric
from fuseflow.libraries.keras.metrics.means import weighed

_EXCLUDED = -1e10  # what a prediction outside the top k counts as, and the threshold if there is no other
_KINDS = {  # whether the label is true, and whether the prediction is
    "true_positives": (True, True),
    "true_negatives": (False, False),
    "false_positives": (False, True),
    "false_negatives": (True, False),
}


def _parsed(thresholds: Any, default: float) -> list[float]:
    listed = [default] if thresholds is None else list(thresholds) if np.ndim(thresholds) else [thresholds]
    if thresholds is not None and not all(value is not None and 0 <= value <= 1 for value in listed):
        raise ValueError(f"Threshold values must be in [0, 1], but they are {thresholds}")
    return listed


class _Counting(Metric):
    """Has a vector, by threshold, for each of the `_counted` kinds."""

    _counted: Sequence[str] = tuple(_KINDS)
    top_k = class_id = None
    true_positives: Any
    true_negatives: Any
    false_positives: Any
    false_negatives: Any

    def _start(self, thresholds: list[float], name: str | None = None) -> None:
        self.thresholds = thresholds
        sums = {kind: self.add_weight(name or kind, [len(thresholds)], initializer="zeros") for kind in self._counted}
        vars(self)["_sums"] = sums
        for kind, variable in sums.items():
            setattr(self, name or kind, variable)

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        y_true, y_pred = squeezed(tf.cast(y_true, tf.float32), tf.cast(y_pred, tf.float32))
        y_pred.shape.assert_is_compatible_with(y_true.shape)
        message = f"The predictions for the metric {self.name} must be in [0, 1]"
        with tf.control_dependencies([tf.Assert(tf.reduce_all((y_pred >= 0) & (y_pred <= 1)), [message])]):
            y_pred, weights = weighed(tf.identity(y_pred), sample_weight, tf.float32)
        if self.top_k is not None:
            is_kept = tf.reduce_sum(tf.one_hot(tf.nn.top_k(y_pred, self.top_k)[1], tf.shape(y_pred)[-1]), -2)
            y_pred = y_pred * is_kept + _EXCLUDED * (1 - is_kept)
        parts = [y_true, y_pred, tf.ones_like(y_pred) if weights is None else weights]
        labels, scores, shares = (
            tf.reshape(x if self.class_id is None else x[..., self.class_id], [1, -1]) for x in parts
        )
        is_true, is_above = tf.not_equal(labels, 0), scores > np.array(self.thresholds, np.float32)[:, None]
        updates = []
        for kind, variable in vars(self)["_sums"].items():
            truth, guess = _KINDS[kind]
            cases = tf.cast((is_true if truth else ~is_true) & (is_above if guess else ~is_above), tf.float32)
            updates.append(variable.assign_add(tf.cast(tf.reduce_sum(cases * shares, 1), self.dtype)))
        return updates

    def _unwrapped(self, values: Any) -> tf.Tensor:
        return values[0] if len(self.thresholds) == 1 else tf.convert_to_tensor(values)


def _share(part: Any, rest: Any) -> tf.Tensor:
    return tf.div_no_nan(part, part + rest)


class _Count(_Counting):
    accumulator: Any

    def __init__(self, thresholds: Any = None, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.init_thresholds = thresholds
        self._start(_parsed(thresholds, 0.5), "accumulator")

    def result(self) -> tf.Tensor:
        return self._unwrapped(self.accumulator)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"thresholds": self.init_thresholds}


@export("keras.metrics.TruePositives")
class TruePositives(_Count):
    """How many true labels have a prediction above each threshold."""

    _counted = ["true_positives"]


@export("keras.metrics.TrueNegatives")
class TrueNegatives(_Count):
    """How many false labels have no prediction above each threshold."""

    _counted = ["true_negatives"]


@export("keras.metrics.FalsePositives")
class FalsePositives(_Count):
    """How many false labels have a prediction above each threshold."""

    _counted = ["false_positives"]


@export("keras.metrics.FalseNegatives")
class FalseNegatives(_Count):
    """How many true labels have no prediction above each threshold."""

    _counted = ["false_negatives"]


class _Rate(_Counting):
    """With `top_k`, only a row's largest predictions can be positive. With `class_id`, only that column counts."""

    def __init__(
        self, thresholds: Any = None, top_k: Any = None, class_id: Any = None, name: Any = None, dtype: Any = None
    ) -> None:
        super().__init__(name, dtype)
        self.init_thresholds, self.top_k, self.class_id = thresholds, top_k, class_id
        self._start(_parsed(thresholds, 0.5 if top_k is None else _EXCLUDED))

    def result(self) -> tf.Tensor:
        return self._unwrapped(_share(*vars(self)["_sums"].values()))

    def get_config(self) -> dict[str, Any]:
        options = {"thresholds": self.init_thresholds, "top_k": self.top_k, "class_id": self.class_id}
        return super().get_config() | options


@export("keras.metrics.Precision")
class Precision(_Rate):
    """The share of positive predictions that are right."""

    _counted = "true_positives", "false_positives"


@export("keras.metrics.Recall")
class Recall(_Rate):
    """The share of true labels that are predicted."""

    _counted = "true_positives", "false_negatives"


def _evenly(count: int) -> list[float]:
    """The thresholds between 0 and 1, if there are `count` with those two."""
    return [(index + 1) / (count - 1) for index in range(count - 2)]


class _OneAtAnother(_Counting):
    """One rate, at the threshold where another is nearest to a value."""

    _given: str

    def _set_up(self, value: float, num_thresholds: int) -> None:
        if not 0 <= value <= 1:
            raise ValueError(f"`{self._given}` must be in the range [0, 1], but is {value}")
        if num_thresholds <= 0:
            raise ValueError(f"`num_thresholds` must be > 0, but is {num_thresholds}")
        self.value, self.num_thresholds = value, num_thresholds
        setattr(self, self._given, value)
        self._start([0.5] if num_thresholds == 1 else [0.0, *_evenly(num_thresholds), 1.0])

    def result(self) -> tf.Tensor:
        rates = {
            "sensitivity": _share(self.true_positives, self.false_negatives),
            "specificity": _share(self.true_negatives, self.false_positives),
        }
        nearest = tf.argmin(tf.abs(rates.pop(self._given) - self.value), 0, output_type=tf.int32)
        return rates.popitem()[1][nearest]

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"num_thresholds": self.num_thresholds, self._given: self.value}


@export("keras.metrics.SensitivityAtSpecificity")
class SensitivityAtSpecificity(_OneAtAnother):
    """The recall of true labels, at the threshold where that of false ones is nearest to `specificity`."""

    _given = "specificity"

    def __init__(self, specificity: float, num_thresholds: int = 200, name: Any = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self._set_up(specificity, num_thresholds)


@export("keras.metrics.SpecificityAtSensitivity")
class SpecificityAtSensitivity(_OneAtAnother):
    """The recall of false labels, at the threshold where that of true ones is nearest to `sensitivity`."""

    _given = "sensitivity"

    def __init__(self, sensitivity: float, num_thresholds: int = 200, name: Any = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self._set_up(sensitivity, num_thresholds)


@export("keras.metrics.AUC")
class AUC(_Counting):
    """The area under the "ROC" or "PR" curve, by "interpolation", or a "minoring" or "majoring" sum."""

    def __init__(
        self,
        num_thresholds: int = 200,
        curve: str = "ROC",
        summation_method: str = "interpolation",
        name: str | None = None,
        dtype: Any = None,
        thresholds: Any = None,
    ) -> None:
        super().__init__(name, dtype)
        self.curve, self.summation_method = str(curve).upper(), str(summation_method).lower()
        if self.curve not in ("ROC", "PR"):
            raise ValueError(f'Invalid AUC curve {curve!r}. It must be "ROC" or "PR"')
        if self.summation_method not in ("interpolation", "minoring", "majoring"):
            raise ValueError(f"Invalid AUC summation method {summation_method!r}")
        if thresholds is None and num_thresholds <= 1:
            raise ValueError(f"`num_thresholds` must be > 1, but is {num_thresholds}")
        inner = _evenly(num_thresholds) if thresholds is None else sorted(thresholds)
        self.num_thresholds = len(inner) + 2
        self._start([-epsilon(), *inner, 1 + epsilon()])

    def result(self) -> tf.Tensor:
        recall = _share(self.true_positives, self.false_negatives)
        if self.curve == "ROC":
            x, y = _share(self.false_positives, self.true_negatives), recall
        elif self.summation_method == "interpolation":
            return self.interpolate_pr_auc()
        else:
            x, y = recall, _share(self.true_positives, self.false_positives)
        join = {"minoring": tf.minimum, "majoring": tf.maximum}.get(self.summation_method, lambda a, b: (a + b) / 2)
        return tf.reduce_sum((x[:-1] - x[1:]) * join(y[:-1], y[1:]))

    def interpolate_pr_auc(self) -> tf.Tensor:
        """True positives are taken to be linear in all positives between thresholds (Davis and Goadrich, 2006)."""
        hits = tf.convert_to_tensor(self.true_positives)
        guesses = hits + self.false_positives
        gained = hits[:-1] - hits[1:]
        slope = tf.div_no_nan(gained, tf.maximum(guesses[:-1] - guesses[1:], 0))
        ratio = tf.div_no_nan(guesses[:-1], guesses[1:])
        growth = tf.log(tf.where_v2(ratio > 0, ratio, 1))
        areas = slope * (gained + (hits[1:] - slope * guesses[1:]) * growth)
        return tf.reduce_sum(tf.div_no_nan(areas, tf.maximum(hits[1:] + self.false_negatives[1:], 0)))

    def get_config(self) -> dict[str, Any]:
        options = {"num_thresholds": self.num_thresholds, "curve": self.curve}
        return (
            super().get_config()
            | options
            | {"summation_method": self.summation_method, "thresholds": self.thresholds[1:-1]}
        )


@export("keras.metrics.MeanIoU")
class MeanIoU(Metric):
    """The mean, over the classes that occur, of the intersection of labels and predictions over their union."""

    def __init__(self, num_classes: int, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.num_classes = num_classes
        self.total_cm = self.add_weight(
            "total_confusion_matrix", [num_classes] * 2, initializer="zeros", dtype=tf.float64
        )

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        labels, guesses = (tf.reshape(tf.cast(y, self.dtype), [-1]) for y in (y_true, y_pred))
        weights = None if sample_weight is None else tf.reshape(tf.cast(sample_weight, tf.float64), [-1])
        weights = None if weights is None else tf.broadcast_to(weights, tf.shape(labels))
        return self.total_cm.assign_add(
            tf.confusion_matrix(labels, guesses, self.num_classes, tf.float64, weights=weights)
        )

    def result(self) -> tf.Tensor:
        counts = tf.cast(self.total_cm, self.dtype)
        both = tf.diag_part(counts)
        either = tf.reduce_sum(counts, 0) + tf.reduce_sum(counts, 1) - both
        occurring = tf.reduce_sum(tf.cast(tf.not_equal(either, 0), self.dtype))
        return tf.div_no_nan(tf.reduce_sum(tf.div_no_nan(both, either)), occurring)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"num_classes": self.num_classes}
