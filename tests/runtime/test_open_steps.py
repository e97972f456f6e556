"""Runs see each other's writes where they wait or loop, and one that is stopped keeps its own."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import normal

import fuseflow as tf
from fuseflow.ir import plan as p
from fuseflow.ir.verifier import verify
from fuseflow.runtime.compile_hooks import CompileHooks, for_new_sessions

PATIENCE = 60


@pytest.fixture(params=["cpu", "interpreter", "cuda-emulator"])
def session(request, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", request.param)
    with ThreadPoolExecutor(4) as pool, tf.Session() as opened:
        opened.start = lambda *arguments: pool.submit(opened.run, *arguments)
        yield opened


def after(op, make):
    with tf.control_dependencies([op]):
        return make()


def test_a_read_after_a_dequeue_is_new_and_one_before_it_is_old(session):
    v, asked, go = tf.Variable([1.0, 2.0]), tf.FIFOQueue(1, tf.int32, [[]]), tf.FIFOQueue(1, tf.int32, [[]])
    before = v.read_value()
    now = after(after(after(before, lambda: asked.enqueue(0)), go.dequeue), v.read_value)
    add, take, put = v.assign_add([10.0, 20.0]), asked.dequeue(), go.enqueue(0)
    session.run(v.initializer)
    waiting = session.start(now - before)
    for op in (take, add, put):
        session.run(op)
    assert waiting.result(PATIENCE).tolist() == [10, 20]


@pytest.mark.parametrize("use_resource", [False, True])
@pytest.mark.parametrize("is_carried", [False, True])
def test_a_loop_that_polls_a_flag_ends_and_sees_what_was_written_first(session, use_resource, is_carried):
    stop, count, data = (tf.Variable(x, use_resource=use_resource) for x in (False, np.int64(0), [0.0, 0.0]))

    def body(done):
        counted = after(done, lambda: tf.assign_add(count, 1, use_locking=True))
        return after(counted, lambda: tf.identity(stop if is_carried else done))

    loop = tf.while_loop(lambda done: tf.logical_not(done if is_carried else stop), body, [False])
    publish = after(tf.assign(data, tf.reverse(data, [0]) + 5), lambda: tf.assign(stop, True))
    session.run(tf.global_variables_initializer())
    looping = session.start(after(loop, data.read_value))
    while not session.run(count):
        pass
    session.run(publish)
    assert looping.result(PATIENCE).tolist() == [5, 5]


def test_a_timeout_keeps_the_whole_iterations_of_a_loop(session):
    count, turned, limit = tf.Variable(0), tf.Variable(np.zeros([3, 3], np.int32)), tf.placeholder(tf.int32, [])

    def body(i):
        return after(tf.group(count.assign_add(1), turned.assign(tf.transpose(turned) + 1)), lambda: i + 1)

    loop = tf.while_loop(lambda i: i < limit, body, [0])
    session.run(tf.global_variables_initializer())
    session.run(loop, {limit: 1}), session.run(loop, {limit: 2})
    with pytest.raises(tf.errors.DeadlineExceededError):
        session.run(loop, {limit: 2**31 - 1}, tf.RunOptions(timeout_in_ms=50))
    assert session.run(count) > 3
    assert np.all(session.run(turned) == session.run(count))


def test_closing_a_session_ends_a_loop(session):
    count = tf.Variable(np.int64(0))
    loop = tf.while_loop(lambda i: i < 1, lambda i: after(count.assign_add(1), lambda: tf.identity(i)), [0])
    session.run(count.initializer)
    looping = session.start(loop)
    while not session.run(count):
        pass
    session.close()
    assert isinstance(looping.exception(PATIENCE), tf.errors.CancelledError)


@pytest.mark.parametrize(
    ("first", "grow", "last"),
    [(b"a", lambda v: v + "b", b"abbb"), ([1], lambda v: tf.concat([v, v[:1] + 1], 0), [1, 2, 2, 2])],
)
def test_python_sees_each_write_to_a_string_or_a_growing_variable(session, first, grow, last):
    v, seen = tf.Variable(first, validate_shape=False), []

    def body(i):
        written = after(i, lambda: tf.assign(v, grow(v.read_value()), validate_shape=False))
        return after(after(written, lambda: tf.py_func(lambda: seen.append(session.run(v)), [], [])), lambda: i + 1)

    session.run(v.initializer)
    session.run(tf.while_loop(lambda i: i < 3, body, [0]))
    assert [len(x) for x in seen] == [2, 3, 4]
    assert np.array_equal(session.run(v), last)


def test_a_shape_that_changes_during_a_wait_is_an_error_and_no_wrong_value(session):
    v = tf.Variable([1.0, 2.0])
    grow = tf.assign(v, [1.0, 2.0, 3.0], validate_shape=False)
    total = after(tf.py_func(lambda: session.run(grow.op), [], []), lambda: tf.reduce_sum(v.read_value()))
    session.run(v.initializer)
    with pytest.raises(tf.errors.AbortedError, match=r"shape of Variable from \[2\] to \[3\]"):
        session.run(total)


def test_python_functions_meet_where_the_config_gives_them_threads():
    barrier, x = threading.Barrier(3), tf.placeholder(tf.int64, [])
    calls = [tf.py_func(lambda n: n + 0 * barrier.wait(PATIENCE), [x + i], tf.int64) for i in range(3)]
    with tf.Session(config=tf.ConfigProto(inter_op_parallelism_threads=3)) as session:
        assert session.run(calls, {x: 4}) == [4, 5, 6]
        with pytest.raises(tf.errors.InvalidArgumentError, match="ValueError"):
            session.run([tf.py_func(lambda: int("x"), [], tf.int64), tf.py_func(lambda: 1, [], tf.int64)])


class Plans(CompileHooks):
    def __init__(self):
        self.plans = []

    def build(self, module, target, make, device=""):
        verify(module)
        return super().build(module, target, lambda plan: self.plans.append(plan) or make(plan))


@pytest.mark.parametrize("in_a_loop", [False, True])
def test_training_after_a_wait_copies_no_variable(in_a_loop, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
    table, w = tf.Variable(normal(5003, 8)), tf.Variable(normal(8, 4))

    def train():
        ids = tf.py_func(lambda: np.array([3, 5]), [], tf.int64)
        ids.set_shape([2])
        return tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(tf.gather(table, ids) @ w))

    step = tf.while_loop(lambda i: i < 1, lambda i: after(train(), lambda: i + 1), [0]) if in_a_loop else train()
    hooks = Plans()
    with for_new_sessions(lambda: hooks), tf.Session() as session:
        session.run(tf.global_variables_initializer())
        session.run(step)
        np.testing.assert_allclose(session.run(table)[3], normal(5003, 8)[3] - 0.1 * normal(8, 4).sum(1), 1e-5)
    kernels = [command for command in p.walk(hooks.plans[-1].commands) if isinstance(command, p.Kernel)]
    assert max(kernel.work for kernel in kernels) < 5003
