"""A run that fails leaves its variables as TensorFlow does: with every write that came before the failure."""

import threading

import numpy as np
import pytest

import fuseflow as tf


@pytest.fixture(params=["cpu", "interpreter", "cuda-emulator"])
def session(request, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", request.param)
    with tf.Session() as opened:
        yield opened


def after(op, make):
    with tf.control_dependencies([op]):
        return make()


def test_a_loop_that_trains_until_its_data_ends(session):
    data = np.arange(15, dtype=np.float32).reshape(5, 3)
    iterator = tf.data.make_one_shot_iterator(tf.data.Dataset.from_tensor_slices(data))
    total, count = tf.Variable(tf.zeros([3])), tf.Variable(0)

    def body(i):
        return after(tf.assign_add(total, iterator.get_next()), lambda: after(tf.assign_add(count, 1), lambda: i + 1))

    session.run(tf.global_variables_initializer())
    with pytest.raises(tf.errors.OutOfRangeError):
        session.run(tf.while_loop(lambda i: i < 100, body, [0], parallel_iterations=1))
    np.testing.assert_array_equal(session.run(total), data.sum(0))
    assert session.run(count) == 5


def test_a_check_in_a_branch_in_a_loop(session):
    v, limit = tf.Variable([0, 0]), tf.placeholder(tf.int32, [])

    def body(i):
        def odd():
            check = after(tf.assign_add(v, [0, 1]), lambda: tf.Assert(i < limit, [i]))
            return after(check, lambda: i + 1)

        return after(tf.assign_add(v, [1, 0]), lambda: tf.cond(tf.equal(i % 2, 1), odd, lambda: i + 1))

    loop = tf.while_loop(lambda i: i < 10, body, [0], parallel_iterations=1)
    session.run(v.initializer)
    with pytest.raises(tf.errors.InvalidArgumentError):
        session.run(loop, {limit: 4})
    assert session.run(v).tolist() == [6, 3]
    session.run(loop, {limit: 10})
    assert session.run(v).tolist() == [16, 8]


def test_a_failure_between_two_writes(session):
    v, holds = tf.Variable([1.0, 2.0]), tf.placeholder(tf.bool, [])
    second = after(after(tf.assign(v, v * 2), lambda: tf.Assert(holds, [0])), lambda: tf.assign_add(v, [10.0, 10.0]))
    session.run(v.initializer)
    for expected in ([2, 4], [4, 8], [8, 16]):  # a GPU replays the later runs
        with pytest.raises(tf.errors.InvalidArgumentError):
            session.run(second, {holds: False})
        assert session.run(v).tolist() == expected
    assert session.run(second, {holds: True}).tolist() == [26, 42]


def test_overlapping_runs_draw_different_numbers(session):
    barrier, drawn = threading.Barrier(2), []

    def meet(x):
        barrier.wait(60)
        return x

    value = tf.py_func(meet, [tf.random_uniform([4], seed=1)], tf.float32)
    threads = [threading.Thread(target=lambda: drawn.append(tuple(session.run(value)))) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(set(drawn)) == 2
