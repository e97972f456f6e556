import ast
import contextlib
import os
import queue
import signal
import sys

import numpy as np
import pytest
from cluster_tasks import PATIENCE, in_thread, new_cluster
from replicated_model import losses_in_one_process, train_in_step

import fuseflow as tf


def test_an_absent_task_is_unavailable(monkeypatch):
    monkeypatch.setenv("FUSEFLOW_TASK_TIMEOUT", "0.3")
    cluster = new_cluster(ps=1, worker=1)
    session = tf.Session(tf.train.Server(cluster, "worker").target)
    with pytest.raises(tf.errors.UnavailableError, match=f"/job:ps.* at {cluster['ps'][0]} .* within 0.3 s"):
        session.run(tf.Variable(1).initializer)


@pytest.mark.parametrize("text", ["0", "soon", "inf"])
def test_the_timeout_must_be_a_time(text, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_TASK_TIMEOUT", text)
    with pytest.raises(ValueError, match="FUSEFLOW_TASK_TIMEOUT"):
        tf.train.Server.create_local_server()


def test_a_killed_task_is_unavailable_and_aborts_old_sessions_once_it_is_back(tasks):
    cluster = new_cluster(ps=1, worker=1)
    ps, worker = tasks.start(cluster, "ps"), tf.train.Server(cluster, "worker")
    v, empty, begun = tf.Variable(1), tf.FIFOQueue(1, tf.int32), tf.FIFOQueue(1, tf.int32)
    with tf.control_dependencies([begun.enqueue(v)]):
        waiting = empty.dequeue()  # on the worker, after the parameter server has done its part
    session = tf.Session(worker.target)
    session.run(v.initializer)
    blocked = in_thread(session.run, waiting)
    session.run(begun.dequeue())
    ps.end()
    assert isinstance(blocked.exception(PATIENCE), tf.errors.UnavailableError)
    with pytest.raises(tf.errors.UnavailableError, match="/job:ps"):
        session.run(v)
    tasks.start(cluster, "ps").expect("serving")
    with pytest.raises(tf.errors.AbortedError, match="restarted"):
        for _ in range(20):  # a busy machine can make the task seem absent still
            with contextlib.suppress(tf.errors.UnavailableError):
                session.run(v.initializer)
                break
    with pytest.raises(tf.errors.FailedPreconditionError):
        tf.Session(worker.target).run(v)


@pytest.mark.skipif(sys.platform == "win32", reason="it stops a process by a signal")
def test_a_silent_task_is_unavailable(tasks, monkeypatch):
    ps, x = tasks.start(new_cluster(ps=1), "ps"), tf.constant(1)
    ps.expect("serving")
    for seconds in (1, 4, 16, 64):  # a busy machine can make a live task seem silent
        monkeypatch.setenv("FUSEFLOW_TASK_TIMEOUT", str(seconds))
        with contextlib.suppress(tf.errors.UnavailableError, tf.errors.AbortedError):
            (session := tf.Session(ps.target)).run(x)
            break
    os.kill(ps.pid, signal.SIGSTOP)
    os.waitpid(ps.pid, os.WUNTRACED)
    error = in_thread(session.run, x).exception(PATIENCE)
    assert isinstance(error, tf.errors.UnavailableError) and f"{seconds} s" in error.message


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_forked_process_needs_a_session_of_its_own(tasks):
    source = """
        session, x = tf.Session(server.target), tf.constant(3)
        session.run(x)
        if os.fork() == 0:
            try:
                session.run(x)
            except tf.errors.FailedPreconditionError:
                say("refused, and then", tf.Session(server.target).run(x))
            finally:
                os._exit(0)
        os.wait()
        say("refused, and then the child ended")
    """
    assert tasks.start(new_cluster(ps=1), "ps", 0, source).expect("refused, and then") == "3"


def test_asynchronous_training_survives_kills_at_any_moment(tasks, tmp_path):
    source = f"""
        with tf.device(tf.train.replica_device_setter(1, worker_device=f"/job:worker/task:{{index}}")):
            v, step = tf.Variable(0.0), tf.train.get_or_create_global_step()
            train = tf.train.GradientDescentOptimizer(0.01).minimize((v - 3) ** 2, step)
        ended, count = threading.Thread(target=pause), 0
        ended.start()
        options = {{"checkpoint_dir": {str(tmp_path)!r}, "save_checkpoint_steps": 100}}
        with tf.train.MonitoredTrainingSession(server.target, index == 0, **options) as session:
            while ended.is_alive() or session.run(step) < 500:
                session.run(train)
                if (count := count + 1) == 20:
                    say("training")
            say("learned", session.run(v))
    """
    cluster = new_cluster(ps=1, worker=2)
    ps, chief, worker = tasks.start(cluster, "ps"), *(tasks.start(cluster, "worker", i, source) for i in (0, 1))
    chief.expect("training"), worker.expect("training")
    worker.end()
    (worker := tasks.start(cluster, "worker", 1, source)).expect("training")
    ps.end()
    tasks.start(cluster, "ps")
    for process in (worker, chief):
        process.resume()
        assert float(process.expect("learned")) == pytest.approx(3, abs=0.01)


def test_training_survives_the_loss_of_a_worker_and_then_of_the_parameter_server(tasks, tmp_path):
    def second_worker(pause_at):
        source = f"""
            from replicated_model import train_in_step
            pauses = {{{pause_at}: pause}}
            say("took", train_in_step(cluster, index, server.target, 30, lambda step: pauses.pop(step, tuple)()))
        """
        return tasks.start(cluster, "worker", 1, source)

    def chief():
        options = {"checkpoint_dir": tmp_path, "save_checkpoint_steps": 10}
        return train_in_step(cluster, 0, tf.train.Server(cluster, "worker", 0).target, 30, reached.put, **options)

    cluster, reached = new_cluster(ps=1, worker=2), queue.SimpleQueue()
    worker, ps, trained = second_worker(5), tasks.start(cluster, "ps"), in_thread(chief)
    worker.expect("paused")
    worker.end()
    (worker := second_worker(15)).expect("paused")
    while reached.get(timeout=PATIENCE) < 15:
        pass
    ps.end()
    tasks.start(cluster, "ps")
    worker.resume()
    first, second = trained.result(PATIENCE), ast.literal_eval(worker.expect("took"))
    assert [step for step, _ in first] == [*range(1, 16), *range(11, 31)]  # from the checkpoint of step 10
    assert [step for step, _ in second] == [*range(6, 16), *range(11, 31)]
    np.testing.assert_allclose(np.mean([first[-20:], second[-20:]], 0)[:, 1], losses_in_one_process(30)[10:], rtol=1e-4)
    assert tf.train.latest_checkpoint(tmp_path).endswith("-30")
