import numpy as np
import pytest
from helpers import fed, normal, run

import fuseflow as tf


def test_fills(check):
    def build(x, k):
        return [
            tf.zeros([k, 3]),
            tf.ones(k, tf.bool),
            tf.fill([k], x[0, 0]),
            tf.zeros_like(x),
            tf.ones_like(x, tf.int8),
        ]

    def want(x, k):
        return [np.zeros((k, 3)), np.ones(k, bool), np.full(k, x[0, 0]), 0 * x, np.ones(x.shape)]

    check(build, want, normal(2, 3), np.int32(2))


def test_ranges(check):
    def build(k):
        return [tf.range(k), tf.range(k, -3, -3), tf.range(1, 20, k), tf.range(k, 6.1, 0.5), tf.linspace(1.0, 3.0, k)]

    check(build, [np.arange(5), [5, 2, -1], [1, 6, 11, 16], [5, 5.5, 6], [1, 1.5, 2, 2.5, 3]], np.int32(5))


def test_a_float_range_adds_up_its_steps():
    assert run(tf.range(0, 1, 0.1))[-1] == np.float32(0.9000001)


@pytest.mark.parametrize("ends", [(3, 0, 1), (0, 3, -1), (0, 3, 0)])
def test_a_range_must_head_for_its_limit(ends):
    with pytest.raises(ValueError, match="Cannot count"):
        tf.range(*ends)
    with pytest.raises(tf.errors.InvalidArgumentError, match="cannot count"):
        fed(tf.range, *np.float32(ends))


def test_grids(check):
    def build(x, y):
        return [*tf.meshgrid(x, y), *tf.meshgrid(x, y, indexing="ij"), tf.eye(tf.size(x), tf.size(y), [2])]

    def want(x, y):
        return [*np.meshgrid(x, y), *np.meshgrid(x, y, indexing="ij"), np.stack([np.eye(3, 2)] * 2)]

    check(build, want, normal(3), normal(2))


def test_masks(check):
    def build(i):
        return [
            tf.one_hot(i, 3),
            tf.one_hot(i, 3, 5, -1, axis=0),
            tf.sequence_mask(i),
            tf.sequence_mask(i, 2, tf.int32),
        ]

    i = np.int32([2, -1, 0, 4])
    hot = i[:, None] == np.arange(3)
    check(build, [hot, np.where(hot.T, 5, -1), np.arange(4) < i[:, None], np.arange(2) < i[:, None]], i)


def test_a_negative_size_fails():
    with pytest.raises(tf.errors.InvalidArgumentError, match="negative"):
        fed(lambda k: tf.zeros([tf.cast(k, tf.int32)]), -1.0)
