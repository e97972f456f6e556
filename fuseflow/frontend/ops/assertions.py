"""Assertions. They lower to checks inside the step, so one that holds costs no call to Python."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import FLOATS, INEXACT, convert_alike, make_op, make_uniform_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor, is_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.registry import gradient, not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import no_outputs, same_as_input
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor, user_source
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import no_op, with_dependencies
from fuseflow.frontend.ops.host import DEFAULT_SUMMARIZE, as_list
from fuseflow.ir import Origin, Value, dims
from fuseflow.ir.faults import op_error


@export("Assert", "debugging.Assert")
def Assert(condition: Any, data: Any, summarize: int | None = None, name: str | None = None) -> Operation:
    """An op that fails unless the scalar `condition` is true, showing `summarize` elements of each of `data`."""
    data = as_list("Assert", "data", data)
    if not data:
        raise ValueError("The data of an 'Assert' Op must not be empty.")
    with name_scope(name, "Assert", [condition, data]):
        [condition] = convert_alike("Assert", {dtypes.bool}, {"condition": condition})
        inputs = {"condition": condition} | {f"data_{i}": x for i, x in enumerate(data)}
        return make_op("Assert", inputs, summarize=DEFAULT_SUMMARIZE if summarize is None else int(summarize))


@op("Assert", signature="bool *T ->; summarize=3", shape=no_outputs, dtype=no_outputs, stateful=True)
def lower_assert(b: Lowering, condition: Value, *data: Value, summarize: int) -> None:
    if condition.rank:
        raise b.error(errors.InvalidArgumentError, "the condition must be a scalar, but has shape {}", condition.shape)
    slots, details = [], []
    for x in data:
        is_cut = bool(x.rank) and summarize >= 0 and not b.at_most(x.size, summarize)
        slots.append("[{}]" if x.rank == 0 else f"(first {summarize}) {{}}" if is_cut else "{}")
        details.append(b.narrow(b.reshape(x, [x.size]), 0, 0, dims.minimum(x.size, summarize)) if is_cut else x)
    b.check(condition, "assertion failed: " + " ".join(slots), *details)


not_differentiable("Assert")


def _prefixed(message: Any, text: str) -> str:
    return f"{message}: {text}" if message else text


# Comparisons


def _assert_all(
    holds: Tensor, claim: str, operands: dict[str, Tensor], data: Any, summarize: int | None, message: Any
) -> Operation:
    if data is None:
        data = [f"Condition {claim} did not hold element-wise:"]
        data += [item for key, x in operands.items() for item in (f"{key} ({x.name}) = ", x)]
    return Assert(maths.reduce_all(holds), [*([] if message is None else [message]), *data], summarize)


def _fail_now_if_false(
    compare: Callable[..., Any], claim: str, operands: dict[str, Tensor], scope: str, data: Any, message: Any
) -> None:
    values = [constant_value(x) for x in operands.values()]
    if any(value is None for value in values) or np.all(compare(*values)):
        return
    shown = [f"{key} ({x.name}) = {value}" for (key, x), value in zip(operands.items(), values)]
    if data is not None:
        shown = [str(item if (value := constant_value(item)) is None else value) for item in data]
    text = _prefixed(message, f"Condition {claim} did not hold element-wise: {', '.join(shown)}")
    raise op_error(errors.InvalidArgumentError, text, Origin("Assert", scope.rstrip("/"), *user_source()))


_COMPARISONS = {
    "==": ("equal", operator.eq),
    "!=": ("not_equal", operator.ne),
    "<": ("less", operator.lt),
    "<=": ("less_equal", operator.le),
    ">": ("greater", operator.gt),
    ">=": ("greater_equal", operator.ge),
}


def _binary(default_name: str, symbol: str) -> Callable[..., Operation]:
    function, compare = _COMPARISONS[symbol]

    def assertion(
        x: Any, y: Any, data: Any = None, summarize: int | None = None, message: Any = None, name: str | None = None
    ) -> Operation:
        with name_scope(name, default_name, [x, y, data]) as scope:
            operands = {"x": convert_to_tensor(x, name="x"), "y": convert_to_tensor(y, name="y")}
            holds = getattr(maths, function)(*operands.values())
            _fail_now_if_false(compare, f"x {symbol} y", operands, scope, data, message)
            return _assert_all(holds, f"x {symbol} y", operands, data, summarize, message)

    assertion.__doc__ = f"An op that fails unless `x {symbol} y` throughout. For constants, this call fails."
    return assertion


def _unary(default_name: str, symbol: str) -> Callable[..., Operation]:
    function, compare = _COMPARISONS[symbol]

    def assertion(
        x: Any, data: Any = None, summarize: int | None = None, message: Any = None, name: str | None = None
    ) -> Operation:
        with name_scope(name, default_name, [x, data]) as scope:
            operands = {"x": convert_to_tensor(x, name="x")}
            holds = getattr(maths, function)(operands["x"], 0)
            _fail_now_if_false(lambda value: compare(value, 0), f"x {symbol} 0", operands, scope, data, message)
            return _assert_all(holds, f"x {symbol} 0", operands, data, summarize, message)

    assertion.__doc__ = f"An op that fails unless `x {symbol} 0` throughout. For a constant, this call fails."
    return assertion


assert_equal = _binary("assert_equal", "==")
assert_none_equal = _binary("assert_none_equal", "!=")
assert_less = _binary("assert_less", "<")
assert_less_equal = _binary("assert_less_equal", "<=")
assert_greater = _binary("assert_greater", ">")
assert_greater_equal = _binary("assert_greater_equal", ">=")
assert_negative = _unary("assert_negative", "<")
assert_non_positive = _unary("assert_non_positive", "<=")
assert_positive = _unary("assert_positive", ">")
assert_non_negative = _unary("assert_non_negative", ">=")


@export("assert_near", "debugging.assert_near")
def assert_near(
    x: Any,
    y: Any,
    rtol: Any = None,
    atol: Any = None,
    data: Any = None,
    summarize: int | None = None,
    message: Any = None,
    name: str | None = None,
) -> Operation:
    """An op that fails unless `|x - y| < atol + rtol * |y|` throughout. Each tolerance defaults to ten epsilons."""
    with name_scope(name, "assert_near", [x, y, rtol, atol, data]):
        x, y = convert_alike("assert_near", INEXACT, {"x": x, "y": y})
        default = 10 * np.finfo(x.dtype.numpy).eps
        rtol, atol = (convert_to_tensor(default if t is None else t, x.dtype.real_dtype) for t in (rtol, atol))
        holds = abs(x - y) < atol + rtol * abs(y)
        operands = {"x": x, "y": y, "rtol": rtol, "atol": atol}
        return _assert_all(holds, "|x - y| < atol + rtol * |y|", operands, data, summarize, message)


# Ranks


def _assert_rank(x: Any, ranks: Sequence[Any], at_least: bool, data: Any, summarize: Any, message: Any) -> Operation:
    x, ranks = convert_to_tensor(x, name="x"), [convert_to_tensor(rank, name="rank") for rank in ranks]
    for rank in ranks:
        assert_type(rank, dtypes.int32)
        if rank.shape.rank not in (None, 0):
            raise ValueError("Rank must be a scalar.")
    claim = _prefixed(message, f"Tensor {x.name} must have rank{' at least' * at_least}")
    known = [constant_value(rank) for rank in ranks]
    if x.shape.rank is not None and all(rank is not None for rank in known):
        if any(x.shape.rank >= rank if at_least else x.shape.rank == rank for rank in known):
            return no_op("static_checks_determined_all_ok")
        raise ValueError(f"{claim} {' or '.join(map(str, known))}. Received rank {x.shape.rank}, shape {x.shape}")
    ranks = [rank if rank.shape.rank == 0 else arrays.ensure_shape(rank, []) for rank in ranks]
    holds = maths.reduce_any((maths.greater_equal if at_least else maths.equal)(arrays.rank(x), ranks))
    return Assert(holds, [claim, *ranks, "Received shape: ", arrays.shape(x)] if data is None else data, summarize)


@export("assert_rank", "debugging.assert_rank")
def assert_rank(
    x: Any, rank: Any, data: Any = None, summarize: int | None = None, message: Any = None, name: str | None = None
) -> Operation:
    """An op that fails unless `x` has this rank. If both are static, this call raises ValueError instead."""
    with name_scope(name, "assert_rank", [x, rank, data]):
        return _assert_rank(x, [rank], False, data, summarize, message)


@export("assert_rank_at_least", "debugging.assert_rank_at_least")
def assert_rank_at_least(
    x: Any, rank: Any, data: Any = None, summarize: int | None = None, message: Any = None, name: str | None = None
) -> Operation:
    """Like `assert_rank`, but a higher rank passes too."""
    with name_scope(name, "assert_rank_at_least", [x, rank, data]):
        return _assert_rank(x, [rank], True, data, summarize, message)


@export("assert_rank_in", "debugging.assert_rank_in")
def assert_rank_in(
    x: Any, ranks: Any, data: Any = None, summarize: int | None = None, message: Any = None, name: str | None = None
) -> Operation:
    """Like `assert_rank`, but any of `ranks` passes."""
    with name_scope(name, "assert_rank_in", [x, ranks := list(ranks), data]):
        return _assert_rank(x, ranks, False, data, summarize, message)


# What is checked while the graph is built


@export("assert_type", "debugging.assert_type")
def assert_type(tensor: Any, tf_type: Any, message: Any = None, name: str | None = None) -> Operation:
    """Raises TypeError unless `tensor` has this dtype."""
    with name_scope(name, "assert_type", [tensor]):
        tensor, dtype = convert_to_tensor(tensor, name="tensor"), as_dtype(tf_type).base_dtype
        if tensor.dtype.base_dtype is not dtype:
            raise TypeError(_prefixed(message, f"{tensor.name} must be of type {dtype.name}, not {tensor.dtype.name}"))
        return no_op("statically_determined_correct_type")


@export("assert_integer", "debugging.assert_integer")
def assert_integer(x: Any, message: Any = None, name: str | None = None) -> Operation:
    """Raises TypeError unless `x` has an integer dtype."""
    with name_scope(name, "assert_integer", [x]):
        if not (x := convert_to_tensor(x, name="x")).dtype.is_integer:
            raise TypeError(_prefixed(message, f"{x.name} must be of an integer type, not {x.dtype.name}"))
        return no_op("statically_determined_was_integer")


@export("assert_scalar", "debugging.assert_scalar")
def assert_scalar(tensor: Any, name: str | None = None, message: Any = None) -> Tensor:
    """`tensor`. Raises ValueError unless its static shape is that of a scalar."""
    with name_scope(name, "assert_scalar", [tensor]) as scope:
        tensor = convert_to_tensor(tensor, name=scope)
    if tensor.shape.rank != 0:
        raise ValueError(_prefixed(message, f"Expected scalar shape for {tensor.name}, saw shape: {tensor.shape}."))
    return tensor


@export("assert_same_float_dtype", "debugging.assert_same_float_dtype")
def assert_same_float_dtype(tensors: Iterable[Any] | None = None, dtype: Any = None) -> DType:
    """The one floating-point type of `tensors` and `dtype`; float32 if there are none. Raises ValueError otherwise."""
    types = [as_dtype(dtype)] if dtype is not None else []
    found = {each.base_dtype for each in types + [x.dtype for x in tensors or () if x is not None]} or {dtypes.float32}
    if len(found) > 1 or not found <= FLOATS:
        raise ValueError(f"Expected one floating point type, got {', '.join(sorted(each.name for each in found))}.")
    return found.pop()


@export("assert_proper_iterable", "debugging.assert_proper_iterable")
def assert_proper_iterable(values: Any) -> None:
    """Raises TypeError unless `values` is an iterable other than a string, an array or a tensor."""
    if is_tensor(values) or isinstance(values, str | bytes | np.ndarray) or not hasattr(values, "__iter__"):
        raise TypeError(f'Expected argument "values" to be a "proper" iterable. Found: {type(values)}')


@export("is_numeric_tensor", "debugging.is_numeric_tensor")
def is_numeric_tensor(tensor: Any) -> bool:
    """Whether this is a Tensor of integers or floats."""
    return isinstance(tensor, Tensor) and tensor.dtype.numpy.kind in "fciu"


# NaN and infinity


@export("check_numerics", "debugging.check_numerics")
@or_ragged("unary")
def check_numerics(tensor: Any, message: str, name: str | None = None) -> Tensor:
    """`tensor`. Computing it, or its gradient, fails with `message` if an element is NaN or infinite."""
    if not isinstance(message, str | bytes):
        raise TypeError(f"Expected string for argument 'message' not {message!r}.")
    text = message if isinstance(message, str) else message.decode()
    return make_uniform_op("CheckNumerics", FLOATS, {"tensor": tensor}, name, message=text)


@op("CheckNumerics", signature="T -> T; message:str", shape=same_as_input, stateful=True)
def lower_check_numerics(b: Lowering, x: Value, *, message: str) -> Value:
    text, axes = b.constant(message.encode(), object), range(x.rank)
    has_nan = b.reduce("or", b.not_equal(x, x), axes)
    has_inf = b.reduce("or", b.equal(b.abs(x), np.inf), axes)
    for found, what in ((has_inf & has_nan, "Inf and NaN"), (has_nan, "NaN"), (has_inf, "Inf")):
        b.check(~found, f"{{}} : Tensor had {what} values", text)
    return x


@gradient("CheckNumerics")
def check_numerics_gradient(op: Operation, grad: Tensor) -> Tensor:
    return check_numerics(grad, f"NaN or infinity in the gradient. {op.attrs['message']}")


@export("verify_tensor_all_finite", "debugging.assert_all_finite")
def verify_tensor_all_finite(
    t: Any = None, msg: Any = None, name: str | None = None, x: Any = None, message: Any = None
) -> Tensor:
    """Like `check_numerics`, but the gradient is not checked."""
    x, message = renamed_argument("x", x, "t", t), renamed_argument("message", message, "msg", msg)
    with name_scope(name, "VerifyFinite", [x]):
        x = convert_to_tensor(x, name="x")
        return with_dependencies([check_numerics(x, message)], x)


export_names(
    __name__,
    "assert_equal assert_greater assert_greater_equal assert_less assert_less_equal assert_negative"
    " assert_non_negative assert_non_positive assert_none_equal assert_positive",
    "",
    "debugging",
)
