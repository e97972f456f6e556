"""Estimators, optimizers and parsing specs that are made from others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.estimator.estimator import Estimator, call_with_named
from fuseflow.libraries.estimator.outputs import PredictOutput
from fuseflow.libraries.estimator.spec import EstimatorSpec, ModeKeys
from fuseflow.libraries.feature_column.numeric import Numeric, numeric_column
from fuseflow.libraries.internals.decorators import fn_args


def _amended(estimator: Estimator, mode: str, amend: Callable[..., EstimatorSpec]) -> Estimator:
    """One that shares its folder, and whose spec for one mode goes through `amend`."""
    changed = mode

    def model_fn(features: Any, labels: Any, mode: str, config: Any) -> EstimatorSpec:
        spec = estimator.model_fn(features, labels, mode, config)
        return amend(spec, features, labels, config) if mode == changed else spec

    return Estimator(model_fn, estimator.model_dir, estimator.config, warm_start_from=estimator._warm_start_settings)


@export("estimator.add_metrics", "contrib.estimator.add_metrics")
def add_metrics(estimator: Estimator, metric_fn: Callable[..., Mapping[str, Any]]) -> Estimator:
    """An Estimator that also evaluates the metrics of `metric_fn`."""
    if unknown := set(fn_args(metric_fn)) - {"features", "labels", "predictions", "config"}:
        raise ValueError(f"A metric_fn may take features, labels, predictions and config, but not {sorted(unknown)}")

    def amend(spec: EstimatorSpec, features: Any, labels: Any, config: Any) -> EstimatorSpec:
        more = call_with_named(metric_fn, features=features, labels=labels, predictions=spec.predictions, config=config)
        return spec._replace(eval_metric_ops={**spec.eval_metric_ops, **more})

    return _amended(estimator, ModeKeys.EVAL, amend)


@export("contrib.estimator.forward_features")
def forward_features(estimator: Estimator, keys: Any = None, sparse_default_values: Any = None) -> Estimator:
    """An Estimator whose predictions include some features, by default all. A sparse one needs its default value."""

    def amend(spec: EstimatorSpec, features: Any, labels: Any, config: Any) -> EstimatorSpec:
        forwarded = {}
        for key in features if keys is None else [keys] if isinstance(keys, str) else keys:
            if key not in features or not isinstance(spec.predictions, Mapping) or key in spec.predictions:
                raise ValueError(f"To forward {key}, it must be a feature, and the predictions a dictionary without it")
            feature = tf.convert_to_tensor_or_sparse_tensor(features[key])
            if isinstance(feature, tf.SparseTensor) and key not in (sparse_default_values or {}):
                raise ValueError(f"The feature {key} is sparse, and so needs an entry in sparse_default_values")
            is_sparse = isinstance(feature, tf.SparseTensor)
            forwarded[key] = tf.sparse.to_dense(feature, sparse_default_values[key]) if is_sparse else feature
        outputs = {
            name: PredictOutput(output.outputs | forwarded) if isinstance(output, PredictOutput) else output
            for name, output in spec.export_outputs.items()
        }
        return spec._replace(predictions={**spec.predictions, **forwarded}, export_outputs=outputs)

    return _amended(estimator, ModeKeys.PREDICT, amend)


class _Clipping(tf.train.Optimizer):
    def __init__(self, optimizer: Any, clip_norm: Any) -> None:
        super().__init__(False, f"ClipByNorm{optimizer.get_name()}")
        self._optimizer, self._clip_norm = optimizer, clip_norm
        for method in ("compute_gradients", "get_slot", "get_slot_names", "variables"):
            setattr(self, method, getattr(optimizer, method))

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        gradients, variables = zip(*grads_and_vars)
        clipped, _ = tf.clip_by_global_norm(gradients, self._clip_norm)
        return self._optimizer.apply_gradients(list(zip(clipped, variables)), global_step, name)


@export("contrib.estimator.clip_gradients_by_norm")
def clip_gradients_by_norm(optimizer: Any, clip_norm: Any) -> Any:
    """An optimizer that first clips the gradients by their global norm."""
    return _Clipping(optimizer, clip_norm)


def _parse_spec(columns: Iterable[Any], label_key: str, label: Any, weight_column: Any) -> dict[str, Any]:
    if not isinstance(weight_column, str | Numeric | None):
        raise ValueError(f"weight_column must be a key or a numeric column, not {weight_column!r}")
    weights = (
        [numeric_column(weight_column) if isinstance(weight_column, str) else weight_column] if weight_column else []
    )
    specs = tf.feature_column.make_parse_example_spec(columns)
    for key, spec in [(label_key, label), *tf.feature_column.make_parse_example_spec(weights).items()]:
        if specs.setdefault(key, spec) is not spec:
            raise ValueError(f"The key {key} of the labels or the weights is already in use")
    return specs


@export("estimator.classifier_parse_example_spec")
def classifier_parse_example_spec(
    feature_columns: Iterable[Any],
    label_key: str,
    label_dtype: Any = tf.int64,
    label_default: Any = None,
    weight_column: Any = None,
) -> dict[str, Any]:
    """`make_parse_example_spec`, with a label and a weight."""
    return _parse_spec(feature_columns, label_key, tf.FixedLenFeature((1,), label_dtype, label_default), weight_column)


@export("estimator.regressor_parse_example_spec")
def regressor_parse_example_spec(
    feature_columns: Iterable[Any],
    label_key: str,
    label_dtype: Any = tf.float32,
    label_default: Any = None,
    label_dimension: int = 1,
    weight_column: Any = None,
) -> dict[str, Any]:
    """`make_parse_example_spec`, with some labels and a weight."""
    label = tf.FixedLenFeature((label_dimension,), label_dtype, label_default)
    return _parse_spec(feature_columns, label_key, label, weight_column)
