"""See tests/three_ways.py."""

import numpy as np
from case_tools import batch, data

GRID = np.int32([[[1, 2], [1, 2], [3, 1]], [[0, 5], [0, 5], [2, 2]]])


def rearranging(tf):
    raw, x = tf.raw_ops, batch(tf, 3, 4)
    update = {"begin": [2, 1], "end": [0, 2], "strides": [-1, 1], "shrink_axis_mask": 2}
    return [
        raw.Reverse(tensor=x, dims=[False, True]), raw.TensorStridedSliceUpdate(input=x, value=[7.0, 8], **update),
        raw.ScatterNdNonAliasingAdd(input=x, indices=[[0, 1], [0, 1]], updates=[1.0, 2]),
        raw.DataFormatVecPermute(x=[1, 2, 3, 4]), raw.DataFormatDimMap(x=[-1, 0, 1, 2]),
    ]  # fmt: skip


def distinct(tf):
    return [
        tf.raw_ops.UniqueV2(x=GRID.ravel(), axis=np.int32([])), tf.raw_ops.UniqueV2(x=GRID, axis=[-1]),
        tf.raw_ops.UniqueWithCountsV2(x=tf.placeholder_with_default(GRID, None), axis=[1], out_idx=tf.int64),
    ]  # fmt: skip


def counting(tf):
    counts = [tf.raw_ops.PopulationCount(x=x) for x in (np.int8([-1, 6]), np.int64([[-2, 2**40 + 1]]), 7)]
    options = {"num_true": 1, "num_sampled": 3, "unique": True, "range_max": 9, "seed": 2}
    sample = tf.raw_ops.ThreadUnsafeUnigramCandidateSampler(true_classes=[[1], [4]], **options)
    return counts, sample, tf.raw_ops.ApproximateEqual(x=[1.0, 1.0], y=[1.05, 1.2], tolerance=0.1)


def gradients(tf):
    x, boxes = tf.constant(data(2, 3, 4, 1)), tf.constant([[0.1, 0.2, 0.8, 0.7], [-0.2, 0.9, 0.9, 0.1]])
    crops = [tf.image.crop_and_resize(x, boxes, [1, 0], [3, 2], method) for method in ("bilinear", "nearest")]
    window = {"ksize": [1, 2, 2, 1], "strides": [1, 1, 2, 1], "padding": "SAME"}
    y = tf.nn.max_pool(x, **window)
    return [
        [tf.gradients(tf.sin(each), [x, boxes]) for each in crops],
        tf.raw_ops.MaxPoolGradGradV2(orig_input=x, orig_output=y, grad=-x, **window),
        tf.raw_ops.ComputeAccidentalHits(true_classes=[[1, 3], [4, 2]], sampled_candidates=[2, 1], num_true=2),
    ]


FILE_CASES = {case.__name__: case for case in (rearranging, distinct, counting, gradients)}
