"""The standard collections of variables, and the ops that initialise them or ask whether they are."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.registry import not_differentiable, on_export, op
from fuseflow.frontend.graph.scopes import get_collection, name_scope
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import constant, group, no_op
from fuseflow.frontend.variables.updates import is_variable_initialized
from fuseflow.frontend.variables.variable import Variable
from fuseflow.ir import Value


@export("all_variables", "global_variables")
def global_variables(scope: str | None = None) -> list[Variable]:
    """The variables that make up the model's state; with `scope`, those whose names start with that pattern."""
    return get_collection(GraphKeys.GLOBAL_VARIABLES, scope)


@export("local_variables")
def local_variables(scope: str | None = None) -> list[Variable]:
    """The variables that are not saved, such as the counters of metrics."""
    return get_collection(GraphKeys.LOCAL_VARIABLES, scope)


@export("trainable_variables")
def trainable_variables(scope: str | None = None) -> list[Variable]:
    """The variables that optimizers update by default."""
    return get_collection(GraphKeys.TRAINABLE_VARIABLES, scope)


@export("model_variables")
def model_variables(scope: str | None = None) -> list[Variable]:
    """The variables that were marked as needed for inference."""
    return get_collection(GraphKeys.MODEL_VARIABLES, scope)


@export("moving_average_variables")
def moving_average_variables(scope: str | None = None) -> list[Variable]:
    """The variables of which a moving average is kept."""
    return get_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, scope)


@export("initialize_variables", "variables_initializer", "initializers.variables")
def variables_initializer(var_list: Iterable[Variable], name: str = "init") -> Operation:
    """An op that gives each of these variables its initial value."""
    initializers = [variable.initializer for variable in var_list or ()]
    return group(initializers, name=name) if initializers else no_op(name)


@export("global_variables_initializer", "initialize_all_variables", "initializers.global_variables")
def global_variables_initializer() -> Operation:
    """An op that initialises the global variables that exist now."""
    return variables_initializer(global_variables())


@export("initialize_local_variables", "local_variables_initializer", "initializers.local_variables")
def local_variables_initializer() -> Operation:
    """An op that initialises the local variables that exist now."""
    return variables_initializer(local_variables())


all_variables = global_variables
initialize_variables = variables_initializer
initialize_all_variables = global_variables_initializer
initialize_local_variables = local_variables_initializer


def _or_all(var_list: Iterable[Any] | None) -> list[Any]:
    return global_variables() + local_variables() if var_list is None else list(var_list)


@export("report_uninitialized_variables")
def report_uninitialized_variables(
    var_list: Iterable[Variable] | None = None, name: str = "report_uninitialized_variables"
) -> Tensor:
    """A vector of the names of those variables that have no value. By default it looks at all, global and local."""
    variables = _or_all(var_list)
    with name_scope(name, values=variables) as scope:
        flags = [is_variable_initialized(variable) for variable in variables]
        return make_op("UninitializedNames", flags, scope, names=tuple(variable.op.name for variable in variables))


@op("UninitializedNames", shape=lambda op: TensorShape([None]), dtype=always(dtypes.string))
def lower_uninitialized_names(b: Lowering, *flags: Value, names: tuple[str, ...]) -> Value:
    missing = [name.encode() for name, flag in zip(names, flags) if not b.static(flag, "a variable's state")]
    return b.constant(np.array(missing, object))


not_differentiable("UninitializedNames")


@export("assert_variables_initialized")
def assert_variables_initialized(var_list: Iterable[Variable] | None = None) -> Tensor | None:
    """A tensor that raises FailedPreconditionError if one of these variables has no value. None if there are none."""
    ranks = [make_op("Rank", [variable.read_value()]) for variable in _or_all(var_list)]
    return convert_to_tensor(ranks, name="stack") if len(ranks) > 1 else ranks[0] if ranks else None


@on_export("UninitializedNames")
def export_uninitialized_names(op: Operation, *flags: Tensor) -> Tensor:
    names = constant(list(op.attrs["names"]), dtypes.string)
    return arrays.gather(names, arrays.where(~arrays.stack(flags))[:, 0]) if flags else names
