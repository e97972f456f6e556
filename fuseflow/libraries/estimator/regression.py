"""The heads whose labels are numbers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.estimator.head import HeadMetric, SingleHead, checked, shaped_like
from fuseflow.libraries.estimator.outputs import DEFAULT_SIGNATURE, PredictOutput, RegressionOutput

_MEAN = "sum_over_batch_size"


@export("estimator.RegressionHead")
class RegressionHead(SingleHead):
    """The squared error, or `loss_fn`. It predicts the logits, or `inverse_link_fn` of them."""

    def __init__(
        self,
        label_dimension: int = 1,
        weight_column: Any = None,
        loss_reduction: str = _MEAN,
        loss_fn: Any = None,
        inverse_link_fn: Callable[[Any], Any] | None = None,
        name: str | None = None,
    ) -> None:
        if label_dimension < 1:
            raise ValueError(f"label_dimension must be at least 1, not {label_dimension}")
        super().__init__(label_dimension, weight_column, loss_reduction, loss_fn, name)
        self._inverse_link = inverse_link_fn

    def _labels(self, labels: Any, logits: Any) -> Any:
        return tf.cast(shaped_like(labels, logits, self.logits_dimension, "labels"), tf.float32)

    def _costs(self, labels: Any, logits: Any) -> Any:
        return tf.squared_difference(logits, labels)

    def _costs_width(self) -> int:
        return self.logits_dimension

    def _predictions(self, logits: Any) -> dict[str, Any]:
        return (
            {"predictions": self._inverse_link(logits), "logits": logits}
            if self._inverse_link
            else {"predictions": logits}
        )

    def _metrics(self) -> dict[str, HeadMetric]:
        return {
            "label/mean": HeadMetric(tf.metrics.mean, "labels weights"),
            "prediction/mean": HeadMetric(tf.metrics.mean, "predictions weights"),
        }

    def _export_outputs(self, predictions: dict[Any, Any]) -> dict[str, Any]:
        value = RegressionOutput(predictions["predictions"])
        return {DEFAULT_SIGNATURE: value, "regression": value, "predict": PredictOutput(predictions)}


@export("estimator.PoissonRegressionHead")
class PoissonRegressionHead(RegressionHead):
    """For counts. The logits are the logarithms of their means."""

    def __init__(
        self,
        label_dimension: int = 1,
        weight_column: Any = None,
        loss_reduction: str = _MEAN,
        compute_full_loss: bool = True,
        name: str | None = None,
    ) -> None:
        super().__init__(label_dimension, weight_column, loss_reduction, None, tf.exp, name)
        self._is_full = compute_full_loss

    def _costs(self, labels: Any, logits: Any) -> Any:
        return tf.nn.log_poisson_loss(labels, logits, self._is_full)


@export("estimator.LogisticRegressionHead")
class LogisticRegressionHead(RegressionHead):
    """For labels from 0 to 1."""

    def __init__(self, weight_column: Any = None, loss_reduction: str = _MEAN, name: str | None = None) -> None:
        super().__init__(1, weight_column, loss_reduction, None, tf.sigmoid, name)

    def _costs(self, labels: Any, logits: Any) -> Any:
        labels = checked(labels, (labels >= 0) & (labels <= 1), "Labels must be from 0 to 1:")
        return tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits)


@export("contrib.estimator.regression_head")
def regression_head(
    weight_column: Any = None,
    label_dimension: int = 1,
    loss_reduction: str = _MEAN,
    loss_fn: Any = None,
    inverse_link_fn: Callable[[Any], Any] | None = None,
    name: str | None = None,
) -> RegressionHead:
    """A `RegressionHead`."""
    return RegressionHead(label_dimension, weight_column, loss_reduction, loss_fn, inverse_link_fn, name)


@export("contrib.estimator.poisson_regression_head")
def poisson_regression_head(
    weight_column: Any = None,
    label_dimension: int = 1,
    loss_reduction: str = _MEAN,
    compute_full_loss: bool = True,
    name: str | None = None,
) -> PoissonRegressionHead:
    """A `PoissonRegressionHead`."""
    return PoissonRegressionHead(label_dimension, weight_column, loss_reduction, compute_full_loss, name)


export_names(__name__, "logistic_regression_head=LogisticRegressionHead", "contrib.estimator")
