import functools

import numpy as np

SCORES = np.arange(12, dtype=np.float32).reshape(4, 3) / 7 - 0.6
CLASSES = np.array([0, 2, 1, 1])
ONE_HOT = np.eye(3, dtype=np.float32)[CLASSES]
BY_EXAMPLE = [2.0, 0.0, [3.0], [1, 0, 2, 1], [[1.0], [0.0], [2.0], [1.0]]]
BY_ELEMENT = [[[1.0, 0.0, 2.0]], [[3.0]], abs(SCORES) * ONE_HOT]


def weighted(name, scores, labels, weights, options, tf):
    loss = getattr(tf.contrib.losses, name)
    found = [loss(tf.constant(scores), tf.constant(labels), tf.constant(each), **options) for each in weights]
    return [found, tf.contrib.losses.get_total_loss()]


def case(name, labels, weights, scores=SCORES, **options):
    return functools.partial(weighted, name, scores, labels, weights, options)


CASES = {
    "absolute": case("absolute_difference", ONE_HOT, BY_EXAMPLE + BY_ELEMENT),
    "squared": case("mean_squared_error", ONE_HOT, BY_EXAMPLE + BY_ELEMENT),
    "squared_of_rank_3": case(
        "mean_squared_error",
        ONE_HOT.reshape(2, 2, 3),
        [[1.0, 0.0], [[1.0, 2.0]], [[1.0], [2.0]], [[[1.0], [0.0]]], [[[1.0, 0.0, 2.0]]]],
        SCORES.reshape(2, 2, 3),
    ),
    "sigmoid": case("sigmoid_cross_entropy", ONE_HOT, BY_EXAMPLE + BY_ELEMENT, label_smoothing=0.2),
    "softmax": case("softmax_cross_entropy", ONE_HOT, BY_EXAMPLE, label_smoothing=0.2),
    "sparse": case("sparse_softmax_cross_entropy", CLASSES, BY_EXAMPLE),
}
