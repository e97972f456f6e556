"""The checks and sums of tensors in `tf.contrib.framework`, and its helpers for graphs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops.basic import with_dependencies
from fuseflow.frontend.saving.saver_graph import key_of


@export("contrib.framework.reduce_sum_n")
def reduce_sum_n(tensors: Sequence[Any], name: str | None = None) -> Tensor:
    """The sum of all the elements of all the tensors."""
    if not tensors:
        raise ValueError("reduce_sum_n needs at least one tensor")
    with tf.name_scope(name, "reduce_sum_n", tensors) as scope:
        return tf.add_n([tf.reduce_sum(x) for x in tensors], name=scope)


@export("contrib.framework.with_shape")
def with_shape(expected_shape: Any, tensor: Any) -> Tensor:
    """`tensor`, checked to have that shape: now, as far as both are known, and the rest in the run."""
    tensor = tf.convert_to_tensor(tensor)
    if not tf.is_tensor(expected_shape):
        tensor.shape.assert_is_compatible_with(expected_shape)
        return tensor if tensor.shape.is_fully_defined() else tf.ensure_shape(tensor, expected_shape)
    if not expected_shape.dtype.is_integer:
        raise ValueError(f"A shape is made of integers, not of {expected_shape.dtype.name}")
    expected, found = tf.cast(expected_shape, tf.int32), tf.shape(tensor)
    with tf.control_dependencies([tf.assert_equal(tf.size(expected), tf.rank(tensor), message="Wrong rank")]):
        return with_dependencies([tf.assert_equal(expected, found, message="Wrong shape")], tensor)


@export("contrib.framework.with_same_shape")
def with_same_shape(expected_tensor: Any, tensor: Any) -> Tensor:
    """`tensor`, checked to have the shape of `expected_tensor`."""
    shape = tf.convert_to_tensor(expected_tensor).shape
    return with_shape(shape if shape.is_fully_defined() else tf.shape(expected_tensor), tensor)


@export("contrib.framework.assert_scalar_int")
def assert_scalar_int(tensor: Any, name: str | None = None) -> Tensor:
    tensor = tf.convert_to_tensor(tensor)
    if not tensor.dtype.is_integer:
        raise ValueError(f"{tensor.name} must be an integer, not {tensor.dtype.name}")
    return tf.assert_scalar(tensor, name)


@export("contrib.framework.get_placeholders")
def get_placeholders(graph: Any) -> list[Tensor]:
    if not isinstance(graph, tf.Graph):
        raise TypeError(f"get_placeholders needs a Graph, not {graph!r}")
    return [op.outputs[0] for op in graph.get_operations() if op.type == "Placeholder"]


@export("contrib.framework.get_variable_full_name")
def get_variable_full_name(var: Any) -> str:
    """The name under which a checkpoint has the variable, or the whole that it is a part of."""
    return key_of(var)


@export("contrib.framework.assert_or_get_global_step")
def assert_or_get_global_step(graph: Any = None, global_step_tensor: Any = None) -> Any:
    if global_step_tensor is None:
        return tf.train.get_global_step(graph)
    tf.train.assert_global_step(global_step_tensor)
    return global_step_tensor


@export("contrib.framework.zero_initializer")
def zero_initializer(ref: Any, use_locking: bool = True, name: str = "zero_initializer") -> Tensor:
    """Sets a variable that has no value yet to zeros."""
    with tf.name_scope(name, values=[ref]) as scope:
        is_new = tf.Assert(tf.logical_not(tf.is_variable_initialized(ref)), [f"{ref.name} is already initialized"])
        with tf.control_dependencies([is_new]):
            return tf.assign(ref, tf.zeros(ref.shape, ref.dtype.base_dtype), name=scope)


@export("contrib.util.ops_used_by_graph_def")
def ops_used_by_graph_def(graph_def: Any) -> list[str]:
    """The op types of a graph and of the functions that it calls, sorted."""
    functions = {function.signature.name: function.node_def for function in graph_def.library.function}
    found, todo = set(), list(graph_def.node)
    for node in todo:
        if node.op not in found:
            found.add(node.op)
            todo += functions.get(node.op, ())
    return sorted(found - functions.keys())
