"""With nothing configured, only one user's processes talk, and neither end unpickles before it knows that."""

import contextlib
import os
import socket
import struct
import sys
import tempfile

import pytest
from cluster_tasks import PATIENCE, Relay, Tasks, in_thread, new_cluster
from distributed.protocol import dumps
from distributed.protocol.serialize import ToPickle
from distributed.protocol.utils import pack_frames

import fuseflow as tf
from fuseflow.runtime.cluster import same_user

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it relies on the owners and modes of files")
HELLO = struct.pack("Q", 32) + bytes(32)


class Marker:
    """Unpickling it makes a folder."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)

    def as_dask_message(self):
        packed = pack_frames(dumps(ToPickle(self)))
        return struct.pack("Q", len(packed)) + packed


@pytest.fixture
def marker(tmp_path):
    return Marker(tmp_path / "unpickled")


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    """It has no home, and not the temporary folder of its clients."""
    folder = tmp_path_factory.mktemp("temporary")
    with Tasks() as tasks:
        process = tasks.start(new_cluster(ps=1), "ps", HOME=str(folder / "absent"), TMPDIR=str(folder))
        process.expect("serving")
        yield process


def connect(target):
    return socket.create_connection(("127.0.0.1", int(target.rpartition(":")[2])), PATIENCE)


def read_to_the_end(connection):
    with contextlib.suppress(ConnectionError), connection.makefile("rb") as file:
        return file.read()
    return b""


def ask_for_proof(connection):
    connection.sendall(HELLO)
    with connection.makefile("rb") as file:
        return os.fsdecode(file.read(int.from_bytes(file.read(10)[8:])))


@contextlib.contextmanager
def listener_that_says(answer):
    """Its target, and a future of what it hears after the client's first words."""

    def serve():
        connection, peer = listener.accept()
        with connection:
            number = connection.recv(len(HELLO), socket.MSG_WAITALL)[8:]
            connection.sendall(answer(same_user._digest(number, peer, connection.getsockname())))
            return read_to_the_end(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"grpc://127.0.0.1:{listener.getsockname()[1]}", in_thread(serve)


def test_clients_of_the_same_user_connect_at_once_with_nothing_in_common(task):
    runs = [in_thread(lambda i: tf.Session(task.target).run(tf.constant(i) + 1), i) for i in range(6)]
    assert [run.result(PATIENCE) for run in runs] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("token", ["none", "wrong", "right"])
def test_a_task_unpickles_only_after_the_right_token(task, marker, token):
    with connect(task.target) as connection:
        if token != "none":
            with open(path := ask_for_proof(connection), "rb") as file:
                connection.sendall(file.read()[32:] if token == "right" else bytes(32))
        with contextlib.suppress(OSError):  # the task may have hung up already
            connection.sendall(marker.as_dask_message())
            connection.shutdown(socket.SHUT_WR)
        read_to_the_end(connection)
    assert marker.path.exists() == (token == "right")
    assert token == "none" or not os.path.exists(path)


@posix_only
def test_a_proof_is_private_and_goes_when_its_client_does(task):
    with connect(task.target) as connection:
        assert os.stat(path := ask_for_proof(connection)).st_mode & 0o777 == 0o600
        connection.shutdown(socket.SHUT_WR)
        assert read_to_the_end(connection) == b""
    tf.Session(task.target).list_devices()  # by when the task has dealt with that
    assert not os.path.exists(path)


@posix_only
def test_the_task_of_another_user_is_refused(task, monkeypatch):
    other = os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: other)
    with pytest.raises(tf.errors.PermissionDeniedError, match="another user.*TLS"):
        tf.Session(task.target).list_devices()


def test_a_listener_that_passes_the_proof_on_is_refused(task):
    with Relay(task.target) as relay, pytest.raises(tf.errors.PermissionDeniedError, match="another program"):
        tf.Session(relay.target).list_devices()


def test_a_client_unpickles_nothing_from_a_listener_with_no_proof(marker):
    with listener_that_says(lambda digest: marker.as_dask_message()) as (target, heard):
        with pytest.raises(tf.errors.PermissionDeniedError, match="no proof"):
            tf.Session(target).list_devices()
        assert heard.result(PATIENCE) == b"" and not marker.path.exists()


@posix_only
@pytest.mark.parametrize("fault", ["writable", "symbolic link", "hard link", "pipe", "absent", "name", "stale"])
def test_a_client_believes_only_a_private_file_made_for_its_connection(fault, marker, tmp_path):
    def answer(digest):
        real, path = tmp_path / "real", tmp_path / f"{same_user.FILE_PREFIX}1"
        real.write_bytes((bytes(32) if fault == "stale" else digest) + bytes(32))
        real.chmod(0o622 if fault == "writable" else 0o600)
        match fault:
            case "writable" | "stale":
                real.rename(path)
            case "symbolic link":
                path.symlink_to(real)
            case "hard link":
                path.hardlink_to(real)
            case "pipe":
                os.mkfifo(path, 0o600)
            case "name":
                path = real
        return b"fuseflow" + len(bytes(path)).to_bytes(2) + bytes(path) + marker.as_dask_message()

    with listener_that_says(answer) as (target, heard):
        with pytest.raises(tf.errors.PermissionDeniedError):
            tf.Session(target).list_devices()
        assert heard.result(PATIENCE) == b"" and not marker.path.exists()


@posix_only
@pytest.mark.parametrize("fault", ["no folder", "no modes"])
def test_a_task_that_cannot_keep_a_file_private_admits_nobody(fault, monkeypatch, tmp_path, caplog):
    server, make = tf.train.Server.create_local_server(), tempfile.mkstemp

    def make_public(**options):
        descriptor, path = make(**options)
        os.chmod(path, 0o777)
        return descriptor, path

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent" if fault == "no folder" else tmp_path))
    monkeypatch.setattr(tempfile, "mkstemp", make_public)
    with pytest.raises(tf.errors.UnavailableError, match="cannot write a private file"):
        server._task.network.open(server.target, "the task", {}, "client")
    assert "TMPDIR" in caplog.text


def test_the_opt_out_of_a_client_opens_no_task(task, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_INSECURE_CLUSTER", "1")
    with pytest.raises(tf.errors.UnavailableError, match="cannot be reached"):
        tf.Session(task.target).list_devices()
