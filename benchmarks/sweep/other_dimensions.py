"""Cases in which what grows is not the batch, but a window, a table, a loop's length or the number of operands."""

import numpy as np
import tensorflow as tf
from inputs import (
    applied,
    below,
    cases,
    complexes,
    differentiable,
    fed,
    flags,
    integers,
    noise,
    normal,
    uniform,
    variable,
)

nn, image = tf.nn, tf.image
ONES = [1, 1, 1, 1]
differentiable(
    "windows",
    max_pool=lambda n: nn.max_pool(normal(2, 600, 1, 32), [1, 10 * n, 1, 1], ONES, "SAME"),
    avg_pool=lambda n: nn.avg_pool(normal(2, 600, 1, 32), [1, 10 * n, 1, 1], ONES, "SAME"),
    global_pool=lambda n: nn.avg_pool(normal(4, 7 * n, 28, 64), [1, 7 * n, 28, 1], ONES, "VALID"),
    one_channel_pool=lambda n: nn.max_pool(normal(4 * n, 128, 128, 1), [1, 3, 3, 1], [1, 2, 2, 1], "SAME"),
    lrn=lambda n: nn.lrn(normal(2, 16, 16, 96), 2 * n),
    erosion=lambda n: nn.erosion2d(normal(1, 96, 96, 1), normal(3, 3 * n, 1), ONES, ONES, "SAME"),
    filter=lambda n: nn.conv1d(normal(1, 8000, 1), normal(20 * n, 1, 1), 1, "SAME"),
    blur=lambda n: nn.depthwise_conv2d(normal(1, 96, 96, 3), normal(3, 3 * n, 3, 1), ONES, "SAME"),
    enlarge=lambda n: image.resize_bilinear(normal(1, 16, 16, 21), [32 * n, 128], True),
    shrink=lambda n: image.resize_bicubic(normal(1, 100 * n, 400, 3), [32, 32]),
    frames=lambda n: tf.signal.frame(normal(8000), 40 * n, 3),
    overlaps=lambda n: tf.signal.overlap_and_add(normal(1000, 40 * n), 4),
    patches=lambda n: tf.extract_image_patches(normal(1, 64, 64, 1), [1, 3, 3 * n, 1], ONES, ONES, "SAME"),
)
cases(
    "windows",
    shrink_by_area=lambda n: image.resize_area(normal(1, 100 * n, 400, 3), [8, 8]),
    antialias=lambda n: tf.raw_ops.ScaleAndTranslate(
        images=normal(1, 100 * n, 400, 3), size=[32, 32], scale=[0.32 / n, 0.08], translation=[0.0, 0.0]
    ),
    prime_fft=lambda n: tf.signal.fft(complexes(8, {1: 1009, 10: 10007}[n])),
    multiscale_ssim=lambda n: image.ssim_multiscale(uniform(1, 48, 48 * n, 1), uniform(1, 48, 48 * n, 1), 1, [0.5] * 3),
)

