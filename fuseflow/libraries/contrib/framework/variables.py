"""Making, finding and restoring the variables of a model."""

from __future__ import annotations

import contextlib
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.contrib.framework.arg_scopes import add_arg_scope

Keys = tf.GraphKeys


@export("contrib.framework.variable")
@add_arg_scope
def variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    collections: Any = None,
    caching_device: Any = None,
    device: Any = None,
    partitioner: Any = None,
    custom_getter: Any = None,
    use_resource: bool | None = None,
    synchronization: Any = tf.VariableSynchronization.AUTO,
    aggregation: Any = tf.VariableAggregation.NONE,
) -> Any:
    """`tf.get_variable`, on a device."""
    options = {key: value for key, value in locals().items() if key not in ("device", "custom_getter")}
    # This getter stands for `tf.get_variable` itself, unlike that of a variable scope.
    with tf.device(device) if device else contextlib.nullcontext():
        return (custom_getter or tf.get_variable)(**options)


@export("contrib.framework.model_variable")
@add_arg_scope
def model_variable(
    name: str,
    shape: Any = None,
    dtype: Any = tf.float32,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    collections: Any = None,
    caching_device: Any = None,
    device: Any = None,
    partitioner: Any = None,
    custom_getter: Any = None,
    use_resource: bool | None = None,
    synchronization: Any = tf.VariableSynchronization.AUTO,
    aggregation: Any = tf.VariableAggregation.NONE,
) -> Any:
    """A `variable` that is also in the MODEL_VARIABLES collection."""
    collections = [*(collections or ()), Keys.GLOBAL_VARIABLES, Keys.MODEL_VARIABLES]
    return variable(**locals())


@export("contrib.framework.local_variable")
def local_variable(
    initial_value: Any, validate_shape: bool = True, name: str | None = None, use_resource: bool | None = None
) -> tf.Variable:
    """A local variable that is not trainable."""
    return tf.Variable(
        initial_value, False, [Keys.LOCAL_VARIABLES], validate_shape, name=name, use_resource=use_resource
    )


@export("contrib.framework.global_variable")
def global_variable(
    initial_value: Any, validate_shape: bool = True, name: str | None = None, use_resource: bool | None = None
) -> tf.Variable:
    """A global variable that is not trainable."""
    return tf.Variable(initial_value, False, None, validate_shape, name=name, use_resource=use_resource)


@export("contrib.framework.add_model_variable")
def add_model_variable(var: Any) -> None:
    """Puts a variable in the MODEL_VARIABLES collection, once."""
    if not any(var is known for known in tf.get_collection(Keys.MODEL_VARIABLES)):
        tf.add_to_collection(Keys.MODEL_VARIABLES, var)


@export("contrib.framework.get_variables")
def get_variables(scope: Any = None, suffix: str | None = None, collection: str = Keys.GLOBAL_VARIABLES) -> list[Any]:
    """The variables of a collection whose names start with `scope` and end with `suffix`, both regular expressions."""
    pattern = scope.name if isinstance(scope, tf.VariableScope) else scope
    if suffix is not None:
        pattern = f"{pattern or ''}.*{suffix}{'' if ':' in suffix else ':'}"
    return tf.get_collection(collection, pattern)


@export("contrib.framework.get_model_variables")
def get_model_variables(scope: Any = None, suffix: str | None = None) -> list[Any]:
    return get_variables(scope, suffix, Keys.MODEL_VARIABLES)


@export("contrib.framework.get_local_variables")
def get_local_variables(scope: Any = None, suffix: str | None = None) -> list[Any]:
    return get_variables(scope, suffix, Keys.LOCAL_VARIABLES)


@export("contrib.framework.get_trainable_variables")
def get_trainable_variables(scope: Any = None, suffix: str | None = None) -> list[Any]:
    return get_variables(scope, suffix, Keys.TRAINABLE_VARIABLES)


@export("contrib.framework.get_variables_by_suffix")
def get_variables_by_suffix(suffix: str, scope: Any = None) -> list[Any]:
    return get_variables(scope, suffix)


@export("contrib.framework.get_variables_by_name")
def get_variables_by_name(given_name: str, scope: Any = None) -> list[Any]:
    """The variables that have this name within their own scopes."""
    return get_variables(scope, f"/{given_name}:|^{given_name}:")


@export("contrib.framework.get_unique_variable")
def get_unique_variable(var_op_name: str) -> Any:
    """The variable with exactly this name."""
    for candidate in tf.global_variables():
        if candidate.op.name == var_op_name:
            return candidate
    raise ValueError(f"Couldn't find variable {var_op_name}")


