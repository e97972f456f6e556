"""The metrics that are sums and means."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.backend.sessions import get_value, session_for
from fuseflow.libraries.keras.losses import functions
from fuseflow.libraries.keras.losses.classes import wrapping
from fuseflow.libraries.keras.losses.weighting import aligned, squeezed
from fuseflow.libraries.keras.metrics import accuracies
from fuseflow.libraries.keras.metrics.base import Metric


def _flat(x: Any) -> Any:
    """Each element of a ragged tensor counts as a sample."""
    return tf.expand_dims(x.flat_values, -1) if hasattr(x, "flat_values") else x


def weighed(values: Any, sample_weight: Any, dtype: Any) -> tuple[tf.Tensor, tf.Tensor | None]:
    """The values, and a weight for each if there are any."""
    values = tf.cast(_flat(values), dtype)
    if sample_weight is None:
        return values, None
    values, weights = aligned(values, tf.cast(_flat(sample_weight), dtype))
    return values, tf.broadcast_to(weights, tf.shape(values))


def _compared(metric: Metric, y_true: Any, y_pred: Any) -> tuple[tf.Tensor, tf.Tensor]:
    return squeezed(tf.cast(_flat(y_true), metric.dtype), tf.cast(_flat(y_pred), metric.dtype))


@export("keras.metrics.Sum")
class Sum(Metric):
    """The weighted sum of values."""

    def __init__(self, name: str | None = "sum", dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.total = self.add_weight("total", initializer="zeros")

    def update_state(self, values: Any, sample_weight: Any = None) -> Any:
        values, weights = weighed(values, sample_weight, self.dtype)
        return self.total.assign_add(tf.reduce_sum(values if weights is None else values * weights))

    def result(self) -> tf.Tensor:
        return tf.identity(self.total)


@export("keras.metrics.Mean")
class Mean(Metric):
    """The weighted mean of values."""

    def __init__(self, name: str | None = "mean", dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.total = self.add_weight("total", initializer="zeros")
        self.count = self.add_weight("count", initializer="zeros")

    def _add(self, values: Any, sample_weight: Any) -> list[Any]:
        if sample_weight is not None:
            values, sample_weight = tf.cast(_flat(values), self.dtype), tf.cast(_flat(sample_weight), self.dtype)
            rank, own = values.shape.rank, sample_weight.shape.rank
            if rank and own and rank > own + 1:  # a weight is then that of a mean, and not of each element
                values = tf.reduce_mean(values, list(range(own, rank)))
        values, weights = weighed(values, sample_weight, self.dtype)
        total = tf.reduce_sum(values if weights is None else values * weights)
        count = tf.cast(tf.size(values), self.dtype) if weights is None else tf.reduce_sum(weights)
        return [self.total.assign_add(total), self.count.assign_add(count)]

    def update_state(self, values: Any, sample_weight: Any = None) -> Any:
        return self._add(values, sample_weight)

    def result(self) -> tf.Tensor:
        return tf.div_no_nan(self.total, self.count)


class MeanMetricWrapper(Mean):
    """The mean of a function of targets and predictions, which gets `kwargs` too."""

    def __init__(self, fn: Any, name: str | None = None, dtype: Any = None, **kwargs: Any) -> None:
        super().__init__(name, dtype)
        vars(self).update(_fn=fn, _fn_kwargs=kwargs)

    _fn: Any
    _fn_kwargs: dict[str, Any]

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:  # type: ignore[override]
        return self._add(self._fn(*_compared(self, y_true, y_pred), **self._fn_kwargs), sample_weight)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {key: get_value(value) for key, value in self._fn_kwargs.items()}


@export("keras.metrics.RootMeanSquaredError")
class RootMeanSquaredError(Mean):
    """The root of the mean squared error over all the batches."""

    def __init__(self, name: str | None = "root_mean_squared_error", dtype: Any = None) -> None:
        super().__init__(name, dtype)

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:  # type: ignore[override]
        return self._add(tf.squared_difference(*_compared(self, y_true, y_pred)), sample_weight)

    def result(self) -> tf.Tensor:
        return tf.sqrt(super().result())


@export("keras.metrics.MeanRelativeError")
class MeanRelativeError(Mean):
    """The mean of the absolute errors over `normalizer`, which count as 0 where that is 0."""

    def __init__(self, normalizer: Any, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.normalizer = tf.cast(normalizer, self.dtype)

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:  # type: ignore[override]
        y_true, y_pred = _compared(self, y_true, y_pred)
        y_pred.shape.assert_is_compatible_with(y_true.shape)
        normalizer, errors = squeezed(self.normalizer, tf.abs(y_true - y_pred))
        return self._add(tf.div_no_nan(errors, normalizer), sample_weight)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"normalizer": get_value(self.normalizer)}


@export("keras.metrics.MeanTensor")
class MeanTensor(Metric):
    """The weighted mean of each element. The first update fixes the shape."""

    total: Any = None
    count: Any = None

    def __init__(self, name: str | None = "mean_tensor", dtype: Any = None) -> None:
        super().__init__(name, dtype)

    def update_state(self, values: Any, sample_weight: Any = None) -> Any:
        values, weights = weighed(values, sample_weight, self.dtype)
        if self.total is None:
            self.total, self.count = (
                self.add_weight(name, values.shape, initializer="zeros") for name in ("total", "count")
            )
            session_for(values.graph)  # the program has had no chance to initialize them
        if values.shape != self.total.shape:
            raise ValueError(f"MeanTensor has had values of shape {self.total.shape}, but now got {values.shape}")
        weights = tf.ones_like(values) if weights is None else weights
        return [self.total.assign_add(values * weights), self.count.assign_add(weights)]

    def result(self) -> tf.Tensor:
        if self.total is None:
            raise ValueError("MeanTensor has no result until it has been given values")
        return tf.div_no_nan(self.total, self.count)


def _mean_of(class_name: str, function: Any, name: str | None = None, first: Any = None, **last: Any) -> Any:
    options = (first or {}) | {"name": name or function.__name__, "dtype": None} | last
    return wrapping(MeanMetricWrapper, class_name, function, __name__, **options)


_SMOOTHED: dict[str, Any] = {"from_logits": False, "label_smoothing": 0}

Accuracy = _mean_of("Accuracy", accuracies.accuracy)
BinaryAccuracy = _mean_of("BinaryAccuracy", accuracies.binary_accuracy, threshold=0.5)
CategoricalAccuracy = _mean_of("CategoricalAccuracy", accuracies.categorical_accuracy)
SparseCategoricalAccuracy = _mean_of("SparseCategoricalAccuracy", accuracies.sparse_categorical_accuracy)
TopKCategoricalAccuracy = _mean_of("TopKCategoricalAccuracy", accuracies.top_k_categorical_accuracy, first={"k": 5})
SparseTopKCategoricalAccuracy = _mean_of(
    "SparseTopKCategoricalAccuracy", accuracies.sparse_top_k_categorical_accuracy, first={"k": 5}
)
BinaryCrossentropy = _mean_of("BinaryCrossentropy", functions.binary_crossentropy, **_SMOOTHED)
CategoricalCrossentropy = _mean_of("CategoricalCrossentropy", functions.categorical_crossentropy, **_SMOOTHED)
SparseCategoricalCrossentropy = _mean_of(
    "SparseCategoricalCrossentropy", functions.sparse_categorical_crossentropy, from_logits=False, axis=-1
)
CategoricalHinge = _mean_of("CategoricalHinge", functions.categorical_hinge)
CosineSimilarity = _mean_of("CosineSimilarity", functions.cosine_proximity, "cosine_similarity", axis=-1)
Hinge = _mean_of("Hinge", functions.hinge)
KLDivergence = _mean_of("KLDivergence", functions.kullback_leibler_divergence)
LogCoshError = _mean_of("LogCoshError", functions.logcosh)
MeanAbsoluteError = _mean_of("MeanAbsoluteError", functions.mean_absolute_error)
MeanAbsolutePercentageError = _mean_of("MeanAbsolutePercentageError", functions.mean_absolute_percentage_error)
MeanSquaredError = _mean_of("MeanSquaredError", functions.mean_squared_error)
MeanSquaredLogarithmicError = _mean_of("MeanSquaredLogarithmicError", functions.mean_squared_logarithmic_error)
Poisson = _mean_of("Poisson", functions.poisson)
SquaredHinge = _mean_of("SquaredHinge", functions.squared_hinge)

export_names(__name__, " ".join(kind.__name__ for kind in MeanMetricWrapper.__subclasses__()), "keras.metrics")
