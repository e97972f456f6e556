"""Compares generated programs with real TensorFlow, which builds and differentiates each for itself.

PEER_PYTHON names a Python with TensorFlow 2, since the generator is too new for the Python that 1.15 needs. Programs
that write variables are left out, as TensorFlow lets their reads race, and so are those that it has no kernels for.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path


def _results_here(tf, seed):
    from generated.programs import generate

    program = generate(seed, fetch_all=True)
    if program.variables or program.effects:
        return None
    config = tf.ConfigProto(graph_options=tf.GraphOptions(optimizer_options=tf.OptimizerOptions(opt_level=-1)))
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    with tf.Session(graph=program.graph, config=config) as session:
        session.run(tf.global_variables_initializer())
        return [session.run([program.exact, program.approximate], feeds) for feeds in program.feeds]


def _record(path, seeds):
    """Runs in the peer's Python."""
    import tensorflow.compat.v1 as tf

    tf.disable_v2_behavior()
    sys.modules["fuseflow"] = tf
    with open(path, "ab", buffering=0) as file:
        for seed in seeds:
            pickle.dump((seed, None), file)  # so that a crash of TensorFlow's shows where to go on
            try:
                pickle.dump((seed, _results_here(tf, seed)), file)
            except (tf.errors.OpError, TypeError, ValueError):
                continue


def _tensorflows_results(seeds):
    found, seeds = {}, list(seeds)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent), "TF_ENABLE_ONEDNN_OPTS": "0"}
    while left := [str(seed) for seed in seeds if seed not in found]:
        with tempfile.NamedTemporaryFile() as file:
            command = [os.environ["PEER_PYTHON"], "-m", "generated.peer", file.name, *left]
            done = subprocess.run(command, env=environment, capture_output=True, text=True)
            assert done.returncode <= 0 and file.peek(), done.stderr[-4000:]
            while file.peek():
                found.update([pickle.load(file)])
    return {seed: steps for seed, steps in found.items() if steps}


def _unwrapped(x):
    """TensorFlow gives a fetched feed back as it came, so a scalar may be an array."""
    return x[()] if hasattr(x, "ndim") else x


def differences(seeds):
    """For each seed that TensorFlow can run, how the results differ, or None."""
    from generated.programs import generate
    from generated.running import Outcome, assert_agree, outcomes

    found = {}
    for seed, steps in _tensorflows_results(seeds).items():
        try:
            found[seed] = assert_agree(
                outcomes(generate(seed, fetch_all=True), "cpu"),
                [Outcome(None, [*map(_unwrapped, a)], b) for a, b in steps],
            )
        except (AssertionError, ValueError) as error:
            found[seed] = str(error)
    return found


if __name__ == "__main__":
    _record(sys.argv[1], map(int, sys.argv[2:]))
