import numpy as np
import pytest
from compiling import calls_of, planned
from helpers import normal

import fuseflow as tf
from fuseflow.ir import plan as p
from fuseflow.ir.stages import Product


def products_in_loops(plan):
    loops = [command for command in plan.commands if isinstance(command, p.Loop)]
    return [sum(isinstance(call.stage, Product) for call in calls_of(loop.body)) for loop in loops]


def weight_gradient(xs, weights, transposed=False):
    def step(h, x):
        return tf.tanh(tf.matmul(h, weights, transpose_b=transposed) + x)

    return tf.gradients(tf.scan(step, xs, tf.ones(tf.shape(xs)[1:])), weights)[0]


def by_hand(xs, weights):
    states = [np.ones(xs.shape[1:])]
    for x in xs:
        states.append(np.tanh(states[-1] @ weights + x))
    total, carried = np.zeros(weights.shape), 0
    for before, after in zip(states[-2::-1], states[:0:-1]):
        inner = (carried + 1) * (1 - after**2)
        total, carried = total + before.T @ inner, inner @ weights.T
    return total


def test_a_weight_gradient_is_one_product_after_the_loop():
    gradient = weight_gradient(tf.placeholder(tf.float32, [9, 16, 64]), tf.placeholder(tf.float32, [64, 64]))
    assert products_in_loops(planned(gradient)) == [1, 1]


@pytest.mark.parametrize("transposed", [False, True])
def test_it_is_right_for_any_length_and_batch(transposed):
    xs, weights = tf.placeholder(tf.float32, [None, None, 40]), normal(40, 40) / 8
    gradient = weight_gradient(xs, tf.constant(weights.T if transposed else weights), transposed)
    with tf.Session() as session:
        for shape in [(7, 3), (1, 1), (5, 2), (11, 5)]:
            found = session.run(gradient, {xs: (given := normal(*shape, 40))})
            np.testing.assert_allclose(found.T if transposed else found, by_hand(given, weights), atol=1e-4)


def test_a_sum_that_the_program_wrote_stays_in_its_loop():
    xs = tf.placeholder(tf.float32, [9, 16, 64])
    total = tf.foldl(lambda total, x: total + tf.matmul(x, x, transpose_a=True), xs, tf.zeros([64, 64]))
    assert products_in_loops(planned(total)) == [1]


@pytest.mark.parametrize("count", [-1, 0, 1, 3])
def test_a_count_that_depends_on_data(count):
    limit, start, weights = tf.placeholder(tf.float32, []), normal(2, 40), tf.constant(normal(40, 40) / 8)
    _, h = tf.while_loop(lambda i, h: i < limit, lambda i, h: (i + 1, tf.matmul(h, weights)), [0.0, start])
    found, w = tf.Session().run([tf.gradients(h, weights)[0], weights], {limit: count})
    power = np.linalg.matrix_power
    terms = ((start @ power(w, i)).T @ np.ones([2, 40]) @ power(w.T, count - 1 - i) for i in range(count))
    np.testing.assert_allclose(found, sum(terms, np.zeros([40, 40])), atol=1e-4)


def test_a_loop_that_reads_a_history_backwards_is_taken_for_a_gradient():
    """An imported gradient looks so."""
    xs, given = tf.placeholder(tf.float32, [9, 16, 64]), normal(9, 16, 64)

    def step(i, total):
        return i + 1, total + tf.matmul(xs[8 - i], tf.tanh(xs[8 - i]), transpose_a=True)

    total = tf.while_loop(lambda i, _: i < 9, step, [0, tf.zeros([64, 64])])[1]
    assert products_in_loops(planned(total)) == [0]
    expected = np.einsum("tri,trj->ij", given, np.tanh(given))
    np.testing.assert_allclose(tf.Session().run(total, {xs: given}), expected, atol=1e-4)
