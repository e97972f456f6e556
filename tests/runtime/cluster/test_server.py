import socket

import pytest
from cluster_tasks import PATIENCE, in_thread, new_cluster
from python_process import output_of

import fuseflow as tf


def test_a_local_server():
    server = tf.distribute.Server.create_local_server()
    assert server.target.startswith("grpc://localhost:") and not server.target.endswith(":0")
    assert (server.server_def.job_name, server.server_def.task_index) == ("local", 0)
    assert tf.Session(server.target.encode()).run(tf.constant("hello")) == b"hello"


def test_the_config_of_a_server_gives_the_defaults_of_its_sessions():
    config = tf.ConfigProto(device_count={"CPU": 2, "GPU": 0}, allow_soft_placement=True, operation_timeout_in_ms=200)
    session = tf.Session(tf.train.Server.create_local_server(config).target)
    assert len(session.list_devices()) == 2
    with tf.device("/gpu:3"), pytest.raises(tf.errors.DeadlineExceededError):
        session.run(tf.FIFOQueue(1, tf.int32).dequeue())


def test_tasks_start_in_any_order():
    cluster = new_cluster(ps=1, worker=2)  # the second worker is never needed
    ps, worker = (tf.train.Server(cluster, job, 0, start=False) for job in ("ps", "worker"))
    with tf.device("/job:ps"):
        v = tf.Variable(4)
    result = in_thread(tf.Session(worker.target).run, v.assign(5) + 1)
    for server in (worker, ps):
        with pytest.raises(TimeoutError):
            result.result(0.1)
        server.start()
    assert result.result(PATIENCE) == 6


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({}, ValueError, "job_name"),
        ({"job_name": "worker"}, ValueError, "task_index"),
        ({"job_name": "chief"}, tf.errors.InternalError, "chief"),
        ({"job_name": "ps", "task_index": 1}, tf.errors.InvalidArgumentError, "Task 1"),
        ({"job_name": "ps", "protocol": "grpc+mpi"}, tf.errors.NotFoundError, "mpi"),
    ],
)
def test_a_server_must_be_one_task_of_its_cluster(arguments, error, words):
    with pytest.raises(error, match=words):
        tf.train.Server(new_cluster(ps=1, worker=2), **arguments)


@pytest.mark.parametrize(("target", "error"), [("local", "NotFound"), ("grpc://127.0.0.1", "InvalidArgument")])
def test_a_malformed_target(target, error):
    with pytest.raises(getattr(tf.errors, f"{error}Error")):
        tf.Session(target)


def test_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(tf.errors.UnknownError, match="in use"):
        tf.train.Server({"ps": [f"127.0.0.1:{taken.getsockname()[1]}"]})


def test_dask_is_needed_only_to_use_a_cluster(tmp_path):
    program = """
        import sys
        import fuseflow as tf
        tf.train.Server, tf.train.run_on_dask, tf.train.SyncReplicasOptimizer
        print({"cloudpickle", "dask", "distributed"} & set(sys.modules))
        sys.modules.update(dict.fromkeys(["cloudpickle", "dask", "distributed"]))
        for use in (
            tf.train.Server.create_local_server,
            lambda: tf.Session("grpc://127.0.0.1:1"),
            lambda: tf.train.run_on_dask(None, print),
        ):
            try:
                use()
            except ImportError as error:
                print(error)
    """
    advice = "A cluster needs Dask: pip install 'fuseflow[cluster]'"
    assert output_of(tmp_path, "program.py", program=program) == ["set()", *[advice] * 3]
