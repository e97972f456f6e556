"""Times each workload compiled for its batch size, and compiled for any batch size.

python symbolic.py [WORKLOAD...]
"""

import statistics
import sys
import time

import numpy as np
from workloads import WORKLOADS

import fuseflow as tf

ROUNDS, SECONDS = 12, 0.04


def step_of(name, symbolic):
    with tf.Graph().as_default():
        fetch, feeds = WORKLOADS[name](tf)
        session = tf.Session()
        session.run(tf.global_variables_initializer())
    if symbolic:  # the first size gets a step of its own, and the second makes it a symbol
        session.run(fetch, {x: value[:-1] for x, value in feeds.items()})
    session.run(fetch, feeds)
    return lambda: session.run(fetch, feeds)


def median_seconds(step):
    times, deadline = [], time.perf_counter() + SECONDS
    while len(times) < 5 or time.perf_counter() < deadline:
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def has_batch(name):
    with tf.Graph().as_default():
        return any(np.ndim(value) for value in WORKLOADS[name](tf)[1].values())


if __name__ == "__main__":
    print(f"{'step ms':18}{'exact':>10}{'symbolic':>10}")
    for name in sys.argv[1:] or filter(has_batch, WORKLOADS):
        steps = [step_of(name, symbolic) for symbolic in (False, True)]
        exact, general = np.min([[median_seconds(step) for step in steps] for _ in range(ROUNDS)], axis=0)
        print(f"{name:18}{exact * 1e3:10.4f}{general * 1e3:10.4f}  {general / exact:5.2f}x")
