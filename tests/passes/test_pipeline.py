"""Every pass keeps a module valid and its results the same, and the work grows in step with the graph."""

import functools

import numpy as np
import pytest
from compiling import TARGET, function_calls_in, module_of
from forgetting import forget
from generated.programs import generate
from generated.running import assert_agree, outcomes, seeds
from helpers import normal, run

import fuseflow as tf
from fuseflow.ir import verify
from fuseflow.passes.pipeline import PIPELINE, plan_of
from fuseflow.runtime import specialisation
from fuseflow.runtime.compiler import whole_module
from fuseflow.runtime.interpreted import Interpreted


@pytest.mark.parametrize("seed", seeds(30))
def test_each_pass_keeps_the_results(seed, monkeypatch):
    program = generate(1000 + seed)
    expected = outcomes(program, "interpreter")
    # Passes are pure, so the step that is compiled nth goes on from where it was left in the last round.
    modules = []
    for count, run_pass in enumerate(PIPELINE, 1):
        earlier, modules = iter(modules), []

        def one_more_pass(step, *_, passes=PIPELINE[:count], earlier=earlier, modules=modules):
            module = next(earlier, None)
            if module is None or module.body.calls_host:  # those calls belong to the session that has closed
                module = functools.reduce(lambda module, run: run(module, TARGET), passes[:-1], whole_module(step))
            modules.append(passes[-1](module, TARGET))
            verify(modules[-1])
            return Interpreted(modules[-1])

        monkeypatch.setattr(specialisation, "compile_step", one_more_pass)
        print("after", run_pass.__name__)
        assert_agree(outcomes(program, "interpreter"), expected)


def chain(x, count):
    for _ in range(count):
        x = tf.tanh(x) + x
    return x


def unrolled_rnn(x, count):
    weights, state = tf.Variable(tf.zeros([20, 10])), x
    for _ in range(count):
        state = tf.tanh(tf.matmul(tf.concat([x, state], 1), weights))
    return tf.train.AdamOptimizer().minimize(tf.reduce_sum(state))


def wide_sum(x, count):
    return tf.add_n([tf.tanh(x + i) for i in range(count)])


def many_variables(x, count):
    loss = tf.add_n([tf.reduce_sum(x * tf.Variable(tf.zeros([10]))) for _ in range(count)])
    return tf.train.GradientDescentOptimizer(0.1).minimize(loss)


def many_branches(x, count):
    for i in range(count):
        x = tf.cond(x[0, 0] > i, lambda x=x: x + 1, lambda x=x: x * 2)
    return x


def shuffles(x, count):
    for _ in range(count):
        x = tf.reshape(tf.transpose(x), [6, 10])
    return x


@pytest.mark.parametrize(
    ("build", "count"),
    [(chain, 400), (unrolled_rnn, 40), (wide_sum, 400), (many_variables, 100), (many_branches, 80), (shuffles, 60)],
)
def test_work_grows_linearly(build, count):
    def function_calls(count):
        forget()
        with tf.Graph().as_default():
            fetch = build(tf.placeholder(tf.float32, [6, 10]), count)
            return function_calls_in(lambda: plan_of(module_of(fetch), TARGET))

    assert function_calls(count) < 6 * function_calls(count // 4)


def test_a_chain_far_deeper_than_pythons_stack():
    x = y = tf.placeholder(tf.int32, [3])
    for _ in range(2500):
        y = y[::-1] + x
    np.testing.assert_array_equal(run(y, {x: [1, 2, 5]}), [7501, 5002, 7505])


def test_many_reshapes_of_transposes():
    x, want = tf.placeholder(tf.float32, [6, 10]), normal(6, 10)
    got = run(shuffles(x, 30), {x: want})
    for _ in range(30):
        want = want.T.reshape(6, 10)
    np.testing.assert_array_equal(got, want)
