"""Random choices among given things: an order of rows, classes by their logits, a part of a tensor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INDICES, check_dtype, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr, same_as_input
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.random import philox
from fuseflow.frontend.ops.random.distributions import Source, random_uniform, seeded
from fuseflow.frontend.ops.random.seeds import seed_attrs
from fuseflow.ir import Dim, Region, Symbol, Value, dims
from fuseflow.ir.program import FLOAT64, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

not_differentiable("Multinomial")


def _repeat(
    b: Lowering, initial: Sequence[Value], proceed: Callable[..., Value], step: Callable[..., Sequence[Value]]
) -> tuple[Value, ...]:
    """Replaces the values with `step(*values)` for as long as any element of `proceed(*values)` is true."""
    params, tested = (tuple(x.like() for x in initial) for _ in range(2))
    with b.nested() as body:
        results = tuple(step(*params))
    with b.nested() as test:
        flags = proceed(*tested)
        any_flag = b.reduce("or", flags, range(flags.rank))
    condition = Region(tested, tuple(test), (any_flag,))
    return b.loop(initial, Region(params, tuple(body), results), Symbol("i", 0), None, condition)


@export("random_shuffle", "random.shuffle")
def random_shuffle(value: Any, seed: int | None = None, name: str | None = None) -> Tensor:
    """The rows of `value` in a random order."""
    return make_op("RandomShuffle", {"value": value}, name, **seed_attrs(seed))


@op("RandomShuffle", signature="T -> T; seed=0 seed2=0", shape=same_as_input, stateful=True)
def lower_random_shuffle(b: Lowering, x: Value, *, seed: int, seed2: int) -> Value:
    if not x.rank:
        return x
    count = x.shape[0]
    swaps = dims.maximum(count - 1, 0) * dims.minimum(x.size, 1)
    return b.gather(x, shuffled_order(b, philox.reserve(b, seed, seed2, philox.blocks_for([swaps], 4)), count))


def shuffled_order(b: Lowering, stream: philox.Stream, count: Dim) -> Value:
    """What swapping each row in turn with one that is not before it gives (Fisher-Yates)."""
    steps = b.iota([count])
    partners = steps + b.cast(stream.fill([count], 4, list) % b.cast(count - steps, np.uint32), INT64)
    return b.emit("swapped_order", [partners], INT64, [count])


def make_classes(op_type: str, function: str, source: Source, logits: Any, count: Any, dtype: Any, name: Any) -> Tensor:
    dtype = dtypes.int64 if dtype is None else as_dtype(dtype)
    if dtype not in INDICES:
        raise TypeError(f"{function} gives int32 or int64 classes, not {dtype.name}")
    with name_scope(name, function, [logits, count]):
        logits = check_dtype(op_type, "logits", convert_to_tensor(logits, name="logits"), FLOATS)
        count = convert_to_tensor(count, dtypes.int32, "num_samples")
        return source(op_type, [logits, count], None, output_dtype=dtype)


@export("random.categorical")
def categorical(
    logits: Any, num_samples: Any, dtype: Any = None, seed: int | None = None, name: str | None = None
) -> Tensor:
    """For each row of `logits`, `num_samples` classes drawn with the probabilities `softmax(row)`."""
    return make_classes("Multinomial", "categorical", seeded(seed), logits, num_samples, dtype, name)


@export("multinomial", "random.multinomial")
def multinomial(
    logits: Any, num_samples: Any, seed: int | None = None, name: str | None = None, output_dtype: Any = None
) -> Tensor:
    """The old spelling of `tf.random.categorical`."""
    return make_classes("Multinomial", "multinomial", seeded(seed), logits, num_samples, output_dtype, name)


def classes_shape(op: Operation) -> TensorShape:
    logits, count = op.inputs[:2]
    count.shape.assert_has_rank(0)
    if (known := constant_value(count)) is not None and known < 0:
        raise ValueError(f"num_samples must not be negative, but is {known}")
    return TensorShape([logits.shape.with_rank(2)[0], None if known is None else int(known)])


@op(
    "Multinomial",
    signature="T int32 -> output_dtype; output_dtype:type='int64' seed=0 seed2=0",
    shape=classes_shape,
    dtype=dtype_attr("output_dtype"),
    stateful=True,
)
def lower_multinomial(b: Lowering, logits: Value, count: Value, *, output_dtype: DType, seed: int, seed2: int) -> Value:
    return draw_classes(b, logits, count, output_dtype, lambda blocks: philox.reserve(b, seed, seed2, blocks))


def draw_classes(
    b: Lowering, logits: Value, count: Value, output_dtype: DType, reserve: Callable[[Dim], philox.Stream]
) -> Value:
    """Searches each row's running total of weights for uniform numbers. A logit that is not finite has no weight."""
    if logits.rank != 2:
        raise b.error(errors.InvalidArgumentError, "logits should be a matrix, got shape {}", logits.shape)
    rows, classes = logits.shape
    b.require_at_most(1, classes, "num_classes should be positive, got {}", classes)
    [samples] = b.as_shape(b.conform(count, [], "num_samples has shape {} where {} is needed"))
    reserved = rows * philox.blocks_for([samples], 4) * 4 * 2  # samples count in fours, and each takes two words
    stream = reserve(reserved * philox.BLOCKS_PER_OUTPUT)
    units = stream.fill([rows, samples], 2, lambda words: philox.uniforms(b, words, FLOAT64))

    logits = b.cast(logits, FLOAT64)
    is_finite = b.abs(logits) < np.inf
    highest = b.reduce("maximum", b.select(is_finite, logits, -np.inf), [1], keepdims=True)
    totals = b.cumulative("add", b.select(is_finite, b.exp(logits - highest), 0), 1)
    targets = units * b.narrow(totals, 1, classes - 1, 1)
    if samples == 1:
        return b.reduce("add", b.cast(totals <= targets, output_dtype.numpy), [1], keepdims=True)

    def halve(low: Value, high: Value) -> list[Value]:
        middle = (low + high) >> 1
        is_beyond = (low < high) & (b.gather(totals, b.iota(targets.shape), middle) <= targets)
        return [b.select(is_beyond, middle + 1, low), b.select(is_beyond, high, middle)]

    ends = [b.zeros(targets.shape, INT64), b.full(targets.shape, classes, INT64)]
    return b.cast(_repeat(b, ends, lambda low, high: low < high, halve)[0], output_dtype.numpy)


@export("random_crop", "image.random_crop")
def random_crop(value: Any, size: Any, seed: int | None = None, name: str | None = None) -> Tensor:
    """A part of `value` that has the shape `size`, from a random place."""
    with name_scope(name, "random_crop", [value, size]) as scope:
        value, size = convert_to_tensor(value, name="value"), convert_to_tensor(size, dtypes.int32, "size")
        shape = arrays.shape(value)
        places = maths.maximum(shape - size + 1, 1)  # if it does not fit, the slice says so
        draws = random_uniform(arrays.shape(shape), maxval=dtypes.int32.max, dtype=dtypes.int32, seed=seed)
        return arrays.slice(value, draws % places, size, name=scope)
