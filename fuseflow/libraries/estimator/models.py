"""The model functions of the canned estimators: linear, deep, both, and a constant."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import fuseflow as tf
from fuseflow.libraries.estimator.head import Head
from fuseflow.libraries.estimator.spec import EstimatorSpec, ModeKeys

MIN_SLICE_BYTES = 64 << 20  # of a table of features on a parameter server

ModelFunction = Callable[..., EstimatorSpec]


def optimizer_of(given: Any, rate: float) -> Any:
    """From an optimizer, a function that makes one, or a name, which gets this learning rate."""
    if isinstance(given, str):
        if given not in ("Adagrad", "Adam", "Ftrl", "RMSProp", "SGD"):
            raise ValueError(f"{given!r} is not among the optimizers Adagrad, Adam, Ftrl, RMSProp and SGD")
        return getattr(tf.train, f"{given.replace('SGD', 'GradientDescent')}Optimizer")(rate)
    if not isinstance(optimizer := given() if callable(given) else given, tf.train.Optimizer):
        raise ValueError(f"A canned estimator needs an optimizer of tf.train, not {optimizer!r}")
    return optimizer


def _partitioner(given: Any, config: Any, **options: Any) -> Any:
    return given or tf.min_max_variable_partitioner(config.num_ps_replicas if config else 0, **options)


def _summarise_layer(value: Any, tag: str) -> None:
    tf.summary.scalar(f"{tag}/fraction_of_zero_values", tf.nn.zero_fraction(value))
    tf.summary.histogram(f"{tag}/activation", value)


@dataclass
class Linear:
    columns: Sequence[Any]
    optimizer: Any
    partitioner: Any
    sparse_combiner: str

    def scope(self, config: Any) -> Any:
        return tf.variable_scope(
            "linear", partitioner=_partitioner(self.partitioner, config, min_slice_size=MIN_SLICE_BYTES)
        )

    def rate(self, is_combined: bool) -> float:
        return min(0.005 if is_combined else 0.2, 1 / math.sqrt(len(self.columns)))

    def logits(self, features: Mapping[str, Any], units: int, mode: str, config: Any) -> Any:
        made: dict[Any, list[Any]] = {}
        logits = tf.feature_column.linear_model(features, self.columns, units, self.sparse_combiner, cols_to_vars=made)
        bias = made.pop("bias")[0]
        tf.summary.histogram("bias", bias) if units > 1 else tf.summary.scalar("bias", bias[0])
        weights = [part for parts in made.values() for part in parts]
        zeros = tf.add_n([tf.nn.zero_fraction(part) * part.shape.num_elements() for part in weights])
        tf.summary.scalar("fraction_of_zero_weights", zeros / sum(part.shape.num_elements() for part in weights))
        return logits


@dataclass
class Deep:
    columns: Sequence[Any]
    optimizer: Any
    partitioner: Any
    hidden_units: Sequence[int]
    activation_fn: Any
    dropout: float | None
    batch_norm: bool

    def scope(self, config: Any) -> Any:
        return tf.variable_scope("dnn", partitioner=_partitioner(None, config))

    def rate(self, is_combined: bool) -> float:
        return 0.001 if is_combined else 0.05

    def logits(self, features: Mapping[str, Any], units: int, mode: str, config: Any) -> Any:
        partitioner = _partitioner(self.partitioner, config, min_slice_size=MIN_SLICE_BYTES)
        trains = mode == ModeKeys.TRAIN
        with tf.variable_scope("input_from_feature_columns", partitioner=partitioner):
            values = tf.feature_column.input_layer(features, self.columns)
        for number, width in enumerate(self.hidden_units):
            with tf.variable_scope(f"hiddenlayer_{number}") as scope:
                values = tf.layers.dense(values, width, self.activation_fn, name=scope)
                if self.dropout is not None and trains:
                    values = tf.layers.dropout(values, self.dropout, training=True)
                if self.batch_norm:
                    values = tf.layers.batch_normalization(
                        values, momentum=0.999, training=trains, name=f"batchnorm_{number}"
                    )
            _summarise_layer(values, scope.name)
        with tf.variable_scope("logits") as scope:
            logits = tf.layers.dense(values, units, name=scope)
        _summarise_layer(logits, scope.name)
        return logits


@dataclass
class Constant:
    optimizer: Any

    def scope(self, config: Any) -> Any:
        return tf.variable_scope(tf.get_variable_scope(), auxiliary_name_scope=False)

    def rate(self, is_combined: bool) -> float:
        return 0.3

    def logits(self, features: Mapping[str, Any], units: int, mode: str, config: Any) -> Any:
        with tf.variable_scope("baseline"):
            bias = tf.get_variable("bias", [units], initializer=tf.zeros_initializer())
        return bias * tf.ones([tf.shape(next(iter(features.values())))[0], units])


def _check_features(features: Any) -> None:
    if not isinstance(features, Mapping):
        raise ValueError(f"A canned estimator needs a dictionary of features, not a {type(features).__name__}")


def single_model(head: Head, part: Linear | Deep | Constant) -> ModelFunction:
    def model_fn(features: Any, labels: Any, mode: str, config: Any) -> EstimatorSpec:
        _check_features(features)
        with part.scope(config):  # the optimizer's slots get their names within it
            logits = part.logits(features, head.logits_dimension, mode, config)
            return head.create_estimator_spec(
                features, mode, logits, labels, optimizer_of(part.optimizer, part.rate(False))
            )

    return model_fn


def combined_model(head: Head, deep: Deep, linear: Linear) -> ModelFunction:
    """The parts' logits are added. Each part has an optimizer of its own."""
    parts: list[Any] = [part for part in (deep, linear) if part.columns]
    if not parts or (deep.columns and not deep.hidden_units):
        raise ValueError("A combined estimator needs some columns, and dnn_hidden_units for its dnn_feature_columns")

    def model_fn(features: Any, labels: Any, mode: str, config: Any) -> EstimatorSpec:
        _check_features(features)
        logits, scopes = [], []
        for part in parts:
            with part.scope(config) as scope:
                logits.append(part.logits(features, head.logits_dimension, mode, config))
                scopes.append(f"{scope.name}/")
                if part is linear:
                    _summarise_layer(logits[-1], scope.name)

        def train(loss: Any) -> Any:
            optimizers = [optimizer_of(part.optimizer, part.rate(True)) for part in parts]
            if any(isinstance(each, tf.train.SyncReplicasOptimizer) for each in optimizers):
                raise ValueError("A combined estimator has two optimizers, so neither can be a SyncReplicasOptimizer")
            steps = [
                each.minimize(loss, var_list=tf.trainable_variables(scope)) for each, scope in zip(optimizers, scopes)
            ]
            with tf.control_dependencies(steps):
                return tf.assign_add(tf.train.get_global_step(), 1).op

        return head.create_estimator_spec(features, mode, tf.add_n(logits), labels, train_op_fn=train)

    return model_fn
