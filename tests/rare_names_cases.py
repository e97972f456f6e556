"""See tests/recording.py."""

import numpy as np
from case_tools import batch, data, digest, steps, text


def of(build, *shapes):
    """Digests of the results, and of their gradients."""

    def case(tf):
        inputs = [batch(tf, *shape, seed=seed) for seed, shape in enumerate(shapes)]
        results = tf.nest.flatten(build(tf, *inputs))
        results += tf.gradients([tf.sin(y) for y in results], inputs)
        return [(tf.shape(y), digest(tf, y)) for y in results]

    return case


def depthwise_backprops(tf):
    x, w, grad, strides = data(2, 5, 5, 2), data(3, 3, 2, 2), data(2, 3, 3, 4), [1, 2, 2, 1]
    return [
        digest(tf, tf.nn.depthwise_conv2d_backprop_input(x.shape, w, grad, strides, "SAME")),
        digest(tf, tf.nn.depthwise_conv2d_backprop_filter(x, w.shape, grad, strides, "SAME")),
    ]


def at_thresholds(tf):
    labels, scores = data(9, 2) > 0, 1 / (1 + np.exp(data(9, 2, seed=1)))
    kinds = "true_positives", "true_negatives", "false_positives", "false_negatives", "precision", "recall"
    metrics = [
        getattr(tf.metrics, f"{kind}_at_thresholds")(labels, scores, [0.0, 0.4, 0.6, 1.0], np.abs(data(9, 1)))
        for kind in kinds
    ]
    metrics.append(tf.metrics.recall_at_top_k(np.int64([[0, 2], [1, 3]]), tf.constant([[2, 1], [0, 2]])))
    values, updates = map(list, zip(*metrics))
    return steps(tf, updates, updates, values)


def batches(tf):
    data_api, rows = tf.contrib.data, tf.data.Dataset.range(5)
    ragged = rows.map(lambda n: tf.range(n + 1))
    datasets = [
        rows.apply(data_api.batch_and_drop_remainder(2)),
        rows.apply(data_api.enumerate_dataset(7)).batch(2),
        ragged.apply(data_api.padded_batch_and_drop_remainder(2, [None], np.int64(-1))),
    ]
    shapes = [[shape.as_list() for shape in tf.nest.flatten(tf.data.get_output_shapes(d))] for d in datasets]
    elements = [dataset.make_one_shot_iterator().get_next() for dataset in datasets]
    return [text(tf, shapes), *steps(tf, elements, elements)]


def scaled_gradients(tf):
    training, w, v = tf.contrib.training, tf.get_variable("w", [3, 2]), tf.get_variable("v", [2])
    pairs = list(zip(tf.gradients(tf.gather(w, [0, 2]) * v * 5, [w, v]), [w, v]))
    pairs = training.clip_gradient_norms(pairs, 0.5) + training.multiply_gradients(pairs, {w: 2.0, "v": 3.0})
    return [tf.convert_to_tensor(grad) for grad, _ in pairs]


def wrapped_cells(tf):
    rnn = tf.contrib.rnn
    cell = rnn.EmbeddingWrapper(rnn.OutputProjectionWrapper(rnn.GRUBlockCellV2(3), 2, tf.tanh), 5, 4)
    return cell(tf.constant([[1], [4]]), batch(tf, 2, 3))


def old_arrays(tf):
    x, sparse = batch(tf, 2, 3), tf.SparseTensor([[0, 0], [0, 2], [2, 1]], [-1.0, -3.0, 2.0], [3, 3])
    return [
        tf.parallel_stack([data(2), data(2, seed=1)]),
        tf.sparse_matmul(x, x, transpose_a=True, a_is_sparse=True),
        tf.logical_xor(tf.less_equal(x, 0.5), tf.logical_not(x > 1)),
        tf.to_int64(tf.realdiv(x, 0.25)),
        tf.contrib.rnn.transpose_batch_time(x[..., None]),
        tf.sparse_tensor_to_dense(tf.sparse_reduce_max_sparse(sparse, 1), 9.0),
    ]


CASES = {
    "atrous_conv2d_transpose": of(
        lambda tf, x, w: tf.nn.atrous_conv2d_transpose(x, tf.reshape(w, [3, 3, 2, 4]), [2, 7, 8, 2], 2, "VALID"),
        (2, 3, 4, 4),
        (72,),
    ),
    "conv1d_transpose": of(
        lambda tf, x, w: tf.nn.conv1d_transpose(x, tf.reshape(w, [3, 2, 4]), [2, 6, 2], 2), (2, 3, 4), (24,)
    ),
    "conv2d_backprop_input": of(
        lambda tf, w, y: tf.nn.conv2d_backprop_input([2, 6, 5, 2], w, y, [1, 2, 2, 1], "SAME"),
        (3, 2, 2, 3),
        (2, 3, 3, 3),
    ),
    "conv3d_backprop_filter": of(
        lambda tf, x, y: tf.nn.conv3d_backprop_filter(x, [2, 2, 2, 2, 3], y, [1, 1, 2, 1, 1], "VALID"),
        (2, 3, 4, 3, 2),
        (2, 2, 2, 2, 3),
    ),
    "depthwise_backprops": depthwise_backprops,
    "pools": of(
        lambda tf, x, y: [
            tf.nn.avg_pool1d(x, 3, 2, "SAME"),
            tf.nn.max_pool3d(y, [1, 2, 3, 2, 1], [1, 2, 1, 2, 1], "SAME"),
            tf.contrib.layers.max_pool3d(y, 2),
            tf.layers.AveragePooling3D(2, 1, "same")(y),
            tf.layers.MaxPooling1D(2, 3)(x),
        ],
        (2, 6, 2),
        (2, 3, 4, 3, 2),
    ),
    "global_normalization": of(
        lambda tf, x, m, v: [
            tf.nn.batch_norm_with_global_normalization(x, m, v * v, v, m, 0.1, scales) for scales in (False, True)
        ],
        (2, 2, 2, 3),
        (3,),
        (3,),
    ),
    "space_and_batch": of(
        lambda tf, x: [tf.space_to_batch(x, [[1, 0], [0, 2]], 2), tf.batch_to_space(x, [[0, 1], [1, 0]], 2)],
        (4, 3, 4, 2),
    ),
    "segment_max": of(lambda tf, x: tf.segment_max(x, [0, 0, 2, 2, 2]), (5, 2)),
    "acos": of(lambda tf, x: tf.acos(tf.tanh(x)), (7,)),
    "flip_up_down": of(lambda tf, x: tf.image.flip_up_down(x), (2, 3, 2, 1)),
    "at_thresholds": at_thresholds,
    "batches": batches,
    "scaled_gradients": scaled_gradients,
    "wrapped_cells": wrapped_cells,
    "old_arrays": old_arrays,
}
