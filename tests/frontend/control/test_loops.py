import collections

import numpy as np
import pytest
from helpers import run

import fuseflow as tf

Pair = collections.namedtuple("Pair", "left right")
SCALAR, VECTOR = tf.TensorShape([]), tf.TensorShape([None])


@pytest.mark.parametrize("step", [1, 3, -1, -2, 100_000])
@pytest.mark.parametrize("is_inclusive", [False, True])
def test_counted_loops_agree_with_range(step, is_inclusive):
    start, stop = tf.placeholder(tf.int32, []), tf.placeholder(tf.int32, [])

    def goes_on(i, _):
        small, large = (i, stop) if step > 0 else (stop, i)
        return small <= large if is_inclusive else small < large

    loop = tf.while_loop(goes_on, lambda i, total: (i + step, total + i), [start, 0])
    with tf.Session() as session:
        for a, b in [(0, 6), (6, 0), (2, 2), (-3, 4), (5, -4)]:
            steps = range(a, b + is_inclusive * np.sign(step), step)
            assert session.run(loop, {start: a, stop: b}) == (a + len(steps) * step, sum(steps))


def test_structures():
    def body(i, state):
        left, right = state["pair"]
        return i + 1, {"pair": Pair(right, left + right), "word": state["word"]}

    _, state = tf.while_loop(lambda i, _: i < 10, body, (0, {"pair": Pair(0, 1), "word": "kept"}))
    assert run(state) == {"pair": Pair(55, 89), "word": b"kept"}


def test_one_variable_is_unpacked():
    def loop(**options):
        return tf.while_loop(lambda i: i < 3, lambda i: i + 1, [0], **options)

    assert run([loop(), loop(return_same_structure=True), loop(maximum_iterations=2)]) == [3, [3], 2]


def test_maximum_iterations_and_the_condition_both_stop_it():
    limit = tf.placeholder(tf.int64, [])
    x = tf.while_loop(lambda x: x < 20, lambda x: x * 2, [1.0], maximum_iterations=limit)
    with tf.Session() as session:
        assert [session.run(x, {limit: n}) for n in (0, 3, 2**40, -1)] == [1, 8, 32, 1]


def test_a_condition_on_a_size_that_grows():
    def body(x, y):
        return tf.concat([x, y], 0), x

    x, y = tf.while_loop(lambda x, _: tf.size(x) < 8, body, [tf.constant([1]), tf.constant([0])], [VECTOR, VECTOR])
    assert run(x).tolist() == [1, 0, 1, 1, 0, 1, 0, 1]
    assert y.shape.as_list() == [None]


def test_a_bound_that_the_body_moves():
    bound = tf.Variable(3)

    def body(i):
        with tf.control_dependencies([bound.assign_add(tf.cast(i < 4, tf.int32))]):
            return i + 1

    assert run(tf.while_loop(lambda i: i < bound, body, [0])) == 7


def test_a_bound_on_the_size_of_a_variable_that_grows():
    queue = tf.Variable([1], validate_shape=False)

    def body(i):
        longer = tf.concat([queue, queue], 0)[:5]
        with tf.control_dependencies([tf.assign(queue, longer, validate_shape=False)]):
            return i + 1

    assert run(tf.while_loop(lambda i: i < tf.size(queue), body, [0])) == 5


def test_a_condition_with_an_effect_is_tested_once_more_than_the_body_runs():
    tests = tf.Variable(0)
    total = tf.while_loop(lambda _: tests.assign_add(1) < 5, lambda total: total + tests, [0])
    with tf.control_dependencies([total]):
        assert run([total, tests.read_value()]) == [10, 5]


def test_unused_variables_are_pruned_with_their_effects_and_feeds():
    count, unfed = tf.Variable(0), tf.placeholder(tf.int32, [])
    i, _ = tf.while_loop(lambda i, _: i < 3, lambda i, _: (i + 1, count.assign_add(unfed)), [0, unfed])
    with tf.control_dependencies([i]):
        assert run([i, count.read_value()]) == [3, 0]


