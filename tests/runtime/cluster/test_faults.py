import ast
import contextlib
import os
import queue
import signal
import socket
import sys
import time

import numpy as np
import pytest
from cluster_tasks import PATIENCE, Relay, in_thread, new_cluster
from replicated_model import losses_in_one_process, train_in_step

import fuseflow as tf
from fuseflow.runtime.cluster.network import Network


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


@pytest.mark.parametrize("direction", ["to the task", "from the task"])
def test_a_transfer_may_take_longer_than_the_timeout(direction, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_INSECURE_CLUSTER", "1")  # which a relay needs
    server, values = tf.train.Server.create_local_server(), np.arange(500_000, dtype=np.int32)
    fed = tf.placeholder(tf.int32, [None])
    if direction == "to the task":
        fetch, feed, expected = tf.reduce_max(fed), values, values[-1]
    else:
        fetch, feed, expected = tf.range(fed[0]), [len(values)], values
    for seconds in (1, 4, 16):  # a busy machine can make a live task seem silent
        monkeypatch.setenv("FUSEFLOW_TASK_TIMEOUT", str(seconds))
        with (
            Relay(server.target) as relay,
            tf.Session(relay.target) as session,
            contextlib.suppress(tf.errors.UnavailableError),
        ):
            session.run(fetch, {fed: feed})
            relay.slow_until = time.monotonic() + 2 * seconds
            return np.testing.assert_array_equal(session.run(fetch, {fed: feed}), expected)
    pytest.fail("the task was taken for lost")


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="only Linux has this timeout")
@pytest.mark.parametrize("seconds", [600, 1e9])
def test_the_kernel_outwaits_the_timeout_at_both_ends(seconds, monkeypatch):
    server = tf.train.Server.create_local_server()
    monkeypatch.setenv("FUSEFLOW_TASK_TIMEOUT", str(seconds))
    opened = Network.configured().open(server.target, "the task", {"key": "k"}, "client")
    opened.ask("describe").result(PATIENCE)
    for channel in (opened, *server._task._channels):
        connection = channel._comm.stream.socket
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT) > 600_000
        assert not connection.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
    opened.close(tf.errors.CancelledError(None, None, "done"))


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
