"""Times the chosen cases on whatever `tensorflow` is, and prints a line of JSON for each. It runs on Python 3.7."""

import fnmatch
import importlib
import json
import sys
import time
import warnings
import zlib

import numpy as np

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import inputs
    import tensorflow as tf

SECONDS = 0.012  # of timing, for each size of each case
MIN_RUNS = 3  # unless they take
MAX_SECONDS = 0.1
SAMPLES = 48


def summary(value):
    """For each array in a result, its shape and some numbers: a sample, and its mean magnitude."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    elif isinstance(value, tf.ragged.RaggedTensorValue):
        value = [value.values, value.row_splits]
    if isinstance(value, (list, tuple)):
        return [entry for part in value for entry in summary(part)]
    array = np.asarray(value, object if isinstance(value, bytes) else None)
    if not array.size:
        return [[array.shape, []]]
    flat = array.ravel()
    sample = flat[np.arange(SAMPLES) * 1000003 % flat.size]
    if array.dtype == object:
        return [[array.shape, [zlib.crc32(text) % 256 for text in sample]]]
    numbers = np.append(sample, np.abs(flat[::7]).mean(dtype=np.float64))
    return [[array.shape, [*numbers.real.tolist(), *(numbers.imag.tolist() if array.dtype.kind == "c" else [])]]]


def timed(session, fetches, feeds):
    start = time.perf_counter()
    values = session.run(fetches, feeds)
    return time.perf_counter() - start, values


def measure(case, scale):
    """The least time of a run, that of the first, and the summary of the first one's results."""
    with tf.Graph().as_default(), tf.Session() as session:
        feeds = inputs.start()
        fetches = case(scale)
        setup = tf.global_variables() + tf.local_variables() + tf.get_collection(tf.GraphKeys.TABLE_INITIALIZERS)
        if setup:
            session.run([getattr(each, "initializer", each) for each in setup], feeds)
        first, values = timed(session, fetches, feeds)
        results = summary(session.run(tf.global_variables()[0]) if values is None else values)
        del values
        times = []
        while sum(times) < (SECONDS if len(times) >= MIN_RUNS else MAX_SECONDS):
            times.append(timed(session, fetches, feeds)[0])
    return min(times), first, results


def main():
    patterns, known = json.loads(sys.argv[1])
    warnings.simplefilter("ignore")
    tf.compat.v1.logging.set_verbosity(tf.compat.v1.logging.ERROR)
    for table in "numbers_and_arrays", "networks_and_media", "records_and_state", "other_dimensions", "rarer_forms":
        importlib.import_module(table)
    for name, case in inputs.CASES.items():
        if name in known or not any(fnmatch.filter([name, *name.split("/")], pattern) for pattern in patterns):
            continue
        try:
            seconds, first, results = zip(measure(case, 1), measure(case, 10))
            outcome = {"seconds": seconds, "first": max(first), "results": sum(results, [])}
        except Exception as error:
            outcome = {"error": f"{type(error).__name__}: {error}"[:200].replace("\n", " ")}
        print(json.dumps([name, outcome]), flush=True)


if __name__ == "__main__":
    main()
