"""The losses as objects, which weigh the samples and reduce the batch."""

from __future__ import annotations

import inspect
from inspect import Parameter
from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.backend.sessions import get_value
from fuseflow.libraries.keras.losses import functions
from fuseflow.libraries.keras.losses.weighting import REDUCTIONS, compute_weighted_loss


@export("keras.losses.Loss")
class Loss:
    """The base of losses. A subclass defines `call`, which gives the loss of each sample."""

    def __init__(self, reduction: str = "auto", name: str | None = None) -> None:
        if reduction not in REDUCTIONS:
            raise ValueError(f"Invalid Reduction Key {reduction!r}. It must be one of {REDUCTIONS}")
        self.reduction, self.name = reduction, name

    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> tf.Tensor:
        label = self.name if self.name and self.name.isidentifier() else type(self).__name__
        with tf.name_scope(label.lstrip("_"), values=[y_true, y_pred, sample_weight]):
            return compute_weighted_loss(self.call(y_true, y_pred), sample_weight, self.reduction)

    def call(self, y_true: Any, y_pred: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define call")

    def get_config(self) -> dict[str, Any]:
        return {"reduction": self.reduction, "name": self.name}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


class LossFunctionWrapper(Loss):
    """A function of targets and predictions as a Loss. It gets `kwargs` too."""

    def __init__(self, fn: Any, reduction: str = "auto", name: str | None = None, **kwargs: Any) -> None:
        super().__init__(reduction, name)
        self.fn, self._fn_kwargs = fn, kwargs

    def call(self, y_true: Any, y_pred: Any) -> Any:
        return self.fn(y_true, y_pred, **self._fn_kwargs)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {key: get_value(value) for key, value in self._fn_kwargs.items()}


def wrapping(base: type, name: str, function: Any, module: str, /, **defaults: Any) -> Any:
    """A subclass of a wrapper for one function. Its constructor takes `defaults`, in their order, and nothing else."""
    parameters = [Parameter(key, Parameter.POSITIONAL_OR_KEYWORD, default=value) for key, value in defaults.items()]
    signature = inspect.Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *parameters])

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        given = signature.bind(self, *args, **kwargs).arguments
        base.__init__(given.pop("self"), function, **defaults | given)  # type: ignore[misc]

    vars(__init__)["__signature__"] = signature
    return type(name, (base,), {"__init__": __init__, "__doc__": function.__doc__, "__module__": module})


def _loss(class_name: str, function: Any, name: str | None = None, **options: Any) -> Any:
    options |= {"reduction": "auto", "name": name or function.__name__}
    return wrapping(LossFunctionWrapper, class_name, function, __name__, **options)


_SMOOTHED: dict[str, Any] = {"from_logits": False, "label_smoothing": 0}

BinaryCrossentropy = _loss("BinaryCrossentropy", functions.binary_crossentropy, **_SMOOTHED)
CategoricalCrossentropy = _loss("CategoricalCrossentropy", functions.categorical_crossentropy, **_SMOOTHED)
CategoricalHinge = _loss("CategoricalHinge", functions.categorical_hinge)
CosineSimilarity = _loss("CosineSimilarity", functions.cosine_proximity, "cosine_similarity", axis=-1)
Hinge = _loss("Hinge", functions.hinge)
Huber = _loss("Huber", functions.huber_loss, delta=1.0)
KLDivergence = _loss("KLDivergence", functions.kullback_leibler_divergence)
LogCosh = _loss("LogCosh", functions.logcosh)
MeanAbsoluteError = _loss("MeanAbsoluteError", functions.mean_absolute_error)
MeanAbsolutePercentageError = _loss("MeanAbsolutePercentageError", functions.mean_absolute_percentage_error)
MeanSquaredError = _loss("MeanSquaredError", functions.mean_squared_error)
MeanSquaredLogarithmicError = _loss("MeanSquaredLogarithmicError", functions.mean_squared_logarithmic_error)
Poisson = _loss("Poisson", functions.poisson)
SparseCategoricalCrossentropy = _loss(
    "SparseCategoricalCrossentropy", functions.sparse_categorical_crossentropy, from_logits=False
)
SquaredHinge = _loss("SquaredHinge", functions.squared_hinge)

BY_NAME = {kind.__name__: kind for kind in LossFunctionWrapper.__subclasses__()}
export_names(__name__, " ".join(BY_NAME), "keras.losses")
