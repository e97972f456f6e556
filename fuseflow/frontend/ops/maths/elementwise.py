"""What the elementwise ops share: their definition from a row of a table, and the gradient of broadcasting."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, Protocol

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.frontend.graph.building import make_op, make_uniform_op
from fuseflow.frontend.graph.dispatch import has_ragged, on_elements
from fuseflow.frontend.graph.gradients import needs_gradient
from fuseflow.frontend.graph.registry import Rule, first_input_dtype, gradient, not_differentiable, on_export, op
from fuseflow.frontend.graph.shape_rules import broadcast, same_as_input
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.static_values import constant_value_as_shape, partial_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant
from fuseflow.ir import Value
from fuseflow.ir.known import MAX_KNOWN_SIZE

# partial(grad, x, y, z) for z = f(x, y): the gradient of one operand, still in the shape of z.
Partial = Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]


class UnaryFunction(Protocol):
    def __call__(self, x: Any, name: str | None = None) -> Tensor: ...


class BinaryFunction(Protocol):
    def __call__(self, x: Any, y: Any, name: str | None = None) -> Tensor: ...


_TAKE_SPARSE = frozenset({"Erf", "Neg", "Sign", "Sqrt", "Square", "Tanh"})  # they leave zero as it is


def _name(function: Any, op_type: str, doc: str) -> None:
    """Keras stores an activation as its function's name, so that of Tanh is "tanh"."""
    function.__name__ = function.__qualname__ = re.sub(r"(?<=.)(?=[A-Z])", "_", op_type).lower()
    function.__doc__ = doc


def unary_op(
    op_type: str,
    allowed: Collection[DType],
    lower: Callable[[Lowering, Value], Value],
    backward: Callable[[Tensor, Tensor, Tensor], Tensor] | None,
    doc: str,
    *,
    dtype: Rule = first_input_dtype,
    value: Rule | None = None,
    signature: str = "T -> y=T",
    older: Sequence[str] = (),
) -> UnaryFunction:
    """Defines y = f(x), with the gradient `backward(grad, x, y)`, and gives the function that makes it."""
    op(op_type, signature=signature, older=older, shape=same_as_input, dtype=dtype, value=value)(lower)
    if backward is None:
        not_differentiable(op_type)
    else:
        gradient(op_type)(lambda op, grad: backward(grad, op.inputs[0], op.outputs[0]))

    def function(x: Any, name: str | None = None) -> Any:
        if op_type in _TAKE_SPARSE and isinstance(x, SparseTensor):
            return SparseTensor(x.indices, function(x.values, name), x.dense_shape)
        try:
            return make_uniform_op(op_type, allowed, {"x": x}, name)
        except TypeError:
            if not has_ragged([x]):
                raise
        return on_elements(lambda flat: function(flat, name), [x])

    _name(function, op_type, doc)
    return function


def binary_op(
    op_type: str,
    allowed: Collection[DType] | None,
    lower: Callable[[Lowering, Value, Value], Value],
    partials: tuple[Partial | None, Partial | None] | None,
    doc: str,
    *,
    dtype: Rule = first_input_dtype,
    value: Rule | None = None,
    signature: str = "T T -> z=T",
    older: Sequence[str] = (),
) -> BinaryFunction:
    """Defines z = f(x, y), which broadcasts, and gives the function that makes it."""
    op(op_type, signature=signature, older=older, shape=broadcast, dtype=dtype, value=value)(lower)
    if partials is None:
        not_differentiable(op_type)
    else:
        gradient(op_type)(lambda op, grad: _binary_gradient(op, grad, partials))

    def function(x: Any, y: Any, name: str | None = None) -> Tensor:
        try:
            return make_uniform_op(op_type, allowed, {"x": x, "y": y}, name)
        except TypeError:
            if not has_ragged([x, y]):
                raise
        return on_elements(lambda left, right: function(left, right, name), [x, y])

    _name(function, op_type, doc)
    return function


def _binary_gradient(
    op: Operation, grad: Tensor, partials: tuple[Partial | None, Partial | None]
) -> list[Tensor | None]:
    x, y = op.inputs

    def of(operand: Tensor, other: Tensor, partial: Partial | None) -> Tensor | None:
        if partial is None or not needs_gradient(operand):
            return None
        full = partial(grad, x, y, op.outputs[0])
        return full if _cannot_stretch(other, operand) else sum_to_shape_of(full, operand)

    return [of(x, y, partials[0]), of(y, x, partials[1])]


