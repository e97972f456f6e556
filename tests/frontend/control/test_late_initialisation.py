"""A cond whose predicate the run computes may initialise a variable in only one branch."""

import pytest

import fuseflow as tf


def accumulated(total, amount):
    return tf.cond(tf.is_variable_initialized(total), lambda: total.assign_add(amount), lambda: total.assign(amount))


@pytest.mark.parametrize("is_nested", [False, True])
def test_the_variable_has_a_value_only_once_that_branch_is_taken(is_nested):
    count, total = tf.Variable(0.0), tf.Variable(100.0)
    now = count.assign_add(1.0) + 0

    def add():
        return tf.cond(now > 2, lambda: tf.group(accumulated(total, now)), tf.no_op)

    step = tf.cond(now > 1, add, tf.no_op) if is_nested else add()
    with tf.Session() as session:
        session.run(count.initializer)
        for _ in range(2):
            session.run(step)
            assert not session.run(tf.is_variable_initialized(total))
        for expected in (3, 7):
            session.run(step)
            assert session.run(total) == expected


def test_it_is_refused_where_the_same_run_could_see_the_variable():
    total = tf.Variable(1.0)
    with tf.control_dependencies([tf.cond(tf.random_uniform([]) > 2, lambda: total.assign(2.0), lambda: 0.0)]):
        after = total.read_value()
    with tf.Session() as session, pytest.raises(tf.errors.UnimplementedError, match="in only one branch"):
        session.run(after)
