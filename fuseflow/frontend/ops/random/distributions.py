"""Uniform, normal and truncated normal numbers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INDICES, convert_index, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr
from fuseflow.frontend.graph.static_values import constant_value_as_shape, partial_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.arrays.selection import true_positions
from fuseflow.frontend.ops.random import philox
from fuseflow.frontend.ops.random.rejection import retry
from fuseflow.frontend.ops.random.seeds import seed_attrs
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

TRUNCATION = 2.0  # in standard deviations

# Like `make_op`, but it adds what says where the random bits come from: seeds, or a generator's state.
Source = Callable[..., Tensor]

not_differentiable("RandomUniform", "RandomUniformInt", "RandomStandardNormal", "TruncatedNormal")


def requested_shape(op: Operation) -> TensorShape:
    """The shape that the first input holds."""
    op.inputs[0].shape.assert_has_rank(1)
    sizes = partial_value(op.inputs[0])
    if sizes is not None and any(size is not None and size < 0 for size in sizes.flat):
        raise ValueError(f"Sizes must not be negative, but they are {sizes.tolist()}")
    return constant_value_as_shape(op.inputs[0])


def sizes_in(b: Lowering, shape: Value) -> list[Dim]:
    if shape.rank != 1:
        raise b.error(errors.InvalidArgumentError, "shape must be a vector, but has shape {}", shape.shape)
    return b.as_shape(shape)


def start_draw(b: Lowering, shape: Value, seed: int, seed2: int, copies: Dim = 1) -> tuple[list[Dim], philox.Stream]:
    """The sizes in `shape`, and a stream with room for `copies` tensors of that shape."""
    sizes = sizes_in(b, shape)
    return sizes, philox.reserve(b, seed, seed2, dims.product(sizes) * copies * philox.BLOCKS_PER_OUTPUT)


@export("random_uniform", "random.uniform")
def random_uniform(
    shape: Any,
    minval: Any = 0,
    maxval: Any = None,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Numbers spread evenly over [minval, maxval). For floats, `maxval` is 1 by default."""
    return scaled_uniform("RandomUniform", "random_uniform", seeded(seed), shape, minval, maxval, dtype, name)


def seeded(seed: int | None) -> Source:
    return lambda op_type, inputs, name, **attrs: make_op(op_type, inputs, name, **attrs, **seed_attrs(seed))


def scaled_uniform(
    op_type: str, function: str, source: Source, shape: Any, minval: Any, maxval: Any, dtype: Any, name: str | None
) -> Tensor:
    dtype = as_dtype(dtype).base_dtype
    if dtype not in FLOATS | INDICES:
        raise ValueError(f"{function} cannot make numbers of dtype {dtype.name}")
    if maxval is None and dtype.is_integer:
        raise ValueError(f"Must specify maxval for integer dtype {dtype.name}")
    with name_scope(name, function, [shape, minval, maxval]) as scope:
        shape = convert_index(op_type, "shape", shape)
        low = convert_to_tensor(minval, dtype, "min")
        high = convert_to_tensor(1 if maxval is None else maxval, dtype, "max")
        if dtype.is_integer:
            return source(f"{op_type}Int", [shape, low, high], scope)
        units = source(op_type, [shape], None, dtype=dtype)
        return make_op("Add", [units * (high - low), low], scope)


@op(
    "RandomUniform",
    signature="T -> dtype; dtype:type seed=0 seed2=0",
    shape=requested_shape,
    dtype=dtype_attr("dtype"),
    stateful=True,
)
def lower_random_uniform(b: Lowering, shape: Value, *, dtype: DType, seed: int, seed2: int) -> Value:
    return draw_uniform(b, *start_draw(b, shape, seed, seed2), dtype)


def draw_uniform(b: Lowering, sizes: list[Dim], stream: philox.Stream, dtype: DType) -> Value:
    return stream.fill(sizes, philox.numbers_per_block(dtype.numpy), lambda w: philox.uniforms(b, w, dtype.numpy))


def _integers_shape(op: Operation) -> TensorShape:
    for bound in op.inputs[1:]:
        bound.shape.assert_has_rank(0)
    return requested_shape(op)


@op(
    "RandomUniformInt",
    signature="T Tout Tout -> Tout; seed=0 seed2=0",
    shape=_integers_shape,
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
    stateful=True,
)
def lower_random_uniform_int(b: Lowering, shape: Value, low: Value, high: Value, *, seed: int, seed2: int) -> Value:
    return draw_integers(b, *start_draw(b, shape, seed, seed2), low, high)


