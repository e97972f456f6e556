"""Gradients through loops, branches and TensorArrays, nested in one another."""

import numpy as np
import pytest
from helpers import assert_gradients_match_differences, normal, run

import fuseflow as tf


def repeat(count, step, state, shape=None):
    shapes = None if shape is None else [tf.TensorShape([]), tf.TensorShape(shape)]
    return tf.while_loop(lambda i, _: i < count, lambda i, state: (i + 1, step(i, state)), [0, state], shapes)[1]


def doubles(size, **options):
    return tf.TensorArray(tf.float64, size, **options)


def scanned(x, w):
    return tf.scan(lambda h, row: tf.tanh(h * w + row), x, reverse=True)


def until_large(x, w):
    return tf.while_loop(lambda y: tf.reduce_sum(y * y) < 20, lambda y: y * 1.5 + tf.sin(y * w) / 4, [x])


def swapping(x, w):
    return repeat(3, lambda i, s: (s[1] * w, s[2], tf.sin(s[0])), (tf.ones_like(x), tf.ones_like(x), x))[0]


def branching(x, w):
    return repeat(3, lambda i, y: tf.cond(y[i, 0] > 0, lambda: tf.sin(y * w), lambda: y * y - 0.5), x)


def loop_in_branch(x, w):
    return tf.cond(w[0] > 0, lambda: repeat(2, lambda i, y: tf.sin(y * w), x), lambda: x[:1])


def triangular(x, w):
    return repeat(3, lambda i, y: repeat(i, lambda j, z: tf.sin(z * w + x[j]), y), w)


def growing(x, w):
    return repeat(3, lambda i, y: tf.concat([tf.sin(y * w), y[:1]], 0), x, [None, 2])


def masked(x, w):
    return tf.map_fn(lambda row: tf.reduce_sum(tf.sin(tf.boolean_mask(row * w, row > 0))), x)


def gathering(x, w):
    return repeat(3, lambda i, y: tf.sin(y) * tf.reduce_sum(tf.gather(x, tf.range(i + 1)), 0), w)


def read_in_branch(x, w):
    rows = doubles(3).unstack(x)
    return repeat(4, lambda i, y: tf.cond(i < 3, lambda: tf.sin(y * rows.read(i)), lambda: y * y), w)


def read_in_inner_loop(x, w):
    rows = doubles(3, clear_after_read=False).unstack(x)
    return tf.map_fn(lambda row: repeat(2, lambda j, y: tf.sin(y * rows.read(j + 1)), row * w), x)


def rereading(x, w):
    start = doubles(0, dynamic_size=True, clear_after_read=False).write(0, w)
    return repeat(3, lambda i, a: a.write(i + 1, tf.sin(a.read(i) * a.read(i // 2) + x[i])), start).stack()


def ragged(x, w):
    array = repeat(3, lambda i, a: a.write(i, tf.sin(x[i:] * w)), doubles(3, infer_shape=False))
    return array.concat() * array.read(2)


def rearranged(x, w):
    pieces = doubles(2, infer_shape=False).split(x * w, [1, 2])
    array = doubles(4).scatter([3, 0], pieces.read(1) * pieces.read(0)).write(1, w)
    return array.gather([0, 1, 2, 0]) * array.stack()


PROGRAMS = [
    scanned, until_large, swapping, branching, loop_in_branch, triangular, growing, masked, gathering, read_in_branch,
    read_in_inner_loop, rereading, ragged, rearranged,
]  # fmt: skip


def differentiated(build):
    def slopes(*xs):
        grads = tf.gradients(tf.sin(build(*xs)), xs)
        return tf.concat([tf.reshape(grad, [-1]) for grad in grads], 0)

    return slopes


@pytest.mark.parametrize("build", PROGRAMS)
@pytest.mark.parametrize("order", [1, 2])
def test_gradients_match_differences(build, order):
    build = build if order == 1 else differentiated(build)
    assert_gradients_match_differences(build, normal(3, 2), [0.7, -0.4], tolerance=1e-5)


@pytest.mark.parametrize("count", [0, 5])
def test_fourth_derivative_of_a_power(count):
    x = tf.placeholder(tf.float64, [])
    ys = [repeat(count, lambda i, y: y * x, x)]
    for _ in range(4):
        ys += tf.gradients(ys[-1], x)
    power = np.polynomial.Polynomial.basis(count + 1)
    assert run(ys, {x: 2}) == [power.deriv(order)(2) for order in range(5)]


def test_the_gradient_uses_the_random_numbers_of_the_loop():
    x = tf.ones([16])
    y = repeat(3, lambda i, y: y * tf.random_uniform([16], 1, 2), x)
    np.testing.assert_allclose(*run([y, tf.gradients(y, x)[0]]), 1e-6)


def test_the_gradient_does_not_repeat_writes():
    scale, x = tf.Variable(1.0, use_resource=True), tf.constant(1.0)
    [grad] = tf.gradients(repeat(3, lambda i, y: y * scale.assign_add(1), x), x)
    assert run([grad, scale]) == [24, 4]


@pytest.mark.parametrize("count", [0, 3])
def test_an_embedding_gets_a_sparse_gradient(count):
    table = tf.Variable(tf.ones([9, 2]))
    [grad] = tf.gradients(repeat(count, lambda i, y: y + tf.gather(table, [i, 7]), tf.zeros([2, 2])), table)
    got = run(grad)
    # TensorFlow's order: zeros for row 0, then the iterations from last to first.
    assert got.indices.tolist() == [0, *(row for i in reversed(range(count)) for row in (i, 7))]
    assert got.values.tolist() == [[0, 0], *[[1, 1]] * (2 * count)]


def test_what_does_not_reach_the_result_gets_none():
    x, unused, w = tf.constant(1.0), tf.constant(1.0), tf.constant(1.0)
    y, _ = repeat(2, lambda i, s: (s[0] * 2, s[1] * w), (x, unused))
    assert tf.gradients(y, [unused, w]) == [None, None]
    assert tf.gradients(tf.while_loop(lambda y: y < 3, lambda y: y * 2, [x], back_prop=False), x) == [None]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (lambda total, k, c: (total + tf.stop_gradient(k), k), [1, 0, None]),
        (lambda total, k, c: (total + tf.floor(k), k * c), [1, 0, 0]),
        (lambda total, k, c: (total + tf.stop_gradient(c), k), [1, None, None]),
        (lambda total, k, c: (total + tf.cast(k > 0, tf.float32), k * c), [1, None, None]),
    ],
)
def test_a_loop_variable_whose_paths_are_stopped_has_zeros_as_in_tensorflow(step, expected):
    xs = [tf.constant(value) for value in (1.0, 2.0, 3.0)]
    total = tf.while_loop(lambda i, *_: i < 3, lambda i, *state: (i + 1, *step(*state, xs[2])), [0, *xs[:2]])[1]
    assert [None if grad is None else run(grad) for grad in tf.gradients(total, xs)] == expected
