"""Blocking, waking and threads. The values are in tests/conformance/."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from real_tensorflow import needs_tensorflow, run_in_tensorflow

import fuseflow as tf

BRIEF = tf.RunOptions(timeout_in_ms=1)
PATIENT = tf.ConfigProto(operation_timeout_in_ms=60_000)  # a deadlock fails the test instead of hanging it


def overfill(pool, sess, queue):
    """Starts an enqueue of 0 to 4 into a queue for one, and returns once it is certain to be blocked."""
    first = queue.dequeue()
    blocked = pool.submit(sess.run, queue.enqueue_many([tf.range(5)]))
    assert sess.run(first) == 0
    return blocked


def test_closing_lets_a_blocked_enqueue_finish():
    queue = tf.FIFOQueue(1, tf.int32, [[]])
    with ThreadPoolExecutor() as pool, tf.Session(config=PATIENT) as sess:
        blocked = overfill(pool, sess, queue)
        sess.run(queue.close())
        assert sess.run(queue.dequeue_up_to(9)).tolist() == [1, 2, 3, 4]
        assert blocked.result() is None


def test_closing_can_cancel_a_blocked_enqueue():
    queue = tf.FIFOQueue(1, tf.int32, [[]])
    with ThreadPoolExecutor() as pool, tf.Session(config=PATIENT) as sess:
        blocked = overfill(pool, sess, queue)
        sess.run(queue.close(cancel_pending_enqueues=True))
        assert isinstance(blocked.exception(), tf.errors.CancelledError)
        assert sess.run(queue.dequeue_up_to(9)).tolist() == [1]


def test_closing_the_session_wakes_a_blocked_run():
    with ThreadPoolExecutor() as pool, tf.Session(config=PATIENT) as sess:
        blocked = overfill(pool, sess, tf.FIFOQueue(1, tf.int32, [[]]))
    assert isinstance(blocked.exception(), tf.errors.CancelledError)


def test_a_timeout_names_the_op_and_loses_no_element():
    queue = tf.FIFOQueue(4, tf.int32, [[]])
    with tf.Session(config=tf.ConfigProto(operation_timeout_in_ms=1)) as sess:
        sess.run(queue.enqueue_many([[1, 2]]))
        with pytest.raises(tf.errors.DeadlineExceededError, match=r"(?s)fifo_queue_DequeueMany.*test_queues.py"):
            sess.run(queue.dequeue_many(3))
        assert sess.run(queue.dequeue_many(2)).tolist() == [1, 2]


def test_a_failed_run_takes_back_its_requests():
    a, b = tf.FIFOQueue(1, tf.int32, [[]]), tf.FIFOQueue(1, tf.int32, [[]])
    with tf.Session(config=PATIENT) as sess:
        with pytest.raises(tf.errors.DeadlineExceededError):
            sess.run([a.dequeue(), b.dequeue()], options=BRIEF)
        sess.run([a.enqueue(1), b.enqueue(2)])
        assert sess.run([a.dequeue(), b.dequeue()]) == [1, 2]


@pytest.mark.parametrize("backend", ["cpu", "interpreter"])
def test_a_blocked_step_that_takes_turns_holds_up_no_other(backend, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    queue, count, has_begun = tf.FIFOQueue(1, tf.int32, [[]]), tf.Variable(0), threading.Event()
    with tf.control_dependencies([count.assign_add(1, use_locking=True)]):
        signal = tf.py_func(has_begun.set, [], [])
    with tf.control_dependencies([signal]):
        take = queue.dequeue()
    put = queue.enqueue(count.assign_add(10, use_locking=True))
    with ThreadPoolExecutor() as pool, tf.Session(config=PATIENT) as sess:
        sess.run(count.initializer)
        blocked = pool.submit(sess.run, take)
        has_begun.wait()
        sess.run(put)
        assert (blocked.result(), sess.run(count)) == (11, 11)


def test_threads_that_share_a_random_op_draw_different_numbers():
    batch = tf.train.batch([tf.random_uniform([], dtype=tf.float64, seed=1)], 200, num_threads=4, capacity=2)
    with tf.Session(config=PATIENT) as sess:
        coordinator = tf.train.Coordinator()
        tf.train.start_queue_runners(sess, coordinator)
        assert len(set(sess.run(batch))) == 200
        coordinator.request_stop()
        coordinator.join()


def test_a_run_may_wait_on_a_queue_that_another_thread_fills_from_its_enqueue():
    questions, answers = tf.FIFOQueue(1, tf.int32), tf.FIFOQueue(1, tf.int32)
    answer, serve = answers.dequeue(), answers.enqueue(questions.dequeue() * 2)
    with ThreadPoolExecutor() as pool, tf.Session(config=PATIENT) as sess:
        pool.submit(sess.run, serve)
        assert sess.run([answer, questions.enqueue([[1, 2]])])[0].tolist() == [2, 4]


def test_sessions_have_their_own_queues():
    queue = tf.FIFOQueue(2, tf.int32, [[]])
    with tf.Session() as one, tf.Session() as another:
        one.run(queue.enqueue(1))
        assert (one.run(queue.size()), another.run(queue.size())) == (1, 0)


def export_pipeline(path):
    words = tf.train.string_input_producer(["b a", "c"], num_epochs=1, shuffle=False).dequeue()
    ids = tf.contrib.lookup.index_table_from_tensor(["a", "b"]).lookup(tf.string_split([words]).values)
    tf.identity(tf.train.batch([ids], 2, dynamic_pad=True), "batch_out")
    tf.data.Dataset.range(3).map(lambda x: x + 1).make_one_shot_iterator().get_next()
    tf.train.export_meta_graph(str(path))


RUN_PIPELINE = """
tf.train.import_meta_graph("pipeline.meta")
with tf.Session() as sess:
    sess.run([tf.local_variables_initializer(), tf.tables_initializer()])
    coordinator = tf.train.Coordinator()
    tf.train.start_queue_runners(sess, coordinator)
    result = sess.run("batch_out:0").tolist()
    coordinator.request_stop()
    coordinator.join()
"""


def test_a_pipeline_survives_a_meta_graph(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export_pipeline("pipeline.meta")
    with tf.Graph().as_default():
        exec(RUN_PIPELINE, names := {"tf": tf})
    assert names["result"] == [[1, 0], [-1, 0]]


@needs_tensorflow
def test_tensorflow_runs_an_exported_pipeline(tmp_path):
    export_pipeline(tmp_path / "pipeline.meta")
    assert np.array_equal(run_in_tensorflow(RUN_PIPELINE, tmp_path), [[1, 0], [-1, 0]])
