import numpy as np
import pytest
from generated.programs import generate
from generated.running import assert_agree, outcomes, seeds
from helpers import normal

import fuseflow as tf
from fuseflow.backends.cpu.executable import CpuExecutable
from fuseflow.passes import pipeline
from fuseflow.passes.rewriting import rewrite


def drop_abs(b, instr):
    return instr.operands[0] if instr.op == "abs" else None


def with_pass(rule):
    passes = tf.compiler.default_passes()
    passes.insert(2, rule)
    return passes


def test_a_wrong_pass_is_named_once_the_feeds_show_it():
    x = tf.placeholder(tf.float32, [3])
    f = tf.compile(tf.abs(x) * 2, x, passes=with_pass(drop_abs), debug="passes")
    assert f([1, 2, 3]).tolist() == [2, 4, 6]
    with pytest.raises(tf.errors.InternalError, match=r"Pass 3, drop_abs, changes.*is -4.0 in place of 4.0 at \[1\]"):
        f([1, -2, 3])


def test_a_small_error_in_a_built_in_pass_of_a_session(monkeypatch):
    def planted(module, target):
        return rewrite(module, lambda b, i: b.tanh(i.operands[0]) * 1.0002 if i.op == "tanh" else None)

    monkeypatch.setattr(pipeline, "PIPELINE", (*pipeline.PIPELINE[:4], planted, *pipeline.PIPELINE[4:]))
    monkeypatch.setenv("FUSEFLOW_DEBUG", "passes")
    x, w = tf.placeholder(tf.float32, [16, 16]), tf.Variable(normal(16, 16) / 4, name="w")
    with tf.Session() as session, pytest.raises(tf.errors.InternalError, match='Pass 5, planted.*next value of "w"'):
        session.run(w.initializer)
        session.run(w.assign(tf.tanh(tf.matmul(x, w))).op, {x: normal(16, 16, seed=1)})


def test_what_only_the_host_is_given_counts_and_it_is_called_once():
    calls, x = [], tf.placeholder(tf.float32, [])
    f = tf.compile(tf.py_func(calls.append, [tf.abs(x)], []), x, passes=with_pass(drop_abs), debug="passes")
    with pytest.raises(tf.errors.InternalError, match="drop_abs.*input 0 of call 1 to PyFunc"):
        f(-1)
    assert calls == [-1]


def test_a_pass_that_makes_a_check_fail_or_that_crashes():
    x = tf.placeholder(tf.int32, [])
    y = tf.gather([1.0, 2.0], tf.abs(x))
    with pytest.raises(tf.errors.InternalError, match="drop_abs, changes the result: the run now fails"):
        tf.compile(y, x, passes=with_pass(drop_abs), debug="passes")(-1)
    with pytest.raises(tf.errors.InternalError, match="Pass 3, <lambda>, failed: division by zero"):
        tf.compile(y, x, passes=with_pass(lambda b, instr: 1 / 0), debug="passes")(-1)


def test_a_fault_of_the_back_end(monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
    monkeypatch.setattr(CpuExecutable, "runner", lambda self, sizes: lambda arrays, turn: arrays)
    x = tf.placeholder(tf.float32, [2])
    with pytest.raises(tf.errors.InternalError, match="No pass changes the result, but the back end does"):
        tf.compile(-x, x, debug="passes")([1, 2])


def test_rounding_is_no_change_even_where_it_is_all_that_there_is():
    x = tf.placeholder(tf.float32, [64, 20])
    y = tf.layers.batch_normalization(tf.layers.dense(x, 30), training=True)  # the bias has a gradient of zero
    train = tf.train.AdamOptimizer().minimize(tf.reduce_mean(tf.tanh(y + 1)))
    f = tf.compile([train, tf.reduce_sum(x - tf.reduce_mean(x))], x, debug="passes")
    assert all(np.isfinite(f(normal(64, 20, seed=seed))[1]) for seed in range(5))


@pytest.mark.parametrize("seed", seeds(5))
def test_right_passes_are_not_blamed(seed, monkeypatch):
    program = generate(7000 + seed)
    expected = outcomes(program, "interpreter")
    monkeypatch.setenv("FUSEFLOW_DEBUG", "passes")
    assert_agree(outcomes(program, "cpu"), expected)
