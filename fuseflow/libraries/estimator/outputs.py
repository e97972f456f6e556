"""What an exported model takes and gives: input receivers, and outputs that become signatures."""

from __future__ import annotations

import abc
from collections import namedtuple
from collections.abc import Callable, Mapping
from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export

DEFAULT_SIGNATURE = "serving_default"


def _by_name(tensors: Any, default: str, what: str, kinds: Any = None) -> dict[str, Any]:
    named = dict(tensors) if isinstance(tensors, Mapping) else {default: tensors}
    for key, tensor in named.items():
        if not isinstance(key, str) or not isinstance(tensor, kinds or (tf.Tensor, tf.SparseTensor)):
            raise ValueError(f"{what} must be a tensor or a dictionary of them by name, but has {key!r}: {tensor!r}")
    return named


@export("estimator.export.ExportOutput")
class ExportOutput(abc.ABC):
    @abc.abstractmethod
    def as_signature_def(self, receiver_tensors: Mapping[str, Any]) -> Any:
        """Raises ValueError if this kind of signature cannot have such inputs."""


def _examples_in(receiver_tensors: Mapping[str, Any]) -> Any:
    tensors = list(receiver_tensors.values())
    if len(tensors) != 1 or tensors[0].dtype != tf.string:
        raise ValueError(f"Classification and regression take one tensor of strings, not {receiver_tensors}")
    return tensors[0]


def _check_floats(tensor: Any, what: str) -> None:
    if not isinstance(tensor, tf.Tensor) or not tensor.dtype.is_floating:
        raise ValueError(f"{what} must be a tensor of floats, not {tensor!r}")


@export("estimator.export.ClassificationOutput")
class ClassificationOutput(ExportOutput):
    """The names of classes, their scores, or both."""

    def __init__(self, scores: Any = None, classes: Any = None) -> None:
        if scores is not None or classes is None:
            _check_floats(scores, "A classification's scores")
        if classes is not None and (not isinstance(classes, tf.Tensor) or classes.dtype != tf.string):
            raise ValueError(f"A classification's classes must be a tensor of strings, not {classes!r}")
        self.scores, self.classes = scores, classes

    def as_signature_def(self, receiver_tensors: Mapping[str, Any]) -> Any:
        return tf.saved_model.classification_signature_def(_examples_in(receiver_tensors), self.classes, self.scores)


@export("estimator.export.RegressionOutput")
class RegressionOutput(ExportOutput):
    def __init__(self, value: Any) -> None:
        _check_floats(value, "A regression's value")
        self.value = value

    def as_signature_def(self, receiver_tensors: Mapping[str, Any]) -> Any:
        return tf.saved_model.regression_signature_def(_examples_in(receiver_tensors), self.value)


@export("estimator.export.PredictOutput")
class PredictOutput(ExportOutput):
    """Any tensors, by name. A single one is named "output"."""

    def __init__(self, outputs: Any) -> None:
        if isinstance(outputs, Mapping):
            outputs = {"/".join(key) if isinstance(key, tuple) else key: x for key, x in outputs.items()}
        self.outputs = _by_name(outputs, "output", "A prediction", tf.Tensor)

    def as_signature_def(self, receiver_tensors: Mapping[str, Any]) -> Any:
        return tf.saved_model.predict_signature_def(receiver_tensors, self.outputs)


def _receiver_fields(receiver_tensors: Any, alternatives: Any) -> tuple[Any, Any]:
    if alternatives is not None:
        if not isinstance(alternatives, Mapping):
            raise ValueError(f"receiver_tensors_alternatives must be a dictionary, not {alternatives!r}")
        alternatives = {key: _by_name(x, "input", f"The alternative {key}") for key, x in alternatives.items()}
    return _by_name(receiver_tensors, "input", "receiver_tensors"), alternatives


_Receiver = namedtuple("_Receiver", "features receiver_tensors receiver_tensors_alternatives")


@export("estimator.export.ServingInputReceiver")
class ServingInputReceiver(_Receiver):
    """The tensors that a server feeds, and the dictionary of features that is made from them."""

    def __new__(cls, features: Any, receiver_tensors: Any, receiver_tensors_alternatives: Any = None) -> Self:
        fields = _receiver_fields(receiver_tensors, receiver_tensors_alternatives)
        return super().__new__(cls, _by_name(features, "feature", "features"), *fields)


@export("estimator.export.TensorServingInputReceiver")
class TensorServingInputReceiver(_Receiver):
    """The same for a model function whose features are one tensor."""

    def __new__(cls, features: Any, receiver_tensors: Any, receiver_tensors_alternatives: Any = None) -> Self:
        if not isinstance(features, tf.Tensor | tf.SparseTensor):
            raise ValueError(f"The features of a TensorServingInputReceiver must be one tensor, not {features!r}")
        return super().__new__(cls, features, *_receiver_fields(receiver_tensors, receiver_tensors_alternatives))


@export("estimator.export.build_parsing_serving_input_receiver_fn")
def build_parsing_serving_input_receiver_fn(
    feature_spec: Mapping[str, Any], default_batch_size: int | None = None
) -> Callable[[], ServingInputReceiver]:
    """For a server that is sent serialized Examples."""

    def receiver() -> ServingInputReceiver:
        examples = tf.placeholder(tf.string, [default_batch_size], "input_example_tensor")
        return ServingInputReceiver(tf.parse_example(examples, feature_spec), {"examples": examples})

    return receiver


@export("estimator.export.build_raw_serving_input_receiver_fn")
def build_raw_serving_input_receiver_fn(
    features: Mapping[str, Any], default_batch_size: int | None = None
) -> Callable[[], ServingInputReceiver]:
    """For a server that is sent the features themselves. These tensors give their dtypes, shapes and names."""

    def like(tensor: Any) -> Any:
        shape = tf.TensorShape([default_batch_size]).concatenate(tensor.shape[1:])
        return tf.placeholder(tensor.dtype, shape, tensor.op.name)

    def receiver() -> ServingInputReceiver:
        placeholders = {key: like(tensor) for key, tensor in features.items()}
        return ServingInputReceiver(placeholders, placeholders)

    return receiver


def signatures_of(receiver: Any, outputs: Mapping[str, ExportOutput]) -> dict[str, Any]:
    """One for each output and each way of receiving. Those that a server would refuse are left out."""
    ways = {"": receiver.receiver_tensors}
    ways |= {f"{name}:": tensors for name, tensors in (receiver.receiver_tensors_alternatives or {}).items()}
    signatures = {}
    for prefix, tensors in ways.items():
        for key, output in outputs.items():
            try:
                signatures[f"{prefix}{key}"] = output.as_signature_def(tensors)
            except ValueError as error:
                tf.logging.info("The signature %s%s is left out: %s", prefix, key, error)
    if DEFAULT_SIGNATURE not in signatures:
        tf.logging.warning("The export has no signature %s", DEFAULT_SIGNATURE)
    return signatures
