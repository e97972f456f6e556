"""Pools that shrink images by any ratio, with cells whose sizes differ by one at random (Graham, 2014)."""

from __future__ import annotations

import dataclasses
import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INDICES, make_op, make_uniform_op
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.arrays.arguments import counted_size, require
from fuseflow.frontend.ops.nn.activations import float_attr
from fuseflow.frontend.ops.nn.windows import int_attr
from fuseflow.frontend.ops.random import philox
from fuseflow.frontend.ops.random.choices import shuffled_order
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.meaning import identity_of
from fuseflow.ir.program import FLOAT32, FLOAT64, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

_CELL_AXES = 3, 4
_POOL = (
    "T -> output=T row_pooling_sequence=int64 col_pooling_sequence=int64; pooling_ratio:floats pseudo_random=False"
    " overlapping=False deterministic=False seed=0 seed2=0"
)


class Pooled(NamedTuple):
    output: Tensor
    row_pooling_sequence: Tensor
    col_pooling_sequence: Tensor


def _pool(op_type: str, value: Any, ratios: Any, name: str | None, seed: Any, seed2: Any, **flags: Any) -> Pooled:
    attrs: dict[str, Any] = {key: bool(flag) for key, flag in flags.items()}
    attrs |= {
        "pooling_ratio": list(map(float_attr, ratios)),
        "seed": int_attr(seed or 0),
        "seed2": int_attr(seed2 or 0),
    }
    return Pooled(*make_uniform_op(op_type, FLOATS | INDICES, {"value": value}, name, **attrs))


@export("nn.fractional_max_pool")
def fractional_max_pool(
    value: Any,
    pooling_ratio: Any,
    pseudo_random: bool = False,
    overlapping: bool = False,
    deterministic: bool = False,
    seed: int = 0,
    seed2: int = 0,
    name: str | None = None,
) -> Pooled:
    """The maximum of each cell of NHWC images, and the rows and the columns at which the cells begin and end.

    Overlapping cells share their edges. A deterministic pool has the same cells in each run; only it may have seeds.
    """
    flags = {"pseudo_random": pseudo_random, "overlapping": overlapping, "deterministic": deterministic}
    return _pool("FractionalMaxPool", value, pooling_ratio, name, seed, seed2, **flags)


@export("nn.fractional_avg_pool")
def fractional_avg_pool(
    value: Any,
    pooling_ratio: Any,
    pseudo_random: bool = False,
    overlapping: bool = False,
    deterministic: bool = False,
    seed: int = 0,
    seed2: int = 0,
    name: str | None = None,
) -> Pooled:
    """`fractional_max_pool` with the mean of each cell."""
    flags = {"pseudo_random": pseudo_random, "overlapping": overlapping, "deterministic": deterministic}
    return _pool("FractionalAvgPool", value, pooling_ratio, name, seed, seed2, **flags)


def _count(extent: int, ratio: float) -> int:
    return int(np.float32(extent) / np.float32(ratio))


def _pooled_shapes(op: Operation) -> list[TensorShape]:
    ratios = op.attrs["pooling_ratio"]
    if len(ratios) != 4 or not all(1 <= ratio < math.inf for ratio in ratios):
        raise ValueError(f"pooling_ratio must be four numbers of at least 1, not {ratios}")
    pairs = zip(op.inputs[0].shape.with_rank(4).as_list(), ratios)
    sizes = [None if extent is None else _count(extent, ratio) for extent, ratio in pairs]
    return [TensorShape(sizes), *(TensorShape([None if size is None else size + 1]) for size in sizes[1:3])]


def _edges(b: Lowering, stream: philox.Stream, extent: Dim, count: Dim, is_regular: bool) -> Value:
    least, index = extent // dims.maximum(count, 1), b.iota([count + 1])
    if not is_regular:
        sizes = b.cast(shuffled_order(b, stream, count) < extent - least * count, INT64) + least
        return b.pad(b.cumulative("add", sizes, 0), [1], [count + 1])
    spacing = b.sizes(extent, FLOAT64) / count
    most = b.minimum((least + 2) / spacing - 1, (extent + 1 - least) / spacing - (count - 1))
    shift = philox.uniforms(b, stream.words(b.constant(0, INT64)), FLOAT64)[0] * most
    inner = b.cast(b.ceil(spacing * (b.cast(index, FLOAT64) + shift)), INT64) - 1
    return b.select(b.equal(index, 0), 0, b.select(b.equal(index, count), b.sizes(extent), inner))