def test_a_loop_waits_for_its_control_dependencies():
    v = tf.Variable(1)
    with tf.control_dependencies([v.assign(5)]):
        _, total = tf.while_loop(lambda i, _: i < 2, lambda i, total: (i + 1, total + v), [0, 0])
    assert run(total) == 10


def test_training_steps_inside_a_loop():
    def train(steps_per_run, runs):
        w = tf.Variable([1.0, -2.0], use_resource=True)

        def body(i):
            with tf.control_dependencies([tf.train.AdamOptimizer(0.1).minimize(tf.reduce_sum(w * w), var_list=[w])]):
                return i + 1

        step = tf.while_loop(lambda i: i < steps_per_run, body, [0]) if steps_per_run else body(tf.constant(0))
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            for _ in range(runs):
                session.run(step)
            return session.run(w)

    np.testing.assert_allclose(train(3, 2), train(None, 6), 1e-6)


def test_assertions_and_host_calls_run_in_order():
    calls = []

    def body(i):
        noted = tf.py_func(calls.append, [i], [])
        with tf.control_dependencies([noted]), tf.control_dependencies([tf.assert_less(i, 3)]):
            return i + 1

    with pytest.raises(tf.errors.InvalidArgumentError):
        run(tf.while_loop(lambda i: i < 9, body, [0]))
    assert calls == [0, 1, 2, 3]


def test_a_shape_fault_is_an_error_only_if_the_body_runs():
    n, x = tf.placeholder(tf.float32, []), tf.placeholder(tf.float32, [None])
    total = tf.while_loop(lambda total: total < n, lambda total: total + tf.reshape(x, []), [0.0])
    assert run(total, {n: 0, x: [1, 2]}) == 0
    with pytest.raises(tf.errors.InvalidArgumentError, match="while/Reshape"):
        run(total, {n: 1, x: [1, 2]})


def test_a_change_of_rank_is_refused():
    loop = tf.while_loop(lambda i, _: i < 2, lambda i, x: (i + 1, x[None]), [0, 1.0], [SCALAR, tf.TensorShape(None)])
    with pytest.raises(tf.errors.UnimplementedError, match="cannot change the rank"):
        run(loop)


@pytest.mark.parametrize(
    ("body", "options", "error", "message"),
    [
        (lambda i, x: (i, tf.concat([x, x], 0)), {}, ValueError, "shape_invariants"),
        (lambda i, x: (i, x), {"shape_invariants": [SCALAR, SCALAR]}, ValueError, "does not hold"),
        (lambda i, x: (i, x), {"shape_invariants": [SCALAR]}, ValueError, "for each of the 2"),
        (lambda i, x: (i, tf.cast(x, tf.int32)), {}, TypeError, "float32, but the body gives int32"),
        (lambda i, x: i, {}, ValueError, "same nested structure"),
        (lambda i, x: (i, x), {"maximum_iterations": [1]}, ValueError, "must be a scalar"),
        (lambda i, x: (i, x), {"parallel_iterations": 0}, TypeError, "positive integer"),
    ],
)
def test_bad_arguments(body, options, error, message):
    with pytest.raises(error, match=message):
        tf.while_loop(lambda i, x: i < 1, body, [0, tf.ones([1])], **options)


def test_the_invariant_of_a_sparse_tensor_must_hold_at_the_start():
    x = tf.SparseTensor([[0, 1]], [1.0], [2, 2])
    with pytest.raises(ValueError, match=r"invariant \(3,\) .* initial shape \(2,\)"):
        tf.while_loop(lambda x: False, lambda x: x, [x], [tf.TensorShape([3])])


def test_a_slice_is_not_hoisted_above_its_check():
    mask, count = tf.placeholder(tf.bool, [3]), tf.placeholder(tf.int32, [])
    row = tf.boolean_mask(tf.range(3), mask)
    _, total = tf.while_loop(lambda i, _: i < count, lambda i, total: (i + 1, total + 2 * row[2**30]), [0, 0])
    with tf.Session() as session:
        assert session.run(total, {mask: [1, 1, 0], count: 0}) == 0
        with pytest.raises(tf.errors.InvalidArgumentError, match="out of bounds"):
            session.run(total, {mask: [1, 1, 0], count: 2})
