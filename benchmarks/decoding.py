"""Tokens a second from the graph of examples/gpt2.py, at the size of the smallest GPT-2, with random weights.

python decoding.py    # PEER_PYTHON names an interpreter that has TensorFlow 2
"""

import importlib
import os
import runpy
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

ENGINES = {"fuseflow": sys.executable, "tensorflow.compat.v1": os.environ.get("PEER_PYTHON", sys.executable)}
CONFIG = {"vocab_size": 50257, "n_positions": 1024, "n_embd": 768, "n_head": 12, "n_layer": 12}
TOKENS = 40


def measure(engine):
    tf = sys.modules["fuseflow"] = importlib.import_module(engine)
    model = runpy.run_path(Path(__file__).parents[1] / "examples" / "gpt2.py")["GPT2"](CONFIG)
    with tf.Graph().as_default(), tf.Session() as session:
        prompt, random, times = tf.placeholder(tf.int32, [None]), np.random.default_rng(0), []
        text = model.generate(prompt, TOKENS)
        for variable in tf.trainable_variables():
            variable.load(0.02 * random.standard_normal(variable.shape.as_list(), np.float32), session)
        for _ in range(3):
            start = time.perf_counter()
            tokens = session.run(text, {prompt: range(10)})
            times.append(time.perf_counter() - start)
    print(f"{engine:22} {TOKENS / min(times):5.1f} tokens/s; first run {times[0]:.1f} s; ends with {tokens[-3:]}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        measure(sys.argv[2])
    else:
        for engine, python in ENGINES.items():
            subprocess.run([python, __file__, "--child", engine], check=True, stderr=subprocess.DEVNULL)
