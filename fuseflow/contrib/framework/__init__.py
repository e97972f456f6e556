"""`tf.contrib.framework`: argument scopes, and the variables of a model."""

from fuseflow import argsort, is_tensor, sort
from fuseflow.contrib.framework import nest
from fuseflow.contrib.framework.arg_scopes import (
    add_arg_scope,
    arg_scope,
    arg_scoped_arguments,
    current_arg_scope,
    has_arg_scope,
)
from fuseflow.contrib.framework.checkpoints import init_from_checkpoint, list_variables, load_checkpoint, load_variable
from fuseflow.contrib.framework.variables import (
    add_model_variable,
    assign_from_checkpoint,
    assign_from_checkpoint_fn,
    assign_from_values,
    assign_from_values_fn,
    filter_variables,
    get_local_variables,
    get_model_variables,
    get_trainable_variables,
    get_unique_variable,
    get_variables,
    get_variables_by_name,
    get_variables_by_suffix,
    get_variables_to_restore,
    global_variable,
    local_variable,
    model_variable,
    variable,
)
from fuseflow.frontend.layers.modes import smart_cond, smart_constant_value
from fuseflow.namespaces import late_names as _late_names
from fuseflow.train import (
    assert_global_step,
    create_global_step,
    get_global_step,
    get_or_create_global_step,
)

__all__ = [
    "add_arg_scope", "add_model_variable", "arg_scope", "arg_scoped_arguments", "argsort", "assert_global_step",
    "assign_from_checkpoint", "assign_from_checkpoint_fn", "assign_from_values", "assign_from_values_fn",
    "create_global_step", "current_arg_scope", "filter_variables", "get_global_step", "get_local_variables",
    "get_model_variables", "get_or_create_global_step", "get_trainable_variables", "get_unique_variable",
    "get_variables", "get_variables_by_name", "get_variables_by_suffix", "get_variables_to_restore", "global_variable",
    "has_arg_scope", "init_from_checkpoint", "is_tensor", "list_variables", "load_checkpoint", "load_variable",
    "local_variable", "model_variable", "nest", "smart_cond", "smart_constant_value", "sort", "variable",
]  # fmt: skip

__getattr__ = _late_names(__name__, internal="arg_scopes checkpoints variables")
