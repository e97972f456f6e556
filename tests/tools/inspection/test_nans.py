import numpy as np
import pytest

import fuseflow as tf


def report(fetches, feeds, *values):
    with pytest.raises(tf.errors.InvalidArgumentError) as caught:
        tf.compile(fetches, feeds, debug="nan")(*values)
    return caught.value.message


def test_a_nan_in_a_gradient_that_was_fused_away(monkeypatch):
    monkeypatch.setenv("FUSEFLOW_DEBUG", "nan")
    x, w = tf.placeholder(tf.float32, [3], "x"), tf.Variable([1.0, 2.0, 3.0], name="w")
    distance = tf.sqrt(tf.square(w - x), name="distance")
    train = tf.train.GradientDescentOptimizer(0.5).minimize(distance)
    assert len(tf.compile(train, x).stages().kernels) == 1
    with tf.Session() as session:
        session.run(w.initializer)
        session.run(train, {x: [0, 0, 0]})
        with pytest.raises(tf.errors.InvalidArgumentError) as caught:
            session.run(train, {x: [0, 1.5, 0]})
    text = caught.value.message
    assert text.startswith('SqrtGrad "gradients/distance_grad/SqrtGrad" made an infinity')
    assert caught.value.op.type == "SqrtGrad" and "train = tf.train" in text
    assert 'in the gradient of Sqrt "distance"' in text and "distance = tf.sqrt(" in text
    assert 'reads Sqrt "distance": float32[3] from 0 to 2.5, 1 zero' in text
    assert "From that, Mul" in text and text.endswith('It reached the next value of "w".')


def test_what_is_dropped_or_meant_is_not_reported():
    x = tf.placeholder(tf.float32, [2])
    logs = tf.log(x)
    masked = x + tf.constant([0, np.inf]) * -1
    fetches = [tf.where(tf.is_nan(logs), x, logs), tf.nn.softmax(masked), masked]
    np.testing.assert_array_equal(tf.compile(fetches, x, debug="nan")([-1, 1]), [[-1, 0], [1, 0], [-1, -np.inf]])


def test_an_earlier_nan_that_was_dropped_is_not_blamed():
    x = tf.placeholder(tf.float32, [2])
    y = tf.where(x > 0, tf.log(x, "harmless"), tf.sqrt(x, "guilty"))
    assert report(y, x, [-1, 1]).startswith('Sqrt "guilty" made a NaN')


def test_an_infinity_that_was_meant_is_not_blamed():
    x = tf.placeholder(tf.float32, [2])
    assert report(tf.multiply(x, [1, np.inf], "product"), x, [1, 0]).startswith('Mul "product" made a NaN')


def test_a_nan_that_only_an_argmax_sees():
    x = tf.placeholder(tf.float32, [2])
    text = report(tf.argmax(tf.sqrt(x) * 2, name="best"), x, [-1, 1])
    assert text.startswith('Sqrt "Sqrt" made a NaN') and text.endswith('It reached ArgMax "best".')


def test_a_nan_that_was_fed_or_folded():
    x = tf.placeholder(tf.float32, [2], "x")
    assert report(x * 2, x, [1, np.nan]).startswith('the feed "x:0" holds a NaN')
    assert report(x + tf.log(0.0), x, [1, 1]).startswith('Log "Log" made an infinity')


def test_the_turn_of_a_loop():
    x = tf.placeholder(tf.float32, [])
    _, y = tf.while_loop(lambda i, y: i < 9, lambda i, y: (i + 1, tf.cond(i < 7, lambda: tf.exp(y), lambda: y)), [0, x])
    text = report(y, x, 1)
    assert "Exp" in text.splitlines()[0] and "in turn 3 of While" in text


def test_the_host_is_not_called_again():
    calls, x = [], tf.placeholder(tf.float32, [2])
    y = tf.py_func(lambda x: calls.append(1) or x - len(calls), [x], tf.float32)
    text = report(tf.log(y), x, [1, 2])
    assert text.startswith('Log "Log" made an infinity') and "from 0 to 1" in text and calls == [1]


def test_other_errors_are_as_they_were():
    x = tf.placeholder(tf.int32, [])
    assert "index 5 is not in" in report(tf.gather([1.0, 2.0], x), x, 5).replace("indices", "index")


def test_a_step_on_two_devices():
    x, w = tf.placeholder(tf.float32, []), tf.Variable(2.0, name="w")
    with tf.device("/cpu:1"):
        x_again = tf.where(tf.stack([x > 0, x > 1, x > 2])[0], x, 0.0)
        root = tf.sqrt(tf.py_func(lambda x: x, [w - x_again], tf.float32), "root")
    with tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})) as session:
        session.run(w.initializer)
        f = tf.compile(w.assign(tf.reshape(root, []) * 3).op, x, session=session, debug="nan,passes")
        f(1)
        with pytest.raises(tf.errors.InvalidArgumentError, match=r'(?s)Sqrt "root" made a NaN.*from -1 to -1.*of "w"'):
            f(4)
