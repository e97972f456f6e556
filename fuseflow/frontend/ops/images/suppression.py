"""Non-maximum suppression: choosing the best of boxes that overlap. One loop serves every kind."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_alike, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, on_import, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.arrays.arguments import counted_size, known_int, require, single, smaller
from fuseflow.frontend.ops.arrays.selection import true_positions
from fuseflow.ir import Dim, Region, Symbol, Value, dims
from fuseflow.ir.program import FLOAT32, INT32, INT64
from fuseflow.ir.stages import estimate

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node

LAST_PRODUCER_THAT_REPEATS = 134  # the GraphDef version of 1.15; TensorFlow 2 chooses no box twice
MAX_PLAIN_BOXES = 4096  # so few are all looked at after each choice
FIRST_CANDIDATES = 6  # for each box that is wanted; and the factor by which they grow, if they prove too few

_BOX_DTYPES = dtypes.float16, dtypes.float32

not_differentiable(
    "CombinedNonMaxSuppression",
    "NonMaxSuppressionV3",
    "NonMaxSuppressionV4",
    "NonMaxSuppressionV5",
    "NonMaxSuppressionWithOverlaps",
)


class Padded(NamedTuple):
    selected_indices: Tensor
    valid_outputs: Tensor


class Detections(NamedTuple):
    nmsed_boxes: Tensor
    nmsed_scores: Tensor
    nmsed_classes: Tensor
    valid_detections: Tensor


def _inputs(op_type: str, boxes: Any, scores: Any, limits: dict[str, Any], **thresholds: Any) -> list[Tensor]:
    allowed = _BOX_DTYPES if op_type[-2] == "V" else [dtypes.float32]
    pair = convert_alike(op_type, allowed, {"boxes": boxes, "scores": scores})
    dtype = pair[0].dtype.base_dtype if op_type.endswith("V5") else None
    counts = [convert_to_tensor(x, dtypes.int32, key) for key, x in limits.items()]
    floats = {key: convert_to_tensor(x, dtype, key, dtypes.float32) for key, x in thresholds.items()}
    return [*pair, *counts, *convert_alike(op_type, allowed, floats)]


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
    op_type, limit = "NonMaxSuppressionV3", {"max_output_size": max_output_size}
    with name_scope(name, "non_max_suppression", [boxes, scores, max_output_size, iou_threshold, score_threshold]):
        inputs = _inputs(op_type, boxes, scores, limit, iou_threshold=iou_threshold, score_threshold=score_threshold)
        return make_op(op_type, inputs)


@export("image.non_max_suppression_padded")
def non_max_suppression_padded(
    boxes: Any,
    scores: Any,
    max_output_size: Any,
    iou_threshold: Any = 0.5,
    score_threshold: Any = -math.inf,
    pad_to_max_output_size: bool = False,
    name: str | None = None,
) -> Padded:
    """`non_max_suppression`, with zeros after its indices if they are to be padded, and how many boxes it chose."""
    op_type, limit = "NonMaxSuppressionV4", {"max_output_size": max_output_size}
    with name_scope(name, "non_max_suppression_padded", [boxes, scores, max_output_size]):
        inputs = _inputs(op_type, boxes, scores, limit, iou_threshold=iou_threshold, score_threshold=score_threshold)
        return Padded(*make_op(op_type, inputs, pad_to_max_output_size=bool(pad_to_max_output_size)))


@export("image.non_max_suppression_with_scores")
def non_max_suppression_with_scores(
    boxes: Any,
    scores: Any,
    max_output_size: Any,
    iou_threshold: Any = 0.5,
    score_threshold: Any = -math.inf,
    soft_nms_sigma: Any = 0.0,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """`non_max_suppression`, and the scores of its boxes.

    With a positive sigma, choosing a box multiplies the others' scores by `exp(-iou**2 / (2 * sigma))`.
    """
    op_type, limit = "NonMaxSuppressionV5", {"max_output_size": max_output_size}
    thresholds = {"iou_threshold": iou_threshold, "score_threshold": score_threshold, "soft_nms_sigma": soft_nms_sigma}
    with name_scope(name, "non_max_suppression_with_scores", [boxes, scores, max_output_size]):
        outputs = make_op(op_type, _inputs(op_type, boxes, scores, limit, **thresholds), pad_to_max_output_size=False)
        return outputs[0], outputs[1]


@export("image.non_max_suppression_overlaps")
def non_max_suppression_overlaps(
    overlaps: Any,
    scores: Any,
    max_output_size: Any,
    overlap_threshold: Any = 0.5,
    score_threshold: Any = -math.inf,
    name: str | None = None,
) -> Tensor:
    """`non_max_suppression` by a matrix that says how much each box overlaps each other."""
    op_type, limit = "NonMaxSuppressionWithOverlaps", {"max_output_size": max_output_size}
    thresholds = {"overlap_threshold": overlap_threshold, "score_threshold": score_threshold}
    with name_scope(name, "non_max_suppression_overlaps", [overlaps, scores, max_output_size]):
        return make_op(op_type, _inputs(op_type, overlaps, scores, limit, **thresholds))


@export("image.combined_non_max_suppression")
def combined_non_max_suppression(
    boxes: Any,
    scores: Any,
    max_output_size_per_class: Any,
    max_total_size: Any,
    iou_threshold: Any = 0.5,
    score_threshold: Any = -math.inf,
    pad_per_class: bool = False,
    clip_boxes: bool = True,
    name: str | None = None,
) -> Detections:
    """Suppresses within each class of each image, and gives each image's best boxes, padded with zeros.

    `scores` is [image, box, class], and `boxes` is [image, box, class or 1, 4].
    """
    op_type = "CombinedNonMaxSuppression"
    limits = {"max_output_size_per_class": max_output_size_per_class, "max_total_size": max_total_size}
    with name_scope(name, "combined_non_max_suppression", [boxes, scores]):
        inputs = _inputs(op_type, boxes, scores, limits, iou_threshold=iou_threshold, score_threshold=score_threshold)
        return Detections(*make_op(op_type, inputs, pad_per_class=bool(pad_per_class), clip_boxes=bool(clip_boxes)))


def _chosen_shapes(op: Operation) -> list[TensorShape]:
    boxes, scores, limit, *thresholds = op.inputs
    count = scores.shape.with_rank(1)[0]
    boxes.shape.merge_with([count, count if op.type.endswith("Overlaps") else 4])
    for x in (limit, *thresholds):
        x.shape.assert_has_rank(0)
    chosen = TensorShape([known_int(limit) if op.attrs.get("pad_to_max_output_size") else None])
    return {"V4": [chosen, TensorShape([])], "V5": [chosen, chosen, TensorShape([])]}.get(op.type[-2:], [chosen])


# From the index of a chosen box in each row, how much each box of the row overlaps it.
Overlaps = Callable[[Value], Value]


def _in_rows(b: Lowering, x: Value, index: Value) -> Value:
    """From [..., box], the box that `index`, of shape [..., 1], gives for each row. An axis of size 1 is shared."""
    rows = [b.iota([size, *[1] * (x.rank - 1 - axis)]) for axis, size in enumerate(x.shape[:-1])]
    return b.gather(x, *rows, index)


def _box_overlaps(b: Lowering, boxes: Value) -> Overlaps:
    """The intersection over the union."""
    y1, x1, y2, x2 = (b.pick(boxes, -1, i) for i in range(4))
    top, left, bottom, right = b.minimum(y1, y2), b.minimum(x1, x2), b.maximum(y1, y2), b.maximum(x1, x2)
    areas = (bottom - top) * (right - left)

    def overlaps(index: Value) -> Value:
        height = b.minimum(bottom, _in_rows(b, bottom, index)) - b.maximum(top, _in_rows(b, top, index))
        width = b.minimum(right, _in_rows(b, right, index)) - b.maximum(left, _in_rows(b, left, index))
        shared, area = b.maximum(height, 0) * b.maximum(width, 0), _in_rows(b, areas, index)
        return b.select((areas > 0) & (area > 0), shared / (areas + area - shared), 0)

    return overlaps


def _choose(
    b: Lowering,
    scores: Value,
    room: Dim,
    least_score: Value,
    rescore: Callable[[Value, Value], Value],
    enough: Dim | None = None,
) -> tuple[Value, Value]:
    """The indices and the scores of up to `room` boxes along the last axis. A row's spare places have the score -inf.

    After each choice, `rescore(scores, index)` gives the new scores, which are -inf for the boxes that it suppresses.
    With `enough`, the scores are [image, class, box], and only that many of each image's best need be found.
    """
    count, shape, counter = scores.shape[-1], [*scores.shape[:-1], room], Symbol("i", 0, room)

    def eligible(x: Value) -> Value:
        return b.select(x > least_score, x, -math.inf)

    initial = [eligible(scores), b.zeros(shape, INT32), b.full(shape, -math.inf, FLOAT32)]
    tested = tuple(x.like() for x in initial)
    with b.nested() as instrs:
        if enough is None:
            goes_on = b.reduce("or", tested[0] > -math.inf, range(scores.rank))
        else:
            rival = b.reduce("maximum", tested[0], [1, 2], keepdims=True)
            settled = b.reduce("add", b.cast(tested[2] > rival, INT64), [1, 2], keepdims=True)
            goes_on = b.reduce("or", (rival > -math.inf) & (settled < enough), range(3))
    condition = Region(tested, tuple(instrs), (goes_on,))
    left, chosen, kept = params = tuple(x.like() for x in initial)
    with b.nested() as instrs:
        # Soft suppression raises a negative score, but in TensorFlow that does not bring its box forward.
        ranks, indices = b.minimum(left, scores), b.iota([count], 0, INT32)
        is_best = b.equal(ranks, b.reduce("maximum", ranks, [-1], keepdims=True))
        best = b.reduce("minimum", b.select(is_best, indices, count), [-1], keepdims=True)
        rest = b.select(b.equal(indices, best), -math.inf, eligible(rescore(left, best)))
        place = [0] * (scores.rank - 1) + [counter.dim]
        results = (rest, b.update(chosen, best, place), b.update(kept, _in_rows(b, left, best), place))
    _, chosen, kept = b.loop(initial, Region(params, tuple(instrs), results), counter, room, condition)
    return chosen, kept


def _choose_among_best(
    b: Lowering, scores: Value, room: Dim, choose: Callable[[Value], tuple[Value, Value]]
) -> tuple[Value, ...]:
    """What `choose` gives for a mask of all the scores above -inf, though it is offered as few of the best as will do.

    Its result stands if every place was filled with a score that is still above all those that were left out.
    """
    count, first = scores.size, FIRST_CANDIDATES * room
    if dims.proves_le(count, max(MAX_PLAIN_BOXES, estimate(first))):
        return choose(scores > -math.inf)
    initial = [b.zeros([room], INT32), b.zeros([room], FLOAT32), b.sizes(first), b.constant(True)]
    params, tested = (tuple(x.like() for x in initial) for _ in range(2))
    with b.nested() as instrs:
        offered = dims.minimum(counted_size(b, params[2]), count)
        floor = b.reduce("minimum", b.gather(scores, b.argsort(scores, offered, descending=True)), [0])
        chosen, kept = choose((scores >= floor) & (scores > -math.inf))
        has_more = b.reduce("or", (scores < floor) & (scores > -math.inf), [0])
        results = chosen, kept, params[2] * FIRST_CANDIDATES, has_more & b.reduce("or", kept < floor, [0])
    body, condition = Region(params, tuple(instrs), results), Region(tested, (), tested[3:])
    return b.loop(initial, body, Symbol("i", 0), None, condition)[:2]


def _fraction(b: Lowering, threshold: Value) -> Value:
    threshold = b.widened(single(b, threshold, "iou_threshold"))
    b.check((threshold >= 0) & (threshold <= 1), "iou_threshold must be in [0, 1], but is {}", threshold)
    return threshold


def _with_scores(op: Operation) -> list[DType]:
    return [dtypes.int32, op.inputs[0].dtype.base_dtype, dtypes.int32]


@op(
    "NonMaxSuppressionV3",
    signature="T T int32 T_threshold T_threshold -> selected_indices=int32",
    shape=_chosen_shapes,
    dtype=always(dtypes.int32),
)
@op(
    "NonMaxSuppressionV4",
    signature="T T int32 T_threshold T_threshold -> selected_indices=int32 valid_outputs=int32;"
    " pad_to_max_output_size=False",
    shape=_chosen_shapes,
    dtype=always(dtypes.int32, dtypes.int32),
)
@op(
    "NonMaxSuppressionV5",
    signature="T T int32 T T T -> selected_indices=int32 selected_scores=T valid_outputs=int32;"
    " pad_to_max_output_size=False",
    shape=_chosen_shapes,
    dtype=_with_scores,
)
@op(
    "NonMaxSuppressionWithOverlaps",
    signature="float32 float32 int32 float32 float32 -> selected_indices=int32",
    shape=_chosen_shapes,
    dtype=always(dtypes.int32),
)
def lower_non_max_suppression(
    b: Lowering, boxes: Value, given: Value, limit: Value, most: Value, least_score: Value, sigma: Value | None = None
) -> list[Value]:
    count = given.size
    scores = b.widened(b.conform(given, [count], "the scores have shape {} where {} is needed"))
    least_score = b.widened(single(b, least_score, "score_threshold"))
    if b.op.type.endswith("Overlaps"):
        columns = b.transpose(b.conform(boxes, [count, count], "the overlaps have shape {} where {} is needed"), [1, 0])
        most = single(b, most, "overlap_threshold")

        def among(some: Value) -> Overlaps:
            return lambda index: b.gather(columns, b.gather(some, index), some)
    else:
        boxes = b.widened(b.conform(boxes, [count, 4], "the boxes have shape {} where {} is needed"))
        most = _fraction(b, most)

        def among(some: Value) -> Overlaps:
            return _box_overlaps(b, b.gather(boxes, some))

    if sigma is not None:
        sigma = b.widened(single(b, sigma, "soft_nms_sigma"))
        b.check(sigma >= 0, "soft_nms_sigma must not be negative, but is {}", sigma)

    wanted = counted_size(b, b.maximum(single(b, limit, "max_output_size"), 0))
    room = dims.minimum(wanted, count)

    def choose(is_candidate: Value) -> tuple[Value, Value]:
        overlaps = among(candidates := true_positions(b, is_candidate))

        def rescore(left: Value, index: Value) -> Value:
            shared = overlaps(index)
            if sigma is not None:
                left *= b.exp(b.select(sigma > 0, -0.5 / sigma, 0) * shared * shared)
            return b.select(shared >= most, -math.inf, left)

        chosen, kept = _choose(b, b.gather(scores, candidates), room, least_score, rescore)
        return b.cast(b.gather(candidates, chosen), INT32), kept

    chosen, kept = _choose_among_best(b, b.select(scores > least_score, scores, -math.inf), room, choose)
    is_taken = kept > -math.inf
    taken, last = b.reduce("add", b.cast(is_taken, INT32), [0]), b.sizes(wanted, INT32)
    if b.op.attrs.get("_repeats", True):
        # In 1.15 a box stays a candidate until it suppresses itself, so one without area fills all further places.
        is_stuck = is_taken & (among(chosen)(b.iota([room])) < most)
        last = b.minimum(b.reduce("minimum", b.select(is_stuck, b.iota([room], 0, INT32), wanted), [0]), last)
        taken = b.select(last < wanted, wanted, taken)
    size = wanted if b.op.attrs.get("pad_to_max_output_size") else dims.minimum(counted_size(b, taken), wanted)
    results = [chosen, *([] if sigma is None else [b.cast(kept, given.dtype)])]
    places = b.minimum(b.iota([size], 0, INT32), last)
    return [*(b.gather(b.select(is_taken, x, 0), places) for x in results), taken][: len(b.op.outputs)]


def _detections_shapes(op: Operation) -> list[TensorShape]:
    boxes, scores = op.inputs[0].shape.merge_with([None, None, None, 4]), op.inputs[1].shape.with_rank(3)
    batch, classes = boxes[:2].merge_with(scores[:2])[0], scores[2].value
    if boxes[2].value != 1:
        boxes[2].assert_is_compatible_with(classes)
    per_class, size = known_int(op.inputs[2]), known_int(op.inputs[3])
    if size is not None and size <= 0:
        raise ValueError(f"max_total_size must be positive, but is {size}")
    if op.attrs["pad_per_class"]:
        size = None if size is None or per_class is None or classes is None else min(size, per_class * classes)
    return [TensorShape(sizes) for sizes in ([batch, size, 4], [batch, size], [batch, size], [batch])]


@op(
    "CombinedNonMaxSuppression",
    signature="float32 float32 int32 int32 float32 float32 -> nmsed_boxes=float32 nmsed_scores=float32"
    " nmsed_classes=float32 valid_detections=int32; pad_per_class=False clip_boxes=True",
    shape=_detections_shapes,
    dtype=always(dtypes.float32, dtypes.float32, dtypes.float32, dtypes.int32),
)
def lower_combined_suppression(
    b: Lowering,
    boxes: Value,
    scores: Value,
    per_class: Value,
    total: Value,
    most: Value,
    least_score: Value,
    *,
    pad_per_class: bool,
    clip_boxes: bool,
) -> list[Value]:
    message = "needs boxes of rank 4 and scores of rank 3, not of shapes {} and {}"
    require(b, boxes.rank == 4 and scores.rank == 3, message, boxes.shape, scores.shape)
    (batch, count, classes), kinds = scores.shape, boxes.shape[2]
    boxes = b.conform(boxes, [batch, count, kinds, 4], "the boxes have shape {} where {} is needed")
    is_shared = b.equal(b.sizes(kinds), 1)
    b.check(is_shared | b.equal(b.sizes(kinds), classes), "has boxes for {} classes, and scores for {}", kinds, classes)
    [limit], [size] = (b.as_shape(single(b, x, "a limit")) for x in (per_class, total))
    b.require_at_most(1, dims.minimum(limit, size), "the limits must be positive, but are {} and {}", limit, size)
    size = smaller(b, size, limit * classes) if pad_per_class else size
    room, most = smaller(b, smaller(b, limit, size), count), _fraction(b, most)

    by_class = b.transpose(boxes, [0, 2, 1, 3])
    overlaps = _box_overlaps(b, by_class if kinds == 1 else b.broadcast(by_class, [batch, classes, count, 4]))
    chosen, kept = _choose(
        b,
        b.transpose(scores, [0, 2, 1]),
        room,
        single(b, least_score, "score_threshold"),
        lambda left, index: b.select(overlaps(index) > most, -math.inf, left),
        size,
    )
    chosen, kept = (b.reshape(x, [batch, classes * room]) for x in (chosen, kept))
    order = b.argsort(kept, smaller(b, size, classes * room), descending=True)
    best, labels = _in_rows(b, kept, order), order // dims.maximum(room, 1)
    index = b.cast(_in_rows(b, chosen, order), INT64)
    corners = b.gather(boxes, b.iota([batch, 1]), index, b.select(is_shared, 0, labels))
    corners = b.minimum(b.maximum(corners, 0), 1) if clip_boxes else corners
    is_taken = best > -math.inf
    results = [b.select(b.expand_dims(is_taken, 2), corners, 0)]
    results += [b.select(is_taken, x, 0) for x in (best, b.cast(labels, FLOAT32))]
    padded = [b.pad(x, [0] * x.rank, [batch, size, *x.shape[2:]]) for x in results]
    return [*padded, b.reduce("add", b.cast(is_taken, INT32), [1])]


@on_import("NonMaxSuppressionV3", "NonMaxSuppressionV4", "NonMaxSuppressionV5", "NonMaxSuppressionWithOverlaps")
@on_import("NonMaxSuppression", signature="float32 float32 int32 -> selected_indices=int32; iou_threshold=0.5")
@on_import("NonMaxSuppressionV2", signature="T T int32 T_threshold -> selected_indices=int32")
def import_suppression(node: Node, *inputs: Tensor) -> Operation:
    repeats = node.importer.shared.producer <= LAST_PRODUCER_THAT_REPEATS
    if node.type not in ("NonMaxSuppression", "NonMaxSuppressionV2"):
        return node.as_op(node.type, inputs, _repeats=repeats)
    overlap = [node.attrs["iou_threshold"]] if node.type == "NonMaxSuppression" else []
    return node.as_op("NonMaxSuppressionV3", [*inputs, *overlap, -math.inf], _repeats=repeats)
