import numpy as np
from helpers import normal

import fuseflow as tf

X = normal(3, 4)


def test_pad_modes(check):
    def build(x, k):
        sides = [[1, k], [3, 0]]
        return [tf.pad(x, sides, mode) for mode in modes] + [tf.pad(x, sides, constant_values=7)]

    modes, sides = ("constant", "reflect", "symmetric"), [[1, 2], [3, 0]]
    check(build, [np.pad(X, sides, mode) for mode in modes] + [np.pad(X, sides, constant_values=7)], X, np.int32(2))


def test_reverse_and_roll(check):
    def build(x, k):
        return [tf.reverse(x, [-1]), tf.reverse(x, [True, False]), tf.roll(x, [k, 1], [1, 0]), tf.roll(x[:0], k, 0)]

    check(build, [X[:, ::-1], X[::-1], np.roll(X, [-7, 1], [1, 0]), X[:0]], X, np.int32(-7))


def test_reverse_sequence(check):
    lengths = np.int32([0, 4, 2])
    want = np.array([[*row[:n][::-1], *row[n:]] for row, n in zip(X, lengths)])
    check(
        lambda x, n: [tf.reverse_sequence(x, n, 1), tf.reverse_sequence(tf.transpose(x), n, 0, 1)],
        [want, want.T],
        X,
        lengths,
    )
