import pytest
from recording import recorded_test

import fuseflow as tf

test_as_in_tensorflow = recorded_test(__file__)


def test_a_swapping_saver_keeps_the_average_under_the_variables_name(tmp_path):
    w = tf.Variable(4.0, name="w")
    optimizer = tf.contrib.opt.MovingAverageOptimizer(tf.train.GradientDescentOptimizer(1.0), 0.75)
    with pytest.raises(RuntimeError, match="needs the averages"):
        optimizer.swapping_saver()
    train = optimizer.minimize(w * 4)
    with pytest.raises(ValueError, match="to swap it with"):
        optimizer.swapping_saver([w])
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        session.run(train)
        path = optimizer.swapping_saver().save(session, tmp_path / "model", write_meta_graph=False)
    assert [tf.train.load_variable(path, name) for name in ("w", "w/ExponentialMovingAverage")] == [3, 0]
