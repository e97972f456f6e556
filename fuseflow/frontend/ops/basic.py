"""Constants, placeholders, and the ops that only pass values on or order other ops."""

from __future__ import annotations

import builtins
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import errors
from fuseflow.dtypes import as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.constant_arrays import to_array
from fuseflow.frontend.graph.conversion import is_tensor, make_constant
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.indexed_slices import IndexedSlices, convert_to_tensor_or_indexed_slices
from fuseflow.frontend.graph.registry import gradient, not_differentiable, op, renamed
from fuseflow.frontend.graph.scopes import colocate_with, control_dependencies, device, name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr, no_outputs, same_as_input
from fuseflow.frontend.graph.static_values import partial_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering
    from fuseflow.ir import Value


@export("constant")
def constant(
    value: Any, dtype: Any = None, shape: Any = None, name: str | None = "Const", verify_shape: bool = False
) -> Tensor:
    """A tensor with a fixed value. If `shape` has room for more elements, the last one fills it."""
    array = to_array(value, None if dtype is None else as_dtype(dtype))
    if shape is not None:
        sizes = builtins.tuple(int(size) for size in TensorShape(shape))
        if verify_shape and sizes != array.shape:
            raise TypeError(f"Expected Tensor's shape: {sizes}, got {array.shape}.")
        array = _fill_shape(array, sizes)
    return make_constant(array, name)


def _fill_shape(array: np.ndarray, sizes: builtins.tuple[int, ...]) -> np.ndarray:
    missing = math.prod(sizes) - array.size
    if missing == 0:
        return array.reshape(sizes)
    if array.size == 0:
        array = np.array(b"" if array.dtype == object else 0, array.dtype)
    if array.size == 1:
        return np.broadcast_to(array.reshape(()), sizes)
    if missing < 0:
        raise ValueError(f"Too many elements provided. Needed at most {math.prod(sizes)}, but received {array.size}")
    return np.pad(array.ravel(), (0, missing), mode="edge").reshape(sizes)


@op(
    "Const",
    signature="-> dtype; value:tensor dtype:type",
    shape=lambda op: TensorShape(op.attrs["value"].shape),
    dtype=dtype_attr("dtype"),
    value=lambda op: op.attrs["value"],
)
def lower_const(b: Lowering, *, value: np.ndarray) -> Value:
    return b.constant(value)


@export("placeholder")
def placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> Tensor:
    """A tensor whose value each run must feed."""
    return make_op("Placeholder", [], name, dtype=as_dtype(dtype).base_dtype, shape=TensorShape(shape))


@op(
    "Placeholder",
    signature="-> dtype; dtype:type shape:shape=None",
    older=["PlaceholderV2"],
    shape=lambda op: op.attrs["shape"],
    dtype=dtype_attr("dtype"),
)
def lower_placeholder(b: Lowering) -> Value:
    [x] = b.op.outputs
    shape = f" and shape {x.shape}" if x.shape else ""
    raise b.error(
        errors.InvalidArgumentError,
        f"You must feed a value for placeholder tensor '{x.op.name}' with dtype {x.dtype.name}{shape}",
    )


@export("placeholder_with_default")
def placeholder_with_default(input: Any, shape: Any, name: str | None = None) -> Tensor:
    """A tensor that equals `input` unless it is fed."""
    return make_op("PlaceholderWithDefault", {"input": input}, name, shape=TensorShape(shape))


def _default_shape(op: Operation) -> TensorShape:
    op.inputs[0].shape.assert_is_compatible_with(op.attrs["shape"])
    return op.attrs["shape"]


@export("identity")
@or_ragged("unary")
def identity(input: Any, name: str | None = None) -> Tensor:
    """A new tensor with the value of `input`."""
    return make_op("Identity", {"input": input}, name)


@export("stop_gradient")
def stop_gradient(input: Any, name: str | None = None) -> Tensor:
    """`input`, as a constant for `tf.gradients`."""
    return make_op("StopGradient", {"input": input}, name)


@op(
    "Identity",
    signature="T -> T",
    older=["DebugGradientIdentity", "GuaranteeConst", "RefIdentity", "Snapshot"],
    shape=same_as_input,
    value=lambda op: partial_value(op.inputs[0]),
)
@op("StopGradient", signature="T -> T", shape=same_as_input)
@op("PreventGradient", signature="T -> T; message=''", shape=same_as_input)
@op("PlaceholderWithDefault", signature="dtype -> dtype; shape:shape", shape=_default_shape)
def lower_identity(b: Lowering, x: Value) -> Value:
    return x


renamed("DeepCopy", to="Identity", signature="T -> y=T")


@export("identity_n")
def identity_n(input: Iterable[Any], name: str | None = None) -> list[Tensor]:
    """New tensors with the values of these."""
    return nest.flatten(make_op("IdentityN", list(input), name))


@op(
    "IdentityN",
    signature="*T -> *T",
    shape=lambda op: [x.shape for x in op.inputs],
    dtype=lambda op: [x.dtype.base_dtype for x in op.inputs],
)
def lower_identity_n(b: Lowering, *xs: Value) -> list[Value]:
    return list(xs)


@gradient("Identity", "IdentityN", "PlaceholderWithDefault", accepts_none=True, accepts_slices=True)
def identity_gradient(op: Operation, *grads: Any) -> list[Any]:
    return list(grads)


not_differentiable("Const", "NoOp", "Placeholder", "StopGradient")


@export("no_op")
def no_op(name: str | None = None) -> Operation:
    """An op that does nothing but wait for its control inputs."""
    return make_op("NoOp", [], name)


@op("NoOp", signature="->", shape=no_outputs, dtype=no_outputs)
def lower_no_op(b: Lowering) -> None:
    return None


@export("group")
def group(*inputs: Any, name: str | None = None) -> Operation:
    """An op that is done when all of `inputs` are."""
    leaves = nest.flatten(inputs)
    for leaf in leaves:
        if not hasattr(leaf, "graph"):
            raise TypeError(f"tf.group expects tensors and ops, not {leaf!r}")
    devices = {getattr(leaf, "device", "") for leaf in leaves}
    shared = devices.pop() if len(devices) == 1 else ""
    with name_scope(name, "group_deps", leaves) as scope, control_dependencies(leaves), device(shared):
        return no_op(scope)


def with_dependencies(dependencies: Iterable[Any], output_tensor: Any, name: str | None = None) -> Any:
    """The value of a tensor or IndexedSlices, once `dependencies` have run."""
    dependencies = list(dependencies)
    with (
        name_scope(name, "control_dependency", [*dependencies, output_tensor]) as scope,
        control_dependencies(dependencies),
        colocate_with(output_tensor),
    ):
        if isinstance(output_tensor, IndexedSlices):
            values = identity(output_tensor.values, scope)
            return IndexedSlices(values, output_tensor.indices, output_tensor.dense_shape)
        return identity(output_tensor, scope)


@export("tuple")
def tuple(tensors: Iterable[Any], name: str | None = None, control_inputs: Iterable[Any] | None = None) -> list[Any]:
    """The same values, none of which is ready before all of them, and `control_inputs`, are."""
    tensors = list(tensors)
    with name_scope(name, "tuple", tensors):
        tensors = [
            x if x is None or isinstance(x, Operation) else convert_to_tensor_or_indexed_slices(x) for x in tensors
        ]
        waits = [x for x in tensors if x is not None] + list(control_inputs or ())
        if not waits:
            raise ValueError(f"Must have at least one Tensor: {tensors}")
        gate = group(waits)
        return [x if x is None else with_dependencies([gate], x) if is_tensor(x) else group(gate) for x in tensors]
