"""See tests/three_ways.py."""

import numpy as np
from case_tools import batch, data


def with_gradients(tf, y, *xs):
    return [y, tf.gradients(tf.sin(y), list(xs))]


def morphology(tf):
    x, taps, flat = batch(tf, 1, 4, 5, 2), tf.constant(data(2, 3, 2, seed=1)), tf.zeros([2, 2, 2])
    steps, ones = tf.round(x), [1] * 4
    return [
        with_gradients(tf, tf.nn.dilation2d(x, taps, [1, 2, 1, 1], [1, 1, 2, 1], "SAME"), x, taps),
        with_gradients(tf, tf.nn.erosion2d(x, taps, [1, 1, 2, 1], [1, 2, 1, 1], "VALID"), x, taps),
        with_gradients(tf, tf.nn.dilation2d(steps, flat, ones, ones, "SAME"), steps, flat),
        tf.nn.dilation2d(-np.ones([1, 2, 2, 1], np.int32), -np.ones([3, 3, 1], np.int32), ones, ones, "SAME"),
    ]


def nth_elements(tf):
    x = tf.round(batch(tf, 2, 2, 5))
    return [with_gradients(tf, tf.contrib.nn.nth_element(x, 1, reverse), x) for reverse in (False, True)]


def parallel_stack(tf):
    return tf.parallel_stack([data(2), data(2, seed=1)])


def fractional_pools(tf):
    x, ratios = tf.constant(data(1, 11, 7, 1)), [1, 2.4, 1.6, 1]
    steps = tf.placeholder_with_default(tf.round(x), [None, None, 7, 1])
    pools = [
        tf.nn.fractional_max_pool(steps, ratios, False, True, True, 3, 4),
        tf.nn.fractional_avg_pool(x, ratios, True, False, True, 5),
    ]
    integers = tf.nn.fractional_avg_pool(np.int32(data(1, 5, 6, 1) * 9), [1, 1.3, 2, 1], True, True, True, 1)
    # TensorFlow states a length for the sequences that is one too short.
    edges = [tf.placeholder_with_default(y, None) for pool in [*pools, integers] for y in pool[1:]]
    grads = tf.gradients(tf.sin(pools[1][0]), x), tf.gradients(pools[0][0], steps)
    return edges, [pool[0] for pool in pools], grads, integers[0]


def volume_patches(tf):
    x = tf.constant(data(1, 3, 2, 3, 2))
    return with_gradients(tf, tf.extract_volume_patches(x, [1, 2, 1, 2, 1], [1, 2, 2, 1, 1], "SAME"), x)


def dilating(tf):
    def pool(x, rank, padding):
        return tf.nn.max_pool(x, [1, 1, 2, 1], [1] * 4, padding)

    x = tf.placeholder_with_default(data(1, 2, 7, 1), [1, 2, None, 1])
    return [
        with_gradients(tf, tf.nn.with_space_to_batch(x, [3], "SAME", pool, [2], [2]), x),
        tf.nn.with_space_to_batch(data(1, 3, 5, 1), [2, 2], "VALID", pool),
        tf.required_space_to_batch_paddings([5, 4], [3, 2], [[1, 1], [0, 2]]),
    ]


def average_losses(tf):
    x = batch(tf, 3, 2)
    return [
        with_gradients(tf, tf.nn.compute_average_loss(x, [1, 2, 3]), x), tf.nn.compute_average_loss(x, 2, 10),
        tf.nn.scale_regularization_loss([1.0, 2.5]),
    ]  # fmt: skip


def contributed(tf):
    nn, x, alpha, clip = tf.contrib.nn, batch(tf, 2, 3), tf.constant([0.5, 1, 2]), tf.constant(1.2)
    tables = tf.constant(data(9, 3, seed=1)), tf.constant(data(9, seed=2))
    labels = tf.constant([[2], [7]], tf.int64)
    sample = np.int64([1, 2, 5, 8]), np.float32([[0.5], [0.2]]), np.float32([0.3, 0.5, 0.1, 0.9])
    return [
        with_gradients(tf, nn.alpha_dropout(x, 0.6, seed=1), x),
        with_gradients(tf, nn.scaled_softplus(x, alpha, clip), x, alpha, clip),
        nn.deprecated_flipped_sparse_softmax_cross_entropy_with_logits(x, [0, 2]),
        nn.deprecated_flipped_softmax_cross_entropy_with_logits(x, tf.nn.softmax(-x)),
        nn.deprecated_flipped_sigmoid_cross_entropy_with_logits(x, tf.sigmoid(-x)),
        with_gradients(tf, nn.sampled_sparse_softmax_loss(*tables, labels, x, 4, 9, sample), x),
        with_gradients(tf, nn.rank_sampled_softmax_loss(*tables, labels, x, 4, 2, 9, 1, sample, 2.0, True, "div"), x),
    ]


CASES = {
    case.__name__: case
    for case in (
        morphology, nth_elements, parallel_stack, fractional_pools, volume_patches, dilating, average_losses,
        contributed,
    )
}  # fmt: skip