def draw_integers(b: Lowering, sizes: list[Dim], stream: philox.Stream, low: Value, high: Value) -> Value:
    low, high = (b.conform(x, [], "minval and maxval have shape {} where {} is needed") for x in (low, high))
    is_empty = b.equal(b.sizes(dims.product(sizes)), 0)
    b.check(is_empty | (low < high), "Need minval < maxval, got {} >= {}", low, high)
    width = b.bitcast(high - low, np.dtype(f"u{low.dtype.itemsize}"))

    def integers(words: list[Value]) -> list[Value]:
        return [low + b.bitcast(word % width, low.dtype) for word in philox.unsigned(b, words, low.dtype)]

    return stream.fill(sizes, philox.numbers_per_block(low.dtype), integers)


def float_dtype(function: str, dtype: Any) -> DType:
    """`dtype`, if it is a floating-point type."""
    if (dtype := as_dtype(dtype).base_dtype) not in FLOATS:
        raise TypeError(f"{function} makes float16, float32 or float64 numbers, not {dtype.name}")
    return dtype


def scaled_normal(
    op_type: str, function: str, source: Source, shape: Any, mean: Any, stddev: Any, dtype: Any, name: str | None
) -> Tensor:
    dtype = float_dtype(function, dtype)
    with name_scope(name, function, [shape, mean, stddev]) as scope:
        shape = convert_index(op_type, "shape", shape)
        mean, stddev = convert_to_tensor(mean, dtype, "mean"), convert_to_tensor(stddev, dtype, "stddev")
        standard = source(op_type, [shape], None, dtype=dtype)
        return make_op("Add", [standard * stddev, mean], scope)


@export("random_normal", "random.normal")
def random_normal(
    shape: Any,
    mean: Any = 0.0,
    stddev: Any = 1.0,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Normally distributed numbers."""
    return scaled_normal("RandomStandardNormal", "random_normal", seeded(seed), shape, mean, stddev, dtype, name)


@op(
    "RandomStandardNormal",
    signature="T -> dtype; dtype:type seed=0 seed2=0",
    shape=requested_shape,
    dtype=dtype_attr("dtype"),
    stateful=True,
)
def lower_random_normal(b: Lowering, shape: Value, *, dtype: DType, seed: int, seed2: int) -> Value:
    return draw_normal(b, *start_draw(b, shape, seed, seed2), dtype)


def draw_normal(b: Lowering, sizes: list[Dim], stream: philox.Stream, dtype: DType) -> Value:
    wide = stream.fill(sizes, philox.numbers_per_block(dtype.numpy), lambda w: philox.normals(b, w, dtype.numpy))
    return b.cast(wide, dtype.numpy)


@export("truncated_normal", "random.truncated_normal")
def truncated_normal(
    shape: Any,
    mean: Any = 0.0,
    stddev: Any = 1.0,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Normally distributed numbers, of which those beyond two standard deviations are drawn again."""
    return scaled_normal("TruncatedNormal", "truncated_normal", seeded(seed), shape, mean, stddev, dtype, name)


@op(
    "TruncatedNormal",
    signature="T -> dtype; dtype:type seed=0 seed2=0",
    shape=requested_shape,
    dtype=dtype_attr("dtype"),
    stateful=True,
)
def lower_truncated_normal(b: Lowering, shape: Value, *, dtype: DType, seed: int, seed2: int) -> Value:
    return draw_truncated(b, *start_draw(b, shape, seed, seed2), dtype)


def draw_truncated(b: Lowering, sizes: list[Dim], stream: philox.Stream, dtype: DType) -> Value:
    """Each group of outputs, as many as a block gives, takes the first acceptable numbers of its own run of blocks."""
    width = philox.numbers_per_block(dtype.numpy)
    spacing = philox.BLOCKS_PER_OUTPUT * width // 4

    def candidates(blocks: Value) -> Value:
        return b.stack(philox.normals(b, stream.words(blocks), dtype.numpy), -1)

    def take(result: Value, groups: Value, filled: Value, numbers: Value) -> tuple[Value, Value]:
        accepted = b.abs(numbers) < TRUNCATION
        counts = b.expand_dims(filled, 1) + b.cumulative("add", b.cast(accepted, INT64), 1)
        places = b.select(accepted, counts - 1, -1)
        return b.scatter("set", result, numbers, b.expand_dims(groups, 1), places), b.pick(counts, 1, width - 1)

    def attempt(result: Value, state: list[Value], turn: Dim) -> tuple[Value, list[Value], Value]:
        groups, filled = state
        result, filled = take(result, groups, filled, candidates(groups * spacing + (turn + 1)))
        return result, [groups, filled], filled < width

    # Most groups accept their whole first block as it stands. Only the others are touched again.
    first = candidates(b.iota([philox.blocks_for(sizes, width)]) * spacing)
    groups = true_positions(b, b.reduce("or", b.abs(first) >= TRUNCATION, [1]))
    result, filled = take(first, groups, b.zeros(groups.shape, INT64), b.gather(first, groups))
    return b.cast(philox.trimmed(b, retry(b, result, [groups, filled], attempt), sizes), dtype.numpy)
