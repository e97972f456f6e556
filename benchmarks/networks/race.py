"""Time whole networks on fuseflow and on what their owners would pick instead, and check that they agree.

    python race.py                          # six networks for inference, and three for training
    python race.py resnet50 --on fuseflow,onnxruntime
    python race.py --further --batch 4      # six others, at a batch size of your choice
    python race.py --gpu --on fuseflow,tf   # on a GPU, fed from the host, and with no rounding to TF32

Every engine gets the same file, float32 and all cores, in a process of its own, in alternating rounds; a figure
is the best round's median step. "ready" is the seconds from the file to the first result: for fuseflow with an
empty cache, then a warm one. A ratio is the best peer's step, or TensorFlow's time until ready, over fuseflow's.

nets.py writes the files once, under NETS_DIR; those for ONNX Runtime and OpenVINO need `fuseflow[onnx]`.
PEER_PYTHON has tensorflow-cpu, onnxruntime and openvino. The engine tf1 runs this file on TF1_PYTHON, a Python 3.7.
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
PYTHONS = {**dict.fromkeys(ENGINES, "PEER_PYTHON"), "fuseflow": None, "tf1": "TF1_PYTHON"}
READ_ONNX = {"onnxruntime", "openvino"}  # and so do not train
FOLDER = Path(os.environ.get("NETS_DIR", Path(tempfile.gettempdir(), "fuseflow-networks")))
TOLERANCE = 2e-3  # on the second step's result, relative to its largest value
INFERENCE, TRAINING, COLD, WARM = "inference step", "training step", "ready, cold", "ready, warm"


def load(engine, library, stem, feeds, trains, on_gpu):
    if engine == "onnxruntime":
        library.disable_telemetry_events()
        options = library.SessionOptions()
        options.intra_op_num_threads = len(os.sched_getaffinity(0))
        provider = ("CUDAExecutionProvider", {"use_tf32": 0}) if on_gpu else ("CPUExecutionProvider", {})
        session = library.InferenceSession(f"{stem}.onnx", options, providers=[provider])
        if on_gpu and provider[0] not in session.get_providers():
            sys.exit("it has no GPU")
        return lambda: session.run(None, feeds)[0]
    if engine == "openvino":
        threads = len(os.sched_getaffinity(0))
        options = {"INFERENCE_PRECISION_HINT": "f32", "PERFORMANCE_HINT": "LATENCY", "INFERENCE_NUM_THREADS": threads}
        request = library.Core().compile_model(f"{stem}.onnx", "CPU", options).create_infer_request()
        return lambda: request.infer(list(feeds.values()))[0]
    if on_gpu and not library.test.is_gpu_available():
        sys.exit("it has no GPU")
    if on_gpu and engine in ("tf", "tf-xla"):
        library.config.experimental.enable_tensor_float_32_execution(False)
    graph_def = library.GraphDef.FromString(Path(f"{stem}.pb").read_bytes())
    with library.Graph().as_default():
        library.import_graph_def(graph_def, name="")
        session = library.Session()
    if any(node.name == "start" for node in graph_def.node):
        session.run("start")
    return lambda: session.run(["y:0", "train"] if trains else ["y:0"], feeds)[0]


def measure(engine, name, seconds, on_gpu):
    library = importlib.import_module("tensorflow.compat.v1" if engine.startswith("tf") else engine)
    feeds = {f"{key}:0": value for key, value in np.load(FOLDER / f"{name}.npz").items()}
    start = time.perf_counter()
    step = load(engine, library, FOLDER / name, feeds, is_training(name), on_gpu)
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


def measure_in_child(engine, name, seconds, cache, on_gpu):
    python = os.environ[PYTHONS[engine]] if PYTHONS[engine] else sys.executable
    env = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3", "FUSEFLOW_CACHE_DIR": cache}
    if engine == "tf-xla":
        env["TF_XLA_FLAGS"] = "--tf_xla_auto_jit=2 --tf_xla_cpu_global_jit"
    command = [python, __file__, name, "--child", engine, "--seconds", str(seconds), *(["--gpu"] if on_gpu else [])]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{engine} failed on {name}: {done.stderr.strip()[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def race(name, engines, rounds, seconds, on_gpu):
    """Print a line for each engine; return fuseflow's ratios to its peers, by their labels, and whether all agree."""
    with tempfile.TemporaryDirectory() as cache:
        runs = [{e: measure_in_child(e, name, seconds, cache, on_gpu) for e in engines} for _ in range(rounds)]
    step = {e: min(run[e]["step"] for run in runs) for e in engines}
    peers = [e for e in engines if e != "fuseflow"]
    want, agree = np.array(runs[0][(peers or engines)[0]]["sample"]), True
    for e in engines:
        first, last = runs[0][e], runs[-1][e]
        error = np.abs(first["sample"] - want).max() / np.abs(want).max()
        agree &= bool(error <= TOLERANCE)
        print(
            f"{name:26}{e:12}{step[e] * 1e3:9.2f} ms   ready {first['ready']:5.2f} s, then {last['ready']:5.2f} s"
            f" {first['peak']:6} MB" + ("" if error <= TOLERANCE else f"   DIFFERS by {error:.1e}"),
            flush=True,
        )
    ratios = {}
    if "fuseflow" in engines and peers:
        ratios[TRAINING if is_training(name) else INFERENCE] = min(step[e] for e in peers) / step["fuseflow"]
        if "tf" in engines:
            ready = min(run["tf"]["ready"] for run in runs)
            ratios[COLD] = ready / runs[0]["fuseflow"]["ready"]
            if rounds > 1:
                ratios[WARM] = ready / runs[-1]["fuseflow"]["ready"]
        print(f"{name:26}" + "; ".join(f"{label} {ratio:.2f}x" for label, ratio in ratios.items()) + "\n")
    return ratios, agree


