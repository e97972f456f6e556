"""Gamma-distributed numbers, by the rejection method of Marsaglia and Tsang (2000)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_index, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.maths.elementwise import sum_to_shape_of
from fuseflow.frontend.ops.random import philox
from fuseflow.frontend.ops.random.distributions import float_dtype, requested_shape, start_draw
from fuseflow.frontend.ops.random.rejection import retry
from fuseflow.frontend.ops.random.seeds import seed_attrs
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import BOOL, FLOAT64, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering


@export("random_gamma", "random.gamma")
def random_gamma(
    shape: Any,
    alpha: Any,
    beta: Any = None,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """`shape` draws from each gamma distribution of shape `alpha` and rate `beta`, whose axes come last."""
    dtype = float_dtype("random_gamma", dtype)
    with name_scope(name, "random_gamma", [shape, alpha, beta]):
        shape = convert_index("RandomGamma", "shape", shape)
        alpha = convert_to_tensor(alpha, dtype, "alpha")
        beta = convert_to_tensor(1 if beta is None else beta, dtype, "beta")
        draws = make_op("RandomGamma", [shape, alpha + arrays.zeros_like(beta)], **seed_attrs(seed))
        return maths.maximum(np.finfo(dtype.numpy).tiny, draws / beta)


@op(
    "RandomGamma",
    signature="S T -> T; seed=0 seed2=0",
    shape=lambda op: requested_shape(op).concatenate(op.inputs[1].shape),
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
    stateful=True,
)
def lower_random_gamma(b: Lowering, shape: Value, alpha: Value, *, seed: int, seed2: int) -> Value:
    """Each draw has its own run of blocks, and takes the next one whenever it is out of normal or uniform numbers."""
    sizes, stream = start_draw(b, shape, seed, seed2, alpha.size)
    samples = dims.product(sizes)
    total = samples * alpha.size
    alphas = b.reshape(b.broadcast(b.reshape(b.cast(alpha, FLOAT64), [alpha.size, 1]), [alpha.size, samples]), [total])

    def take(
        kind: Callable[..., list[Value]], wanted: Value, block: Value, spare: Value, has_spare: Value
    ) -> tuple[Value, Value, Value, Value]:
        """A number, then what the last three arguments become. A block gives two, and its second is used first."""
        first, second = kind(b, stream.words(block), FLOAT64)
        refill = wanted & ~has_spare
        number = b.select(has_spare, spare, second)
        return number, block + b.cast(refill, INT64), b.select(refill, first, spare), has_spare ^ wanted

    def attempt(result: Value, state: list[Value], turn: Dim) -> tuple[Value, list[Value], Value]:
        draws, block, normal, has_normal, uniform, has_uniform = state
        a = b.gather(alphas, draws)
        is_exponential = b.abs(a - 1) < np.finfo(FLOAT64).eps
        d = a + b.select(a < 1, FLOAT64.type(2 / 3), -1 / 3)
        x, block, normal, has_normal = take(philox.normals, ~is_exponential, block, normal, has_normal)
        root = 1 + (1 / 3) / b.sqrt(d) * x
        is_possible = is_exponential | ~(root <= 0)
        u, block, uniform, has_uniform = take(philox.uniforms, is_possible, block, uniform, has_uniform)
        v = root * root * root
        # Written so that an `alpha` that gives NaN is accepted, not tried for ever.
        is_rejected = ~is_exponential & (~is_possible | (b.log(u) >= 0.5 * x * x + d * (1 - v + b.log(v))))
        boost = take(philox.uniforms, is_possible, block, uniform, has_uniform)[0]
        numbers = b.select(is_exponential, -b.log(1 - u), b.select(a < 1, d * v * b.pow(boost, 1 / a), d * v))
        state = [draws, block, normal, has_normal, uniform, has_uniform]
        return b.scatter("set", result, numbers, draws), state, is_rejected

    draws, no_spare = b.iota([total]), [b.zeros([total], FLOAT64), b.zeros([total], BOOL)]
    result = retry(b, b.zeros([total], FLOAT64), [draws, draws * philox.BLOCKS_PER_OUTPUT, *no_spare * 2], attempt)
    by_sample = b.transpose(b.reshape(result, [alpha.size, samples]), [1, 0])
    return b.cast(b.reshape(by_sample, [*sizes, *alpha.shape]), alpha.dtype)


@gradient("RandomGamma")
def random_gamma_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """Each draw moves with `alpha` as the quantile that it is."""
    alpha = op.inputs[1]
    return [None, sum_to_shape_of(grad * make_op("RandomGammaGrad", [alpha, op.outputs[0]]), alpha)]
