import numpy as np
import pytest

import fuseflow as tf
from fuseflow.frontend.train.moving_averages import assign_moving_average


def averaged(update, average, x, values):
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for value in values:
            session.run(update, {x: value})
        return session.run(average)


@pytest.mark.parametrize(("num_updates", "decay"), [(None, 0.75), (8, 0.5), (1000, 0.75)])
def test_the_average_of_a_variable_starts_as_the_variable(num_updates, decay):
    v, x = tf.Variable(8.0), tf.placeholder(tf.float32, [])
    ema = tf.train.ExponentialMovingAverage(0.75, num_updates, zero_debias=True)
    with tf.control_dependencies([v.assign(x)]):
        update = ema.apply()
    assert averaged(update, ema.average(v), x, [4, 0]) == pytest.approx((8 * decay + 4 * (1 - decay)) * decay)


@pytest.mark.parametrize(("zero_debias", "expected"), [(False, 4.5), (True, 6)])
def test_the_average_of_a_tensor_starts_at_zero(zero_debias, expected):
    x, ema = tf.placeholder(tf.float64, [1]), tf.train.ExponentialMovingAverage(0.5, zero_debias=zero_debias)
    np.testing.assert_allclose(averaged(ema.apply([x]), ema.average(x), x, [[2], [8]]), [expected])


def test_each_debiased_update_has_its_own_state():
    v, x = tf.Variable(100.0, name="v"), tf.placeholder(tf.float32, [])
    assign_moving_average(v, x, 0.9)
    assert averaged(assign_moving_average(v, x, 0.5), v, x, [2, 8]) == pytest.approx(6)
    assert [var.op.name for var in tf.global_variables()[-2:]] == ["v/biased_1", "v/local_step_1"]


def test_variables_are_restored_from_their_averages():
    w, other = tf.Variable(1.0, name="w"), tf.Variable(1.0, name="other")
    step, ema = tf.train.create_global_step(), tf.train.ExponentialMovingAverage(0.5, name="Mean")
    ema.apply([w])
    assert ema.variables_to_restore() == {"w/Mean": w, "other/Mean": other, "global_step": step}
    assert (ema.average(other), tf.moving_average_variables()) == (None, [w])


def test_integers_cannot_be_averaged():
    with pytest.raises(TypeError, match="floating-point"):
        tf.train.ExponentialMovingAverage(0.5).apply([tf.Variable(1)])
