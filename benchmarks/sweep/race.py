"""Time every family of ops on fuseflow and on TensorFlow 1.15 (TF1_PYTHON), at a usual size and at ten times that.

python race.py                       # everything
python race.py images 'cumsum*'      # families, or patterns of cases' names
python race.py --saved times.json    # takes TensorFlow's times from the file, and adds those that it lacks

A speed is TensorFlow's time divided by fuseflow's, and growth is the larger size's time divided by the usual one's:
fuseflow's, then the peer's. The last column is fuseflow's longer first run, which compiles what is not in its cache.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

TOLERANCE = 2e-3  # relative to the largest value
SLOW = 0.5


def measured(launcher, patterns, known=()):
    """By case, what `measure.py` prints for it."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [*launcher, Path(__file__).resolve().with_name("measure.py"), json.dumps([patterns, list(known)])]
        env = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3"}
        with subprocess.Popen(command, cwd=scratch, env=env, stdout=subprocess.PIPE, text=True) as child:
            yield from map(json.loads, child.stdout)
    if child.returncode:
        sys.exit(f"{launcher[0]} ended with status {child.returncode}")


def agree(got, want):
    def close(x, y):
        scale = np.abs(np.nan_to_num(y, posinf=0, neginf=0)).max(initial=0)
        return np.allclose(x, y, 0, TOLERANCE * scale, equal_nan=True)

    return len(got) == len(want) and all(s == t and close(x, y) for (s, x), (t, y) in zip(got, want))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", default=["*"])
    parser.add_argument("--saved", type=Path, metavar="FILE")
    args = parser.parse_args()
    peer = json.loads(args.saved.read_text()) if args.saved and args.saved.exists() else {}
    peer = {name: runs for name, runs in peer.items() if "error" not in runs}
    if "TF1_PYTHON" in os.environ or not peer:
        peer.update(measured([os.environ["TF1_PYTHON"]], args.patterns, peer))
    if args.saved:
        args.saved.write_text(json.dumps(peer))

    speeds, faults = {}, []
    print(f"{'':46}  usual size: ms   speed   ten times: ms   speed  growth  peer  first, s")
    for name, ours in measured([sys.executable, "-m", "fuseflow", "run"], args.patterns):
        theirs = peer.get(name, {"error": "it has no saved time"})
        if "error" in ours or "error" in theirs:
            faults.append(name)
            print(f"{name:46}FAILS  fuseflow: {ours.get('error')}  TensorFlow: {theirs.get('error')}", flush=True)
            continue
        (a, b), (c, d) = ours["seconds"], theirs["seconds"]
        speeds[name] = c / a, d / b
        line = f"{name:46}{1e3 * a:16.3f}{c / a:8.2f}{1e3 * b:16.3f}{d / b:8.2f}{b / a:8.1f}{d / c:6.1f}"
        line += f"{ours['first']:10.2f}"
        if not agree(ours["results"], theirs["results"]):
            faults.append(name)
            line += "  RESULTS DIFFER"
        print(line + ("  SLOW" if min(speeds[name]) < SLOW else ""), flush=True)

    if speeds:
        usual, larger = map(statistics.geometric_mean, zip(*speeds.values()))
        print(f"\n{len(speeds)} cases: geomean {usual:.2f}x at the usual size, and {larger:.2f}x at ten times that")
        worst = sorted((min(pair), name) for name, pair in speeds.items())
        print(f"under {SLOW}x at either size: {sum(speed < SLOW for speed, _ in worst)}")
        print("slowest:", ", ".join(f"{name} {speed:.2f}x" for speed, name in worst[:5]))
    sys.exit(f"failing or differing: {' '.join(faults)}" if faults else 0)


if __name__ == "__main__":
    main()
