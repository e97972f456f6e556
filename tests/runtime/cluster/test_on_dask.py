import contextlib
import os
import time

import numpy as np
import pytest
from cluster_tasks import free_address
from distributed import Client, LocalCluster, get_worker
from replicated_model import losses_in_one_process

import fuseflow as tf
from fuseflow.runtime.cluster.network import Network


@contextlib.contextmanager
def dask_client(workers, security):
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"n_workers": workers, "threads_per_worker": 1, "host": "127.0.0.1", "scheduler_kwargs": scheduler}
    with (
        LocalCluster(security=security, **options) as cluster,
        Client(cluster, set_as_default=False, timeout=120) as connected,
    ):
        yield connected


@pytest.fixture(scope="module")
def client():
    """Of a cluster that uses TLS."""
    with dask_client(3, security=True) as connected:
        yield connected


@pytest.fixture(scope="module")
def plain_client():
    with dask_client(2, security=None) as connected:
        yield connected


def test_synchronous_training_gives_the_losses_of_one_process(client):
    def train(*arguments):
        from replicated_model import train_in_step

        return train_in_step(*arguments, 12)

    taken = tf.train.run_on_dask(client, train)
    np.testing.assert_allclose(np.mean(taken, 0)[:, 1], losses_in_one_process(12), rtol=1e-4)


def test_the_tasks_are_the_workers_and_keep_nothing_from_the_call_before(client):
    def look(cluster, index, target):
        v, session = tf.Variable(1), tf.Session(target)
        was_set = session.run(tf.is_variable_initialized(v))
        session.run(v.initializer)
        return os.getpid(), was_set, cluster.num_tasks("ps")

    last = max(pids := client.run(os.getpid))
    for _ in range(2):
        assert tf.train.run_on_dask(client, look, ps_tasks=2) == [(pids[last], False, 2)]


def test_a_failure_ends_the_other_functions(client):
    def fail_or_wait(cluster, index, target):
        tf.Variable(1)
        if index == 0:
            raise KeyError("the chief's")
        tf.train.MonitoredTrainingSession(target, is_chief=False)

    with pytest.raises(KeyError, match="the chief's"):
        tf.train.run_on_dask(client, fail_or_wait)
    assert tf.train.run_on_dask(client, lambda cluster, index, target: index) == [0, 1]


def test_a_task_whose_call_has_ended_hangs_up(client):
    """Its caller may be a function whose own task is not yet stopped, and the next call has to wait for that."""
    address = tf.train.run_on_dask(client, lambda cluster, index, target: cluster.task_address("ps", 0))[0]
    with pytest.raises(tf.errors.UnavailableError, match="cannot be reached: "):  # and not "within 60 s"
        Network(client.security, False, 60).open(address, "the task", {}, "client")


def test_a_failure_ends_a_function_that_waits_for_a_connection(client, tmp_path):
    def fail_or_dial(cluster, index, target):
        from fuseflow.runtime.cluster.task import task_in_process

        while index == 0 and not (tmp_path / "begun").exists():
            time.sleep(0.05)
        if index == 0:
            raise KeyError("the chief's")
        (tmp_path / "begun").touch()
        try:
            task_in_process(target).network.open(absent, "an absent task", {}, "worker")
        except tf.errors.OpError as error:
            (tmp_path / "error").write_text(type(error).__name__)

    absent = free_address()
    with pytest.raises(KeyError):
        tf.train.run_on_dask(client, fail_or_dial)
    tf.train.run_on_dask(client, lambda cluster, index, target: None)
    assert (tmp_path / "error").read_text() == "CancelledError"


def test_without_tls_a_task_is_reached_only_by_a_proof_of_the_user(plain_client):
    def try_doors(cluster, index, target):
        v, session, refused = tf.Variable(3), tf.Session(target), []
        session.run(v.initializer)
        unproved = Network(get_worker().security, True, 60)
        for address in (cluster.task_address("ps", 0), min(workers)):
            try:
                unproved.open(address, "the task", {}, "client")
            except tf.errors.UnavailableError:
                refused.append(address)
        return session.run(v + 1), len(set(refused))

    workers = list(plain_client.nthreads())
    assert tf.train.run_on_dask(plain_client, try_doors) == [(4, 2)]


def test_with_the_opt_out_a_task_uses_its_workers_listener(plain_client, monkeypatch):
    def look(cluster, index, target):
        return tf.Session(target).run(tf.Variable(3).assign(4)), cluster.task_address("ps", 0)

    monkeypatch.setenv("FUSEFLOW_INSECURE_CLUSTER", "1")
    assert tf.train.run_on_dask(plain_client, look) == [(4, min(plain_client.nthreads()).removeprefix("tcp://"))]


def test_a_function_that_outlives_its_call_does_not_join_the_next(client, tmp_path):
    def fail_or_dawdle(cluster, index, target):
        while index == 0 and not (tmp_path / "begun").exists():
            time.sleep(0.05)
        if index == 0:
            raise KeyError("the chief's")
        (tmp_path / "begun").touch()
        time.sleep(2)
        tf.Session(target).run(tf.Variable(7, name="v").initializer)

    def look(cluster, index, target):
        return tf.Session(target).run(tf.is_variable_initialized(tf.Variable(1, name="v")))

    with pytest.raises(KeyError):
        tf.train.run_on_dask(client, fail_or_dawdle)
    assert tf.train.run_on_dask(client, look) == [False, False]


def test_there_must_be_a_worker_left(client):
    with pytest.raises(ValueError, match="do not fit"):
        tf.train.run_on_dask(client, print, ps_tasks=3)


def test_plain_tcp_beyond_loopback_is_refused():
    class Distant:
        def nthreads(self):
            return {"tcp://192.0.2.1:1": 1, "tcp://192.0.2.2:1": 1}

    with pytest.raises(tf.errors.PermissionDeniedError):
        tf.train.run_on_dask(Distant(), print)


def test_the_loss_of_a_dask_worker_is_an_error(client):
    with pytest.raises(tf.errors.UnavailableError, match="has left"):
        tf.train.run_on_dask(client, lambda cluster, index, target: index and os._exit(1))
