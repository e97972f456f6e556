"""Which steps are compiled, and how often."""

import numpy as np
import pytest
from helpers import normal, run

import fuseflow as tf
from fuseflow.passes import pipeline


@pytest.fixture
def compiled(monkeypatch):
    """The modules that have been compiled."""
    modules, plan_of = [], pipeline.plan_of
    monkeypatch.delenv("FUSEFLOW_BACKEND", raising=False)
    monkeypatch.setattr(pipeline, "plan_of", lambda module, target: modules.append(module) or plan_of(module, target))
    return modules


def test_two_hundred_batch_sizes_take_a_few_compilations(compiled):
    x, y, want = tf.placeholder(tf.float32, [None, 20]), tf.placeholder(tf.float32, [None, 7]), normal(20, 7)
    weights = tf.Variable(want)
    train = tf.train.GradientDescentOptimizer(0.01).minimize(tf.reduce_mean(tf.square(tf.matmul(x, weights) - y)))
    with tf.Session() as session:
        session.run(weights.initializer)
        for size in np.random.default_rng(0).permutation(200):
            inputs, targets = normal(size, 20, seed=size), normal(size, 7, seed=size)
            session.run(train, {x: inputs, y: targets})
            want = want - 0.02 * inputs.T @ (inputs @ want - targets) / max(targets.size, 1)
        np.testing.assert_allclose(session.run(weights), want, atol=1e-5)
    assert 1 <= len(compiled) <= 4


def test_initialising_and_reading_variables_compiles_nothing(compiled):
    run(tf.Variable(tf.random_normal([30, 30]) * 0.1))
    assert not compiled


def test_the_backend_is_chosen_by_the_environment(compiled, monkeypatch):
    x = tf.placeholder(tf.float32, [])
    monkeypatch.setenv("FUSEFLOW_BACKEND", "interpreter")
    assert run(x + x, {x: 1}) == 2
    assert not compiled
    monkeypatch.setenv("FUSEFLOW_BACKEND", "abacus")
    with pytest.raises(ValueError, match="abacus"):
        run(x + x, {x: 1})


def test_sizes_from_data_stay_small_however_many_ops_change_them():
    x = tf.placeholder(tf.int32, [64])
    masked, sliced = sum(tf.boolean_mask(x, x > -i) for i in range(25)), x
    for i in range(12):
        sliced = sliced[x[0] : x[63] - 2 * i]
    got = tf.Session().run([masked, sliced], {x: np.arange(1, 65)})
    np.testing.assert_equal(got, [25 * np.arange(1, 65), np.arange(13, 54)])


def test_an_initializer_is_compiled_for_the_programs_loops_only(compiled):
    run(tf.Variable(tf.truncated_normal([30, 30])))
    assert not compiled
    assert run(tf.Variable(tf.while_loop(lambda x: x < 1000, lambda x: x + 1, [0.0]))) == 1000
    assert compiled
