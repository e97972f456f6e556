"""The special functions that run on the host: incomplete gamma and beta, Bessel, and two of NumPy's."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import FLOATS, convert_alike, convert_index, make_op, make_uniform_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import broadcast, same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import static_axis
from fuseflow.frontend.ops.maths.arithmetic import xlogy
from fuseflow.frontend.ops.maths.elementwise import binary_op, select, sum_to_shape_of, unary_op
from fuseflow.ir import Value

_WIDE = frozenset({dtypes.float32, dtypes.float64})


def _on_host(function: Callable[..., Any], in_float64: bool = True) -> Callable[..., Value]:
    """The lowering of a function of arrays that broadcast."""

    def call(*inputs: np.ndarray) -> list[np.ndarray]:
        with np.errstate(all="ignore"):
            operands = [x.astype(np.float64, copy=False) if in_float64 else x for x in inputs]
            return [np.asarray(function(*operands), inputs[0].dtype)]

    return lambda b, *xs: b.host(call, xs, [(xs[0].dtype, b.broadcast_shape(*(x.shape for x in xs)))])[0]


def _scipy(name: str) -> Callable[..., np.ndarray]:
    def function(*inputs: np.ndarray) -> np.ndarray:
        import scipy.special

        return getattr(scipy.special, name)(*inputs)

    return function


# Incomplete gamma and beta


def _lower_gamma(a: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.where(x == 0, 0, np.where(a > 0, _scipy("gammainc")(a, x), np.nan))


def _upper_gamma(a: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.where(a > 0, _scipy("gammaincc")(a, x), np.nan)


def _sample_slope(a: np.ndarray, x: np.ndarray) -> np.ndarray:
    from fuseflow.frontend.ops.gamma_slopes import quantile_slope

    return quantile_slope(a, x)


def _lower_gamma_slope(a: np.ndarray, x: np.ndarray) -> np.ndarray:
    density = np.exp((a - 1) * np.log(x) - x - _scipy("gammaln")(a))
    return np.where((x == 0) | (x == np.inf), 0, -_sample_slope(a, x) * density)


def _by_order(grad: Tensor, a: Tensor, x: Tensor) -> Tensor:
    return grad * make_op("IgammaGradA", [a, x])


def _by_limit(grad: Tensor, a: Tensor, x: Tensor) -> Tensor:
    return grad * maths.exp(xlogy(a - 1, x) - x - maths.lgamma(a))


op("IgammaGradA", signature="T T -> z=T", shape=broadcast)(_on_host(_lower_gamma_slope))
op("RandomGammaGrad", signature="T T -> T", shape=broadcast)(_on_host(_sample_slope))
_igamma = binary_op(
    "Igamma",
    _WIDE,
    _on_host(_lower_gamma),
    (lambda g, a, x, z: _by_order(g, a, x), lambda g, a, x, z: _by_limit(g, a, x)),
    "See `igamma`.",
)
_igammac = binary_op(
    "Igammac",
    _WIDE,
    _on_host(_upper_gamma),
    (lambda g, a, x, z: -_by_order(g, a, x), lambda g, a, x, z: -_by_limit(g, a, x)),
    "See `igammac`.",
)


@export("igamma", "math.igamma")
def igamma(a: Any, x: Any, name: str | None = None) -> Tensor:
    """The regularised lower incomplete gamma function: the chance that a gamma variate of shape `a` is below x."""
    return _igamma(a, x, name)


@export("igammac", "math.igammac")
def igammac(a: Any, x: Any, name: str | None = None) -> Tensor:
    """`1 - igamma(a, x)`, accurate where that is small."""
    return _igammac(a, x, name)


@export("betainc", "math.betainc")
def betainc(a: Any, b: Any, x: Any, name: str | None = None) -> Tensor:
    """The regularised incomplete beta function, of tensors of one shape or scalars. Only x has a gradient."""
    return make_uniform_op("Betainc", _WIDE, {"a": a, "b": b, "x": x}, name)


def _betainc_shape(op: Operation) -> TensorShape:
    shapes = [x.shape for x in op.inputs if x.shape.rank != 0]
    return reduce(TensorShape.merge_with, shapes) if shapes else TensorShape([])


@op("Betainc", signature="T T T -> z=T", shape=_betainc_shape)
def lower_betainc(b: Lowering, *xs: Value) -> Value:
    shape = max((x.shape for x in xs), key=len)
    function = _on_host(lambda p, q, x: np.where((p > 0) & (q > 0), _scipy("betainc")(p, q, x), np.nan))
    return function(b, *(b.conform(x, shape) if x.rank else x for x in xs))


@gradient("Betainc")
def betainc_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    a, b, x = op.inputs
    log_beta = maths.lgamma(a) + maths.lgamma(b) - maths.lgamma(a + b)
    falling = select(maths.equal(b, 1), 0, (b - 1) * maths.log1p(-x))
    return [None, None, sum_to_shape_of(grad * maths.exp(xlogy(a - 1, x) + falling - log_beta), x)]


# Modified Bessel functions of the first kind


def _i0e_gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
    return grad * (bessel_i1e(x) - maths.sign(x) * y)


def _i1e_gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
    is_tiny = abs(x) < np.finfo(x.dtype.numpy).eps
    return grad * select(is_tiny, 0.5, bessel_i0e(x) - y * (maths.sign(x) + 1 / select(is_tiny, 1, x)))


bessel_i0e = unary_op("BesselI0e", FLOATS, _on_host(_scipy("i0e")), _i0e_gradient, "bessel_i0(x) / exp(|x|).")
bessel_i1e = unary_op("BesselI1e", FLOATS, _on_host(_scipy("i1e")), _i1e_gradient, "bessel_i1(x) / exp(|x|).")


def _unscaled(scaled: Callable[..., Tensor], x: Any, name: str | None, default_name: str) -> Any:
    with name_scope(name, default_name, [x]):
        x = convert_to_tensor(x, name="x")
        return maths.exp(abs(x)) * scaled(x)


@export("math.bessel_i0")
def bessel_i0(x: Any, name: str | None = None) -> Tensor:
    """The modified Bessel function of order 0."""
    return _unscaled(bessel_i0e, x, name, "bessel_i0")


@export("math.bessel_i1")
def bessel_i1(x: Any, name: str | None = None) -> Tensor:
    """The modified Bessel function of order 1."""
    return _unscaled(bessel_i1e, x, name, "bessel_i1")


# The rest

_next_after = binary_op(
    "NextAfter",
    _WIDE,
    _on_host(np.nextafter, in_float64=False),
    (lambda g, x, y, z: g, lambda g, x, y, z: arrays.zeros_like(g)),
    "See `nextafter`.",
    signature="T T -> T; T:type='float32'",
)


@export("math.nextafter")
def nextafter(x1: Any, x2: Any, name: str | None = None) -> Tensor:
    """The float that follows x1 in the direction of x2."""
    return _next_after(x1, x2, name)


@export("math.cumulative_logsumexp")
def cumulative_logsumexp(
    x: Any, axis: Any = 0, exclusive: bool = False, reverse: bool = False, name: str | None = None
) -> Tensor:
    """log(cumsum(exp(x))), safe from overflow."""
    op_type = "CumulativeLogsumexp"
    with name_scope(name, op_type, [x, axis]) as scope:
        inputs = [*convert_alike(op_type, FLOATS, {"x": x}), convert_index(op_type, "axis", axis)]
        return make_op(op_type, inputs, scope, exclusive=bool(exclusive), reverse=bool(reverse))


@op("CumulativeLogsumexp", signature="T Tidx -> out=T; exclusive=False reverse=False", shape=same_as_input)
def lower_cumulative_logsumexp(b: Lowering, x: Value, axis: Value, *, exclusive: bool, reverse: bool) -> Value:
    along = static_axis(b, axis, x.rank)

    def scan(terms: np.ndarray) -> np.ndarray:
        sums = np.logaddexp.accumulate(terms, along)
        return np.delete(np.insert(sums, 0, -np.inf, along), -1, along) if exclusive else sums

    flipped = [along] if reverse else []
    return b.reverse(_on_host(scan)(b, b.reverse(x, flipped)), flipped)


@gradient("CumulativeLogsumexp")
def cumulative_logsumexp_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """The sum of `grad[j] * exp(x[i] - y[j])` over the results that x[i] is in. It is added in logarithms, by sign."""
    (x, axis), [y] = op.inputs, op.outputs

    def of(positive: Tensor) -> Tensor:
        terms = select(positive > 0, maths.log(positive) - y, -np.inf)
        return maths.exp(x + cumulative_logsumexp(terms, axis, op.attrs["exclusive"], not op.attrs["reverse"]))

    return [of(grad) - of(-grad), None]


export_names(__name__, "bessel_i0e bessel_i1e", "math")
