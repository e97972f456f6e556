import numpy as np
from helpers import run
from recording import recorded_test

import fuseflow as tf

test_as_in_tensorflow = recorded_test(__file__)


def test_weights_go_with_the_first_axis_when_ranks_are_unknown():
    x, weights = tf.placeholder(tf.float32), tf.placeholder(tf.float32)
    loss = tf.contrib.losses.mean_squared_error(x, np.zeros([2, 2], np.float32), weights)
    assert run(loss, {x: [[1, 3], [5, 7]], weights: [2, 0]}) == 10
