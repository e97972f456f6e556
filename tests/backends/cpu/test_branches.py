import numpy as np
from compiling import planned
from helpers import normal, run

import fuseflow as tf
from fuseflow.backends.cpu.branches import Branches, with_branches


def test_independent_small_kernels_are_shared_out():
    arrays = [normal(10_000 + i, seed=i) for i in range(5)]
    inputs = [tf.placeholder(tf.float32, array.shape) for array in arrays]
    results = [tf.tanh(x)[::-1] * tf.reduce_max(x[:9]) for x in inputs]
    (group,) = [command for command in with_branches(planned(results).commands) if isinstance(command, Branches)]
    assert len(group.runs) == len(arrays)
    for found, x in zip(run(results, dict(zip(inputs, arrays))), arrays):
        np.testing.assert_allclose(found, np.tanh(x)[::-1] * x[:9].max(), atol=1e-6)


def test_a_kernel_waits_for_the_one_that_it_reads():
    x = tf.tanh(tf.placeholder(tf.float32, [10_000]))
    assert not any(isinstance(command, Branches) for command in with_branches(planned(tf.exp(x + x[::-1])).commands))
