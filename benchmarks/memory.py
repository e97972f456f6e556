"""Peak resident memory of a process that runs five steps of a workload, at ten times its batch.

python memory.py [WORKLOAD...]    # PEER_PYTHON names an interpreter that has TensorFlow 2
"""

import importlib
import os
import resource
import subprocess
import sys

import numpy as np
from workloads import WORKLOADS

ENGINES = {"fuseflow": sys.executable, "tensorflow.compat.v1": os.environ.get("PEER_PYTHON", sys.executable)}


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def measure(engine, name):
    tf = importlib.import_module(engine)
    imported = peak_megabytes()
    with tf.Graph().as_default(), tf.Session() as session:
        fetch, feeds = WORKLOADS[name](tf)
        feeds = {x: np.concatenate([value] * 10) for x, value in feeds.items()}
        session.run(tf.global_variables_initializer())
        for _ in range(5):
            session.run(fetch, feeds)
    print(f"{name:18} {engine:22} {peak_megabytes():5} MB, of which {imported} MB to import it")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        measure(*sys.argv[2:])
    else:
        for name in sys.argv[1:] or ["cnn_train", "transformer_infer"]:
            for engine, python in ENGINES.items():
                subprocess.run([python, __file__, "--child", engine, name], check=True, stderr=subprocess.DEVNULL)