def write_files(name, *options):
    command = [sys.executable, Path(__file__).with_name("nets.py"), FOLDER, name, *options]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"could not write {name}: {done.stderr.strip()[-2000:]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NET")
    parser.add_argument("--further", action="store_true", help="the further networks, in place of the usual nine")
    parser.add_argument("--batch", type=int, help="a batch size in place of each network's own")
    parser.add_argument("--on", default=",".join(ENGINES), help="engines, comma-separated; also tf1")
    parser.add_argument("--gpu", action="store_true", help="fail where an engine would run on the CPU")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=1.0, help="timed per network and round")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        print(json.dumps(measure(args.child, args.names[0], args.seconds, args.gpu)))
        return
    import nets  # not at the top, since the peers' Pythons run this file too, and have no fuseflow

    engines = args.on.split(",")
    for engine in engines:
        if engine not in PYTHONS:
            parser.error(f"the engines are {', '.join(PYTHONS)}")
        if PYTHONS[engine] and PYTHONS[engine] not in os.environ:
            parser.error(f"set {PYTHONS[engine]} to a Python that has {engine}, or leave that out with --on")
    if args.gpu and "openvino" in engines:
        parser.error("openvino does not run on NVIDIA's GPUs: leave it out with --on")
    known = nets.NETS | nets.FURTHER_NETS
    if set(args.names) - set(known):
        parser.error(f"the networks are {', '.join(known)}")
    if min(args.rounds, 1 if args.batch is None else args.batch) < 1:
        parser.error("--batch and --rounds must be at least 1")

    FOLDER.mkdir(parents=True, exist_ok=True)
    batch = [] if args.batch is None else ["--batch", str(args.batch)]
    entries = {}
    for name in args.names or (nets.FURTHER_NETS if args.further else nets.NETS):
        stem = nets.stem_of(name, args.batch)
        if not (FOLDER / f"{stem}.json").exists():
            write_files(name, *batch)
        entries[stem] = [e for e in engines if not (e in READ_ONNX and is_training(stem))]
        if READ_ONNX.intersection(entries[stem]) and not (FOLDER / f"{stem}.onnx").exists():
            write_files(name, *batch, "--onnx")
    results = [race(stem, runners, args.rounds, args.seconds, args.gpu) for stem, runners in entries.items() if runners]
    for label in (COLD, WARM, TRAINING, INFERENCE):
        ratios = [each[label] for each, _ in results if label in each]
        if ratios:
            print(f"{label}: geomean {statistics.geometric_mean(ratios):.2f}x, worst {min(ratios):.2f}x")
    sys.exit(0 if all(agree for _, agree in results) else 1)


if __name__ == "__main__":
    main()
