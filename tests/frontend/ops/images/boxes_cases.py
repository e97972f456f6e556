"""See tests/three_ways.py."""

import numpy as np
from case_tools import batch, data

RNG = np.random.RandomState(1)
CORNERS = RNG.uniform(-0.1, 0.7, [2, 12, 3, 2])
BOXES = np.concatenate([CORNERS, CORNERS + RNG.uniform(0.3, 0.6, CORNERS.shape)], -1).astype(np.float32)
SCORES = RNG.uniform(0, 1, [2, 12, 3]).astype(np.float32)
# The second overlaps the first by exactly a half, and the third has no area.
EDGY = np.float32([[0, 0, 1, 2], [0, 0, 1, 1], [3, 3, 3, 4], [5, 5, 4, 4]]), np.float32([0.9, 0.8, 0.6, 0.7])


def hidden(tf, x):
    return tf.placeholder_with_default(x, [None, *x.shape[1:]])


def padded(tf):
    boxes, scores = hidden(tf, BOXES[0, :, 0]), SCORES[0, :, 0]
    function = tf.image.non_max_suppression_padded
    return [function(boxes, scores, 14, 0.3, 0.2, True), function(boxes, scores, 3, 0.3), function(*EDGY, 6)]


def soft(tf):
    boxes, scores = hidden(tf, BOXES[0, :, 0]), SCORES[0, :, 0]
    function = tf.image.non_max_suppression_with_scores
    return [
        function(boxes, scores, 9, 0.5, 0.2, 0.3), function(boxes, scores, 12, 0.3),
        function(boxes, scores - 0.5, 12, 1.0, soft_nms_sigma=0.1), function(*EDGY, 6, 0.7, soft_nms_sigma=2.0),
    ]  # fmt: skip


def by_overlaps(tf):
    overlaps = hidden(tf, np.maximum(np.round(np.abs(data(12, 12)) * 2) / 4, np.eye(12, dtype=np.float32)))
    return [tf.image.non_max_suppression_overlaps(overlaps, SCORES[1, :, 0], 8, most, 0.1) for most in (0.5, 0.9, 1.1)]


def combined(tf):
    function, boxes = tf.image.combined_non_max_suppression, hidden(tf, BOXES)
    return [
        function(boxes, SCORES, 2, 8, 0.3, 0.9), function(boxes[:, :, :1], SCORES, 2, 9, 0.1, 0.3, True, False),
        function(boxes, SCORES, 20, 4), function(EDGY[0][None, :3, None], EDGY[1][None, :3, None], 4, 4),
    ]  # fmt: skip


def drawn(tf):
    boxes = np.float32([[[0.2, 0.1, 0.8, 0.9], [-0.5, 0.5, 0.6, 1.5], [0.9, 0, 0.1, 1], [-0.1, -2, 0, 0.3]]])
    many = np.float32([[[0, (i + 0.5) / 10, 0, (i + 0.5) / 10] for i in range(11)]])
    colours = np.float32([[2, 3, 4, 5], [6, 7, 8, 9]])
    function = tf.image.draw_bounding_boxes
    return [
        function(tf.zeros([1, 5, 6, 1]), hidden(tf, boxes)), function(tf.zeros([1, 5, 6, 1]), boxes, colors=colours),
        function(tf.fill([1, 1, 11, 4], 9.0), many), function(tf.ones([1, 2, 2, 3]), boxes[:, :0]),
    ]  # fmt: skip


def sampled(tf):
    def crop(size, boxes, **options):
        return tf.image.sample_distorted_bounding_box(hidden(tf, np.int32(size)), boxes, **options)

    boxes, nothing = np.float32([[[0.1, 0.2, 0.5, 0.9], [0.6, 0.6, 0.7, 0.7]]]), np.zeros([1, 0, 4], np.float32)
    return [
        crop([480, 640, 3], boxes, seed=3, min_object_covered=1.0, area_range=[0.05, 0.2]),
        crop([40, 7, 3], boxes, seed=5, seed2=8, aspect_ratio_range=[0.3, 2]),
        crop([50, 30, 1], nothing, seed2=1, use_image_if_no_bounding_boxes=True, min_object_covered=0.6),
        crop([9, 90, 3], boxes, seed=2, area_range=[0.9, 1], max_attempts=3),
    ]


def older_sampling(tf):
    options = {"seed": 4, "min_object_covered": 0.8}
    return tf.raw_ops.SampleDistortedBoundingBox(image_size=[30, 40, 3], bounding_boxes=[[[0, 0, 0.5, 1]]], **options)


def padded_with_scores(tf):
    return tf.raw_ops.NonMaxSuppressionV5(
        boxes=BOXES[1, :, 0], scores=SCORES[1, :, 0], max_output_size=9, iou_threshold=0.4, score_threshold=0.3,
        soft_nms_sigma=0.5, pad_to_max_output_size=True,
    )  # fmt: skip


def scaled(tf):
    x, results = batch(tf, 1, 7, 3, 1), []
    kernels = "lanczos1", "lanczos3", "lanczos5", "gaussian", "box", "triangle", "keyscubic", "mitchellcubic"
    for i, kernel in enumerate(kernels):
        placing = {"size": [3, 5], "scale": [0.4, 1.5], "translation": [0.1 * i, -0.25 * (i % 3)]}
        results.append(tf.raw_ops.ScaleAndTranslate(images=x, kernel_type=kernel, antialias=i != 2, **placing))
    return results, tf.gradients(tf.square(results[1]), x)


CASES = {case.__name__: case for case in (padded, soft, by_overlaps, combined, drawn, sampled)}
FILE_CASES = {case.__name__: case for case in (older_sampling, padded_with_scores, scaled)}
