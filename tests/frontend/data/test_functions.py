"""What a dataset's function does besides giving its result."""

import numpy as np
import pytest

import fuseflow as tf


@pytest.fixture
def session():
    with tf.Session() as session:
        yield session


def three_elements(session, function):
    iterator = tf.data.Dataset.range(3).map(function).batch(3).make_initializable_iterator()
    session.run(tf.global_variables_initializer())
    session.run(iterator.initializer)
    return session.run(iterator.get_next()).tolist()


def test_effects_run_though_no_result_needs_them(session, tmp_path):
    count, queue, seen = tf.Variable(np.int64(0), use_resource=True), tf.FIFOQueue(9, tf.int64), []

    def note(x):
        seen.append(int(x))
        return x

    def function(x):
        count.assign_add(10)
        queue.enqueue(x)
        tf.write_file(tf.string_join([f"{tmp_path}/", tf.as_string(x)]), "text")
        tf.cond(x > 0, lambda: tf.py_func(note, [x], tf.int64), lambda: x)
        return x

    assert three_elements(session, function) == [0, 1, 2]
    assert session.run([count, queue.size()]) == [30, 3]
    assert (seen, sorted(path.name for path in tmp_path.iterdir())) == ([1, 2], ["0", "1", "2"])


def test_a_read_sees_the_assignment_before_it(session):
    count = tf.Variable(np.int64(0), use_resource=True)

    def function(x):
        before = count + x
        count.assign_add(10)
        between = count + x
        tf.cond(x > 0, lambda: count.assign(count * 2), lambda: x)
        return tf.stack([before, between, count + x])

    assert three_elements(session, function) == [[0, 10, 10], [11, 21, 41], [42, 52, 102]]


def test_a_check_runs_though_no_result_needs_it(session):
    with pytest.raises(tf.errors.InvalidArgumentError, match="bad ratio"):
        three_elements(session, lambda x: (tf.check_numerics(1 / tf.to_float(x), "bad ratio"), x)[1])


def test_effects_in_a_branch_run_in_order_though_its_result_needs_none(session):
    count = tf.Variable(np.int64(0), use_resource=True)

    def function(x):
        def branch():
            count.assign_add(x)
            count.assign(count * 2)
            return count + 0

        return tf.cond(x > 0, branch, lambda: x)

    assert three_elements(session, function) == [0, 2, 8]
    assert session.run(count) == 8


@pytest.mark.parametrize("place, expected", [("condition", [0, 0, 1, 0, 1, 2]), ("body", [0, 0, 1])])
def test_effects_in_a_loop_run_each_time_though_no_result_needs_them(session, place, expected):
    seen = []

    def function(x):
        def noted(here, i, result):
            if here == place:
                tf.py_func(lambda i: seen.append(int(i)), [i], [])
            return result

        tf.while_loop(lambda i: noted("condition", i, i < x), lambda i: noted("body", i, i + 1), [np.int64(0)])
        return x

    assert three_elements(session, function) == [0, 1, 2]
    assert seen == expected


def test_a_check_in_a_branch_in_a_loop_runs_though_no_result_needs_it(session):
    def body(i):
        tf.cond(i > 0, lambda: (tf.Assert(i < 1, ["too far"]), i)[1], lambda: i)
        return i + 1

    with pytest.raises(tf.errors.InvalidArgumentError, match="too far"):
        three_elements(session, lambda x: (tf.while_loop(lambda i: i < x, body, [np.int64(0)]), x)[1])


def test_a_variable_made_in_a_function_is_not_initialised_again(session):
    assert three_elements(session, lambda x: tf.Variable(np.int64(0)).assign_add(1)) == [1, 2, 3]


@pytest.mark.parametrize("is_resource", [False, True])
def test_a_variable_is_read_for_each_element(session, is_resource):
    offset = tf.Variable(np.int64(1), use_resource=is_resource)
    iterator = tf.data.Dataset.range(3).map(lambda x: x + offset).make_initializable_iterator()
    element = iterator.get_next()
    session.run(offset.initializer)
    session.run(iterator.initializer)
    assert session.run(element) == 1
    session.run(offset.assign(10))
    assert session.run(element) == 11
