"""The base of Keras's optimizers. Users subclass it, so its underscored hooks have TensorFlow's names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras import initializers
from fuseflow.libraries.keras.backend.graph_state import track_variable
from fuseflow.libraries.keras.backend.sessions import batch_get_value, batch_set_value, get_value, set_value
from fuseflow.libraries.keras.engine.weights import AUTO, checked_trainable, make_variable
from fuseflow.libraries.keras.optimizers import schedules
from fuseflow.libraries.keras.optimizers.schedules import LearningRateSchedule
from fuseflow.libraries.keras.serialization import has_arg
from fuseflow.libraries.objects.trackable import Trackable


def checked_gradients(loss: Any, params: Sequence[Any], grad_loss: Any = None) -> list[Any]:
    grads = tf.gradients(loss, list(params), grad_loss)
    for grad, param in zip(grads, params):
        if grad is None:
            raise ValueError(
                f"Variable {param} has `None` for gradient: the loss does not depend on it, or does so only through "
                "ops that have no gradient, such as argmax and round"
            )
    return grads


def clipped(optimizer: Any, grads: list[Any]) -> list[Any]:
    """Each gradient by itself, to the optimizer's `clipnorm` and `clipvalue` if it has them."""
    if hasattr(optimizer, "clipnorm"):
        grads = [grad if grad is None else tf.clip_by_norm(grad, optimizer.clipnorm) for grad in grads]
    if hasattr(optimizer, "clipvalue"):
        limit = optimizer.clipvalue
        grads = [grad if grad is None else tf.clip_by_value(grad, -limit, limit) for grad in grads]
    return grads


class WithWeights:
    """The state of an optimizer, as a list of arrays."""

    weights: Any

    def get_weights(self) -> list[Any]:
        return batch_get_value(self.weights)

    def set_weights(self, weights: Sequence[Any]) -> None:
        variables = self.weights
        if len(variables) != len(weights):
            raise ValueError(f"The optimizer has {len(variables)} weights, but `set_weights` got {len(weights)}")
        for variable, value in zip(variables, weights):
            if not variable.shape.is_compatible_with(np.shape(value)):
                raise ValueError(f"Optimizer weight shape {variable.shape} is not compatible with {np.shape(value)}")
        batch_set_value(zip(variables, weights))


