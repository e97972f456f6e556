"""What a long life does to a process: its memory over many steps and sessions, its idle time, and huge tensors.

It needs Linux, for the resident memory, and 10 GB.
"""

import gc
import os
import time
from pathlib import Path

import numpy as np
from workloads import WORKLOADS

import fuseflow as tf

HUGE = 2**31 + 1000


def megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def report_growth(what, count, action):
    """The first tenth fills the caches."""
    for number in range(count):
        if number == count // 10:
            before = megabytes()
        action(number)
    print(f"{count:,} {what}: {before:.1f} MB after a tenth of them, {megabytes():.1f} MB after all")


def session_for(name):
    with tf.Graph().as_default():
        fetch, feeds = WORKLOADS[name](tf)
        session = tf.Session()
        session.run(tf.global_variables_initializer())
    return session, fetch, feeds


def many_steps():
    session, fetch, feeds = session_for("policy_train")
    batches = [{x: value[:size] for x, value in feeds.items()} for size in range(1, 65)]
    report_growth("training steps", 10**6, lambda number: session.run(fetch, batches[number % 64]))


def many_sessions():
    def live_once(number):
        with tf.Session(graph=tf.Graph()) as session:
            weights = tf.Variable(np.ones([300, 300], np.float32))
            step = tf.train.AdamOptimizer().minimize(tf.reduce_sum(tf.square(weights - number)))
            session.run(tf.global_variables_initializer())
            session.run(step)

    report_growth("sessions, each with new code", 1000, live_once)


def idle():
    session, fetch, feeds = session_for("mlp_train")
    session.run(fetch, feeds)
    start = time.process_time()
    time.sleep(3)
    print(f"idle for 3 s after a step on all threads: {(time.process_time() - start) * 1e3:.1f} ms of processor time")


def huge_tensors():
    given = np.ones(HUGE, np.uint8)
    given[-2:] = 7, 9
    x, columns = tf.placeholder(tf.uint8, [None]), 8
    table = tf.reshape(x, [-1, columns])
    cases = [
        ("sum", tf.reduce_sum(tf.cast(x, tf.int64)), lambda y: y == HUGE + 14),
        ("argmax", tf.argmax(x), lambda y: y == HUGE - 1),
        ("size", tf.size(x, out_type=tf.int64), lambda y: y == HUGE),
        ("gather", tf.gather(x, np.int64([0, HUGE - 2])), lambda y: y.tolist() == [1, 7]),
        ("reverse", tf.reverse(x, [0]) * 2, lambda y: [*y[:3], y[-1]] == [18, 14, 2, 2]),
        ("pad", tf.pad(x, [[2, 1]]), lambda y: [*y[:3], *y[-3:]] == [0, 0, 1, 7, 9, 0]),
        ("transpose", tf.transpose(table), lambda y: y[-3:, -1].tolist() == [1, 7, 9]),
        ("column maxima", tf.reduce_max(table, 0), lambda y: y[-3:].tolist() == [1, 7, 9]),
    ]
    for name, fetch, is_right in cases:
        with tf.Session() as session:
            exact = is_right(session.run(fetch, {x: given}))
        with tf.Session() as session:
            session.run(fetch if name != "gather" else x, {x: given[: 2 * columns]})
            symbolic = is_right(session.run(fetch, {x: given}))
        print(f"{name} of {HUGE:,} elements: {'right' if exact and symbolic else 'WRONG'}")


if __name__ == "__main__":
    for measure in (idle, many_steps, many_sessions, huge_tensors):
        measure()
