"""Products over several axes, some of them symbolic or of size 1, which tiles must read in the right order."""

import random

import numpy as np
import pytest
from compiling import calls_of, planned
from generated.running import seeds
from helpers import fed, normal

import fuseflow as tf
from fuseflow.ir import plan as p


def check_einsum(equation, sizes):
    """A size None changes from run to run, so it becomes a symbol."""
    operands = equation.partition("->")[0].split(",")
    inputs = [tf.placeholder(tf.float32, [sizes[axis] for axis in operand]) for operand in operands]
    product = tf.einsum(equation, *inputs)
    with tf.Session() as session:
        for n in (3, 6, 5):
            arrays = [normal(*(sizes[axis] or n for axis in x), seed=i) for i, x in enumerate(operands)]
            got = session.run(product, dict(zip(inputs, arrays)))
            np.testing.assert_allclose(got, np.einsum(equation, *arrays), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("one", [1, 2, None])
def test_a_packed_operand_whose_depth_has_a_symbolic_middle_axis(one):
    check_einsum("bijkm,bnijk->bmn", {"b": 9, "i": one, "j": None, "k": 32, "m": 4, "n": None})


@pytest.mark.parametrize("seed", seeds(12))
def test_random_equations(seed):
    choices, letters = random.Random(seed), iter("abcdefghijkl")
    batch, rows, depth, columns = ([next(letters) for _ in range(choices.randint(n, n + 2))] for n in (0, 1, 1, 1))
    sizes = {axis: choices.choice([1, 1, None, None, 2, 5]) for axis in batch + rows + depth + columns}
    sizes |= {choices.choice(group): choices.choice([4, 13, 32]) for group in (rows, depth, columns)}
    groups = batch + rows + depth, batch + depth + columns, batch + rows + columns
    left, right, result = ("".join(choices.sample(x, len(x)) if choices.random() < 0.6 else x) for x in groups)
    check_einsum(f"{left},{right}->{result}", sizes)


def test_a_scattered_operand_is_copied_once_for_a_product_and_its_gradient():
    def build(x, w):
        y = tf.matmul(tf.reshape(tf.transpose(x, [3, 1, 2, 0]), [-1, 160]), w)
        return y, tf.gradients(tf.square(y), w)[0]

    x, w = normal(5, 32, 32, 16), normal(160, 64, seed=1)
    rows = x.transpose(3, 1, 2, 0).reshape(-1, 160).astype(float)
    y, gradient = fed(build, x, w)
    np.testing.assert_allclose(y, rows @ w, atol=1e-4)
    np.testing.assert_allclose(gradient, 2 * rows.T @ (rows @ w), atol=2e-2)
    plan = planned(build(tf.placeholder(tf.float32, x.shape), tf.placeholder(tf.float32, w.shape)))
    image = p.Buffer(p.Space.ARGUMENT, [param.rank for param in plan.params].index(4))
    assert sum(image in call.touched for call in calls_of(plan.commands)) == 1


def test_a_short_product_whose_width_varies():
    x, w = normal(13, 40), tf.placeholder(tf.float32, [40, None])
    y = tf.matmul(x, w)
    with tf.Session() as session:
        for width in (3, 200, 523, 0):
            np.testing.assert_allclose(session.run(y, {w: normal(40, width)}), x @ normal(40, width), atol=1e-4)


def test_a_broadcast_constant_is_read_where_it_is():
    x, w = normal(50, 16, 64), normal(64, 100, seed=1)

    def build(x):
        return tf.matmul(x, tf.broadcast_to(w, [50, 64, 100]))

    np.testing.assert_allclose(fed(build, x), x @ w, atol=1e-4)
    assert len(calls_of(planned(build(tf.placeholder(tf.float32, x.shape))).commands)) == 1
