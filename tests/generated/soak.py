"""Checks many generated programs, from a fresh seed, and names those that differ or crash.

    PYTHONPATH=tests python -m generated.soak 20000

One batch in four is compiled without AVX-512. With --tensorflow, results are compared with those of PEER_PYTHON. With
--exported, the programs run as libraries for C.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

BATCH = 100
_CHECK = """
import sys
from generated.{} import check_seed
for seed in range(*map(int, sys.argv[1:])):
    print(seed, flush=True)
    check_seed(seed)
"""


def failures(seeds, environment, module):
    """Each seed of a range that fails, with the end of what its process said."""
    found, start = {}, seeds.start
    while start < seeds.stop:
        command = [sys.executable, "-c", _CHECK.format(module), str(start), str(seeds.stop)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode == 0:
            break
        if not done.stdout:
            sys.exit(done.stderr)
        start = int(done.stdout.split()[-1]) + 1
        found[start - 1] = f"exit status {done.returncode}\n{done.stderr[-1200:]}"
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=random.randrange(10**6, 10**9), help="the first seed")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--tensorflow", action="store_true")
    parser.add_argument("--exported", action="store_true")
    args = parser.parse_args()
    seeds, checked, failed = range(args.first, args.first + args.count), 0, 0

    def check(start):
        batch = seeds[start : start + BATCH]
        if args.tensorflow:
            from generated.peer import differences

            compared = differences(batch)
            return len(compared), {seed: text for seed, text in compared.items() if text}
        narrow = {"FUSEFLOW_DISABLE_FEATURES": "avx512"} if start // BATCH % 4 == 3 else {}
        found = failures(batch, os.environ | narrow, "exporting" if args.exported else "running")
        return len(batch), {seed: f"{narrow} {text}" for seed, text in found.items()}

    print(f"seeds {seeds.start}:{seeds.stop}", flush=True)
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(1 if args.tensorflow else args.jobs) as pool:
        os.environ["FUSEFLOW_CACHE_DIR"] = cache
        for count, found in pool.map(check, range(0, args.count, BATCH)):
            for seed, text in found.items():
                print(f"seed {seed} failed: {text}")
            checked, failed = checked + count, failed + len(found)
            print(f"{checked} checked, {failed} failed", flush=True)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