few_rows = lambda: integers(20000, 256)
slices = lambda n: tf.IndexedSlices(normal(256, 16), few_rows(), tf.constant([20000 * n, 16]))
applying = lambda optimizer: lambda n: optimizer(0.1).apply_gradients([(slices(n), variable(20000 * n, 16))])
shards = lambda n: [variable(20000 // (2 * n), 16) for _ in range(2 * n)]
cases(
    "large_tables",
    gather=lambda n: tf.gather(variable(20000 * n, 16), few_rows()),
    gather_scaled=lambda n: nn.embedding_lookup(variable(20000 * n, 16), few_rows(), max_norm=1.0),
    gather_columns=lambda n: tf.gather(variable(16, 20000 * n), few_rows(), axis=1),
    shards=lambda n: nn.embedding_lookup(shards(n), integers(20000, 4000)),
    scatter=lambda n: tf.scatter_sub(variable(20000 * n, 16), few_rows(), normal(256, 16)).op,
    scatter_nd=lambda n: tf.scatter_nd_add(variable(20000 * n, 16), few_rows()[:, None], normal(256, 16)).op,
    assign_row=lambda n: variable(20000 * n, 16)[integers(100)].assign(normal(16)).op,
    momentum=applying(lambda rate: tf.train.MomentumOptimizer(rate, 0.9)),
    ftrl=applying(tf.train.FtrlOptimizer),
    segments=lambda n: tf.unsorted_segment_mean(normal(256, 16), few_rows(), 20000 * n),
    histogram=lambda n: tf.histogram_fixed_width(normal(20000), [-3.0, 3.0], 1000 * n),
    buckets=lambda n: tf.raw_ops.Bucketize(input=normal(20000), boundaries=np.linspace(-3, 3, 1000 * n).tolist()),
    thresholds=lambda n: tf.metrics.auc(flags(2000), uniform(2000), num_thresholds=200 * n)[1],
    classes=lambda n: tf.metrics.mean_iou(integers(50 * n, 5000), integers(50 * n, 5000), 50 * n)[1],
    top_k=lambda n: nn.top_k(normal(8, 10000), 50 * n)[0],
    draws=lambda n: tf.random.categorical(normal(1, 5000 * n), 500, seed=1),
    sampler=lambda n: nn.learned_unigram_candidate_sampler(fed(below(999, 64, 1), "q"), 1, 64, True, 50000 * n, 1),
    searchsorted=lambda n: tf.searchsorted(fed(np.sort(noise(50000 * n))), normal(100)),
    diagonal=lambda n: tf.diag_part(normal(150 * n, 150 * n)),
    **applied("linalg.", "logm", lambda n: complexes(10 * n, 4, 4)),
    **applied("linalg.", "pinv matrix_rank", lambda n: normal(100 * n, 8, 4)),
)


def looped(step, initial, count):
    return tf.while_loop(lambda i, _: i < count, lambda i, x: (i + 1, step(i, x)), (0, initial))[1]


def reading(read, rows):
    def case(n):
        x = normal(rows * n, 256)
        return looped(lambda i, total: tf.tanh(total + read(x, i)), tf.zeros([256]), 50 * n)

    return case


differentiable(
    "long_loops",
    slices=reading(lambda x, i: x[i], 50),
    gathers=reading(lambda x, i: tf.reduce_sum(tf.gather(x, [i, i + 1]), 0), 200),
    foldl=lambda n: tf.foldl(lambda total, x: tf.tanh(total + x), normal(100 * n, 16)),
    nested=lambda n: tf.map_fn(lambda rows: tf.scan(tf.add, rows), normal(5 * n, 20, 8)),
)
cases(
    "long_loops",
    rows_set=lambda n: looped(lambda i, x: tf.tensor_scatter_update(x, [[i]], x[:1] + 1), normal(50 * n, 256), 50 * n),
    masks=lambda n: tf.map_fn(lambda row: tf.reduce_sum(tf.boolean_mask(row, row > 0)), normal(50 * n, 64)),
    vectorized=lambda n: tf.vectorized_map(lambda row: tf.reduce_sum(tf.tanh(row)), normal(200 * n, 256)),
)


def of_unknown_length(count):
    return [tf.boolean_mask(normal(8, 4), flags(8)) for _ in range(count)]


def many_variables(n):
    return tf.train.AdamOptimizer().apply_gradients([(normal(8 + i % 5), variable(8 + i % 5)) for i in range(10 * n)])


differentiable(
    "many_operands",
    stack_scalars=lambda n: tf.stack([normal() for _ in range(50 * n)]),
    concat_unequal=lambda n: tf.concat([normal(32, 1 + i % 17) for i in range(30 * n)], 1),
    split=lambda n: tf.add_n(tf.split(normal(32, 30 * n * 8), 30 * n, 1)),
    slices=lambda n: (lambda x: tf.stack([x[:, i] * i for i in range(20 * n)]))(normal(32, 20 * n, 16)),
)
cases(
    "many_operands",
    concat_unknown=lambda n: tf.concat(of_unknown_length(10 * n), 0),
    stitch=lambda n: tf.dynamic_stitch([fed([i], "i") for i in range(20 * n)], [normal(1, 8) for _ in range(20 * n)]),
    branches=lambda n: tf.switch_case(integers(5), [lambda i=i: tf.fill([8], i) for i in range(10 * n)]),
    variables=many_variables,
)
