import socket
import ssl

import dask
import numpy as np
import pytest
import trustme
from cluster_tasks import PATIENCE, Tasks, new_cluster

import fuseflow as tf
from fuseflow.runtime.cluster import streams

ELSEWHERE = ["192.0.2.1:2222", "0.0.0.0:2222", "[::]:2222", "ps.invalid:2222"]  # none is ever contacted


@pytest.fixture
def no_sockets(monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail("a socket was made, or a name looked up")

    monkeypatch.setattr(socket, "socket", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


def credentials(directory, authority, trusted):
    """Dask's settings for a certificate from one authority, and trust in another."""
    directory.mkdir()
    trusted.cert_pem.write_to_path(ca := directory / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own := directory / "own.pem")
    files = {"ca-file": ca, "worker.cert": own, "client.cert": own}
    return {f"distributed.comm.tls.{key}": str(path) for key, path in files.items()}


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    authority, cluster = trustme.CA(), new_cluster(ps=1, worker=1)
    settings = credentials(tmp_path_factory.mktemp("tls") / "good", authority, authority)
    environment = {"DASK_" + key.upper().replace(".", "__").replace("-", "_"): x for key, x in settings.items()}
    with Tasks() as tasks:
        ps = tasks.start(cluster, "ps", **environment)
        with dask.config.set(settings):
            tf.train.Server(cluster, "worker")
        ps.expect("serving")
        yield ps.target, authority, settings


@pytest.mark.parametrize("address", ELSEWHERE)
def test_beyond_loopback_tls_is_required(address, no_sockets):
    with pytest.raises(tf.errors.PermissionDeniedError, match="TLS"):
        tf.train.Server({"ps": [address]})
    with pytest.raises(tf.errors.PermissionDeniedError, match="FUSEFLOW_INSECURE_CLUSTER"):
        tf.Session(f"grpc://{address}")


def test_a_task_on_loopback_does_not_call_one_elsewhere_without_tls(request):
    server = tf.train.Server({"ps": ELSEWHERE[:1], "worker": ["127.0.0.1:0"]}, "worker")
    request.getfixturevalue("no_sockets")
    with tf.device("/job:ps"), pytest.raises(tf.errors.PermissionDeniedError):
        tf.Session(server.target).run(tf.Variable(1).initializer)


def test_tls_or_the_opt_out_permits_any_address(secured, no_sockets, monkeypatch):
    with dask.config.set(secured[2]):
        assert tf.train.Server({"ps": ELSEWHERE[:1]}, start=False).target == f"grpc://{ELSEWHERE[0]}"
    monkeypatch.setenv("FUSEFLOW_INSECURE_CLUSTER", "1")
    assert tf.train.Server({"ps": ELSEWHERE[:1]}, start=False).target == f"grpc://{ELSEWHERE[0]}"


def test_half_a_tls_configuration_is_refused(secured, no_sockets):
    key = "distributed.comm.tls.ca-file"
    with dask.config.set({key: secured[2][key]}), pytest.raises(tf.errors.UnauthenticatedError, match="worker.cert"):
        tf.train.Server.create_local_server()


def test_tasks_and_a_client_with_certificates_work_together(secured):
    target, _, settings = secured
    v = tf.Variable(tf.ones([50_000]))
    with tf.device("/job:worker"):
        doubled = v * 2
    with dask.config.set(settings), tf.Session(target) as session:
        session.run(v.initializer)
        assert session.run(v.assign(doubled)).sum() == 100_000


def test_a_tensor_of_several_turns_passes_through_tls(secured):
    values, fed = np.arange(streams.TURN_BYTES * 3 // 4 + 5, dtype=np.int32), tf.placeholder(tf.int32, [None])
    with dask.config.set(secured[2]), tf.Session(secured[0]) as session:
        assert np.array_equal(session.run(fed + 1, {fed: values}), values + 1)


@pytest.mark.parametrize("fault", ["no TLS", "a stranger's certificate", "trust in a stranger"])
def test_a_client_is_refused(secured, fault, tmp_path):
    target, authority, _ = secured
    pair = (trustme.CA(), authority) if fault == "a stranger's certificate" else (authority, trustme.CA())
    with dask.config.set({} if fault == "no TLS" else credentials(tmp_path / "bad", *pair)):
        session = tf.Session(target)
    with pytest.raises(tf.errors.UnavailableError, match="cannot be reached"):
        session.list_devices()


def test_a_task_says_nothing_to_a_client_with_no_certificate(secured):
    target, authority, _ = secured
    authority.configure_trust(context := ssl.create_default_context())
    try:
        with (
            socket.create_connection(("127.0.0.1", int(target.rpartition(":")[2])), PATIENCE) as plain,
            context.wrap_socket(plain, server_hostname="127.0.0.1") as connection,
        ):
            heard = connection.recv(1)
    except (ssl.SSLError, ConnectionError):
        heard = b""
    assert heard == b""


def test_a_client_with_another_build_is_refused(secured, monkeypatch):
    monkeypatch.setattr("fuseflow.runtime.cluster.network.build", lambda: "another")
    with dask.config.set(secured[2]), pytest.raises(tf.errors.FailedPreconditionError, match="but this is another"):
        tf.Session(secured[0]).list_devices()
