"""Steps a second with the variables on a parameter server in another process, on fuseflow and on TensorFlow.

    python cluster.py                    # tiny_step and mlp_train
    python cluster.py embedding_train    # any of workloads.py

The client is in the worker's process. Engines alternate, and a figure is the best round's. PEER_PYTHON names an
interpreter that has TensorFlow. Its servers listen on every interface, with no authentication, while this runs.
"""

import argparse
import importlib
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
from workloads import WORKLOADS

ENGINES = {"fuseflow": "fuseflow", "tf": "tensorflow.compat.v1"}
TOLERANCE = 2e-4  # on the third step's result, relative to its largest value
WARM_UP_STEPS = 20


def measure(tf, cluster, target, name, seconds):
    with tf.Graph().as_default(), tf.name_scope(name):
        with tf.device(tf.train.replica_device_setter(cluster=cluster)):
            fetch, feeds = WORKLOADS[name](tf)
        with tf.Session(target) as session:
            session.run(tf.global_variables_initializer())
            results = [session.run(fetch, feeds)[0] for _ in range(WARM_UP_STEPS)]
            steps, start = 0, time.perf_counter()
            while (elapsed := time.perf_counter() - start) < seconds:
                session.run(fetch, feeds)
                steps += 1
    return {"rate": steps / elapsed, "sample": np.ravel(results[2])[:256].tolist()}


def run_task(engine, job, cluster, names, seconds):
    tf = importlib.import_module(ENGINES[engine])
    if engine == "tf":
        tf.disable_v2_behavior()
    server = tf.train.Server(cluster, job, 0)
    if job == "ps":
        server.join()
    print(json.dumps({name: measure(tf, cluster, server.target, name, seconds) for name in names}))


def one_round(engine, names, seconds):
    with ExitStack() as stack:
        listeners = {job: stack.enter_context(socket.create_server(("127.0.0.1", 0))) for job in ("ps", "worker")}
        cluster = {job: [f"127.0.0.1:{listener.getsockname()[1]}"] for job, listener in listeners.items()}
    python = sys.executable if engine == "fuseflow" else os.environ.get("PEER_PYTHON", sys.executable)
    command = [python, __file__, *names, "--seconds", str(seconds), "--task", engine, json.dumps(cluster)]
    env = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3"}
    with subprocess.Popen([*command, "ps"], env=env, stderr=subprocess.DEVNULL) as ps:
        try:
            done = subprocess.run([*command, "worker"], env=env, capture_output=True, text=True)
        finally:
            ps.kill()
    if done.returncode:
        sys.exit(f"{engine} failed: {done.stderr.strip()[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=["tiny_step", "mlp_train"], metavar="WORKLOAD")
    parser.add_argument("--on", default=",".join(ENGINES), help="engines, comma-separated")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=2, help="timed per workload and round")
    parser.add_argument("--task", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.task:
        engine, cluster, job = args.task
        return run_task(engine, job, json.loads(cluster), args.names, args.seconds)
    engines, agree = args.on.split(","), True
    rounds = [{engine: one_round(engine, args.names, args.seconds) for engine in engines} for _ in range(args.rounds)]
    print(f"{'steps a second':18}" + "".join(f"{engine:>10}" for engine in engines))
    for name in args.names:
        line = f"{name:18}" + "".join(f"{max(run[e][name]['rate'] for run in rounds):10.0f}" for e in engines)
        samples = np.array([run[engine][name]["sample"] for run in rounds for engine in engines])
        if not (error := np.ptp(samples, axis=0).max() / np.abs(samples).max()) <= TOLERANCE:
            agree, line = False, f"{line}  RESULTS DIFFER by {error:.1e}"
        print(line)
    sys.exit(0 if agree else 1)


if __name__ == "__main__":
    main()
