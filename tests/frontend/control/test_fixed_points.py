"""An inner loop starts from the types that it had in the last trial of the loop around it."""

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.frontend.control import loop_gradient, loop_lowering

INVARIANTS = [tf.TensorShape([]), tf.TensorShape([None])]


@pytest.fixture
def trials(monkeypatch):
    made, try_body = [], loop_lowering._LoopLowering.try_body
    monkeypatch.setattr(loop_lowering._LoopLowering, "try_body", lambda self: made.append(self) or try_body(self))
    return made


def twice(function, x):
    return tf.while_loop(lambda i, x: i < 2, lambda i, x: (i + 1, function(x)), [0, x], INVARIANTS)[1]


def test_nested_maps_take_one_more_trial_for_each_level(trials):
    def mapped(x):
        return x * x if x.shape.rank == 1 else tf.map_fn(mapped, x)

    x, value = tf.placeholder(tf.float32, [None] * 6), np.arange(96, dtype=np.float32).reshape(2, 2, 2, 2, 2, 3)
    np.testing.assert_array_equal(tf.Session().run(mapped(x), {x: value}), value * value)
    assert len(trials) == 2 + 3 + 4 + 5 + 6


def test_so_do_loops_that_grow_a_tensor_and_write_a_variable(trials):
    count = tf.Variable(0)

    def grown(depth):
        return lambda x: twice(grown(depth - 1), x) if depth else tf.concat([x, [tf.assign_add(count, 1)]], 0)

    with tf.Session() as session:
        session.run(count.initializer)
        assert session.run(grown(4)(tf.constant([0]))).tolist() == list(range(17))
        assert session.run(count) == 16
    assert len(trials) == 2 + 3 + 4 + 5


def test_rows_whose_size_the_outer_loop_changes_are_not_taken_for_the_first_size():
    def doubled(x):
        return tf.reshape(tf.map_fn(lambda k: x * k, tf.constant([1, 10])), [-1])

    assert tf.Session().run(twice(doubled, tf.constant([1, 2]))).tolist() == [1, 2, 10, 20, 10, 20, 100, 200]


def test_sizes_that_were_equal_in_the_first_trial_may_part():
    def inner(x):
        def body(i, a, b):
            return i + 1, tf.concat([a, [1]], 0), tf.concat([b, [1]], 0)

        _, a, b = tf.while_loop(lambda i, *_: i < 2, body, [0, x, tf.constant([7])], INVARIANTS + INVARIANTS[1:])
        return tf.concat([a, b], 0)

    assert tf.Session().run(twice(inner, tf.constant([5]))).tolist() == [5, 1, 1, 7, 1, 1, 1, 1, 7, 1, 1]


def test_a_condition_that_begins_to_write_does_so_once_a_test():
    tests = tf.Variable(0)

    def inner(x):
        def goes_on(i, y):
            counted = tf.cond(tf.size(x) > 1, lambda: tf.assign_add(tests, 1), lambda: 0)
            with tf.control_dependencies([counted]):
                return tf.identity(i) < 2

        return tf.while_loop(goes_on, lambda i, y: (i + 1, tf.concat([y, [i]], 0)), [0, x], INVARIANTS)[1]

    with tf.Session() as session:
        session.run(tests.initializer)
        assert session.run(twice(inner, tf.constant([9]))).tolist() == [9, 0, 1, 0, 1]
        assert session.run(tests) == 3


def test_the_gradient_of_a_ring_of_variables_walks_the_body_a_fixed_number_of_times(monkeypatch):
    walks, ops_between = [], loop_gradient.ops_between
    monkeypatch.setattr(loop_gradient, "ops_between", lambda *xs, **kw: walks.append(xs) or ops_between(*xs, **kw))
    start = [tf.constant(1.0) for _ in range(30)]
    ring = tf.while_loop(lambda i, *_: i < 4, lambda i, *xs: [i + 1, *(2 * x for x in xs[1:] + xs[:1])], [0, *start])
    assert tf.Session().run(tf.gradients(ring[1], start[3:5])) == [0, 16]
    assert len(walks) < 10
