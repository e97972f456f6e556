"""`tf.keras.optimizers.schedules`: the schedules of `tf.train`, as objects that are called with the step."""

from __future__ import annotations

import inspect
from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.frontend.train import schedules as functions
from fuseflow.libraries.keras.serialization import deserialize_keras_object, serialize_keras_object


@export("keras.optimizers.schedules.LearningRateSchedule")
class LearningRateSchedule:
    """A function from the number of steps taken to the rate, which has a configuration."""

    def __call__(self, step: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define __call__")

    def get_config(self) -> dict[str, Any]:
        raise NotImplementedError(f"{type(self).__name__} does not define get_config")

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


class _OfFunction(LearningRateSchedule):
    """Its arguments are those of `_function` but for the step, and are kept as attributes."""

    _function: Any
    _step: str
    __signature__: inspect.Signature

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        given = self.__signature__.bind(*args, **kwargs)
        given.apply_defaults()
        vars(self).update(options := given.arguments)
        if "values" in options and len(options["boundaries"]) != len(options["values"]) - 1:
            raise ValueError("The length of boundaries should be 1 less than the length of values")

    def get_config(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__signature__.parameters}

    def __call__(self, step: Any) -> Any:
        options = {
            name.removeprefix("initial_") if name == _RATE else name: x
            for name, x in _OfFunction.get_config(self).items()
        }
        if "boundaries" in options:
            step = tf.convert_to_tensor(step)
            options["boundaries"] = [tf.cast(boundary, step.dtype.base_dtype) for boundary in options["boundaries"]]
        return type(self)._function(**options, **{self._step: step})


_RATE = "initial_learning_rate"


def _schedule(name: str, function: Any) -> Any:
    parameters = dict(inspect.signature(function).parameters)
    step = parameters.pop("global_step", None) or parameters.pop("x")
    renamed = [p.replace(name=_RATE) if p.name == "learning_rate" else p for p in parameters.values()]
    own = {"_function": function, "_step": step.name, "__signature__": inspect.Signature(renamed)}
    return type(name, (_OfFunction,), own | {"__doc__": function.__doc__, "__module__": __name__})


ExponentialDecay = _schedule("ExponentialDecay", functions.exponential_decay)
InverseTimeDecay = _schedule("InverseTimeDecay", functions.inverse_time_decay)
PiecewiseConstantDecay = _schedule("PiecewiseConstantDecay", functions.piecewise_constant)
PolynomialDecay = _schedule("PolynomialDecay", functions.polynomial_decay)
CosineDecay = _schedule("CosineDecay", functions.cosine_decay)
CosineDecayRestarts = _schedule("CosineDecayRestarts", functions.cosine_decay_restarts)
LinearCosineDecay = _schedule("LinearCosineDecay", functions.linear_cosine_decay)
NoisyLinearCosineDecay = _schedule("NoisyLinearCosineDecay", functions.noisy_linear_cosine_decay)

_BY_NAME = {kind.__name__: kind for kind in _OfFunction.__subclasses__()}
export_names(__name__, " ".join(name for name in _BY_NAME if "Cosine" not in name), "keras.optimizers.schedules")
export_names(__name__, " ".join(name for name in _BY_NAME if "Cosine" in name), "keras.experimental")


@export("keras.optimizers.schedules.serialize")
def serialize(learning_rate_schedule: Any) -> Any:
    """A schedule's class name and configuration."""
    return serialize_keras_object(learning_rate_schedule)


@export("keras.optimizers.schedules.deserialize")
def deserialize(config: Any, custom_objects: Any = None) -> Any:
    """Undoes `serialize`."""
    return deserialize_keras_object(config, _BY_NAME, custom_objects, "decay")
