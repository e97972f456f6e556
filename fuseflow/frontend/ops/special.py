"""Special functions: incomplete gamma and beta, Bessel, and two of NumPy's. All but Bessel's call the host."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial, reduce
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
from fuseflow.frontend.ops import arrays, maths, special_loops
from fuseflow.frontend.ops.arrays.arguments import static_axis
from fuseflow.frontend.ops.maths.arithmetic import xlogy
from fuseflow.frontend.ops.maths.elementwise import binary_op, select, sum_to_shape_of, unary_op
from fuseflow.frontend.ops.maths.gamma import in_float64, polynomial, positive_lgamma, wide_digamma
from fuseflow.ir import Value
from fuseflow.ir.program import FLOAT16, FLOAT32, FLOAT64

_WIDE = frozenset({dtypes.float32, dtypes.float64})
PRECISION = {FLOAT16: 1e-9, FLOAT32: 1e-9, FLOAT64: 3e-16}
MAX_SHAPE = {FLOAT16: 1e4, FLOAT32: 1e4, FLOAT64: 200.0}  # beyond, a series is long or its factor loses digits
BESSEL_SPLIT = 20  # the power series serves below this, and the asymptotic one above
BESSEL_TERMS = 36, 26  # which take each of them to the precision of float64 there


def _on_host(b: Lowering, function: Callable[..., Any], *xs: Value) -> Value:
    """A function of arrays that broadcast. Its result has the first one's dtype."""

    def call(*inputs: np.ndarray) -> list[np.ndarray]:
        with np.errstate(all="ignore"):
            return [np.asarray(function(*inputs), inputs[0].dtype)]

    return b.host(call, xs, [(xs[0].dtype, b.broadcast_shape(*(x.shape for x in xs)))])[0]


# Incomplete gamma and beta


def _looped(loop: Callable[..., None], *settings: Any, rare: Callable[..., Any] | None = None) -> Callable[..., Any]:
    """One of `special_loops` as a function of arrays. `rare` takes the elements that the loop declines."""

    def function(*inputs: np.ndarray) -> np.ndarray:
        spread = np.broadcast_arrays(*inputs)
        flat = [np.ravel(x) for x in spread]
        loop(*flat, *settings, out := np.empty(flat[0].size))
        if rare and (is_left := ~np.isfinite(out)).any():
            out[is_left] = rare(*(x[is_left] for x in flat[:-1]))
        return out.reshape(spread[0].shape)

    return function


def _rare_gamma(is_upper: bool, a: np.ndarray, x: np.ndarray) -> np.ndarray:
    from scipy.special import gammainc, gammaincc

    tails = np.where(a > 0, (gammaincc if is_upper else gammainc)(a, x), np.nan)
    return tails if is_upper else np.where(x == 0, 0, tails)


