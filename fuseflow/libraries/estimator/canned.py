"""The canned estimators. Each is a model of `models.py` under a head: of classes, of numbers, or any."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.estimator.classification import binary_classification_head, multi_class_head
from fuseflow.libraries.estimator.estimator import Estimator
from fuseflow.libraries.estimator.head import Head
from fuseflow.libraries.estimator.models import Constant, Deep, Linear, combined_model, single_model
from fuseflow.libraries.estimator.regression import RegressionHead

_SUM = "weighted_sum"


def _classifier(n_classes: int, weight_column: Any, label_vocabulary: Any, loss_reduction: str) -> Head:
    options = {"weight_column": weight_column, "label_vocabulary": label_vocabulary, "loss_reduction": loss_reduction}
    return binary_classification_head(**options) if n_classes == 2 else multi_class_head(n_classes, **options)


@export("estimator.BaselineClassifier")
class BaselineClassifier(Estimator):
    def __init__(
        self,
        model_dir: Any = None,
        n_classes: int = 2,
        weight_column: Any = None,
        label_vocabulary: Sequence[str] | None = None,
        optimizer: Any = "Ftrl",
        config: Any = None,
        loss_reduction: str = _SUM,
    ) -> None:
        head = _classifier(n_classes, weight_column, label_vocabulary, loss_reduction)
        super().__init__(single_model(head, Constant(optimizer)), model_dir, config)


@export("estimator.BaselineRegressor")
class BaselineRegressor(Estimator):
    def __init__(
        self,
        model_dir: Any = None,
        label_dimension: int = 1,
        weight_column: Any = None,
        optimizer: Any = "Ftrl",
        config: Any = None,
        loss_reduction: str = _SUM,
    ) -> None:
        head = RegressionHead(label_dimension, weight_column, loss_reduction)
        super().__init__(single_model(head, Constant(optimizer)), model_dir, config)


@export("estimator.BaselineEstimator")
class BaselineEstimator(Estimator):
    def __init__(self, head: Head, model_dir: Any = None, optimizer: Any = "Ftrl", config: Any = None) -> None:
        super().__init__(single_model(head, Constant(optimizer)), model_dir, config)


@export("estimator.LinearClassifier")
class LinearClassifier(Estimator):
    def __init__(
        self,
        feature_columns: Iterable[Any],
        model_dir: Any = None,
        n_classes: int = 2,
        weight_column: Any = None,
        label_vocabulary: Sequence[str] | None = None,
        optimizer: Any = "Ftrl",
        config: Any = None,
        partitioner: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = _SUM,
        sparse_combiner: str = "sum",
    ) -> None:
        linear = Linear(list(feature_columns), optimizer, partitioner, sparse_combiner)
        head = _classifier(n_classes, weight_column, label_vocabulary, loss_reduction)
        super().__init__(single_model(head, linear), model_dir, config, warm_start_from=warm_start_from)


@export("estimator.LinearRegressor")
class LinearRegressor(Estimator):
    def __init__(
        self,
        feature_columns: Iterable[Any],
        model_dir: Any = None,
        label_dimension: int = 1,
        weight_column: Any = None,
        optimizer: Any = "Ftrl",
        config: Any = None,
        partitioner: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = _SUM,
        sparse_combiner: str = "sum",
    ) -> None:
        linear = Linear(list(feature_columns), optimizer, partitioner, sparse_combiner)
        head = RegressionHead(label_dimension, weight_column, loss_reduction)
        super().__init__(single_model(head, linear), model_dir, config, warm_start_from=warm_start_from)


@export("estimator.LinearEstimator")
class LinearEstimator(Estimator):
    def __init__(
        self,
        head: Head,
        feature_columns: Iterable[Any],
        model_dir: Any = None,
        optimizer: Any = "Ftrl",
        config: Any = None,
        partitioner: Any = None,
        sparse_combiner: str = "sum",
    ) -> None:
        linear = Linear(list(feature_columns), optimizer, partitioner, sparse_combiner)
        super().__init__(single_model(head, linear), model_dir, config)


@export("estimator.DNNClassifier")
class DNNClassifier(Estimator):
    def __init__(
        self,
        hidden_units: Sequence[int],
        feature_columns: Iterable[Any],
        model_dir: Any = None,
        n_classes: int = 2,
        weight_column: Any = None,
        label_vocabulary: Sequence[str] | None = None,
        optimizer: Any = "Adagrad",
        activation_fn: Any = tf.nn.relu,
        dropout: float | None = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = _SUM,
        batch_norm: bool = False,
    ) -> None:
        layers = hidden_units, activation_fn, dropout, batch_norm
        deep = Deep(list(feature_columns), optimizer, input_layer_partitioner, *layers)
        head = _classifier(n_classes, weight_column, label_vocabulary, loss_reduction)
        super().__init__(single_model(head, deep), model_dir, config, warm_start_from=warm_start_from)


@export("estimator.DNNRegressor")
class DNNRegressor(Estimator):
    def __init__(
        self,
        hidden_units: Sequence[int],
        feature_columns: Iterable[Any],
        model_dir: Any = None,
        label_dimension: int = 1,
        weight_column: Any = None,
        optimizer: Any = "Adagrad",
        activation_fn: Any = tf.nn.relu,
        dropout: float | None = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = _SUM,
        batch_norm: bool = False,
    ) -> None:
        layers = hidden_units, activation_fn, dropout, batch_norm
        deep = Deep(list(feature_columns), optimizer, input_layer_partitioner, *layers)
        head = RegressionHead(label_dimension, weight_column, loss_reduction)
        super().__init__(single_model(head, deep), model_dir, config, warm_start_from=warm_start_from)


@export("estimator.DNNEstimator")
class DNNEstimator(Estimator):
    def __init__(
        self,
        head: Head,
        hidden_units: Sequence[int],
        feature_columns: Iterable[Any],
        model_dir: Any = None,
        optimizer: Any = "Adagrad",
        activation_fn: Any = tf.nn.relu,
        dropout: float | None = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        warm_start_from: Any = None,
        batch_norm: bool = False,
    ) -> None:
        layers = hidden_units, activation_fn, dropout, batch_norm
        deep = Deep(list(feature_columns), optimizer, input_layer_partitioner, *layers)
        super().__init__(single_model(head, deep), model_dir, config, warm_start_from=warm_start_from)


@export("estimator.DNNLinearCombinedClassifier")
class DNNLinearCombinedClassifier(Estimator):
    def __init__(
        self,
        model_dir: Any = None,
        linear_feature_columns: Any = None,
        linear_optimizer: Any = "Ftrl",
        dnn_feature_columns: Any = None,
        dnn_optimizer: Any = "Adagrad",
        dnn_hidden_units: Any = None,
        dnn_activation_fn: Any = tf.nn.relu,
        dnn_dropout: float | None = None,
        n_classes: int = 2,
        weight_column: Any = None,
        label_vocabulary: Sequence[str] | None = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = _SUM,
        batch_norm: bool = False,
        linear_sparse_combiner: str = "sum",
    ) -> None:
        layers = dnn_hidden_units, dnn_activation_fn, dnn_dropout, batch_norm
        deep = Deep(list(dnn_feature_columns or ()), dnn_optimizer, input_layer_partitioner, *layers)
        wide = Linear(
            list(linear_feature_columns or ()), linear_optimizer, input_layer_partitioner, linear_sparse_combiner
        )
        head = _classifier(n_classes, weight_column, label_vocabulary, loss_reduction)
        super().__init__(combined_model(head, deep, wide), model_dir, config, warm_start_from=warm_start_from)


@export("estimator.DNNLinearCombinedRegressor")
class DNNLinearCombinedRegressor(Estimator):
    def __init__(
        self,
        model_dir: Any = None,
        linear_feature_columns: Any = None,
        linear_optimizer: Any = "Ftrl",
        dnn_feature_columns: Any = None,
        dnn_optimizer: Any = "Adagrad",
        dnn_hidden_units: Any = None,
        dnn_activation_fn: Any = tf.nn.relu,
        dnn_dropout: float | None = None,
        label_dimension: int = 1,
        weight_column: Any = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = _SUM,
        batch_norm: bool = False,
        linear_sparse_combiner: str = "sum",
    ) -> None:
        layers = dnn_hidden_units, dnn_activation_fn, dnn_dropout, batch_norm
        deep = Deep(list(dnn_feature_columns or ()), dnn_optimizer, input_layer_partitioner, *layers)
        wide = Linear(
            list(linear_feature_columns or ()), linear_optimizer, input_layer_partitioner, linear_sparse_combiner
        )
        head = RegressionHead(label_dimension, weight_column, loss_reduction)
        super().__init__(combined_model(head, deep, wide), model_dir, config, warm_start_from=warm_start_from)


@export("estimator.DNNLinearCombinedEstimator")
class DNNLinearCombinedEstimator(Estimator):
    def __init__(
        self,
        head: Head,
        model_dir: Any = None,
        linear_feature_columns: Any = None,
        linear_optimizer: Any = "Ftrl",
        dnn_feature_columns: Any = None,
        dnn_optimizer: Any = "Adagrad",
        dnn_hidden_units: Any = None,
        dnn_activation_fn: Any = tf.nn.relu,
        dnn_dropout: float | None = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        linear_sparse_combiner: str = "sum",
    ) -> None:
        layers = dnn_hidden_units, dnn_activation_fn, dnn_dropout, False
        deep = Deep(list(dnn_feature_columns or ()), dnn_optimizer, input_layer_partitioner, *layers)
        wide = Linear(
            list(linear_feature_columns or ()), linear_optimizer, input_layer_partitioner, linear_sparse_combiner
        )
        super().__init__(combined_model(head, deep, wide), model_dir, config)
