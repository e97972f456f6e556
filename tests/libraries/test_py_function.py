import numpy as np
import pytest
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


def test_a_gradient_has_the_random_numbers_of_its_call():
    x, calls = tf.ones(5), []
    y = tf.py_function(lambda x: calls.append(1) or x * tf.random_uniform([5]), [x], tf.float32)
    value, [gradient] = tf.Session().run([y, tf.gradients(y, x)])
    np.testing.assert_array_equal(value, gradient)
    assert calls == [1]


def test_a_check_runs_though_nothing_depends_on_it():
    call = tf.py_function(lambda x: tf.Assert(x > 1, ["too small"]), [1], [])
    with pytest.raises(tf.errors.OpError, match="too small"):
        tf.Session().run(call)


def test_a_variable_is_refused():
    weight = tf.Variable(1.0)
    with pytest.raises(tf.errors.OpError, match="graph|variable"):
        tf.Session().run(tf.py_function(lambda x: x * weight, [1.0], tf.float32))
