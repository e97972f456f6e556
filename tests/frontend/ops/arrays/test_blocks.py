import numpy as np
from helpers import normal

import fuseflow as tf

X = normal(2, 4, 6, 3)


def test_space_and_depth(check):
    def build(x):
        deep = tf.space_to_depth(x, 2)
        return [deep, tf.depth_to_space(deep, 2), tf.space_to_depth(tf.transpose(x, [0, 3, 1, 2]), 2, None, "NCHW")]

    deep = np.concatenate([X[:, i::2, j::2] for i in range(2) for j in range(2)], -1)
    check(build, [deep, X, deep.transpose(0, 3, 1, 2)], X)


def test_space_and_batch(check):
    def build(x):
        batched = tf.space_to_batch_nd(x, [2, 3], sides)
        return [batched, tf.batch_to_space_nd(batched, [2, 3], sides)]

    sides = [[0, 2], [1, 2]]
    padded = np.pad(X, [[0, 0], *sides, [0, 0]])
    check(build, [np.concatenate([padded[:, i::2, j::3] for i in range(2) for j in range(3)]), X], X)


def test_unknown_blocks_and_margins_leave_the_rank_and_the_later_sizes():
    margins, x = tf.placeholder(tf.int32), tf.placeholder(tf.float32, [8, 4, 5, 3])
    for move in tf.space_to_batch, tf.batch_to_space:
        assert move(tf.placeholder(tf.float32), margins, 3).shape.as_list() == [None] * 4
    for move in tf.space_to_batch_nd, tf.batch_to_space_nd:
        assert move(x, tf.placeholder(tf.int32, [1]), margins).shape.as_list() == [None, None, 5, 3]
