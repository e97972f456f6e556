"""Elementwise functions, reductions and products."""

from __future__ import annotations

import builtins
import math
import numbers
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.backend.shaping import sizes_of


def _named(name: str, function: Any) -> Any:
    function.__name__ = function.__qualname__ = name
    return function


def _unary(name: str) -> Any:
    return _named(name, lambda x: getattr(tf, name)(x))


def _binary(name: str) -> Any:
    return _named(name, lambda x, y: getattr(tf, name)(x, y))


def _reduction(name: str, op: str, prepared: Any = lambda x: x) -> Any:
    def reduce(x: Any, axis: Any = None, keepdims: bool = False) -> tf.Tensor:
        return getattr(tf.math, f"reduce_{op}")(prepared(x), axis, keepdims)

    return _named(name, reduce)


def _as_numbers(x: Any) -> tf.Tensor:
    x = tf.convert_to_tensor(x)
    return tf.cast(x, floatx()) if x.dtype.is_bool else x


def _as_truths(x: Any) -> tf.Tensor:
    return tf.cast(x, tf.bool)


abs, cos, exp, log, round, sign, sin, square = map(
    _unary, ["abs", "cos", "exp", "log", "round", "sign", "sin", "square"]
)
equal, not_equal, maximum, minimum = map(_binary, ["equal", "not_equal", "maximum", "minimum"])
greater, greater_equal, less, less_equal = map(_binary, ["greater", "greater_equal", "less", "less_equal"])
max, min, sum, prod, logsumexp = (_reduction(name, name) for name in ["max", "min", "sum", "prod", "logsumexp"])
mean, std = (_reduction(name, name, _as_numbers) for name in ("mean", "std"))
var = _reduction("var", "variance", _as_numbers)
all, any = (_reduction(name, name, _as_truths) for name in ("all", "any"))
export_names(__name__, "abs cos exp log round sign sin square equal not_equal maximum minimum", "keras.backend")
export_names(__name__, "greater greater_equal less less_equal max min sum prod mean std var all any", "keras.backend")
export_names(__name__, "logsumexp", "python.keras.backend")


@export("keras.backend.cast")
def cast(x: Any, dtype: Any) -> Any:
    """`x` in another type."""
    return tf.cast(x, dtype)


@export("keras.backend.pow")
def pow(x: Any, a: Any) -> tf.Tensor:
    """`x ** a`."""
    return tf.pow(x, a)


@export("keras.backend.sqrt")
def sqrt(x: Any) -> tf.Tensor:
    """The square root, which is 0 for a negative number."""
    return tf.sqrt(tf.clip_by_value(x, 0.0, math.inf))


@export("keras.backend.clip")
def clip(x: Any, min_value: Any, max_value: Any) -> tf.Tensor:
    """A bound that is None is no bound. Of two numbers in the wrong order, `min_value` is both bounds."""
    if isinstance(min_value, int | float) and isinstance(max_value, int | float) and max_value < min_value:
        max_value = min_value
    x = tf.convert_to_tensor(x)
    lowest, highest = (x.dtype.min, x.dtype.max) if x.dtype.is_integer else (-math.inf, math.inf)
    return tf.clip_by_value(x, lowest if min_value is None else min_value, highest if max_value is None else max_value)


@export("keras.backend.argmax")
def argmax(x: Any, axis: Any = -1) -> tf.Tensor:
    """Where the largest element is along an axis."""
    return tf.argmax(x, axis)


@export("keras.backend.argmin")
def argmin(x: Any, axis: Any = -1) -> tf.Tensor:
    """Where the smallest element is along an axis."""
    return tf.argmin(x, axis)


@export("keras.backend.cumsum")
def cumsum(x: Any, axis: Any = 0) -> tf.Tensor:
    """The running sums along an axis."""
    return tf.cumsum(x, axis)


@export("keras.backend.cumprod")
def cumprod(x: Any, axis: Any = 0) -> tf.Tensor:
    """The running products along an axis."""
    return tf.cumprod(x, axis)


@export("keras.backend.softmax")
def softmax(x: Any, axis: int = -1) -> tf.Tensor:
    """`exp(x)`, scaled to sum to 1 along an axis."""
    return tf.nn.softmax(x, axis)


@export("keras.backend.l2_normalize")
def l2_normalize(x: Any, axis: Any = None) -> tf.Tensor:
    """`x`, scaled to a length of 1 along these axes."""
    return tf.nn.l2_normalize(x, axis)


@export("keras.backend.in_top_k")
def in_top_k(predictions: Any, targets: Any, k: Any) -> tf.Tensor:
    """Whether each row's target is among its `k` largest predictions."""
    return tf.nn.in_top_k(predictions, targets, k)


@export("keras.backend.dot")
def dot(x: Any, y: Any) -> tf.Tensor:
    """Sums over the last axis of `x` and the last but one of `y`, as `numpy.dot` does. A matrix `x` may be sparse."""
    if isinstance(x, tf.SparseTensor):
        return tf.sparse_tensor_dense_matmul(x, y)
    x, y = tf.convert_to_tensor(x), tf.convert_to_tensor(y, dtype_hint=getattr(x, "dtype", None))
    if None in (x.shape.rank, y.shape.rank) or (x.shape.rank <= 2 and y.shape.rank <= 2):
        return tf.matmul(x, y)
    rank = y.shape.with_rank_at_least(2).rank
    if rank > 2:
        y = tf.transpose(y, [rank - 2, *range(rank - 2), rank - 1])
    (*rows, left), (right, *columns) = sizes_of(x), sizes_of(y)
    product = tf.matmul(tf.reshape(x, [-1, left]), tf.reshape(y, [right, -1]) if rank > 2 else y)
    return tf.reshape(product, rows + columns)


@export("keras.backend.batch_dot")
def batch_dot(x: Any, y: Any, axes: Any = None) -> tf.Tensor:
    """A product of matrices for each example, over an axis of `x` and one of `y`. The result has at least two axes.

    As in TensorFlow 1.15, all axes but the last two are those of the batch, and an axis that is not the last stands
    for the last but one. So does -1.
    """
    x, y = tf.convert_to_tensor(x), tf.convert_to_tensor(y)
    if x.shape.rank is None or y.shape.rank is None:
        raise ValueError(f"batch_dot needs tensors of known rank, but their shapes are {x.shape} and {y.shape}")
    if axes is None:
        axes = x.shape.rank - 1, y.shape.rank - 2
    left, right = (axes, axes) if isinstance(axes, numbers.Integral) else axes
    surplus = x.shape.rank - y.shape.rank
    x, y = x[(..., *[None] * -surplus)] if surplus < 0 else x, y[(..., *[None] * surplus)] if surplus > 0 else y
    last = x.shape.rank - 1
    if last == 1:
        product = tf.reduce_sum((x if left == right else tf.transpose(x)) * y, right)
    else:
        product = tf.matmul(x, y, adjoint_a=left != last, adjoint_b=right == last)
    if surplus:
        first = 2 * last - surplus - 1 if surplus > 0 else last + surplus
        product = tf.squeeze(product, list(range(first, first + builtins.abs(surplus))))
    return tf.expand_dims(product, 1) if product.shape.rank == 1 else product
