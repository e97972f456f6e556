"""A head turns logits into predictions, a loss and metrics. This is what all of ours have in common."""

from __future__ import annotations

import abc
import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.estimator.outputs import ExportOutput
from fuseflow.libraries.estimator.spec import EstimatorSpec, ModeKeys
from fuseflow.libraries.feature_column.numeric import Numeric, numeric_column
from fuseflow.libraries.feature_column.protocol import Features
from fuseflow.libraries.internals.decorators import fn_args

_KERAS_REDUCTIONS = {"sum": "weighted_sum", "sum_over_batch_size": "weighted_sum_over_batch_size"}


class HeadMetric:
    """A function of `tf.metrics`, and the names of the tensors that it takes, with the methods of a Keras metric."""

    variables = ()  # they are local variables already

    def __init__(self, function: Callable[..., Any], arguments: str, **options: Any) -> None:
        self.function, self.arguments = functools.partial(function, **options), arguments.split()
        self.updates: list[Any] = []

    def update_state(self, tensors: Mapping[str, Any]) -> None:
        if self.updates:
            raise ValueError("A head's metric can be updated by one set of tensors only")
        *values, weights = (tensors[name] for name in self.arguments)
        self._value, update = self.function(*values, weights=weights)
        self.updates.append(update)

    def result(self) -> Any:
        return self._value


@export("estimator.Head")
class Head(abc.ABC):
    name: Any
    logits_dimension: Any
    loss_reduction: Any

    @abc.abstractmethod
    def loss(
        self, labels: Any, logits: Any, features: Any = None, mode: Any = None, regularization_losses: Any = None
    ) -> Any:
        """The scalar to train on."""

    @abc.abstractmethod
    def predictions(self, logits: Any, keys: Iterable[str] | None = None) -> dict[Any, Any]: ...

    @abc.abstractmethod
    def metrics(self, regularization_losses: Any = None) -> dict[str, Any]:
        """New ones, for `update_metrics`."""

    @abc.abstractmethod
    def update_metrics(
        self, eval_metrics: dict[str, Any], features: Any, logits: Any, labels: Any, regularization_losses: Any = None
    ) -> dict[str, Any]: ...

    def _export_outputs(self, predictions: dict[Any, Any]) -> dict[str, ExportOutput] | None:
        return None

    def _summarise(self, loss: Any, features: Any, logits: Any, labels: Any, regularization_losses: Any) -> None:
        tf.summary.scalar("loss", loss)

    def create_estimator_spec(
        self,
        features: Any,
        mode: str,
        logits: Any,
        labels: Any = None,
        optimizer: Any = None,
        trainable_variables: Any = None,
        train_op_fn: Callable[[Any], Any] | None = None,
        update_ops: Any = None,
        regularization_losses: Any = None,
    ) -> EstimatorSpec:
        """Training needs an `optimizer`, of `tf.train` or of Keras, or else a function from the loss to an op."""
        with tf.name_scope(self.name, "head"):
            predictions = self.predictions(logits)
            if mode == ModeKeys.PREDICT:
                return EstimatorSpec(mode, predictions, export_outputs=self._export_outputs(predictions))
            loss = self.loss(labels, logits, features, mode, regularization_losses)
            if mode == ModeKeys.EVAL:
                metrics = self.metrics(regularization_losses)
                metrics = self.update_metrics(
                    metrics, features, logits, labels, regularization_losses=regularization_losses
                )
                return EstimatorSpec(mode, predictions, loss, eval_metric_ops=metrics)
            updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS) if update_ops is None else update_ops
            train_op = tf.group(_train_op(loss, optimizer, trainable_variables, train_op_fn), *updates)
        with tf.name_scope(""):
            self._summarise(loss, features, logits, labels, regularization_losses)
        return EstimatorSpec(mode, predictions, loss, train_op)


def _train_op(loss: Any, optimizer: Any, variables: Any, train_op_fn: Any) -> Any:
    if (optimizer is None) == (train_op_fn is None):
        raise ValueError("To train, a head needs an optimizer or a train_op_fn, and not both")
    if train_op_fn is not None:
        return train_op_fn(loss)
    if hasattr(optimizer, "get_updates"):
        return optimizer.get_updates(loss, tf.trainable_variables() if variables is None else variables)
    return optimizer.minimize(loss, tf.train.get_global_step(), variables)


def checked(tensor: Any, holds: Any, message: str) -> Any:
    with tf.control_dependencies([tf.Assert(tf.reduce_all(holds), [message, tensor])]):
        return tf.identity(tensor)


def shaped_like(tensor: Any, logits: Any, width: int | None, what: str) -> Any:
    """With the logits' leading axes and a last one of `width`, which it may lack if that is 1. None allows any."""
    if tensor is None or isinstance(tensor, tf.SparseTensor):
        raise ValueError(f"The {what} must be a dense tensor, not {tensor}. Does the input_fn give them?")
    tensor = tf.convert_to_tensor(tensor)
    if tensor.shape.ndims is None or logits.shape.ndims is None:
        tensor = tf.reshape(
            tensor, tf.concat([tf.shape(tensor), [1]], 0)[: tf.maximum(tf.rank(tensor), tf.rank(logits))]
        )
    elif tensor.shape.ndims == logits.shape.ndims - 1:
        tensor = tf.expand_dims(tensor, -1)
    if width is None:
        return tensor
    message = f"The {what} must have the logits' leading axes, and {width} along the last"
    if not tensor.shape.is_compatible_with(expected := logits.shape[:-1].concatenate([width])):
        raise ValueError(f"{message}, but have the shape {tensor.shape}")
    tensor = checked(tensor, tf.equal(tf.shape(tensor), tf.concat([tf.shape(logits)[:-1], [width]], 0)), message)
    tensor.set_shape(expected)
    return tensor


