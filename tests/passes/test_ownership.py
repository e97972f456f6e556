"""Writing in place never shows: not in a result, and not in a variable after a run that fails."""

import numpy as np
import pytest
from helpers import run

import fuseflow as tf


def value_after_failure(variable, fetches, feeds):
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        with pytest.raises(tf.errors.InvalidArgumentError):
            session.run(fetches, feeds)
        return session.run(variable).tolist()


def test_a_failed_run_leaves_no_half_made_value_in_a_variable():
    v, index = tf.Variable([1.0, 2.0, 3.0]), tf.placeholder(tf.int32, [1, 1])
    step = v.assign(tf.tensor_scatter_update(v * 10, index, [0.0]))
    assert value_after_failure(v, step, {index: [[7]]}) == [1, 2, 3]


def test_an_update_before_a_failed_check_is_kept_though_the_old_value_is_read_later():
    v, ok = tf.Variable([1.0, 2.0, 3.0]), tf.placeholder(tf.bool, [])
    with tf.control_dependencies([tf.scatter_add(v, [0], [10.0])]):
        check = tf.Assert(ok, [ok])
    assert value_after_failure(v, [check, v * 2], {ok: False}) == [11, 2, 3]


def test_a_constant_is_not_written_on_its_way_into_a_variable():
    v, x = tf.Variable([0.0, 0.0]), tf.placeholder(tf.float32, [1])
    step = v.assign(tf.tensor_scatter_add(tf.constant([1.0, 2.0]), [[0]], x))
    with tf.Session() as session:
        session.run(v.initializer)
        assert [session.run(step, {x: [10]}).tolist() for _ in range(2)] == [[11, 2]] * 2


def test_a_loops_result_is_not_assigned_if_its_check_fails():
    v = tf.Variable(1.0)
    _, result = tf.while_loop(lambda i, x: i < 2, lambda i, x: (i + 1, x / 0), [0, v])
    assert value_after_failure(v, v.assign(tf.check_numerics(result, "result")), {}) == 1


def test_a_failure_between_two_scatters_of_a_tensor_leaves_the_variable():
    v, index = tf.Variable([1.0, 2.0, 3.0]), tf.placeholder(tf.int32, [1, 1])
    step = v.assign(tf.tensor_scatter_update(tf.tensor_scatter_update(v, [[0]], [9.0]), index, [0.0]))
    assert value_after_failure(v, step, {index: [[7]]}) == [1, 2, 3]


def test_empty_values_pass_through_loops_and_branches():
    x, flag = tf.placeholder(tf.float32, [0, 3]), tf.placeholder(tf.bool, [])
    chosen = tf.cond(flag, lambda: x, lambda: -x)
    _, *carried = tf.while_loop(lambda i, a, b: i < 2, lambda i, a, b: (i + 1, b, b), [0, x, chosen])
    assert [y.shape for y in run(carried, {x: np.zeros([0, 3]), flag: True})] == [(0, 3)] * 2


def test_carried_values_rotate_and_alias():
    x = tf.placeholder(tf.int32, [2])
    results = tf.while_loop(lambda i, *_: i < 4, lambda i, a, b, c, d: (i + 1, b, c, a + d, b), [0, x, x * 2, x, x])
    a, b, c, d = (np.array([1, 10]) * n for n in (1, 2, 1, 1))
    for _ in range(4):
        a, b, c, d = b, c, a + d, b
    np.testing.assert_array_equal(run(results[1:], {x: [1, 10]}), [a, b, c, d])


def doubled_twice(a, flag):
    return tf.while_loop(lambda i, a: i < 2, lambda i, a: (i + 1, a[::-1] * 2), [0, a])[1], np.arange(4, 0, -1) * 4


def scattered(a, flag):
    return tf.tensor_scatter_add(a, [[1]], [tf.cast(flag, tf.float32)]), [4, 4, 2, 1]


def scattered_in_a_branch(a, flag):
    return tf.cond(flag, lambda: scattered(a, flag)[0], lambda: a), [4, 4, 2, 1]


@pytest.mark.parametrize("consume", [doubled_twice, scattered, scattered_in_a_branch])
def test_a_write_does_not_take_the_buffer_of_an_earlier_one_that_was_not_made_in_place(consume):
    v, count, x = tf.Variable([0.0, 1, 2, 3]), tf.Variable(0.0), tf.placeholder(tf.float32, [4])
    old = tf.identity(v)
    first = v.assign(old[::-1] + x)
    total = tf.reduce_sum(old * first[::-1])
    with tf.control_dependencies([tf.Assert(total > 0, [total])]):
        y, expected = consume(tf.identity(first), total > 0)
    with tf.control_dependencies([v.assign(x * tf.reduce_sum(y))]):
        later = y[::-1] + v.read_value()
    opening = tf.while_loop(lambda i: i < total, lambda i: i + count.assign_add(1), [0.0])  # so writes are stored
    with tf.Session() as session:
        results = []
        for _ in range(3):
            session.run(tf.global_variables_initializer())
            results.append(session.run([later, opening], {x: np.ones(4)})[0])
    np.testing.assert_array_equal(results, [np.flip(expected) + np.sum(expected)] * 3)
