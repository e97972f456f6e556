import numpy as np
import pytest
from compiling import calls_of, planned
from helpers import fed, normal

import fuseflow as tf
from fuseflow.ir import plan as p
from fuseflow.ir.stages import Product, extent

XS, WEIGHTS = normal(9, 2, 100), normal(100 + 96, 96, seed=1) / 10


def depths_in_the_loop(y):
    (loop,) = [command for command in planned(y).commands if isinstance(command, p.Loop)]
    return [extent(call.stage.depth) for call in calls_of(loop.body) if isinstance(call.stage, Product)]


def states(xs, weights, order):
    return tf.scan(lambda h, x: tf.tanh(tf.matmul(tf.concat([x, h][::order], 1), weights)), xs, tf.zeros([2, 96]))


@pytest.mark.parametrize("order", [1, -1])
def test_only_the_state_is_multiplied_in_the_loop(order):
    expected = [np.zeros([2, 96])]
    for x in XS:
        expected.append(np.tanh(np.concatenate([x, expected[-1]][::order], 1) @ WEIGHTS))
    np.testing.assert_allclose(fed(lambda *given: states(*given, order), XS, WEIGHTS), expected[1:], atol=1e-5)
    assert depths_in_the_loop(states(tf.placeholder(tf.float32, XS.shape), WEIGHTS, order)) == [96]


def test_an_input_that_depends_on_the_state_stays():
    def step(h, x):
        return tf.matmul(tf.concat([x * h[0, 0], h], 1), WEIGHTS)

    assert depths_in_the_loop(tf.scan(step, tf.placeholder(tf.float32, XS.shape), tf.ones([2, 96]))) == [196]


def test_a_loop_that_runs_past_its_inputs_still_fails():
    xs, count = tf.placeholder(tf.float32, XS.shape), tf.placeholder(tf.int32, [])

    def body(i, h):
        return i + 1, h + tf.matmul(xs[i], WEIGHTS[:100])

    total = tf.while_loop(lambda i, h: i < count, body, [0, tf.zeros([2, 96])])[1]
    with tf.Session() as session:
        for steps in (9, 0, 4, -1):
            expected = XS[: max(steps, 0)].sum(0) @ WEIGHTS[:100]
            np.testing.assert_allclose(session.run(total, {xs: XS, count: steps}), expected, atol=1e-5)
        with pytest.raises(tf.errors.InvalidArgumentError):
            session.run(total, {xs: XS, count: 10**6})
