"""The steps at which things are saved and summarized are those of TensorFlow 1.15."""

import logging

import numpy as np
import pytest

import fuseflow as tf


def counting():
    return tf.train.get_or_create_global_step().assign_add(1)


def run_to_the_end(session, fetch):
    results = []
    with session:
        while not session.should_stop():
            results.append(session.run(fetch))
    return results


def train(directory, last_step):
    with tf.Graph().as_default():
        total = tf.Variable(0.0, name="w").assign_add(tf.reduce_sum(tf.train.batch([tf.constant(1.0)], 2)))
        tf.summary.scalar("total", total)
        step = tf.train.get_or_create_global_step()
        with tf.control_dependencies([total]):
            step = step.assign_add(1)
        session = tf.train.MonitoredTrainingSession(
            checkpoint_dir=directory,
            hooks=[tf.train.StopAtStepHook(last_step=last_step)],
            save_checkpoint_steps=3,
            save_summaries_steps=2,
            log_step_count_steps=4,
        )
        return run_to_the_end(session, step)


def test_training_saves_summarizes_and_resumes(tmp_path):
    assert (train(tmp_path, 7), train(tmp_path, 9)) == ([1, 2, 3, 4, 5, 6, 7], [8, 9])
    tf.summary.FileWriterCache.clear()
    assert sorted(path.stem[-1] for path in tmp_path.glob("*.index")) == list("03679")
    assert (tmp_path / "graph.pbtxt").exists()
    (events,) = tmp_path.glob("events*")
    values = [(event.step, value) for event in tf.train.summary_iterator(events) for value in event.summary.value]
    totals = [(step, value.simple_value) for step, value in values if value.tag == "total"]
    assert totals == [(1, 2), (3, 6), (5, 10), (7, 14), (8, 16)]
    assert [step for step, value in values if value.tag == "global_step/sec"] == [5]


class Recorder(tf.train.SessionRunHook):
    def __init__(self, fetch=None):
        self.fetch, self.calls = fetch, []

    def begin(self):
        self.calls.append("begin")

    def after_create_session(self, session, coord):
        self.calls.append("created")

    def before_run(self, run_context):
        return tf.train.SessionRunArgs(self.fetch)

    def after_run(self, run_context, run_values):
        self.calls.append(run_values.results)

    def end(self, session):
        self.calls.append("end")


def test_the_end_of_the_input_is_a_normal_end():
    item = tf.train.range_input_producer(2, num_epochs=1, shuffle=False).dequeue()
    hook = Recorder({"item": item})
    assert run_to_the_end(tf.train.MonitoredSession(hooks=[hook]), item) == [0, 1]
    assert hook.calls == ["begin", "created", {"item": 0}, {"item": 1}, "end"]


def test_an_error_skips_the_end_of_the_hooks():
    hook = Recorder()
    session = tf.train.MonitoredSession(hooks=[tf.train.NanTensorHook(tf.constant(np.nan)), hook])
    with pytest.raises(tf.train.NanLossDuringTrainingError):
        run_to_the_end(session, [])
    assert hook.calls == ["begin", "created"] and session.should_stop()


def test_the_error_of_a_queue_runner_is_raised():
    item = tf.train.batch([tf.placeholder(tf.float32, [], "unfed")], 1)
    with pytest.raises(tf.errors.InvalidArgumentError, match="unfed"):
        run_to_the_end(tf.train.MonitoredSession(), item)


def test_an_aborted_step_is_run_again_in_a_new_session():
    step, hook, faults = counting(), Recorder(), [tf.errors.AbortedError(None, None, "lost")]

    def step_fn(context):
        result = context.run_with_hooks(step)
        if faults:
            raise faults.pop()
        return result

    with tf.train.MonitoredSession(hooks=[hook]) as session:
        assert session.run_step_fn(step_fn) == 1
    assert hook.calls == ["begin", "created", None, "created", None, "end"]


