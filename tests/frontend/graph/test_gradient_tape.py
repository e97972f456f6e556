import numpy as np
import pytest
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


def test_a_tape_follows_loops_branches_and_reference_variables():
    x, w = tf.constant([0.3, -0.5]), tf.Variable([0.7, 1.1])
    with tf.GradientTape() as outer:
        with tf.GradientTape(persistent=True) as inner:
            y = tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, tf.sin(y * w)), (0, x))[1]
            y = tf.cond(y[0] > 0, lambda: y * w, lambda: y)
        outer.watch(x)
        slope = inner.gradient(y, w)
    [expected] = tf.gradients(y, w)
    ours = [slope, outer.gradient(slope, w), tf.reduce_sum(inner.jacobian(y, w), 0)]
    with tf.Session() as session:
        session.run(w.initializer)
        np.testing.assert_allclose(*session.run([ours, [expected, *tf.gradients(expected, w), expected]]), 1e-5)


def test_a_tape_answers_once_unless_it_is_persistent():
    x = tf.constant(1.0)
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = x * x
        with pytest.raises(ValueError, match="already recording"), tape:
            pass
        with pytest.raises(ValueError, match="can watch tensors and variables"):
            tape.watch(np.ones(2))
    tape.gradient(y, x)
    with pytest.raises(RuntimeError, match="only once"):
        tape.gradient(y, x)


def test_a_map_over_no_rows_keeps_the_shape_of_its_results():
    x = tf.placeholder(tf.float32, [None, 3])
    with tf.Session() as session:
        assert session.run(tf.vectorized_map(lambda row: row[:2], x), {x: np.ones((0, 3))}).shape == (0, 2)
