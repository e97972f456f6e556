"""Products over several axes, some of them symbolic or of size 1, which tiles must read in the right order."""

import random

import numpy as np
import pytest
from generated.running import seeds
from helpers import normal

import fuseflow as tf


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