class SingleHead(Head):
    """A subclass says what its labels are, what they cost, what it predicts and what it measures."""

    def __init__(self, dimension: int, weight_column: Any, loss_reduction: str, loss_fn: Any, name: str | None) -> None:
        self._reduction = _KERAS_REDUCTIONS.get(loss_reduction, loss_reduction)
        if self._reduction not in tf.losses.Reduction.all() or self._reduction == tf.losses.Reduction.NONE:
            raise ValueError(f"A head cannot reduce its loss by {loss_reduction!r}")
        if loss_fn is not None and set(fn_args(loss_fn)) - {"features"} != {"labels", "logits"}:
            raise ValueError(f"A loss_fn takes labels, logits and perhaps features, not {fn_args(loss_fn)}")
        if not isinstance(weight_column, str | Numeric | None):
            raise TypeError(f"weight_column must be a key or a numeric column, not {weight_column!r}")
        self._weight_column = numeric_column(weight_column) if isinstance(weight_column, str) else weight_column
        self.logits_dimension, self.loss_reduction, self._loss_fn, self.name = dimension, loss_reduction, loss_fn, name

    @abc.abstractmethod
    def _labels(self, labels: Any, logits: Any) -> Any: ...

    @abc.abstractmethod
    def _costs(self, labels: Any, logits: Any) -> Any:
        """Of each example, with a last axis."""

    @abc.abstractmethod
    def _predictions(self, logits: Any) -> dict[str, Any]: ...

    @abc.abstractmethod
    def _metrics(self) -> dict[str, HeadMetric]:
        """They may take the predictions, "labels", "costs" and "weights"."""

    def _key(self, key: str) -> str:
        return f"{key}/{self.name}" if self.name else key

    def _logits(self, logits: Any) -> Any:
        logits = tf.cast(logits, tf.float32)
        message = f"The logits need two axes or more, the last of {self.logits_dimension}"
        if logits.shape.ndims in (0, 1) or logits.shape[-1].value not in (None, self.logits_dimension):
            raise ValueError(f"{message}, but have the shape {logits.shape}")
        is_known = logits.shape[-1].value is not None
        return logits if is_known else checked(logits, tf.equal(tf.shape(logits)[-1], self.logits_dimension), message)

    def _terms(self, labels: Any, logits: Any, features: Any) -> dict[str, Any]:
        labels, weights = self._labels(labels, logits := self._logits(logits)), 1.0
        if self._loss_fn is None:
            costs = self._costs(labels, logits)
        else:
            more = {"features": features} if "features" in fn_args(self._loss_fn) else {}
            costs = shaped_like(
                self._loss_fn(labels=labels, logits=logits, **more), logits, self._costs_width(), "losses"
            )
        if self._weight_column is not None:
            weights = shaped_like(Features(features).get(self._weight_column), logits, None, "weights")
        return {"labels": labels, "costs": costs, "weights": weights}

    def _costs_width(self) -> int:
        return 1

    def loss(
        self, labels: Any, logits: Any, features: Any = None, mode: Any = None, regularization_losses: Any = None
    ) -> Any:
        terms = self._terms(labels, logits, features)
        loss = tf.losses.compute_weighted_loss(terms["costs"], terms["weights"], None, None, self._reduction)
        return loss + tf.add_n(regularization_losses) if regularization_losses else loss

    def predictions(self, logits: Any, keys: Iterable[str] | None = None) -> dict[Any, Any]:
        with tf.name_scope("predictions"):
            made = self._predictions(self._logits(logits))
        if unknown := set(keys or ()) - made.keys():
            raise ValueError(f"This head predicts {list(made)}, and not {sorted(unknown)}")
        return {key: made[key] for key in keys} if keys else made

    def metrics(self, regularization_losses: Any = None) -> dict[str, Any]:
        found = {"average_loss": HeadMetric(tf.metrics.mean, "costs weights"), **self._metrics()}
        if regularization_losses:
            found["regularization_loss"] = HeadMetric(tf.metrics.mean, "penalty none")
        return {self._key(key): metric for key, metric in found.items()}

    def update_metrics(
        self, eval_metrics: dict[str, Any], features: Any, logits: Any, labels: Any, regularization_losses: Any = None
    ) -> dict[str, Any]:
        tensors = self._terms(labels, logits, features) | self.predictions(logits) | {"none": None}
        tensors["penalty"] = tf.add_n(regularization_losses) if regularization_losses else None
        for key in self.metrics(regularization_losses):
            eval_metrics[key].update_state(tensors)
        return eval_metrics

    def _summarise(self, loss: Any, features: Any, logits: Any, labels: Any, regularization_losses: Any) -> None:
        tf.summary.scalar(self._key("loss"), loss)
        if self._reduction == tf.losses.Reduction.SUM:
            terms = self._terms(labels, logits, features)
            weights = terms["weights"] * tf.ones_like(terms["costs"])
            tf.summary.scalar(
                self._key("average_loss"), tf.reduce_sum(terms["costs"] * weights) / tf.reduce_sum(weights)
            )
        if regularization_losses:
            tf.summary.scalar(self._key("regularization_loss"), tf.add_n(regularization_losses))
