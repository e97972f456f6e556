"""What a model function gives its Estimator."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.estimator.outputs import DEFAULT_SIGNATURE, ExportOutput, PredictOutput

LOSS_METRIC_KEY, AVERAGE_LOSS_METRIC_KEY = "loss", "average_loss"

export_names(__name__, "LOSS_METRIC_KEY AVERAGE_LOSS_METRIC_KEY", "python.estimator.model_fn")


@export("estimator.ModeKeys")
class ModeKeys:
    TRAIN, EVAL, PREDICT = "train", "eval", "infer"


_NEEDED = {ModeKeys.TRAIN: ("loss", "train_op"), ModeKeys.EVAL: ("loss",), ModeKeys.PREDICT: ("predictions",)}


def checked_hooks(hooks: Iterable[Any] | None) -> list[Any]:
    found = list(hooks or ())
    if strangers := [hook for hook in found if not isinstance(hook, tf.train.SessionRunHook)]:
        raise TypeError(f"A hook must be a SessionRunHook, not {strangers[0]!r}")
    return found


def _check_elements(what: str, elements: Iterable[Any], allows_ops: bool = False) -> None:
    for element in elements:
        is_op = allows_ops and isinstance(element, tf.Operation)
        if not is_op and not isinstance(element, tf.Tensor | tf.Variable | tf.SparseTensor):
            raise TypeError(f"{what} must be {'an op or ' if allows_ops else ''}a tensor, not {element!r}")
        if element.graph is not tf.get_default_graph():
            raise ValueError(f"{what} is not of the default graph. Make it within the model function: {element!r}")


def _metric_pair(name: str, metric: Any) -> tuple[Any, Any]:
    """A value and the op that updates it, from such a pair or from a metric of Keras."""
    if hasattr(metric, "update_state"):
        if not metric.updates:
            raise ValueError(f"The metric {name} has not been given anything: call its update_state")
        for variable in metric.variables:
            if variable not in tf.local_variables():
                tf.add_to_collection(tf.GraphKeys.LOCAL_VARIABLES, variable)
        return metric.result(), tf.group(*metric.updates)
    if not isinstance(metric, tuple) or len(metric) != 2:
        raise TypeError(f"The metric {name} must be a value and its update op, or a Keras metric, not {metric!r}")
    _check_elements(f"The metric {name}", tf.nest.flatten(metric), allows_ops=True)
    return metric


def _checked_outputs(outputs: Any, predictions: Any) -> dict[str, ExportOutput]:
    if outputs is None:
        return {DEFAULT_SIGNATURE: PredictOutput(predictions)}
    if not isinstance(outputs, Mapping) or not all(isinstance(each, ExportOutput) for each in outputs.values()):
        raise TypeError(f"export_outputs must be a dictionary of ExportOutputs, not {outputs!r}")
    if len(outputs) > 1 and DEFAULT_SIGNATURE not in outputs:
        raise ValueError(f"One of several export_outputs must have the name {DEFAULT_SIGNATURE}")
    return {**outputs, DEFAULT_SIGNATURE: next(iter(outputs.values()))} if len(outputs) == 1 else dict(outputs)


class _Fields(NamedTuple):
    mode: Any
    predictions: Any
    loss: Any
    train_op: Any
    eval_metric_ops: Any
    export_outputs: Any
    training_chief_hooks: Any
    training_hooks: Any
    scaffold: Any
    evaluation_hooks: Any
    prediction_hooks: Any


@export("estimator.EstimatorSpec")
class EstimatorSpec(_Fields):
    """Training needs `loss` and `train_op`, evaluation `loss`, and prediction `predictions`."""

    def __new__(
        cls,
        mode: str,
        predictions: Any = None,
        loss: Any = None,
        train_op: Any = None,
        eval_metric_ops: Mapping[str, Any] | None = None,
        export_outputs: Mapping[str, ExportOutput] | None = None,
        training_chief_hooks: Iterable[Any] | None = None,
        training_hooks: Iterable[Any] | None = None,
        scaffold: Any = None,
        evaluation_hooks: Iterable[Any] | None = None,
        prediction_hooks: Iterable[Any] | None = None,
    ) -> Self:
        given = {"predictions": predictions, "loss": loss, "train_op": train_op}
        if missing := [name for name in _NEEDED.get(mode, ()) if given[name] is None]:
            raise ValueError(f"An EstimatorSpec for the mode {mode!r} needs {' and '.join(missing)}")
        for name, value in given.items():
            elements = value.values() if name == "predictions" and isinstance(value, Mapping) else [value]
            _check_elements(name, [] if value is None else elements, allows_ops=name == "train_op")
        if loss is not None and loss.shape.num_elements() not in (None, 1):
            raise ValueError(f"The loss must be a scalar, but has the shape {loss.shape}")
        if not isinstance(eval_metric_ops, Mapping | None):
            raise TypeError(f"eval_metric_ops must be a dictionary, not {eval_metric_ops!r}")
        if not isinstance(scaffold, tf.train.Scaffold | None):
            raise TypeError(f"scaffold must be a Scaffold, not {scaffold!r}")
        return super().__new__(
            cls,
            mode,
            {} if predictions is None else predictions,
            loss if loss is None or loss.shape.ndims == 0 else tf.reshape(loss, []),
            train_op,
            {name: _metric_pair(name, metric) for name, metric in (eval_metric_ops or {}).items()},
            _checked_outputs(export_outputs, predictions) if mode == ModeKeys.PREDICT else export_outputs,
            tuple(checked_hooks(training_chief_hooks)),
            tuple(checked_hooks(training_hooks)),
            scaffold or tf.train.Scaffold(),
            tuple(checked_hooks(evaluation_hooks)),
            tuple(checked_hooks(prediction_hooks)),
        )

    def _replace(self, **changes: Any) -> Self:
        """The new fields are checked as the first were."""
        if changes.get("mode", self.mode) != self.mode:
            raise ValueError("The mode of an EstimatorSpec cannot be changed")
        return type(self)(**(self._asdict() | changes))
