"""Poisson and binomial numbers: by counting events where few are expected, and else by Hörmann's (1993) rejection."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from fuseflow import dtypes
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INDICES, check_dtype, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op, renamed
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops.maths.gamma import positive_lgamma
from fuseflow.frontend.ops.random import philox
from fuseflow.frontend.ops.random.distributions import requested_shape, start_draw
from fuseflow.frontend.ops.random.rejection import retry
from fuseflow.frontend.ops.random.seeds import seed_attrs
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import FLOAT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

LEAST_RATE_FOR_REJECTION = 10

not_differentiable("RandomPoissonV2")


@export("random_poisson", "random.poisson")
def random_poisson(
    lam: Any, shape: Any, dtype: Any = dtypes.float32, seed: int | None = None, name: str | None = None
) -> Tensor:
    """`shape` draws from each Poisson distribution of mean `lam`, whose axes come last."""
    if (dtype := as_dtype(dtype).base_dtype) not in FLOATS | INDICES:
        raise TypeError(f"random_poisson cannot make numbers of dtype {dtype.name}")
    with name_scope(name, "random_poisson", [lam, shape]):
        shape = convert_to_tensor(shape, dtypes.int32, "shape")
        rate = check_dtype("RandomPoissonV2", "rate", convert_to_tensor(lam, name="rate"), FLOATS | INDICES)
        return make_op("RandomPoissonV2", [shape, rate], dtype=dtype, **seed_attrs(seed))


def _candidate(b: Lowering, rate: Value, unit: Value, v: Value) -> tuple[Value, Value]:
    """The count that two uniform numbers propose, and whether it is accepted."""
    spread = 0.931 + 2.53 * b.sqrt(rate)
    a, u = -0.059 + 0.02483 * spread, unit - 0.5
    margin = 0.5 - b.abs(u)
    k = b.floor((2 * a / margin + spread) * u + rate + 0.43)
    is_sure = (margin >= 0.07) & (v <= 0.9277 - 3.6224 / (spread - 2))
    is_possible = (k >= 0) & ~((margin < 0.013) & (v > margin))
    height = b.log(v * (1.1239 + 1.1328 / (spread - 3.4)) / (a / (margin * margin) + spread))
    return k, is_sure | (is_possible & (height <= -rate + k * b.log(rate) - positive_lgamma(b, k + 1)))


@op(
    "RandomPoissonV2",
    signature="S R -> dtype; dtype:type='int64' seed=0 seed2=0",
    shape=lambda op: requested_shape(op).concatenate(op.inputs[1].shape),
    dtype=dtype_attr("dtype"),
    stateful=True,
)
def lower_random_poisson(b: Lowering, shape: Value, means: Value, *, dtype: DType, seed: int, seed2: int) -> Value:
    """Each draw has its own run of blocks. An attempt uses up one block, from its last number to its first."""
    sizes, stream = start_draw(b, shape, seed, seed2, means.size)
    samples, highest = dims.product(sizes), float(dtype.max)
    total = samples * means.size
    rates = b.reshape(b.broadcast(b.reshape(b.cast(means, FLOAT64), [means.size, 1]), [means.size, samples]), [total])

    def attempt(result: Value, state: list[Value], turn: Dim) -> tuple[Value, list[Value], Value]:
        draws, product, count = state
        rate = b.gather(rates, draws)
        units = philox.uniforms(b, stream.words(draws * philox.BLOCKS_PER_OUTPUT + turn), FLOAT64)[::-1]
        floor = b.exp(-rate)
        for unit in units:
            product *= unit
            count += b.cast(product > floor, FLOAT64)
        # A rate that no count can match, such as NaN, is passed on instead of being tried for ever.
        k, is_accepted = _candidate(b, rate, *units)
        number, is_open = b.select(rate <= highest, k, rate), (rate <= highest) & ~(is_accepted & (k <= highest))
        is_small = rate < LEAST_RATE_FOR_REJECTION
        result = b.scatter("set", result, b.select(is_small, count, number), draws)
        return result, [draws, product, count], b.select(is_small, product > floor, is_open)

    zeros = b.zeros([total], FLOAT64)
    result = retry(b, zeros, [b.iota([total]), zeros + 1, zeros], attempt)
    by_sample = b.transpose(b.reshape(result, [means.size, samples]), [1, 0])
    return b.cast(b.reshape(by_sample, [*sizes, *means.shape]), dtype.numpy)


renamed("RandomPoisson", to="RandomPoissonV2", signature="S dtype -> dtype; seed=0 seed2=0")


def _binomial_candidate(b: Lowering, n: Value, p: Value, unit: Value, v: Value) -> tuple[Value, Value]:
    deviation = b.sqrt(n * p * (1 - p))
    spread = 1.15 + 2.53 * deviation
    a, u, mode = -0.0873 + 0.0248 * spread + 0.01 * p, unit - 0.5, b.floor((n + 1) * p)
    margin = 0.5 - b.abs(u)
    k = b.floor((2 * a / margin + spread) * u + n * p + 0.5)

    def log_mass(x: Value) -> Value:
        return x * b.log(p / (1 - p)) - positive_lgamma(b, x + 1) - positive_lgamma(b, n - x + 1)

    height = b.log(v * (2.83 + 5.1 / spread) * deviation / (a / (margin * margin) + spread))
    is_sure = (margin >= 0.07) & (v <= 0.92 - 4.2 / spread)
    return k, (k >= 0) & (k <= n) & (is_sure | ~(height > log_mass(k) - log_mass(mode)))


def draw_binomial(b: Lowering, stream: philox.Stream, trials: Value, chances: Value) -> Value:
    """A number for each element of these float64 vectors. The rarer of success and failure is what is counted."""
    rarer = b.maximum(b.minimum(chances, 1 - chances), 0)

    def attempt(result: Value, state: list[Value], turn: Dim) -> tuple[Value, list[Value], Value]:
        draws, used, count = state
        n, p = b.gather(trials, draws), b.gather(rarer, draws)
        units = philox.uniforms(b, stream.words(draws * philox.BLOCKS_PER_OUTPUT + turn), FLOAT64)
        for unit in units:  # the trials from one event to the next are geometric
            used += b.select(p > 0, b.ceil(b.log(unit) / b.log1p(-p)), math.inf)
            count += b.cast(used <= n, FLOAT64)
        k, is_accepted = _binomial_candidate(b, n, p, *units)
        is_large = n * p >= LEAST_RATE_FOR_REJECTION
        result = b.scatter("set", result, b.select(is_large, k, count), draws)
        return result, [draws, used, count], (n < math.inf) & b.select(is_large, ~is_accepted, used <= n)

    zeros = b.zeros(trials.shape, FLOAT64)
    events = retry(b, zeros, [b.iota(trials.shape), zeros, zeros], attempt)
    return b.select(chances > 0.5, b.maximum(trials, 0) - events, b.select(chances <= 0.5, events, math.nan))
