"""Exponential moving averages of variables and tensors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor, is_tensor
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import (
    add_to_collection,
    colocate_with,
    get_collection,
    get_default_graph,
    init_scope,
    name_scope,
)
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import maths
from fuseflow.frontend.ops.basic import group
from fuseflow.frontend.train import slots
from fuseflow.frontend.variables import initializers
from fuseflow.frontend.variables.sharing import get_variable, variable_scope
from fuseflow.frontend.variables.updates import assign_sub
from fuseflow.frontend.variables.variable import Variable


def assign_moving_average(
    variable: Any, value: Any, decay: Any, zero_debias: bool = True, name: str | None = None
) -> Tensor:
    """Moves `variable` by `1 - decay` of the way to `value`, and gives its new value.

    With `zero_debias`, it becomes a weighted mean of the values alone, in which its initial value has no part.
    """
    with name_scope(name, "AssignMovingAvg", [variable, value, decay]) as scope, colocate_with(variable):
        share = maths.cast(convert_to_tensor(1.0 - decay, name="decay"), variable.dtype.base_dtype)
        change = variable - _debiased(variable, value, share) if zero_debias else (variable - value) * share
        return assign_sub(variable, change, name=scope)


def _debiased(variable: Any, value: Any, share: Tensor) -> Tensor:
    """Updates a hidden average that starts at zero, and divides it by the total weight of the values in it."""
    with variable_scope(variable.op.name) as scope:
        with init_scope():
            biased = _hidden_variable(scope, "biased", variable.shape, variable.dtype.base_dtype)
            count = _hidden_variable(scope, "local_step", [], variable.dtype.base_dtype)
        return biased.assign_sub((biased - value) * share) / (1 - (1.0 - share) ** count.assign_add(1))


def _hidden_variable(scope: Any, name: str, shape: Any, dtype: Any) -> Variable:
    # One variable may be given several updates, each with its own hidden state, unless the scope shares them.
    taken = set() if scope.reuse else {var.op.name for var in scope.global_variables()}
    unique, number = name, 0
    while f"{scope.name}/{unique}" in taken:
        number += 1
        unique = f"{name}_{number}"
    return get_variable(unique, shape, dtype, initializers.Zeros(), trainable=False)


@export("train.ExponentialMovingAverage")
class ExponentialMovingAverage:
    """Keeps moving averages in variables of their own. That of a variable starts as it does, and a tensor's at zero.

    With `num_updates`, the decay is at most `(1 + num_updates) / (10 + num_updates)`. `zero_debias` corrects the
    averages of tensors for their start.
    """

    def __init__(
        self, decay: Any, num_updates: Any = None, zero_debias: bool = False, name: str = "ExponentialMovingAverage"
    ) -> None:
        self._decay, self._num_updates, self._zero_debias, self._name = decay, num_updates, zero_debias, name
        self._averages: dict[Any, Variable] = {}

    @property
    def name(self) -> str:
        return self._name

    def apply(self, var_list: Iterable[Any] | None = None) -> Operation:
        """An op that updates the averages of `var_list`, which is the trainable variables by default."""
        var_list = get_collection(GraphKeys.TRAINABLE_VARIABLES) if var_list is None else list(var_list)
        for var in var_list:
            if not (is_tensor(var) and var.dtype.is_floating):
                raise TypeError(f"Only floating-point variables and tensors can be averaged, not {var!r}")
            if var not in self._averages:
                with var.graph.as_default(), init_scope():
                    self._averages[var] = self._make_average(var)
        with name_scope(self._name, values=var_list) as scope:
            decay = convert_to_tensor(self._decay, name="decay")
            if self._num_updates is not None:
                count = maths.cast(self._num_updates, dtypes.float32, name="num_updates")
                decay = maths.minimum(decay, maths.cast((1.0 + count) / (10.0 + count), decay.dtype.base_dtype))
            updates = []
            for var in var_list:
                zero_debias = self._zero_debias and not isinstance(var, Variable)
                updates.append(assign_moving_average(self._averages[var], var, decay, zero_debias))
            return group(*updates, name=scope)

    def _make_average(self, var: Any) -> Variable:
        if not isinstance(var, Variable):
            return slots.create_filled_slot(var, 0, self._name, colocate=var.op.type == "VariableV2")
        add_to_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, var)
        return slots.create_slot(var, var.initialized_value(), self._name, dtype=var.dtype.base_dtype)

    def average(self, var: Any) -> Variable | None:
        """The variable that holds the average of `var`, or None if it was never given to `apply`."""
        return self._averages.get(var)

    def average_name(self, var: Any) -> str:
        """The name that the average of `var` has, or would be given."""
        if var in self._averages:
            return self._averages[var].op.name
        return get_default_graph().unique_name(f"{var.op.name}/{self._name}", mark_as_used=False)

    def variables_to_restore(self, moving_avg_variables: Iterable[Variable] | None = None) -> dict[str, Variable]:
        """All global variables by their names in a checkpoint, where those that are averaged take their averages'.

        By default, the trainable variables and all that were given to `apply` count as averaged.
        """
        if moving_avg_variables is None:
            keys = GraphKeys.TRAINABLE_VARIABLES, GraphKeys.MOVING_AVERAGE_VARIABLES
            moving_avg_variables = [var for key in keys for var in get_collection(key)]
        averaged = dict.fromkeys(moving_avg_variables)
        names = {self.average_name(var): var for var in averaged}
        for var in get_collection(GraphKeys.GLOBAL_VARIABLES):
            if var not in averaged:
                names.setdefault(var.op.name, var)
        return names
