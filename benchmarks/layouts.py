"""Time products and convolutions of many shapes and strides on fuseflow and on oneDNN (PEER_PYTHON's TensorFlow 2).

    python layouts.py                    # everything
    python layouts.py '*depthwise*'      # cases whose names match

The operands are variables, which neither engine can fold or pack ahead. A speed is the peer's time over fuseflow's.
"""

import argparse
import fnmatch
import importlib
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

SECONDS = 0.02  # of timing for each case
TOLERANCE = 1e-4  # relative to the largest value

PLAIN = [
    (1, 1024, 1024),
    (4, 2048, 1000),
    (16, 512, 2048),
    (100, 300, 77),
    (512, 512, 512),
    (20000, 24, 40),
    (48, 20000, 48),
]
BATCHED = [(96, 128, 64, 128), (2000, 8, 16, 8), (64, 1, 256, 100), (16, 200, 7, 200)]
# A shape, the order that its axes are put in, and the depth and width of the product that it is reshaped for.
PERMUTED = [
    ((5, 207, 128, 16), (3, 1, 2, 0), 640, 128),
    ((32, 12, 64, 64), (0, 2, 1, 3), 768, 256),
    ((32, 64, 28, 28), (0, 2, 3, 1), 64, 128),
    ((16, 64, 32, 32), (1, 3, 0, 2), 512, 128),
    ((64, 32, 32, 16), (3, 2, 1, 0), 2048, 64),
    ((16, 64, 32, 32), (2, 0, 3, 1), 64, 32),
]
# The image's shape, the window, the output channels (None for depthwise), the stride and the dilation.
CONVOLUTIONS = [
    ((4, 224, 224, 3), (7, 7), 64, 2, 1),
    ((32, 28, 28, 1), (5, 5), 32, 1, 1),
    ((4, 128, 128, 64), (3, 3), 3, 1, 1),
    ((8, 56, 56, 64), (3, 3), 128, 2, 1),
    ((8, 56, 56, 64), (1, 1), 256, 1, 1),
    ((8, 28, 28, 256), (1, 1), 512, 2, 1),
    ((16, 32, 32, 64), (4, 4), 128, 2, 1),
    ((16, 64, 64, 3), (5, 5), 64, 2, 1),
    ((2, 64, 64, 64), (3, 3), 64, 1, 4),
    ((16, 7, 7, 512), (3, 3), 512, 1, 1),
    ((8, 64, 64, 12), (3, 3), 12, 1, 1),
    ((32, 1, 400, 128), (1, 5), 100, 1, 1),
    ((32, 84, 84, 4), (8, 8), 32, 4, 1),
    ((8, 56, 56, 144), (3, 3), None, 1, 1),
    ((8, 56, 56, 96), (3, 3), None, 2, 1),
    ((8, 28, 28, 240), (5, 5), None, 1, 1),
    ((8, 28, 28, 240), (5, 5), None, 2, 1),
]


def cases(tf, new):
    """By name, a function that gives the result and its two operands."""

    def product(a, b, **options):
        return tf.matmul(a, b, **options), a, b

    def convolution(image, window, outputs, stride, dilation):
        x, filter = new(*image), new(*window, image[3], outputs or 1)
        function = tf.nn.conv2d if outputs else tf.nn.depthwise_conv2d_native
        return function(x, filter, [1, stride, stride, 1], "SAME", dilations=[1, dilation, dilation, 1]), x, filter

    def permuted(shape, order, depth, width):
        x, weights = new(*shape), new(depth, width)
        return tf.matmul(tf.reshape(tf.transpose(x, order), [-1, depth]), weights), x, weights

    for *batch, m, k, n in PLAIN + BATCHED:
        yield f"product {[*batch, m, k, n]}", lambda: product(new(*batch, m, k), new(*batch, k, n))  # noqa: B023
    for sizes in PERMUTED:
        yield f"permuted {sizes}", lambda: permuted(*sizes)  # noqa: B023
    for sizes in CONVOLUTIONS:
        yield f"{'convolution' if sizes[2] else 'depthwise'} {sizes}", lambda: convolution(*sizes)  # noqa: B023


def measure(engine, patterns):
    """For each result and each of its gradients, prints its name, its least time and a sample."""
    tf, random = importlib.import_module(engine), np.random.default_rng(0)
    pool, values = random.standard_normal(1000003, np.float32), {}

    def new(*shape):
        start = tf.placeholder(tf.float32, shape)
        values[start] = np.resize(pool[len(values) :], shape)
        return tf.identity(tf.Variable(start, use_resource=False))

    for name, build in cases(tf, new):
        if not any(fnmatch.fnmatch(name, pattern) for pattern in patterns):
            continue
        with tf.Graph().as_default(), tf.Session() as session:
            values.clear()
            y, *operands = build()
            results = y, *tf.gradients(y, operands, new(*y.shape.as_list()))
            session.run(tf.global_variables_initializer(), values)
            for part, result in zip(("", ", by the first", ", by the second"), results):
                sample, times = np.random.default_rng(0).choice(session.run(result).ravel(), 64), []
                while len(times) < 3 or sum(times) < SECONDS:
                    start = time.perf_counter()
                    session.run(result)
                    times.append(time.perf_counter() - start)
                print(json.dumps([name + part, [min(times), sample.tolist()]]), flush=True)


def measured(python, engine, patterns):
    env = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3", "TF_ENABLE_ONEDNN_OPTS": "1"}
    output = subprocess.check_output([python, __file__, *patterns, "--child", engine], env=env, text=True)
    return dict(map(json.loads, output.splitlines()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", default=["*"])
    parser.add_argument("--saved", type=Path, metavar="FILE", help="the peer's times, written if it is not there")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        return measure(args.child, args.patterns)
    if args.saved and args.saved.exists():
        peer = json.loads(args.saved.read_text())
    else:
        peer = measured(os.environ["PEER_PYTHON"], "tensorflow.compat.v1", args.patterns)
        if args.saved:
            args.saved.write_text(json.dumps(peer))
    speeds, agree = [], True
    for name, (seconds, sample) in measured(sys.executable, "fuseflow", args.patterns).items():
        theirs, wanted = peer[name]
        speeds.append(theirs / seconds)
        agrees = np.allclose(sample, wanted, 0, TOLERANCE * np.abs(wanted).max())
        agree &= agrees
        print(f"{name:72}{1e3 * seconds:8.3f} ms{speeds[-1]:7.2f}x{'' if agrees else '  DIFFERS'}")
    print(f"{len(speeds)} cases: geomean {statistics.geometric_mean(speeds):.2f}x, worst {min(speeds):.2f}x")
    sys.exit(not agree)


if __name__ == "__main__":
    main()
