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


CASES = {case.__name__: case for case in (morphology, nth_elements, parallel_stack)}
