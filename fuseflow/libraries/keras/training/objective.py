"""What `compile` asks for, and the tensors of the loss and the metrics that follow from it."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.libraries.keras import losses, metrics
from fuseflow.libraries.keras.backend.tensors import int_shape, is_placeholder, placeholder
from fuseflow.libraries.keras.engine.structures import computed_from, leaves, unique
from fuseflow.libraries.keras.losses import functions
from fuseflow.libraries.keras.losses.weighting import aligned, compute_weighted_loss
from fuseflow.libraries.keras.metrics import accuracies
from fuseflow.libraries.keras.metrics.base import Metric
from fuseflow.libraries.keras.metrics.means import Mean, MeanMetricWrapper
from fuseflow.libraries.keras.training.traces import Trace

_log = logging.getLogger("fuseflow")

_SAME_SHAPE = functions.mean_squared_error, functions.binary_crossentropy, functions.categorical_crossentropy


@dataclass
class Endpoint:
    """How one output is judged."""

    name: str
    shape: Any
    loss: Any
    weight: Any
    is_temporal: bool
    target: Any  # a tensor that the program supplies, if any
    loss_metric: Any = None
    metrics: list[tuple[Any, bool]] = field(default_factory=list)  # each with whether it is weighted

    @property
    def function(self) -> Any:
        return getattr(self.loss, "fn", None)

    @property
    def is_fed(self) -> bool:
        return self.loss is not None and (self.target is None or is_placeholder(self.target))

    def checked_target(self, target: Any, is_strict: bool) -> Any:
        """With `is_strict`, three losses refuse a target of another shape, which they would broadcast."""
        if self.shape is None or not isinstance(target, np.ndarray):
            return target
        if len(self.shape) == 1 and target.shape[1:] == (1,):  # a column would broadcast against a vector
            return target[:, 0]
        if self.function is functions.sparse_categorical_crossentropy and target.ndim == len(self.shape) - 1:
            return target[..., None]
        if not is_strict:
            return target
        if self.function is functions.categorical_crossentropy and target.shape[-1] == 1:
            raise ValueError(
                f"You are passing a target array of shape {target.shape} while using as loss "
                "`categorical_crossentropy`, which needs one-hot rows. Use `to_categorical`, or the loss "
                "`sparse_categorical_crossentropy`"
            )
        sizes = zip(target.shape[1:], self.shape[1:])
        if self.function in _SAME_SHAPE and any(wanted not in (None, size) for size, wanted in sizes):
            raise ValueError(
                f"A target array with shape {target.shape} was passed for the output {self.name} of shape "
                f"{self.shape}, but the loss `{self.function.__name__}` needs the two to be the same"
            )
        return target


def _each(given: Any, names: list[str], what: str, default: Any = None) -> list[Any]:
    """A setting for each output, from one for all, a list, or a dictionary by name."""
    if isinstance(given, Mapping):
        if unknown := given.keys() - set(names):
            raise ValueError(f"Unknown entries in the {what} dictionary: {sorted(unknown)}. The outputs are {names}")
        return [given.get(name, default) for name in names]
    if not isinstance(given, list | tuple):
        return [default if given is None else given] * len(names)
    if len(given) != len(names):
        raise ValueError(f"A list as `{what}` needs one entry for each of the model's {len(names)} outputs: {given}")
    return list(given)


def _as_loss(given: Any) -> Any:
    """A callable object is taken to do its own weighting and reducing."""
    found = losses.get(given)
    if isinstance(found, type):
        raise ValueError(f"The loss {found.__name__} is a class. Pass an instance of it")
    if isinstance(found, losses.Loss) or not hasattr(found, "__name__"):
        return found
    return losses.LossFunctionWrapper(found, "sum_over_batch_size", found.__name__)


def _metric_lists(given: Any, names: list[str]) -> list[list[Any]]:
    if not isinstance(given, list | tuple | Mapping | None):
        raise TypeError(f"Type of `metrics` argument not understood: expected a list or a dictionary, not {given!r}")
    if isinstance(given, Mapping) or any(isinstance(item, list) for item in given or ()):
        return [leaves(item) for item in _each(given, names, "metrics", [])]
    if len(names) == 1:
        return [list(given or ())]
    return [[x.from_config(x.get_config()) if isinstance(x, Metric) else x for x in given or ()] for _ in names]


def _named_metric(given: Any, end: Endpoint) -> tuple[str, Any]:
    """Accuracy and cross-entropy come in three kinds, of which the output and its loss choose one."""
    short = {"accuracy": "acc", "acc": "acc", "crossentropy": "ce", "ce": "ce"}.get(given if type(given) is str else "")
    if short is None:
        found = metrics.get(given)
        return getattr(found, "name", None) or getattr(found, "__name__", type(found).__name__), found
    is_binary = (end.shape and end.shape[-1] == 1) or end.function is functions.binary_crossentropy
    is_sparse = end.function is functions.sparse_categorical_crossentropy
    kind = "binary" if is_binary else "sparse_categorical" if is_sparse else "categorical"
    if short == "acc":
        return short, getattr(accuracies, f"{kind}_accuracy")
    return short, getattr(functions, f"{kind}_crossentropy")


class Compilation:
    """One call of `compile`. For a subclass, `resolve` waits until its outputs are known."""

    def __init__(self, model: Any, target_tensors: Any) -> None:
        self._model, self._target_tensors = model, None if target_tensors == [] else target_tensors
        self.frozen = {layer: layer.trainable for layer in model._all_layers()}
        self.ends: list[Endpoint] = []
        self.metrics: list[Any] = []
        self.loss_metrics: list[Any] = []

    def resolve(self, trace: Trace) -> None:
        model, names = self._model, self._model.output_names
        for name in [name for name in names if name not in model.loss] if isinstance(model.loss, Mapping) else ():
            if model.loss:
                _log.warning("The output %s has no loss, so `fit` and `evaluate` expect no data for it", name)
        if not isinstance(model.loss_weights, list | tuple | Mapping | None):
            raise TypeError(f"`loss_weights` must be a list or a dictionary, not {model.loss_weights!r}")
        modes = _each(model.sample_weight_mode, names, "sample_weight_mode")
        columns = (
            [int_shape(x) for x in trace.outputs],
            map(_as_loss, _each(model.loss, names, "loss")),
            _each(model.loss_weights, names, "loss_weights", 1.0),
            [mode == "temporal" for mode in modes],
            _each(self._target_tensors, names, "target_tensors"),
        )
        ends = [Endpoint(*row) for row in zip(names, *columns)]
        vars(model)["loss_functions"] = [end.loss for end in ends]
        lists = (_metric_lists(given, names) for given in (model._compile_metrics, model._compile_weighted_metrics))
        self.metrics, self.loss_metrics = [], []
        for end, plain, weighted in zip(ends, *lists):
            if end.loss is not None:
                if len(ends) > 1:
                    end.loss_metric = Mean(f"{end.name}_loss")
                    self.loss_metrics.append(end.loss_metric)
                prefix = f"{end.name}_" if len(ends) > 1 else ""
                end.metrics = [(metric, False) for metric in self._add_metrics(plain, end, prefix)]
                end.metrics += [(metric, True) for metric in self._add_metrics(weighted, end, f"{prefix}weighted_")]
        self.ends = ends
        self.judged = [end for end in ends if end.loss is not None]
        self.judged_names = [end.name for end in self.judged]
        self.fed_names = [end.name for end in ends if end.is_fed]

    def _add_metrics(self, listed: list[Any], end: Endpoint, prefix: str) -> list[Any]:
        """As in TensorFlow 1.15, of those with one name only the last counts."""
        named = dict(_named_metric(given, end) for given in listed)
        return [self._add_metric(name, found, prefix) for name, found in named.items()]

    def _add_metric(self, name: str, found: Any, prefix: str) -> Any:
        metric = found if isinstance(found, Metric) else MeanMetricWrapper(found, name)
        proposal, number, taken = prefix + name, 0, {other.name for other in self.metrics}
        while proposal in taken:
            number += 1
            proposal = f"{prefix}{name}_{number}"
        metric._name = proposal
        self.metrics.append(metric)
        return metric


Form = tuple[tuple[int | None, bool], ...]  # for each output with a loss: the rank of its target, and if it has weights


class Objective:
    """The loss and the metrics of a trace, for data of one form."""

    def __init__(self, model: Any, trace: Trace, form: Form) -> None:
        compilation: Compilation = model._compilation
        forms = dict(zip(compilation.judged_names, form))
        self.targets: list[Any] = []
        self.sample_weights: list[Any] = []
        results: dict[Any, Any] = {}
        terms = []
        for end, output in zip(compilation.ends, trace.outputs):
            if end.loss is None:
                continue
            target, weights = self._placeholders(end, output, *forms[end.name])
            mask = getattr(output, "_keras_mask", None)
            mask = None if mask is None else tf.cast(mask, output.dtype)
            weights = weights if mask is None else mask if weights is None else _product(mask, weights)
            with tf.name_scope("metrics"):
                for metric, is_weighted in end.metrics:
                    results[metric] = metric(target, output, sample_weight=weights if is_weighted else mask)
            with tf.name_scope("loss"), tf.name_scope(f"{end.name}_loss"):
                loss = _output_loss(end.loss, target, output, weights)
                terms.append(loss if type(end.weight) is float and end.weight == 1 else end.weight * loss)
                if end.loss_metric is not None:
                    results[end.loss_metric] = end.loss_metric(loss)
        self.total_loss = _total(terms, _added_losses(model, trace))
        for metric in model._added_metrics():
            reported = trace.own(metric._reported) or metric._reported
            results.setdefault(metric, (computed_from(trace.inputs, reported) or reported)[-1])
        self.results = [self.total_loss, *(results[metric] for metric in model._all_metrics())]

    def _placeholders(self, end: Endpoint, output: Any, rank: int | None, has_weights: bool) -> tuple[Any, Any]:
        target, weights = end.target, None
        if target is None:
            shape = None if rank is None else tf.TensorShape([None] * rank)
            target = tf.placeholder(output.dtype.base_dtype, shape, f"{end.name}_target")
        if end.is_fed:
            self.targets.append(target)
        if has_weights:
            weights = placeholder(ndim=1 + end.is_temporal, name=f"{end.name}_sample_weights")
            self.sample_weights.append(weights)
        return target, weights


def _product(mask: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
    mask, weights = aligned(mask, tf.cast(weights, mask.dtype))
    return mask * weights


def _output_loss(loss: Any, target: Any, output: Any, weights: Any) -> tf.Tensor:
    if not isinstance(loss, losses.Loss):
        return loss(target, output, sample_weight=weights)
    return compute_weighted_loss(loss.call(target, output), weights, loss.reduction)


def _added_losses(model: Any, trace: Trace) -> list[Any]:
    every = model.losses
    conditional = computed_from(trace.inputs, [loss for loss in every if not loss._unconditional_loss])
    return trace.own([loss for loss in every if loss._unconditional_loss]) + conditional


def _total(of_outputs: list[Any], added: list[Any]) -> tf.Tensor:
    if not (terms := of_outputs + added):
        raise ValueError("The model cannot be compiled because it has no loss to optimize")
    with tf.name_scope("loss"):
        total = sum((tf.cast(term, terms[0].dtype) for term in terms[1:]), terms[0])
        return total if total.shape.rank == 0 else tf.reduce_mean(total)


def updates_of(model: Any, trace: Trace, candidates: list[Any]) -> list[Any]:
    """Those that belong in a run of this trace."""
    conditional = computed_from(trace.inputs, [op for op in candidates if not op._unconditional_update])
    return unique(trace.own([op for op in candidates if op._unconditional_update]) + conditional)
