"""Types of node on arrays that only TensorFlow's internals and graph optimisers write. Each is made of other ops."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes
from fuseflow.frontend.control.loops import while_loop
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import composition, on_import, renamed
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import known_on_import
from fuseflow.frontend.ops.maths.logic import bitwise_and, right_shift

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node

_FORMATS = "src_format='NHWC' dst_format='NCHW'"

renamed("DebugGradientRefIdentity", to="Identity", signature="T -> T")
renamed("ScatterNdNonAliasingAdd", to="TensorScatterAdd", signature="T Tindices T -> T; bad_indices_policy==''")


@on_import("Reverse", signature="T bool -> T")
def import_reverse_by_flags(node: Node, x: Tensor, flags: Tensor) -> Operation:
    return node.as_op("ReverseV2", [x, np.flatnonzero(known_on_import(flags, "the axes")).astype(np.int32)])


@on_import(
    "TensorStridedSliceUpdate",
    signature="T Index Index Index T -> T; begin_mask=0 end_mask=0 ellipsis_mask=0 new_axis_mask=0 shrink_axis_mask=0",
)
def import_slice_update(node: Node, x: Tensor, begin: Tensor, end: Tensor, strides: Tensor, part: Tensor) -> Tensor:
    masks = {key: value for key, value in node.attrs.items() if key.endswith("_mask")}

    def placed(values: Tensor) -> Tensor:
        return make_op(
            "StridedSliceGrad", [arrays.shape(x, out_type=begin.dtype), begin, end, strides, values], **masks
        )

    return arrays.where_v2(placed(arrays.ones_like(part, dtypes.int32)) > 0, placed(part), x)


def _numbered(x: Tensor) -> Tensor:
    return arrays.reshape(arrays.unique(arrays.reshape(x, [-1]), dtypes.int64)[1], arrays.shape(x))


def _halved(rows: Tensor) -> Tensor:
    """A number for each pair of neighbours, so that rows which differed still do."""
    width = arrays.shape(rows)[1]
    even = arrays.pad(rows, [[0, 0], [0, width % 2]])
    return _numbered(even[:, ::2] * arrays.size(even, out_type=dtypes.int64) + even[:, 1::2])


@on_import("UniqueV2", signature="T Taxis -> y=T idx=out_idx; out_idx:type='int32'")
@on_import("UniqueWithCountsV2", signature="T Taxis -> y=T idx=out_idx count=out_idx; out_idx:type='int32'")
def import_unique_slices(node: Node, x: Tensor, axes: Tensor) -> Any:
    if not (given := known_on_import(axes, "the axis").ravel().tolist()):
        return node.as_op(node.type.removesuffix("V2"), [x])
    [axis], out_idx = given, node.attrs["out_idx"]
    sizes = arrays.shape(x)
    axis %= arrays.rank(x) if x.shape.rank is None else x.shape.rank
    before, after = maths.reduce_prod(sizes[:axis]), maths.reduce_prod(sizes[axis + 1 :])
    blocks = arrays.transpose(arrays.reshape(_numbered(x), [before, sizes[axis], after]), [1, 0, 2])
    rows = arrays.reshape(blocks, [sizes[axis], before * after])
    keys = while_loop(lambda rows: arrays.shape(rows)[1] > 1, _halved, [rows], [TensorShape([None, None])])
    _, index, counts = arrays.unique_with_counts(maths.reduce_sum(keys, 1), out_idx)
    firsts = arrays.unsorted_segment_min(arrays.range(sizes[axis]), index, arrays.size(counts))
    return [arrays.gather(x, firsts, axis=axis), index, counts][: 2 if node.type == "UniqueV2" else 3]


@composition("DataFormatVecPermute", signature=f"T -> y=T; {_FORMATS}")
def permuted_sizes(x: Tensor, *, src_format: str, dst_format: str) -> Tensor:
    return arrays.gather(x, [src_format.index(label) for label in dst_format])


@composition("DataFormatDimMap", signature=f"T -> y=T; {_FORMATS}")
def mapped_axes(x: Tensor, *, src_format: str, dst_format: str) -> Tensor:
    return arrays.gather(
        np.array([dst_format.index(label) for label in src_format], x.dtype.numpy), x % len(src_format)
    )


@composition("ApproximateEqual", signature="T T -> z=bool; tolerance=1e-5")
def approximately_equal(x: Tensor, y: Tensor, *, tolerance: float) -> Tensor:
    return maths.abs(x - y) <= tolerance


@composition("PopulationCount", signature="T -> y=uint8")
def population_count(x: Tensor) -> Tensor:
    """Neighbouring fields of 1, 2, 4... bits are added."""
    width = 8 * x.dtype.size
    counts = arrays.bitcast(x, dtypes.as_dtype(f"int{width}"))
    for field in (2**i for i in range(width.bit_length() - 1)):
        mask = (2**width - 1) // (2**field + 1)
        counts = bitwise_and(counts, mask) + bitwise_and(right_shift(counts, field), mask)
    return maths.cast(counts, dtypes.uint8)