def _cannot_stretch(other: Tensor, operand: Tensor) -> bool:
    """Whether `operand` is sure to keep its shape when it is broadcast with `other`."""
    theirs, ours = other.shape.sizes, operand.shape.sizes
    if other is operand or theirs == ():
        return True
    if theirs is None or ours is None or len(theirs) > len(ours):
        return False
    return all(a == 1 or b not in (1, None) for a, b in zip(reversed(theirs), reversed(ours)))


def in_float32(lower: Callable[..., Value]) -> Callable[..., Value]:
    """A composition that rounds to float16 once, at its end."""
    return lambda b, *xs: b.cast(lower(b, *map(b.widened, xs)), xs[0].dtype)


def is_small_integer(x: Tensor) -> bool:
    """Whether `x` might hold sizes or axes, which are worth working out while the graph is built."""
    size = x.shape.num_elements()
    return x.dtype.is_integer and size is not None and size <= MAX_KNOWN_SIZE


def on_integers(function: Callable[..., Any]) -> Rule:
    """The value rule that applies `function` to the known elements of small integer inputs. It may give None."""

    def rule(op: Operation) -> np.ndarray | None:
        if not all(map(is_small_integer, op.inputs)):
            return None
        values = [partial_value(x) for x in op.inputs]
        if any(value is None for value in values):
            return None
        output = op.outputs[0].dtype

        def element(*items: Any) -> Any:
            result = None if None in items else function(*items)
            # What would wrap around is left to the run.
            return None if result is None or (output.is_integer and not output.min <= result <= output.max) else result

        return np.asarray(np.frompyfunc(element, len(values), 1)(*(np.asarray(x, object) for x in values)), object)

    return rule


def shape_of(x: Tensor) -> Tensor:
    """The shape of `x`: a constant if it can be, so that a gradient that uses it does not need `x`."""
    if x.shape.is_fully_defined():
        return constant(x.shape.as_list(), dtypes.int32, name="Shape")
    return make_op("Shape", [x], out_type=dtypes.int32)


def select(condition: Tensor, x: Any, y: Any) -> Tensor:
    """`x` where `condition` holds and `y` elsewhere, all broadcast. One of the two may be a Python number."""
    dtype = (x if isinstance(x, Tensor) else y).dtype.base_dtype
    return make_op("SelectV2", [condition, *(v if isinstance(v, Tensor) else constant(v, dtype) for v in (x, y))])


def sum_to_shape_of(grad: Tensor, x: Tensor) -> Tensor:
    """The gradient of `x`, given that of a tensor to which it was broadcast."""
    if x.shape.is_fully_defined() and x.shape.sizes == grad.shape.sizes:
        return grad
    result = make_op("SumToShape", [grad, shape_of(x)])
    result.set_shape(x.shape)
    # TensorFlow makes a Sum and a Reshape, and optimisers such as K-FAC go back two ops from here to find `grad`.
    return make_op("Identity", [result])


@op("SumToShape", shape=lambda op: constant_value_as_shape(op.inputs[1]))
def lower_sum_to_shape(b: Lowering, x: Value, shape: Value) -> Value:
    return b.sum_to_shape(x, b.as_shape(shape))


@on_export("SumToShape")
def export_sum_to_shape(op: Operation, x: Tensor, sizes: Tensor) -> Tensor:
    axes = make_op("BroadcastGradientArgs", [arrays.shape(x, out_type=sizes.dtype), sizes])[1]
    return arrays.reshape(maths.reduce_sum(x, axes), sizes)


@op(
    "BroadcastGradientArgs",
    signature="T T -> r0=T r1=T",
    shape=lambda op: TensorShape([None]),
    dtype=lambda op: [first_input_dtype(op)] * 2,
)
def lower_broadcast_gradient_args(b: Lowering, x: Value, y: Value) -> list[Value]:
    """For each of two shapes, the axes that it lacks or has as 1 when they broadcast; none if they are equal."""
    shapes = [b.static(sizes, "each shape").tolist() for sizes in (x, y)]
    if shapes[0] == shapes[1]:
        return [b.zeros([0], x.dtype)] * 2
    rank = len(b.broadcast_shape(*shapes))
    padded = [[1] * (rank - len(shape)) + shape for shape in shapes]
    return [b.constant([axis for axis, size in enumerate(shape) if size == 1], x.dtype) for shape in padded]


not_differentiable("BroadcastGradientArgs")


@gradient("SumToShape")
def sum_to_shape_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [make_op("BroadcastTo", [grad, shape_of(op.inputs[0])]), None]
