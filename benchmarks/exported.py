"""Exports the networks for inference, and times each library from C beside a Session.

    python exported.py FOLDER [NET...]      # the folder that networks/race.py writes them to

A step is the best round's median, and the rounds alternate. "ready" is the median time from `dlopen` to the first
result, in a fresh process, with the file in the page cache. "beyond" is the library's size less the graph's constants.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import fuseflow as tf

TOLERANCE = 1e-4  # of the largest result


def median_step(step, seconds):
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare(stem, folder, args):
    """Prints a line, and gives whether the two agree."""
    start = time.perf_counter()
    words = "export", f"{stem}.pb", "--fetch", "y", "--cpu", args.cpu, "-o", "model.so"
    subprocess.run([sys.executable, "-m", "fuseflow", *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    exporting = time.perf_counter() - start
    subprocess.run(["cc", "-O1", "-I.", Path(__file__).resolve().with_suffix(".c"), "-ldl"], cwd=folder, check=True)
    (x := np.load(f"{stem}.npz")["x0"]).tofile(folder / "x")

    graph_def = tf.GraphDef.FromString(Path(f"{stem}.pb").read_bytes())
    constants = (tf.make_ndarray(node.attr["value"].tensor) for node in graph_def.node if node.op == "Const")
    beyond = (folder / "model.so").stat().st_size - sum(array.nbytes for array in constants)
    with tf.Graph().as_default(), tf.Session() as session:
        tf.import_graph_def(graph_def, name="")
        expected, rounds = session.run("y:0", {"x0:0": x}), []
        for _ in range(args.rounds):
            in_session = median_step(lambda: session.run("y:0", {"x0:0": x}), args.seconds)
            printed = subprocess.check_output(["./a.out", "./model.so", "x", "y", str(args.seconds)], cwd=folder)
            rounds.append([in_session, *map(float, printed.split())])
    sessions, readies, steps = np.transpose(rounds) * 1e3
    error = np.abs(np.fromfile(folder / "y", expected.dtype) - expected.ravel()).max() / np.abs(expected).max()
    print(
        f"{stem.name:16}{min(sessions):9.2f}{min(steps):9.2f}{min(steps) / min(sessions):7.2f}{np.median(readies):9.1f}"
        f"{beyond / 1e6:10.2f}{exporting:9.1f}{error:12.1e}",
        flush=True,
    )
    return error <= TOLERANCE


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="NET")
    parser.add_argument("--cpu", default="native")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=0.5, help="timed for each of the two in a round")
    args = parser.parse_args()
    found = (path.stem for path in sorted(args.folder.glob("*.json")) if not json.loads(path.read_text())["trains"])
    print(f"{'':16}{'Session':>9}{'library':>9}{'ratio':>7}{'ready':>9}{'beyond':>10}{'export':>9}{'difference':>12}")
    print(f"{'':16}{'ms':>9}{'ms':>9}{'':7}{'ms':>9}{'MB':>10}{'s':>9}")
    agreements = []
    for name in args.names or found:
        with tempfile.TemporaryDirectory() as folder:
            agreements.append(compare(args.folder.resolve() / name, Path(folder), args))
    sys.exit(not all(agreements))


if __name__ == "__main__":
    main()
