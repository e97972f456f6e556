import numpy as np
from helpers import normal

import fuseflow as tf

X, ROWS = normal(3, 3), np.array([True, False, True])


def test_where(check):
    def build(c, x):
        return [tf.where(c, x, -x), tf.where_v2(c, x, 1.0), tf.where(c[1], x, -x), tf.where(x > 0), tf.where(x > 9)]

    want = [np.where(ROWS[:, None], X, -X), np.where(ROWS, X, 1), -X, np.argwhere(X > 0), np.zeros((0, 2))]
    check(build, want, ROWS, X)


def test_boolean_mask(check):
    check(lambda c, x: [tf.boolean_mask(x, c), tf.boolean_mask(x, c, axis=1)], [X[ROWS], X[:, ROWS]], ROWS, X)


def test_partition_and_stitch(check):
    def build(x, p):
        return [*tf.dynamic_partition(x, p, 3), tf.dynamic_stitch([p[:2], 1, [0]], [x[:2], x[2], -x[:1]])]

    check(build, [X[[1]], X[:0], X[[0, 2]], np.stack([-X[0], X[2], X[0]])], X, np.int32([2, 0, 2]))
