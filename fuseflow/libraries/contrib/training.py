"""`tf.contrib.training`: hyperparameters, and the op of a training step."""

from __future__ import annotations

import json
import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export

GLOBAL_STEP = 0  # as an argument, it stands for the graph's global step, where None means that none is counted

Gradients = Iterable[tuple[Any, Any]]

# One assignment of a comma-separated list: `a=1`, `a=[1,2]` or `a[0]=1`.
_ASSIGNMENT = re.compile(
    r"(?P<name>[a-zA-Z][\w.]*)(?:\[\s*(?P<index>\d+)\s*\])?\s*=\s*(?:(?P<one>[^,\[]*)|\[(?P<many>[^\]]*)\])(?:$|,\s*)"
)


@export("contrib.training.HParams")
class HParams:
    """Hyperparameters as attributes. Each keeps the type of its first value."""

    def __init__(self, hparam_def: Any = None, model_structure: Any = None, **kwargs: Any) -> None:
        if hparam_def is not None:
            raise NotImplementedError("HParams cannot be made from an HParamDef. Pass the values as keywords.")
        self._hparam_types: dict[str, tuple[type, bool]] = {}  # the type, and whether the value is a list of them
        self._model_structure = model_structure
        for name, value in kwargs.items():
            self.add_hparam(name, value)

    def add_hparam(self, name: str, value: Any) -> None:
        if getattr(self, name, None) is not None:
            raise ValueError(f"Hyperparameter name is reserved: {name}")
        is_list = isinstance(value, list | tuple)
        if is_list and not value:
            raise ValueError(f"Multi-valued hyperparameters cannot be empty: {name}")
        self._hparam_types[name] = type(value[0] if is_list else value), is_list
        setattr(self, name, value)

    def set_hparam(self, name: str, value: Any) -> None:
        """Changes a hyperparameter to a value of its type. An unknown name raises KeyError."""
        kind, is_list = self._hparam_types[name]
        if is_list != isinstance(value, list):
            raise ValueError(
                f"Hyperparameter {name} must {'' if is_list else 'not '}be given a list, but got {value!r}"
            )
        setattr(self, name, [_converted(name, kind, x) for x in value] if is_list else _converted(name, kind, value))

    def del_hparam(self, name: str) -> None:
        if self._hparam_types.pop(name, None):
            delattr(self, name)

    def override_from_dict(self, values_dict: Mapping[str, Any]) -> HParams:
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    def set_from_map(self, values_map: Mapping[str, Any]) -> HParams:
        return self.override_from_dict(values_map)

    def parse(self, values: str) -> HParams:
        """Overrides values from text such as "rate=0.1,sizes=[8,4],name=abc"."""
        found: dict[str, Any] = {}
        position = 0
        while position < len(values):
            if not (match := _ASSIGNMENT.match(values, position)):
                raise ValueError(f"Malformed hyperparameter value: {values[position:]}")
            name, position = match["name"], match.end()
            if name not in self._hparam_types:
                raise ValueError(f"Unknown hyperparameter type for {name}")
            if match["index"] is not None:
                raise ValueError(f"An element of the hyperparameter {name} cannot be set by itself")
            if name in found:
                raise ValueError(f"Multiple assignments to variable '{name}' in {values}")
            kind = self._hparam_types[name][0]
            if match["many"] is None:
                found[name] = _parsed(name, kind, match["one"])
            else:
                found[name] = [_parsed(name, kind, text) for text in re.split("[ ,]", match["many"]) if text]
        return self.override_from_dict(found)

    def parse_json(self, values_json: str) -> HParams:
        return self.override_from_dict(json.loads(values_json))

    def to_json(self, indent: Any = None, separators: Any = None, sort_keys: bool = False) -> str:
        return json.dumps(self.values(), indent=indent, separators=separators, sort_keys=sort_keys)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._hparam_types}

    def get(self, key: str, default: Any = None) -> Any:
        return getattr(self, key) if key in self else default

    def get_model_structure(self) -> Any:
        return self._model_structure

    def set_model_structure(self, model_structure: Any) -> None:
        self._model_structure = model_structure

    def __contains__(self, key: str) -> bool:
        return key in self._hparam_types

    def __str__(self) -> str:
        return ",".join(f"{name}={value}" for name, value in self.values().items())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({sorted(self.values().items())})"


