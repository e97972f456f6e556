"""Starts the tasks of a cluster on the loopback interface, in processes that end with their test."""

import contextlib
import os
import random
import socket
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import fuseflow as tf
from fuseflow.runtime.threads import spawn

PATIENCE = 120  # seconds: only a fault takes this long
_taken = set()

# The process ends when its input is closed, so it cannot outlive the tests. Each line of input releases one `pause()`.
_PRELUDE = """
import os, sys, threading

def _audit(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto") and arguments[1][0] != "127.0.0.1":
        os._exit(99)

def _listen():
    for _ in sys.stdin:
        _lines.release()
    os._exit(1)

def say(*words):
    print(*words, flush=True)

def pause():
    say("paused")
    _lines.acquire()

_lines = threading.Semaphore(0)
sys.addaudithook(_audit)
threading.Thread(target=_listen, daemon=True).start()
import fuseflow as tf
"""


def free_address():
    """Its port is below those that the system hands out, so it stays free while its task is down."""
    while True:
        port = random.SystemRandom().randrange(15000, 32000)
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _taken:
                _taken.add(port)
                return f"127.0.0.1:{port}"


def new_cluster(**counts):
    return {job: [free_address() for _ in range(count)] for job, count in counts.items()}


class Process(subprocess.Popen):
    def __init__(self, cluster, job, index, source, environment):
        start = f"cluster, index = {cluster}, {index}\nserver = tf.train.Server(cluster, {job!r}, index)\n"
        path = os.pathsep.join(map(str, Path(__file__).parents[:2]))
        super().__init__(
            [sys.executable, "-c", _PRELUDE + start + textwrap.dedent(source)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
            env={**os.environ, "PYTHONPATH": path, **environment},
        )  # fmt: skip
        self.target = f"grpc://{cluster[job][index]}"

    def expect(self, word):
        """The rest of its next line that starts with this."""
        for line in self.stdout:
            if line.startswith(word):
                return line[len(word) :].strip()
        raise AssertionError(f"the task ended with status {self.wait()} before it said {word!r}")

    def resume(self):
        print(file=self.stdin, flush=True)

    def end(self):
        self.kill()
        self.__exit__(None, None, None)


class Tasks(contextlib.ExitStack):
    def start(self, cluster, job, index=0, source="say('serving'); server.join()", **environment):
        process = Process(cluster, job, index, source, environment)
        self.callback(process.end)
        watchdog = threading.Timer(4 * PATIENCE, process.kill)  # so that a hang fails its test
        self.callback(watchdog.cancel)
        watchdog.start()
        return process


class Relay(contextlib.ExitStack):
    """Passes one connection on to a task. While `slow_until` is to come, it passes only a trickle each way."""

    def __init__(self, target):
        super().__init__()
        listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.target, self.slow_until = f"grpc://127.0.0.1:{listener.getsockname()[1]}", 0
        spawn(self._serve, listener, int(target.rpartition(":")[2]))

    def _serve(self, listener, port):
        with listener.accept()[0] as near, socket.create_connection(("127.0.0.1", port)) as far:
            back = spawn(self._pass, far, near)
            self._pass(near, far)
            back.result()

    def _pass(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1024):
                sink.sendall(data)
                if time.monotonic() < self.slow_until:
                    time.sleep(0.05)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


def in_thread(function, *arguments):
    """A future. The thread has a graph of its own, and does not delay the exit."""

    def call():
        with tf.Graph().as_default():
            return function(*arguments)

    return spawn(call)
