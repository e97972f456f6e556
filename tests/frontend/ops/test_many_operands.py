"""Ops whose work, or the work of compiling them, must grow no faster than the number of their operands."""

import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf


@pytest.mark.parametrize(("count", "axis"), [(200, 0), (20, 1)])
def test_hundreds_of_feeds_of_changing_sizes_are_joined_and_split_again(count, axis):
    xs = [tf.placeholder(tf.float32, [None, None]) for _ in range(count)]
    joined, random = tf.concat(xs, axis), np.random.default_rng(0)
    fetches = joined * 2, tf.gradients(tf.nn.l2_loss(joined), xs)
    with tf.Session() as session:
        for other in 2, 3:
            arrays = [normal(size, other, seed=size).swapaxes(0, axis) for size in random.integers(0, 60, len(xs))]
            doubled, gradients = session.run(fetches, dict(zip(xs, arrays)))
            np.testing.assert_array_equal(doubled, 2 * np.concatenate(arrays, axis))
            assert all(map(np.array_equal, gradients, arrays))


def test_the_gradients_of_many_slices_are_added_in_place():
    def gradient(x):
        parts = [x[:, t] for t in range(12)] + [x, x[:, 3:6], x[1, ::-3]]
        return tf.gradients(parts, x, parts)[0]

    x = normal(4, 12, 5)
    x[0, 0] = -0.0
    counts = np.full(x.shape, 2)
    counts[:, 3:6] += 1
    counts[1, ::-3] += 1
    got = fed(gradient, x)
    np.testing.assert_allclose(got, x * counts, 1e-6)
    assert not np.signbit(got[0, 0]).any()  # the other slices add +0 there