def _converted(name: str, kind: type, value: Any) -> Any:
    """`value` as a `kind`, if nothing is lost by that."""
    if kind is type(None):
        return value
    families: tuple[Any, ...] = (str | bytes, numbers.Integral, numbers.Number)
    loses = any(issubclass(kind, family) and not isinstance(value, family) for family in families)
    if loses or issubclass(kind, bool) != isinstance(value, bool):
        raise ValueError(f"Could not cast hparam '{name}' of type '{kind.__name__}' from value {value!r}")
    return value if isinstance(value, kind) else kind(value)


def _parsed(name: str, kind: type, text: str) -> Any:
    try:
        if kind is bool:
            return text in ("true", "True") if text in ("true", "True", "false", "False") else bool(int(text))
        return kind(text)
    except (TypeError, ValueError):
        raise ValueError(f"Could not parse hparam '{name}' of type '{kind.__name__}' with value '{text}'") from None


def _on_values(function: Callable[[Any], Any], gradient: Any) -> Any:
    """A function of a gradient, or of the rows of a sparse one."""
    if isinstance(gradient, tf.IndexedSlices):
        return tf.IndexedSlices(function(gradient.values), gradient.indices, gradient.dense_shape)
    return None if gradient is None else function(gradient)


@export("contrib.training.clip_gradient_norms", "contrib.slim.learning.clip_gradient_norms")
def clip_gradient_norms(gradients_to_variables: Gradients, max_norm: Any) -> list[tuple[Any, Any]]:
    """Clips each gradient by its own norm."""
    return [(_on_values(lambda x: tf.clip_by_norm(x, max_norm), grad), var) for grad, var in gradients_to_variables]


@export("contrib.training.multiply_gradients", "contrib.slim.learning.multiply_gradients")
def multiply_gradients(grads_and_vars: Gradients, gradient_multipliers: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    """Scales the gradients of the variables that `gradient_multipliers` holds or names."""

    def scaled(grad: Any, var: Any) -> Any:
        keys = [key for key in (var, var.op.name, var.name) if key in gradient_multipliers]
        if not keys:
            return grad
        if grad is None:
            raise ValueError(f"Requested multiple of `None` gradient, for {var.op.name}")
        return _on_values(lambda x: x * tf.cast(gradient_multipliers[keys[0]], x.dtype), grad)

    return [(scaled(grad, var), var) for grad, var in grads_and_vars]


@export("contrib.training.add_gradients_summaries", "contrib.slim.learning.add_gradients_summaries")
def add_gradients_summaries(grads_and_vars: Gradients) -> list[tf.Tensor]:
    """A histogram and the norm of each gradient."""
    summaries = []
    for grad, var in grads_and_vars:
        if grad is not None:
            values = grad.values if isinstance(grad, tf.IndexedSlices) else grad
            summaries.append(tf.summary.histogram(f"{var.op.name}_gradient", values))
            summaries.append(tf.summary.scalar(f"{var.op.name}_gradient_norm", tf.global_norm([values])))
    return summaries


@export("contrib.training.create_train_op")
def create_train_op(
    total_loss: Any,
    optimizer: Any,
    global_step: Any = GLOBAL_STEP,
    update_ops: Any = None,
    variables_to_train: Any = None,
    transform_grads_fn: Callable[[Any], Any] | None = None,
    summarize_gradients: bool = False,
    gate_gradients: int = tf.train.Optimizer.GATE_OP,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    check_numerics: bool = True,
) -> tf.Tensor:
    """The loss, as a tensor that runs `update_ops` (by default UPDATE_OPS) and a step of the optimizer."""
    if isinstance(global_step, int):
        global_step = tf.train.get_or_create_global_step()
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS) if update_ops is None else update_ops):
        total_loss = tf.identity(total_loss)
    grads = optimizer.compute_gradients(
        total_loss,
        variables_to_train,
        gate_gradients=gate_gradients,
        aggregation_method=aggregation_method,
        colocate_gradients_with_ops=colocate_gradients_with_ops,
    )
    if transform_grads_fn:
        grads = transform_grads_fn(grads)
    if summarize_gradients:
        with tf.name_scope("summarize_grads"):
            add_gradients_summaries(grads)
    step = optimizer.apply_gradients(grads, global_step)
    with tf.name_scope("train_op"):
        if check_numerics:
            total_loss = tf.check_numerics(total_loss, "LossTensor is inf or nan")
        with tf.control_dependencies([step]):
            train_op = tf.identity(total_loss, "control_dependency")
    tf.add_to_collection(tf.GraphKeys.TRAIN_OP, train_op)
    return train_op
