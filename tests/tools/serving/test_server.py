import gzip
import http.client
import json
import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from served_models import save_scaling

from fuseflow.tools.cli import main

LIMIT = 10_000
PREDICT = "/v1/models/scale:predict"


@contextmanager
def serving(folder, *options):
    """The process, and a function that connects to it."""
    command = [sys.executable, "-m", "fuseflow", "serve", str(folder), "--port", "0", *options]
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[3])}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            lines = (re.search(r"Serving http://127\.0\.0\.1:(\d+)/v1/models/scale$", line) for line in process.stderr)
            port = int(next(filter(None, lines))[1])
            yield process, lambda: closing(http.client.HTTPConnection("127.0.0.1", port))
        finally:
            process.kill()


def ask(connection, url, body=None, headers=()):
    connection.request("GET" if body is None else "POST", url, body, dict(headers))
    response = connection.getresponse()
    assert response.getheader("content-type") == "application/json"
    return response.status, json.loads(response.read())


@pytest.fixture(scope="module")
def connect(tmp_path_factory):
    save_scaling((folder := tmp_path_factory.mktemp("served") / "scale") / "3", 3)
    with serving(folder, "--label", "stable=3", "--max-request-bytes", str(LIMIT)) as (_, connect):
        yield connect


@pytest.mark.parametrize("which", ["", "/versions/3", "/versions/003", "/labels/stable"])
def test_each_url(connect, which):
    url = f"/v1/models/scale{which}"
    status = {"version": "3", "state": "AVAILABLE", "status": {"error_code": "OK", "error_message": ""}}
    with connect() as connection:
        assert ask(connection, url) == (200, {"model_version_status": [status]})
        assert ask(connection, f"{url}/metadata")[1]["model_spec"]["version"] == "3"
        assert ask(connection, f"{url}:predict", '{"instances": [1, 2]}') == (200, {"predictions": [3, 6]})


@pytest.mark.parametrize(
    ("url", "body", "status", "cause"),
    [
        ("/v1/models/half:predict", "{}", 404, "Servable not found for request: Latest(half)"),
        ("/v1/models/scale/versions/0:predict", "{}", 404, "Specific(scale, 0)"),
        ("/v1/models/scale/versions/4", None, 404, "Could not find version 4"),
        ("/v1/models/half", None, 404, "Could not find any versions of model half"),
        ("/v1/models/scale/labels/new:predict", "{}", 400, "label: new"),
        ("/v1/models/scale:explain", "{}", 400, "Malformed request"),
        (PREDICT, None, 400, "Malformed request: GET"),
        ("/", None, 404, "Malformed request"),
        (PREDICT, "", 400, "not valid JSON"),
        (PREDICT, b'{"inputs": ["\xff"]}', 400, "not valid JSON"),
        (PREDICT, "[]", 400, "must be a JSON object"),
        (PREDICT, '{"inputs": NaN, "signature_name": "\\ud800"}', 400, "not found"),
        (PREDICT, " " * (LIMIT + 1), 413, "limit of 10000 bytes"),
        (PREDICT, [b" " * LIMIT] * 20, 413, "limit of 10000 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_have_a_status_and_a_cause_and_leave_the_connection_usable(connect, url, body, status, cause):
    with connect() as connection:
        got, answer = ask(connection, url, body)
        assert (got, list(answer)) == (status, ["error"]) and cause in answer["error"]
        assert ask(connection, PREDICT, '{"inputs": [1]}'.ljust(LIMIT)) == (200, {"outputs": [3]})


def test_gzip_counts_at_its_unpacked_size(connect):
    packed, headers = gzip.compress(b'{"inputs": [1]}'), {"Content-Encoding": "gzip"}
    with connect() as connection:
        assert ask(connection, PREDICT, packed, headers) == (200, {"outputs": [3]})
        assert ask(connection, PREDICT, packed[:-1], headers)[0] == 400
        assert ask(connection, PREDICT, gzip.compress(b" " * (LIMIT + 1)), headers)[0] == 413
        assert ask(connection, PREDICT, packed, {"Content-Encoding": "br"})[0] == 415


def test_a_change_of_version_and_then_sigterm_drop_no_request(tmp_path):
    save_scaling(tmp_path / "scale" / "1", 1)

    def client(size):
        with connect() as connection:
            request, old = json.dumps({"inputs": [1] * size}), (200, {"outputs": [1] * size})
            while (answer := ask(connection, PREDICT, request)) == old:
                time.sleep(0.01)
            return answer

    with serving(tmp_path / "scale", "--poll", "0.05") as (process, connect), ThreadPoolExecutor(4) as clients:
        answers = clients.map(client, range(1, 5))
        save_scaling(tmp_path / "scale" / "2", 2)
        assert list(answers) == [(200, {"outputs": [2] * size}) for size in range(1, 5)]

        body = b'{"inputs": [4]}'
        with connect() as begun, connect() as idle:
            assert ask(idle, "/v1/models/scale")[0] == 200
            begun.request("POST", PREDICT, headers={"Content-Length": str(len(body)), "Expect": "100-continue"})
            assert begun.sock.recv(1000).startswith(b"HTTP/1.1 100")
            process.terminate()
            assert idle.sock.recv(1) == b""  # so it has begun to stop
            begun.send(body)
            assert json.load(begun.getresponse()) == {"outputs": [8]}
        assert process.wait() == 0


def test_a_port_in_use_is_reported_before_anything_is_loaded(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", str(tmp_path), "--port", str(port := taken.getsockname()[1])]) == 1
    assert f"Cannot listen on 127.0.0.1, port {port}" in capsys.readouterr().err
