"""Learning rates that depend on the step. They choose with selects, not branches, so that each is one small kernel."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths, random
from fuseflow.frontend.ops.basic import identity


@contextmanager
def _schedule(
    name: str | None, default_name: str, learning_rate: Any, global_step: Any, *settings: Any
) -> Iterator[tuple[str, list[Tensor]]]:
    """Enters a schedule's scope, and gives that and the arguments as tensors of the learning rate's dtype."""
    if global_step is None:
        raise ValueError(f"global_step is required for {default_name}")
    with name_scope(name, default_name, [learning_rate, global_step, *settings]) as scope:
        rate = convert_to_tensor(learning_rate, name="learning_rate")
        yield scope, [rate, *(maths.cast(x, rate.dtype.base_dtype) for x in (global_step, *settings))]


def _periods(step: Tensor, steps: Tensor, staircase: bool) -> Tensor:
    return maths.floor(step / steps) if staircase else step / steps


def _half_wave(fraction: Tensor) -> Tensor:
    """Falls from 1 to 0 as `fraction` goes from 0 to 1."""
    return 0.5 * (1.0 + maths.cos(math.pi * fraction))


@export("train.exponential_decay")
def exponential_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    decay_rate: Any,
    staircase: bool = False,
    name: str | None = None,
) -> Tensor:
    """`learning_rate * decay_rate ** (global_step / decay_steps)`. With `staircase`, the quotient is rounded down."""
    with _schedule(name, "ExponentialDecay", learning_rate, global_step, decay_steps, decay_rate) as (scope, values):
        rate, step, steps, decay = values
        return maths.multiply(rate, decay ** _periods(step, steps, staircase), name=scope)


@export("train.natural_exp_decay")
def natural_exp_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    decay_rate: Any,
    staircase: bool = False,
    name: str | None = None,
) -> Tensor:
    """`learning_rate * exp(-decay_rate * global_step / decay_steps)`."""
    factor = maths.exp(maths.negative(decay_rate))
    return exponential_decay(learning_rate, global_step, decay_steps, factor, staircase, name)


@export("train.inverse_time_decay")
def inverse_time_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    decay_rate: Any,
    staircase: bool = False,
    name: str | None = None,
) -> Tensor:
    """`learning_rate / (1 + decay_rate * global_step / decay_steps)`."""
    with _schedule(name, "InverseTimeDecay", learning_rate, global_step, decay_steps, decay_rate) as (scope, values):
        rate, step, steps, decay = values
        return maths.div(rate, 1 + decay * _periods(step, steps, staircase), name=scope)


@export("train.polynomial_decay")
def polynomial_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    end_learning_rate: Any = 0.0001,
    power: Any = 1.0,
    cycle: bool = False,
    name: str | None = None,
) -> Tensor:
    """Falls to `end_learning_rate` at `decay_steps` or, with `cycle`, at each multiple of that."""
    settings = decay_steps, end_learning_rate, power
    with _schedule(name, "PolynomialDecay", learning_rate, global_step, *settings) as (scope, values):
        rate, step, steps, end, exponent = values
        if cycle:
            steps = steps * maths.maximum(maths.ceil(step / steps), 1)
        else:
            step = maths.minimum(step, steps)
        return maths.add((rate - end) * (1 - step / steps) ** exponent, end, name=scope)


@export("train.cosine_decay")
def cosine_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, alpha: Any = 0.0, name: str | None = None
) -> Tensor:
    """Falls along half a cosine wave to `alpha * learning_rate` at `decay_steps`."""
    with _schedule(name, "CosineDecay", learning_rate, global_step, decay_steps) as (scope, (rate, step, steps)):
        wave = _half_wave(maths.minimum(step, steps) / steps)
        return maths.multiply(rate, (1 - alpha) * wave + alpha, name=scope)


@export("train.cosine_decay_restarts")
def cosine_decay_restarts(
    learning_rate: Any,
    global_step: Any,
    first_decay_steps: Any,
    t_mul: Any = 2.0,
    m_mul: Any = 1.0,
    alpha: Any = 0.0,
    name: str | None = None,
) -> Tensor:
    """Cosine decay over and over, each period `t_mul` times as long as the last and `m_mul` times as high."""
    settings = first_decay_steps, t_mul, m_mul, alpha
    with _schedule(name, "SGDRDecay", learning_rate, global_step, *settings) as (scope, values):
        rate, step, steps, growth, height, floor = values
        time, is_even = step / steps, maths.equal(growth, 1)
        # The periods' lengths are a geometric series, whose sum is inverted here. A ratio of 1 needs its own formula.
        period = maths.floor(arrays.where_v2(is_even, time, maths.log(1 - time * (1 - growth)) / maths.log(growth)))
        length = growth**period
        start = arrays.where_v2(is_even, period, (1 - length) / (1 - growth))
        wave = height**period * _half_wave((time - start) / length)
        return maths.multiply(rate, (1 - floor) * wave + floor, name=scope)


@export("train.linear_cosine_decay")
def linear_cosine_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    num_periods: Any = 0.5,
    alpha: Any = 0.0,
    beta: Any = 0.001,
    name: str | None = None,
) -> Tensor:
    """`learning_rate * ((alpha + line) * wave + beta)`, where the line falls from 1 to 0 at `decay_steps`."""
    settings = decay_steps, num_periods, alpha, beta
    with _schedule(name, "LinearCosineDecay", learning_rate, global_step, *settings) as (scope, values):
        return _linear_cosine(scope, *values)


@export("train.noisy_linear_cosine_decay")
def noisy_linear_cosine_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    initial_variance: Any = 1.0,
    variance_decay: Any = 0.55,
    num_periods: Any = 0.5,
    alpha: Any = 0.0,
    beta: Any = 0.001,
    name: str | None = None,
) -> Tensor:
    """`linear_cosine_decay` with normal noise, of variance `initial_variance / (1 + step) ** variance_decay`."""
    settings = decay_steps, initial_variance, variance_decay, num_periods, alpha, beta
    with _schedule(name, "NoisyLinearCosineDecay", learning_rate, global_step, *settings) as (scope, values):
        rate, step, steps, variance, decay, periods, offset, floor = values
        stddev = maths.sqrt(variance / (1 + maths.minimum(step, steps)) ** decay)
        noise = random.random_normal(arrays.shape(stddev), stddev=stddev, dtype=rate.dtype)
        return _linear_cosine(scope, rate, step, steps, periods, offset + noise, floor)


def _linear_cosine(
    name: str, rate: Tensor, step: Tensor, steps: Tensor, periods: Tensor, offset: Tensor, floor: Tensor
) -> Tensor:
    step = maths.minimum(step, steps)
    line, wave = (steps - step) / steps, _half_wave(2 * periods * (step / steps))
    return maths.multiply(rate, (offset + line) * wave + floor, name=name)


@export("train.piecewise_constant", "train.piecewise_constant_decay")
def piecewise_constant(x: Any, boundaries: Sequence[Any], values: Sequence[Any], name: str | None = None) -> Tensor:
    """`values[i]` for the first `i` with `x <= boundaries[i]`, or else the last value."""
    if len(boundaries) != len(values) - 1:
        raise ValueError(f"{len(boundaries)} boundaries need {len(boundaries) + 1} values, not {len(values)}")
    with name_scope(name, "PiecewiseConstant", [x, boundaries, values]) as scope:
        x = convert_to_tensor(x)
        ends = [convert_to_tensor(end) for end in boundaries]
        if x.dtype.base_dtype is dtypes.int64:
            ends = [maths.cast(end, dtypes.int64) if end.dtype.base_dtype is dtypes.int32 else end for end in ends]
        *choices, result = (convert_to_tensor(value) for value in values)
        for what, tensors, other, model in (("boundary", ends, "x", x), ("value", choices, "the last value", result)):
            for tensor in tensors:
                if tensor.dtype.base_dtype is not model.dtype.base_dtype:
                    raise ValueError(
                        f"Each {what} must have the dtype of {other}, {model.dtype.base_dtype.name}, "
                        f"but one has {tensor.dtype.base_dtype.name}"
                    )
        for end, choice in zip(reversed(ends), reversed(choices)):
            result = arrays.where_v2(x <= end, choice, result)
        return identity(result, scope)


piecewise_constant_decay = piecewise_constant
