import numpy as np
import pytest

import fuseflow as tf


@pytest.fixture
def said(capsys):
    def call(f, *values):
        f(*values)
        return capsys.readouterr().err

    return call


def test_shapes(said):
    x = tf.placeholder(tf.float32, name="x")
    f = tf.compile(tf.exp(x, "y"), x, debug="recompiles")
    assert said(f, np.ones((4, 3))) == ""
    assert said(f, np.ones((5, 3))) == (
        "fuseflow: compilation 2 of y:0, because\n"
        '  the feed "x:0" has shape [5, 3], not [4, 3]; the new step takes [?, 3]\n'
    )
    assert said(f, np.ones((6, 3))) == ""
    assert "has shape [1, 3], not [?, 3]" in said(f, np.ones((1, 3)))


def test_a_fed_axis(said):
    axis = tf.placeholder(tf.int32, [], "axis")
    f = tf.compile(tf.reduce_sum(tf.ones([2, 3]), axis), axis, debug="recompiles")
    assert said(f, 0) == "" and 'the feed "axis:0" is 1, not 0, and its value is compiled in' in said(f, 1)


def test_sizes_that_were_equal(said):
    x, y = tf.placeholder(tf.float32, [None]), tf.placeholder(tf.float32, [None])
    f = tf.compile(tf.concat([x, y], 0), [x, y], debug="recompiles")
    for size in (2, 3):
        said(f, np.ones(size), np.ones(size))
    assert "no longer relate as they did" in said(f, np.ones(4), np.ones(5))


def test_a_variable_that_has_been_initialised(said, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_DEBUG", "recompiles")
    v = tf.Variable(1, name="v")
    is_ready = tf.is_variable_initialized(v)
    with tf.Session() as session:
        assert said(session.run, is_ready) + said(session.run, v.initializer) == ""
        assert 'the variable "v" is now initialised' in said(session.run, is_ready)
