"""Count the elements a second of input pipelines, on fuseflow and on TensorFlow 1.15 (TF1_PYTHON).

python benchmarks/pipelines/race.py                  # everything
python benchmarks/pipelines/race.py jpeg_training --seconds 5
"""

import argparse
import json
import os
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WARM_UP_STEPS = 8  # more than any case prefetches


def rate(build, seconds):
    import tensorflow as tf

    with tf.Graph().as_default(), tf.Session() as session:
        step, count = build()
        session.run([tf.global_variables_initializer(), tf.tables_initializer()])
        session.run(tf.get_collection("starts"))
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        for _ in range(WARM_UP_STEPS):
            session.run(step)
        start, steps = time.perf_counter(), 0
        while (time.perf_counter() - start) < seconds:
            session.run(step)
            steps += 1
        taken = time.perf_counter() - start
        coordinator.request_stop()
        coordinator.join(threads)
    return steps * count / taken


def rates_in_child(launcher, names, seconds):
    with tempfile.TemporaryDirectory() as scratch:
        command = [*launcher, Path(__file__).resolve(), *names, "--seconds", str(seconds), "--child"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr.strip()[-3000:])
    return json.loads(done.stdout.splitlines()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="CASE")
    parser.add_argument("--seconds", type=float, default=1, help="for which each case is timed")
    parser.add_argument("--saved", type=Path, help="a file that keeps TensorFlow's figures for the next run")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        cases = runpy.run_path(str(Path(__file__).with_name("cases.py")))["CASES"]
        print(json.dumps({name: rate(cases[name], args.seconds) for name in args.names or cases}))
        return
    ours = rates_in_child(["fuseflow", "run"], args.names, args.seconds)
    theirs = json.loads(args.saved.read_text()) if args.saved and args.saved.exists() else {}
    missing = [name for name in ours if name not in theirs]
    if missing:
        theirs.update(rates_in_child([os.environ["TF1_PYTHON"]], missing, args.seconds))
    if args.saved:
        args.saved.write_text(json.dumps(theirs))
    ratios = {name: ours[name] / theirs[name] for name in ours}
    for name, ratio in ratios.items():
        print(f"{name:22}{ours[name]:12,.0f} /s   TensorFlow 1.15 {theirs[name]:10,.0f} /s {ratio:7.2f}x")
    print(f"geomean {statistics.geometric_mean(ratios.values()):.2f}x, worst {min(ratios.values()):.2f}x")


if __name__ == "__main__":
    main()
