"""Reductions along axes, and the positions of extremes."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import (
    ANY_NUMBERS,
    BOOLS,
    FLOATS,
    INDICES,
    NUMBERS,
    convert_alike,
    convert_index,
    make_op,
    renamed_argument,
)
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.registry import gradient, not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.basic import stop_gradient
from fuseflow.frontend.ops.maths.axes import (
    convert_axes,
    from_rows,
    lowered_axes,
    reduced_count,
    reduced_shape,
    to_rows,
    unreduce,
)
from fuseflow.frontend.ops.maths.casts import cast
from fuseflow.frontend.ops.maths.elementwise import is_small_integer, select
from fuseflow.frontend.ops.maths.logic import equal, is_finite, not_equal
from fuseflow.frontend.ops.maths.scans import cumprod
from fuseflow.frontend.ops.maths.unary import exp, log, sqrt, square
from fuseflow.ir import Value, dims
from fuseflow.ir.meaning import compute

__all__ = [
    "arg_max", "arg_min", "argmax", "argmin", "count_nonzero", "reduce_all", "reduce_any", "reduce_logsumexp",
    "reduce_max", "reduce_mean", "reduce_min", "reduce_prod", "reduce_sum",
]  # fmt: skip


def _reduction(
    default_name: str, allowed: Collection[DType], build: Callable[[Tensor, Tensor, bool, str], Tensor], doc: str
) -> Callable[..., Tensor]:
    """The public function that checks its arguments and calls `build(x, axes, keepdims, scope)`."""

    def function(
        input_tensor: Any,
        axis: Any = None,
        keepdims: bool | None = None,
        name: str | None = None,
        reduction_indices: Any = None,
        keep_dims: bool | None = None,
    ) -> Tensor:
        axis = renamed_argument("axis", axis, "reduction_indices", reduction_indices)
        keepdims = renamed_argument("keepdims", keepdims, "keep_dims", keep_dims)
        if not isinstance(keepdims, int | np.bool_ | None):
            raise TypeError(f"Expected bool for argument 'keepdims' of {default_name}, not {keepdims!r}")
        with name_scope(name, default_name, [input_tensor, axis]) as scope:
            [x] = convert_alike(default_name, allowed, {"input": input_tensor})
            result = build(x, convert_axes(default_name, x, axis), bool(keepdims), scope)
        if axis is None and not keepdims:
            result.set_shape([])
        return result

    function.__doc__ = f"{doc} along `axis`, or along all axes. `keepdims` leaves them with size 1."
    return function


def _one_op(op_type: str, allowed: Collection[DType], doc: str) -> Callable[..., Tensor]:
    def build(x: Tensor, axes: Tensor, keepdims: bool, scope: str) -> Tensor:
        return make_op(op_type, [x, axes], scope, keep_dims=keepdims)

    return or_ragged(op_type)(_reduction(op_type, allowed, build, doc))


def _combining(op_type: str, combine: str, allowed: Collection[DType], doc: str) -> Callable[..., Tensor]:
    def value(op: Operation) -> np.ndarray | None:
        x, shape = op.inputs[0], op.outputs[0].shape
        if not is_small_integer(x) or (array := constant_value(x)) is None:
            return None
        if (axes := constant_value(op.inputs[1])) is None or not shape.is_fully_defined():
            return None
        attrs = {"combine": combine, "axes": tuple({axis % array.ndim for axis in axes.ravel().tolist()})}
        return compute("reduce", [array], array.dtype, shape.as_list(), attrs)

    kind = "bool" if allowed is BOOLS else "T"

    @op(op_type, signature=f"{kind} Tidx -> {kind}; keep_dims=False", shape=reduced_shape, value=value)
    def lower(b: Lowering, x: Value, axes: Value, *, keep_dims: bool) -> Value:
        return b.reduce(combine, x, lowered_axes(b, axes, x.rank), keep_dims)

    return _one_op(op_type, allowed, doc)


reduce_sum = _combining("Sum", "add", ANY_NUMBERS, "The sum")
reduce_prod = _combining("Prod", "mul", ANY_NUMBERS, "The product")
reduce_max = _combining("Max", "maximum", NUMBERS, "The greatest element")
reduce_min = _combining("Min", "minimum", NUMBERS, "The least element")
reduce_all = _combining("All", "and", BOOLS, "Whether all are true")
reduce_any = _combining("Any", "or", BOOLS, "Whether any is true")
reduce_mean = _one_op("Mean", ANY_NUMBERS, "The mean, rounded toward zero for integers,")


@op("Mean", signature="T Tidx -> T; keep_dims=False", shape=reduced_shape)
def lower_mean(b: Lowering, x: Value, axes: Value, *, keep_dims: bool) -> Value:
    reduced = lowered_axes(b, axes, x.rank)
    wide = b.widened(x) if x.dtype.kind in "fc" else b.cast(x, f"{x.dtype.kind}8")
    count = b.sizes(dims.product(x.shape[axis] for axis in reduced), wide.dtype)
    return b.cast(b.reduce("add", wide, reduced, keep_dims) / count, x.dtype)


@gradient("Sum")
def sum_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [unreduce(grad, op), None]


@gradient("Mean")
def mean_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [unreduce(grad / reduced_count(op), op), None]


@gradient("Max", "Min")
def extreme_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """Elements that tie share the gradient equally."""
    x, axes = op.inputs
    chosen = cast(equal(x, unreduce(op.outputs[0], op)), x.dtype)
    return [chosen * unreduce(grad / reduce_sum(chosen, axes, op.attrs["keep_dims"]), op), None]


@gradient("Prod")
def prod_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """The product of the other elements is that of those before and those after, so zeros need no special care."""
    x, axes = op.inputs
    rows = to_rows(x, axes)
    others = cumprod(rows, 1, exclusive=True) * cumprod(rows, 1, exclusive=True, reverse=True)
    return [unreduce(grad, op) * from_rows(others, x, axes), None]


not_differentiable("All", "Any", "ArgMax", "ArgMin")

# Compositions


def _logsumexp(x: Tensor, axes: Tensor, keepdims: bool, scope: str) -> Tensor:
    peak = reduce_max(x, axes, keepdims)
    shift = stop_gradient(select(is_finite(peak), peak, 0))
    return log(reduce_sum(exp(x - unreduce(shift, peak.op)), axes, keepdims)) + shift


reduce_logsumexp = _reduction("ReduceLogSumExp", FLOATS, _logsumexp, "log(sum(exp(x))), safe from overflow,")


@export("math.reduce_variance")
def reduce_variance(input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None) -> Tensor:
    """The mean squared distance from the mean, along `axis` or along all axes."""
    with name_scope(name, "reduce_variance", [input_tensor]):
        x = convert_to_tensor(input_tensor)
        return reduce_mean(square(x - reduce_mean(x, axis, keepdims=True)), axis, keepdims)


@export("math.reduce_std")
def reduce_std(input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None) -> Tensor:
    """The square root of `reduce_variance`."""
    with name_scope(name, "reduce_std", [input_tensor]):
        return sqrt(reduce_variance(input_tensor, axis, keepdims))


@export("count_nonzero", "math.count_nonzero")
def count_nonzero(
    input_tensor: Any = None,
    axis: Any = None,
    keepdims: bool | None = None,
    dtype: Any = dtypes.int64,
    name: str | None = None,
    reduction_indices: Any = None,
    keep_dims: bool | None = None,
    input: Any = None,
) -> Tensor:
    """How many elements are not zero, false or the empty string, along `axis` or along all axes."""
    x = renamed_argument("input", input, "input_tensor", input_tensor)
    with name_scope(name, "count_nonzero", [x]):
        x = convert_to_tensor(x, name="input_tensor")
        nonzero = not_equal(x, b"" if x.dtype.base_dtype is dtypes.string else x.dtype.numpy.type(0))
        return cast(reduce_sum(cast(nonzero, dtypes.int64), axis, keepdims, None, reduction_indices, keep_dims), dtype)


# Positions of extremes


def _position(op_type: str, input: Any, axis: Any, output_type: Any, name: str | None) -> Tensor:
    if (output_type := as_dtype(dtypes.int64 if output_type is None else output_type)) not in INDICES:
        raise TypeError(f"The output_type of {op_type} must be int32 or int64, not {output_type.name}")
    with name_scope(name, op_type, [input, axis]) as scope:
        inputs = convert_alike(op_type, NUMBERS | BOOLS, {"input": input})
        inputs.append(convert_index(op_type, "dimension", 0 if axis is None else axis))
        return make_op(op_type, inputs, scope, output_type=output_type)


@export("argmax", "math.argmax")
def argmax(
    input: Any, axis: Any = None, name: str | None = None, dimension: Any = None, output_type: Any = dtypes.int64
) -> Tensor:
    """The first position of the greatest element along `axis`, which is 0 by default."""
    return _position("ArgMax", input, renamed_argument("axis", axis, "dimension", dimension), output_type, name)


@export("argmin", "math.argmin")
def argmin(
    input: Any, axis: Any = None, name: str | None = None, dimension: Any = None, output_type: Any = dtypes.int64
) -> Tensor:
    """The first position of the least element along `axis`, which is 0 by default."""
    return _position("ArgMin", input, renamed_argument("axis", axis, "dimension", dimension), output_type, name)


@export("arg_max")
def arg_max(input: Any, dimension: Any, output_type: Any = dtypes.int64, name: str | None = None) -> Tensor:
    """The old spelling of `argmax`."""
    return _position("ArgMax", input, dimension, output_type, name)


@export("arg_min")
def arg_min(input: Any, dimension: Any, output_type: Any = dtypes.int64, name: str | None = None) -> Tensor:
    """The old spelling of `argmin`."""
    return _position("ArgMin", input, dimension, output_type, name)


def _position_shape(op: Operation) -> TensorShape:
    op.inputs[1].shape.assert_has_rank(0)
    return reduced_shape(op)


@op(
    "ArgMax",
    signature="T Tidx -> output_type; output_type:type='int64'",
    shape=_position_shape,
    dtype=dtype_attr("output_type"),
)
@op(
    "ArgMin",
    signature="T Tidx -> output_type; output_type:type='int64'",
    shape=_position_shape,
    dtype=dtype_attr("output_type"),
)
def lower_position(b: Lowering, x: Value, dimension: Value, *, output_type: DType) -> Value:
    if dimension.rank:
        raise b.error(errors.InvalidArgumentError, "axis must be a scalar, not of shape {}", dimension.shape)
    [axis] = lowered_axes(b, dimension, x.rank)
    size = x.shape[axis]
    b.require_at_most(1, size, f"Reduction axis {axis} is empty in shape {{}}", x.shape)
    combine, worst = ("maximum", -math.inf) if b.op.type == "ArgMax" else ("minimum", math.inf)
    x = b.cast(x, np.uint8) if x.dtype.kind == "b" else x
    numbers = b.select(b.equal(x, x), x, worst) if x.dtype.kind == "f" else x  # NaN loses to every number
    is_best = b.equal(numbers, b.reduce(combine, numbers, [axis], keepdims=True))
    positions = b.iota(x.shape, axis, np.int32 if b.at_most(size, 2**31 - 1) else np.int64)
    first = b.reduce("minimum", b.select(is_best, positions, size), [axis])
    return b.cast(first, output_type.numpy)


export_names(
    __name__,
    "reduce_all reduce_any reduce_logsumexp reduce_max reduce_mean reduce_min reduce_prod reduce_sum",
    "",
    "math",
)
