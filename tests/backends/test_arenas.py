import gc
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import normal

import fuseflow as tf
from fuseflow.backends import arenas


def network(x):
    hidden = tf.tanh(tf.transpose(x) @ x)
    return tf.reduce_sum(tf.transpose(hidden @ hidden) @ hidden)


def expected(x):
    hidden = np.tanh(x.T.astype(np.float64) @ x)
    return ((hidden @ hidden).T @ hidden).sum()


@pytest.mark.parametrize("backend", ["cpu", "cuda-emulator"])
def test_steps_of_a_session_share_their_temporaries(backend, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    blocks, block = set(), arenas.Arena.block
    monkeypatch.setattr(arenas.Arena, "block", lambda *args: blocks.add((found := block(*args)).address) or found)
    x, given = tf.placeholder(tf.float32, [4, 130]), normal(4, 130) / 4
    with tf.Session() as session:
        steps = [network(x) + i for i in range(1, 5)]
        session.run(steps[0], {x: given})
        count = len(blocks)
        for i in [0, 1, 2, 3] * 3:
            np.testing.assert_allclose(session.run(steps[i], {x: given}), expected(given) + i + 1, 1e-3)
    assert len(blocks) == count > 0


@pytest.mark.parametrize("backend", ["cpu", "cuda-emulator"])
def test_threads_and_growing_sizes_do_not_disturb_each_other(backend, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    inputs = [tf.placeholder(tf.float32, [4, None]) for _ in range(3)]
    outputs = [*map(network, inputs)]

    def work(i):
        for size in (130, 130, 130, 150 + 10 * i, 130, 200, 200, 130):
            given = abs(normal(4, size, seed=i)) / 8
            np.testing.assert_allclose(session.run(outputs[i % 3], {inputs[i % 3]: given}), expected(given), 1e-3)

    with tf.Session() as session, ThreadPoolExecutor(2) as pool:
        list(pool.map(work, range(4)))


def test_results_of_steps_that_are_not_in_use_are_not_kept(monkeypatch):
    monkeypatch.setattr(arenas, "MAX_OTHERS_RECYCLED_BYTES", 2**23)
    x, given = tf.placeholder(tf.float32, [2**20]), np.ones(2**20, np.float32)
    with tf.Session() as session:
        session.run(x * x, {x: given})
        tracemalloc.start()
        try:
            for i in range(12):
                assert session.run(x + float(i), {x: given})[-1] == i + 1
            gc.collect()
            assert tracemalloc.get_traced_memory()[0] < 5 * given.nbytes
        finally:
            tracemalloc.stop()
