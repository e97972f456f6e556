"""The private ways to make state: `resource_variable_ops`, `slot_creator`, `moving_averages` and `lookup_ops`."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.inputs import tables
from fuseflow.frontend.train import slots
from fuseflow.frontend.train.moving_averages import assign_moving_average
from fuseflow.frontend.variables.variable import Variable, VariableMetaclass

_RESOURCES = "python.ops.resource_variable_ops"
_SLOTS = "python.training.slot_creator"


class _ByKind(VariableMetaclass):
    """fuseflow has one class for both kinds of variable, and each instance knows which it is."""

    def __instancecheck__(cls, instance: Any) -> bool:
        if cls is RefVariable or cls is ResourceVariable:
            return isinstance(instance, Variable) and instance._use_resource == (cls is ResourceVariable)
        return super().__instancecheck__(instance)


@export("python.ops.variables.RefVariable")
class RefVariable(Variable, metaclass=_ByKind):
    """A variable that is read when the op that uses it runs."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, use_resource=False)  # type: ignore[misc]


@export(f"{_RESOURCES}.ResourceVariable", f"{_RESOURCES}.BaseResourceVariable")
class ResourceVariable(Variable, metaclass=_ByKind):
    """A variable of which each use is a read of its own."""

    def __init__(
        self,
        initial_value: Any = None,
        trainable: bool | None = None,
        collections: Any = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        dtype: Any = None,
        variable_def: Any = None,
        **kwargs: Any,
    ) -> None:
        first = initial_value, trainable, collections, validate_shape, caching_device, name, variable_def, dtype
        super().__init__(*first, use_resource=True, **kwargs)


@export(f"{_RESOURCES}.is_resource_variable")
def is_resource_variable(var: Any) -> bool:
    return isinstance(var, ResourceVariable)


@export(f"{_SLOTS}.create_slot")
def create_slot(primary: Any, val: Any, name: str, colocate_with_primary: bool = True) -> Variable:
    """A variable named "<primary>/<name>" that starts as `val`."""
    return slots.create_slot(primary, tf.convert_to_tensor(val), name, colocate=colocate_with_primary)


@export(f"{_SLOTS}.create_slot_with_initializer")
def create_slot_with_initializer(
    primary: Any, initializer: Any, shape: Any, dtype: Any, name: str, colocate_with_primary: bool = True
) -> Variable:
    return slots.create_slot(primary, initializer, name, shape, dtype, colocate_with_primary)


@export(f"{_SLOTS}.create_zeros_slot")
def create_zeros_slot(primary: Any, name: str, dtype: Any = None, colocate_with_primary: bool = True) -> Variable:
    """A slot of zeros with the shape of `primary`."""
    if dtype is None or primary.dtype.base_dtype == dtype:
        return slots.create_filled_slot(primary, 0, name, colocate_with_primary)
    if primary.shape.is_fully_defined():
        return slots.create_slot(primary, tf.zeros_initializer(), name, primary.shape, dtype, colocate_with_primary)
    first_value = primary.initialized_value() if isinstance(primary, Variable) else primary
    return create_slot(primary, tf.zeros_like(first_value, dtype), name, colocate_with_primary)


@export("python.training.moving_averages.weighted_moving_average")
def weighted_moving_average(
    value: Any, decay: Any, weight: Any, truediv: bool = True, collections: Any = None, name: str | None = None
) -> Tensor:
    """The moving average of `value * weight` over that of `weight`. Running it updates both."""
    with tf.variable_scope(name, "WeightedMovingAvg", [value, weight, decay]) as scope:
        averages = []
        for label, like, x in (("value_x_weight", value, value * weight), ("weight", weight, weight)):
            zeros = tf.zeros_initializer()
            variable = tf.get_variable(label, like.shape, like.dtype, zeros, trainable=False, collections=collections)
            averages.append(assign_moving_average(variable, x, decay, zero_debias=False))
        return (tf.truediv if truediv else tf.div)(averages[0], averages[1], name=scope.name)


@export("python.ops.lookup_ops.HashTable")
class HashTable(tables.HashTable):
    """Unlike that of `tf.contrib.lookup`, it takes no shared name."""

    def __init__(self, initializer: Any, default_value: Any, name: str | None = None) -> None:
        super().__init__(initializer, default_value, name=name)