def test_feeding_logging_and_final_hooks(caplog):
    x, step = tf.placeholder(tf.int64, name="x"), counting()
    final = tf.train.FinalOpsHook(tf.train.get_global_step())
    hooks = [
        tf.train.FeedFnHook(lambda: {x: 10}),
        tf.train.LoggingTensorHook({"x": "x", "step": step}, every_n_iter=2),
        tf.train.StopAtStepHook(num_steps=3),
        final,
    ]
    total = x + step
    session = tf.train.SingularMonitoredSession(hooks)
    with pytest.raises(RuntimeError, match="fed twice"):
        session.run(total, {x: 1})
    with caplog.at_level(logging.INFO, "tensorflow"):
        assert run_to_the_end(session, total) == [11, 12, 13]
    assert [message.split(" (")[0] for message in caplog.messages] == ["step = 1, x = 10", "step = 3, x = 10"]
    assert final.final_ops_values == 3


def test_a_scaffold_initializes_and_finalizes(graph):
    w = tf.Variable(start := tf.placeholder(tf.float32, []))
    doubled, add = tf.Variable(tf.zeros([]), collections=[tf.GraphKeys.LOCAL_VARIABLES]), w.assign_add(2)
    scaffold = tf.train.Scaffold(
        init_feed_dict={start: 1}, init_fn=lambda _, session: session.run(add), local_init_op=doubled.assign(w * 2)
    )
    with tf.train.MonitoredTrainingSession(scaffold=tf.train.Scaffold(copy_from_scaffold=scaffold)) as session:
        assert session.run(doubled) == 6 and graph.finalized
    assert not graph.finalized


def test_a_model_that_is_not_ready_names_its_variables():
    tf.Variable(1, name="forgotten")
    tf.add_to_collection(tf.GraphKeys.INIT_OP, tf.no_op())
    with pytest.raises(RuntimeError, match="not initialized: forgotten"):
        tf.train.MonitoredTrainingSession()
    with pytest.raises(tf.errors.DeadlineExceededError, match="no master"):
        tf.train.MonitoredTrainingSession(is_chief=False)


class FailingThread(tf.train.SessionRunHook):
    """Stands for a thread that fails in the first session, before its first run."""

    def __init__(self, error):
        self.error, self.coordinators = error, []

    def after_create_session(self, session, coord):
        self.coordinators.append(coord)

    def before_run(self, run_context):
        if len(self.coordinators) == 1:
            self.coordinators[0].request_stop(self.error(None, None, "in a thread"))


def test_a_run_that_fails_after_a_thread_has_lost_a_task_is_tried_again():
    hook = FailingThread(tf.errors.UnavailableError)
    second = tf.py_func(lambda: len(hook.coordinators) == 2, [], tf.bool)
    with tf.control_dependencies([tf.Assert(second, ["the first session"])]):
        result = tf.constant(3) + 4
    with tf.train.MonitoredSession(hooks=[hook]) as session:
        assert session.run(result) == 7 and not session.should_stop()


def test_another_error_of_a_thread_stops_the_loop_and_is_raised_at_the_end():
    step, seen = counting(), []
    session = tf.train.MonitoredSession(hooks=[FailingThread(tf.errors.InternalError)])
    with pytest.raises(tf.errors.InternalError, match="in a thread"), session:
        while not session.should_stop():
            seen.append(session.run(step))
        seen.append("after the loop")
    assert seen == [1, "after the loop"]


def test_a_singular_session_raises_the_error_of_a_thread_at_once():
    step = counting()
    session = tf.train.SingularMonitoredSession([FailingThread(tf.errors.InternalError)])
    session.run(step)
    for call in session.should_stop, session.close:
        with pytest.raises(tf.errors.InternalError):
            call()


def test_the_options_of_a_hook_add_to_those_of_the_caller():
    class Tracing(tf.train.SessionRunHook):
        def before_run(self, run_context):
            return tf.train.SessionRunArgs(None, options=tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE))

        def after_run(self, run_context, run_values):
            self.values = run_values

    hook, step, options = Tracing(), counting(), tf.RunOptions(timeout_in_ms=600_000)
    with tf.train.MonitoredSession(hooks=[hook]) as session:
        session.run(step, options=options)
    assert (hook.values.options.timeout_in_ms, hook.values.options.trace_level) == (600_000, tf.RunOptions.FULL_TRACE)
    assert isinstance(hook.values.run_metadata, tf.RunMetadata) and not options.trace_level