def _rare_beta(p: np.ndarray, q: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The edges are TensorFlow's. What SciPy gives for a parameter that is 0 or infinite depends on its version."""
    from scipy.special import betainc

    edges = [(p <= 0) | (q <= 0), (x == 0) | (x == 1), np.isinf(p) | np.isinf(q)]
    return np.select(edges, [np.nan, np.abs(x), np.nan], betainc(p, q, x))


def _gamma_tail(is_upper: bool) -> Callable[..., Value]:
    def lower(b: Lowering, shapes: Value, points: Value) -> Value:
        a, x, dtype = b.cast(shapes, FLOAT64), b.cast(points, FLOAT64), points.dtype
        settings = PRECISION[dtype], MAX_SHAPE[dtype], is_upper
        function = _looped(special_loops.gamma_tails, *settings, rare=partial(_rare_gamma, is_upper))
        return b.cast(_on_host(b, function, a, x, b.exp(a * b.log(x) - x - positive_lgamma(b, a))), dtype)

    return lower


def _quantile_slope(b: Lowering, shapes: Value, points: Value) -> Value:
    a, x = b.cast(shapes, FLOAT64), b.cast(points, FLOAT64)
    function = _looped(special_loops.quantile_slopes, PRECISION[points.dtype])
    return _on_host(b, function, a, x, b.log(x) - wide_digamma(b, a))


@op("RandomGammaGrad", signature="T T -> T", shape=broadcast)
def lower_sample_slope(b: Lowering, shapes: Value, points: Value) -> Value:
    return b.cast(_quantile_slope(b, shapes, points), points.dtype)


@op("IgammaGradA", signature="T T -> z=T", shape=broadcast)
def lower_tail_slope(b: Lowering, shapes: Value, points: Value) -> Value:
    a, x = b.cast(shapes, FLOAT64), b.cast(points, FLOAT64)
    slope = -_quantile_slope(b, shapes, points) * b.exp((a - 1) * b.log(x) - x - positive_lgamma(b, a))
    return b.cast(b.select(b.equal(x, 0) | b.equal(x, math.inf), 0, slope), points.dtype)


def _by_order(grad: Tensor, a: Tensor, x: Tensor) -> Tensor:
    return grad * make_op("IgammaGradA", [a, x])


def _by_limit(grad: Tensor, a: Tensor, x: Tensor) -> Tensor:
    return grad * maths.exp(xlogy(a - 1, x) - x - maths.lgamma(a))


_igamma = binary_op(
    "Igamma",
    _WIDE,
    _gamma_tail(is_upper=False),
    (lambda g, a, x, z: _by_order(g, a, x), lambda g, a, x, z: _by_limit(g, a, x)),
    "See `igamma`.",
)
_igammac = binary_op(
    "Igammac",
    _WIDE,
    _gamma_tail(is_upper=True),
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
    shape, dtype = max((x.shape for x in xs), key=len), xs[0].dtype
    p, q, x = (b.cast(b.conform(x, shape) if x.rank else x, FLOAT64) for x in xs)
    log_beta = positive_lgamma(b, p) + positive_lgamma(b, q) - positive_lgamma(b, p + q)
    function = _looped(special_loops.beta_tails, PRECISION[dtype], MAX_SHAPE[dtype], rare=_rare_beta)
    return b.cast(_on_host(b, function, p, q, x, b.exp(p * b.log(x) + q * b.log1p(-x) - log_beta)), dtype)


@gradient("Betainc")
def betainc_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    a, b, x = op.inputs
    log_beta = maths.lgamma(a) + maths.lgamma(b) - maths.lgamma(a + b)
    falling = select(maths.equal(b, 1), 0, (b - 1) * maths.log1p(-x))
    return [None, None, sum_to_shape_of(grad * maths.exp(xlogy(a - 1, x) + falling - log_beta), x)]


# Modified Bessel functions of the first kind


def _scaled_bessel(order: int) -> Callable[..., Value]:
    def lower(b: Lowering, x: Value) -> Value:
        size, (near_terms, far_terms) = b.abs(x), BESSEL_TERMS
        rising = [1 / (math.factorial(k) * math.factorial(k + order)) for k in range(near_terms)]
        falling = np.cumprod([1, *(((2 * k - 1) ** 2 - 4 * order**2) / (8 * k) for k in range(1, far_terms))]).tolist()
        near = polynomial(x * x / 4, rising) * b.exp(-size)
        far = polynomial(1 / size, falling) / b.sqrt(size) / math.sqrt(2 * math.pi)
        return b.select(size < BESSEL_SPLIT, *((near * x / 2, b.copysign(far, x)) if order else (near, far)))

    return in_float64(lower)


def _i0e_gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
    return grad * (bessel_i1e(x) - maths.sign(x) * y)


def _i1e_gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
    is_tiny = abs(x) < np.finfo(x.dtype.numpy).eps
    return grad * select(is_tiny, 0.5, bessel_i0e(x) - y * (maths.sign(x) + 1 / select(is_tiny, 1, x)))


bessel_i0e = unary_op("BesselI0e", FLOATS, _scaled_bessel(0), _i0e_gradient, "bessel_i0(x) / exp(|x|).")
bessel_i1e = unary_op("BesselI1e", FLOATS, _scaled_bessel(1), _i1e_gradient, "bessel_i1(x) / exp(|x|).")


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
    lambda b, x, y: _on_host(b, np.nextafter, x, y),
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
        sums = np.logaddexp.accumulate(terms, along, np.float64)
        return np.delete(np.insert(sums, 0, -np.inf, along), -1, along) if exclusive else sums

    flipped = [along] if reverse else []
    return b.reverse(_on_host(b, scan, b.reverse(x, flipped)), flipped)


@gradient("CumulativeLogsumexp")
def cumulative_logsumexp_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """The sum of `grad[j] * exp(x[i] - y[j])` over the results that x[i] is in. It is added in logarithms, by sign."""
    (x, axis), [y] = op.inputs, op.outputs

    def of(positive: Tensor) -> Tensor:
        terms = select(positive > 0, maths.log(positive) - y, -np.inf)
        return maths.exp(x + cumulative_logsumexp(terms, axis, op.attrs["exclusive"], not op.attrs["reverse"]))

    return [of(grad) - of(-grad), None]


export_names(__name__, "bessel_i0e bessel_i1e", "math")
