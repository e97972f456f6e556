"""Lanes never run along an axis whose points must follow one another."""

import numpy as np
from helpers import fed

import fuseflow as tf


def test_a_scatter_adds_every_element_under_a_broadcast_index():
    def sums(x, ids):
        return tf.unsorted_segment_sum(x, tf.broadcast_to(ids, [3, 40]), 2)

    assert fed(sums, np.ones([3, 40], np.float32), np.int32([[1], [0], [1]])).tolist() == [40, 80]
