"""Random numbers that are a pure function of a pair of seeds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_index, make_op
from fuseflow.frontend.graph.registry import Rule, not_differentiable, on_import, op
from fuseflow.frontend.graph.shape_rules import always, dtype_attr
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.arrays.arguments import known_on_import
from fuseflow.frontend.ops.random import distributions, philox
from fuseflow.frontend.ops.random.choices import classes_shape, draw_classes, make_classes
from fuseflow.frontend.ops.random.distributions import Source, requested_shape, scaled_normal, scaled_uniform, sizes_in
from fuseflow.ir import Value
from fuseflow.ir.program import INT64

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node
    from fuseflow.frontend.lowering.lowering import Lowering

MIXING_KEY = 0x02461E29_3EC8F720  # with which one block of Philox scrambles the seeds
PHILOX_ALGORITHMS = 1, 3  # by name, and as the choice that is left to the device

_FLOAT_DRAWS = {
    "StatelessRandomUniform": distributions.draw_uniform,
    "StatelessRandomNormal": distributions.draw_normal,
    "StatelessTruncatedNormal": distributions.draw_truncated,
}

not_differentiable(*_FLOAT_DRAWS, "StatelessRandomUniformInt", "StatelessMultinomial")


def _keyed(seed: Any, position: int = 1) -> Source:
    def source(op_type: str, inputs: list[Tensor], name: str | None, **attrs: Any) -> Tensor:
        is_unsigned = isinstance(seed, np.ndarray) and seed.dtype.kind == "u"
        seeds = convert_index(op_type, "seed", seed.astype(np.int64) if is_unsigned else seed)
        return make_op(op_type, [*inputs[:position], seeds, *inputs[position:]], name, **attrs)

    return source


@export("random.stateless_uniform", "contrib.stateless.stateless_random_uniform")
def stateless_random_uniform(
    shape: Any, seed: Any, minval: Any = 0, maxval: Any = None, dtype: Any = dtypes.float32, name: str | None = None
) -> Tensor:
    """`random_uniform` that gives the same numbers whenever the two integers in `seed` are the same."""
    op_type, function = "StatelessRandomUniform", "stateless_random_uniform"
    return scaled_uniform(op_type, function, _keyed(seed), shape, minval, maxval, dtype, name)


@export("random.stateless_normal", "contrib.stateless.stateless_random_normal")
def stateless_random_normal(
    shape: Any, seed: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = dtypes.float32, name: str | None = None
) -> Tensor:
    """`random_normal` that gives the same numbers whenever the two integers in `seed` are the same."""
    op_type, function = "StatelessRandomNormal", "stateless_random_normal"
    return scaled_normal(op_type, function, _keyed(seed), shape, mean, stddev, dtype, name)


@export("random.stateless_truncated_normal", "contrib.stateless.stateless_truncated_normal")
def stateless_truncated_normal(
    shape: Any, seed: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = dtypes.float32, name: str | None = None
) -> Tensor:
    """`truncated_normal` that gives the same numbers whenever the two integers in `seed` are the same."""
    op_type, function = "StatelessTruncatedNormal", "stateless_truncated_normal"
    return scaled_normal(op_type, function, _keyed(seed), shape, mean, stddev, dtype, name)


@export("random.stateless_categorical")
def stateless_categorical(
    logits: Any, num_samples: Any, seed: Any, dtype: Any = dtypes.int64, name: str | None = None
) -> Tensor:
    """`categorical` that gives the same classes whenever the two integers in `seed` are the same."""
    op_type, function = "StatelessMultinomial", "stateless_categorical"
    return make_classes(op_type, function, _keyed(seed, 2), logits, num_samples, dtype, name)


@export("random.stateless_multinomial", "contrib.stateless.stateless_multinomial")
def stateless_multinomial(
    logits: Any, num_samples: Any, seed: Any, output_dtype: Any = dtypes.int64, name: str | None = None
) -> Tensor:
    """The old spelling of `stateless_categorical`."""
    return stateless_categorical(logits, num_samples, seed, output_dtype, name or "stateless_multinomial")


def _with_seeds(rule: Rule, position: int = 1) -> Rule:
    def shape(op: Operation) -> TensorShape:
        op.inputs[position].shape.assert_is_compatible_with([2])
        return rule(op)

    return shape


def _stream(b: Lowering, seeds: Value) -> philox.Stream:
    seeds = b.bitcast(b.cast(b.conform(seeds, [2], "the seed has shape {} where {} is needed"), INT64), np.uint64)
    mixer = philox.Stream(b, b.constant(MIXING_KEY, np.uint64), b.pick(seeds, 0, 1), b.pick(seeds, 0, 0))
    zero = b.constant(0, np.uint64)
    key, counter_high = philox.unsigned(b, mixer.words(zero), INT64)
    return philox.Stream(b, key, counter_high, zero)


def lower_stateless_floats(b: Lowering, shape: Value, seeds: Value, *, dtype: DType) -> Value:
    return _FLOAT_DRAWS[b.op.type](b, sizes_in(b, shape), _stream(b, seeds), dtype)


for _type in _FLOAT_DRAWS:
    op(
        _type,
        signature="T Tseed -> dtype; dtype:type='float32'",
        shape=_with_seeds(requested_shape),
        dtype=dtype_attr("dtype"),
    )(lower_stateless_floats)


@op(
    "StatelessRandomUniformInt",
    signature="T Tseed dtype dtype -> dtype",
    shape=_with_seeds(requested_shape),
    dtype=lambda op: op.inputs[2].dtype.base_dtype,
)
def lower_stateless_integers(b: Lowering, shape: Value, seeds: Value, low: Value, high: Value) -> Value:
    return distributions.draw_integers(b, sizes_in(b, shape), _stream(b, seeds), low, high)


@op(
    "StatelessMultinomial",
    signature="T int32 Tseed -> output_dtype; output_dtype:type='int64'",
    shape=_with_seeds(classes_shape, 2),
    dtype=dtype_attr("output_dtype"),
)
def lower_stateless_classes(b: Lowering, logits: Value, count: Value, seeds: Value, *, output_dtype: DType) -> Value:
    return draw_classes(b, logits, count, output_dtype, lambda _: _stream(b, seeds))


# GraphDefs

_KEYED = "Tshape uint64 uint64 int32"


@op(
    "StatelessRandomGetKeyCounter",
    signature="Tseed -> key=uint64 counter=uint64",
    shape=lambda op: [TensorShape([1]), TensorShape([2])],
    dtype=always(dtypes.uint64, dtypes.uint64),
)
def lower_key_and_counter(b: Lowering, seeds: Value) -> list[Value]:
    stream = _stream(b, seeds)
    return [b.stack([stream.key]), b.stack([stream.counter_low, stream.counter_high])]


@on_import(*(f"{op_type}V2" for op_type in _FLOAT_DRAWS), signature=f"{_KEYED} -> dtype; dtype:type='float32'")
@on_import("StatelessRandomUniformIntV2", signature=f"{_KEYED} dtype dtype -> dtype")
def import_keyed_draw(
    node: Node, shape: Tensor, key: Tensor, counter: Tensor, alg: Tensor, *bounds: Tensor
) -> Operation:
    """TensorFlow 2 scrambles the seeds in a node of its own. Together, the two are the older type."""
    if key.op.type != "StatelessRandomGetKeyCounter" or [key, counter] != list(key.op.outputs):
        raise NotImplementedError("its key and counter must come straight from seeds")
    if known_on_import(alg, "the algorithm") not in PHILOX_ALGORITHMS:
        raise NotImplementedError("only Philox is supported")
    return node.as_op(node.type.removesuffix("V2"), [shape, key.op.inputs[0], *bounds])
