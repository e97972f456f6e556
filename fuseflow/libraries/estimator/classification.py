"""The heads whose labels are classes: one of two, one of many, or any of many."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.estimator.head import HeadMetric, SingleHead, checked, shaped_like
from fuseflow.libraries.estimator.outputs import (
    DEFAULT_SIGNATURE,
    ClassificationOutput,
    PredictOutput,
    RegressionOutput,
)

_MEAN = "sum_over_batch_size"


def _for_each_example(row: Any, like: Any) -> Any:
    return tf.tile(tf.expand_dims(row, 0), [tf.shape(like)[0], 1])


def _weighted_mean(values: Any, weights: Any) -> Any:
    return tf.metrics.mean(values, weights * tf.ones_like(values))


def _baseline(labels: Any, weights: Any) -> tuple[Any, ...]:
    """The accuracy of always choosing the commoner class."""
    return tuple(tf.maximum(mean, 1 - mean) for mean in tf.metrics.mean(labels, weights))


def _at_threshold(measure: Any, threshold: float, labels: Any, chances: Any, weights: Any) -> Any:
    return measure(labels, tf.cast(chances > threshold, tf.float32), weights * tf.ones_like(chances))


def _area(labels: Any, chances: Any, weights: Any, column: int | None = None, **options: Any) -> Any:
    labels, chances = (x if column is None else x[..., column : column + 1] for x in (labels, chances))
    return tf.metrics.auc(labels, chances, weights * tf.ones_like(chances), **options)


class _Classifier(SingleHead):
    _interpolates = True  # between the points of a curve of precision and recall, as Keras does

    def __init__(self, n_classes: int, dimension: int, label_vocabulary: Any, thresholds: Any, *common: Any) -> None:
        if label_vocabulary is not None and (
            not isinstance(label_vocabulary, list | tuple) or len(label_vocabulary) != n_classes
        ):
            raise ValueError(f"label_vocabulary must be a list of {n_classes} strings, not {label_vocabulary!r}")
        self._thresholds = tuple(thresholds or ())
        if not all(0 < threshold < 1 for threshold in self._thresholds):
            raise ValueError(f"Thresholds must lie between 0 and 1, but are {thresholds}")
        super().__init__(dimension, *common)
        self._count, self._vocabulary = n_classes, label_vocabulary

    def _ids(self, labels: Any) -> Any:
        if (labels.dtype == tf.string) != (self._vocabulary is not None):
            raise ValueError(
                f"Labels are strings if and only if there is a label_vocabulary, but are of {labels.dtype.name}"
            )
        if self._vocabulary is not None:
            labels = tf.contrib.lookup.index_table_from_tensor(list(self._vocabulary), name="class_id_lookup").lookup(
                labels
            )
        return checked(
            labels, (labels >= 0) & (labels <= self._count - 1), f"Labels must be classes, below {self._count}:"
        )

    def _names(self) -> Any:
        return tf.constant(list(self._vocabulary or map(str, range(self._count))))

    def _choices(self, logits: Any) -> dict[str, Any]:
        ids = tf.expand_dims(tf.argmax(logits, -1), -1, name="class_ids")
        return {
            "probabilities": tf.nn.softmax(logits, name="probabilities"),
            "class_ids": ids,
            "classes": tf.gather(self._names(), ids, name="str_classes"),
            "all_class_ids": _for_each_example(tf.range(self._count), logits),
            "all_classes": _for_each_example(self._names(), logits),
        }

    def _areas(self, chances: str, suffix: str = "", column: int | None = None) -> dict[str, HeadMetric]:
        arguments = f"labels {chances} weights"
        method = "careful_interpolation" if self._interpolates else "trapezoidal"
        return {
            f"auc{suffix}": HeadMetric(_area, arguments, column=column),
            f"auc_precision_recall{suffix}": HeadMetric(
                _area, arguments, column=column, curve="PR", summation_method=method
            ),
        }

    def _at_thresholds(self, chances: str) -> dict[str, HeadMetric]:
        return {
            f"{name}/positive_threshold_{threshold:g}": HeadMetric(
                functools.partial(_at_threshold, getattr(tf.metrics, name), threshold), f"labels {chances} weights"
            )
            for threshold in self._thresholds
            for name in ("accuracy", "precision", "recall")
        }

    def _export_outputs(self, predictions: dict[Any, Any]) -> dict[str, Any]:
        chances = predictions["probabilities"]
        scores = ClassificationOutput(chances, _for_each_example(self._names(), chances))
        return {DEFAULT_SIGNATURE: scores, "classification": scores, "predict": PredictOutput(predictions)}


@export("estimator.BinaryClassHead")
class BinaryClassHead(_Classifier):
    """One logit, for labels from 0 to 1."""

    def __init__(
        self,
        weight_column: Any = None,
        thresholds: Iterable[float] | None = None,
        label_vocabulary: Sequence[str] | None = None,
        loss_reduction: str = _MEAN,
        loss_fn: Any = None,
        name: str | None = None,
    ) -> None:
        super().__init__(2, 1, label_vocabulary, thresholds, weight_column, loss_reduction, loss_fn, name)

    def _labels(self, labels: Any, logits: Any) -> Any:
        labels = shaped_like(labels, logits, 1, "labels")
        return tf.cast(self._ids(labels if labels.dtype == tf.string else tf.cast(labels, tf.float32)), tf.float32)

    def _costs(self, labels: Any, logits: Any) -> Any:
        return tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits)

    def _predictions(self, logits: Any) -> dict[str, Any]:
        both = tf.concat([tf.zeros_like(logits), logits], -1)
        return {"logits": logits, "logistic": tf.sigmoid(logits, "logistic"), **self._choices(both)}

    def _metrics(self) -> dict[str, HeadMetric]:
        return {
            **{
                name: HeadMetric(getattr(tf.metrics, name), "labels class_ids weights")
                for name in ("accuracy", "precision", "recall")
            },
            "prediction/mean": HeadMetric(tf.metrics.mean, "logistic weights"),
            "label/mean": HeadMetric(tf.metrics.mean, "labels weights"),
            "accuracy_baseline": HeadMetric(_baseline, "labels weights"),
            **self._areas("logistic"),
            **self._at_thresholds("logistic"),
        }

    def _export_outputs(self, predictions: dict[Any, Any]) -> dict[str, Any]:
        return super()._export_outputs(predictions) | {"regression": RegressionOutput(predictions["logistic"])}


@export("estimator.MultiClassHead")
class MultiClassHead(_Classifier):
    """A logit for each of three classes or more."""

    def __init__(
        self,
        n_classes: int,
        weight_column: Any = None,
        label_vocabulary: Sequence[str] | None = None,
        loss_reduction: str = _MEAN,
        loss_fn: Any = None,
        name: str | None = None,
    ) -> None:
        if n_classes is None or n_classes <= 2:
            raise ValueError(f"A head for many classes needs more than 2, not {n_classes}")
        super().__init__(n_classes, n_classes, label_vocabulary, (), weight_column, loss_reduction, loss_fn, name)

    def _labels(self, labels: Any, logits: Any) -> Any:
        labels = shaped_like(labels, logits, 1, "labels")
        if labels.dtype != tf.string and not labels.dtype.is_integer:
            raise ValueError(f"The labels of classes must be whole numbers or strings, not of {labels.dtype.name}")
        return self._ids(labels if labels.dtype == tf.string else tf.cast(labels, tf.int64))

    def _costs(self, labels: Any, logits: Any) -> Any:
        return tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels[..., 0], logits=logits)[..., None]

    def _predictions(self, logits: Any) -> dict[str, Any]:
        return {"logits": logits, **self._choices(logits)}

    def _metrics(self) -> dict[str, HeadMetric]:
        return {"accuracy": HeadMetric(tf.metrics.accuracy, "labels class_ids weights")}


@export("estimator.MultiLabelHead")
class MultiLabelHead(_Classifier):
    """A logit for each class. The labels are a 0 or a 1 for each, or a SparseTensor of the classes that apply."""

    def __init__(
        self,
        n_classes: int,
        weight_column: Any = None,
        thresholds: Iterable[float] | None = None,
        label_vocabulary: Sequence[str] | None = None,
        loss_reduction: str = _MEAN,
        loss_fn: Any = None,
        classes_for_class_based_metrics: Iterable[int | str] | None = None,
        name: str | None = None,
    ) -> None:
        if n_classes is None or n_classes < 2:
            raise ValueError(f"A head for many labels needs 2 classes or more, not {n_classes}")
        super().__init__(
            n_classes, n_classes, label_vocabulary, thresholds, weight_column, loss_reduction, loss_fn, name
        )
        names = list(label_vocabulary or ())
        self._watched = [names.index(x) if isinstance(x, str) else x for x in classes_for_class_based_metrics or ()]
        if not all(0 <= number < n_classes for number in self._watched):
            raise ValueError(f"classes_for_class_based_metrics must be below {n_classes}, but are {self._watched}")

    def _labels(self, labels: Any, logits: Any) -> Any:
        if isinstance(labels, tf.SparseTensor):
            ids = tf.SparseTensor(labels.indices, tf.cast(self._ids(labels.values), tf.int64), labels.dense_shape)
            labels = tf.reduce_max(tf.one_hot(tf.sparse.to_dense(ids, -1), self._count), -2)
            labels = tf.maximum(labels, 0)  # if no example has any class
        labels = tf.cast(shaped_like(labels, logits, self._count, "labels"), tf.float32)
        return checked(labels, (labels >= 0) & (labels <= 1), "Labels must be from 0 to 1:")

    def _costs(self, labels: Any, logits: Any) -> Any:
        return tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits), -1, keepdims=True)

    def _predictions(self, logits: Any) -> dict[str, Any]:
        return {"logits": logits, "probabilities": tf.sigmoid(logits, "probabilities")}

    def _metrics(self) -> dict[str, HeadMetric]:
        found = self._areas("probabilities") | self._at_thresholds("probabilities")
        for number in self._watched:
            suffix = f"/{self._vocabulary[number]}" if self._vocabulary else f"/class{number}"
            found[f"probability_mean{suffix}"] = HeadMetric(_column_mean, "probabilities weights", column=number)
            found |= self._areas("probabilities", suffix, number)
        return found


def _column_mean(values: Any, weights: Any, column: int) -> Any:
    return _weighted_mean(values[..., column : column + 1], weights)


def _of_version_1(kind: type[_Classifier]) -> Any:
    """The head as the canned estimators and `tf.contrib.estimator` have it."""

    def make(*args: Any, **kwargs: Any) -> _Classifier:
        head = kind(*args, **kwargs)
        head._interpolates = False
        return head

    return make


binary_classification_head, multi_class_head = _of_version_1(BinaryClassHead), _of_version_1(MultiClassHead)
multi_label_head = _of_version_1(MultiLabelHead)

export_names(__name__, "binary_classification_head multi_class_head multi_label_head", "contrib.estimator")