@export("contrib.framework.get_variables_to_restore")
def get_variables_to_restore(include: Any = None, exclude: Any = None) -> list[Any]:
    """The variables of the scopes in `include`, by default all, less those of the scopes in `exclude`."""
    for name, scopes in {"include": include, "exclude": exclude}.items():
        if not isinstance(scopes, list | tuple | None):
            raise TypeError(f"{name} is provided but is not a list or a tuple.")
    unwanted = {id(var) for scope in exclude or () for var in get_variables(scope)}
    wanted = (var for scope in ([None] if include is None else include) for var in get_variables(scope))
    return [var for var in wanted if id(var) not in unwanted]


@export("contrib.framework.filter_variables")
def filter_variables(
    var_list: Iterable[Any], include_patterns: Any = None, exclude_patterns: Any = None, reg_search: bool = True
) -> list[Any]:
    """The variables whose names fit one of `include_patterns`, if given, and none of `exclude_patterns`."""

    def fits(var: Any, patterns: Iterable[str]) -> bool:
        return any((re.search if reg_search else re.match)(pattern, var.name) for pattern in patterns)

    included = (var for var in var_list if include_patterns is None or fits(var, include_patterns))
    return [var for var in included if not fits(var, exclude_patterns or ())]


def _assignments(pairs: Iterable[tuple[Any, Any]]) -> tuple[tf.Operation, dict[Any, Any]]:
    updates, feeds = [], {}
    for var, value in pairs:
        given = tf.placeholder(var.dtype.base_dtype, var.shape, f"placeholder/{var.op.name}")
        updates.append(var.assign(given))
        feeds[given] = value
    return tf.group(*updates), feeds


@export("contrib.framework.assign_from_values")
def assign_from_values(var_names_to_values: Mapping[str, Any]) -> tuple[tf.Operation, dict[Any, Any]]:
    """An op that gives the named variables these arrays, and the feeds that it needs."""
    pairs = ((get_unique_variable(name.removesuffix(":0")), value) for name, value in var_names_to_values.items())
    return _assignments((var, np.reshape(value, var.shape.as_list())) for var, value in pairs)


@export("contrib.framework.assign_from_values_fn")
def assign_from_values_fn(var_names_to_values: Mapping[str, Any]) -> Callable[[Any], Any]:
    """`assign_from_values`, as a function of a session."""
    update, feeds = assign_from_values(var_names_to_values)
    return lambda session: session.run(update, feeds)


def _saved_as(model_path: str, var_list: Any, ignore_missing_vars: bool) -> dict[str, Any]:
    """The variables by their names in the checkpoint."""
    named = dict(var_list) if isinstance(var_list, Mapping) else {var.op.name: var for var in var_list}
    if ignore_missing_vars:
        reader = tf.train.NewCheckpointReader(model_path)
        for name in [name for name in named if not reader.has_tensor(name)]:
            warnings.warn(f"Variable {name} is missing in checkpoint {model_path}", stacklevel=3)
            del named[name]
    return named


@export("contrib.framework.assign_from_checkpoint")
def assign_from_checkpoint(
    model_path: str, var_list: Any, ignore_missing_vars: bool = False
) -> tuple[tf.Operation, dict[Any, Any]]:
    """An op that restores a list of variables, or a dictionary of them by saved name, and the feeds that it needs."""
    reader, pairs = tf.train.NewCheckpointReader(model_path), []
    for name, var in _saved_as(model_path, var_list, ignore_missing_vars).items():
        if not reader.has_tensor(name):
            raise ValueError(f"Checkpoint is missing variable [{name}]")
        value = reader.get_tensor(name)
        if not var.shape.is_compatible_with(value.shape):
            raise ValueError(f"{name} has the shape {value.shape} in the checkpoint, but {var.shape} in the graph")
        pairs.append((var, value))
    return _assignments(pairs)


@export("contrib.framework.assign_from_checkpoint_fn")
def assign_from_checkpoint_fn(
    model_path: str, var_list: Any, ignore_missing_vars: bool = False, reshape_variables: bool = False
) -> Callable[[Any], None] | None:
    """A function of a session that restores these variables. None if the checkpoint has none of them."""
    if not var_list:
        raise ValueError("var_list cannot be empty")
    if not (named := _saved_as(model_path, var_list, ignore_missing_vars)):
        return None
    saver = tf.train.Saver(named, reshape=reshape_variables)
    return lambda session: saver.restore(session, model_path)