class _Cells:
    """Where the pixels of each cell are, as indices that broadcast to [batch, *count, *size]."""

    def __init__(self, b: Lowering, shape: Any, rows: Value, columns: Value, sizes: list[Dim] | None = None) -> None:
        require(b, len(shape) == 4, "needs images of rank 4, not of shape {}", shape)
        require(b, rows.rank == columns.rank == 1, "the pooling sequences must be vectors")
        self.b, self.indices, overlap = b, [b.iota([shape[0], 1, 1, 1, 1])], int(b.op.attrs["overlapping"])
        for axis, edges in enumerate((rows, columns)):
            b.require_at_most(2, edges.size, "an image of shape {} is too small to have a cell", shape)
            count, extent = edges.size - 1, shape[axis + 1]
            starts, ends = (b.reshape(b.narrow(edges, 0, i, count), [count, *[1] * (3 - axis)]) for i in (0, 1))
            if sizes is None:
                longest = b.reduce("maximum", ends - starts, range(starts.rank))
                size = dims.minimum(counted_size(b, b.maximum(longest, 0)), extent)
            pixels = starts + b.iota([(size if sizes is None else sizes[axis]) + overlap, *[1] * (1 - axis)])
            self.indices.append(b.select(pixels < b.minimum(ends + overlap, extent), pixels, -1))
        self.has_pixel = b.expand_dims((self.indices[1] >= 0) & (self.indices[2] >= 0), -1)
        self.pooled = [shape[0], rows.size - 1, columns.size - 1, shape[3]]

    def candidates(self, x: Value) -> Value:
        return self.b.select(self.has_pixel, self.b.gather(x, *self.indices), identity_of("maximum", x.dtype))

    def mean(self, totals: Value) -> Value:
        b = self.b
        count = b.reduce("add", b.cast(self.has_pixel, totals.dtype), [2, 3])
        return totals / count if totals.dtype.kind == "f" else (totals - b.rem(totals, count)) // count

    def spread(self, grad: Value) -> Value:
        grad = self.b.conform(grad, self.pooled, "the gradient has shape {} where {} is needed")
        return self.b.reshape(grad, [*self.pooled[:3], 1, 1, self.pooled[3]])


def _pooled_dtypes(op: Operation) -> list[dtypes.DType]:
    return [op.inputs[0].dtype.base_dtype, dtypes.int64, dtypes.int64]


@op("FractionalMaxPool", signature=_POOL, shape=_pooled_shapes, dtype=_pooled_dtypes, stateful=True)
@op("FractionalAvgPool", signature=_POOL, shape=_pooled_shapes, dtype=_pooled_dtypes, stateful=True)
def lower_fractional_pool(
    b: Lowering,
    x: Value,
    *,
    pooling_ratio: list[float],
    pseudo_random: bool,
    deterministic: bool,
    seed: int,
    seed2: int,
) -> list[Value]:
    require(b, x.rank == 4, "needs images of rank 4, not of shape {}", x.shape)
    require(b, pooling_ratio[0] == pooling_ratio[3] == 1, "cannot pool the batch or the channels")
    require(b, deterministic or not (seed or seed2), "only a deterministic pool may have seeds")
    counts = [
        _count(extent, ratio)
        if isinstance(extent, int)
        else dims.minimum(counted_size(b, b.cast(b.sizes(extent, FLOAT32) / ratio, INT64)), extent)
        for extent, ratio in zip(x.shape[1:3], pooling_ratio[1:3])
    ]
    b.require_at_most(1, dims.minimum(*counts), "an image of shape {} is too small to have a cell", x.shape)
    blocks = [1 if pseudo_random else philox.blocks_for([count], 4) for count in counts]
    edges, first = [], philox.reserve(b, seed, seed2, 0 if deterministic else blocks[0] + blocks[1])
    for extent, count, skipped in zip(x.shape[1:3], counts, (0, blocks[0])):
        stream = dataclasses.replace(first, counter_low=first.counter_low + b.sizes(skipped, np.uint64))
        edges.append(_edges(b, stream, extent, count, pseudo_random))
    sizes = [extent // dims.maximum(count, 1) + 1 for extent, count in zip(x.shape[1:3], counts)]
    cells = _Cells(b, x.shape, edges[0], edges[1], sizes)
    if b.op.type == "FractionalMaxPool":
        return [b.reduce("maximum", cells.candidates(x), _CELL_AXES), *edges]
    return [cells.mean(b.reduce("add", b.gather(x, *cells.indices), _CELL_AXES)), *edges]


@gradient("FractionalMaxPool", "FractionalAvgPool")
def fractional_pool_gradient(op: Operation, grad: Tensor, *_: None) -> Tensor:
    x, (y, *edges) = op.inputs[0], op.outputs
    given = [x, y] if op.type == "FractionalMaxPool" else [arrays.shape(x, out_type=dtypes.int64)]
    return make_op(f"{op.type}Grad", [*given, grad, *edges], overlapping=op.attrs["overlapping"])


@op("FractionalMaxPoolGrad", signature="T T T int64 int64 -> T; overlapping=False", shape=same_as_input)
def lower_fractional_max_grad(b: Lowering, x: Value, y: Value, grad: Value, rows: Value, columns: Value) -> Value:
    """Each cell's gradient goes to the first pixel that has its maximum."""
    cells = _Cells(b, x.shape, rows, columns)
    values, size = cells.candidates(x), dims.product(cells.has_pixel.shape[2:])
    places = b.reshape(b.iota([size]), cells.has_pixel.shape[2:])
    loses = values < b.reduce("maximum", values, _CELL_AXES, keepdims=True)
    winners = b.reduce("minimum", b.select(loses, size, places), _CELL_AXES, keepdims=True)
    shares = b.select(b.equal(winners, places), cells.spread(grad), 0)
    return b.scatter("add", b.zeros(x.shape, x.dtype), shares, *cells.indices)


@op(
    "FractionalAvgPoolGrad",
    signature="int64 T int64 int64 -> T; overlapping=False",
    shape=lambda op: constant_value_as_shape(op.inputs[0]).with_rank(4),
    dtype=lambda op: op.inputs[1].dtype.base_dtype,
)
def lower_fractional_avg_grad(b: Lowering, sizes: Value, grad: Value, rows: Value, columns: Value) -> Value:
    cells = _Cells(b, shape := b.as_shape(sizes), rows, columns)
    shares = cells.spread(cells.mean(b.conform(grad, cells.pooled, "the gradient has shape {} where {} is needed")))
    return b.scatter("add", b.zeros(shape, grad.dtype), shares, *cells.indices)
