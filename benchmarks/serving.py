"""Holds `fuseflow serve` under paced clients while new versions arrive, and checks every answer and its memory.

    python benchmarks/serving.py [--clients 16] [--seconds 60] [--rate 4] [--changes 4]

Each version is copied in slowly, so the server also meets it half done. It needs the `serve` extra, and Linux.
"""

import argparse
import http.client
import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

import fuseflow as tf

WIDTHS = (64, 2048, 2048, 10)  # 17 MB of weights, so that a version which is not freed shows
BATCHES = (1, 2, 3, 5, 8, 13, 21)
INPUTS = np.random.default_rng(0).integers(-8, 8, [max(BATCHES), WIDTHS[0]]) / 8


def save_version(path: Path, seed: int) -> np.ndarray:
    """Gives what it must answer for INPUTS."""
    generator, expected = np.random.default_rng(seed), INPUTS
    with tf.Graph().as_default(), tf.Session() as session:
        x = y = tf.placeholder(tf.float32, [None, WIDTHS[0]])
        for shape in zip(WIDTHS, WIDTHS[1:]):
            weights = generator.standard_normal(shape, np.float32) / shape[0] ** 0.5
            variable = tf.Variable(tf.zeros(shape))
            variable.load(weights, session)
            y, expected = tf.tanh(tf.matmul(y, variable)), np.tanh(expected @ weights)
        tf.saved_model.simple_save(session, str(path), {"x": x}, {"y": y})
    return expected


def copy_slowly(source: Path, target: Path) -> None:
    shutil.copytree(source, target)
    [path] = target.glob("variables/*.data-*")
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2])
    time.sleep(3)
    path.write_bytes(data)


def resident_mb(process: subprocess.Popen) -> int:
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) // 1000


def client(number: int, port: int, rate: float, expected: list[np.ndarray], stop: threading.Event, log: list) -> None:
    """Logs the seconds of each request, and the version that answered or else what went wrong."""
    generator, connection = np.random.default_rng(number), http.client.HTTPConnection("127.0.0.1", port)
    bodies = {count: json.dumps({"instances": INPUTS[:count].tolist()}).encode() for count in BATCHES}
    while not stop.wait(generator.exponential(1 / rate)):
        count, began = generator.choice(BATCHES), time.perf_counter()
        try:
            connection.request("POST", "/v1/models/model:predict", bodies[count])
            answer = json.load(connection.getresponse())
            seconds, got = time.perf_counter() - began, answer.get("predictions", np.nan)
            matches = (i for i, each in enumerate(expected, 1) if np.allclose(got, each[:count], atol=1e-4))
            log.append((seconds, next(matches, str(answer)[:200])))
        except (OSError, ValueError, http.client.HTTPException) as error:
            log.append((time.perf_counter() - began, repr(error)))
            connection.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--rate", type=float, default=4, help="each client's requests in a second")
    parser.add_argument("--changes", type=int, default=4, help="of version")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        root, numbers = Path(temporary), range(1, args.changes + 2)
        expected = [save_version(root / str(number), number) for number in numbers]
        shutil.copytree(root / "1", root / "model" / "1")
        command = [sys.executable, "-m", "fuseflow", "serve", str(root / "model"), "--port", "0"]
        stop, log = threading.Event(), []
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                port = int(next(filter(None, (re.search(r"Serving .*:(\d+)/", line) for line in server.stderr)))[1])
                shared = port, args.rate, expected, stop, log
                clients = [threading.Thread(target=client, args=(i, *shared)) for i in range(args.clients)]
                for thread in clients:
                    thread.start()
                began = time.monotonic()
                for number in numbers:
                    if number > 1:
                        copy_slowly(root / str(number), root / "model" / str(number))
                    time.sleep(max(began + args.seconds * number / len(numbers) - time.monotonic(), 0))
                    print(f"{time.monotonic() - began:4.0f} s: version {number}, {resident_mb(server)} MB resident")
                stop.set()
                for thread in clients:
                    thread.join()
            finally:
                stop.set()
                server.terminate()
                print(server.communicate()[1], end="")

    outcomes = [outcome for _, outcome in log]
    failures = [outcome for outcome in outcomes if isinstance(outcome, str)]
    median, high, worst = np.percentile([seconds * 1000 for seconds, _ in log], [50, 99, 100])
    print(f"{len(log)} requests, by version {[outcomes.count(number) for number in numbers]}, {len(failures)} failed")
    print(f"median {median:.1f} ms, 99% within {high:.0f} ms, slowest {worst:.0f} ms; exit status {server.returncode}")
    print(*failures[:5], sep="\n", end="")
    return int(bool(failures or server.returncode) or not all(map(outcomes.count, numbers)))


if __name__ == "__main__":
    sys.exit(main())