@export("keras.optimizers.Optimizer")
class OptimizerV2(Trackable, WithWeights):
    """A subclass declares its settings with `_set_hyper`, and defines `_create_slots` and `_resource_apply_dense`.

    A setting that is a number becomes a variable, which its attribute gives and an assignment sets. One may also be a
    tensor, or a function that gives one. With `decay`, the rate is divided by `1 + decay * iterations`.
    """

    def __init__(self, name: str, **kwargs: Any) -> None:
        if unknown := kwargs.keys() - {"clipnorm", "clipvalue", "lr", "decay"}:
            raise TypeError(f"Unexpected keyword argument passed to optimizer: {', '.join(sorted(unknown))}")
        for key, value in kwargs.items():
            if isinstance(value, int | float) and value < 0:
                raise ValueError(f"Expected {key} >= 0, but it is {value}")
        self._hyper: dict[str, Any] = {}
        self._name, self._use_locking, self._initial_decay = name, True, kwargs.get("decay", 0.0)
        self._slots: dict[Any, dict[str, Any]] = {}
        self._slot_names: list[str] = []
        self._weights: list[Any] = []
        self._iterations: Any = None
        vars(self).update({key: kwargs[key] for key in ("clipnorm", "clipvalue") if kwargs.get(key) is not None})

    # Settings

    def __getattr__(self, name: str) -> Any:
        key = "learning_rate" if name == "lr" else name
        if key not in vars(self).get("_hyper", ()):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._get_hyper(key)

    def __setattr__(self, name: str, value: Any) -> None:
        key = "learning_rate" if name == "lr" else name
        if key in vars(self).get("_hyper", ()):
            self._set_hyper(key, value)
        else:
            super().__setattr__(name, value)

    def _set_hyper(self, name: str, value: Any) -> None:
        if isinstance(value, tf.Variable):
            self._track_trackable(value, name, overwrite=True)
        if isinstance(self._hyper.get(name), tf.Variable) and not (tf.is_tensor(value) or callable(value)):
            set_value(self._hyper[name], value)
        else:
            self._hyper[name] = value

    def _create_hypers(self) -> None:
        for name, value in sorted(self._hyper.items()):
            if not (tf.is_tensor(value) or callable(value)):
                self._hyper[name] = self.add_weight(name, [], None, tf.constant_initializer(value), trainable=False)

    def _get_hyper(self, name: str, dtype: Any = None) -> Any:
        self._create_hypers()
        value = self._hyper[name]
        if isinstance(value, LearningRateSchedule):
            return value
        value = self._call_if_callable(value)
        return value if dtype is None else tf.cast(value, dtype)

    def _call_if_callable(self, param: Any) -> Any:
        return param() if callable(param) else param

    def _decayed_lr(self, var_dtype: Any) -> Any:
        rate = self._get_hyper("learning_rate", var_dtype)
        if isinstance(rate, LearningRateSchedule):
            rate = tf.cast(rate(tf.cast(self.iterations, var_dtype)), var_dtype)
        if self._initial_decay > 0:
            rate /= 1.0 + self._get_hyper("decay", var_dtype) * tf.cast(self.iterations, var_dtype)
        return rate

    def _serialize_hyperparameter(self, hyperparameter_name: str) -> Any:
        value = self._hyper[hyperparameter_name]
        if isinstance(value, LearningRateSchedule):
            return schedules.serialize(value)
        return get_value(self._call_if_callable(value))

    def get_config(self) -> dict[str, Any]:
        return {"name": self._name} | {key: vars(self)[key] for key in ("clipnorm", "clipvalue") if key in vars(self)}

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        options = {"learning_rate" if key == "lr" else key: value for key, value in config.items()}
        if isinstance(options.get("learning_rate"), dict):
            options["learning_rate"] = schedules.deserialize(options["learning_rate"], custom_objects)
        return cls(**options)

    # State

    def add_weight(
        self,
        name: str,
        shape: Any,
        dtype: Any = None,
        initializer: Any = "zeros",
        trainable: bool | None = None,
        synchronization: Any = AUTO,
        aggregation: Any = tf.VariableAggregation.NONE,
    ) -> Any:
        """A new variable, which checkpoints keep under this name."""
        options = {"synchronization": synchronization, "aggregation": aggregation}
        start = initializers.get(initializer) if isinstance(initializer, str | dict) else initializer
        trainable = checked_trainable(trainable, synchronization)
        track_variable(made := make_variable(name, shape, dtype or tf.float32, start, trainable=trainable, **options))
        return self._track_trackable(made, name, overwrite=True)

    @property
    def iterations(self) -> Any:
        """The variable that counts the steps."""
        if self._iterations is None:
            self.iterations = self.add_weight("iter", [], tf.int64, trainable=False)
        return self._iterations

    @iterations.setter
    def iterations(self, variable: Any) -> None:
        if self._iterations is not None:
            raise RuntimeError("Cannot set `iterations` to a new Variable after the optimizer has made its own")
        self._iterations = variable
        self._weights.append(variable)

    def add_slot(self, var: Any, slot_name: str, initializer: Any = "zeros") -> Any:
        """The variable, like `var`, in which the optimizer keeps something for it. It is made if it is not there."""
        if slot_name not in self._slot_names:
            self._slot_names.append(slot_name)
        slots = self._slots.setdefault(var.op, {})
        if slot_name not in slots:
            start = initializers.get(initializer) if isinstance(initializer, str | dict) else initializer
            name, dtype = f"{var.op.name}/{slot_name}", var.dtype.base_dtype
            with tf.colocate_with(var):
                slots[slot_name] = made = make_variable(name, var.shape, dtype, start, trainable=False)
            track_variable(made)
            self._weights.append(made)
        return slots[slot_name]

    def get_slot(self, var: Any, slot_name: str) -> Any:
        return self._slots[var.op][slot_name]

    def get_slot_names(self) -> list[str]:
        return self._slot_names

    @property
    def weights(self) -> list[Any]:
        """The count of steps and the slots, in the order that they were made. The settings are not among them."""
        return self._weights

    def variables(self) -> list[Any]:
        return self._weights

    # Steps

    def get_gradients(self, loss: Any, params: Any) -> list[Any]:
        """The clipped gradients, none of which may be None."""
        with tf.name_scope(f"{self._name}/gradients", values=[loss]):
            return clipped(self, checked_gradients(loss, tf.nest.flatten(params)))

    def get_updates(self, loss: Any, params: Any) -> list[Any]:
        return [self.apply_gradients(zip(self.get_gradients(loss, params), params))]

    def _compute_gradients(self, loss: Any, var_list: Any, grad_loss: Any = None) -> list[tuple[Any, Any]]:
        value = self._call_if_callable(loss)
        variables = tf.nest.flatten(self._call_if_callable(var_list))
        with tf.name_scope(f"{self._name}/gradients", values=[value]):
            return list(zip(clipped(self, tf.gradients(value, variables, grad_loss)), variables))

    def minimize(self, loss: Any, var_list: Any, grad_loss: Any = None, name: str | None = None) -> Any:
        """An op that takes one step down the loss that a function gives."""
        return self.apply_gradients(self._compute_gradients(loss, var_list, grad_loss), name)

    def apply_gradients(self, grads_and_vars: Iterable[tuple[Any, Any]], name: str | None = None) -> Any:
        """An op that updates each variable whose gradient is not None, and then counts the step."""
        given = list(grads_and_vars)
        if not (pairs := [(grad, var) for grad, var in given if grad is not None]) and given:
            raise ValueError(f"No gradients provided for any variable: {[var.name for _, var in given]}")
        variables = [var for _, var in pairs]
        self._assert_valid_dtypes(variables)
        with tf.name_scope(self._name, values=variables):
            with tf.init_scope():
                count = self.iterations
                self._create_hypers()
                self._create_slots(variables)
            state = self._prepare(variables)
            with tf.name_scope(name or self._name):
                updates = [self._update(grad, var, state) for grad, var in pairs]
                with tf.control_dependencies([tf.group(updates)]):
                    return count.assign_add(1).op

    def _update(self, grad: Any, var: Any, state: Any) -> Any:
        with tf.name_scope(f"update_{var.op.name}"), tf.colocate_with(var):
            if isinstance(grad, tf.IndexedSlices):
                if var.constraint is not None:
                    raise RuntimeError(f"Cannot use a constraint function on {var.name}, whose gradient is sparse")
                options = {"apply_state": state} if has_arg(self._resource_apply_sparse, "apply_state") else {}
                return self._resource_apply_sparse_duplicate_indices(grad.values, var, grad.indices, **options)
            options = {"apply_state": state} if has_arg(self._resource_apply_dense, "apply_state") else {}
            update = self._resource_apply_dense(tf.convert_to_tensor(grad), var, **options)
            if var.constraint is None:
                return update
            with tf.control_dependencies([tf.group(update)]):
                return var.assign(var.constraint(var.read_value()))

    def _valid_dtypes(self) -> set[tf.DType]:
        return {tf.float16, tf.float32, tf.float64}

    def _assert_valid_dtypes(self, tensors: Iterable[Any]) -> None:
        for tensor in tensors:
            if tensor.dtype.base_dtype not in self._valid_dtypes():
                raise ValueError(f"Invalid type {tensor.dtype.base_dtype.name} for {tensor.name}: it must be a float")

    # What a subclass defines

    def _create_slots(self, var_list: Sequence[Any]) -> None:
        """Makes the slots of these variables."""

    def _prepare(self, var_list: Sequence[Any]) -> dict[tuple[str, Any], dict[str, Any]]:
        """By device and type, the tensors that the updates of one step share."""
        state: dict[tuple[str, Any], dict[str, Any]] = {(var.device, var.dtype.base_dtype): {} for var in var_list}
        for device, dtype in state:
            with tf.device(device):
                self._prepare_local(device, dtype, state)
        return state

    def _prepare_local(self, var_device: str, var_dtype: Any, apply_state: Any) -> None:
        if "learning_rate" in self._hyper:
            apply_state[var_device, var_dtype]["lr_t"] = self._decayed_lr(var_dtype)

    def _fallback_apply_state(self, var_device: str, var_dtype: Any) -> dict[str, Any]:
        self._prepare_local(var_device, var_dtype, state := {(var_device, var_dtype): dict[str, Any]()})
        return state[var_device, var_dtype]

    def _resource_apply_dense(self, grad: Any, handle: Any, apply_state: Any = None) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define _resource_apply_dense")

    def _resource_apply_sparse(self, grad: Any, handle: Any, indices: Any, apply_state: Any = None) -> Any:
        """Updates the rows `indices`, none of which repeats."""
        raise NotImplementedError(f"{type(self).__name__} does not define _resource_apply_sparse")

    def _resource_apply_sparse_duplicate_indices(self, grad: Any, handle: Any, indices: Any, **kwargs: Any) -> Any:
        distinct, places = tf.unique(indices)
        sums = tf.unsorted_segment_sum(grad, places, tf.shape(distinct)[0])
        return self._resource_apply_sparse(sums, handle, distinct, **kwargs)

    def _resource_scatter_add(self, x: Any, i: Any, v: Any) -> tf.Tensor:
        return tf.convert_to_tensor(tf.scatter_add(x, i, v))

    def _resource_scatter_update(self, x: Any, i: Any, v: Any) -> tf.Tensor:
        return tf.convert_to_tensor(tf.scatter_update(x, i, v))
