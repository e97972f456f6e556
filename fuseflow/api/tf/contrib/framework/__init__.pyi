"""`tf.contrib.framework`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.framework import (nest as nest)
from fuseflow.frontend.control.modes import (smart_cond as smart_cond, smart_constant_value as smart_constant_value)
from fuseflow.frontend.graph.conversion import (is_tensor as is_tensor)
from fuseflow.frontend.ops.arrays.sorting import (argsort as argsort, sort as sort)
from fuseflow.frontend.saving.warm_starting import (load_embedding_initializer as load_embedding_initializer)
from fuseflow.frontend.variables.global_step import (
    assert_global_step as assert_global_step, create_global_step as create_global_step,
    get_global_step as get_global_step, get_or_create_global_step as get_or_create_global_step,
)
from fuseflow.libraries.contrib.framework.arg_scopes import (
    add_arg_scope as add_arg_scope, arg_scope as arg_scope, arg_scoped_arguments as arg_scoped_arguments,
    current_arg_scope as current_arg_scope, has_arg_scope as has_arg_scope,
)
from fuseflow.libraries.contrib.framework.checkpoints import (
    init_from_checkpoint as init_from_checkpoint, list_variables as list_variables, load_checkpoint as load_checkpoint,
    load_variable as load_variable,
)
from fuseflow.libraries.contrib.framework.tensors import (
    assert_or_get_global_step as assert_or_get_global_step, assert_scalar_int as assert_scalar_int,
    get_placeholders as get_placeholders, get_variable_full_name as get_variable_full_name,
    reduce_sum_n as reduce_sum_n, with_same_shape as with_same_shape, with_shape as with_shape,
    zero_initializer as zero_initializer,
)
from fuseflow.libraries.contrib.framework.variables import (
    add_model_variable as add_model_variable, assign_from_checkpoint as assign_from_checkpoint,
    assign_from_checkpoint_fn as assign_from_checkpoint_fn, assign_from_values as assign_from_values,
    assign_from_values_fn as assign_from_values_fn, filter_variables as filter_variables,
    get_local_variables as get_local_variables, get_model_variables as get_model_variables,
    get_trainable_variables as get_trainable_variables, get_unique_variable as get_unique_variable,
    get_variables as get_variables, get_variables_by_name as get_variables_by_name,
    get_variables_by_suffix as get_variables_by_suffix, get_variables_to_restore as get_variables_to_restore,
    global_variable as global_variable, local_variable as local_variable, model_variable as model_variable,
    variable as variable,
)
from fuseflow.libraries.contrib.wrappers import (remove_squeezable_dimensions as remove_squeezable_dimensions)
from fuseflow.libraries.internals.deprecation import (
    deprecated as deprecated, deprecated_arg_values as deprecated_arg_values, deprecated_args as deprecated_args,
)
from fuseflow.libraries.internals.framework import (
    get_graph_from_inputs as get_graph_from_inputs, get_name_scope as get_name_scope,
    prepend_name_scope as prepend_name_scope, smart_case as smart_case, strip_name_scope as strip_name_scope,
)
from tf_slim.ops.variables import (VariableDeviceChooser as VariableDeviceChooser)

__all__ = [
    "VariableDeviceChooser", "add_arg_scope", "add_model_variable", "arg_scope", "arg_scoped_arguments", "argsort",
    "assert_global_step", "assert_or_get_global_step", "assert_scalar_int", "assign_from_checkpoint",
    "assign_from_checkpoint_fn", "assign_from_values", "assign_from_values_fn", "create_global_step",
    "current_arg_scope", "deprecated", "deprecated_arg_values", "deprecated_args", "filter_variables",
    "get_global_step", "get_graph_from_inputs", "get_local_variables", "get_model_variables", "get_name_scope",
    "get_or_create_global_step", "get_placeholders", "get_trainable_variables", "get_unique_variable",
    "get_variable_full_name", "get_variables", "get_variables_by_name", "get_variables_by_suffix",
    "get_variables_to_restore", "global_variable", "has_arg_scope", "init_from_checkpoint", "is_tensor",
    "list_variables", "load_checkpoint", "load_embedding_initializer", "load_variable", "local_variable",
    "model_variable", "nest", "prepend_name_scope", "reduce_sum_n", "remove_squeezable_dimensions", "smart_case",
    "smart_cond", "smart_constant_value", "sort", "strip_name_scope", "variable", "with_same_shape", "with_shape",
    "zero_initializer",
]
