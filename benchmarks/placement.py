"""Times automatic placement beside everything on one device and round-robin, on two heavy branches and a slow link.

The two devices are the CPU on one thread, and a user's device whose kernels are NumPy's on one thread. Each copy to or
from that device sleeps for as long as the link would take. It needs two idle cores.
"""

import argparse
import itertools
import os
import statistics
import time

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"  # before NumPy is loaded

import numpy as np  # noqa: E402

import fuseflow as tf  # noqa: E402
from fuseflow import extend  # noqa: E402

CPU, FAR = "/device:CPU:0", "/device:FAR:0"
POLICIES = {"automatic": [""], "all on the CPU": [CPU], "all on the far device": [FAR], "round-robin": [CPU, FAR]}
WARM_UP_RUNS = 12  # placement may change during the first few


def register_far_device(bytes_per_second, latency):
    def copy(array):
        time.sleep(latency + array.nbytes / bytes_per_second)
        return array

    device = extend.Device(kernels=np, upload=copy, download=copy)
    extend.register_device("FAR", lambda count: [device])


def two_branches(devices, batch, width, depth):
    """A function that runs the graph once. Its ops go to `devices` in turn, and each weight with its product."""
    turns, random = itertools.cycle(devices), np.random.default_rng(0)
    with tf.Graph().as_default():
        x = tf.placeholder(tf.float32, [batch, width])
        ends = []
        for _ in range(2):
            y = x
            for _ in range(depth):
                with tf.device(next(turns)):
                    weights = tf.Variable(random.standard_normal([width, width], np.float32) / width**0.5)
                    y = tf.tanh(tf.matmul(y, weights))
            ends.append(y)
        with tf.device(next(turns)):
            result = ends[0] + ends[1]
        session = tf.Session(config=tf.ConfigProto(intra_op_parallelism_threads=1, device_count={"GPU": 0}))
        session.run(tf.global_variables_initializer())
    feeds = {x: random.standard_normal([batch, width], np.float32)}
    return lambda: session.run(result, feeds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, default=256)
    parser.add_argument("--width", type=int, default=1024)
    parser.add_argument("--depth", type=int, default=8, help="layers in each branch")
    parser.add_argument("--link", type=float, default=250, help="MB/s")
    parser.add_argument("--latency", type=float, default=0.5, help="ms for each copy")
    parser.add_argument("--runs", type=int, default=20)
    arguments = parser.parse_args()
    register_far_device(arguments.link * 1e6, arguments.latency / 1e3)
    sizes = arguments.batch, arguments.width, arguments.depth
    steps = {name: two_branches(devices, *sizes) for name, devices in POLICIES.items()}
    expected = steps["all on the CPU"]()
    for step in steps.values():
        for _ in range(WARM_UP_RUNS):
            np.testing.assert_allclose(step(), expected, atol=1e-4)
    times = {name: [] for name in steps}
    for _ in range(arguments.runs):  # in turn, so that a slow spell of the machine hits all alike
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            times[name].append((time.perf_counter() - start) * 1e3)
    print("| placement | median ms | least | most |\n|---|---|---|---|")
    for name, found in times.items():
        print(f"| {name} | {statistics.median(found):.1f} | {min(found):.1f} | {max(found):.1f} |")


if __name__ == "__main__":
    main()
