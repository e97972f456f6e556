"""Non-maximum suppression: choosing the best of boxes that overlap."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_alike, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, on_import, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.arrays.arguments import counted_size, single
from fuseflow.ir import Region, Symbol, Value, dims
from fuseflow.ir.program import INT32, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node


@export("image.non_max_suppression")
def non_max_suppression(
    boxes: Any,
    scores: Any,
    max_output_size: Any,
    iou_threshold: Any = 0.5,
    score_threshold: Any = -math.inf,
    name: str | None = None,
) -> Tensor:
    """The indices of boxes `[y1, x1, y2, x2]` by falling score, without those that overlap a chosen one too much."""
    op_type = "NonMaxSuppressionV3"
    with name_scope(name, "non_max_suppression", [boxes, scores, max_output_size, iou_threshold, score_threshold]):
        inputs = [
            *convert_alike(op_type, [dtypes.float16, dtypes.float32], {"boxes": boxes, "scores": scores}),
            convert_to_tensor(max_output_size, dtypes.int32, "max_output_size"),
            convert_to_tensor(iou_threshold, dtypes.float32, "iou_threshold"),
            convert_to_tensor(score_threshold, dtypes.float32, "score_threshold"),
        ]
        return make_op(op_type, inputs)


def _chosen_shape(op: Operation) -> TensorShape:
    op.inputs[0].shape.merge_with([None, 4])[:1].assert_is_compatible_with(op.inputs[1].shape)
    return TensorShape([None])


def _overlaps(b: Lowering, edges: list[Value], index: Value) -> Value:
    """The intersection over the union of each box with one of them."""
    top, left, bottom, right = edges
    height = b.minimum(bottom, b.gather(bottom, index)) - b.maximum(top, b.gather(top, index))
    width = b.minimum(right, b.gather(right, index)) - b.maximum(left, b.gather(left, index))
    shared, areas = b.maximum(height, 0) * b.maximum(width, 0), (bottom - top) * (right - left)
    area = b.gather(areas, index)
    return b.select((areas > 0) & (area > 0), shared / (areas + area - shared), 0)


@op(
    "NonMaxSuppressionV3",
    signature="T T int32 T_threshold T_threshold -> selected_indices=int32",
    shape=_chosen_shape,
    dtype=always(dtypes.int32),
)
def lower_non_max_suppression(
    b: Lowering, boxes: Value, scores: Value, limit: Value, most_overlap: Value, least_score: Value
) -> Value:
    count = scores.size
    scores = b.widened(b.conform(scores, [count], "the scores have shape {} where {} is needed"))
    boxes = b.widened(b.conform(boxes, [count, 4], "the boxes have shape {} where {} is needed"))
    most_overlap, least_score = (b.widened(single(b, x, "a threshold")) for x in (most_overlap, least_score))
    b.check((most_overlap >= 0) & (most_overlap <= 1), "iou_threshold must be in [0, 1], but is {}", most_overlap)
    limit = b.cast(single(b, limit, "max_output_size"), INT64)

    order = b.argsort(scores, descending=True)
    y1, x1, y2, x2 = (b.gather(b.pick(boxes, 1, i), order) for i in range(4))
    edges = [b.minimum(y1, y2), b.minimum(x1, x2), b.maximum(y1, y2), b.maximum(x1, x2)]
    initial = [b.gather(scores, order) > least_score, b.zeros([count], INT32), b.sizes(0)]
    counter = Symbol("i", 0, count)

    left, chosen, taken = tested = tuple(x.like() for x in initial)
    with b.nested() as instrs:
        goes_on = b.reduce("or", left, [0]) & (taken < limit)
    condition = Region(tested, tuple(instrs), (goes_on,))
    left, chosen, taken = params = tuple(x.like() for x in initial)
    with b.nested() as instrs:
        ranks = b.iota([count])
        best = b.reduce("minimum", b.select(left, ranks, b.sizes(count)), [0])
        index = b.reshape(b.cast(b.gather(order, best), INT32), [1])
        stays = left & (ranks > best) & ~(_overlaps(b, edges, best) >= most_overlap)
        results = (stays, b.update(chosen, index, [counter.dim]), taken + 1)
    _, chosen, taken = b.loop(initial, Region(params, tuple(instrs), results), counter, count, condition)
    return b.narrow(chosen, 0, 0, dims.minimum(counted_size(b, taken), count))


not_differentiable("NonMaxSuppressionV3")


@on_import("NonMaxSuppression", signature="float32 float32 int32 -> selected_indices=int32; iou_threshold=0.5")
@on_import("NonMaxSuppressionV2", signature="T T int32 T_threshold -> selected_indices=int32")
def import_old_suppression(node: Node, *inputs: Tensor) -> Operation:
    overlap = [node.attrs["iou_threshold"]] if node.type == "NonMaxSuppression" else []
    return node.as_op("NonMaxSuppressionV3", [*inputs, *overlap, -math.inf])
