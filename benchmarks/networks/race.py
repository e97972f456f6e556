"""Time whole networks on fuseflow and on what their owners would pick instead, and check that they agree.

    python race.py                          # everything
    python race.py resnet50 --on fuseflow,onnxruntime

Every engine gets the same file, float32 and all cores, in a process of its own, in alternating rounds; a figure
is the best round's median step. "ready" is the seconds from the file to the first result: for fuseflow with an
empty cache, then a warm one. TF1_PYTHON (with tf2onnx) writes the files once, under NETS_DIR; PEER_PYTHON has
tensorflow-cpu, onnxruntime and openvino.
"""

import argparse
import importlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ENGINES = ["fuseflow", "tf", "tf-xla", "onnxruntime", "openvino"]
INFERENCE_ONLY = {"onnxruntime", "openvino"}
FOLDER = Path(os.environ.get("NETS_DIR", Path(tempfile.gettempdir(), "fuseflow-nets")))
TOLERANCE = 2e-3  # on the second step's result, relative to its largest value


def load(engine, library, stem, feeds, trains):
    if engine == "onnxruntime":
        library.disable_telemetry_events()
        options = library.SessionOptions()
        options.intra_op_num_threads = len(os.sched_getaffinity(0))
        session = library.InferenceSession(f"{stem}.onnx", options, providers=["CPUExecutionProvider"])
        return lambda: session.run(None, feeds)[0]
    if engine == "openvino":
        threads = len(os.sched_getaffinity(0))
        options = {"INFERENCE_PRECISION_HINT": "f32", "PERFORMANCE_HINT": "LATENCY", "INFERENCE_NUM_THREADS": threads}
        request = library.Core().compile_model(f"{stem}.onnx", "CPU", options).create_infer_request()
        return lambda: request.infer(list(feeds.values()))[0]
    with library.Graph().as_default():
        library.import_graph_def(library.GraphDef.FromString(Path(f"{stem}.pb").read_bytes()), name="")
        session = library.Session()
    if trains:
        session.run("start")
    return lambda: session.run(["y:0", "train"] if trains else ["y:0"], feeds)[0]


def measure(engine, name, seconds):
    library = importlib.import_module("tensorflow.compat.v1" if engine.startswith("tf") else engine)
    feeds = {f"{key}:0": value for key, value in np.load(FOLDER / f"{name}.npz").items()}
    start = time.perf_counter()
    step = load(engine, library, FOLDER / name, feeds, is_training(name))
    step()
    ready = time.perf_counter() - start
    sample = np.random.RandomState(0).choice(np.asarray(step(), np.float64).ravel(), 256).tolist()
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) >> 10
    return {"step": statistics.median(times), "ready": ready, "sample": sample, "peak": peak}


def is_training(name):
    return json.loads((FOLDER / f"{name}.json").read_text())["trains"]


def measure_in_child(engine, name, seconds, cache):
    python = {"fuseflow": sys.executable, "tf1": os.environ.get("TF1_PYTHON")}.get(engine) or os.environ["PEER_PYTHON"]
    env = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3", "FUSEFLOW_CACHE_DIR": cache}
    if engine == "tf-xla":
        env["TF_XLA_FLAGS"] = "--tf_xla_auto_jit=2 --tf_xla_cpu_global_jit"
    command = [python, __file__, name, "--child", engine, "--seconds", str(seconds)]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{engine} failed on {name}: {done.stderr.strip()[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def race(name, engines, rounds, seconds):
    """Print a line for each engine; return fuseflow's ratios to the best peers, and whether all agree."""
    engines = [e for e in engines if not (e in INFERENCE_ONLY and is_training(name))]
    with tempfile.TemporaryDirectory() as cache:
        runs = [{e: measure_in_child(e, name, seconds, cache) for e in engines} for _ in range(rounds)]
    step = {e: min(run[e]["step"] for run in runs) for e in engines}
    want, agree = np.array(runs[0][engines[min(1, len(engines) - 1)]]["sample"]), True
    for e in engines:
        error = np.abs(runs[0][e]["sample"] - want).max() / np.abs(want).max()
        agree &= bool(error <= TOLERANCE)
        print(
            f"{name:18}{e:12}{step[e] * 1e3:9.2f} ms   ready {runs[0][e]['ready']:5.2f} s, then"
            f" {runs[-1][e]['ready']:5.2f} s {runs[0][e]['peak']:6} MB"
            + f"   DIFFERS by {error:.1e}"
            * (not error <= TOLERANCE),
            flush=True,
        )
    if engines[0] != "fuseflow" or "tf" not in engines:
        return None, agree
    ready = min(run["tf"]["ready"] for run in runs)
    ratios = [
        min(step[e] for e in engines[1:]) / step["fuseflow"],
        *(ready / runs[i]["fuseflow"]["ready"] for i in (0, -1)),
    ]
    print(
        f"{name:18}step {ratios[0]:.2f}x the best peer; ready {ratios[1]:.2f}x TensorFlow cold, {ratios[2]:.2f}x warm\n"
    )
    return ratios, agree


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NET")
    parser.add_argument("--on", default=",".join(ENGINES), help="engines, comma-separated; also tf1")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=1.0, help="timed per network and round")
    parser.add_argument("--nets", type=Path, default=Path(__file__).with_name("nets.py"), help="defines the networks")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        print(json.dumps(measure(args.child, args.names[0], args.seconds)))
        return
    engines = args.on.split(",")
    if set(engines) - {*ENGINES, "tf1"}:
        parser.error(f"the engines are {', '.join(ENGINES)} and tf1")
    names = args.names or re.findall(r"@net\ndef (\w+)", args.nets.read_text())
    FOLDER.mkdir(exist_ok=True)
    for name in (name for name in names if not (FOLDER / f"{name}.json").exists()):
        done = subprocess.run([os.environ["TF1_PYTHON"], args.nets, FOLDER, name], capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"could not write {name}: {done.stderr.strip()[-2000:]}")
    results = [race(name, engines, args.rounds, args.seconds) for name in names]
    for label, ratios in reversed(
        list(zip(("step", "ready, cold", "ready, warm"), zip(*(r for r, _ in results if r))))
    ):
        print(f"{label}: geomean {statistics.geometric_mean(ratios):.2f}x, worst {min(ratios):.2f}x")
    sys.exit(0 if all(agree for _, agree in results) else 1)


if __name__ == "__main__":
    main()
